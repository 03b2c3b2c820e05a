/*
 * What the Lua module's files share. The module is built once for each Lua, on the public API. A Lua error jumps over C
 * frames, so the scene's callbacks enter Lua only through dg__lua_protect.
 */
#ifndef DG_BINDINGS_LUA_BINDING_H
#define DG_BINDINGS_LUA_BINDING_H

#include "base/common.h"

#include <depsgraph/depsgraph.h>
#include <depsgraph/lua.h>
#include <lauxlib.h>
#include <lua.h>

#include <stdatomic.h>

#if LUA_VERSION_NUM == 501
#define lua_rawlen lua_objlen
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv
#endif

#define DG__LUA_LARGEST_EXACT 0x1p53

typedef enum dg__lua_kind {
    DG__LUA_SCENE = 1,
    DG__LUA_OBJECT,
    DG__LUA_ITEM,
    DG__LUA_POOL,
    DG__LUA_TIMER,
    DG__LUA_QUERY,
    DG__LUA_BUDGET,
    DG__LUA_FEED,
    DG__LUA_KIND_END,
    DG__LUA_ANY_ITEM /* in a method's row: the scene, objects and other items */
} dg__lua_kind;

#define DG__LUA_TAG(kind) (0x6465707367720100U + (kind))

/* The first member of every userdata. */
typedef struct dg__lua_handle {
    uint64_t tag;
    struct dg__lua_context *context; /* the userdata's metatable keeps it alive */
    union {
        dg_item item; /* the layout of them all */
        dg_object object;
        dg_pool pool;
        dg_timer timer;
        dg_query query;
        dg_feed feed;
    };
    uint64_t listed_id; /* an object's place in DG__LUA_IDS */
    bool has_table;
    bool was_let_go; /* it is no longer cached at its index */
} dg__lua_handle;

/* The user pointer of one of the scene's callbacks. It is from malloc, since it may outlive the Lua state. */
typedef struct dg__lua_callback {
    struct dg__lua_context *context; /* NULL once that has closed */
    struct dg__lua_callback *next, *next_idle;
    int slot; /* of its Lua value, in DG__LUA_CALLBACKS */
    bool is_held;
    /* Optional. Unregisters the callback from a scene that outlives the Lua state. */
    void (*withdraw)(dg_scene *scene, struct dg__lua_callback *self);
    union {
        dg_timer timer;
        dg_query query;
    };
    char *event;           /* a hook's; from malloc */
    _Atomic uint64_t time; /* a clock's */
} dg__lua_callback;

/* What a context has in the registry. */
enum { DG__LUA_THREAD, DG__LUA_ANCHORS, DG__LUA_TRACEBACK, DG__LUA_ENTRY, DG__LUA_REFERENCE_COUNT };

/* A scene's userdata. */
typedef struct dg__lua_context {
    dg__lua_handle handle;
    dg_scene *scene;   /* NULL once closed */
    lua_State *thread; /* that callbacks run on; NULL once finalised */
    int references[DG__LUA_REFERENCE_COUNT];
    bool is_lent;
    dg_lua_options host;
    uint32_t depth;          /* of callbacks */
    const dg_event *emitted; /* the event that a script is emitting; its handlers get the Lua arguments directly */
    dg__lua_callback *callbacks, *idle_callbacks;
    dg__lua_callback *clock, *ends; /* the budget's manual clock; the hook on objects' ends */
    char hook_name[32];
} dg__lua_context;

/* Indices in a scene's anchors: the Lua table that keeps the scene's Lua values from being collected. */
enum {
    DG__LUA_METATABLES = 0,              /* plus a kind */
    DG__LUA_USERDATA = DG__LUA_KIND_END, /* plus a kind: an array by the handle's index */
    DG__LUA_DISPLACED =
        DG__LUA_USERDATA + DG__LUA_KIND_END, /* objects whose slot was reused before their end was delivered */
    DG__LUA_IDS,                             /* objects that have a table, by id */
    DG__LUA_CALLBACKS,
    DG__LUA_SCRIPT, /* what hooks.lua returned */
    DG__LUA_SELF
};

