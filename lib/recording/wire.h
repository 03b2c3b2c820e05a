/* The bytes of a recording. doc/formats.md gives the format. */
#ifndef DG_RECORDING_WIRE_H
#define DG_RECORDING_WIRE_H

#include "eval/settings.h"

#define DG__RECORDING_MAGIC "\211DGREC\r\n"

/* The versions are laid out alike. They differ in the last bits of the results that their hashes were taken of. */
enum { DG__RECORDING_VERSION = 2, DG__MAGIC_BYTES = 8 };
/* The headers of the file and of a frame. Each is four 64-bit numbers. */
enum { DG__FILE_HEAD_BYTES = 32, DG__FRAME_HEAD_BYTES = 32 };

/* What an item's entry holds. */
enum { DG__WIRE_GONE = 1, DG__WIRE_NEW = 2, DG__WIRE_LAST = 4, DG__WIRE_RENAMED = 8 };
/* An object's flags. */
enum { DG__WIRE_HIDDEN = 1, DG__WIRE_WORLD_SPACE = 2, DG__WIRE_POOLED = 4, DG__WIRE_IDLE = 8 };

/* Start with {.heap = heap}. Running out of memory sets `failed`, and later additions do nothing. */
typedef struct dg__bytes {
    dg__heap *heap;
    uint8_t *data; /* an array */
    size_t length;
    bool failed;
} dg__bytes;

/* Gives the place of `count` more bytes, or NULL. */
uint8_t *dg__bytes_extend(dg__bytes *bytes, size_t count);
void dg__put_bytes(dg__bytes *bytes, const void *data, size_t count);
void dg__put_number(dg__bytes *bytes, uint64_t number);
/* Floats or integers of 32 bits. */
void dg__put_words(dg__bytes *bytes, const void *words, size_t count);
/* NULL is the empty text. */
void dg__put_text(dg__bytes *bytes, const char *text);

/* Reading past the end, or anything malformed, sets `failed`. Every read then gives zeros. */
typedef struct dg__cursor {
    const uint8_t *at, *end;
    bool failed;
} dg__cursor;

uint64_t dg__take_number(dg__cursor *cursor, uint64_t max);
/* Leaves `words` alone if it fails. */
void dg__take_words(dg__cursor *cursor, void *words, size_t count);
/* Replaces the buffer at `holder` with the text, or with NULL for an empty one. Fails only for want of memory. */
dg_status dg__take_text(dg__cursor *cursor, dg__heap *heap, void *holder);

static inline uint64_t dg__load_64(const uint8_t *at)
{
    uint64_t number;
    memcpy(&number, at, sizeof number);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? number : __builtin_bswap64(number);
}

static inline void dg__store_64(uint8_t *at, uint64_t number)
{
    number = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? number : __builtin_bswap64(number);
    memcpy(at, &number, sizeof number);
}

/* The file format fixes this hash, unlike those of base/table.h. Changing one number always changes the result. */
static inline uint64_t dg__mix_number(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * UINT64_C(0x9E3779B97F4A7C15);
    return (hash ^ hash >> 32) + 1;
}

uint64_t dg__mix_bytes(uint64_t hash, const void *data, size_t count);
/* The same for values of 32 bits, whatever the machine's byte order. */
uint64_t dg__mix_words(uint64_t hash, const void *words, size_t count);

/* The last number of a head, from the three before it. */
static inline uint64_t dg__head_check(const uint8_t *head)
{
    return dg__mix_bytes(0, head, 3 * sizeof(uint64_t));
}

/* Whether a recording holds this row. Hidden rows are derived on replay, except the item at which a path starts. */
static inline bool dg__is_recorded(const dg__type *type, const dg_property_info *row)
{
    if (row->flags & DG__PROPERTY_HIDDEN)
        return type->class_->parse_text != NULL && row->type == DG_REFERENCE;
    return !(row->flags & DG_PROPERTY_ALIAS);
}

/* For a class with `parse_text`: the item from which its path is spelled. */
dg_item dg__path_source(const dg__type *type, const void *settings);

#endif
