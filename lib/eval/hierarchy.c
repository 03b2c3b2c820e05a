/* Pages, their free rows, and the links between rows. */
#include "eval/hierarchy.h"

#include "base/matrix.h"

#include <uv.h>

dg_status dg__hierarchy_reserve_pages(dg__hierarchy *self, uint32_t capacity)
{
    dg__heap *heap = self->store->heap;
    if (capacity <= self->page_capacity)
        return DG_OK;
    if (capacity >= INT32_MAX / DG__PAGE_SIZE)
        return DG_ELIMIT;
    DG__TRY(DG__RESIZE(heap, self->pages, capacity));
    DG__TRY(DG__RESIZE(heap, self->listed, capacity));
    DG__TRY(DG__RESIZE(heap, self->round, capacity));
    DG__TRY(DG__RESIZE(heap, self->locals, capacity * DG__PAGE_SIZE));
    DG__TRY(dg__results_reserve(self->store, DG__ROW_OWNERS, capacity * DG__PAGE_SIZE));
    DG__TRY(dg__results_reserve(self->store, DG__WORLDS, capacity * DG__PAGE_SIZE));
    self->page_capacity = capacity;
    return DG_OK;
}

static dg_status add_empty_page(dg__hierarchy *self)
{
    if (self->page_count == self->page_capacity)
        DG__TRY(dg__hierarchy_reserve_pages(
            self, dg__pages_for(dg__grown_capacity((size_t)self->page_count * DG__PAGE_SIZE))));
    dg__page *page = &self->pages[self->page_count];
    memset(page->parents, DG__NO_PARENT, sizeof page->parents);
    page->next = self->first_empty;
    self->first_empty = ++self->page_count;
    uint32_t *counts = self->store->current->counts;
    counts[DG__ROW_OWNERS] = counts[DG__WORLDS] = self->page_count * DG__PAGE_SIZE;
    return DG_OK;
}

dg_status dg__hierarchy_find_room(dg__hierarchy *self, uint32_t rank, uint32_t room, uint32_t *page)
{
    DG__TRY(DG__RESERVE(self->store->heap, self->first_waiting, rank + 1));
    DG__TRY(DG__RESERVE(self->store->heap, self->ranks, rank + 1));
    uint64_t roomy = room < DG__PAGE_SIZE ? self->ranks[rank].has_pages >> room : 0;
    if (roomy != 0) {
        *page = self->ranks[rank].first[room + dg__lowest_bit(roomy)];
        return DG_OK;
    }
    if (self->first_empty == 0)
        DG__TRY(add_empty_page(self));
    *page = self->first_empty - 1;
    self->pages[*page].rank = rank;
    return DG_OK;
}

/* Takes the page off the list of pages with `room` free rows. An empty page must be the first on its list. */
static void unlist(dg__hierarchy *self, uint32_t index, uint32_t room)
{
    const dg__page *page = &self->pages[index];
    dg__rank *rank = &self->ranks[page->rank];
    if (room == DG__PAGE_SIZE) {
        self->first_empty = page->next;
    } else if (room != 0 && page->next == index) {
        rank->has_pages &= ~dg__bit_of(room);
    } else if (room != 0) {
        self->pages[page->previous].next = page->next;
        self->pages[page->next].previous = page->previous;
        if (rank->first[room] == index)
            rank->first[room] = page->next;
    }
}

static void enlist(dg__hierarchy *self, uint32_t index, uint32_t room)
{
    dg__page *page = &self->pages[index];
    dg__rank *rank = &self->ranks[page->rank];
    if (room == DG__PAGE_SIZE) {
        page->next = self->first_empty;
        self->first_empty = index + 1;
    } else if (room != 0) {
        bool is_alone = !(rank->has_pages & dg__bit_of(room));
        page->next = is_alone ? index : rank->first[room];
        page->previous = is_alone ? index : self->pages[page->next].previous;
        self->pages[page->previous].next = self->pages[page->next].previous = index;
        rank->first[room] = index;
        rank->has_pages |= dg__bit_of(room);
    }
}

