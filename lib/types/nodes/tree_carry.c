/*
 * Carries cached results from a program to its recompiled successor, so that rewiring reruns only the affected steps. A
 * step's key finds its likely predecessor. Comparing their inputs decides whether the old result still holds.
 */
#include "types/nodes/program.h"

#include "geometry/slots.h"

typedef struct carrier {
    dg__program *old, *fresh;
    dg__slots old_steps;    /* by key */
    uint32_t *predecessors; /* of each new step, from 1; or 0 */
    bool *is_set;           /* of each new value */
} carrier;

static void list_old_steps(const carrier *c)
{
    for (uint32_t i = 0; i < c->old->step_count; i++) {
        uint64_t place = c->old->steps[i].key;
        while (*dg__slot_at(&c->old_steps, place) != DG__NO_INDEX)
            place++;
        *dg__slot_at(&c->old_steps, place) = i;
    }
}

static uint32_t find_predecessor(const carrier *c, const dg__tree_step *step)
{
    for (uint64_t place = step->key; *dg__slot_at(&c->old_steps, place) != DG__NO_INDEX; place++) {
        const dg__tree_step *old = &c->old->steps[*dg__slot_at(&c->old_steps, place)];
        if (old->key == step->key && old->ran != 0 && old->node == step->node && old->spec == step->spec &&
            old->is_field == step->is_field && old->output_count == step->output_count &&
            dg__step_output(c->old, old, 0)->type == dg__step_output(c->fresh, step, 0)->type)
            return (uint32_t)(old - c->old->steps) + 1;
    }
    return 0;
}

/* Copies `old` to a value that is not set yet, and returns whether they agree. A run corrects a wrong guess. */
static bool adopt(const carrier *c, dg__value *value, const dg__value *old)
{
    bool *is_set = &c->is_set[value - c->fresh->values];
    if (!*is_set && value->type == DG_SOCKET_GEOMETRY)
        (void)dg__shape_assign(&value->as.shape, old->as.shape);
    else if (!*is_set)
        value->as = old->as;
    *is_set = true;
    return dg__same_bits(&value->as, &old->as, sizeof old->as);
}

static bool is_same_input(const carrier *c, dg__value *value, const dg__value *old)
{
    if (value->type != old->type || value->is_field != old->is_field || value->attribute != old->attribute)
        return false;
    if (!value->is_field)
        return adopt(c, value, old);
    return value->step == 0 || (c->predecessors[value->step - 1] == old->step &&
                                value - dg__step_output(c->fresh, &c->fresh->steps[value->step - 1], 0) ==
                                    old - dg__step_output(c->old, &c->old->steps[old->step - 1], 0));
}

static void take_over(const carrier *c, dg__tree_step *step, dg__tree_step *old)
{
    bool holds = step->input_count == old->input_count;
    for (uint32_t i = 0; holds && i < step->input_count; i++) {
        const dg__value *input = dg__step_input(c->old, old, i);
        holds = input->changed <= old->ran && is_same_input(c, dg__step_input(c->fresh, step, i), input);
    }
    for (uint32_t i = 0; i < step->output_count; i++)
        (void)adopt(c, dg__step_output(c->fresh, step, i), dg__step_output(c->old, old, i));
    step->settings = dg__buffer_retain(old->settings);
    step->cache = dg__buffer_retain(old->cache);
    step->report = dg__buffer_retain(old->report);
    step->mesh_id = old->mesh_id;
    step->ran = holds ? c->fresh->clock : 0;
    old->ran = 0; /* so that no other step claims it */
}

dg_status dg__program_carry(dg__heap *heap, dg__program *old, dg__program *fresh)
{
    if (old == NULL || old->step_count == 0 || fresh->step_count == 0)
        return DG_OK;
    dg__scratch scratch = {.heap = heap};
    carrier c = {old, fresh, .old_steps = dg__slots_new(&scratch, old->step_count)};
    c.predecessors = dg__scratch_take(&scratch, fresh->step_count, sizeof *c.predecessors);
    c.is_set = dg__scratch_filled(&scratch, fresh->value_count, sizeof *c.is_set, 0);
    if (scratch.failed)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    list_old_steps(&c);
    fresh->clock = old->clock;
    fresh->empty = dg__buffer_retain(old->empty);
    for (uint32_t i = 0; i < fresh->step_count; i++)
        if ((c.predecessors[i] = find_predecessor(&c, &fresh->steps[i])) != 0)
            take_over(&c, &fresh->steps[i], &old->steps[c.predecessors[i] - 1]);
    return dg__scratch_end(&scratch, DG_OK);
}
