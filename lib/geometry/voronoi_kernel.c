/*
 * Worley's cellular noise ("A Cellular Texture Basis Function", 1996) with one *site* in each cell of the unit lattice.
 * The smooth minimum and the distance to an edge follow Inigo Quilez's articles "Smooth Voronoi" and "Voronoi Edges".
 */
#include "geometry/noise_lanes.h"

#include <float.h>

/* A cell near to a sample's own is named by a *step*: four bits for each axis, which hold its offset plus this. */
enum { STEP_BIAS = 2, NO_STEP = 0x2222 };

/* One octave of one batch. Positions are measured from the corner of the sample's cell. */
typedef struct search {
    uint32_t metric;
    dg__lanes randomness, smoothness, exponent;
    dg__lane_point corner, sample;
    dg__bit_lanes cell[4];
} search;

typedef struct feature {
    dg__lanes distance;
    dg__lane_point color, position;
} feature;

DG__INLINE dg__int_lanes steps_all(int32_t step)
{
    return step + (dg__int_lanes){0};
}

DG__INLINE dg__int_lanes steps_select(dg__int_lanes condition, dg__int_lanes yes, dg__int_lanes no)
{
    return (yes & condition) | (no & ~condition);
}

/* Counts through the cells within `reach`, with X fastest. Past the last, it gives a step of `dimensions` + 1 digits.
 */
DG__INLINE int32_t next_step(int32_t step, int32_t reach, uint32_t dimensions)
{
    step++;
    for (uint32_t axis = 0; axis < dimensions && (step >> 4 * axis & 15) > STEP_BIAS + reach; axis++)
        step += (16 - (2 * reach + 1)) << 4 * axis;
    return step;
}

#define EACH_STEP(step, reach, dimensions)                                                                             \
    for (int32_t step = (NO_STEP - 0x1111 * (reach)) & ((1 << 4 * (dimensions)) - 1); (step) >> 4 * (dimensions) == 0; \
         (step) = next_step(step, reach, dimensions))

DG__INLINE dg__int_lanes offset_of(dg__int_lanes steps, uint32_t axis)
{
    return (steps >> 4 * axis & 15) - STEP_BIAS;
}

/*
 * The hashes pcg2d, pcg3d and pcg4d of Jarzynski and Olano ("Hash Functions for GPU Rendering", 2020), as fractions.
 * Blender's numbers come of a shift that keeps the sign, and of no shift after the second round.
 */
DG__INLINE dg__lane_point pcg(dg__bit_lanes v[4], uint32_t count)
{
    enum { MULTIPLIER = 1664525, INCREMENT = 1013904223 };
    static const uint8_t factors[2][4][2] = {{{1, 2}, {2, 0}, {0, 1}}, {{1, 3}, {2, 0}, {0, 1}, {1, 2}}};
    dg__lane_point fractions = {0};
    DG__EACH_AXIS (i, count)
        v[i] = v[i] * (uint32_t)MULTIPLIER + (uint32_t)INCREMENT;
    DG__EACH_AXIS (round, 2) {
        DG__EACH_AXIS (i, round * count)
            v[i] ^= (dg__bit_lanes)((dg__int_lanes)v[i] >> 16);
        DG__EACH_AXIS (i, count)
            v[i] += count == 2 ? v[i == 0] * (uint32_t)MULTIPLIER
                               : v[factors[count == 4][i][0]] * v[factors[count == 4][i][1]];
    }
    DG__EACH_AXIS (i, count)
        fractions.axes[i] = __builtin_convertvector((dg__int_lanes)v[i] & INT32_MAX, dg__lanes) * 0x1p-31F;
    return fractions;
}

