/* Pairs the joints and the roles of two characters, by a map and by their names. */
#ifndef DG_TYPES_CHARACTER_JOINT_PAIRS_H
#define DG_TYPES_CHARACTER_JOINT_PAIRS_H

#include "types/character/clip_pose.h"

#include <depsgraph/character.h>

/* The partner of a source joint that the map leaves out. */
#define DG__LEFT_OUT UINT32_MAX

typedef struct dg__joint_pairs {
    const dg_retarget_options *options;
    const dg__clip_pose *source, *target; /* with all their joints */
    uint32_t *of_source, *of_target;      /* by place in that pose: the partner's place in the other, or 0 */
} dg__joint_pairs;

/* Fills the two arrays, which it takes from `scratch`. A failure other than DG_ENOMEM has set the error. */
dg_status dg__pair_joints(dg__joint_pairs *pairs, dg__scratch *scratch);
/* The target's role for one of the source's, or NULL. */
const char *dg__paired_role(const dg__joint_pairs *pairs, const char *role);
/* Whether the map has NULL for that name. `name` may be NULL. */
bool dg__is_left_out(const dg__joint_pairs *pairs, const char *name);

/* NULL if the source's joint has no partner. */
static inline const dg__posed_joint *dg__partner_of(const dg__joint_pairs *pairs, uint32_t place)
{
    uint32_t partner = pairs->of_source[place];
    return partner != 0 && partner != DG__LEFT_OUT ? &pairs->target->joints[partner] : NULL;
}

#endif
