/* Runs mixers, keeps them in step with what the caller writes, and frees them. */
#include "types/animation/clip_mixer.h"

#include "eval/object.h"

static dg__mixer *mixer_at(const dg__eval *eval, uint32_t slot)
{
    return dg__mixers_of(eval)->slots[slot].mixer;
}

static uint32_t slot_of(const dg__eval *eval, const dg__evaluated *target)
{
    return eval->graph->nodes[target->mixer_node].slot;
}

static void put_floats(dg__pack_values *pack, uint32_t lane, const float *floats, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        pack->floats[i][lane] = floats[i];
}

static void take_floats(const dg__pack_values *pack, uint32_t lane, float *floats, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        floats[i] = pack->floats[i][lane];
}

/* For a target with another mode of rotation, or with offsets. */
static bool pose_slowly(const dg__eval *eval, dg__mixer_target target, int32_t mode, const dg__pack_values *packs,
                        uint32_t lane, dg_matrix *local)
{
    dg__object_values values;
    take_floats(&packs[DG__LOCATION_PACK], lane, values.location, 3);
    take_floats(&packs[DG__ROTATION_PACK], lane, values.rotation, 4);
    take_floats(&packs[DG__SCALE_PACK], lane, values.scale, 3);
    dg_matrix made =
        target.object != 0
            ? dg__offset_local_matrix(eval, target.object, &values, mode, dg__evaluated_at(eval, target.item)->settings)
            : dg__matrix_compose(dg__vec3(values.location), dg__quat_of_mode(values.rotation, mode),
                                 dg__vec3(values.scale));
    return dg__store(local, &made, sizeof made);
}

/* The rows that have changed in one page, which are marked together. */
typedef struct page_marks {
    uint32_t page;
    uint64_t rows;
} page_marks;

static bool pose_group(dg__eval *eval, const dg__mixer *mixer, uint32_t index, page_marks *marks)
{
    const dg__posed_group *group = &mixer->groups[index];
    const dg__mixer_target *targets = &mixer->targets[(size_t)index * DG__PACK_SLOTS];
    dg__hierarchy *hierarchy = &eval->hierarchy;
    dg_matrix *locals[DG__PACK_SLOTS];
    uint32_t rows[DG__PACK_SLOTS], others = group->used & ~group->plain;
    dg__pack_values packs[DG__TRANSFORM_PACKS];
    DG__EACH_BIT (lane, 0, group->used) {
        rows[lane] = dg__row_of(hierarchy, targets[lane].object);
        locals[lane] = &hierarchy->locals[rows[lane]];
        if (targets[lane].object == 0)
            locals[lane] = mixer->matrices[index * DG__PACK_SLOTS + lane];
        __builtin_prefetch(&locals[lane]->rows[1], 1);
    }
    uint32_t changed = DG__PICK_KERNEL(eval->avx2, dg__blend_transforms)(
        &mixer->blend, index * DG__TRANSFORM_PACKS, group->plain, locals, others != 0 ? packs : NULL);
    DG__EACH_BIT (lane, 0, others)
        changed |= (uint32_t)pose_slowly(eval, targets[lane], group->modes[lane], packs, lane, locals[lane]) << lane;
    DG__EACH_BIT (lane, 0, changed) {
        if (rows[lane] / DG__PAGE_SIZE != marks->page) {
            dg__page_mark_dirty(hierarchy, marks->page, marks->rows);
            *marks = (page_marks){rows[lane] / DG__PAGE_SIZE, 0};
        }
        marks->rows |= dg__bit_of(rows[lane]);
    }
    return changed != 0;
}

static bool write_output(dg__eval *eval, dg__mixer_output *output, const dg__pack_values *pack, uint32_t lane)
{
    float values[DG__MAX_TRACK_WIDTH];
    bool changed = false;
    take_floats(pack, lane, values, DG__MAX_TRACK_WIDTH);
    for (dg__channel *channel = output->channels; channel < output->channels + DG__LENGTH(output->channels); channel++)
        if (channel->target != NULL)
            changed |= dg__channel_write(eval, channel, values + (channel->offset - output->offset) / sizeof(float));
    return changed;
}

