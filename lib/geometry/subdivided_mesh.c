#include "geometry/subdivided_mesh.h"

/* Makes the layout carry its UV maps again, and nothing else: it tells attributes apart by their records. */
static dg_status forget_uvs(const dg__context *context, dg__layout *layout)
{
    const dg_attributes *known = layout->from_attributes;
    if (known == NULL || known->roles[DG__UV] == NULL)
        return DG_OK;
    dg_attributes *set = dg__attributes_new(context, known->count);
    dg_status status = set != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < known->count; i++) {
        const dg__attribute *each = known->items[i];
        status = dg__attributes_add(set, dg__role_takes(DG__UV, each->kind)
                                             ? dg__attribute_new(context, each->kind, each->count, each->values)
                                             : dg__buffer_retain(each));
    }
    return dg__attributes_end(set, &layout->from_attributes, status);
}

/* Makes the stencils, and the topology unless the layout has it already. */
static dg_status make_stencils(const dg__context *context, dg__layout *layout, dg__creases creases)
{
    dg__subdivision_plan *plan = (dg__subdivision_plan *)layout->mapping.plan;
    dg__buffer_assign(&plan->positions, NULL);
    dg__buffer_assign(&plan->uvs, NULL);
    DG__TRY(forget_uvs(context, layout));
    dg__scratch scratch = {.heap = context->heap};
    dg__subdivision how = plan->settings.how;
    dg__sharpness sharpness;
    dg__topology *topology = NULL;
    dg_status status = dg__sharpness_of_cage(&scratch, layout->key.from, creases, how.pinning, &sharpness);
    if (status == DG_OK)
        status = dg__subdivide(context, layout->key.from, how, sharpness, &topology, &plan->positions);
    if (status != DG_OK)
        dg__buffer_assign(&plan->positions, NULL);
    else if (layout->topology == NULL)
        dg__buffer_assign(&layout->topology, topology);
    dg__buffer_release(topology);
    return dg__scratch_end(&scratch, status);
}

/* Brings the cache up to date with the input's topology and attributes. Creases change the stencils alone. */
static dg_status lay_out(const dg__context *context, void **cache, const dg__mesh *input,
                         const dg__uv_subdivision *settings)
{
    dg__subdivision how = settings->how;
    uint64_t key = how.levels << 16 | how.quality << 8 | settings->smoothing << 4 | how.pinning << 2 |
                   how.has_exact_corners << 1 | how.to_limit;
    DG__TRY(dg__layout_find(context->heap, cache, (dg__layout_key){input->topology, key, NULL}));
    dg__layout *layout = *cache;
    if (layout->topology == NULL) {
        DG__TRY(dg__subdivision_check(context, input->topology, how.levels));
        DG__TRY(dg__subdivision_map(context->heap, input->topology, settings, &layout->mapping));
        layout->drops_directions = true;
    }
    dg__subdivision_plan *plan = (dg__subdivision_plan *)layout->mapping.plan;
    dg__creases *kept = &plan->settings.creases, creases = settings->creases;
    if (plan->positions == NULL || !dg__buffer_equal(kept->of_edges, creases.of_edges) ||
        !dg__buffer_equal(kept->of_vertices, creases.of_vertices))
        DG__TRY(make_stencils(context, layout, creases));
    dg__buffer_assign(&kept->of_edges, creases.of_edges);
    dg__buffer_assign(&kept->of_vertices, creases.of_vertices);
    if (layout->from_attributes == input->attributes)
        return DG_OK;
    dg__buffer_assign(&plan->fans, NULL);
    layout->mapping.from = input->topology;
    layout->mapping.to = layout->topology;
    return dg__subdivision_map_edges(context->heap, input->attributes, &layout->mapping);
}

dg_status dg__subdivide_mesh(const dg__context *context, void **cache, const dg__mesh *from,
                             const dg__uv_subdivision *settings, dg__mesh **made)
{
    if (settings->how.levels == 0 || (from->topology->face_count == 0 && dg__loose_edge_count(from->topology) == 0))
        return DG_OK;
    DG__TRY(lay_out(context, cache, from, settings));
    dg__layout *layout = *cache;
    const dg__subdivision_plan *plan = layout->mapping.plan;
    dg_vec3 *positions = dg__buffer_new(context->heap, layout->topology->vertex_count * sizeof *positions);
    dg_status status =
        positions != NULL ? dg__stencils_apply(context, plan->positions, from->positions, positions) : DG_ENOMEM;
    if (status == DG_OK) {
        dg__subdivide_polygons(from, settings->how, layout->topology, positions);
        status = dg__layout_mesh(context, layout, from, positions, made);
    }
    dg__buffer_release(positions);
    return status;
}
