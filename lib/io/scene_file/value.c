#include "io/scene_file/value.h"

#include "io/scene_file/identity.h"

#include <stdio.h>
#include <stdlib.h>

const char *dg__io_list_names(const char *const *names, const char *separator, char *text, size_t size)
{
    size_t used = 0;
    text[0] = '\0';
    for (size_t i = 0; names != NULL && names[i] != NULL && used < size; i++)
        used += (size_t)snprintf(text + used, size - used, "%s%s", i > 0 ? separator : "", names[i]);
    return text;
}

static dg_status read_enum(dg__io *io, const dg__io_at *at, const dg_property_info *property, const dg__json *json,
                           int32_t *value)
{
    DG__TRY(dg__io_expect(io, at, json, DG__JSON_IS(json, TEXT), "text"));
    for (*value = 0; property->options[*value] != NULL; ++*value)
        if (strcmp(property->options[*value], dg__json_text(json)) == 0)
            return DG_OK;
    char known[512];
    return DG__IO_FAIL(io, DG_ENOTFOUND, at, "'%s' is not one of %s", dg__json_text(json),
                       dg__io_list_names(property->options, ", ", known, sizeof known));
}

/* A value takes four bytes, which is also how the setters take a bool. Only a bool in a record takes one. */
static dg_status read_scalar(dg__io *io, const dg__io_at *at, const dg_property_info *property, const dg__json *json,
                             void *value, size_t bytes)
{
    bool flag;
    switch (property->type) {
    case DG_INT:
        return dg__io_int(io, at, json, INT32_MIN, INT32_MAX, value);
    case DG_ENUM:
        return read_enum(io, at, property, json, value);
    case DG_BOOL:
        DG__TRY(dg__io_bool(io, at, json, &flag));
        if (bytes == sizeof flag)
            *(bool *)value = flag;
        else
            *(int32_t *)value = flag;
        return DG_OK;
    default:
        return dg__io_float(io, at, json, value);
    }
}

static dg_status read_matrix(dg__io *io, const dg__io_at *at, const dg__json *json, float *values)
{
    float last[4];
    DG__TRY(dg__io_expect_length(io, at, json, 4, "rows"));
    for (size_t row = 0; row < 4; row++)
        DG__TRY(dg__io_floats(io, DG__AT_INDEX(at, row), dg__json_at(json, row), row < 3 ? &values[4 * row] : last, 4));
    if (last[0] != 0 || last[1] != 0 || last[2] != 0 || last[3] != 1)
        return DG__IO_FAIL(io, DG_EINVAL, DG__AT_INDEX(at, 3),
                           "the last row must be [0, 0, 0, 1]; the translation goes in the last column");
    return DG_OK;
}

/* Reads a scalar, a vector or a matrix, as `width` scalars of `bytes` each. */
static dg_status read_element(dg__io *io, const dg__io_at *at, const dg_property_info *property, uint32_t width,
                              const dg__json *json, char *values, size_t bytes)
{
    if (width == 1)
        return read_scalar(io, at, property, json, values, bytes);
    if (property->type == DG_MATRIX)
        return read_matrix(io, at, json, (float *)values);
    DG__TRY(dg__io_expect_length(io, at, json, width, property->type == DG_BOOL ? "booleans" : "numbers"));
    DG__JSON_EACH (each, ARRAY, json)
        DG__TRY(
            read_scalar(io, DG__AT_INDEX(at, each.index), property, each.value, values + each.index * bytes, bytes));
    return DG_OK;
}

static dg_status read_record(dg__io *io, const dg__io_at *at, const dg_property_info *property, const dg__json *json,
                             char *record)
{
    DG__TRY(dg__io_expect_object(io, at, json));
    if (property->record_defaults != NULL)
        memcpy(record, property->record_defaults, property->record_size);
    DG__JSON_EACH (member, OBJECT, json) {
        const dg_property_info *field = property->fields;
        while (field->name != NULL && strcmp(field->name, member.key) != 0)
            field++;
        if (field->name == NULL || (field->flags & DG_PROPERTY_READ_ONLY))
            return DG__IO_FAIL(io, DG_ENOTFOUND, at, "unknown key \"%s\"", member.key);
        DG__TRY(read_element(io, DG__AT_KEY(at, member.key), field, dg__io_width(field), member.value,
                             record + field->offset, dg__io_scalar_bytes(field)));
    }
    for (const dg_property_info *field = property->fields; field->name != NULL; field++)
        if ((field->flags & DG_PROPERTY_REQUIRED) && dg__json_get(json, field->name) == NULL)
            return DG__IO_FAIL(io, DG_EINVAL, at, "the key \"%s\" is missing", field->name);
    return DG_OK;
}

