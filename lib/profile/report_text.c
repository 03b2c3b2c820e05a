/* The profile as text for a person. */
#include "profile/summary.h"

#include <inttypes.h>

enum { SHOWN_ROWS = 8, SHOWN_NODES = 3 };

static void print_frames(dg__text *text, const dg__summary *summary)
{
    const dg__profiler *self = summary->profiler;
    dg__text_add(text, "Frames %" PRIu64 " to %" PRIu64 ": %.3f ms, %" PRIu64 " nodes run\n ",
                 dg__kept_frame(self, 0)->visible.number - self->frame_count + 1,
                 dg__kept_frame(self, 0)->visible.number, dg__milliseconds(self->total.nanoseconds), self->total.nodes);
    for (int i = 0; i < DG__PERCENTILES; i++)
        dg__text_add(text, "%s %s %.3f ms", i == 0 ? "" : ",", dg__percentile_names[i],
                     dg__milliseconds(summary->percentiles[i]));
    if (dg__kept_frames(self) < self->frame_count)
        dg__text_add(text, ", of the last %u", dg__kept_frames(self));
    dg__text_add(text, "\n");
}

static void print_time(dg__text *text, uint64_t ns, uint64_t whole)
{
    dg__text_add(text, "  %9.3f ms %5.1f%%  ", dg__milliseconds(ns), 100 * (double)ns / (double)DG__MAX(whole, 1U));
}

/* Gives the sum of the times. */
static uint64_t print_categories(dg__text *text, const uint64_t *times)
{
    uint64_t whole = 0;
    for (int i = 0; i < DG__TIME_COUNT; i++)
        whole += times[i];
    dg__text_add(text, "\nBy category\n");
    for (int i = 0; i < DG__TIME_COUNT; i++) {
        if (times[i] == 0)
            continue;
        print_time(text, times[i], whole);
        dg__text_add(text, "%s\n", dg__time_names[i]);
    }
    return whole;
}

static void print_ranking(dg__text *text, const dg__ranking *ranking, uint64_t whole, bool is_waste)
{
    for (uint32_t i = 0; i < DG__MIN(ranking->count, (uint32_t)SHOWN_ROWS); i++) {
        const dg__cost *cost = &ranking->rows[i].cost;
        print_time(text, is_waste ? cost->wasted_ns : cost->ns, whole);
        dg__text_add(text, "%7" PRIu64 " runs  ", is_waste ? cost->wasted : cost->runs);
        dg__add_escaped(text, DG__PLAIN, "", ranking->rows[i].name, "\n");
    }
    if (ranking->total > SHOWN_ROWS)
        dg__text_add(text, "%23sand %u more\n", "", ranking->total - SHOWN_ROWS);
}

static void print_slowest(dg__text *text, const dg__spike *spike)
{
    dg__text_add(text, "\nSlowest frame: %" PRIu64 ", %.3f ms, %" PRIu64 " nodes run\nIts edits\n", spike->frame.number,
                 dg__milliseconds(spike->frame.nanoseconds), spike->frame.nodes);
    for (uint32_t i = 0; i < spike->edit_count; i++) {
        dg__add_escaped(text, DG__PLAIN, "  ", spike->edits[i], "\n");
    }
    if (spike->frame.edits > spike->edit_count)
        dg__text_add(text, "  and %u more\n", spike->frame.edits - spike->edit_count);
    if (spike->costliest_count == 0)
        return;
    dg__text_add(text, "Its costliest nodes\n");
    for (uint32_t i = 0; i < DG__MIN(spike->costliest_count, (uint32_t)SHOWN_NODES); i++)
        dg__print_line(text, "", &spike->costliest[i]);
    dg__text_add(text, "Its critical path: %.3f ms\n", dg__milliseconds(spike->critical.ns));
    dg__print_chain(text, &spike->critical);
}

static void print_pools(dg__text *text, const dg__summary *summary)
{
    dg__text_add(text, "\nPools\n");
    for (const struct dg__pool_row *pool = summary->pools; pool < summary->pools + summary->pool_count; pool++) {
        dg__text_add(text, "  %" PRIu64 " of %" PRIu64 " %s", pool->used, pool->capacity,
                     pool->spawns ? "instances of '" : "");
        dg__add_escaped(text, DG__PLAIN, "", pool->name, pool->spawns ? "'\n" : "\n");
    }
    dg__text_add(text, "  %.1f MB of memory, and %.1f MB for profiling\n",
                 (double)(summary->bytes - summary->profiler_bytes) / 1e6, (double)summary->profiler_bytes / 1e6);
}

void dg__write_report(dg__text *text, const dg__summary *summary)
{
    const dg_frame_profile *total = &summary->profiler->total;
    if (summary->profiler->frame_count == 0) {
        dg__text_add(text, "No frame has been profiled.\n");
        return;
    }
    print_frames(text, summary);
    uint64_t whole = print_categories(text, total->times);
    dg__text_add(text, "\nBy type\n");
    print_ranking(text, &summary->types, whole, false);
    dg__text_add(text, "\nBy object\n");
    print_ranking(text, &summary->objects, whole, false);
    dg__text_add(text, "\nWasted: %" PRIu64 " runs changed nothing, in %.3f ms\n", total->wasted,
                 dg__milliseconds(summary->wasted_ns));
    print_ranking(text, &summary->waste, whole, true);
    if (summary->slowest != NULL)
        print_slowest(text, summary->slowest);
    print_pools(text, summary);
}
