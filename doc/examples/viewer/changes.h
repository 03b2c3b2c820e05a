/* The renderer's copy of a scene, kept up to date from change lists alone. */
#ifndef VIEWER_CHANGES_H
#define VIEWER_CHANGES_H

#include "batches.h"
#include "materials.h"

typedef struct drawn_object {
    placement own;
    gpu_pose pose;
    placement *instances;
    uint32_t instance_count;
} drawn_object;

/* In the order in which they came. */
typedef struct object_list {
    dg_object *objects;
    uint32_t count, capacity;
} object_list;

typedef struct drawn_scene {
    batch_set batches;
    material_set materials;
    gpu_skin *skins;
    object_list cameras, lights;
    drawn_object **objects; /* by the index of a handle; NULL for what is not in the frame */
    uint32_t object_capacity;
} drawn_scene;

/* Call it once for every snapshot that is acquired, since each lists only what changed after the one before. */
upload_counts drawn_scene_update(drawn_scene *self, const dg_snapshot *snapshot);

/* A box around all that is drawn. False if nothing is. */
bool drawn_scene_bounds(const drawn_scene *self, const dg_snapshot *snapshot, dg_bounds *bounds);

void drawn_scene_free(drawn_scene *self);

#endif
