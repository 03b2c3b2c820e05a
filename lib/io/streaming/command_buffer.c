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

static dg__op *take_room(dg__command_buffer *command_buffer, size_t bytes)
{
    block *last = command_buffer->last;
    if (last == NULL || last->capacity - last->used < bytes) {
        size_t capacity = DG__MAX(bytes, (size_t)BLOCK_BYTES);
        if ((last = calloc(1, sizeof *last + capacity)) == NULL)
            return NULL;
        last->capacity = capacity;
        *(command_buffer->last != NULL ? &command_buffer->last->next : &command_buffer->first) = last;
        command_buffer->last = last;
        command_buffer->playing = command_buffer->first;
    }
    dg__op *room = (dg__op *)((char *)last->ops + last->used);
    last->used += bytes;
    return room;
}

dg__op *dg__command_buffer_append(dg__command_buffer *command_buffer, dg__op op, const char *const texts[DG__OP_TEXTS],
                                  size_t data_bytes)
{
    size_t lengths[DG__OP_TEXTS], text_bytes = 0;
    for (int i = 0; i < DG__OP_TEXTS; i++) {
        lengths[i] = texts[i] != NULL ? strlen(texts[i]) : 0;
        text_bytes += lengths[i] + 1;
    }
    op.data_offset = sizeof op + aligned(text_bytes);
    op.bytes = op.data_offset + aligned(data_bytes);
    dg__op *kept = take_room(command_buffer, op.bytes);
    if (kept == NULL)
        return NULL;
    *kept = op;
    char *text = (char *)(kept + 1);
    for (int i = 0; i < DG__OP_TEXTS; text += lengths[i++] + 1)
        if (texts[i] != NULL)
            memcpy(text, texts[i], lengths[i]);
    return kept;
}

const dg__op *dg__command_buffer_peek(const dg__command_buffer *command_buffer)
{
    return command_buffer->playing != NULL
               ? (const dg__op *)((const char *)command_buffer->playing->ops + command_buffer->played)
               : NULL;
}

void dg__command_buffer_advance(dg__command_buffer *command_buffer)
{
    command_buffer->played += dg__command_buffer_peek(command_buffer)->bytes;
    if (command_buffer->played == command_buffer->playing->used) {
        command_buffer->playing = command_buffer->playing->next;
        command_buffer->played = 0;
    }
}

void dg__command_buffer_free(dg__command_buffer *command_buffer)
{
    for (block *each = command_buffer->first, *next; each != NULL; each = next) {
        next = each->next;
        free(each);
    }
    *command_buffer = (dg__command_buffer){0};
}

const char *dg__op_text(const dg__op *op, uint32_t index)
{
    const char *text = (const char *)(op + 1);
    for (; index > 0; index--)
        text += strlen(text) + 1;
    return text;
}
