/*
 * What the graphics card holds. A mesh is there once, however many use it. All that share a mesh and its materials form
 * a batch, with a buffer of their matrices, and are drawn together.
 */
#ifndef VIEWER_BATCHES_H
#define VIEWER_BATCHES_H

#include "common.h"
#include "gl.h"

typedef struct upload_counts {
    uint32_t meshes, matrices, materials;
} upload_counts;

/* One appearance of a mesh: an object's own, or one of its instances. Zero is "not drawn". It must not move. */
typedef struct placement {
    struct batch *batch;
    uint32_t slot;
} placement;

typedef struct gpu_mesh {
    uint64_t id, positions_version, topology_version, triangles_version;
    GLuint vertex_buffer, index_buffer;
    dg_material_range *ranges;
    uint32_t range_count;
    struct batch *batches;
    struct gpu_mesh *next_in_bucket;
} gpu_mesh;

typedef struct batch {
    gpu_mesh *mesh;
    dg_material *materials;
    uint32_t material_count;
    GLuint vertex_array, matrix_buffer;
    /* One a slot. */
    float (*matrices)[16];
    placement **owners;
    bool *is_stale;
    uint32_t count, capacity, buffer_capacity;
    bool is_touched;
    struct batch *next_of_mesh, *next;
} batch;

enum { MESH_BUCKETS = 4093 };

typedef struct batch_set {
    gpu_mesh *buckets[MESH_BUCKETS];
    batch *first;
    upload_counts uploads;
} batch_set;

/* Shows `view` at `matrix`. The mesh is uploaded unless it is there already with these versions. */
void placement_set(batch_set *set, placement *self, const dg_mesh_view *view, const float matrix[16]);
void placement_move(const placement *self, const float matrix[16]);
void placement_remove(placement *self);

/* Uploads the matrices that changed, and frees the batches and meshes that nothing uses any more. */
void batches_flush(batch_set *set);

#endif
