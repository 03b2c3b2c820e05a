/* Writes a frame into a reader's back snapshot, and hands it over. */
#include "snapshot/reader.h"

static dg_status reserve_list(dg__heap *heap, dg__flag_list *list, uint32_t count)
{
    DG__TRY(DG__RESERVE(heap, list->indices, count));
    return DG__RESERVE(heap, list->flags, count);
}

static dg_status reserve_sheet(dg_reader *reader, const dg__frame *frame, int which)
{
    const dg__ledger *ledger = &frame->eval->ledgers[which];
    dg__heap *heap = reader->heap;
    dg__sheet *back = &reader->snapshots[reader->back].sheets[which];
    uint64_t gone = 0;
    for (uint32_t i = 0; i < DG__LENGTH(reader->snapshots); i++) {
        dg__sheet *sheet = &reader->snapshots[i].sheets[which];
        DG__TRY(reserve_list(heap, &sheet->stale, ledger->count));
        if (sheet != back)
            gone = DG__MAX(gone, DG__MIN(ledger->vanished - sheet->vanished, (uint64_t)sheet->count));
    }
    DG__TRY(DG__RESERVE(heap, back->gone, gone));
    DG__TRY(reserve_list(heap, &back->changes, ledger->count));
    if (which == DG__OBJECT_SHEET)
        DG__TRY(DG__RESERVE(heap, back->worlds, ledger->count));
    if (frame->records[which] != NULL)
        DG__TRY(DG__RESERVE(heap, back->records, ledger->count));
    return DG__RESERVE(heap, back->presence, ledger->count);
}

