/*
 * The evaluating side of a scene. It has an *evaluated copy* of each item, called a *copy* in this folder, and the
 * graph of their nodes. To *build relations* for a copy is to link its nodes to their inputs and to set up its watches.
 *
 * One thread at a time uses all this: the editing thread when it evaluates inline, or else the evaluator's. Kernels
 * read it from the workers, and write only the results of their own nodes.
 */
#ifndef DG_EVAL_EVAL_H
#define DG_EVAL_EVAL_H

#include "base/interned.h"
#include "base/relation_index.h"
#include "base/text.h"
#include "eval/directory.h"
#include "eval/hierarchy.h"
#include "geometry/mesh.h"
#include "graph/graph.h"

typedef struct dg__channel dg__channel;

struct dg__evaluated {
    void *settings; /* what kernels read: the entry's, or a private buffer if channels write to them */
    uint32_t node;  /* 0 if the class has no kernel */
    uint32_t index;
    struct dg__report *reports;
    dg__entry entry;
    dg__channel *channels;     /* those that write to it */
    uint32_t report_place;     /* its place, from 1, among the copies that have reports */
    uint32_t birth;            /* an observer's stamp of the frame that made it */
    uint32_t mixer_node;       /* of the mixer that blends the clips that animate it, or 0 */
    uint32_t mixer_place : 28; /* among that mixer's targets */
    bool is_posed : 1;         /* its mixer writes its local matrix, and so has no channels */
    bool is_solved : 1;        /* a character's solvers, such as IK, have the last word on its local matrix */
    bool is_read : 1;    /* something has read its floats, which a mixer must then write: see dg__evaluated_expose */
    bool is_visited : 1; /* for a search within one `build_relations`, which clears it again */
    _Alignas(16) unsigned char state[];
};

/* A FIFO of copies, each listed once with its reasons. It has room for every copy, so adding cannot fail. */
typedef struct dg__queue {
    uint32_t *ring;    /* item indices, oldest first */
    uint8_t *reasons;  /* by item, as is the next */
    uint32_t *taggers; /* dg_graph.tagger, as of the first of the reasons. NULL until there is an observer. */
    uint32_t first, count;
} dg__queue;

/* Slots for the features that add to objects: see dg__object_extension. */
enum { DG__POSE_EXTENSION, DG__SKIN_EXTENSION, DG__INSTANCE_EXTENSION, DG__DATA_EXTENSION, DG__EXTENSION_COUNT };

/* Lets a higher layer extend every object that has an item. Each hook is optional. */
typedef struct dg__object_extension {
    /* As in dg__class. */
    dg_status (*edited)(dg_scene *scene, uint32_t item, const void *before);
    dg_status (*build_relations)(dg__eval *eval, dg__evaluated *object, uint32_t reasons);
    void (*release)(dg__eval *eval, dg__evaluated *object);
    /* DG__POSE_EXTENSION only: the pose bone of that name, or NULL. A bone's class has `spaces`. */
    dg__evaluated *(*find_bone)(dg__eval *eval, const dg__evaluated *object, const char *name);
    /* DG__SKIN_EXTENSION only, while the object is deferred: makes and links dg__object_extras.deformed_node. */
    dg_status (*relate_deformed)(dg__eval *eval, dg__evaluated *object);
} dg__object_extension;

/* A result, and the node that makes it. `value` stays where it is for as long as the node lives. */
typedef struct dg__source {
    uint32_t node;
    const void *value;
} dg__source;

/* What the evaluating side needs of the layer that plays clips. */
typedef struct dg__mixing {
    /* The caller has written to a target's settings. */
    void (*follow_edit)(dg__eval *eval, dg__evaluated *target);
    /* Frees the target's mixer. Its targets get new ones from the next call of `regroup`. */
    void (*dissolve)(dg__eval *eval, const dg__evaluated *target);
    /*
     * For a posed target that is a bone or is solved: its local matrix, which lasts until the target is reshaped. A
     * bone's node follows the mixer and is shared by all its bones, so while they sleep the mixer has just one to wake.
     */
    dg__source (*local_matrix)(const dg__eval *eval, const dg__evaluated *target);
    /* Makes new mixers, once all other relations are built. */
    dg_status (*regroup)(dg__eval *eval);
    void (*destroy)(dg__eval *eval);
    bool must_regroup;
} dg__mixing;

