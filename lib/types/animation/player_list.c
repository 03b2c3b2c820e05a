/* Lists an object's players, on either side. */
#include "scene/items.h"
#include "types/animation/clip_time.h"

dg_status dg__list_players(const dg__directory *directory, uint32_t first, dg__players *players)
{
    players->count = 0;
    for (uint32_t item = first; item != 0;) {
        const dg__entry *entry = dg__entry_in(directory, item);
        const dg__player_settings *player = entry->settings;
        if (entry->list == &dg__players_list && !player->mute && !dg__is_none(player->clip)) {
            DG__TRY(DG__BUFFER_RESERVE(directory->heap, players->all, players->count + 1));
            uint32_t place = players->count++;
            for (; place > 0 && dg__player_in(&players->all[place - 1])->layer > player->layer; place--)
                players->all[place] = players->all[place - 1];
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a NULL buffer has just grown */
            players->all[place] = (dg__playing){entry, dg__entry_in(directory, player->clip.index), item};
        }
        item = entry->next;
    }
    return DG_OK;
}

dg_status dg__list_players_of(dg_scene *scene, uint32_t owner, dg__players *players)
{
    /* A character's many roles and bones mostly come before its players, and this skips them. */
    uint32_t first = owner != 0 ? dg__child_at(scene->directory, owner, &dg__players_list, 0) : 0;
    players->fps = dg__scene_fps(scene);
    return dg__explain(scene, dg__list_players(scene->directory, first, players));
}

const dg__playing *dg__find_playing(const dg__players *players, uint32_t item)
{
    for (uint32_t i = 0; i < players->count; i++)
        if (players->all[i].item == item)
            return &players->all[i];
    return NULL;
}
