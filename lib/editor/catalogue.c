/* Describes types without an item of them. */
#include "scene/items.h"

#include <depsgraph/editor.h>

static const dg__list *find_list(dg_scene *scene, const dg_list_info *info)
{
    for (uint32_t i = 0; i < scene->list_count; i++)
        if (&scene->lists[i]->info == info)
            return scene->lists[i];
    dg__set_error(scene, DG_EINVAL, DG__SCENE, NULL, "the list is not one that the scene gave");
    return NULL;
}

static const dg__type *find_type(dg_scene *scene, const dg_list_info *info, const char *name)
{
    if (scene == NULL)
        return NULL;
    if (info == NULL)
        return dg__type_of(scene, DG__SCENE);
    const dg__list *list = find_list(scene, info);
    if (list == NULL)
        return NULL;
    const dg__type *type = dg__find_type(scene, list->items, name != NULL ? name : list->default_type);
    if (type == NULL)
        dg__set_error(scene, DG_ENOTFOUND, DG__SCENE, NULL, "there is no %s type '%s'", list->items->noun,
                      name != NULL ? name : "");
    return type;
}

const char *dg_list_type(dg_scene *scene, const dg_list_info *list, uint32_t index)
{
    const dg__list *found = scene != NULL && list != NULL ? find_list(scene, list) : NULL;
    for (uint32_t i = 0; found != NULL && i < scene->type_count; i++)
        if (scene->types[i]->class_ == found->items && !scene->types[i]->is_displaced && index-- == 0)
            return scene->types[i]->info.name;
    return NULL;
}

const dg_property_info *dg_type_property(dg_scene *scene, const dg_list_info *list, const char *type, uint32_t index,
                                         const void **default_value)
{
    const dg__type *found = find_type(scene, list, type);
    if (found == NULL || index >= found->visible_count)
        return NULL;
    if (default_value != NULL)
        *default_value = (const char *)found->defaults + found->properties[index].offset;
    return &found->properties[index];
}

const dg_list_info *dg_type_list(dg_scene *scene, const dg_list_info *list, const char *type, uint32_t index)
{
    const dg__type *found = find_type(scene, list, type);
    return found != NULL && index < found->list_count ? &found->lists[index]->info : NULL;
}
