/* Starts and stops the profiler, and times frames and their phases. */
#include "profile/profiler.h"

#include "snapshot/publisher.h"

#include <uv.h>

enum { DEFAULT_FRAMES = 1024, DEFAULT_SPIKES = 16, DEFAULT_EDITS = 16384, DEFAULT_SLICES = 8192, MAX_LIMIT = 1 << 24 };

static dg_status fit_graph(dg__profiler *self)
{
    const dg_graph *graph = self->eval->graph;
    if (graph->used > self->node_capacity) {
        DG__TRY(DG__RESIZE(graph->heap, self->samples, graph->capacity));
        DG__TRY(DG__RESIZE(graph->heap, self->waste, graph->capacity));
        DG__TRY(DG__RESIZE(graph->heap, self->routes, graph->capacity));
        DG__TRY(DG__RESIZE(graph->heap, self->ran, graph->capacity));
        self->node_capacity = graph->capacity;
    }
    for (uint32_t i = 0; graph->kind_count > self->kind_capacity && i < self->track_count; i++)
        DG__TRY(DG__RESIZE(graph->heap, self->tracks[i].kinds, graph->kind_count));
    self->kind_capacity = graph->kind_count;
    return DG_OK;
}

static void drop_spikes(dg__profiler *self)
{
    for (uint32_t i = 0; self->spikes != NULL && i < self->options.spikes; i++)
        dg__buffer_assign(&self->spikes[i], NULL);
}

static void drop_first_frame(dg__profiler *self)
{
    self->options.flags &= ~(uint32_t)DG_PROFILE_DROP_FIRST;
    self->frame_count = 0;
    self->total = (dg_frame_profile){0};
    drop_spikes(self);
    for (uint32_t node = 0; node < self->node_capacity; node++)
        self->samples[node] = (dg__sample){.stamp = self->samples[node].stamp};
    memset(self->waste, 0, dg__array_bytes(self->waste));
    for (dg__track *track = self->tracks; track < self->tracks + self->track_count; track++) {
        for (uint32_t kind = 0; kind < self->kind_capacity; kind++)
            track->kinds[kind].cost = (dg__cost){0};
        track->next_slice = 0;
        track->has_wrapped = false;
    }
}

static void open_frame(dg__profiler *self)
{
    if (self->is_open)
        return;
    if (self->frame_count != 0 && (self->options.flags & DG_PROFILE_DROP_FIRST))
        drop_first_frame(self);
    dg__edit_log_clear(self);
    self->frame = (dg__frame_record){.visible.number = self->frame.visible.number + 1};
    memset(self->phase_ns, 0, sizeof self->phase_ns);
    atomic_store_explicit(&self->ran_count, 0, memory_order_relaxed);
    self->is_open = true;
}

/* Moves what the workers counted into the frame, and gives the evaluating thread's time in kernels. */
static uint64_t collect_tracks(dg__profiler *self, dg_frame_profile *frame)
{
    uint64_t own_ns = 0;
    for (dg__track *track = self->tracks; track < self->tracks + self->track_count; track++) {
        for (uint32_t tally = 0; track->nodes != 0 && tally <= DG__TALLY_ANIMATION; tally++) {
            frame->times[dg__time_of_tally(tally)] += track->tally_ns[tally];
            own_ns += track == self->tracks ? track->tally_ns[tally] : 0;
            track->tally_ns[tally] = 0;
        }
        frame->nodes += track->nodes;
        frame->wasted += track->wasted;
        track->nodes = track->wasted = 0;
    }
    return own_ns;
}

