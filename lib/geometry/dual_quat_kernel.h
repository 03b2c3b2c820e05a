/* Dual quaternion skinning, which preserves volume. Scale and shear are applied first, by linear blend skinning. */
#ifndef DG_GEOMETRY_DUAL_QUAT_KERNEL_H
#define DG_GEOMETRY_DUAL_QUAT_KERNEL_H

#include "geometry/skin_kernel.h"

typedef struct dg__dual_quat {
    dg_quat real, dual;
} dg__dual_quat;

typedef struct dg__dual_quat_job {
    dg__skin_job stretch;            /* the joints' non-rigid motion, ending in the space of the dual quaternions */
    const dg__dual_quat *dual_quats; /* one a joint */
    dg_matrix back;                  /* from that space to the mesh's */
    const float *mask;               /* or NULL */
    /* If set, each joint's stretch is not blended: how far it moves the vertex joins that joint's dual quaternion. */
    const dg_matrix *there; /* the inverse of `back` */
} dg__dual_quat_job;

/* A dg_range_function. */
DG__DECLARE_KERNEL(void, dg__dual_quat_range, (void *user, uint32_t begin, uint32_t end));

#endif
