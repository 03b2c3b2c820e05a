/*
 * A reader is a triple buffer of snapshots. The consumer holds the front one, the publisher writes the back one, and
 * each swaps its own with the middle one. A snapshot is a reference to the results, which all readers share, and the
 * reader's own change list. Each snapshot tracks what has changed since it was written: the front one's set is the
 * change list of the next.
 */
#ifndef DG_SNAPSHOT_READER_H
#define DG_SNAPSHOT_READER_H

#include "eval/object.h"
#include "eval/shown_deformation.h"

/* numbering.c. Numbers the members of an index set, so that the nth can be found without listing them all. */
typedef struct dg__numbering {
    uint32_t count;
    uint32_t *starts; /* for each of the set's pages, in the order of its list: the number of its first member */
    uint32_t *hints;  /* for every 64th member: the place of its page in that list */
} dg__numbering;

/* Makes room for a set of indices below `count`. */
dg_status dg__numbering_reserve(dg__heap *heap, dg__numbering *numbering, uint32_t count);
/* Drops the set's empty pages too. */
void dg__number(dg__numbering *numbering, dg__index_set *set);
/* `number` is below the count. */
uint32_t dg__numbered(const dg__numbering *numbering, const dg__index_set *set, uint32_t number);
void dg__numbering_free(dg__heap *heap, dg__numbering *numbering);

/* What a frame holds of an object besides its matrix. A buffer, which the plain users of a mesh share. */
typedef struct dg__object_record {
    dg__geometry geometry;
    const void *shown[DG__EXTENSION_COUNT];
    bool has_bounds;
    dg_bounds bounds; /* in the object's space; without those of a deferred deformation */
} dg__object_record;

/* Indices with DG_CHANGE_ bits, which are 0 for any that is not in the set. */
typedef struct dg__flag_set {
    dg__index_set indices;
    uint16_t *flags;
} dg__flag_set;

typedef struct dg__snapshot_table {
    /* Borrowed from the snapshot's results. */
    uint32_t count;
    const uint32_t *presence;
    /* Both since the snapshot's `base`. Acquiring drops the entries that came to nothing, and numbers the rest. */
    dg__flag_set changes;
    dg_object *gone;
    uint32_t gone_count;
    dg__numbering numbering;

    /* The publisher's alone, even while the reader holds the snapshot. */
    dg__flag_set stale;
    uint64_t vanished;
} dg__snapshot_table;

struct dg_snapshot {
    const dg__results *results; /* NULL before the first frame */
    dg__snapshot_table tables[DG__TABLE_COUNT];
    /* Rows, as in a table. Acquiring numbers those whose objects have no other change, unless spans are taken. */
    dg__index_set moved, stale_rows;
    dg__numbering moved_numbering;
    uint32_t capacities[DG__SECTION_COUNT]; /* of the results, when its sets were last sized */
    uint64_t number, base, tag;
    double frame;
    uint32_t shown;
    uint32_t mesh_data, flags; /* the options of its reader; they never change */
    const char *const *diagnostics;
    bool is_repeat; /* acquired again, so it lists no changes */
};

enum {
    DG__FRESH = 4, /* in `middle`, beside the snapshot's place: the reader has not had it */
    DG__LISTED_GONE = 1 << 14
};

/* A reader or a notifier. The application and the scene both hold it, and either may let go first. */
typedef struct dg__subscriber {
    struct dg__subscriber *next;
    atomic_uint holders; /* 1 tells the scene that the application has let go */
    void (*destroy)(struct dg__subscriber *self);
    void (*notify)(struct dg__subscriber *self); /* notifiers only: a frame has been published */
} dg__subscriber;

struct dg_reader {
    dg__subscriber subscriber; /* first, so that it leads back here */
    dg_snapshot snapshots[3];
    atomic_uint middle;
    uint32_t front; /* the reader's */
    uint32_t back;  /* the publisher's, as is the next */
    bool knows_scene;
    dg__heap *heap;
};

/* All that goes into one frame. */
typedef struct dg__frame {
    const dg__eval *eval;
    const char *const *diagnostics;
    uint64_t number;
} dg__frame;

/* snapshot.c. Checks the arguments of a call. `*record` is NULL for an object that has none. */
dg_status dg__snapshot_find(const dg_snapshot *snapshot, dg_object object, const dg__object_record **record);
/* The same for an instance. It gives the list that has it, and turns `*index` into its place there. */
dg_status dg__snapshot_find_instance(const dg_snapshot *snapshot, dg_object object, uint32_t *index,
                                     const dg__instance **instances);

/* snapshot_shading.c. A new record of what the material's copy shows, or NULL for want of memory. */
const void *dg__material_record(dg__heap *heap, const dg__evaluated *material);

/* deliver.c */
/* Sets `is_held` in the results that the reader has, or may yet take. */
void dg__reader_mark_held(dg_reader *reader);
dg_status dg__reader_reserve(dg_reader *reader, const dg__frame *frame);
void dg__reader_deliver(dg_reader *reader, const dg__frame *frame);

/* NULL if the object shows nothing but its matrix. */
static inline const dg__object_record *dg__object_record_in(const dg__results *results, uint32_t object)
{
    return object < results->counts[DG__OBJECT_TABLE] ? dg__record_at(results, results->shows[object]) : NULL;
}

/* Its pointers are all NULL if the record, which may be NULL, leaves nothing to the renderer. */
static inline dg__deformation dg__deformation_of(const dg__results *results, const dg__object_record *record)
{
    return dg__deformation_shown(results, record != NULL ? record->shown[DG__SKIN_EXTENSION] : NULL);
}

static inline const dg_matrix *dg__world_in(const dg__results *results, uint32_t object)
{
    return &results->worlds[results->rows[object]];
}

#endif
