/* How a file says which item it means when a name is not enough, and the ids and the child order of its objects. */
#ifndef DG_IO_SCENE_FILE_IDENTITY_H
#define DG_IO_SCENE_FILE_IDENTITY_H

#include "io/json/json.h"

#include <depsgraph/object.h>

/* Picks an unnamed item of a managed list. */
#define DG__INDEX_KEY "index"

/* A larger id is written as text, since readers of JSON round it. */
#define DG__LARGEST_PLAIN_ID ((UINT64_C(1) << 53) - 1)

/* The id that an object has if its file gives none. It is the one that a new scene would give it. */
static inline uint64_t dg__io_implied_id(size_t position)
{
    return (UINT64_C(1) << 63) + position + 1;
}

/* Gives a new object the id in `json`, or if that is NULL the id `implied`, unless that is 0. */
dg_status dg__io_set_id(dg__io *io, const dg__io_at *at, dg_object object, const dg__json *json, uint64_t implied);

/* Moves the children that `json` lists to the end, in that order. */
dg_status dg__io_order_children(dg__io *io, const dg__io_at *at, dg_object parent, const dg__json *json);

/* Whether `json` is {"LIST": NAME} or {"LIST": POSITION}, for one of the scene's lists. */
bool dg__io_is_explicit_reference(dg_scene *scene, const dg__json *json);

/* Reads a reference: null, a name in one of `lists`, or an explicit one. */
dg_status dg__io_find_target(dg__io *io, const dg__io_at *at, const char *const *lists, const dg__json *json,
                             dg_item *target);

/* The number in a path that starts as `objects[3]` does. */
typedef struct dg__path_number {
    char list[32];
    size_t start, end; /* of its digits */
    uint32_t value;
} dg__path_number;

bool dg__io_find_path_number(const char *path, dg__path_number *number);

/* Gives `path` with `value` in place of that number. The caller frees it. It is NULL for want of memory. */
char *dg__io_renumber_path(const char *path, const dg__path_number *number, uint32_t value);

/* If `path` ends with ['name'], cuts that off and gives the name, unescaped in place. Otherwise NULL. */
char *dg__io_cut_last_name(char *path);

/* Turns a file's path into the scene's, which the caller frees. */
dg_status dg__io_take_path(dg__io *io, const dg__io_at *at, const char *path, char **taken);

/* Whether a property of the items of `list` is a path from the scene. */
static inline bool dg__io_holds_path(const char *list, const dg_property_info *property)
{
    return strcmp(property->name, "path") == 0 && strcmp(list, "variables") == 0;
}

#endif
