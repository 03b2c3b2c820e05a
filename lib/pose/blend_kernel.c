/* Blends the inputs of a pack. No slot's result rests on which others share its pack. */
#include "pose/add_lanes.h"

#include <float.h>

/* Weights that were meant to sum to 1 leave the rest nothing. */
#define WHOLE 0.999999F
/* Rotations that lie this near the first, by the cosine between quaternions, leave no doubt which way round to go. */
#define NEAR 0.85F
/* Below the cosine between any two such, so that both ways of blending agree where they meet. */
#define SOFTEST 0.4F

/* Some of a pack's slots, and one run of the inputs that go into them. */
typedef struct slots {
    const dg__blend *blend;
    const dg__pack_tracks *inputs;
    const dg__pack_values *rest; /* what lies below the run */
    uint32_t first;
    uint32_t count;
    const dg__active_input *run;
} slots;

DG__INLINE dg__lanes4 load_values(const dg__pack_values *values, uint32_t first)
{
    return (dg__lanes4){dg__lanes_load(values->floats[0] + first), dg__lanes_load(values->floats[1] + first),
                        dg__lanes_load(values->floats[2] + first), dg__lanes_load(values->floats[3] + first)};
}

DG__INLINE void store_values(dg__pack_values *values, uint32_t first, dg__lanes4 v)
{
    dg__lanes_store(values->floats[0] + first, v.x);
    dg__lanes_store(values->floats[1] + first, v.y);
    dg__lanes_store(values->floats[2] + first, v.z);
    dg__lanes_store(values->floats[3] + first, v.w);
}

/* The weight that the players leave, given theirs. */
DG__INLINE dg__lanes weight_of_rest(dg__lanes total)
{
    return dg__lanes_where(total < WHOLE, 1 - total);
}

DG__INLINE const dg__track_details *details_of(const slots *s, const dg__pack_tracks *tracks)
{
    return &dg__plan_details(s->blend->plan)[tracks->details - 1];
}

/* 0 for a slot without a track. */
DG__INLINE dg__lanes weights_of(const slots *s, uint32_t index)
{
    const dg__pack_tracks *tracks = &s->inputs[s->run[index].input];
    dg__lanes weight = dg__lanes_all(s->run[index].weight);
    return tracks->details != 0 ? dg__lanes_load(details_of(s, tracks)->weights + s->first) * weight
                                : dg__lanes_where(dg__lanes_of_bits(tracks->present, s->first), weight);
}

/* The sample of the `index`th active input, or past those the rest. Gives its weight, and adds that to `*total`. */
static dg__lanes take_sample(const slots *s, uint32_t index, dg__lanes *total, dg__lanes4 *sample)
{
    *sample = load_values(s->rest, s->first);
    if (index == s->count)
        return weight_of_rest(*total);
    const dg__pack_tracks *tracks = &s->inputs[s->run[index].input];
    dg__lanes weight = weights_of(s, index);
    if (tracks->present != 0)
        *sample = dg__lanes4_select(weight > 0, dg__sample_tracks(tracks, s->blend->cursors, s->first), *sample);
    *total += weight;
    return weight;
}

DG__INLINE dg__lanes4 apply(const dg__lanes4 matrix[4], dg__lanes4 v)
{
    return (dg__lanes4){dg__lanes4_dot(matrix[0], v), dg__lanes4_dot(matrix[1], v), dg__lanes4_dot(matrix[2], v),
                        dg__lanes4_dot(matrix[3], v)};
}

/* Turns `start` into the symmetric matrix's main eigenvector, by applying a high power of it. */
static dg__lanes4 main_axis(dg__lanes4 matrix[4], dg__lanes4 start)
{
    enum { SQUARINGS = 6 };
    for (int i = 0; i < SQUARINGS; i++) {
        dg__lanes factor = 1 / (matrix[0].x + matrix[1].y + matrix[2].z + matrix[3].w);
        dg__lanes4 unit[4];
        for (int row = 0; row < 4; row++)
            unit[row] = dg__lanes4_scale(matrix[row], factor);
        for (int row = 0; row < 4; row++)
            matrix[row] = apply(unit, unit[row]);
    }
    return dg__lanes4_normalize(apply(matrix, start));
}

