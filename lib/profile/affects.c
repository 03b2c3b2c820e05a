/* Which nodes an edit may reach. This mirrors the tagging rules of lib/eval/evaluated.c. */
#include "profile/output.h"
#include "profile/profiler.h"
#include "profile/selection.h"

static bool is_transform(const dg_property_info *property)
{
    return property != NULL && property->type == DG_FLOAT && property->offset < sizeof(dg__transform);
}

/* Marks, by item, the evaluated copies whose relations the edit would rebuild. */
static void mark_rebuilt(dg__selection *set, const dg__evaluated *edited, bool *rebuilt)
{
    const dg__eval *eval = set->eval;
    for (const dg__evaluated *evaluated = edited; evaluated != NULL && evaluated->index != DG__ROOT;
         evaluated = dg__evaluated_owner(eval, evaluated)) {
        DG__EACH_RELATION (watch, &eval->watches, evaluated->index)
            rebuilt[watch->holder] = true;
        if (dg__evaluated_class(evaluated)->build_relations == NULL)
            continue;
        /* An object's transform does not run for the sake of an item that it owns. */
        if (evaluated->entry.object != 0 && evaluated != edited)
            dg__select(set, dg__extras_of(evaluated)->geometry_node);
        else
            rebuilt[evaluated->index] = true;
        return;
    }
}

static dg_status select_rebuilt(dg__selection *set, const dg__evaluated *edited)
{
    const dg__eval *eval = set->eval;
    bool *rebuilt = NULL;
    DG__TRY(DG__RESIZE(eval->heap, rebuilt, DG__CAPACITY(eval->copies)));
    mark_rebuilt(set, edited, rebuilt);
    for (uint32_t node = 1, object, item; node < eval->graph->used; node++) {
        dg__node_owner(eval, node, &object, &item);
        const dg__evaluated *evaluated =
            object != 0 ? dg__evaluated_of_object(eval, object) : dg__evaluated_at(eval, item);
        if (evaluated != NULL && rebuilt[evaluated->index]) {
            dg__select(set, node);
            dg__select(set, dg__stand_in_of(eval, evaluated));
        }
    }
    dg__array_free(eval->heap, &rebuilt);
    return DG_OK;
}

static dg_status select_tagged(dg__selection *set, const dg__target *target)
{
    const dg__eval *eval = set->eval;
    const dg__evaluated *evaluated = target->evaluated;
    DG__EACH_RELATION (watch, &eval->object_watches, target->object)
        dg__select(set, watch->tag);
    if (evaluated == NULL) {
        dg__select(set, eval->object_nodes[target->object]);
        return DG_OK;
    }
    DG__EACH_RELATION (watch, &eval->value_watches, evaluated->index)
        dg__select(set, watch->tag);
    dg__select(set, evaluated->mixer_node);
    if (evaluated->index == DG__ROOT) {
        dg__select(set, eval->time_node);
    } else if (target->object != 0 && is_transform(target->property)) {
        uint32_t base = dg__object_state_of(evaluated)->base_node;
        dg__select(set, base != 0 ? base : dg__object_node(eval, evaluated));
    } else {
        return select_rebuilt(set, evaluated);
    }
    return DG_OK;
}

static void print_reach(dg__text *text, const dg__selection *set, const char *path)
{
    const dg_graph *graph = set->eval->graph;
    dg__add_escaped(text, DG__PLAIN, "An edit of ", path, "");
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
