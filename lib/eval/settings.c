/* Structs of settings as buffers. Each ends with its type, which says what it holds. */
#include "eval/class.h"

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

static bool holds_buffer(const dg_property_info *property)
{
    return dg__property_is_buffer(property) && !(property->flags & DG_PROPERTY_ALIAS);
}

static void finish_settings(void *settings)
{
    const dg__type *type = dg__buffer_at(settings, (uint32_t)(dg__buffer_bytes(settings) - sizeof type));
    for (const dg_property_info *property = type->properties; property->name != NULL; property++)
        if (holds_buffer(property))
            dg__buffer_release(dg__buffer_at(settings, property->offset));
}

void *dg__settings_copy(const dg__type *type, dg__heap *heap, const void *settings)
{
    char *copy = dg__buffer_new(heap, type->settings_size + sizeof type);
    if (copy == NULL)
        return NULL;
    memcpy(copy + type->settings_size, &type, sizeof type);
    if (settings == NULL)
        return memset(copy, 0, type->settings_size);
    memcpy(copy, settings, type->settings_size);
    if (type->holds_buffers) {
        dg__buffer_header_of(copy)->finish = finish_settings;
        for (const dg_property_info *property = type->properties; property->name != NULL; property++)
            if (holds_buffer(property))
                dg__buffer_retain(dg__buffer_at(copy, property->offset));
    }
    return copy;
}

bool dg__settings_equal(const dg__type *type, const void *a, const void *b)
{
    if (!type->holds_buffers)
        return dg__same_bits(a, b, type->settings_size);
    /* Compares the stretches between the buffers' pointers, lowest first. */
    for (uint32_t start = 0;;) {
        uint32_t end = type->settings_size;
        for (const dg_property_info *property = type->properties; property->name != NULL; property++)
            if (holds_buffer(property) && property->offset >= start)
                end = DG__MIN(end, property->offset);
        if (!dg__same_bits((const char *)a + start, (const char *)b + start, end - start))
            return false;
        if (end == type->settings_size)
            return true;
        if (!dg__buffer_equal(dg__buffer_at(a, end), dg__buffer_at(b, end)))
            return false;
        start = end + (uint32_t)sizeof(void *);
    }
}
