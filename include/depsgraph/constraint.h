/**
 * @file
 * Constraints, and new types of them. The library handles what all types share: "mute", "influence", the spaces and
 * the target.
 */
#ifndef DEPSGRAPH_CONSTRAINT_H
#define DEPSGRAPH_CONSTRAINT_H

#include <depsgraph/type.h>

#ifdef __cplusplus
extern "C" {
#endif

/** More flags for dg_type_info. */
enum {
    /** The type has "target", "subtarget" and "head_tail". Without a target its kernel does not run. */
    DG_CONSTRAINT_TARGETED = 1 << 8,
    /** The kernel reads its target's mesh, through dg_call_get_mesh and dg_call_target. */
    DG_CONSTRAINT_READS_MESH = 1 << 9
};

/**
 * Constraints of one type. Each array has `count` entries. The library owns it, for one call of the kernel. Later
 * releases may add fields.
 */
typedef struct dg_constraint_batch {
    uint32_t count;
    const void *const *settings;
    dg_matrix *owners;        /**< Each owner's matrix so far, in its "owner_space". The kernel rewrites these. */
    const dg_matrix *targets; /**< Each target's matrix in its "target_space", if the type is targeted. */
    dg_call *const *calls;
} dg_constraint_batch;

/** Runs on any worker, several batches at once. Anything but DG_OK fails the evaluation. */
typedef dg_status (*dg_constraint_kernel)(void *user, const dg_constraint_batch *batch);

/**
 * Registers a type for the life of the scene. Editing thread; waits for a running evaluator. DG_EEXIST: the name is
 * taken. DG_EINVAL: the property table is malformed.
 */
DG_API dg_status dg_scene_add_constraint_type(dg_scene *scene, const dg_type_info *info, dg_constraint_kernel kernel);

/** The "target" of the constraint that is running. For its kernel. */
DG_API dg_item dg_call_target(dg_call *call);

#ifdef __cplusplus
}
#endif

#endif