dg_status dg__reader_reserve(dg_reader *reader, const dg__frame *frame)
{
    for (int which = 0; which < DG__SHEET_COUNT; which++)
        if (frame->eval->ledgers[which].count != 0)
            DG__TRY(reserve_sheet(reader, frame, which));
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
    const dg__ledger *ledger = &eval->ledgers[which];
    dg__flag_list list = *stale;
    for (uint32_t index = 1; is_everything && index < ledger->count; index++)
        if (ledger->presence[index] != 0)
            add_flags(&list, index, DG_CHANGE_CREATED);
    for (uint32_t i = 0; i < ledger->changed_count; i++)
        add_flags(&list, ledger->changed[i], ledger->flags[ledger->changed[i]]);
    for (uint32_t i = 0; which == DG__OBJECT_SHEET && i < eval->moved_count; i++)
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

static void refresh(dg__sheet *sheet, const dg__frame *frame, int which)
{
    const dg__ledger *ledger = &frame->eval->ledgers[which];
    const dg_matrix *worlds = frame->eval->worlds;
    /* Where most has changed, one straight copy beats picking. */
    if (which == DG__OBJECT_SHEET && sheet->stale.count > ledger->count / 2)
        memcpy(sheet->worlds, worlds, ledger->count * sizeof *worlds);
    else if (which == DG__OBJECT_SHEET)
        dg__copy_worlds(sheet->worlds, worlds, sheet->stale.indices, sheet->stale.count);
    for (uint32_t i = 0; i < sheet->stale.count; i++) {
        uint32_t index = sheet->stale.indices[i];
        if (sheet->stale.flags[index] == DG_CHANGE_TRANSFORM)
            continue;
        sheet->presence[index] = ledger->presence[index];
        if (sheet->records != NULL && frame->records[which] != NULL)
            dg__buffer_assign(&sheet->records[index], dg__record_at(frame->records[which], index));
    }
    sheet->count = ledger->count;
    sheet->vanished = ledger->vanished;
}

static uint16_t flags_of_newcomer(const dg__sheet *sheet, int which, uint32_t index)
{
    if (which != DG__OBJECT_SHEET)
        return which == DG__MATERIAL_SHEET ? DG_CHANGE_MATERIAL : 0;
    const dg__object_record *record = dg__record_at(sheet->records, index);
    if (record == NULL)
        return DG_CHANGE_TRANSFORM;
    bool has_instances = record->geometry.instances != NULL || record->shown[DG__INSTANCE_EXTENSION] != NULL;
    bool has_pose = record->shown[DG__POSE_EXTENSION] != NULL || record->shown[DG__SKIN_EXTENSION] != NULL;
    return DG_CHANGE_TRANSFORM |
           (record->geometry.mesh != NULL ? DG_CHANGE_POSITIONS | DG_CHANGE_TOPOLOGY | DG_CHANGE_MATERIAL : 0) |
           (has_instances ? DG_CHANGE_INSTANCES : 0) | (has_pose ? DG_CHANGE_POSE : 0);
}

/* Brings the change list up to date for `indices`, as against `front`. */
static void list_changes(dg__sheet *sheet, const dg__sheet *front, int which, const dg__flag_list *indices)
{
    dg__flag_list changes = sheet->changes;
    for (uint32_t i = 0; i < indices->count; i++) {
        uint32_t index = indices->indices[i];
        uint16_t flags = front->stale.flags[index], listed = changes.flags[index];
        if (flags & DG_CHANGE_CREATED) {
            uint32_t old = index < front->count ? front->presence[index] : 0, now = sheet->presence[index];
            flags &= (uint16_t)~DG_CHANGE_CREATED;
            if (old != now)
                flags = DG_CHANGE_CREATED | flags_of_newcomer(sheet, which, index) |
                        (old == now + 1 ? DG_CHANGE_VISIBILITY : 0);
            if (old != now && dg__is_shown(old) && !(listed & DG__LISTED_GONE)) {
                sheet->gone[sheet->gone_count++] = (dg_object){index, old};
                flags |= DG__LISTED_GONE;
            }
        }
        if (listed == 0)
            changes.indices[changes.count++] = index;
        changes.flags[index] = flags | DG__LISTED | (listed & DG__LISTED_GONE);
    }
    sheet->changes.count = changes.count;
}

/*
 * While the reader keeps one front, the other two snapshots take turns, and each only adds to the list that it has. So
 * a reader that falls behind does not make publishing dearer.
 */
static void relate(dg_snapshot *back, const dg_snapshot *front)
{
    for (int which = 0; which < DG__SHEET_COUNT; which++) {
        dg__sheet *sheet = &back->sheets[which];
        const dg__flag_list *indices = &sheet->stale;
        if (back->base != front->number) {
            clear(&sheet->changes);
            sheet->gone_count = 0;
            indices = &front->sheets[which].stale;
        }
        list_changes(sheet, &front->sheets[which], which, indices);
    }
    back->base = front->number;
}

void dg__reader_deliver(dg_reader *reader, const dg__frame *frame)
{
    const dg__eval *eval = frame->eval;
    dg_snapshot *back = &reader->snapshots[reader->back];
    for (int which = 0; which < DG__SHEET_COUNT; which++) {
        for (uint32_t i = 0; i < DG__LENGTH(reader->snapshots); i++)
            mark_stale(&reader->snapshots[i].sheets[which].stale, eval, which, !reader->knows_scene);
        refresh(&back->sheets[which], frame, which);
    }
    reader->knows_scene = true;
    back->number = frame->number;
    back->tag = eval->tag;
    back->frame = eval->frame;
    back->shown = eval->ledgers[DG__OBJECT_SHEET].shown;
    dg__buffer_assign(&back->diagnostics, frame->diagnostics);

    /* This fails at most once: if the reader takes the middle snapshot, which then is the front to relate to. */
    uint32_t middle = atomic_load_explicit(&reader->middle, memory_order_acquire);
    do
        relate(back, &reader->snapshots[0 + 1 + 2 - reader->back - (middle & ~DG__FRESH)]);
    while (!atomic_compare_exchange_strong_explicit(&reader->middle, &middle, reader->back | DG__FRESH,
                                                    memory_order_acq_rel, memory_order_acquire));
    for (int which = 0; which < DG__SHEET_COUNT; which++)
        clear(&back->sheets[which].stale);
    reader->back = middle & ~DG__FRESH;
}
