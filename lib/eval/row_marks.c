#include "eval/row_marks.h"

/* Sets the marks of `rows` in the page, and says whether the sweep must now visit it. */
static bool mark_page(dg__row_marks *marks, dg__page *page, uint64_t rows)
{
    switch (marks->mark) {
    case DG__DIRTY:
        if ((rows & page->swept) != 0)
            (void)__atomic_fetch_or(&page->dirty, rows & page->swept, __ATOMIC_RELAXED);
        return (rows & page->swept) != 0;
    case DG__OUTDATED:
        (void)__atomic_fetch_or(&page->outdated, rows, __ATOMIC_RELAXED);
        return (rows & page->swept) != 0;
    default:
        dg__index_adder_add_mask(&marks->moved, marks->page, rows);
        if (!(rows & page->exporting) && (page->swept == 0 || !(rows & page->inner)))
            return false;
        (void)__atomic_fetch_or(&page->changed, rows, __ATOMIC_RELAXED);
        return true;
    }
}

void dg__row_marks_turn_page(dg__row_marks *marks)
{
    dg__hierarchy *hierarchy = marks->hierarchy;
    dg__page *page = &hierarchy->pages[marks->page];
    if (mark_page(marks, page, marks->rows) && !__atomic_load_n(&page->is_listed, __ATOMIC_RELAXED) &&
        !__atomic_exchange_n(&page->is_listed, true, __ATOMIC_RELAXED))
        dg__gather_page(&marks->listed, marks->page, hierarchy->listed, &hierarchy->listed_count);
    marks->rows = 0;
}

void dg__row_marks_add_swept(dg__row_marks *marks, uint32_t page, uint64_t rows)
{
    dg__index_set *moved = marks->moved.set;
    if (moved->masks[page] == 0)
        dg__gather_page(&marks->moved.gathered, page, moved->pages, &moved->page_count);
    moved->masks[page] |= rows;
}

void dg__row_marks_end(dg__row_marks *marks)
{
    dg__hierarchy *hierarchy = marks->hierarchy;
    if (marks->rows != 0)
        dg__row_marks_turn_page(marks);
    dg__append_pages(&marks->listed, hierarchy->listed, &hierarchy->listed_count);
    dg__index_adder_end(&marks->moved);
}
