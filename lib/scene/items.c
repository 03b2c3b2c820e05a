/* Whole edits of items: the checks, the hooks, and what follows for children and for references. */
#include "scene/objects.h"

dg_status dg__check_item(dg_scene *scene, dg_item item)
{
    if (item.index & DG__OBJECT_BIT)
        return dg__check_object(scene, (dg_object){item.index & ~DG__OBJECT_BIT, item.serial});
    if (dg__is_none(item) || (item.index > DG__ROOT && item.index < scene->item_slots && (item.serial & 1) != 0 &&
                              dg__same_item(dg__handle_of(scene, item.index), item)))
        return DG_OK;
    return DG__FAIL(scene, DG_ESTALE, DG__SCENE, NULL, "stale handle: item %u with serial %u is not in the scene",
                    item.index, item.serial);
}

dg_status dg__check_item_in(dg_scene *scene, dg_item item, const dg__list *list)
{
    DG__REQUIRE(scene, scene);
    DG__TRY(dg__check_item(scene, item));
    if (dg__is_none(item))
        return DG__FAIL(scene, DG_ESTALE, item, NULL, "stale handle: no %s was given", list->items->noun);
    return dg__list_of(scene, item) == list ? DG_OK
                                            : DG__FAIL(scene, DG_EINVAL, item, NULL, "is no %s", list->items->noun);
}

dg_status dg__check_target(dg_scene *scene, dg_item item, const char *rest, const dg_property_info *property,
                           dg_item target)
{
    if (dg__check_item(scene, target) != DG_OK)
        return DG__FAIL(scene, DG_ESTALE, item, rest, "%s", dg_scene_error(scene));
    const dg__list *list = dg__list_of(scene, target);
    if (list == NULL || property->options == NULL)
        return DG_OK;
    for (const char *const *allowed = property->options; list->owner == &dg__scene_class && *allowed != NULL; allowed++)
        if (strcmp(*allowed, list->info.name) == 0)
            return DG_OK;
    return DG__FAIL(scene, DG_EINVAL, item, rest, "cannot refer to any %s", list->items->noun);
}

const dg__list *dg__list_of(const dg_scene *scene, dg_item item)
{
    return item.index & DG__OBJECT_BIT ? &dg__objects_list : dg__entry_of(scene, dg__index_of(scene, item))->list;
}

dg_status dg__item_ensure(dg_scene *scene, dg_item handle, uint32_t *item)
{
    *item = dg__index_of(scene, handle);
    if (*item != 0)
        return DG_OK;
    DG__TRY(DG__RESIZE(scene->heap, scene->object_items, scene->object_capacity));
    return dg__store_create(scene, DG__ROOT, &dg__objects_list, scene->object_type, NULL, dg_item_object(handle).index,
                            item);
}

static dg_status check_new_name(dg_scene *scene, uint32_t owner, const dg__list *list, const char *name)
{
    DG__TRY(dg__check_name(scene, dg__handle_of(scene, owner), list, name));
    uint32_t holder = dg__item_find(scene, owner, list, name);
    if (holder != 0)
        return DG__FAIL(scene, DG_EEXIST, dg__handle_of(scene, holder), NULL, "there is such a %s already",
                        list->items->noun);
    return DG_OK;
}

static dg_status choose_type(dg_scene *scene, uint32_t owner, const dg__list *list, const char *name,
                             const dg__type **type)
{
    dg_item at = dg__handle_of(scene, owner);
    bool is_typed = (list->info.flags & DG_LIST_TYPED) != 0;
    if (name == NULL)
        name = list->default_type;
    if (is_typed != (name != NULL))
        return DG__FAIL(scene, DG_EINVAL, at, list->info.name, "a %s %s", list->items->noun,
                        is_typed ? "needs a \"type\"" : "has no type");
    if ((*type = dg__find_type(scene, list->items, name)) == NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, at, list->info.name, "the %s type '%s' is unknown or not supported",
                        list->items->noun, name);
    return DG_OK;
}

dg_status dg__item_create_channel(dg_scene *scene, uint32_t owner, const dg__list *list, const char *type,
                                  const char *name, uint32_t offset, uint32_t *item)
{
    const dg__type *chosen;
    DG__TRY(check_new_name(scene, owner, list, name));
    DG__TRY(choose_type(scene, owner, list, type, &chosen));
    DG__TRY(dg__store_create(scene, owner, list, chosen, name, 0, item));
    scene->items[*item].entry.driven = offset;
    return list->items->added != NULL ? list->items->added(scene, *item) : DG_OK;
}

