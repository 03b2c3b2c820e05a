/* Writes a frame into a reader's back snapshot, and hands it over. */
#include "snapshot/reader.h"

static dg_status reserve_list(dg__heap *heap, dg__flag_list *list, uint32_t count)
{
    DG__TRY(DG__RESERVE(heap, list->indices, count));
    return DG__RESERVE(heap, list->flags, count);
}

static dg_status reserve_table(dg_reader *reader, const dg__frame *frame, int which)
{
    const dg__change_set *change_set = &frame->eval->change_sets[which];
    dg__heap *heap = reader->heap;
    dg__snapshot_table *back = &reader->snapshots[reader->back].tables[which];
    uint64_t gone = 0;
    for (uint32_t i = 0; i < DG__LENGTH(reader->snapshots); i++) {
        dg__snapshot_table *table = &reader->snapshots[i].tables[which];
        DG__TRY(reserve_list(heap, &table->stale, change_set->count));
        if (table != back)
            gone = DG__MAX(gone, DG__MIN(change_set->vanished - table->vanished, (uint64_t)table->count));
    }
    DG__TRY(DG__RESERVE(heap, back->gone, gone));
    DG__TRY(reserve_list(heap, &back->changes, change_set->count));
    if (which == DG__OBJECT_TABLE)
        DG__TRY(DG__RESERVE(heap, back->worlds, change_set->count));
    if (frame->records[which] != NULL)
        DG__TRY(DG__RESERVE(heap, back->records, change_set->count));
    return DG__RESERVE(heap, back->presence, change_set->count);
}

dg_status dg__reader_reserve(dg_reader *reader, const dg__frame *frame)
{
    for (int which = 0; which < DG__TABLE_COUNT; which++)
        if (frame->eval->change_sets[which].count != 0)
            DG__TRY(reserve_table(reader, frame, which));
    return DG_OK;
}

static inline void add_flags(dg__flag_list *list, uint32_t index, uint16_t flags)
{
    if (list->flags[index] == 0)
        list->indices[list->count++] = index;
    list->flags[index] |= flags;
}

static void clear(dg__flag_list *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        list->flags[list->indices[i]] = 0;
    list->count = 0;
}

/* In a list of what is stale, DG_CHANGE_CREATED means that the presence may differ. */
static void mark_stale(dg__flag_list *stale, const dg__eval *eval, int which, bool is_everything)
{
    const dg__change_set *change_set = &eval->change_sets[which];
    dg__flag_list list = *stale;
    for (uint32_t index = 1; is_everything && index < change_set->count; index++)
        if (change_set->presence[index] != 0)
            add_flags(&list, index, DG_CHANGE_CREATED);
    for (uint32_t i = 0; i < change_set->changed_count; i++)
        add_flags(&list, change_set->changed[i], change_set->flags[change_set->changed[i]]);
    for (uint32_t i = 0; which == DG__OBJECT_TABLE && i < eval->moved_count; i++)
        add_flags(&list, eval->moved[i], DG_CHANGE_TRANSFORM);
    stale->count = list.count;
}

void dg__copy_worlds(dg_matrix *to, const dg_matrix *from, const uint32_t *objects, uint32_t count)
{
    enum { AHEAD = 24 };
    for (uint32_t i = 0; i < count; i++) {
        uint32_t later = objects[DG__MIN(i + AHEAD, count - 1)];
        __builtin_prefetch(&from[later].rows[1]);
        __builtin_prefetch(&to[later].rows[1], 1);
        to[objects[i]] = from[objects[i]];
    }
}

static void refresh(dg__snapshot_table *table, const dg__frame *frame, int which)
{
    const dg__change_set *change_set = &frame->eval->change_sets[which];
    const dg_matrix *worlds = frame->eval->worlds;
    /* Where most has changed, one straight copy beats picking. */
    if (which == DG__OBJECT_TABLE && table->stale.count > change_set->count / 2)
        memcpy(table->worlds, worlds, change_set->count * sizeof *worlds);
    else if (which == DG__OBJECT_TABLE)
        dg__copy_worlds(table->worlds, worlds, table->stale.indices, table->stale.count);
    for (uint32_t i = 0; i < table->stale.count; i++) {
        uint32_t index = table->stale.indices[i];
        if (table->stale.flags[index] == DG_CHANGE_TRANSFORM)
            continue;
        table->presence[index] = change_set->presence[index];
        if (table->records != NULL && frame->records[which] != NULL)
            dg__buffer_assign(&table->records[index], dg__record_at(frame->records[which], index));
    }
    table->count = change_set->count;
    table->vanished = change_set->vanished;
}

