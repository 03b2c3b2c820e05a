/* A weight that goes evenly from one value to another as time passes. Players and solvers start with one. */
#ifndef DG_TYPES_ANIMATION_FADE_H
#define DG_TYPES_ANIMATION_FADE_H

#include "eval/class.h"

#include <float.h>

typedef struct dg__fading {
    float weight;        /* at the end */
    float fade_duration; /* in seconds; 0 if there is no fade */
    float fade_from;
    float fade_frame, fade_time; /* at that frame of the scene, this many seconds of it have passed */
} dg__fading;

#define DG__FADE_PROPERTIES                                                                                            \
    DG__PROPERTY(dg__fading, fade_from, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .max = 1),                               \
        DG__PROPERTY(dg__fading, fade_duration, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .max = FLT_MAX),                 \
        DG__PROPERTY(dg__fading, fade_frame, DG_FLOAT, .flags = DG_PROPERTY_FIXED),                                    \
        DG__PROPERTY(dg__fading, fade_time, DG_FLOAT, .flags = DG_PROPERTY_FIXED)

static inline double dg__within_floats(double value)
{
    return DG__MAX(-FLT_MAX, DG__MIN(value, FLT_MAX));
}

/* The frame at which the fade starts, or ends. */
static inline double dg__fade_edge(const dg__fading *fade, bool is_end, float fps)
{
    return fade->fade_frame + ((is_end ? (double)fade->fade_duration : 0) - fade->fade_time) * fps;
}

static inline float dg__faded_weight(const dg__fading *fade, double frame, float fps)
{
    if (fade->fade_duration == 0)
        return fade->weight;
    double along = (fade->fade_time + (frame - fade->fade_frame) / fps) / fade->fade_duration;
    /* The duration is rounded, which must not leave a trace of weight in the frame in which the fade ends. */
    if (along >= 1 - 1e-6)
        return fade->weight;
    return along > 0 ? (float)(fade->fade_from + ((double)fade->weight - fade->fade_from) * along) : fade->fade_from;
}

/* Whether the weight is 0 in every frame. */
static inline bool dg__is_weightless(const dg__fading *fade)
{
    return fade->weight == 0 && (fade->fade_duration == 0 || fade->fade_from == 0);
}

/* fade.c */
/* The fade from the weight that `fade` has in the scene's present frame. */
dg__fading dg__fade_from_now(const dg_scene *scene, const dg__fading *fade, float weight, float seconds);
/* The checks of a call that starts a fade on `item`. */
dg_status dg__check_fade(dg_scene *scene, dg_item item, float weight, float seconds);
float dg__scene_fps(const dg_scene *scene);

#endif
