#include "geometry/named.h"

#include "base/text.h"
#include "geometry/convert.h"
#include "geometry/curves.h"
#include "geometry/directions.h"
#include "geometry/edges.h"
#include "geometry/nesting.h"

#define BUILT_IN(component, name, domain, type, value)                                                                 \
    {                                                                                                                  \
        name, DG_COMPONENT_##component, DG_DOMAIN_##domain, DG_ATTRIBUTE_##type, value                                 \
    }

static const struct built_in {
    const char *name;
    uint8_t component, domain, type;
    float value;
} built_ins[] = {
    BUILT_IN(MESH, "material_index", FACE, INT, 0),
    BUILT_IN(MESH, "sharp_face", FACE, BOOLEAN, 1),
    BUILT_IN(MESH, "sharp_edge", EDGE, BOOLEAN, 0),
    BUILT_IN(POINTS, "radius", POINT, FLOAT, 0.01F),
    BUILT_IN(CURVES, "radius", POINT, FLOAT, 1),
    BUILT_IN(CURVES, "tilt", POINT, FLOAT, 0),
    BUILT_IN(CURVES, "cyclic", CURVE, BOOLEAN, 0),
    BUILT_IN(CURVES, "curve_type", CURVE, INT, DG__CURVE_POLY),
    BUILT_IN(CURVES, "resolution", CURVE, INT, 12),
    BUILT_IN(CURVES, "normal_mode", CURVE, INT, 0),
    BUILT_IN(CURVES, DG__FREE_NORMALS, POINT, FLOAT_VECTOR, 0),
    BUILT_IN(CURVES, "handle_left", POINT, FLOAT_VECTOR, 0),
    BUILT_IN(CURVES, "handle_right", POINT, FLOAT_VECTOR, 0),
    BUILT_IN(CURVES, "handle_type_left", POINT, INT, 0),
    BUILT_IN(CURVES, "handle_type_right", POINT, INT, 0),
    BUILT_IN(CURVES, "nurbs_order", CURVE, INT, 4),
    BUILT_IN(CURVES, "nurbs_weight", POINT, FLOAT, 1),
    BUILT_IN(CURVES, "knots_mode", CURVE, INT, 0),
    BUILT_IN(CURVES, "material_index", CURVE, INT, 0),
    {"instance_transform", DG__COMPONENT_INSTANCES, DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT4X4, 0},
};

static const struct built_in *built_in_on(uint32_t component, const char *name)
{
    static const struct built_in position = BUILT_IN(MESH, "position", POINT, FLOAT_VECTOR, 0);
    for (const struct built_in *row = built_ins; row < built_ins + DG__LENGTH(built_ins); row++)
        if (row->component == component && strcmp(row->name, name) == 0)
            return row;
    return strcmp(name, position.name) == 0 ? &position : NULL;
}

static const struct built_in *built_in_of(const dg__mesh *mesh, const char *name)
{
    return built_in_on(mesh->topology->component, name);
}

bool dg__attribute_may_be(const dg__mesh *mesh, const char *name, uint32_t domain, uint32_t type)
{
    const struct built_in *row = built_in_of(mesh, name);
    return row == NULL || (row->domain == domain && row->type == type);
}

static void fill_with(const dg__attribute *attribute, float number)
{
    float value[DG__WIDEST_ATTRIBUTE];
    dg__convert_values(DG_ATTRIBUTE_FLOAT, attribute->kind.type, 1, &number, value);
    dg__repeat_value((void *)attribute->values, value, dg__attribute_bytes(attribute->kind.type), attribute->count);
}

void dg__attribute_reset(uint32_t component, const dg__attribute *attribute)
{
    const char *name = attribute->kind.name;
    const struct built_in *row = name != NULL && !dg__is_group(attribute) ? built_in_on(component, name) : NULL;
    if (row != NULL && row->value != 0)
        fill_with(attribute, row->value);
    else if (attribute->kind.type == DG_ATTRIBUTE_QUATERNION)
        dg__fill_defaults((void *)attribute->values, DG_ATTRIBUTE_QUATERNION, attribute->count);
    else
        memset((void *)attribute->values, 0, dg__buffer_bytes(attribute->values));
}

static const char *stored_name(const dg__mesh *mesh, const char *name)
{
    bool is_curves = mesh->topology->component == DG_COMPONENT_CURVES;
    return is_curves && dg__compare_names(name, "custom_normal") == 0 ? DG__FREE_NORMALS : name;
}

