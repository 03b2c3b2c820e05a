/* The methods that add, find and remove items. */
#include "bindings/lua/binding.h"

static int add(lua_State *L)
{
    dg__lua_context *context = NULL;
    dg_item self = dg__lua_get_item(L, 1, &context), made = {0, 0};
    const char *list = dg__lua_get_text(L, 2), *type = dg__lua_get_text_or_null(L, 3);
    DG__LUA_CALL(L, context, dg_item_add, self, list, type, dg__lua_get_text_or_null(L, 4), &made);
    dg__lua_push_item(L, context, made);
    return 1;
}

static int find(lua_State *L)
{
    dg__lua_context *context = NULL;
    dg_item self = dg__lua_get_item(L, 1, &context), found = {0, 0};
    const char *list = dg__lua_get_text(L, 2);
    dg_status status = dg_item_find(context->scene, self, list, dg__lua_get_text(L, 3), &found);
    if (status == DG_ENOTFOUND) {
        /* A missing name is nil, but a missing list is a mistake. */
        DG__LUA_CALL(L, context, dg_item_next, self, list, (dg_item){0, 0}, &found);
        lua_pushnil(L);
        return 1;
    }
    dg__lua_check(L, context, status);
    dg__lua_push_item(L, context, found);
    return 1;
}

static int remove_item(lua_State *L)
{
    dg__lua_context *context = NULL;
    dg_item self = dg__lua_get_item(L, 1, &context);
    DG__LUA_CALL(L, context, dg_item_remove, self);
    return 0;
}

static int move_to(lua_State *L)
{
    const dg__lua_handle *self = dg__lua_get(L, 1, DG__LUA_ITEM);
    DG__LUA_CALL(L, self->context, dg_item_move, self->item, (uint32_t)dg__lua_get_whole(L, 2, "index", 0, UINT32_MAX));
    return 0;
}

static int is_valid(lua_State *L)
{
    const dg__lua_handle *self = dg__lua_get(L, 1, DG__LUA_ITEM);
    dg_item_info info = {.size = sizeof info};
    lua_pushboolean(L, dg_item_get_info(self->context->scene, self->item, &info) == DG_OK);
    return 1;
}

static dg_item_info describe(lua_State *L)
{
    dg__lua_context *context = NULL;
    dg_item self = dg__lua_get_item(L, 1, &context);
    dg_item_info info = {.size = sizeof info};
    DG__LUA_CALL(L, context, dg_item_get_info, self, &info);
    return info;
}

static int name(lua_State *L)
{
    lua_pushstring(L, describe(L).name);
    return 1;
}

static int type(lua_State *L)
{
    lua_pushstring(L, describe(L).type);
    return 1;
}

static int set_name(lua_State *L)
{
    dg__lua_context *context = NULL;
    dg_item self = dg__lua_get_item(L, 1, &context);
    DG__LUA_CALL(L, context, dg_item_rename, self, dg__lua_get_text_or_null(L, 2));
    return 0;
}

static int path(lua_State *L)
{
    dg__lua_context *context = NULL;
    dg_item self = dg__lua_get_item(L, 1, &context);
    const char *text = NULL;
    DG__LUA_CALL(L, context, dg_item_path, self, &text);
    lua_pushstring(L, text);
    return 1;
}

const dg__lua_method dg__lua_item_methods[] = {
    DG__LUA_ON_ANY_ITEM("add", add),       DG__LUA_ON_ANY_ITEM("find", find),
    DG__LUA_ON_ANY_ITEM("name", name),     DG__LUA_ON_ANY_ITEM("set_name", set_name),
    DG__LUA_ON_ANY_ITEM("path", path),     {DG__LUA_ITEM, "type", type},
    {DG__LUA_ITEM, "remove", remove_item}, {DG__LUA_ITEM, "move_to", move_to},
    {DG__LUA_ITEM, "valid", is_valid},     {0}};
