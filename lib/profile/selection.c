#include "profile/selection.h"

dg_status dg__find_target(dg_scene *scene, const char *path, dg__target *target)
{
    const dg__eval *eval = scene->eval;
    dg__place place;
    DG__TRY(dg__resolve(scene, DG__SCENE, strcmp(path, "frame") == 0 ? "" : path, &place));
    if (place.list != NULL)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, path, "is a list: name one of its items");
    *target = (dg__target){.property = place.property};
    bool is_evaluated;
    if (place.item.index & DG__OBJECT_BIT) {
        target->object = place.item.index & ~DG__OBJECT_BIT;
        is_evaluated = target->object < eval->object_capacity &&
                       dg__object_handle(eval, target->object).serial == place.item.serial;
        target->evaluated = is_evaluated ? dg__evaluated_of_object(eval, target->object) : NULL;
    } else {
        uint32_t item = dg__index_of(scene, place.item);
        target->evaluated = item < DG__CAPACITY(eval->copies) ? dg__evaluated_at(eval, item) : NULL;
        is_evaluated =
            target->evaluated != NULL && target->evaluated->entry.serial == dg__entry_of(scene, item)->serial;
    }
    return is_evaluated ? DG_OK : DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, path, "has not been evaluated yet");
}

void dg__node_owner(const dg__eval *eval, uint32_t node, uint32_t *object, uint32_t *item)
{
    const dg__node *record = &eval->graph->nodes[node];
    const dg__kernel *kernel = dg__eval_kernel_of(eval, node);
    *object = kernel != NULL && kernel->slots_are_objects ? record->slot : 0;
    *item = kernel != NULL && !kernel->slots_are_objects ? dg__item_of_node(eval, node) : 0;
}

dg_status dg__selection_init(dg__selection *set, const dg__eval *eval)
{
    *set = (dg__selection){.eval = eval};
    DG__TRY(DG__RESIZE(eval->heap, set->nodes, eval->graph->used));
    return DG__RESIZE(eval->heap, set->has, eval->graph->used);
}

void dg__selection_free(dg__selection *set)
{
    dg__array_free(set->eval->heap, &set->nodes);
    dg__array_free(set->eval->heap, &set->has);
}

void dg__select(dg__selection *set, uint32_t node)
{
    if (node == 0 || set->has[node])
        return;
    set->has[node] = true;
    set->nodes[set->count++] = node;
}

/* Selects the nodes that evaluate the object or the item, and says whether there are any. */
static bool select_served(dg__selection *set, uint32_t wanted_object, const dg__evaluated *wanted,
                          bool with_descendants)
{
    const dg__eval *eval = set->eval;
    bool found = false;
    for (uint32_t node = 1, object, item; node < eval->graph->used; node++) {
        dg__node_owner(eval, node, &object, &item);
        const dg__evaluated *evaluated = item != 0 ? dg__evaluated_at(eval, item) : NULL;
        while (with_descendants && evaluated != NULL && evaluated != wanted && evaluated->index != DG__ROOT)
            evaluated = dg__evaluated_owner(eval, evaluated);
        if ((object != 0 && object == wanted_object) || (evaluated != NULL && evaluated == wanted)) {
            dg__select(set, node);
            found = true;
        }
    }
    return found;
}

uint32_t dg__stand_in_of(const dg__eval *eval, const dg__evaluated *evaluated)
{
    const dg__class *class_ = evaluated != NULL ? dg__evaluated_class(evaluated) : NULL;
    return class_ != NULL && class_->stand_in != NULL ? class_->stand_in(eval, evaluated) : 0;
}

void dg__select_target(dg__selection *set, const dg__target *target)
{
    const dg__evaluated *evaluated = target->evaluated;
    bool found = select_served(set, target->object, evaluated, false);
    dg__select(set, dg__stand_in_of(set->eval, evaluated));
    while (!found && evaluated->entry.owner > DG__ROOT) {
        evaluated = dg__evaluated_owner(set->eval, evaluated);
        found = select_served(set, evaluated->entry.object, evaluated, false);
    }
    if (!found)
        (void)select_served(set, 0, target->evaluated, true);
}

void dg__select_neighbours(dg__selection *set, uint32_t node, uint32_t ways)
{
    const dg_graph *graph = set->eval->graph;
    uint32_t barred = ways & DG__ACROSS_CUTS ? 0 : DG__LINK_CUT;
    const dg__input *inputs = dg__node_inputs(graph, node);
    for (uint32_t i = 0; (ways & DG__UPSTREAM) && i < graph->wiring[node].input_count; i++)
        dg__select(set, inputs[i].node & barred ? 0 : inputs[i].node & DG__LINK_NODE);
    const uint32_t *dependents = dg__node_dependents(&graph->nodes[node]);
    for (uint32_t i = 0; (ways & DG__DOWNSTREAM) && i < graph->nodes[node].dependent_count; i++)
        dg__select(set, dependents[i] & barred ? 0 : dependents[i] & DG__LINK_NODE);
}

void dg__select_around(dg__selection *set, uint32_t ways, uint32_t depth)
{
    for (uint32_t done = 0, ring = 0; done < set->count && (depth == 0 || ring < depth); ring++)
        for (uint32_t end = set->count; done < end; done++)
            dg__select_neighbours(set, set->nodes[done], ways);
}
