/* A host that lends its state and scene. It is built for each Lua, and also runs the scripts in $LUA_SCRIPTS. */
#include <depsgraph/depsgraph.h>
#include <depsgraph/lua.h>
#include <lauxlib.h>
#include <lualib.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == DG_OK)
#define RUN(h, code) expect_success((h)->L, luaL_dostring((h)->L, code), __LINE__)

typedef struct host {
    lua_State *L;
    dg_scene *scene;
    int reports, ends, events;
    dg_event last;
} host;

static void expect(bool condition, const char *text, int line)
{
    if (condition)
        return;
    fprintf(stderr, "host.c:%d: %s\n", line, text);
    exit(EXIT_FAILURE);
}

static void expect_success(lua_State *L, int failure, int line)
{
    expect(failure == 0, failure != 0 ? lua_tostring(L, -1) : "", line);
}

static void count_report(void *user, const char *message)
{
    ((host *)user)->reports += strstr(message, "on purpose") != NULL ? 1 : 1000;
}

static void count_end(void *user)
{
    ((host *)user)->ends++;
}

static dg_status lend(host *h)
{
    return dg_lua_lend(h->L, h->scene, &(dg_lua_options){.report = count_report, .user = h, .destroy = count_end});
}

static void open_host(host *h)
{
    *h = (host){.L = luaL_newstate()};
    luaL_openlibs(h->L);
    OK(dg_scene_create(NULL, &h->scene));
    OK(lend(h));
    lua_setglobal(h->L, "scene");
}

static void close_host(host *h)
{
    dg_scene_destroy(h->scene);
    EXPECT(h->ends == 1);
    lua_close(h->L);
    EXPECT(h->ends == 1);
}

static void objects_cross_both_ways(void)
{
    host h;
    dg_object car, found;
    void *user;
    open_host(&h);
    EXPECT(lend(&h) == DG_EEXIST && lua_gettop(h.L) == 0);
    OK(dg_object_create(h.scene, "Car", &car));
    OK(dg_object_set_user(h.scene, car, &h));
    OK(dg_lua_push_object(h.L, h.scene, car));
    lua_setglobal(h.L, "car");
    RUN(&h, "assert(require('depsgraph').lent == scene and not pcall(scene.close, scene))\n"
            "car:data().fuel = 1\n"
            "return scene:object('Car'), rawequal(car, scene:object('Car')), require('depsgraph').scene():create()");
    OK(dg_lua_to_object(h.L, 1, h.scene, &found));
    EXPECT(found.index == car.index && found.serial == car.serial && lua_toboolean(h.L, 2));
    EXPECT(dg_lua_to_object(h.L, 2, h.scene, &found) == DG_EINVAL);
    EXPECT(dg_lua_to_object(h.L, 3, h.scene, &found) == DG_EINVAL);
    EXPECT(dg_object_user(h.scene, car, &user) == DG_OK && user == &h);
    OK(dg_object_destroy(h.scene, car));
    EXPECT(dg_lua_push_object(h.L, h.scene, car) == DG_ESTALE && lua_gettop(h.L) == 3);
    close_host(&h);
}

static void hear(void *user, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    host *h = user;
    h->events += (int)count;
    h->last = batch[count - 1];
    if (strcmp(event, "quit") == 0)
        dg_scene_destroy(scene);
}

static void events_cross_both_ways(void)
{
    host h;
    open_host(&h);
    OK(dg_hook_add(h.scene, &(dg_hook_options){.event = "honk", .name = "host", .handle = hear, .user = &h}));
    RUN(&h, "total = 0\n"
            "scene:on('honk', 'bad', function() error('on purpose') end)\n"
            "scene:on('honk', 'sum', function(_, value) total = total + value end)\n"
            "scene:emit('honk', scene:create(), 100)");
    EXPECT(h.events == 1 && h.last.value == 100 && dg_object_is_live(h.scene, h.last.object));
    OK(dg_scene_emit(h.scene, "honk", (dg_event[]){{.value = 1}, {.value = 20}}, 2));
    RUN(&h, "assert(total == 121)");
    EXPECT(h.events == 3 && h.reports == 3);
    close_host(&h);
}

