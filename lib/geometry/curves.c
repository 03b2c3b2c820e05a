#include "geometry/curves.h"

#include "base/text.h"
#include "geometry/convert.h"
#include "geometry/inherit.h"

const char *const dg__handle_names[2] = {"handle_left", "handle_right"};
const char *const dg__handle_type_names[2] = {"handle_type_left", "handle_type_right"};

enum {
    FOR_BEZIER = 1 << DG__CURVE_BEZIER,
    FOR_NURBS = 1 << DG__CURVE_NURBS,
    FOR_SMOOTH = FOR_BEZIER | FOR_NURBS | 1 << DG__CURVE_CATMULL_ROM,
    FOR_ALL = FOR_SMOOTH | 1 << DG__CURVE_POLY
};

#define SETTING(name, member, domain, type, users)                                                                     \
    {                                                                                                                  \
        name, offsetof(dg__curves, member), DG_DOMAIN_##domain, DG_ATTRIBUTE_##type, users                             \
    }

static const struct setting {
    const char *name;
    size_t offset;
    uint8_t domain, type;
    uint8_t users; /* a bit for each type of curve that reads it */
} settings[] = {
    SETTING("curve_type", types, CURVE, INT, FOR_ALL),
    SETTING("cyclic", cyclic, CURVE, BOOLEAN, FOR_ALL),
    SETTING("tilt", tilts, POINT, FLOAT, FOR_ALL),
    SETTING("normal_mode", normal_modes, CURVE, INT, FOR_ALL),
    SETTING(DG__FREE_NORMALS, normals, POINT, FLOAT_VECTOR, FOR_ALL),
    SETTING("resolution", resolutions, CURVE, INT, FOR_SMOOTH),
    SETTING("handle_left", handles[DG__LEFT], POINT, FLOAT_VECTOR, FOR_BEZIER),
    SETTING("handle_right", handles[DG__RIGHT], POINT, FLOAT_VECTOR, FOR_BEZIER),
    SETTING("handle_type_left", handle_types[DG__LEFT], POINT, INT, FOR_BEZIER),
    SETTING("handle_type_right", handle_types[DG__RIGHT], POINT, INT, FOR_BEZIER),
    SETTING("nurbs_order", orders, CURVE, INT, FOR_NURBS),
    SETTING("knots_mode", knots_modes, CURVE, INT, FOR_NURBS),
    SETTING("nurbs_weight", weights, POINT, FLOAT, FOR_NURBS),
};

/* 0 for an attribute that is no setting. */
static uint32_t users_of(const char *name)
{
    for (const struct setting *row = settings; row < settings + DG__LENGTH(settings); row++)
        if (dg__compare_names(row->name, name) == 0)
            return row->users;
    return 0;
}

bool dg__is_curve_setting(const char *name)
{
    return users_of(name) != 0;
}

dg__curves dg__curves_of(const dg__mesh *mesh)
{
    dg__curves curves = {mesh, dg__curve_count(mesh->topology), mesh->topology->curve_starts,
                         .positions = mesh->positions};
    for (const struct setting *row = settings; row < settings + DG__LENGTH(settings); row++) {
        const dg__attribute *found = dg__attribute_named(mesh->attributes, row->name, false);
        if (found != NULL && found->kind.domain == row->domain && found->kind.type == row->type)
            memcpy((char *)&curves + row->offset, &found->values, sizeof found->values);
    }
    return curves;
}

uint32_t dg__curve_types(const dg__curves *curves)
{
    uint32_t types = curves->types == NULL ? 1U << DG__CURVE_POLY : 0;
    for (uint32_t i = 0; curves->types != NULL && i < curves->count; i++)
        types |= 1U << dg__curve_at(curves, i).type;
    return types;
}

dg_status dg__shape_build_curves(const dg__context *context, dg__shape *shape, uint64_t points, uint32_t count,
                                 dg__mesh **curves)
{
    DG__TRY(dg__shape_build(context, shape, DG_COMPONENT_CURVES, (dg__mesh_size){.vertices = points}, curves));
    uint32_t *starts = dg__buffer_new(context->heap, (count + (size_t)1) * sizeof *starts);
    if ((((dg__topology *)(*curves)->topology)->curve_starts = starts) == NULL)
        return DG_ENOMEM;
    starts[0] = 0;
    starts[count] = (uint32_t)points;
    return DG_OK;
}

