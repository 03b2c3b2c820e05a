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

dg_status dg__surfaces_add_kernels(dg__eval *eval);
void dg__object_release_surfaces(dg__eval *eval, dg__evaluated *object);

#endif