/*
 * Three or more rotations that lie far apart have no one side in common. Each is then put on the side of their mean
 * (Markley and others, "Averaging Quaternions", 2007), which moves smoothly with the weights. One that lies half a turn
 * from the mean fades out, and back in on the other side. That fade narrows to nothing as only two are left.
 */
static __attribute__((noinline)) dg__lanes4 blend_widely(const slots *s)
{
    dg__lanes total = {0}, sum = {0}, heaviest = {0}, second = {0};
    dg__lanes4 moments[4] = {{{0}, {0}, {0}, {0}}}, q, start = moments[0], blended = start;
    for (uint32_t i = 0; i <= s->count; i++) {
        dg__lanes weight = take_sample(s, i, &total, &q);
        const dg__lanes parts[4] = {q.x, q.y, q.z, q.w};
        for (int row = 0; row < 4; row++)
            moments[row] = dg__lanes4_add_scaled(moments[row], q, weight * parts[row]);
        start = dg__lanes4_select(weight > heaviest, q, start);
        second = dg__lanes_max(second, dg__lanes_min(heaviest, weight));
        heaviest = dg__lanes_max(heaviest, weight);
        sum += weight;
    }
    dg__lanes4 mean = main_axis(moments, start);
    dg__lanes softness = dg__lanes_clamp((sum - heaviest - second) / sum * (3 * SOFTEST), 1e-6F, SOFTEST);
    total = (dg__lanes){0};
    for (uint32_t i = 0; i <= s->count; i++) {
        dg__lanes weight = take_sample(s, i, &total, &q);
        blended = dg__lanes4_add_scaled(blended, q,
                                        weight / sum * dg__lanes_clamp(dg__lanes4_dot(mean, q) / softness, -1, 1));
    }
    return blended;
}

/* Puts rotations on the side of `first`, so that their blend goes the short way. Adds those far from it to `*is_wide`.
 */
DG__INLINE dg__lanes4 align(dg__lanes4 sample, dg__lanes4 first, dg__int_lanes is_rotation, dg__int_lanes *is_wide)
{
    dg__lanes cosine = dg__lanes4_dot(first, sample);
    dg__int_lanes sign = (dg__int_lanes)cosine & is_rotation & INT32_MIN;
    *is_wide |= is_rotation & (dg__lanes_abs(cosine) < NEAR);
    return (dg__lanes4){(dg__lanes)((dg__int_lanes)sample.x ^ sign), (dg__lanes)((dg__int_lanes)sample.y ^ sign),
                        (dg__lanes)((dg__int_lanes)sample.z ^ sign), (dg__lanes)((dg__int_lanes)sample.w ^ sign)};
}

/* A step of a running mean. That keeps the bits of samples that are all alike, so a track that holds still wakes
 * nothing. */
DG__INLINE dg__lanes pull(dg__lanes mean, dg__lanes sample, dg__lanes share)
{
    return mean + (sample - mean) * share;
}

/* As what is blended with the players' samples: small enough that no difference overflows. */
DG__INLINE dg__lanes4 bounded_rest(const slots *s)
{
    const float largest = FLT_MAX / 2;
    dg__lanes4 v = load_values(s->rest, s->first);
    return (dg__lanes4){dg__lanes_clamp(v.x, -largest, largest), dg__lanes_clamp(v.y, -largest, largest),
                        dg__lanes_clamp(v.z, -largest, largest), dg__lanes_clamp(v.w, -largest, largest)};
}

DG__INLINE dg__lanes4 finish_rotations(const slots *s, dg__lanes4 mean, dg__int_lanes is_wide)
{
    if (DG__UNLIKELY(dg__lanes_mask(is_wide) != 0))
        mean = dg__lanes4_select(is_wide, blend_widely(s), mean);
    return dg__lanes4_normalize(mean);
}

