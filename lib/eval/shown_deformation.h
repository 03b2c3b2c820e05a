/* What an object shows in DG__SKIN_EXTENSION, when it leaves its last morph or skin to the renderer. */
#ifndef DG_EVAL_SHOWN_DEFORMATION_H
#define DG_EVAL_SHOWN_DEFORMATION_H

#include "eval/results.h"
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
    bool is_mirrored;
} dg__shown_deformation;

/* Its buffers are borrowed. They are all NULL if `shown` is. */
static inline dg__deformation dg__deformation_shown(const dg__results *results, const dg__shown_deformation *shown)
{
    if (shown == NULL)
        return (dg__deformation){0};
    return (dg__deformation){.targets = shown->targets,
                             .weights = shown->targets != NULL ? (float *)results->records[shown->morph] : NULL,
                             .influences = shown->influences,
                             .matrices =
                                 shown->influences != NULL ? (dg__joint_matrix *)results->records[shown->skin] : NULL,
                             .is_mirrored = shown->is_mirrored};
}

#endif
