/*
 * Builds a mixer. Each animated property gets a slot, which is one lane of a pack. Each track gets a blend input: a
 * player has one, and more if several of its tracks animate the same slot.
 */
#include "eval/object.h"
#include "types/animation/clip_mixer.h"

/* A mixer under construction. The arrays lie in one buffer, each sized for the worst case. */
typedef struct draft {
    dg__eval *eval;
    /* Until the inputs are numbered, `input` counts the same player's earlier tracks in the slot. */
    dg__planned_track *tracks;
    uint32_t *track_players;
    dg__blend_input *inputs;
    struct output {
        uint32_t target, offset;
        uint8_t floats;
    } * outputs;
    uint32_t *targets;      /* loose ones, the posed first */
    uint32_t *players;      /* items */
    uint32_t *first_inputs; /* by player; a count of its inputs until they are numbered */
    uint8_t *rotations;     /* by pack */
    uint32_t track_count, input_count, output_count, target_count, posed_count, player_count;
    uint32_t solved_count; /* the first of the posed */
    bool has_bones;
} draft;

#define EACH_BINDING(each, d, loose)                                                                                   \
    for (const dg__loose_binding *(each) = binding_at(d, loose_at(d, loose)->first_binding); (each) != NULL;           \
         (each) = binding_at(d, (each)->next))

static const dg__loose_target *loose_at(const draft *d, uint32_t loose)
{
    return &dg__mixers_of(d->eval)->targets[loose - 1];
}

static const dg__loose_binding *binding_at(const draft *d, uint32_t binding)
{
    return binding != 0 ? &dg__mixers_of(d->eval)->bindings[binding - 1] : NULL;
}

static dg__evaluated *target_at(const draft *d, uint32_t loose)
{
    return dg__evaluated_at(d->eval, loose_at(d, loose)->item);
}

/* Which of a posed target's packs has the property; DG__TRANSFORM_PACKS if none does. */
static uint32_t pack_of(const dg__evaluated *target, uint32_t offset)
{
    dg__transform transform = {.rotation_mode = dg__rotation_mode_of(target)};
    if (offset == (size_t)((char *)dg__transform_rotation(&transform) - (char *)&transform))
        return DG__ROTATION_PACK;
    return offset == offsetof(dg__transform, location) ? DG__LOCATION_PACK
           : offset == offsetof(dg__transform, scale)  ? DG__SCALE_PACK
                                                       : DG__TRANSFORM_PACKS;
}

static bool can_pose(const draft *d, uint32_t loose)
{
    const dg__evaluated *target = target_at(d, loose);
    if (target->is_read || target->channels != NULL ||
        (target->entry.object == 0 && !dg__evaluated_class(target)->can_be_posed))
        return false;
    EACH_BINDING (each, d, loose)
        if (pack_of(target, each->binding->offset) == DG__TRANSFORM_PACKS)
            return false;
    return true;
}

static void *carve(char **room, size_t count, size_t bytes)
{
    void *array = *room;
    *room += count * bytes;
    return array;
}

/* Allocates the draft's arrays, the most aligned first. Returns the buffer that holds them, or NULL. */
static void *open_draft(draft *d, uint32_t first)
{
    size_t tracks = 0, targets = d->target_count;
    for (uint32_t i = 0, loose = first; i < targets; i++, loose = loose_at(d, loose)->next)
        EACH_BINDING (each, d, loose)
            tracks++;
    size_t packs = DG__TRANSFORM_PACKS * targets + tracks;
    char *buffer = dg__buffer_new_record(
             d->eval->heap,
             tracks * (sizeof *d->tracks + sizeof *d->inputs + sizeof *d->outputs + 3 * sizeof(uint32_t)) +
                 targets * sizeof *d->targets + packs,
             NULL),
         *room = buffer;
    if (buffer == NULL)
        return NULL;
    d->tracks = carve(&room, tracks, sizeof *d->tracks);
    d->inputs = carve(&room, tracks, sizeof *d->inputs);
    d->outputs = carve(&room, tracks, sizeof *d->outputs);
    d->track_players = carve(&room, tracks, sizeof(uint32_t));
    d->players = carve(&room, tracks, sizeof(uint32_t));
    d->first_inputs = carve(&room, tracks, sizeof(uint32_t));
    d->targets = carve(&room, targets, sizeof *d->targets);
    d->rotations = carve(&room, packs, 1);
    return buffer;
}

