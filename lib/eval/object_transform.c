/*
 * The nodes that make an object's world matrix. Which kind it gets depends on its content alone:
 * plain (vectorised), general (animated, with deltas, or hung on a bone or vertices), or base, constraints and a copy.
 */
#include "eval/diagnostics.h"
#include "eval/object.h"
#include "eval/transform_kernel.h"

static void note_moves(dg__eval *eval, const dg_batch *batch)
{
    uint32_t fresh[DG__BATCH_MAX], count = 0;
    if (!eval->is_tracking)
        return;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t object = batch->slots[i];
        fresh[count] = object;
        count += batch->changed[i] & ~eval->has_moved[object];
        eval->has_moved[object] |= batch->changed[i];
    }
    if (count != 0)
        memcpy(eval->moved + __atomic_fetch_add(&eval->moved_count, count, __ATOMIC_RELAXED), fresh,
               count * sizeof *fresh);
}

static dg_status run_plain(void *user, const dg_batch *batch)
{
    dg__eval *eval = user;
    DG__PICK_KERNEL(eval->avx2, dg__transform_objects)(eval->locals, eval->worlds, batch);
    note_moves(eval, batch);
    return DG_OK;
}

static bool differs(const dg__object_settings *settings, size_t offset, size_t bytes)
{
    return !dg__same_bits((const char *)settings + offset, (const char *)&dg__object_defaults + offset, bytes);
}

static bool has_deltas(const dg__object_settings *settings)
{
    size_t start = offsetof(dg__object_settings, delta_location);
    return differs(settings, start, offsetof(dg__object_settings, matrix_parent_inverse) - start);
}

static bool has_parent_inverse(const dg__object_settings *settings)
{
    return differs(settings, offsetof(dg__object_settings, matrix_parent_inverse), sizeof(dg_matrix));
}

dg_quat dg__object_add_delta_rotation(const dg__object_settings *settings, dg_quat rotation)
{
    int32_t mode = settings->transform.rotation_mode;
    const float *delta = mode == DG__QUATERNION ? settings->delta_rotation_quaternion : settings->delta_rotation_euler;
    return mode == DG__AXIS_ANGLE ? rotation : dg__quat_multiply(dg__quat_of_mode(delta, mode), rotation);
}

dg_matrix dg__object_local_matrix(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__object_settings *settings = object->settings;
    const dg__transform *transform = &settings->transform;
    int32_t mode = transform->rotation_mode;
    dg_vec3 location = dg__vec3(transform->location), scale = dg__vec3(transform->scale);
    dg_quat rotation = dg__quat_of_mode(dg__transform_rotation(transform), mode);
    if (has_deltas(settings) && !(dg__object_flags(eval, object) & DG__OBJECT_WORLD_SPACE)) {
        location = dg__add(location, dg__vec3(settings->delta_location));
        scale = dg__multiply(scale, dg__vec3(settings->delta_scale));
        rotation = dg__object_add_delta_rotation(settings, rotation);
    }
    return dg__matrix_compose(location, rotation, scale);
}

/* Stands on the middle of a triangle, with Z along its normal and X along its first side. */
static dg_matrix triangle_frame(const dg_vec3 corners[3])
{
    dg_vec3 side = dg__subtract(corners[1], corners[0]);
    dg_vec3 z = dg__normalize(dg__cross(side, dg__subtract(corners[2], corners[1])));
    dg_vec3 middle = dg__scale(dg__add(dg__add(corners[0], corners[1]), corners[2]), 1.0F / 3);
    if (dg__dot(z, z) == 0)
        return dg__matrix_of_columns((dg_vec3){1, 0, 0}, (dg_vec3){0, 1, 0}, (dg_vec3){0, 0, 1}, middle);
    dg_vec3 x = dg__normalize(side);
    return dg__matrix_of_columns(x, dg__cross(z, x), z, middle);
}

