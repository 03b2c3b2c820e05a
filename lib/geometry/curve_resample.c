/* Operations that find places on curves by length. */
#include "geometry/curve_draft.h"
#include "geometry/curve_edits.h"

/* Resampling */

static dg_status store_directions(const dg__context *context, dg__mesh *curves, const char *name, const dg_vec3 *values)
{
    return values == NULL
               ? DG_OK
               : dg__attributes_put(context, &curves->attributes,
                                    dg__attribute_make(context, name, DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT_VECTOR,
                                                       curves->topology->vertex_count, values));
}

static dg_status sample_evenly(const dg__context *context, dg__scratch *scratch, const dg__evaluated_curves *evaluated,
                               const uint32_t *counts, dg__shape *shape)
{
    const bool *selected = evaluated->selected;
    dg__curve_draft draft;
    dg__mesh *made;
    uint64_t total = 0;
    for (uint32_t i = 0; i < evaluated->controls.count; i++) {
        uint32_t own = dg__evaluated_curve(evaluated, i).count;
        total += own != 0 && (selected == NULL || selected[i]) ? counts[i] : own;
    }
    DG__TRY(dg__curve_draft_begin(context, scratch, shape->curves, total,
                                  dg__curves_of(shape->curves).handles[DG__LEFT] != NULL, &draft));
    for (uint32_t i = 0; i < draft.from.count; i++) {
        const dg__curve curve = dg__evaluated_curve(evaluated, i);
        if (curve.count == 0 || (selected != NULL && !selected[i])) {
            dg__curve_draft_keep(&draft, &curve);
            continue;
        }
        float step = dg__curve_length(evaluated, i) / (float)DG__MAX(counts[i] - !curve.is_cyclic, 1U);
        for (uint32_t k = 0; k < counts[i]; k++) {
            dg__curve_place place = counts[i] > 1 ? dg__curve_locate(evaluated, &curve, (float)k * step)
                                                  : (dg__curve_place){curve.first, curve.first, 0};
            (void)dg__curve_draft_mix(&draft, place.from, place.to, place.along);
        }
        dg__curve_draft_end_curve(&draft);
    }
    return dg__curve_draft_finish(context, &draft, shape, &made);
}

dg_status dg__curves_resample(const dg__context *context, const dg__evaluated_curves *evaluated, const uint32_t *counts,
                              dg__shape *shape)
{
    dg__scratch scratch = {.heap = context->heap};
    dg__mesh *polylines;
    DG__TRY(dg__evaluated_polylines(context, evaluated, &polylines));
    dg__shape_take(shape, DG_COMPONENT_CURVES, polylines);
    DG__TRY(store_directions(context, polylines, DG__SAMPLED_TANGENTS, evaluated->tangents));
    DG__TRY(store_directions(context, polylines, DG__SAMPLED_NORMALS, evaluated->normals));
    return counts != NULL ? dg__scratch_end(&scratch, sample_evenly(context, &scratch, evaluated, counts, shape))
                          : DG_OK;
}

/* Trimming */

/* A place by control points: `t` of the way along a segment, and below 1. On a loop, an end may be in a second round.
 */
typedef struct cut {
    uint32_t segment;
    float t;
} cut;

typedef struct stretch {
    cut start, end;
} stretch;

static cut cut_at(const dg__evaluated_curves *evaluated, const dg__curve *curve, float length)
{
    const dg__curve line = dg__evaluated_curve(evaluated, curve->index);
    const dg__curve_place place = dg__curve_locate(evaluated, &line, length);
    uint32_t low = 0, high = curve->count - 1;
    while (low < high) {
        uint32_t middle = high - (high - low) / 2;
        if (dg__evaluated_place(evaluated, curve->first + middle) <= place.from)
            low = middle;
        else
            high = middle - 1;
    }
    uint32_t first = dg__evaluated_place(evaluated, curve->first + low);
    uint32_t end =
        low + 1 < curve->count ? dg__evaluated_place(evaluated, curve->first + low + 1) : line.first + line.count;
    float t = ((float)(place.from - first) + place.along) / (float)(end - first);
    return t < 1 ? (cut){low, t} : (cut){low + 1, 0};
}

static stretch stretch_of(const dg__evaluated_curves *evaluated, const dg__curve *curve, float start, float end,
                          bool are_fractions)
{
    float length = dg__curve_length(evaluated, curve->index);
    start = fminf(fmaxf(are_fractions ? start * length : start, 0), length);
    end = fminf(fmaxf(are_fractions ? end * length : end, 0), length);
    stretch found = {cut_at(evaluated, curve, start), cut_at(evaluated, curve, end)};
    if (end < start && curve->is_cyclic)
        found.end.segment += curve->count;
    else if (end <= start)
        found.end = found.start;
    return found;
}

static uint32_t count_points(stretch kept)
{
    if (kept.start.segment == kept.end.segment && kept.start.t == kept.end.t)
        return 1;
    return kept.end.segment - kept.start.segment + 1 + (kept.end.t != 0);
}

/* A new point has the types of handle of the one that is cut off beside it. */
static void add_cut(dg__curve_draft *draft, const dg__curve *curve, cut at, bool is_start)
{
    if (at.t == 0) {
        (void)dg__curve_draft_copy(draft, dg__curve_point(curve, at.segment));
        return;
    }
    uint32_t point = dg__curve_draft_on_segment(draft, curve, at.segment, at.t);
    if (curve->type != DG__CURVE_BEZIER)
        return;
    dg__bezier after =
        dg__bezier_between(&draft->from, dg__curve_point(curve, at.segment), dg__curve_point(curve, at.segment + 1));
    const dg__bezier before = dg__bezier_split(&after, at.t);
    draft->positions[point] = after.points[0];
    for (int side = 0; side < 2; side++) {
        draft->handles[side][point] = side == DG__LEFT ? before.points[2] : after.points[1];
        draft->handle_types[side][point] =
            dg__handle_type(&draft->from, side, dg__curve_point(curve, at.segment + !is_start));
    }
}

