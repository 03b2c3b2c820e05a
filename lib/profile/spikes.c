/* Details of the slowest frames. Describing a frame costs about as much as running it, so the rest get none. */
#include "profile/profiler.h"

const dg__spike *dg__spike_at(const dg__profiler *self, uint32_t place)
{
    const dg__spike *spike = self->spikes[place];
    uint64_t last = self->frame.visible.number - self->is_open;
    return spike != NULL && last - spike->frame.number < self->options.frames ? spike : NULL;
}

static void finish_spike(void *data)
{
    dg__spike *spike = data;
    for (uint32_t i = 0; i < spike->edit_count; i++)
        dg__buffer_release(spike->edits[i]);
    for (uint32_t i = 0; i < spike->costliest_count; i++)
        dg__buffer_release(spike->costliest[i].path);
    dg__chain_release(&spike->causes);
    dg__chain_release(&spike->critical);
}

/* Costliest first. Gives how many. */
static uint32_t find_costliest(const dg__profiler *self, uint32_t nodes[DG__SPIKE_NODES + 1])
{
    uint32_t found = 0;
    for (uint32_t i = 0, count = dg__listed_runs(self); i < count; i++) {
        uint32_t node = self->ran[i], place = found;
        const dg__sample *sample = dg__last_run(self, node);
        while (sample != NULL && place > 0 && self->samples[nodes[place - 1]].last_ns < sample->last_ns)
            place--;
        /* A node is listed once for each time that it ran. */
        bool is_wanted = sample != NULL && place < DG__SPIKE_NODES;
        for (uint32_t above = 0; is_wanted && above < place; above++)
            is_wanted = nodes[above] != node;
        if (!is_wanted)
            continue;
        memmove(nodes + place + 1, nodes + place, (found - place) * sizeof *nodes);
        nodes[place] = node;
        found += found < DG__SPIKE_NODES;
    }
    return found;
}

static dg_status describe(dg__profiler *self, dg__spike *spike)
{
    spike->frame = self->frame.visible;
    uint32_t kept = DG__MIN(spike->frame.edits, self->options.edits);
    for (uint32_t i = 0; i < kept && spike->edit_count < DG__SPIKE_EDITS; i++) {
        if (dg__is_edit_of_removed(self->eval, &self->edits[i]))
            continue;
        dg__text text = {.heap = self->eval->heap};
        dg__add_edit(&text, self->eval, &self->edits[i]);
        spike->edits[spike->edit_count++] = text.data;
        if (text.failed)
            return DG_ENOMEM;
    }
    uint32_t nodes[DG__SPIKE_NODES + 1] = {0};
    spike->costliest_count = find_costliest(self, nodes);
    if (spike->costliest_count == 0)
        return DG_OK;
    for (uint32_t i = 0; i < spike->costliest_count; i++)
        DG__TRY(dg__spell_line(self, nodes[i], &spike->costliest[i]));
    DG__TRY(dg__trace_causes(self, nodes[0], &spike->causes));
    return dg__trace_critical_path(self, &spike->critical);
}

void dg__consider_spike(dg__profiler *self)
{
    uint64_t ns = self->frame.visible.nanoseconds, least = UINT64_MAX, most = 0;
    uint32_t victim = 0;
    for (uint32_t i = 0; i < self->options.spikes && least != 0; i++) {
        const dg__spike *spike = dg__spike_at(self, i);
        uint64_t held = spike != NULL ? spike->frame.nanoseconds : 0;
        most = DG__MAX(most, held);
        if (held < least) {
            least = held;
            victim = i;
        }
    }
    /* The margin keeps steady frames from taking each other's places. The slowest of all is always kept. */
    if (ns < least + least / 4 && ns <= most)
        return;
    dg__spike *spike = dg__buffer_new_record(self->eval->heap, sizeof *spike, finish_spike);
    if (spike != NULL && describe(self, spike) == DG_OK)
        dg__buffer_assign(&self->spikes[victim], spike);
    dg__buffer_release(spike);
}