void dg__row_set_used(dg__hierarchy *self, uint32_t row, bool is_used)
{
    dg__page *page = dg__page_of(self, row);
    uint64_t bit = dg__bit_of(row);
    uint32_t room = dg__count_bits(~page->used);
    unlist(self, row / DG__PAGE_SIZE, room);
    enlist(self, row / DG__PAGE_SIZE, is_used ? room - 1 : room + 1);
    page->used ^= bit;
    page->tops = is_used ? page->tops | bit : page->tops & ~bit;
    uint64_t *masks[] = {&page->dirty, &page->outdated, &page->tagged, &page->changed, &page->swept, &page->asleep};
    for (uint32_t i = 0; i < DG__LENGTH(masks); i++)
        *masks[i] &= ~bit;
}

dg_status dg__hierarchy_init(dg__hierarchy *self, dg__result_store *store)
{
    uint32_t page;
    self->store = store;
    DG__TRY(dg__hierarchy_reserve_links(self, 0));
    DG__TRY(dg__hierarchy_find_room(self, 0, 1, &page));
    dg__row_set_used(self, 0, true);
    store->current->worlds[0] = dg__identity;
    return DG_OK;
}

void dg__hierarchy_free(dg__hierarchy *self)
{
    if (self->store == NULL)
        return;
    for (uint32_t i = 0; i < self->page_count; i++)
        dg__buffer_release(self->pages[i].links);
    void *arrays[] = {&self->pages,      &self->locals, &self->ranks, &self->links,
                      &self->placements, &self->listed, &self->round, &self->first_waiting};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(self->store->heap, arrays[i]);
    dg__relations_free(self->store->heap, &self->world_space_parents);
}

dg_status dg__hierarchy_reserve_links(dg__hierarchy *self, uint32_t count)
{
    size_t fresh = count - DG__MIN(count, self->free_link_count);
    return DG__RESERVE(self->store->heap, self->links, self->link_count + fresh + 1);
}

dg_status dg__page_prepare_links(dg__hierarchy *self, uint32_t page)
{
    dg__page_links **links = &self->pages[page].links;
    return *links != NULL ? DG_OK : dg__buffer_replace(self->store->heap, links, NULL, sizeof **links);
}

void dg__page_trim(dg__hierarchy *self, uint32_t page)
{
    if ((self->pages[page].imported | self->pages[page].exporting) == 0)
        dg__buffer_assign(&self->pages[page].links, NULL);
}

/* The link from `parent` to the page, made now if there is none. */
static uint32_t provide_link(dg__hierarchy *self, uint32_t parent, uint32_t index)
{
    const dg__page *page = &self->pages[index];
    dg__page *above = dg__page_of(self, parent);
    uint32_t *first = &above->links->outgoing[parent % DG__PAGE_SIZE];
    if (*first != 0 && self->links[*first].page == index)
        return *first;
    /* The parent may have a link for each of thousands of pages, but a page has few. */
    DG__EACH_BIT (place, 0, *first != 0 && self->links[*first].next != 0 ? page->imported : 0)
        if (self->links[page->links->incoming[place]].parent == parent)
            return page->links->incoming[place];
    uint32_t link = self->first_free_link;
    if (link != 0) {
        self->first_free_link = self->links[link].next;
        self->free_link_count--;
    } else {
        link = ++self->link_count;
    }
    self->links[link] = (dg__page_link){.parent = parent, .page = index, .next = *first};
    if (*first != 0)
        self->links[*first].previous = link;
    above->exporting |= dg__bit_of(parent);
    return *first = link;
}