dg_status dg__item_create(dg_scene *scene, uint32_t owner, const dg__list *list, const char *type, const char *name,
                          uint32_t *item)
{
    return dg__item_create_channel(scene, owner, list, type, name, 0, item);
}

dg_status dg__item_create_reference(dg_scene *scene, uint32_t owner, const dg__list *list, dg_item target)
{
    uint32_t item;
    DG__TRY(dg__item_create(scene, owner, list, NULL, NULL, &item));
    void *draft = dg__item_draft(scene, item);
    if (draft != NULL)
        memcpy(draft, &target, sizeof target);
    return dg__item_write(scene, item, draft);
}

static dg_status store_and_tell(dg_scene *scene, uint32_t item, const void *settings)
{
    /* The journal keeps the old settings for as long as the group is open. */
    const void *before = dg__settings_of(scene, item);
    const dg__class *class_ = dg__class_of(scene, item);
    DG__TRY(dg__store_settings(scene, item, settings));
    return class_->edited != NULL ? class_->edited(scene, item, before) : DG_OK;
}

dg_status dg__item_drop_reference(dg_scene *scene, const dg__relation *relation)
{
    uint32_t holder = relation->holder;
    const dg_property_info *property = &dg__entry_of(scene, holder)->type->properties[relation->tag];
    if (property->flags & DG_PROPERTY_ESSENTIAL)
        return dg__item_destroy(scene, holder);
    char *draft = dg__item_draft(scene, holder);
    if (draft == NULL)
        return DG_ENOMEM;
    memset(draft + property->offset, 0, sizeof(dg_item));
    dg_status status = store_and_tell(scene, holder, draft);
    dg__buffer_release(draft);
    return status;
}

/* Recurses only as deep as lists nest. */
dg_status dg__item_destroy(dg_scene *scene, uint32_t item)
{
    const dg__class *class_ = dg__class_of(scene, item);
    if (class_->removing != NULL)
        DG__TRY(class_->removing(scene, item));
    for (;;) {
        const dg__relation *relation = dg__relations_to(&scene->references, item);
        if (scene->items[item].last_child != 0)
            DG__TRY(dg__item_destroy(scene, scene->items[item].last_child));
        else if (relation != NULL)
            DG__TRY(dg__item_drop_reference(scene, relation));
        else
            return dg__store_destroy(scene, item);
    }
}

dg_status dg__item_rename(dg_scene *scene, uint32_t item, const char *name)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    const dg__class *class_ = entry->type->class_;
    if (name == NULL ? entry->name == NULL : entry->name != NULL && strcmp(name, entry->name) == 0)
        return DG_OK;
    DG__TRY(check_new_name(scene, entry->owner, entry->list, name));
    DG__TRY(dg__store_name(scene, item, name));
    return class_->edited != NULL ? class_->edited(scene, item, dg__settings_of(scene, item)) : DG_OK;
}

void *dg__item_draft(dg_scene *scene, uint32_t item)
{
    return dg__settings_copy(dg__entry_of(scene, item)->type, scene->heap, dg__settings_of(scene, item));
}

uint32_t dg__item_outermost(const dg_scene *scene, uint32_t item)
{
    while (item != DG__ROOT && dg__entry_of(scene, item)->owner != DG__ROOT)
        item = dg__entry_of(scene, item)->owner;
    return item;
}

static dg_status visit(dg_scene *scene, uint32_t item, uint32_t *count)
{
    if (scene->items[item].is_visited)
        return DG_OK;
    DG__TRY(DG__RESERVE(scene->heap, scene->walk, *count + 1));
    scene->items[item].is_visited = true;
    scene->walk[(*count)++] = item;
    return DG_OK;
}

/* Whether `outer` is `inner`, or contains it through any chain of references. */
static dg_status search_containers(dg_scene *scene, uint32_t inner, uint32_t outer, bool *found)
{
    uint32_t count = 0;
    dg_status status = visit(scene, inner, &count);
    for (uint32_t i = 0; i < count && !scene->items[outer].is_visited; i++) {
        DG__EACH_RELATION (relation, &scene->references, scene->walk[i])
            if (status == DG_OK &&
                (dg__entry_of(scene, relation->holder)->type->properties[relation->tag].flags & DG_PROPERTY_CONTAINS))
                status = visit(scene, dg__item_outermost(scene, relation->holder), &count);
    }
    *found = scene->items[outer].is_visited;
    for (uint32_t i = 0; i < count; i++)
        scene->items[scene->walk[i]].is_visited = false;
    return status;
}

