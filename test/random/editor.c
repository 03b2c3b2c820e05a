/* Finds what to edit through the scene's own tables, so that every registered type is covered. */
#include "random/random.h"
#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_VALUES = 4096, MAX_OBJECTS = 30, MAX_CHILDREN = 6, PATH_SIZE = 512 };

typedef struct editor {
    dg_scene *scene;
    uint64_t *state;
} editor;

static uint32_t roll(const editor *e, uint32_t bound)
{
    return random_below(e->state, bound);
}

/* Gives none if the list is empty. */
static dg_item pick_in(const editor *e, dg_item owner, const char *list, uint32_t *count)
{
    dg_item picked = SCENE, item = SCENE;
    for (*count = 0; dg_item_next(e->scene, owner, list, item, &item) == DG_OK && item.index != 0;)
        if (roll(e, ++*count) == 0)
            picked = item;
    return picked;
}

static dg_item pick_from(const editor *e, dg_item owner, const char *list)
{
    uint32_t count;
    return pick_in(e, owner, list, &count);
}

/* Leaves out an item's own channels, which the scene's lists reach. NULL if there is no other. */
static const dg_list_info *pick_list(const editor *e, dg_item owner)
{
    const dg_list_info *picked = NULL, *list;
    for (uint32_t i = 0, count = 0; (list = dg_item_list(e->scene, owner, i)) != NULL; i++)
        if ((owner.index == 0 || !(list->flags & DG_LIST_CHANNELS)) && roll(e, ++count) == 0)
            picked = list;
    return picked;
}

static dg_item pick_item(const editor *e)
{
    dg_item item = pick_from(e, SCENE, roll(e, 2) ? "objects" : pick_list(e, SCENE)->name);
    for (uint32_t tries = roll(e, 7); tries > 0; tries--) {
        const dg_list_info *list = pick_list(e, item);
        dg_item inner = list != NULL ? pick_from(e, item, list->name) : SCENE;
        if (inner.index != 0)
            item = inner;
    }
    return item;
}

static const char *name_of(const editor *e, dg_item item)
{
    dg_item_info info = {.size = sizeof info};
    return dg_item_get_info(e->scene, item, &info) == DG_OK ? info.name : NULL;
}

static const char *pick_name(const editor *e, char *room)
{
    snprintf(room, PATH_SIZE, "%c", 'a' + roll(e, roll(e, 2) ? 4 : 26));
    return room;
}

static const dg_property_info *pick_property(const editor *e, dg_item item, uint32_t type)
{
    const dg_property_info *picked = NULL, *property;
    for (uint32_t i = 0, count = 0; (property = dg_item_property(e->scene, item, i)) != NULL; i++)
        if ((type == 0 || property->type == type) && roll(e, ++count) == 0)
            picked = property;
    return picked;
}

static const char *pick_float_path(const editor *e, char *room)
{
    dg_item item = pick_item(e);
    const dg_property_info *property = pick_property(e, item, DG_FLOAT);
    const char *path = "";
    if (property == NULL || dg_item_path(e->scene, item, &path) != DG_OK)
        return "objects['a'].location[0]";
    if (property->width > 1)
        snprintf(room, PATH_SIZE, "%s.%s[%u]", path, property->name, roll(e, property->width));
    else
        snprintf(room, PATH_SIZE, "%s.%s", path, property->name);
    return room;
}

static float pick_float(const editor *e, const dg_property_info *property)
{
    float value = roll(e, 8) == 0 ? (float)roll(e, 2) : random_between(e->state, -2, 2);
    if (property->min == 0 && property->max == 0)
        return value;
    return value < property->min ? random_between(e->state, property->min, DG__MIN(property->min + 1, property->max))
                                 : DG__MIN(value, property->max);
}

static uint32_t pick_option(const editor *e, const char *const *options)
{
    uint32_t count = 0;
    while (options[count] != NULL)
        count++;
    return roll(e, count);
}

