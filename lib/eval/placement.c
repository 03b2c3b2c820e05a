/* Gives rows to new objects, and moves those that a new parent has put out of order. */
#include "eval/hierarchy.h"

/* While rows are being chosen, an object that will get one has this bit and its placement where its row would be. */
#define PENDING 0x80000000U

/* How far a page may outrank its parent's and stay where it is. Unbounded, ranks would drift up for ever. */
enum { RANK_SLACK = 8 };

dg_status dg__placements_begin(dg__hierarchy *self, uint32_t count)
{
    self->placement_count = 0;
    return DG__RESERVE(self->store->heap, self->placements, count);
}

static void detach(dg__hierarchy *self, uint32_t row)
{
    uint32_t parent = dg__row_parent(self, row);
    if (parent == 0)
        return;
    dg__row_detach(self, row);
    dg__page_trim(self, row / DG__PAGE_SIZE);
    dg__page_trim(self, parent / DG__PAGE_SIZE);
}

bool dg__placements_add(dg__hierarchy *self, uint32_t object, uint32_t parent, bool is_newcomer)
{
    uint32_t row = dg__row_of(self, object);
    bool is_new = self->store->current->objects[dg__row_parent(self, row)] != parent;
    if (row != 0 ? !is_new && !is_newcomer : parent == DG__GONE)
        return false;
    detach(self, row);
    self->placements[self->placement_count++] =
        (dg__row_request){.object = object,
                          .parent = parent,
                          .old_row = row,
                          .frees_row = row != 0 && (is_newcomer || parent == DG__GONE)};
    return is_new;
}

static void set_owner(dg__hierarchy *self, uint32_t row, uint32_t object)
{
    self->store->current->objects[row] = object;
    dg__row_update_shown(self, row);
}

static void set_row(dg__hierarchy *self, uint32_t object, uint32_t row)
{
    self->store->current->rows[object] = row;
    dg__results_note_alone(self->store, DG__OBJECT_TABLE, object, row != 0 ? DG_CHANGE_SLOT : 0);
}

static void free_row(dg__hierarchy *self, uint32_t row)
{
    dg__row_set_used(self, row, false);
    set_owner(self, row, 0);
}

static uint32_t rank_below(const dg__hierarchy *self, uint32_t parent_row)
{
    return parent_row == 0 ? 0 : dg__page_of(self, parent_row)->rank + 1;
}

static bool is_in_order(const dg__hierarchy *self, uint32_t row, uint32_t parent_row)
{
    if (parent_row != 0 && row / DG__PAGE_SIZE == parent_row / DG__PAGE_SIZE)
        return parent_row < row;
    return dg__page_of(self, row)->rank - rank_below(self, parent_row) <= RANK_SLACK;
}

/* `*link_count` gains one if the two need a link. */
static dg_status prepare_attachment(dg__hierarchy *self, uint32_t row, uint32_t parent_row, uint32_t *link_count)
{
    if (parent_row == 0 || row / DG__PAGE_SIZE == parent_row / DG__PAGE_SIZE)
        return DG_OK;
    DG__TRY(dg__page_prepare_links(self, row / DG__PAGE_SIZE));
    DG__TRY(dg__page_prepare_links(self, parent_row / DG__PAGE_SIZE));
    return dg__hierarchy_reserve_links(self, ++*link_count);
}

static dg_status add_children(dg__hierarchy *self, uint32_t parent, uint32_t page, uint64_t children)
{
    DG__TRY(DG__RESERVE(self->store->heap, self->placements, (size_t)self->placement_count + DG__PAGE_SIZE));
    DG__EACH_BIT (row, page * DG__PAGE_SIZE, children)
        self->placements[self->placement_count++] =
            (dg__row_request){.object = self->store->current->objects[row], .parent = parent, .old_row = row};
    return DG_OK;
}

/* DG_ELIMIT as soon as there are more than `limit` placements. */
static dg_status add_all_children(dg__hierarchy *self, uint32_t row, uint32_t limit)
{
    const dg__page *page = dg__page_of(self, row);
    uint32_t object = self->store->current->objects[row];
    if (page->inner & dg__bit_of(row))
        DG__TRY(add_children(self, object, row / DG__PAGE_SIZE, dg__page_children(page, row % DG__PAGE_SIZE)));
    DG__EACH_PAGE_LINK (link, self, row)
        DG__TRY(self->placement_count > limit ? DG_ELIMIT : add_children(self, object, link->page, link->children));
    return self->placement_count > limit ? DG_ELIMIT : DG_OK;
}

