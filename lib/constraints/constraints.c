/* Gives objects their list of constraints, and registers the built-in types. */
#include "builtin.h"
#include "constraints/types.h"
#include "scene/objects.h"

const char *const dg__track_axes[] = {"TRACK_X",          "TRACK_Y",          "TRACK_Z", "TRACK_NEGATIVE_X",
                                      "TRACK_NEGATIVE_Y", "TRACK_NEGATIVE_Z", NULL};

static const dg__constraint_type *const types[] = {&dg__copy_location, &dg__damped_track, &dg__track_to};

dg_status dg__add_constraints(dg_scene *scene)
{
    static const dg__list list = {.info = {"constraints", "constraints", NULL, DG_LIST_NAMED | DG_LIST_TYPED},
                                  .owner = &dg__object_class,
                                  .items = &dg__constraint_class};
    for (uint32_t i = 0; i < DG__LENGTH(types); i++)
        DG__TRY(dg__add_constraint_type(scene, &types[i]->info, types[i]->kernel, types[i]->hooks));
    return dg__scene_add_list(scene, &list);
}
