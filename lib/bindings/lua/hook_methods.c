/* Joins the scene's events to hooks.lua, with one hook in the scene for each event that a script hears. */
#include "bindings/lua/binding.h"

#include <stdlib.h>

enum { MAX_NESTING = 32 }; /* each level takes several of the 200 C calls that Lua allows */

typedef struct delivery {
    const dg_event *batch;
    uint32_t count;
} delivery;

static void dispatch_batch(lua_State *L, const dg__lua_callback *callback, void *data)
{
    const delivery *self = data;
    dg__lua_push_held(L, callback);
    for (const dg_event *event = self->batch; event < self->batch + self->count; event++) {
        lua_pushvalue(L, 1);
        dg__lua_push_object(L, callback->context, event->object);
        dg__lua_push_id(L, event->value);
        lua_call(L, 2, 0);
    }
}

static void dispatch_ends(lua_State *L, const dg__lua_callback *callback, void *data)
{
    enum { DISPATCH = 1, EVENT, FORGET, IS_HEARD, OBJECT };
    const delivery *self = data;
    dg__lua_push_script(L, callback->context, "dispatch");
    lua_pushliteral(L, DG_ON_DESTROYED);
    dg__lua_push_script(L, callback->context, "forget");
    dg__lua_push_script(L, callback->context, "hears");
    lua_pushvalue(L, EVENT);
    lua_call(L, 1, 1);
    for (const dg_event *end = self->batch; end < self->batch + self->count; end++) {
        if (dg__lua_take_ended(L, callback->context, end->object))
            dg__lua_bequeath_table(L, OBJECT, end->value);
        else if (lua_toboolean(L, IS_HEARD))
            dg__lua_push_object(L, callback->context, end->object);
        else
            continue;
        lua_pushvalue(L, DISPATCH);
        lua_pushvalue(L, EVENT);
        lua_pushvalue(L, OBJECT);
        dg__lua_push_id(L, end->value);
        lua_call(L, 3, 0);
        lua_pushvalue(L, FORGET);
        lua_insert(L, OBJECT);
        lua_call(L, 1, 0);
    }
}

static void handle(void *user, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    const dg__lua_callback *callback = user;
    dg__lua_context *context = callback->context;
    (void)scene;
    (void)event;
    if (context != NULL && batch != context->emitted)
        dg__lua_protect(callback, callback == context->ends ? dispatch_ends : dispatch_batch,
                        &(delivery){batch, count});
}

/* The event's name and then the hook's are in `callback->event`, since the context is gone by now. */
static void withdraw(dg_scene *scene, dg__lua_callback *callback)
{
    const char *event = callback->event;
    (void)dg_hook_remove(scene, event, event + strlen(event) + 1, (dg_object){0, 0});
}

static void add_hook(lua_State *L, dg__lua_callback *callback, const char *event, void (*destroy)(void *))
{
    const dg__lua_context *context = callback->context;
    size_t bytes = strlen(event) + 1;
    if ((callback->event = malloc(bytes + sizeof context->hook_name)) == NULL) {
        dg__lua_release(callback);
        luaL_error(L, "%s", dg_status_string(DG_ENOMEM));
        return;
    }
    memcpy(callback->event, event, bytes);
    memcpy(callback->event + bytes, context->hook_name, sizeof context->hook_name);
    callback->withdraw = withdraw;
    dg_hook_options options = {sizeof options, 0, event, context->hook_name, {0, 0}, handle, callback, destroy};
    dg__lua_check_taken(L, callback, dg_hook_add(context->scene, &options));
}

/* The hook on DG_ON_DESTROYED lasts as long as the scene, so its destructor signals that the scene is gone. */
static void scene_ended(void *user)
{
    dg__lua_context *context = ((const dg__lua_callback *)user)->context;
    dg__lua_release(user);
    if (context != NULL) {
        if (context->is_lent && lua_checkstack(context->thread, 2)) {
            /* The key exists, so this neither allocates nor raises. */
            lua_pushlightuserdata(context->thread, context->scene);
            lua_pushnil(context->thread);
            lua_rawset(context->thread, LUA_REGISTRYINDEX);
        }
        context->scene = NULL;
        dg__lua_forget_host(context);
    }
}

static int listen(lua_State *L)
{
    dg__lua_context *context = lua_touserdata(L, lua_upvalueindex(1));
    const char *event = lua_tostring(L, 1);
    if (strcmp(event, DG_ON_DESTROYED) == 0)
        return 0;
    if (lua_toboolean(L, 2))
        add_hook(L, dg__lua_hold(L, context, 2), event, dg__lua_release);
    else
        (void)dg_hook_remove(context->scene, event, context->hook_name, (dg_object){0, 0});
    return 0;
}

static int is_live(lua_State *L)
{
    const dg__lua_handle *owner = lua_touserdata(L, 1);
    lua_pushboolean(L, dg_object_is_live(owner->context->scene, owner->object));
    return 1;
}

static int tell_host(lua_State *L)
{
    const dg__lua_context *context = lua_touserdata(L, lua_upvalueindex(1));
    lua_pushboolean(L, context->host.report != NULL);
    if (context->host.report != NULL)
        context->host.report(context->host.user, luaL_checkstring(L, 1));
    return 1;
}

