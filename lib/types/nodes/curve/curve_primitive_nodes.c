/* Nodes that make one curve. */
#include "types/nodes/curve/curve.h"

#define MODE (*(const int32_t *)settings)
#define VECTOR_AT(place) DG__INPUT(dg_vec3, place)
#define FLOAT_AT(place) DG__INPUT(float, place)
#define SIZE_AT(place) fmaxf(FLOAT_AT(place), 0)
#define COUNT_AT(place, least) ((uint32_t)DG__MAX(DG__INPUT(int32_t, place), least))

static const float full_turn = 2 * DG__PI;

/* Gives the first output a polyline, and gives its positions to write. */
static dg_status make_polyline(dg_call *call, void *const *outputs, uint64_t count, bool is_cyclic, dg_vec3 **positions)
{
    const dg__context *context = dg__modifier_context(call);
    dg__mesh *curves;
    DG__TRY(dg__shape_build_curves(context, outputs[0], count, 1, &curves));
    *positions = (dg_vec3 *)curves->positions;
    return is_cyclic ? dg__curves_set(context, curves, "cyclic", NULL, true) : DG_OK;
}

static dg_status make_through(dg_call *call, void *const *outputs, const dg_vec3 *points, uint32_t count,
                              bool is_cyclic)
{
    dg_vec3 *positions;
    DG__TRY(make_polyline(call, outputs, count, is_cyclic, &positions));
    memcpy(positions, points, count * sizeof *points);
    return DG_OK;
}

static dg_vec3 at_angle(float angle, float radius)
{
    return (dg_vec3){radius * cosf(angle), radius * sinf(angle), 0};
}

DG__TREE_KERNEL(make_line)
{
    enum { START, END, DIRECTION, LENGTH, BY_POINTS = 0 };
    dg_vec3 reached = dg__add(VECTOR_AT(START), dg__scale(dg__normalize(VECTOR_AT(DIRECTION)), FLOAT_AT(LENGTH)));
    return make_through(call, outputs,
                        (const dg_vec3[]){VECTOR_AT(START), MODE == BY_POINTS ? VECTOR_AT(END) : reached}, 2, false);
}

DG__TREE_KERNEL(make_quadrilateral)
{
    enum { RECTANGLE, PARALLELOGRAM, TRAPEZOID, KITE };
    enum { WIDTH, HEIGHT, BOTTOM_WIDTH, TOP_WIDTH, OFFSET, BOTTOM_HEIGHT, TOP_HEIGHT, POINT };
    float x = SIZE_AT(WIDTH) / 2, y = SIZE_AT(HEIGHT) / 2, shift = FLOAT_AT(OFFSET), half = shift / 2;
    float top = SIZE_AT(TOP_WIDTH) / 2, bottom = SIZE_AT(BOTTOM_WIDTH) / 2;
    const dg_vec3 corners[][4] = {
        [RECTANGLE] = {{x, y, 0}, {-x, y, 0}, {-x, -y, 0}, {x, -y, 0}},
        [PARALLELOGRAM] = {{x + half, y, 0}, {half - x, y, 0}, {-x - half, -y, 0}, {x - half, -y, 0}},
        [TRAPEZOID] = {{top + shift, y, 0}, {shift - top, y, 0}, {-bottom, -y, 0}, {bottom, -y, 0}},
        [KITE] = {{0, -SIZE_AT(BOTTOM_HEIGHT), 0}, {x, 0, 0}, {0, FLOAT_AT(TOP_HEIGHT), 0}, {-x, 0, 0}},
        {VECTOR_AT(POINT), VECTOR_AT(POINT + 1), VECTOR_AT(POINT + 2), VECTOR_AT(POINT + 3)}};
    return make_through(call, outputs, corners[MODE], 4, true);
}

/* Circles and arcs */

enum { THROUGH_POINTS, BY_RADIUS };

typedef struct circle {
    dg_vec3 center;
    dg_vec3 normal; /* the side from which the three points run anticlockwise */
    float radius;
} circle;

/* False if the points lie in a line. */
static bool circle_through(dg_vec3 a, dg_vec3 b, dg_vec3 c, circle *found)
{
    dg_vec3 u = dg__subtract(b, a), v = dg__subtract(c, a), across = dg__cross(u, v);
    float squared = dg__dot(across, across);
    if (!(squared > 1e-13F * dg__dot(u, u) * dg__dot(v, v)))
        return false;
    dg_vec3 way = dg__cross(dg__subtract(dg__scale(v, dg__dot(u, u)), dg__scale(u, dg__dot(v, v))), across);
    way = dg__scale(way, 0.5F / squared);
    *found = (circle){dg__add(a, way), dg__normalize(across), dg__length(way)};
    return true;
}

