/*
 * Poses one skeleton as another is posed, in model space. A joint turns from its rest pose as its partner does from its
 * own. It is displaced from its *anchor*, the nearest paired ancestor, as its partner is from the anchor's partner.
 */
#ifndef DG_TYPES_CHARACTER_RETARGET_POSE_H
#define DG_TYPES_CHARACTER_RETARGET_POSE_H

#include "types/character/clip_bake.h"
#include "types/character/joint_pairs.h"

/* The caller sets all up to `scale`, which may be 0 to have it measured. */
typedef struct dg__retargeting {
    dg__joint_pairs pairs;
    dg__bake bake;
    dg__clip_pose source, target;
    dg_quat rotation; /* from the source's space to the target's */
    float scale;
    struct dg__joint_rest *source_rests, *target_rests; /* by place */
    struct dg__joint_follower *followers;               /* by place in the target */
} dg__retargeting;

/* Bakes the target's tracks, once the joints are paired and the clip is bound to the source, which is yet at rest. */
dg_status dg__retarget_bake(dg__retargeting *self, dg__scratch *scratch);

#endif
