/* Reads arguments, and refuses bad ones with words that name them. */
#include "bindings/lua/binding.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char *type_name(lua_State *L, int index)
{
    for (dg__lua_kind kind = DG__LUA_SCENE; kind < DG__LUA_KIND_END; kind++)
        if (dg__lua_test(L, index, kind) != NULL)
            return dg__lua_kind_names[kind];
    return luaL_typename(L, index);
}

dg__lua_handle *dg__lua_refuse_handle(lua_State *L, int index, dg__lua_kind kind)
{
    luaL_argerror(L, index, lua_pushfstring(L, "%s expected, got %s", dg__lua_kind_names[kind], type_name(L, index)));
    __builtin_unreachable();
}

dg__lua_handle *dg__lua_get_in(lua_State *L, int index, dg__lua_kind kind, const dg__lua_context *context)
{
    dg__lua_handle *handle = dg__lua_get(L, index, kind);
    if (context != NULL && handle->context != context)
        luaL_error(L, "the %s belongs to another scene", dg__lua_kind_names[kind]);
    return handle;
}

dg_object dg__lua_get_object_or_none(lua_State *L, int index, const dg__lua_context *context)
{
    return lua_isnoneornil(L, index) ? (dg_object){0, 0} : dg__lua_get_in(L, index, DG__LUA_OBJECT, context)->object;
}

dg__lua_handle dg__lua_get_item(lua_State *L, int index, const dg__lua_context *context)
{
    dg__lua_kind kind = dg__lua_test(L, index, DG__LUA_OBJECT) != NULL  ? DG__LUA_OBJECT
                        : dg__lua_test(L, index, DG__LUA_SCENE) != NULL ? DG__LUA_SCENE
                                                                        : DG__LUA_ITEM;
    dg__lua_handle handle = *dg__lua_get_in(L, index, kind, context);
    if (kind == DG__LUA_OBJECT)
        handle.item = dg_object_item(handle.object);
    return handle;
}

const char *dg__lua_get_text(lua_State *L, int index)
{
    size_t length;
    const char *text = luaL_checklstring(L, index, &length);
    luaL_argcheck(L, strlen(text) == length, index, "it has a zero byte");
    return text;
}

const char *dg__lua_get_text_or_null(lua_State *L, int index)
{
    return lua_isnoneornil(L, index) ? NULL : dg__lua_get_text(L, index);
}

double dg__lua_get_number(lua_State *L, int index, const char *what)
{
    if (lua_type(L, index) != LUA_TNUMBER)
        luaL_error(L, "%s: number expected, got %s", what, type_name(L, index));
    return lua_tonumber(L, index);
}

double dg__lua_get_whole(lua_State *L, int index, const char *what, double min, double max)
{
    double number = dg__lua_get_number(L, index, what);
    if (!(number >= min && number <= max) || number != floor(number))
        luaL_error(L, "%s: %f is not a whole number from %f to %f", what, number, min, max);
    return number;
}

double dg__lua_get_option(lua_State *L, int index, const char *what)
{
    return lua_isnoneornil(L, index) ? 0 : dg__lua_get_number(L, index, what);
}

uint32_t dg__lua_get_count(lua_State *L, int index, const char *what)
{
    return lua_isnoneornil(L, index) ? 0 : (uint32_t)dg__lua_get_whole(L, index, what, 0, UINT32_MAX);
}

float dg__lua_narrow(double number)
{
    return fabs(number) > FLT_MAX ? INFINITY : (float)number;
}

uint64_t dg__lua_get_id(lua_State *L, int index)
{
#if LUA_VERSION_NUM > 501
    if (lua_isinteger(L, index) && lua_tointeger(L, index) > 0)
        return (uint64_t)lua_tointeger(L, index);
#endif
    if (lua_type(L, index) != LUA_TSTRING)
        return (uint64_t)dg__lua_get_whole(L, index, "id", 1, DG__LUA_LARGEST_EXACT - 1);
    const char *text = dg__lua_get_text(L, index);
    errno = 0;
    uint64_t id = strtoull(text, NULL, 10);
    if (errno != 0 || id == 0 || text[strspn(text, "0123456789")] != '\0')
        luaL_error(L, "id: '%s' is not a whole number from 1 to 2^64 - 1", text);
    return id;
}

void dg__lua_push_id(lua_State *L, uint64_t id)
{
    char digits[24];
    if (id < (LUA_VERSION_NUM > 501 ? (uint64_t)1 << 63 : (uint64_t)DG__LUA_LARGEST_EXACT)) {
        lua_pushinteger(L, (lua_Integer)id);
    } else {
        snprintf(digits, sizeof digits, "%" PRIu64, id);
        lua_pushstring(L, digits);
    }
}

void dg__lua_unpack_options(lua_State *L, int index, const char *const *keys)
{
    lua_settop(L, index);
    bool is_given = !lua_isnil(L, index);
    int count = 0;
    while (keys[count] != NULL)
        count++;
    luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    lua_settop(L, index + count + 1);
    if (is_given)
        luaL_checktype(L, index, LUA_TTABLE);
    while (is_given && lua_next(L, index) != 0) {
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : luaL_typename(L, -2);
        int found = 0;
        while (found < count && strcmp(keys[found], key) != 0)
            found++;
        if (found == count)
            luaL_error(L, "unknown option '%s'", key);
        lua_replace(L, index + 1 + found);
    }
    lua_settop(L, index + count);
}
