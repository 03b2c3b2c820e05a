/* Applies root motion: writes an object's location and rotation, as the caller wrote them and then moved by it. */
#include "types/animation/player_state.h"

static dg_status run_mover(dg_call *call, bool *changed)
{
    dg__eval *eval = call->eval;
    const dg__player_state *state = dg__player_state_of(call->evaluated);
    const dg__evaluated *object = dg__evaluated_owner(eval, call->evaluated);
    dg__root_mover *mover = state->mover;
    dg__players players = {state->players.all, state->players.count, eval->fps};
    dg__object_values values = dg__written_values(object);
    double start = eval->frame;
    (void)dg__motion_start(&players, &start);
    if (dg__store(&mover->fps, &eval->fps, sizeof eval->fps))
        mover->cache = (dg__motion_cache){0};
    dg__motion motion = dg__root_motion(&players, start, eval->frame, &mover->cache);
    dg__move_by_motion(&values, dg__rotation_mode_of(object), &motion);
    dg__row_marks outdated;
    dg__row_marks_begin(&outdated, &eval->hierarchy, DG__OUTDATED);
    *changed = dg__channel_write(&mover->location, values.location, &outdated);
    *changed |= dg__channel_write(&mover->rotation, values.rotation, &outdated);
    dg__row_marks_end(&outdated);
    return DG_OK;
}

const dg__kernel dg__root_motion_kernel = {
    .name = "root motion", .tally = DG__TALLY_ANIMATION, .cost_ns = 300, .run = run_mover};

bool dg__hosts_root_mover(const dg__eval *eval, const dg__evaluated *player)
{
    const dg__evaluated *object = dg__evaluated_owner(eval, player);
    return ((const dg__object_settings *)object->settings)->apply_root_motion &&
           !(dg__object_flags(eval, object) & DG__OBJECT_WORLD_SPACE) &&
           dg__evaluated_from(eval, object->entry.first_child, &dg__players_list) == player;
}

void dg__tag_root_mover(dg__eval *eval, dg__root_mover *mover)
{
    if (mover == NULL || mover->node == 0)
        return;
    mover->cache = (dg__motion_cache){0};
    dg__node_tag(eval->graph, mover->node);
}

dg_status dg__link_root_mover(dg__eval *eval, dg__evaluated *player)
{
    dg__player_state *state = dg__player_state_of(player);
    dg__evaluated *object = dg__evaluated_owner(eval, player);
    double start;
    if (!dg__motion_start(&state->players, &start)) {
        dg__release_root_mover(eval, state);
        return DG_OK;
    }
    if (state->mover == NULL)
        DG__TRY(dg__buffer_replace(eval->heap, &state->mover, NULL, sizeof *state->mover));
    dg__root_mover *mover = state->mover;
    DG__TRY(dg__eval_ensure_node(eval, &dg__root_motion_kernel, player->index, &mover->node));
    DG__TRY(dg__node_set_input(eval->graph, mover->node, eval->time_node));
    DG__TRY(dg__watch_values(eval, player, object, mover->node));
    dg__tag_root_mover(eval, mover);
    DG__TRY(dg__channel_attach(eval, &mover->location, object, offsetof(dg__transform, location), 3,
                               DG__ROOT_MOTION_RANK, mover->node));
    if (!dg__motion_can_turn(&state->players)) {
        dg__channel_detach(eval, &mover->rotation);
        return DG_OK;
    }
    dg__transform transform = {.rotation_mode = dg__rotation_mode_of(object)};
    uint32_t offset = (uint32_t)((char *)dg__transform_rotation(&transform) - (char *)&transform);
    return dg__channel_attach(eval, &mover->rotation, object, offset, transform.rotation_mode < DG__QUATERNION ? 3 : 4,
                              DG__ROOT_MOTION_RANK, mover->node);
}

void dg__release_root_mover(dg__eval *eval, dg__player_state *state)
{
    if (state->mover == NULL)
        return;
    dg__channel_detach(eval, &state->mover->location);
    dg__channel_detach(eval, &state->mover->rotation);
    dg__eval_drop_node(eval, &state->mover->node);
    dg__buffer_assign(&state->mover, NULL);
}
