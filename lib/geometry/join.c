#include "geometry/join.h"

#include "base/rotation.h"
#include "base/text.h"
#include "geometry/convert.h"
#include "geometry/edges.h"
#include "geometry/inherit.h"
#include "geometry/named.h"
#include "geometry/shape.h"

typedef struct joiner {
    const dg__context *context;
    const dg__topology *topology;
    uint32_t instance_count;
    dg__attribute_kind *kinds; /* a buffer that grows */
    uint32_t count, hint;
} joiner;

static bool is_pieces_own(const dg__join_span *span)
{
    return span->topology != NULL && !span->repeats;
}

static bool is_taken(const dg__join_span *span, const dg__attribute *attribute)
{
    uint32_t domain = attribute->kind.domain;
    return is_pieces_own(span) ||
           ((domain == DG_DOMAIN_POINT || domain == DG_DOMAIN_INSTANCE) && !dg__is_direction(span->set, attribute) &&
            !dg__is_hidden_name(attribute->kind.name));
}

/*
 * Pieces tend to list the same attributes in the same order, so the search starts after the last match. What an
 * instance passes on also goes into a vertex group of its name.
 */
static uint32_t find(joiner *j, const dg__join_span *span, dg__attribute_kind kind)
{
    for (uint32_t i = 0; i < j->count; i++) {
        uint32_t place = (j->hint + i) % j->count;
        if (dg__compare_names(j->kinds[place].name, kind.name) == 0 &&
            (!((j->kinds[place].flags ^ kind.flags) & DG_ATTRIBUTE_VERTEX_GROUP) ||
             (!is_pieces_own(span) && kind.type == DG_ATTRIBUTE_FLOAT && kind.domain == DG_DOMAIN_POINT))) {
            j->hint = place + 1;
            return place;
        }
    }
    return j->count;
}

static dg__attribute_kind kind_in_result(const joiner *j, const dg__join_span *span, const dg__attribute *attribute)
{
    if (is_pieces_own(span))
        return attribute->kind;
    uint8_t domain = j->topology == NULL ? DG_DOMAIN_INSTANCE
                     : j->topology->component == DG_COMPONENT_CURVES && !(span->passing & DG__PASS_TO_POINTS)
                         ? DG_DOMAIN_CURVE
                         : DG_DOMAIN_POINT;
    return (dg__attribute_kind){attribute->kind.name, domain, attribute->kind.type, 0};
}

static dg_status declare(joiner *j, const dg__join_span *span, dg__attribute_kind kind)
{
    static const uint8_t fineness[DG__DOMAINS] = {[DG_DOMAIN_EDGE] = 1, [DG_DOMAIN_POINT] = 2, [DG_DOMAIN_CORNER] = 3};
    uint32_t place = find(j, span, kind);
    if (place == j->count) {
        DG__TRY(DG__BUFFER_RESERVE(j->context->heap, j->kinds, j->count + 1));
        j->kinds[j->count++] = kind;
    }
    if (!is_pieces_own(span) && (span->passing & DG__PASS_AS_DEFAULT))
        return DG_OK;
    dg__attribute_kind *known = &j->kinds[place];
    known->type = DG__MAX(known->type, kind.type);
    if (fineness[kind.domain] > fineness[known->domain])
        known->domain = kind.domain;
    return DG_OK;
}

/* A float or a vector is taken for XYZ Euler angles. Other types make no rotation. */
static void widen_to_quaternion(float *numbers, uint32_t from_type)
{
    bool converts = from_type >= DG_ATTRIBUTE_FLOAT && from_type <= DG_ATTRIBUTE_FLOAT_VECTOR;
    dg_quat turn = converts ? dg__quat_of_euler(numbers, DG__XYZ) : (dg_quat){0, 0, 0, 1};
    if (from_type != DG_ATTRIBUTE_FLOAT4)
        memcpy(numbers, (const float[]){turn.w, turn.x, turn.y, turn.z}, 4 * sizeof *numbers);
}

/* Only a quaternion makes a matrix. Other types give zeros. */
static void widen_to_matrix(float *numbers, uint32_t from_type)
{
    dg_matrix turn = dg__matrix_compose((dg_vec3){0, 0, 0}, (dg_quat){numbers[1], numbers[2], numbers[3], numbers[0]},
                                        (dg_vec3){1, 1, 1});
    if (from_type == DG_ATTRIBUTE_QUATERNION)
        dg__matrix_to_column_major(&turn, numbers);
    else
        memset(numbers, 0, DG__WIDEST_ATTRIBUTE * sizeof *numbers);
}

/* Writes a value as a wider type: one number fills a vector, missing ones are 0, and a colour is opaque. */
static void widen(void *to, uint32_t to_type, const void *from, uint32_t from_type)
{
    float numbers[DG__WIDEST_ATTRIBUTE];
    uint32_t width = dg__attribute_width(from_type);
    dg__attribute_floats(&(dg__attribute){.kind.type = (uint8_t)from_type, .count = 1, .stored = 1, .values = from},
                         numbers);
    for (uint32_t i = width; i < dg__attribute_width(to_type); i++)
        numbers[i] = to_type == DG_ATTRIBUTE_FLOAT_COLOR && i == 3 ? 1 : width == 1 ? numbers[0] : 0;
    if (to_type == DG_ATTRIBUTE_QUATERNION)
        widen_to_quaternion(numbers, from_type);
    if (to_type == DG_ATTRIBUTE_FLOAT4X4)
        widen_to_matrix(numbers, from_type);
    if (to_type == DG_ATTRIBUTE_INT)
        *(int32_t *)to = (int32_t)numbers[0];
    else
        memcpy(to, numbers, dg__attribute_bytes(to_type));
}

