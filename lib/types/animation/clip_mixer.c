/* Runs mixers, keeps their rest values in step with edits, and frees them. */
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

/* The scalar path, for a target whose rotation is not blended as a quaternion, or that has offsets. */
static bool pose_slowly(const dg__eval *eval, uint32_t object, int32_t mode, const dg__pack_values *packs,
                        uint32_t lane, dg_matrix *local)
{
    dg__object_values values;
    take_floats(&packs[DG__LOCATION_PACK], lane, values.location, 3);
    take_floats(&packs[DG__ROTATION_PACK], lane, values.rotation, 4);
    take_floats(&packs[DG__SCALE_PACK], lane, values.scale, 3);
    dg_matrix made = object != 0 ? dg__offset_local_matrix(eval, object, &values, mode,
                                                           dg__evaluated_of_object(eval, object)->settings)
                                 : dg__matrix_compose(dg__vec3(values.location),
                                                      dg__quat_of_mode(values.rotation, mode), dg__vec3(values.scale));
    return dg__store(local, &made, sizeof made);
}

/* The rows that the mixers of a batch have changed. */
typedef struct changes {
    dg__row_marks dirty, outdated;
} changes;

/* Finds where each lane's local matrix goes. A bone has row 0. */
static void find_rows(const dg__eval *eval, const dg__mixer *mixer, uint32_t group, uint32_t rows[DG__PACK_SLOTS],
                      dg_matrix *locals[DG__PACK_SLOTS])
{
    const uint32_t *objects = &mixer->objects[(size_t)group * DG__PACK_SLOTS], *all_rows = eval->results.current->rows;
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < DG__PACK_SLOTS; lane++) {
        rows[lane] = all_rows[objects[lane]];
        locals[lane] = &eval->hierarchy.locals[rows[lane]];
    }
    DG__EACH_BIT (lane, 0, mixer->groups[group].apart)
        locals[lane] = &mixer->matrices[group * DG__PACK_SLOTS + lane];
}

static void mark_rows(dg__row_marks *marks, const uint32_t rows[DG__PACK_SLOTS], uint32_t changed)
{
    uint64_t bits = 0;
    uint32_t others = 0;
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < DG__PACK_SLOTS; lane++) {
        bits |= dg__bit_of(rows[lane]);
        others |= rows[lane] / DG__PAGE_SIZE ^ rows[0] / DG__PAGE_SIZE;
    }
    if (changed == UINT8_MAX && others == 0)
        dg__row_marks_add_page(marks, rows[0] / DG__PAGE_SIZE, bits);
    else
        DG__EACH_BIT (lane, 0, changed)
            dg__row_marks_add(marks, rows[lane]);
}

static bool pose_group(dg__eval *eval, const dg__mixer *mixer, uint32_t index, dg__row_marks *marks)
{
    const dg__posed_group *group = &mixer->groups[index];
    dg_matrix *locals[DG__PACK_SLOTS], *others[DG__PACK_SLOTS], unused = {{{0}}};
    uint32_t rows[DG__PACK_SLOTS], slow = group->used & ~group->plain;
    dg__pack_values packs[DG__TRANSFORM_PACKS];
    find_rows(eval, mixer, index, rows, locals);
    DG__EACH_BIT (lane, 0, UINT8_MAX & ~group->plain) {
        others[lane] = locals[lane];
        locals[lane] = &unused;
    }
    uint32_t changed = group->plain & DG__PICK_KERNEL(eval->avx2, dg__blend_transforms)(
                                          &mixer->blend, index * DG__TRANSFORM_PACKS, locals, slow != 0 ? packs : NULL);
    DG__EACH_BIT (lane, 0, slow)
        changed |= (uint32_t)pose_slowly(eval, mixer->objects[index * DG__PACK_SLOTS + lane], group->modes[lane], packs,
                                         lane, others[lane])
                   << lane;
    mark_rows(marks, rows, changed & ~group->apart);
    return changed != 0;
}

