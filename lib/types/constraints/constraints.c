/* Gives objects their list of constraints, and registers the built-in types. */
#include "scene/objects.h"
#include "types/constraints/types.h"

const char *const dg__track_axes[] = {"TRACK_X",          "TRACK_Y",          "TRACK_Z", "TRACK_NEGATIVE_X",
                                      "TRACK_NEGATIVE_Y", "TRACK_NEGATIVE_Z", NULL};

const char *const dg__euler_orders[] = {"AUTO", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", NULL};

/* A new order need not change any matrix. */
static void watch_orders(dg_reads *reads, uint32_t reasons)
{
    (void)reasons;
    dg__evaluated *evaluated = reads->evaluated;
    dg__reads_check(reads, dg__watch(reads->eval, evaluated, dg__evaluated_owner(reads->eval, evaluated)));
    dg__reads_check(reads, dg__watch(reads->eval, evaluated, dg__constraint_state_of(evaluated)->target));
}

const dg__constraint_hooks dg__euler_hooks = {.build_relations = watch_orders};

static const dg__constraint_type *const types[] = {
    &dg__copy_rotation, &dg__copy_scale,     &dg__copy_transforms, &dg__damped_track,
    &dg__floor,         &dg__limit_distance, &dg__limit_location,  &dg__limit_rotation,
    &dg__limit_scale,   &dg__locked_track,   &dg__maintain_volume, &dg__shrinkwrap_constraint,
    &dg__stretch_to,    &dg__track_to,       &dg__transform_map};

/* Release 1.0 lacked these, so an application's own type may take the name. */
static const dg__constraint_type *const later_types[] = {&dg__clamp_to, &dg__follow_path, &dg__pivot};

dg_status dg__add_constraints(dg_scene *scene)
{
    static const dg__list list = {.info = {"constraints", "constraints", NULL, DG_LIST_NAMED | DG_LIST_TYPED},
                                  .owner = &dg__object_class,
                                  .items = &dg__constraint_class};
    DG__TRY(dg__add_constraint_type(scene, &dg__child_of.info, dg__child_of.kernel, dg__child_of.hooks));
    DG__TRY(dg__add_copy_location(scene));
    for (uint32_t i = 0; i < DG__LENGTH(types); i++)
        DG__TRY(dg__add_constraint_type(scene, &types[i]->info, types[i]->kernel, types[i]->hooks));
    for (uint32_t i = 0; i < DG__LENGTH(later_types); i++) {
        DG__TRY(dg__add_constraint_type(scene, &later_types[i]->info, later_types[i]->kernel, later_types[i]->hooks));
        dg__yield_type_name(scene);
    }
    return dg__scene_add_list(scene, &list);
}