/* Any pack: each float of each slot has weights of its own. The last of the samples is the rest. */
static __attribute__((noinline)) dg__lanes4 blend_unevenly(const slots *s, const dg__pack *pack)
{
    const dg__blend *blend = s->blend;
    dg__int_lanes is_rotation = dg__lanes_of_bits(pack->rotations, s->first), is_wide = {0}, count = {0};
    dg__lanes means[DG__MAX_TRACK_WIDTH], totals[DG__MAX_TRACK_WIDTH] = {{0}};
    dg__lanes4 rest = load_values(s->rest, s->first), first = rest;
    memcpy(means, &rest, sizeof means);
    for (uint32_t index = 0; index <= s->count; index++) {
        const dg__pack_tracks *tracks = index < s->count ? &s->inputs[s->run[index].input] : NULL;
        if (tracks != NULL && tracks->present == 0)
            continue;
        dg__lanes weights[DG__MAX_TRACK_WIDTH], samples[DG__MAX_TRACK_WIDTH];
#pragma GCC unroll 4
        for (size_t i = 0; i < DG__MAX_TRACK_WIDTH; i++)
            weights[i] = tracks != NULL
                             ? dg__lanes_where(dg__lanes_of_bits(tracks->floats[i], s->first), weights_of(s, index))
                             : dg__lanes_where(totals[i] > 0, weight_of_rest(totals[i]));
        dg__lanes4 sample = tracks != NULL ? dg__sample_tracks(tracks, blend->cursors, s->first) : bounded_rest(s);
        if (pack->rotations != 0) {
            dg__int_lanes counts = is_rotation & (weights[0] > 0);
            first = dg__lanes4_select(count == 0, sample, first);
            sample = align(sample, first, counts, &is_wide);
            count -= counts;
        }
        memcpy(samples, &sample, sizeof samples);
#pragma GCC unroll 4
        for (size_t i = 0; i < DG__MAX_TRACK_WIDTH; i++) {
            dg__lanes pulled = pull(means[i], samples[i], weights[i] / (totals[i] + weights[i]));
            means[i] = dg__lanes_select(weights[i] > 0, dg__lanes_select(totals[i] > 0, pulled, samples[i]), means[i]);
            totals[i] += weights[i];
        }
    }
    dg__lanes4 mean = {means[0], means[1], means[2], means[3]};
    return pack->rotations == 0 ? mean
                                : dg__lanes4_select(count > 0, finish_rotations(s, mean, is_wide & (count > 2)), mean);
}

/* The same arithmetic where all slots have the same weights, as they do when clips were made for one skeleton. */
DG__INLINE dg__lanes4 blend_evenly(const slots *s, const dg__pack *pack, bool is_rotation)
{
    const dg__blend *blend = s->blend;
    const dg__int_lanes all = ~(dg__int_lanes){0};
    dg__lanes4 mean = {{0}, {0}, {0}, {0}}, first = mean;
    dg__int_lanes is_wide = {0};
    float total = 0;
    uint32_t count = 0;
    for (uint32_t index = 0; index <= s->count; index++) {
        bool is_rest = index == s->count;
        const dg__pack_tracks *tracks = is_rest ? NULL : &s->inputs[s->run[index].input];
        if (is_rest ? total >= WHOLE || count == 0 : tracks->present == 0)
            continue;
        float weight = is_rest ? 1 - total : s->run[index].weight;
        dg__lanes4 sample = is_rest ? bounded_rest(s) : dg__sample_tracks(tracks, blend->cursors, s->first);
        total += weight;
        if (count++ == 0) {
            mean = first = sample;
            continue;
        }
        dg__lanes share = dg__lanes_all(weight / total);
        sample = is_rotation ? align(sample, first, all, &is_wide) : sample;
        mean = (dg__lanes4){pull(mean.x, sample.x, share), pull(mean.y, sample.y, share), pull(mean.z, sample.z, share),
                            pull(mean.w, sample.w, share)};
    }
    if (count == 0)
        return load_values(s->rest, s->first);
    if (is_rotation)
        mean = finish_rotations(s, mean, count > 2 ? is_wide & dg__lanes_of_bits(pack->present, s->first) : ~all);
    if ((pack->floats[0] & pack->floats[1] & pack->floats[2] & pack->floats[3]) == UINT8_MAX)
        return mean;
    dg__lanes4 rest = load_values(s->rest, s->first);
    return (dg__lanes4){dg__lanes_select(dg__lanes_of_bits(pack->floats[0], s->first), mean.x, rest.x),
                        dg__lanes_select(dg__lanes_of_bits(pack->floats[1], s->first), mean.y, rest.y),
                        dg__lanes_select(dg__lanes_of_bits(pack->floats[2], s->first), mean.z, rest.z),
                        dg__lanes_select(dg__lanes_of_bits(pack->floats[3], s->first), mean.w, rest.w)};
}

