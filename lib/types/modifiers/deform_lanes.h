/* The loop of every deformer's kernel. */
#ifndef DG_TYPES_MODIFIERS_DEFORM_LANES_H
#define DG_TYPES_MODIFIERS_DEFORM_LANES_H

#include "base/lanes_math.h"
#include "types/modifiers/deform_kernels.h"

/* Where some points would go at full weight. `vectors` has one for each lane, or is NULL. */
typedef dg__lanes3 (*dg__deform_step)(const void *job, dg__lanes3 points, const dg_vec3 *vectors);

/* `move` in every lane, multiplied by the lane's vector if there is one. */
DG__INLINE dg__lanes3 dg__deform_direction(dg_vec3 move, const dg_vec3 *vectors)
{
    return vectors != NULL ? dg__lanes3_multiply(dg__lanes3_load(vectors), move) : dg__lanes3_all(move);
}

DG__INLINE dg__lanes3 dg__deform_settle(dg__lanes3 points, dg__lanes3 moved, const float *weights)
{
    if (weights != NULL) {
        dg__lanes weight = dg__lanes_load(weights);
        moved = dg__lanes3_select(weight == 0, points, dg__lanes3_mix(points, moved, weight));
    }
    dg__int_lanes overflows = ~(dg__lanes_abs(moved.x + moved.y + moved.z) < INFINITY);
    return DG__UNLIKELY(dg__lanes_mask(overflows) != 0) ? dg__lanes3_select(overflows, points, moved) : moved;
}

/* `count` is a multiple of DG__LANES. */
DG__INLINE void dg__deform_blocks(dg__deform_pass pass, const void *job, uint32_t count, dg__deform_step step,
                                  dg__lanes3 box[2])
{
    dg__lanes3 low = box[0], high = box[1];
    for (size_t i = 0; i < count; i += DG__LANES) {
        dg__lanes3 points = dg__lanes3_load(pass.from + i);
        points = dg__deform_settle(points, step(job, points, pass.vectors != NULL ? pass.vectors + i : NULL),
                                   pass.weights != NULL ? pass.weights + i : NULL);
        if (pass.to != NULL)
            dg__lanes3_store(pass.to + i, points);
        low = (dg__lanes3){dg__lanes_min(points.x, low.x), dg__lanes_min(points.y, low.y),
                           dg__lanes_min(points.z, low.z)};
        high = (dg__lanes3){dg__lanes_max(points.x, high.x), dg__lanes_max(points.y, high.y),
                            dg__lanes_max(points.z, high.z)};
    }
    box[0] = low;
    box[1] = high;
}

/* The vertices after the last whole SIMD block, padded to a block by repeating the final one. */
typedef struct dg__deform_tail {
    dg_vec3 from[DG__LANES], to[DG__LANES], vectors[DG__LANES];
    float weights[DG__LANES];
} dg__deform_tail;

/* deform_kernel.c */
dg__deform_pass DG__KERNEL(dg__deform_pad)(const dg__deform_pass *pass, uint32_t begin, uint32_t end,
                                           dg__deform_tail *tail);
dg_bounds DG__KERNEL(dg__deform_box)(const dg__lanes3 box[2]);

DG__INLINE dg_bounds dg__deform_range(const dg__deform_pass *pass, const void *job, uint32_t begin, uint32_t end,
                                      dg__deform_step step)
{
    dg__lanes3 box[2] = {dg__lanes3_all((dg_vec3){INFINITY, INFINITY, INFINITY}),
                         dg__lanes3_all((dg_vec3){-INFINITY, -INFINITY, -INFINITY})};
    uint32_t whole = (end - begin) / DG__LANES * DG__LANES;
    dg__deform_pass blocks = {pass->from + begin, pass->to != NULL ? pass->to + begin : NULL,
                              pass->weights != NULL ? pass->weights + begin : NULL,
                              pass->vectors != NULL ? pass->vectors + begin : NULL};
    dg__deform_blocks(blocks, job, whole, step, box);
    if (begin + whole < end) {
        dg__deform_tail tail;
        dg__deform_blocks(DG__KERNEL(dg__deform_pad)(pass, begin + whole, end, &tail), job, DG__LANES, step, box);
        if (pass->to != NULL)
            memcpy(blocks.to + whole, tail.to, (end - begin - whole) * sizeof(dg_vec3));
    }
    return DG__KERNEL(dg__deform_box)(box);
}

/* Defines a kernel from its step. The job is copied, so that the compiler knows that no store alters it. */
#define DG__DEFINE_DEFORM_KERNEL(name, job_type, step)                                                                 \
    dg_bounds DG__KERNEL(name)(const dg__deform_pass *pass, const void *job, uint32_t begin, uint32_t end)             \
    {                                                                                                                  \
        const job_type copy = *(const job_type *)job;                                                                  \
        return dg__deform_range(pass, &copy, begin, end, step);                                                        \
    }

#endif