/* The first `count` random numbers of a cell. On a line they are hashes of its coordinate as a float. */
DG__INLINE dg__lane_point random_of(const search *s, dg__int_lanes steps, uint32_t dimensions, uint32_t count)
{
    dg__bit_lanes words[4] = {0};
    dg__lane_point fractions = {0};
    if (dimensions > 1) {
        DG__EACH_AXIS (axis, dimensions)
            words[axis] = s->cell[axis] + (dg__bit_lanes)offset_of(steps, axis);
        return pcg(words, DG__MAX(dimensions, count));
    }
    words[0] = (dg__bit_lanes)(s->corner.axes[0] + __builtin_convertvector(offset_of(steps, 0), dg__lanes));
    for (uint32_t i = 0; i < count; i++) {
        words[1] = (dg__bit_lanes)dg__lanes_all((float)i);
        fractions.axes[i] = __builtin_convertvector(dg__lanes_lookup3(words, i == 0 ? 1 : 2), dg__lanes) * 0x1p-32F;
    }
    return fractions;
}

DG__INLINE dg__lane_point site_in(const search *s, dg__int_lanes steps, uint32_t dimensions)
{
    dg__lane_point site = random_of(s, steps, dimensions, dimensions);
    DG__EACH_AXIS (axis, dimensions)
        site.axes[axis] = __builtin_convertvector(offset_of(steps, axis), dg__lanes) + site.axes[axis] * s->randomness;
    return site;
}

/* For the site that a search has chosen, so that the loops alone are specialised for their dimensions. */
static dg__lane_point chosen_site(const search *s, dg__int_lanes steps, uint32_t dimensions)
{
    return dimensions == 1   ? site_in(s, steps, 1)
           : dimensions == 2 ? site_in(s, steps, 2)
           : dimensions == 3 ? site_in(s, steps, 3)
                             : site_in(s, steps, 4);
}

static dg__lane_point color_of(const search *s, dg__int_lanes steps, uint32_t dimensions)
{
    return dimensions == 1   ? random_of(s, steps, 1, 3)
           : dimensions == 2 ? random_of(s, steps, 2, 3)
           : dimensions == 3 ? random_of(s, steps, 3, 3)
                             : random_of(s, steps, 4, 3);
}

DG__INLINE dg__lane_point difference(dg__lane_point a, dg__lane_point b)
{
    DG__EACH_AXIS (axis, 4)
        a.axes[axis] -= b.axes[axis];
    return a;
}

DG__INLINE dg__lanes dot(dg__lane_point a, dg__lane_point b, uint32_t dimensions)
{
    dg__lanes sum = a.axes[0] * b.axes[0];
    DG__EACH_AXIS (axis, dimensions - 1)
        sum += a.axes[axis + 1] * b.axes[axis + 1];
    return sum;
}

static dg__lanes power(dg__lanes base, dg__lanes exponent)
{
    for (int i = 0; i < DG__LANES; i++)
        base[i] = powf(base[i], exponent[i]);
    return base;
}

/* A length by the metric, but squared if that is Euclidean, which is enough to compare. */
DG__INLINE dg__lanes rank_of(const search *s, dg__lane_point v, uint32_t dimensions)
{
    dg__lanes sum = {0};
    if (s->metric == DG__EUCLIDEAN)
        return dot(v, v, dimensions);
    DG__EACH_AXIS (axis, dimensions) {
        dg__lanes along = dg__lanes_abs(v.axes[axis]);
        sum = s->metric == DG__CHEBYCHEV ? dg__lanes_max(sum, along)
                                         : sum + (s->metric == DG__MINKOWSKI ? power(along, s->exponent) : along);
    }
    return s->metric == DG__MINKOWSKI ? power(sum, 1 / s->exponent) : sum;
}

DG__INLINE dg__lanes length_of_rank(const search *s, dg__lanes rank)
{
    return s->metric == DG__EUCLIDEAN ? dg__lanes_sqrt(rank) : rank;
}

typedef struct nearest {
    dg__lanes rank;
    dg__int_lanes steps;
} nearest;

