/* The entry points: `require`, and dg_lua_lend, by which a host lends its scene to a Lua state. */
#include "bindings/lua/binding.h"

/* The option "workers" is on top of the stack. */
static dg__lua_context *push_new_scene(lua_State *L)
{
    dg_scene_options options = {.size = sizeof options, .workers = dg__lua_get_count(L, -1, "workers")};
    dg__lua_context *context = dg__lua_new_context(L);
    dg_status status = dg_scene_create(&options, &context->scene);
    if (status != DG_OK)
        luaL_error(L, "no scene could be made: %s", dg_status_string(status));
    dg__lua_start_hooks(L, context);
    return context;
}

static int new_scene(lua_State *L)
{
    dg__lua_unpack_options(L, 1, (const char *const[]){"workers", NULL});
    push_new_scene(L);
    return 1;
}

static int load_scene(lua_State *L)
{
    (void)dg__lua_get_text(L, 1);
    dg__lua_unpack_options(L, 2, (const char *const[]){DG__LUA_LOAD_OPTIONS, "workers", NULL});
    push_new_scene(L);
    lua_insert(L, 1);
    int count = dg__lua_load(L);
    lua_pushvalue(L, 1);
    lua_insert(L, -1 - count);
    return 1 + count;
}

int luaopen_depsgraph(lua_State *state)
{
    lua_newtable(state);
    lua_pushcfunction(state, new_scene);
    lua_setfield(state, -2, "scene");
    lua_pushcfunction(state, load_scene);
    lua_setfield(state, -2, "load");
    dg__lua_set_text(state, "version", dg_version());
    return 1;
}

/* Pushes the table at `key` of the one at `index`; or the one that `make` pushes, which it stores there. */
static void push_field_or_make(lua_State *L, int index, const char *key, lua_CFunction make)
{
    lua_getfield(L, index, key);
    if (lua_istable(L, -1))
        return;
    lua_pop(L, 1);
    make(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, index, key);
}

static int make_table(lua_State *L)
{
    lua_newtable(L);
    return 1;
}

typedef struct request {
    dg_scene *scene;
    dg_lua_options options;
    dg_object object;
    dg__lua_context *context;
    dg_status status;
} request;

/* The registry holds a lent scene's userdata under the scene's address, until the loan ends. */
static dg__lua_context *push_loan(lua_State *L, dg_scene *scene)
{
    lua_pushlightuserdata(L, scene);
    lua_rawget(L, LUA_REGISTRYINDEX);
    const dg__lua_handle *handle = dg__lua_test(L, -1, DG__LUA_SCENE);
    return handle != NULL && handle->context->scene == scene ? handle->context : NULL;
}

static int lend(lua_State *L)
{
    request *self = lua_touserdata(L, 1);
    bool is_lent = push_loan(L, self->scene) != NULL;
    lua_getglobal(L, "xpcall");
    if (is_lent || lua_isnil(L, -1)) {
        self->status = is_lent ? DG_EEXIST : DG_EINVAL;
        return 0;
    }
    push_field_or_make(L, LUA_REGISTRYINDEX, "_LOADED", make_table);
    push_field_or_make(L, lua_gettop(L), "depsgraph", luaopen_depsgraph);
    self->context = dg__lua_new_context(L);
    self->context->is_lent = true;
    self->context->scene = self->scene;
    dg__lua_start_hooks(L, self->context);
    lua_pushlightuserdata(L, self->scene);
    lua_pushvalue(L, -2);
    lua_rawset(L, LUA_REGISTRYINDEX);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "lent");
    self->context->host = self->options;
    return 1;
}

static int push_lent_object(lua_State *L)
{
    request *self = lua_touserdata(L, 1);
    dg__lua_context *context = push_loan(L, self->scene);
    if (context == NULL)
        self->status = DG_ENOTFOUND;
    else
        dg__lua_push_object(L, context, self->object);
    return 1;
}

#if LUA_VERSION_NUM == 501
/* lua_cpcall drops results, and pushing a C function may raise; so each is kept in the registry at its first use. */
static int keep_function(lua_State *L)
{
    lua_pushcfunction(L, *(const lua_CFunction *)lua_touserdata(L, 1));
    lua_rawset(L, LUA_REGISTRYINDEX);
    return 0;
}

static void push_function(lua_State *L, const lua_CFunction *function)
{
    for (int tries = 0; tries < 2; tries++) {
        lua_pushlightuserdata(L, (void *)function);
        lua_rawget(L, LUA_REGISTRYINDEX);
        if (tries != 0 || !lua_isnil(L, -1))
            return;
        lua_pop(L, 1);
        if (lua_cpcall(L, keep_function, (void *)function) != 0)
            return;
    }
}
#else
static void push_function(lua_State *L, const lua_CFunction *function)
{
    lua_pushcfunction(L, *function);
}
#endif

/* `*function` pushes one value. Only a lack of memory makes it raise. */
static dg_status serve(lua_State *L, const lua_CFunction *function, request *self)
{
    if (!lua_checkstack(L, 3))
        return DG_ENOMEM;
    push_function(L, function);
    lua_pushlightuserdata(L, self);
    if (lua_pcall(L, 1, 1, 0) != 0)
        self->status = DG_ENOMEM;
    if (self->status != DG_OK)
        lua_pop(L, 1);
    return self->status;
}

dg_status dg_lua_lend(lua_State *state, dg_scene *scene, const dg_lua_options *options)
{
    static const lua_CFunction function = lend;
    request self = {.scene = scene};
    if (state == NULL || scene == NULL)
        return DG_EINVAL;
    DG__TRY(dg__read_sized(&self.options, sizeof self.options, options, DG__FIRST_SIZE(dg_lua_options, destroy)));
    dg_status status = serve(state, &function, &self);
    if (status != DG_OK && self.context != NULL) {
        dg__lua_abandon_callbacks(self.context);
        self.context->scene = NULL;
    }
    return status;
}

dg_status dg_lua_push_object(lua_State *state, dg_scene *scene, dg_object object)
{
    static const lua_CFunction function = push_lent_object;
    if (state == NULL || scene == NULL)
        return DG_EINVAL;
    if (!dg_object_is_live(scene, object))
        return DG_ESTALE;
    return serve(state, &function, &(request){.scene = scene, .object = object});
}

dg_status dg_lua_to_object(lua_State *state, int index, const dg_scene *scene, dg_object *object)
{
    const dg__lua_handle *handle = state != NULL ? dg__lua_test(state, index, DG__LUA_OBJECT) : NULL;
    if (handle == NULL || scene == NULL || handle->context->scene != scene || object == NULL)
        return DG_EINVAL;
    *object = handle->object;
    return DG_OK;
}
