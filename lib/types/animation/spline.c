#include "types/animation/spline.h"

static dg__knot knot_of(const dg_key *key, uint32_t place)
{
    double frame = key->co[0], value = key->co[1];
    return (dg__knot){
        .frame = key->co[0],
        .value = key->co[1],
        .key = place,
        .interpolation = (uint8_t)key->interpolation,
        .is_automatic = {key->handle_left_type != DG_HANDLE_FREE, key->handle_right_type != DG_HANDLE_FREE},
        .handles = {{key->handle_left[0] - frame, key->handle_left[1] - value},
                    {key->handle_right[0] - frame, key->handle_right[1] - value}}};
}

static bool comes_before(const dg__knot *a, const dg__knot *b)
{
    return a->frame != b->frame ? a->frame < b->frame : a->key < b->key;
}

/* Shell sort, because qsort may allocate. */
static void sort_knots(dg__knot *knots, uint32_t count)
{
    for (uint32_t gap = count; gap > 1;) {
        gap = gap / 3 | 1;
        for (uint32_t i = gap; i < count; i++) {
            dg__knot moving = knots[i];
            uint32_t place = i;
            for (; place >= gap && comes_before(&moving, &knots[place - gap]); place -= gap)
                knots[place] = knots[place - gap];
            knots[place] = moving;
        }
    }
}

static double end_slope(const dg__spline *spline, int side)
{
    const dg__knot *end = &spline->knots[side == DG__BEFORE ? 0 : spline->count - 1];
    if (!spline->options.extrapolates || end->interpolation == DG_KEY_CONSTANT)
        return 0;
    if (end->interpolation != DG_KEY_LINEAR)
        return dg__slope(end->handles[side]);
    return spline->count == 1 ? 0 : dg__slope(dg__knot_span(end, side == DG__BEFORE ? end + 1 : end - 1));
}

/* A handle that reached past the next key would turn the curve back in time. */
static void shorten(dg__reach *handle, double frames)
{
    double length = fabs(handle->frames);
    if (length > frames)
        *handle = (dg__reach){handle->frames * (frames / length), handle->rise * (frames / length)};
}

const dg__spline *dg__spline_new(dg__heap *heap, dg__intern_table *table, const dg_key *keys, uint32_t count,
                                 dg__spline_options options)
{
    dg__spline *spline = dg__interned_new(heap, sizeof *spline + count * sizeof *spline->knots, NULL);
    if (spline == NULL)
        return NULL;
    spline->count = count;
    spline->options = options;
    for (uint32_t i = 0; i < count; i++)
        spline->knots[i] = knot_of(&keys[i], i);
    sort_knots(spline->knots, count);
    dg__spline_place_handles(spline);
    for (int side = DG__BEFORE; side <= DG__AFTER; side++)
        spline->end_slopes[side] = end_slope(spline, side);

    spline->is_flat = spline->end_slopes[DG__BEFORE] == 0 && spline->end_slopes[DG__AFTER] == 0;
    for (dg__knot *from = spline->knots, *to = from + 1; to < spline->knots + count; from++, to++) {
        dg__reach span = dg__knot_span(from, to), *out = &from->handles[DG__AFTER], *in = &to->handles[DG__BEFORE];
        shorten(out, span.frames);
        shorten(in, span.frames);
        if (span.rise != 0 || (from->interpolation == DG_KEY_BEZIER && (out->rise != 0 || in->rise != 0)))
            spline->is_flat = false;
        if (from->interpolation >= DG_KEY_SINE) {
            const dg_key *key = &keys[from->key];
            from->easing = (dg__easing){key->easing, key->back, key->amplitude, key->period};
            spline->is_flat &= from->interpolation != DG_KEY_ELASTIC;
        }
    }
    return dg__intern(heap, table, spline);
}

/* One coordinate of a Bezier segment that starts at 0, as the coefficients of t, t^2 and t^3. */
typedef struct cubic {
    double first, second, third;
} cubic;

static cubic cubic_of(double out, double in, double span)
{
    return (cubic){3 * out, 3 * (span + in - 2 * out), 3 * (out - in) - 2 * span};
}

static double cubic_at(cubic c, double t)
{
    return ((c.third * t + c.second) * t + c.first) * t;
}

