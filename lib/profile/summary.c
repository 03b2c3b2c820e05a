#include "profile/summary.h"

#include "profile/selection.h"
#include "runtime/pools.h"

#include <stdlib.h>

const char *const dg__time_names[DG__TIME_COUNT] = {"edits",       "publishing", "scheduling", "transforms",
                                                    "constraints", "geometry",   "modifiers",  "materials",
                                                    "animation",   "application"};
const char *const dg__percentile_names[DG__PERCENTILES] = {"median", "p90", "p99", "max"};

static void add_cost(dg__cost *sum, dg__cost cost)
{
    sum->ns += cost.ns;
    sum->runs += cost.runs;
    sum->wasted_ns += cost.wasted_ns;
    sum->wasted += cost.wasted;
}

static void rank(dg__ranking *ranking, uint32_t index, dg__cost cost, bool by_waste)
{
    if ((by_waste ? cost.wasted : cost.runs) == 0)
        return;
    uint32_t place = ranking->count;
    for (; place > 0; place--) {
        const dg__cost *above = &ranking->rows[place - 1].cost;
        if (by_waste ? above->wasted_ns >= cost.wasted_ns : above->ns >= cost.ns)
            break;
        ranking->rows[place] = ranking->rows[place - 1];
    }
    ranking->rows[place] = (struct dg__ranked){.index = index, .cost = cost};
    ranking->count += ranking->count < DG__RANKED;
    ranking->total++;
}

static dg_status rank_types(dg__summary *summary)
{
    const dg__profiler *self = summary->profiler;
    for (uint32_t kind = 1; kind < self->kind_capacity; kind++) {
        dg__cost cost = {0};
        for (uint32_t i = 0; i < self->track_count; i++)
            add_cost(&cost, self->tracks[i].kinds[kind].cost);
        summary->wasted_ns += cost.wasted_ns;
        rank(&summary->types, kind, cost, false);
    }
    for (struct dg__ranked *row = summary->types.rows; row < summary->types.rows + summary->types.count; row++)
        if ((row->name = dg__string_copy(self->eval->heap, dg__kind_name(self->eval->graph, row->index))) == NULL)
            return DG_ENOMEM;
    return DG_OK;
}

/*
 * The row that a node's time is charged to: its object, or else `object_capacity` plus the index of its top-level item,
 * such as a material. 0 if it has neither.
 */
static uint32_t account_of(const dg__eval *eval, uint32_t node)
{
    uint32_t object, item;
    dg__node_owner(eval, node, &object, &item);
    if (item <= DG__ROOT)
        return object;
    const dg__evaluated *evaluated = dg__evaluated_at(eval, item);
    while (evaluated->entry.object == 0 && evaluated->entry.owner > DG__ROOT)
        evaluated = dg__evaluated_owner(eval, evaluated);
    return evaluated->entry.object != 0 ? evaluated->entry.object : eval->object_capacity + evaluated->index;
}

static dg_status name_rows(const dg__eval *eval, dg__ranking *ranking, bool are_nodes)
{
    for (struct dg__ranked *row = ranking->rows; row < ranking->rows + ranking->count; row++) {
        dg__text name = {.heap = eval->heap};
        if (are_nodes) {
            dg__add_node_path(&name, eval, row->index);
            dg__text_add(&name, " (%s)", dg__kind_name(eval->graph, eval->graph->nodes[row->index].kind));
        } else if (row->index < eval->object_capacity) {
            dg__add_object_path(&name, eval->directory, row->index);
        } else {
            dg__add_item_path(&name, eval->directory, row->index - eval->object_capacity);
        }
        row->name = name.data;
        if (name.failed)
            return DG_ENOMEM;
    }
    return DG_OK;
}

static dg_status rank_nodes(dg__summary *summary)
{
    const dg__profiler *self = summary->profiler;
    const dg__eval *eval = self->eval;
    uint32_t count = eval->object_capacity + DG__CAPACITY(eval->copies);
    dg__cost *accounts = NULL;
    DG__TRY(DG__RESIZE(eval->heap, accounts, count));
    for (uint32_t node = 1; node < DG__MIN(eval->graph->used, self->node_capacity); node++) {
        const dg__sample *sample = &self->samples[node];
        dg__cost cost = {(uint64_t)sample->ns, sample->runs, (uint64_t)self->waste[node].ns, self->waste[node].runs};
        add_cost(&accounts[account_of(eval, node)], cost);
        rank(&summary->waste, node, cost, true);
    }
    for (uint32_t i = 1; i < count; i++)
        rank(&summary->objects, i, accounts[i], false);
    dg__array_free(eval->heap, &accounts);
    DG__TRY(name_rows(eval, &summary->objects, false));
    return name_rows(eval, &summary->waste, true);
}

