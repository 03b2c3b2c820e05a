/*
 * Writes shapes as 32-bit words that hold no pointer or handle, and reads them back. What is read is not trusted. Scene
 * files keep these words, so their layout may only change along with a version that the caller writes before them.
 */
#ifndef DG_GEOMETRY_PACKING_H
#define DG_GEOMETRY_PACKING_H

#include "geometry/shape.h"

typedef struct dg__packer {
    uint32_t *words; /* NULL to only count them */
    uint64_t count;
    /* Optional. Without it, materials take no words. */
    void (*put_material)(struct dg__packer *packer, dg_material material);
} dg__packer;

void dg__pack_words(dg__packer *packer, const void *words, size_t count);
/* `text` may be NULL. */
void dg__pack_text(dg__packer *packer, const char *text);
/* The shape is settled, and so are its directions. The sources of its instances are left out. */
void dg__pack_shape(dg__packer *packer, const dg__shape *shape);

static inline void dg__pack_word(dg__packer *packer, uint32_t word)
{
    dg__pack_words(packer, &word, 1);
}

typedef struct dg__unpacker {
    const dg__context *context;
    const uint32_t *at, *end;
    const char *fault; /* what was wrong, after DG_EINVAL */
    dg_status (*take_material)(struct dg__unpacker *unpacker, dg_material *material);
} dg__unpacker;

/* These give DG_EINVAL for words that no packer writes, and DG_ELIMIT for geometry past the context's limit. */

/* Fails with `fault` unless the condition holds. */
static inline dg_status dg__unpack_expect(dg__unpacker *unpacker, bool holds, const char *fault)
{
    if (!holds)
        unpacker->fault = fault;
    return holds ? DG_OK : DG_EINVAL;
}

dg_status dg__unpack_words(dg__unpacker *unpacker, void *words, size_t count);
/* A count of things that follow, each of which takes a word at least. */
dg_status dg__unpack_count(dg__unpacker *unpacker, uint32_t *count);

/* What these two put in `*text` or `*shape`, which start empty, is the caller's to release even if they fail. */
dg_status dg__unpack_text(dg__unpacker *unpacker, const char **text);
dg_status dg__unpack_shape(dg__unpacker *unpacker, dg__shape *shape);

#endif
