#include "types/animation/update_rate.h"

#include "scene/objects.h"
#include "types/animation/clip_mixer.h"

#include <depsgraph/character.h>

/* An interned buffer. Characters with one rate and phase share it, so those that are between two poses cost nothing. */
typedef struct schedule {
    dg__interned interned;
    dg__eval *eval;
    float rate, phase;
} schedule;

/* What changes of a schedule. A buffer. */
typedef struct dg__held_time {
    const schedule *schedule;
    double frame;
    float fps;
    uint32_t node;
} held_time;

static double held_frame(const schedule *when, double frame, float fps)
{
    /* Rates and phases are rounded, which must not put an update just after the frame that it was meant for. */
    const double slack = 1e-4;
    double period = (double)fps / when->rate;
    double held = (floor(frame / period - when->phase + slack) + when->phase) * period;
    if (!isfinite(held))
        return frame;
    return fabs(held - floor(held + 0.5)) < slack * DG__MIN(period, 10) ? floor(held + 0.5) : held;
}

static dg_status hold_frames(void *user, const dg_batch *batch)
{
    const dg__eval *eval = user;
    for (uint32_t i = 0; i < batch->count; i++) {
        held_time *held = dg__mixers_of(eval)->held_times[batch->slots[i]];
        double frame = held_frame(held->schedule, eval->frame, eval->fps);
        /* The same frame is another time once the scene's rate has changed. */
        bool has_new_rate = dg__store(&held->fps, &eval->fps, sizeof eval->fps);
        batch->changed[i] = dg__store(&held->frame, &frame, sizeof frame) || has_new_rate;
    }
    return DG_OK;
}

static uint32_t the_scene(const dg__eval *eval, uint32_t slot)
{
    (void)eval;
    (void)slot;
    return DG__ROOT;
}

const dg__kernel dg__held_frame_kernel = {.name = "update rate",
                                          .tally = DG__TALLY_ANIMATION,
                                          .item_of_slot = the_scene,
                                          .cost_ns = 20,
                                          .run_batch = hold_frames};

static void finish_schedule(void *data)
{
    const schedule *when = data;
    held_time **all = dg__mixers_of(when->eval)->held_times;
    uint32_t place = when->interned.place;
    /* A draft that was equal to an interned one has no place. */
    if (place == 0 || place >= DG__CAPACITY(all) || all[place] == NULL)
        return;
    dg__eval_drop_node(when->eval, &all[place]->node);
    dg__buffer_assign(&all[place], NULL);
}

static dg_status follow_schedule(dg__eval *eval, const schedule *when, dg__source *frame)
{
    dg__mixers *mixers = dg__mixers_of(eval);
    DG__TRY(DG__RESERVE(eval->heap, mixers->held_times, when->interned.place + 1));
    held_time **held = &mixers->held_times[when->interned.place];
    if (*held == NULL && (*held = dg__buffer_new_record(eval->heap, sizeof **held, NULL)) == NULL)
        return DG_ENOMEM;
    (*held)->schedule = when;
    DG__TRY(dg__eval_ensure_node(eval, &dg__held_frame_kernel, when->interned.place, &(*held)->node));
    *frame = (dg__source){(*held)->node, &(*held)->frame};
    return dg__node_set_input(eval->graph, (*held)->node, eval->time_node);
}

dg_status dg__pose_frame(dg__eval *eval, const dg__evaluated *character, const void **holder, dg__source *frame)
{
    const dg__object_settings *settings = character != NULL ? character->settings : &dg__object_defaults;
    *frame = (dg__source){eval->time_node, &eval->frame};
    if (settings->update_rate == 0) {
        dg__buffer_assign(holder, NULL);
        return DG_OK;
    }
    schedule *draft = dg__interned_new(eval->heap, sizeof *draft, finish_schedule);
    if (draft == NULL)
        return DG_ENOMEM;
    draft->eval = eval;
    draft->rate = settings->update_rate;
    draft->phase = settings->update_phase;
    const schedule *when = dg__intern(eval->heap, &eval->interned, draft);
    if (when == NULL)
        return DG_ENOMEM;
    dg__buffer_assign(holder, when);
    dg__buffer_release(when);
    return follow_schedule(eval, when, frame);
}

static dg_status set_rate(dg_scene *scene, dg_item character, float rate, float phase)
{
    DG__TRY(dg_item_set_float(scene, character, "update_rate", rate));
    return dg_item_set_float(scene, character, "update_phase", phase);
}

dg_status dg_object_set_update_rate(dg_scene *scene, dg_object character, float rate, float phase)
{
    DG__TRY(dg__check_object(scene, character));
    DG__RETURN_ATOMICALLY(scene, set_rate(scene, dg_object_item(character), rate, phase));
}
