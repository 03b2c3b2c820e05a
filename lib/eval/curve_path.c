#include "eval/curve_path.h"

static dg_status make_path(dg_call *call, bool *changed)
{
    dg__curve_state *state = dg__curve_state_of(call->evaluated);
    dg__framed_line *line = NULL;
    if (state->polylines != NULL && state->polylines->count != 0)
        DG__TRY(dg__frame_polyline(call->eval->heap, state->polylines, 0,
                                   dg__framing_of(dg__curve_of(call->eval, call->evaluated)->settings), &line));
    dg__buffer_release(state->path);
    state->path = line;
    *changed = true;
    return DG_OK;
}

const dg__kernel dg__curve_path_kernel = {
    .name = "path", .tally = DG__TALLY_GEOMETRY, .cost_ns = 10000, .run = make_path};

/* Followers read the time from the curve's settings. This node spares each of them a link to what writes it. */
static dg_status pass_on(dg_call *call, bool *changed)
{
    (void)call;
    *changed = true;
    return DG_OK;
}

const dg__kernel dg__curve_clock_kernel = {
    .name = "time on a path", .tally = DG__TALLY_ANIMATION, .cost_ns = 10, .run = pass_on};

void dg__reads_path(dg_reads *reads, const dg__evaluated *object, bool with_time)
{
    const dg__evaluated *holder = dg__reads_curve_of(reads, object);
    if (holder == NULL)
        return;
    /* Only through hooks can a path lead back to its reader with no other link that could be cut. */
    const dg__curve_state *state = dg__curve_state_of(holder);
    (holder == object ? dg__reads_node : dg__reads_firm)(reads, with_time ? state->clock_node : state->path_node);
}

dg_matrix dg__follower_matrix(const dg__line_sample *sample, bool turns, int32_t forward, int32_t up, float scale)
{
    dg_matrix frame =
        dg__matrix_compose(sample->position, turns ? sample->frame : (dg_quat){.w = 1}, (dg_vec3){scale, scale, scale});
    int32_t ahead = forward % 3;
    if (!turns)
        return frame;
    if (ahead == up)
        up = ahead == 2 ? 1 : 2;
    dg_matrix turned = frame;
    float sign = forward < 3 ? 1.0F : -1.0F, handedness = (ahead + 2) % 3 == up ? sign : -sign;
    for (int row = 0; row < 3; row++) {
        turned.rows[row][ahead] = frame.rows[row][0] * sign;
        turned.rows[row][3 - ahead - up] = frame.rows[row][1] * handedness;
        turned.rows[row][up] = frame.rows[row][2];
    }
    return turned;
}