static dg_status refuse_loop(dg_scene *scene, uint32_t item, const dg_property_info *property, dg_item target)
{
    const dg__list *list = dg__entry_of(scene, item)->list;
    dg_item place = dg__handle_of(scene, list->named_by_target ? dg__entry_of(scene, item)->owner : item);
    return dg__fail_about(scene, DG_ECYCLE, place, list->named_by_target ? list->info.path : property->name, target,
                          "would contain itself");
}

/* Whether the item, or one that it owns, may have a reference that contains another item. */
static bool may_contain(const dg_scene *scene, uint32_t item)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    return entry->object == 0 || !dg__is_none(((const dg__object_settings *)entry->settings)->instance_collection) ||
           entry->first_child != 0;
}

/* Gives each new target an item; and with `refuses_loops`, searches what contains this one, which may be much. */
static dg_status admit_references(dg_scene *scene, uint32_t item, const void *draft, bool refuses_loops)
{
    const dg__type *type = dg__entry_of(scene, item)->type;
    for (const dg_property_info *property = type->properties; property->name != NULL; property++) {
        if (property->type != DG_REFERENCE)
            continue;
        dg_item handle = dg__reference_at(draft, property->offset);
        uint32_t target;
        bool loops = false;
        if (dg__is_none(handle) ||
            dg__same_item(handle, dg__reference_at(dg__settings_of(scene, item), property->offset)))
            continue;
        DG__TRY(dg__item_ensure(scene, handle, &target));
        if (refuses_loops && (property->flags & DG_PROPERTY_CONTAINS) && (may_contain(scene, target) || target == item))
            DG__TRY(search_containers(scene, dg__item_outermost(scene, item), target, &loops));
        if (loops)
            return refuse_loop(scene, item, property, handle);
    }
    return DG_OK;
}

static dg_status write_draft(dg_scene *scene, uint32_t item, const dg__list *list, const void *draft)
{
    const dg__type *type = dg__entry_of(scene, item)->type;
    if (dg__settings_equal(type, draft, dg__settings_of(scene, item)))
        return DG_OK;
    if (type->has_references)
        DG__TRY(admit_references(scene, item, draft, false));
    if (type->class_->check != NULL)
        DG__TRY(type->class_->check(scene, item, draft));
    if (dg__entry_of(scene, item)->list != NULL && dg__entry_of(scene, item)->list->check_always != NULL)
        DG__TRY(dg__entry_of(scene, item)->list->check_always(scene, item, draft));
    if (list != NULL && list->check != NULL)
        DG__TRY(list->check(scene, item, draft));
    const char *refusal =
        type->info.check != NULL ? type->info.check(type->info.user, dg__own_settings(type, draft)) : NULL;
    if (refusal != NULL)
        return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), NULL, "%s", refusal);
    if (type->has_references)
        DG__TRY(admit_references(scene, item, draft, true));
    return store_and_tell(scene, item, draft);
}

void *dg__share_settings(dg_scene *scene, uint32_t item, void *draft, uint32_t hash)
{
    uint32_t *recent = &scene->recent_items[hash % DG__RECENT_ITEMS];
    const dg__entry *other = dg__entry_of(scene, *recent);
    *recent = item;
    if (other->type != dg__entry_of(scene, item)->type || dg__has_private_arrays(other->type, other->settings) ||
        !dg__settings_equal(other->type, other->settings, draft))
        return draft;
    dg__buffer_release(draft);
    return dg__buffer_retain(other->settings);
}

dg_status dg__item_write(dg_scene *scene, uint32_t item, void *draft)
{
    dg_status status = draft == NULL ? DG_ENOMEM : write_draft(scene, item, dg__entry_of(scene, item)->list, draft);
    dg__buffer_release(draft);
    return status;
}

dg_status dg__item_restore(dg_scene *scene, uint32_t item, void *draft)
{
    dg_status status = draft == NULL ? DG_ENOMEM : write_draft(scene, item, NULL, draft);
    dg__buffer_release(draft);
    return status;
}

uint32_t dg__item_find_by_target(const dg_scene *scene, uint32_t owner, const dg__list *list, uint32_t target)
{
    /* Both sides are walked in step, so the cost is that of the shorter. */
    uint32_t child = dg__entry_of(scene, owner)->first_child;
    DG__EACH_RELATION (relation, &scene->references, target) {
        const dg__entry *holder = dg__entry_of(scene, relation->holder), *sibling = dg__entry_of(scene, child);
        if (relation->tag == 0 && holder->owner == owner && holder->list == list)
            return relation->holder;
        if (child == 0 ||
            (sibling->list == list && dg__target_of(scene, dg__reference_at(sibling->settings, 0)) == target))
            return child;
        child = sibling->next;
    }
    return 0;
}
