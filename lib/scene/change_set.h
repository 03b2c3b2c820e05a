/*
 * What has been edited since a listener last looked. Feeds, the scene's own events and the recorder each have a change
 * set. The journal notes in it how an object or an item was before its first edit, and the listener compares that with
 * how it is, so edits that were taken back or that cancel out are no change.
 */
#ifndef DG_SCENE_CHANGE_SET_H
#define DG_SCENE_CHANGE_SET_H

#include "scene/journal.h"

/* One slot at one time. All but `index`, `subject` and `is_moved` are zero if it was empty. */
typedef struct dg__observed_state {
    uint32_t index;
    uint8_t subject;
    bool is_moved; /* in its list or among its siblings, since then */
    uint8_t flags, rotation_mode;
    uint32_t serial; /* of the slot. It is odd, for the parked object or item of an idle instance too. */
    uint32_t order;  /* of an item: see dg__entry */
    dg_item item;    /* none unless a caller could have that handle */
    dg_item above;   /* an item's owner, or an object's parent */
    dg__object_values values;
    /* The rest only with DG__FOLLOWS_ITEMS. */
    const dg__type *type;
    const dg__list *list;
    dg__label label;
    const void *settings;
} dg__observed_state;

/*
 * Every set follows the creation, destruction, parents and flags of objects. A set without DG__FOLLOWS_ITEMS also
 * follows visibility, and keeps room for every object, so that it never makes an edit fail. DG__FOLLOWS_TRANSFORMS
 * slows the transform setters.
 */
enum { DG__FOLLOWS_ITEMS = 1 << 0, DG__FOLLOWS_TRANSFORMS = 1 << 1 };

typedef struct dg__change_set {
    struct dg__change_set *next;
    uint32_t follows, count;
    dg__observed_state *states; /* in the order of their first edits; each holds its name and its settings */
    /* One past the place of each state: by a hash of its slot if the set follows items, and otherwise by object. */
    dg__table places;
    uint32_t *object_places;
} dg__change_set;

/* Opens `*set` if it is NULL, and otherwise only changes whether it follows transforms. */
dg_status dg__change_set_open(dg_scene *scene, dg__change_set **set, uint32_t follows);
/* `*set` may be NULL, and is afterwards. */
void dg__change_set_close(dg_scene *scene, dg__change_set **set);
void dg__change_set_clear(dg__change_set *set);

/* NULL if the slot has not been edited. */
dg__observed_state *dg__change_set_find(const dg__change_set *set, uint8_t subject, uint32_t index);

/* How the slot is now. Its name and settings are borrowed. */
void dg__observe(const dg_scene *scene, const dg__change_set *set, uint8_t subject, uint32_t index,
                 dg__observed_state *state);

/* Call it before a change that makes no journal step. It cannot fail for a slot that every set has noted. */
dg_status dg__will_change(dg_scene *scene, uint8_t subject, uint32_t index);
/* The same before a step is made, undone or redone. */
dg_status dg__will_step(dg_scene *scene, const dg__step *step);
/* For a rollback, for which the steps have left room. */
void dg__will_roll_back(dg_scene *scene, const dg__step *step);
/* Before DG__OBJECT_SHOWN changes, which follows from other edits and so cannot fail either. */
void dg__will_show_or_hide(dg_scene *scene, uint32_t object);
/* After a step was kept, undone or redone. Neighbours move too, so an item's position alone would not tell. */
void dg__note_move(dg_scene *scene, const dg__step *step);

#endif
