/* Goes between a joint's local matrix and its model matrix, which is in the character's space. */
#ifndef DG_TYPES_CHARACTER_JOINT_FRAME_H
#define DG_TYPES_CHARACTER_JOINT_FRAME_H

#include "pose/joints.h"

/* What a joint hangs on. An object's local matrix includes its deltas and its parent inverse. */
typedef struct dg__joint_frame {
    const dg__rest_bone *bone, *parent_bone; /* NULL where the joint, or its parent, is an object */
    const dg_matrix *parent;                 /* the parent's model matrix */
    const dg_matrix *armature;               /* for a bone: its armature object's model matrix */
} dg__joint_frame;

dg_matrix dg__joint_to_model(const dg__joint_frame *frame, const dg_matrix *local);
dg_matrix dg__joint_to_local(const dg__joint_frame *frame, const dg_matrix *model);

#endif
