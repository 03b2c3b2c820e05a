/* Prints the values of properties, by what their rows say. */
#include "io/scene_file/identity.h"
#include "io/scene_file/saver.h"

#include <stdlib.h>

enum { MATRIX_FLOATS = 12, SHORT_ARRAY = 12 };

static uint32_t width_of(const dg_property_info *row)
{
    return row->type == DG_MATRIX ? MATRIX_FLOATS : DG__MAX(row->width, 1U);
}

/* `value` has four bytes, or one for a bool that `is_field` of a record. */
static void print_scalar(dg__printer *out, const dg_property_info *row, const char *value, bool is_field)
{
    if (row->type == DG_BOOL)
        dg__print_word(out, (is_field ? *value != 0 : *(const int32_t *)value != 0) ? "true" : "false");
    else if (row->type == DG_ENUM)
        dg__print_text(out, row->options[*(const int32_t *)value]);
    else if (row->type == DG_INT)
        dg__print_int(out, *(const int32_t *)value);
    else
        dg__print_float(out, *(const float *)value);
}

static size_t scalar_bytes(const dg_property_info *row, bool is_field)
{
    return is_field && row->type == DG_BOOL ? sizeof(bool) : sizeof(float);
}

static void print_vector(dg__printer *out, const dg_property_info *row, const void *values, uint32_t count,
                         bool is_field)
{
    dg__level level;
    dg__print_open(out, &level, DG__PRINT_ARRAY | DG__PRINT_INLINE);
    for (size_t i = 0; i < count; i++)
        print_scalar(out, row, (const char *)values + i * scalar_bytes(row, is_field), is_field);
    dg__print_close(out);
}

static void print_matrix(dg__printer *out, const dg_property_info *row, const float *values)
{
    static const float last[] = {0, 0, 0, 1};
    dg__level level;
    dg__print_open(out, &level, DG__PRINT_ARRAY | DG__PRINT_INLINE);
    for (size_t i = 0; i < 4; i++)
        print_vector(out, row, i < 3 ? &values[4 * i] : last, 4, false);
    dg__print_close(out);
}

static void print_element(dg__printer *out, const dg_property_info *row, const char *values, bool is_field)
{
    if (row->type == DG_MATRIX)
        print_matrix(out, row, (const float *)values);
    else if (width_of(row) > 1)
        print_vector(out, row, values, width_of(row), is_field);
    else
        print_scalar(out, row, values, is_field);
}

static bool is_zero(const dg_property_info *field, const char *record)
{
    for (size_t i = field->offset; i < field->offset + width_of(field) * scalar_bytes(field, true); i++)
        if (record[i] != 0)
            return false;
    return true;
}

static void print_record(dg__printer *out, const dg_property_info *property, const char *record)
{
    dg__level level;
    dg__print_open(out, &level, DG__PRINT_INLINE);
    for (const dg_property_info *field = property->fields; field->name != NULL; field++) {
        /* A record's own defaults are not the format's, which other readers go by. */
        bool is_implied = property->record_defaults == NULL && is_zero(field, record);
        if ((field->flags & (DG_PROPERTY_READ_ONLY | DG_PROPERTY_ALIAS)) ||
            (is_implied && !(field->flags & DG_PROPERTY_REQUIRED)))
            continue;
        dg__print_key(out, field->name);
        print_element(out, field, record + field->offset, true);
    }
    dg__print_close(out);
}

static void print_array(dg__printer *out, const dg_property_info *property, const char *values, uint32_t count)
{
    dg__level level;
    bool is_flat = property->type != DG_RECORD && width_of(property) == 1;
    uint32_t layout = count <= SHORT_ARRAY ? DG__PRINT_INLINE : DG__PRINT_WRAPPED;
    dg__print_open(out, &level, DG__PRINT_ARRAY | (is_flat ? layout : 0));
    for (size_t i = 0; i < count && out->status == DG_OK; i += width_of(property))
        if (property->type == DG_RECORD)
            print_record(out, property, values + i * property->record_size);
        else
            print_element(out, property, values + i * sizeof(float), false);
    dg__print_close(out);
}

/* Reads all the numbers or records of a property. The caller frees `*values` either way. */
static dg_status read_values(dg__saver *self, dg_item item, const char *name, void **values, uint32_t *count)
{
    dg_place place = {.size = sizeof place};
    DG__ASK(self, dg_item_get_place(self->scene, item, name, &place));
    uint32_t type = place.property->type, bytes = type == DG_RECORD ? place.property->record_size : sizeof(float);
    if ((*values = calloc((size_t)place.count + 1, bytes)) == NULL)
        return DG__IO_NO_MEMORY(self->io);
    if (type == DG_RECORD)
        DG__ASK(self, dg_item_get_records(self->scene, item, name, *values, place.count, bytes));
    else if (type == DG_INT || type == DG_BOOL)
        DG__ASK(self, dg_item_get_ints(self->scene, item, name, *values, place.count));
    else
        DG__ASK(self, dg_item_get_floats(self->scene, item, name, *values, place.count));
    *count = place.count;
    return DG_OK;
}

static dg_status save_text(dg__saver *self, dg_item item, const dg_property_info *property)
{
    const char *text;
    char *path = NULL;
    DG__ASK(self, dg_item_get_text(self->scene, item, property->name, &text));
    if (dg__io_holds_path(dg__io_describe(self->scene, item).list, property))
        DG__TRY(dg__save_spell_path(self, text, &path));
    dg__print_text(&self->out, path != NULL ? path : text);
    free(path);
    return DG_OK;
}

dg_status dg__save_value(dg__saver *self, dg_item item, const dg_property_info *property)
{
    if (property->type == DG_TEXT || property->type == DG_ENUM)
        return save_text(self, item, property);
    if (property->type == DG_REFERENCE)
        return dg__save_reference(self, item, property);
    void *values = NULL;
    uint32_t count = 0;
    dg_status status = read_values(self, item, property->name, &values, &count);
    if (status == DG_OK && (property->flags & DG_PROPERTY_ARRAY))
        print_array(&self->out, property, values, count);
    else if (status == DG_OK)
        print_element(&self->out, property, values, false);
    free(values);
    return status;
}

static void print_faces(dg__printer *out, const uint32_t *starts, uint32_t start_count, const int32_t *corners)
{
    static const dg_property_info corner = {.type = DG_INT};
    dg__level level;
    dg__print_key(out, "faces");
    dg__print_open(out, &level, DG__PRINT_ARRAY | DG__PRINT_OPTIONAL);
    for (uint32_t face = 0; face + 1 < start_count && out->status == DG_OK; face++)
        print_vector(out, &corner, corners + starts[face], starts[face + 1] - starts[face], false);
    dg__print_close(out);
}

dg_status dg__save_faces(dg__saver *self, dg_item mesh)
{
    void *starts = NULL, *corners = NULL;
    uint32_t start_count = 0, corner_count;
    dg_status status = read_values(self, mesh, "face_starts", &starts, &start_count);
    if (status == DG_OK)
        status = read_values(self, mesh, "corners", &corners, &corner_count);
    if (status == DG_OK)
        print_faces(&self->out, starts, start_count, corners);
    free(starts);
    free(corners);
    return status;
}
