#include "types/character/clip_sampler.h"

#include "scene/items.h"
#include "types/animation/clip_time.h"

dg_status dg__prepare_sampling(dg_scene *scene, dg_clip clip)
{
    DG__TRY(dg__check_item_in(scene, dg_clip_item(clip), &dg__clips_list));
    dg__scene_quiesce(scene);
    if (scene->eval->graph->running)
        return DG__FAIL(scene, DG_EBUSY, dg_clip_item(clip), NULL, "cannot be sampled while the scene is evaluated");
    return dg__explain(scene, dg__scene_apply_updates(scene));
}

dg_status dg__sampler_open(dg__sampler *sampler, dg__eval *eval, const dg__evaluated *clip)
{
    uint32_t count = dg__count_children(eval, clip, dg__tracks_list.items);
    *sampler = (dg__sampler){.eval = eval, .clip = clip->settings, .scratch.heap = eval->heap};
    sampler->tracks = dg__scratch_take(&sampler->scratch, count, sizeof *sampler->tracks);
    sampler->slots = dg__scratch_take(&sampler->scratch, count, sizeof *sampler->slots);
    return sampler->scratch.failed ? DG_ENOMEM : DG_OK;
}

dg_status dg__sampler_add(dg__sampler *sampler, const dg__track_run *run, float *values, uint32_t *slot)
{
    const dg__keys *keys;
    DG__TRY(dg__track_run_keys(sampler->eval, run, &keys));
    if (*slot == 0) {
        sampler->slots[sampler->slot_count] = (dg__sampled_slot){values, run->target.property->width, 0};
        *slot = ++sampler->slot_count;
    }
    /* A plan takes one track for each slot and input, so further tracks of a property go to further inputs. */
    uint32_t input = sampler->slots[*slot - 1].track_count++;
    sampler->tracks[sampler->track_count++] = (dg__planned_track){keys, *slot - 1, input, 1};
    sampler->input_count = DG__MAX(sampler->input_count, input + 1);
    return DG_OK;
}

dg_status dg__sampler_plan(dg__sampler *sampler)
{
    if (sampler->track_count == 0)
        return DG_OK;
    dg__scratch *scratch = &sampler->scratch;
    dg__blend *blend = &sampler->blend;
    uint32_t packs = (sampler->slot_count + DG__PACK_SLOTS - 1) / DG__PACK_SLOTS;
    dg__blend_input *inputs = dg__scratch_take(scratch, sampler->input_count, sizeof *inputs);
    uint8_t *rotations = dg__scratch_filled(scratch, packs, 1, UINT8_MAX);
    dg__pack_values *rest = dg__scratch_filled(scratch, packs, sizeof *rest, 0);
    blend->cursors = dg__scratch_filled(scratch, sampler->track_count + 1, sizeof *blend->cursors, 0);
    blend->inputs = dg__scratch_take(scratch, sampler->input_count, sizeof *blend->inputs);
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < sampler->input_count; i++)
        inputs[i] = (dg__blend_input){.order = i};
    for (const dg__planned_track *track = sampler->tracks; track < sampler->tracks + sampler->track_count; track++)
        if (!track->keys->source.is_rotation)
            rotations[track->slot / DG__PACK_SLOTS] &= (uint8_t) ~(1U << track->slot % DG__PACK_SLOTS);
    for (uint32_t slot = 0; slot < sampler->slot_count; slot++)
        for (uint32_t i = 0; i < sampler->slots[slot].width; i++)
            rest[slot / DG__PACK_SLOTS].floats[i][slot % DG__PACK_SLOTS] = sampler->slots[slot].values[i];
    dg__blend_recipe recipe = {sampler->tracks, inputs, rotations, sampler->track_count, sampler->input_count, packs};
    if ((blend->plan = dg__blend_plan_make(scratch->heap, &sampler->eval->interned, &recipe)) == NULL)
        return DG_ENOMEM;
    blend->packs = dg__plan_packs(blend->plan);
    blend->rest = rest;
    return DG_OK;
}

void dg__sampler_run(dg__sampler *sampler, dg__playhead playhead)
{
    if (sampler->track_count == 0)
        return;
    const dg__playhead *playheads[] = {&playhead};
    dg__blend blend = sampler->blend;
    dg__pack_values pack;
    blend.playheads = playheads;
    dg__blend_seek(&blend);
    for (uint32_t slot = 0; slot < sampler->slot_count; slot++) {
        if (slot % DG__PACK_SLOTS == 0)
            DG__PICK_KERNEL(sampler->eval->avx2, dg__blend_pack)(&blend, slot / DG__PACK_SLOTS, &pack);
        for (uint32_t i = 0; i < sampler->slots[slot].width; i++)
            sampler->slots[slot].values[i] = pack.floats[i][slot % DG__PACK_SLOTS];
    }
}

dg__playhead dg__sampler_playhead(const dg__sampler *sampler, float seconds)
{
    return dg__playhead_at(dg__clamp(seconds, 0, sampler->clip->duration), sampler->clip->duration, 1);
}

void dg__sampler_close(dg__sampler *sampler)
{
    dg__buffer_release(sampler->blend.plan);
    (void)dg__scratch_end(&sampler->scratch, DG_OK);
}
