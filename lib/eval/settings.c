/* Structs of settings as buffers. Each ends with its type, which says what it holds. */
#include "eval/settings.h"

#include "base/table.h"

enum { MOST_PRIVATE_ARRAYS = 8 };

/* Lies between settings that have private arrays and their type. */
typedef struct private_arrays {
    const void *frozen;
    const void *arrays[MOST_PRIVATE_ARRAYS];
    uint64_t digests[MOST_PRIVATE_ARRAYS];
} private_arrays;

size_t dg_array_bytes(const void *array)
{
    return dg__buffer_bytes(array);
}

uint32_t dg__property_width(const dg_property_info *property)
{
    return property->type == DG_MATRIX ? (uint32_t)(sizeof(dg_matrix) / sizeof(float)) : DG__MAX(property->width, 1U);
}

size_t dg__property_value_bytes(const dg_property_info *property)
{
    switch (property->type) {
    case DG_BOOL:
        return sizeof(bool);
    case DG_TEXT:
        return sizeof(char *);
    case DG_REFERENCE:
        return sizeof(dg_item);
    case DG_RECORD:
        return property->record_size;
    default:
        return sizeof(float);
    }
}

size_t dg__row_bytes(const dg_property_info *row)
{
    return dg__property_is_buffer(row) ? sizeof(void *) : dg__property_width(row) * dg__property_value_bytes(row);
}

const dg_property_info *dg__property_at(const dg__type *type, uint32_t offset)
{
    for (const dg_property_info *property = type->properties; property->name != NULL; property++) {
        if ((property->flags & DG_PROPERTY_SWITCH) && offset == property->offset)
            return property;
        if (property->type == DG_FLOAT && !(property->flags & (DG_PROPERTY_ARRAY | DG_PROPERTY_ALIAS)) &&
            offset >= property->offset && offset < property->offset + dg__property_width(property) * sizeof(float))
            return property;
    }
    return NULL;
}

static void finish_settings(void *settings)
{
    const dg__type *type = dg__buffer_at(settings, (uint32_t)(dg__buffer_bytes(settings) - sizeof type));
    for (uint32_t i = 0; i < type->buffer_count; i++)
        dg__buffer_release(dg__buffer_at(settings, type->buffer_offsets[i]));
}

static private_arrays *private_arrays_at(const void *settings)
{
    return (private_arrays *)((const char *)settings + dg__buffer_bytes(settings) - sizeof(dg__type *)) - 1;
}

static void finish_private_settings(void *settings)
{
    dg__buffer_release(private_arrays_at(settings)->frozen);
    finish_settings(settings);
}

bool dg__has_private_arrays(const dg__type *type, const void *settings)
{
    return type->has_arrays && settings != NULL && dg__buffer_header_of(settings)->finish == finish_private_settings;
}

uint64_t *dg__private_digest(const dg__type *type, const void *settings, const void *array)
{
    for (int i = 0; array != NULL && dg__has_private_arrays(type, settings) && i < MOST_PRIVATE_ARRAYS; i++)
        if (private_arrays_at(settings)->arrays[i] == array)
            return &private_arrays_at(settings)->digests[i];
    return NULL;
}

static void *copy_settings(const dg__type *type, dg__heap *heap, const void *settings, bool is_private)
{
    size_t bytes = is_private ? (type->settings_size + 7) / 8 * 8 + sizeof(private_arrays) : type->settings_size;
    char *copy = dg__buffer_new(heap, bytes + sizeof type);
    if (copy == NULL)
        return NULL;
    memcpy(copy + bytes, &type, sizeof type);
    if (settings == NULL)
        return memset(copy, 0, type->settings_size);
    memcpy(copy, settings, type->settings_size);
    if (type->buffer_count == 0)
        return copy;
    dg__buffer_header_of(copy)->finish = is_private ? finish_private_settings : finish_settings;
    private_arrays *kept = is_private ? memset(private_arrays_at(copy), 0, sizeof *kept) : NULL;
    for (uint32_t i = 0, count = 0; i < type->buffer_count; i++) {
        const void *array = dg__buffer_retain(dg__buffer_at(copy, type->buffer_offsets[i]));
        if (kept == NULL || dg__private_digest(type, settings, array) == NULL)
            continue;
        kept->arrays[count] = array;
        kept->digests[count++] = *dg__private_digest(type, settings, array);
    }
    return copy;
}

