/* Lists of children that an application gives to its own types. */
#include "scene/objects.h"

/* The children's type holds this, as a buffer. */
typedef struct child_list {
    dg__class class_;
    dg__list list;
} child_list;

static dg_status check_name(dg_scene *scene, const dg__type *owner, const char *name)
{
    if (name == NULL || name[0] == '\0' || name[strcspn(name, ".[]'\" ")] != '\0' || !dg__is_utf8(name))
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "a list needs a name that a path can spell");
    bool is_taken = dg__find_list(owner, name) != NULL || strcmp(name, "name") == 0 || strcmp(name, "type") == 0;
    for (uint32_t i = 0; i < owner->property_count; i++)
        is_taken |= strcmp(owner->properties[i].name, name) == 0;
    if (is_taken)
        return DG__FAIL(scene, DG_EEXIST, DG__SCENE, NULL, "type %s has '%s' already", owner->info.name, name);
    if (owner->list_count == DG__MAX_LISTS_OF_TYPE)
        return DG__FAIL(scene, DG_ELIMIT, DG__SCENE, NULL, "a type has at most %d lists", DG__MAX_LISTS_OF_TYPE);
    return DG_OK;
}

dg_status dg_scene_add_child_list(dg_scene *scene, const char *list, const char *type, const dg_type_info *children)
{
    dg_type_info info;
    DG__REQUIRE(scene, list);
    DG__REQUIRE(scene, type);
    DG__REQUIRE(scene, children);
    DG__TRY(dg__explain(scene, dg__read_sized(&info, sizeof info, children, DG__FIRST_SIZE(dg_type_info, cost_ns))));
    const dg__list *stack = dg__find_list(scene->object_type, list);
    const dg__type *owner =
        stack != NULL && stack->items->stack != DG__NO_STACK ? dg__find_type(scene, stack->items, type) : NULL;
    if (owner == NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, NULL, "\"%s\" has no type %s", list, type);
    if (info.flags != 0 || info.declare != NULL)
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL, "children take no flags, and declare no reads");
    DG__TRY(check_name(scene, owner, info.name));
    /* With this room, adding the list cannot fail once the type is in. */
    DG__TRY(dg__explain(scene, DG__RESERVE(scene->heap, scene->lists, scene->list_count + 1)));
    child_list *made = dg__buffer_new_record(scene->heap, sizeof *made, NULL);
    if (made == NULL)
        return dg__explain(scene, DG_ENOMEM);
    *made = (child_list){{.noun = "child"},
                         {{info.name, info.name, NULL, 0},
                          .owner = stack->items,
                          .owner_type = owner->info.name,
                          .items = &made->class_}};
    dg_status status = dg__scene_add_type(
        scene, &(dg__type_spec){.class_ = &made->class_, .info = &info, .extra = made, .extra_is_buffer = true});
    dg__buffer_release(made);
    DG__TRY(status);
    /* The list is not typed, so the one type of its items has no name. */
    const dg__type *child = scene->types[scene->type_count - 1];
    dg__drop_type_name(scene);
    return dg__scene_add_list(scene, &((const child_list *)child->extra)->list);
}
