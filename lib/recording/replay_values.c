/* Reads names and the values of properties, and checks them as the setters do. */
#include "recording/replay.h"

dg_status dg__replay_take_name(dg__replay *self, const char **name)
{
    uint32_t number = (uint32_t)dg__take_number(&self->in, (uint64_t)self->name_count + 1);
    if (number > self->name_count) {
        DG__TRY(DG__RESERVE(self->scene->heap, self->names, number));
        DG__TRY(dg__take_text(&self->in, self->scene->heap, &self->names[self->name_count++]));
    }
    *name = number == 0 ? NULL : self->names[number - 1];
    return dg__replay_expect(self, number == 0 || *name != NULL);
}

dg_status dg__replay_choose(dg__replay *self, const char *const *options, const char *name, int32_t *chosen)
{
    DG__TRY(dg__replay_expect(self, name != NULL));
    for (*chosen = 0; options[*chosen] != NULL; ++*chosen)
        if (strcmp(options[*chosen], name) == 0)
            return DG_OK;
    return DG__REFUSE(self, DG_ENOTFOUND, "the value '%s' is unknown", name);
}

static dg_status check_numbers(dg__replay *self, const dg_property_info *row, const char *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double value = row->type == DG_INT ? (double)((const int32_t *)values)[i] : (double)((const float *)values)[i];
        if (!isfinite(value) || (dg__property_has_range(row) && (value < row->min || value > row->max)))
            return DG__REFUSE(self, DG_ERANGE, "%g is out of range for \"%s\"", value, row->name);
    }
    return DG_OK;
}

static dg_status take_values(dg__replay *self, const dg_property_info *row, char *values, size_t count)
{
    const char *name;
    switch (row->type) {
    case DG_BOOL:
        for (size_t i = 0; i < count; i++)
            ((bool *)values)[i] = dg__take_number(&self->in, 1) != 0;
        return DG_OK;
    case DG_ENUM:
        DG__TRY(dg__replay_take_name(self, &name));
        return dg__replay_choose(self, row->options, name, (int32_t *)values);
    case DG_TEXT:
        return dg__take_text(&self->in, self->scene->heap, values);
    case DG_REFERENCE: {
        uint32_t code = (uint32_t)dg__take_number(&self->in, 2 * (uint64_t)DG__MAX_OBJECTS);
        memcpy(values, &(dg_item){code / 2 | (code % 2 ? DG__OBJECT_BIT : 0), 0}, sizeof(dg_item));
        return DG_OK;
    }
    default:
        dg__take_words(&self->in, values, count);
        DG__TRY(dg__replay_expect(self, true));
        return check_numbers(self, row, values, count);
    }
}

/* Gives no row at the end of their list. */
static dg_status take_row_head(dg__replay *self, const dg_property_info *rows, const dg_property_info **row,
                               size_t *count)
{
    const char *name;
    *row = NULL;
    DG__TRY(dg__replay_take_name(self, &name));
    if (name == NULL)
        return DG_OK;
    while (rows->name != NULL && strcmp(rows->name, name) != 0)
        rows++;
    if (rows->name == NULL)
        return DG__REFUSE(self, DG_ENOTFOUND, "the property \"%s\" is unknown", name);
    uint64_t type = dg__take_number(&self->in, UINT64_MAX), width = dg__property_width(rows);
    /* Each value takes a byte at least. */
    uint64_t most = rows->flags & DG_PROPERTY_ARRAY ? (uint64_t)(self->in.end - self->in.at) : UINT64_MAX;
    *count = dg__take_number(&self->in, DG__MIN(most, INT32_MAX));
    DG__TRY(dg__replay_expect(self, true));
    if (type != rows->type || (rows->flags & DG_PROPERTY_ARRAY ? *count % width != 0 : *count != width))
        return DG__REFUSE(self, DG_EINVAL, "the property \"%s\" was recorded with another type or width", name);
    *row = rows;
    return DG_OK;
}

static dg_status take_records(dg__replay *self, const dg_property_info *row, char *records, size_t count)
{
    for (size_t i = 0; row->record_defaults != NULL && i < count; i++)
        memcpy(records + i * row->record_size, row->record_defaults, row->record_size);
    for (bool has_field = false;; has_field = true) {
        const dg_property_info *field;
        size_t width;
        DG__TRY(take_row_head(self, row->fields, &field, &width));
        /* Records that took no bytes would let every row of a file ask for as many as the file is long. */
        if (field == NULL)
            return dg__replay_expect(self, has_field || count == 0);
        for (size_t i = 0; i < count; i++)
            DG__TRY(take_values(self, field, records + i * row->record_size + field->offset, width));
    }
}

dg_status dg__replay_take_settings(dg__replay *self, const dg__type *type, char *draft)
{
    for (;;) {
        const dg_property_info *row;
        size_t count;
        DG__TRY(take_row_head(self, type->properties, &row, &count));
        if (row == NULL)
            return DG_OK;
        /* A mesh's faces are set by a call of their own, and its class checks them. */
        bool can_be_set = !(row->flags & DG_PROPERTY_READ_ONLY) || type->class_ == &dg__mesh_class;
        DG__TRY(dg__replay_expect(self, can_be_set && dg__is_recorded(type, row)));
        char *values = draft + row->offset;
        if (row->flags & DG_PROPERTY_ARRAY) {
            DG__TRY(dg__buffer_replace(self->scene->heap, values, NULL, count * dg__property_value_bytes(row)));
            values = (char *)dg__buffer_at(draft, row->offset);
        }
        DG__TRY((row->type == DG_RECORD ? take_records : take_values)(self, row, values, count));
    }
}
