#include "geometry/selection.h"

#include "geometry/edges.h"
#include "geometry/slots.h"

/* `places` has the new index of each old vertex, or DG__NO_INDEX. */
static dg_status keep_edges(dg__scratch *scratch, const dg__topology *from, const uint32_t *places, dg__topology *to)
{
    const dg__edges *old;
    DG__TRY(dg__edges_of(scratch->heap, from, &old));
    uint32_t *kept = dg__scratch_take(scratch, old->count, 2 * sizeof *kept);
    size_t count = 0;
    if (kept == NULL)
        return DG_ENOMEM;
    for (size_t i = 0; i < old->count; i++) {
        kept[2 * count] = places[old->ends[2 * i]];
        kept[2 * count + 1] = places[old->ends[2 * i + 1]];
        count += kept[2 * count] != DG__NO_INDEX && kept[2 * count + 1] != DG__NO_INDEX;
    }
    return dg__keep_loose_edges(scratch->heap, to, kept, count);
}

static dg_status keep_curves(dg__scratch *scratch, dg__layout *layout)
{
    const dg__topology *from = layout->key.from;
    const uint32_t *points = layout->mapping.of[DG_DOMAIN_POINT].sources;
    dg__topology *to = layout->topology;
    uint32_t count = 0, old_count = dg__curve_count(from);
    uint32_t *starts = dg__scratch_take(scratch, old_count + (size_t)1, sizeof *starts);
    uint32_t *sources = dg__scratch_take(scratch, old_count, sizeof *sources);
    if (starts == NULL || sources == NULL)
        return DG_ENOMEM;
    starts[0] = 0;
    for (uint32_t curve = 0, end = 0; curve < old_count; curve++) {
        while (end < to->vertex_count && points[end] < from->curve_starts[curve + 1])
            end++;
        if (end > starts[count]) {
            sources[count] = curve;
            starts[++count] = end;
        }
    }
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_CURVE].sources, sources);
    return dg__buffer_replace(scratch->heap, &to->curve_starts, starts, count != 0 ? (count + 1) * sizeof *starts : 0);
}

static dg_status lay_out(const dg__context *context, dg__scratch *scratch, dg__layout *layout, dg__selection selection)
{
    const dg__topology *from = layout->key.from;
    uint32_t count = 0, *places = dg__scratch_take(scratch, from->vertex_count, sizeof *places);
    uint32_t *sources = dg__scratch_take(scratch, from->vertex_count, sizeof *sources);
    dg__draft draft;
    DG__TRY(dg__draft_begin(&draft, scratch, from, from->face_count, from->corner_count, 0));
    for (uint32_t i = 0; i < from->vertex_count; i++)
        places[i] = selection.vertices[i] ? 0 : DG__NO_INDEX;
    for (uint32_t face = 0; face < from->face_count; face++) {
        if (selection.faces != NULL ? !selection.faces[face] : !dg__face_is_within(from, face, selection.vertices))
            continue;
        for (uint32_t corner = from->face_starts[face]; corner < from->face_starts[face + 1]; corner++) {
            dg__draft_corner(&draft, from->corners[corner], corner);
            places[from->corners[corner]] = 0;
        }
        dg__draft_face(&draft, face);
    }
    for (uint32_t i = 0; i < from->vertex_count; i++)
        if (places[i] != DG__NO_INDEX)
            sources[places[i] = count++] = i;
    for (uint32_t corner = 0; corner < draft.corner_count; corner++)
        draft.corners[corner] = places[draft.corners[corner]];
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_POINT].sources, sources);
    DG__TRY(dg__layout_finish(context, layout, &draft, count));
    layout->topology->component = from->component;
    if (from->component == DG_COMPONENT_CURVES)
        return keep_curves(scratch, layout);
    return selection.keeps_edges ? keep_edges(scratch, from, places, layout->topology) : DG_OK;
}

dg_status dg__selection_lay_out(const dg__context *context, dg__layout *layout, dg__selection selection)
{
    dg__scratch scratch = {.heap = context->heap};
    return dg__layout_end(layout, dg__scratch_end(&scratch, lay_out(context, &scratch, layout, selection)));
}

dg_status dg__select_points(const dg__context *context, const dg__mesh *from, const bool *flags, bool wanted,
                            dg__mesh **made)
{
    uint32_t count = 0, *sources = dg__buffer_new(context->heap, from->topology->vertex_count * sizeof *sources);
    for (uint32_t i = 0; sources != NULL && i < from->topology->vertex_count; i++)
        if (flags[i] == wanted)
            sources[count++] = i;
    *made = NULL;
    dg_status status = sources != NULL ? dg__blank_mesh(context, from, (dg__mesh_size){.vertices = count}, made) : DG_ENOMEM;
    if (status == DG_OK) {
        const dg__mapping mapping = {from->topology, (*made)->topology, .of[DG_DOMAIN_POINT].sources = sources};
        ((dg__topology *)mapping.to)->component = from->topology->component;
        dg__pick_values((void *)(*made)->positions, from->positions, from->topology->vertex_count, sizeof(dg_vec3), sources, count);
        status = dg__attributes_inherit(context, &mapping, from->attributes, NULL, &(*made)->attributes);
    }
    if (status != DG_OK)
        dg__buffer_assign(made, NULL);
    dg__buffer_release(sources);
    return status;
}
