/* Meshes on the graphics card. Each is there once, however many use it, with a buffer for each of its arrays. */
#ifndef VIEWER_MESHES_H
#define VIEWER_MESHES_H

#include "common.h"
#include "gl.h"

/* A UV map or the vertex colours. Zero is "none". */
typedef struct gpu_attribute {
    char *name;
    uint64_t version;
    uint32_t flags;
    GLuint buffer;
} gpu_attribute;

typedef struct gpu_mesh {
    uint64_t id, layout_version, vertices_version, indices_version;
    GLuint indices, sources, positions, normals, tangents; /* `tangents` is 0 if there are none */
    gpu_attribute colors, *uv_maps;
    uint32_t uv_map_capacity;
    dg_material_range *ranges;
    uint32_t range_count;
    dg_vec3 center;
    bool is_flat;          /* every normal is that of its face */
    struct batch *batches; /* those that draw it */
    struct gpu_mesh *next_in_bucket;
} gpu_mesh;

enum { MESH_BUCKETS = 4093 };

typedef struct mesh_set {
    gpu_mesh *buckets[MESH_BUCKETS];
} mesh_set;

/* Finds or adds the mesh with the view's id, and uploads the arrays whose versions are new. */
gpu_mesh *mesh_update(mesh_set *set, const dg_mesh_view *view, upload_counts *uploads);
void mesh_destroy(mesh_set *set, gpu_mesh *mesh);

/* The UV map of that name, or the first for an empty name. Zero if there is none. */
gpu_attribute mesh_uv_map(const gpu_mesh *mesh, const char *name);

#endif
