/*
 * Objects' transforms in the order of their hierarchy.
 *
 * Each object has a *row* in a *page* of 64. A row's parent lies earlier in the same page, or in a page of a lower
 * *rank*. So the pages of one rank can be swept side by side, each from its first row to its last. A tree that fits a
 * page is kept in one.
 */
#ifndef DG_EVAL_HIERARCHY_H
#define DG_EVAL_HIERARCHY_H

#include "base/relation_index.h"
#include "eval/results.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* In dg__page.parents, beside the places of rows. */
enum { DG__NO_PARENT = DG__PAGE_SIZE, DG__PARENT_OUTSIDE };

/* The children that one row has in one other page. */
typedef struct dg__page_link {
    uint64_t children;
    uint32_t parent, page;
    uint32_t next, previous; /* among the parent's links; a free link's `next` is free too */
} dg__page_link;

/* By row of a page: the link that it is a child in, and the first that it is the parent of. A buffer. */
typedef struct dg__page_links {
    uint32_t incoming[DG__PAGE_SIZE], outgoing[DG__PAGE_SIZE];
} dg__page_links;

/* Each mask has a bit a row. */
typedef struct dg__page {
    /* Kernels add to these three at once. */
    _Alignas(64) uint64_t dirty; /* its local matrix, or its parent's world matrix, has changed */
    uint64_t outdated;           /* a channel has written to its object, so its local matrix must be made anew */
    uint64_t changed;            /* a scheduled node changed its world matrix, and its swept children must follow */
    uint64_t tagged;             /* it must be computed, but may turn out unchanged */
    uint64_t swept, asleep;      /* as its node is */
    uint32_t next_waiting;
    uint32_t rank;
    bool is_listed; /* for the next sweep */
    bool is_locked; /* by a kernel that is copying its stale world matrices */

    _Alignas(64) uint8_t parents[DG__PAGE_SIZE];

    uint64_t used;
    uint64_t tops;      /* rows whose parent is not in the page */
    uint64_t inner;     /* rows with children in the page */
    uint64_t imported;  /* rows whose parent is in another page */
    uint64_t exporting; /* rows with children in other pages */
    dg__page_links *links;
    uint32_t next, previous; /* in a ring of the pages of one rank with as much room; or the next empty page, from 1 */
} dg__page;

/* The pages of one rank that are partly used, by how many free rows they have. */
typedef struct dg__rank {
    uint64_t has_pages;
    uint32_t first[DG__PAGE_SIZE];
} dg__rank;

/* An object that waits for a row, or for a parent. */
typedef struct dg__row_request {
    uint32_t object, parent; /* `parent` is DG__GONE if the object was destroyed */
    uint32_t old_row, new_row;
    uint32_t first_child, next, size; /* of the tree of placements; the links count from 1 */
    bool frees_row;
} dg__row_request;

#define DG__GONE UINT32_MAX

typedef struct dg__hierarchy {
    dg__result_store *store; /* which has each object's row, each row's object, and the world matrices */
    dg__page *pages;
    dg_matrix *locals; /* by row: from the object's space to its parent's, with deltas and the parent inverse */
    uint32_t page_count, page_capacity, first_empty;
    dg__rank *ranks;
    dg__page_link *links; /* 0 is none */
    uint32_t link_count, first_free_link, free_link_count;

    dg__row_request *placements;
    uint32_t placement_count;
    bool had_many_placements;
    uint32_t next_to_repair; /* a link */

    /* Both have a place for every page. */
    uint32_t *listed, *round;
    uint32_t listed_count;
    uint32_t *first_waiting; /* by rank: a page, from 1 */

    dg__index_set stale_visibility; /* by object: see dg__tag_visibility */
    /* From an object that is placed in world space to its parent, which no longer moves it but can still hide it. */
    dg__relation_index world_space_parents;
} dg__hierarchy;

