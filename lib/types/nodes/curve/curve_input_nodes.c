/* Fields that read curves. On other components they give defaults. */
#include "geometry/sort_keys.h"
#include "types/nodes/curve/curve.h"

static bool is_on_curves(const dg__field_request *request)
{
    return request->domain.mesh->topology->component == DG_COMPONENT_CURVES;
}

static dg_status read_directions(dg__field_request *request, bool are_normals)
{
    const dg__context *context = dg__modifier_context(request->call);
    const dg__mesh *curves = request->domain.mesh;
    const dg_vec3 *directions;
    DG__TRY(dg__control_directions(context, curves, are_normals, &directions));
    request->result = dg__attribute_make(context, NULL, DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT_VECTOR,
                                         curves->topology->vertex_count, directions);
    dg__buffer_release(directions);
    return dg__node_hold(request->call, request->result);
}

dg_status dg__read_curve_normals(dg__field_request *request)
{
    return read_directions(request, true);
}

DG__FIELD_SOURCE(read_tangents)
{
    return is_on_curves(request) ? read_directions(request, false) : DG_OK;
}

DG__FIELD_SOURCE(read_spline_length)
{
    enum { LENGTH };
    const dg__evaluated_curves *evaluated = NULL;
    const dg__topology *topology = request->domain.mesh->topology;
    void *values;
    if (!is_on_curves(request))
        return DG_OK;
    if (request->output == LENGTH)
        DG__TRY(dg__node_evaluate(request->call, request->domain.mesh, NULL, DG__WITH_LENGTHS, &evaluated));
    DG__TRY(dg__field_result(request, DG_DOMAIN_CURVE, &values));
    for (uint32_t i = 0; i < dg__curve_count(topology); i++)
        if (evaluated != NULL)
            ((float *)values)[i] = dg__curve_length(evaluated, i);
        else
            ((uint32_t *)values)[i] = topology->curve_starts[i + 1] - topology->curve_starts[i];
    return DG_OK;
}

/* Blender gives 0 for curves that have none, though it evaluates them with 12. */
DG__FIELD_SOURCE(read_resolution)
{
    return is_on_curves(request) ? dg__read_named(request, (const void *const[]){&request->spec->attribute}) : DG_OK;
}

/* Spline Parameter */

enum { FACTOR, LENGTH_SO_FAR, INDEX_IN_CURVE };

/* Without any length, the fractions are spread evenly. */
static void make_fractions(float *lengths, uint32_t count, float total)
{
    for (uint32_t i = 0; i < count; i++)
        lengths[i] = total > 0 ? lengths[i] / total : (float)i / (float)DG__MAX(count - 1, 1U);
}

/* Gives the whole length. NURBS are measured along their control points. */
static float measure_points(const dg__evaluated_curves *evaluated, const dg__curve *curve, float *lengths)
{
    const dg_vec3 *positions = evaluated->controls.positions;
    float length = 0;
    for (uint32_t i = 0; i < curve->count; i++) {
        uint32_t point = curve->first + i;
        if (curve->type != DG__CURVE_NURBS) {
            lengths[i] = i > 0 ? evaluated->lengths[dg__evaluated_place(evaluated, point) - 1] : 0;
            continue;
        }
        lengths[i] = length;
        length =
            fminf(length + dg__length(dg__subtract(positions[dg__curve_point(curve, i + 1)], positions[point])), 1e30F);
    }
    return curve->type == DG__CURVE_NURBS ? length : dg__curve_length(evaluated, curve->index);
}

static dg_status read_lengths(dg__field_request *request)
{
    const dg__evaluated_curves *evaluated;
    float *lengths, total = 0;
    DG__TRY(dg__node_evaluate(request->call, request->domain.mesh, NULL, DG__WITH_LENGTHS, &evaluated));
    DG__TRY(dg__field_result(request, request->domain.domain, &lengths));
    for (uint32_t i = 0; i < evaluated->controls.count; i++) {
        const dg__curve curve = dg__curve_at(&evaluated->controls, i);
        if (request->domain.domain == DG_DOMAIN_CURVE) {
            lengths[i] = total;
            total += dg__curve_length(evaluated, i);
            continue;
        }
        float length = measure_points(evaluated, &curve, lengths + curve.first);
        if (request->output == FACTOR)
            make_fractions(lengths + curve.first, curve.count, length);
    }
    if (request->domain.domain == DG_DOMAIN_CURVE && request->output == FACTOR)
        make_fractions(lengths, request->domain.count, total);
    return DG_OK;
}

DG__FIELD_SOURCE(read_parameter)
{
    const dg__topology *topology = request->domain.mesh->topology;
    uint32_t *indices;
    if (!is_on_curves(request))
        return DG_OK;
    if (request->output != INDEX_IN_CURVE)
        return read_lengths(request);
    if (request->domain.domain != DG_DOMAIN_POINT)
        return DG_OK;
    DG__TRY(dg__field_result(request, DG_DOMAIN_POINT, &indices));
    for (uint32_t i = 0; i < dg__curve_count(topology); i++)
        for (uint32_t point = topology->curve_starts[i]; point < topology->curve_starts[i + 1]; point++)
            indices[point] = point - topology->curve_starts[i];
    return DG_OK;
}

