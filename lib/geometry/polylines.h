/* Evaluates Bezier, poly and NURBS splines into polylines. */
#ifndef DG_GEOMETRY_POLYLINES_H
#define DG_GEOMETRY_POLYLINES_H

#include "geometry/mesh.h"
#include "geometry/nurbs.h"

enum { DG__POLY_SPLINE, DG__BEZIER_SPLINE, DG__NURBS_SPLINE };
enum { DG__BLEND_LINEAR, DG__BLEND_CARDINAL, DG__BLEND_BSPLINE, DG__BLEND_EASE };
enum { DG__FREE_HANDLE, DG__VECTOR_HANDLE, DG__ALIGNED_HANDLE, DG__AUTO_HANDLE };

typedef struct dg__control_point {
    float co[4]; /* the fourth is a NURBS weight */
    float handle_left[3], handle_right[3];
    float tilt, radius;
    int32_t handle_left_type, handle_right_type;
} dg__control_point;

typedef struct dg__spline_settings {
    int32_t type, resolution_u, order_u;
    int32_t tilt_interpolation, radius_interpolation, material_index;
    bool use_cyclic_u, use_endpoint_u, use_bezier_u, use_smooth;
} dg__spline_settings;

typedef struct dg__control_spline {
    dg__spline_settings settings;
    dg__control_point *points;
    uint32_t count;
} dg__control_spline;

typedef struct dg__polyline_point {
    dg_vec3 position;
    dg_vec3 acceleration; /* a Bezier spline's second derivative; otherwise zero */
    float radius, tilt;
    float furthest_x; /* the greatest X up to here, by which a graph is searched */
    bool starts_span; /* it is the first of those that one control point gives */
} dg__polyline_point;

typedef struct dg__polyline {
    dg__spline_settings settings;
    const dg__polyline_point *points;
    uint32_t count;      /* 0 if the spline cannot be evaluated */
    uint32_t path_start; /* where a path along it starts: for a cyclic Bezier spline, at the last control point */
    dg_vec3 tangents[2]; /* at an open spline's ends; zero to follow the end's segment */
    dg_bounds bounds;    /* of `points` */
} dg__polyline;

/* One buffer, which holds the points too. */
typedef struct dg__polylines {
    uint32_t count;
    dg__polyline lines[];
} dg__polylines;

/* False for a NURBS spline whose points are too few for its order, or do not fit its Bezier knots. */
bool dg__spline_fits_knots(const dg__control_spline *spline);

/* Around the handles, and a sphere of its radius at each control point. */
dg_bounds dg__control_bounds(const dg__control_spline *splines, uint32_t count);

/* Gives a new buffer with a line for each. DG_ELIMIT: there would be too many points. DG_ERANGE: one overflows. */
dg_status dg__evaluate_splines(const dg__context *context, const dg__control_spline *splines, uint32_t count,
                               dg__polylines **polylines);

/* polyline_curves.c. Gives new curves with the attributes "radius", "tilt" and "cyclic"; or NULL if there are none. */
dg_status dg__curves_of_polylines(const dg__context *context, const dg__polylines *polylines, dg__mesh **curves);
/* Gives the splines as nodes have them (curves.h). At least one has a point. */
dg_status dg__curves_of_splines(const dg__context *context, const dg__control_spline *splines, uint32_t count,
                                int32_t normal_mode, dg__mesh **curves);

/* Whether a cyclic line lies within an odd number of the other cyclic ones, seen along Z. */
bool dg__polyline_is_hole(const dg__polylines *polylines, uint32_t index);
/* Seen along Z, and positive if the line runs anticlockwise. */
double dg__polyline_area(const dg__polyline *line);

#endif
