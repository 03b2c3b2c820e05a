/* Fills closed outlines with triangles, by the even-odd rule. Everything is seen along Z. */
#ifndef DG_GEOMETRY_FILL_H
#define DG_GEOMETRY_FILL_H

#include "geometry/mesh.h"

/* Whether the edge from `a` to `b` crosses the ray that goes from `point` along X. */
static inline bool dg__crosses_ray(dg_vec3 a, dg_vec3 b, dg_vec3 point)
{
    return (a.y > point.y) != (b.y > point.y) && a.x + (b.x - a.x) * ((point.y - a.y) / (b.y - a.y)) > point.x;
}

/* Whether an outline with the bounds `outer` could have one with the bounds `inner` inside it, which has `point`. */
static inline bool dg__may_surround(dg_bounds outer, dg_bounds inner, dg_vec3 point)
{
    return outer.min.x < inner.min.x && point.x <= outer.max.x && point.y >= outer.min.y && point.y <= outer.max.y;
}

/*
 * Outline i has the points from starts[i] up to starts[i + 1], and may run either way. Gives a new buffer of three
 * points for each triangle, anticlockwise. Where outlines cross, triangles overlap.
 */
dg_status dg__fill_outlines(const dg__context *context, const dg_vec3 *points, const uint32_t *starts, uint32_t count,
                            uint32_t **triangles);

#endif
