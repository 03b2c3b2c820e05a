/* The edits of a script. */
#ifndef DG_IO_SCENE_FILE_EDIT_H
#define DG_IO_SCENE_FILE_EDIT_H

#include "io/json/json.h"

/* Checks that `json` has the keys of one kind of edit, and that its path is text. Needs no scene. */
dg_status dg__io_check_edit(dg__io *io, const dg__json *json);

/* Makes an edit that has been checked. A failure may leave it half made, for the caller to roll back. */
dg_status dg__io_apply_edit(dg__io *io, const dg__json *json);

/* Sets the current frame, if `holder`, a scene file or an edit, gives one. */
dg_status dg__io_set_frame(dg__io *io, const dg__json *holder);

/* Ends a group that dg_scene_begin started: keeps it if `status` is DG_OK, and otherwise takes it back. */
static inline dg_status dg__io_end_group(dg__io *io, dg_status status)
{
    if (status == DG_OK)
        return dg__io_check(io, NULL, dg_scene_commit(io->scene));
    dg_scene_rollback(io->scene);
    return status;
}

#endif
