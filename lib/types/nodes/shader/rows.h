/* Arithmetic on four numbers at once, with the same bits as on one. At -O2, GCC 12 does not vectorise plain loops. */
#ifndef DG_TYPES_NODES_SHADER_ROWS_H
#define DG_TYPES_NODES_SHADER_ROWS_H

#include "base/matrix.h"

/* The four numbers from `array[i]` on, of any array of floats. */
#define DG__ROW(array, i) (*(dg__row *)((const float *)(array) + (i)))

/* Fills `out` with an expression of the rows x, y and z, which come from the arrays `a`, `b` and `c`. */
#define DG__EACH_ROW(out, count, a, b, c, expression)                                                                  \
    do {                                                                                                               \
        size_t at = 0;                                                                                                 \
        for (; at + 4 <= (count); at += 4) {                                                                           \
            __attribute__((unused)) dg__row x = DG__ROW(a, at), y = DG__ROW(b, at), z = DG__ROW(c, at);                \
            DG__ROW(out, at) = (expression);                                                                           \
        }                                                                                                              \
        for (; at < (count); at++) {                                                                                   \
            __attribute__((unused)) dg__row x = {(a)[at]}, y = {(b)[at]}, z = {(c)[at]};                               \
            (out)[at] = (expression)[0];                                                                               \
        }                                                                                                              \
    } while (0)

static inline dg__row dg__row_filled(float value)
{
    return (dg__row){value, value, value, value};
}

/* `mask` is the result of a comparison. */
static inline dg__row dg__row_where(dg__row_bits mask, dg__row then, dg__row otherwise)
{
    return (dg__row)((mask & (dg__row_bits)then) | (~mask & (dg__row_bits)otherwise));
}

/* 1 where the comparison holds, and 0 elsewhere. */
static inline dg__row dg__row_flag(dg__row_bits mask)
{
    return (dg__row)(mask & (dg__row_bits)dg__row_filled(1));
}

static inline dg__row dg__row_abs(dg__row x)
{
    return (dg__row)((dg__row_bits)x & INT32_MAX);
}

static inline dg__row dg__row_saturate(dg__row x)
{
    return dg__row_where(x > 1, dg__row_filled(1), dg__row_where(x < 0, dg__row_filled(0), x));
}

/* As dg__ratio. */
static inline dg__row dg__row_ratio(dg__row a, dg__row b)
{
    return (dg__row)((b != 0) & (dg__row_bits)(a / b));
}

/* From 2^23 on, every float is whole. The sign is copied for the sake of -0. */
static inline dg__row dg__row_floor(dg__row x)
{
    dg__row_bits is_small = dg__row_abs(x) < 8388608.0F;
    dg__row whole =
        __builtin_convertvector(__builtin_convertvector((dg__row)(is_small & (dg__row_bits)x), dg__row_bits), dg__row);
    whole -= dg__row_flag(whole > x);
    return dg__row_where(is_small, (dg__row)((dg__row_bits)whole | ((dg__row_bits)x & INT32_MIN)), x);
}

/* Four vectors, by component. */
typedef struct dg__row_vectors {
    dg__row x, y, z;
} dg__row_vectors;

/* Two numbers of each row, which is one instruction on x86. */
#define DG__ROW_PICK(a, i, j, b, k, l) ((dg__row){(a)[i], (a)[j], (b)[k], (b)[l]})

DG__INLINE dg__row_vectors dg__load_vectors(const dg_vec3 *from)
{
    dg__row a = DG__ROW(from, 0), b = DG__ROW(from, 4), c = DG__ROW(from, 8);
    dg__row yz = DG__ROW_PICK(a, 1, 2, b, 0, 1), xy = DG__ROW_PICK(b, 2, 3, c, 1, 2);
    return (dg__row_vectors){DG__ROW_PICK(a, 0, 3, xy, 0, 2), DG__ROW_PICK(yz, 0, 2, xy, 1, 3),
                             DG__ROW_PICK(yz, 1, 3, c, 0, 3)};
}

DG__INLINE void dg__store_vectors(dg_vec3 *to, dg__row x, dg__row y, dg__row z)
{
    dg__row xy = DG__ROW_PICK(x, 0, 2, y, 0, 2), zx = DG__ROW_PICK(z, 0, 2, x, 1, 3),
            yz = DG__ROW_PICK(y, 1, 3, z, 1, 3);
    DG__ROW(to, 0) = DG__ROW_PICK(xy, 0, 2, zx, 0, 2);
    DG__ROW(to, 4) = DG__ROW_PICK(yz, 0, 2, xy, 1, 3);
    DG__ROW(to, 8) = DG__ROW_PICK(zx, 1, 3, yz, 1, 3);
}

static inline void dg__combine_vectors(dg_vec3 *to, size_t count, const float *x, const float *y, const float *z)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        dg__store_vectors(to + i, DG__ROW(x, i), DG__ROW(y, i), DG__ROW(z, i));
    for (; i < count; i++)
        to[i] = (dg_vec3){x[i], y[i], z[i]};
}

#endif
