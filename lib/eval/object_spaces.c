/*
 * An object as the owner or the target of a constraint. Every space but the world's is its parent's; without a parent
 * it lies at the origin, turned as the object is before its constraints.
 */
#include "eval/object.h"

/* The node that changes with the object's local space. The object's relations have been built. */
static uint32_t frame_node(const dg__eval *eval, const dg__evaluated *object)
{
    uint32_t parent = dg__object_parent(eval, object), base = dg__object_state_of(object)->base_node;
    return parent != 0 ? eval->object_nodes[parent] : base != 0 ? base : dg__object_node(eval, object);
}

static dg_matrix local_space(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__object_settings *settings = object->settings;
    const dg__object_state *state = dg__object_state_of(object);
    uint32_t parent = dg__object_parent(eval, object);
    if (parent != 0)
        return dg__matrix_multiply(dg__world_of(eval, parent), &settings->matrix_parent_inverse);
    /* A parent inverse that is kept stands in for the parent. */
    if (settings->keep_parent_inverse && !(dg__object_flags(eval, object) & DG__OBJECT_WORLD_SPACE))
        return settings->matrix_parent_inverse;
    const dg_matrix *own = state->base_node != 0 ? &state->extras->base : dg__object_world(eval, object);
    return dg__matrix_of_columns(dg__normalize(dg__column(own, 0)), dg__normalize(dg__column(own, 1)),
                                 dg__normalize(dg__column(own, 2)), (dg_vec3){0});
}

static void to_space(const dg__eval *eval, const dg__evaluated *object, int32_t space, dg_matrix *matrix)
{
    if (space == DG__WORLD_SPACE)
        return;
    dg_matrix frame = local_space(eval, object), inverse = dg__matrix_inverse(&frame);
    *matrix = dg__matrix_multiply(&inverse, matrix);
}

static void from_space(const dg__eval *eval, const dg__evaluated *object, int32_t space, dg_matrix *matrix)
{
    if (space == DG__WORLD_SPACE)
        return;
    dg_matrix frame = local_space(eval, object);
    *matrix = dg__matrix_multiply(&frame, matrix);
}

static void declare_owner(dg_reads *reads, dg__evaluated *object, int32_t space)
{
    if (space == DG__WORLD_SPACE)
        return;
    dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, object));
    dg__reads_firm(reads, frame_node(reads->eval, object));
}

static void declare_target(dg_reads *reads, dg__evaluated *object, int32_t space)
{
    dg__reads_node(reads, dg__object_node(reads->eval, object));
    if (space == DG__WORLD_SPACE)
        return;
    dg__reads_check(reads, dg__evaluated_settle(reads->eval, object));
    dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, object));
    dg__reads_node(reads, frame_node(reads->eval, object));
}

static bool target_matrix(const dg_call *call, const dg__evaluated *object, int32_t space, float head_tail,
                          dg_matrix *matrix)
{
    (void)head_tail;
    const dg__eval *eval = call->eval;
    if (dg__link_is_cut(eval->graph, dg__object_node(eval, object), call->node) ||
        (space != DG__WORLD_SPACE && dg__link_is_cut(eval->graph, frame_node(eval, object), call->node)))
        return false;
    *matrix = *dg__object_world(eval, object);
    to_space(eval, object, space, matrix);
    return true;
}

const dg__spaces dg__object_spaces = {declare_target, target_matrix, declare_owner, to_space, from_space, NULL, NULL};
