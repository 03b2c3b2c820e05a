/* Collects the inputs of a node while relations are built. */
#include "eval/object.h"

void dg__reads_check(dg_reads *reads, dg_status status)
{
    if (reads->status == DG_OK)
        reads->status = status;
}

static void add(dg_reads *reads, uint32_t node, uint32_t bits)
{
    dg__eval *eval = reads->eval;
    if (node == 0 || (eval->input_count > reads->first && eval->inputs[eval->input_count - 1] == (node | bits)))
        return;
    dg__reads_check(reads, DG__RESERVE(eval->heap, eval->inputs, eval->input_count + 1));
    if (reads->status == DG_OK)
        eval->inputs[eval->input_count++] = node | bits;
}

void dg__reads_node(dg_reads *reads, uint32_t node)
{
    add(reads, node, 0);
}

void dg__reads_firm(dg_reads *reads, uint32_t node)
{
    add(reads, node, DG__LINK_FIRM);
}

void dg__reads_channels(dg_reads *reads, const dg__evaluated *evaluated)
{
    dg__reads_channels_in(reads, evaluated, 0, SIZE_MAX);
    if (evaluated->is_posed)
        dg__reads_firm(reads, evaluated->mixer_node);
    if (evaluated->is_solved && evaluated->entry.object != 0)
        dg__reads_firm(reads, dg__extras_of(evaluated)->solver_node);
}

void dg__reads_declared(dg_reads *reads)
{
    const dg__type *type = reads->evaluated->entry.type;
    if (type->info.declare != NULL)
        type->info.declare(type->info.user, dg__own_settings(type, reads->evaluated->settings), reads);
}

dg_status dg__reads_end(dg_reads *reads, uint32_t node)
{
    dg__eval *eval = reads->eval;
    uint32_t count = eval->input_count - reads->first;
    eval->input_count = reads->first;
    DG__TRY(reads->status);
    return dg__node_set_inputs(eval->graph, node, count == 0 ? NULL : eval->inputs + reads->first, count);
}

dg__evaluated *dg__evaluated_of_live_object(const dg__eval *eval, dg_item object)
{
    uint32_t index = object.index & ~DG__OBJECT_BIT;
    if (!(object.index & DG__OBJECT_BIT) || index >= eval->object_capacity ||
        (dg__object_handle(eval, index).serial != object.serial && object.serial != DG__ANY_LIFE))
        return NULL;
    return dg__evaluated_of_object(eval, index);
}

void dg_reads_matrix(dg_reads *reads, dg_item object)
{
    const dg__evaluated *evaluated = reads == NULL ? NULL : dg__evaluated_of_live_object(reads->eval, object);
    if (evaluated != NULL)
        dg__reads_node(reads, dg__object_node(reads->eval, evaluated));
}

void dg_reads_mesh(dg_reads *reads, dg_item object)
{
    dg__evaluated *evaluated = reads == NULL ? NULL : dg__evaluated_of_live_object(reads->eval, object);
    if (evaluated != NULL)
        dg__reads_node(reads, dg__final_geometry_node(reads, evaluated));
}

void dg_reads_own_matrix(dg_reads *reads)
{
    if (reads != NULL && dg__evaluated_class(reads->evaluated)->stack == DG__MODIFIER_STACK)
        dg__reads_firm(reads, dg__object_node(reads->eval, dg__evaluated_owner(reads->eval, reads->evaluated)));
}

void dg_reads_time(dg_reads *reads)
{
    if (reads != NULL)
        dg__reads_firm(reads, reads->eval->time_node);
}