/* The numbers or records that a path covers. */
typedef struct span {
    const dg_property_info *property;
    bool is_array;
    uint32_t elements, width;
    size_t element_bytes;
} span;

static dg_status read_span(dg__io *io, const dg__io_at *at, const span *shape, const dg__json *json, char *values)
{
    const dg__json *element = shape->is_array ? dg__json_first(json) : json;
    for (size_t i = 0; i < shape->elements; i++, element = dg__json_next(element)) {
        const dg__io_at *element_at = shape->is_array ? DG__AT_INDEX(at, i) : at;
        char *value = values + i * shape->element_bytes;
        if (shape->property->type == DG_RECORD)
            DG__TRY(read_record(io, element_at, shape->property, element, value));
        else
            DG__TRY(read_element(io, element_at, shape->property, shape->width, element, value, sizeof(int32_t)));
    }
    return DG_OK;
}

dg_status dg__io_store(dg_scene *scene, dg_item item, const char *path, uint32_t type, const void *values,
                       uint32_t count, uint32_t stride)
{
    if (type == DG_RECORD)
        return dg_item_set_records(scene, item, path, values, count, stride);
    return type == DG_INT || type == DG_BOOL ? dg_item_set_ints(scene, item, path, values, count)
                                             : dg_item_set_floats(scene, item, path, values, count);
}

static dg_status set_span(dg__io *io, const dg__io_at *at, dg_item item, const char *path,
                          const dg_property_info *property, uint32_t indices, const dg__json *json)
{
    uint32_t array_indices = (property->flags & DG_PROPERTY_ARRAY) != 0;
    bool is_one_value = indices > array_indices;
    span shape = {property, indices < array_indices, 1, is_one_value ? 1 : dg__io_width(property), 0};
    shape.element_bytes = property->type == DG_RECORD ? property->record_size : shape.width * sizeof(float);
    if (shape.is_array) {
        DG__TRY(dg__io_expect_array(io, at, json));
        if (dg__json_length(json) > UINT32_MAX / shape.width)
            return DG__IO_FAIL(io, DG_ELIMIT, at, "has too many numbers");
        shape.elements = (uint32_t)dg__json_length(json);
    }
    max_align_t few[4] = {0};
    char *values =
        shape.elements * shape.element_bytes <= sizeof few ? (char *)few : calloc(shape.elements, shape.element_bytes);
    if (values == NULL)
        return DG__IO_NO_MEMORY(io);
    dg_status status = read_span(io, at, &shape, json, values);
    if (status == DG_OK)
        status = dg__io_check(io, at,
                              dg__io_store(io->scene, item, path, property->type, values, shape.elements * shape.width,
                                           property->record_size));
    if (values != (char *)few)
        free(values);
    return status;
}

dg_status dg__io_set_value(dg__io *io, const dg__io_at *at, dg_item item, const char *path,
                           const dg_property_info *property, uint32_t indices, const dg__json *json)
{
    const char *text;
    dg_item target;
    switch (property->type) {
    case DG_ENUM:
        DG__TRY(dg__io_expect(io, at, json, DG__JSON_IS(json, TEXT), "text"));
        return dg__io_check(io, at, dg_item_set_text(io->scene, item, path, dg__json_text(json)));
    case DG_TEXT:
        DG__TRY(dg__io_text(io, at, json, &text));
        return dg__io_check(io, at, dg_item_set_text(io->scene, item, path, text));
    case DG_REFERENCE:
        DG__TRY(dg__io_find_target(io, at, property->options, json, &target));
        return dg__io_check(io, at, dg_item_set_reference(io->scene, item, path, target));
    default:
        return set_span(io, at, item, path, property, indices, json);
    }
}
