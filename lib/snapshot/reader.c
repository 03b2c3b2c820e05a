/* A reader, as its consumer uses it. */
#include "geometry/drawing.h"
#include "snapshot/publisher.h"

static void free_snapshot(dg__heap *heap, dg_snapshot *snapshot)
{
    for (dg__snapshot_table *table = snapshot->tables; table < snapshot->tables + DG__TABLE_COUNT; table++) {
        dg__index_set_free(heap, &table->changes.indices);
        dg__index_set_free(heap, &table->stale.indices);
        dg__numbering_free(heap, &table->numbering);
        dg__array_free(heap, &table->changes.flags);
        dg__array_free(heap, &table->stale.flags);
        dg__array_free(heap, &table->gone);
    }
    dg__index_set_free(heap, &snapshot->moved);
    dg__index_set_free(heap, &snapshot->stale_rows);
    dg__numbering_free(heap, &snapshot->moved_numbering);
    dg__buffer_release(snapshot->results);
    dg__buffer_release(snapshot->diagnostics);
}

static void destroy(dg__subscriber *subscriber)
{
    dg_reader *reader = (dg_reader *)subscriber;
    dg__heap *heap = reader->heap;
    for (uint32_t i = 0; i < DG__LENGTH(reader->snapshots); i++)
        free_snapshot(heap, &reader->snapshots[i]);
    dg__block_free(heap, reader, sizeof *reader);
    dg__heap_release(heap);
}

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
    if (ours.mesh_data & ~(uint32_t)(DG_MESH_TRIANGLES | DG_MESH_NORMALS | DG_MESH_TANGENTS | DG_MESH_EDGES |
                                     DG_MESH_ATTRIBUTES | DG_MESH_INDEXED))
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL, "a reader asks for mesh data that this release lacks");
    if ((ours.flags & ~(uint32_t)DG_READER_SPANS) != 0)
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL, "a reader has a flag that this release lacks");
    dg_reader *made = dg__block_new(scene->heap, sizeof *made);
    if (made == NULL)
        return dg__explain(scene, DG_ENOMEM);
    made->heap = dg__heap_retain(scene->heap);
    for (uint32_t i = 0; i < DG__LENGTH(made->snapshots); i++) {
        made->snapshots[i].mesh_data = dg__drawing_wanted(ours.mesh_data);
        made->snapshots[i].flags = ours.flags;
    }
    made->middle = 1;
    made->back = 2;
    made->subscriber.destroy = destroy;
    dg__subscribe(&scene->publisher->readers, &made->subscriber);
    *reader = made;
    return DG_OK;
}

void dg_reader_destroy(dg_reader *reader)
{
    if (reader != NULL)
        dg__subscriber_release(&reader->subscriber);
}

/* The flags of an object's entry. One that has other changes gets its move there, and not in a second entry. */
static uint16_t settle_move(dg_snapshot *snapshot, uint32_t object, uint16_t flags)
{
    bool takes_spans = (snapshot->flags & DG_READER_SPANS) != 0;
    uint32_t row = snapshot->results->rows[object];
    flags &= takes_spans ? UINT16_MAX : (uint16_t)~DG_CHANGE_SLOT;
    /* The renderer's buffer has no matrix for it yet, even if it was only hidden. */
    if (takes_spans && (flags & DG_CHANGE_CREATED))
        dg__index_set_add(&snapshot->moved, row);
    if (flags == 0 || !dg__index_set_has(&snapshot->moved, row))
        return flags;
    if (!takes_spans)
        snapshot->moved.masks[row / DG__PAGE_SIZE] &= ~dg__bit_of(row);
    return flags | DG_CHANGE_TRANSFORM;
}

static void drop_empty_changes(dg_snapshot *snapshot, int which)
{
    dg__snapshot_table *table = &snapshot->tables[which];
    dg__flag_set *changes = &table->changes;
    DG__EACH_INDEX (index, &changes->indices) {
        uint16_t flags = dg__is_shown(table->presence[index]) ? changes->flags[index] & ~DG__LISTED_GONE : 0;
        changes->flags[index] = which == DG__OBJECT_TABLE ? settle_move(snapshot, index, flags) : flags;
        if (changes->flags[index] == 0)
            changes->indices.masks[index / DG__PAGE_SIZE] &= ~dg__bit_of(index);
    }
    dg__number(&table->numbering, &changes->indices);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < table->gone_count; i++)
        if (table->presence[table->gone[i].index] != table->gone[i].serial)
            table->gone[kept++] = table->gone[i];
    table->gone_count = kept;
}

static void finish_changes(dg_snapshot *snapshot)
{
    dg__index_set *moved = &snapshot->moved;
    for (int which = 0; which < DG__TABLE_COUNT; which++)
        drop_empty_changes(snapshot, which);
    for (uint32_t i = 0; i < moved->page_count; i++)
        moved->masks[moved->pages[i]] &= snapshot->results->shown_rows[moved->pages[i]];
    if (!(snapshot->flags & DG_READER_SPANS))
        dg__number(&snapshot->moved_numbering, moved);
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
    if (is_fresh)
        finish_changes(snapshot);
    return snapshot;
}
