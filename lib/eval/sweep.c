/* Computes the world matrices that no other node waits for, a page at a time: see dg__sweeper and hierarchy.h. */
#include "base/dense_sort.h"
#include "base/matrix.h"
#include "eval/object.h"
#include "eval/observer.h"
#include "eval/transform_kernel.h"

#include <uv.h>

enum {
    PAGES_AT_ONCE = 16,   /* that a thread takes, and fetches ahead for */
    PAGES_A_HELPER = 128, /* fewer are not worth a wake-up */
    LINKS_A_REPAIR = 64,  /* so that defragmenting costs little beside the sweep that calls for it */
    ROWS_AHEAD = 96       /* how many are being prefetched while a page is swept */
};

static dg_status prepare(void *user)
{
    dg__eval *eval = user;
    /* Applying the updates ran out of memory, so some objects have no row yet. */
    return eval->hierarchy.placement_count != 0 ? DG_ENOMEM : dg__results_open(&eval->results);
}

static void review(void *user, uint32_t index)
{
    dg__eval *eval = user;
    dg__hierarchy *hierarchy = &eval->hierarchy;
    dg__node *node = &eval->graph->nodes[index];
    uint32_t row = dg__row_of(hierarchy, node->slot);
    dg__page *page = dg__page_of(hierarchy, row);
    uint64_t bit = dg__bit_of(row);
    if (node->flags & DG__NODE_SWEPT) {
        page->swept |= bit;
        page->asleep = node->flags & DG__NODE_ASLEEP ? page->asleep | bit : page->asleep & ~bit;
        page->tagged |= node->flags & DG__NODE_DIRTY ? bit : 0;
        node->flags &= (uint16_t)~DG__NODE_DIRTY;
        if ((page->dirty | page->outdated | page->tagged) & ~page->asleep & bit)
            dg__page_list(hierarchy, row / DG__PAGE_SIZE);
        return;
    }
    uint32_t parent = dg__row_parent(hierarchy, row);
    if (((page->dirty | page->outdated | page->tagged) & bit) ||
        (dg__page_of(hierarchy, parent)->changed & dg__bit_of(parent))) {
        dg__node_touch(eval->graph, index, DG__NODE_DIRTY);
        eval->graph->pulls_current = false;
    }
    uint64_t *masks[] = {&page->swept, &page->asleep, &page->dirty, &page->tagged};
    for (uint32_t i = 0; i < DG__LENGTH(masks); i++)
        *masks[i] &= ~bit;
}

/* The swept ones among `rows` and among what lies below them in the page. */
static uint64_t with_descendants(const dg__page *page, uint64_t rows)
{
    if (page->swept == page->used && (rows & page->tops) == page->tops)
        return page->used;
    /* Scans the other rows for marked parents, or else expands the marked rows' children: whichever is less work. */
    uint64_t others = page->swept & ~page->tops & ~rows;
    if (dg__count_bits(others) < 8 * dg__count_bits(rows & page->inner)) {
        DG__EACH_BIT (place, 0, others)
            rows |= (rows >> page->parents[place] & 1) << place;
        return rows & page->swept;
    }
    for (uint64_t parents = rows & page->inner; parents != 0;) {
        uint64_t children = dg__page_children(page, dg__lowest_bit(parents)) & page->swept;
        parents = (parents & (parents - 1)) | (children & page->inner);
        rows |= children;
    }
    return rows & page->swept;
}

static bool has_new_world(const dg__hierarchy *hierarchy, uint32_t row)
{
    dg_matrix world =
        dg__matrix_multiply(dg__row_world(hierarchy->store, dg__row_parent(hierarchy, row)), &hierarchy->locals[row]);
    return !dg__same_bits(&world, dg__row_world(hierarchy->store, row), sizeof world);
}

/* Takes the page's marks, and gives the rows whose world matrix changes. Sleeping rows keep theirs for later. */
static uint64_t take_marks(dg__eval *eval, uint32_t index)
{
    const dg__hierarchy *hierarchy = &eval->hierarchy;
    dg__page *page = &hierarchy->pages[index];
    uint64_t outdated = page->outdated & page->swept & ~page->asleep;
    if (outdated != 0) {
        page->outdated ^= outdated;
        page->tagged |= outdated;
        page->dirty |= dg__refresh_locals(eval, index, outdated);
    }
    uint64_t rows = with_descendants(page, (page->dirty & page->swept) | page->changed);
    DG__EACH_BIT (row, index * DG__PAGE_SIZE, page->tagged & page->swept & ~page->asleep & ~rows)
        if (!(rows & dg__bit_of(row)) && has_new_world(hierarchy, row))
            rows |= with_descendants(page, dg__bit_of(row));
    page->dirty = rows & page->asleep;
    return rows & ~page->asleep;
}

static bool is_dense(uint64_t rows)
{
    return dg__count_bits(rows) > DG__PAGE_SIZE * 3 / 4;
}

