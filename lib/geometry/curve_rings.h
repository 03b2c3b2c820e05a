/* Where a sweep puts the copies of its profile along a line, and how large each is. Each copy is a *ring*. */
#ifndef DG_GEOMETRY_CURVE_RINGS_H
#define DG_GEOMETRY_CURVE_RINGS_H

#include "geometry/framed_line.h"

enum { DG__BY_RESOLUTION, DG__BY_SEGMENTS, DG__BY_LENGTH };
enum { DG__TAPER_OVERRIDE, DG__TAPER_MULTIPLY, DG__TAPER_ADD };

typedef struct dg__ring_options {
    float factors[2]; /* the stretch of an open line that is swept */
    int32_t mappings[2];
    bool has_taper, maps_taper; /* the second fits the taper to that stretch */
    int32_t taper_mode;
    const dg__polyline *taper; /* a graph of the size, from its first point's X to its last's. NULL: a size of 1. */
} dg__ring_options;

/* A ring for each of `count` points from `first`. The outer two are moved to the ends of the stretch. */
typedef struct dg__rings {
    const dg__framed_line *line;
    const dg__ring_options *options;
    bool is_flat;
    uint32_t first, count;
    float ends[2]; /* how far along the first and the last segment those lie */
} dg__rings;

/* `count` is 0 or at least 2. */
dg__rings dg__place_rings(const dg__framed_line *line, bool is_flat, const dg__ring_options *options);

/* Takes a profile's X to the left of the line, and its Y up. Without `is_sized`, radius and taper do not apply. */
dg_matrix dg__ring_matrix(const dg__rings *rings, uint32_t index, bool is_sized);

#endif
