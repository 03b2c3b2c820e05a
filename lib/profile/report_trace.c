/* The profile in the Trace Event format, which Perfetto reads. */
#include "profile/summary.h"

#include <inttypes.h>

/* Leaves the event open, at its name. Times are in microseconds. */
static void begin_event(dg__text *text, uint32_t track, const char *category, uint64_t start, uint64_t ns)
{
    dg__text_add(text,
                 ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"cat\":\"%s\",\"ts\":%" PRIu64 ".%03u,\"dur\":%" PRIu64
                 ".%03u,\"name\":\"",
                 track + 1, category, start / 1000, (unsigned)(start % 1000), ns / 1000, (unsigned)(ns % 1000));
}

static void write_frame(dg__text *text, const dg__frame_record *frame)
{
    static const char *const names[DG__TIMED_PHASES] = {"edits", "run", "publishing"};
    uint64_t start = frame->starts[DG__PHASE_EDITS];
    begin_event(text, 0, "frame", start, frame->ends[DG__PHASE_PUBLISH] - start);
    dg__text_add(text, "frame %" PRIu64 "\",\"args\":{\"edits\":%u,\"nodes\":%" PRIu64 "}}", frame->visible.number,
                 frame->visible.edits, frame->visible.nodes);
    for (int phase = 0; phase < DG__TIMED_PHASES; phase++) {
        begin_event(text, 0, "phase", frame->starts[phase], frame->ends[phase] - frame->starts[phase]);
        dg__text_add(text, "%s\"}", names[phase]);
    }
}

static void write_slice(dg__text *text, const dg__eval *eval, uint32_t track, const dg__slice *slice)
{
    const dg_graph *graph = eval->graph;
    begin_event(text, track, dg__time_names[dg__time_of_tally(graph->kinds[slice->kind].tally)], slice->start,
                slice->ns);
    dg__add_escaped(text, DG__JSON, "", dg__kind_name(graph, slice->kind), "");
    dg__text_add(text, "\",\"args\":{\"nodes\":%u", slice->count);
    /* A plain object's node may have been reused by another object since. */
    if (dg__node_is_live(graph, slice->node) && slice->kind != eval->transform_kind) {
        dg__add_escaped_node(text, DG__JSON, ",\"path\":\"", eval, slice->node.index, "\"");
    }
    dg__text_add(text, "}}");
}

static void write_track(dg__text *text, const dg__profiler *self, uint32_t index)
{
    const dg__track *track = &self->tracks[index];
    uint32_t count = track->has_wrapped ? self->options.slices : track->next_slice;
    dg__text_add(text, ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%u,\"name\":\"thread_name\",\"args\":{\"name\":", index + 1);
    if (index == 0)
        dg__text_add(text, "\"evaluating thread\"}}");
    else
        dg__text_add(text, "\"worker %u\"}}", index);
    for (uint32_t i = 0; i < count; i++)
        write_slice(text, self->eval, index, &track->slices[(track->next_slice + i) % count]);
}

void dg__write_trace(dg__text *text, const dg__profiler *self)
{
    dg__text_add(text, "{\"traceEvents\":[\n"
                       "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"depsgraph\"}}");
    for (uint32_t age = dg__kept_frames(self); age-- > 0;)
        write_frame(text, dg__kept_frame(self, age));
    for (uint32_t i = 0; i < self->track_count; i++)
        write_track(text, self, i);
    dg__text_add(text, "\n]}\n");
}
