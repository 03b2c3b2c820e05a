#include "eval/visibility.h"

#include <float.h>

/* A bit for each of the channel's floats that lies among `width` at `offset`. */
static uint8_t overlap(const dg__channel *channel, uint32_t offset, uint32_t width)
{
    uint8_t bits = 0;
    for (uint32_t i = 0; i < channel->width; i++) {
        size_t at = channel->offset + i * sizeof(float);
        /* A switch is shorter than a float, so its neighbours start between the floats' places. */
        bool is_among = at >= offset && at < offset + width * sizeof(float) && (at - offset) % sizeof(float) == 0;
        bits |= (uint8_t)(is_among << i);
    }
    return bits;
}

DG__INLINE bool store_values(const dg__channel *channel)
{
    bool changed = false;
    if (DG__UNLIKELY(channel->is_switch))
        return !channel->outranked &&
               dg__store(channel->place, &(bool){channel->values[0] > 1 - FLT_EPSILON}, sizeof(bool));
    if (DG__UNLIKELY(channel->is_limited)) {
        float value = dg__evaluated_class(channel->target)->limit(channel->target->settings, channel->values[0]);
        return !channel->outranked && dg__store(channel->place, &value, sizeof value);
    }
    for (uint32_t i = 0; i < channel->width; i++)
        if (!(channel->outranked >> i & 1))
            changed |= dg__store((float *)channel->place + i, &channel->values[i], sizeof(float));
    return changed;
}

void dg__evaluated_refresh_settings(dg__evaluated *evaluated)
{
    memcpy(evaluated->settings, evaluated->entry.settings, evaluated->entry.type->settings_size);
    if (evaluated->entry.object != 0) {
        const dg__object_state *state = dg__object_state_of(evaluated);
        dg__transform_overlay(evaluated->settings, &state->values, state->rotation_mode);
    }
    for (const dg__channel *channel = evaluated->channels; channel != NULL; channel = channel->next)
        if (channel->has_values)
            (void)store_values(channel);
}

static void rearrange(dg__eval *eval, dg__evaluated *target)
{
    for (dg__channel *channel = target->channels; channel != NULL; channel = channel->next) {
        channel->outranked = 0;
        for (const dg__channel *other = target->channels; other != NULL; other = other->next)
            if (other->rank > channel->rank)
                channel->outranked |= overlap(channel, other->offset, other->width);
    }
    dg__evaluated_refresh_settings(target);
    dg__evaluated_note_change(eval, target, DG__EDITED | DG__RESHAPED);
}

void dg__channel_detach(dg__eval *eval, dg__channel *channel)
{
    dg__evaluated *target = channel->target;
    if (target == NULL)
        return;
    dg__channel **link = &target->channels;
    while (*link != channel)
        link = &(*link)->next;
    *link = channel->next;
    channel->target = NULL;
    rearrange(eval, target);
}

/* Gives the copy private settings for channels to write to. A mixer that posed it must then use channels too. */
static dg_status copy_settings(dg__eval *eval, dg__evaluated *evaluated)
{
    if (evaluated->is_posed)
        eval->mixing->dissolve(eval, evaluated);
    if (dg__evaluated_copies_settings(evaluated))
        return DG_OK;
    void *copy = dg__buffer_new(eval->heap, evaluated->entry.type->settings_size);
    if (copy == NULL)
        return DG_ENOMEM;
    evaluated->settings = copy;
    dg__evaluated_refresh_settings(evaluated);
    return DG_OK;
}

dg_status dg__evaluated_expose(dg__eval *eval, dg__evaluated *evaluated)
{
    evaluated->is_read = true;
    return evaluated->is_posed || evaluated->entry.object != 0 ? copy_settings(eval, evaluated) : DG_OK;
}

dg_status dg__channel_attach(dg__eval *eval, dg__channel *channel, dg__evaluated *target, uint32_t offset,
                             uint8_t width, uint8_t rank, uint32_t node)
{
    if (channel->target == target && channel->offset == offset && channel->width == width && channel->node == node)
        return DG_OK;
    DG__TRY(copy_settings(eval, target));
    dg__channel_detach(eval, channel);
    const dg_property_info *property = dg__property_at(target->entry.type, offset);
    bool has_range = dg__property_has_range(property);
    *channel = (dg__channel){.next = target->channels,
                             .target = target,
                             .place = (char *)target->settings + offset,
                             .node = node,
                             .object = target->entry.object,
                             .offset = offset,
                             .width = width,
                             .rank = rank,
                             .is_switch = property->type == DG_BOOL,
                             .is_limited = dg__evaluated_class(target)->limit != NULL,
                             .min = has_range ? property->min : -INFINITY,
                             .max = has_range ? property->max : INFINITY};
    target->channels = channel;
    rearrange(eval, target);
    dg__node_tag(eval->graph, node);
    return DG_OK;
}

bool dg__channel_write(dg__channel *channel, const float *values, dg__row_marks *outdated)
{
    if (channel->target == NULL)
        return false;
    for (uint32_t i = 0; i < channel->width; i++)
        channel->values[i] = dg__clamp(values[i], channel->min, channel->max);
    channel->has_values = true;
    bool changed = store_values(channel);
    if (changed && channel->object != 0)
        dg__row_marks_add(outdated, dg__row_of(outdated->hierarchy, channel->object));
    if (DG__UNLIKELY(channel->offset == offsetof(dg__object_settings, visibility)) && changed && channel->object != 0)
        dg__tag_visibility(outdated->hierarchy, channel->object);
    return changed;
}

void dg__reads_floats(dg_reads *reads, const dg__evaluated *evaluated, uint32_t offset, uint32_t width)
{
    for (const dg__channel *channel = evaluated->channels; channel != NULL; channel = channel->next)
        if (overlap(channel, offset, width) & ~channel->outranked)
            dg__reads_node(reads, channel->node);
}

bool dg__call_can_read_floats(const dg_call *call, const dg__evaluated *evaluated, uint32_t offset, uint32_t width)
{
    if (!dg__node_has_cut_input(call->eval->graph, call->node))
        return true;
    for (const dg__channel *channel = evaluated->channels; channel != NULL; channel = channel->next)
        if ((overlap(channel, offset, width) & ~channel->outranked) && !dg__call_can_read(call, channel->node))
            return false;
    return true;
}

void dg__reads_channels_in(dg_reads *reads, const dg__evaluated *evaluated, size_t offset, size_t bytes)
{
    for (const dg__channel *channel = evaluated->channels; channel != NULL; channel = channel->next)
        if (channel->offset >= offset && channel->offset < offset + bytes)
            dg__reads_firm(reads, channel->node);
}