/* hierarchy.c */
dg_status dg__hierarchy_init(dg__hierarchy *self, dg__result_store *store);
void dg__hierarchy_free(dg__hierarchy *self);
dg_status dg__hierarchy_reserve_pages(dg__hierarchy *self, uint32_t capacity);
/* A page of that rank with at least `room` free rows, and as few more as possible. */
dg_status dg__hierarchy_find_room(dg__hierarchy *self, uint32_t rank, uint32_t room, uint32_t *page);
/* Marks a row as used, or as free. */
void dg__row_set_used(dg__hierarchy *self, uint32_t row, bool is_used);
/* After these two, dg__row_attach cannot fail for that many links between pages that have been prepared. */
dg_status dg__hierarchy_reserve_links(dg__hierarchy *self, uint32_t count);
dg_status dg__page_prepare_links(dg__hierarchy *self, uint32_t page);
/* The row has no parent, and may lie after that one. */
void dg__row_attach(dg__hierarchy *self, uint32_t row, uint32_t parent);
void dg__row_detach(dg__hierarchy *self, uint32_t row);
/* Frees the page's links if it uses none. */
void dg__page_trim(dg__hierarchy *self, uint32_t page);
/* Lets the page's world matrices be written, from any thread. */
void dg__page_open_slowly(dg__hierarchy *self, uint32_t page);
/* Has readers see the row as shown or not, as its object is. */
void dg__row_update_shown(dg__hierarchy *self, uint32_t row);
/* Gives the number of objects that an object moves directly, and writes them unless `children` is NULL. */
uint32_t dg__list_children(const dg__hierarchy *self, uint32_t object, uint32_t *children);

/* placement.c */
/* Forgets earlier placements, and makes room for `count`. */
dg_status dg__placements_begin(dg__hierarchy *self, uint32_t count);
/* Requests `parent` for the object: 0 for none, DG__GONE if the object was destroyed. Says whether that is a change. */
bool dg__placements_add(dg__hierarchy *self, uint32_t object, uint32_t parent, bool is_newcomer);
/* Carries out the requests. After a failure some objects lack their row or their parent, until they are added again. */
dg_status dg__placements_end(dg__hierarchy *self);
/* Defragments: gathers into one page each a few trees that have just moved and that lie in several pages. */
void dg__hierarchy_repair(dg__hierarchy *self, uint32_t tries);

static inline dg__page *dg__page_of(const dg__hierarchy *self, uint32_t row)
{
    return &self->pages[row / DG__PAGE_SIZE];
}

static inline uint32_t dg__row_of(const dg__hierarchy *self, uint32_t object)
{
    return self->store->current->rows[object];
}

/* 0 for none. */
static inline uint32_t dg__row_parent(const dg__hierarchy *self, uint32_t row)
{
    const dg__page *page = dg__page_of(self, row);
    uint32_t place = row % DG__PAGE_SIZE, parent = page->parents[place];
    if (parent < DG__PAGE_SIZE)
        return row - place + parent;
    return parent == DG__NO_PARENT ? 0 : self->links[page->links->incoming[place]].parent;
}

/* The children of the row at `place` that lie in its own page. */
static inline uint64_t dg__page_children(const dg__page *page, uint32_t place)
{
    uint64_t children = 0;
#ifdef __SSE2__
    __m128i wanted = _mm_set1_epi8((char)place);
#pragma GCC unroll 4
    for (uint32_t at = 0; at < DG__PAGE_SIZE; at += sizeof wanted) {
        __m128i parents = _mm_loadu_si128((const __m128i *)&page->parents[at]);
        children |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(parents, wanted)) << at;
    }
#else
    for (uint32_t at = place + 1; at < DG__PAGE_SIZE; at++)
        children |= (uint64_t)(page->parents[at] == place) << at;
#endif
    return children;
}

/* Visits the links from a row to its children in other pages. */
#define DG__EACH_PAGE_LINK(link, self, row)                                                                            \
    for (const dg__page_link *(link) =                                                                                 \
             &(self)->links[dg__page_of(self, row)->exporting & dg__bit_of(row)                                        \
                                ? dg__page_of(self, row)->links->outgoing[(row) % DG__PAGE_SIZE]                       \
                                : 0];                                                                                  \
         (link) != (self)->links; (link) = &(self)->links[(link)->next])

/* Has the next sweep look at the page. Kernels use dg__row_marks. */
static inline void dg__page_list(dg__hierarchy *self, uint32_t page)
{
    if (!self->pages[page].is_listed)
        self->listed[self->listed_count++] = page;
    self->pages[page].is_listed = true;
}

static inline void dg__page_open(dg__hierarchy *self, uint32_t page)
{
    if (dg__stale_worlds(self->store, page) != 0)
        dg__page_open_slowly(self, page);
}

#endif
