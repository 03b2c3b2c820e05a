/* What Lua keeps for one scene. */
#include "bindings/lua/binding.h"

#include <stdio.h>

static const dg__lua_method *const method_lists[] = {
    dg__lua_scene_methods,  dg__lua_object_methods, dg__lua_item_methods,   dg__lua_value_methods,
    dg__lua_pool_methods,   dg__lua_timer_methods,  dg__lua_hook_methods,   dg__lua_query_methods,
    dg__lua_budget_methods, dg__lua_editor_methods, dg__lua_history_methods};

void dg__lua_forget_host(dg__lua_context *context)
{
    dg_lua_options host = context->host;
    context->host = (dg_lua_options){0};
    if (host.destroy != NULL)
        host.destroy(host.user);
}

static int finalise(lua_State *L)
{
    dg__lua_context *context = dg__lua_get_scene(L);
    if (context->thread == NULL)
        return 0;
    context->thread = NULL;
    dg__lua_abandon_callbacks(context);
    if (!context->is_lent)
        dg_scene_destroy(context->scene);
    context->scene = NULL;
    dg__lua_forget_host(context);
    for (int i = 0; i < DG__LUA_REFERENCE_COUNT; i++)
        luaL_unref(L, LUA_REGISTRYINDEX, context->references[i]);
    return 0;
}

static int describe(lua_State *L)
{
    dg__lua_kind kind = (dg__lua_kind)lua_tointeger(L, lua_upvalueindex(1));
    lua_pushfstring(L, "depsgraph %s: %p", dg__lua_kind_names[kind], (void *)dg__lua_get(L, 1, kind));
    return 1;
}

/* Compares handles, since an object that an undo has brought back can have two userdata. */
static int compare(lua_State *L)
{
    dg__lua_kind kind = (dg__lua_kind)lua_tointeger(L, lua_upvalueindex(1));
    const dg__lua_handle *a = dg__lua_test(L, 1, kind), *b = dg__lua_test(L, 2, kind);
    lua_pushboolean(L, a != NULL && b != NULL && a->context == b->context && a->item.index == b->item.index &&
                           a->item.serial == b->item.serial);
    return 1;
}

static int call_method(lua_State *L)
{
    const dg__lua_method *row = dg__lua_row(L);
    if (row->kind != DG__LUA_ANY_ITEM)
        return row->method(L, dg__lua_get(L, 1, row->kind));
    dg__lua_handle self = dg__lua_get_item(L, 1, NULL);
    return row->method(L, &self);
}

/* Each scene has its own metatables. They refer to the anchors, so any of its userdata keeps the scene alive. */
static void push_metatable(lua_State *L, dg__lua_kind kind, int anchors)
{
    lua_newtable(L);
    lua_pushvalue(L, anchors);
    lua_rawseti(L, -2, 1);
    dg__lua_set_text(L, "__metatable", dg__lua_kind_names[kind]);
    lua_pushinteger(L, kind);
    lua_pushcclosure(L, describe, 1);
    lua_setfield(L, -2, "__tostring");
    lua_pushinteger(L, kind);
    lua_pushcclosure(L, compare, 1);
    lua_setfield(L, -2, "__eq");
    lua_newtable(L);
    for (uint32_t i = 0; i < DG__LENGTH(method_lists); i++)
        for (const dg__lua_method *method = method_lists[i]; method->name != NULL; method++)
            if (method->kind == kind || (method->kind == DG__LUA_ANY_ITEM && kind <= DG__LUA_ITEM)) {
                lua_pushlightuserdata(L, (void *)method);
                lua_pushcclosure(L, method->function != NULL ? method->function : call_method, 1);
                lua_setfield(L, -2, method->name);
            }
    lua_setfield(L, -2, "__index");
}

/* The registry refers to the anchors weakly, so that a scene which no script can reach is collected. */
static int refer_weakly(lua_State *L, int index)
{
    lua_createtable(L, 1, 0);
    lua_createtable(L, 0, 1);
    dg__lua_set_text(L, "__mode", "v");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, 1);
    return luaL_ref(L, LUA_REGISTRYINDEX);
}

dg__lua_context *dg__lua_new_context(lua_State *L)
{
    dg__lua_context *context = lua_newuserdata(L, sizeof *context);
    *context = (dg__lua_context){.handle = {.tag = DG__LUA_TAG(DG__LUA_SCENE), .context = context},
                                 .references = {LUA_NOREF, LUA_NOREF, LUA_NOREF, LUA_NOREF}};
    snprintf(context->hook_name, sizeof context->hook_name, "lua %p", (void *)context);
    lua_createtable(L, DG__LUA_SELF, 0);
    int anchors = lua_gettop(L);
    for (int place = 1; place < DG__LUA_SELF; place++) {
        if (place < DG__LUA_KIND_END)
            push_metatable(L, (dg__lua_kind)place, anchors);
        else
            lua_newtable(L);
        lua_rawseti(L, anchors, place);
    }
    lua_pushvalue(L, anchors - 1);
    lua_rawseti(L, anchors, DG__LUA_SELF);
    lua_rawgeti(L, anchors, DG__LUA_METATABLES + DG__LUA_SCENE);
    lua_pushcfunction(L, finalise);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, anchors - 1);

    context->thread = lua_newthread(L);
    context->references[DG__LUA_THREAD] = luaL_ref(L, LUA_REGISTRYINDEX);
    context->references[DG__LUA_ANCHORS] = refer_weakly(L, anchors);
    dg__lua_prepare_entry(L, context);
    lua_pop(L, 1);
    return context;
}

void dg__lua_push_anchor(lua_State *L, const dg__lua_context *context, int place)
{
    if (DG__UNLIKELY(context->thread == NULL))
        luaL_error(L, "the scene is closed");
    lua_rawgeti(L, LUA_REGISTRYINDEX, context->references[DG__LUA_ANCHORS]);
    lua_rawgeti(L, -1, 1);
    /* Another value's finaliser may use a scene that is being collected. */
    if (DG__UNLIKELY(lua_isnil(L, -1)))
        luaL_error(L, "the scene is closed");
    lua_rawgeti(L, -1, place);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

void dg__lua_push_script(lua_State *L, const dg__lua_context *context, const char *name)
{
    dg__lua_push_anchor(L, context, DG__LUA_SCRIPT);
    lua_getfield(L, -1, name);
    lua_replace(L, -2);
}

void dg__lua_push_counts(lua_State *L, const char *const *names, const uint64_t *counts)
{
    lua_newtable(L);
    for (; *names != NULL; names++) {
        lua_pushinteger(L, (lua_Integer)*counts++);
        lua_setfield(L, -2, *names);
    }
}

void dg__lua_set_text(lua_State *L, const char *key, const char *text)
{
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}

int dg__lua_fail(lua_State *L, const dg__lua_context *context, dg_status status)
{
    const char *reason = context->scene != NULL ? dg_scene_error(context->scene) : "the scene is closed";
    return luaL_error(L, "%s", reason[0] != '\0' ? reason : dg_status_string(status));
}
