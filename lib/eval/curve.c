#include "eval/curve.h"

#include <float.h>

static const char *const blends[] = {"LINEAR", "CARDINAL", "BSPLINE", "EASE", NULL};
static const char *const handle_types[] = {"FREE", "VECTOR", "ALIGNED", "AUTO", NULL};

#define SPLINE_ROW(...) DG__PROPERTY(dg__spline_settings, __VA_ARGS__)
#define POINT_ROW(...) DG__PROPERTY(dg__control_point, __VA_ARGS__)

static const dg_property_info spline_properties[] = {
    SPLINE_ROW(type, DG_ENUM, .options = DG__OPTIONS("POLY", "BEZIER", "NURBS")),
    SPLINE_ROW(use_cyclic_u, DG_BOOL),
    SPLINE_ROW(resolution_u, DG_INT, .min = 1, .max = 1024),
    SPLINE_ROW(order_u, DG_INT, .min = 2, .max = DG__MAX_NURBS_ORDER),
    SPLINE_ROW(use_endpoint_u, DG_BOOL),
    SPLINE_ROW(use_bezier_u, DG_BOOL),
    SPLINE_ROW(tilt_interpolation, DG_ENUM, .options = blends),
    SPLINE_ROW(radius_interpolation, DG_ENUM, .options = blends),
    SPLINE_ROW(use_smooth, DG_BOOL),
    SPLINE_ROW(material_index, DG_INT, .max = INT16_MAX),
    {0},
};

static const dg_property_info point_properties[] = {
    POINT_ROW(co, DG_FLOAT, .width = 4),
    POINT_ROW(tilt, DG_FLOAT),
    POINT_ROW(radius, DG_FLOAT, .max = FLT_MAX),
    {0},
};

static const dg_property_info bezier_point_properties[] = {
    POINT_ROW(co, DG_FLOAT, .width = 3),
    POINT_ROW(handle_left, DG_FLOAT, .width = 3),
    POINT_ROW(handle_right, DG_FLOAT, .width = 3),
    POINT_ROW(handle_left_type, DG_ENUM, .options = handle_types),
    POINT_ROW(handle_right_type, DG_ENUM, .options = handle_types),
    POINT_ROW(tilt, DG_FLOAT),
    POINT_ROW(radius, DG_FLOAT, .max = FLT_MAX),
    {0},
};

static const dg__control_point default_point = {.co = {0, 0, 0, 1}, .radius = 1};

const dg__class dg__spline_class = {
    .noun = "spline",
    .settings_size = sizeof(dg__spline_settings),
    .defaults = &(const dg__spline_settings){.resolution_u = 12, .order_u = 4, .use_smooth = true},
    .properties = spline_properties};

const dg__class dg__spline_point_class = {.noun = "spline point",
                                          .settings_size = sizeof default_point,
                                          .defaults = &default_point,
                                          .properties = point_properties};

const dg__class dg__bezier_point_class = {.noun = "Bezier point",
                                          .settings_size = sizeof default_point,
                                          .defaults = &default_point,
                                          .properties = bezier_point_properties};

static const dg__class *point_class_of(const dg__evaluated *spline)
{
    bool is_bezier = ((const dg__spline_settings *)spline->settings)->type == DG__BEZIER_SPLINE;
    return is_bezier ? &dg__bezier_point_class : &dg__spline_point_class;
}

/* Copies the points to `points`, which has room. */
static dg__control_spline gather_spline(const dg__eval *eval, const dg__evaluated *spline, dg__control_point *points)
{
    dg__control_spline made = {*(const dg__spline_settings *)spline->settings, points, 0};
    DG__EACH_EVALUATED (point, eval, spline, NULL)
        if (dg__evaluated_class(point) == point_class_of(spline))
            points[made.count++] = *(const dg__control_point *)point->settings;
    return made;
}

