/* Decides which copies a change reaches, and builds their relations. */
#include "eval/visibility.h"

/* In a queue's `reasons`. */
enum { LISTED = 1 << 7 };

static dg_status reserve_ring(dg__heap *heap, dg__queue *queue, uint32_t count)
{
    uint32_t old_capacity = DG__CAPACITY(queue->ring), before_end = old_capacity - queue->first;
    DG__TRY(DG__RESERVE(heap, queue->ring, count));
    if (queue->count > before_end) {
        queue->first = DG__CAPACITY(queue->ring) - before_end;
        memmove(queue->ring + queue->first, queue->ring + old_capacity - before_end, before_end * sizeof *queue->ring);
    }
    return DG_OK;
}

dg_status dg__eval_reserve_queues(dg__eval *eval, uint32_t count, uint32_t newcomers, bool with_taggers)
{
    dg__queue *queues[] = {&eval->changed, &eval->to_relate, &eval->to_tag};
    for (uint32_t i = 0; i < DG__LENGTH(queues); i++) {
        DG__TRY(reserve_ring(eval->heap, queues[i], queues[i]->count + eval->copy_count + newcomers));
        DG__TRY(DG__RESERVE(eval->heap, queues[i]->reasons, count));
        if (with_taggers || queues[i]->taggers != NULL)
            DG__TRY(DG__RESERVE(eval->heap, queues[i]->taggers, DG__MAX(count, 1U)));
    }
    return DG_OK;
}

static void enqueue(const dg__eval *eval, dg__queue *queue, uint32_t index, uint32_t reasons)
{
    bool is_listed = (queue->reasons[index] & LISTED) != 0;
    queue->reasons[index] |= (uint8_t)(reasons | LISTED);
    if (queue->taggers != NULL && queue->taggers[index] == 0)
        queue->taggers[index] = eval->graph->tagger;
    if (is_listed)
        return;
    uint32_t place = queue->first + queue->count++, capacity = DG__CAPACITY(queue->ring);
    queue->ring[place < capacity ? place : place - capacity] = index;
}

static uint32_t dequeue(dg__queue *queue)
{
    uint32_t index = queue->ring[queue->first];
    queue->first = --queue->count != 0 && queue->first + 1 != DG__CAPACITY(queue->ring) ? queue->first + 1 : 0;
    queue->reasons[index] &= (uint8_t)~LISTED;
    return index;
}

/* Also makes the edit behind these reasons the cause of whatever is tagged next, for the profiler. */
static uint32_t take_reasons(const dg__eval *eval, dg__queue *queue, uint32_t index)
{
    uint32_t reasons = queue->reasons[index] & ~LISTED;
    queue->reasons[index] &= LISTED;
    if (queue->taggers != NULL) {
        eval->graph->tagger = queue->taggers[index];
        queue->taggers[index] = 0;
    }
    return reasons;
}

static dg_status add_relation(dg__eval *eval, dg__relation_index *relations, const dg__evaluated *evaluated,
                              const dg__evaluated *target, uint32_t tag)
{
    if (target == NULL)
        return DG_OK;
    DG__TRY(dg__relations_reserve(eval->heap, relations, evaluated->index, target->index));
    dg__relations_add(relations, evaluated->index, target->index, tag);
    return DG_OK;
}

dg_status dg__watch(dg__eval *eval, dg__evaluated *evaluated, const dg__evaluated *target)
{
    return add_relation(eval, &eval->watches, evaluated, target, 0);
}

dg_status dg__watch_values(dg__eval *eval, const dg__evaluated *evaluated, const dg__evaluated *target, uint32_t node)
{
    return add_relation(eval, &eval->value_watches, evaluated, target, node);
}

dg_status dg__watch_detail(dg__eval *eval, dg__evaluated *evaluated, const dg__evaluated *target, uint32_t detail)
{
    return add_relation(eval, &eval->detail_watches, evaluated, target, detail);
}

void dg__notify_of_detail(dg__eval *eval, uint32_t item, uint32_t detail)
{
    DG__EACH_RELATION (watch, &eval->detail_watches, item)
        if (watch->tag == detail)
            enqueue(eval, &eval->to_relate, watch->holder, detail);
}

void dg__unwatch_all(dg__eval *eval, const dg__evaluated *evaluated)
{
    dg__relation_index *all[] = {&eval->watches, &eval->value_watches, &eval->detail_watches, &eval->object_watches,
                                 &eval->family_watches};
    for (uint32_t i = 0; i < DG__LENGTH(all); i++)
        dg__relations_remove_all(all[i], evaluated->index);
}

