/* Ticks and timers. */
#include "bindings/lua/binding.h"

enum { REPEATS = 1 << 16 }; /* in a row's `mode`, beside the DG_TIMER_ flags */

static void call_timer(lua_State *L, const dg__lua_callback *callback, void *periods)
{
    dg__lua_push_held(L, callback);
    lua_pushinteger(L, *(const uint32_t *)periods);
    lua_call(L, 1, 0);
}

static void fire(void *user, dg_scene *scene, dg_timer timer, uint32_t periods)
{
    (void)scene;
    (void)timer;
    dg__lua_protect(user, call_timer, &periods);
}

static void withdraw(dg_scene *scene, dg__lua_callback *callback)
{
    (void)dg_timer_cancel(scene, callback->timer);
}

static int start(lua_State *L)
{
    uint32_t flags = dg__lua_row(L)->mode & DG_TIMER_TICKS;
    bool repeats = (dg__lua_row(L)->mode & REPEATS) != 0;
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

static int read_clock(lua_State *L, const dg__lua_handle *self)
{
    dg_clock now = {.size = sizeof now};
    DG__LUA_CALL(L, self->context, dg_scene_get_clock, &now);
    lua_pushnumber(L, now.seconds);
    lua_pushinteger(L, (lua_Integer)now.ticks);
    lua_pushinteger(L, now.timers);
    return 3;
}

static int is_valid(lua_State *L, const dg__lua_handle *self)
{
    lua_pushboolean(L, dg_timer_is_live(self->context->scene, self->timer));
    return 1;
}

/* A script cannot always know that a timer has fired, so cancelling one that is over is no error. */
static int cancel(lua_State *L, const dg__lua_handle *self)
{
    lua_pushboolean(L, dg_timer_cancel(self->context->scene, self->timer) == DG_OK);
    return 1;
}

static int set_paused(lua_State *L, const dg__lua_handle *self)
{
    DG__LUA_CALL(L, self->context, dg_timer_set_paused, self->timer, dg__lua_row(L)->mode);
    return 0;
}

static int remaining(lua_State *L, const dg__lua_handle *self)
{
    double left = 0;
    DG__LUA_CALL(L, self->context, dg_timer_remaining, self->timer, &left);
    lua_pushnumber(L, left);
    return 1;
}

const dg__lua_method dg__lua_timer_methods[] = {
    {DG__LUA_SCENE, "after", .function = start, .mode = 0},
    {DG__LUA_SCENE, "every", .function = start, .mode = REPEATS},
    {DG__LUA_SCENE, "after_ticks", .function = start, .mode = DG_TIMER_TICKS},
    {DG__LUA_SCENE, "every_ticks", .function = start, .mode = DG_TIMER_TICKS | REPEATS},
    {DG__LUA_SCENE, "tick", dg__lua_call_with_number, .with_number = dg_scene_tick},
    {DG__LUA_SCENE, "clock", .method = read_clock},
    {DG__LUA_TIMER, "valid", .method = is_valid},
    {DG__LUA_TIMER, "cancel", .method = cancel},
    {DG__LUA_TIMER, "pause", set_paused, .mode = true},
    {DG__LUA_TIMER, "resume", set_paused, .mode = false},
    {DG__LUA_TIMER, "remaining", .method = remaining},
    {0}};
