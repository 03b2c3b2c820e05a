/*
 * How kernels mark rows, on any thread. Atomic writes are slow, above all on a contended cache line. So a kernel
 * gathers its marks, and makes one atomic write for each page and one for all the pages that it lists.
 */
#ifndef DG_EVAL_ROW_MARKS_H
#define DG_EVAL_ROW_MARKS_H

#include "eval/hierarchy.h"

/* The mask of dg__page that gets the marks. */
typedef enum dg__mark { DG__DIRTY, DG__OUTDATED, DG__CHANGED } dg__mark;

typedef struct dg__row_marks {
    dg__hierarchy *hierarchy;
    dg__mark mark;
    uint32_t page;
    uint64_t rows;
    dg__gathered_pages listed;
    dg__index_adder moved;
} dg__row_marks;

static inline void dg__row_marks_begin(dg__row_marks *marks, dg__hierarchy *hierarchy, dg__mark mark)
{
    marks->hierarchy = hierarchy;
    marks->mark = mark;
    marks->page = marks->listed.count = marks->moved.gathered.count = 0;
    marks->moved.set = &hierarchy->store->changed[DG__WORLDS];
    marks->rows = 0;
}

/* Writes out the marks gathered for the present page. */
void dg__row_marks_turn_page(dg__row_marks *marks);
/* Notes for readers that world matrices were written, in a page that no other thread is using. */
void dg__row_marks_add_swept(dg__row_marks *marks, uint32_t page, uint64_t rows);
void dg__row_marks_end(dg__row_marks *marks);

static inline void dg__row_marks_add_page(dg__row_marks *marks, uint32_t page, uint64_t rows)
{
    if (page != marks->page && marks->rows != 0)
        dg__row_marks_turn_page(marks);
    marks->page = page;
    marks->rows |= rows;
}

static inline void dg__row_marks_add(dg__row_marks *marks, uint32_t row)
{
    dg__row_marks_add_page(marks, row / DG__PAGE_SIZE, dg__bit_of(row));
}

/* For a scheduled node, whose marks are DG__CHANGED: the place of the row's new world matrix. */
static inline dg_matrix *dg__row_marks_write(dg__row_marks *marks, uint32_t row)
{
    dg__page_open(marks->hierarchy, row / DG__PAGE_SIZE);
    dg__row_marks_add(marks, row);
    return &marks->hierarchy->store->current->worlds[row];
}

#endif
