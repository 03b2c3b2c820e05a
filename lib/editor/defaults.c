/* Tells whether a property is at its default. */
#include "scene/paths.h"
#include "types/nodes/program.h"

#include <depsgraph/editor.h>

typedef union socket_value {
    float floats[4];
    int32_t integer;
    bool flag;
} socket_value;

/* A socket starts with the value of its port, or of its row in the node's table. NULL if it has neither. */
static const void *socket_default(const dg_scene *scene, uint32_t socket, socket_value *room)
{
    const dg__entry *entry = dg__entry_of(scene, socket), *node = dg__entry_of(scene, entry->owner);
    uint32_t port = ((const dg__socket_settings *)entry->settings)->port.index;
    if (port != 0)
        return dg__own_settings(dg__entry_of(scene, port)->type, dg__settings_of(scene, port));
    bool is_output = entry->list == &dg__node_outputs_list;
    const dg_socket_info *row = dg__node_variant(node->type, node->settings)->sockets;
    for (; row != NULL && row->name != NULL; row++) {
        if (((row->flags & DG_SOCKET_OUTPUT) != 0) != is_output || strcmp(row->name, entry->name) != 0)
            continue;
        if (row->type == DG_SOCKET_INT)
            room->integer = dg__to_integer(row->value[0]);
        else if (row->type == DG_SOCKET_BOOL)
            room->flag = row->value[0] != 0;
        else
            memcpy(room->floats, row->value, sizeof room->floats);
        return dg__is_numeric(row->type) ? room : NULL;
    }
    return NULL;
}

/* NULL `defaults` are zeros. */
static bool matches(const char *values, const char *defaults, size_t start, size_t bytes)
{
    for (size_t i = start; i < start + bytes; i++)
        if (values[i] != (defaults != NULL ? defaults[i] : 0))
            return false;
    return true;
}

/* The same for the part of `row` that `component` picks; both pointers are at the row's first value. */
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

static bool value_is_default(const dg_scene *scene, const dg__place *place)
{
    dg__object_settings room;
    socket_value socket;
    const dg_property_info *property = place->property;
    const dg__type *type = dg__type_of(scene, place->item);
    const char *value = (const char *)dg__whole_settings(scene, place->item, &room) + property->offset;
    if (property->type == DG_RECORD && place->element != DG__ALL)
        return record_is_default(place, dg__buffer_at(value, 0));
    if (dg__property_is_buffer(property))
        return dg__buffer_at(value, 0) == NULL;
    const char *defaults = type->class_ == &dg__socket_class && property->offset == type->own_offset
                               ? socket_default(scene, place->item.index, &socket)
                               : (const char *)type->defaults + property->offset;
    /* The same index is the same target, though the serial may be DG__ANY_LIFE. */
    if (property->type == DG_REFERENCE)
        return matches(value, defaults, offsetof(dg_item, index), sizeof(uint32_t));
    return row_matches(property, place->component, value, defaults);
}

dg_status dg_item_is_default(dg_scene *scene, dg_item item, const char *path, bool *is_default)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__place place;
    DG__REQUIRE(scene, path);
    DG__REQUIRE(scene, is_default);
    DG__TRY(dg__check_item(scene, item));
    DG__TRY(dg__resolve_property(scene, item, path, &place));
    if (place.property->type != DG_TEXT) {
        *is_default = value_is_default(scene, &place);
        return DG_OK;
    }
    /* Some texts are only spelled when asked for. */
    const char *text;
    DG__TRY(dg_item_get_text(scene, item, path, &text));
    *is_default = text[0] == '\0';
    return DG_OK;
}
