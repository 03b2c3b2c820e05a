/*
 * Keeps an entry whose type is not registered, so that it can be saved again: see doc/formats.md. The entry becomes a
 * placeholder item, which owns an "original" that holds the type's name and the entry's JSON.
 */
#ifndef DG_IO_SCENE_FILE_KEPT_H
#define DG_IO_SCENE_FILE_KEPT_H

#include "io/scene_file/identity.h"

#define DG__PLACEHOLDER "UNREGISTERED"
#define DG__ORIGINALS "unregistered"

bool dg__io_takes_type(dg_scene *scene, const dg_list_info *list, const char *type);

/* The item's property of exactly that name, or NULL. */
const dg_property_info *dg__io_own_property(dg_scene *scene, dg_item item, const char *name);

/* Fills a new placeholder from the whole entry, and warns of it. */
dg_status dg__io_keep(dg__io *io, const dg__io_at *at, dg_item placeholder, const dg__json *json);

/* A placeholder's original. None for any other item. */
dg_item dg__io_original(dg_scene *scene, dg_item item);

/* An original's keys, which the caller frees; NULL if they are not a JSON object. */
dg_status dg__io_kept_settings(dg__io *io, dg_item original, dg__json **settings);

/* If `*path` leads to something that a placeholder lacks, replaces it with that of a float which stands in. */
dg_status dg__io_divert_path(dg__io *io, const dg__io_at *at, char **path);

#endif