/* The site that is nearest to the sample, or the second nearest. */
DG__INLINE nearest find_nearest(const search *s, bool is_second, uint32_t dimensions)
{
    nearest best = {dg__lanes_all(FLT_MAX), steps_all(NO_STEP)}, second = best;
    EACH_STEP (step, 1, dimensions) {
        dg__int_lanes steps = steps_all(step);
        dg__lanes rank = rank_of(s, difference(site_in(s, steps, dimensions), s->sample), dimensions);
        if (is_second) {
            second.steps =
                steps_select(rank < best.rank, best.steps, steps_select(rank < second.rank, steps, second.steps));
            second.rank = dg__lanes_select(rank < best.rank, best.rank, dg__lanes_min(rank, second.rank));
        }
        best = (nearest){dg__lanes_min(rank, best.rank), steps_select(rank < best.rank, steps, best.steps)};
    }
    return is_second ? second : best;
}

static nearest nearest_site(const search *s, bool is_second, uint32_t dimensions)
{
    return dimensions == 1   ? find_nearest(s, is_second, 1)
           : dimensions == 2 ? find_nearest(s, is_second, 2)
           : dimensions == 3 ? find_nearest(s, is_second, 3)
                             : find_nearest(s, is_second, 4);
}

static feature sharp_feature(const search *s, bool is_second, bool has_site, uint32_t dimensions)
{
    nearest found = nearest_site(s, is_second, dimensions);
    feature made = {.distance = length_of_rank(s, found.rank)};
    if (has_site) {
        made.color = color_of(s, found.steps, dimensions);
        made.position = chosen_site(s, found.steps, dimensions);
    }
    return made;
}

/* A polynomial smooth minimum over the sites within two cells, which blends their colours and positions too. */
static feature smooth_feature(const search *s, bool has_site, uint32_t dimensions)
{
    feature made = {0};
    bool is_first = true;
    EACH_STEP (step, 2, dimensions) {
        dg__lane_point site = chosen_site(s, steps_all(step), dimensions);
        dg__lanes distance = length_of_rank(s, rank_of(s, difference(site, s->sample), dimensions));
        dg__lanes t = dg__lanes_clamp(0.5F + 0.5F * (made.distance - distance) / s->smoothness, 0, 1);
        t = is_first ? dg__lanes_all(1) : t * t * (3 - 2 * t);
        is_first = false;
        dg__int_lanes counts = t > 0;
        if (dg__lanes_mask(counts) == 0)
            continue;
        dg__lanes dip = s->smoothness * t * (1 - t);
        made.distance = dg__lanes_select(counts, dg__lanes_mix(made.distance, distance, t) - dip, made.distance);
        if (!has_site)
            continue;
        dg__lane_point color = color_of(s, steps_all(step), dimensions);
        dip /= 1 + 3 * s->smoothness;
        DG__EACH_AXIS (i, 4) {
            dg__lanes *channel = &made.color.axes[i], *along = &made.position.axes[i];
            *channel = dg__lanes_select(counts, dg__lanes_mix(*channel, color.axes[i], t) - dip, *channel);
            *along = dg__lanes_select(counts, dg__lanes_mix(*along, site.axes[i], t) - dip, *along);
        }
    }
    return made;
}

/* The least distance to a plane halfway between the nearest site and another. On a line, the cell's own site serves. */
static dg__lanes distance_to_edge(const search *s, uint32_t dimensions)
{
    dg__int_lanes own = dimensions == 1 ? steps_all(NO_STEP) : nearest_site(s, false, dimensions).steps;
    dg__lane_point to_own = difference(chosen_site(s, own, dimensions), s->sample);
    dg__lanes least = dg__lanes_all(FLT_MAX);
    EACH_STEP (step, 1, dimensions) {
        dg__lane_point to_other = difference(chosen_site(s, steps_all(step), dimensions), s->sample);
        dg__lane_point across = difference(to_other, to_own);
        dg__lanes squared = dot(across, across, dimensions);
        dg__lanes distance = (dot(to_own, across, dimensions) + squared / 2) / dg__lanes_sqrt(squared);
        dg__int_lanes is_other = squared > 0.0001F;
        if (dimensions == 1) {
            distance = dg__lanes_abs(to_own.axes[0] + to_other.axes[0]) / 2;
            is_other = steps_all(step) != STEP_BIAS;
        }
        least = dg__lanes_select(is_other, dg__lanes_min(distance, least), least);
    }
    return least;
}

