/* The knots and basis functions of NURBS. */
#ifndef DG_GEOMETRY_NURBS_H
#define DG_GEOMETRY_NURBS_H

#include "base/common.h"

enum { DG__MAX_NURBS_ORDER = 64 };

typedef struct dg__knots {
    int64_t count, degree; /* of control points; and one less than the order */
    bool is_cyclic, use_endpoint, use_bezier;
} dg__knots;

/* False if the points are too few for the order, or do not fit Bezier knots. */
static inline bool dg__knots_fit(const dg__knots *knots)
{
    if (knots->count <= knots->degree || !knots->use_bezier)
        return knots->count > knots->degree;
    return knots->is_cyclic ? knots->count % knots->degree == 0
                            : knots->use_endpoint || knots->count > knots->degree + 1;
}

/*
 * Knots are whole numbers that rise by 0 or 1. Bezier knots repeat `degree` times, so the spline passes through every
 * point at that stride: from the first with "endpoint", else from the second. "Endpoint" alone repeats only the ends'.
 */
static inline int64_t dg__knot(const dg__knots *knots, int64_t index)
{
    int64_t degree = knots->degree, count = knots->count;
    if (knots->use_bezier)
        return (index + 2 * degree - (knots->use_endpoint ? 1 : 2)) / degree;
    if (!knots->use_endpoint)
        return index;
    if (!knots->is_cyclic)
        return DG__MAX(degree, DG__MIN(index, count));
    int64_t shifted = index + count - 1;
    return shifted / count * (count - degree + 1) + DG__MAX(shifted % count, degree - 1);
}

/* The spline runs from knot number `degree` to this value. */
static inline int64_t dg__last_knot(const dg__knots *knots)
{
    return dg__knot(knots, knots->count + (knots->is_cyclic ? knots->degree : 0));
}

/*
 * Moves `*span` on to the knot after which `u` lies. Then gives the `degree` + 1 basis functions that are not 0 there,
 * by the Cox-de Boor recurrence. They are those of the control points up to number `*span`.
 */
static inline void dg__nurbs_basis(const dg__knots *knots, int64_t *span, double u, double *basis)
{
    double left[DG__MAX_NURBS_ORDER], right[DG__MAX_NURBS_ORDER];
    while (dg__knot(knots, *span + 1) < dg__last_knot(knots) && (double)dg__knot(knots, *span + 1) <= u)
        ++*span;
    basis[0] = 1;
    for (int64_t level = 1; level <= knots->degree; level++) {
        left[level] = u - (double)dg__knot(knots, *span + 1 - level);
        right[level] = (double)dg__knot(knots, *span + level) - u;
        double carried = 0;
        for (int64_t i = 0; i < level; i++) {
            double share = basis[i] / (right[i + 1] + left[level - i]);
            basis[i] = carried + right[i + 1] * share;
            carried = left[level - i] * share;
        }
        basis[level] = carried;
    }
}

#endif
