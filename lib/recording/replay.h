/*
 * A replay trusts nothing that it reads, so it changes the scene only through edits that run every check and hook.
 * Hooks make edits of their own, and a batch is a net change in no useful order. So a batch first updates a model of
 * the recorded items, and the scene is then edited until it agrees. The scene's item that stands for a recorded one is
 * its replica.
 */
#ifndef DG_RECORDING_REPLAY_H
#define DG_RECORDING_REPLAY_H

#include "recording/record_file.h"
#include "recording/results_hash.h"
#include "scene/objects.h"

#include <depsgraph/recording.h>

/* An item of the model. Its number is the index that it had in the recorded scene. */
typedef struct dg__recorded_item {
    const dg__type *type; /* NULL if there is none */
    const dg__list *list;
    const char *name; /* a buffer */
    void *settings;   /* a buffer. A reference holds a number or an object's index, and no serial. */
    uint32_t owner, object;
    uint64_t place;  /* a sort key for its position in its list */
    dg_item replica; /* its index and serial as an item, even for an object; may be stale */
    uint32_t next_pending;
    bool is_pending, is_unsorted;
} dg__recorded_item;

typedef struct dg__replay {
    dg_scene *scene;
    uv_file file; /* negative unless it is open */
    const char *path;
    dg_replay_info info;
    bool has_failed, has_lost_hash, has_old_hashes;
    dg__results_hash results;
    uint64_t hash; /* of the last frame read */
    dg__bytes frame;
    dg__cursor in;
    const char **names; /* buffers */
    uint32_t name_count;

    dg__recorded_item *items;
    uint32_t *numbers; /* by the index of a replica; may be out of date */
    uint64_t last_place;
    uint32_t first_pending, last_pending;
    uint32_t *round; /* the numbers that are being reviewed */
} dg__replay;

/* replay_file.c. A failure here and below has set the scene's error, except for DG_ENOMEM. */
dg_status dg__replay_open_file(dg__replay *self);
/* Sets `in` to the next frame's batches, or else `info.has_ended`. */
dg_status dg__replay_read_frame(dg__replay *self);

/* replay_values.c */
/* Gives NULL for none. */
dg_status dg__replay_take_name(dg__replay *self, const char **name);
dg_status dg__replay_choose(dg__replay *self, const char *const *options, const char *name, int32_t *chosen);
/* Reads rows into a draft of settings, up to the end of their list. */
dg_status dg__replay_take_settings(dg__replay *self, const dg__type *type, char *draft);

/* replay_objects.c */
dg_status dg__replay_objects(dg__replay *self);
dg_status dg__replay_moves(dg__replay *self);

/* replay_items.c. Updates the model, inside a group. */
dg_status dg__replay_take_items(dg__replay *self);

/* replay_reconcile.c */
/* Queues an item for the next round of reconciling. A number that the model lacks is ignored. */
void dg__replay_review(dg__replay *self, uint32_t number);
/* The same for the item whose replica has that index. */
void dg__replay_review_replica(dg__replay *self, uint32_t item);
/* Inside a group. Takes an item out of the model and the scene. */
dg_status dg__replay_remove(dg__replay *self, uint32_t number);
/* Inside a group. Reads a batch's items into the model, and edits the scene until it agrees. */
dg_status dg__replay_reconcile(dg__replay *self);

#define DG__REFUSE(self, status, ...) DG__FAIL((self)->scene, status, DG__SCENE, NULL, __VA_ARGS__)

static inline dg_status dg__replay_expect(dg__replay *self, bool is_sound)
{
    return is_sound && !self->in.failed ? DG_OK : DG__REFUSE(self, DG_ESYNTAX, "its edits are not well formed");
}

/* A recording lists every slot, so the bytes read bound an index, and a small file cannot ask for a huge pool. */
static inline uint32_t dg__replay_take_index(dg__replay *self)
{
    const uint64_t unused_slots = 1024;
    return (uint32_t)dg__take_number(&self->in, DG__MIN(self->info.bytes + unused_slots, DG__MAX_OBJECTS - 1));
}

/* NULL if the model has no such item. */
static inline dg__recorded_item *dg__replay_item(const dg__replay *self, uint32_t number)
{
    return number < DG__CAPACITY(self->items) && self->items[number].type != NULL ? &self->items[number] : NULL;
}

/* None unless it is alive. */
static inline dg_object dg__replay_object(const dg_scene *scene, uint32_t index)
{
    return dg__object_at(scene, index < scene->object_slots && (scene->objects[index].serial & 1) ? index : 0);
}

#endif
