/*
 * Operations that give curves other points. Each replaces the curves of `shape`, which something else must hold too.
 * `selected` has a flag for each curve, and so have the other arrays unless they are said to be for points.
 */
#ifndef DG_GEOMETRY_CURVE_EDITS_H
#define DG_GEOMETRY_CURVE_EDITS_H

#include "geometry/evaluated_curves.h"

/* curve_resample.c */

/* What dg__curves_resample stores, if the evaluated curves have them. */
#define DG__SAMPLED_TANGENTS DG__HIDDEN_NAME("tangent")
#define DG__SAMPLED_NORMALS DG__HIDDEN_NAME("normal")

/* Makes each evaluated curve a polyline with that count of evenly spaced points; if `counts` is NULL, with its own. */
dg_status dg__curves_resample(const dg__context *context, const dg__evaluated_curves *evaluated, const uint32_t *counts,
                              dg__shape *shape);
/* Keeps the part between two lengths, or two fractions of the length. */
dg_status dg__curves_trim(const dg__context *context, const bool *selected, const float *starts, const float *ends,
                          bool are_fractions, dg__shape *shape);

/* curve_refine.c */

dg_status dg__curves_reverse(const dg__context *context, const bool *selected, dg__shape *shape);
/* `cuts` has a count for the segment after each point. */
dg_status dg__curves_subdivide(const dg__context *context, const int32_t *cuts, dg__shape *shape);
/* Rounds corners. For each point: `radii`, and `counts` of segments, which is NULL for one Bezier segment. */
dg_status dg__curves_fillet(const dg__context *context, const float *radii, const int32_t *counts, bool limits_radius,
                            dg__shape *shape);

/* curve_conversion.c */

dg_status dg__curves_convert(const dg__context *context, const bool *selected, int32_t type, dg__shape *shape);

#endif
