/* An armature on the evaluating side: its bones at rest, worked out once for all the objects that share it. */
#ifndef DG_TYPES_ARMATURE_SKELETON_H
#define DG_TYPES_ARMATURE_SKELETON_H

#include "base/table.h"
#include "pose/bone.h"

typedef struct dg__bone_settings {
    float head[3], tail[3], roll;
    dg__bone_options options;
    bool use_deform, hide, use_relative_parent;
    dg__envelope envelope;
    dg__bendy_options bendy;
    dg__bend bend; /* channels may write these, so the skeleton has no copy */
    const char *parent, *custom_handles[2];
    const char *known_as; /* its name before the latest edit, so that other bones can follow a new one */
} dg__bone_settings;

enum { DG__POSE_POSITION, DG__REST_POSITION };

typedef struct dg__armature_settings {
    int32_t pose_position;
} dg__armature_settings;

typedef struct dg__armature_state {
    const dg__rest_bone *skeleton;
    dg__table names; /* scratch for building the skeleton, kept so that a rebuild need not allocate it */
} dg__armature_state;

/* skeleton.c */
/* For a point in the armature's space: 1 inside the bone's envelope at rest, down to 0 at its distance from that. */
float dg__envelope_falloff(const dg__rest_bone *bone, dg_vec3 point);
dg_status dg__armature_build_relations(dg__eval *eval, dg__evaluated *armature, uint32_t reasons);
void dg__armature_release(dg__eval *eval, dg__evaluated *armature);

#endif
