/* Takes matrices apart, and puts them together again. */
#ifndef DG_CONSTRAINTS_DECOMPOSE_H
#define DG_CONSTRAINTS_DECOMPOSE_H

#include "base/rotation.h"

/* Moves `t` of the way from `a` to `b`: the rotation by the shortest arc, and the rest, shear included, in a line. */
dg_matrix dg__matrix_blend(const dg_matrix *a, const dg_matrix *b, float t);

/* Turns `m` in place by the shortest arc, until `sign` times one of its axes points along `direction`, if any. */
void dg__swing_toward(dg_matrix *m, int axis, float sign, dg_vec3 direction);

#endif