static void close_frame(dg__profiler *self)
{
    dg_frame_profile *frame = &self->frame.visible, *total = &self->total;
    uint64_t run_ns = self->phase_ns[DG__PHASE_RUN], own_ns = collect_tracks(self, frame);
    frame->times[DG_TIME_EDITS] = self->phase_ns[DG__PHASE_EDITS];
    frame->times[DG_TIME_PUBLISHING] = self->phase_ns[DG__PHASE_PUBLISH];
    frame->times[DG_TIME_SCHEDULING] = run_ns - DG__MIN(own_ns, run_ns);
    frame->nanoseconds = frame->times[DG_TIME_EDITS] + run_ns + frame->times[DG_TIME_PUBLISHING];
    for (int i = 0; i < DG__TIME_COUNT; i++)
        total->times[i] += frame->times[i];
    total->nanoseconds += frame->nanoseconds;
    total->nodes += frame->nodes;
    total->wasted += frame->wasted;
    self->history[self->frame_count++ % self->options.frames] = self->frame;
    self->is_open = false;
    dg__consider_spike(self);
}

static dg_status enter(dg__observer *observer, dg__phase phase)
{
    dg__profiler *self = (dg__profiler *)observer;
    open_frame(self);
    uint64_t now = uv_hrtime() - self->epoch;
    /* A phase that is still open when the next edits arrive has failed. Its end is unknown, so it is not counted. */
    if (self->phase <= DG__PHASE_PUBLISH && phase != DG__PHASE_EDITS) {
        self->phase_ns[self->phase] += now - self->phase_start;
        self->frame.starts[self->phase] = self->phase_start;
        self->frame.ends[self->phase] = now;
    }
    self->phase = phase;
    self->eval->graph->tagger = phase == DG__PHASE_RUN ? DG__CAUSE_CYCLE : 0;
    self->phase_start = now;
    if (phase == DG__PHASE_DONE)
        close_frame(self);
    if (phase != DG__PHASE_RUN)
        return DG_OK;
    dg__edit_log_settle(self);
    return fit_graph(self);
}

static void free_profiler(dg__profiler *self)
{
    dg__heap *heap = self->eval->heap;
    dg__edit_log_clear(self);
    drop_spikes(self);
    for (uint32_t i = 0; i < self->track_count; i++) {
        dg__array_free(heap, &self->tracks[i].kinds);
        dg__array_free(heap, &self->tracks[i].slices);
    }
    void *arrays[] = {&self->samples, &self->waste, &self->routes,  &self->ran,
                      &self->tracks,  &self->edits, &self->history, &self->spikes};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(heap, arrays[i]);
    dg__block_free(heap, self, sizeof *self);
}

size_t dg__profiler_bytes(const dg__profiler *self)
{
    const void *arrays[] = {self->samples, self->waste, self->routes,  self->ran,
                            self->tracks,  self->edits, self->history, self->spikes};
    size_t bytes = sizeof *self;
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        bytes += dg__array_bytes(arrays[i]);
    for (uint32_t i = 0; i < self->track_count; i++)
        bytes += dg__array_bytes(self->tracks[i].kinds) + dg__array_bytes(self->tracks[i].slices);
    for (uint32_t i = 0; i < self->options.spikes; i++)
        bytes += dg__buffer_bytes(self->spikes[i]);
    return bytes;
}

static void finish(dg_scene *scene, void *state)
{
    scene->eval->observer = NULL;
    scene->eval->graph->observer = NULL;
    scene->eval->graph->tagger = 0;
    free_profiler(*(dg__profiler **)state);
}

/* It holds a pointer, so that a new profiler can be made before the old one goes. */
const dg__attachment_kind dg__profiler_kind = {sizeof(dg__profiler *), 30, finish, NULL};

static dg_status allocate(dg__profiler *self)
{
    dg__heap *heap = self->eval->heap;
    uint32_t workers = dg__workers_count(self->eval->graph->workers);
    DG__TRY(dg__eval_reserve_queues(self->eval, DG__CAPACITY(self->eval->copies), 0, true));
    DG__TRY(DG__RESIZE(heap, self->edits, self->options.edits));
    DG__TRY(DG__RESIZE(heap, self->history, self->options.frames));
    DG__TRY(DG__RESIZE(heap, self->spikes, self->options.spikes));
    DG__TRY(DG__RESIZE(heap, self->tracks, workers));
    self->track_count = workers;
    for (uint32_t i = 0; i < workers; i++)
        DG__TRY(DG__RESIZE(heap, self->tracks[i].slices, self->options.slices));
    return fit_graph(self);
}