/* Work that waits until a frame can no longer fail. `end` is called once: then, or when the scene goes. */
typedef struct dg__frame_hook {
    struct dg__frame_hook *next;
    void (*end)(dg__eval *eval, struct dg__frame_hook *hook, bool is_published);
} dg__frame_hook;

struct dg__eval {
    dg_graph *graph;
    dg__heap *heap;
    struct dg__observer *observer; /* or NULL */

    dg__result_store results;
    dg__hierarchy hierarchy;

    /* By the index of an object. */
    uint32_t *object_nodes;
    uint16_t *object_flags;
    /* These are NULL until an object needs them. */
    dg__evaluated **evaluated_objects;
    const struct dg__object_settings **offsets; /* settings, if it has deltas or a parent inverse but no copy */
    struct dg__mesh_user *mesh_users;
    dg__label *labels;
    uint32_t object_capacity;
    uint32_t met_needs; /* which of those there are, as DG__NEEDS_ bits */
    uint16_t transform_kind;

    dg__evaluated **copies; /* by the index of an item */
    uint32_t copy_count;
    dg__directory *directory; /* of the copies. It lacks the names of channels, and those in the lists of the scene. */
    dg__index_set stale_meshes;       /* those that have changed since the last frame was published */
    dg__relation_index material_uses; /* from the item of a published record to each material that it shows */
    dg__queue changed, to_relate, to_tag;
    dg__relation_index watches, value_watches, detail_watches;
    dg__relation_index object_watches; /* from a copy to the index of an object; the tag is a node or 0 */
    dg__relation_index family_watches; /* likewise, with no tag */
    dg__intern_table interned;
    dg__mixing *mixing;
    dg__relation_index memberships; /* from each member item of a collection to the item that it names */
    uint32_t *inputs;               /* a stack for dg_reads */
    uint32_t input_count;

    double frame;
    float fps;
    uint32_t time_node;
    uint64_t tag;

    struct dg__diagnostics *diagnostics;
    bool names_changed; /* so cycles must be cut anew */
    uint64_t tallies[DG__TALLIES];
    atomic_uint_least64_t tree_steps, versions;
    _Atomic(dg__frame_hook *) frame_hooks;
    uint32_t geometry_limit;
    bool avx2;

    const dg__object_extension *extensions[DG__EXTENSION_COUNT];
    const dg__kernel **kind_kernels; /* by kind; NULL for the application's own */
};

/* The settings of the scene's own item. */
typedef struct dg__scene_settings {
    float fps;
} dg__scene_settings;

/* eval.c */
dg_status dg__eval_create(dg__heap *heap, const dg_scene_options *options, dg__eval **eval);
/* Also frees the copies, so it must come before their types are freed. */
void dg__eval_destroy(dg__eval *eval);
/* Gives a type the kind of its class's kernel. */
dg_status dg__eval_add_type_kind(dg__eval *eval, dg__type *type);
/* Registers a kernel for nodes that copies make besides their own. Call it while the scene is being created. */
dg_status dg__eval_add_kernel(dg__eval *eval, const dg__kernel *kernel);
/* The kind that dg__eval_add_kernel made for it, or 0. */
uint16_t dg__eval_kind(const dg__eval *eval, const dg__kernel *kernel);
/* Makes `*node` a node of that kernel, unless it is one already. It runs only if something needs it. */
dg_status dg__eval_ensure_node(dg__eval *eval, const dg__kernel *kernel, uint32_t slot, uint32_t *node);
/* Destroys `*node`, if any, and clears it. */
void dg__eval_drop_node(dg__eval *eval, uint32_t *node);
/* Runs all that is dirty; or only what `node` needs, if it is not 0. */
dg_status dg__eval_run(dg__eval *eval, uint32_t node);
/* From any kernel. */
void dg__eval_add_frame_hook(dg__eval *eval, dg__frame_hook *hook);
void dg__eval_end_frame(dg__eval *eval, bool is_published);