static bool run_mixer(dg__eval *eval, dg__mixer *mixer)
{
    uint32_t group_count = dg__group_count(mixer->posed_count);
    page_marks marks = {0};
    bool changed = false;
    dg__blend_seek(&mixer->blend);
    for (uint32_t i = 0; i < group_count; i++)
        changed |= pose_group(eval, mixer, i, &marks);
    dg__page_mark_dirty(&eval->hierarchy, marks.page, marks.rows);
    dg__pack_values pack;
    for (uint32_t i = 0; i < mixer->output_count; i++) {
        if (i % DG__PACK_SLOTS == 0)
            DG__PICK_KERNEL(eval->avx2, dg__blend_pack)
            (&mixer->blend, group_count * DG__TRANSFORM_PACKS + i / DG__PACK_SLOTS, &pack);
        changed |= write_output(eval, &mixer->outputs[i], &pack, i % DG__PACK_SLOTS);
    }
    return changed;
}

static dg_status run_mixers(void *user, const dg_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++)
        batch->changed[i] = run_mixer(user, mixer_at(user, batch->slots[i]));
    return DG_OK;
}

static uint32_t subject_of(const dg__eval *eval, uint32_t slot)
{
    return mixer_at(eval, slot)->subject;
}

const dg__kernel dg__mixer_kernel = {.name = "clip mixer",
                                     .tally = DG__TALLY_ANIMATION,
                                     .item_of_slot = subject_of,
                                     .cost_ns = 400,
                                     .run_batch = run_mixers};

static void put_rest(dg__mixer *mixer, uint32_t slot, float floats[DG__MAX_TRACK_WIDTH], uint32_t count)
{
    uint32_t pack = slot / DG__PACK_SLOTS, lane = slot % DG__PACK_SLOTS;
    if (dg__plan_packs(mixer->blend.plan)[pack].rotations >> lane & 1)
        dg__track_normalize(floats);
    put_floats(&mixer->blend.rest[pack], lane, floats, count);
}

static void read_posed_rest(dg__mixer *mixer, uint32_t place, const dg__evaluated *target)
{
    uint32_t first = place / DG__PACK_SLOTS * DG__TRANSFORM_PACKS, lane = place % DG__PACK_SLOTS;
    dg__object_values values = dg__written_values(target);
    put_floats(&mixer->blend.rest[first + DG__LOCATION_PACK], lane, values.location, 3);
    put_rest(mixer, (first + DG__ROTATION_PACK) * DG__PACK_SLOTS + lane, values.rotation, 4);
    put_floats(&mixer->blend.rest[first + DG__SCALE_PACK], lane, values.scale, 3);
    bool is_plain = (dg__plan_packs(mixer->blend.plan)[first + DG__ROTATION_PACK].rotations >> lane & 1) &&
                    (target->entry.object == 0 || !dg__object_has_offsets(target->entry.settings));
    uint8_t *plain = &mixer->groups[place / DG__PACK_SLOTS].plain;
    *plain = (uint8_t)((*plain & ~(1U << lane)) | (uint32_t)is_plain << lane);
}

void dg__mixer_read_rest(const dg__eval *eval, dg__mixer *mixer, uint32_t place)
{
    const dg__evaluated *target = dg__evaluated_at(eval, mixer->targets[place].item);
    if (place < mixer->posed_count) {
        read_posed_rest(mixer, place, target);
        return;
    }
    dg__transform transform;
    if (target->entry.object != 0) {
        memcpy(&transform, target->entry.settings, sizeof transform);
        dg__transform_overlay(&transform, &dg__object_state_of(target)->values, dg__rotation_mode_of(target));
    }
    uint32_t first_slot = dg__group_count(mixer->posed_count) * DG__TRANSFORM_PACKS * DG__PACK_SLOTS;
    for (uint32_t i = 0; i < mixer->output_count; i++) {
        const dg__mixer_output *output = &mixer->outputs[i];
        if (output->target != place)
            continue;
        bool is_kept_apart = target->entry.object != 0 && output->offset < sizeof transform;
        const char *settings = is_kept_apart ? (const char *)&transform : target->entry.settings;
        float floats[DG__MAX_TRACK_WIDTH] = {0};
        DG__EACH_BIT (at, 0, output->floats)
            memcpy(&floats[at], settings + output->offset + at * sizeof(float), sizeof(float));
        put_rest(mixer, first_slot + i, floats, DG__MAX_TRACK_WIDTH);
    }
}

