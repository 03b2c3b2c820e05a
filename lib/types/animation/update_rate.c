#include "types/animation/update_rate.h"

#include "scene/objects.h"

#include <depsgraph/character.h>

static double held_frame(const dg__object_settings *settings, double frame, float fps)
{
    /* Rates and phases are rounded, which must not put an update just after the frame that it was meant for. */
    const double slack = 1e-4;
    double period = (double)fps / settings->update_rate;
    double held = (floor(frame / period - settings->update_phase + slack) + settings->update_phase) * period;
    if (!isfinite(held))
        return frame;
    return fabs(held - floor(held + 0.5)) < slack * DG__MIN(period, 10) ? floor(held + 0.5) : held;
}

static dg_status hold_frames(void *user, const dg_batch *batch)
{
    const dg__eval *eval = user;
    const dg__evaluated *objects[DG__BATCH_MAX];
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__fetch_line(objects[i] = eval->evaluated_objects[batch->slots[i]]);
        dg__fetch_line(&dg__object_state_of(objects[i])->extras);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__fetch_line(&((const dg__object_settings *)objects[i]->settings)->update_rate);
        dg__fetch_line(&dg__extras_of(objects[i])->held_frame);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        double frame = held_frame(objects[i]->settings, eval->frame, eval->fps);
        dg__object_extras *extras = dg__extras_of(objects[i]);
        /* The same frame is another time once the scene's rate has changed. */
        bool has_new_rate = dg__store(&extras->held_fps, &eval->fps, sizeof eval->fps);
        batch->changed[i] = dg__store(&extras->held_frame, &frame, sizeof frame) || has_new_rate;
    }
    return DG_OK;
}

const dg__kernel dg__held_frame_kernel = {.name = "update rate",
                                          .tally = DG__TALLY_ANIMATION,
                                          .slots_are_objects = true,
                                          .cost_ns = 20,
                                          .run_batch = hold_frames};

dg_status dg__pose_frame(dg__eval *eval, const dg__evaluated *character, dg__source *frame)
{
    *frame = (dg__source){eval->time_node, &eval->frame};
    if (((const dg__object_settings *)character->settings)->update_rate == 0)
        return DG_OK;
    DG__TRY(dg__object_provide_extras(eval, character));
    dg__object_extras *extras = dg__extras_of(character);
    DG__TRY(dg__eval_ensure_node(eval, &dg__held_frame_kernel, character->entry.object, &extras->held_node));
    DG__TRY(dg__node_set_input(eval->graph, extras->held_node, eval->time_node));
    dg__node_tag(eval->graph, extras->held_node);
    *frame = (dg__source){extras->held_node, &extras->held_frame};
    return DG_OK;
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
