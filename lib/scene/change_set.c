#include "scene/change_set.h"

#include "scene/objects.h"

DG__INLINE void observe_object(const dg_scene *scene, uint32_t follows, dg__observed_state *state)
{
    const dg__object *object = &scene->objects[state->index];
    if (!(object->serial & 1) && !(object->flags & DG__OBJECT_PARKED))
        return;
    state->serial = object->serial | 1;
    state->item = object->serial & 1 ? dg__object_as_item(scene, state->index) : DG__SCENE;
    state->above = dg__object_as_item(scene, object->parent);
    state->values = object->values;
    state->flags = object->flags;
    state->rotation_mode = object->rotation_mode;
    if (!(follows & DG__FOLLOWS_ITEMS))
        return;
    uint32_t item = dg__item_of_object(scene, state->index);
    state->type = scene->object_type;
    state->list = &dg__objects_list;
    state->label = scene->labels != NULL ? scene->labels[state->index] : (dg__label){0};
    state->settings = item != 0 ? dg__settings_of(scene, item) : scene->object_type->defaults;
}

static void observe_item(const dg_scene *scene, dg__observed_state *state)
{
    const dg__entry *entry = dg__entry_of(scene, state->index);
    if (!(entry->serial & 1))
        return;
    /* Its own handle would not tell whether it is parked: an idle instance gains pose bones when its armature does. */
    uint32_t object = dg__entry_of(scene, dg__item_outermost(scene, state->index))->object;
    state->flags = entry->object != 0 ? DG__OBJECT_PARKED : scene->objects[object].flags & DG__OBJECT_PARKED;
    state->serial = entry->serial;
    state->order = entry->order;
    state->item = state->flags == 0 ? dg__handle_of(scene, state->index) : DG__SCENE;
    state->above = dg__handle_of(scene, entry->owner);
    state->type = entry->type;
    state->list = entry->list;
    state->label.name = entry->name;
    state->settings = entry->settings;
}

void dg__observe(const dg_scene *scene, const dg__change_set *set, uint8_t subject, uint32_t index,
                 dg__observed_state *state)
{
    *state = (dg__observed_state){.index = index, .subject = subject};
    if (subject == DG__OF_OBJECT)
        observe_object(scene, set->follows, state);
    else
        observe_item(scene, state);
}

static uint32_t hash_of(uint8_t subject, uint32_t index)
{
    return dg__hash_number((uint64_t)index << 8 | subject);
}

dg__observed_state *dg__change_set_find(const dg__change_set *set, uint8_t subject, uint32_t index)
{
    uint32_t probe = 0, place = subject == DG__OF_OBJECT && index < DG__CAPACITY(set->object_places)
                                    ? set->object_places[index]
                                    : 0;
    while ((set->follows & DG__FOLLOWS_ITEMS) &&
           (place = dg__table_next(&set->places, hash_of(subject, index), &probe)) != 0)
        if (set->states[place - 1].index == index && set->states[place - 1].subject == subject)
            break;
    return place != 0 ? &set->states[place - 1] : NULL;
}

/* For one more state, and for all that can follow where no allocation may fail: a step notes at most two slots. */
static dg_status make_room(dg_scene *scene, dg__change_set *set)
{
    if (!(set->follows & DG__FOLLOWS_ITEMS)) {
        DG__TRY(DG__RESERVE(scene->heap, set->object_places, scene->object_slots));
        return DG__RESERVE(scene->heap, set->states, scene->object_slots);
    }
    uint32_t more = (uint32_t)DG__MIN(2 * (uint64_t)scene->journal.count + 3,
                                      scene->object_slots + scene->item_slots + 1 - set->count);
    DG__TRY(dg__table_reserve_many(scene->heap, &set->places, more));
    return DG__RESERVE(scene->heap, set->states, set->count + more);
}

static void add(const dg_scene *scene, dg__change_set *set, uint8_t subject, uint32_t index)
{
    dg__observed_state *state = &set->states[set->count++];
    if (set->follows & DG__FOLLOWS_ITEMS)
        dg__table_insert(&set->places, hash_of(subject, index), set->count);
    else
        set->object_places[index] = set->count;
    dg__observe(scene, set, subject, index, state);
    dg__buffer_retain(state->label.name);
    dg__buffer_retain(state->settings);
}

