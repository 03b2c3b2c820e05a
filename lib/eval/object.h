/*
 * Objects on the evaluating side. Each has a node, and a row of the hierarchy. An object that has items of its own, or
 * that another item refers to, has an evaluated copy too.
 */
#ifndef DG_EVAL_OBJECT_H
#define DG_EVAL_OBJECT_H

#include "base/rotation.h"
#include "eval/channel.h"
#include "eval/surface.h"

/* The properties that objects and pose bones share. */
typedef struct dg__transform {
    float location[3], scale[3];
    float rotation_euler[3], rotation_quaternion[4], rotation_axis_angle[4];
    int32_t rotation_mode;
} dg__transform;

/* clang-format off */
#define DG__TRANSFORM_DEFAULTS(mode) {{0, 0, 0}, {1, 1, 1}, {0, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}, mode}
/* The rows for settings that start with a dg__transform. */
#define DG__TRANSFORM_PROPERTIES                                                        \
    DG__PROPERTY(dg__transform, location, DG_FLOAT, .width = 3),                        \
    DG__PROPERTY(dg__transform, rotation_mode, DG_ENUM, .options = dg__rotation_modes), \
    DG__PROPERTY(dg__transform, rotation_euler, DG_FLOAT, .width = 3),                  \
    DG__PROPERTY(dg__transform, rotation_quaternion, DG_FLOAT, .width = 4),             \
    DG__PROPERTY(dg__transform, rotation_axis_angle, DG_FLOAT, .width = 4),             \
    DG__PROPERTY(dg__transform, scale, DG_FLOAT, .width = 3)
/* clang-format on */

/* The rotation that the mode picks. */
static inline float *dg__transform_rotation(const dg__transform *transform)
{
    int32_t mode = transform->rotation_mode;
    return (float *)(mode == DG__QUATERNION   ? transform->rotation_quaternion
                     : mode == DG__AXIS_ANGLE ? transform->rotation_axis_angle
                                              : transform->rotation_euler);
}

enum { DG__PARENT_OBJECT, DG__PARENT_BONE, DG__PARENT_VERTEX, DG__PARENT_VERTEX_3, DG__PARENT_PATH };
enum { DG__INSTANCE_NONE, DG__INSTANCE_COLLECTION, DG__INSTANCE_VERTS, DG__INSTANCE_FACES };

typedef struct dg__object_settings {
    /*
     * Every object has a location, a scale, one rotation with its mode, and the next three members, so these are stored
     * in the object itself and its item holds only their defaults. On the evaluating side the transform is in
     * dg__object_state; it is in a copy's settings only if dg__evaluated_copies_settings.
     */
    _Alignas(16) dg__transform transform;
    dg_item parent;
    bool hide_viewport, world_space;

    bool keep_parent_inverse; /* it applies without a parent too */
    dg_item data;
    float delta_location[3], delta_rotation_euler[3], delta_rotation_quaternion[4], delta_scale[3];
    dg_matrix matrix_parent_inverse;
    int32_t parent_type, parent_vertices[3];
    const char *parent_bone;
    int32_t instance_type;
    dg_item instance_collection;
    float instance_faces_scale;
    bool use_instance_vertices_rotation, use_instance_faces_scale, show_instancer_for_viewport;
    int32_t track_axis, up_axis; /* how it stands on a path, or as an instance on a vertex */
    float visibility;            /* see visibility.h */
    const char *source_name;     /* see dg_object_find_descendant */
    float update_rate, update_phase;

    /* Of a joint in world space: see scene/takeover.c. */
    float inherited_scale[3], stored_location[3], stored_rotation_quaternion[4];
    int32_t stored_rotation_mode;
    bool use_stored_transform;

    bool apply_root_motion;
} dg__object_settings;

extern const dg__object_settings dg__object_defaults;

/* The transform that is kept with an object. An Euler rotation ends with 0. */
typedef struct dg__object_values {
    float location[3], rotation[4], scale[3];
} dg__object_values;

/* Puts `values` in their properties. */
void dg__transform_overlay(dg__transform *transform, const dg__object_values *values, int32_t mode);

