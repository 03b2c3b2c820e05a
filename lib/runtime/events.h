/* What the runtime's files share: the calls that go around a caller's callbacks, and checks of when a call may run. */
#ifndef DG_RUNTIME_EVENTS_H
#define DG_RUNTIME_EVENTS_H

#include "scene/objects.h"

enum { DG__MAX_NESTING = 64 };

/*
 * To end the life of an object whose slot lives on, first make room with dg__reserve_object_ends, and then call
 * dg__object_ended with the old handle, while the slot has its id and user pointer. Both are in scene/objects.h.
 */

/* Call it before running a caller's callbacks, and run no more of them once `scene->is_doomed`. */
static inline void dg__enter_callbacks(dg_scene *scene)
{
    scene->callback_depth++;
}

/* Gives `status`; or DG_ESTALE if a callback destroyed the scene, which must then not be touched. */
dg_status dg__leave_callbacks(dg_scene *scene, dg_status status);

/* DG_ELIMIT if callbacks are nested too deep for another. */
dg_status dg__check_nesting(dg_scene *scene);
/* DG_EBUSY from a callback, or inside a group of edits. */
dg_status dg__check_at_rest(dg_scene *scene, const char *call);
/* DG_EBUSY inside a group of edits. */
dg_status dg__check_no_group(dg_scene *scene, const char *call);

#endif
