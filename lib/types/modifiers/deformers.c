/* Registers the modifiers that keep the faces. */
#include "scene/scene.h"
#include "types/modifiers/vertex_weights.h"

dg_status dg__add_later_deformer(dg_scene *scene, const dg__deformer *type)
{
    DG__TRY(dg_scene_add_modifier_type(scene, &type->info, type->kernel));
    dg__yield_type_name(scene);
    return DG_OK;
}

dg_status dg__add_deformers(dg_scene *scene)
{
    static const dg__deformer *const types[] = {&dg__cast_deformer, &dg__displace_deformer, &dg__hook_deformer,
                                                &dg__shrinkwrap_deformer, &dg__simple_deform_deformer};
    for (uint32_t i = 0; i < DG__LENGTH(types); i++) {
        DG__TRY(dg_scene_add_modifier_type(scene, &types[i]->info, types[i]->kernel));
        scene->types[scene->type_count - 1]->moves_control_points = types[i] == &dg__hook_deformer;
    }
    /* Types are listed in the order in which they are added. */
    DG__TRY(dg__add_smooth(scene));
    DG__TRY(dg_scene_add_modifier_type(scene, &dg__wave_deformer.info, dg__wave_deformer.kernel));
    static const dg__deformer *const later[] = {&dg__corrective_smooth_deformer, &dg__vertex_weight_edit_modifier,
                                                &dg__vertex_weight_mix_modifier, &dg__vertex_weight_proximity_modifier,
                                                &dg__weighted_normal_modifier};
    for (uint32_t i = 0; i < DG__LENGTH(later); i++)
        DG__TRY(dg__add_later_deformer(scene, later[i]));
    return DG_OK;
}
