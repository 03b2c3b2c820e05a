#include "base/matrix.h"

const dg_matrix dg__identity = DG__IDENTITY;

DG__INLINE dg__row row_product(const float *left, const dg__row *right)
{
    /* Adding -0 changes no bit. */
    return left[0] * right[0] + left[1] * right[1] + left[2] * right[2] + (dg__row){-0.0F, -0.0F, -0.0F, left[3]};
}

dg_matrix dg__matrix_multiply(const dg_matrix *a, const dg_matrix *b)
{
    const dg__row *right = (const dg__row *)b;
    dg__row x = row_product(a->rows[0], right), y = row_product(a->rows[1], right), z = row_product(a->rows[2], right);
    return (dg_matrix){{{x[0], x[1], x[2], x[3]}, {y[0], y[1], y[2], y[3]}, {z[0], z[1], z[2], z[3]}}};
}

dg_vec3 dg__perpendicular(dg_vec3 v)
{
    dg_vec3 other = fabsf(v.x) <= fabsf(v.y) ? (dg_vec3){1, 0, 0} : (dg_vec3){0, 1, 0};
    dg_vec3 across = dg__normalize(dg__cross(v, other));
    return dg__dot(across, across) > 0 ? across : (dg_vec3){0, 0, 1};
}

DG__INLINE dg__row cross_rows(dg__row a, dg__row b)
{
    dg__row turned = a * (dg__row){b[1], b[2], b[0], b[3]} - (dg__row){a[1], a[2], a[0], a[3]} * b;
    return (dg__row){turned[1], turned[2], turned[0], turned[3]};
}

DG__INLINE bool invert(const dg_matrix *m, dg_matrix *inverse)
{
    const dg__row *rows = (const dg__row *)m;
    dg__row x = cross_rows(rows[1], rows[2]), y = cross_rows(rows[2], rows[0]), z = cross_rows(rows[0], rows[1]);
    float determinant = rows[0][0] * x[0] + rows[1][0] * y[0] + rows[2][0] * z[0];
    if (determinant == 0)
        return false;
    float factor = 1 / determinant;
    x *= factor;
    y *= factor;
    z *= factor;
    dg__row place = 0 - (x * rows[0][3] + y * rows[1][3] + z * rows[2][3]), zeros = place * 0;
    dg__row *result = (dg__row *)inverse;
    result[0] = (dg__row){x[0], y[0], z[0], place[0]};
    result[1] = (dg__row){x[1], y[1], z[1], place[1]};
    result[2] = (dg__row){x[2], y[2], z[2], place[2]};
    /* Whatever is not finite in a row spoils its translation too. */
    return zeros[0] + zeros[1] + zeros[2] == 0;
}

static bool has_length(dg_vec3 v)
{
    return dg__dot(v, v) > 1e-24F;
}

static __attribute__((noinline)) dg_matrix invert_flat(const dg_matrix *m)
{
    dg_vec3 axes[3] = {dg__column(m, 0), dg__column(m, 1), dg__column(m, 2)}, translation = dg__column(m, 3);
    for (int i = 0; i < 3; i++) {
        dg_vec3 next = axes[(i + 1) % 3], last = axes[(i + 2) % 3];
        if (has_length(axes[i]))
            continue;
        if (has_length(next) && has_length(last))
            axes[i] = dg__normalize(dg__cross(next, last));
        else if (has_length(next) || has_length(last))
            axes[i] = dg__perpendicular(has_length(next) ? next : last);
        else
            break;
    }
    dg_matrix inverse, filled = dg__matrix_of_columns(axes[0], axes[1], axes[2], translation);
    if (!invert(&filled, &inverse)) {
        inverse = dg__identity;
        dg__set_column(&inverse, 3, dg__scale(translation, -1));
    }
    return inverse;
}

dg_matrix dg__matrix_inverse(const dg_matrix *m)
{
    dg_matrix inverse;
    return DG__LIKELY(invert(m, &inverse)) ? inverse : invert_flat(m);
}

void dg__matrix_to_column_major(const dg_matrix *m, float column_major[16])
{
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++)
            column_major[4 * column + row] = m->rows[row][column];
        column_major[4 * column + 3] = column == 3;
    }
}

dg_bounds dg__bounds_transform(const dg_matrix *m, dg_bounds bounds)
{
    float low[3], high[3];
    for (int row = 0; row < 3; row++) {
        low[row] = high[row] = m->rows[row][3];
        for (int axis = 0; axis < 3; axis++) {
            float a = m->rows[row][axis] * dg__component(bounds.min, axis);
            float b = m->rows[row][axis] * dg__component(bounds.max, axis);
            low[row] += DG__MIN(a, b);
            high[row] += DG__MAX(a, b);
        }
    }
    return (dg_bounds){dg__vec3(low), dg__vec3(high)};
}

dg_bounds dg__bounds_union(dg_bounds a, dg_bounds b)
{
    return (dg_bounds){{DG__MIN(a.min.x, b.min.x), DG__MIN(a.min.y, b.min.y), DG__MIN(a.min.z, b.min.z)},
                       {DG__MAX(a.max.x, b.max.x), DG__MAX(a.max.y, b.max.y), DG__MAX(a.max.z, b.max.z)}};
}
