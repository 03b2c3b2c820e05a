/*
 * Geometry sets: a mesh, curves, points and instances. Each record, and each array in one, is a buffer (base/heap.h)
 * that never changes once shared, so a stage keeps what it does not alter by retaining it. A record releases what it
 * holds.
 */
#ifndef DG_GEOMETRY_MESH_H
#define DG_GEOMETRY_MESH_H

#include "base/matrix.h"
#include "base/workers.h"

#include <depsgraph/component.h>

/* The memory, workers and limits that a geometry algorithm runs with. */
typedef struct dg__context {
    dg__heap *heap;
    dg__workers *workers; /* for dg__workers_split; may be NULL */
    atomic_uint_least64_t *versions;
    uint32_t limit; /* dg_scene_options.geometry_limit */
    bool avx2;
} dg__context;

/* Curves and point clouds have vertices, but no faces or edges. */
typedef struct dg__topology {
    uint64_t version;
    uint32_t vertex_count, face_count, corner_count;
    uint32_t component;          /* a DG_COMPONENT_ value */
    const uint32_t *face_starts; /* never NULL */
    const uint32_t *corners;
    const uint32_t *loose_edges;             /* two vertices each, of edges that no face has; or NULL */
    const uint32_t *listed_edges;            /* likewise, of edges whose order the author chose: see dg__edges */
    const uint32_t *curve_starts;            /* one more than there are curves; or NULL */
    _Atomic(const struct dg__edges *) edges; /* set at most once, by dg__edges_of */
} dg__topology;

/* One component of a geometry set: a mesh, or curves or points in the same record. */
typedef struct dg__mesh {
    uint64_t id, positions_version, topology_version; /* as in dg_mesh_view; dg__mesh_replace sets the versions */
    const dg__topology *topology;
    const dg_vec3 *positions;               /* may be NULL if there are no vertices */
    const dg_attributes *attributes;        /* or NULL */
    const dg_material *materials;           /* or NULL */
    const struct dg__reference *references; /* see nesting.h and evaluated_curves.h; NULL in all others */
    /* How authored normals and tangents have yet to move: see directions.h. Both are NULL if there are none. */
    const struct dg__deformation *pending;
    const dg_vec3 *anchor;
    /* Filled in by dg__mesh_bounds, or by the stage that made it. */
    bool has_bounds;
    dg_bounds bounds;
    /*
     * Filled in by dg__drawing_prepare. A mesh that differs from another only in its materials points to that one with
     * `unpainted`, and uses its drawing and bounds.
     */
    struct dg__drawing *drawing;
    const struct dg__mesh *unpainted;
} dg__mesh;

typedef struct dg__instance {
    dg_matrix matrix;     /* in the instancer's space */
    dg_object source;     /* none for geometry instanced by value */
    const dg__mesh *mesh; /* any component, or NULL */
} dg__instance;

enum { DG__OTHER_COMPONENTS = 2, DG__COMPONENTS = 1 + DG__OTHER_COMPONENTS };

/* A geometry set, which is what passes from stage to stage. Any member may be NULL. */
typedef struct dg__geometry {
    const dg__mesh *mesh;
    const dg__instance *instances;                /* from dg__instances_new; nested ones are listed flat */
    const dg__mesh *others[DG__OTHER_COMPONENTS]; /* curves, and points */
} dg__geometry;

static inline const dg__mesh **dg__component_in(const dg__geometry *geometry, uint32_t component)
{
    dg__geometry *holder = (dg__geometry *)geometry;
    return component == DG_COMPONENT_MESH ? &holder->mesh : &holder->others[component - 1];
}

typedef struct dg__mesh_size {
    uint64_t vertices, faces, corners, loose_edges;
} dg__mesh_size;

static inline uint32_t dg__loose_edge_count(const dg__topology *topology)
{
    return DG__BUFFER_COUNT(topology->loose_edges) / 2;
}

static inline uint32_t dg__curve_count(const dg__topology *topology)
{
    return topology->curve_starts != NULL ? DG__BUFFER_COUNT(topology->curve_starts) - 1 : 0;
}

static inline bool dg__has_vertices(const dg__mesh *mesh)
{
    return mesh != NULL && mesh->topology->vertex_count != 0;
}

/* For a cache in a shared record: stores `made` unless another thread came first, and gives whichever is stored. */
static inline const void *dg__cache_once(const void *holder, const void *made)
{
    const void *known = NULL;
    if (atomic_compare_exchange_strong((_Atomic(const void *) *)holder, &known, made))
        return made;
    dg__buffer_release(made);
    return known;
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

/* As dg__mesh_new, with positions, faces and loose edges that are yet to be written. DG_ELIMIT if it is too large. */
dg_status dg__blank_mesh(const dg__context *context, const dg__mesh *like, dg__mesh_size size, dg__mesh **mesh);

/* Compares content, bit for bit. */
bool dg__topology_equal(const dg__topology *a, const dg__topology *b);

/*
 * Replaces the mesh at `*result` with `made`, which is not shared yet, and takes over that reference. Arrays whose
 * content is unchanged keep their old buffers and versions, so later stages can compare pointers. Returns whether
 * anything changed.
 */
bool dg__mesh_replace(const dg__context *context, const dg__mesh **result, dg__mesh *made);

/* The mesh that caches the drawing and the bounds for all that differ from it only in their materials. */
static inline const dg__mesh *dg__unpainted(const dg__mesh *mesh)
{
    return mesh != NULL && mesh->unpainted != NULL ? mesh->unpainted : mesh;
}

/* Retains the new value and releases the old. Says whether they differ. */
bool dg__geometry_assign(dg__geometry *holder, dg__geometry value);

#define DG__MESH_VIEW_FIRST_SIZE DG__FIRST_SIZE(dg_mesh_view, normals)

/* NULL gives an empty view, and so does another component. */
dg_mesh_view dg__mesh_view(const dg__mesh *mesh);

/* False if the mesh is NULL or has no vertices. It caches the answer in the mesh, so never call it from a kernel. */
bool dg__mesh_bounds(const dg__mesh *mesh, dg_bounds *bounds);

/* The box around `count` points, at least one. */
dg_bounds dg__bounds_of_points(const dg_vec3 *points, uint32_t count);

#endif