static void copy_values(const dg__attribute *to, size_t at, uint32_t type, const char *values, uint32_t count,
                        bool repeats)
{
    size_t bytes = dg__attribute_bytes(to->kind.type), stride = repeats ? 0 : dg__attribute_bytes(type);
    char *place = (char *)to->values + at * bytes;
    if (type == to->kind.type && !repeats)
        memcpy(place, values, count * bytes);
    else
        for (uint32_t i = 0; i < count; i++, place += bytes, values += stride)
            if (type == to->kind.type)
                memcpy(place, values, bytes);
            else if (type > to->kind.type)
                dg__convert_values(type, to->kind.type, 1, values, place);
            else
                widen(place, to->kind.type, values, type);
}

static dg_status copy_whole(const joiner *j, const dg__join_span *span, const dg__attribute *from,
                            const dg__attribute *to)
{
    const dg__attribute *fitted = dg__attribute_on_domain(j->context, span->topology, from, to->kind.domain);
    if (fitted == NULL)
        return DG_ENOMEM;
    if (dg__is_group(fitted))
        dg__attribute_floats(fitted, (float *)to->values + span->at[DG_DOMAIN_POINT]);
    else if (fitted->count != 0)
        copy_values(to, span->at[to->kind.domain], fitted->kind.type, fitted->values, fitted->count, false);
    dg__buffer_release(fitted);
    return DG_OK;
}

static dg_status copy_range(const joiner *j, const dg__join_span *span, const dg__attribute *from,
                            const dg__attribute *to)
{
    const void *values;
    uint32_t count = span->count, domain = span->topology != NULL ? to->kind.domain : DG_DOMAIN_POINT;
    if (span->topology != NULL)
        DG__TRY(dg__domain_size(j->context->heap, span->topology, domain, &count));
    if (count == 0)
        return DG_OK;
    DG__TRY(dg__dense_values(j->context->heap, from, &values));
    copy_values(to, span->at[domain], from->kind.type,
                (const char *)values + span->first * dg__attribute_bytes(from->kind.type), count, span->repeats);
    return DG_OK;
}

/* Those of the spans that are pieces' own, or of the others. */
static dg_status declare_all(joiner *j, const dg__join_span *spans, size_t span_count, bool are_own)
{
    const dg_attributes *last = NULL;
    for (const dg__join_span *span = spans; span < spans + span_count; span++) {
        if (is_pieces_own(span) != are_own || span->set == last)
            continue;
        last = span->set;
        for (uint32_t i = 0; i < dg__attribute_count(last); i++)
            if (is_taken(span, last->items[i]))
                DG__TRY(declare(j, span, kind_in_result(j, span, last->items[i])));
    }
    return DG_OK;
}

static dg_status fill(joiner *j, const dg__join_span *spans, size_t span_count, dg_attributes *set)
{
    for (uint32_t i = 0, count = j->instance_count; i < j->count; i++) {
        if (j->topology != NULL)
            DG__TRY(dg__domain_size(j->context->heap, j->topology, j->kinds[i].domain, &count));
        DG__TRY(dg__attributes_add(set, dg__attribute_new(j->context, j->kinds[i], count, NULL)));
        dg__attribute_reset(j->topology != NULL ? j->topology->component : DG__COMPONENT_INSTANCES, set->items[i]);
    }
    for (const dg__join_span *span = spans; span < spans + span_count; span++)
        for (uint32_t i = 0; i < dg__attribute_count(span->set); i++) {
            const dg__attribute *from = span->set->items[i];
            if (is_taken(span, from))
                DG__TRY((is_pieces_own(span) ? copy_whole : copy_range)(
                    j, span, from, set->items[find(j, span, kind_in_result(j, span, from))]));
        }
    for (uint32_t i = 0; i < set->count; i++) {
        const dg__attribute *dense = set->items[i];
        if (!dg__is_group(dense))
            continue;
        set->items[i] = dg__group_of_weights(j->context, dense->kind.name, dense->count, dense->values);
        dg__buffer_release(dense);
        if (set->items[i] == NULL)
            return DG_ENOMEM;
    }
    return DG_OK;
}

dg_status dg__attributes_join(const dg__context *context, const dg__join_span *spans, size_t span_count,
                              const dg__topology *topology, uint32_t instance_count, const dg_attributes **made)
{
    joiner j = {.context = context, .topology = topology, .instance_count = instance_count};
    dg_attributes *set = NULL;
    dg_status status = declare_all(&j, spans, span_count, true);
    if (status == DG_OK)
        status = declare_all(&j, spans, span_count, false);
    if (status == DG_OK && j.count != 0)
        status = (set = dg__attributes_new(context, j.count)) != NULL ? fill(&j, spans, span_count, set) : DG_ENOMEM;
    dg__buffer_release(j.kinds);
    return dg__attributes_end(set, made, status);
}
