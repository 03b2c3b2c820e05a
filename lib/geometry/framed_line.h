/* A polyline with a frame and an arc length at each point: what objects follow, and what profiles are swept along. */
#ifndef DG_GEOMETRY_FRAMED_LINE_H
#define DG_GEOMETRY_FRAMED_LINE_H

#include "base/rotation.h"
#include "geometry/polylines.h"

enum { DG__TWIST_Z_UP, DG__TWIST_MINIMUM, DG__TWIST_TANGENT };

typedef struct dg__framing {
    bool is_flat; /* a 2D curve: Z is up, tilt is ignored, and outlines run clockwise and holes anticlockwise */
    int32_t twist_mode;
    float twist_smooth;
} dg__framing;

/*
 * One buffer. Each array has `segment_count` + 1 entries, so a cyclic line repeats its first point. A frame has X along
 * the line, Y to the left and Z up, with the tilt applied.
 */
typedef struct dg__framed_line {
    uint32_t segment_count; /* at least 1 */
    bool is_cyclic;
    float length; /* above 0 */
    dg_vec3 *positions;
    float *lengths; /* from the start to each point */
    float *radii;
    float *miters; /* how much wider a flat line's profile must be at a corner to keep its width; otherwise 1 */
    /* Within segment i the frame is frames[i] * cos(t * arcs[i]) + turns[i] * sin(t * arcs[i]), which is a slerp. */
    dg_quat *frames, *turns;
    float *arcs; /* from 0 to pi / 2 */
    /* For k from 0 to `segment_count`: a segment that starts no later than k / segment_count of the length. */
    uint32_t *shortcuts;
    bool *starts_span; /* see dg__polyline_point */
} dg__framed_line;

typedef struct dg__line_sample {
    dg_vec3 position;
    float radius;
    dg_quat frame;
} dg__line_sample;

/* Gives a new buffer; or NULL if the line has no two points apart. Of points that coincide, it keeps the last. */
dg_status dg__frame_polyline(dg__heap *heap, const dg__polylines *polylines, uint32_t index, dg__framing framing,
                             dg__framed_line **line);

/*
 * Gives the segment at a fraction of the length, and how far along it that is. A cyclic line wraps round. Past the ends
 * of an open one it gives the end's segment, and `*along` is below 0 or above 1.
 */
static inline uint32_t dg__line_locate(const dg__framed_line *line, float fraction, float *along)
{
    if (line->is_cyclic && (fraction < 0 || fraction > 1))
        fraction -= floorf(fraction);
    float distance = fraction * line->length, within = fraction > 0 ? DG__MIN(fraction, 1.0F) : 0;
    uint32_t low = line->shortcuts[DG__MIN((uint32_t)(within * (float)line->segment_count), line->segment_count)];
    while (low + 1 < line->segment_count && line->lengths[low + 1] < distance)
        low++;
    float span = line->lengths[low + 1] - line->lengths[low];
    *along = span > 0 ? (distance - line->lengths[low]) / span : 0;
    return low;
}

/* Beyond the segment the position goes straight on, and the radius and the frame stay those of its end. */
static inline dg__line_sample dg__line_sample_segment(const dg__framed_line *line, uint32_t segment, float along)
{
    float t = dg__clamp(along, 0, 1), x = t * line->arcs[segment], xx = x * x;
    /* Taylor series, whose error up to pi / 2 is that of a float. */
    float sine =
        x + x * xx * (-1 / 6.0F + xx * (1 / 120.0F + xx * (-1 / 5040.0F + xx * (1 / 362880.0F - xx / 39916800.0F))));
    float cosine =
        1 + xx * (-1 / 2.0F + xx * (1 / 24.0F + xx * (-1 / 720.0F + xx * (1 / 40320.0F - xx * (1 / 3628800.0F)))));
    dg_quat a = line->frames[segment], b = line->turns[segment];
    dg_vec3 from = line->positions[segment];
    return (dg__line_sample){
        dg__add(from, dg__scale(dg__subtract(line->positions[segment + 1], from), along)),
        line->radii[segment] + (line->radii[segment + 1] - line->radii[segment]) * t,
        {a.x * cosine + b.x * sine, a.y * cosine + b.y * sine, a.z * cosine + b.z * sine, a.w * cosine + b.w * sine}};
}

static inline dg__line_sample dg__line_sample_at(const dg__framed_line *line, float fraction)
{
    float along;
    uint32_t segment = dg__line_locate(line, fraction, &along);
    return dg__line_sample_segment(line, segment, along);
}

#endif
