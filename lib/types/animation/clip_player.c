/* The authored side of players and roles, and their public calls. */
#include "types/animation/joint_names.h"
#include "types/animation/retiming.h"

static const dg_property_info role_properties[] = {
    {.name = "target",
     .type = DG_REFERENCE,
     .options =
         DG__OPTIONS("objects", "materials", "meshes", "node_groups", "armatures", "collections", "cameras", "lights")},
    {0},
};

static const dg__class role_class = {.noun = "role", .settings_size = sizeof(dg_item), .properties = role_properties};

static bool has_players(dg_scene *scene, uint32_t role)
{
    return dg__child_at(scene->directory, dg__entry_of(scene, role)->owner, &dg__players_list, 0) != 0;
}

const dg__list dg__roles_list = {.info = {"roles", "roles", "target", DG_LIST_NAMED},
                                 .owner = &dg__object_class,
                                 .items = &role_class,
                                 .names_joint = has_players};
const dg__list dg__players_list = {
    .info = {"players", "players", NULL, DG_LIST_NAMED}, .owner = &dg__object_class, .items = &dg__player_class};
const dg__list dg__mask_weights_list = {.info = {"mask_weights", "mask_weights", "weight", DG_LIST_NAMED},
                                        .owner = &dg__player_class,
                                        .items = &dg__joint_weight_class};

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

static dg__player_settings settings_of(const dg_scene *scene, uint32_t player)
{
    return *(const dg__player_settings *)dg__settings_of(scene, player);
}

static dg_status retime(dg_scene *scene, uint32_t player)
{
    bool is_needed = dg__needs_retiming(scene, player) || scene->player_listener != NULL;
    return is_needed ? dg__retime(scene, dg__entry_of(scene, player)->owner, false) : DG_OK;
}

static dg_status play(dg_scene *scene, dg_object object, dg_clip clip, bool loops, dg_player *player)
{
    dg_item item;
    DG__TRY(dg_item_add(scene, dg_object_item(object), dg__players_list.info.name, NULL, NULL, &item));
    DG__TRY(retime(scene, item.index));
    dg__player_settings settings = settings_of(scene, item.index);
    settings.clip = dg_clip_item(clip);
    settings.loop = loops;
    DG__TRY(dg__write_player(scene, item.index, &settings));
    DG__TRY(dg__restart_player(scene, item.index, 0));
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
    DG__RETURN_ATOMICALLY(scene, play(scene, object, clip, (flags & DG_PLAY_LOOP) != 0, player));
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
static dg_status check_player(dg_scene *scene, dg_player player, float number)
{
    DG__TRY(dg__check_item_in(scene, dg_player_item(player), &dg__players_list));
    if (!isfinite(number))
        return DG__FAIL(scene, DG_EINVAL, dg_player_item(player), NULL, "NaN and infinity are not allowed");
    return DG_OK;
}

static dg_status stop(dg_scene *scene, dg_player player)
{
    DG__TRY(retime(scene, player.index));
    return dg_item_remove(scene, dg_player_item(player));
}

dg_status dg_player_stop(dg_scene *scene, dg_player player)
{
    DG__TRY(check_player(scene, player, 0));
    DG__RETURN_ATOMICALLY(scene, stop(scene, player));
}

static dg_status fade(dg_scene *scene, uint32_t player, float weight, float seconds)
{
    DG__TRY(retime(scene, player));
    dg__player_settings settings = settings_of(scene, player);
    settings.fade = dg__fade_from_now(scene, &settings.fade, weight, seconds);
    return dg__write_player(scene, player, &settings);
}

dg_status dg_player_fade(dg_scene *scene, dg_player player, float weight, float seconds)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__TRY(check_player(scene, player, 0));
    DG__TRY(dg__check_fade(scene, dg_player_item(player), weight, seconds));
    DG__RETURN_ATOMICALLY(scene, fade(scene, player.index, weight, seconds));
}

dg_status dg_player_set_weight(dg_scene *scene, dg_player player, float weight)
{
    DG__TRY(dg__check_item_in(scene, dg_player_item(player), &dg__players_list));
    DG__USE_DEFAULT_FLOAT_MODE;
    const dg__fading *held = dg__settings_of(scene, player.index);
    if (!(weight >= 0 && weight <= 1))
        return dg_item_set_float(scene, dg_player_item(player), "weight", weight);
    if (held->fade_duration == 0 && dg__same_bits(&held->weight, &weight, sizeof weight))
        return DG_OK;
    if (held->fade_duration != 0 || !dg__can_update_floats(scene) || dg__needs_retiming(scene, player.index))
        return dg_player_fade(scene, player, weight, 0);
    /* A player raises events only while it has weight. */
    if (scene->player_listener != NULL && (weight == 0 || held->weight == 0))
        return dg_player_fade(scene, player, weight, 0);
    return dg__item_update_floats(scene, player.index, offsetof(dg__fading, weight), &weight, 1);
}

static dg_status change_pace(dg_scene *scene, uint32_t player, float speed, bool loop)
{
    dg__playhead now;
    if (speed == settings_of(scene, player).speed && loop == settings_of(scene, player).loop)
        return DG_OK;
    DG__TRY(retime(scene, player));
    DG__TRY(dg__present_playhead(scene, player, &now));
    dg__player_settings settings = settings_of(scene, player);
    settings.speed = speed;
    settings.loop = loop;
    dg__player_restart(&settings, now.time, scene->frame, dg__scene_fps(scene));
    return dg__write_player(scene, player, &settings);
}

dg_status dg_player_set_speed(dg_scene *scene, dg_player player, float speed)
{
    DG__TRY(check_player(scene, player, speed));
    DG__RETURN_ATOMICALLY(scene, change_pace(scene, player.index, speed, settings_of(scene, player.index).loop));
}

dg_status dg_player_set_loop(dg_scene *scene, dg_player player, bool loop)
{
    DG__TRY(check_player(scene, player, 0));
    DG__RETURN_ATOMICALLY(scene, change_pace(scene, player.index, settings_of(scene, player.index).speed, loop));
}

static dg_status seek(dg_scene *scene, uint32_t player, float seconds)
{
    DG__TRY(retime(scene, player));
    return dg__seek_player(scene, player, seconds);
}

dg_status dg_player_set_time(dg_scene *scene, dg_player player, float seconds)
{
    DG__TRY(check_player(scene, player, seconds));
    DG__RETURN_ATOMICALLY(scene, seek(scene, player.index, seconds));
}

static dg_status read_playhead(dg_scene *scene, dg_player player, bool wants_weight, float *value)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__playhead now;
    DG__TRY(check_player(scene, player, 0));
    DG__TRY(dg__present_playhead(scene, player.index, &now));
    *value = wants_weight ? now.weight : now.time;
    return DG_OK;
}

dg_status dg_player_time(dg_scene *scene, dg_player player, float *seconds)
{
    DG__REQUIRE(scene, seconds);
    return read_playhead(scene, player, false, seconds);
}

dg_status dg_player_weight(dg_scene *scene, dg_player player, float *weight)
{
    DG__REQUIRE(scene, weight);
    return read_playhead(scene, player, true, weight);
}