const dg__control_spline *dg__gather_splines(dg_call *call, dg__scratch *scratch, uint32_t *count)
{
    const dg__evaluated *curve = dg__curve_of(call->eval, call->evaluated);
    size_t point_count = 0;
    DG__EACH_EVALUATED (child, call->eval, curve, NULL)
        if (dg__evaluated_class(child) == &dg__spline_class)
            point_count += dg__count_children(call->eval, child, point_class_of(child));
    dg__control_spline *splines =
        dg__scratch_take(scratch, dg__count_children(call->eval, curve, &dg__spline_class), sizeof *splines);
    dg__control_point *points = dg__scratch_take(scratch, point_count, sizeof *points);
    if (scratch->failed)
        return NULL;
    *count = 0;
    DG__EACH_EVALUATED (child, call->eval, curve, NULL)
        if (dg__evaluated_class(child) == &dg__spline_class) {
            splines[*count] = gather_spline(call->eval, child, points);
            points += splines[(*count)++].count;
        }
    return splines;
}

static void report_unused_points(dg_call *call, const dg__control_spline *splines)
{
    uint32_t index = 0;
    DG__EACH_EVALUATED (spline, call->eval, dg__curve_of(call->eval, call->evaluated), NULL) {
        if (dg__evaluated_class(spline) != &dg__spline_class)
            continue;
        bool is_bezier = point_class_of(spline) == &dg__bezier_point_class;
        if (dg__count_children(call->eval, spline, is_bezier ? &dg__spline_point_class : &dg__bezier_point_class) != 0)
            dg__call_report(call, "splines[%u] has \"%s\", which its type ignores", index,
                            is_bezier ? "points" : "bezier_points");
        if (!dg__spline_fits_knots(&splines[index]))
            dg__call_report(call, "the %u points of splines[%u] do not fit its order and knots, so it is left out",
                            splines[index].count, index);
        index++;
    }
}

void dg__apply_curve_hooks(const dg__curve_state *state, const dg__control_spline *splines, uint32_t count)
{
    /* Hooks that move nothing pass the very mesh on. */
    const dg__geometry *moved = state->hooks.value;
    if (moved != NULL && moved->mesh != state->controls.mesh)
        dg__move_control_points(splines, count, moved->mesh->positions);
}

static dg_status evaluate_splines(dg_call *call, bool *changed)
{
    dg__curve_state *state = dg__curve_state_of(call->evaluated);
    dg__scratch scratch = {.heap = call->eval->heap};
    uint32_t count;
    const dg__control_spline *splines = dg__gather_splines(call, &scratch, &count);
    if (splines == NULL)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    report_unused_points(call, splines);
    state->control_bounds = dg__control_bounds(splines, count);
    dg__apply_curve_hooks(state, splines, count);
    dg__context context = dg__call_context(call);
    dg__polylines *made = NULL;
    dg_status status = dg__scratch_end(&scratch, dg__evaluate_splines(&context, splines, count, &made));
    if (status == DG_ELIMIT)
        dg__call_report(call, "its splines would be past the limit of %u points, so they are left out", context.limit);
    else if (status == DG_ERANGE)
        dg__call_report(call, "its splines reach too far for floats, so they are left out");
    else
        DG__TRY(status);
    dg__buffer_release(state->polylines);
    state->polylines = made;
    *changed = true;
    return DG_OK;
}

const dg__kernel dg__splines_kernel = {
    .name = "splines", .tally = DG__TALLY_GEOMETRY, .cost_ns = 5000, .run = evaluate_splines};

dg_status dg__make_curve_nodes(dg__eval *eval, const dg__evaluated *holder)
{
    if (holder->entry.object != 0)
        DG__TRY(dg__provide_hooked_curve(eval, holder));
    else
        dg__curve_state_of(holder)->geometry_node = holder->node;
    dg__curve_state *state = dg__curve_state_of(holder);
    DG__TRY(dg__eval_ensure_node(eval, &dg__splines_kernel, holder->index, &state->splines_node));
    DG__TRY(dg__eval_ensure_node(eval, &dg__curve_path_kernel, holder->index, &state->path_node));
    return dg__eval_ensure_node(eval, &dg__curve_clock_kernel, holder->index, &state->clock_node);
}

const dg__evaluated *dg__reads_curve_of(dg_reads *reads, const dg__evaluated *object)
{
    if (object == NULL || object->entry.object == 0)
        return NULL;
    if (object != reads->evaluated)
        dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, object));
    const dg__evaluated *curve = dg__curve_of(reads->eval, object);
    if (!dg__is_curve(curve))
        return NULL;
    const dg__evaluated *holder = dg__is_hooked_curve(reads->eval, object) ? object : curve;
    dg__reads_check(reads, dg__make_curve_nodes(reads->eval, holder));
    return reads->status == DG_OK ? holder : NULL;
}

