#include "eval/results.h"

static void finish_results(void *data)
{
    dg__results *results = data;
    for (uint32_t i = 0; i < DG__CAPACITY(results->records); i++)
        dg__buffer_release(results->records[i]);
    void *arrays[] = {&results->rows,    &results->shows,  &results->records,
                      &results->objects, &results->worlds, &results->shown_rows};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(results->heap, arrays[i]);
    for (int table = 0; table < DG__TABLE_COUNT; table++)
        dg__array_free(results->heap, &results->presence[table]);
    for (int section = 0; section < DG__SECTION_COUNT; section++)
        dg__index_set_free(results->heap, &results->stale[section]);
}

/* Never shrinks, so a copy that is large enough is not even moved. */
#define FIT(array, count) ((count) <= DG__CAPACITY(array) ? DG_OK : DG__RESIZE(results->heap, array, count))

static dg_status fit_arrays(dg__results *results, int section, uint32_t capacity)
{
    switch (section) {
    case DG__RECORDS:
        return FIT(results->records, capacity);
    case DG__ROW_OWNERS:
        DG__TRY(FIT(results->shown_rows, dg__pages_for(capacity)));
        return FIT(results->objects, capacity);
    case DG__WORLDS:
        return FIT(results->worlds, capacity);
    case DG__OBJECT_TABLE:
        DG__TRY(FIT(results->rows, capacity));
        DG__TRY(FIT(results->shows, capacity));
        return FIT(results->presence[section], capacity);
    default:
        return FIT(results->presence[section], capacity);
    }
}

static dg_status fit_section(dg__results *results, int section, uint32_t capacity)
{
    DG__TRY(dg__index_set_reserve(results->heap, &results->stale[section], capacity));
    DG__TRY(fit_arrays(results, section, capacity));
    results->capacities[section] = capacity;
    return DG_OK;
}

/* No reader holds the copy. */
static dg_status fit(const dg__result_store *store, dg__results *results)
{
    for (int section = 0; section < DG__SECTION_COUNT; section++)
        DG__TRY(fit_section(results, section, store->capacities[section]));
    return DG_OK;
}

dg_status dg__results_reserve(dg__result_store *store, int section, uint32_t capacity)
{
    if (capacity <= store->capacities[section])
        return DG_OK;
    DG__TRY(fit_section(store->current, section, capacity));
    DG__TRY(dg__index_set_reserve(store->heap, &store->changed[section], capacity));
    if (section < DG__TABLE_COUNT)
        DG__TRY(DG__RESIZE(store->heap, store->flags[section], capacity));
    store->capacities[section] = capacity;
    store->must_grow = true;
    return DG_OK;
}

dg_status dg__results_provide_record(dg__result_store *store, uint32_t item)
{
    if (item >= store->capacities[DG__RECORDS])
        DG__TRY(dg__results_reserve(store, DG__RECORDS, (uint32_t)dg__grown_capacity(item + 1)));
    store->current->counts[DG__RECORDS] = DG__MAX(store->current->counts[DG__RECORDS], item + 1);
    return DG_OK;
}

void dg__results_set_record(dg__result_store *store, uint32_t item, const void *record)
{
    if (record == NULL && dg__record_at(store->current, item) == NULL)
        return;
    dg__buffer_release(store->current->records[item]);
    store->current->records[item] = record;
    dg__index_set_add(&store->changed[DG__RECORDS], item);
}

/* Adds a copy of the results as the oldest, with every entry stale. */
static dg_status add_copy(dg__result_store *store)
{
    dg__results *made = dg__buffer_new_record(store->heap, sizeof *made, finish_results);
    if (made == NULL)
        return DG_ENOMEM;
    made->heap = store->heap;
    if (fit(store, made) != DG_OK) {
        dg__buffer_release(made);
        return DG_ENOMEM;
    }
    for (int section = 0; store->current != NULL && section < DG__SECTION_COUNT; section++)
        dg__index_set_fill(&made->stale[section], store->current->counts[section]);
    made->next = store->oldest;
    store->oldest = made;
    return DG_OK;
}

dg_status dg__result_store_init(dg__result_store *store, dg__heap *heap)
{
    store->heap = heap;
    DG__TRY(add_copy(store));
    store->current = store->oldest;
    store->is_open = true;
    return DG_OK;
}

void dg__result_store_free(dg__result_store *store)
{
    for (dg__results *results = store->oldest, *next; results != NULL; results = next) {
        next = results->next;
        dg__buffer_release(results);
    }
    for (int section = 0; section < DG__SECTION_COUNT; section++)
        dg__index_set_free(store->heap, &store->changed[section]);
    for (int table = 0; table < DG__TABLE_COUNT; table++)
        dg__array_free(store->heap, &store->flags[table]);
}

/* Reference counts are scattered in memory, so a group of them is prefetched before any is changed. */
static void refresh_records(dg__results *to, const dg__results *from)
{
    enum { PAGES_AT_ONCE = 32 };
    const dg__index_set *stale = &to->stale[DG__RECORDS];
    for (uint32_t done = 0; done < stale->page_count; done += PAGES_AT_ONCE) {
        dg__index_set some = {stale->masks, stale->pages + done,
                              DG__MIN(stale->page_count - done, (uint32_t)PAGES_AT_ONCE)};
        DG__EACH_INDEX (item, &some) {
            dg__fetch_buffer(to->records[item], 0);
            dg__fetch_buffer(from->records[item], 0);
        }
        DG__EACH_INDEX (item, &some)
            dg__buffer_assign(&to->records[item], from->records[item]);
    }
}

