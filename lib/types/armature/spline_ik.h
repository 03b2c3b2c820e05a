/* SPLINE_IK's chains are laid out with those of IK, and the node of their tree solves them: see ik.h. */
#ifndef DG_TYPES_ARMATURE_SPLINE_IK_H
#define DG_TYPES_ARMATURE_SPLINE_IK_H

#include "types/armature/ik.h"
#include "types/armature/ik_solver.h"
#include "types/constraints/constraint.h"

/* ik.c. The same functions as IK's. */
extern const dg__constraint_hooks dg__spline_ik_hooks;

static inline bool dg__is_spline_ik(const dg__evaluated *constraint)
{
    return constraint->entry.type->extra == &dg__spline_ik_hooks;
}

/*
 * For the kernel of a tree: lays its SPLINE_IK chains along their curves. `joints` has one for each of its bones, whose
 * matrices are set only if `is_solved`. Says whether they are set afterwards.
 */
bool dg__follow_splines(dg_call *call, dg__ik_joint *joints, bool is_solved);

#endif