static dg_status read_options(dg_profile_options *chosen, const dg_profile_options *options)
{
    DG__TRY(dg__read_sized(chosen, sizeof *chosen, options, DG__FIRST_SIZE(dg_profile_options, slices)));
    if (chosen->flags & ~(uint32_t)DG_PROFILE_DROP_FIRST)
        return DG_EUNSUPPORTED;
    uint32_t *limits[] = {&chosen->frames, &chosen->spikes, &chosen->edits, &chosen->slices};
    const uint32_t defaults[] = {DEFAULT_FRAMES, DEFAULT_SPIKES, DEFAULT_EDITS, DEFAULT_SLICES};
    for (uint32_t i = 0; i < DG__LENGTH(limits); i++) {
        if (*limits[i] > MAX_LIMIT)
            return DG_ERANGE;
        *limits[i] = *limits[i] != 0 ? *limits[i] : defaults[i];
    }
    return DG_OK;
}

/* Sleeping nodes may still bear the numbers of an earlier profiler's edits. */
static void age_causes(dg_graph *graph)
{
    for (uint32_t node = 1; node < graph->used; node++)
        if ((graph->nodes[node].cause & DG__CAUSE_EDIT) || graph->nodes[node].cause == 0)
            graph->nodes[node].cause = DG__CAUSE_EARLIER;
}

dg_status dg__profile_wait(dg_scene *scene, bool needs_profiler)
{
    DG__REQUIRE(scene, scene);
    dg__scene_quiesce(scene);
    if (scene->eval->graph->running)
        return DG_EBUSY;
    if (needs_profiler && dg__profiler_of(scene) == NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, NULL, "profiling is off: call dg_profile_start first");
    return DG_OK;
}

dg_status dg_profile_start(dg_scene *scene, const dg_profile_options *options)
{
    dg_profile_options chosen;
    DG__TRY(dg__profile_wait(scene, false));
    DG__TRY(dg__explain(scene, read_options(&chosen, options)));
    dg__profiler *self = dg__block_new(scene->heap, sizeof *self);
    if (self == NULL)
        return dg__explain(scene, DG_ENOMEM);
    self->observer =
        (dg__observer){.graph = {dg__time_batch, dg__forget_sample}, .enter = enter, .swept = dg__time_swept_page};
    dg__edit_log_attach(&self->observer);
    self->eval = scene->eval;
    self->object_type = scene->object_type;
    self->options = chosen;
    self->frame.visible.number = scene->publisher->frame.number;
    self->phase = DG__PHASE_DONE;
    self->epoch = uv_hrtime();
    dg__profiler **held = allocate(self) == DG_OK ? dg__attach(scene, &dg__profiler_kind) : NULL;
    if (held == NULL) {
        free_profiler(self);
        return dg__explain(scene, DG_ENOMEM);
    }
    if (*held != NULL)
        finish(scene, held);
    *held = self;
    age_causes(scene->eval->graph);
    scene->eval->observer = &self->observer;
    scene->eval->graph->observer = &self->observer.graph;
    return DG_OK;
}

dg_status dg_profile_stop(dg_scene *scene)
{
    DG__TRY(dg__profile_wait(scene, false));
    dg__detach(scene, &dg__profiler_kind);
    return DG_OK;
}

dg_status dg_profile_get_frame(dg_scene *scene, uint32_t age, dg_frame_profile *frame)
{
    DG__REQUIRE(scene, frame);
    DG__TRY(dg__profile_wait(scene, true));
    const dg__profiler *self = dg__profiler_of(scene);
    if (age >= dg__kept_frames(self))
        return DG__FAIL(scene, DG_ERANGE, DG__SCENE, NULL, "the profiler holds only %u frames", dg__kept_frames(self));
    return dg__explain(scene, dg__write_sized(frame, &dg__kept_frame(self, age)->visible, sizeof *frame,
                                              DG__FIRST_SIZE(dg_frame_profile, times)));
}
