/* The scene's types and lists. */
#include "scene/objects.h"

#include "base/matrix.h"

enum { SETTINGS_ALIGNMENT = 16, MAX_SETTINGS_SIZE = 1 << 20 };

static uint32_t count_rows(const dg_property_info *rows)
{
    uint32_t count = 0;
    while (rows != NULL && rows[count].name != NULL)
        count++;
    return count;
}

static const char *check_default(const dg_property_info *row, const char *value)
{
    if (dg__property_is_buffer(row))
        return dg__buffer_at(value, 0) == NULL ? NULL : "must be empty by default";
    if (row->type == DG_REFERENCE)
        return dg__is_none(dg__reference_at(value, 0)) ? NULL : "must be none by default";
    if (row->type == DG_FLOAT || row->type == DG_MATRIX)
        return dg__all_finite((const float *)value, dg__property_width(row)) ? NULL : "must be finite by default";
    if (row->type != DG_ENUM)
        return NULL;
    int32_t chosen = *(const int32_t *)value;
    for (int32_t i = 0; i <= chosen && row->options[i] != NULL; i++)
        if (i == chosen)
            return NULL;
    return "has a default that is not among its options";
}

static const char *check_row(const dg_property_info *row, const void *defaults, uint32_t size, bool is_field)
{
    bool is_array = (row->flags & DG_PROPERTY_ARRAY) != 0, is_number = row->type <= DG_BOOL;
    if (row->type < DG_FLOAT || row->type > DG_RECORD)
        return "has an unknown type";
    if (row->name[0] == '\0' || row->name[strcspn(row->name, "[]'\" ")] != '\0')
        return "has a name that a path cannot spell";
    if (is_field && (is_array || row->type > DG_ENUM))
        return "cannot be a field of a record";
    if ((row->type == DG_RECORD) ? !is_array || row->record_size == 0 || row->fields == NULL
                                 : (is_array || row->width > 1) && !is_number)
        return "cannot have this width or be an array with its type";
    if ((row->flags & DG_PROPERTY_SWITCH) && (row->type != DG_BOOL || is_array || row->width > 1 || is_field))
        return "cannot be a switch";
    if (row->type == DG_ENUM && (row->options == NULL || row->options[0] == NULL))
        return "has no options";
    if (!(row->min <= row->max))
        return "has a minimum above its maximum";
    size_t each = is_array ? sizeof(void *) : dg__property_value_bytes(row);
    if (row->offset + each * (is_array ? 1 : dg__property_width(row)) > size)
        return "lies outside the settings";
    if (row->offset % (row->type == DG_REFERENCE ? sizeof(uint32_t) : each) != 0)
        return "is not aligned";
    return defaults == NULL ? NULL : check_default(row, (const char *)defaults + row->offset);
}

static const char *check_rows(const dg_property_info *rows, const void *defaults, uint32_t size, bool are_fields,
                              const char **culprit)
{
    for (uint32_t i = 0, count = count_rows(rows); i < count; i++) {
        *culprit = rows[i].name;
        const char *fault = check_row(&rows[i], defaults, size, are_fields);
        if (fault == NULL && rows[i].type == DG_RECORD)
            fault = check_rows(rows[i].fields, rows[i].record_defaults, rows[i].record_size, true, culprit);
        if (fault != NULL)
            return fault;
    }
    return NULL;
}

static void append_rows(dg__type *type, const dg_property_info *rows, uint32_t offset, uint32_t hidden)
{
    for (; rows != NULL && rows->name != NULL; rows++) {
        if ((rows->flags & DG__PROPERTY_HIDDEN) != hidden)
            continue;
        dg_property_info *row = &type->properties[type->property_count++];
        *row = *rows;
        row->offset += offset;
        row->width = DG__MAX(row->width, 1U);
        if (dg__property_is_buffer(row) && !(row->flags & DG_PROPERTY_ALIAS)) {
            uint32_t place = type->buffer_count++;
            for (; place > 0 && type->buffer_offsets[place - 1] > row->offset; place--)
                type->buffer_offsets[place] = type->buffer_offsets[place - 1];
            type->buffer_offsets[place] = row->offset;
        }
        type->has_arrays |= (row->flags & DG_PROPERTY_ARRAY) != 0;
        type->has_references |= row->type == DG_REFERENCE;
    }
}