/* evaluated.c. These are for `build_relations` hooks. */

/*
 * Rebuilds the relations of `evaluated`, with DG__WATCHED, when `target` is edited, reshaped or removed. Every kind of
 * watch lasts until the watcher's relations are next built.
 */
dg_status dg__watch(dg__eval *eval, dg__evaluated *evaluated, const dg__evaluated *target);
/* Tags `node`, one of those of `evaluated`, whenever a setting of `target` is written. */
dg_status dg__watch_values(dg__eval *eval, const dg__evaluated *evaluated, const dg__evaluated *target, uint32_t node);
/*
 * Rebuilds the relations of `evaluated` when the object gets another parent, other channels or other constraints. Tags
 * `node`, unless it is 0, when the caller moves the object. The object need not have a copy.
 */
dg_status dg__watch_object(dg__eval *eval, const dg__evaluated *evaluated, uint32_t object, uint32_t node);
/*
 * Rebuilds the relations of `evaluated` when the object gains a child, or changes in anything but its transform and
 * what its copy holds. The object need not have a copy.
 */
dg_status dg__watch_family(dg__eval *eval, const dg__evaluated *evaluated, uint32_t object);
/* Tags the relations of those watchers, and says whether there are any. */
bool dg__notify_family_watchers(dg__eval *eval, uint32_t object);
/* As dg__watch, for just one of the DG__TARGET_ reasons. */
dg_status dg__watch_detail(dg__eval *eval, dg__evaluated *evaluated, const dg__evaluated *target, uint32_t detail);
void dg__notify_of_detail(dg__eval *eval, uint32_t item, uint32_t detail);
void dg__unwatch_all(dg__eval *eval, const dg__evaluated *evaluated);
/* Tags the relations of the object's watchers, other than `except`, which may be NULL. */
void dg__object_notify(dg__eval *eval, uint32_t object, const dg__evaluated *except);
/* Has the copy's relations built before anything runs; or its owner's, if its class has no `build_relations`. */
void dg__evaluated_tag_relations(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons);
/* Tags the relations of the copy's watchers. */
void dg__evaluated_notify(dg__eval *eval, const dg__evaluated *evaluated);
/* Builds the copy's relations now if they are tagged, so that the caller can use the nodes that this makes. */
dg_status dg__evaluated_settle(dg__eval *eval, dg__evaluated *evaluated);
/* Tells the copy's mixer and value watchers that its settings have been written. */
void dg__evaluated_tag_value_watchers(dg__eval *eval, dg__evaluated *evaluated);
/* Has the relations of the copy and of its watchers built, once all of the frame's updates have been applied. */
void dg__evaluated_note_change(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons);
/* The same when only floats changed, by dg__class.tag_values if there is one. Not while copies are being replaced. */
void dg__evaluated_tag_values(dg__eval *eval, dg__evaluated *evaluated);
/* Defers dg__evaluated_tag_values until all relations are built. */
void dg__evaluated_tag_values_later(dg__eval *eval, const dg__evaluated *evaluated);
/* A `tag_values` for a class whose own node is all that uses floats. */
void dg__evaluated_tag(dg__eval *eval, dg__evaluated *evaluated);
dg_status dg__eval_build_relations(dg__eval *eval);
/* Makes room in the queues for items below `count`, of which `newcomers` are about to get a copy. */
dg_status dg__eval_reserve_queues(dg__eval *eval, uint32_t count, uint32_t newcomers, bool with_taggers);
/* For `build_relations` and `release` of a material or a collection: tell readers that it exists, or is gone. */
dg_status dg__evaluated_enter_table(dg__eval *eval, const dg__evaluated *evaluated, int table);
void dg__evaluated_leave_table(dg__eval *eval, const dg__evaluated *evaluated, int table);

