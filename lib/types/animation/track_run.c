#include "types/animation/track_run.h"

bool dg__track_run_extend(dg__track_run *run, const dg__evaluated *track, const dg__track_target *target)
{
    dg__track_target *own = &run->target;
    if (own->shape == NULL || target->shape == NULL || own->evaluated != target->evaluated ||
        own->property != target->property || own->first + own->width != target->first)
        return false;
    run->tracks[own->width++] = track;
    return true;
}

dg_status dg__track_run_keys(dg__eval *eval, const dg__track_run *run, const dg__keys **keys)
{
    const dg__track_target *target = &run->target;
    const dg__track_settings *track = run->tracks[0]->settings;
    dg__track_state *state = dg__evaluated_state(run->tracks[0]);
    dg__track_source source = {.first = target->first,
                               .width = target->width,
                               .is_rotation = target->width == 4 && dg__is_quaternion(target->property)};
    if (target->shape != NULL) {
        DG__TRY(dg__provide_curve_keys(eval, run->tracks, &source));
    } else {
        source.times = track->times;
        source.values = track->values;
        source.interpolation = (uint8_t)track->interpolation;
        DG__TRY(dg__keys_provide(eval->heap, &source, &state->keys));
    }
    *keys = state->keys;
    return DG_OK;
}
