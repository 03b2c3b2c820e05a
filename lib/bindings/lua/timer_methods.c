/* Ticks and timers. */
#include "bindings/lua/binding.h"

#define SELF(L) dg__lua_get(L, 1, DG__LUA_TIMER)

typedef struct firing {
    const dg__lua_callback *callback;
    uint32_t periods;
} firing;

static void call_timer(lua_State *L, void *data)
{
    const firing *self = data;
    dg__lua_push_held(L, self->callback);
    lua_pushinteger(L, self->periods);
    lua_call(L, 1, 0);
}

static void fire(void *user, dg_scene *scene, dg_timer timer, uint32_t periods)
{
    const dg__lua_callback *callback = user;
    (void)scene;
    (void)timer;
    dg__lua_protect(callback->context, call_timer, &(firing){callback, periods});
}

static void withdraw(dg_scene *scene, dg__lua_callback *callback)
{
    (void)dg_timer_cancel(scene, callback->timer);
}

static int start(lua_State *L, uint32_t flags, bool repeats)
{
    dg__lua_context *context = dg__lua_get_scene(L);
    double time = luaL_checknumber(L, 2);
    luaL_argcheck(L, !repeats || time > 0, 2, "a period must be above 0");
    luaL_checktype(L, 3, LUA_TFUNCTION);
    dg_object owner = dg__lua_get_object_or_none(L, 4, context);
    dg__lua_handle *made = dg__lua_new_handle(L, context, DG__LUA_TIMER);
    dg__lua_callback *callback = dg__lua_hold(L, context, 3);
    dg_timer_options options = {sizeof options, flags, time,     repeats ? time : 0,
                                owner,          fire,  callback, dg__lua_release};
    dg__lua_check_taken(L, callback, dg_timer_start(context->scene, &options, &made->timer));
    callback->timer = made->timer;
    callback->withdraw = withdraw;
    return 1;
}

static int after(lua_State *L)
{
    return start(L, 0, false);
}

static int every(lua_State *L)
{
    return start(L, 0, true);
}

static int after_ticks(lua_State *L)
{
    return start(L, DG_TIMER_TICKS, false);
}

static int every_ticks(lua_State *L)
{
    return start(L, DG_TIMER_TICKS, true);
}

static int tick(lua_State *L)
{
    const dg__lua_context *context = dg__lua_get_scene(L);
    DG__LUA_CALL(L, context, dg_scene_tick, luaL_checknumber(L, 2));
    return 0;
}

static int read_clock(lua_State *L)
{
    const dg__lua_context *context = dg__lua_get_scene(L);
    dg_clock now = {.size = sizeof now};
    DG__LUA_CALL(L, context, dg_scene_get_clock, &now);
    lua_pushnumber(L, now.seconds);
    lua_pushinteger(L, (lua_Integer)now.ticks);
    lua_pushinteger(L, now.timers);
    return 3;
}

static int is_valid(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    lua_pushboolean(L, dg_timer_is_live(self->context->scene, self->timer));
    return 1;
}

/* A script cannot always know that a timer has fired, so cancelling one that is over is no error. */
static int cancel(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    lua_pushboolean(L, dg_timer_cancel(self->context->scene, self->timer) == DG_OK);
    return 1;
}

static int set_paused(lua_State *L, bool is_paused)
{
    const dg__lua_handle *self = SELF(L);
    DG__LUA_CALL(L, self->context, dg_timer_set_paused, self->timer, is_paused);
    return 0;
}

static int pause_timer(lua_State *L)
{
    return set_paused(L, true);
}

static int resume_timer(lua_State *L)
{
    return set_paused(L, false);
}

static int remaining(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    double left = 0;
    DG__LUA_CALL(L, self->context, dg_timer_remaining, self->timer, &left);
    lua_pushnumber(L, left);
    return 1;
}

const dg__lua_method dg__lua_timer_methods[] = {{DG__LUA_SCENE, "after", after},
                                                {DG__LUA_SCENE, "every", every},
                                                {DG__LUA_SCENE, "after_ticks", after_ticks},
                                                {DG__LUA_SCENE, "every_ticks", every_ticks},
                                                {DG__LUA_SCENE, "tick", tick},
                                                {DG__LUA_SCENE, "clock", read_clock},
                                                {DG__LUA_TIMER, "valid", is_valid},
                                                {DG__LUA_TIMER, "cancel", cancel},
                                                {DG__LUA_TIMER, "pause", pause_timer},
                                                {DG__LUA_TIMER, "resume", resume_timer},
                                                {DG__LUA_TIMER, "remaining", remaining},
                                                {0}};
