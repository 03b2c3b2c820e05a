/* Collections, and the visibility that they give their members. */
#include "eval/collection.h"
#include "eval/visibility.h"
#include "scene/change_set.h"
#include "scene/objects.h"

#include <depsgraph/collection.h>

static bool is_member_list(const dg__list *list)
{
    return list == &dg__member_objects_list || list == &dg__member_collections_list;
}

/* Whether the item is in no collection, or in one that is shown. */
static bool is_reachable(const dg_scene *scene, uint32_t item)
{
    bool is_at_root = true;
    DG__EACH_RELATION (relation, &scene->references, item) {
        const dg__entry *holder = dg__entry_of(scene, relation->holder);
        if (is_member_list(holder->list) && scene->items[holder->owner].is_shown)
            return true;
        is_at_root &= !is_member_list(holder->list);
    }
    return is_at_root;
}

void dg__object_update_shown(dg_scene *scene, uint32_t object)
{
    dg__object *held = &scene->objects[object];
    bool is_shown = !(held->flags & DG__OBJECT_HIDDEN) && is_reachable(scene, dg__item_of_object(scene, object));
    if (is_shown != ((held->flags & DG__OBJECT_SHOWN) != 0)) {
        dg__will_show_or_hide(scene, object);
        held->flags ^= DG__OBJECT_SHOWN;
        dg__mark_updated(scene, object);
    }
}

static void unsettle(dg_scene *scene, uint32_t collection)
{
    dg__item *item = &scene->items[collection];
    if (item->is_unsettled)
        return;
    item->is_unsettled = true;
    scene->next_unsettled[collection] = scene->first_unsettled;
    scene->first_unsettled = collection;
}

static void review_member(dg_scene *scene, const void *settings)
{
    dg_item member = settings != NULL ? dg__reference_at(settings, 0) : DG__SCENE;
    if (member.index & DG__OBJECT_BIT)
        dg__object_update_shown(scene, dg_item_object(member).index);
    else if (member.index != 0)
        unsettle(scene, member.index);
}

void dg__settle_visibility(dg_scene *scene)
{
    while (scene->first_unsettled != 0) {
        uint32_t index = scene->first_unsettled;
        dg__item *item = &scene->items[index];
        scene->first_unsettled = scene->next_unsettled[index];
        item->is_unsettled = false;
        if (!(item->entry.serial & 1) || item->entry.list != &dg__collections_list)
            continue;
        const dg__collection_settings *settings = item->entry.settings;
        bool is_shown = !settings->hide_viewport && is_reachable(scene, index);
        if (is_shown == item->is_shown)
            continue;
        item->is_shown = is_shown;
        DG__EACH_CHILD (member, scene, index, NULL)
            if (is_member_list(dg__entry_of(scene, member)->list))
                review_member(scene, dg__settings_of(scene, member));
    }
}

static void collection_touched(dg_scene *scene, uint32_t item, const void *before, const void *after)
{
    /* Most collections are shown, and members that join before it settles should not be hidden for that while. */
    if (before == NULL && after != NULL)
        scene->items[item].is_shown = true;
    unsettle(scene, item);
}

static void member_touched(dg_scene *scene, uint32_t item, const void *before, const void *after)
{
    (void)item;
    review_member(scene, before);
    review_member(scene, after);
}

static dg_status check_member(dg_scene *scene, uint32_t item, const void *settings)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    dg_item member = dg__reference_at(settings, 0);
    if (dg__is_none(member) ||
        dg__item_find_by_target(scene, entry->owner, entry->list, dg__target_of(scene, member)) == 0)
        return DG_OK;
    return dg__fail_about(scene, DG_EEXIST, dg__handle_of(scene, entry->owner), entry->list->info.path, member,
                          "is there already");
}

static const dg_property_info collection_properties[] = {
    DG__PROPERTY(dg__collection_settings, hide_viewport, DG_BOOL),
    DG__PROPERTY(dg__collection_settings, instance_offset, DG_FLOAT, .width = 3),
    {0},
};

static const dg__class collection_class = {.noun = "collection",
                                           .settings_size = sizeof(dg__collection_settings),
                                           .properties = collection_properties,
                                           .touched = collection_touched,
                                           .state_size = sizeof(dg__collection_state),
                                           .build_relations = dg__collection_build_relations,
                                           .release = dg__collection_release};

