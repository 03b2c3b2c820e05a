/* What an edit may reach. It follows the rules by which lib/eval/part.c spreads a real one. */
#include "profile/output.h"
#include "profile/profiler.h"
#include "profile/selection.h"

static void select_value_watchers(dg__selection *set, const dg__part *part)
{
    DG__EACH_TIE (watch, &set->eval->value_watches, part->index)
        dg__select(set, dg__part_at(set->eval, watch->holder)->node);
}

static bool is_transform(const dg_property_info *property)
{
    return property != NULL && property->type == DG_FLOAT && property->offset < sizeof(dg__transform);
}

/* Marks, by item, the parts that an edit has bound anew. */
static void mark_rebound(dg__selection *set, const dg__part *edited, bool *rebound)
{
    const dg__eval *eval = set->eval;
    for (const dg__part *part = edited; part != NULL && part->index != DG__ROOT; part = dg__part_owner(eval, part)) {
        DG__EACH_TIE (watch, &eval->watches, part->index)
            rebound[watch->holder] = true;
        if (dg__part_class(part)->bind == NULL)
            continue;
        /* An object's transform does not run for the sake of an item that it owns. */
        if (part->entry.object != 0 && part != edited)
            dg__select(set, dg__object_state_of(part)->geometry_node);
        else
            rebound[part->index] = true;
        return;
    }
}

static dg_status select_rebound(dg__selection *set, const dg__part *edited)
{
    const dg__eval *eval = set->eval;
    bool *rebound = NULL;
    DG__TRY(DG__RESIZE(eval->heap, rebound, dg__array_bytes(eval->parts) / sizeof(dg__part *)));
    mark_rebound(set, edited, rebound);
    for (uint32_t node = 1, object, item; node < eval->graph->used; node++) {
        dg__node_owner(eval, node, &object, &item);
        const dg__part *part = object != 0 ? dg__part_of_object(eval, object) : dg__part_at(eval, item);
        if (part != NULL && rebound[part->index])
            dg__select(set, node);
    }
    dg__array_free(eval->heap, &rebound);
    return DG_OK;
}

static dg_status select_tagged(dg__selection *set, const dg__target *target)
{
    const dg__eval *eval = set->eval;
    const dg__part *part = target->part;
    if (part == NULL) {
        dg__select(set, eval->locals[target->object].node);
        return DG_OK;
    }
    select_value_watchers(set, part);
    if (part->index == DG__ROOT) {
        dg__select(set, eval->time_node);
    } else if (target->object != 0 && is_transform(target->property)) {
        uint32_t base = dg__object_state_of(part)->base_node;
        dg__select(set, base != 0 ? base : dg__object_node(eval, part));
    } else {
        return select_rebound(set, part);
    }
    return DG_OK;
}

static void print_reach(dg__text *text, const dg__selection *set, const char *path)
{
    const dg_graph *graph = set->eval->graph;
    dg__text_add(text, "An edit of ");
    dg__add_escaped(text, DG__PLAIN, path);
    dg__text_add(text, " may reach %u of %u nodes%s\n", set->count, graph->live,
                 set->count != 0 ? ", nearest first:" : ".");
    for (uint32_t i = 0; i < set->count; i++) {
        dg__text_add(text, "  ");
        dg__print_node(text, set->eval, set->nodes[i]);
        dg__text_add(text, "%s\n", graph->nodes[set->nodes[i]].flags & DG__NODE_ASLEEP ? ", hidden" : "");
    }
}

dg_status dg_scene_affects(dg_scene *scene, const char *path, dg_text_function write, void *user)
{
    dg__target target;
    DG__REQUIRE(scene, path);
    DG__REQUIRE(scene, write);
    DG__TRY(dg__profile_wait(scene, false));
    DG__TRY(dg__find_target(scene, path, &target));

    dg__text text = {.heap = scene->heap};
    dg__selection reach;
    dg_status status = dg__selection_init(&reach, scene->eval);
    if (status == DG_OK)
        status = select_tagged(&reach, &target);
    if (status == DG_OK) {
        dg__select_around(&reach, DG__DOWNSTREAM, 0);
        print_reach(&text, &reach, path);
    }
    dg__selection_free(&reach);
    return dg__deliver_text(scene, &text, status, write, user);
}
