/* Reads whole items, and tells which properties have their defaults. */
#include "scene/paths.h"
#include "types/nodes/program.h"

#include <depsgraph/editor.h>

typedef union socket_value {
    float floats[4];
    int32_t integer;
    bool flag;
    const char *text;
} socket_value;

/* A socket starts with the value of its port, or of its row in the node's table. NULL if it has neither. */
static const void *socket_default(const dg_scene *scene, uint32_t socket, socket_value *room)
{
    const dg__entry *entry = dg__entry_of(scene, socket), *node = dg__entry_of(scene, entry->owner);
    uint32_t port = ((const dg__socket_settings *)entry->settings)->port.index;
    if (port != 0 && dg__class_of(scene, port) == &dg__port_class &&
        dg__socket_type(dg__entry_of(scene, port)->type) == dg__socket_type(entry->type))
        return dg__own_settings(dg__entry_of(scene, port)->type, dg__settings_of(scene, port));
    const dg_socket_info *rows = port == 0 ? dg__node_variant(node->type, node->settings)->sockets : NULL;
    if (rows == NULL)
        return NULL;
    const dg_socket_info *row = &rows[((const dg__socket_settings *)entry->settings)->row];
    uint32_t type = dg__socket_type(entry->type);
    if (type == DG_SOCKET_INT)
        room->integer = dg__to_integer(row->value[0]);
    else if (type == DG_SOCKET_BOOL)
        room->flag = row->value[0] != 0;
    else if (row->type == DG__SOCKET_MENU && dg__node_variant(node->type, node->settings)->menus != NULL)
        room->text = dg__menu_of(dg__node_variant(node->type, node->settings), row)[(int)row->value[0]];
    else if (type <= DG_SOCKET_COLOR || type == DG_SOCKET_ROTATION)
        memcpy(room->floats, row->value, sizeof room->floats);
    else
        return NULL;
    return room;
}

/* NULL `defaults` are zeros. */
static bool matches(const char *values, const char *defaults, size_t start, size_t bytes)
{
    if (defaults != NULL)
        return dg__same_bits(values + start, defaults + start, bytes);
    return values[start] == 0 && dg__same_bits(values + start, values + start + 1, bytes - 1);
}

/* The same for one component of `row`, or all. Both pointers are at the row's first value. */
static bool row_matches(const dg_property_info *row, uint32_t component, const char *values, const char *defaults)
{
    size_t each = dg__property_value_bytes(row);
    return component == DG__ALL ? matches(values, defaults, 0, each * dg__property_width(row))
                                : matches(values, defaults, each * component, each);
}

static bool record_is_default(const dg__place *place, const char *array)
{
    const char *record = array + (size_t)place->element * place->property->record_size;
    const char *defaults = place->property->record_defaults;
    for (const dg_property_info *field = place->property->fields; field->name != NULL; field++)
        if ((place->field == NULL || place->field == field) &&
            !row_matches(field, place->component, record + field->offset,
                         defaults != NULL ? defaults + field->offset : NULL))
            return false;
    return true;
}

static bool value_is_default(const dg_scene *scene, const dg__type *type, const void *settings, const dg__place *place)
{
    socket_value socket;
    const dg_property_info *property = place->property;
    const char *value = (const char *)settings + property->offset;
    if (property->type == DG_RECORD && place->element != DG__ALL)
        return record_is_default(place, dg__buffer_at(value, 0));
    const char *defaults = type->class_ == &dg__socket_class && property->offset == type->own_offset
                               ? socket_default(scene, place->item.index, &socket)
                               : (const char *)type->defaults + property->offset;
    if (property->type == DG_TEXT)
        return dg__compare_names(dg__buffer_at(value, 0), defaults != NULL ? dg__buffer_at(defaults, 0) : NULL) == 0;
    if (dg__property_is_buffer(property))
        return dg__buffer_at(value, 0) == NULL;
    /* The same index is the same target, though the serial may be DG__ANY_LIFE. */
    if (property->type == DG_REFERENCE)
        return matches(value, defaults, offsetof(dg_item, index), sizeof(uint32_t));
    return row_matches(property, place->component, value, defaults);
}

