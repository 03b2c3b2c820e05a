/* The generic graph, through its public calls. */
#include "support.h"

#include <stdlib.h>

enum { MAX_NODES = 20000, MAX_INPUTS = 4 };

/* Each node's value is its own number plus those of its inputs, below a modulus that makes changes die out. */
typedef struct sums {
    dg_graph *graph;
    dg_kind kind;
    uint32_t modulus;
    dg_status verdict;
    dg_node nodes[MAX_NODES];
    uint32_t own[MAX_NODES], values[MAX_NODES], runs[MAX_NODES];
    uint32_t inputs[MAX_NODES][MAX_INPUTS], input_counts[MAX_NODES];
} sums;

static uint32_t compute(const sums *self, uint32_t slot)
{
    uint32_t value = self->own[slot];
    for (uint32_t i = 0; i < self->input_counts[slot]; i++)
        if (!dg_node_link_is_cut(self->graph, self->nodes[self->inputs[slot][i]], self->nodes[slot]))
            value += self->values[self->inputs[slot][i]];
    return value % self->modulus;
}

static dg_status run_sums(void *user, const dg_batch *batch)
{
    sums *self = user;
    for (uint32_t i = 0; i < batch->count && self->verdict == DG_OK; i++) {
        uint32_t slot = batch->slots[i], value = compute(self, slot);
        batch->changed[i] = value != self->values[slot];
        self->values[slot] = value;
        self->runs[slot]++;
    }
    return self->verdict;
}

static sums *open_sums(uint32_t count, const dg_graph_options *options, uint32_t cost_ns)
{
    sums *self = calloc(1, sizeof *self);
    cr_assert_not_null(self);
    self->modulus = 1000003;
    OK(dg_graph_create(options, &self->graph));
    dg_kind_info info = {
        .size = sizeof info, .name = "sum", .kernel = run_sums, .user = self, .destroy = free, .cost_ns = cost_ns};
    dg_status status = dg_graph_add_kind(self->graph, &info, &self->kind);
    for (uint32_t slot = 0; slot < count; slot++) {
        self->own[slot] = 1;
        status |= dg_node_create(self->graph, self->kind, slot, &self->nodes[slot]);
    }
    OK(status);
    return self;
}

static void join(sums *self, uint32_t input, uint32_t reader)
{
    OK(dg_node_link(self->graph, self->nodes[input], self->nodes[reader]));
    self->inputs[reader][self->input_counts[reader]++] = input;
}

static void part(sums *self, uint32_t reader)
{
    OK(dg_node_unlink(self->graph, self->nodes[self->inputs[reader][--self->input_counts[reader]]],
                      self->nodes[reader]));
}

static void set(sums *self, uint32_t slot, uint32_t own)
{
    self->own[slot] = own;
    OK(dg_node_tag(self->graph, self->nodes[slot]));
}

static dg_graph_stats stats_of(const sums *self)
{
    dg_graph_stats stats = {.size = sizeof stats};
    OK(dg_graph_get_stats(self->graph, &stats));
    return stats;
}

static uint64_t evaluate(const sums *self)
{
    OK(dg_graph_evaluate(self->graph));
    return stats_of(self).evaluated;
}

Test(graph, runs_each_reached_node_once_and_stops_where_nothing_changed)
{
    sums *g = open_sums(5, NULL, 0);
    join(g, 0, 1);
    join(g, 0, 2);
    join(g, 1, 3);
    join(g, 2, 3);
    cr_assert_eq(evaluate(g), 5);
    cr_assert_eq(g->values[3], 5);
    cr_assert_eq(evaluate(g), 0);
    set(g, 0, 10);
    cr_assert_eq(evaluate(g), 4);
    cr_assert_eq(g->values[3], 23);
    set(g, 0, 10);
    cr_assert_eq(evaluate(g), 1);

    dg_node cause;
    set(g, 1, 2);
    cr_assert_eq(evaluate(g), 2);
    OK(dg_node_cause(g->graph, g->nodes[3], &cause));
    cr_assert_eq(cause.index, g->nodes[1].index);
    OK(dg_node_cause(g->graph, g->nodes[1], &cause));
    cr_assert_eq(cause.index, 0);
    dg_graph_destroy(g->graph);
}

Test(graph, pulls_one_node_and_leaves_the_rest_for_later)
{
    sums *g = open_sums(4, NULL, 0);
    join(g, 0, 1);
    join(g, 1, 2);
    join(g, 0, 3);
    evaluate(g);
    set(g, 0, 5);
    OK(dg_node_pull(g->graph, g->nodes[1]));
    cr_assert_eq(stats_of(g).evaluated, 2);
    cr_assert_eq(g->values[1], 6);
    cr_assert_eq(g->values[3], 2);
    cr_assert_eq(evaluate(g), 2);
    cr_assert_eq(g->values[2] + g->values[3], 7 + 6);
    dg_graph_destroy(g->graph);
}

