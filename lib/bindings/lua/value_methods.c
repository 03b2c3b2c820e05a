/* get, evaluated and set: any property by its path, converted as its row of the property table says. */
#include "bindings/lua/binding.h"

enum { FEW = 16 }; /* numbers that fit on the C stack */

typedef struct access {
    lua_State *L;
    dg__lua_context *context;
    dg_item item;
    const char *path;
    dg_place place;
    bool is_evaluated;
    bool is_boolean; /* a custom property whose float stands for a boolean */
} access;

typedef union number {
    float real;
    int32_t whole;
} number;

/* A custom property stands for the property that its "value_type" picks. */
static void follow_custom_property(access *a)
{
    const char *type = "";
    a->item = a->place.item;
    DG__LUA_CALL(a->L, a->context, dg_item_get_text, a->item, "value_type", &type);
    a->is_boolean = strcmp(type, "BOOLEAN") == 0;
    a->path = a->is_boolean || strcmp(type, "NUMBER") == 0 ? "value" : strcmp(type, "NUMBERS") == 0 ? "values" : "text";
    DG__LUA_CALL(a->L, a->context, dg_item_get_place, a->item, a->path, &a->place);
}

static access follow(access a, const char *path)
{
    a.path = path;
    a.place = (dg_place){.size = sizeof a.place};
    DG__LUA_CALL(a.L, a.context, dg_item_get_place, a.item, path, &a.place);
    /* An item of a list of values stands for its value. */
    bool is_item = a.place.property == NULL && a.place.list == NULL;
    const dg_list_info *list = is_item ? dg__lua_list_of(a.L, a.context, a.place.item, &(dg_item_info){0}) : NULL;
    if (list != NULL && strcmp(list->name, "properties") == 0 && list->value != NULL)
        follow_custom_property(&a);
    else if (list != NULL && list->value != NULL)
        DG__LUA_CALL(a.L, a.context, dg_item_get_place, a.place.item, list->value, &a.place);
    return a;
}

static access open_access(lua_State *L)
{
    dg__lua_handle self = dg__lua_get_item(L, 1, NULL);
    return follow((access){.L = L, .context = self.context, .item = self.item}, dg__lua_get_text(L, 2));
}

static bool is_real(const dg_property_info *property)
{
    return property->type == DG_FLOAT || property->type == DG_MATRIX;
}

static bool is_whole_array(const access *a)
{
    return (a->place.property->flags & DG_PROPERTY_ARRAY) && a->place.indices == 0;
}

/* Scratch for `count` numbers. Pushes one value, which keeps that memory alive. */
static number *push_room(lua_State *L, size_t count, number *few)
{
    if (count > FEW)
        return lua_newuserdata(L, count * sizeof *few);
    lua_pushnil(L);
    return few;
}

static int push_numbers(const access *a, bool is_table)
{
    lua_State *L = a->L;
    const dg_property_info *property = a->place.property;
    uint32_t count = a->place.count;
    number few[FEW] = {{0}}, *values = push_room(L, count, few);
    bool is_evaluated = a->is_evaluated && (is_real(property) || (property->flags & DG_PROPERTY_SWITCH));
    if (is_evaluated)
        DG__LUA_CALL(L, a->context, dg_item_get_evaluated, a->item, a->path, &values->real, count);
    else if (is_real(property))
        DG__LUA_CALL(L, a->context, dg_item_get_floats, a->item, a->path, &values->real, count);
    else
        DG__LUA_CALL(L, a->context, dg_item_get_ints, a->item, a->path, &values->whole, count);
    if (is_table)
        lua_createtable(L, (int)count, 0);
    else
        luaL_checkstack(L, (int)count, NULL);
    for (uint32_t i = 0; i < count; i++) {
        if (a->is_boolean)
            lua_pushboolean(L, values[i].real != 0);
        else if (is_real(property))
            lua_pushnumber(L, values[i].real);
        else if (property->type == DG_BOOL)
            lua_pushboolean(L, is_evaluated ? values[i].real != 0 : values[i].whole);
        else
            lua_pushinteger(L, values[i].whole);
        if (is_table)
            lua_rawseti(L, -2, (int)i + 1);
    }
    return is_table ? 1 : (int)count;
}

