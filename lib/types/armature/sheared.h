/* The rotation that Blender reads from a matrix that has shear. */
#ifndef DG_TYPES_ARMATURE_SHEARED_H
#define DG_TYPES_ARMATURE_SHEARED_H

#include "types/constraints/decompose.h"

/*
 * Not of unit length. A row of the products of a quaternion's components gives all four, times the one on the
 * diagonal. With shear the rows disagree, so this takes the row that Blender was seen to take.
 */
static inline dg_quat dg__quat_of_sheared(const dg_matrix *m)
{
    dg_matrix axes = dg__factors_of(m).rotation;
    float(*r)[4] = axes.rows, x = r[0][0], y = r[1][1], z = r[2][2];
    float wx = r[2][1] - r[1][2], wy = r[0][2] - r[2][0], wz = r[1][0] - r[0][1];
    float xy = r[0][1] + r[1][0], yz = r[1][2] + r[2][1], zx = r[2][0] + r[0][2];
    const dg_quat rows[] = {{wx, wy, wz, 1 + x + y + z},
                            {1 + x - y - z, xy, zx, wx},
                            {xy, 1 - x + y - z, yz, wy},
                            {zx, yz, 1 - x - y + z, wz}};
    return rows[z < 0 ? 2 - (x > y) : 3 * (x < -y)];
}

#endif
