/* Gives curves new points, one after another, each of which blends a few old ones. */
#ifndef DG_GEOMETRY_CURVE_DRAFT_H
#define DG_GEOMETRY_CURVE_DRAFT_H

#include "geometry/evaluated_curves.h"

/* The caller may change what has been written for a point. */
typedef struct dg__curve_draft {
    dg__curves from;
    uint32_t curve_count, count; /* so far */
    uint32_t *curve_starts;
    dg_vec3 *positions;
    dg_vec3 *handles[2]; /* these are NULL unless handles were asked for */
    int32_t *handle_types[2];
    uint32_t *starts, *sources; /* as in dg__origins */
    float *weights;
} dg__curve_draft;

/* The draft must get exactly `points`, in as many curves as `from` has. Its arrays are in `scratch`. */
dg_status dg__curve_draft_begin(const dg__context *context, dg__scratch *scratch, const dg__mesh *from, uint64_t points,
                                bool has_handles, dg__curve_draft *draft);

/* These add a point, and give its index. Only a copy gets handles that are not zero. */
uint32_t dg__curve_draft_copy(dg__curve_draft *draft, uint32_t point);
uint32_t dg__curve_draft_mix(dg__curve_draft *draft, uint32_t from, uint32_t to, float t);
/* At `t` of a segment: on the spline for a Catmull-Rom curve, and on a straight line for the others. */
uint32_t dg__curve_draft_on_segment(dg__curve_draft *draft, const dg__curve *curve, uint32_t segment, float t);

static inline void dg__curve_draft_end_curve(dg__curve_draft *draft)
{
    draft->curve_starts[++draft->curve_count] = draft->count;
}

/* Adds a curve as it is, and ends it. */
void dg__curve_draft_keep(dg__curve_draft *draft, const dg__curve *curve);

static inline void dg__curve_draft_handles(dg__curve_draft *draft, uint32_t point, dg_vec3 left, dg_vec3 right,
                                           int32_t type)
{
    draft->handles[DG__LEFT][point] = left;
    draft->handles[DG__RIGHT][point] = right;
    draft->handle_types[DG__LEFT][point] = draft->handle_types[DG__RIGHT][point] = type;
}

/* Replaces the shape's curves with the draft's, and gives them for further changes. */
dg_status dg__curve_draft_finish(const dg__context *context, const dg__curve_draft *draft, dg__shape *shape,
                                 dg__mesh **made);

/* A Bezier segment's ends and handles, in their order along it. */
typedef struct dg__bezier {
    dg_vec3 points[4];
} dg__bezier;

static inline dg__bezier dg__bezier_between(const dg__curves *curves, uint32_t from, uint32_t to)
{
    return (dg__bezier){{curves->positions[from], dg__handle(curves, DG__RIGHT, from), dg__handle(curves, DG__LEFT, to),
                         curves->positions[to]}};
}

/* By de Casteljau's algorithm: gives the part before `t`, and leaves the part after it. */
dg__bezier dg__bezier_split(dg__bezier *segment, float t);

#endif
