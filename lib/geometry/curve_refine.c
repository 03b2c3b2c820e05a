/* Operations that go along curves by their control points. */
#include "geometry/curve_draft.h"
#include "geometry/curve_edits.h"

static bool has_handles(const dg__curves *curves)
{
    return curves->handles[DG__LEFT] != NULL || (dg__curve_types(curves) & 1U << DG__CURVE_BEZIER);
}

/* Reversing */

static dg_status reverse(const dg__context *context, dg__scratch *scratch, const bool *selected, dg__shape *shape)
{
    const dg__curves curves = dg__curves_of(shape->curves);
    dg__curve_draft draft;
    dg__mesh *made;
    DG__TRY(dg__curve_draft_begin(context, scratch, curves.mesh, curves.mesh->topology->vertex_count,
                                  has_handles(&curves), &draft));
    for (uint32_t i = 0; i < curves.count; i++) {
        const dg__curve curve = dg__curve_at(&curves, i);
        for (uint32_t k = 0; k < curve.count; k++) {
            uint32_t from = curve.first + (selected[i] ? curve.count - 1 - k : k);
            uint32_t point = dg__curve_draft_copy(&draft, from);
            for (int side = 0; selected[i] && draft.handles[DG__LEFT] != NULL && side < 2; side++) {
                draft.handles[side][point] = dg__handle(&curves, !side, from);
                draft.handle_types[side][point] = dg__handle_type(&curves, !side, from);
            }
        }
        dg__curve_draft_end_curve(&draft);
    }
    return dg__curve_draft_finish(context, &draft, shape, &made);
}

dg_status dg__curves_reverse(const dg__context *context, const bool *selected, dg__shape *shape)
{
    dg__scratch scratch = {.heap = context->heap};
    return dg__scratch_end(&scratch, reverse(context, &scratch, selected, shape));
}

/* Subdividing */

static uint32_t cuts_after(const dg__curve *curve, uint32_t point, const int32_t *cuts)
{
    return point < curve->segments ? (uint32_t)DG__MAX(cuts[curve->first + point], 0) : 0;
}

/* For a handle that has been put in place, and must not be worked out anew. */
static void release_handle(int32_t *type)
{
    *type = *type == DG__HANDLE_AUTO ? DG__HANDLE_ALIGN : *type == DG__HANDLE_VECTOR ? DG__HANDLE_FREE : *type;
}

/* Gives the handles of an old segment to the `count` new ones that lead from `point` to `end`. */
static void split_bezier(dg__curve_draft *draft, const dg__curve *curve, uint32_t segment, uint32_t point, uint32_t end,
                         uint32_t count)
{
    uint32_t from = curve->first + segment, to = dg__curve_point(curve, segment + 1);
    bool is_straight = dg__is_straight(&draft->from, from, to);
    dg__bezier rest = dg__bezier_between(&draft->from, from, to);
    for (uint32_t i = 0; i < count; i++, point++) {
        uint32_t next = i + 1 < count ? point + 1 : end;
        const dg__bezier part = dg__bezier_split(&rest, 1 / (float)(count - i));
        if (i > 0)
            draft->handle_types[DG__LEFT][point] = draft->handle_types[DG__RIGHT][point] =
                is_straight ? DG__HANDLE_VECTOR : DG__HANDLE_ALIGN;
        if (is_straight)
            continue;
        release_handle(&draft->handle_types[DG__RIGHT][point]);
        release_handle(&draft->handle_types[DG__LEFT][next]);
        draft->positions[point] = part.points[0];
        draft->handles[DG__RIGHT][point] = part.points[1];
        draft->handles[DG__LEFT][next] = part.points[2];
    }
}

static void subdivide_curve(dg__curve_draft *draft, const dg__curve *curve, const int32_t *cuts)
{
    uint32_t first = draft->count;
    for (uint32_t i = 0; i < curve->count; i++) {
        uint32_t count = cuts_after(curve, i, cuts) + 1;
        (void)dg__curve_draft_copy(draft, curve->first + i);
        for (uint32_t k = 1; k < count; k++)
            (void)dg__curve_draft_on_segment(draft, curve, i, (float)k / (float)count);
    }
    for (uint32_t i = 0, point = first; curve->type == DG__CURVE_BEZIER && i < curve->segments; i++) {
        uint32_t count = cuts_after(curve, i, cuts) + 1;
        if (count > 1)
            split_bezier(draft, curve, i, point, i + 1 < curve->count ? point + count : first, count);
        point += count;
    }
    dg__curve_draft_end_curve(draft);
}

static dg_status subdivide(const dg__context *context, dg__scratch *scratch, const int32_t *cuts, dg__shape *shape)
{
    const dg__curves curves = dg__curves_of(shape->curves);
    uint64_t total = curves.mesh->topology->vertex_count;
    dg__curve_draft draft;
    dg__mesh *made;
    for (uint32_t i = 0; i < curves.count; i++) {
        const dg__curve curve = dg__curve_at(&curves, i);
        for (uint32_t k = 0; k < curve.segments; k++)
            total += cuts_after(&curve, k, cuts);
    }
    DG__TRY(dg__curve_draft_begin(context, scratch, curves.mesh, total, has_handles(&curves), &draft));
    for (uint32_t i = 0; i < curves.count; i++) {
        const dg__curve curve = dg__curve_at(&curves, i);
        subdivide_curve(&draft, &curve, cuts);
    }
    DG__TRY(dg__curve_draft_finish(context, &draft, shape, &made));
    return dg__curves_update_handles(context, made);
}

