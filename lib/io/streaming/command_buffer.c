#include "io/streaming/command_buffer.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 64 * 1024 };

typedef struct dg__command_buffer_block {
    struct dg__command_buffer_block *next;
    size_t used, capacity;
    max_align_t ops[];
} block;

static size_t aligned(size_t bytes)
{
    return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

static dg__op *take_room(dg__command_buffer *buffer, size_t bytes)
{
    block *last = buffer->last;
    if (last == NULL || last->capacity - last->used < bytes) {
        size_t capacity = DG__MAX(bytes, (size_t)BLOCK_BYTES);
        if ((last = calloc(1, sizeof *last + capacity)) == NULL)
            return NULL;
        last->capacity = capacity;
        *(buffer->last != NULL ? &buffer->last->next : &buffer->first) = last;
        buffer->last = last;
    }
    dg__op *room = (dg__op *)((char *)last->ops + last->used);
    last->used += bytes;
    return room;
}

dg_status dg__command_buffer_append(dg__command_buffer *buffer, dg__op op, const char *const texts[DG__OP_TEXTS],
                                    size_t data_bytes)
{
    size_t lengths[DG__OP_TEXTS], text_bytes = 0;
    for (int i = 0; i < DG__OP_TEXTS; i++) {
        lengths[i] = texts[i] != NULL ? strlen(texts[i]) : 0;
        text_bytes += lengths[i] + 1;
    }
    op.data_offset = sizeof op + aligned(text_bytes);
    dg__op *kept = take_room(buffer, op.data_offset + aligned(data_bytes));
    if (kept == NULL)
        return DG_ENOMEM;
    *kept = op;
    *(buffer->newest != NULL ? &buffer->newest->next : &buffer->next) = kept;
    buffer->newest = kept;
    char *text = (char *)(kept + 1);
    for (int i = 0; i < DG__OP_TEXTS; text += lengths[i++] + 1)
        if (texts[i] != NULL)
            memcpy(text, texts[i], lengths[i]);
    return DG_OK;
}

void dg__command_buffer_free(dg__command_buffer *buffer)
{
    for (block *each = buffer->first, *next; each != NULL; each = next) {
        next = each->next;
        free(each);
    }
    *buffer = (dg__command_buffer){0};
}

const char *dg__op_text(const dg__op *op, uint32_t index)
{
    const char *text = (const char *)(op + 1);
    for (; index > 0; index--)
        text += strlen(text) + 1;
    return text;
}
