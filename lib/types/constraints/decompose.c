#include "types/constraints/decompose.h"

enum { MAX_POLAR_STEPS = 24 };

const char *const dg__turn_modes[] = {"REPLACE", "ADD", "BEFORE", "AFTER", NULL};

dg__factors dg__factors_of(const dg_matrix *m)
{
    float sign = dg__determinant(m) < 0 ? -1.0F : 1.0F;
    dg__factors factors = {.location = dg__column(m, 3), .scale = dg__scale(dg__matrix_scale(m), sign)};
    for (int axis = 0; axis < 3; axis++)
        dg__set_column(&factors.rotation, axis, dg__scale(dg__normalize(dg__column(m, axis)), sign));
    return factors;
}

dg_matrix dg__factors_product(const dg__factors *factors)
{
    dg_matrix product = factors->rotation;
    dg__scale_axes(&product, factors->scale);
    dg__set_column(&product, 3, factors->location);
    return product;
}

void dg__join_rotation(dg_matrix *m, const float angles[3], int32_t order, int32_t mode)
{
    dg__factors own = dg__factors_of(m);
    dg_matrix turn = dg__rotation_matrix(dg__quat_of_euler(angles, order));
    if (mode == DG__TURN_BEFORE)
        turn = dg__matrix_multiply(&turn, &own.rotation);
    else if (mode == DG__TURN_AFTER)
        turn = dg__matrix_multiply(&own.rotation, &turn);
    own.rotation = turn;
    *m = dg__factors_product(&own);
}

bool dg__is_square(const dg_matrix *m, dg_vec3 *sizes)
{
    dg_vec3 x = dg__column(m, 0), y = dg__column(m, 1), z = dg__column(m, 2);
    float xx = dg__dot(x, x), yy = dg__dot(y, y), zz = dg__dot(z, z);
    float xy = dg__dot(x, y), yz = dg__dot(y, z), zx = dg__dot(z, x), rounding = 4e-12F;
    if (sizes != NULL)
        *sizes = (dg_vec3){sqrtf(xx), sqrtf(yy), sqrtf(zz)};
    return xy * xy < rounding * xx * yy && yz * yz < rounding * yy * zz && zx * zx < rounding * zz * xx;
}

dg_matrix dg__without_shear(const dg_matrix *m)
{
    if (dg__is_square(m, NULL))
        return *m;
    dg_vec3 y = dg__column(m, 1), unit_y = dg__normalize(y);
    dg_vec3 x = dg__reject(dg__column(m, 0), unit_y), z = dg__reject(dg__column(m, 2), unit_y);
    dg_vec3 unit_x = dg__normalize(x), unit_z = dg__normalize(z);
    float sine = dg__length(dg__cross(unit_x, unit_z));
    if (sine > 1e-6F) {
        /* The two bisectors of X and Z are at right angles, so the new axes lie half way between them. */
        dg_vec3 inner = dg__normalize(dg__add(unit_x, unit_z)), outer = dg__normalize(dg__subtract(unit_x, unit_z));
        float shrink = sqrtf(sine / 2);
        x = dg__scale(dg__add(inner, outer), dg__length(x) * shrink);
        z = dg__scale(dg__subtract(inner, outer), dg__length(z) * shrink);
    }
    return dg__matrix_of_columns(x, y, z, dg__column(m, 3));
}

static float squared_norm(const dg_vec3 axes[3])
{
    return dg__dot(axes[0], axes[0]) + dg__dot(axes[1], axes[1]) + dg__dot(axes[2], axes[2]);
}

/*
 * Polar decomposition: the rotation nearest to `m`, or to its negative if it mirrors. Averaging a matrix with its
 * cofactors, both at the same size, is Newton's method for that, and unlike an inverse they exist when one axis is
 * flat.
 */