static void fetch_locals(const dg__eval *eval, const dg__mixer *mixer, uint32_t group)
{
    if (mixer->groups[group].apart == mixer->groups[group].used) {
        dg__fetch(&mixer->matrices[(size_t)group * DG__PACK_SLOTS], DG__PACK_SLOTS * sizeof(dg_matrix));
        return;
    }
    dg_matrix *locals[DG__PACK_SLOTS];
    uint32_t rows[DG__PACK_SLOTS];
    find_rows(eval, mixer, group, rows, locals);
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < DG__PACK_SLOTS; lane++)
        dg__fetch_line(&locals[lane]->rows[2][3]);
    dg__fetch_line(dg__page_of(&eval->hierarchy, rows[0]));
}

static bool write_output(dg__mixer_output *output, const dg__pack_values *pack, uint32_t lane, dg__row_marks *outdated)
{
    float values[DG__MAX_TRACK_WIDTH];
    bool changed = false;
    take_floats(pack, lane, values, DG__MAX_TRACK_WIDTH);
    for (dg__channel *channel = output->channels; channel < output->channels + DG__LENGTH(output->channels); channel++)
        if (channel->target != NULL)
            changed |=
                dg__channel_write(channel, values + (channel->offset - output->offset) / sizeof(float), outdated);
    return changed;
}

/* Prefetches the matrices of `next`, which may be NULL, while it works. */
static bool run_mixer(dg__eval *eval, dg__mixer *mixer, const dg__mixer *next, changes *made)
{
    uint32_t group_count = dg__group_count(mixer->posed_count);
    bool changed = false;
    dg__blend_seek(&mixer->blend);
    for (uint32_t i = 0; i < group_count; i++) {
        if (next != NULL && i * DG__PACK_SLOTS < next->posed_count)
            fetch_locals(eval, next, i);
        changed |= pose_group(eval, mixer, i, &made->dirty);
    }
    dg__pack_values pack;
    for (uint32_t i = 0; i < mixer->output_count; i++) {
        if (i % DG__PACK_SLOTS == 0)
            DG__PICK_KERNEL(eval->avx2, dg__blend_pack)
        (&mixer->blend, group_count * DG__TRANSFORM_PACKS + i / DG__PACK_SLOTS, &pack);
        changed |= write_output(&mixer->outputs[i], &pack, i % DG__PACK_SLOTS, &made->outdated);
    }
    return changed;
}

static dg_status run_mixers(void *user, const dg_batch *batch)
{
    dg__eval *eval = user;
    dg__mixer *mixers[DG__BATCH_MAX + 1];
    /* Prefetches one level of pointers at a time for the whole batch, so that the cache misses overlap. */
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch(mixers[i] = mixer_at(eval, batch->slots[i]), sizeof **mixers + DG__CACHE_LINE);
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__fetch(mixers[i] + 1, (size_t)((char *)mixers[i]->targets - (char *)(mixers[i] + 1)));
        for (uint32_t player = 0; player < mixers[i]->player_count; player++)
            dg__fetch_line(mixers[i]->blend.playheads[player]);
    }
    for (uint32_t i = 0; i < batch->count; i++)
        for (uint32_t place = 0; place < mixers[i]->posed_count; place += DG__PACK_SLOTS)
            dg__fetch_line(&eval->results.current->rows[mixers[i]->objects[place]]);
    mixers[batch->count] = NULL;
    changes made;
    dg__row_marks_begin(&made.dirty, &eval->hierarchy, DG__DIRTY);
    dg__row_marks_begin(&made.outdated, &eval->hierarchy, DG__OUTDATED);
    for (uint32_t i = 0; i < batch->count; i++)
        batch->changed[i] = run_mixer(eval, mixers[i], mixers[i + 1], &made);
    dg__row_marks_end(&made.dirty);
    dg__row_marks_end(&made.outdated);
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

