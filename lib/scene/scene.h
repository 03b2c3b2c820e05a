/* The editing side of a scene: what the caller wrote. Only the editing thread uses it. */
#ifndef DG_SCENE_SCENE_H
#define DG_SCENE_SCENE_H

#include "base/table.h"
#include "eval/updates.h"

enum { DG__MAX_OBJECTS = 1 << 29, DG__RECENT_ITEMS = 1024, DG__MAX_ATTACHMENTS = 15 };

/* A slot whose serial gets here is never used again. */
#define DG__LAST_SERIAL (UINT32_MAX - 3)

/* One cache line. */
typedef struct dg__object {
    dg__object_values values;
    uint32_t serial; /* odd while alive */
    uint8_t flags;   /* DG__OBJECT_ bits */
    uint8_t rotation_mode;
    uint8_t written; /* DG__SET_ bits; not 0 while it is in the scene's `moved` */
    bool is_updated; /* in the scene's `updated` */
    uint32_t parent, first_child;
    uint32_t next, previous; /* siblings: the first one's `previous` is the last. A free slot's `next` is free too. */
} dg__object;

typedef struct dg__item {
    dg__entry entry; /* a free slot's `next` is free too */
    uint32_t previous, last_child;
    uint32_t serial_lead; /* how far its handle's serial is ahead of the entry's: see dg__object_park */
    /* The first two outlast the item, since they say which of the scene's work lists its slot is in. */
    bool is_unsettled : 1, is_updated : 1;
    bool has_copy : 1; /* it has an evaluated copy, once all sent updates are applied */
    bool is_shown : 1, is_visited : 1;
    bool is_holder : 1;   /* an object has been parented to its bones or vertices */
    bool was_rewound : 1; /* a rollback has restored its live state, which the recorder has yet to write */
} dg__item;

/* How far the journal and the pools had got when the caller opened a group. */
typedef struct dg__group_start {
    uint32_t mark, object_slots, item_slots;
} dg__group_start;

typedef struct dg__journal {
    struct dg__step *steps;
    uint32_t count;
    uint32_t depth; /* open groups, the caller's and our own, plus `floor`; steps are made only while it is not 0 */
    uint32_t idle_depth; /* the depth at which a new transform needs no step */
    dg__group_start *groups;
    uint32_t group_count;
    bool was_large;   /* so room for the next large group is kept */
    bool is_unmaking; /* the object that is ending is one whose creation is being taken back */
    uint8_t floor;    /* 1 while either of the next two is set */
    const struct dg__history_sink *history;
    struct dg__change_set *change_sets;
} dg__journal;

/* State that a higher layer keeps with a scene, from its first use. The address of its kind identifies it. */
typedef struct dg__attachment_kind {
    size_t size;
    int order; /* lower ones are told of an object's end, and are finished, first */
    void (*finish)(dg_scene *scene, void *state);
    /* Optional. The object is gone for good. It must not edit the scene or run callbacks. */
    void (*object_ended)(dg_scene *scene, void *state, dg_object object);
} dg__attachment_kind;

typedef struct dg__attachment {
    const dg__attachment_kind *kind;
    void *state;
    struct dg__attachment *next; /* by `order` */
} dg__attachment;

/* Follows edits to the frame that they end up in. None of these can fail. Set it while no evaluator is busy. */
typedef struct dg__frame_listener {
    void (*sending)(dg_scene *scene); /* the edits are about to be sent, or sent again after a failure */
    void (*taking)(dg_scene *scene);  /* all sent so far is in the next frame; never alongside `sending` */
    void (*published)(dg_scene *scene);
} dg__frame_listener;

/* Follows players through the calls that change their timing, so that no event of a clip is lost or repeated. */
typedef struct dg__player_listener {
    /* The players of this object's item, or of none for 0, are about to change. It may gain one. */
    dg_status (*retiming)(dg_scene *scene, uint32_t owner);
    /* The player has started or jumped in the present frame, after a `retiming` of its owner. */
    void (*restarted)(dg_scene *scene, uint32_t player);
} dg__player_listener;

