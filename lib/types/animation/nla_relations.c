/* Binds the curves of an NLA stack's strips to the floats of its data-block. */
#include "types/animation/nla.h"

/* One build of a stack's relations. */
typedef struct binder {
    dg__track_resolver resolver;
    dg_reads reads; /* of the clock */
    dg__nla_state *stack;
    dg__table places; /* of the properties, from 1 */
} binder;

static dg__nla_property new_property(const dg__track_target *target)
{
    const dg_property_info *row = target->property;
    const char *defaults = (const char *)target->evaluated->entry.type->defaults + row->offset;
    dg__nla_property property = {.target = target->evaluated, .offset = row->offset};
    if (row->type == DG_BOOL)
        property.defaults[0] = *(const bool *)defaults;
    else if (strcmp(row->name, "rotation_axis_angle") != 0) /* which Blender starts with no axis */
        memcpy(property.defaults, defaults, row->width * sizeof(float));
    if (dg__is_quaternion(row)) {
        property.combining = DG__COMBINES_AS_ROTATION;
        property.floats = (1U << row->width) - 1;
    } else if (row->width == 3 && strstr(row->name, "scale") != NULL) {
        property.combining = DG__COMBINES_BY_PRODUCT;
    }
    return property;
}

static dg_status provide_property(binder *b, const dg__track_target *target, uint32_t *index)
{
    dg__heap *heap = b->resolver.eval->heap;
    dg__nla_state *stack = b->stack;
    const uint32_t key[] = {target->evaluated->index, target->property->offset};
    uint32_t hash = dg__hash_words(key, sizeof key, 0), probe = 0;
    for (uint32_t place; (place = dg__table_next(&b->places, hash, &probe)) != 0;) {
        *index = place - 1;
        if (stack->properties[*index].target == target->evaluated && stack->properties[*index].offset == key[1])
            return DG_OK;
    }
    DG__TRY(dg__table_reserve(heap, &b->places));
    DG__TRY(DG__BUFFER_RESERVE(heap, stack->properties, stack->property_count + 1));
    *index = stack->property_count++;
    stack->properties[*index] = new_property(target);
    dg__table_insert(&b->places, hash, *index + 1);
    return DG_OK;
}

static dg_status bind_curve(binder *b, const dg__evaluated *track, const char *slot)
{
    dg__nla_state *stack = b->stack;
    dg__track_target target;
    uint32_t index;
    DG__TRY(dg__find_slot_target(&b->resolver, track, slot, &target));
    dg__note_track_fault(&stack->faults, track, target.fault);
    if (target.evaluated == NULL)
        return DG_OK;
    DG__TRY(provide_property(b, &target, &index));
    DG__TRY(DG__BUFFER_RESERVE(b->resolver.eval->heap, stack->bindings, stack->binding_count + 1));
    stack->bindings[stack->binding_count++] = (dg__nla_binding){target.shape, index, target.first, 0};
    stack->properties[index].floats |= 1U << target.first;
    const float *given = ((const dg__track_settings *)track->settings)->default_value;
    if (given != NULL)
        stack->properties[index].defaults[target.first] = given[0];
    return DG_OK;
}

static dg_status bind_strip(binder *b, const dg__evaluated *strip)
{
    dg__eval *eval = b->resolver.eval;
    const dg__strip_settings *settings = strip->settings;
    const dg__evaluated *clip = settings->type == DG__CLIP_STRIP ? dg__evaluated_of(eval, settings->use.action) : NULL;
    dg__strip_state *state = dg__evaluated_state(strip);
    dg__reads_channels(&b->reads, strip);
    DG__TRY(dg__curve_shape_build_modifiers(eval, strip, &state->modifiers));
    state->first_binding = b->stack->binding_count;
    if (clip != NULL)
        DG__EACH_EVALUATED (track, eval, clip, &dg__tracks_list)
            DG__TRY(bind_curve(b, track, settings->use.action_slot));
    state->binding_count = b->stack->binding_count - state->first_binding;
    if (settings->type == DG__META_STRIP)
        DG__EACH_EVALUATED (inner, eval, strip, &dg__inner_strips_list)
            DG__TRY(bind_strip(b, inner));
    return dg__watch(eval, b->reads.evaluated, clip);
}

