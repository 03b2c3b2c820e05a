/* The pool of items, and the journal steps that change it. */
#include "scene/live_state.h"
#include "scene/objects.h"

enum { MAX_ITEMS = 1 << 29 };

/* Makes `first` and `second` neighbours; either may be 0 for an end of the owner's order. */
static void join(dg_scene *scene, uint32_t owner, uint32_t first, uint32_t second)
{
    dg__item *items = scene->items;
    *(first != 0 ? &items[first].entry.next : &items[owner].entry.first_child) = second;
    *(second != 0 ? &items[second].previous : &items[owner].last_child) = first;
    items[owner].entry.shape = ++scene->last_stamp;
    dg__mark_item_updated(scene, owner);
    dg__mark_item_updated(scene, first);
}

static void link_after(dg_scene *scene, uint32_t item, uint32_t previous)
{
    uint32_t owner = dg__entry_of(scene, item)->owner;
    join(scene, owner, item, dg__child_after(scene, owner, previous));
    join(scene, owner, previous, item);
    if (!dg__positions_are_indexed(scene->directory, owner))
        return;
    const dg__entry *entry = dg__entry_of(scene, item);
    while (entry->next != 0 && previous != 0 && dg__entry_of(scene, previous)->list != entry->list)
        previous = scene->items[previous].previous;
    uint32_t position = entry->next == 0 ? UINT32_MAX
                        : previous == 0  ? 0
                                         : dg__children_before(scene->directory, owner, entry->list, previous) + 1;
    dg__positions_insert(scene->directory, item, position);
}

static void unlink_siblings(dg_scene *scene, uint32_t item)
{
    if (dg__positions_are_indexed(scene->directory, dg__entry_of(scene, item)->owner))
        dg__positions_remove(scene->directory, item);
    join(scene, dg__entry_of(scene, item)->owner, scene->items[item].previous, dg__entry_of(scene, item)->next);
}

/* Follows a change of settings in all that is derived from them. NULL stands for the item's absence. */
static void follow_change(dg_scene *scene, uint32_t item, const void *before, const void *after)
{
    const dg__type *type = dg__entry_of(scene, item)->type;
    for (uint32_t i = 0; type->has_references && i < type->property_count; i++) {
        const dg_property_info *property = &type->properties[i];
        if (property->type != DG_REFERENCE || (property->flags & DG_PROPERTY_ALIAS))
            continue;
        dg_item old = before != NULL ? dg__reference_at(before, property->offset) : DG__SCENE;
        dg_item target = after != NULL ? dg__reference_at(after, property->offset) : DG__SCENE;
        if (dg__same_item(old, target))
            continue;
        dg__relations_remove(&scene->references, item, i);
        uint32_t referent = dg__target_of(scene, target);
        if (!dg__is_none(target))
            dg__relations_add(&scene->references, item, referent, i);
        if (!scene->items[referent].has_copy)
            dg__mark_item_updated(scene, referent);
        /* Rebuild its relations even if it was last sent with this handle: the object may have a new item. */
        if (before != NULL && (target.index & DG__OBJECT_BIT))
            scene->items[item].entry.shape = ++scene->last_stamp;
    }
    /* If an undo brings this live state back, the recorder reads it, and cannot wait for the evaluator then. */
    if (type->live_state != NULL && scene->frame_listener != NULL && before != NULL &&
        (after == NULL ||
         dg__buffer_at(before, dg__handle_offset(type)) != dg__buffer_at(after, dg__handle_offset(type))))
        dg__await_live_state(scene);
    dg__settings_thaw(type, before);
    dg__mark_item_updated(scene, item);
    if (type->class_->touched != NULL)
        type->class_->touched(scene, item, before, after);
}

static void attach(dg_scene *scene, uint32_t item, uint32_t previous)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    if (entry->object != 0)
        scene->object_items[entry->object] = item;
    else if (item != DG__ROOT)
        link_after(scene, item, previous);
    dg__directory_list_name(scene->directory, item, true);
    follow_change(scene, item, NULL, entry->settings);
}

static void detach(dg_scene *scene, uint32_t item)
{
    dg__entry *entry = &scene->items[item].entry;
    if (entry->object != 0)
        scene->object_items[entry->object] = 0;
    else
        unlink_siblings(scene, item);
    dg__directory_list_name(scene->directory, item, false);
    entry->serial++;
    follow_change(scene, item, entry->settings, NULL);
}

static void release_life(dg_scene *scene, const dg__step *step)
{
    if (!step->is_absent)
        return;
    dg__entry *entry = &scene->items[step->index].entry;
    dg__buffer_release(entry->name);
    dg__buffer_release(entry->settings);
    uint32_t *lead = &scene->items[step->index].serial_lead;
    *entry = (dg__entry){.serial = entry->serial + *lead + (*lead & 1)};
    *lead = 0;
    if (entry->serial < DG__LAST_SERIAL) {
        entry->next = scene->first_free_item;
        scene->first_free_item = step->index;
    }
}

