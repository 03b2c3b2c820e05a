#include "eval/transform_kernel.h"

#include "base/matrix.h"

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

/* Gives a bit for each object whose matrix kept its bits. */
DG__INLINE uint32_t transform_lanes(const dg__local *locals, dg_matrix *worlds, const uint32_t *objects,
                                    bool is_sweeping)
{
    const float *sources[DG__LANES], *parents[DG__LANES];
    float *results[DG__LANES];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < DG__LANES; i++) {
        sources[i] = (const float *)&locals[objects[i]];
        parents[i] = (const float *)&worlds[locals[objects[i]].parent];
        results[i] = (float *)&worlds[objects[i]];
        if (is_sweeping) {
            DG__FETCH_AHEAD(&locals[objects[i]]);
            DG__FETCH_AHEAD(&worlds[objects[i]]);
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
    return dg__lanes_mask(((dg__int_lanes)by_lane.x | (dg__int_lanes)by_lane.y | (dg__int_lanes)by_lane.z |
                           (dg__int_lanes)by_lane.w) == 0);
}

typedef float row __attribute__((vector_size(ROW * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef uint64_t row_bits __attribute__((vector_size(sizeof(row))));

/* The same arithmetic for one object, a row to a vector. Says whether its matrix changed. */
DG__INLINE bool transform_one(const dg__local *local, const dg_matrix *worlds, dg_matrix *result)
{
    dg_matrix own = dg__matrix_compose(local->location, local->rotation, local->scale);
    const row x = {own.rows[0][0], own.rows[0][1], own.rows[0][2], own.rows[0][3]};
    const row y = {own.rows[1][0], own.rows[1][1], own.rows[1][2], own.rows[1][3]};
    const row z = {own.rows[2][0], own.rows[2][1], own.rows[2][2], own.rows[2][3]};
    row_bits differences = {0};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const float *left = worlds[local->parent].rows[i];
        /* Adding -0 changes no bit. */
        row product = left[0] * x + left[1] * y + left[2] * z + (row){-0.0F, -0.0F, -0.0F, left[3]};
        differences |= (row_bits)product ^ (row_bits) * (const row *)result->rows[i];
        *(row *)result->rows[i] = product;
    }
    return (differences[0] | differences[1]) != 0;
}

/* A record may lie across two lines. The slots may be those of another kind, and so lead anywhere. */
DG__INLINE void fetch_records(const dg__local *locals, const dg_matrix *worlds, const uint32_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t local = slots[i] * sizeof *locals, world = slots[i] * sizeof *worlds;
        DG__FETCH_AT(locals, local, 3);
        DG__FETCH_AT(locals, local + sizeof *locals - 1, 3);
        DG__FETCH_AT(worlds, world, 3);
        DG__FETCH_AT(worlds, world + sizeof *worlds - 1, 3);
    }
}

void DG__KERNEL(dg__transform_objects)(const dg__local *locals, dg_matrix *worlds, const dg_batch *batch)
{
    const uint32_t *objects = batch->slots, count = batch->count;
    bool is_sweeping = ((const dg__batch *)batch)->is_sweeping;
    uint32_t done = 0;
    /* Scattered records arrive side by side if they are asked for all at once, and best a batch ahead. */
    if (!is_sweeping && count >= DG__LANES)
        fetch_records(locals, worlds, objects, count);
    for (; done + DG__LANES <= count; done += DG__LANES) {
        uint32_t same = is_sweeping ? transform_lanes(locals, worlds, objects + done, true)
                                    : transform_lanes(locals, worlds, objects + done, false);
        for (; same != 0; same &= same - 1)
            batch->changed[done + (uint32_t)__builtin_ctz(same)] = 0;
    }
    for (; done < count; done++)
        batch->changed[done] = transform_one(&locals[objects[done]], worlds, &worlds[objects[done]]);
}
