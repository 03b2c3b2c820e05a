/* Gives a reader's back snapshot the frame and its change list, and hands it over. */
#include "snapshot/reader.h"
#include "types/shading/object_data.h"

static dg_snapshot *front_of(dg_reader *reader, uint32_t middle)
{
    return &reader->snapshots[0 + 1 + 2 - reader->back - (middle & ~DG__FRESH)];
}

static void mark_held(const dg_snapshot *snapshot)
{
    if (snapshot->results != NULL)
        ((dg__results *)snapshot->results)->is_held = true;
}

void dg__reader_mark_held(dg_reader *reader)
{
    uint32_t middle = atomic_load_explicit(&reader->middle, memory_order_acquire);
    mark_held(front_of(reader, middle));
    if (middle & DG__FRESH)
        mark_held(&reader->snapshots[middle & ~DG__FRESH]);
}

/* A change list that the reader may be using is left alone, and grows when its snapshot is next at the back. */
static dg_status reserve_sets(dg_reader *reader, const uint32_t *capacities)
{
    dg__heap *heap = reader->heap;
    dg_snapshot *back = &reader->snapshots[reader->back];
    for (dg_snapshot *each = reader->snapshots; each < reader->snapshots + DG__LENGTH(reader->snapshots); each++) {
        for (int which = 0; which < DG__TABLE_COUNT; which++) {
            DG__TRY(dg__index_set_reserve(heap, &each->tables[which].stale.indices, capacities[which]));
            DG__TRY(DG__RESIZE(heap, each->tables[which].stale.flags, capacities[which]));
        }
        DG__TRY(dg__index_set_reserve(heap, &each->stale_rows, capacities[DG__WORLDS]));
    }
    for (int which = 0; which < DG__TABLE_COUNT; which++) {
        DG__TRY(dg__index_set_reserve(heap, &back->tables[which].changes.indices, capacities[which]));
        DG__TRY(DG__RESIZE(heap, back->tables[which].changes.flags, capacities[which]));
        DG__TRY(dg__numbering_reserve(heap, &back->tables[which].numbering, capacities[which]));
    }
    DG__TRY(dg__index_set_reserve(heap, &back->moved, capacities[DG__WORLDS]));
    DG__TRY(dg__numbering_reserve(heap, &back->moved_numbering, capacities[DG__WORLDS]));
    memcpy(back->capacities, capacities, sizeof back->capacities);
    return DG_OK;
}

dg_status dg__reader_reserve(dg_reader *reader, const dg__frame *frame)
{
    const dg__result_store *store = &frame->eval->results;
    dg_snapshot *back = &reader->snapshots[reader->back];
    if (!dg__same_bits(back->capacities, store->capacities, sizeof back->capacities))
        DG__TRY(reserve_sets(reader, store->capacities));
    for (int which = 0; which < DG__TABLE_COUNT; which++) {
        uint64_t gone = 0;
        for (uint32_t i = 0; store->vanished[which] != 0 && i < DG__LENGTH(reader->snapshots); i++) {
            const dg__snapshot_table *table = &reader->snapshots[i].tables[which];
            if (i != reader->back)
                gone = DG__MAX(gone, DG__MIN(store->vanished[which] - table->vanished, (uint64_t)table->count));
        }
        DG__TRY(DG__RESERVE(reader->heap, back->tables[which].gone, gone));
    }
    return DG_OK;
}

/* The noted flags that a reader is told of. */
static uint16_t flags_for(const dg_snapshot *snapshot, uint32_t flags)
{
    return (uint16_t)(flags &
                      ~(DG__CHANGE_RECORD | (snapshot->mesh_data & DG_MESH_ATTRIBUTES ? 0 : DG_CHANGE_ATTRIBUTES)));
}

static void clear_stale(dg__flag_set *set)
{
    DG__EACH_INDEX (index, &set->indices)
        set->flags[index] = 0;
    dg__index_set_clear(&set->indices);
}

static void clear_changes(dg__snapshot_table *table)
{
    DG__EACH_INDEX (index, &table->changes.indices)
        table->changes.flags[index] = 0;
    dg__index_set_clear(&table->changes.indices);
    table->gone_count = 0;
}

/* In a set of what is stale, DG_CHANGE_CREATED means that the presence may differ. */
static void mark_stale(dg_reader *reader, const dg__result_store *store, int which)
{
    dg__flag_set *sets[DG__LENGTH(reader->snapshots)];
    const uint32_t *presence = store->current->presence[which];
    for (uint32_t i = 0; i < DG__LENGTH(sets); i++) {
        sets[i] = &reader->snapshots[i].tables[which].stale;
        dg__index_set_add_all(&sets[i]->indices, &store->changed[which]);
        for (uint32_t index = 1; !reader->knows_scene && index < store->current->counts[which]; index++) {
            if (presence[index] != 0) {
                dg__index_set_add(&sets[i]->indices, index);
                sets[i]->flags[index] = DG_CHANGE_CREATED;
            }
        }
    }
    DG__EACH_INDEX (index, &store->changed[which])
        for (uint32_t i = 0; i < DG__LENGTH(sets); i++)
            sets[i]->flags[index] |= flags_for(reader->snapshots, store->flags[which][index]);
}

