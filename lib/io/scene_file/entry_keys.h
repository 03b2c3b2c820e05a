/* One entry of a file: which keys it may have, and the properties that they set. */
#ifndef DG_IO_SCENE_FILE_ENTRY_KEYS_H
#define DG_IO_SCENE_FILE_ENTRY_KEYS_H

#include "io/scene_file/entry.h"

/* Entries are filled in passes: properties, the order of children, and then one pass for each inner list. */
enum { DG__PROPERTY_PASS, DG__CHILD_PASS, DG__FIRST_LIST_PASS };

/* An item, and the JSON object that describes it. */
typedef struct dg__io_entry {
    dg_item item, owner;
    const dg_list_info *list; /* the one it is in; NULL for the scene */
    const dg__json *json;
    dg__io_at at;
    uint32_t passes; /* a bit for each later pass that its keys need; known once they are checked */
    bool is_kept;    /* its type is not registered */
    bool defers_variables;
} dg__io_entry;

/* The key that holds an entry's name, or NULL. */
static inline const char *dg__naming_key(const dg_list_info *list)
{
    if (list->flags & DG_LIST_CHANNELS)
        return "path";
    return list->flags & DG_LIST_NAMED ? "name" : NULL;
}

/* A file gives curves and drivers in the scene's lists alone. */
static inline bool dg__entry_gives_list(const dg__io_entry *self, const dg_list_info *list)
{
    return self->list == NULL || !(list->flags & DG_LIST_CHANNELS);
}

/* Also refuses keys that the item lacks. */
dg_status dg__entry_set_properties(dg__io *io, dg__io_entry *self);

#endif
