/* Finds what a name means to a character: see character.h. For the evaluating side. */
#ifndef DG_TYPES_ANIMATION_JOINT_NAMES_H
#define DG_TYPES_ANIMATION_JOINT_NAMES_H

#include "pose/joints.h"
#include "types/animation/clips.h"

/*
 * The target of the character's role of that name, which need not be a joint; or else a pose bone; or NULL. The reader
 * watches the character, and is made to watch whatever else the answer rests on. `reads` may be NULL.
 */
dg__evaluated *dg__find_joint(dg__eval *eval, dg_reads *reads, const dg__evaluated *character, const char *name);

/* The items of a map from the names of joints to weights. Their settings are one float. */
extern const dg__class dg__joint_weight_class;

#endif