/* A step that takes an item into its owner's order, out of it, or along it. */
static dg__step place_step(const dg_scene *scene, const dg__step_kind *kind, uint32_t item, uint32_t owner)
{
    const dg__entry *entry = dg__entry_of(scene, owner);
    return (dg__step){kind, item, .was.place = {owner, scene->items[item].previous, entry->shape, entry->order}};
}

/* Restores the owner's version stamps, so that an edit that was taken back rebuilds no relations. */
static void finish_swap(dg_scene *scene, dg__step *step, dg__step opposite)
{
    if (dg__entry_of(scene, step->index)->object == 0) {
        scene->items[step->was.place.parent].entry.shape = step->was.place.shape;
        scene->items[step->was.place.parent].entry.order = step->was.place.order;
    }
    step->was = opposite.was;
}

static void swap_life(dg_scene *scene, dg__step *step)
{
    dg__step opposite = place_step(scene, NULL, step->index, step->was.place.parent);
    if (step->is_absent) {
        scene->items[step->index].entry.serial--;
        attach(scene, step->index, step->was.place.previous);
    } else {
        detach(scene, step->index);
    }
    finish_swap(scene, step, opposite);
    step->is_absent = !step->is_absent;
}

static const dg__step_kind life = {DG__OF_ITEM, DG__LIFE, .swap = swap_life, .release = release_life};

static dg_status find_slot(dg_scene *scene, uint32_t *item)
{
    *item = scene->first_free_item;
    if (*item != 0)
        return DG_OK;
    *item = DG__MAX(scene->item_slots, (uint32_t)DG__ROOT);
    if (*item == MAX_ITEMS)
        return DG__FAIL(scene, DG_ELIMIT, DG__SCENE, NULL, "a scene holds at most %d items", MAX_ITEMS - 1);
    DG__TRY(DG__RESERVE(scene->heap, scene->updated_items, *item + 1));
    return DG__RESERVE(scene->heap, scene->items, *item + 1);
}

/* Gives a copy of `name` for the table of names, which then has room for it. */
static dg_status copy_name(dg_scene *scene, const char *name, const char **copy)
{
    *copy = NULL;
    if (name == NULL)
        return DG_OK;
    DG__TRY(dg__table_reserve(scene->heap, &scene->directory->names));
    return (*copy = dg__string_copy(scene->heap, name)) == NULL ? DG_ENOMEM : DG_OK;
}

static void occupy(dg_scene *scene, uint32_t item, dg__entry entry)
{
    dg__item *slot = &scene->items[item];
    if (item == scene->first_free_item)
        scene->first_free_item = slot->entry.next;
    else
        scene->item_slots = item + 1;
    entry.serial = slot->entry.serial + 1;
    entry.settings = dg__buffer_retain(entry.type->defaults);
    slot->entry = entry;
    slot->last_child = 0;
    slot->is_holder = false;
    attach(scene, item, scene->items[entry.owner].last_child);
}

dg_status dg__store_create(dg_scene *scene, uint32_t owner, const dg__list *list, const dg__type *type,
                           const char *name, uint32_t object, uint32_t *item)
{
    const char *copy;
    DG__TRY(find_slot(scene, item));
    if (list == &dg__collections_list)
        DG__TRY(DG__RESERVE(scene->heap, scene->next_unsettled, *item + 1));
    DG__TRY(copy_name(scene, name, &copy));
    dg_status status = dg__journal_add(scene, place_step(scene, &life, *item, owner));
    if (status == DG_OK)
        occupy(scene, *item, (dg__entry){.type = type, .list = list, .name = copy, .owner = owner, .object = object});
    else
        dg__buffer_release(copy);
    return status;
}

dg_status dg__store_create_root(dg_scene *scene)
{
    uint32_t root;
    DG__TRY(dg__scene_add_type(scene, &(dg__type_spec){.class_ = &dg__scene_class}));
    DG__TRY(find_slot(scene, &root));
    occupy(scene, root, (dg__entry){.type = dg__find_type(scene, &dg__scene_class, NULL)});
    return DG_OK;
}

dg_status dg__store_destroy(dg_scene *scene, uint32_t item)
{
    dg__step step = place_step(scene, &life, item, dg__entry_of(scene, item)->owner);
    step.is_absent = true;
    DG__TRY(dg__journal_add(scene, step));
    detach(scene, item);
    return DG_OK;
}

static void swap_settings(dg_scene *scene, dg__step *step)
{
    dg__entry *entry = &scene->items[step->index].entry, newer = *entry;
    entry->settings = step->was.settings.buffer;
    follow_change(scene, step->index, newer.settings, entry->settings);
    if (!step->kind->is_plain)
        entry->shape = step->was.settings.shape;
    step->was.settings.buffer = newer.settings;
    step->was.settings.shape = newer.shape;
}

