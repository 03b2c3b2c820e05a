#include "types/animation/retiming.h"

#include "types/animation/root_motion.h"

#include <depsgraph/character.h>

dg_status dg__write_player(dg_scene *scene, uint32_t player, const dg__player_settings *settings)
{
    dg__player_settings *draft = dg__item_draft(scene, player);
    if (draft != NULL)
        memcpy(draft, settings, offsetof(dg__player_settings, mute));
    return dg__item_write(scene, player, draft);
}

static const dg__object_settings *object_of(const dg_scene *scene, uint32_t owner)
{
    return dg__settings_of(scene, owner);
}

static dg_status add_motion(dg_scene *scene, uint32_t owner, const dg__players *players, double frame)
{
    uint32_t index = dg__entry_of(scene, owner)->object;
    const dg__object *object = &scene->objects[index];
    dg__object_values values = object->values;
    double start;
    if (!object_of(scene, owner)->apply_root_motion || (object->flags & DG__OBJECT_WORLD_SPACE) ||
        !dg__motion_start(players, &start))
        return DG_OK;
    dg__motion motion = dg__root_motion(players, start, frame, NULL);
    dg__move_by_motion(&values, object->rotation_mode, &motion);
    return dg__object_set_values(scene, index, &values, object->rotation_mode, object->flags);
}

/* Every phase is taken before any start is moved, since a sync group's rests on the start of its first player. */
static dg_status move_starts(dg_scene *scene, const dg__players *players, float frame, bool applies_motion)
{
    double *phases = dg__buffer_new(scene->heap, (players->count + 1) * sizeof *phases);
    dg_status status = phases != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < players->count; i++)
        phases[i] = dg__player_phase(players, &players->all[i], frame);
    for (uint32_t i = 0; status == DG_OK && i < players->count; i++) {
        dg__player_settings player = *dg__player_in(&players->all[i]);
        const dg__clip_settings *clip = dg__clip_in(&players->all[i]);
        if (applies_motion && clip->root_motion != NULL)
            player.motion_frame = frame;
        if (player.sync_group != NULL && player.start_frame != frame) {
            player.start_frame = frame;
            player.start_time = (float)(player.loop ? dg__time_of_phase(&player, clip->duration, phases[i])
                                                    : dg__within_floats(phases[i] * clip->duration));
        }
        if (!dg__same_bits(&player, dg__player_in(&players->all[i]), offsetof(dg__player_settings, mute)))
            status = dg__write_player(scene, players->all[i].item, &player);
    }
    dg__buffer_release(phases);
    return status;
}

static dg_status tell_listener(dg_scene *scene, uint32_t owner)
{
    return scene->player_listener != NULL ? scene->player_listener->retiming(scene, owner) : DG_OK;
}

static void note_restart(dg_scene *scene, uint32_t player)
{
    if (scene->player_listener != NULL)
        scene->player_listener->restarted(scene, player);
}

dg_status dg__retime(dg_scene *scene, uint32_t owner, bool will_apply_motion)
{
    dg__players players = {0};
    float frame = (float)dg__within_floats(scene->frame);
    DG__TRY(tell_listener(scene, owner));
    dg_status status = dg__list_players_of(scene, owner, &players);
    if (status == DG_OK)
        status = add_motion(scene, owner, &players, frame);
    if (status == DG_OK)
        status = move_starts(scene, &players, frame, will_apply_motion || object_of(scene, owner)->apply_root_motion);
    dg__buffer_release(players.all);
    return status;
}

static bool has_motion(const dg_scene *scene, const dg__player_settings *player)
{
    return !dg__is_none(player->clip) &&
           ((const dg__clip_settings *)dg__settings_of(scene, player->clip.index))->root_motion != NULL;
}

dg_status dg__restart_player(dg_scene *scene, uint32_t player, float seconds)
{
    dg__player_settings settings = *(const dg__player_settings *)dg__settings_of(scene, player);
    dg__player_restart(&settings, seconds, scene->frame, dg__scene_fps(scene));
    if (has_motion(scene, &settings))
        settings.motion_frame = settings.start_frame;
    DG__TRY(dg__write_player(scene, player, &settings));
    note_restart(scene, player);
    return DG_OK;
}

dg_status dg__seek_player(dg_scene *scene, uint32_t player, float seconds)
{
    dg__players players = {0};
    dg_status status = dg__restart_player(scene, player, seconds);
    if (status == DG_OK && ((const dg__player_settings *)dg__settings_of(scene, player))->sync_group != NULL)
        status = dg__list_players_of(scene, dg__entry_of(scene, player)->owner, &players);
    const dg__playing *own = dg__find_playing(&players, player);
    for (uint32_t i = 0; status == DG_OK && own != NULL && i < players.count; i++) {
        const dg__playing *other = &players.all[i];
        if (other != own && dg__are_synced(other, own))
            status = dg__restart_player(
                scene, other->item,
                (float)dg__within_floats((double)seconds / dg__clip_in(own)->duration * dg__clip_in(other)->duration));
    }
    dg__buffer_release(players.all);
    return status;
}