static dg_status merge_tables(dg_scene *scene, dg__type *type, const dg_property_info *class_rows)
{
    const dg_property_info *shared = type->class_->properties, *own = type->info.properties;
    size_t rows = (size_t)count_rows(shared) + count_rows(class_rows) + count_rows(own);
    DG__TRY(dg__array_resize(scene->heap, &type->properties,
                             (rows + 1) * sizeof *type->properties + rows * sizeof(uint32_t)));
    type->buffer_offsets = (uint32_t *)(type->properties + rows + 1);
    for (int pass = 0; pass < 2; pass++) {
        type->visible_count = type->property_count;
        append_rows(type, shared, 0, pass == 0 ? 0 : DG__PROPERTY_HIDDEN);
        append_rows(type, class_rows, 0, pass == 0 ? 0 : DG__PROPERTY_HIDDEN);
        append_rows(type, own, type->own_offset, pass == 0 ? 0 : DG__PROPERTY_HIDDEN);
    }
    type->info.properties = NULL;
    for (uint32_t i = 0; i < type->property_count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (strcmp(type->properties[i].name, type->properties[k].name) == 0)
                return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "type %s: the property '%s' is there twice",
                                type->info.name, type->properties[i].name);
    return DG_OK;
}

static dg_status offer_list(dg__type *type, const dg__list *list)
{
    if (dg__takes_data_properties(type, list))
        list = &dg__data_properties_list;
    else if (!dg__type_has_list(type, list))
        return DG_OK;
    if (type->list_count == DG__MAX_LISTS_OF_TYPE)
        return DG_ELIMIT;
    uint32_t place = type->list_count++;
    for (; place > 0 && type->lists[place - 1]->rank > list->rank; place--)
        type->lists[place] = type->lists[place - 1];
    type->lists[place] = list;
    return DG_OK;
}

static dg_status fill_type(dg_scene *scene, dg__type *type, const dg__type_spec *spec)
{
    const dg__class *class_ = spec->class_;
    type->own_offset = (class_->settings_size + SETTINGS_ALIGNMENT - 1) / SETTINGS_ALIGNMENT * SETTINGS_ALIGNMENT;
    type->settings_size = type->own_offset + type->info.settings_size;
    DG__TRY(merge_tables(scene, type, spec->class_rows));
    char *defaults = dg__settings_copy(type, scene->heap, NULL);
    if ((type->defaults = defaults) == NULL)
        return DG_ENOMEM;
    if (class_->defaults != NULL)
        memcpy(defaults, class_->defaults, class_->settings_size);
    if (type->info.defaults != NULL)
        memcpy(defaults + type->own_offset, type->info.defaults, type->info.settings_size);
    type->info.defaults = NULL;
    bool has_namesake = dg__find_type(scene, class_, type->info.name) != NULL;
    for (uint32_t i = 0; i < scene->list_count; i++)
        if (!has_namesake || scene->lists[i]->owner_type == NULL)
            DG__TRY(offer_list(type, scene->lists[i]));
    DG__TRY(DG__RESERVE(scene->heap, scene->types, scene->type_count + 1));
    DG__TRY(dg__table_reserve(scene->heap, &scene->type_names));
    return dg__eval_add_type_kind(scene->eval, type);
}

static void free_type(dg_scene *scene, dg__type *type)
{
    dg__buffer_release(type->defaults);
    if (type->holds_extra)
        dg__buffer_release(type->extra);
    dg__array_free(scene->heap, &type->properties);
    dg__block_free(scene->heap, type, sizeof *type);
}

static dg_status read_info(dg_scene *scene, const dg__type_spec *spec, dg_type_info *info)
{
    DG__TRY(dg__explain(scene, dg__read_sized(info, sizeof *info, spec->info, DG__FIRST_SIZE(dg_type_info, cost_ns))));
    if (spec->info == NULL)
        return DG_OK;
    if (info->name == NULL || info->name[0] == '\0' || info->settings_size > MAX_SETTINGS_SIZE)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "a type needs a name, and settings of at most 1 MiB");
    const dg__type *namesake = dg__find_type(scene, spec->class_, info->name);
    if (namesake != NULL && !namesake->yields_name)
        return DG__FAIL(scene, DG_EEXIST, DG__SCENE, NULL, "there is a %s type %s already", spec->class_->noun,
                        info->name);
    if (info->property_size != 0 && info->property_size != sizeof(dg_property_info))
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL, "type %s: its property table is of a later release",
                        info->name);
    const char *culprit, *fault = check_rows(info->properties, info->defaults, info->settings_size, false, &culprit);
    if (fault != NULL)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "type %s: the property '%s' %s", info->name, culprit, fault);
    return DG_OK;
}

