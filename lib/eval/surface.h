/*
 * Search trees over an object's evaluated mesh, in the object's space. Each is a node, made when first asked for and
 * shared by all that read it, which runs only when that mesh changes.
 */
#ifndef DG_EVAL_SURFACE_H
#define DG_EVAL_SURFACE_H

#include "eval/call.h"
#include "geometry/bvh.h"

typedef struct dg__surface {
    dg_bvh *tree;
    uint32_t node;
} dg__surface;

/* By DG_BVH_VERTICES, DG_BVH_EDGES or DG_BVH_FACES. */
extern const dg__kernel dg__surface_kernels[DG__BVH_KINDS];

#endif
