/* Keeps a program in step with its trees, and links its host to what it reads. */
#include "types/nodes/program.h"

static void finish_program(void *data)
{
    dg__program *program = data;
    for (uint32_t i = 0; i < program->value_count; i++)
        if (program->values[i].type == DG_SOCKET_GEOMETRY)
            (void)dg__shape_assign(&program->values[i].as.shape, (dg__shape){0});
    for (uint32_t i = 0; i < program->step_count; i++) {
        dg__buffer_release(program->steps[i].settings);
        dg__buffer_release(program->steps[i].cache);
        dg__buffer_release(program->steps[i].report);
    }
    for (uint32_t i = 0; i < program->tree_count; i++)
        dg__buffer_release(program->trees[i].settings);
    const void *buffers[] = {program->values, program->steps, program->operands, program->trees, program->empty};
    for (uint32_t i = 0; i < DG__LENGTH(buffers); i++)
        dg__buffer_release(buffers[i]);
}

/* Changes when a modifier's own sockets do. A material has none: its revision covers all of its wiring. */
static uint32_t shape_of(const dg__evaluated *host, const dg__evaluated *tree)
{
    return host == tree ? 0 : host->entry.shape;
}

static bool is_current(const dg__eval *eval, const dg__evaluated *host, const dg__evaluated *tree,
                       const dg__program *program)
{
    if (program == NULL || program->trees[0].item != tree->index || program->host_shape != shape_of(host, tree))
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
    made->host_shape = shape_of(host, tree);
    dg_status status = dg__compile_tree(eval, host, tree, made);
    if (status == DG_OK)
        status = dg__program_carry(eval->heap, *program, made);
    if (status == DG_OK)
        dg__buffer_assign(program, made);
    dg__buffer_release(made);
    return status;
}

dg_item dg__socket_reference(const dg__eval *eval, const dg__value *value)
{
    const dg__evaluated *socket = dg__evaluated_at(eval, value->socket);
    return dg__reference_at(socket->settings, socket->entry.type->own_offset);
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
    for (uint32_t i = 0; step->looks_outside && i < step->input_count; i++)
        if (dg__step_input(program, step, i)->type == DG_SOCKET_OBJECT) {
            dg_item object = dg__socket_reference(reads->eval, dg__step_input(program, step, i));
            dg_reads_matrix(reads, object);
            dg_reads_mesh(reads, object);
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
    for (uint32_t i = 0; i < compiled->value_count; i++)
        if (compiled->values[i].socket != 0)
            dg__reads_channels(reads, dg__evaluated_at(eval, compiled->values[i].socket));
    for (uint32_t i = 0; i < compiled->step_count; i++)
        if (compiled->steps[i].spec != NULL)
            declare_step(reads, compiled, &compiled->steps[i]);
}
