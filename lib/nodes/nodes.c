#include "builtin.h"
#include "scene/objects.h"

static dg_status bind(dg__eval *eval, dg__part *part, uint32_t reasons)
{
    (void)reasons;
    *(dg_material_values *)dg__part_state(part) = (dg_material_values){
        .base_color = {0.8F, 0.8F, 0.8F, 1}, .roughness = 0.5F, .emission = {0, 0, 0, 1}, .alpha = 1};
    return dg__part_enter_sheet(eval, part, DG__MATERIAL_SHEET);
}

static void release(dg__eval *eval, dg__part *part)
{
    dg__part_leave_sheet(eval, part, DG__MATERIAL_SHEET);
}

static const dg__class material_class = {
    .noun = "material", .state_size = sizeof(dg_material_values), .bind = bind, .release = release};

dg_status dg__add_node_trees(dg_scene *scene)
{
    static const dg__list materials = {.info = {"materials", "materials", NULL, DG_LIST_NAMED},
                                       .owner = &dg__scene_class,
                                       .items = &material_class,
                                       .rank = DG__MATERIALS_RANK};
    return dg__scene_add_list(scene, &materials);
}