static dg_status pass_on(void *user, const dg_batch *batch)
{
    (void)user;
    (void)batch;
    return DG_OK;
}

const dg__kernel dg__posed_bones_kernel = {.name = "posed bones",
                                           .tally = DG__TALLY_ANIMATION,
                                           .item_of_slot = subject_of,
                                           .cost_ns = 2,
                                           .run_batch = pass_on};

static dg__source local_matrix(const dg__eval *eval, const dg__evaluated *target)
{
    const dg__mixer *mixer = mixer_at(eval, slot_of(eval, target));
    return (dg__source){target->is_solved ? mixer->node : mixer->bones_node, &mixer->matrices[target->mixer_place]};
}

static void put_rest(const dg__pack *pack, dg__pack_values *rest, uint32_t lane, float floats[DG__MAX_TRACK_WIDTH])
{
    if (pack->rotations >> lane & 1)
        dg__track_normalize(floats);
    put_floats(rest, lane, floats, DG__MAX_TRACK_WIDTH);
}

static size_t first_pack_of(uint32_t place)
{
    return (size_t)(place / DG__PACK_SLOTS) * DG__TRANSFORM_PACKS;
}

/* Copies a posed target's authored transform into `packs`, which are those of its group. */
static void read_posed_rest(const dg__mixer *mixer, dg__pack_values *packs, uint32_t place, const dg__evaluated *target)
{
    const dg__pack *rotations = &mixer->blend.packs[first_pack_of(place) + DG__ROTATION_PACK];
    uint32_t lane = place % DG__PACK_SLOTS;
    dg__object_values values = dg__written_values(target);
    put_floats(&packs[DG__LOCATION_PACK], lane, values.location, 3);
    put_rest(rotations, &packs[DG__ROTATION_PACK], lane, values.rotation);
    put_floats(&packs[DG__SCALE_PACK], lane, values.scale, 3);
    bool is_plain = (rotations->rotations >> lane & 1) &&
                    (target->entry.object == 0 || !dg__object_has_offsets(target->entry.settings));
    uint8_t *plain = &mixer->groups[place / DG__PACK_SLOTS].plain;
    *plain = (uint8_t)((*plain & ~(1U << lane)) | (uint32_t)is_plain << lane);
}

void dg__mixer_read_rest(const dg__eval *eval, const dg__mixer *mixer, dg__pack_values *rest, uint32_t place)
{
    const dg__evaluated *target = dg__evaluated_at(eval, mixer->targets[place]);
    if (place < mixer->posed_count) {
        read_posed_rest(mixer, rest + first_pack_of(place), place, target);
        return;
    }
    dg__transform transform;
    if (target->entry.object != 0) {
        memcpy(&transform, target->entry.settings, sizeof transform);
        dg__transform_overlay(&transform, &dg__object_state_of(target)->values, dg__rotation_mode_of(target));
    }
    uint32_t first_pack = dg__group_count(mixer->posed_count) * DG__TRANSFORM_PACKS;
    for (uint32_t i = 0; i < mixer->output_count; i++) {
        const dg__mixer_output *output = &mixer->outputs[i];
        if (output->target != place)
            continue;
        bool is_kept_apart = target->entry.object != 0 && output->offset < sizeof transform;
        const char *settings = is_kept_apart ? (const char *)&transform : target->entry.settings;
        float floats[DG__MAX_TRACK_WIDTH] = {0};
        if (dg__property_at(target->entry.type, output->offset)->type == DG_BOOL)
            floats[0] = *(const bool *)(settings + output->offset);
        else
            DG__EACH_BIT (at, 0, output->floats)
                memcpy(&floats[at], settings + output->offset + at * sizeof(float), sizeof(float));
        uint32_t pack = first_pack + i / DG__PACK_SLOTS;
        put_rest(&mixer->blend.packs[pack], &rest[pack], i % DG__PACK_SLOTS, floats);
    }
}