/* The reverse, with the rotation of that mode. */
static inline dg__object_values dg__transform_values(const dg__transform *transform, int32_t mode)
{
    const float *rotation = mode == DG__QUATERNION   ? transform->rotation_quaternion
                            : mode == DG__AXIS_ANGLE ? transform->rotation_axis_angle
                                                     : transform->rotation_euler;
    const float *location = transform->location, *scale = transform->scale;
    return (dg__object_values){{location[0], location[1], location[2]},
                               {rotation[0], rotation[1], rotation[2], mode < DG__QUATERNION ? 0 : rotation[3]},
                               {scale[0], scale[1], scale[2]}};
}

/* Flags of an object, on both sides. */
enum {
    DG__OBJECT_HIDDEN = 1 << 0, /* its own "hide_viewport" */
    DG__OBJECT_SHOWN = 1 << 1,  /* neither it nor its collections hide it */
    DG__OBJECT_WORLD_SPACE = 1 << 2,
    DG__OBJECT_EXPOSED = 1 << 3,   /* evaluating side only: the application has its node */
    DG__OBJECT_POOLED = 1 << 4,    /* it has been parked, so its copies and nodes may outlast its serial */
    DG__OBJECT_PARKED = 1 << 5,    /* see dg__object_park */
    DG__OBJECT_STANDS_IN = 1 << 6, /* in a replay, it takes the place of a parked object */
    DG__OBJECT_INVISIBLE = 1 << 7, /* evaluating side only: its "visibility", or an ancestor's, hides it */
    DG__OBJECT_DORMANT = 1 << 8,   /* likewise, by one that is not animated: see visibility.h */
    /* An idle object affects nothing outside its instance, and has no diagnostics. */
    DG__OBJECT_IDLE = DG__OBJECT_PARKED | DG__OBJECT_STANDS_IN
};

/* Whether the nodes that make what an object shows must run, though no other node reads them. */
static inline bool dg__object_is_wanted(uint32_t flags)
{
    return (flags & (DG__OBJECT_SHOWN | DG__OBJECT_DORMANT)) == DG__OBJECT_SHOWN;
}

/* What only some objects need. A buffer. */
typedef struct dg__object_extras {
    dg_matrix base;             /* the world matrix before constraints, if there are any */
    dg__evaluated *parent_bone; /* if it is parented to one */

    uint32_t solver_node; /* while it is solved: the node that writes its local matrix */

    /*
     * While a renderer is left to morph or skin `geometry`, other nodes read `deformed` instead. Its node is made when
     * first read, and then stays; it sleeps while nothing reads it.
     */
    bool is_deferred;
    uint32_t deformed_node;
    dg__geometry deformed;

    struct dg__curve_state *hooked; /* a buffer, if hooks move the control points of its curve: see curve.h */

    const dg__class *data_class; /* a lattice or a curve shows the same geometry otherwise than a mesh */
    dg__source shaped;           /* the last modifier's result, or the mesh's; none if it has no mesh */
    const dg__geometry *painted; /* source of materials: the mesh's geometry, or NULL if a modifier reads them */
    bool has_old_materials;      /* its modifiers last ran before the mesh's materials changed */
    uint32_t geometry_node;
    dg__geometry geometry; /* what it shows; others read dg__final_geometry */
    dg__surface surfaces[DG__BVH_KINDS];

    /* Each extension's own state: a buffer, released with the copy. */
    void *extensions[DG__EXTENSION_COUNT];
    /* What each extension shows: a buffer that never changes, or NULL. Set it with dg__object_show. */
    const void *shown[DG__EXTENSION_COUNT];
} dg__object_extras;

typedef struct dg__object_state {
    dg__object_values values;
    int8_t rotation_mode;
    bool lacks_offsets; /* no deltas, parent inverse or channels on those; false until relations are built */
    uint32_t base_node;
    const dg_matrix *constrained; /* the last constraint's result */
    dg__object_extras *extras;    /* or NULL */
} dg__object_state;

extern const dg__object_extras dg__no_extras;

enum { DG__WORLD_SPACE, DG__LOCAL_SPACE, DG__POSE_SPACE, DG__LOCAL_WITH_PARENT_SPACE };

