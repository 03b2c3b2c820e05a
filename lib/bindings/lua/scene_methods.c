/* The methods of a scene as a whole. */
#include "bindings/lua/binding.h"

#include <depsgraph/io.h>

static int close_scene(lua_State *L)
{
    dg__lua_context *context = dg__lua_get_scene(L);
    dg_scene *scene = context->scene;
    if (context->is_lent || context->depth != 0)
        return luaL_error(L, context->is_lent ? "the scene is the host's" : "a callback cannot close its scene");
    context->scene = NULL;
    dg_scene_destroy(scene);
    return 0;
}

static int is_open(lua_State *L)
{
    lua_pushboolean(L, dg__lua_get_scene(L)->scene != NULL);
    return 1;
}

int dg__lua_call_scene(lua_State *L, const dg__lua_handle *self)
{
    dg__lua_check(L, self->context, dg__lua_row(L)->on_scene(self->context->scene));
    return 0;
}

int dg__lua_call_with_number(lua_State *L, const dg__lua_handle *self)
{
    DG__LUA_CALL(L, self->context, dg__lua_row(L)->with_number, luaL_checknumber(L, 2));
    return 0;
}

static int frame(lua_State *L, const dg__lua_handle *self)
{
    dg__lua_check(L, self->context, self->context->scene != NULL ? DG_OK : DG_EINVAL);
    lua_pushnumber(L, dg_scene_frame(self->context->scene));
    return 1;
}

static int stats(lua_State *L, const dg__lua_handle *self)
{
    dg_scene_stats now = {.size = sizeof now};
    DG__LUA_CALL(L, self->context, dg_scene_get_stats, &now);
    dg__lua_push_counts(L, (const char *const[]){"objects", "nodes", "bytes", "evaluated", "modifiers", NULL},
                        (const uint64_t[]){now.objects, now.nodes, now.bytes, now.evaluated, now.modifiers});
    return 1;
}

/* A userdata, so that the collector frees a load's results even if something raises. Scripts know it as a model. */
typedef struct loading {
    dg_io_error *error;
    dg_model *model;
} loading;

static int end_loading(lua_State *L)
{
    loading *self = lua_touserdata(L, 1);
    dg_io_error_destroy(self->error);
    dg_model_destroy(self->model);
    *self = (loading){0};
    return 0;
}

static void report_warning(lua_State *L, const dg__lua_callback *callback, void *warning)
{
    dg__lua_push_script(L, callback->context, "report");
    lua_pushfstring(L, "warning: %s", dg_io_error_text(warning));
    lua_call(L, 1, 0);
}

static void warn(void *user, const dg_io_error *warning)
{
    dg__lua_protect(&(dg__lua_callback){.context = user}, report_warning, (void *)warning);
}

#define LOADING "depsgraph.model"

/* The options lie on the stack from `first` on, in the order of DG__LUA_LOAD_OPTIONS. */
static void read_load_options(lua_State *L, int first, dg_load_options *options)
{
    int scene = first, z_up = first + 1, defer_skinning = first + 2, share = first + 3;
    if (lua_type(L, scene) == LUA_TSTRING)
        options->scene_name = dg__lua_get_text(L, scene);
    else if (!lua_isnil(L, scene))
        options->scene_number = (uint32_t)dg__lua_get_whole(L, scene, "scene", 0, INT32_MAX) + 1;
    options->flags =
        (lua_toboolean(L, z_up) ? DG_LOAD_Z_UP : 0) | (lua_toboolean(L, defer_skinning) ? DG_LOAD_DEFER_SKINNING : 0);
    if (lua_isnil(L, share))
        return;
    const loading *earlier = luaL_testudata(L, share, LOADING);
    if (earlier == NULL || earlier->model == NULL)
        luaL_error(L, "share: the model that an earlier load gave expected, got %s", luaL_typename(L, share));
    else
        options->share = earlier->model;
}

int dg__lua_load(lua_State *L)
{
    dg__lua_context *context = dg__lua_get_scene(L);
    const char *path = dg__lua_get_text(L, 2);
    dg_load_options options = {.size = sizeof options, .warn = warn, .user = context};
    read_load_options(L, 4, &options);
    loading *self = lua_newuserdata(L, sizeof *self);
    *self = (loading){0};
    luaL_newmetatable(L, LOADING);
    lua_pushcfunction(L, end_loading);
    lua_setfield(L, -2, "__gc");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setmetatable(L, -2);
    options.model = &self->model;
    dg__lua_check(L, context, context->scene != NULL ? DG_OK : DG_EINVAL);
    if (dg_scene_load(context->scene, path, &options, &self->error) != DG_OK)
        return luaL_error(L, "%s", dg_io_error_text(self->error));
    if (self->model == NULL)
        return 0;
    dg__lua_push_object(L, context, self->model->root);
    lua_insert(L, -2);
    return 2;
}

static int load(lua_State *L)
{
    dg__lua_unpack_options(L, 3, (const char *const[]){DG__LUA_LOAD_OPTIONS, NULL});
    return dg__lua_load(L);
}

const dg__lua_method dg__lua_scene_methods[] = {
    {DG__LUA_SCENE, "close", .function = close_scene},
    {DG__LUA_SCENE, "valid", .function = is_open},
    {DG__LUA_SCENE, "evaluate", dg__lua_call_scene, .on_scene = dg_scene_evaluate},
    {DG__LUA_SCENE, "set_frame", dg__lua_call_with_number, .with_number = dg_scene_set_frame},
    {DG__LUA_SCENE, "frame", .method = frame},
    {DG__LUA_SCENE, "stats", .method = stats},
    {DG__LUA_SCENE, "load", .function = load},
    {0}};
