/*
 * All that readers see of a scene, multi-buffered. The evaluating side writes straight into one dg__results, and
 * publishing hands that same one to every reader. The next frame goes into one that no reader holds. Each tracks which
 * of its entries are stale, so only those are copied; and a world matrix that the new frame writes is not copied at
 * all.
 */
#ifndef DG_EVAL_RESULTS_H
#define DG_EVAL_RESULTS_H

#include "base/index_set.h"

#include <depsgraph/snapshot.h>

/* What changes are tracked by. The first three are the tables, whose entries readers' change lists name. */
enum {
    DG__OBJECT_TABLE,
    DG__MATERIAL_TABLE,   /* by item */
    DG__COLLECTION_TABLE, /* by item */
    DG__TABLE_COUNT,
    DG__RECORDS = DG__TABLE_COUNT, /* by item */
    DG__ROW_OWNERS,                /* by row, as is the next */
    DG__WORLDS,
    DG__SECTION_COUNT
};

/* A buffer, which a reader may keep beyond the scene. */
typedef struct dg__results {
    uint32_t counts[DG__SECTION_COUNT]; /* one past the highest index ever used */
    /* 0 for nothing; the handle's serial, which is odd, if shown; one more if hidden. */
    uint32_t *presence[DG__TABLE_COUNT];
    /* By object. The second is the item whose record it shows: its own, its mesh's, or 0. */
    uint32_t *rows, *shows;
    /*
     * By item, a buffer or NULL: the dg__object_record of an object or a mesh, a material's values, or the weights or
     * matrices of a deferred modifier. All but the last are kept only once there has been a reader.
     */
    const void **records;
    /* By row. Row 0 is no object's, and its matrix is the identity. */
    uint32_t *objects;
    dg_matrix *worlds;
    uint64_t *shown_rows; /* by page */
    dg__heap *heap;

    /* The evaluating thread's alone, even while readers hold the copy. */
    dg__index_set stale[DG__SECTION_COUNT];
    uint32_t capacities[DG__SECTION_COUNT];
    struct dg__results *next; /* in the order in which they were written */
    bool is_held;
} dg__results;

typedef struct dg__result_store {
    dg__results *current;  /* the one being written, or else the last that was */
    dg__results *previous; /* where the world matrices are that are stale in `current` */
    dg__results *oldest;
    bool is_open; /* `current` may be written */
    uint32_t capacities[DG__SECTION_COUNT];
    uint32_t least_copies; /* made ahead, so that the timing of threads decides no allocation */
    bool must_grow;

    /* Since the last frame was published. */
    dg__index_set changed[DG__SECTION_COUNT];
    uint16_t *flags[DG__TABLE_COUNT]; /* DG_CHANGE_ bits */

    uint32_t shown[DG__TABLE_COUNT];
    uint64_t vanished[DG__TABLE_COUNT]; /* how often something stopped being shown */

    /* Sets `is_held` in each copy that may still be read. */
    void (*find_held)(void *user);
    void *user;
    dg__heap *heap;
} dg__result_store;

/* In `flags`, and never told to readers: what the object shows may be another record, or one that has changed. */
enum { DG__CHANGE_RECORD = 1 << 13 };

dg_status dg__result_store_init(dg__result_store *store, dg__heap *heap);
void dg__result_store_free(dg__result_store *store);
dg_status dg__results_open_next(dg__result_store *store);
/* Makes room for indices below `capacity`. The store is open. */
dg_status dg__results_reserve(dg__result_store *store, int section, uint32_t capacity);
/* Makes room for the record of an item. The store is open. */
dg_status dg__results_provide_record(dg__result_store *store, uint32_t item);
/* Takes over the reference to `record`, for which there is room unless it is NULL. */
void dg__results_set_record(dg__result_store *store, uint32_t item, const void *record);
/* After this dg__results_seal cannot fail. */
dg_status dg__results_prepare_seal(dg__result_store *store);
/* Makes `current` whole, and ends writing to it. */
void dg__results_seal(dg__result_store *store);
void dg__results_forget_changes(dg__result_store *store);
void dg__results_set_presence(dg__result_store *store, int table, uint32_t index, uint32_t presence);
void dg__results_copy_stale_worlds(dg__result_store *store, uint32_t page, uint64_t rows);

static inline dg_status dg__results_open(dg__result_store *store)
{
    return store->is_open ? DG_OK : dg__results_open_next(store);
}

static inline bool dg__is_shown(uint32_t presence)
{
    return (presence & 1) != 0;
}

/* Notes a change of a table's entry, from any thread. */
static inline void dg__results_note(dg__result_store *store, int table, uint32_t index, uint32_t flags)
{
    (void)__atomic_fetch_or(&store->flags[table][index], (uint16_t)flags, __ATOMIC_RELAXED);
    dg__index_set_share_mask(&store->changed[table], index / DG__PAGE_SIZE, dg__bit_of(index));
}

/* The same while no kernel runs. */
static inline void dg__results_note_alone(dg__result_store *store, int table, uint32_t index, uint32_t flags)
{
    store->flags[table][index] |= (uint16_t)flags;
    dg__index_set_add(&store->changed[table], index);
}

/* The rows of a page whose matrices `current` has yet to get. Once it is 0, the page may be written. */
static inline uint64_t dg__stale_worlds(const dg__result_store *store, uint32_t page)
{
    return __atomic_load_n(&store->current->stale[DG__WORLDS].masks[page], __ATOMIC_ACQUIRE);
}

/* Lasts until the row is next written. */
static inline const dg_matrix *dg__row_world(const dg__result_store *store, uint32_t row)
{
    return &(dg__stale_worlds(store, row / DG__PAGE_SIZE) != 0 ? store->previous : store->current)->worlds[row];
}

/* NULL if the item has none. */
static inline const void *dg__record_at(const dg__results *results, uint32_t item)
{
    return item < results->counts[DG__RECORDS] ? results->records[item] : NULL;
}

#endif