static void dissolve(dg__eval *eval, const dg__evaluated *target)
{
    dg__mixer_dissolve(eval, slot_of(eval, target));
}

static void follow_edit(dg__eval *eval, dg__evaluated *target)
{
    dg__mixer *mixer = mixer_at(eval, slot_of(eval, target));
    uint32_t place = target->mixer_place;
    if (target->is_posed &&
        mixer->groups[place / DG__PACK_SLOTS].modes[place % DG__PACK_SLOTS] != dg__rotation_mode_of(target)) {
        dissolve(eval, target);
        return;
    }
    dg__mixer_read_rest(eval, mixer, place);
    dg__node_tag(eval->graph, mixer->node);
}

void dg__mixer_dissolve(dg__eval *eval, uint32_t slot)
{
    dg__mixers *mixers = dg__mixers_of(eval);
    dg__mixer *mixer = mixer_at(eval, slot);
    for (uint32_t i = 0; i < mixer->target_count; i++) {
        dg__evaluated *target = dg__evaluated_at(eval, mixer->targets[i].item);
        target->mixer_node = 0;
        target->is_posed = false;
        dg__evaluated_note_change(eval, target, DG__EDITED | DG__RESHAPED);
    }
    for (dg__mixer_output *output = mixer->outputs; output < mixer->outputs + mixer->output_count; output++)
        for (uint32_t i = 0; i < DG__LENGTH(output->channels); i++)
            dg__channel_detach(eval, &output->channels[i]);
    for (uint32_t i = 0; i < mixer->player_count; i++)
        dg__mixing_add_waiting(eval, mixer->players[i]);
    dg__eval_drop_node(eval, &mixer->node);
    dg__buffer_release(mixer);
    mixers->slots[slot].next_free = mixers->first_free;
    mixers->first_free = slot;
}

void dg__mixers_dissolve(dg__eval *eval, const dg__playback *playback)
{
    for (uint32_t i = 0; i < playback->binding_count; i++) {
        const dg__evaluated *target = dg__evaluated_at(eval, playback->bindings[i].target);
        if (target != NULL && target->mixer_node != 0)
            dissolve(eval, target);
    }
}

dg_status dg__mixing_reserve(dg__eval *eval, const dg__evaluated *player)
{
    return dg__index_set_reserve(eval->heap, &dg__mixers_of(eval)->waiting, player->index + 1);
}

void dg__mixing_add_waiting(dg__eval *eval, uint32_t player)
{
    dg__index_set_add(&dg__mixers_of(eval)->waiting, player);
    eval->mixing->must_regroup = true;
}

static void destroy(dg__eval *eval)
{
    dg__mixers *mixers = dg__mixers_of(eval);
    void *arrays[] = {&mixers->slots, &mixers->bindings, &mixers->targets, &mixers->sets};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(eval->heap, arrays[i]);
    dg__index_set_free(eval->heap, &mixers->waiting);
    dg__block_free(eval->heap, mixers, sizeof *mixers);
}

dg_status dg__mixing_create(dg__eval *eval)
{
    dg__mixers *mixers = dg__block_new(eval->heap, sizeof *mixers);
    if (mixers == NULL)
        return DG_ENOMEM;
    mixers->hooks = (dg__mixing){follow_edit, dissolve, dg__mixers_regroup, destroy, false};
    eval->mixing = &mixers->hooks;
    return dg__eval_add_kernel(eval, &dg__mixer_kernel);
}
