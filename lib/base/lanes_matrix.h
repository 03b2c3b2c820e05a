/* Matrices in vectors, for kernels. A product has the bits of dg__matrix_multiply. */
#ifndef DG_BASE_LANES_MATRIX_H
#define DG_BASE_LANES_MATRIX_H

#include "base/lanes.h"
#include "base/matrix.h"

/* A matrix in registers. */
typedef struct dg__rows {
#if DG__LANES == 8
    dg__lanes upper; /* the first two rows */
#else
    dg__row first, second;
#endif
    dg__row third;
} dg__rows;

/* Adding -0 changes no bit. */
#define DG__ROW_PRODUCT(shuffle, left, x, y, z, zeros)                                                                 \
    (shuffle(left, left, 0, 0, 0, 0) * (x) + shuffle(left, left, 1, 1, 1, 1) * (y) +                                   \
     shuffle(left, left, 2, 2, 2, 2) * (z) + shuffle(zeros, left, 0, 1, 2, 7))

DG__INLINE dg__rows dg__rows_load(const dg_matrix *matrix)
{
    const dg__row *rows = (const dg__row *)matrix;
#if DG__LANES == 8
    return (dg__rows){dg__lanes_load((const float *)matrix), rows[2]};
#else
    return (dg__rows){rows[0], rows[1], rows[2]};
#endif
}

DG__INLINE void dg__rows_store(dg_matrix *matrix, dg__rows value)
{
    dg__row *rows = (dg__row *)matrix;
#if DG__LANES == 8
    dg__lanes_store((float *)matrix, value.upper);
#else
    rows[0] = value.first;
    rows[1] = value.second;
#endif
    rows[2] = value.third;
}

/* `right` is applied first. */
DG__INLINE dg__rows dg__rows_multiply(dg__rows left, const dg_matrix *right)
{
    const dg__row *rows = (const dg__row *)right, zeros = {-0.0F, -0.0F, -0.0F, -0.0F};
#if DG__LANES == 8
    const __m128 *halves = (const __m128 *)(const void *)right;
    dg__lanes x = _mm256_broadcast_ps(halves), y = _mm256_broadcast_ps(halves + 1), z = _mm256_broadcast_ps(halves + 2);
    (void)rows;
    return (dg__rows){DG__ROW_PRODUCT(DG__SHUFFLE, left.upper, x, y, z, dg__lanes_all(-0.0F)),
                      DG__ROW_PRODUCT(__builtin_shufflevector, left.third, (dg__row)_mm256_castps256_ps128(x),
                                      (dg__row)_mm256_castps256_ps128(y), (dg__row)_mm256_castps256_ps128(z), zeros)};
#else
    return (dg__rows){DG__ROW_PRODUCT(DG__SHUFFLE, left.first, rows[0], rows[1], rows[2], zeros),
                      DG__ROW_PRODUCT(DG__SHUFFLE, left.second, rows[0], rows[1], rows[2], zeros),
                      DG__ROW_PRODUCT(DG__SHUFFLE, left.third, rows[0], rows[1], rows[2], zeros)};
#endif
}

/* As dg__matrix_to_column_major. */
DG__INLINE void dg__rows_store_columns(float column_major[16], dg__rows value)
{
#if DG__LANES == 8
    const dg__lanes last = {0, 0, 0, 0, 0, 0, 0, 1};
    dg__lanes lower = _mm256_blend_ps(_mm256_castps128_ps256(value.third), last, 0xF0);
    dg__lanes left = DG__SHUFFLE(value.upper, lower, 0, 4, 1, 5), right = DG__SHUFFLE(value.upper, lower, 2, 6, 3, 7);
    dg__lanes_store(column_major, __builtin_shufflevector(left, left, 0, 4, 1, 5, 2, 6, 3, 7));
    dg__lanes_store(column_major + 8, __builtin_shufflevector(right, right, 0, 4, 1, 5, 2, 6, 3, 7));
#else
    dg__lanes4 columns = dg__lanes_transpose((dg__lanes4){value.first, value.second, value.third, {0, 0, 0, 1}});
    memcpy(column_major, &columns, sizeof columns);
#endif
}

/* Writes one row of DG__LANES matrices, a matrix from each lane. */
DG__INLINE void dg__lanes_store_row(dg_matrix *matrices, size_t row, dg__lanes4 columns)
{
    float *records[DG__LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < DG__LANES; lane++)
        records[lane] = (float *)&matrices[lane];
    dg__lanes4 rows = dg__lanes_transpose(columns);
    dg__lanes_store_group(records, 0, 4 * row, rows.x);
    dg__lanes_store_group(records, 1, 4 * row, rows.y);
    dg__lanes_store_group(records, 2, 4 * row, rows.z);
    dg__lanes_store_group(records, 3, 4 * row, rows.w);
}

/* By their bits. */
DG__INLINE bool dg__rows_differ(dg__rows value, const dg_matrix *matrix)
{
    typedef uint64_t bits __attribute__((vector_size(sizeof(dg__row))));
    const dg__row *rows = (const dg__row *)matrix;
#if DG__LANES == 8
    dg__row first = _mm256_castps256_ps128(value.upper), second = _mm256_extractf128_ps(value.upper, 1);
#else
    dg__row first = value.first, second = value.second;
#endif
    bits differences =
        ((bits)first ^ (bits)rows[0]) | ((bits)second ^ (bits)rows[1]) | ((bits)value.third ^ (bits)rows[2]);
    return (differences[0] | differences[1]) != 0;
}

#endif
