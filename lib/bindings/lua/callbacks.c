/* Lua values that the scene's callbacks hold, and the one way from a callback into Lua. */
#include "bindings/lua/binding.h"

#include <stdlib.h>

dg__lua_callback *dg__lua_hold(lua_State *L, dg__lua_context *context, int index)
{
    dg__lua_push_anchor(L, context, DG__LUA_CALLBACKS);
    if (context->idle_callbacks == NULL) {
        dg__lua_callback *made = calloc(1, sizeof *made);
        if (made == NULL) {
            luaL_error(L, "%s", dg_status_string(DG_ENOMEM));
            return NULL;
        }
        made->context = context;
        made->next = context->callbacks;
        made->slot = made->next != NULL ? made->next->slot + 1 : 1;
        context->callbacks = context->idle_callbacks = made;
    }
    dg__lua_callback *callback = context->idle_callbacks;
    if (index != 0)
        lua_pushvalue(L, index);
    else
        lua_pushboolean(L, false);
    lua_rawseti(L, -2, callback->slot);
    lua_pop(L, 1);
    context->idle_callbacks = callback->next_idle;
    callback->is_held = true;
    callback->withdraw = NULL;
    return callback;
}

/* The slot exists, so this neither allocates nor raises. */
static void drop_value(const dg__lua_callback *callback)
{
    lua_State *L = callback->context->thread;
    if (!lua_checkstack(L, 4))
        return;
    int top = lua_gettop(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, callback->context->references[DG__LUA_ANCHORS]);
    lua_rawgeti(L, -1, 1);
    if (!lua_isnil(L, -1)) {
        lua_rawgeti(L, -1, DG__LUA_CALLBACKS);
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, callback->slot);
    }
    lua_settop(L, top);
}

void dg__lua_release(void *callback)
{
    dg__lua_callback *self = callback;
    free(self->event);
    self->event = NULL;
    if (self->context == NULL) {
        free(self);
        return;
    }
    drop_value(self);
    self->is_held = false;
    self->next_idle = self->context->idle_callbacks;
    self->context->idle_callbacks = self;
}

void dg__lua_check_taken(lua_State *L, dg__lua_callback *callback, dg_status status)
{
    dg__lua_context *context = callback->context;
    if (status == DG_OK)
        return;
    dg__lua_release(callback);
    dg__lua_fail(L, context, status);
}

void dg__lua_push_held(lua_State *L, const dg__lua_callback *callback)
{
    dg__lua_push_anchor(L, callback->context, DG__LUA_CALLBACKS);
    lua_rawgeti(L, -1, callback->slot);
    lua_replace(L, -2);
}

void dg__lua_abandon_callbacks(dg__lua_context *context)
{
    for (dg__lua_callback *callback = context->callbacks, *next; callback != NULL; callback = next) {
        next = callback->next;
        callback->context = NULL;
        if (!callback->is_held)
            free(callback);
        else if (callback->withdraw != NULL && context->is_lent)
            callback->withdraw(context->scene, callback);
    }
    context->callbacks = context->idle_callbacks = context->clock = context->ends = NULL;
}

int dg__lua_add_traceback(lua_State *L)
{
    if (lua_type(L, 1) == LUA_TSTRING)
        luaL_traceback(L, L, lua_tostring(L, 1), 1);
    return 1;
}

typedef struct entry {
    const dg__lua_callback *callback;
    dg__lua_body body;
    void *data;
} entry;

static int run_body(lua_State *L)
{
    const entry *self = lua_touserdata(L, -1);
    lua_pop(L, 1);
    self->body(L, self->callback, self->data);
    return 0;
}

static void report(lua_State *L, const dg__lua_callback *callback, void *context)
{
    (void)callback;
    dg__lua_push_script(L, context, "report");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 0);
}

void dg__lua_prepare_entry(lua_State *L, dg__lua_context *context)
{
    lua_pushcfunction(L, dg__lua_add_traceback);
    context->references[DG__LUA_TRACEBACK] = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pushcfunction(L, run_body);
    context->references[DG__LUA_ENTRY] = luaL_ref(L, LUA_REGISTRYINDEX);
}

/* The functions come from the registry, since LuaJIT allocates, and so may raise, to push a C function. */
bool dg__lua_protect(const dg__lua_callback *callback, dg__lua_body body, void *data)
{
    dg__lua_context *context = callback->context;
    if (context == NULL || !lua_checkstack(context->thread, 4))
        return false;
    lua_State *L = context->thread;
    int top = lua_gettop(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, context->references[DG__LUA_TRACEBACK]);
    lua_rawgeti(L, LUA_REGISTRYINDEX, context->references[DG__LUA_ENTRY]);
    entry call = {callback, body, data};
    lua_pushlightuserdata(L, &call);
    context->depth++;
    bool is_ok = lua_pcall(L, 1, 0, top + 1) == 0;
    if (!is_ok) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, context->references[DG__LUA_ENTRY]);
        lua_insert(L, -2);
        call = (entry){callback, report, context};
        lua_pushlightuserdata(L, &call);
        (void)lua_pcall(L, 2, 0, 0);
    }
    context->depth--;
    lua_settop(L, top);
    return is_ok;
}
