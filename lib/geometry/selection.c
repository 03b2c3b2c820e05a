#include "geometry/selection.h"

#include "geometry/edges.h"
#include "geometry/slots.h"

dg_status dg__subset_begin(dg__scratch *scratch, const dg__topology *from, dg__subset *subset)
{
    *subset = (dg__subset){.of[DG_DOMAIN_POINT].count = from->vertex_count};
    if (from->component != DG_COMPONENT_MESH)
        return DG_OK;
    subset->of[DG_DOMAIN_FACE].count = from->face_count;
    DG__TRY(dg__domain_size(scratch->heap, from, DG_DOMAIN_EDGE, &subset->of[DG_DOMAIN_EDGE].count));
    subset->room =
        dg__scratch_take(scratch, DG__MAX(from->vertex_count, subset->of[DG_DOMAIN_EDGE].count), sizeof(uint32_t));
    return subset->room != NULL ? DG_OK : DG_ENOMEM;
}

/* Makes a copy of the list the origins of a domain, and gives that; or NULL. */
static const uint32_t *keep_list(dg__scratch *scratch, dg__layout *layout, uint32_t domain, dg__index_list list)
{
    uint32_t *sources = dg__scratch_take(scratch, list.count, sizeof *sources);
    for (uint32_t i = 0; sources != NULL && i < list.count; i++)
        sources[i] = list.indices != NULL ? list.indices[i] : i;
    dg__buffer_assign(&layout->mapping.of[domain].sources, sources);
    return sources;
}

/* Adds as loose edges those of `listed` that none of the draft's faces has. `marks` has room for each old edge. */
static void find_loose_edges(dg__draft *draft, const dg__edges *old, const uint32_t *sources, const uint32_t *listed,
                             uint32_t *marks)
{
    uint32_t count = DG__BUFFER_COUNT(sources);
    for (uint32_t i = 0; i < count; i++)
        marks[sources[i]] = false;
    for (uint32_t corner = 0; corner < draft->corner_count; corner++)
        if (old->of_corners[draft->corner_sources[corner]] != DG__NO_INDEX)
            marks[old->of_corners[draft->corner_sources[corner]]] = true;
    for (size_t i = 0; i < count; i++)
        if (!marks[sources[i]])
            dg__draft_loose_edge(draft, listed[2 * i], listed[2 * i + 1]);
}

static dg_status lay_out_mesh(const dg__context *context, dg__scratch *scratch, dg__layout *layout,
                              const dg__subset *subset)
{
    const dg__topology *from = layout->key.from;
    const uint32_t *points = keep_list(scratch, layout, DG_DOMAIN_POINT, subset->of[DG_DOMAIN_POINT]);
    const uint32_t *edges = keep_list(scratch, layout, DG_DOMAIN_EDGE, subset->of[DG_DOMAIN_EDGE]);
    const uint32_t *faces = keep_list(scratch, layout, DG_DOMAIN_FACE, subset->of[DG_DOMAIN_FACE]);
    uint32_t point_count = subset->of[DG_DOMAIN_POINT].count, edge_count = subset->of[DG_DOMAIN_EDGE].count;
    uint32_t face_count = subset->of[DG_DOMAIN_FACE].count, corner_count = 0, *places = subset->room;
    uint32_t *listed = dg__scratch_take(scratch, edge_count, 2 * sizeof *listed);
    const dg__edges *old;
    dg__draft draft;
    if (points == NULL || edges == NULL || faces == NULL || listed == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < face_count; i++)
        corner_count += from->face_starts[faces[i] + 1] - from->face_starts[faces[i]];
    DG__TRY(dg__edges_of(context->heap, from, &old));
    DG__TRY(dg__draft_begin(&draft, scratch, from, face_count, corner_count, edge_count));
    for (uint32_t i = 0; i < point_count; i++)
        places[points[i]] = i;
    for (size_t i = 0; i < 2 * (size_t)edge_count; i++)
        listed[i] = places[old->ends[2 * (size_t)edges[i / 2] + i % 2]];
    for (uint32_t i = 0; i < face_count; i++) {
        for (uint32_t corner = from->face_starts[faces[i]]; corner < from->face_starts[faces[i] + 1]; corner++)
            dg__draft_corner(&draft, places[from->corners[corner]], corner);
        dg__draft_face(&draft, faces[i]);
    }
    find_loose_edges(&draft, old, edges, listed, subset->room);
    DG__TRY(dg__layout_finish(context, layout, &draft, point_count));
    dg__buffer_assign(&layout->topology->listed_edges, edge_count != 0 ? listed : NULL);
    return DG_OK;
}

