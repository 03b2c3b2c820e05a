/* Tracks that are curves. Those of one property become one set of keys, so that a quaternion blends as a rotation. */
#include "types/animation/clips.h"

/* A buffer. */
typedef struct property_curves {
    dg__curve_shape shapes[DG__MAX_TRACK_WIDTH];
    float frame_start, fps;
} property_curves;

dg_status dg__track_shape(dg__eval *eval, const dg__evaluated *track, const dg__curve_shape **shape)
{
    dg__track_state *state = dg__evaluated_state(track);
    DG__TRY(dg__evaluated_settle(eval, (dg__evaluated *)track));
    if (!state->has_shape)
        DG__TRY(dg__curve_shape_build(eval, track, &state->shape));
    state->has_shape = true;
    *shape = &state->shape;
    return DG_OK;
}

static void sample(const dg__keys *keys, float time, float values[DG__MAX_TRACK_WIDTH])
{
    const property_curves *curves = keys->curves;
    double elapsed = (double)time * curves->fps, frame = curves->frame_start + elapsed, whole = floor(frame + 0.5);
    /* The time is rounded to a float, which must not put it just before a key. */
    if (fabs(frame - whole) <= 1e-5 + elapsed * 0x1p-21)
        frame = whole;
    for (uint32_t i = 0; i < keys->source.width; i++)
        values[keys->source.first + i] = dg__track_bound(dg__curve_shape_sample(&curves->shapes[i], frame, 0));
    if (keys->source.is_rotation)
        dg__track_normalize(values);
}

static void finish_curves(void *data)
{
    property_curves *curves = data;
    for (uint32_t i = 0; i < DG__MAX_TRACK_WIDTH; i++)
        dg__curve_shape_release(&curves->shapes[i]);
}

static bool has_curves(const dg__keys *keys, const dg__track_source *source, const property_curves *wanted)
{
    const property_curves *held = keys != NULL ? keys->curves : NULL;
    if (held == NULL || keys->source.first != source->first || keys->source.width != source->width ||
        keys->source.is_rotation != source->is_rotation || held->frame_start != wanted->frame_start ||
        held->fps != wanted->fps)
        return false;
    for (uint32_t i = 0; i < source->width; i++)
        if (!dg__curve_shape_equal(&held->shapes[i], &wanted->shapes[i]))
            return false;
    return true;
}

/* It rests on content alone, since it decides the order in which players are summed. */
static uint32_t hash_of(const dg__keys *keys)
{
    float values[DG__MAX_TRACK_WIDTH] = {0};
    const property_curves *curves = keys->curves;
    sample(keys, 1, values);
    uint32_t hash = dg__hash_words(values, sizeof values, 0);
    for (uint32_t i = 0; i < keys->source.width; i++) {
        const dg__spline *spline = curves->shapes[i].spline;
        if (spline != NULL)
            hash = dg__hash_words(&spline->interned.hash, sizeof spline->interned.hash, hash);
    }
    return hash;
}

dg_status dg__provide_curve_keys(dg__eval *eval, const dg__evaluated *const *tracks, const dg__track_source *source)
{
    const dg__clip_settings *clip = dg__evaluated_owner(eval, tracks[0])->settings;
    dg__track_state *state = dg__evaluated_state(tracks[0]);
    property_curves wanted = {.frame_start = clip->frame_start, .fps = clip->fps};
    for (uint32_t i = 0; i < source->width; i++)
        wanted.shapes[i] = ((const dg__track_state *)dg__evaluated_state(tracks[i]))->shape;
    if (has_curves(state->keys, source, &wanted))
        return DG_OK;
    property_curves *curves = dg__buffer_new_record(eval->heap, sizeof *curves, finish_curves);
    if (curves == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < source->width; i++)
        dg__curve_shape_assign(&curves->shapes[i], &wanted.shapes[i]);
    *curves = wanted;
    dg__keys *keys = dg__keys_of_curves(eval->heap, source, curves);
    dg__buffer_release(curves);
    if (keys == NULL)
        return DG_ENOMEM;
    keys->sample = sample;
    sample(keys, 0, keys->terms[0]);
    keys->hash = hash_of(keys);
    dg__buffer_release(state->keys);
    state->keys = keys;
    return DG_OK;
}