struct dg_scene {
    dg__object *objects;
    uint32_t object_slots, object_capacity, first_free_object, object_count;
    /* Objects with an unsent transform, and objects with any other unsent edit. Each list has room for every object. */
    uint32_t *moved, *updated;
    uint32_t moved_count, updated_count;
    uintptr_t last_moved; /* the address of the last object that a setter added */
    dg__journal journal;
    /* By object; each is NULL until some object needs it. */
    uint32_t *object_items;
    dg__label *labels;
    void **users;
    dg__table object_names, object_ids;

    dg__item *items;
    uint32_t item_slots, first_free_item;
    uint32_t *updated_items;
    uint32_t updated_item_count;
    dg__unsent_floats unsent_floats;         /* floats written in place: see dg__item_update_floats */
    uint32_t copied_slots;                   /* one past the highest item that has had an evaluated copy */
    uint8_t needs;                           /* DG__NEEDS_ bits */
    uint32_t recent_items[DG__RECENT_ITEMS]; /* by a hash of their settings: see dg__share_settings */
    dg__directory *directory;
    dg__relation_index references; /* tagged with the property's place in the holder's table */
    uint32_t first_unsettled;      /* collections whose visibility may have changed */
    int32_t hiding_objects;        /* how many objects have a "visibility" that hides their subtree */
    const char **spellings;        /* by item: what dg__class.spell_text last gave a caller */
    uint32_t *copy_of;             /* by item, once anything has been duplicated: its copy, while dg__duplicate runs */
    uint32_t *next_unsettled;      /* by item, up to the last collection */
    uint32_t *walk;                /* scratch for searches */
    char *scratch_settings;        /* a buffer */
    uint32_t last_stamp;           /* gives each version of something a number of its own */
    bool has_private_arrays;
    bool has_simulations; /* or has had: until then, evaluation changes no live state */

    dg__type **types;
    dg__table type_names; /* of those that are not displaced, from 1 */
    const dg__list **lists;
    uint32_t type_count, list_count;
    const dg__type *object_type;

    double frame;
    uint64_t tag;
    dg_status failure;
    dg__text error, path;

    dg__heap *heap;
    dg__eval *eval;
    /* Edits go in the open queue. The closed one is the evaluator's, or holds what that failed to apply. */
    dg__update_queue queues[2], *open_queue, *closed_queue;

    struct dg__publisher *publisher; /* where its frames go; any thread may read the pointer */
    /* An entry never moves, so an evaluator can find one while another is added. An empty one ends them. */
    dg__attachment attachments[DG__MAX_ATTACHMENTS + 1], *first_attachment;
    bool hears_ends; /* some attachment has `object_ended` */
    /* Optional. Makes room to note that many ends, so that `object_ended` cannot fail. */
    dg_status (*reserve_ends)(dg_scene *scene, uint32_t count);
    uint64_t frames_begun;   /* ticks, evaluations and submits */
    uint32_t callback_depth; /* while it is not 0, dg_scene_destroy only sets `is_doomed` */
    bool is_doomed;
    const dg__frame_listener *frame_listener;
    const dg__player_listener *player_listener; /* or NULL */
    void (*wait_until_idle)(dg_scene *scene);   /* set while an evaluator runs */
};

/* scene.c */
dg_status dg__scene_create(const dg_scene_options *options, dg_scene **scene);
void dg__scene_free(dg_scene *scene);
extern const dg__class dg__scene_class;

/* After this the editing thread may use the evaluating side, until it next submits. */
static inline void dg__scene_quiesce(dg_scene *scene)
{
    if (scene->wait_until_idle != NULL)
        scene->wait_until_idle(scene);
}

/* attachments.c */

/* Gives the state, which starts as zeros; or NULL, with the error set. */
void *dg__attach(dg_scene *scene, const dg__attachment_kind *kind);
/* Finishes and frees it, if it is there; or all of them, if `kind` is NULL. */
void dg__detach(dg_scene *scene, const dg__attachment_kind *kind);

/* NULL if it is not there. */
static inline void *dg__attached(const dg_scene *scene, const dg__attachment_kind *kind)
{
    const dg__attachment *attachment = scene->attachments;
    while (attachment->kind != kind && attachment->kind != NULL)
        attachment++;
    return attachment->state;
}

