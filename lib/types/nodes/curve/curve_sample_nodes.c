/* Nodes that measure the curves of a geometry, and read them at a length. */
#include "types/nodes/curve/curve.h"

DG__TREE_KERNEL(measure)
{
    const dg__evaluated_curves *evaluated;
    if (DG__INPUT(dg__shape, 0).curves == NULL)
        return DG_OK;
    DG__TRY(dg__node_evaluate(call, DG__INPUT(dg__shape, 0).curves, NULL, DG__WITH_LENGTHS, &evaluated));
    for (uint32_t i = 0; i < evaluated->controls.count; i++)
        DG__OUTPUT(float, 0) += dg__curve_length(evaluated, i);
    return DG_OK;
}

typedef struct sampling {
    int32_t data_type, mode;
    bool use_all_curves;
} sampling;

enum { BY_FACTOR };
enum { CURVES, VALUE_IN, FACTOR, LENGTH, CURVE_INDEX };
enum { VALUE_OUT, POSITION, TANGENT, NORMAL };

/* The node's cache, which is NULL without curves. */
typedef struct target {
    const dg__evaluated_curves *curves;
    const dg__attribute *values; /* at the evaluated points, or NULL if nothing reads them */
    float lengths[];             /* from the start of the first curve to the end of each */
} target;

static void finish_target(void *data)
{
    dg__buffer_release(((const target *)data)->curves);
    dg__buffer_release(((const target *)data)->values);
}

DG__TREE_KERNEL(prepare)
{
    const dg__mesh *curves = DG__INPUT(dg__shape, CURVES).curves;
    const dg__evaluated_curves *evaluated;
    const dg__attribute *values = NULL;
    void **cache = dg__modifier_cache(call);
    uint32_t wanted = DG__WITH_LENGTHS | (dg__is_used(call, TANGENT) ? DG__WITH_TANGENTS : 0) |
                      (dg__is_used(call, NORMAL) ? DG__WITH_NORMALS : 0);
    dg__buffer_assign(cache, NULL);
    if (curves == NULL)
        return DG_OK;
    DG__TRY(dg__node_evaluate(call, curves, NULL, wanted, &evaluated));
    if (dg__is_used(call, VALUE_OUT))
        DG__TRY(dg__field_along(call, evaluated, DG__VALUE(VALUE_IN), &values));
    target *made = dg__buffer_new_record(call->eval->heap, sizeof *made + evaluated->controls.count * sizeof(float),
                                         finish_target);
    if ((*cache = made) == NULL)
        return DG_ENOMEM;
    made->curves = dg__buffer_retain(evaluated);
    made->values = dg__buffer_retain(values);
    for (uint32_t i = 0; i < evaluated->controls.count; i++)
        made->lengths[i] = (i > 0 ? made->lengths[i - 1] : 0) + dg__curve_length(evaluated, i);
    return DG_OK;
}

/* False if there is no such curve. */
static bool locate(const target *from, const sampling *self, uint32_t index, float given, dg__curve_place *place)
{
    uint32_t count = from->curves->controls.count;
    bool is_fraction = self->mode == BY_FACTOR;
    if (self->use_all_curves) {
        index = dg__find_length(from->lengths, count, is_fraction ? given * from->lengths[count - 1] : given, &given);
        is_fraction = true;
    }
    index = count == 1 ? 0 : index;
    const dg__curve curve = index < count ? dg__evaluated_curve(from->curves, index) : (dg__curve){0};
    if (curve.count != 0)
        *place =
            dg__curve_locate(from->curves, &curve, given * (is_fraction ? dg__curve_length(from->curves, index) : 1));
    return curve.count != 0;
}

static void sample_value(const dg__attribute *from, dg__curve_place place, void *values, size_t i)
{
    const char *all = from->values;
    size_t bytes = dg__attribute_bytes(from->kind.type);
    if (from->kind.type == DG_ATTRIBUTE_BOOLEAN)
        dg__mix_values((int32_t *)values + i, &(int32_t){all[place.from]}, &(int32_t){all[place.to]}, DG__WIDE_BOOLEAN,
                       place.along);
    else
        dg__mix_values((char *)values + i * bytes, all + place.from * bytes, all + place.to * bytes, from->kind.type,
                       place.along);
}

DG__TREE_FUNCTION(sample)
{
    const dg__function_data *data = user;
    const target *from = data->cache;
    const float *given = inputs[((const sampling *)settings)->mode == BY_FACTOR ? FACTOR : LENGTH];
    const uint32_t *indices = inputs[CURVE_INDEX];
    dg__fill_defaults(outputs[VALUE_OUT],
                      data->output_type == DG_SOCKET_BOOL ? DG_ATTRIBUTE_INT : dg__attribute_type(data->output_type),
                      count);
    for (int k = POSITION; k <= NORMAL; k++)
        memset(outputs[k], 0, count * sizeof(dg_vec3));
    for (uint32_t i = 0; from != NULL && i < count; i++) {
        const dg_vec3 *const vectors[] = {from->curves->positions, from->curves->tangents, from->curves->normals};
        dg__curve_place place;
        if (!locate(from, settings, indices[i], given[i], &place))
            continue;
        if (from->values != NULL)
            sample_value(from->values, place, outputs[VALUE_OUT], i);
        for (int k = 0; k < 3 && vectors[k] != NULL; k++) {
            dg_vec3 mixed = dg__mix(vectors[k][place.from], vectors[k][place.to], place.along);
            ((dg_vec3 *)outputs[POSITION + k])[i] = k == 0 ? mixed : dg__normalize(mixed);
        }
    }
}

static const dg_property_info properties[] = {
    DG__PROPERTY(sampling, data_type, DG_ENUM, .options = dg__attribute_type_names),
    DG__PROPERTY(sampling, mode, DG_ENUM, .options = DG__OPTIONS("FACTOR", "LENGTH")),
    DG__PROPERTY(sampling, use_all_curves, DG_BOOL),
    {0},
};

const dg__node_spec dg__curve_sample_nodes[] = {
    {.info.name = "GeometryNodeCurveLength",
     .sockets = DG__SOCKETS(DG__IN("Curve", GEOMETRY), DG__OUT("Length", FLOAT)),
     .kernel = measure,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "GeometryNodeSampleCurve", DG__NODE_SETTINGS(sampling, properties, 0)},
     .sockets = DG__SOCKETS(
         DG__IN("Curves", GEOMETRY), DG__IN("Value", TYPED, .flags = DG_SOCKET_FIELD | DG__SOCKET_SAMPLED),
         DG__IN("Factor", FLOAT), DG__IN("Length", FLOAT), DG__IN("Curve Index", INT), DG__OUT("Value", TYPED),
         DG__OUT("Position", VECTOR), DG__OUT("Tangent", VECTOR), DG__OUT("Normal", VECTOR)),
     .function = sample,
     .kernel = prepare,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
