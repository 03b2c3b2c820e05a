/*
 * A gathering lists a collection's objects, and only points to the gatherings of the collections that they instance. So
 * the size of a flat list of instances is known before it is built, and only lists that someone reads are built.
 */
#ifndef DG_TYPES_INSTANCES_GATHERING_H
#define DG_TYPES_INSTANCES_GATHERING_H

#include "eval/collection.h"
#include "eval/object.h"
#include "types/instances/collections.h"

typedef struct dg__gathering dg__gathering;

/* One object, with all that it instances. */
typedef struct dg__gathered {
    dg_matrix matrix;
    dg_object source;
    dg__geometry geometry; /* borrowed from the object */
    const dg__gathering *nested;
    const dg__instance *on_elements; /* borrowed too: what it instances on its vertices or faces */
} dg__gathered;

struct dg__gathering {
    dg__gathered *objects;
    uint32_t count;
    uint32_t depth;      /* of the gatherings nested in it */
    uint64_t flat_count; /* saturates at UINT32_MAX, which is past any limit */
};

/* A growable array of the indices of objects and collections. */
typedef struct dg__member_list {
    uint32_t *copies;
    uint32_t count;
} dg__member_list;

enum { DG__GATHER_NODE, DG__FLAT_NODE, DG__CHILDREN_NODE, DG__CONTENTS_NODES };

/* dg__collection_state.contents. */
typedef struct dg__contents {
    uint32_t nodes[DG__CONTENTS_NODES];
    dg__member_list shown, sorted; /* the objects under it that are not hidden; its direct children */
    dg__gathering gathering;
    dg__instance_set whole;
    const dg__instance_set *children;
    dg_vec3 children_offset;
} dg__contents;

static inline dg__contents *dg__contents_of(const dg__evaluated *collection)
{
    return ((const dg__collection_state *)dg__evaluated_state(collection))->contents;
}

static inline dg_vec3 dg__instance_offset(const dg__evaluated *collection)
{
    return dg__vec3(((const dg__collection_settings *)collection->settings)->instance_offset);
}

/* gathering.c */

dg_status dg__member_list_add(dg__heap *heap, dg__member_list *members, const dg__evaluated *evaluated);
/* The object or collection that a member item refers to; NULL if `child` is not a member. */
dg__evaluated *dg__member_target(const dg__eval *eval, const dg__evaluated *child);
/* For an object or a collection: its own "hide_viewport", or the "visibility" that an object inherits. */
bool dg__hides_itself(const dg__eval *eval, const dg__evaluated *evaluated);
/* NULL unless the object instances one. */
dg__evaluated *dg__instanced_collection(const dg__eval *eval, const dg__evaluated *object);
/* The reads that dg__gather needs. */
void dg__reads_gathered(dg_reads *reads, dg__evaluated *object);
/* Appends an object at its world matrix, unless that read is left out to break a cycle. The caller reserves room. */
bool dg__gather(const dg_call *call, const dg__evaluated *object, dg__gathering *gathering);
/* As the last two, at the identity. If the object itself `is_left_out`, what it instances remains. */
void dg__reads_unplaced(dg_reads *reads, dg__evaluated *object);
void dg__gather_unplaced(const dg_call *call, const dg__evaluated *object, bool is_left_out, dg__gathering *gathering);
/*
 * Flattens a gathering into `*instances`, and keeps the old buffer if equal. Past the limit it reports, and gives none.
 */
dg_status dg__flatten(dg_call *call, const dg__gathering *gathering, const dg__instance **instances, bool *changed);

/* collection_contents.c */

extern const dg__kernel dg__gather_kernel, dg__flat_kernel;
/* One of the collection's nodes, which is made if need be. 0 on failure, and for NULL. */
uint32_t dg__contents_node(dg_reads *reads, dg__evaluated *collection, int which);
/* NULL unless the call can read that node of the collection. */
const dg__contents *dg__call_contents(const dg_call *call, dg_item collection, int which);
/* The translation by the collection's "instance_offset". */
dg_matrix dg__collection_space(const dg__evaluated *collection);

/* element_instances.c */

/* An object's state in the slot DG__INSTANCE_EXTENSION. A buffer. Each node makes what the extension shows. */
typedef struct dg__instancer {
    uint32_t collection_node, element_node;
    /* While it instances on its elements. Both are buffers. */
    const uint32_t *sources;             /* the objects below it that are not hidden, by index */
    const struct dg__model_space *space; /* has those as its joints */
} dg__instancer;

static inline dg__instancer *dg__instancer_of(const dg__evaluated *object)
{
    return dg__extras_of(object)->extensions[DG__INSTANCE_EXTENSION];
}

/* Whether an object, which may be NULL, instances on its vertices or faces. */
static inline bool dg__instances_on_elements(const dg__evaluated *object)
{
    return object != NULL && ((const dg__object_settings *)object->settings)->instance_type >= DG__INSTANCE_VERTS;
}

extern const dg__kernel dg__element_instances_kernel;
dg_status dg__provide_instancer(dg__eval *eval, const dg__evaluated *object);
/* That node, which is made if need be. 0 on failure, and unless the object instances on its elements. */
uint32_t dg__element_node(dg_reads *reads, const dg__evaluated *object);
dg_status dg__relate_element_instances(dg__eval *eval, dg__evaluated *object);
void dg__release_element_instances(dg__eval *eval, dg__evaluated *object);

/* collection_children.c */

extern const dg__kernel dg__children_kernel;
dg_status dg__children_build_relations(dg__eval *eval, dg__evaluated *collection);

#endif
