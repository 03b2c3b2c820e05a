/**
 * @file
 * For a host that lends its Lua state and its scene to scripts. Link with pkg-config's `depsgraph-lua5.4` or
 * `depsgraph-luajit`. What scripts can do is in doc/lua.md.
 *
 * The state and the scene are used by one thread, the scene's editing thread. No call here raises a Lua error, and a
 * failed one leaves the stack as it was. They set no error text in the scene.
 */
#ifndef DEPSGRAPH_LUA_H
#define DEPSGRAPH_LUA_H

#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

typedef struct dg_lua_options {
    uint32_t size;
    /**
     * Told of each error in a script's callback, unless the script has set a function of its own. `message` lasts for
     * the call. NULL: it goes to Lua's `io.stderr`, if the state has that.
     */
    void (*report)(void *user, const char *message);
    void *user;
    void (*destroy)(void *user); /**< Optional. Called when the loan ends, but not if dg_lua_lend fails. */
} dg_lua_options;

/**
 * Pushes the scene as scripts see it. `require "depsgraph"` then works with no file, and its field `lent` is this
 * scene. The loan ends when the state is closed or the scene destroyed, in either order; scripts can do neither.
 * `options` may be NULL. DG_EEXIST: this state has the scene already. DG_EINVAL: it lacks Lua's base library.
 */
DG_API dg_status dg_lua_lend(struct lua_State *state, dg_scene *scene, const dg_lua_options *options);

/** Pushes the one userdata of a live object. DG_ENOTFOUND: the scene is not lent to this state. */
DG_API dg_status dg_lua_push_object(struct lua_State *state, dg_scene *scene, dg_object object);

/** The object at `index` of the stack, which may be stale. DG_EINVAL: the value is not an object of `scene`. */
DG_API dg_status dg_lua_to_object(struct lua_State *state, int index, const dg_scene *scene, dg_object *object);

/** The module's loader, as `require` calls it, for `package.preload`. Unlike the others it may raise an error. */
DG_API int luaopen_depsgraph(struct lua_State *state);

#ifdef __cplusplus
}
#endif

#endif
