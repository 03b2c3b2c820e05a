/*
 * Finds cycles and cuts them. In each strongly connected group, the first link in the graph's order is cut and the
 * group is searched again, until no cycle is left.
 */
#include "graph/graph.h"

/* Each cut searches its group again, so past this many in one tangle, links are cut wholesale. */
enum { MOST_SINGLE_CUTS = 64 };

/* A node in the search, numbered from 1. The node's mark holds that number. */
typedef struct vertex {
    uint32_t node;
    uint32_t group; /* only links inside one group count; 0 once it is known to be on no further cycle */
    uint32_t reached, lowest, cursor, previous;
} vertex;

typedef struct group {
    uint32_t begin, end; /* its range of `members` */
    uint32_t cuts;       /* made in the groups that it came from */
} group;

typedef struct search {
    dg_graph *graph;
    vertex *vertices;
    uint32_t *members, *sorted, *stack;
    group *pending;
    uint32_t pending_count, last_group, cuts;
    uint32_t stack_count, sorted_count, clock;
} search;

/* The vertex at the far end of a link, if the link is uncut and stays in `from`'s group; otherwise 0. */
static uint32_t follow(const search *s, const vertex *from, uint32_t dependent)
{
    if (dependent & DG__LINK_CUT)
        return 0;
    uint32_t to = s->graph->marks[dependent & DG__LINK_NODE];
    return s->vertices[to].group == from->group ? to : 0;
}

/* Pops the component whose first vertex is `root`, and keeps it for cutting if it holds a cycle. */
static void emit_component(search *s, uint32_t root)
{
    uint32_t node = s->vertices[root].node;
    bool cyclic = s->stack[s->stack_count - 1] != root || dg__has_uncut_link(s->graph, node, node);
    uint32_t begin = s->sorted_count, number = cyclic ? ++s->last_group : 0, member;
    do {
        member = s->stack[--s->stack_count];
        s->sorted[s->sorted_count++] = member;
        s->vertices[member].group = number;
        if (cyclic)
            s->graph->nodes[s->vertices[member].node].flags |= DG__NODE_ON_CYCLE;
    } while (member != root);
    if (cyclic)
        s->pending[s->pending_count++] = (group){begin, s->sorted_count, s->cuts};
}

static void enter(search *s, uint32_t at, uint32_t from)
{
    vertex *v = &s->vertices[at];
    v->reached = v->lowest = ++s->clock;
    v->cursor = 0;
    v->previous = from;
    s->stack[s->stack_count++] = at;
}

/* Tarjan's algorithm without recursion. A finished component leaves the group, which stands in for "off the stack". */
static void search_from(search *s, uint32_t at)
{
    enter(s, at, 0);
    while (at != 0) {
        vertex *v = &s->vertices[at];
        const dg__node *node = &s->graph->nodes[v->node];
        if (v->cursor == node->dependent_count) {
            if (v->lowest == v->reached)
                emit_component(s, at);
            at = v->previous;
            s->vertices[at].lowest = DG__MIN(s->vertices[at].lowest, v->lowest);
            continue;
        }
        uint32_t next = follow(s, v, dg__node_dependents(node)[v->cursor++]);
        if (next != 0 && s->vertices[next].reached == 0) {
            enter(s, next, at);
            at = next;
        } else if (next != 0) {
            v->lowest = DG__MIN(v->lowest, s->vertices[next].reached);
        }
    }
}

static void forget_reached(search *s, group range)
{
    for (uint32_t i = range.begin; i < range.end; i++)
        s->vertices[s->members[i]].reached = 0;
}

static void split_into_components(search *s, group range)
{
    forget_reached(s, range);
    s->clock = 0;
    s->sorted_count = range.begin;
    for (uint32_t i = range.begin; i < range.end; i++)
        if (s->vertices[s->members[i]].reached == 0)
            search_from(s, s->members[i]);
    memcpy(s->members + range.begin, s->sorted + range.begin, (range.end - range.begin) * sizeof *s->members);
}

static int compare_nodes(const dg_graph *graph, uint32_t a, uint32_t b)
{
    int order = graph->order == NULL || a == b ? 0 : graph->order(graph->user, a, b);
    if (order != 0)
        return order;
    const dg__node *x = &graph->nodes[a], *y = &graph->nodes[b];
    if (x->kind != y->kind)
        return x->kind < y->kind ? -1 : 1;
    if (x->slot != y->slot)
        return x->slot < y->slot ? -1 : 1;
    return (a > b) - (a < b);
}

typedef struct candidate {
    uint32_t input, reader, place;
    bool firm;
} candidate;

static bool comes_first(const dg_graph *graph, candidate a, candidate b)
{
    if (a.firm != b.firm)
        return b.firm;
    int order = compare_nodes(graph, a.reader, b.reader);
    return (order != 0 ? order : compare_nodes(graph, a.input, b.input)) < 0;
}

/* Calls `visit` with each uncut link inside the group. */
static void visit_links(const search *s, group range, void (*visit)(dg_graph *, candidate, candidate *),
                        candidate *best)
{
    for (uint32_t i = range.begin; i < range.end; i++) {
        const vertex *v = &s->vertices[s->members[i]];
        const dg__node *node = &s->graph->nodes[v->node];
        const uint32_t *dependents = dg__node_dependents(node);
        for (uint32_t k = 0; k < node->dependent_count; k++) {
            candidate link = {.input = v->node, .reader = dependents[k] & DG__LINK_NODE};
            if (follow(s, v, dependents[k]) == 0 ||
                !dg__node_find_input(s->graph, link.input, link.reader, &link.place))
                continue;
            link.firm = dg__node_inputs(s->graph, link.reader)[link.place].node & DG__LINK_FIRM;
            visit(s->graph, link, best);
        }
    }
}

