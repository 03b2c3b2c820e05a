/* Turns a tree of rigid joints until its tips reach their goals. Knows nothing of scenes. */
#ifndef DG_ARMATURE_IK_SOLVER_H
#define DG_ARMATURE_IK_SOLVER_H

#include "base/rotation.h"

/* The root is first, and every other joint comes after its parent. */
typedef struct dg__ik_joint {
    dg_matrix matrix; /* before solving, and then after */
    uint32_t parent;

    /* The solver's own. Places are measured from the root's head. */
    dg_vec3 head, arm; /* `arm` leads from the parent's head to this one, before solving */
    dg_quat turn, step;
    uint32_t below; /* the next joint down the chain in hand */
} dg__ik_joint;

typedef struct dg__ik_goal {
    uint32_t tip, length; /* the last joint of the chain, and how many may turn */
    dg_vec3 end;          /* the point on the last joint that seeks the target, before solving */
    dg_vec3 target, pole;
    float influence, pole_angle;
    bool has_pole;
} dg__ik_goal;

/* Overwrites the goals. The result is not finite if the input is too large. */
void dg__ik_solve(dg__ik_joint *joints, uint32_t joint_count, dg__ik_goal *goals, uint32_t goal_count);

#endif
