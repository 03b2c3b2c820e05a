/*
 * Meshes and instances. Each record, and each array in one, is a buffer (base/heap.h) that never changes once shared,
 * so a stage keeps what it does not alter by retaining it. A record releases what it holds.
 */
#ifndef DG_GEOMETRY_MESH_H
#define DG_GEOMETRY_MESH_H

#include "base/matrix.h"
#include "base/workers.h"

#include <depsgraph/mesh.h>

/* The memory, workers and limits that a geometry algorithm runs with. */
typedef struct dg__context {
    dg__heap *heap;
    dg__workers *workers; /* for dg__workers_split; may be NULL */
    atomic_uint_least64_t *versions;
    uint32_t limit; /* dg_scene_options.geometry_limit */
    bool avx2;
} dg__context;

typedef struct dg__topology {
    uint64_t version;
    uint32_t vertex_count, face_count, corner_count;
    const uint32_t *face_starts; /* never NULL */
    const uint32_t *corners;
    const uint32_t *loose_edges; /* two vertices each, of edges that no face has; or NULL */
    const float *uvs;
    const int32_t *material_indices;
    const bool *smooth;
} dg__topology;

typedef struct dg__group {
    const char *name;
    const float *weights; /* one a vertex */
} dg__group;

typedef struct dg__mesh {
    uint64_t id, positions_version;
    const dg__topology *topology;
    const dg_vec3 *positions;     /* may be NULL if there are no vertices */
    const dg__group *groups;      /* from dg__groups_new, or NULL */
    const dg_material *materials; /* or NULL */
    /* Filled in by dg__mesh_bounds, or by the stage that made it. */
    bool has_bounds;
    dg_bounds bounds;
    /*
     * Filled in by dg__drawing_prepare. A mesh that differs from another only in its materials points to that one with
     * `unpainted`, and uses its triangles, normals and bounds.
     */
    const struct dg__triangles *triangles;
    const dg_vec3 *normals;
    const struct dg__mesh *unpainted;
} dg__mesh;

typedef struct dg__instance {
    dg_matrix matrix;     /* in the instancer's space */
    dg_object source;     /* none for geometry instanced by value */
    const dg__mesh *mesh; /* or NULL */
} dg__instance;

/* What passes from stage to stage. Either member may be NULL. */
typedef struct dg__geometry {
    const dg__mesh *mesh;
    const dg__instance *instances; /* from dg__instances_new; nested ones are listed flat */
} dg__geometry;

/* A top-level instance. It covers the flat list of instances from the previous root's `end` up to its own. */
typedef struct dg__root {
    dg_vec3 position;
    uint32_t end;
} dg__root;

/* Fills a list of instances in order. If it has `roots`, call dg__end_root for each after its instances are added. */
typedef struct dg__placer {
    dg__instance *instances;
    dg__root *roots;
    uint32_t count, root_count;
} dg__placer;

typedef struct dg__mesh_size {
    uint64_t vertices, faces, corners, loose_edges;
} dg__mesh_size;

static inline uint32_t dg__loose_edge_count(const dg__topology *topology)
{
    return DG__BUFFER_COUNT(topology->loose_edges) / 2;
}

static inline uint64_t dg__next_version(const dg__context *context)
{
    return atomic_fetch_add_explicit(context->versions, 1, memory_order_relaxed) + 1;
}

static inline bool dg__fits_limit(const dg__context *context, uint64_t vertices, uint64_t faces, uint64_t corners)
{
    return vertices <= context->limit && faces <= context->limit && corners <= 4 * (uint64_t)context->limit;
}

/* These give a record with one reference, or NULL for want of memory. */

/* With a new version, and no arrays yet. */
dg__topology *dg__topology_new(const dg__context *context, uint32_t vertices, uint32_t faces, uint32_t corners);
/* Shares all that `like` holds, with its id and versions. If `like` is NULL it holds nothing yet. */
dg__mesh *dg__mesh_new(const dg__context *context, const dg__mesh *like);
/* The same, with `count` new positions that are yet to be written. */
dg__mesh *dg__mesh_with_positions(const dg__context *context, const dg__mesh *like, uint32_t count);
/* Zero-filled. */
dg__group *dg__groups_new(const dg__context *context, uint32_t count);
dg__instance *dg__instances_new(const dg__context *context, uint32_t count);

/* As dg__mesh_new, with positions, faces and loose edges that are yet to be written. DG_ELIMIT if it is too large. */
dg_status dg__blank_mesh(const dg__context *context, const dg__mesh *like, dg__mesh_size size, dg__mesh **mesh);

static inline void dg__place_one(dg__placer *placer, const dg_matrix *matrix, dg_object source, const dg__mesh *mesh)
{
    placer->instances[placer->count++] = (dg__instance){*matrix, source, dg__buffer_retain(mesh)};
}

/* Adds those from `begin` up to `end`, transformed by `matrix` unless that is NULL. */
static inline void dg__place_range(dg__placer *placer, const dg_matrix *matrix, const dg__instance *instances,
                                   uint32_t begin, uint32_t end)
{
    for (uint32_t i = begin; i < end; i++) {
        dg_matrix placed = matrix != NULL ? dg__matrix_multiply(matrix, &instances[i].matrix) : instances[i].matrix;
        dg__place_one(placer, &placed, instances[i].source, instances[i].mesh);
    }
}

static inline void dg__end_root(dg__placer *placer, dg_vec3 position)
{
    placer->roots[placer->root_count++] = (dg__root){position, placer->count};
}

/* Compares content, bit for bit. */
bool dg__topology_equal(const dg__topology *a, const dg__topology *b);

/*
 * Replaces the mesh at `*result` with `made`, which is not shared yet, and takes over that reference. Arrays whose
 * content is unchanged keep their old buffers and versions, so later stages can compare pointers. Returns whether
 * anything changed.
 */
bool dg__mesh_replace(const dg__context *context, const dg__mesh **result, dg__mesh *made);

/* The mesh that caches triangles, normals and bounds for all that differ from it only in their materials. */
static inline const dg__mesh *dg__unpainted(const dg__mesh *mesh)
{
    return mesh != NULL && mesh->unpainted != NULL ? mesh->unpainted : mesh;
}

/* Retains the new value and releases the old. Says whether they differ. */
bool dg__geometry_assign(dg__geometry *holder, dg__geometry value);

/* NULL if there is no such group. */
const float *dg__mesh_weights(const dg__mesh *mesh, const char *group);

#define DG__MESH_VIEW_FIRST_SIZE DG__FIRST_SIZE(dg_mesh_view, normals)

/* NULL gives an empty view. */
dg_mesh_view dg__mesh_view(const dg__mesh *mesh);

/* False if the mesh is NULL or has no vertices. It caches the answer in the mesh, so never call it from a kernel. */
bool dg__mesh_bounds(const dg__mesh *mesh, dg_bounds *bounds);

/* The box around `count` points, at least one. */
dg_bounds dg__bounds_of_points(const dg_vec3 *points, uint32_t count);

#endif
