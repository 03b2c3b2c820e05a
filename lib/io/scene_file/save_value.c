/* Prints the values of properties, by what their rows say. */
#include "io/scene_file/identity.h"
#include "io/scene_file/saver.h"

#include <stdlib.h>

enum { SHORT_ARRAY = 12 };

static void print_scalar(dg__printer *out, const dg_property_info *row, const char *value)
{
    if (row->type == DG_BOOL)
        dg__print_word(out, *value != 0 ? "true" : "false");
    else if (row->type == DG_ENUM)
        dg__print_text(out, row->options[*(const int32_t *)value]);
    else if (row->type == DG_INT)
        dg__print_int(out, *(const int32_t *)value);
    else
        dg__print_float(out, *(const float *)value);
}

static void print_vector(dg__printer *out, const dg_property_info *row, const void *values, uint32_t count)
{
    dg__level level;
    dg__print_open(out, &level, DG__PRINT_ARRAY | DG__PRINT_INLINE);
    for (size_t i = 0; i < count; i++)
        print_scalar(out, row, (const char *)values + i * dg__io_scalar_bytes(row));
    dg__print_close(out);
}

static void print_matrix(dg__printer *out, const dg_property_info *row, const float *values)
{
    static const float last[] = {0, 0, 0, 1};
    dg__level level;
    dg__print_open(out, &level, DG__PRINT_ARRAY | DG__PRINT_INLINE);
    for (size_t i = 0; i < 4; i++)
        print_vector(out, row, i < 3 ? &values[4 * i] : last, 4);
    dg__print_close(out);
}

static void print_element(dg__printer *out, const dg_property_info *row, const char *values)
{
    if (row->type == DG_MATRIX)
        print_matrix(out, row, (const float *)values);
    else if (dg__io_width(row) > 1)
        print_vector(out, row, values, dg__io_width(row));
    else
        print_scalar(out, row, values);
}

static bool is_zero(const dg_property_info *field, const char *record)
{
    for (size_t i = field->offset; i < field->offset + dg__io_width(field) * dg__io_scalar_bytes(field); i++)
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
        print_element(out, field, record + field->offset);
    }
    dg__print_close(out);
}

static void print_array(dg__printer *out, const dg_property_info *property, const char *values, uint32_t count)
{
    dg__level level;
    bool is_flat = property->type != DG_RECORD && dg__io_width(property) == 1;
    uint32_t layout = count <= SHORT_ARRAY ? DG__PRINT_INLINE : DG__PRINT_WRAPPED;
    dg__print_open(out, &level, DG__PRINT_ARRAY | (is_flat ? layout : 0));
    for (size_t i = 0; i < count && out->status == DG_OK; i += dg__io_width(property))
        if (property->type == DG_RECORD)
            print_record(out, property, values + i * property->record_size);
        else
            print_element(out, property, values + i * dg__io_scalar_bytes(property));
    dg__print_close(out);
}

dg_status dg__save_value(dg__saver *self, dg_item item, const dg_member *member)
{
    const dg_property_info *property = member->property;
    char *path = NULL;
    if (property->type == DG_REFERENCE)
        return dg__save_reference(self, item, property, *(const dg_item *)member->values);
    if (property->type == DG_TEXT && dg__io_holds_path(dg__io_describe(self->scene, item).list, property))
        DG__TRY(dg__save_spell_path(self, member->values, &path));
    if (property->type == DG_TEXT)
        dg__print_text(&self->out, path != NULL ? path : member->values);
    else if (property->flags & DG_PROPERTY_ARRAY)
        print_array(&self->out, property, member->values, member->count);
    else
        print_element(&self->out, property, member->values);
    free(path);
    return DG_OK;
}

void dg__save_faces(dg__printer *out, const uint32_t *starts, const dg_member *corners)
{
    dg__level level;
    dg__print_key(out, "faces");
    dg__print_open(out, &level, DG__PRINT_ARRAY | DG__PRINT_OPTIONAL);
    for (; corners->count != 0 && *starts < corners->count && out->status == DG_OK; starts++)
        print_vector(out, corners->property, (const int32_t *)corners->values + *starts, starts[1] - starts[0]);
    dg__print_close(out);
}
