/* The steps of the open groups of edits, kept so that they can be taken back without allocating. */
#ifndef DG_SCENE_JOURNAL_H
#define DG_SCENE_JOURNAL_H

#include "scene/scene.h"

typedef struct dg__step dg__step;

/* What one sort of step does when its group is taken back, and when the outermost one is kept. `keep` may be NULL. */
typedef struct dg__step_kind {
    void (*undo)(dg_scene *scene, const dg__step *step);
    void (*keep)(dg_scene *scene, const dg__step *step);
} dg__step_kind;

struct dg__step {
    const dg__step_kind *kind;
    uint32_t index; /* of the object or the item */
    union {
        struct {
            uint32_t parent, previous;
        } place;
        struct {
            dg__object_values values;
            uint8_t flags, rotation_mode;
        } object;
        const void *buffer;
        dg__label label;
        void *user;
        double frame;
    } was;
};

/* Notes a step that is about to be made, and that can no longer fail. Call it only inside a group. */
dg_status dg__journal_add(dg_scene *scene, dg__step step);
/* For a step that holds a reference in `was.buffer`. */
void dg__step_release_buffer(dg_scene *scene, const dg__step *step);
void dg__journal_free(dg_scene *scene);

static inline bool dg__is_journaling(const dg_scene *scene)
{
    return scene->journal.depth != 0;
}

/* Opens a group of our own. */
static inline uint32_t dg__begin(dg_scene *scene)
{
    scene->journal.depth++;
    return scene->journal.count;
}

/* Closes it, and takes it back unless `status` is DG_OK. Gives `status`, and has DG_ENOMEM explained. */
dg_status dg__end(dg_scene *scene, uint32_t mark, dg_status status);

/* Returns the status of `call`, all of whose edits are made or none. */
#define DG__RETURN_ATOMICALLY(scene, call)                                                                             \
    do {                                                                                                               \
        uint32_t atomic_mark = dg__begin(scene);                                                                       \
        return dg__end(scene, atomic_mark, call);                                                                      \
    } while (0)

#endif
