/*
 * Parsed JSON, packed into one block that is about as large as the text. A value is the address of its first byte, and
 * the values of an array or an object follow its header, each of an object's after its key. NULL stands for a missing
 * value: it has no kind, no members and the number 0.
 */
#ifndef DG_IO_JSON_DOCUMENT_H
#define DG_IO_JSON_DOCUMENT_H

#include "base/common.h"

typedef enum dg__json_kind {
    DG__JSON_MISSING,
    DG__JSON_NULL,
    DG__JSON_FALSE,
    DG__JSON_TRUE,
    DG__JSON_NUMBER,
    DG__JSON_TEXT,
    DG__JSON_ARRAY,
    DG__JSON_OBJECT
} dg__json_kind;

/*
 * A number is followed by an int32_t that is to be divided by 10 to the power `form`, or by a double if it is wide.
 * Text, an array or an object is followed by its size in bytes and its count of members: one byte each, or four if it
 * is wide. A wide array ends with the offset of every DG__JSON_STRIDEth element.
 */
typedef struct dg__json {
    uint8_t tag; /* form << 3 | kind */
} dg__json;

enum { DG__JSON_WIDE = 31, DG__JSON_MAX_PLACES = 22, DG__JSON_STRIDE = 16 };
enum { DG__JSON_HEADER = 1 + 2, DG__JSON_WIDE_HEADER = 1 + 2 * sizeof(uint32_t) };

extern const double dg__powers_of_ten[DG__JSON_MAX_PLACES + 1];

static inline dg__json_kind dg__json_kind_of(const dg__json *json)
{
    return json != NULL ? json->tag & 7 : DG__JSON_MISSING;
}

#define DG__JSON_IS(json, kind) (dg__json_kind_of(json) == DG__JSON_##kind)

static inline uint32_t dg__json_word(const dg__json *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static inline bool dg__json_is_wide(const dg__json *json)
{
    return json->tag >> 3 == DG__JSON_WIDE;
}

/* What follows the header of text, an array or an object. */
static inline const dg__json *dg__json_first(const dg__json *json)
{
    return json + (dg__json_is_wide(json) ? DG__JSON_WIDE_HEADER : DG__JSON_HEADER);
}

static inline const dg__json *dg__json_next(const dg__json *json)
{
    if ((json->tag & 7) >= DG__JSON_TEXT)
        return dg__json_first(json) + (dg__json_is_wide(json) ? dg__json_word(json + 1) : json[1].tag);
    return json + 1 + (!DG__JSON_IS(json, NUMBER) ? 0 : dg__json_is_wide(json) ? sizeof(double) : sizeof(int32_t));
}

/* 0 unless it is of that kind. */
static inline uint32_t dg__json_count(const dg__json *json, dg__json_kind kind)
{
    if (json == NULL || dg__json_kind_of(json) != kind)
        return 0;
    return dg__json_is_wide(json) ? dg__json_word(json + 1 + sizeof(uint32_t)) : json[2].tag;
}

static inline uint32_t dg__json_length(const dg__json *array)
{
    return dg__json_count(array, DG__JSON_ARRAY);
}

/* NULL unless it is text. */
static inline const char *dg__json_text(const dg__json *json)
{
    return DG__JSON_IS(json, TEXT) ? (const char *)dg__json_first(json) : NULL;
}

static inline double dg__json_number(const dg__json *json)
{
    double number = 0;
    if (DG__JSON_IS(json, NUMBER) && dg__json_is_wide(json))
        memcpy(&number, json + 1, sizeof number);
    else if (DG__JSON_IS(json, NUMBER))
        number = (int32_t)dg__json_word(json + 1) / dg__powers_of_ten[json->tag >> 3];
    return number;
}

/* json.c. These give NULL if there is none. The first takes constant time, and the second searches. */
const dg__json *dg__json_at(const dg__json *array, size_t index);
const dg__json *dg__json_get(const dg__json *object, const char *key);

/* A place in a walk of the members of an array or an object. */
typedef struct dg__json_member {
    const dg__json *value;
    const char *key;
    uint32_t index;
} dg__json_member;

static inline bool dg__json_advance(const dg__json *whole, dg__json_kind kind, dg__json_member *member)
{
    if (member->index >= dg__json_count(whole, kind))
        return false;
    member->value = member->value == NULL ? dg__json_first(whole) : dg__json_next(member->value);
    if (kind == DG__JSON_OBJECT) {
        member->key = (const char *)dg__json_first(member->value);
        member->value = dg__json_next(member->value);
    }
    return true;
}

/* `kind` is ARRAY or OBJECT. A value of another kind has no members. */
#define DG__JSON_EACH(member, kind, whole)                                                                             \
    for (dg__json_member member = {0}; dg__json_advance(whole, DG__JSON_##kind, &(member)); (member).index++)

#endif