/* Any property but records. This and the next functions leave their results above any scratch that they push. */
static int push_plain(const access *a, bool is_table)
{
    const char *text = NULL;
    dg_item target = {0, 0};
    switch (a->place.property->type) {
    case DG_TEXT:
    case DG_ENUM:
        DG__LUA_CALL(a->L, a->context, dg_item_get_text, a->item, a->path, &text);
        lua_pushstring(a->L, text);
        return 1;
    case DG_REFERENCE:
        DG__LUA_CALL(a->L, a->context, dg_item_get_reference, a->item, a->path, &target);
        dg__lua_push_item(a->L, a->context, target);
        return 1;
    default:
        return push_numbers(a, is_table);
    }
}

static void push_record(const access *a, const char *path)
{
    lua_newtable(a->L);
    int record = lua_gettop(a->L);
    for (const dg_property_info *field = a->place.property->fields; field->name != NULL; field++) {
        access inner = follow(*a, lua_pushfstring(a->L, "%s.%s", path, field->name));
        push_plain(&inner, inner.place.count > 1);
        lua_setfield(a->L, record, field->name);
        lua_settop(a->L, record);
    }
}

static void push_records(const access *a)
{
    lua_createtable(a->L, (int)a->place.count, 0);
    for (int i = 0; i < (int)a->place.count; i++) {
        push_record(a, lua_pushfstring(a->L, "%s[%d]", a->path, i));
        lua_rawseti(a->L, -3, i + 1);
        lua_pop(a->L, 1);
    }
}

static void push_list(const access *a)
{
    dg_item item = {0, 0};
    lua_newtable(a->L);
    for (int i = 1;; i++) {
        DG__LUA_CALL(a->L, a->context, dg_item_next, a->place.item, a->place.list->name, item, &item);
        if (item.index == 0)
            return;
        dg__lua_push_item(a->L, a->context, item);
        lua_rawseti(a->L, -2, i);
    }
}

static int push_value(lua_State *L)
{
    access a = open_access(L);
    a.is_evaluated = dg__lua_row(L)->mode;
    if (a.place.list != NULL)
        push_list(&a);
    else if (a.place.property == NULL)
        dg__lua_push_item(L, a.context, a.place.item);
    else if (a.place.property->type != DG_RECORD)
        return push_plain(&a, is_whole_array(&a));
    else if (is_whole_array(&a))
        push_records(&a);
    else
        push_record(&a, a.path);
    return 1;
}

static number read_number(const access *a, const dg_property_info *property, int index)
{
    lua_State *L = a->L;
    if (a->is_boolean && lua_isboolean(L, index))
        return (number){.real = lua_toboolean(L, index) ? 1 : 0};
    if (is_real(property))
        return (number){.real = dg__lua_narrow(dg__lua_get_number(L, index, a->path))};
    if (property->type == DG_INT)
        return (number){.whole = (int32_t)dg__lua_get_whole(L, index, a->path, INT32_MIN, INT32_MAX)};
    if (property->type == DG_BOOL) {
        if (!lua_isboolean(L, index))
            luaL_error(L, "%s: boolean expected, got %s", a->path, luaL_typename(L, index));
        return (number){.whole = lua_toboolean(L, index)};
    }
    for (int32_t i = 0; lua_type(L, index) == LUA_TSTRING && property->options[i] != NULL; i++)
        if (strcmp(property->options[i], lua_tostring(L, index)) == 0)
            return (number){.whole = i};
    luaL_error(L, "%s: %s has no such value", a->path, property->name);
    return (number){0};
}

/* Counts the numbers in a value, through `depth` levels of tables, and stores them unless `values` is NULL. */
static size_t flatten(const access *a, const dg_property_info *property, int index, int depth, number *values)
{
    size_t count = 0;
    if (depth == 0 || !lua_istable(a->L, index)) {
        if (values != NULL)
            *values = read_number(a, property, index);
        return 1;
    }
    for (int i = 1, length = (int)lua_rawlen(a->L, index); i <= length; i++) {
        lua_rawgeti(a->L, index, i);
        count += flatten(a, property, lua_gettop(a->L), depth - 1, values != NULL ? values + count : NULL);
        lua_pop(a->L, 1);
    }
    return count;
}