dg_status dg__watch_object(dg__eval *eval, const dg__evaluated *evaluated, uint32_t object, uint32_t node)
{
    DG__TRY(dg__relations_reserve(eval->heap, &eval->object_watches, evaluated->index, object));
    dg__relations_add(&eval->object_watches, evaluated->index, object, node);
    return DG_OK;
}

dg_status dg__watch_family(dg__eval *eval, const dg__evaluated *evaluated, uint32_t object)
{
    DG__TRY(dg__relations_reserve(eval->heap, &eval->family_watches, evaluated->index, object));
    dg__relations_add(&eval->family_watches, evaluated->index, object, 0);
    return DG_OK;
}

bool dg__notify_family_watchers(dg__eval *eval, uint32_t object)
{
    DG__EACH_RELATION (watch, &eval->family_watches, object)
        enqueue(eval, &eval->to_relate, watch->holder, DG__WATCHED);
    return dg__relations_to(&eval->family_watches, object) != NULL;
}

void dg__object_notify(dg__eval *eval, uint32_t object, const dg__evaluated *except)
{
    DG__EACH_RELATION (watch, &eval->object_watches, object)
        if (except == NULL || watch->holder != except->index)
            enqueue(eval, &eval->to_relate, watch->holder, DG__WATCHED);
}

void dg__evaluated_tag_relations(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons)
{
    while (evaluated != NULL && dg__evaluated_class(evaluated)->build_relations == NULL) {
        evaluated = dg__evaluated_owner(eval, evaluated);
        if (reasons & DG__EDITED)
            reasons = (reasons & ~(uint32_t)DG__EDITED) | DG__CHILD_EDITED;
    }
    if (evaluated != NULL)
        enqueue(eval, &eval->to_relate, evaluated->index, reasons);
}

void dg__evaluated_notify(dg__eval *eval, const dg__evaluated *evaluated)
{
    DG__EACH_RELATION (watch, &eval->watches, evaluated->index)
        enqueue(eval, &eval->to_relate, watch->holder, DG__WATCHED);
}

void dg__evaluated_tag_value_watchers(dg__eval *eval, dg__evaluated *evaluated)
{
    if (evaluated->mixer_node != 0)
        eval->mixing->follow_edit(eval, evaluated);
    DG__EACH_RELATION (watch, &eval->value_watches, evaluated->index)
        dg__node_tag(eval->graph, watch->tag);
}

void dg__evaluated_tag(dg__eval *eval, dg__evaluated *evaluated)
{
    dg__node_tag(eval->graph, evaluated->node);
}

void dg__evaluated_note_change(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons)
{
    enqueue(eval, &eval->changed, evaluated->index, reasons);
}

void dg__evaluated_tag_values(dg__eval *eval, dg__evaluated *evaluated)
{
    if (dg__evaluated_class(evaluated)->tag_values == NULL) {
        dg__evaluated_note_change(eval, evaluated, DG__EDITED);
        return;
    }
    dg__evaluated_class(evaluated)->tag_values(eval, evaluated);
    dg__evaluated_tag_value_watchers(eval, evaluated);
    DG__EACH_RELATION (watch, &eval->watches, evaluated->index) {
        dg__evaluated *watcher = dg__evaluated_at(eval, watch->holder);
        if (dg__evaluated_class(watcher)->tag_values != NULL)
            dg__evaluated_class(watcher)->tag_values(eval, watcher);
        else
            enqueue(eval, &eval->to_relate, watch->holder, DG__WATCHED);
    }
}

void dg__evaluated_tag_values_later(dg__eval *eval, const dg__evaluated *evaluated)
{
    enqueue(eval, &eval->to_tag, evaluated->index, DG__EDITED);
}

/* A change reaches the watchers of the copy, and of each owner up to the one that builds its relations. */
static void announce_changes(dg__eval *eval)
{
    while (eval->changed.count != 0) {
        uint32_t index = dequeue(&eval->changed), reasons = take_reasons(eval, &eval->changed, index);
        dg__evaluated *evaluated = dg__evaluated_at(eval, index);
        if (evaluated == NULL)
            continue;
        dg__evaluated_tag_relations(eval, evaluated, reasons);
        if (reasons & DG__EDITED)
            dg__evaluated_tag_value_watchers(eval, evaluated);
        for (; evaluated != NULL && evaluated->index != DG__ROOT; evaluated = dg__evaluated_owner(eval, evaluated)) {
            dg__evaluated_notify(eval, evaluated);
            if (dg__evaluated_class(evaluated)->build_relations != NULL)
                break;
        }
    }
}

