/* A simulation's states on the evaluating side: the draft of a run, and the cache of finished ones. */
#include "types/nodes/simulation/simulation.h"

static void finish_state(void *data)
{
    const dg__state *state = data;
    for (uint32_t i = 0; i < state->count; i++)
        dg__buffer_release(state->zones[i].items);
}

dg__state *dg__state_new(dg__heap *heap, uint32_t capacity)
{
    return dg__buffer_new_record(heap, sizeof(dg__state) + capacity * sizeof(dg__zone_state), finish_state);
}

static void finish_timeline(void *data)
{
    const dg__timeline *timeline = data;
    for (uint32_t i = 0; i < timeline->count; i++)
        dg__buffer_release(timeline->states[i]);
}

dg__timeline *dg__timeline_new(dg__heap *heap, uint32_t capacity)
{
    return dg__buffer_new_record(heap, sizeof(dg__timeline) + capacity * sizeof(void *), finish_timeline);
}

void dg__simulation_drop_draft(dg__simulation *simulation)
{
    dg__buffer_assign(&simulation->draft, NULL);
    dg__buffer_assign(&simulation->next, NULL);
}

static void finish_simulation(void *data)
{
    dg__simulation *simulation = data;
    dg__simulation_drop_draft(simulation);
    dg__buffer_release(simulation->timeline);
}

static void finish_handle(void *data)
{
    dg__buffer_release(*(dg__simulation **)data);
}

dg_status dg__simulation_new(dg__heap *heap, const dg__timeline *timeline, const void **handle)
{
    dg__simulation **made = dg__buffer_new_record(heap, sizeof(void *), finish_handle);
    if (made == NULL || (*made = dg__buffer_new_record(heap, sizeof **made, finish_simulation)) == NULL) {
        dg__buffer_release(made);
        return DG_ENOMEM;
    }
    (*made)->timeline = dg__buffer_retain(timeline);
    *handle = made;
    return DG_OK;
}

static dg__simulation *simulation_of(const dg__evaluated *modifier)
{
    return *dg__nodes_settings_of(modifier)->simulation_state;
}

static uint32_t runs_of(const dg__evaluated *modifier)
{
    return ((const dg__modifier_state *)dg__evaluated_state(modifier))->runs;
}

/* How many of the states are of that frame or an earlier one. */
static uint32_t count_up_to(const dg__timeline *timeline, double frame)
{
    uint32_t count = timeline != NULL ? timeline->count : 0;
    while (count != 0 && timeline->states[count - 1]->frame > frame)
        count--;
    return count;
}

/* The state that the running modifier starts from, or NULL. */
static const dg__state *starting_state(const dg_call *call)
{
    const dg__timeline *timeline = simulation_of(call->evaluated)->timeline;
    uint32_t count = count_up_to(timeline, call->eval->frame);
    return count != 0 ? timeline->states[count - 1] : NULL;
}

/* The state's count if it has no such zone. */
static uint32_t place_of(const dg__state *state, dg__zone_id id)
{
    uint32_t place = 0;
    while (place < state->count && !dg__same_bits(&state->zones[place].id, &id, sizeof id))
        place++;
    return place;
}

const dg__zone_state *dg__simulation_find(const dg_call *call, dg__zone_id id)
{
    const dg__state *state = starting_state(call);
    uint32_t place = state != NULL ? place_of(state, id) : 0;
    return state != NULL && place < state->count ? &state->zones[place] : NULL;
}

/* A zone that does not run, as behind a switch, keeps its state. */
static dg_status begin_draft(dg_call *call, dg__simulation *simulation)
{
    const dg__state *start = starting_state(call);
    uint32_t kept = start != NULL ? start->count : 0;
    uint32_t capacity = DG__MIN(kept + dg__node_run_of(call)->program->zone_count, (uint32_t)DG__MAX_SIMULATION_ZONES);
    dg__state *draft = simulation->draft = dg__state_new(call->eval->heap, capacity);
    if (draft == NULL)
        return DG_ENOMEM;
    draft->frame = call->eval->frame;
    for (; draft->count < kept; draft->count++) {
        draft->zones[draft->count] = start->zones[draft->count];
        dg__buffer_retain(draft->zones[draft->count].items);
    }
    return DG_OK;
}

