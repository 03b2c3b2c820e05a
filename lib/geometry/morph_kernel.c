#include "geometry/morph.h"

/* This many vertices stay in the L1 cache while every target is added to them. */
enum { TILE = 1024 };

static void add_weighted(float *sums, const float *offsets, float weight, size_t count)
{
    size_t i = 0;
    for (; i + DG__LANES <= count; i += DG__LANES)
        dg__lanes_store(sums + i, dg__lanes_load(sums + i) + dg__lanes_load(offsets + i) * weight);
    for (; i < count; i++)
        sums[i] += offsets[i] * weight;
}

void DG__KERNEL(dg__morph_range)(void *user, uint32_t begin, uint32_t end)
{
    const dg__morph_job *job = user;
    for (uint32_t start = begin; start < end; start += TILE) {
        uint32_t stop = DG__MIN(start + TILE, end);
        memcpy(job->out + start, job->in + start, (stop - start) * sizeof *job->out);
        for (uint32_t i = 0; i < DG__BUFFER_COUNT(job->targets); i++) {
            const dg__morph_target *target = &job->targets[i];
            uint32_t low = DG__MAX(start, target->first), high = DG__MIN(stop, target->first + target->count);
            if (job->weights[i] != 0 && low < high)
                add_weighted((float *)(job->out + low), (const float *)(target->offsets + (low - target->first)),
                             job->weights[i], 3 * (size_t)(high - low));
        }
    }
}