/* How constraints and drivers see something that has a transform. */
typedef struct dg__spaces {
    /* Adds the reads that `matrix` needs, which may be left out to break a cycle. */
    void (*declare_target)(dg_reads *reads, dg__evaluated *target, int32_t space);
    /* Its final matrix, moved `head_tail` of the way along a bone. False if a read was left out. */
    bool (*matrix)(const dg_call *call, const dg__evaluated *target, int32_t space, float head_tail, dg_matrix *matrix);
    /* Adds the firm links that the next two need. */
    void (*declare_owner)(dg_reads *reads, dg__evaluated *owner, int32_t space);
    /* Convert the matrix in a constraint stack, which is in world space, to `space` and back. */
    void (*to_space)(const dg__eval *eval, const dg__evaluated *owner, int32_t space, dg_matrix *matrix);
    void (*from_space)(const dg__eval *eval, const dg__evaluated *owner, int32_t space, dg_matrix *matrix);
    /* For a bone alone: as the first two, for the world matrix that an object on it hangs on. */
    void (*declare_parent)(dg_reads *reads, dg__evaluated *bone);
    bool (*parent_matrix)(const dg_call *call, const dg__evaluated *bone, dg_matrix *matrix);
} dg__spaces;

/* object_spaces.c */
extern const dg__spaces dg__object_spaces;

/* object.c */
dg_status dg__object_build_relations(dg__eval *eval, dg__evaluated *object, uint32_t reasons);
dg_status dg__object_provide_extras(dg__eval *eval, const dg__evaluated *object);
void dg__object_release(dg__eval *eval, dg__evaluated *object);
/* For an extension's kernel or `build_relations`. Takes over `shown`, and tells readers of `changes`. */
void dg__object_show(dg__eval *eval, const dg__evaluated *object, uint32_t extension, const void *shown,
                     uint32_t changes);
/* The pose bone of that name, or NULL. The caller watches `object`, which is reshaped when bones come and go. */
dg__evaluated *dg__object_find_bone(dg__eval *eval, const dg__evaluated *object, const char *name);

/* object_transform.c */
extern const dg__kernel dg__plain_kernel, dg__attached_kernel, dg__base_kernel, dg__constrained_kernel;
dg_status dg__object_relate_transform(dg__eval *eval, dg__evaluated *object, uint32_t reasons);

/* sweep.c. For the graph of `eval`, whose `transform_kind` is set. */
dg__sweeper dg__transform_sweeper(const dg__eval *eval);

/* object_local.c */
/* Whether it has a delta transform, a parent inverse or an inherited scale. */
bool dg__object_has_offsets(const dg__object_settings *settings);
dg_quat dg__object_add_delta_rotation(const dg__object_settings *settings, int32_t mode, dg_quat rotation);
/* From its transform and delta transform. */
dg_matrix dg__object_basis(const dg__eval *eval, const dg__evaluated *object);
/* The same from all of an object's settings, as the editing side has them. */
dg_matrix dg__settings_basis(const dg__object_settings *settings);
/* The local matrix of an object with offsets. */
dg_matrix dg__offset_local_matrix(const dg__eval *eval, uint32_t object, const dg__object_values *values, int32_t mode,
                                  const dg__object_settings *settings);
/* Gives the object the local matrix that its settings now make, and has its world matrix follow. */
void dg__object_update_local(dg__eval *eval, dg__evaluated *object);
/* For kernels: the local matrix that its settings make, with what channels have written to them. */
dg_matrix dg__object_local_matrix(const dg__eval *eval, const dg__evaluated *object);
/* For the thread that runs these rows: recomputes their local matrices, and gives the rows that changed. */
uint64_t dg__refresh_locals(dg__eval *eval, uint32_t page, uint64_t rows);
void dg__object_relate_local(dg__eval *eval, dg__evaluated *object, uint32_t reasons);

/* object_geometry.c */
/* The DG_CHANGE_ bits for a change from `before` to `after`. */
uint32_t dg__geometry_changes(dg__geometry before, dg__geometry after);
extern const dg__kernel dg__object_geometry_kernel;
dg_status dg__object_relate_geometry(dg__eval *eval, dg__evaluated *object, uint32_t reasons);
/* Stores the geometry that the object shows. If that is a change, tells readers and gives true. */
bool dg__object_set_geometry(dg__eval *eval, dg__evaluated *object, dg__geometry geometry);
/* The node that changes with dg__object_extras.geometry. It is made when first asked for, and then stays. */
dg_status dg__object_geometry_node(dg__eval *eval, dg__evaluated *object, uint32_t *node);
/* For `build_relations`: the node of dg__final_geometry, or 0 after a failure. Watches for its being replaced. */
uint32_t dg__final_geometry_node(dg_reads *reads, dg__evaluated *object);
/* For the `build_relations` of DG__SKIN_EXTENSION. If that is a change, what reads the object is linked anew. */
void dg__object_set_deferred(dg__eval *eval, const dg__evaluated *object, bool is_deferred);

