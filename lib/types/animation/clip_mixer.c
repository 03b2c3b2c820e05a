#include "types/animation/clip_mixer.h"

#include "eval/object.h"

#include <float.h>

/* Neighbouring floats that some track binding moves. Four floats make two of these at most. */
typedef struct run {
    dg__channel channel; /* first, so that the evaluated copy's channels lead here */
    struct dg__blend *blend;
} run;

/* The track bindings on one property. */
typedef struct dg__blend {
    dg__track_binding *track_bindings;
    struct dg__blend *next;
    struct mixer *mixer;
    uint32_t offset;
    bool is_rotation;
    run runs[2];
    uint32_t users[DG__MAX_TRACK_WIDTH]; /* track bindings, by float */
} blend;

typedef struct mixer {
    blend *blends;
    uint32_t node;
} mixer;

static mixer *mixer_of(const dg__evaluated *evaluated)
{
    for (const dg__channel *channel = evaluated->channels; channel != NULL; channel = channel->next)
        if (channel->rank == DG__CLIP_RANK)
            return ((const run *)channel)->blend->mixer;
    return NULL;
}

/* Takes just the floats that track bindings move, which leaves the others to curves. Only an evaluated copy's first
 * channel can fail. */
static dg_status attach_runs(dg__eval *eval, blend *self, dg__evaluated *target)
{
    uint32_t at = 0;
    for (uint32_t i = 0; i < DG__LENGTH(self->runs); i++) {
        while (at < DG__MAX_TRACK_WIDTH && self->users[at] == 0)
            at++;
        uint32_t first = at;
        while (at < DG__MAX_TRACK_WIDTH && self->users[at] != 0)
            at++;
        self->runs[i].blend = self;
        if (at == first || target == NULL)
            dg__channel_detach(eval, &self->runs[i].channel);
        else
            DG__TRY(dg__channel_attach(eval, &self->runs[i].channel, target, self->offset + first * sizeof(float),
                                       (uint8_t)(at - first), DG__CLIP_RANK, self->mixer->node));
    }
    return DG_OK;
}

static void drop_if_unused(dg__eval *eval, mixer *self)
{
    if (self->blends != NULL)
        return;
    dg__eval_drop_node(eval, &self->node);
    dg__buffer_release(self);
}

static bool is_quaternion(const dg_property_info *property)
{
    return property->width == 4 && strstr(property->name, "quaternion") != NULL;
}

/* NULL for want of memory. */
static blend *find_blend(dg__eval *eval, const dg__track_target *aim)
{
    mixer *owner = mixer_of(aim->evaluated);
    if (owner == NULL && (owner = dg__buffer_new_record(eval->heap, sizeof *owner, NULL)) == NULL)
        return NULL;
    blend *found = owner->blends;
    while (found != NULL && found->offset != aim->property->offset)
        found = found->next;
    if (found == NULL && dg__eval_ensure_node(eval, &dg__mixer_kernel, aim->evaluated->index, &owner->node) == DG_OK &&
        (found = dg__buffer_new_record(eval->heap, sizeof *found, NULL)) != NULL) {
        *found = (blend){.next = owner->blends,
                         .mixer = owner,
                         .offset = aim->property->offset,
                         .is_rotation = is_quaternion(aim->property)};
        owner->blends = found;
    }
    drop_if_unused(eval, owner);
    return found;
}

static void count_user(const dg__track_binding *track_binding, int change)
{
    for (uint32_t i = 0; i < track_binding->keys.width; i++)
        track_binding->blend->users[track_binding->first + i] += (uint32_t)change;
}

dg_status dg__track_binding_join(dg__eval *eval, dg__track_binding *track_binding, const dg__track_target *aim)
{
    blend *self = find_blend(eval, aim);
    if (self == NULL)
        return DG_ENOMEM;
    track_binding->blend = self;
    track_binding->first = aim->first;
    track_binding->keys.is_rotation = self->is_rotation && aim->width == 4;
    track_binding->previous = NULL;
    track_binding->next = self->track_bindings;
    if (track_binding->next != NULL)
        track_binding->next->previous = track_binding;
    self->track_bindings = track_binding;
    count_user(track_binding, 1);
    dg_status status = attach_runs(eval, self, aim->evaluated);
    if (status != DG_OK)
        dg__track_binding_leave(eval, track_binding, 0);
    return status;
}

dg_status dg__track_binding_link(dg__eval *eval, const dg__track_binding *track_binding, uint32_t player)
{
    uint32_t node = track_binding->blend->mixer->node, place;
    return dg__node_find_input(eval->graph, player, node, &place)
               ? DG_OK
               : dg__node_link(eval->graph, player, node, DG__LINK_FIRM);
}

void dg__track_binding_leave(dg__eval *eval, dg__track_binding *track_binding, uint32_t player)
{
    blend *self = track_binding->blend;
    mixer *owner = self->mixer;
    uint32_t place;
    if (player != 0 && dg__node_find_input(eval->graph, player, owner->node, &place))
        dg__node_unlink_at(eval->graph, owner->node, place);
    *(track_binding->previous != NULL ? &track_binding->previous->next : &self->track_bindings) = track_binding->next;
    if (track_binding->next != NULL)
        track_binding->next->previous = track_binding->previous;
    count_user(track_binding, -1);
    (void)attach_runs(eval, self, self->runs[0].channel.target);
    if (self->track_bindings != NULL)
        return;
    blend **link = &owner->blends;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    dg__buffer_release(self);
    drop_if_unused(eval, owner);
}

const dg__evaluated *dg__track_binding_target(const dg__track_binding *track_binding)
{
    return track_binding->blend->runs[0].channel.target;
}