dg_status dg__present_playhead(dg_scene *scene, uint32_t player, dg__playhead *playhead)
{
    const dg__player_settings *settings = dg__settings_of(scene, player);
    const dg__clip_settings *clip = dg__is_none(settings->clip) ? NULL : dg__settings_of(scene, settings->clip.index);
    float duration = clip != NULL ? clip->duration : 0, fps = dg__scene_fps(scene);
    dg__players players = {0};
    dg_status status =
        settings->sync_group != NULL ? dg__list_players_of(scene, dg__entry_of(scene, player)->owner, &players) : DG_OK;
    const dg__playing *playing = dg__find_playing(&players, player);
    double time = playing != NULL
                      ? dg__time_of_phase(settings, duration, dg__player_phase(&players, playing, scene->frame))
                      : dg__player_time(settings, duration, scene->frame, fps);
    *playhead = dg__playhead_at(time, duration, dg__player_weight(settings, duration, time, scene->frame, fps));
    dg__buffer_release(players.all);
    return status;
}

/* Moves a start, a frame and the seconds that have passed by then, so that it comes now or after its delay. */
static void shift_start(const dg_scene *scene, double parked, float speed, float *frame, float *seconds)
{
    double start = scene->frame + (*frame > (float)dg__within_floats(parked) ? *frame - parked : 0);
    *frame = (float)dg__within_floats(start);
    *seconds = (float)dg__within_floats(*seconds + speed * dg__within_floats((*frame - start) / dg__scene_fps(scene)));
}

static dg_status start_fade(dg_scene *scene, uint32_t item, double parked)
{
    if (((const dg__fading *)dg__settings_of(scene, item))->fade_duration == 0)
        return DG_OK;
    dg__fading *draft = dg__item_draft(scene, item);
    if (draft != NULL)
        shift_start(scene, parked, 1, &draft->fade_frame, &draft->fade_time);
    return dg__item_write(scene, item, draft);
}

static dg_status start_player(dg_scene *scene, uint32_t item, double parked, bool restarts_loops)
{
    dg__player_settings player = *(const dg__player_settings *)dg__settings_of(scene, item);
    note_restart(scene, item);
    bool restarts = !player.loop || restarts_loops;
    if (restarts)
        shift_start(scene, parked, player.speed, &player.start_frame, &player.start_time);
    /* Even a loop that stays in step must not have carried the instance off before it was there. */
    if (has_motion(scene, &player))
        player.motion_frame = (float)dg__within_floats(scene->frame);
    return restarts || has_motion(scene, &player) ? dg__write_player(scene, item, &player) : DG_OK;
}

dg_status dg__start_players(dg_scene *scene, uint32_t owner, double parked, bool restarts_loops)
{
    DG__TRY(tell_listener(scene, 0));
    DG__EACH_CHILD (item, scene, owner, NULL) {
        if (dg__class_of(scene, item)->can_fade)
            DG__TRY(start_fade(scene, item, parked));
        if (dg__entry_of(scene, item)->list == &dg__players_list)
            DG__TRY(start_player(scene, item, parked, restarts_loops));
    }
    return DG_OK;
}

static dg_status apply_motion(dg_scene *scene, dg_item character, bool apply)
{
    uint32_t owner = dg__target_of(scene, character);
    if (owner != 0)
        DG__TRY(dg__retime(scene, owner, apply));
    return dg_item_set_int(scene, character, "apply_root_motion", apply);
}

dg_status dg_object_apply_root_motion(dg_scene *scene, dg_object character, bool apply)
{
    DG__TRY(dg__check_object(scene, character));
    DG__RETURN_ATOMICALLY(scene, apply_motion(scene, dg_object_item(character), apply));
}

dg_status dg_object_root_motion(dg_scene *scene, dg_object character, double from, double to, dg_vec3 *translation,
                                dg_quat *rotation)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__players players = {0};
    DG__TRY(dg__check_object(scene, character));
    if (!isfinite(from) || !isfinite(to))
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(character), NULL, "NaN and infinity are not allowed");
    dg_status status = dg__list_players_of(scene, dg__item_of_object(scene, character.index), &players);
    if (status == DG_OK) {
        dg__object_values moved = dg__transform_values(&dg__object_defaults.transform, DG__QUATERNION);
        dg__motion motion = dg__root_motion(&players, from, to, NULL);
        dg__move_by_motion(&moved, DG__QUATERNION, &motion);
        if (translation != NULL)
            *translation = dg__vec3(moved.location);
        if (rotation != NULL)
            *rotation = dg__quat_of_mode(moved.rotation, DG__QUATERNION);
    }
    dg__buffer_release(players.all);
    return status;
}
