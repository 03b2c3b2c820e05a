/*
 * Modifiers whose work a renderer can take over. Each only describes a dg__deformation, which its own node normally
 * applies. A deferred modifier passes its input through, and a node of its object publishes the description.
 */
#ifndef DG_TYPES_MODIFIERS_DEFERRABLE_H
#define DG_TYPES_MODIFIERS_DEFERRABLE_H

#include "base/spares.h"
#include "eval/mesh.h"
#include "geometry/deformation.h"
#include "pose/model_space.h"
#include "types/modifiers/modifier.h"

/* The type's settings start with this. */
typedef struct dg__deferrable_settings {
    bool defer_to_renderer;
} dg__deferrable_settings;

#define DG__DEFERRABLE_PROPERTY DG__PROPERTY(dg__deferrable_settings, defer_to_renderer, DG_BOOL)
/* The table of a type that has no other property. */
extern const dg_property_info dg__deferrable_properties[];

/* In the order in which a renderer works. */
enum { DG__MORPH_STEP, DG__SKIN_STEP, DG__DEFERRED_STEPS };

/* A deferrable type. `reads` and `call` may belong to the object's node, so the modifier is passed separately. */
typedef struct dg__deferrable {
    dg__modifier_hooks hooks; /* its `build_relations` is dg__deferrable_build_relations */
    dg_type_info info;
    const dg__list *list; /* of the modifier's children, or NULL */
    int step;
    bool follows_surface; /* authored normals do so, as in Blender, and are not morphed or skinned as in glTF */
    /* Optional. True while a dg__deformation cannot describe the modifier; `run_here` then does its work. */
    bool (*must_run_here)(const dg__evaluated *modifier);
    dg_status (*run_here)(dg_call *call);
    void (*declare)(dg_reads *reads, const dg__evaluated *modifier);
    /* Optional. Prefetches what `describe` reads, in steps from 0 to 2 that each need the one before. */
    void (*fetch)(const dg__eval *eval, const dg__evaluated *modifier, const void *cache, uint32_t step);
    /* Fills its step of `deformation`, unless it has nothing to do. `*cache` is a buffer of its own, or NULL. */
    dg_status (*describe)(dg_call *call, const dg__evaluated *modifier, const dg__mesh *mesh, void **cache,
                          dg__deformation *deformation);
} dg__deferrable;

void dg__deferrable_build_relations(dg_reads *reads, uint32_t reasons);
/* The type's dg_modifier_kernel. */
dg_status dg__deferrable_run(void *user, const void *settings, dg_call *call);

/* For a running modifier: moves its input by the skin of `deformation`, or by the morph if it has no skin. */
dg_status dg__deferrable_apply(dg_call *call, const dg__deformation *deformation);

/* For the morph targets and influences of the mesh that the modifier's object has. */
void dg__reads_object_data(dg_reads *reads, const dg__evaluated *modifier);
/* NULL, with a report, if the stages before changed the number of vertices. */
const dg__mesh_state *dg__call_object_data(dg_call *call, const dg__evaluated *modifier, const dg__mesh *mesh);

/* Finds the object's deferred modifier for each step, or NULL. Says whether there is any. */
bool dg__find_deferred(const dg__eval *eval, const dg__evaluated *object,
                       const dg__evaluated *modifiers[DG__DEFERRED_STEPS]);
/* Has `watcher` rebuild its relations when that answer may change, while any modifier asks to be deferred. */
dg_status dg__watch_deferred(dg__eval *eval, dg__evaluated *watcher, const dg__evaluated *object);

static inline const dg__deferrable *dg__deferrable_of(const dg__evaluated *modifier)
{
    return modifier->entry.type->extra;
}

static inline const dg__model_space **dg__model_space_of(const dg__evaluated *modifier)
{
    return &((dg__modifier_state *)dg__evaluated_state(modifier))->space;
}

/* Each is in the file of its name, and dg__add_skinning registers it. */
extern const dg__deferrable dg__armature_modifier, dg__morph_modifier, dg__skin_modifier;
dg_status dg__add_deferred_deformation(dg_scene *scene);

/* An object's state in the slot DG__SKIN_EXTENSION, while it is deferred. A buffer. */
typedef struct dg__deferred_state {
    uint32_t node; /* publishes the deformation */
    const dg__evaluated *modifiers[DG__DEFERRED_STEPS];
    dg__spares spares[DG__DEFERRED_STEPS];
    void *caches[DG__DEFERRED_STEPS];
    void *apply_caches[DG__DEFERRED_STEPS]; /* for dg__deferrable_apply */
} dg__deferred_state;

/* deformed_mesh.c: the node that applies the deformation after all, for other nodes to read. */
extern const dg__kernel dg__deformed_mesh_kernel;
dg_status dg__relate_deformed_mesh(dg__eval *eval, dg__evaluated *object);

#endif
