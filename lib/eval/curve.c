#include "eval/curve.h"

#include "eval/object.h"
#include "geometry/scratch.h"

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
static dg__control_spline gather_spline(dg_call *call, const dg__evaluated *spline, uint32_t index,
                                        dg__control_point *points)
{
    dg__control_spline made = {*(const dg__spline_settings *)spline->settings, points, 0};
    DG__EACH_EVALUATED (point, call->eval, spline, NULL) {
        const dg__class *class_ = dg__evaluated_class(point);
        if (class_ == point_class_of(spline))
            points[made.count++] = *(const dg__control_point *)point->settings;
        else if (class_ == &dg__spline_point_class || class_ == &dg__bezier_point_class)
            dg__call_report(call, "splines[%u] has \"%s\", which its type ignores", index,
                            point->entry.list->info.name);
    }
    if (!dg__spline_fits_knots(&made))
        dg__call_report(call, "the %u points of splines[%u] do not fit its order and knots, so it is left out",
                        made.count, index);
    return made;
}

static dg_status evaluate_splines(dg_call *call, bool *changed)
{
    size_t count = 0, point_count = 0;
    DG__EACH_EVALUATED (child, call->eval, call->evaluated, NULL)
        if (dg__evaluated_class(child) == &dg__spline_class) {
            count++;
            point_count += dg__count_children(call->eval, child, point_class_of(child));
        }
    dg__scratch scratch = {.heap = call->eval->heap};
    dg__control_spline *splines = dg__scratch_take(&scratch, count, sizeof *splines);
    dg__control_point *points = dg__scratch_take(&scratch, point_count, sizeof *points);
    if (scratch.failed)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    uint32_t done = 0;
    DG__EACH_EVALUATED (child, call->eval, call->evaluated, NULL)
        if (dg__evaluated_class(child) == &dg__spline_class) {
            splines[done] = gather_spline(call, child, done, points);
            points += splines[done++].count;
        }
    dg__context context = dg__call_context(call);
    dg__polylines *made = NULL;
    dg_status status = dg__scratch_end(&scratch, dg__evaluate_splines(&context, splines, done, &made));
    if (status == DG_ELIMIT)
        dg__call_report(call, "its splines would be past the limit of %u points, so they are left out", context.limit);
    else if (status == DG_ERANGE)
        dg__call_report(call, "its splines reach too far for floats, so they are left out");
    else
        DG__TRY(status);
    dg__curve_state *state = dg__curve_state_of(call->evaluated);
    dg__buffer_release(state->polylines);
    state->polylines = made;
    *changed = true;
    return DG_OK;
}

const dg__kernel dg__splines_kernel = {
    .name = "splines", .tally = DG__TALLY_GEOMETRY, .cost_ns = 5000, .run = evaluate_splines};

static dg_status make_nodes(dg__eval *eval, const dg__evaluated *curve)
{
    dg__curve_state *state = dg__curve_state_of(curve);
    DG__TRY(dg__eval_ensure_node(eval, &dg__splines_kernel, curve->index, &state->splines_node));
    DG__TRY(dg__eval_ensure_node(eval, &dg__curve_path_kernel, curve->index, &state->path_node));
    return dg__eval_ensure_node(eval, &dg__curve_clock_kernel, curve->index, &state->clock_node);
}

dg__evaluated *dg__reads_curve_of(dg_reads *reads, const dg__evaluated *object)
{
    if (object == NULL || object->entry.object == 0)
        return NULL;
    dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, object));
    dg__evaluated *curve = dg__evaluated_of(reads->eval, ((const dg__object_settings *)object->settings)->data);
    if (!dg__is_curve(curve))
        return NULL;
    dg__reads_check(reads, make_nodes(reads->eval, curve));
    return curve;
}

static dg_status link_splines(dg__eval *eval, dg__evaluated *curve)
{
    dg_reads reads = dg__reads_begin(eval, curve);
    DG__EACH_EVALUATED (child, eval, curve, NULL)
        if (dg__evaluated_class(child) == &dg__spline_class)
            DG__EACH_EVALUATED (point, eval, child, NULL)
                dg__reads_channels(&reads, point);
    return dg__reads_end(&reads, dg__curve_state_of(curve)->splines_node);
}

/* Links `node` to `input`, and to what writes one float of the curve. */
static dg_status link_to_float(dg__eval *eval, dg__evaluated *curve, uint32_t node, uint32_t input, size_t offset)
{
    dg_reads reads = dg__reads_begin(eval, curve);
    dg__reads_firm(&reads, input);
    dg__reads_channels_in(&reads, curve, offset, sizeof(float));
    return dg__reads_end(&reads, node);
}

dg_status dg__curve_build_relations(dg__eval *eval, dg__evaluated *curve, uint32_t reasons)
{
    const size_t shaping = offsetof(dg__curve_settings, twist_smooth);
    dg__curve_state *state = dg__curve_state_of(curve);
    DG__TRY(make_nodes(eval, curve));
    if (reasons & (DG__CHILD_EDITED | DG__RESHAPED)) {
        dg__node_tag(eval->graph, state->splines_node);
        dg__notify_of_detail(eval, curve->index, DG__TARGET_REPAINTED);
    }
    if (reasons & DG__EDITED) {
        dg__node_tag(eval->graph, state->path_node);
        state->seen = *(const dg__curve_settings *)curve->entry.settings;
    }
    DG__TRY(link_splines(eval, curve));
    DG__TRY(link_to_float(eval, curve, state->path_node, state->splines_node, shaping));
    DG__TRY(link_to_float(eval, curve, state->clock_node, state->path_node, offsetof(dg__curve_settings, eval_time)));
    dg_reads reads = dg__reads_begin(eval, curve);
    dg__reads_firm(&reads, state->splines_node);
    dg__reads_channels_in(&reads, curve, shaping, sizeof(dg__curve_settings) - shaping);
    dg__curve_declare_shapes(&reads);
    return dg__reads_end(&reads, curve->node);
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

void dg__curve_release(dg__eval *eval, dg__evaluated *curve)
{
    dg__curve_state *state = dg__curve_state_of(curve);
    dg__eval_drop_node(eval, &state->clock_node);
    dg__eval_drop_node(eval, &state->path_node);
    dg__eval_drop_node(eval, &state->splines_node);
    dg__buffer_release(state->path);
    dg__buffer_release(state->polylines);
    dg__mesh_release(eval, curve);
}