static dg_matrix vertex_frame(dg_call *call, uint32_t parent, const dg__object_settings *settings)
{
    const dg__geometry *geometry = dg__call_geometry(call, dg_object_item(dg__object_handle(call->eval, parent)));
    const dg__mesh *mesh = geometry != NULL ? geometry->mesh : NULL;
    const dg_matrix *world = &call->eval->worlds[parent];
    dg_vec3 corners[3] = {{0}};
    for (int i = 0; mesh != NULL && i < (settings->parent_type == DG__PARENT_VERTEX ? 1 : 3); i++) {
        uint32_t vertex = (uint32_t)settings->parent_vertices[i];
        if (vertex < mesh->topology->vertex_count)
            corners[i] = mesh->positions[vertex];
        else
            dg__call_report(call, "its parent has no vertex %u, so the parent's origin is used", vertex);
    }
    if (geometry != NULL && mesh == NULL)
        dg__call_report(call, "its parent has no mesh, so the parent's origin is used");
    dg_matrix frame = settings->parent_type == DG__PARENT_VERTEX ? dg__identity : triangle_frame(corners);
    if (settings->parent_type == DG__PARENT_VERTEX_3)
        return dg__matrix_multiply(world, &frame);
    dg__set_column(&frame, 3, dg__transform_point(world, corners[0]));
    return frame;
}

static dg_matrix parent_frame(dg_call *call, uint32_t parent)
{
    const dg__object_settings *settings = call->evaluated->settings;
    const dg__evaluated *bone = dg__object_state_of(call->evaluated)->parent_bone;
    dg_matrix frame = call->eval->worlds[parent], on_bone;
    if (settings->parent_type == DG__PARENT_VERTEX || settings->parent_type == DG__PARENT_VERTEX_3)
        frame = vertex_frame(call, parent, settings);
    else if (bone != NULL && dg__evaluated_class(bone)->spaces->matrix(call, bone, DG__WORLD_SPACE, 1, &on_bone))
        frame = on_bone;
    else if (bone == NULL && settings->parent_type == DG__PARENT_BONE)
        dg__call_report(call, "its parent has no bone '%s', so the parent's origin is used",
                        settings->parent_bone != NULL ? settings->parent_bone : "");
    return has_parent_inverse(settings) ? dg__matrix_multiply(&frame, &settings->matrix_parent_inverse) : frame;
}

static dg_matrix unconstrained(dg_call *call)
{
    uint32_t parent = dg__object_parent(call->eval, call->evaluated);
    dg_matrix local = dg__object_local_matrix(call->eval, call->evaluated);
    dg_matrix frame = parent != 0 ? parent_frame(call, parent) : dg__identity;
    if (dg__object_keeps_frame(call->eval, call->evaluated))
        frame = ((const dg__object_settings *)call->evaluated->settings)->matrix_parent_inverse;
    return dg__matrix_multiply(&frame, &local);
}

static dg_status run_one_general(dg_call *call, bool *changed)
{
    dg_matrix world = unconstrained(call);
    *changed = dg__store(&call->eval->worlds[call->evaluated->entry.object], &world, sizeof world);
    return DG_OK;
}

static dg_status run_general(void *user, const dg_batch *batch)
{
    static const dg__kernel each = {.slots_are_objects = true, .run = run_one_general};
    dg_status status = dg__call_each(user, &each, batch);
    note_moves(user, batch);
    return status;
}

static dg_status run_base(dg_call *call, bool *changed)
{
    dg_matrix base = unconstrained(call);
    *changed = dg__store(&dg__object_state_of(call->evaluated)->base, &base, sizeof base);
    return DG_OK;
}