void dg__row_attach(dg__hierarchy *self, uint32_t row, uint32_t parent)
{
    dg__page *page = dg__page_of(self, row);
    uint32_t place = row % DG__PAGE_SIZE;
    if (page == dg__page_of(self, parent)) {
        page->parents[place] = (uint8_t)(parent % DG__PAGE_SIZE);
        page->tops &= ~dg__bit_of(row);
        page->inner |= dg__bit_of(parent);
        return;
    }
    uint32_t link = provide_link(self, parent, row / DG__PAGE_SIZE);
    self->links[link].children |= dg__bit_of(row);
    page->parents[place] = DG__PARENT_OUTSIDE;
    page->links->incoming[place] = link;
    page->imported |= dg__bit_of(row);
}

static void drop_link(dg__hierarchy *self, uint32_t index)
{
    dg__page_link *link = &self->links[index];
    dg__page *above = dg__page_of(self, link->parent);
    uint32_t *first = &above->links->outgoing[link->parent % DG__PAGE_SIZE];
    *(link->previous != 0 ? &self->links[link->previous].next : first) = link->next;
    if (link->next != 0)
        self->links[link->next].previous = link->previous;
    if (*first == 0)
        above->exporting &= ~dg__bit_of(link->parent);
    link->next = self->first_free_link;
    self->first_free_link = index;
    self->free_link_count++;
}

void dg__row_detach(dg__hierarchy *self, uint32_t row)
{
    dg__page *page = dg__page_of(self, row);
    uint32_t place = row % DG__PAGE_SIZE, parent = page->parents[place];
    page->parents[place] = DG__NO_PARENT;
    page->tops |= dg__bit_of(row);
    if (parent < DG__PAGE_SIZE && dg__page_children(page, parent) == 0)
        page->inner &= ~dg__bit_of(parent);
    if (parent != DG__PARENT_OUTSIDE)
        return;
    uint32_t link = page->links->incoming[place];
    page->imported &= ~dg__bit_of(row);
    if ((self->links[link].children &= ~dg__bit_of(row)) == 0)
        drop_link(self, link);
}

void dg__page_open_slowly(dg__hierarchy *self, uint32_t page)
{
    enum { SPINS = 4096 };
    bool *is_locked = &self->pages[page].is_locked;
    /* The holder copies at most a page, so it is done at once unless it has lost its processor. */
    for (uint32_t tries = 1; __atomic_exchange_n(is_locked, true, __ATOMIC_ACQUIRE); tries++)
        if (tries % SPINS == 0)
            uv_sleep(0);
    uint64_t stale = dg__stale_worlds(self->store, page);
    if (stale != 0)
        dg__results_copy_stale_worlds(self->store, page, stale);
    __atomic_store_n(is_locked, false, __ATOMIC_RELEASE);
}

void dg__row_update_shown(dg__hierarchy *self, uint32_t row)
{
    dg__results *results = self->store->current;
    uint64_t *shown = &results->shown_rows[row / DG__PAGE_SIZE];
    bool is_shown = dg__is_shown(results->presence[DG__OBJECT_TABLE][results->objects[row]]);
    *shown = is_shown ? *shown | dg__bit_of(row) : *shown & ~dg__bit_of(row);
    dg__index_set_add(&self->store->changed[DG__ROW_OWNERS], row);
}

/* Appends the objects of some rows of a page. */
static uint32_t list_rows(const dg__hierarchy *self, uint32_t page, uint64_t rows, uint32_t *objects, uint32_t count)
{
    if (objects == NULL)
        return count + (uint32_t)__builtin_popcountll(rows);
    DG__EACH_BIT (row, page * DG__PAGE_SIZE, rows)
        objects[count++] = self->store->current->objects[row];
    return count;
}

uint32_t dg__list_children(const dg__hierarchy *self, uint32_t object, uint32_t *children)
{
    uint32_t row = dg__row_of(self, object);
    const dg__page *page = dg__page_of(self, row);
    uint32_t count =
        list_rows(self, row / DG__PAGE_SIZE, dg__page_children(page, row % DG__PAGE_SIZE) & page->used, children, 0);
    DG__EACH_PAGE_LINK (link, self, row)
        count = list_rows(self, link->page, link->children, children, count);
    return count;
}
