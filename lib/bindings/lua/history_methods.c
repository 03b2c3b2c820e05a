/* The methods of transactions, undo and feeds. */
#include "bindings/lua/binding.h"

static int transaction(lua_State *L)
{
    const dg__lua_context *context = dg__lua_get_scene(L);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    dg__lua_check(L, context, dg_scene_begin(context->scene));
    if (lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0) != 0) {
        (void)dg_scene_rollback(context->scene);
        return lua_error(L);
    }
    dg_status status = dg_scene_commit(context->scene);
    if (status != DG_OK)
        lua_settop(L, 1); /* the results may fill the stack */
    dg__lua_check(L, context, status);
    return lua_gettop(L) - 1;
}

static int apply_limits(lua_State *L, const dg__lua_handle *self)
{
    dg__lua_unpack_options(L, 2, (const char *const[]){"steps", "bytes", NULL});
    dg_history_limits limits = {.size = sizeof limits, .steps = dg__lua_get_count(L, 3, "steps")};
    if (!lua_isnil(L, 4))
        limits.bytes = (uint64_t)dg__lua_get_whole(L, 4, "bytes", 0, DG__LUA_LARGEST_EXACT);
    DG__LUA_CALL(L, self->context, dg__lua_row(L)->with_limits, &limits);
    return 0;
}

static int commit_step(lua_State *L, const dg__lua_handle *self)
{
    const char *label = dg__lua_get_text_or_null(L, 2);
    uint64_t merge = lua_isnoneornil(L, 3) ? 0 : (uint64_t)dg__lua_get_whole(L, 3, "merge", 0, DG__LUA_LARGEST_EXACT);
    DG__LUA_CALL(L, self->context, dg_history_commit, label, merge);
    return 0;
}

static int undo_or_redo(lua_State *L, const dg__lua_handle *self)
{
    dg_status status = dg__lua_row(L)->on_scene(self->context->scene);
    /* Having no step to take is false, but having no history is a mistake. */
    if (status == DG_ENOTFOUND)
        DG__LUA_CALL(L, self->context, dg_history_get_info, &(dg_history_info){.size = sizeof(dg_history_info)});
    else
        dg__lua_check(L, self->context, status);
    lua_pushboolean(L, status == DG_OK);
    return 1;
}

static int history(lua_State *L, const dg__lua_handle *self)
{
    dg_history_info info = {.size = sizeof info};
    DG__LUA_CALL(L, self->context, dg_history_get_info, &info);
    dg__lua_push_counts(L, (const char *const[]){"undo_steps", "redo_steps", "bytes", "revision", NULL},
                        (const uint64_t[]){info.undo_steps, info.redo_steps, info.bytes, info.revision});
    lua_pushboolean(L, info.has_open_step);
    lua_setfield(L, -2, "has_open_step");
    return 1;
}

static int step_label(lua_State *L, const dg__lua_handle *self)
{
    const char *label = NULL;
    DG__LUA_CALL(L, self->context, dg_history_label, (uint32_t)dg__lua_get_whole(L, 2, "step", 0, UINT32_MAX), &label);
    lua_pushstring(L, label);
    return 1;
}

static int open_feed(lua_State *L, const dg__lua_handle *self)
{
    dg__lua_handle *made = dg__lua_new_handle(L, self->context, DG__LUA_FEED);
    DG__LUA_CALL(L, self->context, dg_feed_open, &made->feed);
    return 1;
}

static int close_feed(lua_State *L, const dg__lua_handle *self)
{
    DG__LUA_CALL(L, self->context, dg_feed_close, self->feed);
    return 0;
}

static void set_item(lua_State *L, dg__lua_context *context, const char *key, dg_item item)
{
    if (item.index == 0)
        dg__lua_push_anchor(L, context, DG__LUA_SELF);
    else
        dg__lua_push_item(L, context, item);
    lua_setfield(L, -2, key);
}

static void push_edit(lua_State *L, dg__lua_context *context, const dg_edit *edit)
{
    static const char *const kinds[] = {NULL, "removed", "added", "renamed", "moved", "set"};
    lua_createtable(L, 0, 5);
    dg__lua_set_text(L, "kind", edit->kind < DG__LENGTH(kinds) ? kinds[edit->kind] : "other");
    set_item(L, context, "item", edit->item);
    if (edit->list != NULL) {
        set_item(L, context, "owner", edit->owner);
        dg__lua_set_text(L, "list", edit->list->name);
    }
    dg__lua_set_text(L, "property", edit->property != NULL ? edit->property->name : NULL);
}

static int poll_feed(lua_State *L, const dg__lua_handle *self)
{
    uint32_t count = 0;
    DG__LUA_CALL(L, self->context, dg_feed_poll, self->feed, &count);
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        dg_edit edit = {.size = sizeof edit};
        DG__LUA_CALL(L, self->context, dg_feed_get_edit, self->feed, i, &edit);
        push_edit(L, self->context, &edit);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

const dg__lua_method dg__lua_history_methods[] = {
    {DG__LUA_SCENE, "transaction", .function = transaction},
    {DG__LUA_SCENE, "start_history", apply_limits, .with_limits = dg_history_start},
    {DG__LUA_SCENE, "limit_history", apply_limits, .with_limits = dg_history_set_limits},
    {DG__LUA_SCENE, "stop_history", dg__lua_call_scene, .on_scene = dg_history_stop},
    {DG__LUA_SCENE, "commit_step", .method = commit_step},
    {DG__LUA_SCENE, "cancel_step", dg__lua_call_scene, .on_scene = dg_history_cancel},
    {DG__LUA_SCENE, "undo", undo_or_redo, .on_scene = dg_history_undo},
    {DG__LUA_SCENE, "redo", undo_or_redo, .on_scene = dg_history_redo},
    {DG__LUA_SCENE, "history", .method = history},
    {DG__LUA_SCENE, "step_label", .method = step_label},
    {DG__LUA_SCENE, "feed", .method = open_feed},
    {DG__LUA_FEED, "poll", .method = poll_feed},
    {DG__LUA_FEED, "close", .method = close_feed},
    {0}};
