/* The methods that add, find and remove items. */
#include "bindings/lua/binding.h"

const dg_list_info *dg__lua_list_of(lua_State *L, const dg__lua_context *context, dg_item item, dg_item_info *info)
{
    const dg_list_info *list = NULL;
    info->size = sizeof *info;
    DG__LUA_CALL(L, context, dg_item_get_info, item, info);
    for (uint32_t i = 0; item.index != 0 && (list = dg_item_list(context->scene, info->owner, i)) != NULL; i++)
        if (strcmp(list->name, info->list) == 0)
            break;
    return list;
}

static int add(lua_State *L, const dg__lua_handle *self)
{
    dg_item made = {0, 0};
    const char *list = dg__lua_get_text(L, 2), *type = dg__lua_get_text_or_null(L, 3);
    DG__LUA_CALL(L, self->context, dg_item_add, self->item, list, type, dg__lua_get_text_or_null(L, 4), &made);
    dg__lua_push_item(L, self->context, made);
    return 1;
}

static int find(lua_State *L, const dg__lua_handle *self)
{
    dg_item found = {0, 0};
    const char *list = dg__lua_get_text(L, 2);
    dg_status status = dg_item_find(self->context->scene, self->item, list, dg__lua_get_text(L, 3), &found);
    if (status == DG_ENOTFOUND) {
        /* A missing name is nil, but a missing list is a mistake. */
        DG__LUA_CALL(L, self->context, dg_item_next, self->item, list, (dg_item){0, 0}, &found);
        lua_pushnil(L);
        return 1;
    }
    dg__lua_check(L, self->context, status);
    dg__lua_push_item(L, self->context, found);
    return 1;
}

static int remove_item(lua_State *L)
{
    dg__lua_handle self = dg__lua_get_item(L, 1, NULL);
    DG__LUA_CALL(L, self.context, dg_item_remove, self.item);
    return 0;
}

static int move_to(lua_State *L, const dg__lua_handle *self)
{
    DG__LUA_CALL(L, self->context, dg_item_move, self->item, (uint32_t)dg__lua_get_whole(L, 2, "index", 0, UINT32_MAX));
    return 0;
}

static int is_valid(lua_State *L, const dg__lua_handle *self)
{
    dg_item_info info = {.size = sizeof info};
    lua_pushboolean(L, dg_item_get_info(self->context->scene, self->item, &info) == DG_OK);
    return 1;
}

enum { NAME, TYPE };

static int describe(lua_State *L)
{
    dg__lua_handle self = dg__lua_get_item(L, 1, NULL);
    dg_item_info info = {.size = sizeof info};
    DG__LUA_CALL(L, self.context, dg_item_get_info, self.item, &info);
    lua_pushstring(L, dg__lua_row(L)->mode == NAME ? info.name : info.type);
    return 1;
}

static int set_name(lua_State *L, const dg__lua_handle *self)
{
    DG__LUA_CALL(L, self->context, dg_item_rename, self->item, dg__lua_get_text_or_null(L, 2));
    return 0;
}

static int path(lua_State *L, const dg__lua_handle *self)
{
    const char *text = NULL;
    DG__LUA_CALL(L, self->context, dg_item_path, self->item, &text);
    lua_pushstring(L, text);
    return 1;
}

const dg__lua_method dg__lua_item_methods[] = {{DG__LUA_ANY_ITEM, "add", .method = add},
                                               {DG__LUA_ANY_ITEM, "find", .method = find},
                                               {DG__LUA_ANY_ITEM, "name", .function = describe, .mode = NAME},
                                               {DG__LUA_ANY_ITEM, "set_name", .method = set_name},
                                               {DG__LUA_ANY_ITEM, "path", .method = path},
                                               {DG__LUA_ITEM, "type", .function = describe, .mode = TYPE},
                                               {DG__LUA_ITEM, "remove", .function = remove_item},
                                               {DG__LUA_ITEM, "move_to", .method = move_to},
                                               {DG__LUA_ITEM, "valid", .method = is_valid},
                                               {0}};
