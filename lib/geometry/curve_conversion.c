/* Changes the type of curves. */
#include "geometry/curve_draft.h"
#include "geometry/curve_edits.h"

static int32_t knots_mode_of(const dg__curves *curves, const dg__curve *curve)
{
    return curves->knots_modes != NULL ? curves->knots_modes[curve->index] : 0;
}

static bool has_segments_of_bezier(const dg__curve *curve)
{
    return curve->type == DG__CURVE_BEZIER || curve->type == DG__CURVE_CATMULL_ROM;
}

static uint64_t count_points(const dg__curves *curves, const dg__curve *curve, int32_t type)
{
    if (type == DG__CURVE_NURBS && has_segments_of_bezier(curve))
        return 3 * (uint64_t)curve->count;
    if (type != DG__CURVE_BEZIER || curve->type != DG__CURVE_NURBS || curve->count == 0)
        return curve->count;
    if (knots_mode_of(curves, curve) & DG__KNOTS_BEZIER)
        return DG__MAX((curve->count + 1) / 3, 1U);
    return curve->is_cyclic ? curve->count : DG__MAX(curve->count, 3U) - 2;
}

static dg_vec3 position_at(const dg__curves *curves, const dg__curve *curve, int64_t step)
{
    return curves->positions[dg__curve_point(curve, step)];
}

/* For a Bezier curve, or the one that has a Catmull-Rom curve's shape. */
static dg_vec3 handle_of(const dg__curves *curves, const dg__curve *curve, int side, uint32_t i)
{
    if (curve->type == DG__CURVE_BEZIER)
        return dg__handle(curves, side, curve->first + i);
    dg_vec3 way = dg__subtract(position_at(curves, curve, (int64_t)i + 1), position_at(curves, curve, (int64_t)i - 1));
    return dg__add(position_at(curves, curve, i), dg__scale(way, (side == DG__LEFT ? -1 : 1) / 6.0F));
}

static dg_vec3 mirrored(dg_vec3 point, dg_vec3 middle)
{
    return dg__subtract(dg__scale(middle, 2), point);
}

/* A third of the way to a neighbour. An open curve goes straight on past its ends. */
static dg_vec3 vector_handle(const dg__curves *curves, const dg__curve *curve, int64_t i, int step)
{
    bool is_outward = !curve->is_cyclic && (i + step < 0 || i + step == curve->count);
    return dg__mix(position_at(curves, curve, i), position_at(curves, curve, is_outward ? i - step : i + step),
                   (is_outward ? -1 : 1) / 3.0F);
}

/* With Bezier knots, each three control points are a point and its handles. */
static void unpack_triples(dg__curve_draft *draft, const dg__curve *curve, uint32_t count)
{
    for (int64_t middle = 1; middle < 3 * (int64_t)count; middle += 3) {
        uint32_t point = dg__curve_draft_copy(draft, dg__curve_point(curve, middle));
        dg_vec3 left = position_at(&draft->from, curve, middle - 1);
        dg__curve_draft_handles(draft, point, left,
                                middle + 1 < curve->count ? position_at(&draft->from, curve, middle + 1)
                                                          : mirrored(left, draft->positions[point]),
                                DG__HANDLE_ALIGN);
    }
}

/* Boehm's construction for a cubic B-spline: handles cut the legs in thirds, or in halves beside a clamped end. */
static void insert_knots(dg__curve_draft *draft, const dg__curve *curve, uint32_t count)
{
    const dg__curves *from = &draft->from;
    bool has_endpoint = knots_mode_of(from, curve) & DG__KNOTS_ENDPOINT, is_clamped = has_endpoint && !curve->is_cyclic;
    for (int64_t i = 0; i < count; i++) {
        bool is_first = i == 0, is_last = i + 1 == count;
        int64_t source = has_endpoint && is_last ? curve->count - 1 : has_endpoint && is_first ? 0 : i + 1;
        uint32_t point = dg__curve_draft_copy(draft, dg__curve_point(curve, source));
        dg_vec3 middle = position_at(from, curve, i + 1), end = draft->positions[point];
        dg_vec3 left = dg__mix(middle, position_at(from, curve, i), is_clamped && i == 1 ? 0.5F : 1 / 3.0F);
        dg_vec3 right =
            dg__mix(middle, position_at(from, curve, i + 2), is_clamped && i + 2 == count ? 0.5F : 1 / 3.0F);
        if (is_clamped && (is_first || is_last)) {
            left = is_first ? mirrored(middle, end) : middle;
            right = mirrored(left, end);
        } else {
            draft->positions[point] = dg__mix(left, right, 0.5F);
        }
        dg__curve_draft_handles(draft, point, left, right, DG__HANDLE_ALIGN);
    }
}