/* A matrix may straddle two cache lines, but then mostly shares the first with the row before it. */
static void fetch_rows(const dg__hierarchy *hierarchy, uint32_t page, uint64_t rows, bool is_left_to_kernel)
{
    const dg_matrix *locals = hierarchy->locals, *worlds = hierarchy->store->current->worlds;
    size_t first = (size_t)page * DG__PAGE_SIZE;
    /* Rows that moved in the last frame but not in this one will be copied from the previous results. */
    DG__EACH_BIT (row, first, rows != 0 ? dg__stale_worlds(hierarchy->store, page) & ~rows : 0) {
        dg__fetch_line(&hierarchy->store->previous->worlds[row].rows[1]);
        dg__fetch_line(&worlds[row].rows[1]);
    }
    if (is_left_to_kernel)
        return;
    if (is_dense(rows)) {
        dg__fetch(&locals[first], DG__PAGE_SIZE * sizeof *locals);
        dg__fetch(&worlds[first], DG__PAGE_SIZE * sizeof *worlds);
        return;
    }
    DG__EACH_BIT (row, first, rows) {
        dg__fetch_line(&locals[row].rows[2][3]);
        dg__fetch_line(&worlds[row].rows[2][3]);
    }
    DG__EACH_BIT (row, first, rows & ~(rows << 1)) {
        dg__fetch_line(&locals[row]);
        dg__fetch_line(&worlds[row]);
    }
}

/* Reaching a parent in another page takes three dependent loads. This prefetches the one numbered `step`. */
static void fetch_parents(const dg__hierarchy *hierarchy, const dg__page *page, uint64_t rows, int step)
{
    DG__EACH_BIT (place, 0, rows & page->imported) {
        const uint32_t *link = &page->links->incoming[place];
        dg__fetch(step == 0   ? (const void *)link
                  : step == 1 ? (const void *)&hierarchy->links[*link]
                              : dg__row_world(hierarchy->store, hierarchy->links[*link].parent),
                  step == 2 ? sizeof(dg_matrix) : 1);
    }
}

/* Reaching an object's settings from its row takes a chain of loads, so each is prefetched for all rows in turn. */
static void fetch_outdated(const dg__eval *eval, const uint32_t *pages, uint32_t page_count)
{
    enum { MOST = 24 * PAGES_AT_ONCE };
    const uint32_t *objects[MOST], *owners = eval->results.current->objects;
    uint32_t count = 0;
    for (uint32_t i = 0; i < page_count; i++) {
        DG__EACH_BIT (row, pages[i] * DG__PAGE_SIZE, eval->hierarchy.pages[pages[i]].outdated) {
            if (count < MOST) {
                dg__fetch_line(objects[count++] = &owners[row]);
                dg__fetch(&eval->hierarchy.locals[row], sizeof(dg_matrix));
            }
        }
    }
    for (uint32_t i = 0; i < count; i++)
        dg__fetch_line(&eval->evaluated_objects[*objects[i]]);
    for (uint32_t i = 0; i < count; i++)
        dg__fetch(eval->evaluated_objects[*objects[i]], sizeof(dg__evaluated) + offsetof(dg__object_state, base_node));
    for (uint32_t i = 0; i < count; i++) {
        const dg__evaluated *object = eval->evaluated_objects[*objects[i]];
        if (object == NULL)
            continue;
        if (dg__object_state_of(object)->lacks_offsets) {
            dg__fetch(object->settings, sizeof(dg__transform));
            continue;
        }
        dg__fetch(object->settings, offsetof(dg__object_settings, parent_type));
        dg__fetch_line(&eval->object_flags[*objects[i]]);
        dg__fetch_line(&eval->results.current->rows[*objects[i]]);
    }
}

/* What one thread has done. */
typedef struct progress {
    uint32_t worker, rows, links;
    dg__row_marks marks;
} progress;

static void begin(progress *done, dg__eval *eval, uint32_t worker)
{
    done->worker = worker;
    done->rows = done->links = 0;
    dg__row_marks_begin(&done->marks, &eval->hierarchy, DG__DIRTY);
}

static void sweep_page(dg__eval *eval, uint32_t index, uint64_t rows, uint32_t ahead, progress *done)
{
    dg__hierarchy *hierarchy = &eval->hierarchy;
    dg__page *page = &hierarchy->pages[index];
    uint64_t start = eval->observer != NULL ? uv_hrtime() : 0;
    uint64_t ran = rows | (page->tagged & page->swept & ~page->asleep);
    if (rows != 0) {
        uint64_t stale = dg__stale_worlds(&eval->results, index);
        if (stale != 0)
            dg__results_copy_stale_worlds(&eval->results, index, stale & ~rows);
        DG__PICK_KERNEL(eval->avx2, dg__transform_page)(hierarchy, index, rows, ahead);
        dg__row_marks_add_swept(&done->marks, index, rows);
    }
    DG__EACH_BIT (row, index * DG__PAGE_SIZE, (rows | page->changed) & page->exporting) {
        DG__EACH_PAGE_LINK (link, hierarchy, row) {
            dg__row_marks_add_page(&done->marks, link->page, link->children);
            done->links++;
        }
    }
    page->tagged &= page->asleep;
    page->changed = 0;
    page->is_listed = false;
    done->rows += dg__count_bits(ran);
    if (ran != 0)
        DG__OBSERVE(eval, swept, &(dg__swept_page){index, done->worker, ran, rows, start});
}