/* Half the distance from the nearest site to its own nearest neighbour. */
static dg__lanes sphere_radius(const search *s, uint32_t dimensions)
{
    dg__int_lanes own = nearest_site(s, false, dimensions).steps;
    dg__lane_point centre = chosen_site(s, own, dimensions);
    dg__lanes least = dg__lanes_all(FLT_MAX);
    int32_t no_step = NO_STEP & ((1 << 4 * dimensions) - 1);
    EACH_STEP (step, 1, dimensions) {
        dg__lane_point across = difference(chosen_site(s, own + (step - no_step), dimensions), centre);
        if (step != no_step)
            least = dg__lanes_min(dot(across, across, dimensions), least);
    }
    return dg__lanes_sqrt(least) / 2;
}

static void place(search *s, dg__lane_point p)
{
    DG__EACH_AXIS (axis, 4) {
        dg__lanes x = dg__lanes_where(dg__lanes_abs(p.axes[axis]) <= FLT_MAX, p.axes[axis]), whole = dg__lanes_floor(x);
        s->corner.axes[axis] = whole;
        s->sample.axes[axis] = x - whole;
        whole = dg__lanes_select(dg__lanes_abs(whole) < 0x1p31F, whole, dg__lanes_all(-0x1p31F));
        s->cell[axis] = (dg__bit_lanes) __builtin_convertvector(whole, dg__int_lanes);
    }
}

static feature feature_select(dg__int_lanes condition, feature yes, const feature *no)
{
    yes.distance = dg__lanes_select(condition, yes.distance, no->distance);
    DG__EACH_AXIS (i, 4) {
        yes.color.axes[i] = dg__lanes_select(condition, yes.color.axes[i], no->color.axes[i]);
        yes.position.axes[i] = dg__lanes_select(condition, yes.position.axes[i], no->position.axes[i]);
    }
    return yes;
}

static feature find_feature(const dg__voronoi *voronoi, const search *s)
{
    uint32_t dimensions = voronoi->fractal.dimensions;
    bool has_site = voronoi->colors != NULL || voronoi->positions != NULL || voronoi->w != NULL;
    if (voronoi->feature == DG__DISTANCE_TO_EDGE)
        return (feature){.distance = distance_to_edge(s, dimensions)};
    feature made = {0};
    dg__int_lanes is_smooth = s->smoothness > 0;
    if (dg__lanes_mask(~is_smooth) != 0)
        made = sharp_feature(s, voronoi->feature == DG__F2, has_site, dimensions);
    return dg__lanes_mask(is_smooth) != 0 ? feature_select(is_smooth, smooth_feature(s, has_site, dimensions), &made)
                                          : made;
}

/* What the distances of one octave are divided by to normalise them. */
static dg__lanes greatest_distance(const dg__voronoi *voronoi, const search *s)
{
    dg__lanes side = 0.5F + 0.5F * s->randomness;
    if (voronoi->feature == DG__DISTANCE_TO_EDGE)
        return side;
    dg__lanes rank = rank_of(s, (dg__lane_point){{side, side, side, side}}, voronoi->fractal.dimensions);
    return length_of_rank(s, rank) * (voronoi->feature == DG__F2 ? 2.0F : 1.0F);
}

