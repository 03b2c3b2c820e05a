#include "base/matrix.h"

const dg_matrix dg__identity = DG__IDENTITY;

dg_matrix dg__matrix_multiply(const dg_matrix *a, const dg_matrix *b)
{
    dg_matrix product;
    for (int row = 0; row < 3; row++) {
        const float *left = a->rows[row];
        for (int column = 0; column < 4; column++)
            product.rows[row][column] =
                left[0] * b->rows[0][column] + left[1] * b->rows[1][column] + left[2] * b->rows[2][column];
        product.rows[row][3] += left[3];
    }
    return product;
}

dg_vec3 dg__perpendicular(dg_vec3 v)
{
    dg_vec3 other = fabsf(v.x) <= fabsf(v.y) ? (dg_vec3){1, 0, 0} : (dg_vec3){0, 1, 0};
    dg_vec3 across = dg__normalize(dg__cross(v, other));
    return dg__dot(across, across) > 0 ? across : (dg_vec3){0, 0, 1};
}

static bool invert(const dg_vec3 axes[3], dg_vec3 translation, dg_matrix *inverse)
{
    float determinant = dg__dot(axes[0], dg__cross(axes[1], axes[2]));
    if (determinant == 0)
        return false;
    for (int i = 0; i < 3; i++) {
        dg_vec3 row = dg__scale(dg__cross(axes[(i + 1) % 3], axes[(i + 2) % 3]), 1 / determinant);
        memcpy(inverse->rows[i], &row, sizeof row);
        inverse->rows[i][3] = 0 - dg__dot(row, translation);
        if (!dg__all_finite(inverse->rows[i], 4))
            return false;
    }
    return true;
}

static bool has_length(dg_vec3 v)
{
    return dg__dot(v, v) > 1e-24F;
}

dg_matrix dg__matrix_inverse(const dg_matrix *m)
{
    dg_vec3 axes[3] = {dg__column(m, 0), dg__column(m, 1), dg__column(m, 2)}, translation = dg__column(m, 3);
    dg_matrix inverse;
    if (invert(axes, translation, &inverse))
        return inverse;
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
    if (!invert(axes, translation, &inverse)) {
        inverse = dg__identity;
        dg__set_column(&inverse, 3, dg__scale(translation, -1));
    }
    return inverse;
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