/* What the caller wrote there. */
static float written_value(const dg__evaluated *evaluated, size_t offset)
{
    const char *settings = evaluated->entry.settings;
    dg__transform transform;
    if (evaluated->entry.object != 0 && offset < sizeof transform) {
        const dg__object_state *state = dg__object_state_of(evaluated);
        settings = memcpy(&transform, settings, sizeof transform);
        dg__transform_overlay(&transform, &state->values, state->rotation_mode);
    }
    return *(const float *)(settings + offset);
}

static bool moves(const dg__track_binding *track_binding, uint32_t component)
{
    return track_binding->playhead->weight > 0 && component - track_binding->first < track_binding->keys.width;
}

/* Puts `rotation` on the same side as `guide`, so that a blend of them goes the short way. */
static void align(float rotation[4], const float guide[4])
{
    float sign = dg__track_dot(rotation, guide) < 0 ? -1.0F : 1.0F;
    for (int i = 0; i < 4; i++)
        rotation[i] *= sign;
}

/* The heaviest rotation guides the others, and the value that was written; of equal ones, the least by its bits. */
static void align_rotations(const blend *self, float written[4])
{
    const dg__track_binding *guide = NULL;
    for (const dg__track_binding *track_binding = self->track_bindings; track_binding != NULL;
         track_binding = track_binding->next)
        if (track_binding->keys.is_rotation && moves(track_binding, 0) &&
            (guide == NULL || track_binding->playhead->weight > guide->playhead->weight ||
             (track_binding->playhead->weight == guide->playhead->weight &&
              /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison) */
              memcmp(track_binding->sample, guide->sample, sizeof track_binding->sample) < 0)))
            guide = track_binding;
    if (guide == NULL)
        return;
    for (dg__track_binding *track_binding = self->track_bindings; track_binding != NULL;
         track_binding = track_binding->next)
        if (track_binding->keys.is_rotation && moves(track_binding, 0))
            align(track_binding->sample, guide->sample);
    dg__track_normalize(written);
    align(written, guide->sample);
}

/*
 * Track bindings lie in the order in which they came, which must not show. So the sums are of whole numbers, which is
 * exact: each term is measured from the lowest sample, in parts of the samples' spread.
 */
static float blend_float(const blend *self, uint32_t component, float written)
{
    const double whole = 0x1p36;
    double low = FLT_MAX, high = -FLT_MAX;
    for (const dg__track_binding *track_binding = self->track_bindings; track_binding != NULL;
         track_binding = track_binding->next) {
        if (moves(track_binding, component)) {
            low = DG__MIN(low, track_binding->sample[component]);
            high = DG__MAX(high, track_binding->sample[component]);
        }
    }
    int64_t weights = 0, terms = 0;
    double scale = high > low ? whole / (high - low) : 0;
    for (const dg__track_binding *track_binding = self->track_bindings; track_binding != NULL;
         track_binding = track_binding->next) {
        if (moves(track_binding, component)) {
            weights += (int64_t)(track_binding->playhead->weight * whole);
            terms += (int64_t)(track_binding->playhead->weight * ((track_binding->sample[component] - low) * scale));
        }
    }
    if (weights == 0)
        return written;
    /* Adding 0 makes a negative zero plain, since which zero counts as the lowest rests on the order. */
    double mean = (low + 0.0) + (high - low + 0.0) * DG__MIN((double)terms / (double)weights, 1.0);
    double share = (double)weights / whole;
    return (float)(share >= 1 ? mean : written + share * (mean - written));
}

static void mix(const blend *self, const dg__evaluated *target, float *values)
{
    for (uint32_t i = 0; i < DG__MAX_TRACK_WIDTH; i++)
        if (self->users[i] != 0)
            values[i] = written_value(target, self->offset + i * sizeof(float));
    if (self->is_rotation)
        align_rotations(self, values);
    for (uint32_t i = 0; i < DG__MAX_TRACK_WIDTH; i++)
        if (self->users[i] != 0)
            values[i] = blend_float(self, i, values[i]);
}

static bool run_blend(dg__eval *eval, blend *self, const dg__evaluated *target)
{
    float mixed[DG__MAX_TRACK_WIDTH] = {0};
    const float *values = mixed;
    const dg__track_binding *first = self->track_bindings;
    for (dg__track_binding *track_binding = self->track_bindings; track_binding != NULL;
         track_binding = track_binding->next)
        if (track_binding->playhead->weight > 0)
            dg__track_sample(&track_binding->keys, track_binding->playhead->time,
                             track_binding->sample + track_binding->first);
    if (first != NULL && first->next == NULL && first->playhead->weight == 1)
        values = first->sample;
    else
        mix(self, target, mixed);
    bool changed = false;
    for (uint32_t i = 0; i < DG__LENGTH(self->runs) && self->runs[i].channel.target != NULL; i++) {
        dg__channel *channel = &self->runs[i].channel;
        changed |= dg__channel_write(eval, channel, values + (channel->offset - self->offset) / sizeof(float));
    }
    return changed;
}

static dg_status run_mixers(void *user, const dg_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__evaluated *target = dg__evaluated_at(user, batch->slots[i]);
        bool changed = false;
        for (blend *each = mixer_of(target)->blends; each != NULL; each = each->next)
            changed |= run_blend(user, each, target);
        batch->changed[i] = changed;
    }
    return DG_OK;
}

const dg__kernel dg__mixer_kernel = {
    .name = "clip mixer", .tally = DG__TALLY_ANIMATION, .cost_ns = 120, .run_batch = run_mixers};
