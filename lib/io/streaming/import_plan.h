/*
 * What an import's thread leaves for the editing thread: the edits that build the file's content, and those that take
 * it out again. It holds nothing of the private scene, so that thread can destroy it.
 */
#ifndef DG_IO_STREAMING_IMPORT_PLAN_H
#define DG_IO_STREAMING_IMPORT_PLAN_H

#include "io/error.h"
#include "io/streaming/command_buffer.h"

#include <depsgraph/import.h>

typedef struct dg__removal {
    uint32_t item;
    uint32_t work; /* as in dg__op */
    bool only_hides;
} dg__removal;

typedef struct dg__plan {
    dg__command_buffer commands;
    dg__removal *removals;
    size_t removal_count, removals_done;
    uint64_t adding_work, added_work, removing_work, removed_work;
    dg_item *copies; /* by number; none for an item that is not in the live scene */
    uint32_t held;   /* copies that were added and not yet removed */
    dg_model *model;
    dg_object parent;
    dg_collection collection;
} dg__plan;

/* What one step may do, and has done. */
typedef struct dg__slice {
    uint64_t limit, spent;
} dg__slice;

/* import_apply.c. These edit the scene of `io`. */

/* Plays the command buffer as one group of edits. After a failure only dg__plan_remove may follow. */
dg_status dg__plan_add(dg__plan *plan, dg__io *io, dg__slice *slice);
/* It is over when nothing is `held`. It leaves the command buffer alone, and can be repeated after a failure. */
dg_status dg__plan_remove(dg__plan *plan, dg__io *io, dg__slice *slice);

#endif
