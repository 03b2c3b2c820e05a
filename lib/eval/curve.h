/*
 * The data of curve objects on the evaluating side. One node evaluates the splines into polylines. From those, the
 * curve's own node makes what objects show, and another makes its path: see curve_path.h. Each runs only if it is read.
 *
 * Objects share all that, except those whose hooks move the control points. Such an object has a state and nodes of its
 * own. A *holder* is the copy that has the state: a curve, or such an object.
 */
#ifndef DG_EVAL_CURVE_H
#define DG_EVAL_CURVE_H

#include "eval/mesh.h"
#include "eval/object.h"
#include "geometry/control_mesh.h"
#include "geometry/framed_line.h"
#include "geometry/scratch.h"

enum { DG__CURVE_2D, DG__CURVE_3D };
enum { DG__ROUND_BEVEL, DG__OBJECT_BEVEL };

/* The floats come first, in the order of the nodes that they reach. */
typedef struct dg__curve_settings {
    float eval_time;
    float twist_smooth;
    float extrude, bevel_depth, offset, bevel_factor_start, bevel_factor_end;
    int32_t dimensions, twist_mode, path_duration;
    int32_t fill_mode, bevel_mode, bevel_resolution, bevel_factor_mapping_start, bevel_factor_mapping_end;
    int32_t taper_radius_mode;
    dg_item bevel_object, taper_object;
    bool use_fill_caps, use_map_taper;
    bool use_path, use_path_follow, use_path_clamp, use_radius, use_stretch, use_deform_bounds;
} dg__curve_settings;

typedef struct dg__curve_state {
    dg__mesh_state shown; /* first, since objects show it as they do a mesh. `rest` is its mesh, even without faces. */
    const dg__polylines *polylines; /* NULL if they could not be made */
    const dg__framed_line *path;    /* NULL if it has none */
    dg_bounds control_bounds;       /* before any hooks */
    uint32_t splines_node, path_node;
    uint32_t clock_node;    /* changes with the path and with "eval_time" */
    uint32_t geometry_node; /* for a curve, its own */
    /* For a curve: its settings as the caller had written them when the nodes were last tagged. */
    dg__curve_settings seen;
    /* For an object: the mesh that goes into its hooks, and the dg__geometry that comes out. */
    uint32_t controls_node;
    dg__geometry controls;
    dg__source hooks;
} dg__curve_state;

/* The settings of a spline are a dg__spline_settings, and those of either sort of point a dg__control_point. */
extern const dg__class dg__spline_class, dg__spline_point_class, dg__bezier_point_class;

extern const dg__kernel dg__splines_kernel, dg__curve_path_kernel, dg__curve_clock_kernel;

dg_status dg__curve_build_relations(dg__eval *eval, dg__evaluated *curve, uint32_t reasons);
void dg__curve_tag_values(dg__eval *eval, dg__evaluated *curve);
void dg__curve_release(dg__eval *eval, dg__evaluated *holder);
dg_status dg__make_curve_nodes(dg__eval *eval, const dg__evaluated *holder);
dg_status dg__link_curve_nodes(dg__eval *eval, dg__evaluated *holder);
/* For a holder's kernel: copies the splines and their points into `scratch`. NULL for want of memory. */
const dg__control_spline *dg__gather_splines(dg_call *call, dg__scratch *scratch, uint32_t *count);
/* Moves those copies as the holder's hooks do, if it has any. */
void dg__apply_curve_hooks(const dg__curve_state *state, const dg__control_spline *splines, uint32_t count);
/* For `build_relations`: the holder for an object, with its nodes made; or NULL. It watches `object`, or ignores NULL.
 */
const dg__evaluated *dg__reads_curve_of(dg_reads *reads, const dg__evaluated *object);

/* curve_hooks.c */
extern const dg__kernel dg__control_mesh_kernel, dg__hooked_geometry_kernel;
bool dg__is_hooked_curve(const dg__eval *eval, const dg__evaluated *object);
/* Gives the object its state, and the nodes that a curve lacks. */
dg_status dg__provide_hooked_curve(dg__eval *eval, const dg__evaluated *object);
/* Chains the object's hooks, and gives what the rest of its stack starts from. */
dg_status dg__relate_hooked_curve(dg__eval *eval, dg__evaluated *object, dg__source *surface);
/* Does nothing if the object is no holder. */
void dg__release_hooked_curve(dg__eval *eval, dg__evaluated *object);

/* curve_geometry.c */
/* Adds the reads of the curve's bevel and taper objects. */
void dg__curve_declare_shapes(dg_reads *reads);
/* The kernel of a holder's `geometry_node`. */
dg_status dg__curve_run(dg_call *call, bool *changed);
/* For a modifier that needs a mesh: loose edges, if `geometry` is just the polylines of the object's curve; or NULL. */
const dg__mesh *dg__curve_wire(const dg__eval *eval, const dg__evaluated *object, const dg__geometry *geometry);

static inline dg__curve_state *dg__curve_state_of(const dg__evaluated *holder)
{
    return holder->entry.object != 0 ? dg__extras_of(holder)->hooked : dg__evaluated_state(holder);
}

/* A curve itself; or an object's data, which may be anything or NULL. */
static inline const dg__evaluated *dg__curve_of(const dg__eval *eval, const dg__evaluated *holder)
{
    return holder->entry.object != 0
               ? dg__evaluated_at(eval, ((const dg__object_settings *)holder->settings)->data.index)
               : holder;
}

static inline bool dg__is_curve(const dg__evaluated *data)
{
    return data != NULL && dg__evaluated_class(data)->build_relations == dg__curve_build_relations;
}

/* For kernels: the holder for an object, or NULL if that is no curve object. */
static inline const dg__evaluated *dg__curve_holder(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__evaluated *curve = dg__curve_of(eval, object);
    return !dg__is_curve(curve) ? NULL : dg__extras_of(object)->hooked != NULL ? object : curve;
}

static inline dg__framing dg__framing_of(const dg__curve_settings *settings)
{
    return (dg__framing){settings->dimensions == DG__CURVE_2D, settings->twist_mode, settings->twist_smooth};
}

#endif
