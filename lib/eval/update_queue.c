#include "eval/updates.h"

static uint32_t index_at(const dg__update_list *update_list, size_t update_bytes, uint32_t place)
{
    uint32_t index;
    memcpy(&index, (const char *)update_list->updates + place * update_bytes, sizeof index);
    return index;
}

dg_status dg__update_list_reserve(dg__heap *heap, dg__update_list *update_list, size_t update_bytes, uint32_t more,
                                  uint32_t slots)
{
    if (more == 0)
        return DG_OK;
    size_t updates = DG__MIN((size_t)update_list->count + more, (size_t)slots);
    if (updates * update_bytes > dg__array_bytes(update_list->updates))
        DG__TRY(dg__array_grow(heap, &update_list->updates, updates, update_bytes));
    if (update_list->count == 0)
        return DG_OK;
    DG__TRY(DG__RESERVE(heap, update_list->places, slots));
    for (; update_list->placed < update_list->count; update_list->placed++)
        update_list->places[index_at(update_list, update_bytes, update_list->placed)] = update_list->placed;
    return DG_OK;
}

void *dg__update_list_place(dg__update_list *update_list, size_t update_bytes, uint32_t index)
{
    /* `places` is never cleared, so an entry counts only if the update that it names agrees. */
    uint32_t place = update_list->placed == 0 ? 0 : update_list->places[index];
    if (place < update_list->placed && index_at(update_list, update_bytes, place) == index)
        return (char *)update_list->updates + place * update_bytes;
    return memset((char *)update_list->updates + update_list->count++ * update_bytes, 0, update_bytes);
}

void dg__object_update_release(dg__object_update *update)
{
    dg__buffer_release(update->label.name);
    dg__buffer_release(update->settings);
}

void dg__item_update_release(dg__item_update *update)
{
    dg__buffer_release(update->entry.name);
    dg__buffer_release(update->entry.settings);
    dg__buffer_release(update->fresh);
}

void dg__update_queue_clear(dg__heap *heap, dg__update_queue *queue)
{
    for (uint32_t i = 0; i < queue->objects.count; i++)
        dg__object_update_release((dg__object_update *)queue->objects.updates + i);
    for (uint32_t i = 0; i < queue->items.count; i++)
        dg__item_update_release((dg__item_update *)queue->items.updates + i);
    queue->transforms.count = queue->objects.count = queue->items.count = queue->float_count = 0;
    queue->transforms.placed = queue->objects.placed = queue->items.placed = 0;
    dg__array_drop_if_first_large(heap, &queue->objects.updates, &queue->objects.was_large);
    dg__array_drop_if_first_large(heap, &queue->items.updates, &queue->items.was_large);
}

void dg__update_queue_free(dg__heap *heap, dg__update_queue *queue)
{
    dg__update_queue_clear(heap, queue);
    dg__array_free(heap, &queue->floats);
    dg__update_list *update_lists[] = {&queue->transforms, &queue->objects, &queue->items};
    for (uint32_t i = 0; i < DG__LENGTH(update_lists); i++) {
        dg__array_free(heap, &update_lists[i]->updates);
        dg__array_free(heap, &update_lists[i]->places);
    }
}