/* The numbers of the values from `first` to the top. Pushes what keeps them alive. */
static number *gather(const access *a, const dg_property_info *property, int first, number *few, uint32_t *count)
{
    int last = lua_gettop(a->L);
    size_t needed = 0, room = FEW;
    number *values = few;
    lua_pushnil(a->L);
    /* Making room may run a finaliser that changes the tables, so they are counted again. */
    for (bool fits = false; !fits;) {
        needed = 0;
        for (int i = first; i <= last; i++)
            needed += flatten(a, property, i, 2, NULL);
        if (needed > INT32_MAX)
            luaL_error(a->L, "%s: too many values", a->path);
        if (!(fits = needed <= room)) {
            lua_pop(a->L, 1);
            values = push_room(a->L, room = needed, few);
        }
    }
    *count = 0;
    for (int i = first; i <= last; i++)
        *count += (uint32_t)flatten(a, property, i, 2, values + *count);
    return values;
}

/* Takes the value on top of the stack. */
static void fill_field(const access *a, const dg_property_info *field, char *record)
{
    number few[FEW];
    uint32_t count, width = DG__MAX(field->width, 1U);
    const number *values = gather(a, field, lua_gettop(a->L), few, &count);
    if (count != width)
        luaL_error(a->L, "%s: %s takes %d values, not %d", a->path, field->name, (int)width, (int)count);
    for (uint32_t i = 0; field->type == DG_BOOL && i < count; i++)
        record[field->offset + i] = (char)values[i].whole;
    if (field->type != DG_BOOL)
        memcpy(record + field->offset, values, count * sizeof *values);
    lua_pop(a->L, 2);
}

static void fill_record(const access *a, int index, char *record)
{
    lua_State *L = a->L;
    const dg_property_info *property = a->place.property, *field;
    if (!lua_istable(L, index))
        luaL_error(L, "%s: table expected, got %s", a->path, luaL_typename(L, index));
    memset(record, 0, property->record_size);
    if (property->record_defaults != NULL)
        memcpy(record, property->record_defaults, property->record_size);
    for (lua_pushnil(L); lua_next(L, index) != 0;) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : luaL_typename(L, -2);
        for (field = property->fields; field->name != NULL && strcmp(field->name, key) != 0;)
            field++;
        if (field->name == NULL)
            luaL_error(L, "%s: unknown field '%s'", a->path, key);
        fill_field(a, field, record);
    }
}

static void set_records(const access *a)
{
    lua_State *L = a->L;
    luaL_checktype(L, 3, LUA_TTABLE);
    uint32_t size = a->place.property->record_size, count = is_whole_array(a) ? (uint32_t)lua_rawlen(L, 3) : 1;
    char *records = lua_newuserdata(L, (size_t)count * size);
    for (uint32_t i = 0; i < count; i++) {
        if (is_whole_array(a))
            lua_rawgeti(L, 3, (int)i + 1);
        else
            lua_pushvalue(L, 3);
        fill_record(a, lua_gettop(L), records + (size_t)i * size);
        lua_pop(L, 1);
    }
    DG__LUA_CALL(L, a->context, dg_item_set_records, a->item, a->path, records, count, size);
}

static void set_numbers(const access *a)
{
    number few[FEW];
    uint32_t count;
    const number *values = gather(a, a->place.property, 3, few, &count);
    if (is_real(a->place.property))
        DG__LUA_CALL(a->L, a->context, dg_item_set_floats, a->item, a->path, &values->real, count);
    else
        DG__LUA_CALL(a->L, a->context, dg_item_set_ints, a->item, a->path, &values->whole, count);
}

static int set(lua_State *L)
{
    access a = open_access(L);
    luaL_checkany(L, 3);
    if (a.place.property == NULL)
        return luaL_error(L, "%s: is %s, not a property", a.path, a.place.list != NULL ? "a list" : "an item");
    uint32_t type = a.place.property->type;
    if (type == DG_TEXT || type == DG_ENUM) {
        DG__LUA_CALL(L, a.context, dg_item_set_text, a.item, a.path, dg__lua_get_text_or_null(L, 3));
    } else if (type == DG_REFERENCE) {
        dg_item target = lua_isnil(L, 3) ? (dg_item){0, 0} : dg__lua_get_item(L, 3, a.context).item;
        DG__LUA_CALL(L, a.context, dg_item_set_reference, a.item, a.path, target);
    } else if (type == DG_RECORD) {
        set_records(&a);
    } else {
        set_numbers(&a);
    }
    return 0;
}

const dg__lua_method dg__lua_value_methods[] = {{DG__LUA_ANY_ITEM, "get", .function = push_value, .mode = false},
                                                {DG__LUA_ANY_ITEM, "evaluated", .function = push_value, .mode = true},
                                                {DG__LUA_ANY_ITEM, "set", .function = set},
                                                {0}};
