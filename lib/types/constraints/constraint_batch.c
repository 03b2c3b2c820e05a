/* Runs constraints of one type: gathers their matrices in their spaces, calls the kernel, and blends what it gives. */
#include "types/constraints/constraint.h"
#include "types/constraints/decompose.h"

/* Few enough that what the gathering touched is still in the first cache for the blending. */
enum { GROUP_SIZE = 32 };
/* Cache lines from a bone's entry to the end of its matrix. */
enum { TARGET_LINES = 4 };

typedef struct group {
    dg_matrix owners[GROUP_SIZE], targets[GROUP_SIZE];
    const void *settings[GROUP_SIZE];
    dg_call calls[GROUP_SIZE], *call_pointers[GROUP_SIZE];
    const dg__evaluated *successors[GROUP_SIZE];
    uint32_t places[GROUP_SIZE], count;
    bool has_successors;
} group;

DG__INLINE bool has_bits(dg__row_bits bits)
{
    uint64_t halves[2];
    memcpy(halves, &bits, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

/* For each column, the bits in which any row differs. */
DG__INLINE dg__row_bits differences(const dg_matrix *a, const dg_matrix *b)
{
    const dg__row_bits *x = (const dg__row_bits *)a, *y = (const dg__row_bits *)b;
    return (x[0] ^ y[0]) | (x[1] ^ y[1]) | (x[2] ^ y[2]);
}

DG__INLINE bool is_finite(const dg_matrix *m)
{
    const dg__row *rows = (const dg__row *)m;
    return !has_bits(rows[0] * 0 + rows[1] * 0 + rows[2] * 0 != 0);
}

/* If only the translation differs, the polar decomposition is skipped. */
DG__INLINE void blend(const dg_matrix *before, dg_matrix *solved, float influence)
{
    if (has_bits(differences(before, solved) & (dg__row_bits){-1, -1, -1, 0})) {
        *solved = dg__matrix_blend(before, solved, influence);
        return;
    }
    dg__row own = {1, 1, 1, 1 - influence}, other = {0, 0, 0, influence}, *rows = (dg__row *)solved;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        rows[i] = ((const dg__row *)before)[i] * own + rows[i] * other;
}

/* The constraint that will be at `place` of this thread's next batch, or NULL. */
DG__INLINE const dg__evaluated *upcoming(const dg__type *type, const dg_batch *batch, uint32_t place)
{
    const dg__batch *whole = (const dg__batch *)batch;
    const dg__node *node = place < whole->upcoming_count ? &type->eval->graph->nodes[whole->upcoming[place]] : NULL;
    return node != NULL && node->kind == type->kind ? dg__evaluated_at(type->eval, node->slot) : NULL;
}

/* Constraints lie scattered in memory, so each is prefetched a batch ahead: first itself, then what it points to. */
DG__INLINE void fetch_evaluated(const dg__evaluated *evaluated)
{
    if (evaluated == NULL)
        return;
    dg__fetch_line(evaluated);
    dg__fetch_line(&dg__constraint_state_of(evaluated)->stage);
    dg__fetch_line(&dg__constraint_state_of(evaluated)->is_idle);
}

DG__INLINE void fetch_inputs(const dg__evaluated *evaluated)
{
    if (evaluated == NULL)
        return;
    const char *before = dg__constraint_state_of(evaluated)->stage.before.value;
    dg__fetch_line(evaluated->settings);
    dg__fetch_line((const char *)evaluated->settings + sizeof(dg__constraint_settings));
    dg__fetch_line(before);
    dg__fetch_line(before + sizeof(dg_matrix) - 1);
}

/* A rig's constraints come in short batches of many types, and read other bones. */
static void fetch_batch(const dg__eval *eval, const dg_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch(dg__evaluated_at(eval, batch->slots[i]), sizeof(dg__evaluated) + sizeof(dg__constraint_state));
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__evaluated *evaluated = dg__evaluated_at(eval, batch->slots[i]),
                            *target = dg__constraint_state_of(evaluated)->target;
        fetch_inputs(evaluated);
        if (target == NULL)
            continue;
        for (size_t line = 0; line < TARGET_LINES; line++)
            dg__fetch_line((const char *)&target->entry + DG__CACHE_LINE * line);
    }
}

/* Fills the group's next entry. False if the constraint does nothing. */
static bool gather(group *g, dg_call *call)
{
    const dg__constraint_state *state = dg__constraint_state_of(call->evaluated);
    const dg__constraint_settings *settings = call->evaluated->settings;
    if (state->is_idle || settings->mute || settings->influence == 0)
        return false;
    if (DG__LIKELY(state->plain_target != 0 && !dg__node_has_cut_input(call->eval->graph, call->node)))
        g->targets[g->count] = *dg__world_of(call->eval, state->plain_target);
    else if (state->target == NULL)
        g->targets[g->count] = dg__identity;
    else if (!dg__constraint_target_matrix(call, &g->targets[g->count]))
        return false;
    g->owners[g->count] = *(const dg_matrix *)state->stage.before.value;
    return settings->owner_space == DG__WORLD_SPACE || dg__constraint_enter_space(call, &g->owners[g->count]);
}

DG__INLINE dg_status keep(dg_call *call, uint32_t place, const dg_matrix *result)
{
    dg_matrix *kept = &dg__constraint_state_of(call->evaluated)->stage.result;
    bool is_changed = has_bits(differences(kept, result));
    *kept = *result;
    call->batch->changed[place] = is_changed;
    return dg__call_end(call);
}

static dg_status finish(dg_call *call, uint32_t place, dg_matrix *solved)
{
    const dg__constraint_settings *settings = call->evaluated->settings;
    const dg_matrix *before = dg__constraint_state_of(call->evaluated)->stage.before.value;
    if (settings->owner_space != DG__WORLD_SPACE)
        dg__constraint_leave_space(call, solved);
    if (settings->influence < 1)
        blend(before, solved, settings->influence);
    if (DG__LIKELY(is_finite(solved)))
        return keep(call, place, solved);
    dg__call_report(call, "its result is not finite, so it does nothing");
    return keep(call, place, before);
}

static dg_status solve(const dg__type *type, group *g)
{
    bool is_targeted = (type->info.flags & DG_CONSTRAINT_TARGETED) != 0;
    dg_constraint_batch batch = {g->count, g->settings, g->owners, is_targeted ? g->targets : NULL, g->call_pointers};
    dg_status status = g->count == 0 ? DG_OK : ((dg_constraint_kernel)type->kernel)(type->info.user, &batch);
    for (uint32_t i = 0; i < g->count; i++) {
        if (g->has_successors)
            fetch_inputs(g->successors[i]);
        if (status == DG_OK)
            status = finish(&g->calls[i], g->places[i], &g->owners[i]);
        else
            dg__buffer_release(g->calls[i].report);
    }
    g->count = 0;
    return status;
}

dg_status dg__run_constraints(void *user, const dg_batch *batch)
{
    const dg__type *type = user;
    dg_status status = DG_OK;
    group g;
    g.count = 0;
    bool reads_objects = dg__constraint_state_of(dg__evaluated_at(type->eval, batch->slots[0]))->plain_target != 0;
    if (!reads_objects)
        fetch_batch(type->eval, batch);
    g.has_successors = reads_objects;
    for (uint32_t place = 0; place < batch->count && status == DG_OK; place++) {
        dg_call *call = &g.calls[g.count];
        /* Filled in place: a whole struct built on the stack would stall the copying. */
        *call = (dg_call){.eval = type->eval, .batch = batch};
        call->evaluated = dg__evaluated_at(type->eval, batch->slots[place]);
        call->node = dg__batch_nodes(batch)[place];
        if (g.has_successors)
            fetch_evaluated(g.successors[g.count] = upcoming(type, batch, place));
        if (!gather(&g, call)) {
            status = keep(call, place, dg__constraint_state_of(call->evaluated)->stage.before.value);
            continue;
        }
        g.settings[g.count] = dg__own_settings(type, call->evaluated->settings);
        g.call_pointers[g.count] = call;
        g.places[g.count] = place;
        if (++g.count == GROUP_SIZE)
            status = solve(type, &g);
    }
    dg_status last = solve(type, &g);
    return status != DG_OK ? status : last;
}