/* error.c */

/* Sets the scene's error to "PATH.rest: cause", where PATH is that of `item`. `rest` may be NULL. */
void dg__set_error(dg_scene *scene, dg_status status, dg_item item, const char *rest, const char *format, ...)
    DG__PRINTF(5, 6);
/* The same, giving `status`. A macro, so that an analyser sees which status comes back. */
#define DG__FAIL(scene, status, ...) (dg__set_error(scene, status, __VA_ARGS__), (status))
#define DG__SCENE ((dg_item){0, 0})

/* For a status that has no message yet, such as DG_ENOMEM: makes a failure the scene's error. Returns `status`. */
static inline dg_status dg__explain(dg_scene *scene, dg_status status)
{
    if (DG__UNLIKELY(status != DG_OK))
        dg__set_error(scene, status, DG__SCENE, NULL, "%s", dg_status_string(status));
    return status;
}

/* Fails with DG_EINVAL if `scene` or `pointer` is NULL. */
#define DG__REQUIRE(scene, pointer)                                                                                    \
    do {                                                                                                               \
        if (DG__UNLIKELY((scene) == NULL))                                                                             \
            return DG_EINVAL;                                                                                          \
        if (DG__UNLIKELY((pointer) == NULL))                                                                           \
            return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "%s: `%s` is NULL", __func__, #pointer);                \
    } while (0)

/* As DG__FAIL, where the cause is the path of `other` and then `words`. */
dg_status dg__fail_about(dg_scene *scene, dg_status status, dg_item item, const char *rest, dg_item other,
                         const char *words);

void dg__add_handle_path(dg__text *text, const dg_scene *scene, dg_item item);
/* DG_EINVAL unless `name` is NULL or a usable name for an item of `list`. */
dg_status dg__check_name(dg_scene *scene, dg_item owner, const dg__list *list, const char *name);

/* types.c. Built-in types are added while the scene is made: see lib/builtin.c. */

typedef struct dg__type_spec {
    const dg__class *class_;
    const dg_type_info *info;           /* NULL for a class that has one plain type */
    const dg_property_info *class_rows; /* more rows in the class's settings, for this type only; or NULL */
    void (*kernel)(void);
    const void *extra;
    bool extra_is_buffer; /* the type then holds a reference to it */
} dg__type_spec;

dg_status dg__scene_add_type(dg_scene *scene, const dg__type_spec *spec);
/* For the built-in type just added, if 1.0 lacked it: an application may have one of that name, which then wins. */
void dg__yield_type_name(dg_scene *scene);
/* Also adds the plain type of the list's class, unless the list is typed or the class has one. */
dg_status dg__scene_add_list(dg_scene *scene, const dg__list *list);
/* Makes the type that was added last its class's plain type, which has no name. */
void dg__drop_type_name(dg_scene *scene);
void dg__scene_free_types(dg_scene *scene);
/* NULL if there is none. `name` is NULL for the plain one. */
const dg__type *dg__find_type(const dg_scene *scene, const dg__class *class_, const char *name);
bool dg__type_has_list(const dg__type *type, const dg__list *list);
const dg__list *dg__find_list(const dg__type *owner, const char *name);

/* send.c */

/* Whether floats may be written by dg__item_update_floats: nothing needs the old ones. */
bool dg__can_update_floats(const dg_scene *scene);
/*
 * Writes checked floats at `offset` of an item's settings, in place, with no journal step and no hook. Not for objects.
 * A failure sets the scene's error.
 */
dg_status dg__item_update_floats(dg_scene *scene, uint32_t item, uint32_t offset, const float *values, uint32_t count);
/* Puts every edit so far in the open update queue, or on failure none. Transforms only if `with_transforms`. */
dg_status dg__scene_queue_updates(dg_scene *scene, bool with_transforms);
/* Applies every edit so far to the evaluating side, which must be idle, and builds the relations. */
dg_status dg__scene_apply_updates(dg_scene *scene);
/* Waits for a running evaluator, and evaluates every edit so far without publishing. A failure sets the error. */
dg_status dg__scene_catch_up(dg_scene *scene);

#endif
