/* Samples a path as dg__line_sample_at does, for a vertex in each lane. */
#include "types/modifiers/deform_lanes.h"

#define GATHER(segments, member) dg__lanes_gather(segments, offsetof(dg__curve_segment, member) / sizeof(float))

DG__INLINE dg__lanes wrap(dg__lanes distance, float length)
{
    dg__lanes laps = distance * (1 / length), whole = dg__lanes_trunc(laps);
    whole -= dg__lanes_where(whole > laps, dg__lanes_all(1));
    return distance - whole * length;
}

DG__INLINE void find_segments(const dg__curve_job *job, dg__lanes distance, const float **segments)
{
    float count = (float)job->segment_count;
    dg__int_lanes shortcut =
        __builtin_convertvector(dg__lanes_clamp(distance * (count / job->length), 0, count), dg__int_lanes);
#pragma GCC unroll 8
    for (int lane = 0; lane < DG__LANES; lane++) {
        const dg__curve_segment *segment = job->segments + job->shortcuts[shortcut[lane]];
        /* One step is often needed, so it is taken without a branch. */
        segment += segment->end < distance[lane];
        while (DG__UNLIKELY(segment->end < distance[lane]))
            segment++;
        segments[lane] = (const float *)segment;
    }
}

/* Rotates (0, y, z) by a unit quaternion. */
DG__INLINE dg__lanes3 rotate_offset(dg__lanes4 q, dg__lanes y, dg__lanes z)
{
    dg__lanes3 axis = {q.x, q.y, q.z}, twice = {q.y * z - q.z * y, -(q.x * z), q.x * y};
    twice = dg__lanes3_add(twice, twice);
    dg__lanes3 move = dg__lanes3_add_scaled(dg__lanes3_cross(axis, twice), twice, q.w);
    return (dg__lanes3){move.x, move.y + y, move.z + z};
}

DG__INLINE dg__lanes3 bend(const void *data, dg__lanes3 points, const dg_vec3 *vectors)
{
    (void)vectors;
    const dg__curve_job *job = data;
    const float *segments[DG__LANES];
    dg__lanes3 straight = dg__lanes3_transform(&job->to_path, points);
    dg__lanes distance = job->is_cyclic ? wrap(straight.x, job->length) : straight.x, sine, cosine;
    find_segments(job, distance, segments);
    dg__lanes4 measures = GATHER(segments, start), from = GATHER(segments, position);
    dg__lanes along = (distance - measures.x) * measures.y, t = dg__lanes_clamp(along, 0, 1);
    dg__lanes radius = measures.z + measures.w * t;
    dg__lanes_sin_cos(t * from.w, &sine, &cosine);
    dg__lanes4 a = GATHER(segments, frame), b = GATHER(segments, turn), step = GATHER(segments, step);
    dg__lanes4 frame = {a.x * cosine + b.x * sine, a.y * cosine + b.y * sine, a.z * cosine + b.z * sine,
                        a.w * cosine + b.w * sine};
    dg__lanes3 on_path =
        dg__lanes3_add_scaled((dg__lanes3){from.x, from.y, from.z}, (dg__lanes3){step.x, step.y, step.z}, along);
    return dg__lanes3_transform(&job->from_curve,
                                dg__lanes3_add_scaled(on_path, rotate_offset(frame, straight.y, straight.z), radius));
}

DG__DEFINE_DEFORM_KERNEL(dg__curve_vertices, dg__curve_job, bend)
