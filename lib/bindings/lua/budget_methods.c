/* The frame budget. */
#include "bindings/lua/binding.h"

/* The evaluator's thread reads the clock too, so a script's clock is a number that it advances, not a function. */
static uint64_t read_clock(void *user)
{
    return atomic_load(&((dg__lua_callback *)user)->time);
}

static void release_clock(void *user)
{
    dg__lua_callback *callback = user;
    if (callback->context != NULL && callback->context->clock == callback)
        callback->context->clock = NULL;
    dg__lua_release(callback);
}

static void withdraw(dg_scene *scene, dg__lua_callback *callback)
{
    (void)callback;
    (void)dg_budget_configure(scene, NULL);
}

static void configure(lua_State *L, dg__lua_context *context)
{
    enum { FRAME_RATE = 3, WARM_UP, COOL_DOWN, AGGRESSIVENESS, SEED, OVERLAPS, MANUAL_CLOCK };
    static const char *const keys[] = {"frame_rate", "warm_up",        "cool_down",    "aggressiveness",
                                       "seed",       "graph_overlaps", "manual_clock", NULL};
    dg__lua_unpack_options(L, 2, keys);
    dg_budget_options options = {.size = sizeof options,
                                 .flags = lua_toboolean(L, OVERLAPS) ? DG_BUDGET_GRAPH_OVERLAPS : 0,
                                 .frame_rate = dg__lua_get_option(L, FRAME_RATE, "frame_rate"),
                                 .warm_up = dg__lua_get_option(L, WARM_UP, "warm_up"),
                                 .cool_down = dg__lua_get_option(L, COOL_DOWN, "cool_down"),
                                 .aggressiveness = dg__lua_get_option(L, AGGRESSIVENESS, "aggressiveness"),
                                 .seed = dg__lua_get_count(L, SEED, "seed")};
    if (options.warm_up == 0 && !lua_isnil(L, WARM_UP))
        options.warm_up = -1;
    if (!lua_toboolean(L, MANUAL_CLOCK)) {
        DG__LUA_CALL(L, context, dg_budget_configure, &options);
        return;
    }
    dg__lua_callback *clock = options.user = dg__lua_hold(L, context, 0);
    atomic_store(&clock->time, 0);
    clock->withdraw = withdraw;
    options.clock = read_clock;
    options.destroy = release_clock;
    dg__lua_check_taken(L, clock, dg_budget_configure(context->scene, &options));
    context->clock = clock;
}

static int budget(lua_State *L, const dg__lua_handle *self)
{
    double headroom;
    /* Asking for the headroom starts the warm-up, if this is the first use of the budget. */
    if (lua_isnoneornil(L, 2))
        DG__LUA_CALL(L, self->context, dg_budget_headroom, &headroom);
    else
        configure(L, self->context);
    dg__lua_push_kept(L, self->context, DG__LUA_BUDGET, (dg_item){1, 1});
    return 1;
}

static int advance(lua_State *L, const dg__lua_handle *self)
{
    double seconds = luaL_checknumber(L, 2);
    luaL_argcheck(L, seconds >= 0 && seconds <= 1e6, 2, "it must be from 0 to a million");
    if (self->context->clock == NULL)
        return luaL_error(L, "the budget has no manual_clock");
    atomic_fetch_add(&self->context->clock->time, (uint64_t)(seconds * 1e9 + 0.5));
    return 0;
}

static int ask(lua_State *L, const dg__lua_handle *self)
{
    dg_verdict verdict = 0;
    DG__LUA_CALL(L, self->context, dg_budget_ask, dg__lua_get_text(L, 2), &verdict);
    lua_pushboolean(L, verdict > 0);
    lua_pushstring(L, dg_verdict_string(verdict));
    return 2;
}

static int give_seconds(lua_State *L, const dg__lua_handle *self)
{
    const char *name = dg__lua_get_text(L, 2);
    DG__LUA_CALL(L, self->context, dg__lua_row(L)->with_seconds, name, luaL_checknumber(L, 3));
    return 0;
}

static int headroom(lua_State *L, const dg__lua_handle *self)
{
    double ratio = 0;
    DG__LUA_CALL(L, self->context, dg_budget_headroom, &ratio);
    lua_pushnumber(L, ratio);
    return 1;
}

static int recent_time(lua_State *L, const dg__lua_handle *self)
{
    double seconds = 0;
    DG__LUA_CALL(L, self->context, dg_budget_recent_time, dg__lua_get_text_or_null(L, 2), &seconds);
    lua_pushnumber(L, seconds);
    return 1;
}

static int cost(lua_State *L, const dg__lua_handle *self)
{
    const char *action = dg__lua_get_text(L, 2), *category = dg__lua_get_text_or_null(L, 3);
    double seconds = 0;
    dg_status status = dg_budget_cost(self->context->scene, action, category, &seconds);
    dg__lua_check(L, self->context, status == DG_ENOTFOUND ? DG_OK : status);
    if (status == DG_OK)
        lua_pushnumber(L, seconds);
    else
        lua_pushnil(L);
    return 1;
}

static int save(lua_State *L, const dg__lua_handle *self)
{
    const char *text = NULL;
    DG__LUA_CALL(L, self->context, dg_budget_save, &text);
    lua_pushstring(L, text);
    return 1;
}

static int load(lua_State *L, const dg__lua_handle *self)
{
    size_t size;
    const char *text = luaL_checklstring(L, 2, &size);
    DG__LUA_CALL(L, self->context, dg_budget_load, text, size);
    return 0;
}

const dg__lua_method dg__lua_budget_methods[] = {
    {DG__LUA_SCENE, "budget", .method = budget},
    {DG__LUA_BUDGET, "advance", .method = advance},
    {DG__LUA_BUDGET, "ask", .method = ask},
    {DG__LUA_BUDGET, "report", give_seconds, .with_seconds = dg_budget_report},
    {DG__LUA_BUDGET, "set_cool_down", give_seconds, .with_seconds = dg_budget_set_cool_down},
    {DG__LUA_BUDGET, "end_frame", dg__lua_call_scene, .on_scene = dg_budget_end_frame},
    {DG__LUA_BUDGET, "headroom", .method = headroom},
    {DG__LUA_BUDGET, "recent_time", .method = recent_time},
    {DG__LUA_BUDGET, "cost", .method = cost},
    {DG__LUA_BUDGET, "save", .method = save},
    {DG__LUA_BUDGET, "load", .method = load},
    {0}};
