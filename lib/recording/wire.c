#include "recording/wire.h"

enum { MORE = 0x80, DIGIT_BITS = 7, MAX_DIGITS = 10 };

uint8_t *dg__bytes_extend(dg__bytes *bytes, size_t count)
{
    bytes->failed = bytes->failed || DG__RESERVE(bytes->heap, bytes->data, bytes->length + count + 1) != DG_OK;
    if (bytes->failed)
        return NULL;
    bytes->length += count;
    return bytes->data + bytes->length - count;
}

void dg__put_bytes(dg__bytes *bytes, const void *data, size_t count)
{
    uint8_t *at = dg__bytes_extend(bytes, count);
    if (at != NULL && count != 0)
        memcpy(at, data, count);
}

void dg__put_number(dg__bytes *bytes, uint64_t number)
{
    uint8_t *at = dg__bytes_extend(bytes, MAX_DIGITS);
    if (at == NULL)
        return;
    for (; number >= MORE; number >>= DIGIT_BITS)
        *at++ = (uint8_t)(number | MORE);
    *at++ = (uint8_t)number;
    bytes->length = (size_t)(at - bytes->data);
}

/* Between the machine's byte order and the file's, either way. */
static void copy_words(void *to, const void *from, size_t count)
{
    const size_t flip = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0 : sizeof(uint32_t) - 1;
    if (flip == 0 && count != 0)
        memcpy(to, from, count * sizeof(uint32_t));
    for (size_t i = 0; flip != 0 && i < count * sizeof(uint32_t); i++)
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[i ^ flip];
}

void dg__put_words(dg__bytes *bytes, const void *words, size_t count)
{
    uint8_t *at = dg__bytes_extend(bytes, count * sizeof(uint32_t));
    if (at != NULL)
        copy_words(at, words, count);
}

void dg__put_text(dg__bytes *bytes, const char *text)
{
    size_t length = text != NULL ? strlen(text) : 0;
    dg__put_number(bytes, length);
    dg__put_bytes(bytes, text, length);
}

/* NULL if there are not that many. */
static const uint8_t *take_bytes(dg__cursor *cursor, uint64_t count)
{
    cursor->failed |= count > (size_t)(cursor->end - cursor->at);
    if (cursor->failed)
        return NULL;
    cursor->at += count;
    return cursor->at - count;
}

uint64_t dg__take_number(dg__cursor *cursor, uint64_t max)
{
    uint64_t number = 0;
    const uint8_t *digit;
    for (uint32_t i = 0; i < MAX_DIGITS && (digit = take_bytes(cursor, 1)) != NULL; i++) {
        number |= (uint64_t)(*digit & ~MORE) << i * DIGIT_BITS;
        if (*digit < MORE && number <= max)
            return number;
    }
    cursor->failed = true;
    return 0;
}

void dg__take_words(dg__cursor *cursor, void *words, size_t count)
{
    const uint8_t *at = take_bytes(cursor, (uint64_t)count * sizeof(uint32_t));
    if (at != NULL)
        copy_words(words, at, count);
}

dg_status dg__take_text(dg__cursor *cursor, dg__heap *heap, void *holder)
{
    size_t length = dg__take_number(cursor, INT32_MAX);
    const uint8_t *at = take_bytes(cursor, length);
    dg__buffer_assign(holder, NULL);
    if (at == NULL || length == 0)
        return DG_OK;
    DG__TRY(dg__buffer_replace(heap, holder, NULL, length + 1));
    char *text = memcpy((char *)dg__buffer_at(holder, 0), at, length);
    cursor->failed = strlen(text) != length || !dg__is_utf8(text);
    return DG_OK;
}

uint64_t dg__mix_bytes(uint64_t hash, const void *data, size_t count)
{
    const uint8_t *at = data;
    uint8_t last[sizeof(uint64_t)] = {0};
    for (hash = dg__mix_number(hash, count); count >= sizeof last; count -= sizeof last, at += sizeof last)
        hash = dg__mix_number(hash, dg__load_64(at));
    if (count == 0)
        return hash;
    memcpy(last, at, count);
    return dg__mix_number(hash, dg__load_64(last));
}

uint64_t dg__mix_words(uint64_t hash, const void *words, size_t count)
{
    hash = dg__mix_number(hash, count * sizeof(uint32_t));
    uint32_t pair[2];
    for (size_t i = 0; i + 1 < count; i += 2) {
        memcpy(pair, (const uint32_t *)words + i, sizeof pair);
        hash = dg__mix_number(hash, pair[0] | (uint64_t)pair[1] << 32);
    }
    if (count % 2 == 0)
        return hash;
    memcpy(pair, (const uint32_t *)words + count - 1, sizeof *pair);
    return dg__mix_number(hash, pair[0]);
}

dg_item dg__path_source(const dg__type *type, const void *settings)
{
    for (uint32_t i = type->visible_count; i < type->property_count; i++)
        if (type->properties[i].type == DG_REFERENCE)
            return dg__reference_at(settings, type->properties[i].offset);
    return (dg_item){0, 0};
}
