/* Makes a plan from the private scene, on the import's thread. A failure sets no error. */
#ifndef DG_IO_STREAMING_IMPORT_PLANNER_H
#define DG_IO_STREAMING_IMPORT_PLANNER_H

#include "io/scene_file/entry.h"
#include "io/streaming/import_plan.h"

#include <stdatomic.h>

/* Work is counted in units of one simple edit. Copying this many numbers of an array takes about as long. */
enum { DG__VALUES_A_UNIT = 64 };

/* An item of the private scene. */
typedef struct dg__original {
    dg_item item;
    const dg_list_info *list;
    uint32_t top;     /* the item, or the owner of it, that is in one of the scene's lists */
    uint32_t managed; /* how many of its own items the scene makes and removes with it */
    uint64_t weight;  /* of a top item: the work of evaluating it for the first time */
    bool is_collected;
} dg__original;

/* A dependency between two top items, which are those in the scene's own lists. */
typedef struct dg__need {
    uint32_t user, used;
} dg__need;

/* A property that names another item. */
typedef struct dg__reference {
    uint32_t item;
    const dg_property_info *property;
    dg_item target;
    const char *rest; /* of a path that starts at the target */
} dg__reference;

/* A growing array. What is past `count` is zero. */
#define DG__VECTOR(type)                                                                                               \
    struct {                                                                                                           \
        type *at;                                                                                                      \
        size_t count, capacity;                                                                                        \
    }

typedef struct dg__planner {
    dg_scene *scene;
    dg__plan *plan;
    const char *prefix;
    const atomic_bool *is_cancelled;
    bool lost_warning;                  /* for want of memory */
    dg__op *run;                        /* the first edit of the newest run */
    DG__VECTOR(dg__original) originals; /* by number, from 1; top items come first */
    uint32_t top_end, visited;
    DG__VECTOR(uint32_t) numbers[2]; /* by the index of an item, and of an object */
    DG__VECTOR(dg__need) needs;
    DG__VECTOR(dg__reference) postponed;
} dg__planner;

static inline bool dg__original_is_in(const dg__original *original, const char *list)
{
    return strcmp(original->list->name, list) == 0;
}

#define DG__VECTOR_RESERVE(vector, needed)                                                                             \
    dg__vector_reserve(&(vector).at, &(vector).capacity, sizeof *(vector).at, needed)
#define DG__TEXTS(...) ((const char *const[DG__OP_TEXTS]){__VA_ARGS__})

/* import_planner.c */

dg_status dg__vector_reserve(void *pointer, size_t *capacity, size_t each, size_t needed);
/* Gives the item the next number. This moves `originals`. */
dg_status dg__planner_register(dg__planner *self, dg_item item, const dg_list_info *list, uint32_t owner);
/* 0 for the scene, and for an item that has no number yet. */
uint32_t dg__planner_number(const dg__planner *self, dg_item item);

/*
 * Appends an edit of at least one unit of `work`, as the start of a new run or as the end of the last. `texts` may be
 * NULL. Its data is zeroed, for the caller to fill in `plan->commands.newest`.
 */
dg_status dg__planner_emit(dg__planner *self, bool starts_run, dg__op op, const char *const texts[DG__OP_TEXTS],
                           size_t data_bytes);
void dg__planner_free(dg__planner *self);

/* import_settings.c */

/* Plans the edit; or postpones it, if the target has no number yet. */
dg_status dg__planner_refer(dg__planner *self, dg__reference reference);
/* Plans the edits that set the item's properties, except those that a new item has already. */
dg_status dg__planner_copy_properties(dg__planner *self, uint32_t number);
/* The same for an item of one of `owner`'s lists. */
dg_status dg__planner_copy_inner(dg__planner *self, dg_item owner, uint32_t number);

/* import_walk.c. Plans the edits that build every item, with the objects hidden. DG_EBUSY: it was cancelled. */
dg_status dg__planner_walk(dg__planner *self);

/* import_order.c. Then plans the showing of the objects, and the removal of everything. */
dg_status dg__planner_order(dg__planner *self);

#endif