/* Newton's method, kept inside a bracket. With smoothed handles time is linear, and the first guess is right. */
static double parameter_at(cubic time, double elapsed, double span)
{
    double low = 0, high = 1, t = elapsed / span;
    for (int i = 0; i < 48; i++) {
        double error = cubic_at(time, t) - elapsed;
        if (fabs(error) <= 1e-12 * span)
            break;
        *(error < 0 ? &low : &high) = t;
        double rate = (3 * time.third * t + 2 * time.second) * t + time.first;
        t = rate > 0 ? t - error / rate : low;
        if (t <= low || t >= high)
            t = (low + high) / 2;
    }
    return t;
}

DG__INLINE double sample_segment(const dg__knot *from, double frame)
{
    const dg__knot *to = from + 1;
    double elapsed = frame - from->frame;
    dg__reach span = dg__knot_span(from, to), out = from->handles[DG__AFTER], in = to->handles[DG__BEFORE];
    if (from->interpolation == DG_KEY_CONSTANT)
        return from->value;
    if (from->interpolation == DG_KEY_LINEAR)
        return from->value + span.rise * (elapsed / span.frames);
    if (DG__UNLIKELY(from->interpolation != DG_KEY_BEZIER))
        return from->value + dg__ease(from->interpolation, &from->easing, elapsed, span.frames, span.rise);
    double t = parameter_at(cubic_of(out.frames, in.frames, span.frames), elapsed, span.frames);
    return from->value + cubic_at(cubic_of(out.rise, in.rise, span.rise), t);
}

DG__INLINE double sample_once(const dg__spline *spline, double frame, uint32_t *hint)
{
    const dg__knot *from = spline->knots, *last = from + spline->count - 1;
    /* Usually the frame is still between the same two keys, and no search is needed. */
    if (*hint < spline->count - 1 && from[*hint].frame <= frame && frame < from[*hint + 1].frame)
        return sample_segment(from + *hint, frame);
    if (frame < from->frame)
        return from->value + spline->end_slopes[DG__BEFORE] * (frame - from->frame);
    if (frame >= last->frame)
        return last->value + spline->end_slopes[DG__AFTER] * (frame - last->frame);
    for (uint32_t segments = spline->count - 1; segments > 1;) {
        uint32_t half = segments / 2;
        from += from[half].frame <= frame ? half : 0;
        segments -= half;
    }
    *hint = (uint32_t)(from - spline->knots);
    return sample_segment(from, frame);
}

/* Maps a frame of any cycle into the range of the keys. `lift` gets that cycle's offset in value. */
DG__INLINE double fold(const dg__spline *spline, double frame, double *lift)
{
    const dg__knot *first = spline->knots, *last = first + spline->count - 1;
    if (spline->options.cycles[DG__BEFORE] == DG__CYCLE_NONE && spline->options.cycles[DG__AFTER] == DG__CYCLE_NONE)
        return frame;
    int side = frame < first->frame ? DG__BEFORE : DG__AFTER;
    uint8_t mode = spline->options.cycles[side];
    dg__reach period = dg__knot_span(first, last);
    if (mode == DG__CYCLE_NONE || period.frames == 0 || (side == DG__AFTER && frame <= last->frame))
        return frame;
    double laps = side == DG__BEFORE ? floor((frame - first->frame) / period.frames)
                                     : ceil((frame - last->frame) / period.frames);
    if (spline->options.cycle_counts[side] != 0 && fabs(laps) > spline->options.cycle_counts[side])
        return frame;
    laps = DG__MAX(-0x1p62, DG__MIN(laps, 0x1p62));
    double within = frame - laps * period.frames;
    if (mode == DG__CYCLE_MIRROR && (int64_t)laps % 2 != 0)
        within = first->frame + (last->frame - within);
    *lift = mode == DG__CYCLE_REPEAT_OFFSET ? laps * period.rise : 0;
    return DG__MAX((double)first->frame, DG__MIN(within, (double)last->frame));
}

double dg__spline_fold(const dg__spline *spline, double frame, double *lift)
{
    return fold(spline, frame, lift);
}

double dg__spline_sample_folded(const dg__spline *spline, double frame)
{
    return spline->is_flat ? spline->knots[0].value : sample_once(spline, frame, &(uint32_t){0});
}

float dg__spline_sample(const dg__spline *spline, double frame, uint32_t *hint)
{
    /* A flat curve is not rerun when time moves, so not even the sign of a zero may depend on the frame. */
    if (spline->is_flat)
        return spline->knots[0].value;
    double lift = -0.0, within = fold(spline, frame, &lift);
    return dg__finite_float(sample_once(spline, within, hint) + lift);
}
