/* Skinning that keeps volume: joints' rigid motions are blended as screws, through dual quaternions. */
#ifndef DG_GEOMETRY_SCREW_KERNEL_H
#define DG_GEOMETRY_SCREW_KERNEL_H

#include "geometry/skin_kernel.h"

typedef struct dg__screw {
    dg_quat real, dual;
} dg__screw;

typedef struct dg__screw_job {
    dg__skin_job stretch;    /* what is not rigid in each joint's motion; it ends in the space of the screws */
    const dg__screw *screws; /* one a joint */
    dg_matrix back;          /* from that space */
    const float *mask;       /* or NULL */
} dg__screw_job;

/* A dg_range_function, as dg__skin_range is. */
DG__DECLARE_KERNEL(void, dg__screw_range, (void *user, uint32_t begin, uint32_t end));

#endif
