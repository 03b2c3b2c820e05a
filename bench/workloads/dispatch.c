/*
 * Times an event from C to Lua handlers, both ways: as the module does it, with one protected call for an event or a
 * batch, and with a hook in C and a protected call for each handler. Both give a handler the object and the value.
 */
#include <depsgraph/depsgraph.h>
#include <depsgraph/lua.h>
#include <lauxlib.h>
#include <lualib.h>
#include <uv.h>

#include <stdio.h>
#include <stdlib.h>

enum { MOST_HANDLERS = 1000, BATCH = 100, CALLS = 100000, ROUNDS = 15 };

typedef struct handler {
    lua_State *L;
    int function; /* in the registry */
} handler;

/* The best case for this design: at the bottom of the stack wait the message handler and the objects by index. */
static void call_handler(void *user, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    const handler *self = user;
    (void)scene;
    (void)event;
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(self->L, LUA_REGISTRYINDEX, self->function);
        lua_rawgeti(self->L, 2, (int)batch[i].object.index);
        lua_pushinteger(self->L, (lua_Integer)batch[i].value);
        if (lua_pcall(self->L, 2, 0, 1) != 0)
            lua_pop(self->L, 1);
    }
}

static void require(bool condition)
{
    if (condition)
        return;
    fputs("dispatch: a call failed\n", stderr);
    exit(EXIT_FAILURE);
}

/* The best round's nanoseconds for one occurrence. */
static double time_event(dg_scene *scene, const char *event, const dg_event *batch, uint32_t count, int handlers)
{
    uint64_t best = UINT64_MAX;
    uint32_t repeats = CALLS / (uint32_t)handlers / count;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start = uv_hrtime();
        for (uint32_t i = 0; i < repeats; i++)
            require(dg_scene_emit(scene, event, batch, count) == DG_OK);
        uint64_t spent = uv_hrtime() - start;
        best = spent < best ? spent : best;
    }
    return (double)best / repeats / count;
}

static void add_handler(dg_scene *scene, lua_State *L, handler *made, int number)
{
    char name[16];
    snprintf(name, sizeof name, "%d", number);
    require(luaL_loadstring(L, "local total = 0\n"
                               "local function handle(_, value) total = total + value end\n"
                               "require('depsgraph').lent:on('per event', ..., handle)\n"
                               "return handle") == 0);
    lua_pushstring(L, name);
    require(lua_pcall(L, 1, 1, 0) == 0);
    *made = (handler){L, luaL_ref(L, LUA_REGISTRYINDEX)};
    dg_hook_options hook = {.event = "per handler", .name = name, .handle = call_handler, .user = made};
    require(dg_hook_add(scene, &hook) == DG_OK);
}

int main(void)
{
    static handler handlers[MOST_HANDLERS];
    dg_event batch[BATCH];
    dg_scene *scene = NULL;
    dg_object object = {0, 0};
    lua_State *L = luaL_newstate();
    require(L != NULL && dg_scene_create(NULL, &scene) == DG_OK && dg_object_create(scene, NULL, &object) == DG_OK);
    luaL_openlibs(L);
    require(luaL_dostring(L, "return debug.traceback, {}") == 0 && dg_lua_lend(L, scene, NULL) == DG_OK);
    require(dg_lua_push_object(L, scene, object) == DG_OK);
    lua_rawseti(L, 2, (int)object.index);
    for (int i = 0; i < BATCH; i++)
        batch[i] = (dg_event){object, 1, NULL};

    printf("ns an occurrence\n%8s %6s %14s %16s\n", "handlers", "batch", "call an event", "call a handler");
    for (int wanted = 1, count = 0; wanted <= MOST_HANDLERS; wanted *= 10) {
        for (; count < wanted; count++)
            add_handler(scene, L, &handlers[count], count);
        for (uint32_t size = 1; size <= BATCH; size *= BATCH)
            printf("%8d %6u %14.0f %16.0f\n", count, size, time_event(scene, "per event", batch, size, count),
                   time_event(scene, "per handler", batch, size, count));
    }
    lua_close(L);
    dg_scene_destroy(scene);
    return EXIT_SUCCESS;
}