/* Each list ends with an empty row. A file lists the methods that it gives to each kind. */
typedef struct dg__lua_method {
    dg__lua_kind kind;
    const char *name;
    /* Gets its first argument as `self`, already checked against `kind`. For DG__LUA_ANY_ITEM, `self->item` is set. */
    int (*method)(lua_State *L, const dg__lua_handle *self);
    /* Or else this, which Lua calls directly and which checks its own first argument. It suits the hottest methods. */
    lua_CFunction function;
    /* Where several rows share their code: what tells them apart. */
    union {
        dg_status (*on_scene)(dg_scene *);
        dg_status (*with_number)(dg_scene *, double);
        dg_status (*with_limits)(dg_scene *, const dg_history_limits *);
        dg_status (*with_seconds)(dg_scene *, const char *, double);
        dg_status (*on_query)(dg_scene *, dg_query);
        uint32_t mode;
    };
} dg__lua_method;

/* The row of the method that is running. */
static inline const dg__lua_method *dg__lua_row(lua_State *L)
{
    return lua_touserdata(L, lua_upvalueindex(1));
}

extern const dg__lua_method dg__lua_scene_methods[], dg__lua_object_methods[], dg__lua_item_methods[],
    dg__lua_value_methods[], dg__lua_pool_methods[], dg__lua_timer_methods[], dg__lua_hook_methods[],
    dg__lua_query_methods[], dg__lua_budget_methods[], dg__lua_editor_methods[], dg__lua_history_methods[];

/* context.c */
/* Pushes a context that has no scene yet. */
dg__lua_context *dg__lua_new_context(lua_State *L);
void dg__lua_forget_host(dg__lua_context *context);
void dg__lua_push_anchor(lua_State *L, const dg__lua_context *context, int place);
/* Pushes a function of hooks.lua. */
void dg__lua_push_script(lua_State *L, const dg__lua_context *context, const char *name);
/* Pushes a table of `counts` by `names`, which ends with NULL. */
void dg__lua_push_counts(lua_State *L, const char *const *names, const uint64_t *counts);
/* Sets a field of the table on top of the stack. NULL is nil. */
void dg__lua_set_text(lua_State *L, const char *key, const char *text);
/* Raises the scene's error. */
int dg__lua_fail(lua_State *L, const dg__lua_context *context, dg_status status);

static inline void dg__lua_check(lua_State *L, const dg__lua_context *context, dg_status status)
{
    if (DG__UNLIKELY(status != DG_OK))
        dg__lua_fail(L, context, status);
}

/* Calls a function of the library on the scene, and raises its error. */
#define DG__LUA_CALL(L, context, function, ...) dg__lua_check(L, context, function((context)->scene, __VA_ARGS__))

/* callbacks.c */
/* Keeps the value at `index`, or nothing if that is 0, until dg__lua_release. */
dg__lua_callback *dg__lua_hold(lua_State *L, dg__lua_context *context, int index);
/* The destructor to give the scene. */
void dg__lua_release(void *callback);
/* If the call that was given the callback failed, releases it and raises. */
void dg__lua_check_taken(lua_State *L, dg__lua_callback *callback, dg_status status);
void dg__lua_push_held(lua_State *L, const dg__lua_callback *callback);
void dg__lua_abandon_callbacks(dg__lua_context *context);
typedef void (*dg__lua_body)(lua_State *L, const dg__lua_callback *callback, void *data);
void dg__lua_prepare_entry(lua_State *L, dg__lua_context *context);
/* Runs `body` on an empty stack. Gives false if it raised, which is reported, or if the Lua state has closed. */
bool dg__lua_protect(const dg__lua_callback *callback, dg__lua_body body, void *data);
int dg__lua_add_traceback(lua_State *L);

/* handles.c */
/* Each of these pushes a userdata. */
dg__lua_handle *dg__lua_new_handle(lua_State *L, dg__lua_context *context, dg__lua_kind kind);
/* Cached: the same userdata each time, while the handle is live. */
void dg__lua_push_kept(lua_State *L, dg__lua_context *context, dg__lua_kind kind, dg_item handle);
/* Nil for none. */
void dg__lua_push_object(lua_State *L, dg__lua_context *context, dg_object object);
void dg__lua_push_item(lua_State *L, dg__lua_context *context, dg_item item);
/*
 * Pushes the userdata of an object that has ended, and lets go of it unless an undo has brought the object back. False,
 * with nothing pushed, if it had none.
 */
