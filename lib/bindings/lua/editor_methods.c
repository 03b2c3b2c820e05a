/* The methods of <depsgraph/editor.h>. */
#include "bindings/lua/binding.h"

static int duplicate(lua_State *L, const dg__lua_handle *self)
{
    dg_object copy = {0, 0};
    DG__LUA_CALL(L, self->context, dg_object_duplicate, self->object, &copy);
    dg__lua_push_object(L, self->context, copy);
    return 1;
}

static int set_parent_keep_world(lua_State *L, const dg__lua_handle *self)
{
    dg_object parent = dg__lua_get_object_or_none(L, 2, self->context);
    DG__LUA_CALL(L, self->context, dg_object_set_parent_keep_world, self->object, parent,
                 dg__lua_get_text_or_null(L, 3));
    return 0;
}

static int is_default(lua_State *L, const dg__lua_handle *self)
{
    bool answer = false;
    DG__LUA_CALL(L, self->context, dg_item_is_default, self->item, dg__lua_get_text(L, 2), &answer);
    lua_pushboolean(L, answer);
    return 1;
}

static void push_one_default(lua_State *L, const dg_property_info *row, const char *values, uint32_t index)
{
    static const int32_t zeros[1];
    const void *value =
        values != NULL ? values + index * (row->type == DG_BOOL ? sizeof(bool) : sizeof(float)) : (const void *)zeros;
    if (row->type == DG_BOOL)
        lua_pushboolean(L, *(const bool *)value);
    else if (row->type == DG_INT)
        lua_pushinteger(L, *(const int32_t *)value);
    else if (row->type == DG_ENUM)
        lua_pushstring(L, row->options[*(const int32_t *)value]);
    else
        lua_pushnumber(L, *(const float *)value);
}

static uint32_t width_of(const dg_property_info *row)
{
    return row->type == DG_MATRIX ? (uint32_t)(sizeof(dg_matrix) / sizeof(float)) : DG__MAX(row->width, 1U);
}

/* In the form that `set` takes. NULL `values` are zeros. */
static void push_default(lua_State *L, const dg_property_info *row, const char *values)
{
    if (row->flags & DG_PROPERTY_ARRAY) {
        lua_newtable(L);
    } else if (row->type == DG_TEXT || row->type == DG_REFERENCE) {
        lua_pushstring(L, row->type == DG_TEXT ? "" : NULL);
    } else if (width_of(row) == 1) {
        push_one_default(L, row, values, 0);
    } else {
        lua_createtable(L, (int)width_of(row), 0);
        for (uint32_t i = 0; i < width_of(row); i++) {
            push_one_default(L, row, values, i);
            lua_rawseti(L, -2, (int)i + 1);
        }
    }
}

/* `names` are those of the bits, from the lowest. */
static void set_flags(lua_State *L, uint32_t flags, const char *const *names)
{
    for (uint32_t bit = 0; names[bit] != NULL; bit++) {
        lua_pushboolean(L, (int)(flags >> bit & 1));
        lua_setfield(L, -2, names[bit]);
    }
}

static void push_property(lua_State *L, const dg_property_info *row, const char *values)
{
    static const char *const types[] = {NULL, "float", "int", "bool", "enum", "text", "reference", "matrix", "record"};
    lua_newtable(L);
    dg__lua_set_text(L, "name", row->name);
    dg__lua_set_text(L, "type", types[row->type]);
    set_flags(L, row->flags,
              (const char *const[]){"array", "read_only", "alias", "fixed", "essential", "contains", "required",
                                    "switch", NULL});
    lua_pushinteger(L, width_of(row));
    lua_setfield(L, -2, "width");
    push_default(L, row, values);
    lua_setfield(L, -2, "default");
    if (row->min != 0 || row->max != 0) {
        lua_pushnumber(L, row->min);
        lua_setfield(L, -2, "min");
        lua_pushnumber(L, row->max);
        lua_setfield(L, -2, "max");
    }
    if (row->options != NULL) {
        lua_newtable(L);
        for (int i = 0; row->options[i] != NULL; i++) {
            lua_pushstring(L, row->options[i]);
            lua_rawseti(L, -2, i + 1);
        }
        lua_setfield(L, -2, "options");
    }
    if (row->type != DG_RECORD)
        return;
    lua_newtable(L);
    for (int i = 0; row->fields[i].name != NULL; i++) {
        const char *defaults = row->record_defaults;
        push_property(L, &row->fields[i], defaults != NULL ? defaults + row->fields[i].offset : NULL);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "fields");
}

static void push_list(lua_State *L, const dg__lua_context *context, const dg_list_info *list)
{
    const char *type;
    lua_newtable(L);
    dg__lua_set_text(L, "name", list->name);
    dg__lua_set_text(L, "path", list->path);
    dg__lua_set_text(L, "value", list->value);
    set_flags(L, list->flags, (const char *const[]){"named", "typed", "managed", "channels", NULL});
    lua_newtable(L);
    for (int i = 0; (type = dg_list_type(context->scene, list, (uint32_t)i)) != NULL; i++) {
        lua_pushstring(L, type);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "types");
}

/* A type, as the calls of editor.h name one. */
typedef struct type_key {
    const dg_list_info *list;
    const char *type;
} type_key;

/* Reads the name of one of the owner's lists at `*index`, and then a type if the list is typed. */
static type_key descend(lua_State *L, const dg__lua_context *context, type_key owner, int *index)
{
    const char *name = dg__lua_get_text(L, (*index)++);
    type_key inner = {NULL, NULL};
    for (uint32_t i = 0; inner.list == NULL || strcmp(inner.list->name, name) != 0; i++)
        if ((inner.list = dg_type_list(context->scene, owner.list, owner.type, i)) == NULL)
            luaL_error(L, "there is no list \"%s\"", name);
    if (inner.list == NULL || !(inner.list->flags & DG_LIST_TYPED))
        return inner;
    name = dg__lua_get_text(L, (*index)++);
    for (uint32_t i = 0; (inner.type = dg_list_type(context->scene, inner.list, i)) != NULL; i++)
        if (strcmp(inner.type, name) == 0)
            return inner;
    luaL_error(L, "the list \"%s\" has no type '%s'", inner.list->name, name);
    return inner;
}

static int schema(lua_State *L, const dg__lua_handle *self)
{
    dg_item_info info;
    type_key found = {.list = dg__lua_list_of(L, self->context, self->item, &info)};
    found.type = info.type;
    for (int index = 2; index <= lua_gettop(L);)
        found = descend(L, self->context, found, &index);
    const dg_property_info *row;
    const dg_list_info *list;
    const void *values;
    lua_newtable(L);
    for (int i = 0;
         (row = dg_type_property(self->context->scene, found.list, found.type, (uint32_t)i, &values)) != NULL; i++) {
        push_property(L, row, values);
        lua_rawseti(L, -2, i + 1);
    }
    lua_newtable(L);
    for (int i = 0; (list = dg_type_list(self->context->scene, found.list, found.type, (uint32_t)i)) != NULL; i++) {
        push_list(L, self->context, list);
        lua_rawseti(L, -2, i + 1);
    }
    return 2;
}

const dg__lua_method dg__lua_editor_methods[] = {
    {DG__LUA_OBJECT, "duplicate", .method = duplicate},
    {DG__LUA_OBJECT, "set_parent_keep_world", .method = set_parent_keep_world},
    {DG__LUA_ANY_ITEM, "is_default", .method = is_default},
    {DG__LUA_ANY_ITEM, "schema", .method = schema},
    {0}};
