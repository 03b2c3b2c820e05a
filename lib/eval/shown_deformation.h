/* What an object shows in DG__SKIN_EXTENSION, when it leaves its last morph or skin to the renderer. */
#ifndef DG_EVAL_SHOWN_DEFORMATION_H
#define DG_EVAL_SHOWN_DEFORMATION_H

#include "geometry/deformation.h"

/*
 * A buffer, with what stays the same from pose to pose. The weights and the matrices are the records of the two
 * modifiers, so a new pose replaces one buffer and nothing else.
 */
typedef struct dg__shown_deformation {
    const dg__morph_target *targets;
    const dg__influences *influences;
    const dg_vec3 *positions; /* that the boxes are of, and hold */
    const dg__joint_boxes *boxes;
    uint32_t morph, skin; /* items */
} dg__shown_deformation;

#endif
