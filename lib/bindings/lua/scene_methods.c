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

static int evaluate(lua_State *L)
{
    const dg__lua_context *context = dg__lua_get_scene(L);
    dg__lua_check(L, context, dg_scene_evaluate(context->scene));
    return 0;
}

static int set_frame(lua_State *L)
{
    const dg__lua_context *context = dg__lua_get_scene(L);
    DG__LUA_CALL(L, context, dg_scene_set_frame, luaL_checknumber(L, 2));
    return 0;
}

static int frame(lua_State *L)
{
    const dg__lua_context *context = dg__lua_get_scene(L);
    dg__lua_check(L, context, context->scene != NULL ? DG_OK : DG_EINVAL);
    lua_pushnumber(L, dg_scene_frame(context->scene));
    return 1;
}

static int stats(lua_State *L)
{
    const dg__lua_context *context = dg__lua_get_scene(L);
    dg_scene_stats now = {.size = sizeof now};
    DG__LUA_CALL(L, context, dg_scene_get_stats, &now);
    const uint64_t counts[] = {now.objects, now.nodes, now.bytes, now.evaluated, now.modifiers};
    static const char *const names[] = {"objects", "nodes", "bytes", "evaluated", "modifiers"};
    lua_createtable(L, 0, DG__LENGTH(names));
    for (uint32_t i = 0; i < DG__LENGTH(names); i++) {
        lua_pushinteger(L, (lua_Integer)counts[i]);
        lua_setfield(L, -2, names[i]);
    }
    return 1;
}

/* Whatever raises, the collector frees what a load leaves. */
typedef struct loading {
    dg__lua_context *context;
    dg_io_error *error;
    dg_model *model;
} loading;

static int end_loading(lua_State *L)
{
    loading *self = lua_touserdata(L, 1);
    dg_io_error_destroy(self->error);
    dg_model_destroy(self->model);
    return 0;
}

static void report_warning(lua_State *L, void *data)
{
    const loading *self = data;
    dg__lua_push_script(L, self->context, "report");
    lua_pushfstring(L, "warning: %s", dg_io_error_text(self->error));
    lua_call(L, 1, 0);
}

static void warn(void *user, const dg_io_error *warning)
{
    dg__lua_protect(user, report_warning, &(loading){.context = user, .error = (dg_io_error *)warning});
}

int dg__lua_load(lua_State *L)
{
    dg__lua_context *context = dg__lua_get_scene(L);
    const char *path = dg__lua_get_text(L, 2);
    dg__lua_check(L, context, context->scene != NULL ? DG_OK : DG_EINVAL);
    loading *self = lua_newuserdata(L, sizeof *self);
    *self = (loading){0};
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, end_loading);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    dg_load_options options = {.size = sizeof options, .warn = warn, .user = context, .model = &self->model};
    if (dg_scene_load(context->scene, path, &options, &self->error) != DG_OK)
        return luaL_error(L, "%s", dg_io_error_text(self->error));
    if (self->model == NULL)
        return 0;
    dg__lua_push_object(L, context, self->model->root);
    return 1;
}

const dg__lua_method dg__lua_scene_methods[] = {
    {DG__LUA_SCENE, "close", close_scene}, {DG__LUA_SCENE, "valid", is_open},
    {DG__LUA_SCENE, "evaluate", evaluate}, {DG__LUA_SCENE, "set_frame", set_frame},
    {DG__LUA_SCENE, "frame", frame},       {DG__LUA_SCENE, "stats", stats},
    {DG__LUA_SCENE, "load", dg__lua_load}, {0}};