static void list_members(draft *d, uint32_t first)
{
    for (uint32_t i = 0, loose = first, others = d->target_count; i < d->target_count;
         i++, loose = loose_at(d, loose)->next) {
        bool is_posed = can_pose(d, loose);
        d->targets[is_posed ? d->posed_count++ : --others] = loose;
        d->has_bones |= is_posed && target_at(d, loose)->entry.object == 0;
        if (is_posed && target_at(d, loose)->is_solved) {
            d->targets[d->posed_count - 1] = d->targets[d->solved_count];
            d->targets[d->solved_count++] = loose;
        }
    }
    EACH_BINDING (each, d, first) {
        if (d->player_count == 0 || d->players[d->player_count - 1] != each->player) {
            dg__playback_of(d->eval, each->player)->place = d->player_count;
            d->players[d->player_count++] = each->player;
        }
    }
}

static void set_rotation(draft *d, uint32_t slot, bool is_rotation)
{
    uint8_t *bits = &d->rotations[slot / DG__PACK_SLOTS];
    *bits = (uint8_t)((*bits & ~(1U << slot % DG__PACK_SLOTS)) | (uint32_t)is_rotation << slot % DG__PACK_SLOTS);
}

static uint32_t posed_slot(uint32_t place, uint32_t pack)
{
    return (place / DG__PACK_SLOTS * DG__TRANSFORM_PACKS + pack) * DG__PACK_SLOTS + place % DG__PACK_SLOTS;
}

/* Finds or adds the output for a binding, and returns its slot. A target's outputs are added consecutively. */
static uint32_t provide_output(draft *d, uint32_t place, const dg__track_binding *binding)
{
    const dg__track_source *source = &binding->keys->source;
    uint32_t first_slot = dg__group_count(d->posed_count) * DG__TRANSFORM_PACKS * DG__PACK_SLOTS, at = d->output_count;
    while (at != 0 && d->outputs[at - 1].target == place && d->outputs[at - 1].offset != binding->offset)
        at--;
    if (at == 0 || d->outputs[at - 1].target != place) {
        set_rotation(d, first_slot + d->output_count, true);
        d->outputs[d->output_count++] = (struct output){place, binding->offset, 0};
        at = d->output_count;
    }
    d->outputs[at - 1].floats |= ((1U << source->width) - 1) << source->first;
    return first_slot + at - 1;
}

/* Physics, or whatever else places an object in world space, has taken its location and rotation over. */
static bool is_taken_over(const dg__eval *eval, const dg__evaluated *target, uint32_t offset)
{
    return target->entry.object != 0 && (dg__object_flags(eval, target) & DG__OBJECT_WORLD_SPACE) &&
           offset < sizeof(dg__transform) && offset != offsetof(dg__transform, scale);
}

static void add_tracks(draft *d, uint32_t place)
{
    const dg__evaluated *target = target_at(d, d->targets[place]);
    uint32_t first = d->track_count;
    if (place < d->posed_count)
        set_rotation(d, posed_slot(place, DG__ROTATION_PACK), dg__rotation_mode_of(target) == DG__QUATERNION);
    EACH_BINDING (each, d, d->targets[place]) {
        const dg__track_binding *binding = each->binding;
        if (is_taken_over(d->eval, target, binding->offset))
            continue;
        uint32_t player = dg__playback_of(d->eval, each->player)->place, repeats = 0;
        uint32_t slot = place < d->posed_count ? posed_slot(place, pack_of(target, binding->offset))
                                               : provide_output(d, place, binding);
        /* A slot is a rotation only if every track in it is. */
        if (!binding->keys->source.is_rotation)
            set_rotation(d, slot, false);
        for (uint32_t i = d->track_count; repeats == 0 && i > first && d->track_players[i - 1] == player; i--)
            repeats = d->tracks[i - 1].slot == slot ? d->tracks[i - 1].input + 1 : 0;
        d->first_inputs[player] = DG__MAX(d->first_inputs[player], repeats + 1);
        d->track_players[d->track_count] = player;
        d->tracks[d->track_count++] = (dg__planned_track){binding->keys, slot, repeats, binding->weight};
    }
}

