#include "types/animation/joint_names.h"

static const dg_property_info weight_properties[] = {
    {.name = "weight", .type = DG_FLOAT, .flags = DG_PROPERTY_FIXED, .max = 1},
    {0},
};

const dg__class dg__joint_weight_class = {.noun = "joint's weight",
                                          .settings_size = sizeof(float),
                                          .defaults = &(const float){1},
                                          .properties = weight_properties};

dg__evaluated *dg__find_joint(dg__eval *eval, dg_reads *reads, const dg__evaluated *character, const char *name)
{
    const dg__evaluated *named = dg__evaluated_find(eval, character, &dg__roles_list, name);
    dg__evaluated *found = named != NULL ? dg__role_target(eval, named) : dg__object_find_bone(eval, character, name);
    if (named != NULL || found != NULL || name == NULL)
        return found;
    DG__EACH_EVALUATED (role, eval, character, &dg__roles_list) {
        const dg__evaluated *target = dg__role_target(eval, role);
        if (target == NULL || target->entry.object == 0)
            continue;
        if (reads != NULL)
            dg__reads_check(reads, dg__watch(eval, reads->evaluated, target));
        if ((found = dg__object_find_bone(eval, target, name)) != NULL)
            break;
    }
    return found;
}
