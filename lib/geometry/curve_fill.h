/* Fills curves with faces in the XY plane. Unlike fill.h, which keeps the points of outlines, it splits crossings. */
#ifndef DG_GEOMETRY_CURVE_FILL_H
#define DG_GEOMETRY_CURVE_FILL_H

#include "geometry/evaluated_curves.h"

typedef struct dg__curve_fill {
    dg__origins groups; /* the curves of each group, which is filled by itself */
    uint32_t group_count;
    bool makes_ngons;
    bool is_non_zero; /* it fills wherever the winding number is not 0, and not only where that is odd */
} dg__curve_fill;

/* Every curve counts as closed. Gives the shape a new mesh. */
dg_status dg__fill_curves(const dg__context *context, const dg__evaluated_curves *curves, const dg__curve_fill *fill,
                          dg__shape *shape);

#endif
