/* Spawn pools. */
#include "bindings/lua/binding.h"

static void call_released(lua_State *L, const dg__lua_callback *callback, void *root)
{
    dg__lua_push_held(L, callback);
    dg__lua_push_object(L, callback->context, *(const dg_object *)root);
    lua_call(L, 1, 0);
}

static void released(void *user, dg_scene *scene, dg_object root)
{
    (void)scene;
    dg__lua_protect(user, call_released, &root);
}

/* Pushes the pool that a search gave, or nil for DG_ENOTFOUND. */
static int push_pool(lua_State *L, dg__lua_context *context, dg_status status, dg_pool pool)
{
    if (status == DG_ENOTFOUND) {
        lua_pushnil(L);
    } else {
        dg__lua_check(L, context, status);
        dg__lua_push_kept(L, context, DG__LUA_POOL, (dg_item){pool.index, pool.serial});
    }
    return 1;
}

static int make_or_find(lua_State *L)
{
    enum { PREWARM = 4, CAP, NAME, RELEASED };
    dg__lua_context *context = dg__lua_get_scene(L);
    dg_pool pool = {0, 0};
    if (lua_type(L, 2) == LUA_TSTRING && lua_isnoneornil(L, 3)) {
        dg_status status = dg_pool_find(context->scene, dg__lua_get_text(L, 2), &pool);
        return push_pool(L, context, status, pool);
    }
    dg_object source = dg__lua_get_in(L, 2, DG__LUA_OBJECT, context)->object;
    dg__lua_unpack_options(L, 3, (const char *const[]){"prewarm", "cap", "name", "released", NULL});
    dg_pool_options options = {.size = sizeof options,
                               .prewarm = dg__lua_get_count(L, PREWARM, "prewarm"),
                               .cap = dg__lua_get_count(L, CAP, "cap"),
                               .name = dg__lua_get_text_or_null(L, NAME)};
    if (lua_isnil(L, RELEASED)) {
        DG__LUA_CALL(L, context, dg_pool_create, source, &options, &pool);
    } else {
        luaL_argcheck(L, lua_isfunction(L, RELEASED), 3, "released must be a function");
        options.released = released;
        options.user = dg__lua_hold(L, context, RELEASED);
        options.destroy = dg__lua_release;
        dg__lua_check_taken(L, options.user, dg_pool_create(context->scene, source, &options, &pool));
    }
    return push_pool(L, context, DG_OK, pool);
}

/* Fills `values` and gives it back; or NULL for nil. */
static const void *get_floats(lua_State *L, int index, const char *what, int count, void *values)
{
    if (lua_isnil(L, index))
        return NULL;
    if (!lua_istable(L, index) || lua_rawlen(L, index) != (size_t)count)
        luaL_error(L, "%s: a table of %d numbers expected", what, count);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, index, i + 1);
        float value = dg__lua_narrow(dg__lua_get_number(L, -1, what));
        memcpy((char *)values + i * sizeof value, &value, sizeof value);
        lua_pop(L, 1);
    }
    return values;
}

static int spawn(lua_State *L, const dg__lua_handle *self)
{
    enum { LOCATION = 3, ROTATION, SCALE, AT, HIDDEN, LIFETIME };
    dg__lua_unpack_options(L, 2,
                           (const char *const[]){"location", "rotation", "scale", "at", "hidden", "lifetime", NULL});
    dg_vec3 location, scale;
    dg_quat rotation;
    dg_spawn_options options = {.size = sizeof options,
                                .flags = lua_toboolean(L, HIDDEN) ? DG_SPAWN_HIDDEN : 0,
                                .location = get_floats(L, LOCATION, "location", 3, &location),
                                .rotation = get_floats(L, ROTATION, "rotation", 4, &rotation),
                                .scale = get_floats(L, SCALE, "scale", 3, &scale),
                                .at = dg__lua_get_object_or_none(L, AT, self->context),
                                .lifetime = dg__lua_get_count(L, LIFETIME, "lifetime")};
    dg_object root = {0, 0};
    bool is_new = false;
    dg_status status = dg_pool_spawn(self->context->scene, self->pool, &options, &root, &is_new);
    dg__lua_check(L, self->context, status == DG_ELIMIT ? DG_OK : status);
    dg__lua_push_object(L, self->context, root);
    if (status == DG_OK)
        lua_pushboolean(L, is_new);
    else
        lua_pushstring(L, dg_scene_error(self->context->scene));
    return 2;
}

static int release_instance(lua_State *L, const dg__lua_handle *self)
{
    dg_object root = dg__lua_get_in(L, 2, DG__LUA_OBJECT, self->context)->object;
    dg__lua_unpack_options(L, 3, (const char *const[]){"keep_state", NULL});
    DG__LUA_CALL(L, self->context, dg_pool_release, self->pool, root, lua_toboolean(L, 4) ? DG_RELEASE_KEEP_STATE : 0);
    return 0;
}

static int prewarm(lua_State *L, const dg__lua_handle *self)
{
    luaL_checkany(L, 2);
    DG__LUA_CALL(L, self->context, dg_pool_prewarm, self->pool, dg__lua_get_count(L, 2, "count"));
    return 0;
}

static int counts(lua_State *L, const dg__lua_handle *self)
{
    dg_pool_info info = {.size = sizeof info};
    DG__LUA_CALL(L, self->context, dg_pool_get_info, self->pool, &info);
    lua_pushinteger(L, (lua_Integer)info.made);
    lua_pushinteger(L, info.live);
    lua_pushinteger(L, info.idle);
    return 3;
}

static int destroy(lua_State *L, const dg__lua_handle *self)
{
    DG__LUA_CALL(L, self->context, dg_pool_destroy, self->pool);
    return 0;
}

static int pool_of(lua_State *L, const dg__lua_handle *self)
{
    dg_pool pool = {0, 0};
    dg_object root = {0, 0};
    dg_status status = dg_object_pool(self->context->scene, self->object, &pool, &root);
    push_pool(L, self->context, status, pool);
    dg__lua_push_object(L, self->context, root);
    return 2;
}

static int copy_of(lua_State *L, const dg__lua_handle *self)
{
    dg_object copy = {0, 0};
    dg_status status = dg_pool_find_copy(self->context->scene, self->object, dg__lua_get_text(L, 2), &copy);
    return dg__lua_push_found(L, self->context, status, copy);
}

const dg__lua_method dg__lua_pool_methods[] = {{DG__LUA_SCENE, "pool", .function = make_or_find},
                                               {DG__LUA_POOL, "spawn", .method = spawn},
                                               {DG__LUA_POOL, "release", .method = release_instance},
                                               {DG__LUA_POOL, "prewarm", .method = prewarm},
                                               {DG__LUA_POOL, "counts", .method = counts},
                                               {DG__LUA_POOL, "destroy", .method = destroy},
                                               {DG__LUA_OBJECT, "pool", .method = pool_of},
                                               {DG__LUA_OBJECT, "copy_of", .method = copy_of},
                                               {0}};
