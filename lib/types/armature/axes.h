/* Vectors and 3x3 matrices in doubles, for a solver that must tell a singular pose from one that is nearly so. */
#ifndef DG_TYPES_ARMATURE_AXES_H
#define DG_TYPES_ARMATURE_AXES_H

#include "base/matrix.h"

typedef struct dg__dvec {
    double x, y, z;
} dg__dvec;

/* A matrix, by its columns. They need not be at right angles. */
typedef struct dg__axes {
    dg__dvec x, y, z;
} dg__axes;

#define DG__UNIT_AXES ((dg__axes){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

static inline dg__dvec dg__dvec_of(dg_vec3 v)
{
    return (dg__dvec){v.x, v.y, v.z};
}

static inline dg_vec3 dg__dvec_round(dg__dvec v)
{
    return (dg_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline dg__dvec dg__dvec_scale(dg__dvec v, double factor)
{
    return (dg__dvec){v.x * factor, v.y * factor, v.z * factor};
}

/* a + factor * b */
static inline dg__dvec dg__dvec_add(dg__dvec a, double factor, dg__dvec b)
{
    return (dg__dvec){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static inline double dg__dvec_dot(dg__dvec a, dg__dvec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dg__dvec dg__dvec_cross(dg__dvec a, dg__dvec b)
{
    return (dg__dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dg__dvec_length(dg__dvec v)
{
    return sqrt(dg__dvec_dot(v, v));
}

/* A vector of no length stays. */
static inline dg__dvec dg__dvec_resize(dg__dvec v, double length)
{
    double old = dg__dvec_length(v);
    return old > 0 ? dg__dvec_scale(v, length / old) : v;
}

static inline dg__axes dg__axes_of(const dg_matrix *m)
{
    return (dg__axes){dg__dvec_of(dg__column(m, 0)), dg__dvec_of(dg__column(m, 1)), dg__dvec_of(dg__column(m, 2))};
}

static inline dg_matrix dg__axes_round(dg__axes m, dg__dvec place)
{
    return dg__matrix_of_columns(dg__dvec_round(m.x), dg__dvec_round(m.y), dg__dvec_round(m.z), dg__dvec_round(place));
}

static inline dg__dvec dg__axes_apply(const dg__axes *m, dg__dvec v)
{
    return dg__dvec_add(dg__dvec_add(dg__dvec_scale(m->x, v.x), v.y, m->y), v.z, m->z);
}

static inline dg__axes dg__axes_multiply(const dg__axes *a, dg__axes b)
{
    return (dg__axes){dg__axes_apply(a, b.x), dg__axes_apply(a, b.y), dg__axes_apply(a, b.z)};
}

static inline dg__axes dg__axes_transpose(dg__axes m)
{
    return (dg__axes){{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

static inline dg__axes dg__axes_normalize(dg__axes m)
{
    return (dg__axes){dg__dvec_resize(m.x, 1), dg__dvec_resize(m.y, 1), dg__dvec_resize(m.z, 1)};
}

/* Zero if there is none. */
static inline dg__axes dg__axes_inverse(const dg__axes *m)
{
    dg__dvec first = dg__dvec_cross(m->y, m->z);
    double volume = dg__dvec_dot(m->x, first), factor = volume != 0 ? 1 / volume : 0;
    return dg__axes_transpose((dg__axes){dg__dvec_scale(first, factor),
                                         dg__dvec_scale(dg__dvec_cross(m->z, m->x), factor),
                                         dg__dvec_scale(dg__dvec_cross(m->x, m->y), factor)});
}

/* For a rotation: its axis, times the sine of its angle. */
static inline dg__dvec dg__axes_skew(dg__axes m)
{
    return (dg__dvec){(m.y.z - m.z.y) / 2, (m.z.x - m.x.z) / 2, (m.x.y - m.y.x) / 2};
}

#endif