bool dg__lua_take_ended(lua_State *L, dg__lua_context *context, dg_object object);
extern const char *const dg__lua_kind_names[];

/* arguments.c */
dg__lua_handle *dg__lua_refuse_handle(lua_State *L, int index, dg__lua_kind kind);

/* NULL if the value is anything else. */
static inline dg__lua_handle *dg__lua_test(lua_State *L, int index, dg__lua_kind kind)
{
    dg__lua_handle *handle = lua_touserdata(L, index);
    return handle != NULL && lua_rawlen(L, index) >= sizeof *handle && handle->tag == DG__LUA_TAG(kind) ? handle : NULL;
}

static inline dg__lua_handle *dg__lua_get(lua_State *L, int index, dg__lua_kind kind)
{
    dg__lua_handle *handle = dg__lua_test(L, index, kind);
    return DG__LIKELY(handle != NULL) ? handle : dg__lua_refuse_handle(L, index, kind);
}

static inline dg__lua_context *dg__lua_get_scene(lua_State *L)
{
    return dg__lua_get(L, 1, DG__LUA_SCENE)->context;
}

/* Also refuses a handle of another scene. */
dg__lua_handle *dg__lua_get_in(lua_State *L, int index, dg__lua_kind kind, const dg__lua_context *context);
/* None for nil. */
dg_object dg__lua_get_object_or_none(lua_State *L, int index, const dg__lua_context *context);
/* A copy of the handle of the scene, an object or another item, with `item` set. A NULL `context` accepts any scene. */
dg__lua_handle dg__lua_get_item(lua_State *L, int index, const dg__lua_context *context);
/* Refuses a zero byte. */
const char *dg__lua_get_text(lua_State *L, int index);
const char *dg__lua_get_text_or_null(lua_State *L, int index);
/* `what` names the value in an error. */
double dg__lua_get_number(lua_State *L, int index, const char *what);
double dg__lua_get_whole(lua_State *L, int index, const char *what, double min, double max);
/* Beyond a float's range it is infinite, which the scene refuses. */
float dg__lua_narrow(double number);
uint64_t dg__lua_get_id(lua_State *L, int index);
void dg__lua_push_id(lua_State *L, uint64_t id);
/*
 * Makes the table at `index`, which may be nil, the top of the stack, and then pushes its value for each of `keys`,
 * which ends with NULL. Refuses any other key.
 */
void dg__lua_unpack_options(lua_State *L, int index, const char *const *keys);
/* 0 for nil. */
double dg__lua_get_option(lua_State *L, int index, const char *what);
uint32_t dg__lua_get_count(lua_State *L, int index, const char *what);

/* scene_methods.c */
#define DG__LUA_LOAD_OPTIONS "scene", "z_up", "defer_skinning", "share"
/* Takes a scene, a path, and what dg__lua_unpack_options leaves for those options. */
int dg__lua_load(lua_State *L);
/* The methods that only call their row's `on_scene` or `with_number`. */
int dg__lua_call_scene(lua_State *L, const dg__lua_handle *self);
int dg__lua_call_with_number(lua_State *L, const dg__lua_handle *self);

/* item_methods.c. The list that holds the item, or NULL for the scene. Also fills `info`. */
const dg_list_info *dg__lua_list_of(lua_State *L, const dg__lua_context *context, dg_item item, dg_item_info *info);

/* object_methods.c. Pushes what a search gave, or nil for DG_ENOTFOUND. */
int dg__lua_push_found(lua_State *L, dg__lua_context *context, dg_status status, dg_object object);

/* script_tables.c */
/* Pushes the script table of the object at `index`, and says whether it is new. */
bool dg__lua_push_table(lua_State *L, int index);
/* Follows a change of the id of the object at `index`. */
void dg__lua_change_id(lua_State *L, int index);
/* The object at `index` has ended with `id`. Its table goes to a live one with that id. */
void dg__lua_bequeath_table(lua_State *L, int index, uint64_t id);
/* Gives the object at `index` the table of one that has ended with its id since the last delivery, if there is one. */
bool dg__lua_inherit_table(lua_State *L, int index);

/* hook_methods.c. The context is on top of the stack, and now has its scene. */
void dg__lua_start_hooks(lua_State *L, dg__lua_context *context);

/* The text of hooks.lua, which the build turns into C. */
extern const unsigned char dg__lua_hooks_script[];

#endif