/* Links `node` to `input`, and to what writes the floats of the control points. */
static dg_status link_to_points(dg__eval *eval, dg__evaluated *holder, uint32_t node, uint32_t input)
{
    dg_reads reads = dg__reads_begin(eval, holder);
    dg__reads_firm(&reads, input);
    DG__EACH_EVALUATED (child, eval, dg__curve_of(eval, holder), NULL)
        if (dg__evaluated_class(child) == &dg__spline_class)
            DG__EACH_EVALUATED (point, eval, child, NULL)
                dg__reads_channels(&reads, point);
    return dg__reads_end(&reads, node);
}

/* Links `node` to `input`, and to what writes one float of the curve. */
static dg_status link_to_float(dg__eval *eval, dg__evaluated *holder, uint32_t node, uint32_t input, size_t offset)
{
    dg_reads reads = dg__reads_begin(eval, holder);
    dg__reads_firm(&reads, input);
    dg__reads_channels_in(&reads, dg__curve_of(eval, holder), offset, sizeof(float));
    return dg__reads_end(&reads, node);
}

dg_status dg__link_curve_nodes(dg__eval *eval, dg__evaluated *holder)
{
    const size_t shaping = offsetof(dg__curve_settings, twist_smooth);
    const dg__curve_state *state = dg__curve_state_of(holder);
    if (state->controls_node != 0)
        DG__TRY(link_to_points(eval, holder, state->controls_node, 0));
    DG__TRY(link_to_points(eval, holder, state->splines_node, state->hooks.node));
    DG__TRY(link_to_float(eval, holder, state->path_node, state->splines_node, shaping));
    DG__TRY(link_to_float(eval, holder, state->clock_node, state->path_node, offsetof(dg__curve_settings, eval_time)));
    dg_reads reads = dg__reads_begin(eval, holder);
    reads.node = state->geometry_node;
    dg__reads_firm(&reads, state->splines_node);
    dg__reads_channels_in(&reads, dg__curve_of(eval, holder), shaping, sizeof(dg__curve_settings) - shaping);
    dg__curve_declare_shapes(&reads);
    return dg__reads_end(&reads, state->geometry_node);
}

dg_status dg__curve_build_relations(dg__eval *eval, dg__evaluated *curve, uint32_t reasons)
{
    dg__curve_state *state = dg__curve_state_of(curve);
    DG__TRY(dg__make_curve_nodes(eval, curve));
    if (reasons & (DG__CHILD_EDITED | DG__RESHAPED)) {
        dg__node_tag(eval->graph, state->splines_node);
        dg__notify_of_detail(eval, curve->index, DG__TARGET_REPAINTED);
    }
    if (reasons & DG__EDITED) {
        dg__node_tag(eval->graph, state->path_node);
        state->seen = *(const dg__curve_settings *)curve->entry.settings;
    }
    return dg__link_curve_nodes(eval, curve);
}

/* A new time moves the followers, and remakes nothing. */
void dg__curve_tag_values(dg__eval *eval, dg__evaluated *curve)
{
    const size_t shaping = offsetof(dg__curve_settings, twist_smooth);
    const dg__curve_settings *written = curve->entry.settings;
    dg__curve_state *state = dg__curve_state_of(curve);
    if (state->clock_node == 0)
        return; /* its relations are yet to be built */
    if (!dg__same_bits(&written->twist_smooth, &state->seen.twist_smooth, sizeof(float)))
        dg__node_tag(eval->graph, state->path_node);
    if (dg__store(&state->seen.twist_smooth, &written->twist_smooth,
                  offsetof(dg__curve_settings, dimensions) - shaping))
        dg__node_tag(eval->graph, curve->node);
    if (dg__store(&state->seen.eval_time, &written->eval_time, sizeof(float)))
        dg__node_tag(eval->graph, state->clock_node);
}

void dg__curve_release(dg__eval *eval, dg__evaluated *holder)
{
    dg__curve_state *state = dg__curve_state_of(holder);
    dg__eval_drop_node(eval, &state->clock_node);
    dg__eval_drop_node(eval, &state->path_node);
    dg__eval_drop_node(eval, &state->splines_node);
    dg__buffer_release(state->path);
    dg__buffer_release(state->polylines);
    dg__mesh_state_release(eval, &state->shown);
}
