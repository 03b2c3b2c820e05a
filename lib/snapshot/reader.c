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

static void free_table(dg__heap *heap, dg__snapshot_table *table)
{
    for (size_t i = 0; i < dg__array_bytes(table->records) / sizeof *table->records; i++)
        dg__buffer_release(table->records[i]);
    void *arrays[] = {&table->presence,      &table->worlds,        &table->records,     &table->changes.indices,
                      &table->changes.flags, &table->stale.indices, &table->stale.flags, &table->gone};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(heap, arrays[i]);
}

void dg__reader_release(dg_reader *reader)
{
    if (atomic_fetch_sub(&reader->holders, 1) != 1)
        return;
    dg__heap *heap = reader->heap;
    for (uint32_t i = 0; i < DG__LENGTH(reader->snapshots); i++) {
        for (int table = 0; table < DG__TABLE_COUNT; table++)
            free_table(heap, &reader->snapshots[i].tables[table]);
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

static void drop_empty_changes(dg__snapshot_table *table)
{
    dg__flag_list *changes = &table->changes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < changes->count; i++) {
        uint32_t index = changes->indices[i];
        changes->flags[index] &= dg__is_shown(table->presence[index]) ? (uint16_t) ~(DG__LISTED | DG__LISTED_GONE) : 0;
        changes->indices[kept] = index;
        kept += changes->flags[index] != 0;
    }
    changes->count = kept;
    kept = 0;
    for (uint32_t i = 0; i < table->gone_count; i++)
        if (table->presence[table->gone[i].index] != table->gone[i].serial)
            table->gone[kept++] = table->gone[i];
    table->gone_count = kept;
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
    for (int table = 0; is_fresh && table < DG__TABLE_COUNT; table++)
        drop_empty_changes(&snapshot->tables[table]);
    return snapshot;
}
