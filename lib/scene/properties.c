/* Setting and reading properties by path. */
#include "scene/paths.h"

/* The state of one call that reads or writes a property. */
typedef struct access {
    dg_scene *scene;
    dg_item start;
    const char *path;
    dg__place place;
    const dg_property_info *row; /* the property, or the field of a record */
    char *draft;                 /* new settings; or for part of an array, just its new values */
    dg__object_settings object;  /* an object's settings, which serve as the draft unless a text is set */
} access;

#define REFUSE(a, status, ...) DG__FAIL((a)->scene, status, (a)->start, (a)->path, __VA_ARGS__)
#define TYPE_BIT(type) (1U << (type))

enum {
    FLOATS = TYPE_BIT(DG_FLOAT) | TYPE_BIT(DG_MATRIX),
    INTS = TYPE_BIT(DG_INT) | TYPE_BIT(DG_BOOL),
    TEXTS = TYPE_BIT(DG_TEXT) | TYPE_BIT(DG_ENUM),
    MAX_VALUES = INT32_MAX
};

static dg_status open_access(access *a, dg_scene *scene, dg_item item, const char *path, uint32_t types, bool writes)
{
    static const char *const contents[] = {NULL,   "floats",      "integers", "booleans", "an enum, which goes as text",
                                           "text", "a reference", "a matrix", "records"};
    DG__REQUIRE(scene, path);
    a->scene = scene;
    a->start = item;
    a->path = path;
    a->draft = NULL;
    DG__TRY(dg__check_item(scene, item));
    DG__TRY(dg__resolve_property(scene, item, path, &a->place));
    a->row = a->place.field != NULL ? a->place.field : a->place.property;
    if (!(types & TYPE_BIT(a->row->type)))
        return REFUSE(a, DG_EINVAL, "holds %s", contents[a->row->type]);
    if (writes && ((a->row->flags | a->place.property->flags) & DG_PROPERTY_READ_ONLY))
        return REFUSE(a, DG_EINVAL, "is read-only");
    return DG_OK;
}

static bool is_whole_array(const access *a)
{
    return (a->place.property->flags & DG_PROPERTY_ARRAY) && a->place.element == DG__ALL;
}

static bool is_live_state(const access *a)
{
    return dg__is_live_state(dg__type_of(a->scene, a->place.item), a->place.property);
}

/* Where the path leads within the property, or within its array. */
static size_t offset_in_property(const access *a)
{
    const dg__place *place = &a->place;
    size_t element_bytes = dg__property_width(place->property) * dg__property_value_bytes(place->property);
    return (place->element != DG__ALL ? place->element * element_bytes : 0) +
           (place->field != NULL ? place->field->offset : 0) +
           (place->component != DG__ALL ? place->component * dg__property_value_bytes(a->row) : 0);
}

/* The first byte that the path covers. */
static char *locate(const access *a, const void *settings)
{
    const dg_property_info *property = a->place.property;
    char *values = property->flags & DG_PROPERTY_ARRAY ? (char *)dg__buffer_at(settings, property->offset)
                                                       : (char *)settings + property->offset;
    return values == NULL ? NULL : values + offset_in_property(a);
}

static dg_status check_count(const access *a, uint32_t count, bool writes)
{
    uint32_t covered = dg__place_count(a->scene, &a->place), width = dg__property_width(a->row);
    if (!writes || !is_whole_array(a))
        return count == covered ? DG_OK : REFUSE(a, DG_EINVAL, "holds %u values, not %u", covered, count);
    if (count > MAX_VALUES)
        return REFUSE(a, DG_ELIMIT, "an array holds at most %d values", MAX_VALUES);
    return count % width == 0 ? DG_OK
                              : REFUSE(a, DG_EINVAL, "takes values in groups of %u, not %u in all", width, count);
}

/* Gives the place at which to write the `count` values that the path covers. */
static dg_status open_draft(access *a, uint32_t count, char **values)
{
    dg_scene *scene = a->scene;
    size_t bytes = count * dg__property_value_bytes(a->row);
    const void *settings = dg__whole_settings(scene, a->place.item, &a->object);
    if (settings == &a->object && a->row->type != DG_TEXT) {
        *values = locate(a, settings);
        return DG_OK;
    }
    a->draft = a->place.element != DG__ALL
                   ? dg__buffer_new(scene->heap, bytes)
                   : dg__settings_copy(dg__type_of(scene, a->place.item), scene->heap, settings);
    if (a->draft == NULL ||
        (is_whole_array(a) && dg__buffer_replace(scene->heap, a->draft + a->row->offset, NULL, bytes) != DG_OK)) {
        dg__buffer_release(a->draft);
        return dg__explain(scene, DG_ENOMEM);
    }
    *values = a->place.element != DG__ALL ? a->draft : locate(a, a->draft);
    return DG_OK;
}

