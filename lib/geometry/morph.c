#include "geometry/morph.h"

enum { GRAIN = 16384 };

static void finish_targets(void *data)
{
    const dg__morph_target *targets = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(targets); i++) {
        dg__buffer_release(targets[i].source.from);
        dg__buffer_release(targets[i].source.to);
        dg__buffer_release(targets[i].source.mask);
        dg__buffer_release(targets[i].offsets);
    }
}

static dg_vec3 offset_at(const dg__morph_source *source, uint32_t vertex)
{
    dg_vec3 offset = dg__subtract(source->to[vertex], source->from[vertex]);
    return source->mask != NULL ? dg__scale(offset, source->mask[vertex]) : offset;
}

static bool stays(const dg__morph_source *source, uint32_t vertex)
{
    dg_vec3 offset = offset_at(source, vertex);
    return offset.x == 0 && offset.y == 0 && offset.z == 0;
}

static dg_status work_out_offsets(const dg__context *context, dg__morph_target *target)
{
    const dg__morph_source *source = &target->source;
    uint32_t first = 0, end = source->from == NULL || source->from == source->to ? 0 : DG__BUFFER_COUNT(source->to);
    while (end > 0 && stays(source, end - 1))
        end--;
    while (first < end && stays(source, first))
        first++;
    target->version = dg__next_version(context);
    if (first == end)
        return DG_OK;
    dg_vec3 *offsets = dg__buffer_new(context->heap, (end - first) * sizeof *offsets);
    if ((target->offsets = offsets) == NULL)
        return DG_ENOMEM;
    for (uint32_t vertex = first; vertex < end; vertex++)
        offsets[vertex - first] = offset_at(source, vertex);
    target->first = first;
    target->count = end - first;
    target->reach = dg__bounds_union(dg__bounds_of_points(offsets, target->count), (dg_bounds){0});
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
        dg__buffer_retain(made[i].offsets);
        made[i].source = (dg__morph_source){dg__buffer_retain(sources[i].from), dg__buffer_retain(sources[i].to),
                                            dg__buffer_retain(sources[i].mask)};
        if (made[i].version == 0)
            status = work_out_offsets(context, &made[i]);
    }
    if (status == DG_OK)
        dg__buffer_assign(targets, made);
    dg__buffer_release(made);
    return status;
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