static void keep_first(dg_graph *graph, candidate link, candidate *best)
{
    if (best->reader == 0 || comes_first(graph, link, *best))
        *best = link;
}

/* Firm links go only once no others are left, and then just those that lead back in the order, as every cycle has. */
static void cut_alike(dg_graph *graph, candidate link, candidate *best)
{
    if (!link.firm || (best->firm && compare_nodes(graph, link.reader, link.input) <= 0))
        dg__link_set_cut(graph, link.reader, link.place, true);
}

/* Records the shortest way from the link's reader round to its input. */
static dg_status record_path(search *s, group range, candidate link)
{
    dg_graph *graph = s->graph;
    uint32_t start = graph->marks[link.reader], goal = graph->marks[link.input], queued = 1;
    forget_reached(s, range);
    s->stack[0] = start;
    s->vertices[start].reached = 1;
    for (uint32_t i = 0; i < queued && s->stack[i] != goal; i++) {
        const vertex *v = &s->vertices[s->stack[i]];
        const dg__node *node = &graph->nodes[v->node];
        for (uint32_t k = 0; k < node->dependent_count; k++) {
            uint32_t next = follow(s, v, dg__node_dependents(node)[k]);
            vertex *to = &s->vertices[next];
            if (next != 0 && to->reached == 0) {
                to->reached = v->reached + 1;
                to->previous = s->stack[i];
                s->stack[queued++] = next;
            } else if (next != 0 && to->reached == v->reached + 1 &&
                       compare_nodes(graph, v->node, s->vertices[to->previous].node) < 0) {
                /* Of ways that are equally short, the order of links must not pick one. */
                to->previous = s->stack[i];
            }
        }
    }

    uint32_t length = s->vertices[goal].reached;
    DG__TRY(DG__RESERVE(graph->heap, graph->cycles, graph->cycle_count + 1));
    dg_node *path = dg__buffer_new(graph->heap, length * sizeof *path);
    if (path == NULL)
        return DG_ENOMEM;
    for (uint32_t at = goal; length-- > 0; at = s->vertices[at].previous)
        path[length] = dg__node_handle(graph, s->vertices[at].node);
    graph->cycles[graph->cycle_count++] = path;
    graph->cycle_revision++;
    return DG_OK;
}

dg_status dg__graph_cut_cycles(dg_graph *graph, const uint32_t *nodes, uint32_t count)
{
    size_t places = (size_t)count + 1;
    void *memory =
        dg__buffer_new_record(graph->heap, places * (sizeof(vertex) + sizeof(group) + 3 * sizeof count), NULL);
    if (memory == NULL)
        return DG_ENOMEM;
    search s = {.graph = graph, .vertices = memory, .last_group = 1};
    s.pending = (group *)(s.vertices + places);
    s.members = (uint32_t *)(s.pending + places);
    s.sorted = s.members + places;
    s.stack = s.sorted + places;
    for (uint32_t i = 0; i < count; i++) {
        s.vertices[i + 1] = (vertex){.node = nodes[i], .group = 1};
        s.members[i] = graph->marks[nodes[i]] = i + 1;
    }

    dg_status status = DG_OK;
    split_into_components(&s, (group){0, count, 0});
    while (s.pending_count != 0 && status == DG_OK) {
        group range = s.pending[--s.pending_count];
        candidate link = {0};
        visit_links(&s, range, keep_first, &link);
        status = record_path(&s, range, link);
        dg__link_set_cut(graph, link.reader, link.place, true);
        if (range.cuts >= MOST_SINGLE_CUTS)
            visit_links(&s, range, cut_alike, &link);
        s.cuts = range.cuts + 1;
        split_into_components(&s, range);
    }
    dg__buffer_release(memory);
    return status;
}

void dg__graph_forget_gathered_cycles(dg_graph *graph)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < graph->cycle_count; i++) {
        dg_node reader = graph->cycles[i][0];
        if (dg__node_is_live(graph, reader) && !(graph->nodes[reader.index].flags & DG__NODE_GATHERED))
            graph->cycles[kept++] = graph->cycles[i];
        else
            dg__buffer_release(graph->cycles[i]);
    }
    graph->cycle_count = kept;
    graph->lost_cycle_node = false;
    graph->cycle_revision++;
}

void dg__graph_reconsider_cycles(dg_graph *graph)
{
    for (uint32_t i = 0; i < graph->cycle_count; i++)
        if (dg__node_is_live(graph, graph->cycles[i][0]))
            dg__node_relevel(graph, graph->cycles[i][0].index);
}

uint32_t dg_graph_cycle_count(const dg_graph *graph)
{
    return graph == NULL ? 0 : graph->cycle_count;
}

dg_status dg_graph_cycle(const dg_graph *graph, uint32_t index, const dg_node **nodes, uint32_t *count)
{
    if (graph == NULL || nodes == NULL || count == NULL)
        return DG_EINVAL;
    if (index >= graph->cycle_count)
        return DG_ERANGE;
    *nodes = graph->cycles[index];
    *count = DG__BUFFER_COUNT(*nodes);
    return DG_OK;
}
