/* Chains of the last frame's nodes, for reports: why a node ran, and the critical path. */
#include "profile/output.h"
#include "profile/profiler.h"

enum { HALF = DG__CHAIN_LINES / 2 };

typedef uint32_t (*step_back)(const dg__profiler *self, uint32_t node);

dg_status dg__spell_line(const dg__profiler *self, uint32_t node, dg__line *line)
{
    const dg_graph *graph = self->eval->graph;
    const dg__sample *sample = &self->samples[node];
    dg__text path = {.heap = graph->heap};
    dg__add_node_path(&path, self->eval, node);
    *line = (dg__line){path.data, dg__kind_name(graph, graph->nodes[node].kind), (uint64_t)sample->last_ns,
                       (sample->stamp & 1) != 0};
    return path.failed ? DG_ENOMEM : DG_OK;
}

/* Follows `back` from `last` to fill the chain, and sets `*first` to the node where that ends. */
static dg_status spell_chain(const dg__profiler *self, uint32_t last, step_back back, dg__chain_lines *chain,
                             uint32_t *first)
{
    uint32_t length = 0;
    for (uint32_t node = last; node != 0 && length < self->eval->graph->live; node = back(self, node), length++)
        chain->ns += (uint64_t)self->samples[ *first = node].last_ns;
    chain->count = DG__MIN(length, (uint32_t)DG__CHAIN_LINES);
    chain->skipped = length - chain->count;
    for (uint32_t node = last, place = length; place-- > 0; node = back(self, node))
        if (place < HALF || place >= HALF + chain->skipped)
            DG__TRY(dg__spell_line(self, node, &chain->lines[place < HALF ? place : place - chain->skipped]));
    return DG_OK;
}

static uint32_t waker_of(const dg__profiler *self, uint32_t node)
{
    uint32_t cause = self->eval->graph->nodes[node].cause;
    return dg__last_run(self, cause) != NULL ? cause : 0;
}

dg_status dg__trace_causes(const dg__profiler *self, uint32_t node, dg__chain_lines *chain)
{
    dg__text *origin = &chain->origin;
    origin->heap = self->eval->heap;
    uint32_t first = node;
    DG__TRY(spell_chain(self, node, waker_of, chain, &first));
    uint32_t cause = self->eval->graph->nodes[first].cause;
    const dg__edit *edit = dg__edit_of_cause(self, cause);
    if (edit != NULL)
        dg__add_edit(origin, self->eval, edit);
    else if (dg__is_recent_cause(self, cause))
        dg__text_add(origin, "an edit past the %u that are kept of a frame", self->options.edits);
    else if (cause == DG__CAUSE_CYCLE)
        dg__text_add(origin, "a dependency cycle through it was closed, opened or cut at another link");
    else if (cause == 0)
        dg__text_add(origin, "the application tagged it, or an edit that left every value as it was");
    else
        dg__text_add(origin, "it was out of date from an earlier frame, in which it was hidden or not needed");
    return origin->failed ? DG_ENOMEM : DG_OK;
}

static uint32_t route_before(const dg__profiler *self, uint32_t node)
{
    return self->routes[node].before;
}

dg_status dg__trace_critical_path(dg__profiler *self, dg__chain_lines *chain)
{
    const dg_graph *graph = self->eval->graph;
    uint32_t stamp = dg__frame_stamp(self), last = 0, first;
    for (uint32_t i = 0, count = dg__listed_runs(self); i < count; i++) {
        uint32_t node = self->ran[i];
        if (dg__last_run(self, node) == NULL)
            continue;
        struct dg__route route = {.stamp = stamp};
        const dg__input *inputs = dg__node_inputs(graph, node);
        for (uint32_t place = 0; place < graph->wiring[node].input_count; place++) {
            uint32_t input = inputs[place].node & DG__LINK_NODE;
            if (!(inputs[place].node & DG__LINK_CUT) && self->routes[input].stamp == stamp &&
                self->routes[input].ns >= route.ns)
                route = (struct dg__route){self->routes[input].ns, input, stamp};
        }
        route.ns += (uint64_t)self->samples[node].last_ns;
        self->routes[node] = route;
        if (route.ns >= self->routes[last].ns)
            last = node;
    }
    return spell_chain(self, last, route_before, chain, &first);
}

void dg__chain_release(dg__chain_lines *chain)
{
    for (uint32_t i = 0; i < chain->count; i++)
        dg__buffer_release(chain->lines[i].path);
    dg__buffer_release(chain->origin.data);
}

void dg__print_line(dg__text *text, const char *lead, const dg__line *line)
{
    dg__text_add(text, "  %9.3f ms  ", dg__milliseconds(line->ns));
    dg__add_escaped(text, DG__PLAIN, lead, line->path, "");
    dg__add_escaped(text, DG__PLAIN, " (", line->kind, line->changed ? ")\n" : "), unchanged\n");
}

void dg__print_chain(dg__text *text, const dg__chain_lines *chain)
{
    for (uint32_t i = 0; i < chain->count; i++) {
        if (i == HALF && chain->skipped != 0)
            dg__text_add(text, "%16s-> %u more\n", "", chain->skipped);
        dg__print_line(text, "-> ", &chain->lines[i]);
    }
}
