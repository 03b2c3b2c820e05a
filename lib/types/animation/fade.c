#include "types/animation/fade.h"

#include "scene/items.h"

float dg__scene_fps(const dg_scene *scene)
{
    return ((const dg__scene_settings *)dg__settings_of(scene, DG__ROOT))->fps;
}

dg__fading dg__fade_from_now(const dg_scene *scene, const dg__fading *fade, float weight, float seconds)
{
    float fps = dg__scene_fps(scene), from = dg__faded_weight(fade, scene->frame, fps);
    if (seconds == 0 || from == weight)
        return (dg__fading){.weight = weight};
    /* A float cannot hold a large frame number exactly, so `fade_time` compensates for the rounding. */
    float frame = (float)dg__within_floats(scene->frame);
    return (dg__fading){weight, seconds, from, frame, (float)dg__within_floats((frame - scene->frame) / fps)};
}

dg_status dg__check_fade(dg_scene *scene, dg_item item, float weight, float seconds)
{
    if (!isfinite(weight) || !isfinite(seconds))
        return DG__FAIL(scene, DG_EINVAL, item, NULL, "NaN and infinity are not allowed");
    if (weight < 0 || weight > 1)
        return DG__FAIL(scene, DG_ERANGE, item, NULL, "cannot fade to %g: a weight is from 0 to 1", weight);
    return seconds >= 0 ? DG_OK : DG__FAIL(scene, DG_ERANGE, item, NULL, "a fade cannot take %g seconds", seconds);
}
