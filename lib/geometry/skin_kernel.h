/* Linear blend skinning. */
#ifndef DG_GEOMETRY_SKIN_KERNEL_H
#define DG_GEOMETRY_SKIN_KERNEL_H

#include "base/lanes.h"
#include "geometry/influences.h"

/* Ranges must start at whole blocks of influences. */
enum { DG__SKIN_GRAIN = 32 * DG__INFLUENCE_BLOCK };

typedef struct dg__joint_matrix {
    float column_major[16];
} dg__joint_matrix;

typedef struct dg__skin_job {
    const dg__influences *influences;
    const dg__joint_matrix *matrices;
    const dg_vec3 *in;
    dg_vec3 *out;
} dg__skin_job;

/* Transforms each vertex by the weighted sum of its joints' matrices. Returns the bounds of the results. */
DG__DECLARE_KERNEL(dg_bounds, dg__skin_range, (const dg__skin_job *shared, uint32_t begin, uint32_t end));

#endif
