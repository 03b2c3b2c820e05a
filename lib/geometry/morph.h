/* Morph targets: the offsets that shape keys stand for, and their weighted sum. */
#ifndef DG_GEOMETRY_MORPH_H
#define DG_GEOMETRY_MORPH_H

#include "base/lanes.h"
#include "geometry/mesh.h"

/* A target moves each vertex by (to - from) x mask. Each is a buffer; all but those two may be NULL. */
typedef struct dg__morph_source {
    const dg_vec3 *from, *to;
    const float *mask;
    const dg_vec3 *direction_offsets[2]; /* of authored normals and of tangents, before the mask */
} dg__morph_source;

typedef struct dg__morph_target {
    dg__morph_source source;
    uint64_t version;
    uint32_t first, count;               /* the range of vertices that can move */
    const dg_vec3 *offsets;              /* a buffer with `count`, or NULL */
    const dg_vec3 *direction_offsets[2]; /* likewise */
    dg_bounds reach;                     /* the box around the offsets and the origin */
} dg__morph_target;

/* Makes `*targets` a buffer with a target for each source, or NULL for none. Unchanged targets are reused. */
dg_status dg__morph_targets_update(const dg__context *context, const dg__morph_target **targets,
                                   const dg__morph_source *sources, uint32_t count);

typedef struct dg__morph_job {
    const dg__morph_target *targets; /* a buffer */
    const float *weights;            /* one a target */
    const dg_vec3 *in;
    dg_vec3 *out;
} dg__morph_job;

/* Whether any target says how authored normals or tangents change. */
bool dg__morph_has_directions(const dg__morph_target *targets);
bool dg__morph_moves_any(const dg__morph_target *targets, const float *weights);
void dg__morph(const dg__context *context, dg__morph_job job, uint32_t vertex_count);

/* morph_kernel.c: a dg_range_function of a job's vertices. */
DG__DECLARE_KERNEL(void, dg__morph_range, (void *user, uint32_t begin, uint32_t end));

#endif
