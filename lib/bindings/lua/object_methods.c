/* The methods of objects, and those that make and find them. */
#include "bindings/lua/binding.h"

#define SELF(L) dg__lua_get(L, 1, DG__LUA_OBJECT)

static float get_float(lua_State *L, int index)
{
    return dg__lua_narrow(luaL_checknumber(L, index));
}

static dg_vec3 get_vector(lua_State *L, int first)
{
    dg_vec3 vector;
    vector.x = get_float(L, first);
    vector.y = get_float(L, first + 1);
    vector.z = get_float(L, first + 2);
    return vector;
}

static int push_vector(lua_State *L, float x, float y, float z)
{
    lua_pushnumber(L, x);
    lua_pushnumber(L, y);
    lua_pushnumber(L, z);
    return 3;
}

static dg_status create_with_id(dg_scene *scene, const char *name, uint64_t id, dg_object *object)
{
    DG__TRY(dg_scene_begin(scene));
    dg_status status = dg_object_create(scene, name, object);
    if (status == DG_OK)
        status = dg_object_set_id(scene, *object, id);
    (void)(status == DG_OK ? dg_scene_commit(scene) : dg_scene_rollback(scene));
    return status;
}

static int create(lua_State *L)
{
    dg__lua_context *context = dg__lua_get_scene(L);
    const char *name = dg__lua_get_text_or_null(L, 2);
    dg_object object = {0, 0};
    dg__lua_unpack_options(L, 3, (const char *const[]){"id", NULL});
    bool has_id = !lua_isnil(L, 4);
    if (has_id)
        DG__LUA_CALL(L, context, create_with_id, name, dg__lua_get_id(L, 4), &object);
    else
        DG__LUA_CALL(L, context, dg_object_create, name, &object);
    dg__lua_push_object(L, context, object);
    if (!has_id)
        return 1;
    lua_pushboolean(L, !dg__lua_inherit_table(L, 5));
    return 2;
}

int dg__lua_push_found(lua_State *L, dg__lua_context *context, dg_status status, dg_object object)
{
    dg__lua_check(L, context, status == DG_ENOTFOUND ? DG_OK : status);
    dg__lua_push_object(L, context, object);
    return 1;
}

static int find_by_name(lua_State *L)
{
    dg__lua_context *context = dg__lua_get_scene(L);
    dg_item item = {0, 0};
    dg_status status = dg_item_find(context->scene, item, "objects", dg__lua_get_text(L, 2), &item);
    return dg__lua_push_found(L, context, status, dg_item_object(item));
}

static int find_descendant(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    dg_object object = {0, 0};
    dg_status status = dg_object_find_descendant(self->context->scene, self->object, dg__lua_get_text(L, 2), &object);
    return dg__lua_push_found(L, self->context, status, object);
}

static int find_by_id(lua_State *L)
{
    dg__lua_context *context = dg__lua_get_scene(L);
    dg_object object = {0, 0};
    dg_status status = dg_object_find_id(context->scene, dg__lua_get_id(L, 2), &object);
    return dg__lua_push_found(L, context, status, object);
}

static int destroy(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    DG__LUA_CALL(L, self->context, dg_object_destroy, self->object);
    return 0;
}

static int is_valid(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    lua_pushboolean(L, dg_object_is_live(self->context->scene, self->object));
    return 1;
}

static int is_visible(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    bool visible = false;
    DG__LUA_CALL(L, self->context, dg_object_is_visible, self->object, &visible);
    lua_pushboolean(L, visible);
    return 1;
}

static int set_visible(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    luaL_checktype(L, 2, LUA_TBOOLEAN);
    DG__LUA_CALL(L, self->context, dg_object_set_visible, self->object, lua_toboolean(L, 2));
    return 0;
}

static inline int write_vector(lua_State *L, dg_status (*write)(dg_scene *, dg_object, dg_vec3))
{
    const dg__lua_handle *self = SELF(L);
    DG__LUA_CALL(L, self->context, write, self->object, get_vector(L, 2));
    return 0;
}

static inline int read_vector(lua_State *L, dg_status (*read)(dg_scene *, dg_object, dg_vec3 *))
{
    const dg__lua_handle *self = SELF(L);
    dg_vec3 vector = {0, 0, 0};
    DG__LUA_CALL(L, self->context, read, self->object, &vector);
    return push_vector(L, vector.x, vector.y, vector.z);
}

static int set_location(lua_State *L)
{
    return write_vector(L, dg_object_set_location);
}

static int set_scale(lua_State *L)
{
    return write_vector(L, dg_object_set_scale);
}

static int move(lua_State *L)
{
    return write_vector(L, dg_object_move);
}

static int move_toward(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    dg_vec3 point = get_vector(L, 2);
    DG__LUA_CALL(L, self->context, dg_object_move_toward, self->object, point, get_float(L, 5));
    return 0;
}