/* Topology */

DG__FIELD_SOURCE(select_endpoints)
{
    const dg__domain splines = dg__splines_of(request->domain.mesh);
    const uint32_t *starts = splines.mesh->topology->curve_starts;
    const int32_t *sizes[2];
    bool *selected;
    if (!is_on_curves(request) || request->domain.domain != DG_DOMAIN_POINT)
        return DG_OK;
    for (int end = 0; end < 2; end++)
        DG__TRY(dg__field_values(request->call, splines, DG__VALUE(end), &sizes[end]));
    DG__TRY(dg__field_result(request, DG_DOMAIN_POINT, &selected));
    for (uint32_t i = 0; i < splines.count; i++)
        for (int64_t point = starts[i]; point < starts[i + 1]; point++)
            selected[point] = point - starts[i] < sizes[0][i] || starts[i + 1] - point <= sizes[1][i];
    return DG_OK;
}

/* Gives the curve of each point, in an array that the call holds. */
static dg_status find_curves(const dg__field_request *request, const uint32_t **curves)
{
    dg__scratch scratch = {.heap = dg__modifier_context(request->call)->heap};
    dg__origins origins = {0};
    dg_status status =
        dg__origins_of_domain(&scratch, request->domain.mesh->topology, DG_DOMAIN_CURVE, DG_DOMAIN_POINT, &origins);
    *curves = dg__buffer_retain(status == DG_OK ? origins.sources : NULL);
    (void)dg__scratch_end(&scratch, status);
    return *curves != NULL ? dg__node_hold(request->call, *curves) : DG_ENOMEM;
}

DG__FIELD_SOURCE(read_curve_of_point)
{
    enum { CURVE_INDEX };
    const dg__topology *topology = request->domain.mesh->topology;
    const uint32_t *points, *curves;
    uint32_t *values;
    if (!is_on_curves(request))
        return DG_OK;
    DG__TRY(dg__field_values(request->call, request->domain, DG__VALUE(0), &points));
    DG__TRY(find_curves(request, &curves));
    DG__TRY(dg__field_result(request, request->domain.domain, &values));
    for (uint32_t i = 0; i < request->domain.count; i++)
        if (points[i] < topology->vertex_count)
            values[i] = request->output == CURVE_INDEX ? curves[points[i]]
                                                       : points[i] - topology->curve_starts[curves[points[i]]];
    return DG_OK;
}

DG__FIELD_SOURCE(offset_point)
{
    enum { IS_VALID };
    const uint32_t *points, *owners;
    const int32_t *offsets;
    void *values;
    if (!is_on_curves(request))
        return DG_OK;
    const dg__curves curves = dg__curves_of(request->domain.mesh);
    int64_t count = curves.mesh->topology->vertex_count;
    DG__TRY(dg__field_values(request->call, request->domain, DG__VALUE(0), &points));
    DG__TRY(dg__field_values(request->call, request->domain, DG__VALUE(1), &offsets));
    DG__TRY(find_curves(request, &owners));
    DG__TRY(dg__field_result(request, request->domain.domain, &values));
    for (uint32_t i = 0; i < request->domain.count; i++) {
        if (request->output == IS_VALID && points[i] >= count)
            continue;
        int64_t point = DG__MIN(DG__MAX((int32_t)points[i], 0), count - 1);
        const dg__curve curve = dg__curve_at(&curves, owners[point]);
        int64_t step = point - curve.first + offsets[i];
        if (request->output == IS_VALID)
            ((bool *)values)[i] = curve.is_cyclic || (step >= 0 && step < curve.count);
        else
            ((uint32_t *)values)[i] = curve.is_cyclic ? dg__curve_point(&curve, step)
                                                      : (uint32_t)DG__MIN(DG__MAX(point + offsets[i], 0), count - 1);
    }
    return DG_OK;
}

/* Gives the points in the low halves of keys, each curve's by their weights. */
static dg_status sort_points(const dg__field_request *request, const dg__value *weight, uint64_t **keys)
{
    const dg__topology *topology = request->domain.mesh->topology;
    const float *weights;
    DG__TRY(dg__field_values(request->call, dg__points_of(request->domain.mesh), weight, &weights));
    if ((*keys = dg__node_array(request->call, topology->vertex_count, sizeof **keys)) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < topology->vertex_count; i++)
        (*keys)[i] = dg__weighted_key(weights[i], i);
    for (uint32_t i = 0; i < dg__curve_count(topology); i++)
        dg__sort_keys(*keys + topology->curve_starts[i], topology->curve_starts[i + 1] - topology->curve_starts[i]);
    return DG_OK;
}

