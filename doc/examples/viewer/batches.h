/* All that share a mesh and its materials form a batch, with a buffer of their matrices, and are drawn together. */
#ifndef VIEWER_BATCHES_H
#define VIEWER_BATCHES_H

#include "meshes.h"
#include "poses.h"

/* One appearance of a mesh: an object's own, or one of its instances. Zero is "not drawn". It must not move. */
typedef struct placement {
    struct batch *batch;
    uint32_t slot;
} placement;

/* What the members of a batch may differ in. */
typedef struct member {
    float matrix[16], tint[4];
} member;

/* What they have in common, besides their mesh and materials. */
typedef struct batch_key {
    bool is_mirrored;
    const gpu_pose *pose; /* NULL, or that of the only member */
} batch_key;

typedef struct batch {
    gpu_mesh *mesh;
    dg_material *materials;
    uint32_t material_count;
    batch_key key;
    GLuint member_buffer;
    /* One a slot. */
    member *members;
    placement **owners;
    bool *is_stale;
    uint32_t count, capacity, buffer_capacity;
    bool is_touched;
    struct batch *next_of_mesh, *next;
} batch;

typedef struct batch_set {
    mesh_set meshes;
    batch *first;
    upload_counts uploads;
} batch_set;

/* Shows `view` as a member of a batch. The mesh is uploaded unless it is there already with these versions. */
void placement_set(batch_set *set, placement *self, const dg_mesh_view *view, batch_key key, const member *values);
void placement_move(const placement *self, const member *values);
void placement_remove(placement *self);

/* Uploads the members that changed, and frees the batches and meshes that nothing uses any more. */
void batches_flush(batch_set *set);

#endif