static dg_status store_draft(access *a)
{
    dg_item item = a->place.item;
    if (item.index & DG__OBJECT_BIT) {
        dg_status status = dg__object_write(a->scene, item.index & ~DG__OBJECT_BIT,
                                            a->draft != NULL ? (dg__object_settings *)a->draft : &a->object);
        dg__buffer_release(a->draft);
        return status;
    }
    if (a->place.element != DG__ALL)
        return dg__item_write_elements(a->scene, item.index, a->place.property->offset, offset_in_property(a),
                                       a->draft);
    return dg__item_write(a->scene, dg__index_of(a->scene, item), a->draft);
}

/* Stores the draft, unless filling it failed. */
static dg_status close_draft(access *a, dg_status filled)
{
    if (filled == DG_OK)
        DG__RETURN_ATOMICALLY(a->scene, store_draft(a));
    dg__buffer_release(a->draft);
    return filled;
}

static uint32_t count_options(const dg_property_info *row)
{
    uint32_t count = 0;
    while (row->options[count] != NULL)
        count++;
    return count;
}

/* `values` are floats, or else int32_t. */
static dg_status check_numbers(const access *a, const dg_property_info *row, const void *values, uint32_t count)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    bool are_floats = (TYPE_BIT(row->type) & FLOATS) != 0, has_range = dg__property_has_range(row);
    double min = has_range ? row->min : -INFINITY, max = has_range ? row->max : INFINITY;
    const char *field = row == a->row ? "" : row->name, *gap = row == a->row ? "" : ": ";
    if (row->type == DG_BOOL || row->type == DG_ENUM) {
        min = 0;
        max = row->type == DG_BOOL ? 1 : count_options(row) - 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        double value = are_floats ? (double)((const float *)values)[i] : (double)((const int32_t *)values)[i];
        if (!isfinite(value))
            return REFUSE(a, DG_EINVAL, "%s%sNaN and infinity are not allowed", field, gap);
        if (value < min || value > max)
            return REFUSE(a, DG_ERANGE, "%s%s%g is out of range: it must be from %g to %g", field, gap, value, min,
                          max);
    }
    return DG_OK;
}

/* Where an object keeps the property at `offset` itself; NULL if that is in its item. */
static float *kept_with_object(dg__object *object, size_t offset)
{
    dg__object_values *values = &object->values;
    int32_t mode = object->rotation_mode;
    size_t rotation = mode == DG__QUATERNION   ? offsetof(dg__transform, rotation_quaternion)
                      : mode == DG__AXIS_ANGLE ? offsetof(dg__transform, rotation_axis_angle)
                                               : offsetof(dg__transform, rotation_euler);
    return offset == offsetof(dg__transform, location) ? values->location
           : offset == offsetof(dg__transform, scale)  ? values->scale
           : offset == rotation                        ? values->rotation
                                                       : NULL;
}

static dg_status set_numbers(dg_scene *scene, dg_item item, const char *path, uint32_t types, const void *values,
                             uint32_t count)
{
    access a;
    char *held;
    DG__TRY(open_access(&a, scene, item, path, types, true));
    DG__TRY(check_count(&a, count, true));
    if (count != 0)
        DG__REQUIRE(scene, values);
    DG__TRY(check_numbers(&a, a.row, values, count));
    if (is_live_state(&a))
        return dg__write_live_state(scene, a.place.item.index, values, count);
    uint32_t object = dg_item_object(a.place.item).index;
    dg__object kept = scene->objects[object];
    if (object != 0 && (held = (char *)kept_with_object(&kept, a.row->offset)) != NULL) {
        memcpy(held + offset_in_property(&a), values, count * sizeof(float));
        DG__RETURN_ATOMICALLY(scene,
                              dg__object_set_values(scene, object, &kept.values, kept.rotation_mode, kept.flags));
    }
    DG__TRY(open_draft(&a, count, &held));
    if (a.row->type == DG_BOOL)
        for (uint32_t i = 0; i < count; i++)
            ((bool *)held)[i] = ((const int32_t *)values)[i] != 0;
    else if (count != 0)
        memcpy(held, values, count * sizeof(float));
    return close_draft(&a, DG_OK);
}

dg_status dg_item_set_floats(dg_scene *scene, dg_item item, const char *path, const float *values, uint32_t count)
{
    return set_numbers(scene, item, path, FLOATS, values, count);
}

dg_status dg_item_set_float(dg_scene *scene, dg_item item, const char *path, float value)
{
    return set_numbers(scene, item, path, FLOATS, &value, 1);
}

