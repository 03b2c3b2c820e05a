#include "scene/live_state.h"

dg_status dg__read_live_state(dg_scene *scene, uint32_t item, const int32_t **words)
{
    dg__await_live_state(scene);
    dg_status status = dg__entry_of(scene, item)->type->live_state->pack(scene, item, false, words);
    return status == DG_ENOMEM ? dg__explain(scene, status) : status;
}

dg_status dg__write_live_state(dg_scene *scene, uint32_t item, const int32_t *words, uint32_t count)
{
    DG__RETURN_ATOMICALLY(scene, dg__entry_of(scene, item)->type->live_state->unpack(scene, item, words, count));
}

dg_status dg__checkpoint_live_states(dg_scene *scene)
{
    dg__await_live_state(scene);
    for (uint32_t item = DG__ROOT; scene->has_simulations && item < scene->item_slots; item++) {
        const dg__entry *entry = dg__entry_of(scene, item);
        if ((entry->serial & 1) && entry->type->live_state != NULL)
            DG__TRY(dg__explain(scene, entry->type->live_state->checkpoint(scene, item)));
    }
    return DG_OK;
}