/* Distances and colours add up. Positions, and distances to edges, move towards those of each finer octave. */
static feature add_octaves(const dg__voronoi *voronoi, dg__batch batch, search *s, dg__lane_point p)
{
    const dg__fractal *fractal = &voronoi->fractal;
    dg__lanes roughness = dg__batch_load(batch, fractal->roughness);
    /* A detail from 0 down to -1 fades out even the first octave. Without roughness, that octave is all or nothing. */
    dg__lanes detail = dg__batch_detail(batch, fractal, -1);
    detail = dg__lanes_where((roughness != 0) | (detail == -1), detail);
    bool is_edge = voronoi->feature == DG__DISTANCE_TO_EDGE;
    dg__lanes amplitude = dg__lanes_all(1), frequency = amplitude, total = dg__lanes_all(is_edge);
    feature sum = {.distance = dg__lanes_all(is_edge ? 8 : 0)};
    for (uint32_t octave = 0;; octave++) {
        dg__lanes share = dg__octave_share(detail, octave), weight = share * amplitude;
        if (dg__lanes_mask(share > 0) == 0)
            break;
        place(s, dg__lane_point_scale(p, frequency));
        feature next = find_feature(voronoi, s);
        next.distance =
            is_edge ? dg__lanes_mix(sum.distance, dg__lanes_min(next.distance / frequency, sum.distance), weight)
                    : sum.distance + next.distance * weight;
        if (is_edge) /* a negative weight would raise it, which only a whole octave may do */
            next.distance = dg__lanes_select(share < 1, dg__lanes_min(next.distance, sum.distance), next.distance);
        DG__EACH_AXIS (i, 4) {
            next.color.axes[i] = sum.color.axes[i] + next.color.axes[i] * weight;
            next.position.axes[i] =
                dg__lanes_mix(sum.position.axes[i], (s->corner.axes[i] + next.position.axes[i]) / frequency, weight);
        }
        sum = feature_select(share > 0, next, &sum);
        total =
            dg__lanes_select(share > 0, is_edge ? dg__lanes_mix(total, 1 / frequency, weight) : total + weight, total);
        amplitude *= roughness;
        frequency *= dg__batch_load(batch, fractal->lacunarity);
    }
    if (fractal->normalize) {
        sum.distance /= total * greatest_distance(voronoi, s);
        sum.color = dg__lane_point_scale(sum.color, 1 / total);
    }
    return sum;
}

void DG__KERNEL(dg__voronoi_noise)(const dg__voronoi *voronoi, uint32_t count)
{
    uint32_t dimensions = voronoi->fractal.dimensions;
    /* On a line all metrics are the same, and this one is the cheapest. */
    search s = {.metric = dimensions == 1                            ? DG__MANHATTAN
                          : voronoi->feature >= DG__DISTANCE_TO_EDGE ? DG__EUCLIDEAN
                                                                     : voronoi->metric};
    for (uint32_t first = 0; first < count; first += DG__LANES) {
        dg__batch batch = dg__batch_at(first, count);
        dg__lane_point p = dg__batch_points(batch, &voronoi->fractal), position = {0};
        s.randomness = dg__lanes_clamp(dg__batch_load(batch, voronoi->randomness), 0, 1);
        s.exponent = dg__batch_load(batch, voronoi->exponent);
        if (voronoi->feature == DG__SMOOTH_F1)
            s.smoothness = dg__lanes_clamp(dg__batch_load(batch, voronoi->smoothness) / 2, 0, 0.5F);
        feature made = {0};
        if (voronoi->feature == DG__N_SPHERE_RADIUS) {
            place(&s, p);
            made.distance = sphere_radius(&s, dimensions);
        } else {
            made = add_octaves(voronoi, batch, &s, p);
        }
        dg__lanes scale = dg__batch_load(batch, voronoi->fractal.scale);
        for (uint32_t axis = 0; axis < dimensions; axis++)
            position.axes[dimensions == 1 ? 3 : axis] = dg__lanes_where(scale != 0, made.position.axes[axis] / scale);
        made.color.axes[3] = dg__lanes_all(1);
        dg__batch_store(batch, voronoi->distances, &made.distance, 1);
        dg__batch_store(batch, voronoi->colors, made.color.axes, 4);
        dg__batch_store(batch, voronoi->positions, position.axes, 3);
        dg__batch_store(batch, voronoi->w, &position.axes[3], 1);
    }
}