/* Gives two new points the handles of the part of an old segment that lies between `from` and `until`. */
static void fit_handles(dg__curve_draft *draft, const dg__curve *curve, cut from, float until, uint32_t point,
                        uint32_t next)
{
    dg__bezier after = dg__bezier_between(&draft->from, dg__curve_point(curve, from.segment),
                                          dg__curve_point(curve, from.segment + 1));
    (void)dg__bezier_split(&after, from.t);
    const dg__bezier part = dg__bezier_split(&after, (until - from.t) / (1 - from.t));
    draft->handles[DG__RIGHT][point] = part.points[1];
    draft->handles[DG__LEFT][next] = part.points[2];
}

static void trim_curve(dg__curve_draft *draft, const dg__curve *curve, stretch kept)
{
    uint32_t first = draft->count, count = count_points(kept);
    for (uint32_t i = 0; i < count; i++)
        add_cut(draft, curve,
                i == 0           ? kept.start
                : i + 1 == count ? kept.end
                                 : (cut){kept.start.segment + i, 0},
                i == 0);
    if (curve->type == DG__CURVE_BEZIER && count > 1) {
        uint32_t last = first + count - 1;
        float end = kept.end.t != 0 ? kept.end.t : 1;
        fit_handles(draft, curve, kept.start, count == 2 ? end : 1, first, first + 1);
        if (count > 2)
            fit_handles(draft, curve, (cut){kept.start.segment + count - 2, 0}, end, last - 1, last);
        /* Where a loop loses only a part of one segment, the outer handles are those of that part. */
        if (kept.end.t != 0 && kept.end.segment == kept.start.segment + curve->count)
            fit_handles(draft, curve, kept.end, kept.start.t, last, first);
        if (kept.end.t != 0) /* as in Blender */
            draft->handle_types[DG__RIGHT][last - 1] = draft->handle_types[DG__LEFT][last - 1];
    }
    dg__curve_draft_end_curve(draft);
}

static dg_status trim(const dg__context *context, dg__scratch *scratch, const dg__evaluated_curves *evaluated,
                      const float *starts, const float *ends, bool are_fractions, dg__shape *shape)
{
    const dg__curves *curves = &evaluated->controls;
    stretch *kept = dg__scratch_take(scratch, curves->count, sizeof *kept);
    uint64_t total = 0;
    dg__curve_draft draft;
    dg__mesh *made;
    if (kept == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < curves->count; i++) {
        const dg__curve curve = dg__curve_at(curves, i);
        if (evaluated->selected[i] && curve.count > 1)
            total += count_points(kept[i] = stretch_of(evaluated, &curve, starts[i], ends[i], are_fractions));
        else
            total += curve.count;
    }
    DG__TRY(dg__curve_draft_begin(context, scratch, curves->mesh, total,
                                  dg__curve_types(curves) & 1U << DG__CURVE_BEZIER, &draft));
    for (uint32_t i = 0; i < curves->count; i++) {
        const dg__curve curve = dg__curve_at(curves, i);
        if (evaluated->selected[i] && curve.count > 1)
            trim_curve(&draft, &curve, kept[i]);
        else
            dg__curve_draft_keep(&draft, &curve);
    }
    DG__TRY(dg__curve_draft_finish(context, &draft, shape, &made));
    if (curves->cyclic != NULL)
        DG__TRY(dg__curves_set(context, made, "cyclic", evaluated->selected, false));
    return dg__curves_drop_unused(context, made);
}

/* A part of a NURBS curve would need other knots, so it becomes a polyline first. */
static dg_status evaluate_nurbs(const dg__context *context, dg__scratch *scratch, const bool *selected,
                                dg__shape *shape)
{
    const dg__curves curves = dg__curves_of(shape->curves);
    const dg__evaluated_curves *evaluated;
    if (!(dg__curve_types(&curves) & 1U << DG__CURVE_NURBS))
        return DG_OK;
    bool *is_nurbs = dg__scratch_take(scratch, curves.count, sizeof *is_nurbs);
    if (is_nurbs == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < curves.count; i++)
        is_nurbs[i] = selected[i] && dg__curve_at(&curves, i).type == DG__CURVE_NURBS;
    DG__TRY(dg__curves_evaluate(context, shape->curves, is_nurbs, 0, &evaluated));
    dg_status status = dg__curves_resample(context, evaluated, NULL, shape);
    dg__buffer_release(evaluated);
    return status;
}

dg_status dg__curves_trim(const dg__context *context, const bool *selected, const float *starts, const float *ends,
                          bool are_fractions, dg__shape *shape)
{
    dg__scratch scratch = {.heap = context->heap};
    const dg__evaluated_curves *evaluated = NULL;
    dg_status status = evaluate_nurbs(context, &scratch, selected, shape);
    if (status == DG_OK)
        status = dg__curves_evaluate(context, shape->curves, selected, DG__WITH_LENGTHS, &evaluated);
    if (status == DG_OK)
        status = trim(context, &scratch, evaluated, starts, ends, are_fractions, shape);
    dg__buffer_release(evaluated);
    return dg__scratch_end(&scratch, status);
}
