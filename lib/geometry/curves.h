/*
 * Curves as nodes have them: control points, and attributes under Blender's names that say how to evaluate those. A
 * curve without a "curve_type" is a polyline.
 */
#ifndef DG_GEOMETRY_CURVES_H
#define DG_GEOMETRY_CURVES_H

#include "geometry/named.h"
#include "geometry/origins.h"
#include "geometry/pieces.h"

/* The values of "curve_type", of "handle_type_left" and "handle_type_right", of "normal_mode"; bits of "knots_mode". */
enum { DG__CURVE_CATMULL_ROM, DG__CURVE_POLY, DG__CURVE_BEZIER, DG__CURVE_NURBS };
enum { DG__HANDLE_FREE, DG__HANDLE_AUTO, DG__HANDLE_VECTOR, DG__HANDLE_ALIGN };
enum { DG__NORMALS_MINIMUM_TWIST, DG__NORMALS_Z_UP, DG__NORMALS_FREE };
enum { DG__KNOTS_ENDPOINT = 1, DG__KNOTS_BEZIER = 2 };

enum { DG__LEFT, DG__RIGHT };

/* How the "custom_normal" of curves is stored. Under its own name it would follow a surface: see directions.h. */
#define DG__FREE_NORMALS DG__HIDDEN_NAME("custom_normal")

/* By side. */
extern const char *const dg__handle_names[2], *const dg__handle_type_names[2];

/* The arrays of a curves component, which holds them. Those of attributes are NULL if it lacks them. */
typedef struct dg__curves {
    const dg__mesh *mesh;
    uint32_t count;
    const uint32_t *starts;
    const dg_vec3 *positions, *handles[2], *normals;
    const int32_t *types, *resolutions, *orders, *knots_modes, *normal_modes, *handle_types[2];
    const float *weights, *tilts;
    const bool *cyclic;
} dg__curves;

typedef struct dg__curve {
    uint32_t index, first, count;
    uint32_t segments; /* between its points */
    int32_t type;
    bool is_cyclic;
} dg__curve;

dg__curves dg__curves_of(const dg__mesh *mesh);

static inline dg__curve dg__curve_at(const dg__curves *curves, uint32_t index)
{
    uint32_t first = curves->starts[index], count = curves->starts[index + 1] - first;
    int32_t type = curves->types != NULL ? curves->types[index] : DG__CURVE_POLY;
    bool is_cyclic = curves->cyclic != NULL && curves->cyclic[index];
    return (dg__curve){
        index, first, count, count > 1 ? count - !is_cyclic : 0, DG__MIN(DG__MAX(type, 0), DG__CURVE_NURBS), is_cyclic};
}

/* The point `step` places from a curve's first. A cyclic curve wraps round, and an open one stops at its ends. */
static inline uint32_t dg__curve_point(const dg__curve *curve, int64_t step)
{
    int64_t count = DG__MAX(curve->count, 1U);
    if (step < 0 || step >= count)
        step = curve->is_cyclic ? (step % count + count) % count : step < 0 ? 0 : count - 1;
    return curve->first + (uint32_t)step;
}

static inline dg_vec3 dg__handle(const dg__curves *curves, int side, uint32_t point)
{
    return (curves->handles[side] != NULL ? curves->handles[side] : curves->positions)[point];
}

static inline int32_t dg__handle_type(const dg__curves *curves, int side, uint32_t point)
{
    return curves->handle_types[side] != NULL ? curves->handle_types[side][point] : DG__HANDLE_FREE;
}

/* Whether the Bezier segment between two points has vector handles at both ends. */
static inline bool dg__is_straight(const dg__curves *curves, uint32_t from, uint32_t to)
{
    return dg__handle_type(curves, DG__RIGHT, from) == DG__HANDLE_VECTOR &&
           dg__handle_type(curves, DG__LEFT, to) == DG__HANDLE_VECTOR;
}

/* A bit for each type that some curve has. */
uint32_t dg__curve_types(const dg__curves *curves);
/* Whether only curves give the attribute a meaning, so that meshes and points made from them do not get it. */
bool dg__is_curve_setting(const char *name);

/* Gives the shape new polylines, whose positions and `starts` are yet to be written but for the first and last start.
 */
dg_status dg__shape_build_curves(const dg__context *context, dg__shape *shape, uint64_t points, uint32_t count,
                                 dg__mesh **curves);

/* These are for curves that are not shared yet. Arrays from dg__curves_of last only while something else holds them. */

/* Gives a built-in attribute a new array to change, which starts with its old values or its defaults. */
dg_status dg__curves_edit(const dg__context *context, dg__mesh *curves, const char *name, void *values);
/* Sets a built-in INT or BOOLEAN attribute of curves where `selected` holds, which is NULL for everywhere. */
dg_status dg__curves_set(const dg__context *context, dg__mesh *curves, const char *name, const bool *selected,
                         int32_t value);
/* Drops the attributes of the types that no curve has. */
dg_status dg__curves_drop_unused(const dg__context *context, dg__mesh *curves);

/* Blends along curves: as dg__attribute_gather, but a boolean is that of the nearer side, and rotations are slerped. */
const dg__attribute *dg__curve_attribute_blend(const dg__context *context, const dg__attribute *from,
                                               dg__origins origins, uint32_t count);
/* For origins with weights: the elements from `first` up to `end`, each of `width` floats. */
void dg__blend_floats(float *to, const float *from, size_t width, dg__origins origins, uint32_t first, uint32_t end);
/* Between two values of any type that dg__array_type gives. */
void dg__mix_values(void *to, const void *a, const void *b, uint32_t type, float t);
/*
 * Gives the same curves with other points. It retains the buffers `starts` and `positions`. Attributes of points are
 * blended, but for the handles, which are left out.
 */
dg_status dg__curves_with_points(const dg__context *context, const dg__mesh *from, const uint32_t *starts,
                                 const dg_vec3 *positions, dg__origins origins, dg__mesh **made);

/* curve_handles.c. Also for curves that are not shared yet. */

/* Puts `handle` on the line from `other` through `point`, at the distance that it had. */
dg_vec3 dg__aligned_handle(dg_vec3 point, dg_vec3 other, dg_vec3 handle);
/* Works out the automatic, vector and aligned handles of Bezier curves. */
dg_status dg__curves_update_handles(const dg__context *context, dg__mesh *curves);
/* Moves handles as far as their points have moved from `old`, and updates them. */
dg_status dg__curves_follow_points(const dg__context *context, dg__mesh *curves, const dg_vec3 *old);
/* For curves that are the pieces in order: applies each piece's matrix to its handles and free normals. */
dg_status dg__curves_transform_handles(const dg__context *context, dg__mesh *curves, const dg__piece *pieces,
                                       uint32_t count);

#endif