static uint32_t hash_of(const dg__class *class_, const char *name)
{
    return dg__hash_string(name != NULL ? name : "", (uintptr_t)class_);
}

/* The type's place among the scene's, from 1; or 0. */
static uint32_t find_place(const dg_scene *scene, const dg__class *class_, const char *name)
{
    uint32_t hash = hash_of(class_, name), probe = 0, place;
    while ((place = dg__table_next(&scene->type_names, hash, &probe)) != 0)
        if (scene->types[place - 1]->class_ == class_ &&
            dg__compare_names(scene->types[place - 1]->info.name, name) == 0)
            break;
    return place;
}

static void enter_type(dg_scene *scene, dg__type *type)
{
    uint32_t hash = hash_of(type->class_, type->info.name), namesake = find_place(scene, type->class_, type->info.name);
    if (namesake != 0) {
        scene->types[namesake - 1]->is_displaced = true;
        dg__table_remove(&scene->type_names, hash, namesake);
    }
    scene->types[scene->type_count++] = type;
    dg__table_insert(&scene->type_names, hash, scene->type_count);
}

dg_status dg__scene_add_type(dg_scene *scene, const dg__type_spec *spec)
{
    dg_type_info info;
    DG__TRY(read_info(scene, spec, &info));
    dg__type *type = dg__block_new(scene->heap, sizeof *type);
    if (type == NULL)
        return dg__explain(scene, DG_ENOMEM);
    *type = (dg__type){.class_ = spec->class_, .info = info, .kernel = spec->kernel, .extra = spec->extra};
    if ((type->holds_extra = spec->extra_is_buffer))
        dg__buffer_retain(type->extra);
    dg__scene_quiesce(scene);
    dg_status status = fill_type(scene, type, spec);
    if (status == DG_OK)
        enter_type(scene, type);
    else
        free_type(scene, type);
    return status == DG_EINVAL ? status : dg__explain(scene, status);
}

void dg__drop_type_name(dg_scene *scene)
{
    dg__type *type = scene->types[--scene->type_count];
    dg__table_remove(&scene->type_names, hash_of(type->class_, type->info.name), scene->type_count + 1);
    type->info.name = NULL;
    enter_type(scene, type);
}

void dg__yield_type_name(dg_scene *scene)
{
    scene->types[scene->type_count - 1]->yields_name = true;
}

dg_status dg__scene_add_list(dg_scene *scene, const dg__list *list)
{
    DG__TRY(DG__RESERVE(scene->heap, scene->lists, scene->list_count + 1));
    if (!(list->info.flags & DG_LIST_TYPED) && dg__find_type(scene, list->items, NULL) == NULL)
        DG__TRY(dg__scene_add_type(scene, &(dg__type_spec){.class_ = list->items}));
    for (uint32_t i = 0; i < scene->type_count; i++)
        DG__TRY(offer_list(scene->types[i], list));
    scene->lists[scene->list_count++] = list;
    return DG_OK;
}

void dg__scene_free_types(dg_scene *scene)
{
    for (uint32_t i = 0; i < scene->type_count; i++) {
        dg_type_info info = scene->types[i]->info;
        free_type(scene, scene->types[i]);
        if (info.destroy != NULL)
            info.destroy(info.user);
    }
    dg__table_free(scene->heap, &scene->type_names);
    dg__array_free(scene->heap, &scene->types);
    dg__array_free(scene->heap, &scene->lists);
}

const dg__type *dg__find_type(const dg_scene *scene, const dg__class *class_, const char *name)
{
    uint32_t place = find_place(scene, class_, name);
    return place != 0 ? scene->types[place - 1] : NULL;
}

const dg__class dg__block_class = {.noun = "data-block"};

bool dg__type_has_list(const dg__type *type, const dg__list *list)
{
    if (list->owner == &dg__block_class)
        return type->class_ == &dg__object_class ||
               dg__find_list(type, dg__data_properties_list.info.name) == &dg__data_properties_list;
    return list->owner == NULL ||
           (list->owner == type->class_ &&
            (list->owner_type == NULL || dg__compare_names(list->owner_type, type->info.name) == 0));
}

const dg__list *dg__find_list(const dg__type *owner, const char *name)
{
    for (uint32_t i = 0; i < owner->list_count; i++)
        if (owner->lists[i]->info.name[0] == name[0] && strcmp(owner->lists[i]->info.name, name) == 0)
            return owner->lists[i];
    return NULL;
}
