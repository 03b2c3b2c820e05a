/* A character's joints, which are objects or pose bones, as one tree. For the evaluating side. */
#ifndef DG_POSE_JOINTS_H
#define DG_POSE_JOINTS_H

#include "pose/bone.h"

typedef struct dg__joint {
    uint32_t object;     /* 0 for none. For a bone, its armature object. */
    dg__evaluated *bone; /* or NULL */
} dg__joint;

static inline bool dg__same_joint(dg__joint a, dg__joint b)
{
    return a.object == b.object && a.bone == b.bone;
}

/* NULL for an object that has no copy. */
static inline dg__evaluated *dg__joint_copy(const dg__eval *eval, dg__joint joint)
{
    return joint.bone != NULL ? joint.bone : dg__evaluated_of_object(eval, joint.object);
}

/* The pose bone or the object that an item is, or belongs to. None for NULL, and for an item such as a material. */
dg__joint dg__joint_of(const dg__eval *eval, const dg__evaluated *item);
/* What moves the joint. A bone's armature must have had its relations built, as dg__watch_joint ensures. */
dg__joint dg__joint_parent(dg__eval *eval, dg__joint joint);
/* For `build_relations`: rebuilds the reader's relations when the joint gets another parent, rest pose or writer. */
void dg__watch_joint(dg_reads *reads, dg__joint joint);

#endif