/* Adds each input's difference from its first key. */
static __attribute__((noinline)) dg__lanes4 add_differences(const slots *s, const dg__pack *pack)
{
    dg__lanes4 sum = load_values(s->rest, s->first);
    for (uint32_t index = 0; index < s->count; index++) {
        const dg__pack_tracks *tracks = &s->inputs[s->run[index].input];
        if (tracks->present == 0)
            continue;
        dg__lanes weight = weights_of(s, index);
        dg__lanes4 sample = dg__sample_tracks(tracks, s->blend->cursors, s->first);
        dg__lanes4 origin = load_values(&details_of(s, tracks)->origins, s->first);
        if (tracks->present & ~pack->rotations)
            sum = dg__add_floats(sum, origin, sample, weight, tracks->floats, ~pack->rotations, s->first);
        if (tracks->present & pack->rotations)
            sum = dg__add_rotations(sum, origin, sample, weight,
                                    dg__lanes_of_bits(pack->rotations, s->first) & (weight > 0));
    }
    return sum;
}

/* The last run that hides all below it, so that nothing there need be sampled; or else the first run. */
DG__INLINE const dg__active_input *lowest_shown(const dg__blend *blend, const dg__pack_tracks *inputs)
{
    const dg__active_input *lowest = blend->inputs;
    for (const dg__active_input *run = lowest; run < blend->inputs + blend->active_count; run += run->run_length) {
        float total = 0;
        for (const dg__active_input *each = run; each < run + run->run_length && !run->is_additive; each++)
            total += inputs[each->input].present != 0 && inputs[each->input].is_even ? each->weight : 0;
        lowest = total >= WHOLE ? run : lowest;
    }
    return lowest;
}

static __attribute__((noinline)) void blend_slots(const dg__blend *blend, uint32_t index, uint32_t first,
                                                  dg__lanes4 *result)
{
    const dg__pack *pack = &blend->packs[index];
    const dg__pack_tracks *inputs = &dg__plan_tracks(blend->plan)[(size_t)index * blend->plan->input_count];
    const dg__active_input *end = blend->inputs + blend->active_count;
    slots s = {blend, inputs, &blend->rest[index],
               first, 0,      blend->may_cover ? lowest_shown(blend, inputs) : blend->inputs};
    dg__pack_values below;
    for (*result = load_values(s.rest, first); s.run < end; s.run += s.count) {
        bool is_even = pack->is_uniform, is_empty = true;
        s.count = s.run->run_length;
        for (uint32_t i = 0; i < s.count; i++) {
            is_even &= inputs[s.run[i].input].is_even;
            is_empty &= inputs[s.run[i].input].present == 0;
        }
        if (is_empty)
            continue;
        if (s.run->is_additive)
            *result = add_differences(&s, pack);
        else if (!is_even)
            *result = blend_unevenly(&s, pack);
        else if (pack->rotations & pack->present)
            *result = blend_evenly(&s, pack, true);
        else
            *result = blend_evenly(&s, pack, false);
        if (s.run + s.count == end)
            return;
        store_values(&below, first, *result);
        s.rest = &below;
    }
}