DG__FIELD_SOURCE(read_points_of_curve)
{
    enum { CURVE_INDEX, WEIGHTS, SORT_INDEX, TOTAL = 1 };
    const uint32_t *indices;
    const int32_t *ranks;
    uint64_t *keys = NULL;
    uint32_t *values;
    if (!is_on_curves(request))
        return DG_OK;
    const dg__curves curves = dg__curves_of(request->domain.mesh);
    DG__TRY(dg__field_values(request->call, request->domain, DG__VALUE(CURVE_INDEX), &indices));
    DG__TRY(dg__field_values(request->call, request->domain, DG__VALUE(SORT_INDEX), &ranks));
    if (request->output != TOTAL && DG__VALUE(WEIGHTS)->field != NULL)
        DG__TRY(sort_points(request, DG__VALUE(WEIGHTS), &keys));
    DG__TRY(dg__field_result(request, request->domain.domain, &values));
    for (uint32_t i = 0; i < request->domain.count; i++) {
        dg__curve curve = indices[i] < curves.count ? dg__curve_at(&curves, indices[i]) : (dg__curve){0};
        if (curve.count == 0)
            continue;
        curve.is_cyclic = true; /* the rank wraps round */
        uint32_t point = dg__curve_point(&curve, ranks[i]);
        values[i] = request->output == TOTAL ? curve.count : keys != NULL ? (uint32_t)keys[point] : point;
    }
    return DG_OK;
}

/* Handles */

DG__FIELD_SOURCE(read_handles)
{
    const bool *is_relative;
    dg_vec3 *values;
    if (!is_on_curves(request))
        return DG_OK;
    const dg__curves curves = dg__curves_of(request->domain.mesh);
    const dg_vec3 *handles = curves.handles[request->output];
    if (handles == NULL)
        return DG_OK;
    DG__TRY(dg__field_values(request->call, dg__points_of(curves.mesh), DG__VALUE(0), &is_relative));
    DG__TRY(dg__field_result(request, DG_DOMAIN_POINT, &values));
    for (uint32_t i = 0; i < curves.mesh->topology->vertex_count; i++)
        values[i] = is_relative[i] ? dg__subtract(handles[i], curves.positions[i]) : handles[i];
    return DG_OK;
}

#define SOURCE(type, function) .info.name = "GeometryNode" type, .source = (function), .trees = DG__GEOMETRY_GROUP
#define TOPOLOGY(type, function) SOURCE(type, function), .ignores = DG__READS_POSITIONS
#define BUILT_IN(type, stored) TOPOLOGY(type, dg__read_built_in), .attribute = (stored)
#define INDEX_IN(name) DG__IN(name, INT, .flags = DG__SOCKET_INDEX)

const dg__node_spec dg__curve_input_nodes[] = {
    {SOURCE("InputTangent", read_tangents), .sockets = DG__SOCKETS(DG__OUT("Tangent", VECTOR))},
    {SOURCE("SplineLength", read_spline_length),
     .sockets = DG__SOCKETS(DG__OUT("Length", FLOAT), DG__OUT("Point Count", INT))},
    {SOURCE("SplineParameter", read_parameter),
     .sockets = DG__SOCKETS(DG__OUT("Factor", FLOAT), DG__OUT("Length", FLOAT), DG__OUT("Index", INT))},
    {SOURCE("InputCurveHandlePositions", read_handles),
     .sockets = DG__SOCKETS(DG__FIELD_IN("Relative", BOOL, 0), DG__OUT("Left", VECTOR), DG__OUT("Right", VECTOR))},
    {TOPOLOGY("CurveEndpointSelection", select_endpoints),
     .sockets =
         DG__SOCKETS(DG__FIELD_IN("Start Size", INT, 1), DG__FIELD_IN("End Size", INT, 1), DG__OUT("Selection", BOOL))},
    {TOPOLOGY("CurveOfPoint", read_curve_of_point),
     .sockets = DG__SOCKETS(INDEX_IN("Point Index"), DG__OUT("Curve Index", INT), DG__OUT("Index in Curve", INT))},
    {TOPOLOGY("OffsetPointInCurve", offset_point),
     .sockets = DG__SOCKETS(INDEX_IN("Point Index"), DG__FIELD_IN("Offset", INT, 0), DG__OUT("Is Valid Offset", BOOL),
                            DG__OUT("Point Index", INT))},
    {TOPOLOGY("PointsOfCurve", read_points_of_curve),
     .sockets = DG__SOCKETS(INDEX_IN("Curve Index"), DG__FIELD_IN("Weights", FLOAT, 0),
                            DG__FIELD_IN("Sort Index", INT, 0), DG__OUT("Point Index", INT), DG__OUT("Total", INT))},
    {BUILT_IN("InputSplineCyclic", "cyclic"), .sockets = DG__SOCKETS(DG__OUT("Cyclic", BOOL))},
    {TOPOLOGY("InputSplineResolution", read_resolution), .attribute = "resolution",
     .sockets = DG__SOCKETS(DG__OUT("Resolution", INT))},
    {BUILT_IN("InputCurveTilt", "tilt"), .sockets = DG__SOCKETS(DG__OUT("Tilt", FLOAT))},
    {.info.name = NULL},
};