static uint16_t flags_of_newcomer(const dg__results *results, int which, uint32_t index)
{
    if (which != DG__OBJECT_TABLE)
        return which == DG__MATERIAL_TABLE ? DG_CHANGE_MATERIAL : 0;
    const dg__object_record *record = dg__object_record_in(results, index);
    if (record == NULL)
        return DG_CHANGE_TRANSFORM | DG_CHANGE_SLOT;
    bool has_instances = record->geometry.instances != NULL || record->shown[DG__INSTANCE_EXTENSION] != NULL;
    bool has_pose = record->shown[DG__POSE_EXTENSION] != NULL || record->shown[DG__SKIN_EXTENSION] != NULL;
    return DG_CHANGE_TRANSFORM | DG_CHANGE_SLOT | dg__geometry_changes((dg__geometry){0}, record->geometry) |
           (has_instances ? DG_CHANGE_INSTANCES : 0) | (has_pose ? DG_CHANGE_POSE : 0) |
           dg__data_change(record->shown[DG__DATA_EXTENSION]);
}

/* Brings the change list up to date for `indices`, as against `front`. */
static void list_changes(dg_snapshot *back, const dg__snapshot_table *front, int which, const dg__index_set *indices)
{
    dg__snapshot_table *table = &back->tables[which];
    dg__index_set_add_all(&table->changes.indices, indices);
    DG__EACH_INDEX (index, indices) {
        uint16_t flags = front->stale.flags[index], listed = table->changes.flags[index] & DG__LISTED_GONE;
        if (flags & DG_CHANGE_CREATED) {
            uint32_t old = index < front->count ? front->presence[index] : 0, now = table->presence[index];
            flags &= (uint16_t)~DG_CHANGE_CREATED;
            if (old != now)
                flags = DG_CHANGE_CREATED | flags_for(back, flags_of_newcomer(back->results, which, index)) |
                        (old == now + 1 ? DG_CHANGE_VISIBILITY : 0);
            if (old != now && dg__is_shown(old) && !listed) {
                table->gone[table->gone_count++] = (dg_object){index, old};
                listed = DG__LISTED_GONE;
            }
        }
        table->changes.flags[index] = flags | listed;
    }
}

/*
 * While the reader keeps one front, the other two snapshots take turns, and each only adds to the list that it has. So
 * a reader that falls behind does not make publishing dearer.
 */
static void relate(dg_snapshot *back, const dg_snapshot *front)
{
    const dg_snapshot *since = back->base == front->number ? back : front;
    for (int which = 0; which < DG__TABLE_COUNT; which++) {
        if (since == front)
            clear_changes(&back->tables[which]);
        if (since->tables[which].stale.indices.page_count != 0)
            list_changes(back, &front->tables[which], which, &since->tables[which].stale.indices);
    }
    if (since == front)
        dg__index_set_clear(&back->moved);
    dg__index_set_add_all(&back->moved, &since->stale_rows);
    back->base = front->number;
}

void dg__reader_deliver(dg_reader *reader, const dg__frame *frame)
{
    const dg__eval *eval = frame->eval;
    const dg__result_store *store = &eval->results;
    dg_snapshot *back = &reader->snapshots[reader->back];
    for (int which = 0; which < DG__TABLE_COUNT; which++) {
        if (store->changed[which].page_count != 0 || !reader->knows_scene)
            mark_stale(reader, store, which);
        back->tables[which].count = store->current->counts[which];
        back->tables[which].presence = store->current->presence[which];
        back->tables[which].vanished = store->vanished[which];
    }
    for (dg_snapshot *each = reader->snapshots; each < reader->snapshots + DG__LENGTH(reader->snapshots); each++) {
        dg__index_set_add_all(&each->stale_rows, &store->changed[DG__WORLDS]);
        if (!reader->knows_scene)
            dg__index_set_fill(&each->stale_rows, store->current->counts[DG__WORLDS]);
    }
    reader->knows_scene = true;
    dg__buffer_assign(&back->results, store->current);
    back->number = frame->number;
    back->tag = eval->tag;
    back->frame = eval->frame;
    back->shown = store->shown[DG__OBJECT_TABLE];
    dg__buffer_assign(&back->diagnostics, frame->diagnostics);

    /* This fails at most once: if the reader takes the middle snapshot, which then is the front to relate to. */
    uint32_t middle = atomic_load_explicit(&reader->middle, memory_order_acquire);
    do
        relate(back, front_of(reader, middle));
    while (!atomic_compare_exchange_strong_explicit(&reader->middle, &middle, reader->back | DG__FRESH,
                                                    memory_order_acq_rel, memory_order_acquire));
    for (int which = 0; which < DG__TABLE_COUNT; which++)
        clear_stale(&back->tables[which].stale);
    dg__index_set_clear(&back->stale_rows);
    reader->back = middle & ~DG__FRESH;
}