static bool is(const struct built_in *row, const char *name)
{
    return row != NULL && strcmp(row->name, name) == 0;
}

dg__attribute *dg__attribute_make(const dg__context *context, const char *name, uint32_t domain, uint32_t type,
                                  uint32_t count, const void *values)
{
    dg__attribute_kind kind = {name != NULL ? dg__buffer_copy(context->heap, name, strlen(name) + 1) : NULL,
                               (uint8_t)domain, (uint8_t)type, 0};
    dg__attribute *made = kind.name != NULL || name == NULL ? dg__attribute_new(context, kind, count, values) : NULL;
    dg__buffer_release(kind.name);
    return made;
}

static dg_status give(const dg__attribute *made, const dg__attribute **result)
{
    return (*result = made) != NULL ? DG_OK : DG_ENOMEM;
}

/* A mesh stores which faces are smooth. `flags` may be NULL for all false. */
static dg__attribute *opposite_of(const dg__context *context, const char *name, const bool *flags, uint32_t count)
{
    dg__attribute *made = dg__attribute_make(context, name, DG_DOMAIN_FACE, DG_ATTRIBUTE_BOOLEAN, count, NULL);
    for (uint32_t i = 0; made != NULL && i < count; i++)
        ((bool *)made->values)[i] = flags == NULL || !flags[i];
    return made;
}

static const dg__attribute *transforms_of(const dg__context *context, const dg__mesh *instances)
{
    const dg__instance_arrays arrays = dg__instance_arrays_of(instances);
    dg__attribute *made = dg__attribute_make(context, NULL, DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT4X4,
                                             instances->topology->vertex_count, NULL);
    for (size_t i = 0; made != NULL && i < made->count; i++) {
        dg_matrix matrix = dg__instance_matrix(&arrays, i);
        dg__matrix_to_column_major(&matrix, (float *)made->values + DG__WIDEST_ATTRIBUTE * i);
    }
    return made;
}

static dg_status give_default(const dg__context *context, const dg__mesh *mesh, const struct built_in *row,
                              const dg__attribute **found)
{
    uint32_t count;
    DG__TRY(dg__domain_size(context->heap, mesh->topology, row->domain, &count));
    DG__TRY(give(dg__attribute_make(context, NULL, row->domain, row->type, count, NULL), found));
    fill_with(*found, row->value);
    return DG_OK;
}

dg_status dg__attribute_find(const dg__context *context, const dg__mesh *mesh, const char *name,
                             const dg__attribute **found)
{
    const struct built_in *row = name != NULL ? built_in_of(mesh, name) : NULL;
    if (is(row, "position"))
        return give(
            dg__attribute_make(context, NULL, row->domain, row->type, mesh->topology->vertex_count, mesh->positions),
            found);
    if (is(row, "sharp_face"))
        return give(opposite_of(context, NULL, dg__role_values(mesh, DG__SMOOTH), mesh->topology->face_count), found);
    if (is(row, "instance_transform"))
        return give(transforms_of(context, mesh), found);
    const dg__attribute *stored = dg__attribute_named(mesh->attributes, stored_name(mesh, name), false);
    if (stored == NULL && is(row, "curve_type")) /* Blender's polylines always have it */
        return give_default(context, mesh, row, found);
    *found = dg__buffer_retain(stored != NULL ? stored : dg__attribute_named(mesh->attributes, name, true));
    return DG_OK;
}

dg_status dg__attribute_find_or_default(const dg__context *context, const dg__mesh *mesh, const char *name,
                                        const dg__attribute **found)
{
    DG__TRY(dg__attribute_find(context, mesh, name, found));
    const struct built_in *row = *found == NULL && name != NULL ? built_in_of(mesh, name) : NULL;
    return row != NULL && row->value != 0 ? give_default(context, mesh, row, found) : DG_OK;
}

dg_status dg__attribute_fit(const dg__context *context, const dg__mesh *mesh, const dg__attribute *from,
                            uint32_t domain, uint32_t type, const dg__attribute **fitted)
{
    uint32_t count;
    *fitted = NULL;
    if (from != NULL && from->kind.domain == domain)
        return give(dg__attribute_as(context, from, type), fitted);
    if (from != NULL) {
        const dg__attribute *moved = dg__attribute_on_domain(context, mesh->topology, from, domain);
        *fitted = moved != NULL ? dg__attribute_as(context, moved, type) : NULL;
        dg__buffer_release(moved);
        return give(*fitted, fitted);
    }
    DG__TRY(dg__domain_size(context->heap, mesh->topology, domain, &count));
    DG__TRY(give(dg__attribute_make(context, NULL, domain, type, count, NULL), fitted));
    dg__fill_defaults((void *)(*fitted)->values, type, count);
    return DG_OK;
}

