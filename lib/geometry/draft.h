/* A topology builder. Each new face and corner records its source in another mesh, to inherit its attributes. */
#ifndef DG_GEOMETRY_DRAFT_H
#define DG_GEOMETRY_DRAFT_H

#include "geometry/mesh.h"
#include "geometry/scratch.h"

typedef struct dg__draft {
    const dg__topology *from;
    uint32_t face_count, corner_count;
    size_t loose_count;
    uint32_t *face_starts, *corners, *face_sources, *corner_sources, *loose_edges;
} dg__draft;

/* Allocates room for the given counts from `scratch`. */
dg_status dg__draft_begin(dg__draft *draft, dg__scratch *scratch, const dg__topology *from, size_t faces,
                          size_t corners, size_t loose_edges);

static inline void dg__draft_corner(dg__draft *draft, uint32_t vertex, uint32_t source)
{
    draft->corners[draft->corner_count] = vertex;
    draft->corner_sources[draft->corner_count++] = source;
}

/* Makes a face of the corners added since the last one. */
static inline void dg__draft_face(dg__draft *draft, uint32_t source)
{
    draft->face_sources[draft->face_count++] = source;
    draft->face_starts[draft->face_count] = draft->corner_count;
}

static inline void dg__draft_loose_edge(dg__draft *draft, uint32_t from, uint32_t to)
{
    draft->loose_edges[2 * draft->loose_count] = from;
    draft->loose_edges[2 * draft->loose_count++ + 1] = to;
}

/* Adds every face and loose edge of the source, with `offset` on each vertex. A flipped face keeps its first corner. */
void dg__draft_copy(dg__draft *draft, uint32_t offset, bool flip);
void dg__draft_copy_face(dg__draft *draft, uint32_t face, uint32_t offset, bool flip);
void dg__draft_copy_loose_edges(dg__draft *draft, uint32_t offset);

/*
 * merge.c. Fills `merged` from `whole`, in which vertex i becomes targets[i]. A pinched face is split, a collapsed face
 * leaves loose edges, and a face that lands on an earlier one is dropped. The sources of `merged` are faces and corners
 * of `whole`. `scratch` owns the arrays.
 */
dg_status dg__draft_merge(dg__draft *merged, dg__scratch *scratch, const dg__draft *whole, const uint32_t *targets,
                          uint32_t vertex_count);

/* Gives a new topology. */
dg_status dg__draft_finish(const dg__context *context, const dg__draft *draft, uint32_t vertex_count,
                           dg__topology **made);

#endif