/* The state of a constraint or a modifier starts with one of these. */
typedef struct dg__matrix_stage {
    dg__source before;
    dg_matrix result;
} dg__matrix_stage;

typedef struct dg__geometry_stage {
    dg__source before;
    dg__geometry result;
} dg__geometry_stage;

uint32_t dg__count_children(const dg__eval *eval, const dg__evaluated *owner, const dg__class *class_);
bool dg__has_stack(const dg__eval *eval, const dg__evaluated *owner, uint8_t stack);
/* Feeds each stage of the owner's stack from the one before, and tags its relations if that is new. Gives the last. */
dg__source dg__chain(dg__eval *eval, const dg__evaluated *owner, uint8_t stack, dg__source first);
/* The same for a part of the stack: the stages whose type `moves_control_points`, or the others. */
enum { DG__CONTROL_STAGES = 1, DG__OTHER_STAGES = 2 };
dg__source dg__chain_part(dg__eval *eval, const dg__evaluated *owner, uint8_t stack, uint32_t parts, dg__source first);

/* NULL for a node of the application's. */
static inline const dg__kernel *dg__eval_kernel_of(const dg__eval *eval, uint32_t node)
{
    uint16_t kind = eval->graph->nodes[node].kind;
    return kind < DG__CAPACITY(eval->kind_kernels) ? eval->kind_kernels[kind] : NULL;
}

/* The item that one of the scene's own nodes serves. Not for a kernel whose slots are objects. */
static inline uint32_t dg__item_of_node(const dg__eval *eval, uint32_t node)
{
    const dg__kernel *kernel = dg__eval_kernel_of(eval, node);
    uint32_t slot = eval->graph->nodes[node].slot;
    return kernel->item_of_slot != NULL ? kernel->item_of_slot(eval, slot) : slot;
}

/* NULL for 0. */
static inline dg__evaluated *dg__evaluated_at(const dg__eval *eval, uint32_t index)
{
    return eval->copies[index];
}

/* NULL if `name` is NULL or not there. */
static inline dg__evaluated *dg__evaluated_find(const dg__eval *eval, const dg__evaluated *owner, const dg__list *list,
                                                const char *name)
{
    return dg__evaluated_at(eval, dg__child_named(eval->directory, owner->index, list, name));
}

/* NULL unless the object needs one: see dg__item_needs_copy. */
static inline dg__evaluated *dg__evaluated_of_object(const dg__eval *eval, uint32_t object)
{
    return eval->evaluated_objects == NULL ? NULL : eval->evaluated_objects[object];
}

/* The copy that a reference in some settings names; NULL for none. */
static inline dg__evaluated *dg__evaluated_of(const dg__eval *eval, dg_item item)
{
    if (item.index & DG__OBJECT_BIT)
        return dg__evaluated_of_object(eval, item.index & ~DG__OBJECT_BIT);
    return dg__evaluated_at(eval, item.index);
}

static inline dg__evaluated *dg__evaluated_owner(const dg__eval *eval, const dg__evaluated *evaluated)
{
    return dg__evaluated_at(eval, evaluated->entry.owner);
}

static inline const dg__class *dg__evaluated_class(const dg__evaluated *evaluated)
{
    return evaluated->entry.type->class_;
}

static inline void *dg__evaluated_state(const dg__evaluated *evaluated)
{
    return (void *)evaluated->state;
}

/* The first evaluated copy of `list` from `index` on; of any list if it is NULL. */
static inline dg__evaluated *dg__evaluated_from(const dg__eval *eval, uint32_t index, const dg__list *list)
{
    dg__evaluated *evaluated = dg__evaluated_at(eval, index);
    while (evaluated != NULL && list != NULL && evaluated->entry.list != list)
        evaluated = dg__evaluated_at(eval, evaluated->entry.next);
    return evaluated;
}

#define DG__EACH_EVALUATED(child, eval, owner, list)                                                                   \
    for (dg__evaluated * (child) = dg__evaluated_from(eval, (owner)->entry.first_child, list); (child) != NULL;        \
         (child) = dg__evaluated_from(eval, (child)->entry.next, list))

#endif
