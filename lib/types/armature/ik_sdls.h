/* The solver that gives Blender's answer where a chain has many. Knows nothing of scenes. */
#ifndef DG_TYPES_ARMATURE_IK_SDLS_H
#define DG_TYPES_ARMATURE_IK_SDLS_H

#include "types/armature/ik_solver.h"

/* ik_sdls.c */
size_t dg__ik_sdls_bytes(uint32_t joint_count, uint32_t goal_count);
/*
 * As dg__ik_solve. `above` is the matrix that the first joint hangs on, and `memory` has that many bytes. False if it
 * stopped early, to bound its work.
 */
bool dg__ik_solve_sdls(dg__ik_joint *joints, uint32_t joint_count, const dg__ik_goal *goals, uint32_t goal_count,
                       const dg_matrix *above, void *memory);

/* ik_limb.c. Whether a goal that is alone in its tree has one answer, so that dg__ik_solve gives it sooner. */
bool dg__ik_has_one_answer(const dg__ik_joint *joints, uint32_t joint_count, const dg__ik_goal *goal,
                           const dg_matrix *above);

#endif
