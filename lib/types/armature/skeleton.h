/* An armature on the evaluating side: its bones at rest, worked out once for all the objects that share it. */
#ifndef DG_TYPES_ARMATURE_SKELETON_H
#define DG_TYPES_ARMATURE_SKELETON_H

#include "base/table.h"
#include "eval/eval.h"
#include "types/armature/bend.h"

enum {
    DG__INHERIT_FULL,
    DG__INHERIT_FIX_SHEAR,
    DG__INHERIT_ALIGNED,
    DG__INHERIT_AVERAGE,
    DG__INHERIT_NONE,
    DG__INHERIT_NONE_LEGACY
};

/* How a bone hangs on its parent. */
typedef struct dg__bone_options {
    int32_t inherit_scale;
    bool use_connect, use_inherit_rotation, use_local_location;
} dg__bone_options;

typedef struct dg__bone_settings {
    float head[3], tail[3], roll;
    dg__bone_options options;
    bool use_deform, hide;
    dg__bendy_options bendy;
    dg__bend bend; /* channels may write these, so the skeleton has no copy */
    const char *parent, *custom_handles[2];
    const char *known_as; /* its name before the latest edit, so that other bones can follow a new one */
} dg__bone_settings;

/* A skeleton is a buffer of these, in the armature's order. It holds its texts, and never changes. */
typedef struct dg__rest_bone {
    dg_matrix offset; /* in its parent's space */
    float length;
    dg__bone_options options;
    bool is_plain; /* it simply follows its parent's matrix */
    dg_matrix matrix, parent_matrix;

    /* No pose rests on these. */
    dg_matrix inverse; /* of `matrix` */
    const char *name;  /* NULL if it has none */
    const char *missing_parent;
    uint32_t parent;   /* its index plus 1, or 0 */
    uint32_t depth;    /* 1 for a root */
    uint32_t in_order; /* the bone that has this place when they are sorted by depth */
    bool use_deform, lacks_handle;
    dg__bendy_options bendy;
    uint32_t handles[2]; /* the bones that steer its ends, as `parent` */
} dg__rest_bone;

typedef struct dg__armature_state {
    const dg__rest_bone *skeleton;
    dg__table names; /* empty between binds, and kept so that they need not allocate */
} dg__armature_state;

/* skeleton.c */
dg_status dg__armature_build_relations(dg__eval *eval, dg__evaluated *armature, uint32_t reasons);
void dg__armature_release(dg__eval *eval, dg__evaluated *armature);

#endif
