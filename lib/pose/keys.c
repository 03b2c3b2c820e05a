#include "pose/keys.h"

#include "base/rotation.h"
#include "base/table.h"

/* A key with two terms may be read as if it had four. */
enum { SPARE_TERMS = 2 };

void dg__track_normalize(float rotation[4])
{
    dg_quat unit = dg__quat_of_mode(rotation, DG__QUATERNION);
    memcpy(rotation, (const float[]){unit.w, unit.x, unit.y, unit.z}, 4 * sizeof *rotation);
}

static const float *value_of(const dg__track_source *source, size_t key)
{
    return source->values + (source->interpolation == DG_TRACK_CUBICSPLINE ? 3 * key + 1 : key) * source->width;
}

/* The tangent at `from` of the shorter arc to `to`. Both have unit length. */
static void find_tangent(const float from[4], const float to[4], float tangent[4])
{
    double along = 0, own = 0, across[4], sine = 0;
    for (int i = 0; i < 4; i++) {
        along += (double)from[i] * to[i];
        own += (double)from[i] * from[i];
    }
    for (int i = 0; i < 4; i++) {
        across[i] = (to[i] - along / own * from[i]) * (along < 0 ? -1 : 1);
        sine += across[i] * across[i];
    }
    sine = sqrt(sine);
    for (int i = 0; i < 4 && sine > 0; i++)
        tangent[i] = (float)(across[i] * (atan2(sine, fabs(along)) / sine));
}

static void compile_rotation(const dg__track_source *source, uint32_t key, bool moves, float (*terms)[4])
{
    float next[4];
    dg__track_normalize(memcpy(terms[0], value_of(source, key), sizeof next));
    if (!moves)
        return;
    dg__track_normalize(memcpy(next, value_of(source, key + 1), sizeof next));
    find_tangent(terms[0], next, terms[1]);
}

static void compile_key(const dg__track_source *source, uint32_t key, float (*terms)[4])
{
    bool moves = key + 1 < DG__BUFFER_COUNT(source->times) && source->interpolation != DG_TRACK_STEP;
    if (source->is_rotation && source->interpolation != DG_TRACK_CUBICSPLINE) {
        compile_rotation(source, key, moves, terms);
        return;
    }
    const float *from = value_of(source, key), *to = value_of(source, key + moves);
    for (uint32_t i = 0, at = source->first; i < source->width; i++, at++) {
        terms[0][at] = dg__track_bound(from[i]);
        double rise = (double)dg__track_bound(to[i]) - terms[0][at];
        terms[1][at] = (float)rise;
        if (!moves || source->interpolation != DG_TRACK_CUBICSPLINE)
            continue;
        double span = (double)source->times[key + 1] - source->times[key];
        double out = span * from[source->width + i], in = span * (to - source->width)[i];
        terms[1][at] = dg__track_bound(out);
        terms[2][at] = dg__track_bound(3 * rise - 2 * out - in);
        terms[3][at] = dg__track_bound(out + in - 2 * rise);
    }
}

/* Exporters key every property of every joint, and most of those never move. */
static bool holds_still(const dg__track_source *source)
{
    bool is_cubic = source->interpolation == DG_TRACK_CUBICSPLINE;
    for (uint32_t key = 0; key < DG__BUFFER_COUNT(source->times); key++) {
        const float *value = value_of(source, key);
        if (!dg__same_bits(value, value_of(source, 0), source->width * sizeof *value))
            return false;
        for (uint32_t i = 0; is_cubic && i < source->width; i++)
            if ((value - source->width)[i] != 0 || value[source->width + i] != 0)
                return false;
    }
    return true;
}

static void finish_keys(void *data)
{
    const dg__keys *keys = data;
    dg__buffer_release(keys->source.times);
    dg__buffer_release(keys->source.values);
    dg__buffer_release(keys->curves);
}

static bool is_same_source(const dg__track_source *a, const dg__track_source *b)
{
    return a->times == b->times && a->values == b->values && a->interpolation == b->interpolation &&
           a->first == b->first && a->width == b->width && a->is_rotation == b->is_rotation;
}

dg_status dg__keys_provide(dg__heap *heap, const dg__track_source *source, const dg__keys **keys)
{
    if (*keys != NULL && is_same_source(&(*keys)->source, source))
        return DG_OK;
    uint32_t count = holds_still(source) ? 1 : DG__BUFFER_COUNT(source->times);
    size_t stride = dg__terms_in_key(source->interpolation);
    dg__keys *made =
        dg__buffer_new_record(heap, sizeof *made + (count * stride + SPARE_TERMS) * sizeof *made->terms, finish_keys);
    if (made == NULL)
        return DG_ENOMEM;
    made->source = *source;
    dg__buffer_retain(source->times);
    dg__buffer_retain(source->values);
    made->count = count;
    for (uint32_t key = 0; key < count; key++)
        compile_key(source, key, made->terms + key * stride);
    made->times_hash = dg__hash_words(source->times, dg__buffer_bytes(source->times), stride);
    made->hash = dg__hash_words(made->terms, count * stride * sizeof *made->terms, made->times_hash);
    dg__buffer_release(*keys);
    *keys = made;
    return DG_OK;
}

dg__keys *dg__keys_of_curves(dg__heap *heap, const dg__track_source *source, const void *curves)
{
    size_t terms = dg__terms_in_key(DG_TRACK_CUBICSPLINE);
    dg__keys *made = dg__buffer_new_record(heap, sizeof *made + terms * sizeof *made->terms, finish_keys);
    if (made != NULL) {
        made->source = *source;
        made->curves = dg__buffer_retain(curves);
    }
    return made;
}