dg_status dg__curves_edit(const dg__context *context, dg__mesh *curves, const char *name, void *values)
{
    const dg__attribute *old;
    const struct setting *row = settings;
    while (strcmp(row->name, name) != 0)
        row++;
    DG__TRY(dg__attribute_read(context, curves, name, row->domain, row->type, &old));
    dg__attribute *made = dg__attribute_make(context, name, row->domain, row->type, old->count, NULL);
    if (made != NULL) {
        memcpy((void *)made->values, old->values, old->count * dg__attribute_bytes(row->type));
        memcpy(values, &made->values, sizeof made->values);
    }
    dg__buffer_release(old);
    return made != NULL ? dg__attributes_put(context, &curves->attributes, made) : DG_ENOMEM;
}

dg_status dg__curves_set(const dg__context *context, dg__mesh *curves, const char *name, const bool *selected,
                         int32_t value)
{
    void *values;
    bool is_flag = strcmp(name, "cyclic") == 0;
    DG__TRY(dg__curves_edit(context, curves, name, &values));
    for (uint32_t i = 0; i < dg__curve_count(curves->topology); i++) {
        if (selected != NULL && !selected[i])
            continue;
        if (is_flag)
            ((bool *)values)[i] = value != 0;
        else
            ((int32_t *)values)[i] = value;
    }
    return DG_OK;
}

static bool is_unused(const void *types, const dg__attribute *attribute)
{
    uint32_t users = users_of(attribute->kind.name);
    return users != 0 && !(users & *(const uint32_t *)types);
}

dg_status dg__curves_drop_unused(const dg__context *context, dg__mesh *curves)
{
    const dg__curves view = dg__curves_of(curves);
    uint32_t types = dg__curve_types(&view);
    return dg__attributes_drop(context, &curves->attributes, is_unused, &types);
}

/* Inlined, so that the width is a constant. */
DG__INLINE void blend_each(float *to, const float *from, size_t width, dg__origins origins, uint32_t first,
                           uint32_t end)
{
    for (size_t i = first; i < end; i++) {
        float sum[4] = {0};
        for (uint32_t at = origins.starts[i]; at < origins.starts[i + 1]; at++)
            for (size_t k = 0; k < width; k++)
                sum[k] += from[origins.sources[at] * width + k] * origins.weights[at];
        memcpy(to + i * width, sum, width * sizeof *sum);
    }
}

void dg__blend_floats(float *to, const float *from, size_t width, dg__origins origins, uint32_t first, uint32_t end)
{
    if (width == 1)
        blend_each(to, from, 1, origins, first, end);
    else if (width == 3)
        blend_each(to, from, 3, origins, first, end);
    else
        blend_each(to, from, DG__MIN(width, 4U), origins, first, end);
    dg__make_finite(to + first * width, (end - first) * width);
}

/* The shorter way round. */
static void slerp(float *to, const float *a, const float *b, float t)
{
    float cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3], of_a = 1 - t, of_b = t;
    if (fabsf(cosine) < 0.9999F) {
        float angle = acosf(fabsf(cosine));
        of_a = sinf(of_a * angle) / sinf(angle);
        of_b = sinf(of_b * angle) / sinf(angle);
    }
    for (int k = 0; k < 4; k++)
        to[k] = (cosine < 0 ? -of_a : of_a) * a[k] + of_b * b[k];
}

void dg__mix_values(void *to, const void *a, const void *b, uint32_t type, float t)
{
    if (type == DG__WIDE_BOOLEAN) {
        *(int32_t *)to = (1 - t) * (float)*(const int32_t *)a + t * (float)*(const int32_t *)b >= 0.5F;
    } else if (type == DG_ATTRIBUTE_QUATERNION) {
        slerp(to, a, b, t);
    } else {
        float both[2 * DG__WIDEST_ATTRIBUTE];
        memcpy(both, a, dg__attribute_bytes(type));
        memcpy(both + dg__attribute_width(type), b, dg__attribute_bytes(type));
        dg__origins pair = {(const uint32_t[]){0, 1}, (const uint32_t[]){0, 2}, (const float[]){1 - t, t}, false};
        dg__blend_values(to, both, 2, type, pair, 1);
    }
}

