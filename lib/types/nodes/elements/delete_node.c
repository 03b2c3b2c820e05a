/* Deleting and separating elements and components. What stays keeps its order. */
#include "types/nodes/elements/elements.h"

enum { CACHED_OUTPUTS = 2 };

static void finish_layouts(void *data)
{
    void **layouts = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(layouts); i++)
        dg__buffer_release(layouts[i]);
}

dg_status dg__node_layout(dg_call *call, uint32_t output, dg__layout_key key, dg__layout **layout)
{
    void **cache = dg__modifier_cache(call);
    if (*cache == NULL)
        *cache = dg__buffer_new_record(call->eval->heap, sizeof(void *[CACHED_OUTPUTS][DG__SHAPE_COMPONENTS]),
                                       finish_layouts);
    if (*cache == NULL)
        return DG_ENOMEM;
    void **slot = (void **)*cache + (size_t)output * DG__SHAPE_COMPONENTS + key.from->component;
    DG__TRY(dg__layout_find(call->eval->heap, slot, key));
    *layout = *slot;
    return DG_OK;
}

dg_status dg__shape_inherit(const dg__context *context, dg__shape *shape, dg__layout *layout, const dg__mesh *from,
                            dg__mesh **made)
{
    *made = NULL;
    dg_status status = dg__layout_inherit(context, layout, from, made);
    dg__shape_take(shape, layout->topology->component, *made);
    return status;
}

const dg_property_info dg__element_domain_properties[] = {
    {.name = "domain", .type = DG_ENUM, .options = DG__OPTIONS("POINT", "EDGE", "FACE", "CURVE", "INSTANCE")}, {0}};

bool dg__is_instance_domain(const void *settings)
{
    return dg__element_domain(settings) == DG_DOMAIN_INSTANCE;
}

static dg_status keep_in_component(dg_call *call, const dg__mesh *from, dg__selection selection, uint32_t output,
                                   dg__shape *shape)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__topology *old = from->topology;
    dg__layout *layout;
    dg__mesh *made;
    DG__TRY(dg__node_layout(call, output,
                            (dg__layout_key){old, selection.domain << 8 | selection.lowest, selection.flags}, &layout));
    if (layout->topology == NULL)
        DG__TRY(dg__selection_lay_out(context, layout, selection));
    const dg__topology *kept = layout->topology;
    bool is_whole = kept->vertex_count == old->vertex_count && kept->face_count == old->face_count &&
                    dg__loose_edge_count(kept) == dg__loose_edge_count(old);
    return is_whole ? DG_OK : dg__shape_inherit(context, shape, layout, from, &made);
}

/* Applies the second input, as the flags of `selection`, to an output. Components that lack the domain stay. */
static dg_status keep(dg_call *call, const void *const *inputs, dg__selection selection, uint32_t output,
                      dg__shape *shape)
{
    uint32_t named_domain = selection.domain;
    (void)dg__shape_assign(shape, DG__INPUT(dg__shape, 0));
    if (DG__VALUE(1)->field == NULL && (DG__INPUT(int32_t, 1) != 0) != selection.is_inverted &&
        selection.lowest == DG_DOMAIN_POINT)
        return DG_OK;
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        dg__domain domain;
        DG__TRY(dg__domain_of(call, DG__INPUT(dg__shape, 0).components[i], named_domain, &domain));
        if (domain.count == 0)
            continue;
        DG__TRY(dg__field_values(call, domain, DG__VALUE(1), &selection.flags));
        selection.domain = domain.domain;
        /* By a field on edges or faces, what is loose goes even if all of those stay. */
        if (domain.domain != DG_DOMAIN_POINT || memchr(selection.flags, selection.is_inverted, domain.count) != NULL)
            DG__TRY(keep_in_component(call, domain.mesh, selection, output, shape));
    }
    return DG_OK;
}

typedef struct deleting {
    int32_t domain, mode;
} deleting;

