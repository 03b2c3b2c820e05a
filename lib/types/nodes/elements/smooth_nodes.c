/* What decides a mesh's normals: its sharp edges and faces, and its custom normals. */
#include "geometry/directions.h"
#include "geometry/slots.h"
#include "types/nodes/elements/elements.h"

enum { MESH, SELECTION, SHADE_SMOOTH };

/* On another domain, an element is smooth unless it is sharp there. */
DG__FIELD_SOURCE(read_smooth)
{
    const dg__attribute *sharp;
    bool *smooth;
    DG__TRY(dg__attribute_read(dg__modifier_context(request->call), request->domain.mesh, request->spec->attribute,
                               request->domain.domain, DG_ATTRIBUTE_BOOLEAN, &sharp));
    DG__TRY(dg__node_hold(request->call, sharp));
    DG__TRY(dg__field_result(request, request->domain.domain, &smooth));
    for (uint32_t i = 0; i < request->domain.count; i++)
        smooth[i] = !((const bool *)sharp->values)[i];
    return DG_OK;
}

static const char *sharpness_name(uint32_t domain)
{
    return domain == DG_DOMAIN_EDGE ? "sharp_edge" : "sharp_face";
}

/* After a change of what is sharp, custom normals lean in their new fans as they did in those of `from`. */
static dg_status refit_normals(const dg__context *context, dg__mesh *edited, const dg__mesh *from)
{
    const dg__mapping same = {.from = from->topology, .to = from->topology};
    if (dg__role(edited, DG__CUSTOM_NORMAL) == NULL ||
        (dg__attributes_equal(dg__role(edited, DG__SMOOTH), dg__role(from, DG__SMOOTH)) &&
         dg__attributes_equal(dg__role(edited, DG__SHARP_EDGE), dg__role(from, DG__SHARP_EDGE))))
        return DG_OK;
    DG__TRY(dg__directions_inherit(context, edited, from, &same));
    return dg__directions_refit(context, edited, from, &same, NULL);
}

/* Gives a copy of the mesh's sharp flags on a domain, which the call holds, to change. */
static dg_status copy_sharpness(dg_call *call, const dg__mesh *mesh, uint32_t domain, dg__attribute **copy)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__attribute *old;
    DG__TRY(dg__attribute_read(context, mesh, sharpness_name(domain), domain, DG_ATTRIBUTE_BOOLEAN, &old));
    DG__TRY(dg__node_hold(call, old));
    DG__TRY(dg__node_hold(call, *copy = dg__attribute_new(context, old->kind, old->count, NULL)));
    memcpy((void *)(*copy)->values, old->values, old->count);
    return DG_OK;
}

DG__TREE_KERNEL(set_smooth)
{
    const dg__context *context = dg__modifier_context(call);
    const bool *selected, *smooth;
    dg__attribute *sharp;
    dg__domain domain;
    dg__mesh *edited;
    DG__TRY(
        dg__domain_of(call, DG__INPUT(dg__shape, MESH).mesh, DG_DOMAIN_EDGE + *(const uint32_t *)settings, &domain));
    if (domain.count == 0)
        return DG_OK;
    DG__TRY(dg__field_values(call, domain, DG__VALUE(SELECTION), &selected));
    DG__TRY(dg__field_values(call, domain, DG__VALUE(SHADE_SMOOTH), &smooth));
    DG__TRY(copy_sharpness(call, domain.mesh, domain.domain, &sharp));
    for (uint32_t i = 0; i < domain.count; i++)
        if (selected[i])
            ((bool *)sharp->values)[i] = !smooth[i];
    DG__TRY(dg__shape_edit(context, outputs[MESH], DG_COMPONENT_MESH, &edited));
    DG__TRY(dg__attribute_write(context, edited, sharpness_name(domain.domain), sharp));
    return refit_normals(context, edited, domain.mesh);
}

typedef struct normal_settings {
    int32_t mode, domain;
} normal_settings;

enum { SHARPNESS, FREE, TANGENT_SPACE };
enum { REMOVE_CUSTOM = 1, EDGE_SHARPNESS, FACE_SHARPNESS, CUSTOM_NORMAL };

static dg_status set_sharpness(dg_call *call, const void *const *inputs, dg__shape *shape)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__mesh *from = DG__INPUT(dg__shape, MESH).mesh;
    dg__mesh *edited;
    for (uint32_t i = 0; i < 2; i++) {
        dg__domain domain;
        DG__TRY(dg__domain_of(call, from, DG_DOMAIN_EDGE + i, &domain));
        DG__TRY(
            dg__store_field(call, shape, domain, sharpness_name(domain.domain), NULL, DG__VALUE(EDGE_SHARPNESS + i)));
    }
    DG__TRY(dg__shape_edit(context, shape, DG_COMPONENT_MESH, &edited));
    return DG__INPUT(int32_t, REMOVE_CUSTOM) ? dg__attribute_remove(context, edited, "custom_normal")
                                             : refit_normals(context, edited, from);
}

