/*
 * A reader has three snapshots. It holds the front one, the publisher writes the back one, and they trade through the
 * middle one. Each snapshot lists what has gone stale in it, so publishing copies only that; and what is stale in the
 * front one is the change list of the next.
 */
#ifndef DG_SNAPSHOT_READER_H
#define DG_SNAPSHOT_READER_H

#include "eval/object.h"

/* What a frame holds of an object besides its matrix. A buffer; a plain object has none. */
typedef struct dg__object_record {
    dg__geometry geometry;
    const void *shown[DG__EXTENSION_COUNT];
    bool has_bounds;
    dg_bounds bounds; /* in the object's space */
} dg__object_record;

/* Indices, each listed once, with flags that are not 0 exactly for those listed. */
typedef struct dg__flag_list {
    uint32_t *indices;
    uint16_t *flags;
    uint32_t count;
} dg__flag_list;

/* One snapshot's copy of one change set. */
typedef struct dg__snapshot_table {
    uint32_t count;
    uint32_t *presence;
    dg_matrix *worlds;    /* objects only */
    const void **records; /* a dg__object_record or a dg_material_values each; NULL until there is one */
    /* Both since the snapshot's `base`. Acquiring drops the entries that came to nothing. */
    dg__flag_list changes;
    dg_object *gone;
    uint32_t gone_count;

    /* The publisher's alone, even while the reader holds the snapshot. */
    dg__flag_list stale;
    uint64_t vanished;
} dg__snapshot_table;

struct dg_snapshot {
    dg__snapshot_table tables[DG__TABLE_COUNT];
    uint64_t number, base, tag;
    double frame;
    uint32_t shown;
    uint32_t mesh_data; /* the DG_MESH_ flags of its reader; they never change */
    const char *const *diagnostics;
    bool is_repeat; /* acquired again, so it lists no changes */
};

enum {
    DG__FRESH = 4, /* in `middle`, beside the snapshot's place: the reader has not had it */
    DG__LISTED = 1 << 15,
    DG__LISTED_GONE = 1 << 14
};

struct dg_reader {
    dg_snapshot snapshots[3];
    atomic_uint middle;
    uint32_t front; /* the reader's */
    uint32_t back;  /* the publisher's, as are the next two */
    bool knows_scene;
    dg_reader *next;
    atomic_uint holders; /* the application and the scene; 1 tells the scene that the application let go */
    dg__heap *heap;
};

/* All that goes into one frame. */
typedef struct dg__frame {
    const dg__eval *eval;
    const void **records[DG__TABLE_COUNT];
    const char *const *diagnostics;
    uint64_t number;
} dg__frame;

/* reader.c */
void dg__reader_release(dg_reader *reader);

/* snapshot.c. Checks the arguments of a call. `*record` is NULL for an object that has none. */
dg_status dg__snapshot_find(const dg_snapshot *snapshot, dg_object object, const dg__object_record **record);

/* deliver.c */
void dg__copy_worlds(dg_matrix *to, const dg_matrix *from, const uint32_t *objects, uint32_t count);
dg_status dg__reader_reserve(dg_reader *reader, const dg__frame *frame);
void dg__reader_deliver(dg_reader *reader, const dg__frame *frame);

/* The record at `index` of an array that may be NULL or short. */
static inline const void *dg__record_at(const void *const *records, uint32_t index)
{
    return index < dg__array_bytes(records) / sizeof *records ? records[index] : NULL;
}

#endif
