/* The bones and constraints of a crowd lie all over memory. These ask for them while earlier ones are worked on. */
#ifndef DG_TYPES_CONSTRAINTS_LOOK_AHEAD_H
#define DG_TYPES_CONSTRAINTS_LOOK_AHEAD_H

#include "types/armature/rig.h"

DG__INLINE void dg__fetch(const void *first, size_t bytes)
{
#pragma GCC unroll 8
    for (size_t offset = 0; offset < bytes; offset += 64)
        __builtin_prefetch((const char *)first + offset);
    __builtin_prefetch((const char *)first + bytes - 1);
}

/* Enough for a constraint too. */
DG__INLINE void dg__fetch_evaluated(const dg__evaluated *evaluated)
{
    dg__fetch(evaluated, sizeof(dg__evaluated) + sizeof(dg__bone_state));
}

#endif
