/* The nodes that change a mesh's topology with an algorithm from lib/geometry. */
#include "geometry/weld.h"
#include "types/nodes/node.h"

enum { GEOMETRY, SELECTION };

/* Gives the selection on a domain of `mesh`, which may be NULL; or NULL if nothing is selected. */
static dg_status find_selection(dg_call *call, const void *const *inputs, const dg__mesh *mesh, uint32_t domain,
                                const bool **selected)
{
    dg__domain elements;
    *selected = NULL;
    DG__TRY(dg__domain_of(call, mesh, domain, &elements));
    if (elements.count == 0)
        return DG_OK;
    DG__TRY(dg__field_values(call, elements, DG__VALUE(SELECTION), selected));
    if (memchr(*selected, true, elements.count) == NULL)
        *selected = NULL;
    return DG_OK;
}

/* Puts what an algorithm made, if anything, in the shape. Passes `status` on. */
static dg_status replace(dg__shape *shape, dg__mesh *const *made, dg_status status)
{
    if (*made != NULL)
        dg__shape_take(shape, (*made)->topology->component, *made);
    return status;
}

static dg_status merge_component(dg_call *call, const void *const *inputs, dg__shape *shape, const dg__mesh *from,
                                 dg__weld_rule rule, void **cache)
{
    enum { DISTANCE = 3 };
    dg__weld how = {rule, DG__MAX(DG__INPUT(float, DISTANCE), 0.0F), NULL, true};
    dg__mesh *made = NULL;
    DG__TRY(find_selection(call, inputs, from, DG_DOMAIN_POINT, &how.selected));
    return how.selected != NULL
               ? replace(shape, &made, dg__weld_vertices(dg__modifier_context(call), cache, from, how, &made))
               : DG_OK;
}

/* A merged point keeps the id of its first source. */
static dg_status keep_first_ids(dg_call *call, const dg__layout *layout, const dg__mesh *from, dg__mesh *made)
{
    const dg__attribute *old = dg__attribute_named(from->attributes, "id", false);
    int32_t *ids;
    if (made == from || old == NULL || old->kind.type != DG_ATTRIBUTE_INT)
        return DG_OK;
    const dg__origins points = layout->mapping.of[DG_DOMAIN_POINT];
    DG__TRY(dg__attribute_add(dg__modifier_context(call), made, "id", DG_DOMAIN_POINT, DG_ATTRIBUTE_INT, &ids));
    for (uint32_t i = 0; i < made->topology->vertex_count; i++)
        ids[i] = ((const int32_t *)old->values)[points.sources[points.starts[i]]];
    return DG_OK;
}

DG__TREE_KERNEL(merge_by_distance)
{
    enum { MODE = 2, CONNECTED = 1 };
    const dg__shape *from = inputs[GEOMETRY];
    dg__shape *shape = outputs[0];
    if (DG__INPUT(int32_t, MODE) == CONNECTED)
        return merge_component(call, inputs, shape, from->mesh, DG__WELD_ALONG_EDGES, dg__modifier_cache(call));
    DG__TRY(merge_component(call, inputs, shape, from->mesh, DG__WELD_TO_FIRST, dg__modifier_cache(call)));
    if (from->points == NULL)
        return DG_OK;
    void *layout = NULL;
    dg_status status = merge_component(call, inputs, shape, from->points, DG__WELD_IN_TREE_ORDER, &layout);
    if (status == DG_OK)
        status = keep_first_ids(call, layout, from->points, (dg__mesh *)shape->points);
    dg__buffer_release(layout);
    return status;
}

const dg__node_spec dg__mesh_operation_nodes[] = {
    {.info.name = "GeometryNodeMergeByDistance",
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__IN("Mode", MENU),
                            DG__IN("Distance", FLOAT, .value = {0.001F}), DG__OUT("Geometry", GEOMETRY)),
     .kernel = merge_by_distance,
     .menus = DG__MENUS(DG__OPTIONS("All", "Connected")),
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = NULL},
};
