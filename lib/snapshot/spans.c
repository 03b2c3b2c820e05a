/* What changed, in stretches that a renderer copies whole. */
#include "snapshot/reader.h"

static dg_status check(const dg_snapshot *snapshot, const void *result)
{
    return snapshot != NULL && result != NULL && (snapshot->flags & DG_READER_SPANS) ? DG_OK : DG_EINVAL;
}

uint32_t dg_snapshot_slot_count(const dg_snapshot *snapshot)
{
    return snapshot != NULL && snapshot->results != NULL ? snapshot->results->counts[DG__WORLDS] : 0;
}

dg_status dg_snapshot_slot(const dg_snapshot *snapshot, dg_object object, uint32_t *slot)
{
    const dg__object_record *record;
    DG__TRY(check(snapshot, slot));
    DG__TRY(dg__snapshot_find(snapshot, object, &record));
    *slot = snapshot->results->rows[object.index];
    return DG_OK;
}

dg_status dg_snapshot_next_matrices(const dg_snapshot *snapshot, uint32_t *cursor, dg_matrix_span *span)
{
    DG__TRY(check(snapshot, cursor));
    const dg__index_set *moved = &snapshot->moved;
    uint32_t place = *cursor;
    while (place < moved->page_count && moved->masks[moved->pages[place]] == 0)
        place++;
    if (snapshot->is_repeat || place >= moved->page_count)
        return DG_ERANGE;
    uint32_t page = moved->pages[place], first = page * DG__PAGE_SIZE + dg__lowest_bit(moved->masks[page]);
    /* Adjacent pages join one span: copying a few unchanged matrices costs less than one more span does. */
    for (place++; place < moved->page_count && moved->pages[place] == page + 1 && moved->masks[page + 1] != 0; place++)
        page++;
    uint32_t end = (page + 1) * DG__PAGE_SIZE - (uint32_t)__builtin_clzll(moved->masks[page]);
    dg_matrix_span found = {.first_slot = first, .count = end - first, .matrices = &snapshot->results->worlds[first]};
    DG__TRY(dg__write_sized(span, &found, sizeof found, DG__FIRST_SIZE(dg_matrix_span, matrices)));
    *cursor = place;
    return DG_OK;
}

dg_status dg_snapshot_next_palette(const dg_snapshot *snapshot, uint32_t *cursor, dg_palette_span *span)
{
    DG__TRY(check(snapshot, cursor));
    const dg__snapshot_table *table = &snapshot->tables[DG__OBJECT_TABLE];
    for (uint32_t number = *cursor; !snapshot->is_repeat && number < table->numbering.count; number++) {
        uint32_t object = dg__numbered(&table->numbering, &table->changes.indices, number);
        dg__deformation deformation =
            dg__deformation_of(snapshot->results, dg__object_record_in(snapshot->results, object));
        if (!(table->changes.flags[object] & DG_CHANGE_POSE) || deformation.matrices == NULL)
            continue;
        dg_palette_span found = {.object = {object, table->presence[object]},
                                 .joint_count = DG__BUFFER_COUNT(deformation.matrices),
                                 .joint_matrices = (const float *)deformation.matrices};
        DG__TRY(dg__write_sized(span, &found, sizeof found, DG__FIRST_SIZE(dg_palette_span, joint_matrices)));
        *cursor = number + 1;
        return DG_OK;
    }
    return DG_ERANGE;
}
