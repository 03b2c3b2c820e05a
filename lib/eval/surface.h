/*
 * Search trees over an object's evaluated mesh, in the object's space. Each is a node, made when first asked for and
 * shared by all that read it, which runs only when that mesh changes. `kind` is one of DG__BVH_.
 */
#ifndef DG_EVAL_SURFACE_H
#define DG_EVAL_SURFACE_H

#include "eval/call.h"
#include "geometry/bvh.h"

/* For `build_relations` and `declare`, as dg_reads_mesh. The object's matrix is a separate read. */
void dg__reads_surface(dg_reads *reads, dg_item object, uint32_t kind);
/* For kernels. NULL where dg_call_get_mesh gives false. */
const dg__bvh *dg__call_surface(const dg_call *call, dg_item object, uint32_t kind);

typedef struct dg__surface {
    dg__bvh *tree;
    uint32_t node;
} dg__surface;

dg_status dg__surfaces_add_kernels(dg__eval *eval);
void dg__object_release_surfaces(dg__eval *eval, dg__evaluated *object);

#endif
