#include "geometry/copies.h"

#include "geometry/directions.h"
#include "geometry/edge_list.h"
#include "geometry/edges.h"
#include "geometry/slots.h"

dg_status dg__copies_begin(const dg__context *context, dg__scratch *scratch, const dg__mesh *from, uint64_t count,
                           bool can_merge, dg__copies *copies)
{
    const dg__topology *topology = from->topology;
    uint64_t vertices = count * topology->vertex_count;
    uint64_t corners = count * DG__MAX(topology->corner_count, dg__loose_edge_count(topology));
    if (count > context->limit || !dg__fits_limit(context, vertices, count * topology->face_count, corners))
        return DG_ELIMIT;
    *copies = (dg__copies){.count = (uint32_t)count, .step = DG__IDENTITY};
    copies->positions = dg__scratch_take(scratch, vertices, sizeof(dg_vec3));
    copies->merges = can_merge ? dg__scratch_take(scratch, vertices, sizeof(uint32_t)) : NULL;
    for (uint32_t i = 0; copies->merges != NULL && i < vertices; i++)
        copies->merges[i] = i;
    return scratch->failed ? DG_ENOMEM : DG_OK;
}

static void keep_origins(dg__layout *layout, uint32_t domain, dg__origins origins)
{
    dg__buffer_assign(&layout->mapping.of[domain].sources, origins.sources);
    dg__buffer_assign(&layout->mapping.of[domain].starts, origins.starts);
}

/* Where an edge of a face has collapsed, the corner that is left blends those that it stands for. */
static dg_status blend_corners(dg__scratch *scratch, const dg__draft *whole, dg__draft *merged, const uint32_t *targets,
                               dg__layout *layout)
{
    size_t count = 0;
    uint32_t *places = dg__no_indices(scratch, whole->corner_count); /* the new corner of each old one */
    uint32_t *pairs = dg__scratch_take(scratch, merged->corner_count + (size_t)whole->corner_count, 2 * sizeof *pairs);
    if (places == NULL || pairs == NULL)
        return DG_ENOMEM;
    uint32_t *sources = pairs + merged->corner_count + (size_t)whole->corner_count;
    for (uint32_t corner = 0; corner < merged->corner_count; corner++) {
        places[merged->corner_sources[corner]] = pairs[count] = corner;
        sources[count++] = whole->corner_sources[merged->corner_sources[corner]];
    }
    for (uint32_t face = 0; face < whole->face_count; face++) {
        uint32_t first = whole->face_starts[face], size = whole->face_starts[face + 1] - first;
        /* Twice round in each direction, since a run of corners may lie across the face's start. */
        for (uint32_t i = 1; i < 4 * size; i++) {
            uint32_t at = first + (i < 2 * size ? i : 4 * size - i) % size;
            uint32_t beside = first + (i < 2 * size ? i - 1 : 4 * size - i + 1) % size;
            if (places[at] != DG__NO_INDEX || places[beside] == DG__NO_INDEX ||
                targets[whole->corners[at]] != targets[whole->corners[beside]])
                continue;
            pairs[count] = places[at] = places[beside];
            sources[count++] = whole->corner_sources[at];
        }
    }
    dg__origins origins;
    DG__TRY(dg__origins_of_pairs(scratch, pairs, sources, count, merged->corner_count, &origins));
    keep_origins(layout, DG_DOMAIN_CORNER, origins);
    merged->corner_sources = (uint32_t *)origins.sources;
    return DG_OK;
}

/* Leads the sources of a merged draft back through `whole` to the input. The layout's plan is where each copy's corners
 * end. */
static dg_status trace_sources(dg__scratch *scratch, const dg__copies *copies, const dg__draft *whole,
                               dg__draft *merged, dg__layout *layout)
{
    uint32_t *ends = dg__scratch_filled(scratch, copies->count, sizeof *ends, 0);
    if ((layout->mapping.plan = dg__buffer_retain(ends)) == NULL)
        return DG_ENOMEM;
    for (uint32_t face = 0; face < merged->face_count; face++) {
        ends[merged->face_sources[face] / whole->from->face_count] = merged->face_starts[face + 1];
        merged->face_sources[face] = whole->face_sources[merged->face_sources[face]];
    }
    if (copies->blends)
        return blend_corners(scratch, whole, merged, layout->mapping.targets, layout);
    for (uint32_t corner = 0; corner < merged->corner_count; corner++)
        merged->corner_sources[corner] = whole->corner_sources[merged->corner_sources[corner]];
    return DG_OK;
}

/* Edges that fall together take the place of the first of them. */
static dg_status list_edges(dg__scratch *scratch, const dg__layout *layout)
{
    const uint32_t *targets = layout->mapping.targets;
    const dg__edges *old;
    dg__edge_list list;
    DG__TRY(dg__edges_of(scratch->heap, layout->key.from, &old));
    DG__TRY(dg__edge_list_begin(&list, scratch, old->count, 0));
    for (size_t i = 0; i < old->count; i++)
        dg__edge_list_add(&list, targets[old->ends[2 * i]], targets[old->ends[2 * i + 1]]);
    return dg__edge_list_finish(scratch->heap, &list, layout->topology, NULL);
}

