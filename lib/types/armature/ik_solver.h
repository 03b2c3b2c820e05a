/* Turns and stretches a tree of joints until its tips reach their goals. Knows nothing of scenes. */
#ifndef DG_TYPES_ARMATURE_IK_SOLVER_H
#define DG_TYPES_ARMATURE_IK_SOLVER_H

#include "base/rotation.h"
#include "types/armature/ik_freedom.h"

/* How many goals are weighed against each other at once. */
enum { DG__IK_GROUP = 5 };

/* The root is first, and every other joint comes after its parent. */
typedef struct dg__ik_joint {
    dg_matrix matrix; /* before solving, and then after */
    const dg__ik_freedom *freedom;
    const dg_matrix *offset; /* at rest, in its parent's space */
    float length;            /* at rest */
    uint32_t parent;
    bool is_restricted;
    dg_quat rest; /* if restricted: how it would be turned without a rotation of its own */

    /* The solver's own. Places are measured from the root's head, and turns from the pose before solving. */
    uint32_t below;    /* the next joint down the chain in hand */
    dg_vec3 head, arm; /* `arm` leads from the parent's head to this one, before solving */
    float scale, give; /* give: its share in stretching */
    dg_quat tilt, own; /* by a pole, which no limit counts; and within its limits */
    dg_quat above;     /* its parent's turn and its tilt */
    dg_quat turn;      /* all of these */
    dg_quat unposed;   /* if restricted: takes back its whole rotation before solving */
    float angles[3];   /* if restricted: a swing about X and Z, after a twist about Y */

    /* One round's. */
    uint32_t goals;              /* a bit for each of the group's that it serves */
    dg_vec3 spans[DG__IK_GROUP]; /* to the next head on the way to each */
    dg_vec3 ways[3];             /* the changes of its angles that are open to it; or, if it is free, axes */
    dg_vec3 axes[3];             /* what each of those turns about */
    dg_vec3 step;
    float growth;
} dg__ik_joint;

typedef struct dg__ik_goal {
    uint32_t tip, length; /* the last joint of the chain, and how many may turn */
    dg_vec3 end;          /* the point on the last joint that seeks the target, before solving */
    dg_matrix matrix;     /* the target's */
    dg_vec3 target, pole;
    dg_quat rotation;          /* for the last joint */
    float weight, turn_weight; /* of the target and of the rotation; 0 if it is not sought */
    float influence, pole_angle;
    uint32_t rounds;
    bool has_pole, stretches, uses_sdls;
    bool names_pole; /* even one that has no effect, since the place is not sought */
} dg__ik_goal;

/* Overwrites the goals. The result is not finite if the input is too large. */
void dg__ik_solve(dg__ik_joint *joints, uint32_t joint_count, dg__ik_goal *goals, uint32_t goal_count);

#endif