static dg_quat nearest_rotation(const dg_matrix *m)
{
    float sign = dg__determinant(m) < 0 ? -1.0F : 1.0F;
    dg_vec3 axes[3], across[3];
    for (int i = 0; i < 3; i++)
        axes[i] = dg__scale(dg__column(m, i), sign);
    for (int step = 0; step < MAX_POLAR_STEPS; step++) {
        for (int i = 0; i < 3; i++)
            across[i] = dg__cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        float size = squared_norm(axes), across_size = squared_norm(across), error = 0;
        if (!(across_size > 1e-35F && across_size < 1e35F))
            return dg__quat_of_matrix(m);
        float own = sqrtf(0.75F / size), other = sqrtf(0.75F / across_size);
        for (int i = 0; i < 3; i++) {
            dg_vec3 half = dg__scale(axes[i], own), other_half = dg__scale(across[i], other);
            dg_vec3 gap = dg__subtract(half, other_half);
            axes[i] = dg__add(half, other_half);
            error += dg__dot(gap, gap);
        }
        if (error < 1e-8F)
            break;
    }
    dg_matrix rotation = dg__matrix_of_columns(axes[0], axes[1], axes[2], (dg_vec3){0});
    return dg__quat_of_matrix(&rotation);
}

static dg_matrix turned(dg_quat rotation, const dg_matrix *m)
{
    dg_matrix turn = dg__rotation_matrix(rotation);
    return dg__matrix_multiply(&turn, m);
}

static dg_quat along_arc(dg_quat from, dg_quat to, float t)
{
    dg_quat turn = dg__quat_multiply(to, dg__quat_conjugate(from));
    dg_vec3 axis = dg__scale((dg_vec3){turn.x, turn.y, turn.z}, turn.w < 0 ? -1.0F : 1.0F);
    float angle = 2 * atan2f(dg__length(axis), fabsf(turn.w));
    return dg__quat_multiply(dg__quat_of_axis_angle(axis, angle * t), from);
}

dg_matrix dg__matrix_blend(const dg_matrix *a, const dg_matrix *b, float t)
{
    dg_quat from = nearest_rotation(a), to = nearest_rotation(b);
    dg_matrix stretch = turned(dg__quat_conjugate(from), a), other = turned(dg__quat_conjugate(to), b);
    for (int i = 0; i < 3; i++)
        dg__set_column(&stretch, i, dg__mix(dg__column(&stretch, i), dg__column(&other, i), t));
    dg_matrix blend = turned(along_arc(from, to, t), &stretch);
    dg__set_column(&blend, 3, dg__mix(dg__column(a, 3), dg__column(b, 3), t));
    return blend;
}

void dg__swing_toward(dg_matrix *m, int axis, float sign, dg_vec3 direction)
{
    dg_vec3 from = dg__normalize(dg__scale(dg__column(m, axis), sign)), to = dg__normalize(direction);
    dg_vec3 place = dg__column(m, 3);
    if (dg__dot(from, from) == 0)
        from = dg__scale(dg__column(&dg__identity, axis), sign);
    dg_vec3 pivot = dg__cross(from, to);
    float sine = dg__length(pivot), cosine = dg__dot(from, to);
    if (sine < 1e-7F) {
        if (cosine >= 0)
            return;
        /* Any pivot gives half a turn; this one keeps the choice with the matrix's own axes. */
        pivot = dg__cross(from, dg__column(m, (axis + 1) % 3));
        if (dg__dot(pivot, pivot) == 0)
            pivot = dg__perpendicular(from);
    }
    /* Up to a right angle, the half angle's sine and cosine are in this ratio with no loss of digits. */
    dg_quat turn = {pivot.x, pivot.y, pivot.z, 1 + cosine};
    float factor = 1 / sqrtf(sine * sine + turn.w * turn.w);
    turn = cosine > 0 ? (dg_quat){turn.x * factor, turn.y * factor, turn.z * factor, turn.w * factor}
                      : dg__quat_of_axis_angle(pivot, atan2f(sine, cosine));
    *m = turned(turn, m);
    dg__set_column(m, 3, place);
}