Test(graph, lets_unwanted_nodes_sleep_and_catch_up)
{
    sums *g = open_sums(3, NULL, 0);
    join(g, 0, 1);
    join(g, 1, 2);
    OK(dg_node_set_wanted(g->graph, g->nodes[1], false));
    cr_assert_eq(evaluate(g), 3);
    OK(dg_node_set_wanted(g->graph, g->nodes[2], false));
    set(g, 0, 7);
    cr_assert_eq(evaluate(g), 1);
    OK(dg_node_set_wanted(g->graph, g->nodes[2], true));
    cr_assert_eq(evaluate(g), 2);
    cr_assert_eq(g->values[2], 9);
    dg_graph_destroy(g->graph);
}

Test(graph, names_a_whole_cycle_and_cuts_it_whatever_the_order_of_links)
{
    for (uint32_t start = 0; start < 3; start++) {
        sums *g = open_sums(4, NULL, 0);
        const dg_node *path;
        uint32_t length;
        join(g, 2, 3);
        for (uint32_t i = start; i < start + 3; i++) {
            join(g, i % 3, (i + 1) % 3);
            evaluate(g);
        }
        cr_assert_eq(dg_graph_cycle_count(g->graph), 1);
        OK(dg_graph_cycle(g->graph, 0, &path, &length));
        cr_assert_eq(length, 3);
        for (uint32_t i = 0; i < 3; i++)
            cr_assert_eq(path[i].index, g->nodes[i].index);
        cr_assert(dg_node_link_is_cut(g->graph, g->nodes[2], g->nodes[0]));
        cr_assert_eq(g->values[3], 4);
        GIVES(DG_ERANGE, dg_graph_cycle(g->graph, 1, &path, &length));

        part(g, 1);
        evaluate(g);
        cr_assert_eq(dg_graph_cycle_count(g->graph), 0);
        cr_assert_eq(g->values[0], 3);
        dg_graph_destroy(g->graph);
    }
}

Test(graph, names_only_the_first_cycles_of_a_large_tangle_and_recovers_from_it)
{
    enum { COUNT = 5000 };
    sums *ways[2];
    for (uint32_t way = 0; way < 2; way++) {
        sums *g = ways[way] = open_sums(COUNT, NULL, 0);
        for (uint32_t i = 1; i < COUNT; i++)
            join(g, i - 1, i);
        for (uint32_t i = 1; i < COUNT; i++)
            join(g, way == 0 ? i : COUNT - i, (way == 0 ? i : COUNT - i) - 1);
        cr_assert_eq(evaluate(g), COUNT);
        cr_assert_eq(dg_graph_cycle_count(g->graph), 65);
    }
    cr_assert_eq(memcmp(ways[0]->values, ways[1]->values, sizeof ways[0]->values), 0);
    for (uint32_t i = 0; i < COUNT - 1; i++)
        part(ways[0], i);
    evaluate(ways[0]);
    cr_assert_eq(dg_graph_cycle_count(ways[0]->graph), 0);
    cr_assert_eq(ways[0]->values[COUNT - 1], COUNT);
    dg_graph_destroy(ways[0]->graph);
    dg_graph_destroy(ways[1]->graph);
}

Test(graph, refuses_stale_handles_and_repeated_links)
{
    sums *g = open_sums(2, NULL, 0);
    dg_node newcomer, old = g->nodes[0];
    join(g, 0, 1);
    GIVES(DG_EEXIST, dg_node_link(g->graph, old, g->nodes[1]));
    GIVES(DG_ENOTFOUND, dg_node_unlink(g->graph, g->nodes[1], old));
    OK(dg_node_destroy(g->graph, old));
    OK(dg_node_create(g->graph, g->kind, 0, &newcomer));
    cr_assert_eq(newcomer.index, old.index);
    GIVES(DG_ESTALE, dg_node_tag(g->graph, old));
    GIVES(DG_ESTALE, dg_node_destroy(g->graph, (dg_node){0, 0}));
    GIVES(DG_EINVAL, dg_node_create(g->graph, (dg_kind){9}, 0, &newcomer));
    cr_assert_eq(stats_of(g).links, 0);
    dg_graph_destroy(g->graph);
}

Test(graph, runs_again_what_a_failed_kernel_left)
{
    sums *g = open_sums(3, NULL, 0);
    join(g, 0, 1);
    join(g, 1, 2);
    g->verdict = DG_EIO;
    GIVES(DG_EIO, dg_graph_evaluate(g->graph));
    g->verdict = DG_OK;
    cr_assert_eq(evaluate(g), 3);
    cr_assert_eq(g->values[2], 3);
    dg_graph_destroy(g->graph);
}

