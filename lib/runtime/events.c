#include "runtime/events.h"

dg_status dg__leave_callbacks(dg_scene *scene, dg_status status)
{
    scene->callback_depth--;
    if (!scene->is_doomed)
        return status;
    dg_scene_destroy(scene);
    return DG_ESTALE;
}

dg_status dg__check_nesting(dg_scene *scene)
{
    if (scene->callback_depth < DG__MAX_NESTING)
        return DG_OK;
    return DG__FAIL(scene, DG_ELIMIT, DG__SCENE, NULL, "events and queries are nested %d deep", DG__MAX_NESTING);
}

dg_status dg__check_at_rest(dg_scene *scene, const char *call)
{
    if (scene->callback_depth != 0)
        return DG__FAIL(scene, DG_EBUSY, DG__SCENE, NULL, "%s: not allowed from a callback", call);
    return dg__check_no_group(scene, call);
}

dg_status dg__check_no_group(dg_scene *scene, const char *call)
{
    if (dg__is_in_group(scene))
        return DG__FAIL(scene, DG_EBUSY, DG__SCENE, NULL, "%s: not allowed while a group of edits is open", call);
    return DG_OK;
}