/* Copies the stale entries, except world matrices: those wait until their page is written or the frame ends. */
static void refresh(dg__results *to, const dg__results *from)
{
    memcpy(to->counts, from->counts, sizeof to->counts);
    DG__EACH_INDEX (object, &to->stale[DG__OBJECT_TABLE]) {
        to->rows[object] = from->rows[object];
        to->shows[object] = from->shows[object];
    }
    for (int table = 0; table < DG__TABLE_COUNT; table++)
        DG__EACH_INDEX (index, &to->stale[table])
            to->presence[table][index] = from->presence[table][index];
    refresh_records(to, from);
    DG__EACH_INDEX (row, &to->stale[DG__ROW_OWNERS]) {
        to->objects[row] = from->objects[row];
        to->shown_rows[row / DG__PAGE_SIZE] = from->shown_rows[row / DG__PAGE_SIZE];
    }
    for (int section = 0; section < DG__WORLDS; section++)
        dg__index_set_clear(&to->stale[section]);
}

/* Makes sure of a copy that nobody holds, and gives every such copy room for the scene as it is. */
static dg_status provide_copies(dg__result_store *store)
{
    uint32_t count = 0, free_count = 0;
    bool must_grow = false;
    for (dg__results *results = store->oldest; results != NULL; results = results->next, count++) {
        if (store->must_grow && !results->is_held)
            DG__TRY(fit(store, results));
        free_count += !results->is_held;
        must_grow |= store->must_grow && results->is_held &&
                     memcmp(results->capacities, store->capacities, sizeof store->capacities) != 0;
    }
    store->must_grow = must_grow;
    for (; free_count == 0 || count < store->least_copies; free_count++, count++)
        DG__TRY(add_copy(store));
    return DG_OK;
}

dg_status dg__results_open_next(dg__result_store *store)
{
    for (dg__results *results = store->oldest; results != NULL; results = results->next)
        results->is_held = false;
    if (store->find_held != NULL)
        store->find_held(store->user);
    if (store->current->is_held) {
        DG__TRY(provide_copies(store));
        /* The oldest, so that no copy falls far behind or keeps old meshes alive. */
        dg__results **link = &store->oldest;
        while ((*link)->is_held)
            link = &(*link)->next;
        dg__results *chosen = *link;
        *link = chosen->next;
        chosen->next = NULL;
        store->previous = store->current;
        store->current = store->current->next = chosen;
        refresh(chosen, store->previous);
    }
    store->is_open = true;
    return DG_OK;
}

void dg__results_copy_stale_worlds(dg__result_store *store, uint32_t page, uint64_t rows)
{
    dg_matrix *to = store->current->worlds;
    const dg_matrix *from = store->previous->worlds;
    DG__EACH_BIT (row, page * DG__PAGE_SIZE, rows)
        to[row] = from[row];
    __atomic_store_n(&store->current->stale[DG__WORLDS].masks[page], 0, __ATOMIC_RELEASE);
}

dg_status dg__results_prepare_seal(dg__result_store *store)
{
    for (dg__results *results = store->oldest; store->must_grow && results != NULL; results = results->next)
        for (int section = 0; section < DG__SECTION_COUNT; section++)
            DG__TRY(dg__index_set_reserve(store->heap, &results->stale[section], store->capacities[section]));
    return DG_OK;
}

static void fetch_stale_worlds(const dg__result_store *store, uint32_t page)
{
    enum { MOST = 16 };
    uint64_t rows = dg__stale_worlds(store, page);
    for (uint32_t i = 0; i < MOST && rows != 0; i++, rows &= rows - 1) {
        size_t row = (size_t)page * DG__PAGE_SIZE + dg__lowest_bit(rows);
        dg__fetch_line(&store->previous->worlds[row].rows[1]);
        dg__fetch_line(&store->current->worlds[row].rows[1]);
    }
}

void dg__results_seal(dg__result_store *store)
{
    enum { AHEAD = 4 };
    dg__index_set *stale = &store->current->stale[DG__WORLDS];
    for (uint32_t i = 0; i < stale->page_count; i++) {
        uint32_t page = stale->pages[i];
        if (i + AHEAD < stale->page_count)
            fetch_stale_worlds(store, stale->pages[i + AHEAD]);
        if (stale->masks[page] != 0)
            dg__results_copy_stale_worlds(store, page, stale->masks[page]);
    }
    stale->page_count = 0;
    for (dg__results *results = store->oldest; results != store->current; results = results->next)
        for (int section = 0; section < DG__SECTION_COUNT; section++)
            dg__index_set_add_all(&results->stale[section], &store->changed[section]);
    store->is_open = false;
}

void dg__results_forget_changes(dg__result_store *store)
{
    for (int table = 0; table < DG__TABLE_COUNT; table++)
        DG__EACH_INDEX (index, &store->changed[table])
            store->flags[table][index] = 0;
    for (int section = 0; section < DG__SECTION_COUNT; section++)
        dg__index_set_clear(&store->changed[section]);
}

void dg__results_set_presence(dg__result_store *store, int table, uint32_t index, uint32_t presence)
{
    dg__results *results = store->current;
    uint32_t before = results->presence[table][index];
    if (before == presence)
        return;
    results->presence[table][index] = presence;
    results->counts[table] = DG__MAX(results->counts[table], index + 1);
    store->shown[table] += (presence & 1) - (before & 1);
    store->vanished[table] += before & 1;
    dg__results_note_alone(store, table, index, DG_CHANGE_CREATED);
}