static uint16_t flags_of_newcomer(const dg__snapshot_table *table, int which, uint32_t index)
{
    if (which != DG__OBJECT_TABLE)
        return which == DG__MATERIAL_TABLE ? DG_CHANGE_MATERIAL : 0;
    const dg__object_record *record = dg__record_at(table->records, index);
    if (record == NULL)
        return DG_CHANGE_TRANSFORM;
    bool has_instances = record->geometry.instances != NULL || record->shown[DG__INSTANCE_EXTENSION] != NULL;
    bool has_pose = record->shown[DG__POSE_EXTENSION] != NULL || record->shown[DG__SKIN_EXTENSION] != NULL;
    return DG_CHANGE_TRANSFORM |
           (record->geometry.mesh != NULL ? DG_CHANGE_POSITIONS | DG_CHANGE_TOPOLOGY | DG_CHANGE_MATERIAL : 0) |
           (has_instances ? DG_CHANGE_INSTANCES : 0) | (has_pose ? DG_CHANGE_POSE : 0);
}

/* Brings the change list up to date for `indices`, as against `front`. */
static void list_changes(dg__snapshot_table *table, const dg__snapshot_table *front, int which,
                         const dg__flag_list *indices)
{
    dg__flag_list changes = table->changes;
    for (uint32_t i = 0; i < indices->count; i++) {
        uint32_t index = indices->indices[i];
        uint16_t flags = front->stale.flags[index], listed = changes.flags[index];
        if (flags & DG_CHANGE_CREATED) {
            uint32_t old = index < front->count ? front->presence[index] : 0, now = table->presence[index];
            flags &= (uint16_t)~DG_CHANGE_CREATED;
            if (old != now)
                flags = DG_CHANGE_CREATED | flags_of_newcomer(table, which, index) |
                        (old == now + 1 ? DG_CHANGE_VISIBILITY : 0);
            if (old != now && dg__is_shown(old) && !(listed & DG__LISTED_GONE)) {
                table->gone[table->gone_count++] = (dg_object){index, old};
                flags |= DG__LISTED_GONE;
            }
        }
        if (listed == 0)
            changes.indices[changes.count++] = index;
        changes.flags[index] = flags | DG__LISTED | (listed & DG__LISTED_GONE);
    }
    table->changes.count = changes.count;
}

/*
 * While the reader keeps one front, the other two snapshots take turns, and each only adds to the list that it has. So
 * a reader that falls behind does not make publishing dearer.
 */
static void relate(dg_snapshot *back, const dg_snapshot *front)
{
    for (int which = 0; which < DG__TABLE_COUNT; which++) {
        dg__snapshot_table *table = &back->tables[which];
        const dg__flag_list *indices = &table->stale;
        if (back->base != front->number) {
            clear(&table->changes);
            table->gone_count = 0;
            indices = &front->tables[which].stale;
        }
        list_changes(table, &front->tables[which], which, indices);
    }
    back->base = front->number;
}

void dg__reader_deliver(dg_reader *reader, const dg__frame *frame)
{
    const dg__eval *eval = frame->eval;
    dg_snapshot *back = &reader->snapshots[reader->back];
    for (int which = 0; which < DG__TABLE_COUNT; which++) {
        for (uint32_t i = 0; i < DG__LENGTH(reader->snapshots); i++)
            mark_stale(&reader->snapshots[i].tables[which].stale, eval, which, !reader->knows_scene);
        refresh(&back->tables[which], frame, which);
    }
    reader->knows_scene = true;
    back->number = frame->number;
    back->tag = eval->tag;
    back->frame = eval->frame;
    back->shown = eval->change_sets[DG__OBJECT_TABLE].shown;
    dg__buffer_assign(&back->diagnostics, frame->diagnostics);

    /* This fails at most once: if the reader takes the middle snapshot, which then is the front to relate to. */
    uint32_t middle = atomic_load_explicit(&reader->middle, memory_order_acquire);
    do
        relate(back, &reader->snapshots[0 + 1 + 2 - reader->back - (middle & ~DG__FRESH)]);
    while (!atomic_compare_exchange_strong_explicit(&reader->middle, &middle, reader->back | DG__FRESH,
                                                    memory_order_acq_rel, memory_order_acquire));
    for (int which = 0; which < DG__TABLE_COUNT; which++)
        clear(&back->tables[which].stale);
    reader->back = middle & ~DG__FRESH;
}
