/*
 * Items by index, for the library's own classes. An edit here must be made inside a group (journal.h), as every hook
 * of a class is. It may move `scene->items`, so keep indices and not pointers across one. A failure has set the
 * scene's error, except for DG_ENOMEM.
 */
#ifndef DG_SCENE_ITEMS_H
#define DG_SCENE_ITEMS_H

#include "scene/journal.h"

static inline const dg__entry *dg__entry_of(const dg_scene *scene, uint32_t item)
{
    return &scene->items[item].entry;
}

/* For an object's item, these lack what is kept with the object: see dg__object_settings. */
static inline const void *dg__settings_of(const dg_scene *scene, uint32_t item)
{
    return scene->items[item].entry.settings;
}

static inline const dg__class *dg__class_of(const dg_scene *scene, uint32_t item)
{
    return scene->items[item].entry.type->class_;
}

static inline uint32_t dg__item_of_object(const dg_scene *scene, uint32_t object)
{
    return scene->object_items == NULL ? 0 : scene->object_items[object];
}

/* The item that a live reference names; 0 for none, and for an object that has no item. */
static inline uint32_t dg__target_of(const dg_scene *scene, dg_item reference)
{
    return reference.index & DG__OBJECT_BIT ? dg__item_of_object(scene, reference.index & ~DG__OBJECT_BIT)
                                            : reference.index;
}

/* The same for an owner, where none is the scene. */
static inline uint32_t dg__index_of(const dg_scene *scene, dg_item item)
{
    return item.index == 0 ? DG__ROOT : dg__target_of(scene, item);
}

static inline dg_item dg__handle_of(const dg_scene *scene, uint32_t item)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    if (entry->object != 0)
        return (dg_item){entry->object | DG__OBJECT_BIT, scene->objects[entry->object].serial};
    return item <= DG__ROOT ? DG__SCENE : (dg_item){item, entry->serial + scene->items[item].serial_lead};
}

/* The handle that a reference in some settings stands for. */
static inline dg_item dg__present_handle(const dg_scene *scene, dg_item reference)
{
    return reference.serial == DG__ANY_LIFE ? dg__handle_of(scene, dg__target_of(scene, reference)) : reference;
}

static inline void dg__mark_item_updated(dg_scene *scene, uint32_t item)
{
    if (item != 0 && !scene->items[item].is_updated) {
        scene->items[item].is_updated = true;
        scene->updated_items[scene->updated_item_count++] = item;
    }
}

/* The item after `item` in a walk of `top` and all that it owns, or 0. */
static inline uint32_t dg__item_after(const dg_scene *scene, uint32_t top, uint32_t item)
{
    if (dg__entry_of(scene, item)->first_child != 0)
        return dg__entry_of(scene, item)->first_child;
    while (item != top && dg__entry_of(scene, item)->next == 0)
        item = dg__entry_of(scene, item)->owner;
    return item == top ? 0 : dg__entry_of(scene, item)->next;
}