/* `start` is the unit vector toward the angle 0. */
static void go_round(circle round, dg_vec3 start, float angle, float step, uint32_t count, dg_vec3 *positions)
{
    dg_vec3 ahead = dg__cross(round.normal, start);
    for (uint32_t i = 0; i < count; i++) {
        dg_vec3 flat = at_angle(angle + step * (float)i, round.radius);
        positions[i] = dg__add(round.center, dg__add(dg__scale(start, flat.x), dg__scale(ahead, flat.y)));
    }
}

DG__TREE_KERNEL(make_circle)
{
    enum { RESOLUTION, POINT, RADIUS = POINT + 3, CENTER = 1 };
    uint32_t count = COUNT_AT(RESOLUTION, 3);
    circle round = {{0, 0, 0}, {0, 0, 1}, FLOAT_AT(RADIUS)};
    dg_vec3 start = {1, 0, 0}, *positions;
    if (MODE == THROUGH_POINTS) {
        if (!circle_through(VECTOR_AT(POINT), VECTOR_AT(POINT + 1), VECTOR_AT(POINT + 2), &round))
            return DG_OK;
        start = dg__cross(round.normal, dg__normalize(dg__subtract(VECTOR_AT(POINT + 1), VECTOR_AT(POINT))));
        round.normal = dg__scale(round.normal, -1);
        DG__OUTPUT(dg_vec3, CENTER) = round.center;
    }
    DG__TRY(make_polyline(call, outputs, count, true, &positions));
    go_round(round, start, 0, full_turn / (float)count, count, positions);
    return DG_OK;
}

enum { ARC_POINT = 1, ARC_RADIUS = 4, START_ANGLE, SWEEP_ANGLE, OFFSET_ANGLE, CONNECTS_CENTER, IS_INVERTED };

/* For points in a line, or with one segment, the arc is the line between the two that are furthest apart. */
static void go_straight(const dg_vec3 points[3], uint32_t count, dg_vec3 *positions)
{
    static const uint8_t pairs[][2] = {{0, 1}, {1, 2}, {0, 2}};
    float longest = -1;
    dg_vec3 from = points[0], to = points[0];
    for (uint32_t i = 0; i < DG__LENGTH(pairs); i++) {
        float length = dg__length(dg__subtract(points[pairs[i][0]], points[pairs[i][1]]));
        if (length > longest) {
            longest = length;
            from = points[pairs[i][0]];
            to = points[pairs[i][1]];
        }
    }
    for (uint32_t i = 0; i < count; i++)
        positions[i] = dg__mix(from, to, (float)i / (float)(count - 1));
}

static circle arc_through(const void *const *inputs, uint32_t count, dg_vec3 *positions)
{
    const dg_vec3 points[] = {VECTOR_AT(ARC_POINT), VECTOR_AT(ARC_POINT + 1), VECTOR_AT(ARC_POINT + 2)};
    circle round = {0};
    if (!circle_through(points[0], points[1], points[2], &round) || count == 2) {
        go_straight(points, count, positions);
        return (circle){dg__mix(points[0], points[2], 0.5F), round.normal, 0};
    }
    dg_vec3 start = dg__normalize(dg__subtract(points[0], round.center)), end = dg__subtract(points[2], round.center);
    float sweep = atan2f(dg__dot(dg__cross(start, end), round.normal), dg__dot(start, end));
    sweep += (sweep < 0 ? full_turn : 0) - (DG__INPUT(int32_t, IS_INVERTED) ? full_turn : 0);
    go_round(round, start, FLOAT_AT(OFFSET_ANGLE), sweep / (float)(count - 1), count, positions);
    return round;
}

DG__TREE_KERNEL(make_arc)
{
    enum { CENTER = 1, NORMAL, RADIUS };
    uint32_t count = COUNT_AT(0, 2);
    bool is_closed = DG__INPUT(int32_t, CONNECTS_CENTER);
    circle round = {{0, 0, 0}, {0, 0, 1}, FLOAT_AT(ARC_RADIUS)};
    float sweep = FLOAT_AT(SWEEP_ANGLE) - (DG__INPUT(int32_t, IS_INVERTED) ? full_turn : 0);
    dg_vec3 *positions;
    DG__TRY(make_polyline(call, outputs, (uint64_t)count + is_closed, is_closed, &positions));
    if (MODE == BY_RADIUS) {
        go_round(round, (dg_vec3){1, 0, 0}, FLOAT_AT(START_ANGLE), sweep / (float)(count - 1), count, positions);
    } else {
        round = arc_through(inputs, count, positions);
        DG__OUTPUT(dg_vec3, CENTER) = round.center;
        DG__OUTPUT(dg_vec3, NORMAL) = dg__scale(round.normal, round.normal.z < 0 ? -1 : 1);
        DG__OUTPUT(float, RADIUS) = round.radius;
    }
    if (is_closed)
        positions[count] = round.center;
    return DG_OK;
}

