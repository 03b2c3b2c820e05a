/* Reading, storing, capturing and removing attributes. */
#include "types/nodes/node.h"

#include <math.h>

DG__FIELD_SOURCE(read_attribute)
{
    enum { EXISTS = 1 };
    bool *exists;
    DG__TRY(dg__read_named(request, inputs));
    if (request->output != EXISTS || request->result == NULL)
        return DG_OK;
    /* Blender reads and writes the origins of instances under this name, but has no such attribute. */
    bool is_origin = request->domain.mesh->topology->component == DG__COMPONENT_INSTANCES &&
                     dg__compare_names(DG__INPUT(char *, 0), "position") == 0;
    DG__TRY(dg__field_result(request, request->domain.domain, &exists));
    memset(exists, !is_origin, request->domain.count);
    return DG_OK;
}

typedef struct storing {
    int32_t data_type, domain;
} storing;

/* After dg__attribute_type_names. The last two are kept as floats and as an INT, with their own precision. */
enum { FLOAT2 = 7, BYTE_COLOR, INT8 };
enum { GEOMETRY, SELECTION, NAME, VALUE };

static const dg_property_info store_properties[] = {
    DG__PROPERTY(storing, data_type, DG_ENUM,
                 .options = DG__OPTIONS("FLOAT", "INT", "BOOLEAN", "FLOAT_VECTOR", "FLOAT_COLOR", "QUATERNION",
                                        "FLOAT4X4", "FLOAT2", "BYTE_COLOR", "INT8")),
    DG__PROPERTY(storing, domain, DG_ENUM, .options = dg__domain_names),
    {0},
};

/* What a linear channel is after being stored as a byte of sRGB. */
static float through_srgb_byte(float linear)
{
    float encoded = linear < 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
    encoded = roundf(dg__clamp(encoded, 0, 1) * 255) / 255;
    return encoded < 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

static dg_status narrow(dg_call *call, dg__mesh *mesh, const char *name, int32_t data_type)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__attribute *wide = dg__attribute_named(mesh->attributes, name, false), *made;
    if (wide == NULL || wide->kind.type != (data_type == INT8     ? DG_ATTRIBUTE_INT
                                            : data_type == FLOAT2 ? DG_ATTRIBUTE_FLOAT_VECTOR
                                                                  : DG_ATTRIBUTE_FLOAT_COLOR))
        return DG_OK; /* it is built in, and has a type of its own */
    made = data_type == FLOAT2 ? dg__attribute_as(context, wide, DG_ATTRIBUTE_FLOAT2)
                               : dg__attribute_new(context, wide->kind, wide->count, NULL);
    for (size_t i = 0; made != NULL && data_type == INT8 && i < wide->count; i++)
        ((int32_t *)made->values)[i] = DG__MIN(DG__MAX(((const int32_t *)wide->values)[i], INT8_MIN), INT8_MAX);
    for (size_t i = 0; made != NULL && data_type == BYTE_COLOR && i < 4 * (size_t)wide->count; i++) {
        float channel = ((const float *)wide->values)[i];
        ((float *)made->values)[i] =
            i % 4 == 3 ? roundf(dg__clamp(channel, 0, 1) * 255) / 255 : through_srgb_byte(channel);
    }
    return dg__attributes_put(context, &mesh->attributes, made);
}

DG__TREE_KERNEL(store)
{
    const storing *self = settings;
    dg__shape *shape = outputs[0];
    const char *name = DG__INPUT(char *, NAME);
    for (uint32_t i = 0; name != NULL && i < DG__SHAPE_COMPONENTS; i++) {
        dg__domain domain;
        DG__TRY(dg__domain_of(call, DG__INPUT(dg__shape, GEOMETRY).components[i], (uint32_t)self->domain, &domain));
        if (domain.count != 0 &&
            !dg__attribute_may_be(domain.mesh, name, domain.domain, dg__attribute_type(DG__VALUE(VALUE)->type))) {
            dg__call_report(call, "'%s' is built in, and has another domain or type, so it is not stored", name);
            continue;
        }
        DG__TRY(dg__store_field(call, shape, domain, name, DG__VALUE(SELECTION), DG__VALUE(VALUE)));
        if (domain.count != 0 && self->data_type >= FLOAT2)
            DG__TRY(narrow(call, (dg__mesh *)shape->components[i], name, self->data_type));
    }
    return DG_OK;
}

static bool stores_on_instances(const void *settings)
{
    return ((const storing *)settings)->domain == DG_DOMAIN_INSTANCE;
}

