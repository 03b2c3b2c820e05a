/* Adds shape keys, and the modifiers that morph and skin. */
#include "eval/shape_keys.h"
#include "scene/objects.h"
#include "types/modifiers/deferrable.h"
#include "types/modifiers/lattice.h"

static dg_status check_key(dg_scene *scene, uint32_t item, const void *settings)
{
    const dg__shape_key_settings *key = settings, *old = dg__settings_of(scene, item);
    const dg__mesh_settings *mesh = dg__settings_of(scene, dg__entry_of(scene, item)->owner);
    uint32_t count = DG__BUFFER_COUNT(key->positions), expected = DG__BUFFER_COUNT(mesh->positions);
    if (key->positions == old->positions || count == 0 || count == expected)
        return DG_OK;
    return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), "positions", "has %u, and the mesh %u vertices",
                    count, expected);
}

#define KEY_LIST(class_)                                                                                               \
    {                                                                                                                  \
        .info = {"shape_keys", "shape_keys.key_blocks", NULL, DG_LIST_NAMED}, .owner = &(class_),                      \
        .items = &dg__shape_key_class, .check = check_key                                                              \
    }

dg_status dg__add_skinning(dg_scene *scene)
{
    static const dg__list key_lists[] = {KEY_LIST(dg__mesh_class), KEY_LIST(dg__lattice_class)};
    for (uint32_t i = 0; i < DG__LENGTH(key_lists); i++)
        DG__TRY(dg__scene_add_list(scene, &key_lists[i]));
    DG__TRY(dg__eval_add_kernel(scene->eval, &dg__rest_mesh_kernel));
    DG__TRY(dg__add_deferred_deformation(scene));
    static const dg__deferrable *const types[] = {&dg__armature_modifier, &dg__morph_modifier, &dg__skin_modifier};
    for (uint32_t i = 0; i < DG__LENGTH(types); i++) {
        dg_type_info info = types[i]->info;
        info.flags |= DG_MODIFIER_IGNORES_MATERIALS;
        DG__TRY(dg__add_modifier_type(scene, &info, dg__deferrable_run, &types[i]->hooks));
        if (types[i]->list != NULL)
            DG__TRY(dg__scene_add_list(scene, types[i]->list));
    }
    return DG_OK;
}
