/* Takes matrices apart, and puts them together again. */
#ifndef DG_TYPES_CONSTRAINTS_DECOMPOSE_H
#define DG_TYPES_CONSTRAINTS_DECOMPOSE_H

#include "base/rotation.h"

/* A matrix as location x rotation x scale. Any shear stays in `rotation`, and a mirror negates all of `scale`. */
typedef struct dg__factors {
    dg_vec3 location;
    dg_matrix rotation;
    dg_vec3 scale;
} dg__factors;

dg__factors dg__factors_of(const dg_matrix *m);
dg_matrix dg__factors_product(const dg__factors *factors);

/* How a rotation joins one that is there. */
enum { DG__TURN_REPLACE, DG__TURN_ADD, DG__TURN_BEFORE, DG__TURN_AFTER };
extern const char *const dg__turn_modes[];

/* Gives `m` the rotation of `angles`, before or after its own if `mode` says so. The caller does any adding. */
void dg__join_rotation(dg_matrix *m, const float angles[3], int32_t order, int32_t mode);

/* Sets X and Z at right angles to Y and to each other, moving both alike. It keeps Y and the volume. */
dg_matrix dg__without_shear(const dg_matrix *m);
/* Whether its axes have lengths, which go to `sizes` unless that is NULL, and are at right angles but for rounding. */
bool dg__is_square(const dg_matrix *m, dg_vec3 *sizes);

/* Moves `t` of the way from `a` to `b`: the rotation by the shortest arc, and the rest, shear included, in a line. */
dg_matrix dg__matrix_blend(const dg_matrix *a, const dg_matrix *b, float t);

/* Turns `m` in place by the shortest arc, until `sign` times one of its axes points along `direction`, if any. */
void dg__swing_toward(dg_matrix *m, int axis, float sign, dg_vec3 direction);

static inline void dg__scale_axis(dg_matrix *m, int axis, float factor)
{
    dg__set_column(m, axis, dg__scale(dg__column(m, axis), factor));
}

DG__INLINE void dg__scale_axes(dg_matrix *m, dg_vec3 factors)
{
    for (int i = 0; i < 3; i++)
        ((dg__row *)m)[i] *= (dg__row){factors.x, factors.y, factors.z, 1};
}

/* The reciprocals of the lengths of three axes; 0 for one that has none. */
static inline dg_vec3 dg__inverse_scale(dg_vec3 s)
{
    return (dg_vec3){s.x > 1e-20F ? 1 / s.x : 0, s.y > 1e-20F ? 1 / s.y : 0, s.z > 1e-20F ? 1 / s.z : 0};
}

/* An axis of no length has no direction, and stays. */
static inline void dg__set_axis_length(dg_matrix *m, int axis, float length)
{
    float old = dg__length(dg__column(m, axis));
    if (old != 0)
        dg__scale_axis(m, axis, length / old);
}

/* Points two axes along unit vectors at right angles, and the third as the right hand has it. Lengths stay. */
static inline void dg__set_directions(dg_matrix *m, int first, dg_vec3 a, int second, dg_vec3 b)
{
    dg_vec3 scale = dg__matrix_scale(m), c = second == (first + 1) % 3 ? dg__cross(a, b) : dg__cross(b, a);
    int third = 3 - first - second;
    dg__set_column(m, first, dg__scale(a, dg__component(scale, first)));
    dg__set_column(m, second, dg__scale(b, dg__component(scale, second)));
    dg__set_column(m, third, dg__scale(c, dg__component(scale, third)));
}

/* The part of `v` at right angles to `unit`. */
static inline dg_vec3 dg__reject(dg_vec3 v, dg_vec3 unit)
{
    return dg__subtract(v, dg__scale(unit, dg__dot(v, unit)));
}

#endif
