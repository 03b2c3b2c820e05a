/*
 * An item's settings are a counted buffer that never changes while it is shared, and so is each text or array in them.
 *
 * *Private arrays* are the exception, so that setting one element does not copy the rest. Once an element of a long
 * array has been set, the editing side keeps that array to itself, and writes it in place by steps of the journal. Each
 * write still makes new settings, which hold a digest of the array as it then was: older settings are compared by
 * that. The evaluating side and other items get a copy, from dg__settings_freeze.
 */
#ifndef DG_EVAL_SETTINGS_H
#define DG_EVAL_SETTINGS_H

#include "eval/class.h"

/* A copy that the caller may change until it is shared, or NULL. Replace buffers in it with dg__buffer_assign. */
void *dg__settings_copy(const dg__type *type, dg__heap *heap, const void *settings);
/* Compares texts and arrays by content. */
bool dg__settings_equal(const dg__type *type, const void *a, const void *b);
/* The same for one property. */
bool dg__same_row(const dg__type *type, const dg_property_info *row, const void *a, const void *b);

/* NULL unless `array` is private in these settings. */
uint64_t *dg__private_digest(const dg__type *type, const void *settings, const void *array);
/* The share of these bytes in an array's digest, which is a sum over its words. */
uint64_t dg__array_digest(const void *array, size_t start, size_t bytes);
/* For the new array at `offset` of a draft. This may move the draft. */
dg_status dg__make_private(const dg__type *type, dg__heap *heap, char **draft, uint32_t offset);
bool dg__has_private_arrays(const dg__type *type, const void *settings);
/* Equal settings that may be shared, or NULL for want of memory. `settings` holds them until dg__settings_thaw. */
const void *dg__settings_freeze(const dg__type *type, dg__heap *heap, const void *settings);
void dg__settings_thaw(const dg__type *type, const void *settings);

/* Values in one element. */
uint32_t dg__property_width(const dg_property_info *property);
size_t dg__property_value_bytes(const dg_property_info *property);
/* The bytes that a property takes in its settings. */
size_t dg__row_bytes(const dg_property_info *row);
/* The float property that holds `offset`, or NULL. */
const dg_property_info *dg__property_at(const dg__type *type, uint32_t offset);

static inline bool dg__property_is_buffer(const dg_property_info *property)
{
    return property->type == DG_TEXT || (property->flags & DG_PROPERTY_ARRAY) != 0;
}

static inline bool dg__property_has_range(const dg_property_info *property)
{
    return property->min != 0 || property->max != 0;
}

static inline const void *dg__buffer_at(const void *settings, uint32_t offset)
{
    const void *buffer;
    memcpy(&buffer, (const char *)settings + offset, sizeof buffer);
    return buffer;
}

static inline dg_item dg__reference_at(const void *settings, uint32_t offset)
{
    dg_item target;
    memcpy(&target, (const char *)settings + offset, sizeof target);
    return target;
}

/* The type's own settings, which follow those of its class. */
static inline const void *dg__own_settings(const dg__type *type, const void *settings)
{
    return (const char *)settings + type->own_offset;
}

#endif
