/* The generic graph alone: layers of sums. */
#include "workload.h"

#include "base/common.h"

#include <math.h>
#include <stdlib.h>

enum { LAYERS = 100 };

typedef struct dag {
    uint32_t width;
    float height;
    uint32_t extra_link; /* the slot of the node that has one, or 0 */
    dg_node *nodes;
    uint32_t *second_inputs; /* the first is the node right below */
    double values[];
} dag;

static void store(dag *self, const dg_batch *batch, uint32_t place, double value)
{
    batch->changed[place] = self->values[batch->slots[place]] != value;
    self->values[batch->slots[place]] = value;
}

static dg_status run_sources(void *user, const dg_batch *batch)
{
    dag *self = user;
    for (uint32_t i = 0; i < batch->count; i++)
        store(self, batch, i, (double)self->height * (batch->slots[i] + 1));
    return DG_OK;
}

static dg_status run_sums(void *user, const dg_batch *batch)
{
    dag *self = user;
    const dg_batch held = *batch;
    const uint32_t *second_inputs = self->second_inputs, width = self->width;
    for (uint32_t i = 0; i < held.count; i++)
        store(self, &held, i, self->values[held.slots[i] - width] + self->values[second_inputs[held.slots[i]]]);
    return DG_OK;
}

static dg_status build(bench *self)
{
    uint32_t width = DG__MAX(self->size / LAYERS, 1U), count = width * LAYERS;
    dag *made = self->data = calloc(1, sizeof *made + count * (sizeof(double) + sizeof(dg_node) + sizeof(uint32_t)));
    if (made == NULL)
        return DG_ENOMEM;
    made->width = width;
    self->lasting_frames = 1;
    made->nodes = (dg_node *)(made->values + count);
    made->second_inputs = (uint32_t *)(made->nodes + count);

    dg_kind source, sum;
    dg_kind_info info = {.size = sizeof info, .name = "source", .kernel = run_sources, .user = made};
    DG__TRY(dg_graph_create(&(dg_graph_options){sizeof(dg_graph_options), self->given->workers, NULL}, &self->graph));
    DG__TRY(dg_graph_add_kind(self->graph, &info, &source));
    info.name = "sum";
    info.kernel = run_sums;
    DG__TRY(dg_graph_add_kind(self->graph, &info, &sum));
    for (uint32_t slot = 0; slot < count; slot++) {
        DG__TRY(dg_node_create(self->graph, slot < width ? source : sum, slot, &made->nodes[slot]));
        if (slot < width)
            continue;
        uint32_t first = slot - width, column = slot % width;
        uint32_t second = made->second_inputs[slot] = first - column + (uint32_t)((7 * (uint64_t)column + 1) % width);
        DG__TRY(dg_node_link(self->graph, made->nodes[first], made->nodes[slot]));
        if (second != first)
            DG__TRY(dg_node_link(self->graph, made->nodes[second], made->nodes[slot]));
    }
    return DG_OK;
}

/* From two layers below, so that it is a link of its own and changes no sum. */
static dg_status move_extra_link(const bench *self, int64_t frame)
{
    dag *layers = self->data;
    uint32_t reach = 2 * layers->width, old = layers->extra_link;
    uint32_t slot = layers->extra_link = reach + (uint32_t)(frame * 7919 % DG__MAX(layers->width * (LAYERS - 2), 1U));
    if (old != 0)
        DG__TRY(dg_node_unlink(self->graph, layers->nodes[old - reach], layers->nodes[old]));
    return dg_node_link(self->graph, layers->nodes[slot - reach], layers->nodes[slot]);
}

static dg_status edit(bench *self, int64_t frame)
{
    dag *layers = self->data;
    layers->height = frame_value(frame);
    for (uint32_t i = 0; i < layers->width; i++)
        DG__TRY(dg_node_tag(self->graph, layers->nodes[i]));
    return move_extra_link(self, frame);
}

static double checksum(const bench *self, const dg_snapshot *snapshot)
{
    (void)snapshot;
    const dag *layers = self->data;
    return ldexp(layers->values[(size_t)(LAYERS - 1) * layers->width] * 1000, 1 - LAYERS);
}

const workload dag_workload = {.name = "dag",
                               .default_size = 100000,
                               .smallest_size = LAYERS,
                               .has_no_passenger = true,
                               .build = build,
                               .edit = edit,
                               .checksum = checksum};