static const dg__blend_plan *make_plan(draft *d)
{
    for (uint32_t place = 0; place < d->target_count; place++)
        add_tracks(d, place);
    for (uint32_t player = 0; player < d->player_count; player++) {
        const dg__playback *playback = dg__playback_of(d->eval, d->players[player]);
        uint32_t count = d->first_inputs[player];
        d->first_inputs[player] = d->input_count;
        for (uint32_t i = 0; i < count; i++)
            d->inputs[d->input_count++] = (dg__blend_input){.player = player,
                                                            .order = playback->hash + i,
                                                            .layer = playback->layer,
                                                            .is_additive = playback->is_additive};
    }
    for (uint32_t i = 0; i < d->track_count; i++) {
        d->tracks[i].input += d->first_inputs[d->track_players[i]];
        d->inputs[d->tracks[i].input].is_weighted |= d->tracks[i].weight != 1;
    }
    uint32_t packs = dg__group_count(d->posed_count) * DG__TRANSFORM_PACKS + dg__group_count(d->output_count);
    dg__blend_recipe recipe = {d->tracks, d->inputs, d->rotations, d->track_count, d->input_count, packs};
    return dg__blend_plan_make(d->eval->heap, &d->eval->interned, &recipe);
}

static void finish_mixer(void *data)
{
    const dg__mixer *mixer = data;
    dg__buffer_release(mixer->blend.plan);
    dg__buffer_release(mixer->rest);
}

/* Takes over `plan`. NULL for want of memory. */
static dg__mixer *allocate_mixer(const draft *d, const dg__blend_plan *plan)
{
    size_t groups = dg__group_count(d->posed_count), matrices = d->has_bones ? d->posed_count : d->solved_count;
    dg__mixer *mixer = dg__buffer_new_record(
        d->eval->heap,
        sizeof *mixer + d->player_count * (sizeof(dg__playhead *) + sizeof *mixer->players) +
            matrices * sizeof(dg_matrix) + d->output_count * sizeof *mixer->outputs +
            plan->timeline_count * sizeof(dg__key_cursor) + plan->input_count * sizeof(dg__active_input) +
            d->target_count * sizeof *mixer->targets +
            groups * (DG__PACK_SLOTS * sizeof *mixer->objects + sizeof *mixer->groups),
        finish_mixer);
    if (mixer == NULL) {
        dg__buffer_release(plan);
        return NULL;
    }
    char *room = (char *)(mixer + 1);
    mixer->blend.plan = plan;
    mixer->blend.packs = dg__plan_packs(plan);
    mixer->blend.playheads = carve(&room, d->player_count, sizeof(dg__playhead *));
    mixer->matrices = carve(&room, matrices, sizeof(dg_matrix));
    mixer->outputs = carve(&room, d->output_count, sizeof *mixer->outputs);
    mixer->blend.cursors = carve(&room, plan->timeline_count, sizeof(dg__key_cursor));
    mixer->blend.inputs = carve(&room, plan->input_count, sizeof(dg__active_input));
    mixer->objects = carve(&room, groups * DG__PACK_SLOTS, sizeof *mixer->objects);
    mixer->groups = carve(&room, groups, sizeof *mixer->groups);
    mixer->targets = carve(&room, d->target_count, sizeof *mixer->targets);
    mixer->players = carve(&room, d->player_count, sizeof *mixer->players);
    return mixer;
}

/* False for want of memory. */
static bool fill_mixer(const draft *d, dg__mixer *mixer)
{
    dg__interned *rest =
        dg__interned_new(d->eval->heap, sizeof *rest + mixer->blend.plan->pack_count * sizeof(dg__pack_values), NULL);
    if (rest == NULL)
        return false;
    mixer->target_count = d->target_count;
    mixer->posed_count = d->posed_count;
    mixer->output_count = d->output_count;
    mixer->player_count = d->player_count;
    for (uint32_t i = 0; i < d->player_count; i++) {
        mixer->players[i] = d->players[i];
        mixer->blend.playheads[i] = &dg__playback_of(d->eval, d->players[i])->playhead;
    }
    for (uint32_t i = 0; i < d->output_count; i++)
        mixer->outputs[i] = (dg__mixer_output){
            .target = d->outputs[i].target, .offset = d->outputs[i].offset, .floats = d->outputs[i].floats};
    for (uint32_t place = 0; place < d->target_count; place++) {
        dg__evaluated *target = target_at(d, d->targets[place]);
        mixer->targets[place] = target->index;
        dg__mixer_read_rest(d->eval, mixer, (dg__pack_values *)(rest + 1), place);
        if (place >= d->posed_count)
            continue;
        dg__posed_group *group = &mixer->groups[place / DG__PACK_SLOTS];
        group->used |= 1U << place % DG__PACK_SLOTS;
        group->modes[place % DG__PACK_SLOTS] = (uint8_t)dg__rotation_mode_of(target);
        if ((mixer->objects[place] = target->entry.object) == 0 || target->is_solved)
            group->apart |= 1U << place % DG__PACK_SLOTS;
    }
    if ((mixer->rest = dg__intern(d->eval->heap, &d->eval->interned, rest)) != NULL)
        mixer->blend.rest = (const dg__pack_values *)(mixer->rest + 1);
    return mixer->rest != NULL;
}

