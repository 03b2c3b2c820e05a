/* Keeps a program in step with its trees, and links its host to what it reads. */
#include "types/nodes/program.h"

void dg__program_discard(dg__program *program)
{
    for (uint32_t i = 0; i < program->cell_count; i++)
        dg__value_clear(&program->cells[i].value);
    for (uint32_t i = 0; i < program->step_count; i++) {
        dg__buffer_release(program->steps[i].settings);
        dg__buffer_release(program->steps[i].cache);
        dg__buffer_release(program->steps[i].constant);
        dg__buffer_release(program->steps[i].report.text);
    }
    program->cell_count = DG__MIN(program->cell_count, 1U);
    program->step_count = program->zone_count = program->result_count = 0;
}

static void finish_program(void *data)
{
    dg__program *program = data;
    dg__program_discard(program);
    (void)dg__geometry_assign(&program->input, (dg__geometry){0});
    (void)dg__geometry_assign(&program->shown, (dg__geometry){0});
    dg__shape_clear(&program->visible);
    for (uint32_t i = 0; i < program->tree_count; i++)
        dg__buffer_release(program->trees[i].settings);
    const void *buffers[] = {program->cells, program->steps, program->operands,
                             program->zones, program->trees, program->empty};
    for (uint32_t i = 0; i < DG__LENGTH(buffers); i++)
        dg__buffer_release(buffers[i]);
}

/*
 * Changes when a modifier's own sockets do, or which of them are attributes. A material has none: its revision covers
 * all of its wiring.
 */
static uint32_t shape_of(const dg__eval *eval, const dg__evaluated *host, const dg__evaluated *tree)
{
    uint32_t hash = host->entry.shape;
    if (host == tree)
        return 0;
    DG__EACH_EVALUATED (child, eval, host, NULL)
        if (dg__evaluated_class(child) != &dg__socket_class && child->entry.name != NULL)
            hash = dg__hash_string(child->entry.name, hash);
    return hash;
}

static bool is_current(const dg__eval *eval, const dg__evaluated *host, const dg__evaluated *tree,
                       const dg__program *program)
{
    if (program == NULL || program->trees[0].item != tree->index || program->host_shape != shape_of(eval, host, tree))
        return false;
    for (uint32_t i = 0; i < program->tree_count; i++) {
        const dg__evaluated *evaluated = dg__evaluated_at(eval, program->trees[i].item);
        if (evaluated == NULL || evaluated->entry.settings != program->trees[i].settings)
            return false;
    }
    return true;
}

static dg_status recompile(dg__eval *eval, const dg__evaluated *host, const dg__evaluated *tree, dg__program **program)
{
    dg__program *made = dg__buffer_new_record(eval->heap, sizeof *made, finish_program);
    if (made == NULL)
        return DG_ENOMEM;
    made->host_shape = shape_of(eval, host, tree);
    dg_status status = dg__compile_tree(eval, host, tree, made);
    if (status == DG_OK)
        status = dg__program_carry(eval->heap, *program, made);
    if (status == DG_OK)
        dg__buffer_assign(program, made);
    dg__buffer_release(made);
    return status;
}

/* A switch, a zone or a bundle may pass on any that the tree names. */
bool dg__next_reference(const dg_reads *reads, const dg__program *program, const dg__cell *input, uint32_t *cursor,
                        dg_item *reference)
{
    if (*cursor == 0 && input->step == 0)
        *cursor = (uint32_t)(input - program->cells);
    while (*cursor < (input->step == 0 ? (uint32_t)(input - program->cells) + 1 : program->cell_count)) {
        const dg__cell *cell = &program->cells[(*cursor)++];
        const dg__evaluated *socket = cell->item != 0 ? dg__evaluated_at(reads->eval, cell->item) : NULL;
        if (cell->value.type != input->value.type)
            continue;
        if (socket != NULL)
            *reference = dg__reference_at(socket->settings, socket->entry.type->own_offset);
        else if (program->steps[cell->step - 1].spec == &dg__self_object_node)
            *reference = dg__own_object(reads->eval, reads->evaluated);
        else
            continue;
        return true;
    }
    return false;
}

static void declare_step(dg_reads *reads, const dg__program *program, const dg__tree_step *step)
{
    const dg__evaluated *node = dg__evaluated_at(reads->eval, step->node);
    const dg__type *type = node->entry.type;
    const void *settings = dg__own_settings(type, node->settings);
    dg__reads_channels(reads, node);
    if (step->spec->build_relations != NULL) {
        step->spec->build_relations(reads, program, step, settings);
        return;
    }
    if (type->info.declare != NULL)
        type->info.declare(type->info.user, settings, reads);
    dg_item object;
    for (uint32_t i = 0; step->spec->custom_kernel != NULL && i < step->input_count; i++) {
        const dg__cell *input = dg__step_input(program, step, i);
        for (uint32_t cursor = 0;
             input->value.type == DG_SOCKET_OBJECT && dg__next_reference(reads, program, input, &cursor, &object);) {
            dg_reads_matrix(reads, object);
            dg_reads_mesh(reads, object);
        }
    }
}

void dg__program_build_relations(dg_reads *reads, const dg__evaluated *tree, dg__program **program)
{
    dg__eval *eval = reads->eval;
    if (!is_current(eval, reads->evaluated, tree, *program))
        dg__reads_check(reads, recompile(eval, reads->evaluated, tree, program));
    const dg__program *compiled = *program;
    if (reads->status != DG_OK || compiled == NULL)
        return;
    for (uint32_t i = 0; i < compiled->tree_count; i++)
        if (compiled->trees[i].item != reads->evaluated->index)
            dg__reads_check(reads, dg__watch(eval, reads->evaluated, dg__evaluated_at(eval, compiled->trees[i].item)));
    for (uint32_t i = 0; i < compiled->cell_count; i++)
        if (compiled->cells[i].item != 0) {
            compiled->cells[i].is_loaded = false;
            dg__reads_channels(reads, dg__evaluated_at(eval, compiled->cells[i].item));
        }
    for (uint32_t i = 0; i < compiled->step_count; i++)
        if (compiled->steps[i].node != 0)
            declare_step(reads, compiled, &compiled->steps[i]);
}
