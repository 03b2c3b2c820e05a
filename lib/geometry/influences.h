/* Which joints move each vertex, and how much: packed and normalised once, for kernels and renderers alike. */
#ifndef DG_GEOMETRY_INFLUENCES_H
#define DG_GEOMETRY_INFLUENCES_H

#include "geometry/mesh.h"

enum { DG__MAX_JOINTS = UINT16_MAX - 1, DG__INFLUENCE_BLOCK = 128 };

/* A buffer. Joints count from 1: joint 0 leaves a vertex where it is. */
typedef struct dg__influences {
    uint64_t version;
    uint32_t vertex_count;
    uint32_t joint_count; /* one past the highest that is used */
    uint32_t width;       /* joints and weights a vertex; the weights sum to 1, and zeros come last */
    uint16_t *joints;
    float *weights;
    uint16_t *block_widths; /* how many of those are used in each block of vertices */
} dg__influences;

/* These give NULL for want of memory. */

/* From `width` joints, counted from 0, and as many weights, for each vertex. */
dg__influences *dg__influences_of_lists(const dg__context *context, uint32_t vertex_count, uint32_t width,
                                        const int32_t *joints, const float *weights);

/* How much of its move each vertex makes. */
typedef struct dg__influence_mask {
    const float *weights; /* NULL: all of it */
    bool is_inverted;
} dg__influence_mask;

/* From an array of weights, one a vertex, for each joint. */
dg__influences *dg__influences_of_groups(const dg__context *context, uint32_t vertex_count, uint32_t group_count,
                                         const float *const *groups, dg__influence_mask mask);

#endif