/* By binary search. */
static uint32_t curve_of_point(const dg__topology *topology, uint32_t point)
{
    uint32_t low = 0, high = dg__curve_count(topology) - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (topology->curve_starts[middle + 1] <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Parts a complete layout's points into curves. */
static dg_status find_curves(dg__scratch *scratch, dg__layout *layout, bool splits_curves)
{
    const dg__topology *from = layout->key.from;
    const uint32_t *points = layout->mapping.of[DG_DOMAIN_POINT].sources;
    uint32_t count = 0, point_count = layout->topology->vertex_count;
    uint32_t *starts = dg__scratch_take(scratch, point_count + (size_t)1, sizeof *starts);
    uint32_t *sources = dg__scratch_take(scratch, point_count, sizeof *sources);
    if (starts == NULL || sources == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < point_count; i++)
        if (i == 0 || splits_curves || points[i] <= points[i - 1] ||
            points[i] >= from->curve_starts[sources[count - 1] + 1]) {
            sources[count] = curve_of_point(from, points[i]);
            starts[count++] = i;
        }
    starts[count] = point_count;
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_CURVE].sources, sources);
    return dg__buffer_replace(scratch->heap, &layout->topology->curve_starts, starts,
                              count != 0 ? (count + (size_t)1) * sizeof *starts : 0);
}

/* Lists the points of whole curves. The indices are NULL for want of memory. */
static dg__index_list points_of_curves(dg__scratch *scratch, const dg__topology *from, dg__index_list curves)
{
    const uint32_t *starts = from->curve_starts;
    uint32_t count = 0;
    for (uint32_t i = 0; i < curves.count; i++)
        count += starts[curves.indices[i] + 1] - starts[curves.indices[i]];
    uint32_t *points = dg__scratch_take(scratch, count, sizeof *points);
    for (uint32_t i = 0, at = 0; points != NULL && i < curves.count; i++)
        for (uint32_t point = starts[curves.indices[i]]; point < starts[curves.indices[i] + 1]; point++)
            points[at++] = point;
    return (dg__index_list){points, count};
}

static dg_status lay_out_points(const dg__context *context, dg__scratch *scratch, dg__layout *layout,
                                const dg__subset *subset)
{
    const dg__topology *from = layout->key.from;
    dg__index_list points = subset->of[DG_DOMAIN_CURVE].indices != NULL
                                ? points_of_curves(scratch, from, subset->of[DG_DOMAIN_CURVE])
                                : subset->of[DG_DOMAIN_POINT];
    dg__draft draft;
    (void)keep_list(scratch, layout, DG_DOMAIN_POINT, points);
    DG__TRY(dg__draft_begin(&draft, scratch, from, 0, 0, 0));
    DG__TRY(dg__layout_finish(context, layout, &draft, points.count));
    layout->topology->component = from->component;
    return from->component == DG_COMPONENT_CURVES ? find_curves(scratch, layout, subset->splits_curves) : DG_OK;
}

