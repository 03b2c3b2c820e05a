#include "geometry/inherit.h"

#include "base/rotation.h"
#include "geometry/directions.h"
#include "geometry/edges.h"

/* Inlined, so that each memcpy has a constant size. */
DG__INLINE void pick_each(char *to, const char *from, size_t from_count, size_t bytes, const uint32_t *sources,
                          uint32_t count)
{
    for (size_t i = 0; i < count; i++)
        if (sources[i] < from_count)
            memcpy(to + i * bytes, from + sources[i] * bytes, bytes);
        else
            memset(to + i * bytes, 0, bytes);
}

void dg__pick_values(void *to, const void *from, size_t from_count, size_t bytes, const uint32_t *sources,
                     uint32_t count)
{
    if (bytes == 1)
        pick_each(to, from, from_count, 1, sources, count);
    else if (bytes == 4)
        pick_each(to, from, from_count, 4, sources, count);
    else if (bytes == 8)
        pick_each(to, from, from_count, 8, sources, count);
    else if (bytes == 12)
        pick_each(to, from, from_count, 12, sources, count);
    else
        pick_each(to, from, from_count, bytes, sources, count);
}

/* Rounds half away from zero, and stops at the ends of the range. */
static void store(void *values, uint32_t type, size_t index, double value)
{
    if (type == DG_ATTRIBUTE_BOOLEAN)
        ((bool *)values)[index] = value > 0;
    else if (type == DG_ATTRIBUTE_INT)
        ((int32_t *)values)[index] = (int32_t)fmin(fmax(round(value), INT32_MIN), INT32_MAX);
    else
        ((float *)values)[index] = (float)value;
}

static double load(const void *values, uint32_t type, size_t index)
{
    if (type == DG_ATTRIBUTE_BOOLEAN)
        return ((const bool *)values)[index];
    return type == DG_ATTRIBUTE_INT ? (double)((const int32_t *)values)[index] : ((const float *)values)[index];
}

/* The parts of a rotation or a transform that are blended linearly. */
typedef struct motion {
    dg_vec3 location, scale;
    dg_vec3 rotation; /* the axis times the angle, which is up to a full turn */
} motion;

static motion motion_of(const float *value, uint32_t type)
{
    motion parts = {0};
    dg_quat turn = {value[1], value[2], value[3], value[0]};
    if (type == DG_ATTRIBUTE_FLOAT4X4) {
        dg_matrix matrix =
            dg__matrix_of_columns(dg__vec3(value), dg__vec3(value + 4), dg__vec3(value + 8), dg__vec3(value + 12));
        turn = dg__quat_of_matrix(&matrix);
        parts.location = dg__column(&matrix, 3);
        parts.scale = dg__matrix_scale(&matrix);
    }
    dg_vec3 axis = {turn.x, turn.y, turn.z};
    parts.rotation = dg__scale(dg__direction_of(axis), 2 * atan2f(dg__length(axis), turn.w));
    return parts;
}

static void store_motion(float *value, uint32_t type, motion parts)
{
    dg_quat turn = dg__quat_of_axis_angle(parts.rotation, dg__length(parts.rotation));
    if (type == DG_ATTRIBUTE_QUATERNION) {
        memcpy(value, (const float[]){turn.w, turn.x, turn.y, turn.z}, 4 * sizeof *value);
        return;
    }
    dg_matrix matrix = dg__matrix_compose(parts.location, turn, parts.scale);
    dg__matrix_to_column_major(&matrix, value);
}

static void blend_motions(float *to, const float *from, size_t from_count, uint32_t type, dg__origins origins,
                          uint32_t count)
{
    size_t width = dg__attribute_width(type);
    for (size_t i = 0; i < count; i++) {
        uint32_t first = origins.starts[i], end = origins.starts[i + 1];
        if (end - first == 1 && origins.sources[first] < from_count) {
            memcpy(to + width * i, from + width * origins.sources[first], width * sizeof *to);
            continue;
        }
        motion sum = {.scale = first == end ? (dg_vec3){1, 1, 1} : (dg_vec3){0, 0, 0}};
        for (uint32_t at = first; at < end; at++) {
            if (origins.sources[at] >= from_count)
                continue;
            motion each = motion_of(from + width * origins.sources[at], type);
            float weight = origins.weights != NULL ? origins.weights[at] : 1 / (float)(end - first);
            sum = (motion){dg__add(sum.location, dg__scale(each.location, weight)),
                           dg__add(sum.scale, dg__scale(each.scale, weight)),
                           dg__add(sum.rotation, dg__scale(each.rotation, weight))};
        }
        if (first == end && type == DG_ATTRIBUTE_QUATERNION)
            memset(to + width * i, 0, width * sizeof *to);
        else
            store_motion(to + width * i, type, sum);
    }
}

