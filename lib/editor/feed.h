/* A feed keeps how each object and item was before its first edit, and a poll compares that with how it is. */
#ifndef DG_EDITOR_FEED_H
#define DG_EDITOR_FEED_H

#include "scene/objects.h"

#include <depsgraph/feed.h>

/* One slot at one time. All but the first three are zero if it held nothing that a caller could see. */
typedef struct dg__observed_state {
    uint32_t index;
    uint8_t subject;
    bool is_moved; /* since then */
    uint8_t flags, rotation_mode;
    const dg__type *type;
    const dg__list *list;
    dg_item item, owner, parent;
    dg__label label;
    const void *settings;
    dg__object_values values;
} dg__observed_state;

typedef struct dg__feed {
    uint32_t serial;                     /* odd while open */
    dg__observed_state *observed_states; /* each holds its name and its settings */
    uint32_t observed_state_count;
    dg__table places; /* one past each observed state */
    dg_edit *edits;
    uint32_t edit_count;
} dg__feed;

/* feed.c. NULL if the slot is as it was at the last poll. */
dg__observed_state *dg__find_observed_state(const dg__feed *feed, uint8_t subject, uint32_t index);

/* feed_compare.c */
/* Its name and settings are borrowed. */
dg__observed_state dg__look_at(const dg_scene *scene, uint8_t subject, uint32_t index);
/* Replaces the feed's edits with those that lead from its observed states to the scene, or on failure leaves them. */
dg_status dg__feed_compare(dg_scene *scene, dg__feed *feed);

#endif
