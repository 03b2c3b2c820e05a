#include "pose/blend.h"

/* The last key that is not after `time`, which lies from the first key up to, but not at, the last. */
static uint32_t find_key(const dg__timeline *timeline, uint32_t hint, float time)
{
    const float *times = timeline->times;
    if (times[hint] <= time) {
        /* So the hint is not the last key. Mostly time has stayed with it, or gone on to the next. */
        hint += times[hint + 1] <= time;
        if (time < times[hint + 1])
            return hint;
    }
    uint32_t key = 0;
    for (uint32_t keys = timeline->count - 1; keys > 1;) {
        uint32_t half = keys / 2;
        key += times[key + half] <= time ? half : 0;
        keys -= half;
    }
    return key;
}

static dg__key_cursor seek(const dg__timeline *timeline, dg__key_cursor old, const dg__playhead *playhead)
{
    const float *times = timeline->times;
    uint32_t last = timeline->count - 1;
    if (DG__UNLIKELY(times == NULL))
        return (dg__key_cursor){0, playhead->time};
    if (playhead->reach < times[0])
        return (dg__key_cursor){0, 0};
    if (playhead->reach >= times[last])
        return (dg__key_cursor){last * timeline->stride, 0};
    uint32_t key = find_key(timeline, old.offset >> __builtin_ctz(timeline->stride), playhead->reach);
    double along = ((double)playhead->time - times[key]) / ((double)times[key + 1] - times[key]);
    return (dg__key_cursor){key * timeline->stride, along > 0 ? (float)along : 0};
}

static bool share_run(const dg__blend_input *a, const dg__blend_input *b)
{
    return a->layer == b->layer && a->is_additive == b->is_additive;
}

/* A sum of floats depends on its order, and the blend must not depend on the order in which players were added. */
static bool comes_before(const dg__blend_input *inputs, dg__active_input a, dg__active_input b)
{
    const dg__blend_input *first = &inputs[a.input], *second = &inputs[b.input];
    if (!share_run(first, second))
        return first->layer != second->layer ? first->layer < second->layer : b.is_additive;
    /* Added rotations do not commute, so the pose would jump if their order followed their weights. */
    if (a.is_additive && first->order != second->order)
        return first->order < second->order;
    if (a.weight != b.weight)
        return a.weight > b.weight;
    return a.time != b.time ? a.time < b.time : first->order < second->order;
}

/* Shell's sort, because qsort may allocate. */
static void sort_inputs(const dg__blend_input *inputs, dg__active_input *active, uint32_t count)
{
    for (uint32_t gap = count; gap > 1;) {
        gap = gap / 3 | 1;
        for (uint32_t i = gap; i < count; i++) {
            dg__active_input moving = active[i];
            uint32_t place = i;
            for (; place >= gap && comes_before(inputs, moving, active[place - gap]); place -= gap)
                active[place] = active[place - gap];
            active[place] = moving;
        }
    }
}

void dg__blend_seek(dg__blend *blend)
{
    const dg__blend_input *inputs = dg__plan_inputs(blend->plan);
    const dg__timeline *timelines = dg__plan_timelines(blend->plan);
    uint32_t count = 0;
    for (uint32_t index = 0; index < blend->plan->input_count; index++) {
        const dg__blend_input *input = &inputs[index];
        const dg__playhead *playhead = blend->playheads[input->player];
        if (playhead->weight <= 0)
            continue;
        blend->inputs[count++] = (dg__active_input){index, playhead->weight, playhead->time, 1, input->is_additive};
        for (uint32_t i = input->first_timeline; i < input->first_timeline + input->timeline_count; i++)
            blend->cursors[i] = seek(&timelines[i], blend->cursors[i], playhead);
    }
    sort_inputs(inputs, blend->inputs, count);
    blend->may_cover = false;
    float total = 0;
    for (uint32_t i = count; i-- > 1;) {
        dg__active_input *before = &blend->inputs[i - 1], *active = before + 1;
        total += active->is_additive ? 0 : active->weight;
        if (share_run(&inputs[before->input], &inputs[active->input])) {
            before->run_length = active->run_length + 1;
            continue;
        }
        blend->may_cover |= total > 0.99F;
        total = 0;
    }
    blend->active_count = count;
}
