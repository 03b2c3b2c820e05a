/* Decides which parts a change reaches, and binds them. */
#include "eval/eval.h"

static void enqueue(const dg__eval *eval, dg__queue *queue, uint32_t index, uint32_t reasons)
{
    struct dg__queue_place *place = &queue->places[index];
    place->reasons |= (uint8_t)reasons;
    place->tagger = place->tagger != 0 ? place->tagger : eval->graph->tagger;
    if (place->is_listed)
        return;
    place->is_listed = true;
    place->next = 0;
    if (queue->first == 0)
        queue->first = index;
    else
        queue->places[queue->last].next = index;
    queue->last = index;
}

static uint32_t dequeue(dg__queue *queue)
{
    uint32_t index = queue->first;
    queue->first = queue->places[index].next;
    queue->places[index].is_listed = false;
    return index;
}

/* What is tagged from here on is put down to the edit behind them. */
static uint32_t take_reasons(const dg__eval *eval, dg__queue *queue, uint32_t index)
{
    uint32_t reasons = queue->places[index].reasons;
    eval->graph->tagger = queue->places[index].tagger;
    queue->places[index].reasons = 0;
    queue->places[index].tagger = 0;
    return reasons;
}

static dg_status tie(dg__eval *eval, dg__ties *ties, const dg__part *part, const dg__part *target)
{
    if (target == NULL)
        return DG_OK;
    DG__TRY(dg__ties_reserve(eval->heap, ties, part->index, target->index));
    dg__ties_add(ties, part->index, target->index, 0);
    return DG_OK;
}

dg_status dg__watch(dg__eval *eval, dg__part *part, const dg__part *target)
{
    return tie(eval, &eval->watches, part, target);
}

dg_status dg__watch_values(dg__eval *eval, dg__part *part, const dg__part *target)
{
    return tie(eval, &eval->value_watches, part, target);
}

/* The part that binds for `part`, or NULL. */
static dg__part *find_host(const dg__eval *eval, dg__part *part, uint32_t *reasons)
{
    while (part != NULL && dg__part_class(part)->bind == NULL) {
        part = dg__part_owner(eval, part);
        if (*reasons & DG__EDITED)
            *reasons = (*reasons & ~(uint32_t)DG__EDITED) | DG__CHILD_EDITED;
    }
    return part;
}

void dg__part_rebind(dg__eval *eval, dg__part *part, uint32_t reasons)
{
    part = find_host(eval, part, &reasons);
    if (part != NULL)
        enqueue(eval, &eval->unbound, part->index, reasons);
}

void dg__part_notify(dg__eval *eval, const dg__part *part)
{
    DG__EACH_TIE (watch, &eval->watches, part->index)
        enqueue(eval, &eval->unbound, watch->holder, DG__WATCHED);
}

void dg__part_tag_value_watchers(dg__eval *eval, const dg__part *part)
{
    DG__EACH_TIE (watch, &eval->value_watches, part->index)
        dg__node_tag(eval->graph, dg__part_at(eval, watch->holder)->node);
}

void dg__part_tag(dg__eval *eval, dg__part *part)
{
    dg__node_tag(eval->graph, part->node);
}

void dg__part_note_change(dg__eval *eval, dg__part *part, uint32_t reasons)
{
    enqueue(eval, &eval->changed, part->index, reasons);
}

void dg__part_retune(dg__eval *eval, dg__part *part)
{
    if (dg__part_class(part)->retune == NULL) {
        dg__part_note_change(eval, part, DG__EDITED);
        return;
    }
    dg__part_class(part)->retune(eval, part);
    dg__part_tag_value_watchers(eval, part);
    DG__EACH_TIE (watch, &eval->watches, part->index) {
        dg__part *watcher = dg__part_at(eval, watch->holder);
        if (dg__part_class(watcher)->retune != NULL)
            dg__part_class(watcher)->retune(eval, watcher);
        else
            enqueue(eval, &eval->unbound, watch->holder, DG__WATCHED);
    }
}

void dg__part_retune_later(dg__eval *eval, const dg__part *part)
{
    enqueue(eval, &eval->retuned, part->index, DG__EDITED);
}