/* A float's or an int32_t's bits. */
static int32_t pick_number(const editor *e, const dg_property_info *property)
{
    int32_t bits;
    if (property->type == DG_ENUM)
        return (int32_t)pick_option(e, property->options);
    if (property->type == DG_BOOL)
        return (int32_t)roll(e, strcmp(property->name, "hide_viewport") == 0 ? 3 : 2) == 1;
    if (property->type == DG_INT)
        return (int32_t)DG__MAX(property->min, 0.0F) + (int32_t)roll(e, 4);
    float value = pick_float(e, property);
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static dg_status set_records(const editor *e, dg_item item, const dg_property_info *property)
{
    char records[MAX_VALUES] = {0};
    uint32_t count = roll(e, 5);
    for (size_t i = 0; i < count; i++) {
        for (const dg_property_info *field = property->fields; field->name != NULL; field++) {
            size_t bytes = dg__property_value_bytes(field);
            for (uint32_t k = 0; k < dg__property_width(field); k++) {
                int32_t number = pick_number(e, field);
                char flag = (char)number;
                memcpy(records + i * property->record_size + field->offset + k * bytes,
                       bytes == 1 ? &flag : (char *)&number, bytes);
            }
        }
    }
    return dg_item_set_records(e->scene, item, property->name, records, count, property->record_size);
}

static dg_status set_numbers(const editor *e, dg_item item, const dg_property_info *property)
{
    union {
        int32_t ints[MAX_VALUES];
        float floats[MAX_VALUES];
    } values;
    dg_place place = {.size = sizeof place};
    DG__TRY(dg_item_get_place(e->scene, item, property->name, &place));
    uint32_t count =
        place.count != 0 ? DG__MIN(place.count, (uint32_t)MAX_VALUES) : 4 * (1 + roll(e, 2)) * property->width;
    for (uint32_t i = 0; i < count; i++)
        values.ints[i] = pick_number(e, property);
    if (property->type == DG_INT || property->type == DG_BOOL)
        return dg_item_set_ints(e->scene, item, property->name, values.ints, count);
    return dg_item_set_floats(e->scene, item, property->name, values.floats, count);
}

static const char *pick_text(const editor *e, const dg_property_info *property, char *room)
{
    static const char *const expressions[] = {"a", "a * 0.5 + b", "sin(frame)", "1 / a", "c if a > 0 else d", "0.25"};
    if (property->type == DG_ENUM)
        return property->options[pick_option(e, property->options)];
    if (strcmp(property->name, "base64") == 0)
        return roll(e, 2) ? "AQID" : "/w==";
    if (strcmp(property->name, "expression") == 0)
        return expressions[roll(e, LENGTH(expressions))];
    return strcmp(property->name, "path") == 0 ? pick_float_path(e, room) : pick_name(e, room);
}

static dg_status set_property(const editor *e, dg_item item, const dg_property_info *property)
{
    char room[PATH_SIZE];
    dg_item target = SCENE;
    switch (property == NULL ? 0 : property->type) {
    case 0:
        return DG_ENOTFOUND;
    case DG_RECORD:
        return set_records(e, item, property);
    case DG_TEXT:
    case DG_ENUM:
        return dg_item_set_text(e->scene, item, property->name, pick_text(e, property, room));
    case DG_REFERENCE:
        if (property->options != NULL && roll(e, 8) != 0)
            target = pick_from(e, SCENE, property->options[pick_option(e, property->options)]);
        return dg_item_set_reference(e->scene, item, property->name, target);
    default:
        return set_numbers(e, item, property);
    }
}

static const char *pick_type(const editor *e, const dg_list_info *list)
{
    const char *picked = NULL;
    for (uint32_t i = 0, count = 0; (list->flags & DG_LIST_TYPED) && i < e->scene->type_count; i++)
        if (e->scene->types[i]->class_ == ((const dg__list *)list)->items && roll(e, ++count) == 0)
            picked = e->scene->types[i]->info.name;
    return picked;
}

/* Names alone would hardly ever make a link that holds. */
static dg_status aim_link(const editor *e, dg_item tree, dg_item link)
{
    static const char *const ends[2][3] = {{"from_node", "from_socket", "outputs"}, {"to_node", "to_socket", "inputs"}};
    for (int i = 0; i < 2; i++) {
        dg_item node = pick_from(e, tree, "nodes");
        DG__TRY(dg_item_set_text(e->scene, link, ends[i][0], name_of(e, node)));
        DG__TRY(dg_item_set_text(e->scene, link, ends[i][1], name_of(e, pick_from(e, node, ends[i][2]))));
    }
    return DG_OK;
}

static dg_status add_item(const editor *e, dg_item owner, int depth);

/* Sets what a new item needs in order to do anything. */
static dg_status furnish(const editor *e, dg_item item, int depth)
{
    const dg_property_info *property;
    for (uint32_t i = 0; (property = dg_item_property(e->scene, item, i)) != NULL; i++) {
        bool is_vital = property->type == DG_REFERENCE || property->type == DG_RECORD || property->type == DG_TEXT ||
                        (property->flags & DG_PROPERTY_REQUIRED);
        if (roll(e, 8) < (is_vital ? 6U : 1U) && set_property(e, item, property) == DG_ENOMEM)
            return DG_ENOMEM;
    }
    for (uint32_t more = depth < 2 ? roll(e, 3) : 0; more > 0; more--)
        if (add_item(e, item, depth + 1) == DG_ENOMEM)
            return DG_ENOMEM;
    return DG_OK;
}

static dg_status add_and_furnish(const editor *e, dg_item owner, const dg_list_info *list, int depth)
{
    char room[PATH_SIZE];
    const char *name = list->flags & DG_LIST_NAMED ? pick_name(e, room) : NULL;
    dg_item item;
    if (list->flags & DG_LIST_CHANNELS)
        name = pick_float_path(e, room);
    DG__TRY(dg_item_add(e->scene, owner, list->name, pick_type(e, list), name, &item));
    return strcmp(list->name, "links") == 0 ? aim_link(e, owner, item) : furnish(e, item, depth);
}

static dg_status end_group(const editor *e, dg_status status)
{
    OK(status == DG_OK ? dg_scene_commit(e->scene) : dg_scene_rollback(e->scene));
    return status;
}

static dg_status add_item(const editor *e, dg_item owner, int depth)
{
    const dg_list_info *list = pick_list(e, owner);
    uint32_t count;
    if (list == NULL)
        return DG_ENOTFOUND;
    (void)pick_in(e, owner, list->name, &count);
    if (count >= (owner.index == 0 || strcmp(list->name, "links") == 0 ? MAX_OBJECTS : MAX_CHILDREN))
        return DG_ELIMIT;
    DG__TRY(dg_scene_begin(e->scene));
    return end_group(e, add_and_furnish(e, owner, list, depth));
}

static dg_status use_fixed_call(const editor *e)
{
    static const dg_property_info any = {0};
    char room[PATH_SIZE];
    float matrix[16];
    dg_object object = dg_item_object(pick_from(e, SCENE, "objects"));
    dg_vec3 vector = {pick_float(e, &any), pick_float(e, &any), pick_float(e, &any)};
    dg_quat rotation = {vector.y, vector.z, vector.x, pick_float(e, &any)};
    switch (roll(e, 8)) {
    case 0:
        return dg_object_create(e->scene, pick_name(e, room), &object);
    case 1:
    case 2:
        return dg_object_set_parent(e->scene, object,
                                    dg_item_object(roll(e, 4) ? pick_from(e, SCENE, "objects") : SCENE));
    case 3:
        return dg_object_set_rotation(e->scene, object, rotation);
    case 4:
        return dg_object_world_matrix(e->scene, object, matrix);
    case 5:
        return dg_scene_set_world_transforms(
            e->scene, &(dg_world_transforms){.count = 1, .objects = &object, .rotations = &rotation});
    default:
        return dg_object_set_location(e->scene, object, vector);
    }
}

static dg_status use_character_call(const editor *e)
{
    char mask[PATH_SIZE];
    dg_item object = pick_from(e, SCENE, "objects");
    for (int tries = 0; tries < 8 && pick_from(e, object, "roles").index == 0; tries++)
        object = pick_from(e, SCENE, "objects");
    dg_player player = dg_item_player(pick_from(e, object, "players"));
    float part = roll(e, 4) == 0 ? (float)roll(e, 2) : random_between(e->state, 0, 1), seconds = (float)roll(e, 4) / 16;
    dg_play_options options = {.flags = roll(e, 4), .layer = (int32_t)roll(e, 3), .fade_out = roll(e, 3) ? 0 : 0.05F};
    options.mask = roll(e, 2) ? NULL : pick_name(e, mask);
    options.sync_group = roll(e, 2) ? NULL : "a";
    switch (roll(e, 10)) {
    case 0:
        return dg_object_cross_fade(e->scene, dg_item_object(object), dg_item_clip(pick_from(e, SCENE, "clips")),
                                    seconds, &options, NULL);
    case 1:
        return dg_player_fade(e->scene, player, part, seconds);
    case 2:
        return dg_player_set_weight(e->scene, player, part);
    case 3:
        return dg_player_set_speed(e->scene, player, 4 * part - 2);
    case 4:
        return dg_player_set_time(e->scene, player, part);
    case 5:
        return dg_solver_fade(e->scene, pick_from(e, object, "solvers"), part, seconds);
    case 6:
        return dg_object_set_update_rate(e->scene, dg_item_object(object), 96 * seconds, part);
    case 7:
        return dg_object_apply_root_motion(e->scene, dg_item_object(object), roll(e, 4) != 0);
    case 8:
        return dg_solver_set_offset(e->scene, pick_from(e, object, "solvers"), (dg_vec3){part, seconds, 0});
    default:
        return dg_scene_set_frame(e->scene, random_between(e->state, -3, 9));
    }
}

dg_status edit_character_randomly(dg_scene *scene, uint64_t *state)
{
    return random_below(state, 2) ? edit_randomly(scene, state) : use_character_call(&(editor){scene, state});
}

static dg_status edit_and_regret(const editor *e)
{
    DG__TRY(dg_scene_begin(e->scene));
    for (uint32_t count = 1 + roll(e, 4); count > 0; count--)
        (void)edit_randomly(e->scene, e->state);
    return end_group(e, DG_EBUSY);
}

dg_status edit_randomly(dg_scene *scene, uint64_t *state)
{
    const editor *e = &(editor){scene, state};
    char room[PATH_SIZE];
    uint32_t choice = roll(e, 100);
    dg_item item = pick_item(e);
    if (choice < 38)
        return set_property(e, item, pick_property(e, item, 0));
    if (choice < 58)
        return add_item(e, choice < 46 ? SCENE : item, 0);
    if (choice < 65)
        return dg_item_remove(scene, item);
    if (choice < 68)
        return dg_item_move(scene, item, roll(e, 3));
    if (choice < 71)
        return name_of(e, item) != NULL ? dg_item_rename(scene, item, pick_name(e, room)) : DG_EINVAL;
    if (choice < 76)
        return dg_scene_set_frame(scene, random_between(state, -3, 6));
    return choice < 80 ? edit_and_regret(e) : use_fixed_call(e);
}

static void add_type(const editor *e, const char *type, const char *owners, const char *list)
{
    dg_item owner, item, link;
    OK(dg_item_find(e->scene, SCENE, owners, strcmp(owners, "objects") != 0 || roll(e, 2) ? "a" : "b", &owner));
    if (dg_item_add(e->scene, owner, list, type, type, &item) != DG_OK)
        return;
    OK(furnish(e, item, 0));
    for (int tries = strcmp(list, "nodes") == 0 ? 12 : 0; tries > 0; tries--) {
        OK(dg_scene_begin(e->scene));
        OK(dg_item_add(e->scene, owner, "links", NULL, NULL, &link));
        (void)end_group(e, aim_link(e, owner, link));
    }
}

void add_share_of_types(dg_scene *scene, uint32_t share, uint32_t shares)
{
    static const char *const homes[][2] = {
        {"objects", "constraints"}, {"objects", "modifiers"}, {"materials", "nodes"}, {"node_groups", "nodes"}};
    uint64_t state = share;
    for (uint32_t i = share; i < scene->type_count; i += shares)
        for (size_t home = 0; scene->types[i]->info.name != NULL && home < LENGTH(homes); home++)
            add_type(&(editor){scene, &state}, scene->types[i]->info.name, homes[home][0], homes[home][1]);
}
