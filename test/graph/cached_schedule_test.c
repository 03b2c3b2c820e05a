/* Frames that repeat run without scheduling, and nothing but their speed may show it. */
#include "graph/graph.h"
#include "support.h"

#include <stdlib.h>

enum { ROOTS = 400, FAMILY = 10, NODES = ROOTS * FAMILY + ROOTS / 2 };

/* Families of one root and chains below it, and a last row that sums the ends of two families. */
typedef struct forest {
    dg_graph *graph;
    dg_node nodes[NODES];
    uint32_t inputs[NODES][2], own[NODES], values[NODES], runs[NODES];
    bool is_stuck[NODES]; /* its value stays */
    uint32_t failing;     /* a slot whose batch fails; 0 for none */
    counter memory;
} forest;

static const uint32_t NONE = UINT32_MAX;

static dg_status run_forest(void *user, const dg_batch *batch)
{
    forest *self = user;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t slot = batch->slots[i], value = self->own[slot];
        if (slot != 0 && slot == self->failing)
            return DG_EIO;
        for (int k = 0; k < 2; k++)
            value += self->inputs[slot][k] != NONE ? self->values[self->inputs[slot][k]] : 0;
        batch->changed[i] = !self->is_stuck[slot] && value != self->values[slot];
        if (batch->changed[i])
            self->values[slot] = value;
        self->runs[slot]++;
    }
    return DG_OK;
}

static forest *plant(uint32_t workers)
{
    forest *self = calloc(1, sizeof *self);
    cr_assert_not_null(self);
    OK(dg_graph_create(&(dg_graph_options){sizeof(dg_graph_options), workers, counting(&self->memory)}, &self->graph));
    dg_kind kinds[2];
    for (uint32_t i = 0; i < 2; i++)
        OK(dg_graph_add_kind(self->graph,
                             &(dg_kind_info){sizeof(dg_kind_info), i * DG_KIND_SERIAL, .kernel = run_forest,
                                             .user = self, .cost_ns = 90},
                             &kinds[i]));
    for (uint32_t slot = 0; slot < NODES; slot++) {
        uint32_t place = slot % FAMILY, sum = slot - ROOTS * FAMILY, *inputs = self->inputs[slot];
        bool is_sum = slot >= ROOTS * FAMILY;
        inputs[0] = is_sum ? 2 * sum * FAMILY + 9 : place == 0 ? NONE : slot - DG__MIN(place, 3U);
        inputs[1] = is_sum ? inputs[0] + FAMILY : NONE;
        OK(dg_node_create(self->graph, kinds[slot % 970 == 0], slot, &self->nodes[slot]));
        for (int k = 0; k < 2 && inputs[k] != NONE; k++)
            OK(dg_node_link(self->graph, self->nodes[inputs[k]], self->nodes[slot]));
    }
    OK(dg_graph_evaluate(self->graph));
    return self;
}

static void fell(forest *self)
{
    dg_graph_destroy(self->graph);
    free(self);
}

static void raise_node(forest *self, uint32_t slot)
{
    self->own[slot]++;
    OK(dg_node_tag(self->graph, self->nodes[slot]));
}

/* One tagged node lies below another. */
static void raise_roots(forest *self, uint32_t but)
{
    for (uint32_t root = 0; root < ROOTS; root++)
        if (root != but)
            raise_node(self, root * FAMILY);
    raise_node(self, 4);
}

static bool has_cached_schedule(const forest *self)
{
    return self->graph->cached_schedule.state == DG__CACHED_SCHEDULE_LEARNT;
}

static void disturb(forest *self, uint32_t what, uint32_t slot)
{
    uint32_t leaf = slot % (ROOTS * FAMILY) / FAMILY * FAMILY + 8;
    if (what == 0)
        self->is_stuck[slot] ^= true;
    if (what == 1)
        raise_node(self, slot);
    if (what == 2)
        OK(dg_node_pull(self->graph, self->nodes[slot]));
    if (what == 3)
        OK(dg_node_set_wanted(self->graph, self->nodes[ROOTS * FAMILY + slot % 4], slot % 3 == 0));
    if (what == 4 && self->inputs[leaf][0] != NONE) {
        OK(dg_node_unlink(self->graph, self->nodes[self->inputs[leaf][0]], self->nodes[leaf]));
        self->inputs[leaf][0] = NONE;
    }
    raise_roots(self, what >= 5 && what != NONE ? slot % ROOTS : NONE);
    /* As many as ever are tagged, but not the same. */
    if (what == 6)
        raise_node(self, leaf);
}

Test(cached_schedule, runs_just_what_scheduling_would)
{
    for (uint32_t workers = 1; workers <= 4; workers += 3) {
        forest *quick = plant(workers), *plain = plant(1);
        uint64_t random = workers;
        uint32_t followed = 0;
        for (uint32_t frame = 0; frame < 300; frame++) {
            uint32_t what = frame % 6 == 5 ? random_below(&random, 10) % 7 : NONE, slot = random_below(&random, NODES);
            disturb(quick, what, slot);
            disturb(plain, what, slot);
            followed += has_cached_schedule(quick);
            dg__forget_cached_schedule(plain->graph);
            OK(dg_graph_evaluate(quick->graph));
            OK(dg_graph_evaluate(plain->graph));
            cr_assert_eq(memcmp(quick->values, plain->values, sizeof quick->values), 0, "frame %u", frame);
            cr_assert_eq(memcmp(quick->runs, plain->runs, sizeof quick->runs), 0, "frame %u", frame);
            for (uint32_t node = 1; node <= ROOTS * FAMILY; node++)
                cr_assert_eq(quick->graph->nodes[node].cause, plain->graph->nodes[node].cause);
        }
        cr_assert_gt(followed, 100);
        fell(quick);
        fell(plain);
    }
}

Test(cached_schedule, is_learnt_without_allocating_and_survives_a_failing_kernel)
{
    for (uint32_t workers = 1; workers <= 4; workers += 3) {
        forest *quick = plant(workers), *plain = plant(1);
        size_t calls = quick->memory.calls;
        for (uint32_t failing = 1; failing < NODES; failing += 419) {
            for (int frame = 0; frame < 70 && !has_cached_schedule(quick); frame++) {
                raise_roots(quick, NONE);
                raise_roots(plain, NONE);
                OK(dg_graph_evaluate(quick->graph));
            }
            cr_assert(has_cached_schedule(quick));
            cr_assert(failing != 1 || quick->memory.calls == calls);
            raise_roots(quick, NONE);
            raise_roots(plain, NONE);
            quick->failing = failing;
            GIVES(DG_EIO, dg_graph_evaluate(quick->graph));
            quick->failing = 0;
            OK(dg_graph_evaluate(quick->graph));
            OK(dg_graph_evaluate(plain->graph));
            cr_assert_eq(memcmp(quick->values, plain->values, sizeof quick->values), 0);
        }
        fell(quick);
        fell(plain);
    }
}
