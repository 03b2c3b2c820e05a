/* Random numbers, gradient noise and cellular noise over arrays. They give Blender's numbers. */
#ifndef DG_GEOMETRY_NOISE_H
#define DG_GEOMETRY_NOISE_H

#include "base/lanes.h"

/* Where noise is sampled, and how its octaves add up. Each array here and below has an element for each sample. */
typedef struct dg__fractal {
    uint32_t dimensions; /* 1 is `w` alone, 2 and 3 are of the vectors, and 4 is both */
    const dg_vec3 *vectors;
    const float *w, *scale;
    const float *detail;     /* the octaves after the first, up to 15; a fraction is a share of one more */
    const float *roughness;  /* the ratio of each octave's amplitude to that of the one before, */
    const float *lacunarity; /* and of its frequency */
    bool normalize;          /* scales the sum to lie from 0 to 1; of gradient noise, only for DG__FBM */
} dg__fractal;

/* Musgrave's fractals, from "Texturing and Modeling: A Procedural Approach". */
enum { DG__MULTIFRACTAL, DG__RIDGED_MULTIFRACTAL, DG__HYBRID_MULTIFRACTAL, DG__FBM, DG__HETERO_TERRAIN };

typedef struct dg__noise {
    dg__fractal fractal;
    uint32_t type;
    const float *offset, *gain, *distortion; /* NULL for zeros */
    bool takes_negative_roughness;           /* which otherwise counts as 0 */
    /* The results. A colour is four floats, and takes three times as long; `colors` may be NULL. */
    float *values, *colors;
} dg__noise;

enum { DG__F1, DG__F2, DG__SMOOTH_F1, DG__DISTANCE_TO_EDGE, DG__N_SPHERE_RADIUS };
enum { DG__EUCLIDEAN, DG__MANHATTAN, DG__CHEBYCHEV, DG__MINKOWSKI };

typedef struct dg__voronoi {
    dg__fractal fractal;
    uint32_t feature, metric;
    const float *smoothness, *exponent, *randomness;
    /* The results, of which any but the first may be NULL. Only the first three features have those others. */
    float *distances, *colors;
    dg_vec3 *positions;
    float *w;
} dg__voronoi;

/* noise_kernel.c */

/* The dg__hash_pair of each pair; or if `width` is 3, its three hashes with 0, 1 and 2 as a third word. */
DG__DECLARE_KERNEL(void, dg__hash_pairs,
                   (const int32_t *a, const int32_t *b, uint32_t width, uint32_t count, void *hashes));
DG__DECLARE_KERNEL(void, dg__perlin_noise, (const dg__noise *noise, uint32_t count));

/* voronoi_kernel.c */

DG__DECLARE_KERNEL(void, dg__voronoi_noise, (const dg__voronoi *voronoi, uint32_t count));

#endif
