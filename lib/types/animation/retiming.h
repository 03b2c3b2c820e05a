/* What every call that changes a player does first, so that nothing that has added up over time jumps. */
#ifndef DG_TYPES_ANIMATION_RETIMING_H
#define DG_TYPES_ANIMATION_RETIMING_H

#include "scene/objects.h"
#include "types/animation/clip_time.h"

/* Whether an edit of this player must be preceded by dg__retime, leaving listeners aside. */
static inline bool dg__needs_retiming(const dg_scene *scene, uint32_t player)
{
    const dg__entry *entry = dg__entry_of(scene, player);
    return ((const dg__player_settings *)entry->settings)->sync_group != NULL ||
           ((const dg__object_settings *)dg__settings_of(scene, entry->owner))->apply_root_motion;
}

/*
 * Inside a group, for an object's item. A sync group's phase and applied root motion are sums over time, of what the
 * players' present settings give. So this has both count from the present frame, and adds the motion so far to the
 * object's transform.
 */
dg_status dg__retime(dg_scene *scene, uint32_t owner, bool will_apply_motion);
/* Inside a group: stores those of a player's settings that come before `mute`. */
dg_status dg__write_player(dg_scene *scene, uint32_t player, const dg__player_settings *settings);
/* Inside a group, after dg__retime: puts the player at `seconds` now. */
dg_status dg__restart_player(dg_scene *scene, uint32_t player, float seconds);
/* The same, and puts its sync group at the same phase. */
dg_status dg__seek_player(dg_scene *scene, uint32_t player, float seconds);
/* The player's time in its clip and its weight, in the present frame. A failure sets the error. */
dg_status dg__present_playhead(dg_scene *scene, uint32_t player, dg__playhead *playhead);
/*
 * Inside a group, for the item of an object that has been spawned: its fades and the players that do not loop start
 * now, or after what was left of their delay in the frame `parked`. So do the others with `restarts_loops`.
 */
dg_status dg__start_players(dg_scene *scene, uint32_t owner, double parked, bool restarts_loops);

#endif