static bool lacks(const dg__change_set *set, uint8_t subject, uint32_t index)
{
    return (subject == DG__OF_OBJECT || (subject == DG__OF_ITEM && (set->follows & DG__FOLLOWS_ITEMS))) &&
           dg__change_set_find(set, subject, index) == NULL;
}

DG__INLINE dg_status note_slot(dg_scene *scene, uint8_t subject, uint32_t index, bool has_room)
{
    for (dg__change_set *set = scene->journal.change_sets; set != NULL; set = set->next) {
        if (!lacks(set, subject, index))
            continue;
        if (!has_room)
            DG__TRY(make_room(scene, set));
        add(scene, set, subject, index);
    }
    return DG_OK;
}

dg_status dg__will_change(dg_scene *scene, uint8_t subject, uint32_t index)
{
    /* To a caller, an object and its item are one thing. */
    if (subject == DG__OF_ITEM && dg__entry_of(scene, index)->object != 0)
        DG__TRY(note_slot(scene, DG__OF_OBJECT, dg__entry_of(scene, index)->object, false));
    return note_slot(scene, subject, index, false);
}

/* The owner whose order the step changes, or 0. */
static uint32_t reordered_owner(const dg__step *step)
{
    return step->kind->subject == DG__OF_ITEM && step->kind->aspect == DG__PLACE ? step->was.place.parent : 0;
}

dg_status dg__will_step(dg_scene *scene, const dg__step *step)
{
    DG__TRY(dg__will_change(scene, step->kind->subject, step->index));
    return reordered_owner(step) != 0 ? dg__will_change(scene, DG__OF_ITEM, reordered_owner(step)) : DG_OK;
}

void dg__will_roll_back(dg_scene *scene, const dg__step *step)
{
    if (reordered_owner(step) != 0)
        (void)note_slot(scene, DG__OF_ITEM, reordered_owner(step), true);
    (void)note_slot(scene, step->kind->subject, step->index, true);
}

void dg__will_show_or_hide(dg_scene *scene, uint32_t object)
{
    for (dg__change_set *set = scene->journal.change_sets; set != NULL; set = set->next)
        if (!(set->follows & DG__FOLLOWS_ITEMS) && lacks(set, DG__OF_OBJECT, object))
            add(scene, set, DG__OF_OBJECT, object);
}

void dg__note_move(dg_scene *scene, const dg__step *step)
{
    for (dg__change_set *set = scene->journal.change_sets; set != NULL && step->kind->aspect == DG__PLACE;
         set = set->next) {
        dg__observed_state *state = dg__change_set_find(set, step->kind->subject, step->index);
        if (state != NULL)
            state->is_moved = true;
    }
}

dg_status dg__change_set_open(dg_scene *scene, dg__change_set **set, uint32_t follows)
{
    bool is_new = *set == NULL;
    if (is_new && (*set = dg__block_new(scene->heap, sizeof **set)) == NULL)
        return DG_ENOMEM;
    if (is_new) {
        (*set)->next = scene->journal.change_sets;
        scene->journal.change_sets = *set;
    }
    (*set)->follows = follows;
    dg_status status = is_new ? make_room(scene, *set) : DG_OK;
    if (status != DG_OK)
        dg__change_set_close(scene, set);
    dg__journal_review_listeners(scene);
    return status;
}

void dg__change_set_clear(dg__change_set *set)
{
    for (uint32_t i = 0; i < set->count; i++) {
        const dg__observed_state *state = &set->states[i];
        if (!(set->follows & DG__FOLLOWS_ITEMS)) {
            set->object_places[state->index] = 0;
            continue;
        }
        dg__table_remove(&set->places, hash_of(state->subject, state->index), i + 1);
        dg__buffer_release(state->label.name);
        dg__buffer_release(state->settings);
    }
    set->count = 0;
}

void dg__change_set_close(dg_scene *scene, dg__change_set **set)
{
    dg__change_set **link = &scene->journal.change_sets, *closed = *set;
    if (closed == NULL)
        return;
    while (*link != closed)
        link = &(*link)->next;
    *link = closed->next;
    *set = NULL;
    dg__change_set_clear(closed);
    dg__array_free(scene->heap, &closed->states);
    dg__array_free(scene->heap, &closed->object_places);
    dg__table_free(scene->heap, &closed->places);
    dg__block_free(scene->heap, closed, sizeof *closed);
    dg__journal_review_listeners(scene);
}
