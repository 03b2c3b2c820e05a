/* The inside of a dg__model_space. */
#ifndef DG_POSE_SKELETON_LAYOUT_H
#define DG_POSE_SKELETON_LAYOUT_H

#include "base/interned.h"
#include "pose/model_space.h"

/* Where a step's matrix comes from. */
enum {
    DG__STEP_LOCAL,    /* its row */
    DG__STEP_ANIMATED, /* its settings, since channels write to those and its row follows only later */
    DG__STEP_WORLD     /* its world matrix; its parent is then the ancestor's step */
};

/*
 * An interned buffer, so the copies of a character share one. Each *step* is an object, after its parent. Step 0 is the
 * common ancestor, and the steps up to `owner_end` lead from it to the owner. Step `owner_end` is the ancestor again,
 * now in the owner's space, and the others lead from it to the joints.
 */
typedef struct dg__skeleton_layout {
    dg__interned interned;
    uint32_t joint_count, step_count, owner_end;
    uint32_t unusual_count; /* steps that are not DG__STEP_LOCAL */
} dg__skeleton_layout;

struct dg__model_space {
    const dg__skeleton_layout *layout;
    uint32_t objects[]; /* by step */
};

static inline dg_matrix *dg__layout_inverse_binds(const dg__skeleton_layout *layout)
{
    return (dg_matrix *)(layout + 1);
}

/* By joint. One without an object has step 0, which stays the identity, and the identity as its inverse bind matrix. */
static inline uint32_t *dg__layout_joint_steps(const dg__skeleton_layout *layout)
{
    return (uint32_t *)(dg__layout_inverse_binds(layout) + layout->joint_count);
}

static inline uint32_t *dg__layout_parents(const dg__skeleton_layout *layout)
{
    return dg__layout_joint_steps(layout) + layout->joint_count;
}

static inline uint32_t *dg__layout_sources(const dg__skeleton_layout *layout)
{
    return dg__layout_parents(layout) + layout->step_count;
}

#endif