static dg_status lay_out(const dg__context *context, dg__scratch *scratch, const dg__copies *copies, dg__layout *layout)
{
    const dg__topology *from = layout->key.from;
    const uint32_t *merges = layout->key.choices;
    size_t count = copies->count;
    uint32_t total = copies->count * from->vertex_count, kept = 0;
    uint32_t *sources = dg__scratch_take(scratch, total, sizeof *sources);
    uint32_t *targets = dg__scratch_take(scratch, total, sizeof *targets);
    dg__origins points = {.sources = sources};
    dg__draft whole, merged;
    DG__TRY(dg__draft_begin(&whole, scratch, from, count * from->face_count, count * from->corner_count,
                            count * dg__loose_edge_count(from)));
    for (uint32_t copy = 0; copy < count; copy++)
        dg__draft_copy(&whole, copy * from->vertex_count, copies->flips && copy % 2 == 1);
    for (uint32_t i = 0; i < total; i++)
        if (merges == NULL || merges[i] == i) {
            sources[kept] = i % from->vertex_count;
            targets[i] = kept++;
        } else
            targets[i] = targets[merges[i]];
    keep_origins(layout, DG_DOMAIN_POINT, points);
    if (merges == NULL)
        return dg__layout_finish(context, layout, &whole, kept);
    layout->mapping.targets = dg__buffer_retain(targets);
    dg__scratch inner = {.heap = context->heap};
    dg_status status = dg__draft_merge(&merged, scratch, &whole, targets, total);
    if (status == DG_OK && copies->blends &&
        (status = dg__origins_of_pairs(&inner, targets, NULL, total, kept, &points)) == DG_OK)
        keep_origins(layout, DG_DOMAIN_POINT, points);
    if (status == DG_OK)
        status = trace_sources(&inner, copies, &whole, &merged, layout);
    if (status == DG_OK && (status = dg__layout_finish(context, layout, &merged, kept)) == DG_OK)
        layout->topology->component = from->component;
    if (status == DG_OK && copies->keeps_edge_order)
        status = dg__layout_end(layout, list_edges(&inner, layout));
    return dg__scratch_end(&inner, status);
}

static void turn_directions(const dg__layout *layout, const dg__copies *copies, const dg__mesh *made)
{
    dg_matrix placement = dg__identity;
    for (uint32_t copy = 0, begin = 0; made->anchor != NULL && copy < copies->count; copy++) {
        uint32_t end = DG__MAX(dg__copy_corner_end(layout, copy), begin);
        if (copy != 0) {
            placement = dg__matrix_multiply(&placement, &copies->step);
            dg__directions_transform(made, &placement, begin, end);
        }
        begin = end;
    }
}

static dg_status make_mesh(const dg__context *context, dg__scratch *scratch, dg__layout *layout, const dg__mesh *from,
                           const dg__copies *copies, dg__mesh **made)
{
    uint32_t count = layout->topology->vertex_count;
    dg_vec3 *positions = copies->positions;
    if (layout->key.choices != NULL && (positions = dg__scratch_take(scratch, count, sizeof *positions)) == NULL)
        return DG_ENOMEM;
    if (layout->key.choices != NULL && copies->blends)
        dg__blend_values(positions, copies->positions, from->topology->vertex_count, DG_ATTRIBUTE_FLOAT_VECTOR,
                         layout->mapping.of[DG_DOMAIN_POINT], count);
    else if (layout->key.choices != NULL)
        for (uint32_t i = 0, kept = 0; kept < count; i++)
            if (copies->merges[i] == i)
                positions[kept++] = copies->positions[i];
    DG__TRY(dg__layout_mesh(context, layout, from, positions, made));
    turn_directions(layout, copies, *made);
    return DG_OK;
}

dg_status dg__copies_lay_out(const dg__context *context, void **cache, const dg__mesh *from, const dg__copies *copies)
{
    dg__scratch scratch = {.heap = context->heap};
    dg__layout_key key = {from->topology, (uint64_t)copies->count << 2 | copies->flips << 1 | copies->blends, NULL};
    for (uint32_t i = 0, total = DG__BUFFER_COUNT(copies->merges); i < total && key.choices == NULL; i++)
        if (copies->merges[i] != i)
            key.choices = copies->merges;
    DG__TRY(dg__layout_find(context->heap, cache, key));
    dg__layout *layout = *cache;
    return layout->topology != NULL ? DG_OK : dg__scratch_end(&scratch, lay_out(context, &scratch, copies, layout));
}

dg_status dg__copies_mesh(const dg__context *context, dg__layout *layout, const dg__mesh *from,
                          const dg__copies *copies, dg__mesh **made)
{
    dg__scratch scratch = {.heap = context->heap};
    return dg__scratch_end(&scratch, make_mesh(context, &scratch, layout, from, copies, made));
}

dg_status dg__copies_finish(const dg__context *context, void **cache, const dg__mesh *from, const dg__copies *copies,
                            dg__mesh **made)
{
    DG__TRY(dg__copies_lay_out(context, cache, from, copies));
    return dg__copies_mesh(context, *cache, from, copies, made);
}
