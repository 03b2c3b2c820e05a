/* Makes userdata. Each is cached at its handle's index, so reaching the same thing again makes no garbage. */
#include "bindings/lua/binding.h"

const char *const dg__lua_kind_names[] = {NULL, "scene", "object", "item", "pool", "timer", "query", "budget", "feed"};

dg__lua_handle *dg__lua_new_handle(lua_State *L, dg__lua_context *context, dg__lua_kind kind)
{
    dg__lua_handle *handle = lua_newuserdata(L, sizeof *handle);
    *handle = (dg__lua_handle){.tag = DG__LUA_TAG(kind), .context = context};
    dg__lua_push_anchor(L, context, DG__LUA_METATABLES + (int)kind);
    lua_setmetatable(L, -2);
    return handle;
}

static bool is_on_top(lua_State *L, dg_item wanted)
{
    const dg__lua_handle *handle = lua_touserdata(L, -1);
    return handle != NULL && handle->item.serial == wanted.serial;
}

/* A table key for an index and a serial. It is exact in a double, and unique among the objects of one tick. */
static void push_life_key(lua_State *L, dg_item handle)
{
    lua_pushnumber(L, (lua_Number)((uint64_t)handle.index << 24 | (handle.serial >> 1 & 0xFFFFFF)));
}

/* Moves the object on top of the stack, whose slot is being reused, to DG__LUA_DISPLACED. */
static void displace(lua_State *L, const dg__lua_context *context)
{
    const dg__lua_handle *old = lua_touserdata(L, -1);
    dg__lua_push_anchor(L, context, DG__LUA_DISPLACED);
    push_life_key(L, old->item);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* Pushes the kind's array and what is in the handle's slot. Says whether that is the handle's userdata. */
static bool push_slot(lua_State *L, const dg__lua_context *context, dg__lua_kind kind, dg_item handle)
{
    dg__lua_push_anchor(L, context, DG__LUA_USERDATA + (int)kind);
    lua_rawgeti(L, -1, (int)handle.index);
    return is_on_top(L, handle);
}

/* The same for an object that has ended, wherever it is. */
static bool push_ended(lua_State *L, const dg__lua_context *context, dg_item handle)
{
    if (push_slot(L, context, DG__LUA_OBJECT, handle))
        return true;
    lua_pop(L, 2);
    dg__lua_push_anchor(L, context, DG__LUA_DISPLACED);
    push_life_key(L, handle);
    lua_rawget(L, -2);
    return is_on_top(L, handle);
}

void dg__lua_push_kept(lua_State *L, dg__lua_context *context, dg__lua_kind kind, dg_item handle)
{
    if (!push_slot(L, context, kind, handle)) {
        if (kind == DG__LUA_OBJECT && !lua_isnil(L, -1))
            displace(L, context);
        lua_pop(L, 1);
        dg__lua_new_handle(L, context, kind)->item = handle;
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, (int)handle.index);
    }
    lua_replace(L, -2);
}

void dg__lua_push_object(lua_State *L, dg__lua_context *context, dg_object object)
{
    dg_item handle = {object.index, object.serial};
    if (object.serial == 0) {
        lua_pushnil(L);
    } else if (dg_object_is_live(context->scene, object)) {
        dg__lua_push_kept(L, context, DG__LUA_OBJECT, handle);
    } else if (push_ended(L, context, handle)) {
        lua_replace(L, -2);
    } else {
        lua_pop(L, 2);
        dg__lua_new_handle(L, context, DG__LUA_OBJECT)->object = object;
    }
}

void dg__lua_push_item(lua_State *L, dg__lua_context *context, dg_item item)
{
    if (item.index == 0 || dg_item_object(item).index != 0)
        dg__lua_push_object(L, context, dg_item_object(item));
    else
        dg__lua_push_kept(L, context, DG__LUA_ITEM, item);
}

bool dg__lua_take_ended(lua_State *L, dg__lua_context *context, dg_object object)
{
    dg_item handle = {object.index, object.serial};
    bool is_in_slot = push_slot(L, context, DG__LUA_OBJECT, handle);
    lua_pop(L, 2);
    if (!push_ended(L, context, handle)) {
        lua_pop(L, 2);
        return false;
    }
    if (is_in_slot && dg_object_is_live(context->scene, object)) {
        lua_replace(L, -2);
        return true;
    }
    ((dg__lua_handle *)lua_touserdata(L, -1))->was_let_go = true;
    if (is_in_slot)
        lua_pushinteger(L, (lua_Integer)handle.index);
    else
        push_life_key(L, handle);
    lua_pushnil(L);
    lua_rawset(L, -4);
    lua_replace(L, -2);
    return true;
}