/* Attaches only the floats that tracks animate, which leaves the property's other floats to curves. */
static dg_status attach_channels(dg__eval *eval, const dg__mixer *mixer, dg__mixer_output *output)
{
    dg__evaluated *target = dg__evaluated_at(eval, mixer->targets[output->target]);
    dg__channel *channel = output->channels;
    for (uint32_t floats = output->floats; floats != 0; channel++) {
        uint32_t first = dg__lowest_bit(floats), width = dg__lowest_bit(~(floats >> first));
        DG__TRY(dg__channel_attach(eval, channel, target, output->offset + first * sizeof(float), (uint8_t)width,
                                   DG__CLIP_RANK, mixer->node));
        floats &= ~0U << (first + width);
    }
    return DG_OK;
}

static dg_status connect(dg__eval *eval, dg__mixer *mixer, uint32_t slot, bool has_bones)
{
    DG__TRY(dg__eval_ensure_node(eval, &dg__mixer_kernel, slot, &mixer->node));
    if (has_bones) {
        DG__TRY(dg__eval_ensure_node(eval, &dg__posed_bones_kernel, slot, &mixer->bones_node));
        DG__TRY(dg__node_set_input(eval->graph, mixer->bones_node, mixer->node));
    }
    for (uint32_t i = 0; i < mixer->player_count; i++)
        DG__TRY(
            dg__node_link(eval->graph, dg__evaluated_at(eval, mixer->players[i])->node, mixer->node, DG__LINK_FIRM));
    for (uint32_t i = 0; i < mixer->output_count; i++)
        DG__TRY(attach_channels(eval, mixer, &mixer->outputs[i]));
    for (uint32_t place = 0; place < mixer->target_count; place++) {
        dg__evaluated *target = dg__evaluated_at(eval, mixer->targets[place]);
        target->mixer_node = mixer->node;
        target->mixer_place = place;
        target->is_posed = place < mixer->posed_count;
        dg__evaluated_note_change(eval, target, DG__RESHAPED);
    }
    return DG_OK;
}

dg_status dg__mixer_make(dg__eval *eval, uint32_t first, uint32_t count, uint32_t subject)
{
    dg__mixers *mixers = dg__mixers_of(eval);
    draft d = {.eval = eval, .target_count = count};
    DG__TRY(DG__RESERVE(eval->heap, mixers->slots, mixers->slot_count + 2));
    void *arrays = open_draft(&d, first);
    if (arrays == NULL)
        return DG_ENOMEM;
    list_members(&d, first);
    const dg__blend_plan *plan = make_plan(&d);
    dg__mixer *mixer = plan != NULL ? allocate_mixer(&d, plan) : NULL;
    if (mixer != NULL && !fill_mixer(&d, mixer))
        dg__buffer_assign(&mixer, NULL);
    dg__buffer_release(arrays);
    if (mixer == NULL)
        return DG_ENOMEM;

    uint32_t slot = mixers->first_free != 0 ? mixers->first_free : ++mixers->slot_count;
    if (slot == mixers->first_free)
        mixers->first_free = mixers->slots[slot].next_free;
    mixers->slots[slot].mixer = mixer;
    mixer->subject = subject;
    dg_status status = connect(eval, mixer, slot, d.has_bones);
    if (status != DG_OK)
        dg__mixer_dissolve(eval, slot);
    return status;
}