void dg__blend_values(void *to, const void *from, size_t from_count, uint32_t type, dg__origins origins, uint32_t count)
{
    size_t width = dg__attribute_width(type);
    if (type == DG_ATTRIBUTE_QUATERNION || type == DG_ATTRIBUTE_FLOAT4X4) {
        blend_motions(to, from, from_count, type, origins, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t first = origins.starts[i], end = origins.starts[i + 1];
        for (size_t k = 0; k < width; k++) {
            double sum = first == end && type == DG_ATTRIBUTE_FLOAT_COLOR && k == 3;
            for (uint32_t at = first; at < end; at++)
                if (origins.sources[at] < from_count)
                    sum += load(from, type, origins.sources[at] * width + k) *
                           (origins.weights != NULL ? origins.weights[at] : 1);
            if (type == DG_ATTRIBUTE_BOOLEAN && origins.needs_all && sum < end - first)
                sum = 0;
            store(to, type, i * width + k, origins.weights != NULL || first == end ? sum : sum / (end - first));
        }
    }
}

/* Takes over `made`, and gives it; or, for a vertex group, a sparse one in its place. */
static const dg__attribute *compacted(const dg__context *context, const dg__attribute *made)
{
    if (made == NULL || !dg__is_group(made))
        return made;
    const dg__attribute *sparse = dg__group_of_weights(context, made->kind.name, made->count, made->values);
    dg__buffer_release(made);
    return sparse;
}

static float *floats_of(dg__scratch *scratch, const dg__attribute *attribute)
{
    float *floats =
        dg__scratch_take(scratch, attribute->count, dg__attribute_width(attribute->kind.type) * sizeof *floats);
    if (floats != NULL)
        dg__attribute_floats(attribute, floats);
    return floats;
}

/* An element that an operation made from nothing is white, or has no rotation. */
static void fill_gaps(const dg__attribute *made, const uint32_t *sources, uint32_t from_count)
{
    float is_color = made->kind.type == DG_ATTRIBUTE_FLOAT_COLOR;
    const float value[] = {1, is_color, is_color, is_color};
    if (made->kind.type != DG_ATTRIBUTE_FLOAT_COLOR && made->kind.type != DG_ATTRIBUTE_QUATERNION)
        return;
    for (size_t i = 0; i < made->count; i++)
        if (sources[i] >= from_count)
            memcpy((float *)made->values + 4 * i, value, sizeof value);
}

const dg__attribute *dg__attribute_gather(const dg__context *context, const dg__attribute *from, dg__origins origins,
                                          uint32_t domain, uint32_t count)
{
    if (origins.sources == NULL && domain == from->kind.domain && count == from->count)
        return dg__buffer_retain(from);
    dg__attribute_kind kind = from->kind;
    kind.domain = (uint8_t)domain;
    if (domain != DG_DOMAIN_POINT)
        kind.flags &= ~DG_ATTRIBUTE_VERTEX_GROUP;
    dg__scratch scratch = {.heap = context->heap};
    const void *values = from->stored < from->count ? floats_of(&scratch, from) : from->values;
    dg__attribute *made = scratch.failed ? NULL : dg__attribute_new(context, kind, count, NULL);
    if (made != NULL && origins.starts != NULL)
        dg__blend_values((void *)made->values, values, from->count, kind.type, origins, count);
    else if (made != NULL && origins.sources != NULL)
        dg__pick_values((void *)made->values, values, from->count, dg__attribute_bytes(kind.type), origins.sources,
                        count);
    if (made != NULL && origins.starts == NULL && origins.sources != NULL)
        fill_gaps(made, origins.sources, from->count);
    (void)dg__scratch_end(&scratch, DG_OK);
    return compacted(context, made);
}

static const dg__attribute *interpolate(const dg__context *context, const dg__mapping *mapping,
                                        const dg__attribute *from, uint32_t count)
{
    dg__scratch scratch = {.heap = context->heap};
    uint32_t type = from->kind.type;
    dg__attribute *made = dg__attribute_new(context, from->kind, count, NULL);
    const float *floats = floats_of(&scratch, from);
    float *blended = type < DG_ATTRIBUTE_FLOAT ? dg__scratch_take(&scratch, count, sizeof *blended) : NULL;
    if (made == NULL || scratch.failed ||
        mapping->interpolate[from->kind.domain](context, mapping, from, floats,
                                                blended != NULL ? blended : (float *)made->values) != DG_OK)
        dg__buffer_assign(&made, NULL);
    for (size_t i = 0; made != NULL && blended != NULL && i < count; i++)
        store((void *)made->values, type, i, blended[i]);
    (void)dg__scratch_end(&scratch, DG_OK);
    return compacted(context, made);
}

const dg__attribute *dg__attribute_inherit(const dg__context *context, const dg__mapping *mapping,
                                           const dg__attribute *from)
{
    uint32_t domain = from->kind.domain, count;
    if (dg__domain_size(context->heap, mapping->to, domain, &count) != DG_OK)
        return NULL;
    return mapping->interpolate[domain] != NULL
               ? interpolate(context, mapping, from, count)
               : dg__attribute_gather(context, from, mapping->of[domain], domain, count);
}

const dg__attribute *dg__attribute_on_domain(const dg__context *context, const dg__topology *topology,
                                             const dg__attribute *from, uint32_t domain)
{
    dg__scratch scratch = {.heap = context->heap};
    dg__origins origins;
    uint32_t count;
    const dg__attribute *made = NULL;
    if (dg__domain_size(context->heap, topology, domain, &count) == DG_OK &&
        dg__origins_of_domain(&scratch, topology, from->kind.domain, domain, &origins) == DG_OK)
        made = dg__attribute_gather(context, from, origins, domain, count);
    /* As in Blender, a flag holds for all corners of a vertex that has only loose edges, though it has none. */
    if (made != NULL && from->kind.type == DG_ATTRIBUTE_BOOLEAN && from->kind.domain == DG_DOMAIN_CORNER &&
        domain == DG_DOMAIN_POINT)
        for (uint32_t i = 0; i < DG__BUFFER_COUNT(topology->loose_edges); i++) {
            uint32_t vertex = topology->loose_edges[i];
            ((bool *)made->values)[vertex] |= origins.starts[vertex] == origins.starts[vertex + 1];
        }
    (void)dg__scratch_end(&scratch, DG_OK);
    return made;
}

static dg_status find_edge_origins(dg__scratch *scratch, dg__mapping *mapping)
{
    dg__origins *edges = &mapping->of[DG_DOMAIN_EDGE], points = mapping->of[DG_DOMAIN_POINT];
    if (edges->sources != NULL || mapping->interpolate[DG_DOMAIN_EDGE] != NULL)
        return DG_OK;
    if (mapping->targets != NULL)
        return dg__edge_origins_of_targets(scratch, mapping->from, mapping->to, mapping->targets, points.starts != NULL,
                                           edges);
    return dg__edge_origins_of_sources(scratch, mapping->from, mapping->to, points.sources, edges);
}

/* What `attribute`, at `index` in its set, became when `earlier` was carried to `made`; or NULL. */
static const dg__attribute *carried_before(const dg__attribute *attribute, uint32_t index, uint32_t place,
                                           const dg_attributes *earlier, const dg_attributes *made)
{
    if (index >= dg__attribute_count(earlier) || earlier->items[index] != attribute)
        return NULL;
    if (place < dg__attribute_count(made) && made->items[place]->kind.name == attribute->kind.name &&
        attribute->kind.name != NULL && dg__is_group(made->items[place]) == dg__is_group(attribute))
        return made->items[place];
    return dg__attribute_named(made, attribute->kind.name, dg__is_group(attribute));
}

dg_status dg__attributes_inherit(const dg__context *context, const dg__mapping *mapping, const dg_attributes *from,
                                 const dg_attributes *earlier, const dg_attributes **made)
{
    if (from == NULL)
        return dg__attributes_end(NULL, made, DG_OK);
    dg__scratch scratch = {.heap = context->heap};
    dg__mapping whole = *mapping;
    dg_attributes *set = dg__attributes_new(context, from->count);
    dg_status status = set != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < from->count; i++) {
        const dg__attribute *each = from->items[i], *known = carried_before(each, i, set->count, earlier, *made);
        if (dg__is_direction(from, each))
            continue;
        dg__buffer_retain(known);
        if (mapping->rule.apply != NULL)
            status = mapping->rule.apply(mapping->rule.user, i, &known);
        if (status == DG_OK && known == NULL && each->kind.domain == DG_DOMAIN_EDGE)
            status = find_edge_origins(&scratch, &whole);
        if (status == DG_OK)
            status = dg__attributes_add(set, known != NULL ? known : dg__attribute_inherit(context, &whole, each));
        else
            dg__buffer_release(known);
    }
    return dg__attributes_end(set, made, dg__scratch_end(&scratch, status));
}

dg_status dg__mesh_inherit(const dg__context *context, dg__mesh *made, const dg__mesh *from, const dg__mapping *mapping)
{
    DG__TRY(dg__attributes_inherit(context, mapping, from->attributes, NULL, &made->attributes));
    return dg__directions_inherit(context, made, from, mapping);
}
