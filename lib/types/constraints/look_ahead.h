/* The bones and constraints of a crowd lie all over memory. These ask for them while earlier ones are worked on. */
#ifndef DG_TYPES_CONSTRAINTS_LOOK_AHEAD_H
#define DG_TYPES_CONSTRAINTS_LOOK_AHEAD_H

#include "types/armature/rig.h"

/* Enough for a constraint too. */
DG__INLINE void dg__fetch_evaluated(const dg__evaluated *evaluated)
{
    dg__fetch(evaluated, sizeof(dg__evaluated) + sizeof(dg__bone_state));
}

#endif
