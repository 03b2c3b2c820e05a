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

/* A sum of floats depends on its order, and the blend must not depend on the order in which players were added. */
static bool comes_before(const dg__layer *layers, dg__active_layer a, dg__active_layer b)
{
    if (a.weight != b.weight)
        return a.weight > b.weight;
    return a.time != b.time ? a.time < b.time : layers[a.layer].order < layers[b.layer].order;
}

/* Shell's sort, because qsort may allocate. */
static void sort_layers(const dg__layer *layers, dg__active_layer *active, uint32_t count)
{
    for (uint32_t gap = count; gap > 1;) {
        gap = gap / 3 | 1;
        for (uint32_t i = gap; i < count; i++) {
            dg__active_layer moving = active[i];
            uint32_t place = i;
            for (; place >= gap && comes_before(layers, moving, active[place - gap]); place -= gap)
                active[place] = active[place - gap];
            active[place] = moving;
        }
    }
}

void dg__blend_seek(dg__blend *blend)
{
    const dg__layer *layers = dg__plan_layers(blend->plan);
    const dg__timeline *timelines = dg__plan_timelines(blend->plan);
    uint32_t count = 0;
    for (uint32_t index = 0; index < blend->plan->layer_count; index++) {
        const dg__layer *layer = &layers[index];
        const dg__playhead *playhead = blend->playheads[layer->player];
        if (playhead->weight <= 0)
            continue;
        blend->layers[count++] = (dg__active_layer){index, playhead->weight, playhead->time};
        for (uint32_t i = layer->first_timeline; i < layer->first_timeline + layer->timeline_count; i++)
            blend->cursors[i] = seek(&timelines[i], blend->cursors[i], playhead);
    }
    sort_layers(layers, blend->layers, count);
    blend->active_count = count;
}
