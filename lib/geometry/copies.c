#include "geometry/copies.h"

#include "geometry/draft.h"

dg_status dg__copies_begin(const dg__context *context, dg__scratch *scratch, const dg__mesh *from, uint64_t count,
                           bool can_merge, dg__copies *copies)
{
    const dg__topology *topology = from->topology;
    uint64_t vertices = count * topology->vertex_count;
    uint64_t corners = count * DG__MAX(topology->corner_count, dg__loose_edge_count(topology));
    if (count > context->limit || !dg__fits_limit(context, vertices, count * topology->face_count, corners))
        return DG_ELIMIT;
    *copies = (dg__copies){.count = (uint32_t)count};
    copies->positions = dg__scratch_take(scratch, vertices, sizeof(dg_vec3));
    copies->merges = can_merge ? dg__scratch_take(scratch, vertices, sizeof(uint32_t)) : NULL;
    for (uint32_t i = 0; copies->merges != NULL && i < vertices; i++)
        copies->merges[i] = i;
    return scratch->failed ? DG_ENOMEM : DG_OK;
}

/* Averages the old vertices that `targets` maps to each of `count` new ones. A vertex has `width` floats. */
DG__INLINE dg_status blend(dg__heap *heap, const uint32_t *targets, const float *from, size_t width, uint32_t count,
                           float *means)
{
    dg__scratch scratch = {.heap = heap};
    double *sums = dg__scratch_filled(&scratch, count, (width + 1) * sizeof *sums, 0);
    if (sums == NULL)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    for (size_t i = 0, members = DG__BUFFER_COUNT(targets); i < members; i++) {
        double *sum = sums + targets[i] * (width + 1);
        for (size_t k = 0; k < width; k++)
            sum[k] += from[i * width + k];
        sum[width]++;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < width; k++)
            means[i * width + k] = (float)(sums[i * (width + 1) + k] / sums[i * (width + 1) + width]);
    return dg__scratch_end(&scratch, DG_OK);
}

static dg_status blend_weights(const dg__context *context, const void *targets, const float *from, uint32_t count,
                               const float **made)
{
    float *means = dg__buffer_new(context->heap, count * sizeof *means);
    *made = means;
    return means == NULL ? DG_ENOMEM : blend(context->heap, targets, from, 1, count, means);
}

static dg_status lay_out(const dg__context *context, dg__scratch *scratch, const dg__copies *copies, dg__layout *layout)
{
    const dg__topology *from = layout->key.from;
    const uint32_t *merges = layout->key.choices;
    size_t count = copies->count;
    uint32_t total = copies->count * from->vertex_count, kept = 0;
    uint32_t *sources = dg__scratch_take(scratch, total, sizeof *sources);
    uint32_t *targets = dg__scratch_take(scratch, total, sizeof *targets);
    dg__draft whole, merged;
    DG__TRY(dg__draft_begin(&whole, scratch, from, count * from->face_count, count * from->corner_count,
                            count * dg__loose_edge_count(from)));
    for (uint32_t copy = 0; copy < count; copy++)
        dg__draft_copy(&whole, copy * from->vertex_count, copies->flips && copy % 2 == 1);
    for (uint32_t i = 0; i < total; i++)
        if (merges == NULL || merges[i] == i) {
            sources[kept] = i % from->vertex_count;
            targets[i] = kept++;
        } else
            targets[i] = targets[merges[i]];
    if (merges != NULL)
        DG__TRY(dg__draft_merge(&merged, scratch, &whole, targets, total));
    layout->plan = dg__buffer_retain(copies->blends ? targets : sources);
    layout->rule = copies->blends ? blend_weights : dg__weights_pick;
    return dg__draft_finish(context, merges != NULL ? &merged : &whole, kept, &layout->topology);
}

static dg_status finish(const dg__context *context, dg__scratch *scratch, dg__layout *layout, const dg__mesh *from,
                        const dg__copies *copies, dg__mesh **made)
{
    if (layout->topology == NULL)
        DG__TRY(lay_out(context, scratch, copies, layout));
    if (layout->key.choices == NULL)
        return dg__layout_mesh(context, layout, from, copies->positions, made);
    uint32_t count = layout->topology->vertex_count;
    dg_vec3 *positions = dg__scratch_take(scratch, count, sizeof *positions);
    if (positions == NULL)
        return DG_ENOMEM;
    if (copies->blends)
        DG__TRY(blend(context->heap, layout->plan, (const float *)copies->positions, 3, count, (float *)positions));
    else
        for (uint32_t i = 0, kept = 0; kept < count; i++)
            if (copies->merges[i] == i)
                positions[kept++] = copies->positions[i];
    return dg__layout_mesh(context, layout, from, positions, made);
}

dg_status dg__copies_finish(const dg__context *context, void **cache, const dg__mesh *from, const dg__copies *copies,
                            dg__mesh **made)
{
    dg__scratch scratch = {.heap = context->heap};
    dg__layout_key key = {from->topology, (uint64_t)copies->count << 2 | copies->flips << 1 | copies->blends, NULL};
    for (uint32_t i = 0, total = DG__BUFFER_COUNT(copies->merges); i < total && key.choices == NULL; i++)
        if (copies->merges[i] != i)
            key.choices = copies->merges;
    DG__TRY(dg__layout_find(context->heap, cache, key));
    return dg__scratch_end(&scratch, finish(context, &scratch, *cache, from, copies, made));
}
