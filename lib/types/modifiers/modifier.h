/* The stack of modifiers, and what built-in types may use beyond <depsgraph/modifier.h>. */
#ifndef DG_TYPES_MODIFIERS_MODIFIER_H
#define DG_TYPES_MODIFIERS_MODIFIER_H

#include "eval/object.h"
#include "geometry/instances.h"
#include "geometry/scratch.h"

#include <depsgraph/modifier.h>

/* What every modifier has. */
typedef struct dg__modifier_settings {
    bool show_viewport, invert_vertex_group;
    const char *vertex_group;
} dg__modifier_settings;

typedef struct dg__modifier_state {
    dg__geometry_stage stage;
    void *cache; /* a buffer that the type keeps from run to run, or NULL; released with the modifier */
    const struct dg__model_space *space; /* a skin's joints: a buffer made when relations are built, or NULL */
    const dg__evaluated *bone;           /* the pose bone that a HOOK follows, or NULL */
    uint32_t runs;                       /* counts them, those in which it was off too */
} dg__modifier_state;

/* A built-in type's own hooks, as in dg__class. Each is optional. */
typedef struct dg__modifier_hooks {
    dg_status (*added)(dg_scene *scene, uint32_t item);
    dg_status (*edited)(dg_scene *scene, uint32_t item, const void *before);
    /* Runs in place of the type's `declare`, while the modifier is shown. */
    void (*build_relations)(dg_reads *reads, uint32_t reasons);
    bool takes_any_geometry; /* it also runs on input that has no mesh */
} dg__modifier_hooks;

/* One run of a modifier, or of a tree node that acts as one: dg_call.frame. */
typedef struct dg__modifier_run {
    dg_call *call;
    dg__context context;
    dg__scratch scratch; /* for built-in kernels; released when the kernel returns */
    dg__geometry input;
    dg_mesh_view view;
    dg__mesh *made;                /* from dg_call_deform, dg_call_build or dg__modifier_make */
    uint32_t *sources;             /* from dg_call_build: of vertices, then faces, then corners */
    const float *mask;             /* a buffer that dg_call_mask gives in place of the vertex group, or NULL */
    void **cache;                  /* see dg__modifier_cache */
    bool has_placed;               /* the kernel called dg__placer_begin */
    const dg__instance *instances; /* the input's, unless the kernel assigns others with dg__buffer_assign */
    /* Likewise for curves and points. One that is not shared counts as new. */
    const dg__mesh *others[DG__OTHER_COMPONENTS];
} dg__modifier_run;

static inline dg__modifier_run dg__modifier_run_begin(dg_call *call, void **cache)
{
    return (dg__modifier_run){call, dg__call_context(call), {.heap = call->eval->heap}, .cache = cache};
}

extern const dg__class dg__modifier_class;

/* As dg_scene_add_modifier_type. `hooks` may be NULL. */
dg_status dg__add_modifier_type(dg_scene *scene, const dg_type_info *info, dg_modifier_kernel kernel,
                                const dg__modifier_hooks *hooks);

/* Makes `mesh`, which is whole and not shared, the running modifier's result, and takes over its reference. */
void dg__modifier_make(dg_call *call, dg__mesh *mesh);

/* Makes the run's result that of `geometry`, but for the mesh, which is left to the run's input. */
void dg__modifier_pass(dg_call *call, const dg__geometry *geometry);

/* For work that can far outgrow the geometry. False, with a report, if that many visits of vertices are too many. */
bool dg__modifier_may_visit(dg_call *call, uint64_t visits);

/* Replaces the result's instances with room for exactly this many new ones. DG_ELIMIT if they are too many. */
dg_status dg__placer_begin(dg_call *call, uint64_t instances, dg__placer *placer);
/*
 * Takes a kernel's status, and releases its scratch. If the kernel used dg_call_build, this checks what it put in the
 * arrays, and carries the input's attributes over.
 */
dg_status dg__modifier_end_kernel(dg_call *call, dg_status status);
/* Moves the run's geometry to `result`, in which unchanged arrays keep their buffers. Says whether it changed. */
bool dg__modifier_keep_result(dg__modifier_run *run, uint64_t mesh_id, dg__geometry *result);

static inline dg__modifier_run *dg__modifier_run_of(const dg_call *call)
{
    return call->frame;
}

/* Never NULL. */
static inline const dg__mesh *dg__modifier_input(const dg_call *call)
{
    return dg__modifier_run_of(call)->input.mesh;
}

static inline const dg__context *dg__modifier_context(const dg_call *call)
{
    return &dg__modifier_run_of(call)->context;
}

static inline dg__scratch *dg__modifier_scratch(const dg_call *call)
{
    return &dg__modifier_run_of(call)->scratch;
}

/* Where the running modifier or node may keep a buffer from run to run. */
static inline void **dg__modifier_cache(const dg_call *call)
{
    return dg__modifier_run_of(call)->cache;
}

/* Called while a scene is made. */
dg_status dg__add_modifier_list(dg_scene *scene);
dg_status dg__add_curve_modifier(dg_scene *scene);
dg_status dg__add_deformers(dg_scene *scene);
dg_status dg__add_generators(dg_scene *scene);
dg_status dg__add_instance_modifier(dg_scene *scene);
dg_status dg__add_skinning(dg_scene *scene);

#endif
