/* The profile as JSON. Every number is whole, so the locale has no say. */
#include "profile/summary.h"

#include <inttypes.h>

static const char *comma(uint32_t place)
{
    return place == 0 ? "" : ",";
}

static void write_string(dg__text *text, const char *before, const char *string)
{
    dg__text_add(text, "%s\"", before);
    dg__add_escaped(text, DG__JSON, "", string != NULL ? string : "", "\"");
}

/* Members, without their braces. */
static void write_sums(dg__text *text, const dg_frame_profile *frame)
{
    dg__text_add(text, "\"ns\":%" PRIu64 ",\"nodes\":%" PRIu64 ",\"wasted\":%" PRIu64 ",\"times\":[",
                 frame->nanoseconds, frame->nodes, frame->wasted);
    for (uint32_t i = 0; i < DG__TIME_COUNT; i++)
        dg__text_add(text, "%s%" PRIu64, comma(i), frame->times[i]);
    dg__text_add(text, "]");
}

static void write_ranking(dg__text *text, const char *key, const dg__ranking *ranking)
{
    dg__text_add(text, ",\n\"%s\":[", key);
    for (uint32_t i = 0; i < ranking->count; i++) {
        const dg__cost *cost = &ranking->rows[i].cost;
        dg__text_add(text, "%s{\"ns\":%" PRIu64 ",\"runs\":%" PRIu64 ",\"wasted_ns\":%" PRIu64 ",\"wasted\":%" PRIu64,
                     comma(i), cost->ns, cost->runs, cost->wasted_ns, cost->wasted);
        write_string(text, ",\"name\":", ranking->rows[i].name);
        dg__text_add(text, "}");
    }
    dg__text_add(text, "]");
}

static void write_lines(dg__text *text, const dg__line *lines, uint32_t count)
{
    dg__text_add(text, "[");
    for (uint32_t i = 0; i < count; i++) {
        dg__text_add(text, "%s{\"ns\":%" PRIu64 ",\"changed\":%s", comma(i), lines[i].ns,
                     lines[i].changed ? "true" : "false");
        write_string(text, ",\"path\":", lines[i].path);
        write_string(text, ",\"type\":", lines[i].kind);
        dg__text_add(text, "}");
    }
    dg__text_add(text, "]");
}

static void write_chain(dg__text *text, const char *key, const dg__chain_lines *chain)
{
    dg__text_add(text, ",\"%s\":{\"ns\":%" PRIu64 ",\"skipped\":%u,\"nodes\":", key, chain->ns, chain->skipped);
    write_lines(text, chain->lines, chain->count);
    dg__text_add(text, "}");
}

static void write_spike(dg__text *text, const dg__spike *spike)
{
    dg__text_add(text, "{\"number\":%" PRIu64 ",\"edits\":[", spike->frame.number);
    for (uint32_t i = 0; i < spike->edit_count; i++)
        write_string(text, comma(i), spike->edits[i]);
    dg__text_add(text, "],\"costliest\":");
    write_lines(text, spike->costliest, spike->costliest_count);
    write_string(text, ",\"origin\":", spike->causes.origin.data);
    write_chain(text, "causes", &spike->causes);
    write_chain(text, "critical_path", &spike->critical);
    dg__text_add(text, "}");
}

static void write_history(dg__text *text, const dg__profiler *self)
{
    dg__text_add(text, ",\n\"frames\":[");
    for (uint32_t i = 0, count = dg__kept_frames(self); i < count; i++) {
        const dg_frame_profile *frame = &dg__kept_frame(self, count - 1 - i)->visible;
        dg__text_add(text, "%s\n{\"number\":%" PRIu64 ",\"edits\":%u,", comma(i), frame->number, frame->edits);
        write_sums(text, frame);
        dg__text_add(text, "}");
    }
    dg__text_add(text, "],\n\"spikes\":[");
    for (uint32_t i = 0, written = 0; i < self->options.spikes; i++) {
        if (dg__spike_at(self, i) == NULL)
            continue;
        dg__text_add(text, "%s\n", comma(written++));
        write_spike(text, dg__spike_at(self, i));
    }
    dg__text_add(text, "]");
}

void dg__write_json(dg__text *text, const dg__summary *summary)
{
    dg__text_add(text, "{\"depsgraph_profile\":1,\"categories\":[");
    for (uint32_t i = 0; i < DG__TIME_COUNT; i++)
        write_string(text, comma(i), dg__time_names[i]);
    dg__text_add(text, "],\n\"total\":{\"frames\":%" PRIu64 ",", summary->profiler->frame_count);
    write_sums(text, &summary->profiler->total);
    dg__text_add(text, "},\n\"percentiles\":{");
    for (uint32_t i = 0; i < DG__PERCENTILES; i++)
        dg__text_add(text, "%s\"%s\":%" PRIu64, comma(i), dg__percentile_names[i], summary->percentiles[i]);
    dg__text_add(text, "},\n\"bytes\":%" PRIu64 ",\"profiler_bytes\":%" PRIu64 ",\"pools\":[", summary->bytes,
                 summary->profiler_bytes);
    for (uint32_t i = 0; i < summary->pool_count; i++) {
        const struct dg__pool_row *pool = &summary->pools[i];
        dg__text_add(text, "%s{\"used\":%" PRIu64 ",\"capacity\":%" PRIu64 ",\"spawns\":%s", comma(i), pool->used,
                     pool->capacity, pool->spawns ? "true" : "false");
        write_string(text, ",\"name\":", pool->name);
        dg__text_add(text, "}");
    }
    dg__text_add(text, "]");
    write_ranking(text, "types", &summary->types);
    write_ranking(text, "objects", &summary->objects);
    write_ranking(text, "waste", &summary->waste);
    write_history(text, summary->profiler);
    dg__text_add(text, "}\n");
}