static dg_status settle(dg__eval *eval, dg__evaluated *evaluated)
{
    announce_changes(eval);
    uint32_t reasons = take_reasons(eval, &eval->to_relate, evaluated->index);
    if (reasons == 0 || dg__evaluated_class(evaluated)->build_relations == NULL)
        return DG_OK;
    dg__unwatch_all(eval, evaluated);
    if (evaluated->node != 0)
        dg__node_tag(eval->graph, evaluated->node);
    dg_status status = dg__evaluated_class(evaluated)->build_relations(eval, evaluated, reasons);
    if (status != DG_OK)
        enqueue(eval, &eval->to_relate, evaluated->index, reasons);
    return status;
}

dg_status dg__evaluated_settle(dg__eval *eval, dg__evaluated *evaluated)
{
    uint32_t tagger = eval->graph->tagger;
    dg_status status = settle(eval, evaluated);
    eval->graph->tagger = tagger;
    return status;
}

static dg_status relate_all(dg__eval *eval)
{
    for (announce_changes(eval); eval->to_relate.count != 0; announce_changes(eval)) {
        dg__evaluated *evaluated = dg__evaluated_at(eval, dequeue(&eval->to_relate));
        eval->input_count = 0;
        if (evaluated != NULL)
            DG__TRY(settle(eval, evaluated));
    }
    return DG_OK;
}

dg_status dg__eval_build_relations(dg__eval *eval)
{
    DG__TRY(relate_all(eval));
    while (eval->to_tag.count != 0) {
        uint32_t index = dequeue(&eval->to_tag);
        (void)take_reasons(eval, &eval->to_tag, index);
        dg__evaluated *evaluated = dg__evaluated_at(eval, index);
        if (evaluated != NULL)
            (evaluated->entry.object != 0 ? dg__follow_visibility_edit : dg__evaluated_tag_values)(eval, evaluated);
    }
    DG__TRY(relate_all(eval));
    while (eval->mixing != NULL && eval->mixing->must_regroup) {
        DG__TRY(eval->mixing->regroup(eval));
        DG__TRY(relate_all(eval));
    }
    return DG_OK;
}

uint32_t dg__count_children(const dg__eval *eval, const dg__evaluated *owner, const dg__class *class_)
{
    uint32_t count = 0;
    DG__EACH_EVALUATED (child, eval, owner, NULL)
        count += dg__evaluated_class(child) == class_;
    return count;
}

bool dg__has_stack(const dg__eval *eval, const dg__evaluated *owner, uint8_t stack)
{
    DG__EACH_EVALUATED (child, eval, owner, NULL)
        if (dg__evaluated_class(child)->stack == stack)
            return true;
    return false;
}

dg__source dg__chain(dg__eval *eval, const dg__evaluated *owner, uint8_t stack, dg__source first)
{
    return dg__chain_part(eval, owner, stack, DG__CONTROL_STAGES | DG__OTHER_STAGES, first);
}

dg__source dg__chain_part(dg__eval *eval, const dg__evaluated *owner, uint8_t stack, uint32_t parts, dg__source first)
{
    _Static_assert(offsetof(dg__matrix_stage, result) == sizeof(dg__source) &&
                       offsetof(dg__geometry_stage, result) == sizeof(dg__source),
                   "a stage's result follows its source");
    dg__source last = first;
    DG__EACH_EVALUATED (child, eval, owner, NULL) {
        if (dg__evaluated_class(child)->stack != stack ||
            !(parts & (child->entry.type->moves_control_points ? DG__CONTROL_STAGES : DG__OTHER_STAGES)))
            continue;
        dg__source *before = dg__evaluated_state(child);
        uint32_t place;
        /* A new stage may reuse both the node and the address of a removed one, so the link is checked too. */
        if (before->node != last.node || before->value != last.value ||
            (last.node != 0 && !dg__node_find_input(eval->graph, last.node, child->node, &place)))
            dg__evaluated_tag_relations(eval, child, DG__WATCHED);
        *before = last;
        last = (dg__source){child->node, before + 1};
    }
    return last;
}

dg_status dg__evaluated_enter_table(dg__eval *eval, const dg__evaluated *evaluated, int table)
{
    if (evaluated->index >= eval->results.capacities[table])
        DG__TRY(dg__results_reserve(&eval->results, table, (uint32_t)dg__grown_capacity(evaluated->index + 1)));
    dg__results_set_presence(&eval->results, table, evaluated->index, evaluated->entry.serial);
    return DG_OK;
}

void dg__evaluated_leave_table(dg__eval *eval, const dg__evaluated *evaluated, int table)
{
    /* When the whole scene goes, readers keep its last frame. */
    if (eval->results.is_open && evaluated->index < eval->results.current->counts[table])
        dg__results_set_presence(&eval->results, table, evaluated->index, 0);
}
