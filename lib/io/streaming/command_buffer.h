/* A queue of edits that one thread writes and then another plays. */
#ifndef DG_IO_STREAMING_COMMAND_BUFFER_H
#define DG_IO_STREAMING_COMMAND_BUFFER_H

#include "base/common.h"

/* Each says what it takes besides `item`. Items go by their numbers in the plan, where 0 is the scene, or none. */
enum {
    DG__OP_ADD,       /* other: the owner. Texts: list, type, name. */
    DG__OP_FIND,      /* the same in a managed list, with a path from the owner for the type if it has no name */
    DG__OP_VALUES,    /* other: their type. Text: property. Data: `count` numbers or records, `stride` bytes apart. */
    DG__OP_ENUM,      /* Texts: property, value. */
    DG__OP_TEXT,      /* the same */
    DG__OP_PATH,      /* the same, where the value goes on from the path of `other` */
    DG__OP_REFERENCE, /* other: the target. Text: property. */
    DG__OP_ESSENTIAL, /* the same, where the item cannot do without its target */
    DG__OP_GEOMETRY,  /* Data: `count` positions, the sizes of `other` faces, one unused number, and the corners. */
    DG__OP_HIDE,
    DG__OP_SHOW,
    DG__OP_ADOPT,   /* gives it the caller's parent */
    DG__OP_COLLECT, /* puts it in the caller's collection */
    DG__OP_NOTE,    /* Data: where in the model its handle goes. */
    DG__OP_WARN     /* count: the status, negated. Texts: place, cause. */
};

enum { DG__OP_TEXTS = 3 };

/* Its texts follow it, and then its data. */
typedef struct dg__op {
    struct dg__op *next;
    size_t data_offset;
    uint32_t kind, item, other, count, stride;
    /* A run is a series of edits that must share a step. Its first edit has the work of all, and the others 0. */
    uint32_t work;
} dg__op;

/* Start from zero. */
typedef struct dg__command_buffer {
    struct dg__command_buffer_block *first, *last;
    dg__op *next; /* to play, or NULL; the player moves it along */
    dg__op *newest;
} dg__command_buffer;

/* Appends a copy of `op` with zeroed data, which becomes `newest`. A NULL text is empty. */
dg_status dg__command_buffer_append(dg__command_buffer *buffer, dg__op op, const char *const texts[DG__OP_TEXTS],
                                    size_t data_bytes);
void dg__command_buffer_free(dg__command_buffer *buffer);

const char *dg__op_text(const dg__op *op, uint32_t index);

static inline void *dg__op_data(const dg__op *op)
{
    return (char *)op + op->data_offset;
}

#endif
