/* The graph as Graphviz DOT. */
#include "profile/output.h"
#include "profile/profiler.h"
#include "profile/selection.h"

static void write_node(dg__text *text, const dg_scene *scene, uint32_t node, bool is_chosen)
{
    const dg_graph *graph = scene->eval->graph;
    const dg__sample *run = dg__last_run(dg__profiler_of(scene), node);
    uint16_t flags = graph->nodes[node].flags;
    dg__text_add(text, "  n%u [label=\"", node);
    dg__add_escaped_node(text, DG__DOT, "", scene->eval, node, "");
    dg__add_escaped(text, DG__DOT, "\\n", dg__kind_name(graph, graph->nodes[node].kind), "");
    if (run != NULL)
        dg__text_add(text, ", ran%s\", style=filled, fillcolor=%s", run->stamp & 1 ? "" : ", unchanged",
                     run->stamp & 1 ? "gold" : "lightyellow");
    else
        dg__text_add(text, "%s", flags & DG__NODE_ASLEEP ? ", hidden\", style=dashed, fontcolor=gray40" : "\"");
    dg__text_add(text, "%s%s];\n", flags & DG__NODE_ON_CYCLE ? ", color=red, penwidth=2" : "",
                 is_chosen ? ", peripheries=2" : "");
}

static void write_inputs(dg__text *text, const dg_scene *scene, const dg__selection *shown, uint32_t node)
{
    const dg_graph *graph = scene->eval->graph;
    const dg__profiler *profiler = dg__profiler_of(scene);
    const dg__input *inputs = dg__node_inputs(graph, node);
    for (uint32_t i = 0; i < graph->wiring[node].input_count; i++) {
        uint32_t input = inputs[i].node & DG__LINK_NODE;
        bool woke = graph->nodes[node].cause == input && dg__last_run(profiler, node) != NULL &&
                    dg__last_run(profiler, input) != NULL;
        const char *style = woke ? " [penwidth=2.5]" : "";
        if (inputs[i].node & DG__LINK_CUT)
            style = " [color=red, fontcolor=red, style=dashed, constraint=false, label=\"cycle: left out\"]";
        if (shown->has[input])
            dg__text_add(text, "  n%u -> n%u%s;\n", input, node, style);
    }
}

/* Upstream and downstream are walked separately, so that nodes which merely share an input stay out. */
static dg_status select_near(dg__selection *shown, uint32_t depth)
{
    dg__selection upstream;
    dg_status status = dg__selection_init(&upstream, shown->eval);
    for (uint32_t i = 0; status == DG_OK && i < shown->count; i++)
        dg__select(&upstream, shown->nodes[i]);
    dg__select_around(&upstream, DG__UPSTREAM | DG__ACROSS_CUTS, depth);
    dg__select_around(shown, DG__DOWNSTREAM | DG__ACROSS_CUTS, depth);
    for (uint32_t i = 0; i < upstream.count; i++)
        dg__select(shown, upstream.nodes[i]);
    dg__selection_free(&upstream);
    return status;
}

static dg_status write_graph(dg__text *text, const dg_scene *scene, dg__selection *shown, const dg__target *target,
                             uint32_t depth)
{
    const dg_graph *graph = scene->eval->graph;
    DG__TRY(dg__selection_init(shown, scene->eval));
    if (target != NULL)
        dg__select_target(shown, target);
    uint32_t chosen = shown->count;
    DG__TRY(select_near(shown, depth));
    for (uint32_t node = 1; target == NULL && node < graph->used; node++)
        dg__select(shown, graph->nodes[node].kind != 0 ? node : 0);

    dg__text_add(text, "digraph depsgraph {\n  node [shape=box, fontname=\"sans-serif\", fontsize=10];\n"
                       "  edge [fontname=\"sans-serif\", fontsize=10];\n");
    for (uint32_t i = 0; i < shown->count; i++)
        write_node(text, scene, shown->nodes[i], i < chosen);
    for (uint32_t i = 0; i < shown->count; i++)
        write_inputs(text, scene, shown, shown->nodes[i]);
    dg__text_add(text, "}\n");
    return DG_OK;
}

dg_status dg_scene_write_dot(dg_scene *scene, const char *path, uint32_t depth, dg_text_function write, void *user)
{
    dg__target target;
    DG__REQUIRE(scene, write);
    DG__TRY(dg__profile_wait(scene, false));
    if (path != NULL)
        DG__TRY(dg__find_target(scene, path, &target));
    dg__text text = {.heap = scene->heap};
    dg__selection shown;
    dg_status status = write_graph(&text, scene, &shown, path != NULL ? &target : NULL, depth);
    dg__selection_free(&shown);
    return dg__deliver_text(scene, &text, status, write, user);
}