void dg__lua_start_hooks(lua_State *L, dg__lua_context *context)
{
    static const lua_CFunction given[] = {listen, is_live, dg__lua_add_traceback, tell_host};
    const char *text = (const char *)dg__lua_hooks_script;
    int self = lua_gettop(L);
    lua_getmetatable(L, self);
    lua_rawgeti(L, -1, 1);
    if (luaL_loadbuffer(L, text, strlen(text), "=depsgraph") != 0)
        lua_error(L);
    for (uint32_t i = 0; i < DG__LENGTH(given); i++) {
        lua_pushvalue(L, self);
        lua_pushcclosure(L, given[i], 1);
    }
    lua_call(L, DG__LENGTH(given), 1);
    lua_rawseti(L, -2, DG__LUA_SCRIPT);
    lua_settop(L, self);
    context->ends = dg__lua_hold(L, context, 0);
    add_hook(L, context->ends, DG_ON_DESTROYED, scene_ended);
}

/* Passes the whole stack to a function of hooks.lua. */
static int forward(lua_State *L, const dg__lua_context *context, const char *name)
{
    dg__lua_check(L, context, context->scene != NULL ? DG_OK : DG_EINVAL);
    dg__lua_push_script(L, context, name);
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

/* Rearranges the arguments for hooks.lua: the subject or nil first, and the owner or nil last. */
static dg__lua_context *address_hook(lua_State *L, int owner_index, dg_object *owner)
{
    const dg__lua_handle *subject = dg__lua_test(L, 1, DG__LUA_OBJECT);
    dg__lua_context *context = subject != NULL ? subject->context : dg__lua_get_scene(L);
    (void)dg__lua_get_text(L, 2);
    (void)dg__lua_get_text(L, 3);
    lua_settop(L, owner_index);
    if (subject != NULL)
        lua_pushvalue(L, 1);
    else
        lua_pushnil(L);
    lua_replace(L, subject != NULL ? owner_index : 1);
    *owner = dg__lua_get_object_or_none(L, owner_index, context);
    return context;
}

static int on(lua_State *L)
{
    dg_object owner;
    uint64_t id;
    const dg__lua_context *context = address_hook(L, 5, &owner);
    luaL_checktype(L, 4, LUA_TFUNCTION);
    if (owner.serial != 0)
        DG__LUA_CALL(L, context, dg_object_id, owner, &id); /* refuses a stale one */
    return forward(L, context, "on");
}

static int off(lua_State *L)
{
    dg_object owner;
    return forward(L, address_hook(L, 4, &owner), "off");
}

/* What the host's hooks get of a script's arguments: an object if one is first, and then a whole number. */
static dg_event event_of(lua_State *L, const dg__lua_context *context)
{
    const dg__lua_handle *subject = dg__lua_test(L, 3, DG__LUA_OBJECT);
    int index = subject != NULL || lua_isnil(L, 3) ? 4 : 3;
    double number = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : 0;
    return (dg_event){.object = subject != NULL && subject->context == context ? subject->object : (dg_object){0, 0},
                      .value = number >= 0 && number < 0x1p63 ? (uint64_t)lua_tointeger(L, index) : 0};
}

static int emit(lua_State *L)
{
    dg__lua_context *context = dg__lua_get_scene(L);
    const char *name = dg__lua_get_text(L, 2);
    if (context->depth >= MAX_NESTING)
        return luaL_error(L, "event '%s': callbacks are nested %d deep", name, MAX_NESTING);
    const dg_event event = event_of(L, context), *outer = context->emitted;
    context->emitted = &event;
    dg_status status = dg_scene_emit(context->scene, name, &event, 1);
    context->emitted = outer;
    dg__lua_check(L, context, status);

    /* The scene stays at the bottom of the stack, since nothing else may be keeping it alive. */
    dg__lua_push_script(L, context, "dispatch");
    lua_insert(L, 2);
    context->depth++;
    int failure = lua_pcall(L, lua_gettop(L) - 2, 0, 0);
    context->depth--;
    return failure != 0 ? lua_error(L) : 0;
}

static int post(lua_State *L, const dg__lua_handle *self)
{
    const char *name = dg__lua_get_text(L, 2);
    dg_event event = {.object = dg__lua_get_object_or_none(L, 3, self->context)};
    if (!lua_isnoneornil(L, 4))
        event.value = (uint64_t)dg__lua_get_whole(L, 4, "value", 0, DG__LUA_LARGEST_EXACT);
    luaL_argcheck(L, lua_gettop(L) <= 4, 5, "a posted event has only an object and a whole number");
    DG__LUA_CALL(L, self->context, dg_scene_post, name, &event, 1);
    return 0;
}

static int on_error(lua_State *L, const dg__lua_handle *self)
{
    if (!lua_isnoneornil(L, 2))
        luaL_checktype(L, 2, LUA_TFUNCTION);
    return forward(L, self->context, "on_error");
}

static int init(lua_State *L, const dg__lua_handle *self)
{
    luaL_checktype(L, 2, LUA_TFUNCTION);
    return forward(L, self->context, "init");
}

const dg__lua_method dg__lua_hook_methods[] = {
    {DG__LUA_SCENE, "on", .function = on},
    {DG__LUA_SCENE, "off", .function = off},
    {DG__LUA_SCENE, "emit", .function = emit},
    {DG__LUA_SCENE, "post", .method = post},
    {DG__LUA_SCENE, "deliver", dg__lua_call_scene, .on_scene = dg_scene_deliver},
    {DG__LUA_SCENE, "on_error", .method = on_error},
    {DG__LUA_OBJECT, "on", .function = on},
    {DG__LUA_OBJECT, "off", .function = off},
    {DG__LUA_OBJECT, "init", .method = init},
    {0}};
