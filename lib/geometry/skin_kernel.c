#include "geometry/skin_kernel.h"

typedef float column __attribute__((vector_size(4 * sizeof(float))));

/* The number of SIMD registers in a matrix. Each holds one column, or two with AVX2. */
enum { SLICES = 16 / DG__LANES };

enum { ALIGNED_JOINTS = 256 };

/* These two give `b` if either is NaN. */
DG__INLINE column lesser(column a, column b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return dg__lanes_select(a < b, a, b);
#endif
}

DG__INLINE column greater(column a, column b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return dg__lanes_select(a > b, a, b);
#endif
}

DG__INLINE column carry(const dg__lanes matrix[SLICES], const dg_vec3 *point)
{
    dg__lanes x = dg__lanes_all(point->x), y = dg__lanes_all(point->y), z = dg__lanes_all(point->z);
#if DG__LANES == 8
    dg__lanes halves = matrix[0] * _mm256_blend_ps(x, y, 0xF0) + matrix[1] * _mm256_blend_ps(z, dg__lanes_all(1), 0xF0);
    return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
#else
    return (matrix[0] * x + matrix[2] * z) + (matrix[1] * y + matrix[3]);
#endif
}

DG__INLINE void skin_block(const dg__skin_job *job, uint32_t begin, uint32_t end, uint32_t used, column box[2])
{
    const dg__joint_matrix *matrices = job->matrices;
    const size_t width = job->influences->width;
    const uint16_t *joints = job->influences->joints + begin * width;
    const float *weights = job->influences->weights + begin * width;
    dg_vec3 *out = job->out + begin;
    for (const dg_vec3 *in = job->in + begin, *stop = job->in + end; in < stop; joints += width, weights += width) {
        dg__lanes blend[SLICES];
#pragma GCC unroll 4
        for (size_t slice = 0; slice < SLICES; slice++)
            blend[slice] = dg__lanes_load(matrices[joints[0]].column_major + slice * DG__LANES) * weights[0];
#pragma GCC unroll 4
        for (uint32_t i = 1; i < used; i++)
#pragma GCC unroll 4
            for (size_t slice = 0; slice < SLICES; slice++)
                blend[slice] += dg__lanes_load(matrices[joints[i]].column_major + slice * DG__LANES) * weights[i];
        column moved = carry(blend, in++);
        box[0] = lesser(moved, box[0]);
        box[1] = greater(moved, box[1]);
        /* A 16-byte store overruns into the next vertex, which is safe because that is written next. */
        if (DG__LIKELY(in < stop))
            memcpy(out++, &moved, sizeof moved);
        else
            *out = (dg_vec3){moved[0], moved[1], moved[2]};
    }
}

dg_bounds DG__KERNEL(dg__skin_range)(const dg__skin_job *shared, uint32_t begin, uint32_t end)
{
    dg__skin_job own = *shared, *job = &own;
    column box[2] = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    /* A buffer's matrices straddle cache lines, which makes loading them slower. */
    _Alignas(64) dg__joint_matrix aligned[ALIGNED_JOINTS];
    if (own.influences->joint_count <= ALIGNED_JOINTS)
        own.matrices = memcpy(aligned, own.matrices, own.influences->joint_count * sizeof *aligned);
    for (uint32_t start = begin; start < end; start += DG__INFLUENCE_BLOCK) {
        uint32_t stop = DG__MIN(start + DG__INFLUENCE_BLOCK, end);
        uint32_t used = job->influences->block_widths[start / DG__INFLUENCE_BLOCK];
        /* The usual widths get loops of their own, unrolled. */
        if (used == 4)
            skin_block(job, start, stop, 4, box);
        else if (used == 3)
            skin_block(job, start, stop, 3, box);
        else if (used == 2)
            skin_block(job, start, stop, 2, box);
        else
            skin_block(job, start, stop, used, box);
    }
    return (dg_bounds){{box[0][0], box[0][1], box[0][2]}, {box[1][0], box[1][1], box[1][2]}};
}