/* A new object does not keep the row of its slot, which was chosen for the slot's last object. */
static dg_status free_old_rows(dg__hierarchy *self)
{
    for (uint32_t i = 0; i < self->placement_count; i++) {
        dg__row_request each = self->placements[i];
        uint32_t count = self->placement_count;
        if (!each.frees_row)
            continue;
        DG__TRY(add_all_children(self, each.old_row, UINT32_MAX));
        for (uint32_t child = count; child < self->placement_count; child++)
            detach(self, self->placements[child].old_row);
        free_row(self, each.old_row);
        set_row(self, each.object, 0);
        self->placements[i].old_row = 0;
    }
    return DG_OK;
}

/* Carries out the placements that need no new row, and leaves the others. */
static dg_status settle_in_place(dg__hierarchy *self)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->placement_count; i++) {
        dg__row_request each = self->placements[i];
        if (each.parent == DG__GONE)
            continue;
        uint32_t parent_row = dg__row_of(self, each.parent), link_count = 0;
        if (each.old_row == 0 || (parent_row == 0 && each.parent != 0) ||
            !is_in_order(self, each.old_row, parent_row)) {
            self->placements[kept++] = each;
        } else if (parent_row != 0) {
            DG__TRY(prepare_attachment(self, each.old_row, parent_row, &link_count));
            dg__row_attach(self, each.old_row, parent_row);
        }
    }
    self->placement_count = kept;
    return DG_OK;
}

/* A row that moves takes its descendants along. */
static dg_status add_descendants(dg__hierarchy *self, uint32_t limit)
{
    for (uint32_t i = 0; i < self->placement_count; i++)
        DG__TRY(add_all_children(self, self->placements[i].old_row, limit));
    return DG_OK;
}

/* The request of the object's parent, or NULL if the parent keeps its row. */
static dg__row_request *placement_above(const dg__hierarchy *self, const dg__row_request *placement)
{
    uint32_t row = dg__row_of(self, placement->parent);
    return row & PENDING ? &self->placements[row & ~PENDING] : NULL;
}

/*
 * The placement after `at` in a depth-first walk of the tree of `top`, or NULL. With `sums`, the size of each finished
 * subtree is added to its parent's. Without, the walk does not enter subtrees that fit a page.
 */
static dg__row_request *step(const dg__hierarchy *self, const dg__row_request *top, dg__row_request *at, bool sums)
{
    if (at->first_child != 0 && (sums || at->size > DG__PAGE_SIZE))
        return &self->placements[at->first_child - 1];
    for (dg__row_request *above; at != top; at = above) {
        above = placement_above(self, at);
        above->size += sums ? at->size : 0;
        if (at->next != 0)
            return &self->placements[at->next - 1];
    }
    return NULL;
}

static void link_placements(dg__hierarchy *self)
{
    for (uint32_t i = 0; i < self->placement_count; i++) {
        self->store->current->rows[self->placements[i].object] = PENDING | i;
        self->placements[i].size = 1;
    }
    for (uint32_t i = self->placement_count; i-- > 0;) {
        dg__row_request *above = placement_above(self, &self->placements[i]);
        if (above != NULL) {
            self->placements[i].next = above->first_child;
            above->first_child = i + 1;
        }
    }
}

/* A tree that fits a page goes where all of it has room. A larger one fills what it finds. */
static dg_status claim_row(dg__hierarchy *self, dg__row_request *placement, uint32_t *link_count)
{
    const dg__row_request *above = placement_above(self, placement);
    uint32_t parent_row = above != NULL ? above->new_row : dg__row_of(self, placement->parent);
    uint32_t page = parent_row / DG__PAGE_SIZE, room = placement->size <= DG__PAGE_SIZE ? placement->size : 1;
    uint64_t free_rows = parent_row == 0 ? 0 : ~self->pages[page].used & ~(dg__bit_of(parent_row) - 1);
    if (dg__count_bits(free_rows) < room) {
        DG__TRY(dg__hierarchy_find_room(self, rank_below(self, parent_row), room, &page));
        free_rows = ~self->pages[page].used;
    }
    placement->new_row = page * DG__PAGE_SIZE + dg__lowest_bit(free_rows);
    dg__row_set_used(self, placement->new_row, true);
    return prepare_attachment(self, placement->new_row, parent_row, link_count);
}

/* For a tree that fits a page. Breadth first, so that in the sweep a row seldom waits for the one just before it. */
static dg_status claim_tree(dg__hierarchy *self, dg__row_request *top, uint32_t *link_count)
{
    dg__row_request *queue[DG__PAGE_SIZE];
    queue[0] = top;
    for (uint32_t i = 0, count = 1; i < count; i++) {
        DG__TRY(claim_row(self, queue[i], link_count));
        for (uint32_t child = queue[i]->first_child; child != 0; child = self->placements[child - 1].next)
            queue[count++] = &self->placements[child - 1];
    }
    return DG_OK;
}

