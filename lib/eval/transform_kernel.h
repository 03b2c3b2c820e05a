#ifndef DG_EVAL_TRANSFORM_KERNEL_H
#define DG_EVAL_TRANSFORM_KERNEL_H

#include "base/lanes.h"
#include "eval/hierarchy.h"

#include <depsgraph/graph.h>

/* Each gives rows of the page the world matrix of their parent times their local matrix. The page is open. */
DG__DECLARE_KERNEL(void, dg__transform_page, (const dg__hierarchy *hierarchy, uint32_t page, uint64_t rows));
/* The same for the objects of a batch of scheduled nodes. */
DG__DECLARE_KERNEL(void, dg__transform_objects, (dg__hierarchy * hierarchy, const dg_batch *batch));

/* Gathers the rows that a kernel changes, so that those of one page are noted together. Start it zeroed. */
typedef struct dg__changed_rows {
    uint32_t page;
    uint64_t rows;
} dg__changed_rows;

static inline void dg__changed_rows_flush(dg__hierarchy *hierarchy, const dg__changed_rows *changed)
{
    dg__page_note_changed(hierarchy, changed->page, changed->rows);
}

/* Gives the place of the row's new world matrix. */
static inline dg_matrix *dg__changed_rows_add(dg__hierarchy *hierarchy, dg__changed_rows *changed, uint32_t row)
{
    if (changed->rows == 0 || changed->page != row / DG__PAGE_SIZE) {
        dg__changed_rows_flush(hierarchy, changed);
        *changed = (dg__changed_rows){row / DG__PAGE_SIZE, 0};
        dg__page_open(hierarchy, changed->page);
    }
    changed->rows |= dg__bit_of(row);
    return &hierarchy->store->current->worlds[row];
}

#endif