static int location(lua_State *L)
{
    return read_vector(L, dg_object_location);
}

static int scale(lua_State *L)
{
    return read_vector(L, dg_object_scale);
}

static int set_rotation(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    dg_vec3 axis = get_vector(L, 2);
    dg_quat turn = {axis.x, axis.y, axis.z, get_float(L, 5)};
    DG__LUA_CALL(L, self->context, dg_object_set_rotation, self->object, turn);
    return 0;
}

static int rotation(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    dg_quat turn = {0, 0, 0, 1};
    DG__LUA_CALL(L, self->context, dg_object_rotation, self->object, &turn);
    push_vector(L, turn.x, turn.y, turn.z);
    lua_pushnumber(L, turn.w);
    return 4;
}

/* Pushes all 16 numbers of the column-major matrix, or the 3 of its translation. */
static int push_world(lua_State *L)
{
    int count = (int)dg__lua_row(L)->mode, first = count == 16 ? 0 : 12;
    const dg__lua_handle *self = SELF(L);
    float matrix[16] = {0};
    DG__LUA_CALL(L, self->context, dg_object_world_matrix, self->object, matrix);
    for (int i = 0; i < count; i++)
        lua_pushnumber(L, matrix[first + i]);
    return count;
}

static int set_parent(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    DG__LUA_CALL(L, self->context, dg_object_set_parent, self->object, dg__lua_get_object_or_none(L, 2, self->context));
    return 0;
}

static int parent(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    dg_object found = {0, 0};
    DG__LUA_CALL(L, self->context, dg_object_parent, self->object, &found);
    dg__lua_push_object(L, self->context, found);
    return 1;
}

static int next_child(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    dg_object child = dg__lua_get_object_or_none(L, 2, self->context);
    DG__LUA_CALL(L, self->context, dg_object_next_child, self->object, child, &child);
    dg__lua_push_object(L, self->context, child);
    return 1;
}

static int children(lua_State *L)
{
    (void)SELF(L);
    lua_getfield(L, 1, "next_child");
    lua_pushvalue(L, 1);
    return 2;
}

static int id(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    uint64_t found = 0;
    DG__LUA_CALL(L, self->context, dg_object_id, self->object, &found);
    dg__lua_push_id(L, found);
    return 1;
}

static int set_id(lua_State *L)
{
    const dg__lua_handle *self = SELF(L);
    DG__LUA_CALL(L, self->context, dg_object_set_id, self->object, dg__lua_get_id(L, 2));
    dg__lua_change_id(L, 1);
    return 0;
}

static int data(lua_State *L)
{
    (void)SELF(L);
    (void)dg__lua_push_table(L, 1);
    return 1;
}

const dg__lua_method dg__lua_object_methods[] = {{DG__LUA_SCENE, "create", .function = create},
                                                 {DG__LUA_SCENE, "object", .function = find_by_name},
                                                 {DG__LUA_SCENE, "object_with_id", .function = find_by_id},
                                                 {DG__LUA_OBJECT, "destroy", .function = destroy},
                                                 {DG__LUA_OBJECT, "valid", .function = is_valid},
                                                 {DG__LUA_OBJECT, "visible", .function = is_visible},
                                                 {DG__LUA_OBJECT, "set_visible", .function = set_visible},
                                                 {DG__LUA_OBJECT, "set_location", .function = set_location},
                                                 {DG__LUA_OBJECT, "set_rotation", .function = set_rotation},
                                                 {DG__LUA_OBJECT, "set_scale", .function = set_scale},
                                                 {DG__LUA_OBJECT, "move", .function = move},
                                                 {DG__LUA_OBJECT, "move_toward", .function = move_toward},
                                                 {DG__LUA_OBJECT, "location", .function = location},
                                                 {DG__LUA_OBJECT, "rotation", .function = rotation},
                                                 {DG__LUA_OBJECT, "scale", .function = scale},
                                                 {DG__LUA_OBJECT, "world_location", .function = push_world, .mode = 3},
                                                 {DG__LUA_OBJECT, "world_matrix", .function = push_world, .mode = 16},
                                                 {DG__LUA_OBJECT, "set_parent", .function = set_parent},
                                                 {DG__LUA_OBJECT, "parent", .function = parent},
                                                 {DG__LUA_OBJECT, "next_child", .function = next_child},
                                                 {DG__LUA_OBJECT, "descendant", .function = find_descendant},
                                                 {DG__LUA_OBJECT, "children", .function = children},
                                                 {DG__LUA_OBJECT, "id", .function = id},
                                                 {DG__LUA_OBJECT, "set_id", .function = set_id},
                                                 {DG__LUA_OBJECT, "data", .function = data},
                                                 {0}};
