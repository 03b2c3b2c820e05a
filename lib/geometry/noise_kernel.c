/* Perlin's improved noise ("Improving Noise", 2002) with hashed lattice points, and the fractals that are made of it.
 */
#include "geometry/noise_lanes.h"

void DG__KERNEL(dg__hash_pairs)(const int32_t *a, const int32_t *b, uint32_t width, uint32_t count, void *hashes)
{
    for (uint32_t first = 0; first < count; first += DG__LANES) {
        dg__batch batch = dg__batch_at(first, count);
        dg__bit_lanes words[4] = {(dg__bit_lanes)dg__batch_load(batch, a), (dg__bit_lanes)dg__batch_load(batch, b)};
        dg__lanes made[3];
        if (width == 1) {
            made[0] = (dg__lanes)dg__lanes_lookup3(words, 2);
            dg__batch_store(batch, hashes, made, 1);
            continue;
        }
        for (uint32_t k = 0; k < 3; k++, words[2] += 1)
            made[k] = (dg__lanes)dg__lanes_lookup3(words, 3);
        dg__batch_store(batch, hashes, made, 3);
    }
}

/* `x`, negated where that bit of the hash is set. */
DG__INLINE dg__lanes signed_by(dg__lanes x, dg__bit_lanes hash, int bit)
{
    return (dg__lanes)((dg__bit_lanes)x ^ (hash >> bit << 31));
}

/* The dot product of `p` with the gradient that a hash picks. Those of three and four dimensions are Perlin's. */
DG__INLINE dg__lanes slope(dg__bit_lanes hash, const dg__lanes p[4], uint32_t dimensions)
{
    dg__int_lanes pick = (dg__int_lanes)hash & (dimensions == 4 ? 31 : dimensions == 3 ? 15 : 7);
    if (dimensions == 1)
        return signed_by(__builtin_convertvector(pick + 1, dg__lanes) * p[0], hash, 3);
    if (dimensions == 2)
        return signed_by(dg__lanes_select(pick < 4, p[0], p[1]), hash, 0) +
               signed_by(2 * dg__lanes_select(pick < 4, p[1], p[0]), hash, 1);
    if (dimensions == 3)
        return signed_by(dg__lanes_select(pick < 8, p[0], p[1]), hash, 0) +
               signed_by(dg__lanes_select(pick < 4, p[1], dg__lanes_select((pick & 13) == 12, p[0], p[2])), hash, 1);
    return signed_by(dg__lanes_select(pick < 24, p[0], p[1]), hash, 0) +
           signed_by(dg__lanes_select(pick < 16, p[1], p[2]), hash, 1) +
           signed_by(dg__lanes_select(pick < 8, p[2], p[3]), hash, 2);
}

#define PERIOD 100000.0F

/*
 * The noise repeats far from the origin. From ten periods on, floats have so few fractions left that many would be on
 * the lattice, where the noise is 0, so they move by half a cell.
 */
static dg__lanes wrap(dg__lanes x)
{
    for (int i = 0; i < DG__LANES; i++)
        if (!(fabsf(x[i]) < PERIOD))
            x[i] = isfinite(x[i]) ? fmodf(x[i], PERIOD) + (fabsf(x[i]) >= 10 * PERIOD ? 0.5F : 0) : 0;
    return x;
}

/* From about -1 to 1. */
DG__INLINE dg__lanes perlin(const dg__lane_point *p, uint32_t dimensions)
{
    static const float amplitudes[] = {0.25F, 0.6616F, 0.982F, 0.8344F};
    dg__bit_lanes cell[4];
    dg__lanes within[4], fade[4], corners[16];
    DG__EACH_AXIS (axis, dimensions) {
        dg__lanes x = p->axes[axis];
        if (DG__UNLIKELY(dg__lanes_mask(~(dg__lanes_abs(x) < PERIOD)) != 0))
            x = wrap(x);
        dg__lanes whole = dg__lanes_floor(x), t = x - whole;
        cell[axis] = (dg__bit_lanes) __builtin_convertvector(whole, dg__int_lanes);
        within[axis] = t;
        fade[axis] = t * t * t * (t * (t * 6 - 15) + 10);
    }
    uint32_t corner_count = 1U << dimensions;
#pragma GCC unroll 16
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        dg__bit_lanes words[4] = {0};
        dg__lanes from_corner[4] = {0};
        DG__EACH_AXIS (axis, dimensions) {
            words[axis] = cell[axis] + (corner >> axis & 1);
            from_corner[axis] = within[axis] - (float)(corner >> axis & 1);
        }
        corners[corner] = slope(dg__lanes_lookup3(words, dimensions), from_corner, dimensions);
    }
    DG__EACH_AXIS (axis, dimensions) {
#pragma GCC unroll 8
        for (size_t i = 0, pairs = corner_count / 2 >> axis; i < pairs; i++)
            corners[i] = dg__lanes_mix(corners[2 * i], corners[2 * i + 1], fade[axis]);
    }
    return corners[0] * amplitudes[dimensions - 1];
}

static dg__lanes noise_at(const dg__lane_point *p, uint32_t dimensions)
{
    return dimensions == 1   ? perlin(p, 1)
           : dimensions == 2 ? perlin(p, 2)
           : dimensions == 3 ? perlin(p, 3)
                             : perlin(p, 4);
}

/* The settings of one batch. */
typedef struct octaves {
    const dg__noise *noise;
    dg__lanes detail, roughness, lacunarity, offset, gain;
} octaves;

