#include "types/animation/clip_keys.h"

#include "base/rotation.h"

#include <float.h>

void dg__track_normalize(float rotation[4])
{
    dg_quat unit = dg__quat_of_mode(rotation, DG__QUATERNION);
    memcpy(rotation, (const float[]){unit.w, unit.x, unit.y, unit.z}, 4 * sizeof *rotation);
}

/* The last key that is not after `time`, which lies from the first key up to, but not at, the last. */
static uint32_t find_key(dg__track_keys *keys, float time)
{
    const float *times = keys->times;
    uint32_t low = 0, high = keys->count - 1, hint = keys->hint;
    if (times[hint] <= time) {
        low = hint;
        if (hint + 2 < high && time < times[hint + 2])
            high = hint + 2;
    }
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return keys->hint = low;
}

static const float *value_of(const dg__track_keys *keys, size_t key)
{
    return keys->values + (keys->interpolation == DG_TRACK_CUBICSPLINE ? 3 * key + 1 : key) * keys->width;
}

static void slerp(const float *first, const float *second, float along, float *value)
{
    /* From here on a chord strays from its arc by less than a float can show. */
    const float nearly_parallel = 0.99995F;
    float from[4], to[4], shares[2] = {1 - along, along};
    dg__track_normalize(memcpy(from, first, sizeof from));
    dg__track_normalize(memcpy(to, second, sizeof to));
    float cosine = dg__track_dot(from, to);
    if (fabsf(cosine) < nearly_parallel) {
        /* Both should be divided by the angle's sine, which normalising does. */
        float angle = acosf(fabsf(cosine));
        shares[0] = sinf(shares[0] * angle);
        shares[1] = sinf(shares[1] * angle);
    }
    for (int i = 0; i < 4; i++)
        value[i] = shares[0] * from[i] + copysignf(shares[1], cosine) * to[i];
    float scale = 1 / sqrtf(dg__track_dot(value, value));
    for (int i = 0; i < 4; i++)
        value[i] *= scale;
}

/* Both curves are written from the first key's value on, so that a track that holds still keeps its bits. */
static void interpolate(const dg__track_keys *keys, uint32_t key, float time, float *value)
{
    const float *from = value_of(keys, key), *to = value_of(keys, key + 1);
    uint32_t width = keys->width;
    double span = (double)keys->times[key + 1] - keys->times[key], t = ((double)time - keys->times[key]) / span;
    if (keys->interpolation == DG_TRACK_CUBICSPLINE) {
        const float *slope_out = from + width, *slope_in = to - width;
        double rise = t * t * (3 - 2 * t), out = span * t * (t - 1) * (t - 1), in = span * t * t * (t - 1);
        for (uint32_t i = 0; i < width; i++) {
            double sum = from[i] + rise * ((double)to[i] - from[i]) + out * slope_out[i] + in * slope_in[i];
            value[i] = (float)DG__MAX(-FLT_MAX, DG__MIN(sum, FLT_MAX));
        }
    } else if (keys->is_rotation && !dg__same_bits(from, to, 4 * sizeof *from)) {
        slerp(from, to, (float)t, value);
    } else {
        for (uint32_t i = 0; i < width; i++)
            value[i] = (float)(from[i] + t * ((double)to[i] - from[i]));
    }
}

void dg__track_sample(dg__track_keys *keys, float time, float *value)
{
    uint32_t last = keys->count - 1;
    bool is_inside = time >= keys->times[0] && time < keys->times[last];
    uint32_t key = is_inside ? find_key(keys, time) : time < keys->times[0] ? 0 : last;
    if (is_inside && keys->interpolation != DG_TRACK_STEP)
        interpolate(keys, key, time, value);
    else
        memcpy(value, value_of(keys, key), keys->width * sizeof *value);
    if (keys->is_rotation)
        dg__track_normalize(value);
}
