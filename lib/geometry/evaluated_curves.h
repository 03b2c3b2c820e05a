/* Evaluates the curves of a component, whatever their types, into points with tangents, normals and lengths. */
#ifndef DG_GEOMETRY_EVALUATED_CURVES_H
#define DG_GEOMETRY_EVALUATED_CURVES_H

#include "geometry/curves.h"

/* What is wanted besides the positions. Normals bring the tangents. */
enum { DG__WITH_LENGTHS = 1, DG__WITH_TANGENTS = 2, DG__WITH_NORMALS = 4 };

/* A record. It holds the component and all its own arrays. */
typedef struct dg__evaluated_curves {
    dg__curves controls;
    const bool *selected; /* not held: NULL, or false for each curve that is taken as a polyline */
    uint32_t count;       /* of points */
    const uint32_t *starts;
    /* Both are empty if the points are the control points. */
    dg__origins origins;
    const uint32_t *places; /* the point at each control point; in a NURBS curve, the curve's first */
    const dg_vec3 *positions, *tangents, *normals;
    /* From a curve's start to the end of the segment after each point, so the last is the curve's length. */
    const float *lengths;
} dg__evaluated_curves;

/* Gives a new record. DG_ELIMIT: there would be too many points. */
dg_status dg__curves_evaluate(const dg__context *context, const dg__mesh *curves, const bool *selected, uint32_t wanted,
                              const dg__evaluated_curves **made);

/* One curve as its evaluated points. */
static inline dg__curve dg__evaluated_curve(const dg__evaluated_curves *evaluated, uint32_t index)
{
    dg__curve curve = dg__curve_at(&evaluated->controls, index);
    curve.first = evaluated->starts[index];
    curve.count = evaluated->starts[index + 1] - curve.first;
    curve.segments = curve.count > 1 ? curve.count - !curve.is_cyclic : 0;
    if (evaluated->selected != NULL && !evaluated->selected[index])
        curve.type = DG__CURVE_POLY;
    return curve;
}

static inline uint32_t dg__evaluated_place(const dg__evaluated_curves *evaluated, uint32_t control_point)
{
    return evaluated->places != NULL ? evaluated->places[control_point] : control_point;
}

static inline float dg__curve_length(const dg__evaluated_curves *evaluated, uint32_t index)
{
    uint32_t end = evaluated->starts[index + 1];
    return end > evaluated->starts[index] ? evaluated->lengths[end - 1] : 0;
}

/* A place on a curve, `along` of the way from one point to the next. */
typedef struct dg__curve_place {
    uint32_t from, to;
    float along;
} dg__curve_place;

/* Finds a length among rising ones, at least one, that each end a stretch. Gives the stretch, and how far along it. */
uint32_t dg__find_length(const float *lengths, uint32_t count, float length, float *along);
/* For an evaluated curve that has points. It stops at the ends. */
dg__curve_place dg__curve_locate(const dg__evaluated_curves *evaluated, const dg__curve *curve, float length);

/* The shares of four points in a Catmull-Rom spline, at `t` of the way from the second to the third. */
static inline void dg__catmull_rom_weights(float t, float weights[4])
{
    float s = 1 - t;
    weights[0] = -t * s * s / 2;
    weights[1] = (2 + t * t * (3 * t - 5)) / 2;
    weights[2] = (2 + s * s * (3 * s - 5)) / 2;
    weights[3] = -s * t * t / 2;
}

/* Gives new curves, in which those that were evaluated are polylines. */
dg_status dg__evaluated_polylines(const dg__context *context, const dg__evaluated_curves *evaluated, dg__mesh **made);

/* curve_frames.c. Each fills in one evaluated curve's part of an array. */

void dg__curve_tangents(const dg__evaluated_curves *evaluated, const dg__curve *curve, dg_vec3 *tangents);
/* The free normals, if any, are there already. `tilts` is NULL or has one for each evaluated point. */
void dg__curve_normals(const dg__evaluated_curves *evaluated, const dg__curve *curve, const float *tilts,
                       dg_vec3 *normals);

/* Gives a new buffer with the tangent or the normal at each control point. */
dg_status dg__control_directions(const dg__context *context, const dg__mesh *curves, bool are_normals,
                                 const dg_vec3 **directions);

/*
 * shown_curves.c. Readers get only polylines. Those remember the curves that they stand for, as their one reference, so
 * that a later node tree gets the control points.
 */

/* Whether a shape, or any that it instances, has curves that dg__shape_show_curves would change. */
bool dg__shape_has_control_points(const dg__shape *shape);
/* Replaces a shape's own curves with such polylines. */
dg_status dg__shape_show_curves(const dg__context *context, dg__shape *shape);
/* Makes polylines that are not shared yet stand for `controls`. */
dg_status dg__curves_stand_for(const dg__context *context, dg__mesh *polylines, const dg__mesh *controls);
/* The curves that a curves component, which may be NULL, stands for; or NULL. */
const dg__mesh *dg__curves_behind(const dg__mesh *polylines);
/* Puts those back in a shape and in all that it instances. */
dg_status dg__shape_restore_curves(const dg__context *context, dg__shape *shape);

#endif