/* Fractional Brownian motion: the plain sum of the octaves. */
static dg__lanes add_octaves(const octaves *o, dg__lane_point p)
{
    dg__lanes result = {0}, sum = {0}, greatest = {0}, amplitude = dg__lanes_all(1), frequency = amplitude;
    for (uint32_t octave = 0;; octave++) {
        dg__lanes share = dg__octave_share(o->detail, octave);
        if (dg__lanes_mask(share > 0) == 0)
            return result;
        dg__lane_point scaled = dg__lane_point_scale(p, frequency);
        sum += noise_at(&scaled, o->noise->fractal.dimensions) * amplitude;
        greatest += amplitude;
        dg__lanes with_octave = o->noise->fractal.normalize ? 0.5F * sum / greatest + 0.5F : sum;
        result = dg__lanes_select(share > 0, dg__lanes_mix(result, with_octave, share), result);
        amplitude *= o->roughness;
        frequency *= o->lacunarity;
    }
}

/* The fractals in which what the octaves have given so far sets the `weight` of the next. */
static dg__lanes cascade_octaves(const octaves *o, dg__lane_point p)
{
    uint32_t type = o->noise->type;
    dg__lanes amplitude = dg__lanes_all(1), weight = amplitude, result = dg__lanes_all(type == DG__MULTIFRACTAL);
    dg__int_lanes goes_on = weight > 0;
    for (uint32_t octave = 0;; octave++) {
        dg__lanes share = dg__octave_share(o->detail, octave), step;
        goes_on &= type == DG__RIDGED_MULTIFRACTAL ? o->detail >= (float)octave : share > 0;
        if (dg__lanes_mask(goes_on) == 0)
            return result;
        dg__lanes signal = noise_at(&p, o->noise->fractal.dimensions);
        if (type == DG__MULTIFRACTAL) {
            step = result * signal * amplitude;
        } else if (type == DG__HETERO_TERRAIN) {
            step = (signal + o->offset) * amplitude * (octave == 0 ? weight : result);
        } else if (type == DG__HYBRID_MULTIFRACTAL) {
            step = weight * (signal + o->offset) * amplitude;
            weight = dg__lanes_min(step * o->gain, dg__lanes_all(1));
        } else {
            signal = o->offset - dg__lanes_abs(signal);
            signal = signal * signal * weight;
            step = signal * amplitude;
            weight = dg__lanes_clamp(signal * o->gain, 0, 1);
        }
        result = dg__lanes_select(goes_on, result + share * step, result);
        if (type == DG__HYBRID_MULTIFRACTAL)
            goes_on &= weight > 0.001F;
        amplitude *= o->roughness;
        p = dg__lane_point_scale(p, o->lacunarity);
    }
}

static dg__lanes fractal_at(const octaves *o, dg__lane_point p)
{
    return o->noise->type == DG__FBM ? add_octaves(o, p) : cascade_octaves(o, p);
}

/* Further noises are the same one, moved by 100 to 200 along each axis. */
static void find_shift(uint32_t number, uint32_t dimensions, float shift[4])
{
    for (uint32_t axis = 0; axis < 4; axis++) {
        const float key[] = {(float)number, (float)axis};
        shift[axis] = 100 + 100 * dg__hash_fraction(dimensions == 1 ? dg__hash_bits(key, 1) : dg__hash_bits(key, 2));
    }
}

static dg__lane_point shifted(dg__lane_point p, const float shift[4])
{
    DG__EACH_AXIS (axis, 4)
        p.axes[axis] += shift[axis];
    return p;
}

void DG__KERNEL(dg__perlin_noise)(const dg__noise *noise, uint32_t count)
{
    /* One for the distortion of each axis, and then for green and for blue. */
    float shifts[6][4];
    uint32_t dimensions = noise->fractal.dimensions;
    for (uint32_t i = 0; i < DG__LENGTH(shifts); i++)
        find_shift(i, dimensions, shifts[i]);
    for (uint32_t first = 0; first < count; first += DG__LANES) {
        dg__batch batch = dg__batch_at(first, count);
        dg__lanes roughness = dg__batch_load(batch, noise->fractal.roughness);
        const octaves o = {noise,
                           dg__batch_detail(batch, &noise->fractal, 0),
                           noise->takes_negative_roughness ? roughness : dg__lanes_where(roughness > 0, roughness),
                           dg__batch_load(batch, noise->fractal.lacunarity),
                           dg__batch_load(batch, noise->offset),
                           dg__batch_load(batch, noise->gain)};
        dg__lane_point given = dg__batch_points(batch, &noise->fractal), p = given;
        dg__lanes distortion = dg__batch_load(batch, noise->distortion);
        for (uint32_t axis = 0; axis < dimensions && dg__lanes_mask(distortion != 0) != 0; axis++) {
            dg__lane_point other = shifted(given, shifts[axis]);
            p.axes[axis] = dg__lanes_select(distortion != 0, p.axes[axis] + noise_at(&other, dimensions) * distortion,
                                            p.axes[axis]);
        }
        dg__lanes color[4] = {fractal_at(&o, p), [3] = dg__lanes_all(1)};
        for (uint32_t channel = 1; noise->colors != NULL && channel < 3; channel++)
            color[channel] = fractal_at(&o, shifted(p, shifts[dimensions + channel - 1]));
        dg__batch_store(batch, noise->values, color, 1);
        dg__batch_store(batch, noise->colors, color, 4);
    }
}