dg_status dg__subset_lay_out(const dg__context *context, dg__layout *layout, const dg__subset *subset)
{
    dg__scratch scratch = {.heap = context->heap};
    dg_status status = layout->key.from->component == DG_COMPONENT_MESH
                           ? lay_out_mesh(context, &scratch, layout, subset)
                           : lay_out_points(context, &scratch, layout, subset);
    return dg__layout_end(layout, dg__scratch_end(&scratch, status));
}

/* What edges or faces are made of: their vertices, or the edges of faces. A part may be DG__NO_INDEX. */
typedef struct makeup {
    const uint32_t *parts;
    const uint32_t *starts; /* NULL for two parts each */
    uint32_t count;         /* of the edges or faces */
} makeup;

static size_t first_part(const makeup *of, uint32_t element)
{
    return of->starts != NULL ? of->starts[element] : 2 * (size_t)element;
}

static makeup makeup_of(const dg__topology *topology, const dg__edges *edges, uint32_t whole, uint32_t part)
{
    if (whole == DG_DOMAIN_EDGE)
        return (makeup){edges->ends, NULL, edges->count};
    return (makeup){part == DG_DOMAIN_EDGE ? edges->of_corners : topology->corners, topology->face_starts,
                    topology->face_count};
}

/* Puts each edge or face in the group that has all of its parts, if one does. */
static dg_status group_wholes(dg__scratch *scratch, const makeup *of, const uint32_t *groups, uint32_t count,
                              dg__origins *lists)
{
    uint32_t *found = dg__no_indices(scratch, of->count);
    for (uint32_t i = 0; found != NULL && i < of->count; i++)
        for (size_t at = first_part(of, i), end = first_part(of, i + 1), met = 0; at < end; at++)
            if (of->parts[at] != DG__NO_INDEX)
                found[i] = met++ == 0 || found[i] == groups[of->parts[at]] ? groups[of->parts[at]] : DG__NO_INDEX;
    return found != NULL ? dg__origins_of_pairs(scratch, found, NULL, of->count, count, lists) : DG_ENOMEM;
}

/* Puts each of `size` parts in the groups of all `wholes` that have it. Two counting sorts bring them into order. */
static dg_status group_parts(dg__scratch *scratch, const makeup *of, uint32_t size, dg__origins wholes, uint32_t count,
                             dg__origins *lists)
{
    dg__scratch own = {.heap = scratch->heap};
    uint32_t *last_group = dg__no_indices(&own, size);
    uint32_t *parts = dg__scratch_take(&own, first_part(of, of->count), sizeof *parts);
    uint32_t *groups = dg__scratch_take(&own, first_part(of, of->count), sizeof *groups);
    size_t pairs = 0;
    dg__origins by_part;
    if (last_group == NULL || parts == NULL || groups == NULL)
        return dg__scratch_end(&own, DG_ENOMEM);
    for (uint32_t group = 0; group < count; group++)
        for (uint32_t i = wholes.starts[group]; i < wholes.starts[group + 1]; i++)
            for (size_t at = first_part(of, wholes.sources[i]); at < first_part(of, wholes.sources[i] + 1); at++)
                if (of->parts[at] != DG__NO_INDEX && last_group[of->parts[at]] != group) {
                    parts[pairs] = of->parts[at];
                    groups[pairs++] = last_group[of->parts[at]] = group;
                }
    if (dg__origins_of_pairs(&own, parts, groups, pairs, size, &by_part) != DG_OK)
        return dg__scratch_end(&own, DG_ENOMEM);
    for (uint32_t part = 0; part < size; part++)
        for (uint32_t at = by_part.starts[part]; at < by_part.starts[part + 1]; at++)
            parts[at] = part;
    return dg__scratch_end(&own, dg__origins_of_pairs(scratch, by_part.sources, parts, pairs, count, lists));
}