static dg_status bind_tracks(binder *b, const dg__evaluated *stack)
{
    const dg__eval *eval = b->resolver.eval;
    bool has_solo = false;
    DG__EACH_EVALUATED (track, eval, stack, &dg__nla_tracks_list)
        has_solo |= ((const dg__nla_track_settings *)track->settings)->is_solo;
    DG__EACH_EVALUATED (track, eval, stack, &dg__nla_tracks_list) {
        const dg__nla_track_settings *settings = track->settings;
        dg__nla_track_state *state = dg__evaluated_state(track);
        state->is_enabled = has_solo ? settings->is_solo : !settings->mute;
        if (state->is_enabled)
            DG__EACH_EVALUATED (strip, eval, track, &dg__strips_list)
                DG__TRY(bind_strip(b, strip));
    }
    return DG_OK;
}

static void detach_channels(dg__eval *eval, dg__nla_state *state)
{
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(state->channels); i++)
        dg__channel_detach(eval, &state->channels[i]);
}

/* Channels that stay the same must be left alone: attaching one tells its target's watchers, this stack among them. */
static dg_status attach_channels(dg__eval *eval, const dg__evaluated *stack)
{
    dg__nla_state *state = dg__evaluated_state(stack);
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->property_count; i++)
        count += (uint32_t)__builtin_popcount(state->properties[i].floats);
    if (count != DG__BUFFER_COUNT(state->channels)) {
        detach_channels(eval, state);
        DG__TRY(dg__buffer_replace(eval->heap, &state->channels, NULL, count * sizeof *state->channels));
    }
    dg__channel *channel = state->channels;
    for (uint32_t index = 0; index < state->property_count; index++) {
        const dg__nla_property *property = &state->properties[index];
        DG__EACH_BIT (i, 0, property->floats)
            DG__TRY(dg__channel_attach(eval, channel++, property->target, property->offset + i * sizeof(float), 1,
                                       DG__NLA_RANK, stack->node));
    }
    return DG_OK;
}

dg_status dg__nla_build_relations(dg__eval *eval, dg__evaluated *stack, uint32_t reasons)
{
    (void)reasons;
    dg__nla_state *state = dg__evaluated_state(stack);
    DG__TRY(dg__eval_ensure_node(eval, &dg__nla_clock_kernel, stack->index, &state->clock));
    dg__node_tag(eval->graph, state->clock);
    state->property_count = state->binding_count = state->visited.count = state->faults.count = 0;
    state->visited.has_names = false;

    binder b = {{eval, dg__evaluated_owner(eval, stack), &state->visited}, dg__reads_begin(eval, stack), state, {0}};
    dg__reads_check(&b.reads, bind_tracks(&b, stack));
    dg__table_free(eval->heap, &b.places);
    if (state->binding_count != 0)
        dg_reads_time(&b.reads);
    DG__TRY(dg__reads_end(&b.reads, state->clock));
    DG__TRY(dg__watch_track_paths(eval, stack, &state->visited));
    DG__TRY(attach_channels(eval, stack));
    dg__node_set_wanted(eval->graph, stack->node, state->faults.count != 0 && !dg__is_in_idle_object(eval, stack));
    return dg__node_set_input(eval->graph, stack->node, state->clock);
}

void dg__nla_release(dg__eval *eval, dg__evaluated *stack)
{
    dg__nla_state *state = dg__evaluated_state(stack);
    detach_channels(eval, state);
    dg__buffer_release(state->channels);
    dg__buffer_release(state->properties);
    dg__buffer_release(state->bindings);
    dg__buffer_release(state->visited.copies);
    dg__eval_drop_node(eval, &state->clock);
}
