/* A shape for each bone, so that a rig with no mesh can be seen. */
#ifndef VIEWER_BONES_H
#define VIEWER_BONES_H

#include "common.h"

/* A spike from the origin to 1 on Y. */
extern const dg_mesh_view bone_mesh;

/* The world matrix that lays bone_mesh from a bone's head to its tail. Returns whether it mirrors. */
bool place_bone(const dg_snapshot *snapshot, dg_object object, uint32_t index, float matrix[16]);

#endif
