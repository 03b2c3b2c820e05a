/* Numbers the private scene's items, and appends edits to the plan. */
#include "io/streaming/import_planner.h"

#include <stdlib.h>

dg_status dg__vector_reserve(void *pointer, size_t *capacity, size_t each, size_t needed)
{
    char *array;
    if (needed <= *capacity)
        return DG_OK;
    memcpy(&array, pointer, sizeof array);
    if ((array = realloc(array, 2 * needed * each)) == NULL)
        return DG_ENOMEM;
    memset(array + *capacity * each, 0, (2 * needed - *capacity) * each);
    memcpy(pointer, &array, sizeof array);
    *capacity = 2 * needed;
    return DG_OK;
}

void dg__planner_free(dg__planner *self)
{
    free(self->originals.at);
    free(self->numbers[0].at);
    free(self->numbers[1].at);
    free(self->needs.at);
    free(self->postponed.at);
}

dg_status dg__planner_emit(dg__planner *self, bool starts_run, dg__op op, const char *const texts[DG__OP_TEXTS],
                           size_t data_bytes)
{
    uint32_t work = DG__MAX(op.work, 1U);
    op.work = 0;
    DG__TRY(dg__command_buffer_append(&self->plan->commands, op, texts != NULL ? texts : DG__TEXTS(NULL), data_bytes));
    if (starts_run)
        self->run = self->plan->commands.newest;
    work = DG__MIN(work, UINT32_MAX - self->run->work);
    self->run->work += work;
    self->plan->adding_work += work;
    return DG_OK;
}

uint32_t dg__planner_number(const dg__planner *self, dg_item item)
{
    uint32_t object = dg_item_object(item).index, index = object != 0 ? object : item.index;
    return index < self->numbers[object != 0].capacity ? self->numbers[object != 0].at[index] : 0;
}

dg_status dg__planner_register(dg__planner *self, dg_item item, const dg_list_info *list, uint32_t owner)
{
    uint32_t object = dg_item_object(item).index, index = object != 0 ? object : item.index;
    uint32_t number = (uint32_t)self->originals.count;
    DG__TRY(DG__VECTOR_RESERVE(self->originals, number + 1));
    DG__TRY(DG__VECTOR_RESERVE(self->numbers[object != 0], index + 1));
    dg__original *originals = self->originals.at;
    originals[number] = (dg__original){.item = item, .list = list, .top = owner != 0 ? originals[owner].top : number};
    originals[originals[number].top].weight++;
    originals[owner].managed += (list->flags & DG_LIST_MANAGED) != 0;
    self->numbers[object != 0].at[index] = number;
    self->originals.count++;
    return DG_OK;
}