DG__TREE_KERNEL(make_spiral)
{
    enum { RESOLUTION, ROTATIONS, START_RADIUS, END_RADIUS, HEIGHT, IS_REVERSED };
    float rotations = SIZE_AT(ROTATIONS), turn = DG__INPUT(int32_t, IS_REVERSED) ? full_turn : -full_turn;
    uint32_t segments = (uint32_t)DG__MAX(dg__to_integer((float)COUNT_AT(RESOLUTION, 1) * rotations), 1);
    dg_vec3 *positions;
    if (rotations == 0)
        return DG_OK;
    DG__TRY(make_polyline(call, outputs, segments + (uint64_t)1, false, &positions));
    for (uint32_t i = 0; i <= segments; i++) {
        float t = (float)i / (float)segments;
        positions[i] = at_angle(turn * rotations * t,
                                FLOAT_AT(START_RADIUS) + (FLOAT_AT(END_RADIUS) - FLOAT_AT(START_RADIUS)) * t);
        positions[i].z = FLOAT_AT(HEIGHT) * t;
    }
    return DG_OK;
}

DG__TREE_KERNEL(make_star)
{
    enum { POINTS, INNER_RADIUS, OUTER_RADIUS, TWIST, OUTER_POINTS = 1 };
    uint64_t count = 2 * (uint64_t)COUNT_AT(POINTS, 3);
    dg_vec3 *positions;
    bool *is_outer = NULL;
    DG__TRY(make_polyline(call, outputs, count, true, &positions));
    if (dg__captured_name(outputs[OUTER_POINTS]) != NULL)
        DG__TRY(dg__attribute_add(dg__modifier_context(call), (dg__mesh *)DG__OUTPUT(dg__shape, 0).curves,
                                  dg__captured_name(outputs[OUTER_POINTS]), DG_DOMAIN_POINT, DG_ATTRIBUTE_BOOLEAN,
                                  &is_outer));
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = at_angle(full_turn / (float)count * (float)i + (i % 2 != 0 ? FLOAT_AT(TWIST) : 0),
                                SIZE_AT(i % 2 != 0 ? INNER_RADIUS : OUTER_RADIUS));
        if (is_outer != NULL)
            is_outer[i] = i % 2 == 0;
    }
    return DG_OK;
}

/* Bezier segments */

DG__TREE_KERNEL(make_quadratic)
{
    enum { RESOLUTION, START, MIDDLE, END };
    uint32_t segments = COUNT_AT(RESOLUTION, 3);
    dg_vec3 *positions;
    DG__TRY(make_polyline(call, outputs, segments + (uint64_t)1, false, &positions));
    for (uint32_t i = 0; i <= segments; i++) {
        float t = (float)i / (float)segments;
        positions[i] =
            dg__mix(dg__mix(VECTOR_AT(START), VECTOR_AT(MIDDLE), t), dg__mix(VECTOR_AT(MIDDLE), VECTOR_AT(END), t), t);
    }
    return DG_OK;
}

DG__TREE_KERNEL(make_bezier)
{
    enum { RESOLUTION, START, START_HANDLE, END_HANDLE, END, BY_OFFSET = 1 };
    const dg__context *context = dg__modifier_context(call);
    const dg_vec3 ends[] = {VECTOR_AT(START), VECTOR_AT(END)};
    DG__TRY(make_through(call, outputs, ends, 2, false));
    dg__mesh *curves = (dg__mesh *)DG__OUTPUT(dg__shape, 0).curves;
    for (int side = 0; side < 2; side++) {
        dg_vec3 *handles;
        int32_t *types;
        DG__TRY(dg__curves_edit(context, curves, dg__handle_names[side], &handles));
        DG__TRY(dg__curves_edit(context, curves, dg__handle_type_names[side], &types));
        for (int i = 0; i < 2; i++) {
            dg_vec3 given = VECTOR_AT(START_HANDLE + i), way = MODE == BY_OFFSET ? given : dg__subtract(given, ends[i]);
            handles[i] = dg__add(ends[i], dg__scale(way, side != i ? 1 : -1));
            types[i] = DG__HANDLE_ALIGN;
        }
        dg__make_finite((float *)handles, 6);
    }
    DG__TRY(dg__curves_set(context, curves, "resolution", NULL, (int32_t)COUNT_AT(RESOLUTION, 1)));
    return dg__curves_set(context, curves, "curve_type", NULL, DG__CURVE_BEZIER);
}

