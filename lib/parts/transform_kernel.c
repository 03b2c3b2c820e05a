#include "parts/transform_kernel.h"

enum { ROW = 4, ROTATION_AT = 4, SCALE_AT = 8 };

/* The arithmetic is that of dg__matrix_compose. Each result is a row. */
DG__INLINE void compose(const float *const *locals, dg__lanes4 rows[3])
{
    dg__lanes4 location = dg__lanes_gather(locals, 0), q = dg__lanes_gather(locals, ROTATION_AT);
    dg__lanes4 scale = dg__lanes_gather(locals, SCALE_AT);
    dg__lanes x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    dg__lanes xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    dg__lanes wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    rows[0] = (dg__lanes4){(1 - (yy + zz)) * scale.x, (xy - wz) * scale.y, (xz + wy) * scale.z, location.x};
    rows[1] = (dg__lanes4){(xy + wz) * scale.x, (1 - (xx + zz)) * scale.y, (yz - wx) * scale.z, location.y};
    rows[2] = (dg__lanes4){(xz - wy) * scale.x, (yz + wx) * scale.y, (1 - (xx + yy)) * scale.z, location.z};
}

/* That of dg__matrix_multiply, for one row of the parents. */
DG__INLINE dg__lanes4 multiply_row(dg__lanes4 left, const dg__lanes4 rows[3])
{
    return (dg__lanes4){left.x * rows[0].x + left.y * rows[1].x + left.z * rows[2].x,
                        left.x * rows[0].y + left.y * rows[1].y + left.z * rows[2].y,
                        left.x * rows[0].z + left.y * rows[1].z + left.z * rows[2].z,
                        left.x * rows[0].w + left.y * rows[1].w + left.z * rows[2].w + left.w};
}

DG__INLINE void store_group(float *const *worlds, int i, size_t offset, dg__lanes group, dg__int_lanes *differences)
{
    *differences |= (dg__int_lanes)group ^ (dg__int_lanes)dg__lanes_load_group((const float *const *)worlds, i, offset);
    dg__lanes_store_group(worlds, i, offset, group);
}

DG__INLINE void do_row(const float *const *parents, float *const *worlds, const dg__lanes4 local[3], size_t offset,
                       dg__int_lanes differences[4])
{
    dg__lanes4 groups = dg__lanes_transpose(multiply_row(dg__lanes_gather(parents, offset), local));
    store_group(worlds, 0, offset, groups.x, &differences[0]);
    store_group(worlds, 1, offset, groups.y, &differences[1]);
    store_group(worlds, 2, offset, groups.z, &differences[2]);
    store_group(worlds, 3, offset, groups.w, &differences[3]);
}

void DG__KERNEL(dg__transform_objects)(const dg__local *locals, dg_matrix *worlds, const dg_batch *batch)
{
    /* Lanes past the end of the batch work on these. */
    static const dg__local idle_local;
    dg_matrix idle_world = {0};
    bool is_sweeping = ((const dg__batch *)batch)->is_sweeping;
    for (uint32_t first = 0, count = batch->count; first < count; first += DG__LANES) {
        const float *sources[DG__LANES], *parents[DG__LANES];
        float *results[DG__LANES];
        uint32_t used = DG__MIN(count - first, (uint32_t)DG__LANES);
#pragma GCC unroll 8
        for (uint32_t i = 0; i < DG__LANES; i++) {
            const dg__local *local = i < used ? &locals[batch->slots[first + i]] : &idle_local;
            sources[i] = (const float *)local;
            parents[i] = (const float *)&worlds[local->parent];
            results[i] = (float *)(i < used ? &worlds[batch->slots[first + i]] : &idle_world);
        }
        if (is_sweeping) {
#pragma GCC unroll 8
            for (uint32_t i = 0; i < DG__LANES; i++) {
                DG__FETCH_AHEAD((const dg__local *)sources[i]);
                DG__FETCH_AHEAD((const dg_matrix *)results[i]);
            }
        }
        dg__lanes4 local[3];
        dg__int_lanes differences[4] = {{0}};
        compose(sources, local);
        do_row(parents, results, local, 0, differences);
        do_row(parents, results, local, ROW, differences);
        do_row(parents, results, local, 2 * (size_t)ROW, differences);

        dg__lanes4 by_lane = dg__lanes_transpose((dg__lanes4){(dg__lanes)differences[0], (dg__lanes)differences[1],
                                                              (dg__lanes)differences[2], (dg__lanes)differences[3]});
        uint32_t same = dg__lanes_mask(((dg__int_lanes)by_lane.x | (dg__int_lanes)by_lane.y | (dg__int_lanes)by_lane.z |
                                        (dg__int_lanes)by_lane.w) == 0);
        for (same &= (1U << used) - 1; same != 0; same &= same - 1)
            batch->changed[first + (uint32_t)__builtin_ctz(same)] = 0;
    }
}