/* Visits an object's item, if it has one, and all that this owns. */
#define DG__EACH_ITEM_OF(item, scene, object)                                                                          \
    for (uint32_t top_##item = dg__item_of_object(scene, object), (item) = top_##item; (item) != 0;                    \
         (item) = dg__item_after(scene, top_##item, item))

/* The child that follows `previous` in the owner's order, or the first if that is 0. */
static inline uint32_t dg__child_after(const dg_scene *scene, uint32_t owner, uint32_t previous)
{
    return previous != 0 ? dg__entry_of(scene, previous)->next : dg__entry_of(scene, owner)->first_child;
}

/* The first item of `list` from `item` on, or 0; of any list if it is NULL. */
static inline uint32_t dg__child_from(const dg_scene *scene, uint32_t item, const dg__list *list)
{
    while (item != 0 && list != NULL && dg__entry_of(scene, item)->list != list)
        item = dg__entry_of(scene, item)->next;
    return item;
}

/* The body must not remove or move `child`. */
#define DG__EACH_CHILD(child, scene, owner, list)                                                                      \
    for (uint32_t child = dg__child_from(scene, dg__entry_of(scene, owner)->first_child, list); (child) != 0;          \
         (child) = dg__child_from(scene, dg__entry_of(scene, child)->next, list))

static inline uint32_t dg__first_relation_to(const dg_scene *scene, uint32_t target)
{
    const dg__relation *relation = dg__relations_to(&scene->references, target);
    return relation != NULL ? (uint32_t)(relation - scene->references.relations) : 0;
}

/* Visits the items that refer to `target`. The body may edit, so long as it adds and removes no reference to that. */
#define DG__EACH_USER(user, scene, target)                                                                             \
    for (uint32_t relation_##user = dg__first_relation_to(scene, target), (user) = 0;                                  \
         relation_##user != 0 && ((user) = (scene)->references.relations[relation_##user].holder) != 0;                \
         relation_##user = (scene)->references.relations[relation_##user].next_of_target)

/* item_store.c: single steps, which run no hook but `touched` and check nothing. */

/* `object` is 0 unless the item extends one; such an item is in no owner's order. */
dg_status dg__store_create(dg_scene *scene, uint32_t owner, const dg__list *list, const dg__type *type,
                           const char *name, uint32_t object, uint32_t *item);
/* It has no children, and nothing refers to it. */
dg_status dg__store_destroy(dg_scene *scene, uint32_t item);
/* All that `settings` refers to has an item. */
dg_status dg__store_settings(dg_scene *scene, uint32_t item, const void *settings);
dg_status dg__store_name(dg_scene *scene, uint32_t item, const char *name);
/* Puts it after its sibling `previous`, or first if that is 0. */
dg_status dg__store_move(dg_scene *scene, uint32_t item, uint32_t previous);
dg_status dg__store_create_root(dg_scene *scene);
void dg__store_free(dg_scene *scene);
/* 0 if there is none. Constant time. */
static inline uint32_t dg__item_find(const dg_scene *scene, uint32_t owner, const dg__list *list, const char *name)
{
    return dg__child_named(scene->directory, owner, list, name);
}

/* items.c: whole edits, with their checks and hooks. These work on managed lists too. */

/* DG_ESTALE unless the handle is live, or none. */
dg_status dg__check_item(dg_scene *scene, dg_item item);
/* The same for an item that must be of `list`, and so not none. `scene` may be NULL. */
dg_status dg__check_item_in(dg_scene *scene, dg_item item, const dg__list *list);
/* The same for a new target of `property`, whose place `item` and `rest` spell. */
dg_status dg__check_target(dg_scene *scene, dg_item item, const char *rest, const dg_property_info *property,
                           dg_item target);
static inline const dg__type *dg__type_of(const dg_scene *scene, dg_item item)
{
    return item.index & DG__OBJECT_BIT ? scene->object_type : dg__entry_of(scene, dg__index_of(scene, item))->type;
}
/* NULL for the scene. */
const dg__list *dg__list_of(const dg_scene *scene, dg_item item);
/* The item of a live handle, made now for an object that has none. */
dg_status dg__item_ensure(dg_scene *scene, dg_item handle, uint32_t *item);
/* `type` is NULL unless the list is typed. Not for objects or channels. */
dg_status dg__item_create(dg_scene *scene, uint32_t owner, const dg__list *list, const char *type, const char *name,
                          uint32_t *item);
/* The same for a channel that drives the float at `offset` of the owner's settings. */
dg_status dg__item_create_channel(dg_scene *scene, uint32_t owner, const dg__list *list, const char *type,
                                  const char *name, uint32_t offset, uint32_t *item);
/* The same for an unnamed item whose settings are one reference, which is checked already. */
dg_status dg__item_create_reference(dg_scene *scene, uint32_t owner, const dg__list *list, dg_item target);
dg_status dg__item_destroy(dg_scene *scene, uint32_t item);
/* Clears the reference that `relation` stands for, or removes its holder if it is essential. */
dg_status dg__item_drop_reference(dg_scene *scene, const dg__relation *relation);
/* The item, or the owner of it, that is in one of the scene's lists. */
uint32_t dg__item_outermost(const dg_scene *scene, uint32_t item);
dg_status dg__item_rename(dg_scene *scene, uint32_t item, const char *name);
/* A copy of the item's settings to change and pass to dg__item_write, or NULL for want of memory. */
void *dg__item_draft(dg_scene *scene, uint32_t item);
/* Takes over `draft`, which may be NULL to fail with DG_ENOMEM. Settings that are as they were are no edit. */
dg_status dg__item_write(dg_scene *scene, uint32_t item, void *draft);
/* As dg__item_write, but as a single step, without checks or hooks. */
static inline dg_status dg__store_draft(dg_scene *scene, uint32_t item, void *draft)
{
    dg_status status = draft == NULL ? DG_ENOMEM : dg__store_settings(scene, item, draft);
    dg__buffer_release(draft);
    return status;
}
/* The same for new settings that have `text`, a buffer or NULL, at `offset`. */
static inline dg_status dg__store_text(dg_scene *scene, uint32_t item, uint32_t offset, const char *text)
{
    char *draft = dg__item_draft(scene, item);
    if (draft != NULL)
        dg__buffer_assign(draft + offset, text);
    return dg__store_draft(scene, item, draft);
}
/* Deduplicates settings. Takes over `draft`, and gives it or a recent item's equal settings with that `hash`. */
void *dg__share_settings(dg_scene *scene, uint32_t item, void *draft, uint32_t hash);
/*
 * As dg__item_write, for settings that the item once had. Skips the list's check, which edits of the owner may break.
 */
dg_status dg__item_restore(dg_scene *scene, uint32_t item, void *draft);
/* elements.c. Writes `values`, a buffer that it takes over, at byte `start` of the array at `offset`. */
dg_status dg__item_write_elements(dg_scene *scene, uint32_t item, uint32_t offset, size_t start, void *values);
/* For a `check`: the bytes of the array at `offset` that the draft may have changed. */
void dg__changed_bytes(const dg_scene *scene, uint32_t item, const void *draft, uint32_t offset, size_t *start,
                       size_t *end);
/* The item of `list` in `owner` whose first property refers to `target`, or 0. */
uint32_t dg__item_find_by_target(const dg_scene *scene, uint32_t owner, const dg__list *list, uint32_t target);

#endif