dg_status dg__curves_subdivide(const dg__context *context, const int32_t *cuts, dg__shape *shape)
{
    dg__scratch scratch = {.heap = context->heap};
    return dg__scratch_end(&scratch, subdivide(context, &scratch, cuts, shape));
}

/* Fillets */

typedef struct fillet {
    dg__curve_draft draft;
    const float *radii;
    const int32_t *counts;
    bool limits_radius;
} fillet;

typedef struct corner {
    dg_vec3 ways[2]; /* unit vectors toward the neighbours */
    float lengths[2];
    float angle;   /* by which the curve turns */
    float setback; /* from the corner to where the arc starts */
} corner;

/* Of the arc at a point; 0 leaves the corner. */
static uint32_t count_segments(const fillet *job, const dg__curve *curve, uint32_t i)
{
    if (curve->count < 2 || (!curve->is_cyclic && (i == 0 || i + 1 == curve->count)) ||
        job->radii[curve->first + i] == 0)
        return 0;
    return job->counts != NULL ? (uint32_t)DG__MAX(job->counts[curve->first + i], 0) : 1;
}

static corner corner_at(const fillet *job, const dg__curve *curve, int64_t i)
{
    const dg_vec3 *positions = job->draft.from.positions;
    uint32_t point = dg__curve_point(curve, i);
    corner made = {0};
    for (int side = 0; side < 2; side++) {
        dg_vec3 way = dg__subtract(positions[dg__curve_point(curve, side ? i + 1 : i - 1)], positions[point]);
        made.ways[side] = dg__normalize(way);
        made.lengths[side] = dg__length(way);
    }
    if (!curve->is_cyclic && (i == 0 || i + 1 == curve->count))
        return made;
    made.angle = atan2f(dg__length(dg__cross(made.ways[0], made.ways[1])), -dg__dot(made.ways[0], made.ways[1]));
    made.setback = job->radii[point] * tanf(made.angle / 2);
    return made;
}

/* Two arcs that would overlap share their segment in proportion. */
static float limit_of(const fillet *job, const dg__curve *curve, uint32_t i, const corner *own)
{
    float factor = 1;
    for (int side = 0; job->limits_radius && side < 2; side++) {
        float needed = own->setback + corner_at(job, curve, (int64_t)i + (side ? 1 : -1)).setback;
        factor = fminf(factor, needed != 0 ? fmaxf(own->lengths[side] / needed, 0) : 0);
    }
    return factor;
}

static void add_arc(fillet *job, const dg__curve *curve, uint32_t i, uint32_t segments)
{
    dg__curve_draft *draft = &job->draft;
    const corner at = corner_at(job, curve, i);
    float factor = limit_of(job, curve, i, &at), radius = job->radii[curve->first + i] * factor;
    dg_vec3 start = dg__add(draft->from.positions[curve->first + i], dg__scale(at.ways[0], at.setback * factor));
    dg_vec3 ahead = dg__scale(at.ways[0], -1);
    dg_vec3 inward = dg__normalize(dg__cross(dg__cross(ahead, at.ways[1]), ahead));
    for (uint32_t k = 0; k <= segments; k++) {
        uint32_t point = dg__curve_draft_copy(draft, curve->first + i);
        float angle = at.angle * (float)k / (float)segments;
        dg_vec3 position = dg__add(
            start, dg__add(dg__scale(ahead, radius * sinf(angle)), dg__scale(inward, radius * (1 - cosf(angle)))));
        draft->positions[point] = position;
        if (draft->handles[DG__LEFT] == NULL)
            continue;
        dg__curve_draft_handles(draft, point, position, position, DG__HANDLE_VECTOR);
        if (job->counts != NULL)
            continue;
        /* The usual cubic for a circular arc. */
        int inner = k == 0 ? DG__RIGHT : DG__LEFT;
        draft->handles[inner][point] =
            dg__subtract(position, dg__scale(at.ways[k], 4 * radius * tanf(at.angle / 4) / 3));
        draft->handle_types[inner][point] = DG__HANDLE_ALIGN;
    }
}

static dg_status round_corners(const dg__context *context, dg__scratch *scratch, fillet *job, dg__shape *shape)
{
    const dg__curves curves = dg__curves_of(shape->curves);
    uint64_t total = curves.mesh->topology->vertex_count;
    dg__mesh *made;
    for (uint32_t i = 0; i < curves.count; i++) {
        const dg__curve curve = dg__curve_at(&curves, i);
        for (uint32_t k = 0; k < curve.count; k++)
            total += count_segments(job, &curve, k);
    }
    DG__TRY(dg__curve_draft_begin(context, scratch, curves.mesh, total, has_handles(&curves), &job->draft));
    for (uint32_t i = 0; i < curves.count; i++) {
        const dg__curve curve = dg__curve_at(&curves, i);
        for (uint32_t k = 0; k < curve.count; k++)
            if (count_segments(job, &curve, k) != 0)
                add_arc(job, &curve, k, count_segments(job, &curve, k));
            else
                (void)dg__curve_draft_copy(&job->draft, curve.first + k);
        dg__curve_draft_end_curve(&job->draft);
    }
    DG__TRY(dg__curve_draft_finish(context, &job->draft, shape, &made));
    return dg__curves_update_handles(context, made);
}

dg_status dg__curves_fillet(const dg__context *context, const float *radii, const int32_t *counts, bool limits_radius,
                            dg__shape *shape)
{
    dg__scratch scratch = {.heap = context->heap};
    fillet job = {.radii = radii, .counts = counts, .limits_radius = limits_radius};
    return dg__scratch_end(&scratch, round_corners(context, &scratch, &job, shape));
}
