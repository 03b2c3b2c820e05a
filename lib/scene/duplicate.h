/* Copies a subtree of objects with their items. References within the subtree lead to the copies. */
#ifndef DG_SCENE_DUPLICATE_H
#define DG_SCENE_DUPLICATE_H

#include "scene/objects.h"

typedef struct dg__branch {
    uint32_t object;
    uint32_t parent; /* its place in the same list; 0 for the root too */
} dg__branch;

/* Gives a buffer that lists `root` and all below it, each before its children. */
dg_status dg__list_subtree(dg_scene *scene, uint32_t root, dg__branch **branches);

/*
 * Makes each of `copies` the same as the object at its place in `branches`; inside a group. A copy that is not live is
 * made, with no name, user pointer or collection. In one that is, only what differs is edited, and children that are
 * not copies are let go. The first copy must have no parent, and gets none. The originals may be parked.
 */
dg_status dg__duplicate(dg_scene *scene, const dg__branch *branches, dg_object *copies);
/* The same for copies that no pool will park: references among them are plain handles. */
dg_status dg__duplicate_unpinned(dg_scene *scene, const dg__branch *branches, dg_object *copies);

/* Gives the references among these objects the serial DG__ANY_LIFE, as dg__duplicate does. Each is live or none. */
dg_status dg__pin_references(dg_scene *scene, const dg_object *objects, uint32_t count);

/*
 * Inside a group: appends to `owner` a copy of an item that is no object, with all that it owns. `name` is a buffer
 * that is free in that list, or NULL. The copies share the originals' settings, so their references lead where those
 * do.
 */
dg_status dg__copy_item(dg_scene *scene, uint32_t original, uint32_t owner, const char *name, uint32_t *copy);

#endif