/* Its inputs and its outputs match: the geometry, the selection, and the items. */
DG__TREE_KERNEL(capture)
{
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        dg__domain domain;
        DG__TRY(
            dg__domain_of(call, DG__INPUT(dg__shape, GEOMETRY).components[i], *(const uint32_t *)settings, &domain));
        for (uint32_t k = SELECTION; k < dg__input_count(call); k++)
            if (dg__captured_name(outputs[k]) != NULL)
                DG__TRY(dg__store_field(call, outputs[GEOMETRY], domain, dg__captured_name(outputs[k]),
                                        k == SELECTION ? NULL : DG__VALUE(SELECTION), DG__VALUE(k)));
    }
    return DG_OK;
}

static bool captures_on_instances(const void *settings)
{
    return *(const int32_t *)settings == DG_DOMAIN_INSTANCE;
}

/* The pattern has one star, which stands for any text. */
static bool fits_pattern(const void *user, const dg__attribute *attribute)
{
    const char *pattern = user, *star = strchr(pattern, '*'), *name = attribute->kind.name;
    size_t head = (size_t)(star - pattern), tail = strlen(star + 1), length = name != NULL ? strlen(name) : 0;
    return length != 0 && length >= head + tail && !dg__is_hidden_name(name) && !dg__is_anonymous_name(name) &&
           strncmp(name, pattern, head) == 0 && strcmp(name + length - tail, star + 1) == 0;
}

typedef struct removal {
    const dg__context *context;
    const char *name;
    bool is_pattern;
} removal;

static dg_status remove_from(void *user, dg__shape *shape)
{
    const removal *r = user;
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        dg__mesh *edited;
        if (shape->components[i] == NULL)
            continue;
        DG__TRY(dg__shape_edit(r->context, shape, i, &edited));
        DG__TRY(r->is_pattern ? dg__attributes_drop(r->context, &edited->attributes, fits_pattern, r->name)
                              : dg__attribute_remove(r->context, edited, r->name));
    }
    return DG_OK;
}

DG__TREE_KERNEL(remove_attribute)
{
    const char *name = DG__INPUT(char *, 2), *star = name != NULL && DG__INPUT(int32_t, 1) ? strchr(name, '*') : NULL;
    if (star != NULL && strchr(star + 1, '*') != NULL) {
        dg__call_report(call, "its pattern has more than one *, so it does nothing");
        return DG_OK;
    }
    removal r = {dg__modifier_context(call), name, star != NULL};
    return name != NULL ? dg__node_change_all(call, 0, &(dg__shape_change){remove_from, &r, true}) : DG_OK;
}

static const dg_property_info read_properties[] = {
    {.name = "data_type", .type = DG_ENUM, .options = dg__attribute_type_names}, {0}};
static const dg_property_info capture_properties[] = {{.name = "domain", .type = DG_ENUM, .options = dg__domain_names},
                                                      {0}};
static const dg__list capture_items = DG__PORT_LIST("capture_items", "GeometryNodeCaptureAttribute");

const dg__node_spec dg__named_nodes[] = {
    {.info = {.name = "GeometryNodeInputNamedAttribute", DG__NODE_SETTINGS(int32_t, read_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Name", STRING), DG__OUT("Attribute", TYPED), DG__OUT("Exists", BOOL)),
     .source = read_attribute,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "GeometryNodeStoreNamedAttribute", DG__NODE_SETTINGS(storing, store_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__IN("Name", STRING),
                            DG__FIELD_IN("Value", TYPED, 0), DG__OUT("Geometry", GEOMETRY)),
     .kernel = store,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true,
     .takes_instances = stores_on_instances},
    {.info = {.name = "GeometryNodeCaptureAttribute", DG__NODE_SETTINGS(int32_t, capture_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN,
                            DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_FIELD | DG__SOCKET_STORED),
                            DG__OUT("Geometry", GEOMETRY), DG__CAPTURED_OUT("Selection", BOOL),
                            DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_OUTPUT | DG__SOCKET_CAPTURED)),
     .kernel = capture,
     .items = &capture_items,
     .item_lists = 1,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true,
     .takes_instances = captures_on_instances},
    {.info.name = "GeometryNodeRemoveAttribute",
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__IN("Pattern Mode", MENU), DG__IN("Name", STRING),
                            DG__OUT("Geometry", GEOMETRY)),
     .kernel = remove_attribute,
     .menus = DG__MENUS(DG__OPTIONS("Exact", "Wildcard")),
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