dg_status dg__attribute_read(const dg__context *context, const dg__mesh *mesh, const char *name, uint32_t domain,
                             uint32_t type, const dg__attribute **read)
{
    const dg__attribute *found = NULL;
    dg_status status = dg__attribute_find_or_default(context, mesh, name, &found);
    if (status == DG_OK)
        status = dg__attribute_fit(context, mesh, found, domain, type, read);
    dg__buffer_release(found);
    return status;
}

bool dg__is_passed_on(const dg__mesh *mesh, const dg__attribute *attribute, uint32_t component)
{
    const char *name = attribute->kind.name;
    if (dg__is_direction(mesh->attributes, attribute) || attribute == dg__role(mesh, DG__SMOOTH) ||
        dg__is_hidden_name(name))
        return false;
    const struct built_in *there = name != NULL ? built_in_on(component, name) : NULL;
    if (there != NULL)
        return there->domain == (component == DG_COMPONENT_CURVES ? DG_DOMAIN_CURVE : DG_DOMAIN_POINT);
    return name == NULL || built_in_of(mesh, name) == NULL;
}

dg_status dg__attributes_as_points(const dg__context *context, const dg__mesh *mesh, uint32_t domain,
                                   uint32_t component, const dg_attributes **holder)
{
    const dg_attributes *given = mesh->attributes;
    dg_attributes *set = dg__attributes_new(context, dg__attribute_count(given));
    dg_status status = set != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < dg__attribute_count(given); i++) {
        const dg__attribute *each = given->items[i], *fitted;
        if (!dg__is_passed_on(mesh, each, component) ||
            (status = dg__attribute_fit(context, mesh, each, domain, each->kind.type, &fitted)) != DG_OK)
            continue;
        dg__attribute_kind kind = {each->kind.name, DG_DOMAIN_POINT, each->kind.type, 0};
        status = dg__attributes_add(set, dg__attribute_new(context, kind, fitted->count, fitted->values));
        dg__buffer_release(fitted);
    }
    return dg__attributes_end(set, holder, status);
}

static dg_status write_transforms(const dg__context *context, dg__mesh *instances, const float *values)
{
    dg__instance_arrays arrays;
    uint32_t count = instances->topology->vertex_count;
    DG__TRY(dg__buffer_replace(context->heap, &instances->positions, NULL, count * sizeof(dg_vec3)));
    DG__TRY(dg__instances_renew(context, instances, NULL, &arrays));
    for (size_t i = 0; i < count; i++) {
        dg_matrix matrix = dg__load_matrix(values + DG__WIDEST_ATTRIBUTE * i);
        dg__set_instance_matrix(&arrays, i, &matrix);
    }
    return DG_OK;
}

/* Takes over `attribute`, which may be NULL to fail with DG_ENOMEM. */
static dg_status put(const dg__context *context, dg__mesh *mesh, const dg__attribute *attribute)
{
    int role = attribute != NULL ? dg__role_named(attribute->kind.name) : DG__ROLES;
    bool is_direction = role == DG__CUSTOM_NORMAL || role == DG__TANGENT;
    dg_status status = is_direction ? dg__directions_settle(context, mesh) : DG_OK;
    if (status != DG_OK) {
        dg__buffer_release(attribute);
        return status;
    }
    DG__TRY(dg__attributes_put(context, &mesh->attributes, attribute));
    if (is_direction)
        dg__directions_anchor(mesh);
    return DG_OK;
}

/* Flat faces end the smooth fans round them, as in Blender, only in a mesh that has the attribute of sharp edges. */
static dg_status write_sharp_faces(const dg__context *context, dg__mesh *mesh, const dg__attribute *given)
{
    bool *sharp_edges;
    DG__TRY(put(context, mesh, opposite_of(context, "shade_smooth", given->values, given->count)));
    bool is_mixed =
        memchr(given->values, true, given->count) != NULL && memchr(given->values, false, given->count) != NULL;
    return is_mixed && dg__role(mesh, DG__SHARP_EDGE) == NULL
               ? dg__attribute_add(context, mesh, "sharp_edge", DG_DOMAIN_EDGE, DG_ATTRIBUTE_BOOLEAN, &sharp_edges)
               : DG_OK;
}