static dg_status claim_rows(dg__hierarchy *self)
{
    uint32_t link_count = 0;
    for (dg__row_request *top = self->placements; top < self->placements + self->placement_count; top++) {
        if (placement_above(self, top) != NULL)
            continue;
        for (dg__row_request *at = top; at != NULL;)
            at = step(self, top, at, true);
        for (dg__row_request *at = top; at != NULL; at = step(self, top, at, false))
            DG__TRY(at->size > DG__PAGE_SIZE ? claim_row(self, at, &link_count) : claim_tree(self, at, &link_count));
    }
    return DG_OK;
}

static void copy_row(dg__hierarchy *self, uint32_t to, uint32_t from)
{
    const dg__page *old = dg__page_of(self, from);
    dg__page *page = dg__page_of(self, to);
    uint64_t was = dg__bit_of(from), bit = dg__bit_of(to);
    self->locals[to] = self->locals[from];
    dg__page_open(self, to / DG__PAGE_SIZE);
    self->store->current->worlds[to] = *dg__row_world(self->store, from);
    page->dirty |= old->dirty & was ? bit : 0;
    page->outdated |= old->outdated & was ? bit : 0;
    page->tagged |= old->tagged & was ? bit : 0;
    page->changed |= old->changed & was ? bit : 0;
    page->swept |= old->swept & was ? bit : 0;
    page->asleep |= old->asleep & was ? bit : 0;
    if ((page->dirty | page->outdated | page->tagged | page->changed) & bit)
        dg__page_list(self, to / DG__PAGE_SIZE);
}

static void move_in(dg__hierarchy *self)
{
    const dg__row_request *first = self->placements, *end = first + self->placement_count;
    for (const dg__row_request *each = first; each < end; each++) {
        set_row(self, each->object, each->new_row);
        set_owner(self, each->new_row, each->object);
        /* Even if the row happens to hold its matrix already: a reader may know the object from another row. */
        dg__index_set_add(&self->store->changed[DG__WORLDS], each->new_row);
        if (each->old_row == 0) {
            dg__page_of(self, each->new_row)->dirty |= dg__bit_of(each->new_row);
            continue;
        }
        copy_row(self, each->new_row, each->old_row);
        dg__row_detach(self, each->old_row);
    }
    for (const dg__row_request *each = first; each < end; each++)
        if (each->parent != 0)
            dg__row_attach(self, each->new_row, dg__row_of(self, each->parent));
    for (const dg__row_request *each = first; each < end; each++) {
        if (each->old_row != 0) {
            free_row(self, each->old_row);
            dg__page_trim(self, each->old_row / DG__PAGE_SIZE);
        }
    }
}

/* All rows are claimed before any is used, so a failure leaves each where it was. */
static dg_status relocate(dg__hierarchy *self)
{
    link_placements(self);
    dg_status status = claim_rows(self);
    if (status == DG_OK)
        move_in(self);
    for (uint32_t i = 0; status != DG_OK && i < self->placement_count; i++) {
        const dg__row_request *each = &self->placements[i];
        self->store->current->rows[each->object] = each->old_row;
        if (each->new_row != 0)
            dg__row_set_used(self, each->new_row, false);
    }
    return status;
}

dg_status dg__placements_end(dg__hierarchy *self)
{
    if (self->placement_count == 0)
        return DG_OK;
    DG__TRY(free_old_rows(self));
    DG__TRY(settle_in_place(self));
    if (self->placement_count != 0) {
        DG__TRY(add_descendants(self, UINT32_MAX));
        DG__TRY(relocate(self));
    }
    self->placement_count = 0;
    dg__array_drop_if_first_large(self->store->heap, &self->placements, &self->had_many_placements);
    return DG_OK;
}

/* Requests new rows for the row's subtree, if it fits a page and has just moved: readers must hear of it anyway. */
static bool gather_tree(dg__hierarchy *self, uint32_t row)
{
    const uint32_t *objects = self->store->current->objects;
    if (row == 0 || !dg__index_set_has(&self->store->changed[DG__WORLDS], row) ||
        dg__placements_begin(self, 1) != DG_OK)
        return false;
    self->placements[self->placement_count++] =
        (dg__row_request){.object = objects[row], .parent = objects[dg__row_parent(self, row)], .old_row = row};
    return add_descendants(self, DG__PAGE_SIZE) == DG_OK;
}

void dg__hierarchy_repair(dg__hierarchy *self, uint32_t tries)
{
    for (uint32_t i = 0; i < DG__MIN(tries, self->link_count); i++) {
        self->next_to_repair = self->next_to_repair % self->link_count + 1;
        const dg__page_link *link = &self->links[self->next_to_repair];
        uint32_t top = 0;
        for (uint32_t row = link->children != 0 ? link->parent : 0; gather_tree(self, row);
             row = dg__row_parent(self, row))
            top = row;
        /* Defragmenting only saves time, so a failure for want of memory is ignored. */
        if (gather_tree(self, top))
            (void)relocate(self);
    }
    self->placement_count = 0;
}