/* The pages of one rank. */
typedef struct shared_round {
    dg__eval *eval;
    atomic_uint rows, links;
} shared_round;

static void sweep_pages(dg__eval *eval, const uint32_t *pages, uint32_t count, progress *done)
{
    const dg__hierarchy *hierarchy = &eval->hierarchy;
    uint64_t rows[PAGES_AT_ONCE];
    for (uint32_t i = 0; i < count; i++) {
        dg__fetch_line(hierarchy->pages[pages[i]].parents);
        dg__fetch_line(&hierarchy->pages[pages[i]].tops);
    }
    if (eval->evaluated_objects != NULL)
        fetch_outdated(eval, pages, count);
    uint64_t imported = 0;
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = take_marks(eval, pages[i]);
        imported |= rows[i] & hierarchy->pages[pages[i]].imported;
        dg__fetch_line(&eval->results.changed[DG__WORLDS].masks[pages[i]]);
    }
    for (int step = 0; imported != 0 && step < 3; step++)
        for (uint32_t i = 0; i < count; i++)
            fetch_parents(hierarchy, &hierarchy->pages[pages[i]], rows[i], step);
    for (uint32_t i = 0, fetched = 0, ahead = 0; i < count; ahead -= dg__count_bits(rows[i++])) {
        for (; fetched < count && (fetched <= i + 1 || ahead < ROWS_AHEAD); ahead += dg__count_bits(rows[fetched++]))
            fetch_rows(hierarchy, pages[fetched], rows[fetched],
                       fetched != 0 && is_dense(rows[fetched] & rows[fetched - 1]));
        /* A whole page's prefetches at once would stall until most had arrived. Spread over the last, they overlap it.
         */
        bool fetches_next = i + 1 < count && is_dense(rows[i] & rows[i + 1]);
        sweep_page(eval, pages[i], rows[i], pages[i + fetches_next], done);
    }
}

static void take_pages(void *user, dg__shares *shares, uint32_t worker)
{
    shared_round *shared = user;
    progress done;
    begin(&done, shared->eval, worker);
    for (uint32_t at, end; dg__shares_claim(shares, &worker, 1, &at, &end);)
        sweep_pages(shared->eval, shared->eval->hierarchy.round + at, end - at, &done);
    dg__row_marks_end(&done.marks);
    shared->rows += done.rows;
    shared->links += done.links;
}

static void sweep_round(dg__eval *eval, uint32_t count, progress *done)
{
    if (count <= PAGES_AT_ONCE) {
        sweep_pages(eval, eval->hierarchy.round, count, done);
        dg__row_marks_end(&done->marks);
        return;
    }
    shared_round shared = {.eval = eval};
    if (count >= PAGES_A_HELPER)
        dg__sort_dense(eval->hierarchy.round, count, eval->graph->scratch,
                       eval->graph->capacity * sizeof *eval->graph->scratch);
    dg__workers_run(eval->graph->workers, count / PAGES_A_HELPER, count, PAGES_AT_ONCE, take_pages, &shared);
    done->rows += shared.rows;
    done->links += shared.links;
}

static void sweep(void *user)
{
    dg__eval *eval = user;
    dg__hierarchy *hierarchy = &eval->hierarchy;
    progress done;
    begin(&done, eval, 0);
    for (uint32_t waiting = 0, rank = UINT32_MAX; (waiting += hierarchy->listed_count) != 0; rank++) {
        while (hierarchy->listed_count != 0) {
            uint32_t index = hierarchy->listed[--hierarchy->listed_count];
            dg__page *page = &hierarchy->pages[index];
            page->next_waiting = hierarchy->first_waiting[page->rank];
            hierarchy->first_waiting[page->rank] = index + 1;
            rank = DG__MIN(rank, page->rank);
        }
        while (hierarchy->first_waiting[rank] == 0)
            rank++;
        uint32_t count = 0;
        for (uint32_t *next = &hierarchy->first_waiting[rank]; *next != 0;
             *next = hierarchy->pages[*next - 1].next_waiting)
            hierarchy->round[count++] = *next - 1;
        sweep_round(eval, count, &done);
        waiting -= count;
    }
    eval->graph->tallies[DG__TALLY_TRANSFORMS] += done.rows;
    if (done.links >= LINKS_A_REPAIR)
        dg__hierarchy_repair(hierarchy, done.links / LINKS_A_REPAIR);
}

dg__sweeper dg__transform_sweeper(const dg__eval *eval)
{
    return (dg__sweeper){eval->transform_kind, prepare, review, sweep};
}
