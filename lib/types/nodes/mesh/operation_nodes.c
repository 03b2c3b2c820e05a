/* Merge by Distance, Split Edges and Extrude Mesh. */
#include "geometry/edges.h"
#include "geometry/extrusion.h"
#include "geometry/split_edges.h"
#include "geometry/weld.h"
#include "types/nodes/mesh/operation.h"

enum { GEOMETRY, SELECTION };

dg_status dg__node_selection(dg_call *call, const void *const *inputs, const dg__mesh *mesh, uint32_t domain,
                             dg__domain *elements, const bool **selected)
{
    *selected = NULL;
    DG__TRY(dg__domain_of(call, mesh, domain, elements));
    if (elements->count == 0)
        return DG_OK;
    DG__TRY(dg__field_values(call, *elements, DG__VALUE(SELECTION), selected));
    if (memchr(*selected, true, elements->count) == NULL)
        *selected = NULL;
    return DG_OK;
}

static dg_status merge_component(dg_call *call, const void *const *inputs, dg__shape *shape, const dg__mesh *from,
                                 dg__weld_rule rule, void **cache)
{
    enum { DISTANCE = 3 };
    dg__weld how = {rule, DG__MAX(DG__INPUT(float, DISTANCE), 0.0F), NULL, true};
    dg__mesh *made = NULL;
    dg__domain points;
    DG__TRY(dg__node_selection(call, inputs, from, DG_DOMAIN_POINT, &points, &how.selected));
    return how.selected != NULL
               ? dg__node_result(shape, &made, dg__weld_vertices(dg__modifier_context(call), cache, from, how, &made))
               : DG_OK;
}

/* A merged point keeps the id of its first source. */
static dg_status keep_first_ids(dg_call *call, const dg__layout *layout, const dg__mesh *from, dg__mesh *made)
{
    const dg__attribute *old = dg__attribute_named(from->attributes, "id", false);
    int32_t *ids;
    if (layout == NULL || old == NULL || old->kind.type != DG_ATTRIBUTE_INT)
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

DG__TREE_KERNEL(split_edges)
{
    const dg__mesh *from = DG__INPUT(dg__shape, GEOMETRY).mesh;
    const bool *selected;
    dg__domain edges;
    dg__mesh *made = NULL;
    DG__TRY(dg__node_selection(call, inputs, from, DG_DOMAIN_EDGE, &edges, &selected));
    if (selected == NULL)
        return DG_OK;
    return dg__node_result(
        outputs[0], &made,
        dg__split_edges(dg__modifier_context(call), dg__modifier_cache(call), from, selected, false, &made));
}

/* The first three of dg__extrusion. */
static const dg_property_info extrude_properties[] = {
    {.name = "mode", .type = DG_ENUM, .options = DG__OPTIONS("VERTICES", "EDGES", "FACES")}, {0}};

/* Captures an output that is true for the elements of `made` that `from` lacks, but for the first `skipped` of them. */
static dg_status mark_new(dg_call *call, const void *output, const dg__mesh *from, dg__mesh *made, uint32_t domain,
                          uint32_t skipped)
{
    uint32_t old_count, count;
    bool *flags;
    if (dg__captured_name(output) == NULL)
        return DG_OK;
    DG__TRY(dg__domain_size(call->eval->heap, from->topology, domain, &old_count));
    DG__TRY(dg__domain_size(call->eval->heap, made->topology, domain, &count));
    DG__TRY(dg__attribute_add(dg__modifier_context(call), made, dg__captured_name(output), domain, DG_ATTRIBUTE_BOOLEAN,
                              &flags));
    for (uint32_t i = old_count + skipped; i < count; i++)
        flags[i] = true;
    return DG_OK;
}

static dg_status mark_extruded(dg_call *call, void *const *outputs, uint32_t domain, const dg__mesh *from,
                               const bool *selected, dg__mesh *made)
{
    enum { TOP = 1, SIDE };
    uint32_t new_vertices = made->topology->vertex_count - from->topology->vertex_count;
    bool *tops;
    DG__TRY(mark_new(call, outputs[SIDE], from, made, domain == DG_DOMAIN_POINT ? DG_DOMAIN_EDGE : DG_DOMAIN_FACE, 0));
    if (domain != DG_DOMAIN_FACE)
        return mark_new(call, outputs[TOP], from, made, domain, domain == DG_DOMAIN_EDGE ? new_vertices : 0);
    if (dg__captured_name(outputs[TOP]) == NULL)
        return DG_OK;
    DG__TRY(dg__attribute_add(dg__modifier_context(call), made, dg__captured_name(outputs[TOP]), domain,
                              DG_ATTRIBUTE_BOOLEAN, &tops));
    memcpy(tops, selected, from->topology->face_count);
    return DG_OK;
}

static void scale_offsets(void *user, uint32_t first, uint32_t count, const void *const *fields)
{
    const dg_vec3 *offsets = fields[0];
    const float *scales = fields[1];
    for (uint32_t i = 0; i < count; i++)
        ((dg_vec3 *)user)[first + i] = dg__scale(offsets[i], scales[i]);
}

DG__TREE_KERNEL(extrude)
{
    enum { OFFSET = 2, OFFSET_SCALE, INDIVIDUAL };
    static const uint8_t domains[] = {DG_DOMAIN_POINT, DG_DOMAIN_EDGE, DG_DOMAIN_FACE};
    dg__extrusion mode = (dg__extrusion) * (const int32_t *)settings;
    const dg__mesh *from = DG__INPUT(dg__shape, GEOMETRY).mesh;
    const bool *selected;
    dg__domain elements;
    dg__mesh *made = NULL;
    DG__TRY(dg__node_selection(call, inputs, from, domains[mode], &elements, &selected));
    if (selected == NULL)
        return DG_OK;
    dg_vec3 *offsets = dg__node_array(call, elements.count, sizeof *offsets);
    if (offsets == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__run_fields(call, elements, inputs + OFFSET, 2, scale_offsets, offsets));
    if (mode == DG__EXTRUDE_REGIONS && DG__INPUT(int32_t, INDIVIDUAL))
        mode = DG__EXTRUDE_FACES;
    DG__TRY(dg__node_result(
        outputs[0], &made,
        dg__extrude(dg__modifier_context(call), dg__modifier_cache(call), from, mode, selected, offsets, &made)));
    return mark_extruded(call, outputs, elements.domain, from, selected, made);
}

const dg__node_spec dg__mesh_operation_nodes[] = {
    {.info.name = "GeometryNodeMergeByDistance",
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__IN("Mode", MENU),
                            DG__IN("Distance", FLOAT, .value = {0.001F}), DG__OUT("Geometry", GEOMETRY)),
     .kernel = merge_by_distance,
     .menus = DG__MENUS(DG__OPTIONS("All", "Connected")),
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = "GeometryNodeSplitEdges",
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__SELECTION_IN, DG__OUT("Mesh", GEOMETRY)),
     .kernel = split_edges,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info = {.name = "GeometryNodeExtrudeMesh", DG__NODE_SETTINGS(int32_t, extrude_properties, DG__EXTRUDE_REGIONS)},
     .sockets =
         DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__SELECTION_IN, DG__IN("Offset", VECTOR, .flags = DG__SOCKET_NORMAL),
                     DG__FIELD_IN("Offset Scale", FLOAT, 1), DG__IN("Individual", BOOL, .value = {1}),
                     DG__OUT("Mesh", GEOMETRY), DG__CAPTURED_OUT("Top", BOOL), DG__CAPTURED_OUT("Side", BOOL)),
     .kernel = extrude,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = NULL},
};
