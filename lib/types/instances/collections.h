/*
 * Reading a collection from a kernel, whole or child by child. Each form is computed once for all readers, in a node
 * that exists only while it has any. The reads may be left out to break a cycle. A null handle is ignored.
 */
#ifndef DG_TYPES_INSTANCES_COLLECTIONS_H
#define DG_TYPES_INSTANCES_COLLECTIONS_H

#include "eval/call.h"

/* A collection or an object, as a flat list of instances in its local space. */
typedef struct dg__instance_set {
    /* From that space to the world: an object's world matrix, or the move by a collection's "instance_offset". */
    dg_matrix matrix;
    /*
     * A buffer that readers may retain; NULL if the source is hidden, empty or past the geometry limit. An object gives
     * itself and all that it instances. A collection gives that once for each object under it, unless the object is
     * hidden or every path to it goes through a hidden collection.
     */
    const dg__instance *instances;
} dg__instance_set;

/* Declares a read of the whole collection as one instance set. */
void dg__reads_collection(dg_reads *reads, dg_item collection);
/* NULL if `collection` is none, was not declared, or is left out. */
const dg__instance_set *dg__call_collection(const dg_call *call, dg_item collection);

/* Declares a read of an instance set for each direct child, and the collection's own offset. */
void dg__reads_collection_children(dg_reads *reads, dg_item collection);
/*
 * A buffer (see DG__BUFFER_COUNT) of its collections and objects together, sorted by name: without regard to ASCII
 * case, and with runs of digits as numbers. Hidden ones keep their place. NULL if there are none, and as above.
 */
const dg__instance_set *dg__call_collection_children(const dg_call *call, dg_item collection, dg_vec3 *instance_offset);

/* Called while a scene is made. */
dg_status dg__add_instancing(dg_scene *scene);

#endif
