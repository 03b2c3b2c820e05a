#include "geometry/dual_quat_kernel.h"

#include "base/lanes_math.h"

DG__INLINE dg__lanes3 cross(dg__lanes4 a, dg__lanes3 b)
{
    return (dg__lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

DG__INLINE dg__lanes dot(dg__lanes4 a, dg__lanes4 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

DG__INLINE dg__lanes4 add_weighted(dg__lanes4 sum, dg__lanes4 q, dg__lanes weight)
{
    return (dg__lanes4){sum.x + q.x * weight, sum.y + q.y * weight, sum.z + q.z * weight, sum.w + q.w * weight};
}

/* Transforms points by blended dual quaternions, which need not be normalised. */
DG__INLINE dg__lanes3 dual_quat(dg__lanes4 real, dg__lanes4 dual, dg__lanes3 p)
{
    dg__lanes squared = dot(real, real);
    dg__lanes factor = 2 / dg__lanes_select(squared > 1e-20F, squared, dg__lanes_all(1));
    dg__lanes3 a = cross(real, p);
    dg__lanes3 b = cross(
        real, (dg__lanes3){a.x + real.w * p.x + dual.x, a.y + real.w * p.y + dual.y, a.z + real.w * p.z + dual.z});
    return (dg__lanes3){p.x + factor * (b.x + real.w * dual.x - dual.w * real.x),
                        p.y + factor * (b.y + real.w * dual.y - dual.w * real.y),
                        p.z + factor * (b.z + real.w * dual.z - dual.w * real.z)};
}

DG__INLINE dg__lanes row_times(const float *row, dg__lanes3 p)
{
    return row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
}

/* How far each lane's matrix moves a vertex, which is at `in` in the mesh's space and at `p` in the result's. */
DG__INLINE dg__lanes3 stretching(const float *const *matrices, dg__lanes3 in, dg__lanes3 p)
{
    dg__lanes4 x = dg__lanes_gather(matrices, 0), y = dg__lanes_gather(matrices, 4);
    dg__lanes4 z = dg__lanes_gather(matrices, 8), origin = dg__lanes_gather(matrices, 12);
    dg__lanes4 moved = add_weighted(add_weighted(add_weighted(origin, x, in.x), y, in.y), z, in.z);
    return dg__lanes3_subtract((dg__lanes3){moved.x, moved.y, moved.z}, p);
}

/* The dual part of a dual quaternion, once a translation is put before its motion. */
DG__INLINE dg__lanes4 after_translation(dg__lanes4 real, dg__lanes4 dual, dg__lanes3 move)
{
    dg__lanes3 axis = dg__lanes3_add_scaled(cross(real, move), move, real.w);
    dg__lanes along = dg__lanes3_dot((dg__lanes3){real.x, real.y, real.z}, move);
    return add_weighted(dual, (dg__lanes4){axis.x, axis.y, axis.z, -along}, dg__lanes_all(0.5F));
}

/* Spare lanes repeat the last vertex. */
static void dual_quat_lanes(const dg__dual_quat_job *job, uint32_t first, uint32_t count)
{
    const dg__influences *influences = job->stretch.influences;
    dg_vec3 *out = job->stretch.out + first;
    const dg_vec3 *from = job->there != NULL ? job->stretch.in + first : out;
    dg__lanes4 real = {0}, dual = {0};
    dg__lanes3 p = {0};
    size_t places[DG__LANES];
    for (uint32_t lane = 0; lane < DG__LANES; lane++) {
        uint32_t vertex = DG__MIN(lane, count - 1);
        places[lane] = (size_t)(first + vertex) * influences->width;
        p.x[lane] = from[vertex].x;
        p.y[lane] = from[vertex].y;
        p.z[lane] = from[vertex].z;
    }
    dg__lanes3 in = p;
    if (job->there != NULL)
        p = dg__lanes3_transform(job->there, in);
    for (uint32_t i = 0; i < influences->block_widths[first / DG__INFLUENCE_BLOCK]; i++) {
        const float *dual_quats[DG__LANES], *stretches[DG__LANES];
        dg__lanes weight = {0};
        for (uint32_t lane = 0; lane < DG__LANES; lane++) {
            dual_quats[lane] = (const float *)&job->dual_quats[influences->joints[places[lane] + i]];
            stretches[lane] = job->stretch.matrices[influences->joints[places[lane] + i]].column_major;
            weight[lane] = influences->weights[places[lane] + i];
        }
        dg__lanes4 turn = dg__lanes_gather(dual_quats, 0), move = dg__lanes_gather(dual_quats, 4);
        if (job->there != NULL)
            move = after_translation(turn, move, stretching(stretches, in, p));
        /* q and -q are the same rotation. Taking the one nearer the sum blends along the shorter arc. */
        weight = dg__lanes_select(dot(real, turn) < 0, -weight, weight);
        real = add_weighted(real, turn, weight);
        dual = add_weighted(dual, move, weight);
    }
    p = dual_quat(real, dual, p);
    p = (dg__lanes3){row_times(job->back.rows[0], p), row_times(job->back.rows[1], p), row_times(job->back.rows[2], p)};
    for (uint32_t lane = 0; lane < count; lane++) {
        dg_vec3 moved = {p.x[lane], p.y[lane], p.z[lane]}, rest = job->stretch.in[first + lane];
        if (job->mask != NULL)
            moved = dg__mix(rest, moved, job->mask[first + lane]);
        out[lane] = influences->joints[places[lane]] != 0 ? moved : rest;
    }
}

void DG__KERNEL(dg__dual_quat_range)(void *user, uint32_t begin, uint32_t end)
{
    dg__dual_quat_job *job = user;
    if (job->there == NULL)
        (void)DG__KERNEL(dg__skin_range)(&job->stretch, begin, end);
    for (uint32_t first = begin; first < end; first += DG__LANES)
        dual_quat_lanes(job, first, DG__MIN(end - first, (uint32_t)DG__LANES));
}
