/* Registers the modifiers that only move vertices. */
#include "types/modifiers/deform.h"

dg_status dg__add_deformers(dg_scene *scene)
{
    static const dg__deformer *const types[] = {&dg__cast_deformer, &dg__displace_deformer, &dg__hook_deformer,
                                                &dg__shrinkwrap_deformer, &dg__simple_deform_deformer};
    for (uint32_t i = 0; i < DG__LENGTH(types); i++)
        DG__TRY(dg_scene_add_modifier_type(scene, &types[i]->info, types[i]->kernel));
    /* Types are listed in the order in which they are added, which is alphabetical. */
    DG__TRY(dg__add_smooth(scene));
    return dg_scene_add_modifier_type(scene, &dg__wave_deformer.info, dg__wave_deformer.kernel);
}