static bool holds_same_settings(const dg_scene *scene, const dg__step *step)
{
    const dg__entry *entry = dg__entry_of(scene, step->index);
    return dg__settings_equal(entry->type, entry->settings, step->was.buffer);
}

static bool have_same_references(const dg__type *type, const void *a, const void *b)
{
    for (const dg_property_info *row = type->properties; type->has_references && row->name != NULL; row++)
        if (row->type == DG_REFERENCE &&
            !dg__same_item(dg__reference_at(a, row->offset), dg__reference_at(b, row->offset)))
            return false;
    return true;
}

dg_status dg__store_settings(dg_scene *scene, uint32_t item, const void *settings)
{
    static const dg__step_kind written = {DG__OF_ITEM, DG__VALUES, .swap = swap_settings,
                                          .release = dg__step_release_buffer, .is_idle = holds_same_settings};
    static const dg__step_kind plain = {DG__OF_ITEM,
                                        DG__VALUES,
                                        .is_plain = true,
                                        .swap = swap_settings,
                                        .release = dg__step_release_buffer,
                                        .is_idle = holds_same_settings};
    const dg__entry *entry = dg__entry_of(scene, item);
    const void *before = entry->settings;
    if (entry->type->has_references)
        DG__TRY(dg__relations_reserve_many(scene->heap, &scene->references, scene->item_slots,
                                           entry->type->property_count));
    bool is_plain = have_same_references(entry->type, before, settings);
    DG__TRY(
        dg__journal_add(scene, (dg__step){is_plain ? &plain : &written, item, .was.settings = {before, entry->shape}}));
    scene->has_private_arrays |= dg__has_private_arrays(entry->type, settings);
    scene->items[item].entry.settings = dg__buffer_retain(settings);
    follow_change(scene, item, before, settings);
    return DG_OK;
}

static void swap_name(dg_scene *scene, dg__step *step)
{
    const char *newer = dg__entry_of(scene, step->index)->name;
    dg__directory_list_name(scene->directory, step->index, false);
    scene->items[step->index].entry.name = step->was.buffer;
    dg__directory_list_name(scene->directory, step->index, true);
    dg__mark_item_updated(scene, step->index);
    step->was.buffer = newer;
}

static bool holds_same_name(const dg_scene *scene, const dg__step *step)
{
    return dg__buffer_equal(dg__entry_of(scene, step->index)->name, step->was.buffer);
}

dg_status dg__store_name(dg_scene *scene, uint32_t item, const char *name)
{
    static const dg__step_kind renamed = {DG__OF_ITEM, DG__NAME, .swap = swap_name, .release = dg__step_release_buffer,
                                          .is_idle = holds_same_name};
    const char *copy;
    DG__TRY(copy_name(scene, name, &copy));
    return dg__journal_apply(scene, (dg__step){&renamed, item, .was.buffer = copy});
}

static void swap_place(dg_scene *scene, dg__step *step)
{
    dg__step opposite = place_step(scene, NULL, step->index, step->was.place.parent);
    unlink_siblings(scene, step->index);
    link_after(scene, step->index, step->was.place.previous);
    finish_swap(scene, step, opposite);
}

static bool holds_same_place(const dg_scene *scene, const dg__step *step)
{
    return scene->items[step->index].previous == step->was.place.previous;
}

dg_status dg__store_move(dg_scene *scene, uint32_t item, uint32_t previous)
{
    static const dg__step_kind moved = {DG__OF_ITEM, DG__PLACE, .swap = swap_place, .is_idle = holds_same_place};
    if (previous == scene->items[item].previous)
        return DG_OK;
    uint32_t owner = dg__entry_of(scene, item)->owner, stamp = ++scene->last_stamp;
    return dg__journal_apply(scene, (dg__step){&moved, item, .was.place = {owner, previous, stamp, stamp}});
}

void dg__store_free(dg_scene *scene)
{
    for (uint32_t item = DG__ROOT; item < scene->item_slots; item++) {
        dg__buffer_release(dg__entry_of(scene, item)->name);
        dg__buffer_release(dg__settings_of(scene, item));
    }
    for (uint32_t i = 0; i < DG__CAPACITY(scene->spellings); i++)
        dg__buffer_release(scene->spellings[i]);
    void *arrays[] = {&scene->spellings,      &scene->items, &scene->updated_items,       &scene->copy_of,
                      &scene->next_unsettled, &scene->walk,  &scene->unsent_floats.items, &scene->unsent_floats.blocks};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(scene->heap, arrays[i]);
    dg__buffer_release(scene->scratch_settings);
    dg__directory_free(scene->directory);
    dg__relations_free(scene->heap, &scene->references);
}
