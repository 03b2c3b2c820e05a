/* Cached queries. The scene decides when to compute, and the answer, any Lua value, stays in the query's user value. */
#include "bindings/lua/binding.h"

enum { FUNCTION = 1, ANSWER, PROBLEM }; /* places in the user value */

static const char *const scopes[] = {"scene", "frame", "view", NULL};

static void call_query(lua_State *L, const dg__lua_callback *callback, void *data)
{
    dg_status *status = data;
    dg__lua_push_held(L, callback);
    lua_getuservalue(L, 1);
    lua_rawgeti(L, 2, FUNCTION);
    lua_pushvalue(L, 1);
    *status = lua_pcall(L, 1, 1, 0) == 0 ? DG_OK : DG_EINVAL;
    lua_rawseti(L, 2, *status == DG_OK ? ANSWER : PROBLEM);
}

static dg_status compute(void *user, dg_scene *scene, dg_query query, void *answer)
{
    dg_status status = DG_ENOMEM;
    (void)scene;
    (void)query;
    (void)answer;
    return dg__lua_protect(user, call_query, &status) ? status : DG_ENOMEM;
}

static void withdraw(dg_scene *scene, dg__lua_callback *callback)
{
    (void)dg_query_destroy(scene, callback->query);
}

static int create(lua_State *L)
{
    enum { SCOPE = 4, OWNER, MADE };
    dg__lua_context *context = dg__lua_get_scene(L);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    dg__lua_unpack_options(L, 3, (const char *const[]){"scope", "owner", NULL});
    dg_query_options options = {.size = sizeof options,
                                .scope = (uint32_t)luaL_checkoption(L, SCOPE, "scene", scopes),
                                .owner = dg__lua_get_object_or_none(L, OWNER, context),
                                .compute = compute,
                                .destroy = dg__lua_release};
    dg__lua_handle *made = dg__lua_new_handle(L, context, DG__LUA_QUERY);
    lua_createtable(L, PROBLEM, 0);
    lua_pushvalue(L, 2);
    lua_rawseti(L, -2, FUNCTION);
    lua_setuservalue(L, MADE);
    dg__lua_callback *callback = options.user = dg__lua_hold(L, context, MADE);
    dg__lua_check_taken(L, callback, dg_query_create(context->scene, &options, &made->query));
    callback->query = made->query;
    callback->withdraw = withdraw;
    return 1;
}

static int get(lua_State *L, const dg__lua_handle *self)
{
    lua_settop(L, 1);
    lua_getuservalue(L, 1);
    dg_status status = dg_query_get(self->context->scene, self->query, NULL, 0);
    lua_rawgeti(L, 2, status == DG_OK ? ANSWER : PROBLEM);
    if (status == DG_OK)
        return 1;
    if (status != DG_EINVAL || lua_isnil(L, -1))
        return dg__lua_fail(L, self->context, status);
    lua_pushnil(L);
    lua_rawseti(L, 2, PROBLEM);
    return lua_error(L);
}

static int watch(lua_State *L, const dg__lua_handle *self)
{
    if (dg__lua_test(L, 2, DG__LUA_QUERY) != NULL) {
        dg_query input = dg__lua_get_in(L, 2, DG__LUA_QUERY, self->context)->query;
        DG__LUA_CALL(L, self->context, dg_query_watch_query, self->query, input);
    } else {
        dg_item item = dg__lua_get_item(L, 2, self->context).item;
        DG__LUA_CALL(L, self->context, dg_query_watch_item, self->query, item);
    }
    return 0;
}

static int watch_world(lua_State *L, const dg__lua_handle *self)
{
    dg_object object = dg__lua_get_in(L, 2, DG__LUA_OBJECT, self->context)->object;
    DG__LUA_CALL(L, self->context, dg_query_watch_world, self->query, object);
    return 0;
}

static int apply(lua_State *L, const dg__lua_handle *self)
{
    DG__LUA_CALL(L, self->context, dg__lua_row(L)->on_query, self->query);
    return 0;
}

static int counts(lua_State *L, const dg__lua_handle *self)
{
    dg_query_stats stats = {.size = sizeof stats};
    DG__LUA_CALL(L, self->context, dg_query_get_stats, self->query, &stats);
    lua_pushinteger(L, (lua_Integer)stats.hits);
    lua_pushinteger(L, (lua_Integer)stats.misses);
    return 2;
}

static int begin_scope(lua_State *L, const dg__lua_handle *self)
{
    DG__LUA_CALL(L, self->context, dg_scene_begin_scope, (uint32_t)luaL_checkoption(L, 2, NULL, scopes));
    return 0;
}

const dg__lua_method dg__lua_query_methods[] = {{DG__LUA_SCENE, "query", .function = create},
                                                {DG__LUA_SCENE, "begin_scope", .method = begin_scope},
                                                {DG__LUA_QUERY, "get", .method = get},
                                                {DG__LUA_QUERY, "watch", .method = watch},
                                                {DG__LUA_QUERY, "watch_world", .method = watch_world},
                                                {DG__LUA_QUERY, "unwatch_all", apply, .on_query = dg_query_unwatch_all},
                                                {DG__LUA_QUERY, "invalidate", apply, .on_query = dg_query_invalidate},
                                                {DG__LUA_QUERY, "destroy", apply, .on_query = dg_query_destroy},
                                                {DG__LUA_QUERY, "counts", .method = counts},
                                                {0}};
