/* Writes a scene file. Like the loader, it follows the scene's tables. A failure may leave levels of `out` open. */
#ifndef DG_IO_SCENE_FILE_SAVER_H
#define DG_IO_SCENE_FILE_SAVER_H

#include "io/json/printer.h"
#include "io/scene_file/entry.h"

#include <depsgraph/editor.h>

typedef struct dg__saver {
    dg__io *io;
    dg_scene *scene;
    uint32_t flags;
    /* Places in the file's lists: by an object's index, and by that of any other item in one of the scene's lists. */
    uint32_t *object_positions, *item_positions;
    dg_scene *plain; /* made on first use, to tell the built-in types from the application's */
    dg__printer out;
} dg__saver;

/* Passes on the status of a call to the scene. */
#define DG__ASK(saver, call) DG__TRY(dg__io_check((saver)->io, NULL, call))

/* save_item.c */
dg_status dg__save_scene(dg__saver *self);

/* save_value.c */
dg_status dg__save_value(dg__saver *self, dg_item item, const dg_member *member);
/* `starts` are the mesh's "face_starts". */
void dg__save_faces(dg__printer *out, const uint32_t *starts, const dg_member *corners);

/* save_reference.c */
/* Fills the positions. */
dg_status dg__save_number_items(dg__saver *self);
/* By name alone if that leads to it in `lists`, which may be NULL; otherwise with its list. */
void dg__save_target(dg__saver *self, dg_item target, const char *const *lists);
dg_status dg__save_reference(dg__saver *self, dg_item item, const dg_property_info *property, dg_item target);
/* A path from the scene as the file has it. The caller frees `*spelled`. */
dg_status dg__save_spell_path(dg__saver *self, const char *path, char **spelled);

/* save_kept.c */

/* What a placeholder holds of the item that it stands for. */
typedef struct dg__kept {
    const char *type;
    dg__json *settings; /* the caller's; NULL if the item is to be saved as itself */
    dg_item original;
} dg__kept;

dg_status dg__save_open_kept(dg__saver *self, dg_item item, dg__kept *kept);
/* Prints the kept keys that the placeholder's own properties do not cover. */
dg_status dg__save_kept(dg__saver *self, dg_item item, const dg__kept *kept);

#endif
