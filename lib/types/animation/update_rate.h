/* A character with an update rate sees time in steps, so between two of them none of its pose's nodes is woken. */
#ifndef DG_TYPES_ANIMATION_UPDATE_RATE_H
#define DG_TYPES_ANIMATION_UPDATE_RATE_H

#include "eval/call.h"

extern const dg__kernel dg__held_frame_kernel;

/*
 * For `build_relations` of an item that watches `character`: the frame that the pose is of, a double, and the node that
 * changes with it. They last while `*holder`, a buffer that the caller releases, does. NULL gives the scene's frame.
 */
dg_status dg__pose_frame(dg__eval *eval, const dg__evaluated *character, const void **holder, dg__source *frame);

#endif
