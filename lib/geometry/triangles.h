/* Splits faces into triangles. A face of n corners gives n - 2, with the same winding, and faces keep their order. */
#ifndef DG_GEOMETRY_TRIANGLES_H
#define DG_GEOMETRY_TRIANGLES_H

#include "geometry/mesh.h"

/* The first triangle of a face. One past the last face gives the count of all. */
static inline uint32_t dg__first_triangle(const dg__topology *topology, uint32_t face)
{
    return topology->face_starts[face] - 2 * face;
}

static inline uint32_t dg__triangle_count(const dg__topology *topology)
{
    return topology->corner_count - 2 * topology->face_count;
}

/* By binary search. */
static inline uint32_t dg__face_of_triangle(const dg__topology *topology, uint32_t triangle)
{
    uint32_t low = 0;
    for (uint32_t high = topology->face_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(dg__first_triangle(topology, middle) <= triangle ? &low : &high) = middle;
    }
    return low;
}

/*
 * Gives a new buffer, which the caller releases, of three corners (not vertices) a triangle; or NULL with DG_ENOMEM. A
 * quad is cut from its first corner to its third, unless that would fold it. Larger faces may be concave,
 * and may touch themselves, as one does whose holes are joined to its outline by cuts.
 */
dg_status dg__triangulate(const dg__context *context, const dg__mesh *mesh, uint32_t **corners);

#endif
