/* An object as the owner or the target of a constraint. Every space but the world's is its parent's. */
#include "parts/object.h"

static uint32_t parent_node(const dg__eval *eval, const dg__part *object)
{
    return eval->locals[dg__object_parent(eval, object)].node;
}

static dg_matrix parent_space(const dg__eval *eval, const dg__part *object)
{
    const dg__object_settings *settings = object->settings;
    uint32_t parent = dg__object_parent(eval, object);
    return parent == 0 ? dg__identity : dg__matrix_multiply(&eval->worlds[parent], &settings->matrix_parent_inverse);
}

static void to_space(const dg__eval *eval, const dg__part *object, int32_t space, dg_matrix *matrix)
{
    if (space == DG__WORLD_SPACE)
        return;
    dg_matrix frame = parent_space(eval, object), inverse = dg__matrix_inverse(&frame);
    *matrix = dg__matrix_multiply(&inverse, matrix);
}

static void from_space(const dg__eval *eval, const dg__part *object, int32_t space, dg_matrix *matrix)
{
    if (space == DG__WORLD_SPACE)
        return;
    dg_matrix frame = parent_space(eval, object);
    *matrix = dg__matrix_multiply(&frame, matrix);
}

static void declare_owner(dg_reads *reads, dg__part *object, int32_t space)
{
    if (space == DG__WORLD_SPACE)
        return;
    dg__reads_check(reads, dg__watch(reads->eval, reads->part, object));
    dg__reads_firm(reads, parent_node(reads->eval, object));
}

static void declare_target(dg_reads *reads, dg__part *object, int32_t space)
{
    dg__reads_node(reads, dg__object_node(reads->eval, object));
    if (space == DG__WORLD_SPACE)
        return;
    dg__reads_check(reads, dg__watch(reads->eval, reads->part, object));
    dg__reads_node(reads, parent_node(reads->eval, object));
}

static bool target_matrix(const dg_call *call, const dg__part *object, int32_t space, float head_tail,
                          dg_matrix *matrix)
{
    (void)head_tail;
    const dg__eval *eval = call->eval;
    if (dg__link_is_cut(eval->graph, dg__object_node(eval, object), call->node) ||
        (space != DG__WORLD_SPACE && dg__link_is_cut(eval->graph, parent_node(eval, object), call->node)))
        return false;
    *matrix = *dg__object_world(eval, object);
    to_space(eval, object, space, matrix);
    return true;
}

const dg__spaces dg__object_spaces = {declare_target, target_matrix, declare_owner, to_space, from_space};
