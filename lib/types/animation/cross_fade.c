/* Fades one clip in and the others of its layer out. */
#include "types/animation/retiming.h"

/* What a cross-fade has found among the players of its layer. */
typedef struct survey {
    uint32_t continuing; /* a loop of the clip that still has weight, or 0 */
    uint32_t spare;      /* a player of the clip that has faded out, or 0 */
    double phase;        /* of the sync group, if any of its players has weight */
} survey;

static bool is_rival(const dg__player_settings *a, const dg__player_settings *b)
{
    return a->layer == b->layer && a->blend_type == b->blend_type;
}

static bool can_serve(const dg__player_settings *held, const dg__player_settings *wanted)
{
    return is_rival(held, wanted) && dg__same_item(held->clip, wanted->clip) && held->loop == wanted->loop &&
           dg__compare_names(held->mask, wanted->mask) == 0 &&
           dg__compare_names(held->sync_group, wanted->sync_group) == 0;
}

static survey look_over(const dg__players *players, const dg__player_settings *wanted, double frame)
{
    survey found = {0};
    for (const dg__playing *playing = players->all; playing < players->all + players->count; playing++) {
        const dg__player_settings *held = dg__player_in(playing);
        float duration = dg__clip_in(playing)->duration;
        double phase = dg__player_phase(players, playing, frame), time = dg__time_of_phase(held, duration, phase);
        bool has_weight = dg__player_weight(held, duration, time, frame, players->fps) > 0;
        if (has_weight && duration > 0 && held->sync_group != NULL &&
            dg__compare_names(held->sync_group, wanted->sync_group) == 0)
            found.phase = time / duration;
        if (can_serve(held, wanted) && !has_weight)
            found.spare = playing->item;
        else if (can_serve(held, wanted) && held->loop)
            found.continuing = playing->item;
    }
    return found;
}

static dg_status fade_rivals(dg_scene *scene, const dg__players *players, const dg__player_settings *wanted,
                             uint32_t kept, float seconds)
{
    for (uint32_t i = 0; i < players->count; i++) {
        dg__player_settings player = *dg__player_in(&players->all[i]);
        if (!is_rival(&player, wanted))
            continue;
        player.fade = dg__fade_from_now(scene, &player.fade, players->all[i].item == kept ? 1 : 0, seconds);
        if (players->all[i].item == kept)
            player.fade_out = wanted->fade_out;
        DG__TRY(dg__write_player(scene, players->all[i].item, &player));
    }
    return DG_OK;
}

/* `*player` is a spare one, or 0 to add one. */
static dg_status start(dg_scene *scene, dg_object object, const dg__player_settings *wanted, double phase,
                       uint32_t *player)
{
    dg_item item = dg__handle_of(scene, *player);
    if (*player == 0) {
        DG__TRY(dg_item_add(scene, dg_object_item(object), dg__players_list.info.name, NULL, NULL, &item));
        DG__TRY(dg_item_set_text(scene, item, "mask", wanted->mask));
        DG__TRY(dg_item_set_text(scene, item, "sync_group", wanted->sync_group));
    }
    *player = item.index;
    DG__TRY(dg__write_player(scene, *player, wanted));
    float duration = ((const dg__clip_settings *)dg__settings_of(scene, wanted->clip.index))->duration;
    if (phase == 0)
        return dg__seek_player(scene, *player, 0);
    /* The rest of the group stays where it is. */
    return dg__restart_player(scene, *player, (float)(phase * duration));
}

static dg_status cross_fade(dg_scene *scene, dg_object object, const dg__player_settings *wanted, float seconds,
                            dg_player *player)
{
    dg__players players = {0};
    uint32_t owner;
    DG__TRY(dg__item_ensure(scene, dg_object_item(object), &owner));
    DG__TRY(dg__retime(scene, owner, false));
    dg_status status = dg__list_players_of(scene, owner, &players);
    survey found = look_over(&players, wanted, scene->frame);
    uint32_t chosen = found.continuing != 0 ? found.continuing : found.spare;
    if (status == DG_OK)
        status = fade_rivals(scene, &players, wanted, found.continuing, seconds);
    dg__buffer_release(players.all);
    DG__TRY(status);
    if (found.continuing == 0 && !dg__is_none(wanted->clip))
        DG__TRY(start(scene, object, wanted, found.phase, &chosen));
    if (player != NULL)
        *player = dg_item_player(dg__handle_of(scene, chosen));
    return DG_OK;
}

static const char *text_or_none(const char *text)
{
    return text != NULL && text[0] != '\0' ? text : NULL;
}

dg_status dg_object_cross_fade(dg_scene *scene, dg_object object, dg_clip clip, float seconds,
                               const dg_play_options *options, dg_player *player)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg_play_options chosen;
    dg_item item = dg_object_item(object);
    DG__TRY(dg__check_object(scene, object));
    if (!dg__is_none(dg_clip_item(clip)))
        DG__TRY(dg__check_item_in(scene, dg_clip_item(clip), &dg__clips_list));
    DG__TRY(dg__explain(scene,
                        dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_play_options, sync_group))));
    if (chosen.flags & ~(uint32_t)(DG_PLAY_LOOP | DG_PLAY_ADD))
        return DG__FAIL(scene, DG_EUNSUPPORTED, item, "players", "unknown flags %#x", chosen.flags);
    DG__TRY(dg__check_fade(scene, item, 1, seconds));
    DG__TRY(dg__check_fade(scene, item, 0, chosen.fade_out));
    const dg__player_settings wanted = {.fade = dg__fade_from_now(scene, &(dg__fading){0}, 1, seconds),
                                        .speed = 1,
                                        .fade_out = chosen.fade_out,
                                        .loop = (chosen.flags & DG_PLAY_LOOP) != 0,
                                        .layer = chosen.layer,
                                        .blend_type = chosen.flags & DG_PLAY_ADD ? DG__PLAY_ADDING : DG__PLAY_REPLACING,
                                        .clip = dg_clip_item(clip),
                                        .mask = text_or_none(chosen.mask),
                                        .sync_group = text_or_none(chosen.sync_group)};
    DG__RETURN_ATOMICALLY(scene, cross_fade(scene, object, &wanted, seconds, player));
}
