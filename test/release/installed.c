/* Built by installed.sh against an installation: loads a scene, and with WITH_LUA lends it to a script. */
#include <depsgraph/depsgraph.h>
#include <depsgraph/io.h>

#include <stdio.h>

#ifdef WITH_LUA
#include <depsgraph/lua.h>

#include <lauxlib.h>
#include <lualib.h>

static bool show(dg_scene *scene, dg_object car)
{
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    bool is_shown = luaL_loadstring(state, "print(('lent: %g %g %g'):format(select(2, ...):world_location()))") == 0 &&
                    dg_lua_lend(state, scene, NULL) == DG_OK && dg_lua_push_object(state, scene, car) == DG_OK &&
                    lua_pcall(state, 2, 0, 0) == 0;
    lua_close(state);
    return is_shown;
}
#else
static bool show(dg_scene *scene, dg_object car)
{
    float m[16];
    return dg_object_world_matrix(scene, car, m) == DG_OK &&
           printf("%s: %g %g %g\n", dg_version(), m[12], m[13], m[14]) > 0;
}
#endif

int main(void)
{
    static const char text[] = "{\"depsgraph\": 1, \"objects\": [{\"name\": \"Car\", \"location\": [1, 2, 3]}]}";
    dg_scene *scene;
    dg_item car;
    if (dg_scene_create(NULL, &scene) != DG_OK)
        return 1;
    bool is_shown = dg_scene_load_memory(scene, text, sizeof text - 1, NULL, NULL, NULL) == DG_OK &&
                    dg_item_find(scene, (dg_item){0, 0}, "objects", "Car", &car) == DG_OK &&
                    show(scene, dg_item_object(car));
    dg_scene_destroy(scene);
    return !is_shown;
}