#define PRIMITIVE(function, ...) .sockets = DG__SOCKETS(__VA_ARGS__), .kernel = (function), .trees = DG__GEOMETRY_GROUP
#define IN(name, type, ...) DG__IN(name, type, .value = {__VA_ARGS__})
#define CURVE_OUT DG__OUT("Curve", GEOMETRY)

const dg__node_spec dg__curve_primitive_nodes[] = {
    {.info = {.name = "GeometryNodeCurvePrimitiveLine", DG__CURVE_MODE(0, "POINTS", "DIRECTION")},
     PRIMITIVE(make_line, IN("Start", VECTOR, 0), IN("End", VECTOR, 0, 0, 1), IN("Direction", VECTOR, 0, 0, 1),
               IN("Length", FLOAT, 1), CURVE_OUT)},
    {.info = {.name = "GeometryNodeCurvePrimitiveQuadrilateral",
              DG__CURVE_MODE(0, "RECTANGLE", "PARALLELOGRAM", "TRAPEZOID", "KITE", "POINTS")},
     PRIMITIVE(make_quadrilateral, IN("Width", FLOAT, 2), IN("Height", FLOAT, 2), IN("Bottom Width", FLOAT, 4),
               IN("Top Width", FLOAT, 2), IN("Offset", FLOAT, 1), IN("Bottom Height", FLOAT, 3),
               IN("Top Height", FLOAT, 1), IN("Point 1", VECTOR, -1, -1), IN("Point 2", VECTOR, 1, -1),
               IN("Point 3", VECTOR, 1, 1), IN("Point 4", VECTOR, -1, 1), CURVE_OUT)},
    {.info = {.name = "GeometryNodeCurvePrimitiveCircle", DG__CURVE_MODE(BY_RADIUS, "POINTS", "RADIUS")},
     PRIMITIVE(make_circle, IN("Resolution", INT, 32), IN("Point 1", VECTOR, -1), IN("Point 2", VECTOR, 0, 1),
               IN("Point 3", VECTOR, 1), IN("Radius", FLOAT, 1), CURVE_OUT, DG__OUT("Center", VECTOR))},
    {.info = {.name = "GeometryNodeCurveArc", DG__CURVE_MODE(BY_RADIUS, "POINTS", "RADIUS")},
     PRIMITIVE(make_arc, IN("Resolution", INT, 16), IN("Start", VECTOR, -1), IN("Middle", VECTOR, 0, 2),
               IN("End", VECTOR, 1), IN("Radius", FLOAT, 1), IN("Start Angle", FLOAT, 0),
               IN("Sweep Angle", FLOAT, 1.75F * DG__PI), IN("Offset Angle", FLOAT, 0), IN("Connect Center", BOOL, 0),
               IN("Invert Arc", BOOL, 0), CURVE_OUT, DG__OUT("Center", VECTOR), DG__OUT("Normal", VECTOR),
               DG__OUT("Radius", FLOAT))},
    {.info.name = "GeometryNodeCurveSpiral",
     PRIMITIVE(make_spiral, IN("Resolution", INT, 32), IN("Rotations", FLOAT, 2), IN("Start Radius", FLOAT, 1),
               IN("End Radius", FLOAT, 2), IN("Height", FLOAT, 2), IN("Reverse", BOOL, 0), CURVE_OUT)},
    {.info.name = "GeometryNodeCurveStar",
     PRIMITIVE(make_star, IN("Points", INT, 8), IN("Inner Radius", FLOAT, 1), IN("Outer Radius", FLOAT, 2),
               IN("Twist", FLOAT, 0), CURVE_OUT, DG__CAPTURED_OUT("Outer Points", BOOL))},
    {.info.name = "GeometryNodeCurveQuadraticBezier",
     PRIMITIVE(make_quadratic, IN("Resolution", INT, 16), IN("Start", VECTOR, -1), IN("Middle", VECTOR, 0, 2),
               IN("End", VECTOR, 1), CURVE_OUT)},
    {.info = {.name = "GeometryNodeCurvePrimitiveBezierSegment", DG__CURVE_MODE(0, "POSITION", "OFFSET")},
     PRIMITIVE(make_bezier, IN("Resolution", INT, 16), IN("Start", VECTOR, -1), IN("Start Handle", VECTOR, -0.5F, 0.5F),
               IN("End Handle", VECTOR, 0), IN("End", VECTOR, 1), CURVE_OUT)},
    {.info.name = NULL},
};
