/* Which joints move each vertex, and how much: packed and normalised once, for kernels and renderers alike. */
#ifndef DG_GEOMETRY_INFLUENCES_H
#define DG_GEOMETRY_INFLUENCES_H

#include "geometry/attributes.h"

enum { DG__MAX_JOINTS = UINT16_MAX - 1, DG__INFLUENCE_BLOCK = 128 };

/* A buffer. Joints count from 1: joint 0 leaves a vertex where it is. */
typedef struct dg__influences {
    uint64_t version;
    uint32_t vertex_count;
    uint32_t joint_count; /* one past the highest that is used */
    uint32_t width;       /* joints and weights a vertex; the weights sum to 1, and zeros come last */
    uint16_t *joints;
    float *weights;
    uint16_t *block_widths;                              /* the most weights in use, by block of vertices */
    _Atomic(const struct dg__joint_boxes *) first_boxes; /* a buffer, set at most once: see dg__measure_joints */
} dg__influences;

/* These give NULL for want of memory. */

/* From `width` joints, counted from 0, and as many weights, for each vertex. */
dg__influences *dg__influences_of_lists(const dg__context *context, uint32_t vertex_count, uint32_t width,
                                        const int32_t *joints, const float *weights);

/* Scales each vertex's deformation, from 0 to 1. */
typedef struct dg__influence_mask {
    const float *weights; /* NULL means 1 everywhere */
    bool is_inverted;
} dg__influence_mask;

/* From a vertex group for each joint. */
dg__influences *dg__influences_of_groups(const dg__context *context, uint32_t vertex_count, uint32_t group_count,
                                         const dg__attribute *const *groups, dg__influence_mask mask);

/* Projects a point onto a row of `spans` + 1 joints, such as the segments of a bendy bone. */
typedef struct dg__ruler {
    float row[4]; /* of a matrix: it gives 0 at the first joint, and `spans` at the last */
    uint32_t spans;
} dg__ruler;

/* Finds the span that holds `place`, or is nearest to it, and gives the weight of the joint at its far end. */
static inline float dg__span_share(uint32_t spans, float place, uint32_t *span)
{
    place = place > 0 ? DG__MIN(place, (float)spans) : 0;
    *span = DG__MIN((uint32_t)place, spans - 1);
    return place - (float)*span;
}

static inline float dg__ruler_share(const dg__ruler *ruler, dg_vec3 point, uint32_t *span)
{
    const float *row = ruler->row;
    return dg__span_share(ruler->spans, row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3], span);
}

/* What a joint is expanded to: the joint `first` if the ruler has no spans, or else a row that starts there. */
typedef struct dg__joint_row {
    uint32_t first;
    dg__ruler ruler;
} dg__joint_row;

/* Splits each weight between the two joints of its row that the vertex lies between. Row 0 is joint 0 alone. */
dg__influences *dg__influences_along_rows(const dg__context *context, const dg__influences *whole,
                                          const dg__joint_row *rows, const dg_vec3 *positions);

#endif
