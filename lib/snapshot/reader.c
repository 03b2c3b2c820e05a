/* A reader, as its consumer uses it. */
#include "snapshot/publisher.h"

dg_status dg_reader_create(dg_scene *scene, dg_reader **reader)
{
    return dg_reader_create_with(scene, NULL, reader);
}

dg_status dg_reader_create_with(dg_scene *scene, const dg_reader_options *options, dg_reader **reader)
{
    DG__REQUIRE(scene, reader);
    dg_reader_options ours;
    dg_status status = dg__read_sized(&ours, sizeof ours, options, DG__FIRST_SIZE(dg_reader_options, mesh_data));
    if (status != DG_OK)
        return DG__FAIL(scene, status, DG__SCENE, NULL,
                        "a reader's options have a wrong size, or a field that this release lacks");
    if (ours.mesh_data & ~(uint32_t)(DG_MESH_TRIANGLES | DG_MESH_NORMALS))
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL, "a reader asks for mesh data that this release lacks");
    dg_reader *made = dg__block_new(scene->heap, sizeof *made);
    if (made == NULL)
        return dg__explain(scene, DG_ENOMEM);
    made->heap = dg__heap_retain(scene->heap);
    for (uint32_t i = 0; i < DG__LENGTH(made->snapshots); i++)
        made->snapshots[i].mesh_data = ours.mesh_data;
    made->middle = 1;
    made->back = 2;
    made->holders = 2;
    made->next = atomic_load(&scene->publisher->new_readers);
    while (!atomic_compare_exchange_weak(&scene->publisher->new_readers, &made->next, made))
        continue;
    *reader = made;
    return DG_OK;
}

static void free_sheet(dg__heap *heap, dg__sheet *sheet)
{
    for (size_t i = 0; i < dg__array_bytes(sheet->records) / sizeof *sheet->records; i++)
        dg__buffer_release(sheet->records[i]);
    void *arrays[] = {&sheet->presence,      &sheet->worlds,        &sheet->records,     &sheet->changes.indices,
                      &sheet->changes.flags, &sheet->stale.indices, &sheet->stale.flags, &sheet->gone};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(heap, arrays[i]);
}

void dg__reader_release(dg_reader *reader)
{
    if (atomic_fetch_sub(&reader->holders, 1) != 1)
        return;
    dg__heap *heap = reader->heap;
    for (uint32_t i = 0; i < DG__LENGTH(reader->snapshots); i++) {
        for (int sheet = 0; sheet < DG__SHEET_COUNT; sheet++)
            free_sheet(heap, &reader->snapshots[i].sheets[sheet]);
        dg__buffer_release(reader->snapshots[i].diagnostics);
    }
    dg__block_free(heap, reader, sizeof *reader);
    dg__heap_release(heap);
}

void dg_reader_destroy(dg_reader *reader)
{
    if (reader != NULL)
        dg__reader_release(reader);
}

static void drop_empty_changes(dg__sheet *sheet)
{
    dg__flag_list *changes = &sheet->changes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < changes->count; i++) {
        uint32_t index = changes->indices[i];
        changes->flags[index] &= dg__is_shown(sheet->presence[index]) ? (uint16_t) ~(DG__LISTED | DG__LISTED_GONE) : 0;
        changes->indices[kept] = index;
        kept += changes->flags[index] != 0;
    }
    changes->count = kept;
    kept = 0;
    for (uint32_t i = 0; i < sheet->gone_count; i++)
        if (sheet->presence[sheet->gone[i].index] != sheet->gone[i].serial)
            sheet->gone[kept++] = sheet->gone[i];
    sheet->gone_count = kept;
}

const dg_snapshot *dg_reader_acquire(dg_reader *reader)
{
    static const dg_snapshot empty;
    if (reader == NULL)
        return &empty;
    bool is_fresh = (atomic_load_explicit(&reader->middle, memory_order_relaxed) & DG__FRESH) != 0;
    if (is_fresh)
        reader->front = atomic_exchange_explicit(&reader->middle, reader->front, memory_order_acq_rel) & ~DG__FRESH;
    dg_snapshot *snapshot = &reader->snapshots[reader->front];
    snapshot->is_repeat = !is_fresh;
    for (int sheet = 0; is_fresh && sheet < DG__SHEET_COUNT; sheet++)
        drop_empty_changes(&snapshot->sheets[sheet]);
    return snapshot;
}
