/* Why a node ran, or did not. */
#include "profile/output.h"
#include "profile/profiler.h"
#include "profile/selection.h"

#include <inttypes.h>

static dg_status print_causes(dg__text *text, const dg__profiler *self, uint32_t node)
{
    dg__chain_lines chain = {0};
    dg_status status = dg__trace_causes(self, node, &chain);
    if (status == DG_OK) {
        dg__text_add(text, "%16s", "");
        dg__add_escaped(text, DG__PLAIN, "", dg__text_string(&chain.origin), "\n");
        dg__print_chain(text, &chain);
    }
    dg__chain_release(&chain);
    return status;
}

/* The nearest node upstream that ran, or 0. It changed nothing, or the ones after it would have run too. */
static dg_status find_cut_off(const dg__profiler *self, uint32_t node, uint32_t *found)
{
    dg__selection upstream;
    dg_status status = dg__selection_init(&upstream, self->eval);
    *found = 0;
    if (status == DG_OK)
        dg__select(&upstream, node);
    for (uint32_t i = 0; i < upstream.count && *found == 0; i++)
        if (dg__last_run(self, upstream.nodes[i]) != NULL)
            *found = upstream.nodes[i];
        else
            dg__select_neighbours(&upstream, upstream.nodes[i], DG__UPSTREAM);
    dg__selection_free(&upstream);
    return status;
}

static dg_status explain_rest(dg__text *text, const dg__profiler *self, uint32_t node)
{
    uint16_t flags = self->eval->graph->nodes[node].flags;
    uint32_t object, item;
    dg__node_owner(self->eval, node, &object, &item);
    uint32_t stand_in = item != 0 ? dg__stand_in_of(self->eval, dg__evaluated_at(self->eval, item)) : 0;
    if ((flags & DG__NODE_ASLEEP) && stand_in != 0) {
        dg__text_add(text, "not needed. It is worked out as part of ");
        dg__print_node(text, self->eval, stand_in);
        dg__text_add(text, ".\n");
        return DG_OK;
    }
    if (flags & DG__NODE_ASLEEP) {
        dg__text_add(text, "hidden. Nothing that is shown depends on it.\n");
        return DG_OK;
    }
    if (flags & DG__NODE_DIRTY) {
        dg__text_add(text, "waiting. It is out of date, and left for a later evaluation.\n");
        return DG_OK;
    }
    uint32_t barrier, stamp = node < self->node_capacity ? self->samples[node].stamp : 0;
    DG__TRY(find_cut_off(self, node, &barrier));
    if (barrier != 0) {
        dg__text_add(text, "cut off. The change stopped on its way there:\n");
        return print_causes(text, self, barrier);
    }
    dg__text_add(text, "clean. No edit reached it");
    if (stamp != 0)
        dg__text_add(text, " since frame %" PRIu64,
                     self->frame.visible.number - ((dg__frame_stamp(self) - (stamp & ~1U)) >> 1));
    dg__text_add(text, ".\n");
    return DG_OK;
}

static dg_status explain_node(dg__text *text, const dg__profiler *self, uint32_t node)
{
    const dg__sample *run = dg__last_run(self, node);
    dg__print_node(text, self->eval, node);
    dg__text_add(text, " %s in frame %" PRIu64, run != NULL ? "ran" : "did not run", self->frame.visible.number);
    if (run == NULL) {
        dg__text_add(text, ": ");
        return explain_rest(text, self, node);
    }
    dg__text_add(text, "%s:\n", run->stamp & 1 ? "" : ", and changed nothing");
    return print_causes(text, self, node);
}

dg_status dg_scene_explain(dg_scene *scene, const char *path, dg_text_function write, void *user)
{
    dg__target target;
    DG__REQUIRE(scene, path);
    DG__REQUIRE(scene, write);
    DG__TRY(dg__profile_wait(scene, true));
    const dg__profiler *self = dg__profiler_of(scene);
    if (self->frame_count == 0 && !self->is_open)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "no frame has been evaluated since profiling started");
    DG__TRY(dg__find_target(scene, path, &target));

    dg__text text = {.heap = scene->heap};
    dg__selection own;
    dg_status status = dg__selection_init(&own, scene->eval);
    if (status == DG_OK)
        dg__select_target(&own, &target);
    if (own.count == 0)
        dg__add_escaped(&text, DG__PLAIN, "", path, " has no node: it never runs, and is only read by others.\n");
    for (uint32_t i = 0; i < own.count && status == DG_OK; i++)
        status = explain_node(&text, self, own.nodes[i]);
    dg__selection_free(&own);
    return dg__deliver_text(scene, &text, status, write, user);
}
