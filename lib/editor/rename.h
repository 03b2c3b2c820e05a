/* One call of dg_item_rename. Texts that hold the old name are rewritten first, while they still resolve. */
#ifndef DG_EDITOR_RENAME_H
#define DG_EDITOR_RENAME_H

#include "editor/editing.h"

typedef struct dg__renaming {
    dg_scene *scene;
    const char *old, *name; /* buffers; `name` is NULL to take the name away */
    /*
     * A buffer: the caller's item, and then all that must keep the same name as it. They have `is_visited` set while
     * texts are rewritten, so no hook may run then.
     */
    uint32_t *items;
    uint32_t count;
} dg__renaming;

/* DG_EINVAL if the name is being removed, since `user` refers to the item by it. */
dg_status dg__check_follower(const dg__renaming *r, uint32_t user);

/* Adds an item to those being renamed, unless it is 0 or there already. */
dg_status dg__rename_too(dg__renaming *r, uint32_t item);
/* Rewrites each text property that holds the old name and whose key ends with `key_end`. */
dg_status dg__follow_texts(const dg__renaming *r, uint32_t item, const char *key_end);

/* rename_joints.c. For a role or a pose bone. */
dg_status dg__rename_joint(dg__renaming *r, uint32_t item);

/* rename_tracks.c */
dg_status dg__rename_in_tracks(const dg__renaming *r);

/* rename_variable.c. Runs hooks. */
dg_status dg__rename_in_expression(const dg__renaming *r, uint32_t driver);

#endif