static void remake(host *h, int ticks_between)
{
    dg_object player;
    OK(dg_object_find_id(h->scene, 7, &player));
    OK(dg_object_destroy(h->scene, player));
    while (ticks_between-- > 0)
        OK(dg_scene_tick(h->scene, 0));
    OK(dg_object_create(h->scene, NULL, &player));
    OK(dg_object_set_id(h->scene, player, 7));
    OK(dg_scene_tick(h->scene, 0));
}

static void an_object_that_the_host_remakes_keeps_its_table(void)
{
    host h;
    open_host(&h);
    RUN(&h, "starts = 0\n"
            "local function start(_, data) starts = starts + 1; data.life = starts end\n"
            "scene:on('object_created', 'start', function(object) object:init(start) end)\n"
            "scene:create(nil, {id = 7}); scene:tick(0)");
    remake(&h, 0);
    remake(&h, 0);
    RUN(&h, "assert(starts == 1 and scene:object_with_id(7):data().life == 1)");
    remake(&h, 1);
    RUN(&h, "assert(starts == 2 and scene:object_with_id(7):data().life == 2)");
    close_host(&h);
}

static const char every_callback[] = "car = scene:create('Car')\n"
                                     "scene:every(1, error); scene:on('honk', 'a', error); scene:query(error)\n"
                                     "scene:budget{manual_clock = true}\n"
                                     "scene:pool(car, {released = error}):spawn{lifetime = 1}";

static void the_state_may_close_first(void)
{
    host h;
    dg_clock clock = {0};
    open_host(&h);
    RUN(&h, every_callback);
    lua_close(h.L);
    EXPECT(h.ends == 1);
    OK(dg_scene_emit(h.scene, "honk", NULL, 1));
    OK(dg_scene_tick(h.scene, 2));
    OK(dg_scene_evaluate(h.scene));
    OK(dg_scene_get_clock(h.scene, &clock));
    EXPECT(clock.timers == 0 && h.reports == 0);
    dg_scene_destroy(h.scene);
}

static void the_scene_may_go_during_a_call(void)
{
    host h;
    open_host(&h);
    RUN(&h, every_callback);
    OK(dg_hook_add(h.scene, &(dg_hook_options){.event = "quit", .name = "host", .handle = hear, .user = &h}));
    RUN(&h, "assert(select(2, pcall(scene.emit, scene, 'quit')):find('closed'))\n"
            "assert(not scene:valid() and not car:valid() and not pcall(car.move, car, 1, 2, 3))");
    h.scene = NULL;
    close_host(&h);
}

/* Linked in, so that the sanitizers see the module too. */
static void run_scripts(const char *folder)
{
    char text[4096];
    glob_t scripts;
    snprintf(text, sizeof text, "%s/*_test.lua", folder);
    EXPECT(glob(text, 0, NULL, &scripts) == 0);
    for (size_t i = 0; i < scripts.gl_pathc; i++) {
        host h;
        open_host(&h);
        lua_getglobal(h.L, "package");
        lua_pushfstring(h.L, "%s/?.lua", folder);
        lua_setfield(h.L, -2, "path");
        expect_success(h.L, luaL_dofile(h.L, scripts.gl_pathv[i]), __LINE__);
        close_host(&h);
    }
    globfree(&scripts);
}

int main(void)
{
    const char *folder = getenv("LUA_SCRIPTS");
    objects_cross_both_ways();
    events_cross_both_ways();
    an_object_that_the_host_remakes_keeps_its_table();
    run_scripts(folder != NULL ? folder : "test/bindings/lua");
    the_state_may_close_first();
    the_scene_may_go_during_a_call();
    return EXIT_SUCCESS;
}
