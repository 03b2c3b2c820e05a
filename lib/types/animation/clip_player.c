/* The authored side of players and roles, and their public calls. */
#include "scene/objects.h"
#include "types/animation/clips.h"

static const dg_property_info role_properties[] = {
    {.name = "target",
     .type = DG_REFERENCE,
     .options =
         DG__OPTIONS("objects", "materials", "meshes", "node_groups", "armatures", "collections", "cameras", "lights")},
    {0},
};

static const dg__class role_class = {.noun = "role", .settings_size = sizeof(dg_item), .properties = role_properties};

const dg__list dg__roles_list = {
    .info = {"roles", "roles", "target", DG_LIST_NAMED}, .owner = &dg__object_class, .items = &role_class};
const dg__list dg__players_list = {
    .info = {"players", "players", NULL, DG_LIST_NAMED}, .owner = &dg__object_class, .items = &dg__player_class};

static float fps_of(const dg_scene *scene)
{
    return ((const dg__scene_settings *)dg__settings_of(scene, DG__ROOT))->fps;
}

static float present_position(const dg_scene *scene, const dg__player_settings *player)
{
    if (dg__is_none(player->clip))
        return 0;
    const dg__clip_settings *clip = dg__settings_of(scene, player->clip.index);
    return dg__player_position(player, clip->duration, scene->frame, fps_of(scene)).time;
}

/* Stores the clip, speed and loop flag of `settings`, with a start that puts the clip at `seconds` now. */
static dg_status restart(dg_scene *scene, uint32_t player, dg__player_settings settings, float seconds)
{
    dg__player_settings *draft = dg__item_draft(scene, player);
    if (draft != NULL) {
        draft->clip = settings.clip;
        draft->speed = settings.speed;
        draft->loop = settings.loop;
        dg__player_restart(draft, seconds, scene->frame, fps_of(scene));
    }
    DG__RETURN_ATOMICALLY(scene, dg__item_write(scene, player, draft));
}

static dg_status set_role(dg_scene *scene, dg_item object, const char *name, dg_item target)
{
    uint32_t held = dg__item_find(scene, dg__target_of(scene, object), &dg__roles_list, name);
    dg_item role = dg__handle_of(scene, held);
    if (held == 0)
        DG__TRY(dg_item_add(scene, object, dg__roles_list.info.name, NULL, name, &role));
    return dg_item_set_reference(scene, role, "target", target);
}

dg_status dg_object_set_role(dg_scene *scene, dg_object object, const char *role, dg_item target)
{
    DG__REQUIRE(scene, role);
    DG__TRY(dg__check_object(scene, object));
    DG__RETURN_ATOMICALLY(scene, set_role(scene, dg_object_item(object), role, target));
}

static dg_status play(dg_scene *scene, dg_object object, dg__player_settings settings, dg_player *player)
{
    dg_item item;
    DG__TRY(dg_item_add(scene, dg_object_item(object), dg__players_list.info.name, NULL, NULL, &item));
    DG__TRY(restart(scene, item.index, settings, 0));
    if (player != NULL)
        *player = dg_item_player(item);
    return DG_OK;
}

dg_status dg_object_play(dg_scene *scene, dg_object object, dg_clip clip, uint32_t flags, dg_player *player)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__TRY(dg__check_object(scene, object));
    DG__TRY(dg__check_item_in(scene, dg_clip_item(clip), &dg__clips_list));
    if (flags & ~(uint32_t)DG_PLAY_LOOP)
        return DG__FAIL(scene, DG_EUNSUPPORTED, dg_object_item(object), "players", "unknown flags %#x", flags);
    dg__player_settings settings = {.clip = dg_clip_item(clip), .speed = 1, .loop = (flags & DG_PLAY_LOOP) != 0};
    DG__RETURN_ATOMICALLY(scene, play(scene, object, settings, player));
}

dg_item dg_player_item(dg_player player)
{
    return (dg_item){player.index, player.serial};
}

dg_player dg_item_player(dg_item item)
{
    return (dg_player){item.index, item.serial};
}

/* The checks of a call that takes a player and a number. */
static dg_status open_player(dg_scene *scene, dg_player player, float number, dg__player_settings *settings)
{
    DG__TRY(dg__check_item_in(scene, dg_player_item(player), &dg__players_list));
    if (!isfinite(number))
        return DG__FAIL(scene, DG_EINVAL, dg_player_item(player), NULL, "NaN and infinity are not allowed");
    *settings = *(const dg__player_settings *)dg__settings_of(scene, player.index);
    return DG_OK;
}

dg_status dg_player_stop(dg_scene *scene, dg_player player)
{
    DG__TRY(dg__check_item_in(scene, dg_player_item(player), &dg__players_list));
    return dg_item_remove(scene, dg_player_item(player));
}

dg_status dg_player_set_weight(dg_scene *scene, dg_player player, float weight)
{
    DG__TRY(dg__check_item_in(scene, dg_player_item(player), &dg__players_list));
    DG__USE_DEFAULT_FLOAT_MODE;
    if (!(weight >= 0 && weight <= 1) || !dg__can_update_floats(scene))
        return dg_item_set_float(scene, dg_player_item(player), "weight", weight);
    if (dg__same_bits(&((const dg__player_settings *)dg__settings_of(scene, player.index))->weight, &weight,
                      sizeof weight))
        return DG_OK;
    return dg__item_update_floats(scene, player.index, offsetof(dg__player_settings, weight), &weight, 1);
}

static dg_status change_in_place(dg_scene *scene, dg_player player, dg__player_settings settings)
{
    const dg__player_settings *held = dg__settings_of(scene, player.index);
    if (settings.speed == held->speed && settings.loop == held->loop)
        return DG_OK;
    return restart(scene, player.index, settings, present_position(scene, held));
}

dg_status dg_player_set_speed(dg_scene *scene, dg_player player, float speed)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__player_settings settings;
    DG__TRY(open_player(scene, player, speed, &settings));
    settings.speed = speed;
    return change_in_place(scene, player, settings);
}

dg_status dg_player_set_loop(dg_scene *scene, dg_player player, bool loop)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__player_settings settings;
    DG__TRY(open_player(scene, player, 0, &settings));
    settings.loop = loop;
    return change_in_place(scene, player, settings);
}

dg_status dg_player_set_time(dg_scene *scene, dg_player player, float seconds)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__player_settings settings;
    DG__TRY(open_player(scene, player, seconds, &settings));
    return restart(scene, player.index, settings, seconds);
}

dg_status dg_player_time(dg_scene *scene, dg_player player, float *seconds)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__player_settings settings;
    DG__REQUIRE(scene, seconds);
    DG__TRY(open_player(scene, player, 0, &settings));
    *seconds = present_position(scene, &settings);
    return DG_OK;
}
