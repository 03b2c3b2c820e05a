/* Two graphs get the same random edits. One has islands, which must change neither results nor which nodes run. */
#include "graph/islands.h"
#include "support.h"

/* The last group is no island. */
enum { GROUPS = 7, GROUP = 300, NODES = GROUPS * GROUP, KINDS = 3, FRAMES = 80 };

typedef struct network {
    dg_graph *graph;
    dg_kind kinds[KINDS];
    dg_node nodes[NODES];
    uint32_t own[NODES], values[NODES], runs[NODES];
    uint32_t failing; /* a slot, from 1 */
} network;

static dg_status add_up(void *user, const dg_batch *batch)
{
    network *n = user;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t slot = batch->slots[i], node = n->nodes[slot].index, sum = n->own[slot];
        if (slot + 1 == n->failing)
            return DG_ENOMEM;
        for (uint32_t k = 0; k < n->graph->wiring[node].input_count; k++) {
            uint32_t link = dg__node_inputs(n->graph, node)[k].node;
            sum += link & DG__LINK_CUT ? 0 : n->values[n->graph->nodes[link & DG__LINK_NODE].slot];
        }
        batch->changed[i] = n->values[slot] != sum % 13;
        n->values[slot] = sum % 13;
        n->runs[slot]++;
    }
    return DG_OK;
}

static bool belongs(void *user, uint32_t seed, uint32_t node)
{
    const dg__node *nodes = ((network *)user)->graph->nodes;
    return nodes[seed].slot / GROUP == nodes[node].slot / GROUP;
}

static uint32_t islands_that_ran(const network *n)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < NODES - GROUP; slot += GROUP)
        count += n->graph->island_of[n->nodes[slot].index]->last_run > 1;
    return count;
}

/* Mostly from an earlier node of its group; now and then from anywhere, which may close a cycle. */
static void link_randomly(network *n, uint32_t slot, uint64_t *state)
{
    uint32_t place = slot % GROUP, input = slot - place + random_below(state, place + 1);
    if (random_below(state, 300) == 0)
        input = random_below(state, NODES);
    if (input != slot && dg_node_unlink(n->graph, n->nodes[input], n->nodes[slot]) != DG_OK)
        OK(dg_node_link(n->graph, n->nodes[input], n->nodes[slot]));
}

static void create(network *n, uint32_t slot, bool has_islands)
{
    OK(dg_node_create(n->graph, n->kinds[slot % 31 == 30 && slot % GROUP < 40 ? 2 : slot % 2], slot, &n->nodes[slot]));
    if (has_islands && slot % GROUP == 0 && slot < NODES - GROUP)
        OK(dg__island_create(n->graph, n->nodes[slot].index, belongs, n));
}

static void build(network *n, uint32_t workers, bool has_islands, uint64_t state)
{
    memset(n, 0, sizeof *n);
    OK(dg_graph_create(&(dg_graph_options){.workers = workers}, &n->graph));
    for (uint32_t i = 0; i < KINDS; i++)
        OK(dg_graph_add_kind(
            n->graph,
            &(dg_kind_info){.flags = i == 2 ? DG_KIND_SERIAL : 0, .kernel = add_up, .user = n, .cost_ns = 1 + 900 * i},
            &n->kinds[i]));
    for (uint32_t slot = 0; slot < NODES; slot++)
        create(n, slot, has_islands);
    for (uint32_t i = 0; i < 2 * NODES; i++)
        link_randomly(n, i / 2, &state);
}

static void edit_network(network *n, bool has_islands, uint64_t state)
{
    for (uint32_t edits = random_below(&state, 60); edits > 0; edits--) {
        uint32_t choice = random_below(&state, 40), slot = random_below(&state, NODES);
        if (choice % 2 != 0)
            slot -= slot % GROUP;
        if (choice < 2) {
            OK(dg_node_destroy(n->graph, n->nodes[slot]));
            create(n, slot, has_islands);
            for (uint32_t i = 1; i < 12; i++)
                link_randomly(n, (slot + i) % NODES, &state);
        } else if (choice == 2) {
            link_randomly(n, slot, &state);
        } else if (choice == 4 || choice == 6) {
            OK(dg_node_set_wanted(n->graph, n->nodes[slot], choice == 4));
        } else {
            n->own[slot] = random_below(&state, 13);
            OK(dg_node_tag(n->graph, n->nodes[slot]));
        }
    }
}

static void compare(uint32_t seed)
{
    static network plain, split;
    build(&plain, 1, false, seed);
    build(&split, 1 + seed % 3, true, seed);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        bool fails = frame % 8 == 5;
        edit_network(&plain, false, seed * FRAMES + frame);
        edit_network(&split, true, seed * FRAMES + frame);
        if (fails) {
            uint32_t slot = frame * 7919 % NODES;
            split.failing = slot + 1;
            OK(dg_node_set_wanted(plain.graph, plain.nodes[slot], true));
            OK(dg_node_set_wanted(split.graph, split.nodes[slot], true));
            OK(dg_node_tag(split.graph, split.nodes[slot]));
            GIVES(DG_ENOMEM, dg_graph_evaluate(split.graph));
            split.failing = 0;
        }
        OK(dg_graph_evaluate(plain.graph));
        OK(dg_graph_evaluate(split.graph));
        cr_assert_eq(memcmp(plain.values, split.values, sizeof plain.values), 0, "seed %u, frame %u", seed, frame);
        cr_assert(fails || memcmp(plain.runs, split.runs, sizeof plain.runs) == 0, "seed %u, frame %u", seed, frame);
        memset(plain.runs, 0, sizeof plain.runs);
        memset(split.runs, 0, sizeof split.runs);
    }
    cr_assert_gt(islands_that_ran(&split), 0);
    dg_graph_destroy(plain.graph);
    dg_graph_destroy(split.graph);
}

Test(islands, change_neither_results_nor_which_nodes_run)
{
    for (uint32_t seed = 1; seed <= 6; seed++)
        compare(seed);
}