dg_status dg_item_set_ints(dg_scene *scene, dg_item item, const char *path, const int32_t *values, uint32_t count)
{
    return set_numbers(scene, item, path, INTS, values, count);
}

dg_status dg_item_set_int(dg_scene *scene, dg_item item, const char *path, int32_t value)
{
    return set_numbers(scene, item, path, INTS, &value, 1);
}

static dg_status choose_option(const access *a, const char *text, int32_t *chosen)
{
    const char *const *options = a->row->options;
    for (*chosen = 0; options[*chosen] != NULL; ++*chosen)
        if (strcmp(options[*chosen], text) == 0)
            return DG_OK;
    dg__text known = {.heap = a->scene->heap};
    for (uint32_t i = 0; options[i] != NULL; i++)
        dg__text_add(&known, "%s%s", i == 0 ? "" : ", ", options[i]);
    dg_status status = REFUSE(a, DG_ENOTFOUND, "'%s' is not one of %s", text, dg__text_string(&known));
    dg__text_free(&known);
    return status;
}

dg_status dg_item_set_text(dg_scene *scene, dg_item item, const char *path, const char *text)
{
    access a;
    char *held;
    DG__TRY(open_access(&a, scene, item, path, TEXTS, true));
    if (text == NULL)
        text = "";
    if (!dg__is_utf8(text))
        return REFUSE(&a, DG_EINVAL, "text must be UTF-8");
    DG__TRY(open_draft(&a, 1, &held));
    if (a.row->type == DG_ENUM)
        return close_draft(&a, choose_option(&a, text, (int32_t *)held));
    const dg__class *class_ = dg__type_of(scene, a.place.item)->class_;
    if (class_->parse_text != NULL)
        return close_draft(&a, class_->parse_text(scene, a.place.item.index, text, a.draft));
    size_t bytes = text[0] == '\0' ? 0 : strlen(text) + 1;
    return close_draft(&a, dg__explain(scene, dg__buffer_replace(scene->heap, held, text, bytes)));
}

dg_status dg_item_set_reference(dg_scene *scene, dg_item item, const char *path, dg_item target)
{
    access a;
    char *held;
    DG__TRY(open_access(&a, scene, item, path, TYPE_BIT(DG_REFERENCE), true));
    DG__TRY(dg__check_target(scene, item, path, a.row, target));
    DG__TRY(open_draft(&a, 1, &held));
    /* The same index is the same target, though the serial may be DG__ANY_LIFE. */
    if (dg__reference_at(held, 0).index != target.index)
        memcpy(held, &target, sizeof target);
    return close_draft(&a, DG_OK);
}

/* Goes field by field, so that the caller's padding never becomes content. */
static dg_status copy_record(const access *a, char *record, const char *given, uint32_t stride)
{
    const dg_property_info *property = a->row;
    if (property->record_defaults != NULL)
        memcpy(record, property->record_defaults, property->record_size);
    else
        memset(record, 0, property->record_size);
    for (const dg_property_info *field = property->fields; field->name != NULL; field++) {
        uint32_t width = dg__property_width(field);
        size_t bytes = width * dg__property_value_bytes(field);
        if (field->offset + bytes > stride)
            continue;
        memcpy(record + field->offset, given + field->offset, bytes);
        if (field->type != DG_BOOL)
            DG__TRY(check_numbers(a, field, record + field->offset, width));
        for (uint32_t i = 0; field->type == DG_BOOL && i < width; i++)
            record[field->offset + i] = (char)(given[field->offset + i] != 0);
    }
    return DG_OK;
}

dg_status dg_item_set_records(dg_scene *scene, dg_item item, const char *path, const void *records, uint32_t count,
                              uint32_t stride)
{
    access a;
    char *held;
    DG__TRY(open_access(&a, scene, item, path, TYPE_BIT(DG_RECORD), true));
    DG__TRY(check_count(&a, count, true));
    if (count != 0)
        DG__REQUIRE(scene, records);
    if (count != 0 && stride == 0)
        return REFUSE(&a, DG_EINVAL, "the stride must not be 0");
    DG__TRY(open_draft(&a, count, &held));
    dg_status status = DG_OK;
    for (size_t i = 0; i < count && status == DG_OK; i++)
        status = copy_record(&a, held + i * a.row->record_size, (const char *)records + i * stride, stride);
    /* The objects that play one action in Blender have the same keys. */
    if (status == DG_OK && count != 0 && is_whole_array(&a))
        a.draft = dg__share_settings(scene, a.place.item.index, a.draft,
                                     dg__hash_words(held, (size_t)count * a.row->record_size / 4 * 4, 0));
    return close_draft(&a, status);
}