/* Marks the edges inside smooth fans across which the corners' normals differ, so that each fan has one normal. */
static dg_status mark_creases(dg_call *call, const dg__mesh *mesh, const dg_vec3 *normals, bool *sharp)
{
    const float least_cosine = 1 - 1e-4F;
    const dg__topology *topology = mesh->topology;
    const dg__fans *fans = NULL;
    const dg__edges *edges;
    DG__TRY(dg__edges_of(call->eval->heap, topology, &edges));
    DG__TRY(dg__fans_provide(dg__modifier_context(call), mesh, &fans));
    DG__TRY(dg__node_hold(call, fans));
    uint32_t *fan_of = dg__node_array(call, topology->corner_count, sizeof *fan_of);
    uint32_t(*first_side)[2] = dg__node_array(call, edges->count, sizeof *first_side);
    if (fan_of == NULL || first_side == NULL)
        return DG_ENOMEM;
    (void)dg__fans_number(fans, fan_of);
    memset(first_side, 0xFF, edges->count * sizeof *first_side);
    for (uint32_t face = 0; face < topology->face_count; face++) {
        uint32_t end = topology->face_starts[face + 1];
        for (uint32_t next = topology->face_starts[face], corner = end - 1; next < end; corner = next++) {
            uint32_t edge = edges->of_corners[corner];
            if (edge == DG__NO_INDEX)
                continue;
            /* The face on the other side runs the other way. */
            uint32_t *other = first_side[edge], own[] = {next, corner};
            for (int i = 0; i < 2 && other[0] != DG__NO_INDEX; i++)
                sharp[edge] |=
                    fan_of[own[i]] == fan_of[other[i]] && dg__dot(normals[own[i]], normals[other[i]]) < least_cosine;
            other[0] = corner;
            other[1] = next;
        }
    }
    return DG_OK;
}

/* A zero vector stands for the normal that the corner would have without custom ones. */
static dg_status set_in_tangent_space(dg_call *call, const dg__mesh *from, const dg_vec3 *given, dg__mesh *edited)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__fans *fans = NULL;
    dg__attribute *sharp;
    dg_vec3 *normals;
    DG__TRY(dg__attribute_add(context, edited, "custom_normal", DG_DOMAIN_CORNER, DG_ATTRIBUTE_FLOAT_VECTOR, &normals));
    dg_status status = dg__automatic_normals(context, edited, &fans, normals);
    dg__buffer_release(fans);
    DG__TRY(status);
    for (uint32_t i = 0; i < from->topology->corner_count; i++) {
        dg_vec3 unit = dg__direction_of(given[i]);
        normals[i] = dg__dot(unit, unit) > 0 ? unit : normals[i];
    }
    DG__TRY(copy_sharpness(call, from, DG_DOMAIN_EDGE, &sharp));
    DG__TRY(mark_creases(call, from, normals, (bool *)sharp->values));
    return dg__attribute_write(context, edited, "sharp_edge", sharp);
}

DG__TREE_KERNEL(set_normal)
{
    static const uint8_t domains[] = {DG_DOMAIN_POINT, DG_DOMAIN_FACE, DG_DOMAIN_CORNER};
    const normal_settings *self = settings;
    const dg__context *context = dg__modifier_context(call);
    const dg__mesh *from = DG__INPUT(dg__shape, MESH).mesh;
    const dg__attribute *given;
    dg__domain domain;
    dg__mesh *edited;
    if (from != NULL && self->mode == SHARPNESS)
        return set_sharpness(call, inputs, outputs[MESH]);
    DG__TRY(dg__domain_of(call, from, self->mode == FREE ? domains[self->domain] : DG_DOMAIN_CORNER, &domain));
    if (domain.count == 0)
        return DG_OK;
    DG__TRY(dg__field_attribute(call, domain, DG__VALUE(CUSTOM_NORMAL), &given));
    DG__TRY(dg__shape_edit(context, outputs[MESH], DG_COMPONENT_MESH, &edited));
    return self->mode == FREE ? dg__attribute_write(context, edited, "custom_normal", given)
                              : set_in_tangent_space(call, from, given->values, edited);
}

static uint32_t unused_inputs(const void *settings)
{
    return ((const normal_settings *)settings)->mode == SHARPNESS
               ? 1U << CUSTOM_NORMAL
               : 1U << REMOVE_CUSTOM | 1U << EDGE_SHARPNESS | 1U << FACE_SHARPNESS;
}

static const dg_property_info smooth_properties[] = {
    {.name = "domain", .type = DG_ENUM, .options = DG__OPTIONS("EDGE", "FACE")}, {0}};

static const dg_property_info normal_properties[] = {
    DG__PROPERTY(normal_settings, mode, DG_ENUM, .options = DG__OPTIONS("SHARPNESS", "FREE", "TANGENT_SPACE")),
    DG__PROPERTY(normal_settings, domain, DG_ENUM, .options = DG__OPTIONS("POINT", "FACE", "CORNER")),
    {0},
};

#define SMOOTH_INPUT(type, sharpness)                                                                                  \
    {                                                                                                                  \
        .info.name = (type), .sockets = DG__SOCKETS(DG__OUT("Smooth", BOOL)), .source = read_smooth,                   \
        .attribute = (sharpness), .trees = DG__GEOMETRY_GROUP, .ignores = DG__READS_POSITIONS                          \
    }

const dg__node_spec dg__smooth_nodes[] = {
    SMOOTH_INPUT("GeometryNodeInputShadeSmooth", "sharp_face"),
    SMOOTH_INPUT("GeometryNodeInputEdgeSmooth", "sharp_edge"),
    {.info = {.name = "GeometryNodeSetShadeSmooth", DG__NODE_SETTINGS(int32_t, smooth_properties, 1)},
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__SELECTION_IN, DG__FIELD_IN("Shade Smooth", BOOL, 1),
                            DG__OUT("Mesh", GEOMETRY)),
     .kernel = set_smooth,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info = {.name = "GeometryNodeSetMeshNormal", DG__NODE_SETTINGS(normal_settings, normal_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__IN("Remove Custom", BOOL, .value = {1}),
                            DG__FIELD_IN("Edge Sharpness", BOOL, 0), DG__FIELD_IN("Face Sharpness", BOOL, 0),
                            DG__IN("Custom Normal", VECTOR, .flags = DG__SOCKET_NORMAL), DG__OUT("Mesh", GEOMETRY)),
     .kernel = set_normal,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true,
     .unused = unused_inputs},
    {.info.name = NULL},
};
