#include "geometry/influences.h"

/* Vertex groups that weigh no more than this together leave a vertex alone, as in Blender. */
static const double least_group_weight = 1e-4;

static void finish_influences(void *data)
{
    const dg__influences *influences = data;
    dg__buffer_release(influences->joints);
    dg__buffer_release(influences->weights);
    dg__buffer_release(influences->block_widths);
    dg__buffer_release(influences->first_boxes);
}

static dg__influences *influences_new(const dg__context *context, uint32_t vertex_count, uint32_t width)
{
    dg__heap *heap = context->heap;
    dg__influences *made = dg__buffer_new_record(heap, sizeof *made, finish_influences);
    size_t places = (size_t)vertex_count * width, blocks = vertex_count / DG__INFLUENCE_BLOCK + 1;
    if (made == NULL)
        return NULL;
    *made = (dg__influences){.version = dg__next_version(context),
                             .vertex_count = vertex_count,
                             .joint_count = 1,
                             .width = width,
                             .joints = dg__buffer_new_record(heap, places * sizeof *made->joints, NULL),
                             .weights = dg__buffer_new_record(heap, places * sizeof *made->weights, NULL),
                             .block_widths = dg__buffer_new_record(heap, blocks * sizeof *made->block_widths, NULL)};
    if (made->joints != NULL && made->weights != NULL && made->block_widths != NULL)
        return made;
    dg__buffer_release(made);
    return NULL;
}

/* Scales a vertex's first `count` weights to sum to `share`, and gives the rest to joint 0. */
static void normalise(dg__influences *influences, uint32_t vertex, uint32_t count, float share, double least)
{
    uint16_t *joints = influences->joints + (size_t)vertex * influences->width;
    float *weights = influences->weights + (size_t)vertex * influences->width;
    uint16_t *block_width = &influences->block_widths[vertex / DG__INFLUENCE_BLOCK];
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += weights[i];
    if (sum <= least || share == 0) {
        memset(joints, 0, count * sizeof *joints);
        memset(weights, 0, count * sizeof *weights);
        count = 0;
        share = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = (float)(weights[i] / sum * share);
        influences->joint_count = DG__MAX(influences->joint_count, joints[i] + 1U);
    }
    if (share < 1)
        weights[count++] = 1 - share;
    *block_width = (uint16_t)DG__MAX(*block_width, count);
}

dg__influences *dg__influences_of_lists(const dg__context *context, uint32_t vertex_count, uint32_t width,
                                        const int32_t *joints, const float *weights)
{
    uint32_t widest = 1;
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        uint32_t count = 0;
        for (size_t i = vertex * width; i < (vertex + 1) * width; i++)
            count += weights[i] > 0;
        widest = DG__MAX(widest, count);
    }
    dg__influences *made = influences_new(context, vertex_count, widest);
    for (size_t vertex = 0; made != NULL && vertex < vertex_count; vertex++) {
        uint32_t count = 0;
        for (size_t i = vertex * width; i < (vertex + 1) * width; i++) {
            if (weights[i] > 0) {
                made->joints[vertex * widest + count] = (uint16_t)(joints[i] + 1);
                made->weights[vertex * widest + count++] = weights[i];
            }
        }
        normalise(made, (uint32_t)vertex, count, 1, 0);
    }
    return made;
}

static float share_of(dg__influence_mask mask, uint32_t vertex)
{
    return mask.weights == NULL ? 1 : mask.is_inverted ? 1 - mask.weights[vertex] : mask.weights[vertex];
}

static uint32_t member_of(const dg__attribute *group, uint32_t index)
{
    return group->indices != NULL ? group->indices[index] : index;
}

dg__influences *dg__influences_of_groups(const dg__context *context, uint32_t vertex_count, uint32_t group_count,
                                         const dg__attribute *const *groups, dg__influence_mask mask)
{
    uint32_t *counts = dg__buffer_new_record(context->heap, vertex_count * sizeof *counts, NULL), widest = 1;
    if (counts == NULL)
        return NULL;
    for (uint32_t group = 0; group < group_count; group++)
        for (uint32_t i = 0; i < groups[group]->stored; i++)
            counts[member_of(groups[group], i)] += ((const float *)groups[group]->values)[i] > 0;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        widest = DG__MAX(widest, counts[vertex] + (share_of(mask, vertex) < 1));
        counts[vertex] = 0;
    }
    dg__influences *made = influences_new(context, vertex_count, widest);
    for (uint32_t group = 0; made != NULL && group < group_count; group++) {
        const float *weights = groups[group]->values;
        for (uint32_t i = 0; i < groups[group]->stored; i++) {
            size_t vertex = member_of(groups[group], i);
            if (weights[i] > 0) {
                made->joints[vertex * widest + counts[vertex]] = (uint16_t)(group + 1);
                made->weights[vertex * widest + counts[vertex]++] = weights[i];
            }
        }
    }
    for (uint32_t vertex = 0; made != NULL && vertex < vertex_count; vertex++)
        normalise(made, vertex, counts[vertex], share_of(mask, vertex), least_group_weight);
    dg__buffer_release(counts);
    return made;
}

/* Splits a vertex's weights along their rows. Returns how many result, and writes them unless `made` is NULL. */
static uint32_t share_out(const dg__influences *whole, const dg__joint_row *rows, size_t vertex, dg_vec3 position,
                          dg__influences *made)
{
    uint32_t count = 0;
    for (size_t i = vertex * whole->width; i < (vertex + 1) * whole->width; i++) {
        const dg__joint_row *row = &rows[whole->joints[i]];
        uint32_t span = 0;
        float share = row->ruler.spans != 0 ? dg__ruler_share(&row->ruler, position, &span) : 0;
        for (uint32_t end = 0; end < 2; end++) {
            float weight = whole->weights[i] * (end == 0 ? 1 - share : share);
            if (weight > 0 && made != NULL) {
                made->joints[vertex * made->width + count] = (uint16_t)(row->first + span + end);
                made->weights[vertex * made->width + count] = weight;
                made->joint_count = DG__MAX(made->joint_count, row->first + span + end + 1);
            }
            count += weight > 0;
        }
    }
    return count;
}

dg__influences *dg__influences_along_rows(const dg__context *context, const dg__influences *whole,
                                          const dg__joint_row *rows, const dg_vec3 *positions)
{
    uint32_t widest = 1;
    for (uint32_t vertex = 0; vertex < whole->vertex_count; vertex++) {
        uint32_t count = share_out(whole, rows, vertex, positions[vertex], NULL);
        widest = DG__MAX(widest, count);
    }
    dg__influences *made = influences_new(context, whole->vertex_count, widest);
    for (uint32_t vertex = 0; made != NULL && vertex < whole->vertex_count; vertex++) {
        uint16_t *block_width = &made->block_widths[vertex / DG__INFLUENCE_BLOCK];
        uint32_t count = share_out(whole, rows, vertex, positions[vertex], made);
        *block_width = (uint16_t)DG__MAX(*block_width, count);
    }
    return made;
}
