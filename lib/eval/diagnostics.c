#include "eval/diagnostics.h"

#include "eval/call.h"
#include "eval/node_names.h"

#include <stdlib.h>
#include <uv.h>

/* What one node of a copy reported when it last ran. */
struct dg__report {
    struct dg__report *next;
    dg_node node;
    const char *text;
};

struct dg__diagnostics {
    uv_mutex_t lock;           /* kernels file reports from any worker */
    dg__evaluated **reporters; /* from 1 */
    uint32_t reporter_count;
    bool is_stale;
    uint32_t cycle_revision;
    uint8_t *quotes[2];   /* DG__IN_ bits, by object and by item; short or NULL where there are none */
    bool has_lost_quotes; /* for want of memory, so any name may be quoted */
    const char **texts;
};

dg_status dg__diagnostics_create(dg__eval *eval)
{
    struct dg__diagnostics *made = dg__block_new(eval->heap, sizeof *made);
    if (made == NULL)
        return DG_ENOMEM;
    if (uv_mutex_init(&made->lock) != 0) {
        dg__block_free(eval->heap, made, sizeof *made);
        return DG_ESYSTEM;
    }
    eval->diagnostics = made;
    return DG_OK;
}

void dg__diagnostics_destroy(dg__eval *eval)
{
    struct dg__diagnostics *diagnostics = eval->diagnostics;
    if (diagnostics == NULL)
        return;
    uv_mutex_destroy(&diagnostics->lock);
    dg__buffer_release(diagnostics->texts);
    dg__array_free(eval->heap, &diagnostics->reporters);
    dg__array_free(eval->heap, &diagnostics->quotes[DG__QUOTED_OBJECT]);
    dg__array_free(eval->heap, &diagnostics->quotes[DG__QUOTED_ITEM]);
    dg__block_free(eval->heap, diagnostics, sizeof *diagnostics);
}

void dg__diagnostics_quote(const dg__eval *eval, int subject, uint32_t index, uint8_t where)
{
    struct dg__diagnostics *diagnostics = eval->diagnostics;
    uv_mutex_lock(&diagnostics->lock);
    if (DG__RESERVE(eval->heap, diagnostics->quotes[subject], index + 1) == DG_OK)
        diagnostics->quotes[subject][index] |= where;
    else
        diagnostics->has_lost_quotes = true;
    uv_mutex_unlock(&diagnostics->lock);
}

bool dg__diagnostics_note_name(dg__eval *eval, int subject, uint32_t index, bool moves_cuts)
{
    struct dg__diagnostics *diagnostics = eval->diagnostics;
    uint8_t none = 0,
            *quotes = index < DG__CAPACITY(diagnostics->quotes[subject]) ? &diagnostics->quotes[subject][index] : &none;
    uint8_t where = diagnostics->has_lost_quotes ? UINT8_MAX : *quotes;
    diagnostics->is_stale |= (where & DG__IN_TEXT) != 0;
    eval->names_changed |= moves_cuts && (where & DG__IN_CUT);
    /* Whatever is redone will quote the name again if it still uses it. */
    *quotes &= moves_cuts ? DG__IN_REPORT : DG__IN_REPORT | DG__IN_CUT;
    return (where & DG__IN_REPORT) != 0;
}

void dg__diagnostics_note_node(void *user, uint32_t node)
{
    const dg__eval *eval = user;
    const dg__kernel *kernel = eval->diagnostics->reporter_count != 0 ? dg__eval_kernel_of(eval, node) : NULL;
    if (kernel == NULL || kernel->item_of_slot != NULL)
        return;
    uint32_t slot = eval->graph->nodes[node].slot;
    const dg__evaluated *served =
        kernel->slots_are_objects ? dg__evaluated_of_object(eval, slot) : dg__evaluated_at(eval, slot);
    eval->diagnostics->is_stale |= served != NULL && served->reports != NULL;
}

static void unlink_report(struct dg__diagnostics *diagnostics, dg__evaluated *evaluated, struct dg__report **link)
{
    struct dg__report *report = *link;
    __atomic_store_n(link, report->next, __ATOMIC_RELAXED);
    dg__buffer_release(report->text);
    dg__buffer_release(report);
    diagnostics->is_stale = true;
    if (evaluated->reports != NULL)
        return;
    dg__evaluated *last = diagnostics->reporters[diagnostics->reporter_count--];
    diagnostics->reporters[last->report_place = evaluated->report_place] = last;
}

void dg__diagnostics_forget_node(dg__eval *eval, dg__evaluated *evaluated, uint32_t node)
{
    for (struct dg__report **link = &evaluated->reports; *link != NULL;)
        if (node == 0 || (*link)->node.index == node || !dg__node_is_live(eval->graph, (*link)->node))
            unlink_report(eval->diagnostics, evaluated, link);
        else
            link = &(*link)->next;
}

static dg_status add_report(dg__eval *eval, dg__evaluated *evaluated, dg_node node, const char *text)
{
    struct dg__diagnostics *diagnostics = eval->diagnostics;
    DG__TRY(DG__RESERVE(eval->heap, diagnostics->reporters, diagnostics->reporter_count + 2));
    struct dg__report *report = dg__buffer_new(eval->heap, sizeof *report);
    if (report == NULL)
        return DG_ENOMEM;
    *report = (struct dg__report){evaluated->reports, node, dg__buffer_retain(text)};
    if (evaluated->reports == NULL)
        diagnostics->reporters[evaluated->report_place = ++diagnostics->reporter_count] = evaluated;
    __atomic_store_n(&evaluated->reports, report, __ATOMIC_RELAXED);
    diagnostics->is_stale = true;
    eval->graph->sleep_changed = dg__diagnostics_note_node;
    return DG_OK;
}