dg_status dg__partition_make(dg__scratch *scratch, const dg__topology *from, uint32_t domain, const uint32_t *groups,
                             uint32_t count, dg__partition *partition)
{
    const dg__edges *edges;
    uint32_t size;
    *partition = (dg__partition){0};
    DG__TRY(dg__subset_begin(scratch, from, &partition->whole));
    DG__TRY(dg__domain_size(scratch->heap, from, domain, &size));
    DG__TRY(dg__origins_of_pairs(scratch, groups, NULL, size, count, &partition->of[domain]));
    if (from->component != DG_COMPONENT_MESH)
        return DG_OK;
    DG__TRY(dg__edges_of(scratch->heap, from, &edges));
    for (uint32_t other = DG_DOMAIN_POINT; other <= DG_DOMAIN_FACE; other++) {
        const makeup of = makeup_of(from, edges, DG__MAX(domain, other), DG__MIN(domain, other));
        if (other < domain)
            DG__TRY(group_parts(scratch, &of, partition->whole.of[other].count, partition->of[domain], count,
                                &partition->of[other]));
        else if (other > domain)
            DG__TRY(group_wholes(scratch, &of, groups, count, &partition->of[other]));
    }
    return DG_OK;
}

dg__subset dg__partition_subset(const dg__partition *partition, uint32_t group)
{
    dg__subset subset = partition->whole;
    for (int domain = 0; domain < DG__DOMAINS; domain++) {
        const dg__origins lists = partition->of[domain];
        if (lists.starts != NULL)
            subset.of[domain] =
                (dg__index_list){lists.sources + lists.starts[group], lists.starts[group + 1] - lists.starts[group]};
    }
    return subset;
}

static dg_status lay_out_selection(const dg__context *context, dg__scratch *scratch, dg__layout *layout,
                                   dg__selection selection)
{
    const dg__topology *from = layout->key.from;
    dg__partition partition;
    uint32_t size;
    DG__TRY(dg__domain_size(context->heap, from, selection.domain, &size));
    uint32_t *groups = dg__scratch_take(scratch, size, sizeof *groups);
    if (groups == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < size; i++)
        groups[i] = selection.flags[i] != selection.is_inverted ? 0 : DG__NO_INDEX;
    DG__TRY(dg__partition_make(scratch, from, selection.domain, groups, 1, &partition));
    dg__subset subset = dg__partition_subset(&partition, 0);
    for (uint32_t domain = 0; from->component == DG_COMPONENT_MESH && domain < selection.lowest; domain++)
        subset.of[domain] = partition.whole.of[domain];
    return dg__subset_lay_out(context, layout, &subset);
}

dg_status dg__selection_lay_out(const dg__context *context, dg__layout *layout, dg__selection selection)
{
    dg__scratch scratch = {.heap = context->heap};
    return dg__scratch_end(&scratch, lay_out_selection(context, &scratch, layout, selection));
}

dg_status dg__select_points(const dg__context *context, const dg__mesh *from, const bool *flags, bool wanted,
                            dg__mesh **made)
{
    uint32_t count = 0, *sources = dg__buffer_new(context->heap, from->topology->vertex_count * sizeof *sources);
    for (uint32_t i = 0; sources != NULL && i < from->topology->vertex_count; i++)
        if (flags[i] == wanted)
            sources[count++] = i;
    *made = NULL;
    dg_status status =
        sources != NULL ? dg__blank_mesh(context, from, (dg__mesh_size){.vertices = count}, made) : DG_ENOMEM;
    if (status == DG_OK) {
        const dg__mapping mapping = {from->topology, (*made)->topology, .of[DG_DOMAIN_POINT].sources = sources};
        ((dg__topology *)mapping.to)->component = from->topology->component;
        dg__pick_values((void *)(*made)->positions, from->positions, from->topology->vertex_count, sizeof(dg_vec3),
                        sources, count);
        status = dg__attributes_inherit(context, &mapping, from->attributes, NULL, &(*made)->attributes);
    }
    if (status != DG_OK)
        dg__buffer_assign(made, NULL);
    dg__buffer_release(sources);
    return status;
}