void *dg__settings_copy(const dg__type *type, dg__heap *heap, const void *settings)
{
    return copy_settings(type, heap, settings, dg__has_private_arrays(type, settings));
}

uint64_t dg__array_digest(const void *array, size_t start, size_t bytes)
{
    uint64_t sum = 0;
    for (size_t at = start / 4 * 4, length = dg__buffer_bytes(array); at < start + bytes; at += 4) {
        uint32_t word = 0;
        if (DG__LIKELY(length - at >= 4))
            memcpy(&word, (const char *)array + at, 4);
        else
            memcpy(&word, (const char *)array + at, length - at);
        sum += dg__scramble((uint64_t)at << 30 | word);
    }
    return sum;
}

dg_status dg__make_private(const dg__type *type, dg__heap *heap, char **draft, uint32_t offset)
{
    char *copy = copy_settings(type, heap, *draft, true);
    if (copy == NULL)
        return DG_ENOMEM;
    dg__buffer_release(*draft);
    private_arrays *kept = private_arrays_at(*draft = copy);
    for (int i = 0; i < MOST_PRIVATE_ARRAYS; i++) {
        if (kept->arrays[i] != NULL)
            continue;
        kept->arrays[i] = dg__buffer_at(copy, offset);
        kept->digests[i] = dg__array_digest(kept->arrays[i], 0, dg__buffer_bytes(kept->arrays[i]));
        break;
    }
    return DG_OK;
}

const void *dg__settings_freeze(const dg__type *type, dg__heap *heap, const void *settings)
{
    if (!dg__has_private_arrays(type, settings))
        return settings;
    if (private_arrays_at(settings)->frozen != NULL)
        return private_arrays_at(settings)->frozen;
    char *copy = copy_settings(type, heap, settings, false);
    for (uint32_t i = 0; copy != NULL && i < type->buffer_count; i++) {
        const void *array = dg__buffer_at(settings, type->buffer_offsets[i]);
        if (dg__private_digest(type, settings, array) != NULL &&
            dg__buffer_replace(heap, copy + type->buffer_offsets[i], array, dg__buffer_bytes(array)) != DG_OK) {
            dg__buffer_release(copy);
            return NULL;
        }
    }
    return private_arrays_at(settings)->frozen = copy;
}

void dg__settings_thaw(const dg__type *type, const void *settings)
{
    if (dg__has_private_arrays(type, settings))
        dg__buffer_assign(&private_arrays_at(settings)->frozen, NULL);
}

static bool same_buffer(const dg__type *type, uint32_t offset, const void *a, const void *b)
{
    const void *x = dg__buffer_at(a, offset), *y = dg__buffer_at(b, offset);
    const uint64_t *of_x = dg__private_digest(type, a, x), *of_y = dg__private_digest(type, b, y);
    size_t bytes = dg__buffer_bytes(x);
    if (of_x == NULL && of_y == NULL)
        return dg__buffer_equal(x, y);
    return bytes == dg__buffer_bytes(y) && (of_x != NULL ? *of_x : dg__array_digest(x, 0, bytes)) ==
                                               (of_y != NULL ? *of_y : dg__array_digest(y, 0, bytes));
}

bool dg__same_row(const dg__type *type, const dg_property_info *row, const void *a, const void *b)
{
    if (dg__property_is_buffer(row))
        return same_buffer(type, row->offset, a, b);
    return dg__same_bits((const char *)a + row->offset, (const char *)b + row->offset, dg__row_bytes(row));
}

bool dg__settings_equal(const dg__type *type, const void *a, const void *b)
{
    uint32_t start = 0;
    for (uint32_t i = 0; i < type->buffer_count; i++) {
        uint32_t end = type->buffer_offsets[i];
        if (end >= start && !(dg__same_bits((const char *)a + start, (const char *)b + start, end - start) &&
                              same_buffer(type, end, a, b)))
            return false;
        start = end + (uint32_t)sizeof(void *);
    }
    return dg__same_bits((const char *)a + start, (const char *)b + start, type->settings_size - start);
}
