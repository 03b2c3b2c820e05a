/*
 * An object that shows its mesh as it is needs no node and no record for that: it shows the mesh's own record, and is
 * on the mesh's list, so that readers hear of it when the mesh changes.
 */
#ifndef DG_EVAL_MESH_USERS_H
#define DG_EVAL_MESH_USERS_H

#include "eval/mesh.h"

/* By object. */
typedef struct dg__mesh_user {
    uint32_t next, previous;
} dg__mesh_user;

/* The mesh whose record the object shows, or NULL. */
dg__evaluated *dg__object_plain_mesh(const dg__eval *eval, uint32_t object);
/* `item` is a mesh, the object's own item, or 0. */
void dg__object_set_shows(dg__eval *eval, uint32_t object, uint32_t item);
/* Sets the object's flags. A mesh is wanted while any object on its list is. */
void dg__object_set_flags(dg__eval *eval, uint32_t object, uint16_t flags);

#define DG__EACH_MESH_USER(object, eval, mesh)                                                                         \
    for (uint32_t object = ((const dg__mesh_state *)dg__evaluated_state(mesh))->first_user; (object) != 0;             \
         (object) = (eval)->mesh_users[object].next)

#endif
