#include "geometry/layout.h"

static void finish_layout(void *data)
{
    const dg__layout *layout = data;
    const void *held[] = {layout->key.from,    layout->key.choices, layout->topology, layout->plan,
                          layout->from_groups, layout->groups,      layout->next};
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        dg__buffer_release(held[i]);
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

dg_status dg__layout_mesh(const dg__context *context, dg__layout *layout, const dg__mesh *from,
                          const dg_vec3 *positions, dg__mesh **made)
{
    if (layout->rule != NULL && layout->from_groups != from->groups) {
        DG__TRY(dg__groups_inherit(context, &layout->groups, layout->topology->vertex_count, from->groups, layout->rule,
                                   layout->plan));
        dg__buffer_assign(&layout->from_groups, from->groups);
    }
    dg__mesh *mesh = dg__mesh_new(context, from);
    if (mesh == NULL)
        return DG_ENOMEM;
    dg__buffer_assign(&mesh->topology, layout->topology);
    dg__buffer_assign(&mesh->positions, positions);
    if (layout->rule != NULL)
        dg__buffer_assign(&mesh->groups, layout->groups);
    *made = mesh;
    return DG_OK;
}