dg_status dg__call_file_report(dg_call *call)
{
    struct dg__diagnostics *diagnostics = call->eval->diagnostics;
    dg_node node = dg__node_handle(call->eval->graph, call->node);
    dg_status status = call->status;
    uv_mutex_lock(&diagnostics->lock);
    struct dg__report **link = &call->evaluated->reports;
    while (*link != NULL && !dg__same_bits(&(*link)->node, &node, sizeof node))
        link = &(*link)->next;
    if (*link == NULL || call->report == NULL || strcmp((*link)->text, call->report) != 0) {
        if (*link != NULL)
            unlink_report(diagnostics, call->evaluated, link);
        if (call->report != NULL && status == DG_OK)
            status = add_report(call->eval, call->evaluated, node, call->report);
    }
    uv_mutex_unlock(&diagnostics->lock);
    dg__buffer_release(call->report);
    call->report = NULL;
    return status;
}

/* A step that names the same thing as the one before it, such as an object's base and final matrix, is left out. */
static void describe_cycle(dg__text *text, const dg__eval *eval, const dg_node *nodes)
{
    uint32_t count = DG__BUFFER_COUNT(nodes);
    dg__text step = {.heap = eval->heap}, previous = step;
    dg__text_add(text, "dependency cycle: ");
    for (uint32_t i = 0; i <= count; i++) {
        dg__add_node_path(&step, eval, nodes[i < count ? i : 0].index);
        if (i == count || strcmp(dg__text_string(&step), dg__text_string(&previous)) != 0)
            dg__text_add(text, "%s%s", i == 0 ? "" : " -> ", dg__text_string(&step));
        text->failed |= step.failed;
        dg__text_free(&previous);
        previous = step;
        step = (dg__text){.heap = eval->heap};
    }
    dg__text_free(&previous);
    dg__text_add(text, "; the last link is left out");
}

/* Reports of sleeping nodes and of idle pooled instances do not count: in a fresh scene they would not have run. */
static bool is_current(const dg__eval *eval, const struct dg__report *report)
{
    return dg__node_is_live(eval->graph, report->node) &&
           !(eval->graph->nodes[report->node.index].flags & DG__NODE_ASLEEP) &&
           !dg__node_is_parked(eval, report->node.index);
}

static void finish_texts(void *data)
{
    const char **texts = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(texts); i++)
        dg__buffer_release(texts[i]);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Counts the texts, and spells them too unless `texts` is NULL. */
static dg_status spell(const dg__eval *eval, const char **texts, uint32_t *count)
{
    bool failed = false;
    *count = 0;
    for (uint32_t i = 0; i < eval->graph->cycle_count; i++) {
        dg__text text = {.heap = eval->heap};
        for (uint32_t k = 0; k < DG__BUFFER_COUNT(eval->graph->cycles[i]); k++)
            dg__quote_node(eval, eval->graph->cycles[i][k].index, DG__IN_TEXT);
        if (dg__node_is_parked(eval, eval->graph->cycles[i][0].index))
            continue;
        if (texts != NULL) {
            describe_cycle(&text, eval, eval->graph->cycles[i]);
            texts[*count] = text.data;
            failed |= text.failed;
        }
        ++*count;
    }
    for (uint32_t i = 1; i <= eval->diagnostics->reporter_count; i++) {
        for (const struct dg__report *report = eval->diagnostics->reporters[i]->reports; report != NULL;
             report = report->next) {
            dg__text text = {.heap = eval->heap};
            if (dg__node_is_live(eval->graph, report->node))
                dg__quote_node(eval, report->node.index, DG__IN_TEXT);
            if (!is_current(eval, report))
                continue;
            if (texts != NULL) {
                dg__add_node_path(&text, eval, report->node.index);
                dg__text_add(&text, ": %s", report->text);
                texts[*count] = text.data;
                failed |= text.failed;
            }
            ++*count;
        }
    }
    return failed ? DG_ENOMEM : DG_OK;
}

dg_status dg__diagnostics_collect(dg__eval *eval, const char *const **texts)
{
    struct dg__diagnostics *diagnostics = eval->diagnostics;
    if (diagnostics->is_stale || diagnostics->cycle_revision != eval->graph->cycle_revision) {
        const char **fresh = NULL;
        uint32_t count;
        (void)spell(eval, NULL, &count);
        if (count != 0) {
            fresh = dg__buffer_new_record(eval->heap, count * sizeof *fresh, finish_texts);
            if (fresh == NULL || spell(eval, fresh, &count) != DG_OK) {
                dg__buffer_release(fresh);
                return DG_ENOMEM;
            }
            qsort(fresh, count, sizeof *fresh, compare_texts);
        }
        dg__buffer_release(diagnostics->texts);
        diagnostics->texts = fresh;
        diagnostics->is_stale = false;
        diagnostics->cycle_revision = eval->graph->cycle_revision;
    }
    *texts = diagnostics->texts;
    return DG_OK;
}