static int compare_times(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static dg_status find_percentiles(dg__summary *summary)
{
    static const uint64_t percents[DG__PERCENTILES] = {50, 90, 99, 100};
    const dg__profiler *self = summary->profiler;
    uint32_t count = dg__kept_frames(self);
    uint64_t *times = NULL;
    DG__TRY(DG__RESIZE(self->eval->heap, times, count + 1));
    for (uint32_t age = 0; age < count; age++)
        times[age + 1] = dg__kept_frame(self, age)->visible.nanoseconds;
    qsort(times + 1, count, sizeof *times, compare_times);
    for (int i = 0; i < DG__PERCENTILES; i++)
        summary->percentiles[i] = times[(count * percents[i] + 99) / 100];
    dg__array_free(self->eval->heap, &times);
    return DG_OK;
}

static dg_status measure_pools(dg__summary *summary, const dg_scene *scene)
{
    const dg_graph *graph = scene->eval->graph;
    const dg__pools *spawners = dg__pools_of(scene);
    uint64_t items = 0, item_room = DG__CAPACITY(scene->items) - (DG__ROOT + 1);
    for (uint32_t item = DG__ROOT + 1; item < scene->item_slots; item++)
        items += scene->items[item].entry.serial & 1;
    const struct dg__pool_row own[] = {{"objects", scene->object_count, scene->object_capacity - 1, false},
                                       {"items", items, item_room, false},
                                       {"nodes", graph->live, graph->capacity - 1, false}};
    size_t slots = spawners != NULL ? DG__CAPACITY(spawners->slots) : 0;
    if ((summary->pools = dg__buffer_new(scene->heap, sizeof own + slots * sizeof *own)) == NULL)
        return DG_ENOMEM;
    memcpy(summary->pools, own, sizeof own);
    summary->pool_count = DG__LENGTH(own);
    for (size_t i = 0; i < slots; i++) {
        const dg__pool *pool = spawners->slots[i].pool;
        if (pool != NULL)
            summary->pools[summary->pool_count++] = (struct dg__pool_row){
                pool->options.name != NULL ? pool->options.name : "", pool->count - pool->idle, pool->count, true};
    }
    summary->bytes = dg__heap_bytes(scene->heap);
    summary->profiler_bytes = dg__profiler_bytes(summary->profiler);
    return DG_OK;
}

static void release_summary(const dg__summary *summary)
{
    dg__buffer_release(summary->pools);
    const dg__ranking *rankings[] = {&summary->types, &summary->objects, &summary->waste};
    for (uint32_t i = 0; i < DG__LENGTH(rankings); i++)
        for (uint32_t row = 0; row < rankings[i]->count; row++)
            dg__buffer_release(rankings[i]->rows[row].name);
}

static dg_status summarize(const dg_scene *scene, dg__summary *summary)
{
    summary->profiler = dg__profiler_of(scene);
    for (uint32_t i = 0; i < summary->profiler->options.spikes; i++) {
        const dg__spike *spike = dg__spike_at(summary->profiler, i);
        if (spike != NULL &&
            (summary->slowest == NULL || spike->frame.nanoseconds > summary->slowest->frame.nanoseconds))
            summary->slowest = spike;
    }
    DG__TRY(measure_pools(summary, scene));
    DG__TRY(rank_types(summary));
    DG__TRY(rank_nodes(summary));
    return find_percentiles(summary);
}

dg_status dg_profile_write(dg_scene *scene, uint32_t format, dg_text_function write, void *user)
{
    DG__REQUIRE(scene, write);
    DG__TRY(dg__profile_wait(scene, true));
    if (format > DG_PROFILE_HTML)
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL, "there is no profile format %u", format);
    dg__text text = {.heap = scene->heap};
    dg__summary summary = {0};
    static void (*const writers[])(dg__text *, const dg__summary *) = {
        [DG_PROFILE_TEXT] = dg__write_report, [DG_PROFILE_JSON] = dg__write_json, [DG_PROFILE_HTML] = dg__write_page};
    dg_status status = DG_OK;
    if (format == DG_PROFILE_TRACE)
        dg__write_trace(&text, dg__profiler_of(scene));
    else if ((status = summarize(scene, &summary)) == DG_OK)
        writers[format](&text, &summary);
    release_summary(&summary);
    return dg__deliver_text(scene, &text, status, write, user);
}