dg_status dg__simulation_store(dg_call *call, const dg__zone_state *state)
{
    dg__simulation *simulation = simulation_of(call->evaluated);
    if (simulation->draft == NULL)
        DG__TRY(begin_draft(call, simulation));
    dg__state *draft = simulation->draft;
    uint32_t place = place_of(draft, state->id);
    if (place == DG__MAX_SIMULATION_ZONES) {
        dg__call_report(call, "the modifier has the states of %d other zones, so it keeps none until that is reset",
                        DG__MAX_SIMULATION_ZONES);
        return DG_OK;
    }
    draft->count += place == draft->count;
    dg__buffer_assign(&draft->zones[place].items, state->items);
    draft->zones[place] = *state;
    return DG_OK;
}

/* The new timeline has the latest of the states before the draft that fit the cache, and none of those after it. */
static dg_status finish_draft(const dg_call *call, dg__simulation *simulation)
{
    const dg__nodes_settings *settings = dg__nodes_settings_of(call->evaluated);
    const dg__timeline *old = simulation->timeline;
    dg__state *draft = simulation->draft;
    uint32_t end = count_up_to(old, draft->frame);
    end -= end != 0 && old->states[end - 1]->frame == draft->frame;
    uint32_t first = end;
    for (uint64_t room = (uint64_t)settings->simulation_cache_megabytes << 20;
         first != 0 && end - first < (uint32_t)settings->simulation_cache_frames &&
         old->states[first - 1]->bytes <= room;)
        room -= old->states[--first]->bytes;
    dg__timeline *next = dg__timeline_new(call->eval->heap, end - first + 1);
    if ((simulation->next = next) == NULL)
        return DG_ENOMEM;
    while (first < end)
        next->states[next->count++] = dg__buffer_retain(old->states[first++]);
    draft->bytes = dg__state_bytes(draft);
    next->states[next->count++] = dg__buffer_retain(draft);
    return DG_OK;
}

/* The modifier whose last run left the draft; NULL if that has been removed, reset or turned off since. */
static const dg__evaluated *author_of(const dg__eval *eval, const dg__simulation *simulation)
{
    const dg__evaluated *modifier = dg__evaluated_at(eval, simulation->modifier);
    bool is_author = modifier != NULL && modifier->entry.type->live_state == &dg__simulation_state &&
                     simulation_of(modifier) == simulation && runs_of(modifier) == simulation->run;
    return is_author ? modifier : NULL;
}

/*
 * A modifier that nothing shown depends on ran only because a caller asked for a result, or a pool was prewarmed. A
 * replay makes no such run, so it takes no step.
 */
static void end_frame(dg__eval *eval, dg__frame_hook *hook, bool is_published)
{
    dg__simulation *simulation = (dg__simulation *)hook;
    const dg__evaluated *modifier = is_published && simulation->next != NULL ? author_of(eval, simulation) : NULL;
    if (modifier != NULL && (eval->graph->nodes[modifier->node].flags & DG__NODE_ASLEEP))
        dg__node_tag(eval->graph, modifier->node);
    else if (modifier != NULL)
        dg__buffer_assign(&simulation->timeline, simulation->next);
    dg__simulation_drop_draft(simulation);
    simulation->is_hooked = false;
    dg__buffer_release(simulation);
}

dg_status dg__simulation_run(dg_call *call, dg__program *program, bool has_new_input)
{
    if (program->zone_count == 0)
        return dg__program_run(call, program, has_new_input);
    dg__simulation *simulation = simulation_of(call->evaluated);
    dg__simulation_drop_draft(simulation);
    DG__TRY(dg__program_run(call, program, has_new_input));
    if (simulation->draft == NULL)
        return DG_OK;
    DG__TRY(finish_draft(call, simulation));
    simulation->modifier = call->evaluated->index;
    simulation->run = runs_of(call->evaluated);
    if (!simulation->is_hooked) {
        simulation->is_hooked = true;
        simulation->hook.end = end_frame;
        dg__eval_add_frame_hook(call->eval, dg__buffer_retain(simulation));
    }
    return DG_OK;
}