static const dg__attribute *valid_material_indices(const dg__context *context, const char *name,
                                                   const dg__attribute *given)
{
    dg__attribute *made = dg__attribute_make(context, name, given->kind.domain, DG_ATTRIBUTE_INT, given->count, NULL);
    for (uint32_t i = 0; made != NULL && i < given->count; i++)
        ((int32_t *)made->values)[i] = DG__MIN(DG__MAX(((const int32_t *)given->values)[i], 0), INT16_MAX);
    return made;
}

/* `row` is NULL unless the attribute is built in. */
static dg_status store(const dg__context *context, dg__mesh *mesh, const struct built_in *row, const char *name,
                       const dg__attribute *given)
{
    if (is(row, "position")) {
        dg__buffer_assign(&mesh->positions, given->values);
        return DG_OK;
    }
    if (is(row, "instance_transform"))
        return write_transforms(context, mesh, given->values);
    if (is(row, "sharp_face"))
        return write_sharp_faces(context, mesh, given);
    if (is(row, "material_index"))
        return put(context, mesh, valid_material_indices(context, name, given));
    const dg__attribute *group = dg__attribute_named(mesh->attributes, name, true);
    if (group != NULL && given->kind.domain == DG_DOMAIN_POINT && given->kind.type == DG_ATTRIBUTE_FLOAT)
        return put(context, mesh, dg__group_of_weights(context, group->kind.name, given->count, given->values));
    if (group != NULL)
        DG__TRY(dg__attribute_remove(context, mesh, name));
    dg__attribute *made =
        dg__attribute_make(context, name, given->kind.domain, given->kind.type, given->count, given->values);
    if (made != NULL && dg__role_named(name) == DG__CUSTOM_NORMAL)
        made->kind.flags = DG__FIXED_NORMALS;
    return put(context, mesh, made);
}

dg_status dg__attribute_write(const dg__context *context, dg__mesh *mesh, const char *name, const dg__attribute *given)
{
    name = stored_name(mesh, name);
    const struct built_in *row = built_in_of(mesh, name);
    const dg__attribute *fitted;
    DG__TRY(dg__attribute_fit(context, mesh, given, row != NULL ? row->domain : given->kind.domain,
                              row != NULL ? row->type : given->kind.type, &fitted));
    dg_status status = store(context, mesh, row, name, fitted);
    dg__buffer_release(fitted);
    return status;
}

dg_status dg__attribute_add(const dg__context *context, dg__mesh *mesh, const char *name, uint32_t domain,
                            uint32_t type, void *values)
{
    uint32_t count;
    DG__TRY(dg__domain_size(context->heap, mesh->topology, domain, &count));
    dg__attribute *made = dg__attribute_make(context, name, domain, type, count, NULL);
    if (made != NULL) {
        dg__fill_defaults((void *)made->values, type, count);
        memcpy(values, &made->values, sizeof made->values);
    }
    return put(context, mesh, made);
}

dg_status dg__attributes_drop(const dg__context *context, const dg_attributes **holder, dg__attribute_test is_dropped,
                              const void *user)
{
    const dg_attributes *old = *holder;
    uint32_t first = 0;
    while (first < dg__attribute_count(old) && !is_dropped(user, old->items[first]))
        first++;
    if (first == dg__attribute_count(old))
        return DG_OK;
    dg_attributes *set = dg__attributes_new(context, old->count - 1);
    for (uint32_t i = 0; set != NULL && i < old->count; i++)
        if (!is_dropped(user, old->items[i]))
            (void)dg__attributes_add(set, dg__buffer_retain(old->items[i]));
    return dg__attributes_end(set, holder, set != NULL ? DG_OK : DG_ENOMEM);
}

static bool has_name(const void *name, const dg__attribute *attribute)
{
    return dg__compare_names(attribute->kind.name, name) == 0;
}

dg_status dg__attribute_remove(const dg__context *context, dg__mesh *mesh, const char *name)
{
    void *flags = NULL;
    if (!is(built_in_of(mesh, name), "sharp_face"))
        return dg__attributes_drop(context, &mesh->attributes, has_name, stored_name(mesh, name));
    DG__TRY(dg__attribute_add(context, mesh, "shade_smooth", DG_DOMAIN_FACE, DG_ATTRIBUTE_BOOLEAN, &flags));
    for (uint32_t i = 0; flags != NULL && i < mesh->topology->face_count; i++)
        ((bool *)flags)[i] = true;
    return DG_OK;
}