/* A change concerns the watchers of the part and of each owner up to the one that binds for it. */
static void announce_changes(dg__eval *eval)
{
    while (eval->changed.first != 0) {
        uint32_t index = dequeue(&eval->changed), reasons = take_reasons(eval, &eval->changed, index);
        dg__part *part = dg__part_at(eval, index);
        if (part == NULL)
            continue;
        dg__part_rebind(eval, part, reasons);
        if (reasons & DG__EDITED)
            dg__part_tag_value_watchers(eval, part);
        for (; part != NULL && part->index != DG__ROOT; part = dg__part_owner(eval, part)) {
            dg__part_notify(eval, part);
            if (dg__part_class(part)->bind != NULL)
                break;
        }
    }
}

static dg_status settle(dg__eval *eval, dg__part *part)
{
    announce_changes(eval);
    uint32_t reasons = take_reasons(eval, &eval->unbound, part->index);
    if (reasons == 0 || dg__part_class(part)->bind == NULL)
        return DG_OK;
    dg__ties_remove_all(&eval->watches, part->index);
    dg__ties_remove_all(&eval->value_watches, part->index);
    if (part->node != 0)
        dg__node_tag(eval->graph, part->node);
    dg_status status = dg__part_class(part)->bind(eval, part, reasons);
    if (status != DG_OK)
        enqueue(eval, &eval->unbound, part->index, reasons);
    return status;
}

dg_status dg__part_settle(dg__eval *eval, dg__part *part)
{
    uint32_t tagger = eval->graph->tagger;
    dg_status status = settle(eval, part);
    eval->graph->tagger = tagger;
    return status;
}

static dg_status bind_all(dg__eval *eval)
{
    for (announce_changes(eval); eval->unbound.first != 0; announce_changes(eval)) {
        dg__part *part = dg__part_at(eval, dequeue(&eval->unbound));
        eval->input_count = 0;
        if (part != NULL)
            DG__TRY(settle(eval, part));
    }
    return DG_OK;
}

dg_status dg__eval_bind(dg__eval *eval)
{
    DG__TRY(bind_all(eval));
    while (eval->retuned.first != 0) {
        uint32_t index = dequeue(&eval->retuned);
        (void)take_reasons(eval, &eval->retuned, index);
        if (dg__part_at(eval, index) != NULL)
            dg__part_retune(eval, dg__part_at(eval, index));
    }
    return bind_all(eval);
}

dg__part *dg__part_find(const dg__eval *eval, const dg__part *owner, const dg__list *list, const char *name)
{
    if (name == NULL)
        return NULL;
    DG__EACH_PART (child, eval, owner, list)
        if (child->entry.name != NULL && strcmp(child->entry.name, name) == 0)
            return child;
    return NULL;
}

bool dg__has_stack(const dg__eval *eval, const dg__part *owner, uint8_t stack)
{
    DG__EACH_PART (child, eval, owner, NULL)
        if (dg__part_class(child)->stack == stack)
            return true;
    return false;
}

dg__source dg__chain(dg__eval *eval, const dg__part *owner, uint8_t stack, dg__source first)
{
    _Static_assert(offsetof(dg__matrix_stage, result) == sizeof(dg__source) &&
                       offsetof(dg__geometry_stage, result) == sizeof(dg__source),
                   "a stage's result follows its source");
    dg__source last = first;
    DG__EACH_PART (child, eval, owner, NULL) {
        if (dg__part_class(child)->stack != stack)
            continue;
        dg__source *before = dg__part_state(child);
        uint32_t place;
        /* A new stage can have both the node and the address of one that is gone, but never its link. */
        if (before->node != last.node || before->value != last.value ||
            (last.node != 0 && !dg__node_find_input(eval->graph, last.node, child->node, &place)))
            dg__part_rebind(eval, child, DG__WATCHED);
        *before = last;
        last = (dg__source){child->node, before + 1};
    }
    return last;
}

dg_status dg__part_enter_sheet(dg__eval *eval, const dg__part *part, uint32_t sheet)
{
    dg__ledger *ledger = &eval->ledgers[sheet];
    bool fits = part->index < dg__array_bytes(ledger->presence) / sizeof *ledger->presence;
    uint32_t capacity = fits ? 0 : (uint32_t)dg__grown_capacity(part->index + 1);
    DG__TRY(dg__ledger_reserve(eval->heap, ledger, capacity, eval->is_tracking));
    dg__ledger_set_presence(ledger, part->index, part->entry.serial);
    return DG_OK;
}

void dg__part_leave_sheet(dg__eval *eval, const dg__part *part, uint32_t sheet)
{
    if (part->index < eval->ledgers[sheet].count)
        dg__ledger_set_presence(&eval->ledgers[sheet], part->index, 0);
}