#define MEMBER_CLASS(list)                                                                                             \
    {                                                                                                                  \
        .noun = "member", .settings_size = sizeof(dg_item),                                                            \
        .properties = (const dg_property_info[]){{.name = "member",                                                    \
                                                  .type = DG_REFERENCE,                                                \
                                                  .flags = DG_PROPERTY_ESSENTIAL | DG_PROPERTY_CONTAINS,               \
                                                  .options = DG__OPTIONS(list)},                                       \
                                                 {0}},                                                                 \
        .check = check_member, .touched = member_touched, .build_relations = dg__member_build_relations,               \
        .release = dg__member_release                                                                                  \
    }

static const dg__class object_member_class = MEMBER_CLASS("objects");
static const dg__class collection_member_class = MEMBER_CLASS("collections");

const dg__list dg__collections_list = {.info = {"collections", "collections", NULL, DG_LIST_NAMED},
                                       .owner = &dg__scene_class,
                                       .items = &collection_class,
                                       .rank = 50};
const dg__list dg__member_objects_list = {.info = {"objects", "objects", "member", 0},
                                          .owner = &collection_class,
                                          .items = &object_member_class,
                                          .named_by_target = true};
const dg__list dg__member_collections_list = {.info = {"children", "children", "member", 0},
                                              .owner = &collection_class,
                                              .items = &collection_member_class,
                                              .named_by_target = true};

dg_status dg_collection_create(dg_scene *scene, const char *name, dg_collection *collection)
{
    dg_item item;
    DG__REQUIRE(scene, collection);
    DG__TRY(dg_item_add(scene, DG__SCENE, "collections", NULL, name, &item));
    *collection = dg_item_collection(item);
    return DG_OK;
}

dg_item dg_collection_item(dg_collection collection)
{
    return (dg_item){collection.index, collection.serial};
}

dg_collection dg_item_collection(dg_item item)
{
    return (dg_collection){item.index, item.serial};
}

static dg_status pick_member_list(dg_scene *scene, dg_collection collection, dg_item member, const dg__list **list)
{
    DG__TRY(dg__check_item_in(scene, dg_collection_item(collection), &dg__collections_list));
    *list = member.index & DG__OBJECT_BIT ? &dg__member_objects_list : &dg__member_collections_list;
    return dg__check_item_in(scene, member, member.index & DG__OBJECT_BIT ? &dg__objects_list : &dg__collections_list);
}

dg_status dg_collection_link(dg_scene *scene, dg_collection collection, dg_item member)
{
    const dg__list *list;
    DG__TRY(pick_member_list(scene, collection, member, &list));
    DG__RETURN_ATOMICALLY(scene, dg__item_create_reference(scene, collection.index, list, member));
}

dg_status dg_collection_unlink(dg_scene *scene, dg_collection collection, dg_item member)
{
    const dg__list *list;
    DG__TRY(pick_member_list(scene, collection, member, &list));
    uint32_t item = dg__item_find_by_target(scene, collection.index, list, dg__target_of(scene, member));
    if (item == 0)
        return DG__FAIL(scene, DG_ENOTFOUND, member, NULL, "is not in that collection");
    DG__RETURN_ATOMICALLY(scene, dg__item_destroy(scene, item));
}

dg_status dg_object_set_visible(dg_scene *scene, dg_object object, bool visible)
{
    DG__TRY(dg__check_object(scene, object));
    return dg_item_set_float(scene, dg_object_item(object), "visibility", visible ? 1 : 0);
}

dg_status dg_object_is_visible(dg_scene *scene, dg_object object, bool *visible)
{
    DG__REQUIRE(scene, visible);
    DG__TRY(dg__check_object(scene, object));
    dg__settle_visibility(scene);
    *visible = (scene->objects[object.index].flags & DG__OBJECT_SHOWN) != 0;
    for (uint32_t at = object.index; *visible && scene->hiding_objects != 0 && at != 0;) {
        uint32_t item = dg__item_of_object(scene, at);
        *visible = item == 0 || !dg__hides_subtree(dg__settings_of(scene, item));
        at = scene->objects[at].parent;
    }
    return DG_OK;
}
