#include "geometry/morph.h"

enum { GRAIN = 16384 };

/* What a target moves: normals, tangents and positions. */
enum { POSITIONS = 2, CHANNELS };

static void each_buffer(const dg__morph_target *target, bool retains)
{
    const dg__morph_source *source = &target->source;
    const void *held[] = {source->from,
                          source->to,
                          source->mask,
                          source->direction_offsets[0],
                          source->direction_offsets[1],
                          target->offsets,
                          target->direction_offsets[0],
                          target->direction_offsets[1]};
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        if (retains)
            dg__buffer_retain(held[i]);
        else
            dg__buffer_release(held[i]);
}

static void finish_targets(void *data)
{
    const dg__morph_target *targets = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(targets); i++)
        each_buffer(&targets[i], false);
}

static bool has_channel(const dg__morph_source *source, int channel)
{
    return channel == POSITIONS || source->direction_offsets[channel] != NULL;
}

static dg_vec3 offset_at(const dg__morph_source *source, int channel, uint32_t vertex)
{
    dg_vec3 offset = channel == POSITIONS ? dg__subtract(source->to[vertex], source->from[vertex])
                                          : source->direction_offsets[channel][vertex];
    return source->mask != NULL ? dg__scale(offset, source->mask[vertex]) : offset;
}

static bool stays(const dg__morph_source *source, uint32_t vertex)
{
    for (int channel = 0; channel < CHANNELS; channel++) {
        dg_vec3 offset = has_channel(source, channel) ? offset_at(source, channel, vertex) : (dg_vec3){0, 0, 0};
        if (offset.x != 0 || offset.y != 0 || offset.z != 0)
            return false;
    }
    return true;
}

static dg_status work_out_offsets(const dg__context *context, dg__morph_target *target)
{
    const dg__morph_source *source = &target->source;
    uint32_t first = 0, end = source->from == NULL ? 0 : DG__BUFFER_COUNT(source->to);
    while (end > 0 && stays(source, end - 1))
        end--;
    while (first < end && stays(source, first))
        first++;
    target->version = dg__next_version(context);
    if (first == end)
        return DG_OK;
    for (int channel = 0; channel < CHANNELS; channel++) {
        if (!has_channel(source, channel))
            continue;
        dg_vec3 *offsets = dg__buffer_new(context->heap, (end - first) * sizeof *offsets);
        if (offsets == NULL)
            return DG_ENOMEM;
        *(channel == POSITIONS ? &target->offsets : &target->direction_offsets[channel]) = offsets;
        for (uint32_t vertex = first; vertex < end; vertex++)
            offsets[vertex - first] = offset_at(source, channel, vertex);
    }
    target->first = first;
    target->count = end - first;
    target->reach = dg__bounds_union(dg__bounds_of_points(target->offsets, target->count), (dg_bounds){0});
    return DG_OK;
}

static bool is_current(const dg__morph_target *targets, const dg__morph_source *sources, uint32_t i)
{
    return i < DG__BUFFER_COUNT(targets) && dg__same_bits(&targets[i].source, &sources[i], sizeof *sources);
}

dg_status dg__morph_targets_update(const dg__context *context, const dg__morph_target **targets,
                                   const dg__morph_source *sources, uint32_t count)
{
    const dg__morph_target *old = *targets;
    uint32_t current = 0;
    while (current < count && is_current(old, sources, current))
        current++;
    if (count == 0)
        dg__buffer_assign(targets, NULL);
    if (count == 0 || (current == count && count == DG__BUFFER_COUNT(old)))
        return DG_OK;

    dg__morph_target *made = dg__buffer_new_record(context->heap, count * sizeof *made, finish_targets);
    dg_status status = made == NULL ? DG_ENOMEM : DG_OK;
    for (uint32_t i = 0; i < count && status == DG_OK; i++) {
        if (is_current(old, sources, i))
            made[i] = old[i];
        made[i].source = sources[i];
        each_buffer(&made[i], true);
        if (made[i].version == 0)
            status = work_out_offsets(context, &made[i]);
    }
    if (status == DG_OK)
        dg__buffer_assign(targets, made);
    dg__buffer_release(made);
    return status;
}

bool dg__morph_has_directions(const dg__morph_target *targets)
{
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(targets); i++)
        if (targets[i].direction_offsets[0] != NULL || targets[i].direction_offsets[1] != NULL)
            return true;
    return false;
}

bool dg__morph_moves_any(const dg__morph_target *targets, const float *weights)
{
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(targets); i++)
        if (weights[i] != 0 && targets[i].count != 0)
            return true;
    return false;
}

void dg__morph(const dg__context *context, dg__morph_job job, uint32_t vertex_count)
{
    dg__workers_split(context->workers, vertex_count, GRAIN, DG__PICK_KERNEL(context->avx2, dg__morph_range), &job);
}