static dg_status get_live_state(const access *a, void *values, uint32_t count)
{
    const int32_t *words;
    if (count != 0)
        DG__REQUIRE(a->scene, values);
    DG__TRY(dg__read_live_state(a->scene, a->place.item.index, &words));
    uint32_t covered = DG__BUFFER_COUNT(words);
    if (count == covered && words != NULL)
        memcpy(values, words, dg__buffer_bytes(words));
    dg__buffer_release(words);
    return count == covered ? DG_OK : REFUSE(a, DG_EINVAL, "holds %u values, not %u", covered, count);
}

static dg_status get_numbers(dg_scene *scene, dg_item item, const char *path, uint32_t types, void *values,
                             uint32_t count)
{
    access a;
    DG__TRY(open_access(&a, scene, item, path, types, false));
    if (is_live_state(&a))
        return get_live_state(&a, values, count);
    DG__TRY(check_count(&a, count, false));
    if (count == 0)
        return DG_OK;
    DG__REQUIRE(scene, values);
    const char *held = locate(&a, dg__whole_settings(scene, a.place.item, &a.object));
    if (a.row->type != DG_BOOL)
        memcpy(values, held, count * sizeof(float));
    for (uint32_t i = 0; a.row->type == DG_BOOL && i < count; i++)
        ((int32_t *)values)[i] = ((const bool *)held)[i];
    return DG_OK;
}

dg_status dg_item_get_floats(dg_scene *scene, dg_item item, const char *path, float *values, uint32_t count)
{
    return get_numbers(scene, item, path, FLOATS, values, count);
}

dg_status dg_item_get_ints(dg_scene *scene, dg_item item, const char *path, int32_t *values, uint32_t count)
{
    return get_numbers(scene, item, path, INTS, values, count);
}

dg_status dg_item_get_records(dg_scene *scene, dg_item item, const char *path, void *records, uint32_t count,
                              uint32_t stride)
{
    access a;
    DG__TRY(open_access(&a, scene, item, path, TYPE_BIT(DG_RECORD), false));
    DG__TRY(check_count(&a, count, false));
    if (count == 0)
        return DG_OK;
    DG__REQUIRE(scene, records);
    if (stride == 0)
        return REFUSE(&a, DG_EINVAL, "the stride must not be 0");
    const char *held = locate(&a, dg__whole_settings(scene, a.place.item, &a.object));
    for (const dg_property_info *field = a.row->fields; field->name != NULL; field++) {
        size_t bytes = dg__property_width(field) * dg__property_value_bytes(field);
        for (size_t i = 0; field->offset + bytes <= stride && i < count; i++)
            memcpy((char *)records + i * stride + field->offset, held + i * a.row->record_size + field->offset, bytes);
    }
    return DG_OK;
}

/* The scene keeps the text, and replaces it only when the spelling changes. */
static dg_status spell_text(dg_scene *scene, uint32_t item, const char **text)
{
    DG__TRY(DG__RESERVE(scene->heap, scene->spellings, item + 1));
    const char **kept = &scene->spellings[item];
    dg__text spelled = {.heap = scene->heap};
    dg__class_of(scene, item)->spell_text(&spelled, scene, dg__settings_of(scene, item));
    bool failed = spelled.failed;
    if (!failed && dg__compare_names(*kept, spelled.data) != 0)
        dg__buffer_assign(kept, spelled.data);
    dg__text_free(&spelled);
    if (!failed)
        *text = *kept != NULL ? *kept : "";
    return failed ? DG_ENOMEM : DG_OK;
}

dg_status dg_item_get_text(dg_scene *scene, dg_item item, const char *path, const char **text)
{
    access a;
    DG__REQUIRE(scene, text);
    DG__TRY(open_access(&a, scene, item, path, TEXTS, false));
    if (a.row->type == DG_TEXT && dg__type_of(scene, a.place.item)->class_->spell_text != NULL)
        return dg__explain(scene, spell_text(scene, a.place.item.index, text));
    const char *held = locate(&a, dg__whole_settings(scene, a.place.item, &a.object));
    const char *found = a.row->type == DG_ENUM ? a.row->options[*(const int32_t *)held] : dg__buffer_at(held, 0);
    *text = found != NULL ? found : "";
    return DG_OK;
}

dg_status dg_item_get_reference(dg_scene *scene, dg_item item, const char *path, dg_item *target)
{
    access a;
    DG__REQUIRE(scene, target);
    DG__TRY(open_access(&a, scene, item, path, TYPE_BIT(DG_REFERENCE), false));
    *target =
        dg__present_handle(scene, dg__reference_at(locate(&a, dg__whole_settings(scene, a.place.item, &a.object)), 0));
    return DG_OK;
}