static void dissolve(dg__eval *eval, const dg__evaluated *target)
{
    dg__mixer_dissolve(eval, slot_of(eval, target));
}

/* Copy on write: gives the mixer rest values of its own in place of interned ones. False if out of memory. */
static bool own_rest(dg__heap *heap, dg__mixer *mixer)
{
    if (mixer->rest->table == NULL)
        return true;
    size_t bytes = dg__buffer_bytes(mixer->rest);
    dg__interned *own = dg__interned_new(heap, bytes, NULL);
    if (own == NULL)
        return false;
    mixer->blend.rest = memcpy(own + 1, mixer->blend.rest, bytes - sizeof *own);
    dg__buffer_release(mixer->rest);
    mixer->rest = own;
    return true;
}

/* Most edits of a joint leave its transform alone, and then its mixer can keep sharing the rest values. */
static bool has_new_rest(const dg__mixer *mixer, const dg__evaluated *target)
{
    dg__pack_values packs[DG__TRANSFORM_PACKS];
    if (!target->is_posed)
        return true;
    const dg__pack_values *held = mixer->blend.rest + first_pack_of(target->mixer_place);
    read_posed_rest(mixer, memcpy(packs, held, sizeof packs), target->mixer_place, target);
    return !dg__same_bits(packs, held, sizeof packs);
}

static void follow_edit(dg__eval *eval, dg__evaluated *target)
{
    dg__mixer *mixer = mixer_at(eval, slot_of(eval, target));
    uint32_t place = target->mixer_place;
    dg__node_tag(eval->graph, mixer->node);
    bool has_new_mode = target->is_posed && mixer->groups[place / DG__PACK_SLOTS].modes[place % DG__PACK_SLOTS] !=
                                                dg__rotation_mode_of(target);
    if (!has_new_mode && !has_new_rest(mixer, target))
        return;
    /* If the copy fails, the mixer is dissolved and rebuilt later, where a failure can be reported. */
    if (!has_new_mode && own_rest(eval->heap, mixer))
        dg__mixer_read_rest(eval, mixer, (dg__pack_values *)mixer->blend.rest, place);
    else
        dissolve(eval, target);
}

void dg__mixer_dissolve(dg__eval *eval, uint32_t slot)
{
    dg__mixers *mixers = dg__mixers_of(eval);
    dg__mixer *mixer = mixer_at(eval, slot);
    for (uint32_t i = 0; i < mixer->target_count; i++) {
        dg__evaluated *target = dg__evaluated_at(eval, mixer->targets[i]);
        target->mixer_node = 0;
        target->is_posed = false;
        dg__evaluated_note_change(eval, target, DG__EDITED | DG__RESHAPED);
    }
    for (dg__mixer_output *output = mixer->outputs; output < mixer->outputs + mixer->output_count; output++)
        for (uint32_t i = 0; i < DG__LENGTH(output->channels); i++)
            dg__channel_detach(eval, &output->channels[i]);
    for (uint32_t i = 0; i < mixer->player_count; i++)
        dg__mixing_add_waiting(eval, mixer->players[i]);
    dg__eval_drop_node(eval, &mixer->bones_node);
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

void dg__mixing_add_waiting(dg__eval *eval, uint32_t player)
{
    dg__index_set_add(&dg__mixers_of(eval)->waiting, player);
    eval->mixing->must_regroup = true;
}

static void destroy(dg__eval *eval)
{
    dg__mixers *mixers = dg__mixers_of(eval);
    void *arrays[] = {&mixers->slots, &mixers->bindings, &mixers->targets, &mixers->sets, &mixers->held_times};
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
    mixers->hooks = (dg__mixing){follow_edit, dissolve, local_matrix, dg__mixers_regroup, destroy, false};
    eval->mixing = &mixers->hooks;
    DG__TRY(dg__eval_add_kernel(eval, &dg__posed_bones_kernel));
    return dg__eval_add_kernel(eval, &dg__mixer_kernel);
}