Test(graph, reserves_and_trims_through_the_allocator)
{
    counter count = {0};
    sums *g = open_sums(0, &(dg_graph_options){.allocator = counting(&count)}, 0);
    OK(dg_graph_reserve(g->graph, 5000));
    size_t calls = count.calls, reserved = count.bytes;
    for (uint32_t slot = 0; slot < 5000; slot++)
        OK(dg_node_create(g->graph, g->kind, slot, &g->nodes[slot]));
    cr_assert_eq(count.calls, calls);
    cr_assert_eq(stats_of(g).bytes, count.bytes);
    for (uint32_t slot = 1; slot < 5000; slot++)
        OK(dg_node_destroy(g->graph, g->nodes[slot]));
    OK(dg_graph_trim(g->graph));
    cr_assert_lt(count.bytes, reserved / 10);
    dg_node again;
    OK(dg_node_create(g->graph, g->kind, 1, &again));
    GIVES(DG_ESTALE, dg_node_tag(g->graph, g->nodes[1]));
    cr_assert_eq(evaluate(g), 2);
    dg_graph_destroy(g->graph);
    cr_assert_eq(count.bytes, 0);
}

static void rewire_randomly(sums *g, uint32_t count, bool may_loop, uint64_t *state)
{
    uint32_t reader = 1 + random_below(state, count - 1), input = random_below(state, may_loop ? count : reader);
    bool is_new = g->input_counts[reader] < MAX_INPUTS;
    for (uint32_t i = 0; i < g->input_counts[reader]; i++)
        is_new &= g->inputs[reader][i] != input;
    if (is_new && random_below(state, 5) < 3)
        join(g, input, reader);
    else if (g->input_counts[reader] != 0)
        part(g, reader);
    set(g, random_below(state, count), random_below(state, 100));
}

Test(graph, large_frames_give_the_same_on_any_number_of_workers)
{
    for (uint32_t workers = 1; workers <= 8; workers++) {
        sums *g = open_sums(MAX_NODES, &(dg_graph_options){.workers = workers}, workers % 2 ? 50 : 400);
        uint64_t state = 7;
        g->modulus = 5;
        for (int frame = 0; frame < 4; frame++) {
            for (int i = 0; i < MAX_NODES; i++)
                rewire_randomly(g, MAX_NODES, false, &state);
            memset(g->runs, 0, sizeof g->runs);
            evaluate(g);
            uint32_t wrong = 0;
            for (uint32_t slot = 0; slot < MAX_NODES; slot++)
                wrong += g->values[slot] != compute(g, slot) || g->runs[slot] > 1;
            cr_assert_eq(wrong, 0, "%u workers", workers);
        }
        dg_graph_destroy(g->graph);
    }
}

Test(graph, forgets_a_cycle_that_was_destroyed_before_a_trim)
{
    sums *g = open_sums(2, NULL, 0);
    join(g, 0, 1);
    join(g, 1, 0);
    evaluate(g);
    OK(dg_node_destroy(g->graph, g->nodes[0]));
    OK(dg_node_destroy(g->graph, g->nodes[1]));
    OK(dg_graph_trim(g->graph));
    evaluate(g);
    cr_assert_eq(dg_graph_cycle_count(g->graph), 0);
    dg_graph_destroy(g->graph);
}

Test(graph, workers_leave_no_node_of_a_level_out)
{
    for (uint32_t cost_ns = 100; cost_ns < 40000; cost_ns *= 3) {
        sums *g = open_sums(1001, &(dg_graph_options){.workers = 2}, cost_ns);
        cr_assert_eq(evaluate(g), 1001, "at %u ns a node", cost_ns);
        dg_graph_destroy(g->graph);
    }
}

Test(graph, random_cycles_are_cut_as_in_a_fresh_graph)
{
    enum { COUNT = 24 };
    sums *g = open_sums(COUNT, NULL, 0);
    uint64_t state = 1;
    uint32_t most_cycles = 0;
    for (int frame = 0; frame < 400; frame++) {
        rewire_randomly(g, COUNT, true, &state);
        if (frame % 3 == 0)
            OK(dg_node_pull(g->graph, g->nodes[random_below(&state, COUNT)]));
        evaluate(g);
        sums *fresh = open_sums(COUNT, NULL, 0);
        memcpy(fresh->own, g->own, COUNT * sizeof *g->own);
        for (uint32_t slot = COUNT; slot-- > 0;)
            for (uint32_t i = 0; i < g->input_counts[slot]; i++)
                join(fresh, g->inputs[slot][i], slot);
        evaluate(fresh);
        cr_assert_eq(memcmp(fresh->values, g->values, COUNT * sizeof *g->values), 0, "frame %d", frame);
        cr_assert_eq(dg_graph_cycle_count(fresh->graph), dg_graph_cycle_count(g->graph));
        most_cycles += dg_graph_cycle_count(g->graph) > most_cycles;
        dg_graph_destroy(fresh->graph);
    }
    cr_assert_geq(most_cycles, 2);
    dg_graph_destroy(g->graph);
}
