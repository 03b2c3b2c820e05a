/*
 * An object's script table is the user value of its userdata. Objects that have one are also listed by id, until their
 * end is delivered: that is how one made again with the same id finds it.
 */
#include "bindings/lua/binding.h"

/* Pushes nothing if there is none. */
static bool push_own_table(lua_State *L, int index)
{
    const dg__lua_handle *self = lua_touserdata(L, index);
    if (self->has_table)
        lua_getuservalue(L, index);
    return self->has_table;
}

/* Lists the object at `index` under `id`, or clears that entry if `index` is 0. */
static void list_by_id(lua_State *L, const dg__lua_context *context, uint64_t id, int index)
{
    dg__lua_push_anchor(L, context, DG__LUA_IDS);
    dg__lua_push_id(L, id);
    if (index != 0)
        lua_pushvalue(L, index);
    else
        lua_pushnil(L);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* Pushes and gives the object listed under `id`. If there is none, pushes nil and gives NULL. */
static const dg__lua_handle *push_listed(lua_State *L, const dg__lua_context *context, uint64_t id)
{
    dg__lua_push_anchor(L, context, DG__LUA_IDS);
    dg__lua_push_id(L, id);
    lua_rawget(L, -2);
    lua_replace(L, -2);
    return lua_touserdata(L, -1);
}

static bool read_id(const dg__lua_handle *self, uint64_t *id)
{
    dg_scene *scene = self->context->scene;
    return dg_object_is_live(scene, self->object) && dg_object_id(scene, self->object, id) == DG_OK;
}

/* Pops a table, and makes it that of the object at `index`. */
static void give_table(lua_State *L, int index)
{
    dg__lua_handle *self = lua_touserdata(L, index);
    lua_setuservalue(L, index);
    self->has_table = true;
    if (read_id(self, &self->listed_id))
        list_by_id(L, self->context, self->listed_id, index);
}

bool dg__lua_inherit_table(lua_State *L, int index)
{
    const dg__lua_handle *self = lua_touserdata(L, index);
    uint64_t id;
    if (self->has_table || !read_id(self, &id))
        return false;
    const dg__lua_handle *old = push_listed(L, self->context, id);
    bool inherits = old != NULL && !dg_object_is_live(self->context->scene, old->object);
    if (inherits) {
        lua_getuservalue(L, -1);
        give_table(L, index);
    }
    lua_pop(L, 1);
    return inherits;
}

bool dg__lua_push_table(lua_State *L, int index)
{
    /* An object that an undo has brought back has a newer userdata, and that one holds the table. */
    const dg__lua_handle *self = lua_touserdata(L, index);
    if (self->was_let_go && dg_object_is_live(self->context->scene, self->object)) {
        dg__lua_push_object(L, self->context, self->object);
        lua_replace(L, index);
    }
    if (push_own_table(L, index) || (dg__lua_inherit_table(L, index) && push_own_table(L, index)))
        return false;
    lua_newtable(L);
    lua_pushvalue(L, -1);
    give_table(L, index);
    return true;
}

static void unlist(lua_State *L, int index)
{
    const dg__lua_handle *self = lua_touserdata(L, index);
    if (push_listed(L, self->context, self->listed_id) == self)
        list_by_id(L, self->context, self->listed_id, 0);
    lua_pop(L, 1);
}

void dg__lua_change_id(lua_State *L, int index)
{
    unlist(L, index);
    if (push_own_table(L, index))
        give_table(L, index);
}

void dg__lua_bequeath_table(lua_State *L, int index, uint64_t id)
{
    const dg__lua_handle *self = lua_touserdata(L, index);
    dg_object heir;
    if (!self->has_table || !self->was_let_go)
        return;
    unlist(L, index);
    if (dg_object_find_id(self->context->scene, id, &heir) != DG_OK)
        return;
    dg__lua_push_object(L, self->context, heir);
    if (!((const dg__lua_handle *)lua_touserdata(L, -1))->has_table && push_own_table(L, index))
        give_table(L, lua_gettop(L) - 1);
    lua_pop(L, 1);
}