static void blend_flags(bool *to, const bool *from, dg__origins origins, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        float sum = 0;
        for (uint32_t at = origins.starts[i]; at < origins.starts[i + 1]; at++)
            sum += from[origins.sources[at]] ? origins.weights[at] : 0;
        to[i] = sum >= 0.5F;
    }
}

/* In floats, so that ties round as in Blender. */
static void blend_integers(int32_t *to, const int32_t *from, dg__origins origins, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = origins.starts[i], end = origins.starts[i + 1];
        float sum = 0;
        for (uint32_t at = first; at < end; at++)
            sum += (float)from[origins.sources[at]] * origins.weights[at];
        to[i] = end - first == 1 ? from[origins.sources[first]] : isfinite(sum) ? dg__to_integer(roundf(sum)) : 0;
    }
}

static void blend_rotations(float *to, const float *from, size_t from_count, dg__origins origins, uint32_t count)
{
    dg__blend_values(to, from, from_count, DG_ATTRIBUTE_QUATERNION, origins, count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t at = origins.starts[i], *pair = origins.sources + at;
        if (origins.starts[i + 1] - at == 2)
            slerp(to + 4 * i, from + 4 * (size_t)pair[0], from + 4 * (size_t)pair[1], origins.weights[at + 1]);
    }
}

const dg__attribute *dg__curve_attribute_blend(const dg__context *context, const dg__attribute *from,
                                               dg__origins origins, uint32_t count)
{
    uint32_t type = from->kind.type;
    if (origins.weights == NULL || dg__is_group(from) || type == DG_ATTRIBUTE_FLOAT4X4)
        return dg__attribute_gather(context, from, origins, DG_DOMAIN_POINT, count);
    dg__attribute *made = dg__attribute_new(context, from->kind, count, NULL);
    if (made == NULL)
        return NULL;
    if (type == DG_ATTRIBUTE_BOOLEAN)
        blend_flags((bool *)made->values, from->values, origins, count);
    else if (type == DG_ATTRIBUTE_INT)
        blend_integers((int32_t *)made->values, from->values, origins, count);
    else if (type == DG_ATTRIBUTE_QUATERNION)
        blend_rotations((float *)made->values, from->values, from->count, origins, count);
    else
        dg__blend_floats((float *)made->values, from->values, dg__attribute_width(type), origins, 0, count);
    return made;
}

static dg_status carry_attributes(const dg__context *context, const dg_attributes *from, dg__origins origins,
                                  dg__mesh *made)
{
    dg_attributes *set = dg__attributes_new(context, dg__attribute_count(from));
    dg_status status = set != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < dg__attribute_count(from); i++) {
        const dg__attribute *each = from->items[i];
        if (users_of(each->kind.name) == FOR_BEZIER || dg__is_direction(from, each))
            continue;
        status = dg__attributes_add(
            set, each->kind.domain == DG_DOMAIN_POINT
                     ? dg__curve_attribute_blend(context, each, origins, made->topology->vertex_count)
                     : dg__buffer_retain(each));
    }
    return dg__attributes_end(set, &made->attributes, status);
}

dg_status dg__curves_with_points(const dg__context *context, const dg__mesh *from, const uint32_t *starts,
                                 const dg_vec3 *positions, dg__origins origins, dg__mesh **made)
{
    DG__TRY(dg__blank_mesh(context, NULL, (dg__mesh_size){0}, made));
    dg__topology *topology = (dg__topology *)(*made)->topology;
    topology->component = DG_COMPONENT_CURVES;
    topology->vertex_count = starts[dg__curve_count(from->topology)];
    topology->curve_starts = dg__buffer_retain(starts);
    dg__buffer_assign(&(*made)->positions, positions);
    (*made)->materials = dg__buffer_retain(from->materials);
    dg_status status = carry_attributes(context, from->attributes, origins, *made);
    if (status != DG_OK)
        dg__buffer_assign(made, NULL);
    return status;
}
