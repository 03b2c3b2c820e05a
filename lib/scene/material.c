/* Handles of materials. The list itself, and the node trees in it, are in lib/types/nodes. */
#include "scene/scene.h"

dg_status dg_material_create(dg_scene *scene, const char *name, dg_material *material)
{
    dg_item item;
    DG__REQUIRE(scene, material);
    DG__TRY(dg_item_add(scene, DG__SCENE, "materials", NULL, name, &item));
    *material = dg_item_material(item);
    return DG_OK;
}

dg_item dg_material_item(dg_material material)
{
    return (dg_item){material.index, material.serial};
}

dg_material dg_item_material(dg_item item)
{
    return (dg_material){item.index, item.serial};
}
