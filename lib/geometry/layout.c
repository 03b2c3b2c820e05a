#include "geometry/layout.h"

#include "geometry/directions.h"

static void finish_layout(void *data)
{
    const dg__layout *layout = data;
    const void *held[] = {layout->key.from,        layout->key.choices,  layout->topology,
                          layout->mapping.targets, layout->mapping.plan, layout->from_attributes,
                          layout->attributes,      layout->next,         layout->carried_with};
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        dg__buffer_release(held[i]);
    for (int domain = 0; domain < DG__DOMAINS; domain++) {
        dg__buffer_release(layout->mapping.of[domain].sources);
        dg__buffer_release(layout->mapping.of[domain].starts);
        dg__buffer_release(layout->mapping.of[domain].weights);
    }
}

dg_status dg__layout_find(dg__heap *heap, void **cache, dg__layout_key key)
{
    dg__layout *layout = *cache;
    if (layout != NULL && layout->topology != NULL && layout->key.from == key.from &&
        layout->key.settings == key.settings && dg__buffer_equal(layout->key.choices, key.choices))
        return DG_OK;
    dg__buffer_release(layout);
    *cache = layout = dg__buffer_new_record(heap, sizeof *layout, finish_layout);
    if (layout == NULL)
        return DG_ENOMEM;
    layout->key = (dg__layout_key){dg__buffer_retain(key.from), key.settings, dg__buffer_retain(key.choices)};
    return DG_OK;
}

dg_status dg__layout_finish(const dg__context *context, dg__layout *layout, const dg__draft *draft,
                            uint32_t vertex_count)
{
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_FACE].sources, draft->face_sources);
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_CORNER].sources, draft->corner_sources);
    return dg__draft_finish(context, draft, vertex_count, &layout->topology);
}

dg_status dg__layout_carry(const dg__context *context, dg__layout *layout, const dg_attributes *from,
                           dg__carry_rule rule)
{
    dg__mapping mapping = layout->mapping;
    mapping.from = layout->key.from;
    mapping.to = layout->topology;
    mapping.rule = rule;
    const dg_attributes *old = dg__buffer_retain(layout->attributes);
    dg_status status = dg__attributes_inherit(context, &mapping, from, layout->from_attributes, &layout->attributes);
    if (status == DG_OK)
        dg__attributes_adopt(&layout->attributes, old);
    else
        dg__buffer_assign(&layout->attributes, NULL);
    dg__buffer_assign(&layout->from_attributes, status == DG_OK ? from : NULL);
    dg__buffer_release(old);
    return status;
}

dg_status dg__layout_mesh(const dg__context *context, dg__layout *layout, const dg__mesh *from,
                          const dg_vec3 *positions, dg__mesh **made)
{
    layout->mapping.from = layout->key.from;
    layout->mapping.to = layout->topology;
    if (layout->from_attributes != from->attributes)
        DG__TRY(dg__layout_carry(context, layout, from->attributes, (dg__carry_rule){0}));
    dg__mesh *mesh = dg__mesh_new(context, from);
    if (mesh == NULL)
        return DG_ENOMEM;
    dg__buffer_assign(&mesh->topology, layout->topology);
    dg__buffer_assign(&mesh->positions, positions);
    dg__buffer_assign(&mesh->attributes, layout->attributes);
    dg__directions_anchor(mesh);
    dg_status status = layout->drops_directions ? DG_OK : dg__directions_inherit(context, mesh, from, &layout->mapping);
    if (status == DG_OK)
        *made = mesh;
    else
        dg__buffer_release(mesh);
    return status;
}

dg_status dg__layout_inherit(const dg__context *context, dg__layout *layout, const dg__mesh *from, dg__mesh **made)
{
    const dg__origins points = layout->mapping.of[DG_DOMAIN_POINT];
    uint32_t count = layout->topology->vertex_count, from_count = from->topology->vertex_count;
    dg_vec3 *positions = dg__buffer_new(context->heap, count * sizeof *positions);
    if (positions == NULL)
        return DG_ENOMEM;
    if (points.starts != NULL)
        dg__blend_values(positions, from->positions, from_count, DG_ATTRIBUTE_FLOAT_VECTOR, points, count);
    else
        dg__pick_values(positions, from->positions, from_count, sizeof *positions, points.sources, count);
    dg_status status = dg__layout_mesh(context, layout, from, positions, made);
    dg__buffer_release(positions);
    return status == DG_OK ? dg__directions_refit(context, *made, from, &layout->mapping, NULL) : status;
}