DG__INLINE dg__lanes4 slots_of(const dg__blend *blend, uint32_t pack, uint32_t first)
{
    dg__lanes4 result;
    if (blend->packs[pack].present == 0)
        return load_values(&blend->rest[pack], first);
    blend_slots(blend, pack, first, &result);
    return result;
}

void DG__KERNEL(dg__blend_pack)(const dg__blend *blend, uint32_t pack, dg__pack_values *values)
{
    for (uint32_t first = 0; first < DG__PACK_SLOTS; first += DG__LANES)
        store_values(values, first, slots_of(blend, pack, first));
}

/* The arithmetic is that of dg__matrix_compose. Each result is a row. */
DG__INLINE void compose(dg__lanes4 location, dg__lanes4 rotation, dg__lanes4 scale, dg__lanes4 rows[3])
{
    dg__lanes w = rotation.x, x = rotation.y, y = rotation.z, z = rotation.w, x2 = x + x, y2 = y + y, z2 = z + z;
    dg__lanes xx = x * x2, yy = y * y2, zz = z * z2, xy = x * y2, xz = x * z2, yz = y * z2;
    dg__lanes wx = w * x2, wy = w * y2, wz = w * z2;
    rows[0] = (dg__lanes4){(1 - (yy + zz)) * scale.x, (xy - wz) * scale.y, (xz + wy) * scale.z, location.x};
    rows[1] = (dg__lanes4){(xy + wz) * scale.x, (1 - (xx + zz)) * scale.y, (yz - wx) * scale.z, location.y};
    rows[2] = (dg__lanes4){(xz - wy) * scale.x, (yz + wx) * scale.y, (1 - (xx + yy)) * scale.z, location.z};
}

DG__INLINE void store_group(float *const *matrices, int i, size_t offset, dg__lanes group, dg__int_lanes *differences)
{
    *differences |=
        (dg__int_lanes)group ^ (dg__int_lanes)dg__lanes_load_group((const float *const *)matrices, i, offset);
    dg__lanes_store_group(matrices, i, offset, group);
}

/* Gives a bit for each matrix that kept its bits. */
DG__INLINE uint32_t store_matrices(float *const *matrices, const dg__lanes4 rows[3])
{
    dg__int_lanes differences[4] = {{0}};
#pragma GCC unroll 3
    for (size_t row = 0; row < 3; row++) {
        dg__lanes4 groups = dg__lanes_transpose(rows[row]);
        store_group(matrices, 0, 4 * row, groups.x, &differences[0]);
        store_group(matrices, 1, 4 * row, groups.y, &differences[1]);
        store_group(matrices, 2, 4 * row, groups.z, &differences[2]);
        store_group(matrices, 3, 4 * row, groups.w, &differences[3]);
    }
    dg__lanes4 by_lane = dg__lanes_transpose((dg__lanes4){(dg__lanes)differences[0], (dg__lanes)differences[1],
                                                          (dg__lanes)differences[2], (dg__lanes)differences[3]});
    return dg__lanes_mask(((dg__int_lanes)by_lane.x | (dg__int_lanes)by_lane.y | (dg__int_lanes)by_lane.z |
                           (dg__int_lanes)by_lane.w) == 0);
}

uint32_t DG__KERNEL(dg__blend_transforms)(const dg__blend *blend, uint32_t first, dg_matrix *const *matrices,
                                          dg__pack_values *values)
{
    uint32_t same = 0;
    for (uint32_t lane = 0; lane < DG__PACK_SLOTS; lane += DG__LANES) {
        dg__lanes4 parts[3], rows[3];
#pragma GCC unroll 3
        for (uint32_t i = 0; i < 3; i++) {
            parts[i] = slots_of(blend, first + i, lane);
            if (values != NULL)
                store_values(&values[i], lane, parts[i]);
        }
        float *places[DG__LANES];
#pragma GCC unroll 8
        for (uint32_t i = 0; i < DG__LANES; i++)
            places[i] = (float *)matrices[lane + i];
        compose(parts[0], parts[1], parts[2], rows);
        same |= store_matrices(places, rows) << lane;
    }
    return UINT8_MAX & ~same;
}
