/*
 * Carries cached results from a program to its recompiled successor, so that rewiring reruns only the affected steps. A
 * step's key finds its likely predecessor. Comparing their inputs decides whether the old result still holds.
 */
#include "types/nodes/program.h"

#include "geometry/slots.h"

typedef struct carrier {
    dg__program *old, *fresh;
    dg__slots old_steps; /* by key */
    bool *is_set;        /* of each new cell */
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

static bool has_same_outputs(const carrier *c, const dg__tree_step *step, const dg__tree_step *old)
{
    bool are_same = old->output_count == step->output_count;
    for (uint32_t i = 0; are_same && i < step->output_count; i++)
        are_same = dg__step_output(c->old, old, i)->value.type == dg__step_output(c->fresh, step, i)->value.type;
    return are_same;
}

static dg__tree_step *find_predecessor(const carrier *c, const dg__tree_step *step)
{
    for (uint64_t place = step->key; *dg__slot_at(&c->old_steps, place) != DG__NO_INDEX; place++) {
        dg__tree_step *old = &c->old->steps[*dg__slot_at(&c->old_steps, place)];
        if (old->key == step->key && old->node == step->node && old->spec == step->spec &&
            dg__buffer_equal(old->constant, step->constant) && has_same_outputs(c, step, old))
            return old;
    }
    return NULL;
}

/* Copies `old` to a cell that is not set yet, and returns whether they agree. A run corrects a wrong guess. */
static bool adopt(const carrier *c, dg__cell *cell, const dg__cell *old)
{
    bool *is_set = &c->is_set[cell - c->fresh->cells];
    dg__value *value = &cell->value;
    /* Loading a socket would not take away a field or geometry that came along a link. */
    if (value->type != old->value.type ||
        (cell->step == 0 && cell != c->fresh->cells && (old->step != 0 || old->item == 0)))
        return false;
    if (!*is_set)
        (void)dg__value_assign(value, &old->value);
    *is_set = true;
    return value->field == old->value.field && value->output == old->value.output &&
           dg__same_bits(&value->as, &old->value.as, sizeof value->as);
}

static void take_over(const carrier *c, dg__tree_step *step, dg__tree_step *old)
{
    /* Operands do not show that a node's items were renamed, or that the steps in a zone were wired anew. */
    bool holds = old->ran != 0 && step->operand_count == old->operand_count && step->spec->item_lists == 0;
    for (uint32_t i = 0; holds && i < step->operand_count; i++) {
        const dg__cell *input = dg__step_input(c->old, old, i);
        dg__cell *cell = dg__step_input(c->fresh, step, i);
        /* A field is never guessed: a new step would keep it as the one that reads its captured attribute. */
        bool is_guessed_field = input->value.field != NULL && cell->step != 0 && !c->is_set[cell - c->fresh->cells];
        holds = input->changed <= old->ran && !is_guessed_field && adopt(c, cell, input);
    }
    for (uint32_t i = 0; i < step->output_count; i++) {
        dg__cell *output = dg__step_output(c->fresh, step, i);
        holds &= output->is_used == dg__step_output(c->old, old, i)->is_used;
        (void)adopt(c, output, dg__step_output(c->old, old, i));
    }
    step->settings = dg__buffer_retain(old->settings);
    step->cache = dg__buffer_retain(old->cache);
    step->report = (dg__step_report){dg__buffer_retain(old->report.text), old->report.node};
    dg__buffer_assign(&step->constant, old->constant); /* which its field points into */
    step->id = old->id;
    step->kept_result = old->kept_result && holds;
    step->ran = holds ? c->fresh->clock : 0;
    old->spec = NULL; /* so that no other step claims it */
}

dg_status dg__program_carry(dg__heap *heap, dg__program *old, dg__program *fresh)
{
    if (old == NULL || old->step_count == 0 || fresh->step_count == 0)
        return DG_OK;
    dg__scratch scratch = {.heap = heap};
    carrier c = {old, fresh, .old_steps = dg__slots_new(&scratch, old->step_count)};
    c.is_set = dg__scratch_filled(&scratch, fresh->cell_count, sizeof *c.is_set, 0);
    if (scratch.failed)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    list_old_steps(&c);
    fresh->clock = old->clock;
    fresh->captured = old->captured;
    fresh->empty = dg__buffer_retain(old->empty);
    (void)dg__geometry_assign(&fresh->input, old->input);
    (void)dg__geometry_assign(&fresh->shown, old->shown);
    (void)dg__shape_assign(&fresh->visible, old->visible);
    (void)adopt(&c, fresh->cells, old->cells);
    for (dg__tree_step *step = fresh->steps, *before; step < fresh->steps + fresh->step_count; step++)
        if ((before = find_predecessor(&c, step)) != NULL)
            take_over(&c, step, before);
    return dg__scratch_end(&scratch, DG_OK);
}
