#include "eval/transform_kernel.h"

#include "base/lanes_matrix.h"
#include "base/matrix.h"

void DG__KERNEL(dg__transform_page)(const dg__hierarchy *hierarchy, uint32_t page, uint64_t rows, uint32_t ahead)
{
    const dg__page *held = &hierarchy->pages[page];
    uint32_t first = page * DG__PAGE_SIZE;
    const dg_matrix *locals = &hierarchy->locals[first], *outside[DG__PAGE_SIZE];
    dg_matrix *worlds = &hierarchy->store->current->worlds[first];
    DG__EACH_BIT (place, 0, rows & held->tops & ~held->imported)
        outside[place] = &dg__identity;
    DG__EACH_BIT (place, 0, rows & held->imported)
        outside[place] = dg__row_world(hierarchy->store, hierarchy->links[held->links->incoming[place]].parent);
    size_t later = (size_t)ahead * DG__PAGE_SIZE;
    const dg_matrix *later_locals = &hierarchy->locals[later],
                    *later_worlds = &hierarchy->store->current->worlds[later];
    for (; rows != 0; rows &= rows - 1) {
        size_t place = dg__lowest_bit(rows), parent = held->parents[place];
        dg__fetch_line(&later_locals[place].rows[2][3]);
        dg__fetch_line(&later_worlds[place].rows[2][3]);
        const dg_matrix *above = parent < DG__PAGE_SIZE ? &worlds[parent] : outside[place];
        dg__rows_store(&worlds[place], dg__rows_multiply(dg__rows_load(above), &locals[place]));
    }
}

void DG__KERNEL(dg__transform_objects)(dg__hierarchy *hierarchy, const dg_batch *batch)
{
    dg__row_marks marks;
    dg__row_marks_begin(&marks, hierarchy, DG__CHANGED);
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t row = dg__row_of(hierarchy, batch->slots[i]);
        dg__rows above = dg__rows_load(dg__row_world(hierarchy->store, dg__row_parent(hierarchy, row)));
        dg__rows world = dg__rows_multiply(above, &hierarchy->locals[row]);
        batch->changed[i] = dg__rows_differ(world, dg__row_world(hierarchy->store, row));
        if (batch->changed[i])
            dg__rows_store(dg__row_marks_write(&marks, row), world);
    }
    dg__row_marks_end(&marks);
}
