/* Places automatic handles where Blender does. A key's two handles are collinear, so only a slope is needed. */
#include "types/animation/spline.h"

/* Each sweep at least halves the error. */
enum { MAX_SWEEPS = 64 };

/* A key's neighbours. At an open end one is NULL, and the span on that side continues the other. */
typedef struct surroundings {
    const dg__knot *knots[2];
    dg__reach spans[2]; /* both forward in time */
} surroundings;

static bool is_automatic(const dg__knot *knot)
{
    return knot->is_automatic[DG__BEFORE] && knot->is_automatic[DG__AFTER];
}

/* Whether the curve is cyclic, so that its first and last keys are smoothed as one. */
static bool is_closed(const dg__spline *spline)
{
    const uint8_t *cycles = spline->options.cycles;
    if (spline->options.cycle_counts[DG__BEFORE] != 0 || spline->options.cycle_counts[DG__AFTER] != 0)
        return false;
    return cycles[DG__BEFORE] <= DG__CYCLE_REPEAT_OFFSET && cycles[DG__AFTER] <= DG__CYCLE_REPEAT_OFFSET &&
           is_automatic(&spline->knots[0]) && is_automatic(&spline->knots[spline->count - 1]);
}

static surroundings surroundings_of(const dg__spline *spline, const dg__knot *knot)
{
    const dg__knot *first = spline->knots, *last = first + spline->count - 1;
    const dg__knot *arriving = knot == first && is_closed(spline) ? last : knot;
    const dg__knot *leaving = knot == last && is_closed(spline) ? first : knot;
    const dg__knot *before = arriving != first ? arriving - 1 : NULL, *after = leaving != last ? leaving + 1 : NULL;
    dg__reach in = before != NULL ? dg__knot_span(before, arriving) : dg__knot_span(first, first + 1);
    return (surroundings){{before, after}, {in, after != NULL ? dg__knot_span(leaving, after) : in}};
}

static bool is_end(const surroundings *around)
{
    return around->knots[DG__BEFORE] == NULL || around->knots[DG__AFTER] == NULL;
}

/* The lengths in time of a key's automatic handles. */
static void find_lengths(const dg__spline *spline, const surroundings *around, double lengths[2])
{
    /* Blender's unsmoothed handles cover this fraction of their span, which is capped at five times the other span. */
    static const double plain_share = 1 / 2.5614, most_lopsided = 5;
    for (int side = DG__BEFORE; side <= DG__AFTER; side++) {
        double own = around->spans[side].frames, other = around->spans[!side].frames;
        lengths[side] = spline->options.is_smoothed ? own / 3 : DG__MIN(own, most_lopsided * other) * plain_share;
    }
}

/* Clamps a slope so that it follows the direction of the keys, and no automatic handle overshoots a neighbour. */
static double limit_slope(const dg__knot *knot, const surroundings *around, const double lengths[2], double slope)
{
    for (int side = DG__BEFORE; side <= DG__AFTER; side++) {
        if (around->knots[side] == NULL || !knot->is_automatic[side])
            continue;
        double steepest = dg__slope((dg__reach){lengths[side], around->spans[side].rise});
        slope = DG__MAX(DG__MIN(steepest, 0), DG__MIN(slope, DG__MAX(steepest, 0)));
    }
    return slope;
}

/* Says whether a handle moved. */
static bool set_slope(const dg__spline *spline, dg__knot *knot, const surroundings *around, double slope)
{
    double lengths[2];
    bool moved = false;
    find_lengths(spline, around, lengths);
    slope = limit_slope(knot, around, lengths, slope);
    for (int side = DG__BEFORE; side <= DG__AFTER; side++) {
        double frames = side == DG__BEFORE ? -lengths[side] : lengths[side], rise = frames * slope;
        if (!knot->is_automatic[side])
            continue;
        moved |= fabs(rise - knot->handles[side].rise) > 1e-9 * fabs(rise);
        knot->handles[side] = (dg__reach){frames, rise};
    }
    return moved;
}

/* The first estimate: flat at an extremum or at an end that does not extrapolate, or else the mean of both sides. */
static void place_plainly(const dg__spline *spline, dg__knot *knot)
{
    surroundings around = surroundings_of(spline, knot);
    dg__reach in = around.spans[DG__BEFORE], out = around.spans[DG__AFTER];
    bool is_level = is_end(&around) ? is_automatic(knot) && !spline->options.extrapolates : in.rise * out.rise <= 0;
    bool can_turn = true;
    double mean = is_level ? 0 : (dg__slope(in) + dg__slope(out)) / 2, lengths[2];
    find_lengths(spline, &around, lengths);
    double slope = limit_slope(knot, &around, lengths, mean);
    for (int side = DG__BEFORE; side <= DG__AFTER; side++) {
        if (knot->is_automatic[side] || around.knots[side] == NULL)
            continue;
        can_turn = false;
        /* When the automatic handle is clamped, the free handle opposite it turns with it. */
        if (slope != mean)
            knot->handles[side].rise = knot->handles[side].frames * slope;
    }
    knot->is_settled = is_level || !can_turn || in.frames == 0 || out.frames == 0;
    (void)set_slope(spline, knot, &around, slope);
}

/*
 * With a handle of slope m a third of the way along a span of h frames, and the neighbour's facing handle at (x, y)
 * from the key, the second derivative at the key is 6 (y - m x) / h^2. This is the m that makes it the same on both
 * sides, or zero at an open end.
 */
static double smoothest_slope(const surroundings *around)
{
    dg__reach sum = {0, 0};
    for (int side = DG__BEFORE; side <= DG__AFTER; side++) {
        if (around->knots[side] == NULL)
            continue;
        dg__reach span = around->spans[side], facing = around->knots[side]->handles[!side];
        double sign = side == DG__BEFORE ? -1 : 1, weight = 1 / (span.frames * span.frames);
        /* Where the two handles overlap in time, the facing one counts as shrunk by their excess. */
        double together = span.frames / 3 + fabs(facing.frames);
        if (together > span.frames)
            sign *= span.frames / together;
        sum.frames += (span.frames + sign * facing.frames) * weight;
        sum.rise += (span.rise + sign * facing.rise) * weight;
    }
    return dg__slope(sum);
}

/* Gauss-Seidel relaxation of the slopes, each within its limits, until none moves. */
static void smooth(dg__spline *spline)
{
    bool moved = true;
    for (int sweep = 0; moved && sweep < MAX_SWEEPS; sweep++) {
        moved = false;
        for (dg__knot *knot = spline->knots; knot < spline->knots + spline->count; knot++) {
            if (knot->is_settled)
                continue;
            surroundings around = surroundings_of(spline, knot);
            moved |= set_slope(spline, knot, &around, smoothest_slope(&around));
        }
    }
}

void dg__spline_place_handles(dg__spline *spline)
{
    if (spline->count == 1) {
        for (int side = DG__BEFORE; side <= DG__AFTER; side++)
            if (spline->knots[0].is_automatic[side])
                spline->knots[0].handles[side] = (dg__reach){0, 0};
        return;
    }
    for (uint32_t i = 0; i < spline->count; i++)
        place_plainly(spline, &spline->knots[i]);
    if (spline->options.is_smoothed)
        smooth(spline);
}
