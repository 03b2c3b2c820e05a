#include "io/streaming/import_tape.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 64 * 1024 };

typedef struct dg__tape_block {
    struct dg__tape_block *next;
    size_t used, capacity;
    max_align_t ops[];
} block;

static size_t aligned(size_t bytes)
{
    return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

static dg__op *take_room(dg__tape *tape, size_t bytes)
{
    block *last = tape->last;
    if (last == NULL || last->capacity - last->used < bytes) {
        size_t capacity = DG__MAX(bytes, (size_t)BLOCK_BYTES);
        if ((last = calloc(1, sizeof *last + capacity)) == NULL)
            return NULL;
        last->capacity = capacity;
        *(tape->last != NULL ? &tape->last->next : &tape->first) = last;
        tape->last = last;
        tape->playing = tape->first;
    }
    dg__op *room = (dg__op *)((char *)last->ops + last->used);
    last->used += bytes;
    return room;
}

dg__op *dg__tape_append(dg__tape *tape, dg__op op, const char *const texts[DG__OP_TEXTS], size_t data_bytes)
{
    size_t lengths[DG__OP_TEXTS], text_bytes = 0;
    for (int i = 0; i < DG__OP_TEXTS; i++) {
        lengths[i] = texts[i] != NULL ? strlen(texts[i]) : 0;
        text_bytes += lengths[i] + 1;
    }
    op.data_offset = sizeof op + aligned(text_bytes);
    op.bytes = op.data_offset + aligned(data_bytes);
    dg__op *kept = take_room(tape, op.bytes);
    if (kept == NULL)
        return NULL;
    *kept = op;
    char *text = (char *)(kept + 1);
    for (int i = 0; i < DG__OP_TEXTS; text += lengths[i++] + 1)
        if (texts[i] != NULL)
            memcpy(text, texts[i], lengths[i]);
    return kept;
}

const dg__op *dg__tape_peek(const dg__tape *tape)
{
    return tape->playing != NULL ? (const dg__op *)((const char *)tape->playing->ops + tape->played) : NULL;
}

void dg__tape_advance(dg__tape *tape)
{
    tape->played += dg__tape_peek(tape)->bytes;
    if (tape->played == tape->playing->used) {
        tape->playing = tape->playing->next;
        tape->played = 0;
    }
}

void dg__tape_free(dg__tape *tape)
{
    for (block *each = tape->first, *next; each != NULL; each = next) {
        next = each->next;
        free(each);
    }
    *tape = (dg__tape){0};
}

const char *dg__op_text(const dg__op *op, uint32_t index)
{
    const char *text = (const char *)(op + 1);
    for (; index > 0; index--)
        text += strlen(text) + 1;
    return text;
}