/* In the order of the options, which start with those of release 1.0. */
static const uint8_t domains[] = {DG_DOMAIN_POINT, DG_DOMAIN_FACE, DG_DOMAIN_EDGE, DG_DOMAIN_CURVE, DG_DOMAIN_INSTANCE};

static const dg_property_info delete_properties[] = {
    DG__PROPERTY(deleting, domain, DG_ENUM, .options = DG__OPTIONS("POINT", "FACE", "EDGE", "CURVE", "INSTANCE")),
    DG__PROPERTY(deleting, mode, DG_ENUM, .options = DG__OPTIONS("ALL", "ONLY_FACE", "EDGE_FACE")),
    {0},
};

DG__TREE_KERNEL(delete_selected)
{
    const deleting *self = settings;
    return keep(call, inputs, (dg__selection){NULL, domains[self->domain], domains[self->mode], true}, 0, outputs[0]);
}

static bool deletes_instances(const void *settings)
{
    return domains[((const deleting *)settings)->domain] == DG_DOMAIN_INSTANCE;
}

const dg__node_spec dg__delete_node = {
    .info = {.name = "GeometryNodeDeleteGeometry", DG__NODE_SETTINGS(deleting, delete_properties, 0)},
    .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__OUT("Geometry", GEOMETRY)),
    .kernel = delete_selected,
    .trees = DG__GEOMETRY_GROUP,
    .enters_instances = true,
    .takes_instances = deletes_instances};

DG__TREE_KERNEL(separate_geometry)
{
    for (uint32_t i = 0; i < CACHED_OUTPUTS; i++)
        if (dg__is_used(call, i))
            DG__TRY(keep(call, inputs, (dg__selection){.domain = dg__element_domain(settings), .is_inverted = i == 1},
                         i, outputs[i]));
    return DG_OK;
}

/* The outputs start in the order of a shape's components. The library has nothing for the last two. */
DG__TREE_KERNEL(separate_components)
{
    dg__shape_clear(outputs[0]);
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++)
        dg__shape_take(outputs[i], i, dg__buffer_retain(DG__INPUT(dg__shape, 0).components[i]));
    return DG_OK;
}

static const dg_property_info size_properties[] = {
    {.name = "component", .type = DG_ENUM, .options = DG__OPTIONS("MESH", "CURVE", "POINTCLOUD", "INSTANCES")}, {0}};

/* There is an output for each domain. */
DG__TREE_KERNEL(count_elements)
{
    for (uint32_t i = 0; i < DG__DOMAINS; i++) {
        dg__domain domain = {0};
        if (dg__is_used(call, i))
            DG__TRY(dg__domain_of(call, DG__INPUT(dg__shape, 0).components[*(const int32_t *)settings], i, &domain));
        DG__OUTPUT(int32_t, i) = (int32_t)domain.count;
    }
    return DG_OK;
}

const dg__node_spec dg__separate_nodes[] = {
    {.info = {.name = "GeometryNodeSeparateGeometry", DG__NODE_SETTINGS(int32_t, dg__element_domain_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__OUT("Selection", GEOMETRY),
                            DG__OUT("Inverted", GEOMETRY)),
     .kernel = separate_geometry,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true,
     .takes_instances = dg__is_instance_domain},
    {.info.name = "GeometryNodeSeparateComponents",
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__OUT("Mesh", GEOMETRY), DG__OUT("Curve", GEOMETRY),
                            DG__OUT("Point Cloud", GEOMETRY), DG__OUT("Instances", GEOMETRY),
                            DG__OUT("Grease Pencil", GEOMETRY), DG__OUT("Volume", GEOMETRY)),
     .kernel = separate_components,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "GeometryNodeAttributeDomainSize", DG__NODE_SETTINGS(int32_t, size_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__OUT("Point Count", INT), DG__OUT("Edge Count", INT),
                            DG__OUT("Face Count", INT), DG__OUT("Face Corner Count", INT), DG__OUT("Spline Count", INT),
                            DG__OUT("Instance Count", INT)),
     .kernel = count_elements,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
