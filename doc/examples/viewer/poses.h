/* What the vertex shader needs to morph and skin an object whose modifiers are deferred: see <depsgraph/skin.h>. */
#ifndef VIEWER_POSES_H
#define VIEWER_POSES_H

#include "common.h"
#include "gl.h"

/* The part that seldom changes. Objects share one if their weights and morph targets have the same versions. */
typedef struct gpu_skin {
    uint64_t weights_version, *morph_versions;
    uint32_t joints_per_vertex, morph_count, users;
    buffer_texture joint_indices, joint_weights;
    /* For each target: its first vertex, its number of vertices, and where in `morph_offsets` those start. */
    buffer_texture morph_ranges;
    buffer_texture morph_offsets; /* three vectors a vertex: for its position, normal and tangent */
    struct gpu_skin *next;
} gpu_skin;

/* One object's own part. Zero is "not deformed". */
typedef struct gpu_pose {
    gpu_skin *skin;
    buffer_texture joint_matrices, morph_weights;
} gpu_pose;

/* Uploads the object's pose, and its skin unless the list `skins` has that. Clears the pose if there is none. */
void pose_update(gpu_pose *self, gpu_skin **skins, const dg_snapshot *snapshot, dg_object object,
                 upload_counts *uploads);
void pose_clear(gpu_pose *self, gpu_skin **skins);

#endif