static inline dg__object_state *dg__object_state_of(const dg__evaluated *object)
{
    return dg__evaluated_state(object);
}

/* All zeros, and not to be written, until dg__object_provide_extras is called. */
static inline dg__object_extras *dg__extras_of(const dg__evaluated *object)
{
    dg__object_extras *extras = dg__object_state_of(object)->extras;
    return extras != NULL ? extras : (dg__object_extras *)&dg__no_extras;
}

/* The object's dg__geometry after all its modifiers, deferred ones included. */
static inline dg__source dg__final_geometry(const dg__evaluated *object)
{
    const dg__object_extras *state = dg__extras_of(object);
    return state->is_deferred ? (dg__source){state->deformed_node, &state->deformed}
                              : (dg__source){state->geometry_node, &state->geometry};
}

/* For an object, or its data: see dg__class.hides_geometry. */
static inline bool dg__hides_geometry(const dg__eval *eval, const dg__evaluated *holder)
{
    if (holder->entry.object != 0)
        holder = dg__evaluated_of(eval, ((const dg__object_settings *)holder->settings)->data);
    return holder != NULL && dg__evaluated_class(holder)->hides_geometry;
}

/* The node that changes with the world matrix. It lasts as long as the object. */
static inline uint32_t dg__object_node(const dg__eval *eval, const dg__evaluated *object)
{
    return eval->object_nodes[object->entry.object];
}

/* Object 0 stands for no parent, and has the identity. */
static inline const dg_matrix *dg__world_of(const dg__eval *eval, uint32_t object)
{
    return dg__row_world(&eval->results, dg__row_of(&eval->hierarchy, object));
}

static inline const dg_matrix *dg__object_world(const dg__eval *eval, const dg__evaluated *object)
{
    return dg__world_of(eval, object->entry.object);
}

/* The object that moves it, or 0. */
static inline uint32_t dg__parent_of(const dg__eval *eval, uint32_t object)
{
    return eval->results.current->objects[dg__row_parent(&eval->hierarchy, dg__row_of(&eval->hierarchy, object))];
}

static inline uint32_t dg__object_parent(const dg__eval *eval, const dg__evaluated *object)
{
    return dg__parent_of(eval, object->entry.object);
}

static inline uint16_t dg__object_flags(const dg__eval *eval, const dg__evaluated *object)
{
    return eval->object_flags[object->entry.object];
}

/* The same whether it is shown or hidden. Its serial is 0 for an empty slot. */
static inline dg_object dg__object_handle(const dg__eval *eval, uint32_t object)
{
    uint32_t presence = eval->results.current->presence[DG__OBJECT_TABLE][object];
    return (dg_object){object, presence == 0 ? 0 : (presence - 1) | 1};
}

/* For an object or a pose bone. */
static inline int32_t dg__rotation_mode_of(const dg__evaluated *evaluated)
{
    return evaluated->entry.object != 0 ? dg__object_state_of(evaluated)->rotation_mode
                                        : ((const dg__transform *)evaluated->settings)->rotation_mode;
}

/* The transform that the caller wrote for an object or a pose bone, without animation. */
static inline dg__object_values dg__written_values(const dg__evaluated *evaluated)
{
    return evaluated->entry.object != 0
               ? dg__object_state_of(evaluated)->values
               : dg__transform_values(evaluated->entry.settings, dg__rotation_mode_of(evaluated));
}

/* Whether the object follows its parent's own matrix, and is not parented to a bone or to vertices. */
static inline bool dg__object_hangs_plainly(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__object_settings *settings = object->settings;
    return settings->parent_type == DG__PARENT_OBJECT || dg__object_parent(eval, object) == 0;
}

/* The id that an object has until it is given another. */
static inline uint64_t dg__default_id(dg_object object)
{
    return UINT64_C(1) << 63 | (uint64_t)(object.serial >> 1) << 32 | object.index;
}

#endif
