#include "eval/mail.h"

static uint32_t index_at(const dg__tray *tray, size_t letter_bytes, uint32_t place)
{
    uint32_t index;
    memcpy(&index, (const char *)tray->letters + place * letter_bytes, sizeof index);
    return index;
}

dg_status dg__tray_reserve(dg__heap *heap, dg__tray *tray, size_t letter_bytes, uint32_t more, uint32_t slots)
{
    if (more == 0)
        return DG_OK;
    size_t letters = DG__MIN((size_t)tray->count + more, (size_t)slots);
    if (letters * letter_bytes > dg__array_bytes(tray->letters))
        DG__TRY(dg__array_grow(heap, &tray->letters, letters, letter_bytes));
    if (tray->count == 0)
        return DG_OK;
    DG__TRY(DG__RESERVE(heap, tray->places, slots));
    for (; tray->placed < tray->count; tray->placed++)
        tray->places[index_at(tray, letter_bytes, tray->placed)] = tray->placed;
    return DG_OK;
}

void *dg__tray_place(dg__tray *tray, size_t letter_bytes, uint32_t index)
{
    /* `places` is never cleared, so an entry counts only if the letter that it names agrees. */
    uint32_t place = tray->placed == 0 ? 0 : tray->places[index];
    if (place < tray->placed && index_at(tray, letter_bytes, place) == index)
        return (char *)tray->letters + place * letter_bytes;
    return memset((char *)tray->letters + tray->count++ * letter_bytes, 0, letter_bytes);
}

void dg__item_post_release(dg__item_post *post)
{
    dg__buffer_release(post->entry.name);
    dg__buffer_release(post->entry.settings);
    dg__buffer_release(post->fresh);
}

void dg__unsent_patches_free(dg__heap *heap, dg__unsent_patches *unsent)
{
    dg__array_free(heap, &unsent->items);
    dg__array_free(heap, &unsent->stretches);
}

void dg__mailbox_clear(dg__mailbox *box)
{
    for (uint32_t i = 0; i < box->posts.count; i++)
        dg__buffer_release(((dg__post *)box->posts.letters)[i].label.name);
    for (uint32_t i = 0; i < box->items.count; i++)
        dg__item_post_release((dg__item_post *)box->items.letters + i);
    box->moves.count = box->posts.count = box->items.count = box->patch_count = 0;
    box->moves.placed = box->posts.placed = box->items.placed = 0;
}

void dg__mailbox_free(dg__heap *heap, dg__mailbox *box)
{
    dg__mailbox_clear(box);
    dg__array_free(heap, &box->patches);
    dg__tray *trays[] = {&box->moves, &box->posts, &box->items};
    for (uint32_t i = 0; i < DG__LENGTH(trays); i++) {
        dg__array_free(heap, &trays[i]->letters);
        dg__array_free(heap, &trays[i]->places);
    }
}
