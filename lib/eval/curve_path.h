/*
 * How a constraint, a modifier or a child follows a curve object's *path*, which is its first spline with a frame and
 * an arc length at each point. The path is made once for each change of the curve, and only if something reads it.
 *
 *     in `build_relations`:  dg__reads_path(reads, object, false);
 *     in the kernel:         dg__object_path path;
 *                            if (dg__path_of(call, object, &path))
 *                                sample = dg__line_sample_at(path.line, fraction);
 *
 * `object` is an object's copy, as from dg__evaluated_of, or NULL. The path lies in that object's own space, so a
 * reader declares its matrix too. geometry/framed_line.h describes the arrays, for a kernel that samples many at once.
 */
#ifndef DG_EVAL_CURVE_PATH_H
#define DG_EVAL_CURVE_PATH_H

#include "eval/curve.h"
#include "eval/object.h"

typedef struct dg__object_path {
    const dg__framed_line *line;
    const dg__curve_settings *settings; /* "eval_time" may be read only `with_time` */
    const dg_bounds *control_bounds;    /* see dg__control_bounds */
} dg__object_path;

/* The link is made anew when the object gets other data. A change of the curve's switches reaches it too. */
void dg__reads_path(dg_reads *reads, const dg__evaluated *object, bool with_time);

/* False if the object is no curve, its first spline has no length, or the read was left out to break a cycle. */
static inline bool dg__path_of(const dg_call *call, const dg__evaluated *object, dg__object_path *path)
{
    const dg__evaluated *holder =
        object != NULL && object->entry.object != 0 ? dg__curve_holder(call->eval, object) : NULL;
    if (holder == NULL)
        return false;
    const dg__curve_state *state = dg__curve_state_of(holder);
    if (holder == object && !dg__call_can_read(call, state->path_node) && !dg__call_can_read(call, state->clock_node))
        return false;
    *path = (dg__object_path){state->path, dg__curve_of(call->eval, holder)->settings, &state->control_bounds};
    return path->line != NULL;
}

/* The fraction of the path at which the curve's time puts a follower that is `delay` frames behind. */
static inline float dg__path_progress(const dg__curve_settings *settings, float delay, bool may_clamp)
{
    float fraction = (settings->eval_time - delay) / (float)settings->path_duration;
    return may_clamp && settings->use_path_clamp ? dg__clamp(fraction, 0, 1) : fraction;
}

/*
 * A follower's matrix in the curve's space. If it `turns`, its axis `forward` (X, Y, Z and then their negatives) points
 * along the path, and its axis `up` is the frame's Z.
 */
dg_matrix dg__follower_matrix(const dg__line_sample *sample, bool turns, int32_t forward, int32_t up, float scale);

#endif