static dg_status run_constrained(void *user, const dg_batch *batch)
{
    dg__eval *eval = user;
    for (uint32_t i = 0; i < batch->count; i++) {
        __builtin_prefetch(&dg__object_state_of(eval->evaluated_objects[batch->slots[i]])->constrained);
        __builtin_prefetch(&eval->worlds[batch->slots[i]], 1);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t object = batch->slots[i];
        const void *result = dg__object_state_of(eval->evaluated_objects[object])->constrained.value;
        batch->changed[i] = dg__store(&eval->worlds[object], result, sizeof(dg_matrix));
    }
    note_moves(eval, batch);
    return DG_OK;
}

#define TRANSFORM_KERNEL(text, cost, ...)                                                                              \
    {                                                                                                                  \
        .name = (text), .tally = DG__TALLY_TRANSFORMS, .slots_are_objects = true, .cost_ns = (cost), __VA_ARGS__       \
    }

const dg__kernel dg__plain_kernel = TRANSFORM_KERNEL("transform", 10, .run_batch = run_plain);
const dg__kernel dg__general_kernel = TRANSFORM_KERNEL("general transform", 60, .run_batch = run_general);
const dg__kernel dg__base_kernel = TRANSFORM_KERNEL("transform before constraints", 60, .run = run_base);
const dg__kernel dg__constrained_kernel = TRANSFORM_KERNEL("constrained transform", 10, .run_batch = run_constrained);

static void declare_parent(dg_reads *reads, dg__evaluated *object)
{
    dg__eval *eval = reads->eval;
    const dg__object_settings *settings = object->settings;
    dg__object_state *state = dg__object_state_of(object);
    uint32_t parent = dg__object_parent(eval, object);
    dg__evaluated *holder = settings->parent_type == DG__PARENT_OBJECT ? NULL : dg__evaluated_of_object(eval, parent);
    dg__reads_firm(reads, eval->locals[parent].node);
    state->parent_bone = NULL;
    if (holder == NULL)
        return;
    dg__reads_check(reads, dg__watch(eval, object, holder));
    if (settings->parent_type != DG__PARENT_BONE)
        dg_reads_mesh(reads, dg_object_item(dg__object_handle(eval, parent)));
    else if ((state->parent_bone = dg__object_find_bone(eval, holder, settings->parent_bone)) != NULL)
        dg__evaluated_class(state->parent_bone)->spaces->declare_target(reads, state->parent_bone, DG__WORLD_SPACE);
}

static bool is_plain(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__object_settings *settings = object->settings;
    bool hangs_plainly = dg__object_parent(eval, object) == 0 ||
                         (settings->parent_type == DG__PARENT_OBJECT && !has_parent_inverse(settings));
    return object->channels == NULL && hangs_plainly && !has_deltas(settings) && !dg__object_keeps_frame(eval, object);
}

dg_status dg__object_relate_transform(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    dg__object_state *state = dg__object_state_of(object);
    uint32_t node = dg__object_node(eval, object), first = node;
    const dg__kernel *kernel = is_plain(eval, object) ? &dg__plain_kernel : &dg__general_kernel;
    if (dg__has_stack(eval, object, DG__CONSTRAINT_STACK)) {
        DG__TRY(dg__eval_ensure_node(eval, &dg__base_kernel, object->entry.object, &state->base_node));
        first = state->base_node;
        kernel = &dg__constrained_kernel;
        state->constrained = dg__chain(eval, object, DG__CONSTRAINT_STACK, (dg__source){first, &state->base});
        DG__TRY(dg__node_set_input(eval->graph, node, state->constrained.node));
    } else {
        dg__eval_drop_node(eval, &state->base_node);
    }
    dg__node_set_kind(eval->graph, node, dg__eval_kind(eval, kernel));
    if (kernel != &dg__general_kernel)
        dg__diagnostics_forget_node(eval, object, node);
    if ((reasons & DG__EDITED) || ((const dg__object_settings *)object->settings)->parent_type != DG__PARENT_OBJECT)
        dg__node_tag(eval->graph, first);

    dg_reads reads = dg__reads_begin(eval, object);
    declare_parent(&reads, object);
    dg__reads_channels(&reads, object);
    return dg__reads_end(&reads, first);
}
