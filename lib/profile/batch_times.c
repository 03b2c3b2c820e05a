/* Times kernels, on whichever worker runs them. */
#include "profile/profiler.h"

#include <uv.h>

/* Beside a node that takes this long, reading the clock for it alone costs little. */
enum { SLOW_NS = 1000 };

/* Whether a kind has proved slow. The built-in small kernels never do: a long batch of them was only interrupted. */
static bool proves_slow(const dg__kind *kind, uint64_t ns, uint32_t count)
{
    bool is_small = kind->tally == DG__TALLY_TRANSFORMS || kind->tally == DG__TALLY_ANIMATION;
    return !is_small && ns >= (uint64_t)4 * SLOW_NS * count;
}

/* Records a run of each member, and gives how many of them changed nothing. */
static uint32_t note_members(dg__profiler *self, const dg__batch *batch, float each_ns)
{
    dg__sample *samples = self->samples;
    const uint8_t *changed = batch->visible.changed;
    uint32_t count = batch->visible.count, stamp = dg__frame_stamp(self) | 1, wasted = 0;
    for (size_t i = 0; i < count; i++) {
        dg__sample *sample = &samples[batch->members[i]];
        sample->stamp = stamp;
        sample->last_ns = each_ns;
        sample->ns += each_ns;
        sample->runs++;
        if (DG__LIKELY(changed[i]))
            continue;
        sample->stamp--;
        self->waste[batch->members[i]].ns += each_ns;
        self->waste[batch->members[i]].runs++;
        wasted++;
    }
    uint64_t at = atomic_fetch_add_explicit(&self->ran_count, count, memory_order_relaxed);
    if (at < self->node_capacity)
        memcpy(self->ran + at, batch->members, DG__MIN(count, self->node_capacity - at) * sizeof *self->ran);
    return wasted;
}

static void note_batch(dg__profiler *self, const dg__kind *kind, const dg__batch *batch, uint64_t start, uint64_t ns)
{
    const dg_graph *graph = self->eval->graph;
    uint32_t count = batch->visible.count, wasted = note_members(self, batch, (float)ns / (float)count);
    dg__track *track = &self->tracks[batch->visible.worker];
    struct dg__kind_cost *row = &track->kinds[kind - graph->kinds];
    row->is_slow = proves_slow(kind, ns, count);
    row->cost.ns += ns;
    row->cost.runs += count;
    row->cost.wasted_ns += wasted == 0 ? 0 : ns * wasted / count;
    row->cost.wasted += wasted;
    track->tally_ns[kind->tally] += ns;
    track->nodes += count;
    track->wasted += wasted;
    track->slices[track->next_slice++] =
        (dg__slice){start - self->epoch, ns, dg__node_handle(graph, count == 1 ? batch->members[0] : 0),
                    (uint16_t)(kind - graph->kinds), (uint16_t)count};
    if (track->next_slice == self->options.slices) {
        track->next_slice = 0;
        track->has_wrapped = true;
    }
}

static dg_status run_timed(dg__profiler *self, const dg__kind *kind, const dg__batch *batch)
{
    uint64_t start = uv_hrtime();
    DG__TRY(kind->info.kernel(kind->info.user, &batch->visible));
    note_batch(self, kind, batch, start, uv_hrtime() - start);
    return DG_OK;
}

/* What the application runs through the graph's own calls belongs to no frame. */
static bool is_in_frame(const dg__profiler *self)
{
    const dg_graph *graph = self->eval->graph;
    return self->phase == DG__PHASE_RUN && graph->used <= self->node_capacity &&
           graph->kind_count <= self->kind_capacity;
}

/* Narrows the batch in place rather than copying it, since a kernel finds its runner from the batch's address. */
static dg_status run_one_by_one(dg__profiler *self, const dg__kind *kind, dg__batch *batch)
{
    dg_batch whole = batch->visible;
    uint32_t first = batch->members[0];
    dg_status status = DG_OK;
    batch->visible.count = 1;
    for (uint32_t i = 0; i < whole.count && status == DG_OK; i++) {
        batch->members[0] = batch->members[i];
        batch->visible.slots = whole.slots + i;
        batch->visible.changed = whole.changed + i;
        status = run_timed(self, kind, batch);
    }
    batch->visible = whole;
    batch->members[0] = first;
    return status;
}

dg_status dg__time_batch(dg__graph_observer *observer, const dg__kind *kind, dg__batch *batch)
{
    dg__profiler *self = (dg__profiler *)observer;
    const dg_graph *graph = self->eval->graph;
    if (!is_in_frame(self))
        return kind->info.kernel(kind->info.user, &batch->visible);
    bool is_slow =
        kind->info.cost_ns >= SLOW_NS || self->tracks[batch->visible.worker].kinds[kind - graph->kinds].is_slow;
    return is_slow ? run_one_by_one(self, kind, batch) : run_timed(self, kind, batch);
}

/*
 * A transform sweep runs nodes without waking them through their inputs, so the cause is found here: an edit of this
 * frame, or else an input that changed.
 */
static void find_cause(const dg__profiler *self, uint32_t node)
{
    const dg_graph *graph = self->eval->graph;
    const dg__input *inputs = dg__node_inputs(graph, node);
    if (dg__is_recent_cause(self, graph->nodes[node].cause))
        return;
    for (uint32_t i = 0; i < graph->wiring[node].input_count; i++) {
        uint32_t input = inputs[i].node & DG__LINK_NODE;
        if (self->samples[input].stamp == (dg__frame_stamp(self) | 1)) {
            graph->nodes[node].cause = input;
            return;
        }
    }
}

void dg__time_swept_page(dg__observer *observer, const dg__swept_page *page)
{
    dg__profiler *self = (dg__profiler *)observer;
    const dg__eval *eval = self->eval;
    uint64_t ns = uv_hrtime() - page->start;
    uint8_t changed[DG__PAGE_SIZE];
    dg__batch batch = {.visible = {.worker = page->worker, .changed = changed}};
    if (!is_in_frame(self))
        return;
    DG__EACH_BIT (row, page->page * DG__PAGE_SIZE, page->ran) {
        changed[batch.visible.count] = (page->changed & dg__bit_of(row)) != 0;
        batch.members[batch.visible.count++] = eval->object_nodes[eval->results.current->objects[row]];
    }
    note_batch(self, &eval->graph->kinds[eval->transform_kind], &batch, page->start, ns);
    for (uint32_t i = 0; i < batch.visible.count; i++)
        find_cause(self, batch.members[i]);
}

void dg__forget_sample(dg__graph_observer *observer, uint32_t node)
{
    dg__profiler *self = (dg__profiler *)observer;
    if (node >= self->node_capacity)
        return;
    self->samples[node] = (dg__sample){0};
    self->waste[node] = (dg__waste){0};
}
