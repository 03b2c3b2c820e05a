/*
 * The journal: an undo log of the open groups of edits. Each *step* is one small change, and holds what is needed to
 * take it back without allocating.
 */
#ifndef DG_SCENE_JOURNAL_H
#define DG_SCENE_JOURNAL_H

#include "scene/scene.h"

typedef struct dg__step dg__step;

/* What a step's index is of. A step that has no subject changes nothing authored, and is in no history or feed. */
enum { DG__NO_SUBJECT, DG__OF_OBJECT, DG__OF_ITEM };
/* What it changes of that. Live state advances with time, so like time it is in no history. */
enum { DG__VALUES, DG__LIFE, DG__NAME, DG__PLACE, DG__ELEMENTS, DG__LIVE_STATE };

/* One sort of step. No function can fail, and all but `swap` may be NULL. */
typedef struct dg__step_kind {
    uint8_t subject, aspect;
    bool is_plain; /* no step but those of its subject's life and values depends on it, nor it on them */
    /* Trades what the step holds for what the scene has, so the same call undoes and redoes. */
    void (*swap)(dg_scene *scene, dg__step *step);
    /* Tells the attachments that an object is destroyed, once no rollback can bring it back. */
    void (*settle)(dg_scene *scene, const dg__step *step);
    /* Frees what the step holds. */
    void (*release)(dg_scene *scene, const dg__step *step);
    /* Whether a swap would change nothing. */
    bool (*is_idle)(const dg_scene *scene, const dg__step *step);
} dg__step_kind;

struct dg__step {
    const dg__step_kind *kind;
    uint32_t index; /* of the object or the item */
    bool is_absent; /* DG__LIFE: the subject is out of the scene, and this step holds its slot */
    bool was_live;  /* DG__LIFE: scratch for the history */
    union {
        struct {
            uint32_t parent, previous;
            uint32_t shape, order; /* of an item's owner */
        } place;
        struct {
            const void *buffer;
            uint32_t shape;
        } settings;
        struct {
            char *array, *values;
            size_t start;
        } elements;
        struct {
            dg__object_values values;
            uint8_t flags, rotation_mode;
        } object;
        const void *buffer;
        const void *buffers[2];
        dg__label label;
        void *user;
        double frame;
    } was;
};

/* An undo history, which takes over the steps of committed groups. */
typedef struct dg__history_sink {
    dg_status (*reserve)(dg_scene *scene, uint32_t count);
    void (*take)(dg_scene *scene, const dg__step *step);
} dg__history_sink;

/*
 * Notes a step that is about to be made, and that can no longer fail. Call it inside a group; or while journaling, for
 * a step that is a whole edit and holds nothing.
 */
dg_status dg__journal_add(dg_scene *scene, dg__step step);
/* Inside a group: makes an edit by swapping in `step`, which holds the new state. Releases that on failure. */
dg_status dg__journal_apply(dg_scene *scene, dg__step step);
/* Call it when the history or a change set has been opened or closed. */
void dg__journal_review_listeners(dg_scene *scene);
/* For a step that holds one reference, at the start of `was`: a name, a label or settings. */
void dg__step_release_buffer(dg_scene *scene, const dg__step *step);
/* Commits any open groups. */
void dg__journal_free(dg_scene *scene);

/* Whether every edit must be made by steps. */
static inline bool dg__is_journaling(const dg_scene *scene)
{
    return scene->journal.depth != 0;
}

/* The same for a change of an object's transform alone. */
static inline bool dg__is_journaling_transforms(const dg_scene *scene)
{
    return scene->journal.depth != scene->journal.idle_depth;
}

static inline bool dg__is_in_group(const dg_scene *scene)
{
    return scene->journal.depth != scene->journal.floor;
}

static inline void dg__step_release(dg_scene *scene, const dg__step *step)
{
    if (step->kind->release != NULL)
        step->kind->release(scene, step);
}

/* Opens a group of our own. */
static inline uint32_t dg__begin(dg_scene *scene)
{
    scene->journal.depth++;
    return scene->journal.count;
}

/* Closes it, and rolls it back unless `status` is DG_OK. Returns `status`, and sets the error for DG_ENOMEM. */
dg_status dg__end(dg_scene *scene, uint32_t mark, dg_status status);

/* Returns the status of `call`, all of whose edits are made or none. */
#define DG__RETURN_ATOMICALLY(scene, call)                                                                             \
    do {                                                                                                               \
        DG__USE_DEFAULT_FLOAT_MODE;                                                                                    \
        uint32_t atomic_mark = dg__begin(scene);                                                                       \
        return dg__end(scene, atomic_mark, call);                                                                      \
    } while (0)

#endif