static void convert_curve(dg__curve_draft *draft, const dg__curve *curve, int32_t type)
{
    const dg__curves *from = &draft->from;
    if (type == DG__CURVE_BEZIER && curve->type == DG__CURVE_NURBS) {
        uint32_t count = (uint32_t)count_points(from, curve, type);
        (knots_mode_of(from, curve) & DG__KNOTS_BEZIER ? unpack_triples : insert_knots)(draft, curve, count);
        if (count == 1) { /* there is no segment to fit */
            dg_vec3 start = draft->positions[draft->count - 1] = from->positions[curve->first];
            dg__curve_draft_handles(draft, draft->count - 1, start, start, DG__HANDLE_ALIGN);
        }
        return;
    }
    for (uint32_t i = 0; i < curve->count; i++) {
        uint32_t point = dg__curve_draft_copy(draft, curve->first + i);
        dg_vec3 left = handle_of(from, curve, DG__LEFT, i), right = handle_of(from, curve, DG__RIGHT, i);
        if (type == DG__CURVE_NURBS && has_segments_of_bezier(curve)) {
            draft->positions[point] = left;
            (void)dg__curve_draft_copy(draft, curve->first + i);
            draft->positions[dg__curve_draft_copy(draft, curve->first + i)] = right;
        } else if (type == DG__CURVE_BEZIER && curve->type == DG__CURVE_POLY) {
            dg__curve_draft_handles(draft, point, vector_handle(from, curve, i, -1), vector_handle(from, curve, i, 1),
                                    DG__HANDLE_VECTOR);
        } else if (type == DG__CURVE_BEZIER && curve->type == DG__CURVE_CATMULL_ROM) {
            dg__curve_draft_handles(draft, point, left, right, DG__HANDLE_ALIGN);
        }
    }
}

static dg_status set_knots(const dg__context *context, const dg__curves *from, const bool *selected, dg__mesh *made)
{
    int32_t *orders, *modes;
    float *weights = NULL;
    DG__TRY(dg__curves_edit(context, made, "nurbs_order", &orders));
    DG__TRY(dg__curves_edit(context, made, "knots_mode", &modes));
    if (from->weights != NULL)
        DG__TRY(dg__curves_edit(context, made, "nurbs_weight", &weights));
    for (uint32_t i = 0; i < from->count; i++) {
        const dg__curve curve = dg__curve_at(from, i);
        if (!selected[i] || curve.type == DG__CURVE_NURBS)
            continue;
        orders[i] = 4;
        modes[i] = has_segments_of_bezier(&curve) ? DG__KNOTS_BEZIER : curve.is_cyclic ? 0 : DG__KNOTS_ENDPOINT;
        for (uint32_t at = made->topology->curve_starts[i];
             weights != NULL && at < made->topology->curve_starts[i + 1];)
            weights[at++] = 1;
    }
    return DG_OK;
}

static dg_status convert(const dg__context *context, dg__scratch *scratch, const bool *selected, int32_t type,
                         dg__shape *shape)
{
    const dg__curves curves = dg__curves_of(shape->curves);
    dg__curve_draft draft;
    dg__mesh *made;
    uint64_t total = 0;
    if (dg__curve_types(&curves) == 1U << type)
        return DG_OK;
    for (uint32_t i = 0; i < curves.count; i++) {
        const dg__curve curve = dg__curve_at(&curves, i);
        total += selected[i] ? count_points(&curves, &curve, type) : curve.count;
    }
    DG__TRY(dg__curve_draft_begin(context, scratch, curves.mesh, total,
                                  type == DG__CURVE_BEZIER || curves.handles[DG__LEFT] != NULL, &draft));
    for (uint32_t i = 0; i < curves.count; i++) {
        const dg__curve curve = dg__curve_at(&curves, i);
        convert_curve(&draft, &curve, selected[i] ? type : curve.type);
        dg__curve_draft_end_curve(&draft);
    }
    DG__TRY(dg__curve_draft_finish(context, &draft, shape, &made));
    DG__TRY(dg__curves_set(context, made, "curve_type", selected, type));
    if (type == DG__CURVE_NURBS)
        DG__TRY(set_knots(context, &curves, selected, made));
    if (type == DG__CURVE_BEZIER)
        DG__TRY(dg__curves_update_handles(context, made));
    return dg__curves_drop_unused(context, made);
}

dg_status dg__curves_convert(const dg__context *context, const bool *selected, int32_t type, dg__shape *shape)
{
    dg__scratch scratch = {.heap = context->heap};
    return dg__scratch_end(&scratch, convert(context, &scratch, selected, type, shape));
}