static dg_status visit_live_state(dg_scene *scene, const dg__place *place, dg_member_function visit, void *user)
{
    const int32_t *words;
    DG__TRY(dg__read_live_state(scene, place->item.index, &words));
    dg_status status = visit(user, &(dg_member){place->property, NULL, words, DG__BUFFER_COUNT(words), words == NULL});
    dg__buffer_release(words);
    return status;
}

static dg_status note_default(void *is_default, const dg_member *member)
{
    *(bool *)is_default = member->is_default;
    return DG_OK;
}

dg_status dg_item_is_default(dg_scene *scene, dg_item item, const char *path, bool *is_default)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__place place;
    DG__REQUIRE(scene, path);
    DG__REQUIRE(scene, is_default);
    DG__TRY(dg__check_item(scene, item));
    DG__TRY(dg__resolve_property(scene, item, path, &place));
    if (dg__is_live_state(dg__type_of(scene, place.item), place.property))
        return visit_live_state(scene, &place, note_default, is_default);
    if (place.property->type != DG_TEXT || dg__type_of(scene, place.item)->class_ == &dg__socket_class) {
        dg__object_settings room;
        *is_default = value_is_default(scene, dg__type_of(scene, place.item),
                                       dg__whole_settings(scene, place.item, &room), &place);
        return DG_OK;
    }
    /* Some texts, such as paths, are not stored, and are only built when they are asked for. */
    const char *text;
    DG__TRY(dg_item_get_text(scene, item, path, &text));
    *is_default = text[0] == '\0';
    return DG_OK;
}

static dg_status visit_property(dg_scene *scene, const dg__type *type, const char *settings, const dg__place *place,
                                dg_member_function visit, void *user)
{
    const dg_property_info *row = place->property;
    if (dg__is_live_state(type, row))
        return visit_live_state(scene, place, visit, user);
    dg_member member = {row, NULL, settings + row->offset, dg__property_width(row),
                        value_is_default(scene, type, settings, place)};
    dg_item target;
    if (row->flags & DG_PROPERTY_ARRAY) {
        member.values = dg__buffer_at(settings, row->offset);
        member.count = (uint32_t)(dg__buffer_bytes(member.values) / dg__property_value_bytes(row));
    } else if (row->type == DG_TEXT) {
        const char *text = dg__buffer_at(settings, row->offset);
        if (type->class_->spell_text != NULL)
            DG__TRY(dg_item_get_text(scene, place->item, row->name, &text));
        member.values = text = text != NULL ? text : "";
        if (type->class_ != &dg__socket_class) /* a socket's text starts as its menu's choice, or its port's */
            member.is_default = text[0] == '\0';
    } else if (row->type == DG_REFERENCE) {
        target = dg__present_handle(scene, dg__reference_at(settings, row->offset));
        member.values = &target;
    }
    return visit(user, &member);
}

dg_status dg_item_visit(dg_scene *scene, dg_item item, dg_member_function visit, void *user)
{
    dg__object_settings room;
    DG__REQUIRE(scene, visit);
    DG__TRY(dg__check_item(scene, item));
    const dg__type *type = dg__type_of(scene, item);
    const char *settings = dg__whole_settings(scene, item, &room);
    dg__place place = {item, NULL, type->properties, NULL, DG__ALL, DG__ALL};
    for (; place.property < type->properties + type->visible_count; place.property++)
        if (!(place.property->flags & DG_PROPERTY_ALIAS))
            DG__TRY(visit_property(scene, type, settings, &place, visit, user));
    uint32_t owner = dg__index_of(scene, item);
    for (uint32_t i = 0; i < type->list_count && (owner == DG__ROOT || dg__entry_of(scene, owner)->first_child != 0);
         i++) {
        dg_item first;
        DG__TRY(dg_item_next(scene, item, type->lists[i]->info.name, DG__SCENE, &first));
        if (!dg__is_none(first))
            DG__TRY(visit(user, &(dg_member){.list = &type->lists[i]->info}));
    }
    return DG_OK;
}
