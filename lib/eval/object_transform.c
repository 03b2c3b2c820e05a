/*
 * The nodes that make an object's world matrix from its local one. Most objects have one plain node, which is swept
 * unless another node reads it. One that hangs on a bone, on vertices or on a path has another kind. One with
 * constraints has a base, the stack, and a node that stores the result.
 */
#include "eval/curve_path.h"
#include "eval/diagnostics.h"
#include "eval/transform_kernel.h"

DG__INLINE const dg_matrix *refresh_local(dg__eval *eval, uint32_t object)
{
    uint32_t row = dg__row_of(&eval->hierarchy, object);
    uint64_t *outdated = &dg__page_of(&eval->hierarchy, row)->outdated;
    if (__atomic_load_n(outdated, __ATOMIC_RELAXED) & dg__bit_of(row)) {
        (void)dg__refresh_locals(eval, row / DG__PAGE_SIZE, dg__bit_of(row));
        (void)__atomic_fetch_and(outdated, ~dg__bit_of(row), __ATOMIC_RELAXED);
    }
    return &eval->hierarchy.locals[row];
}

static dg_status run_plain(void *user, const dg_batch *batch)
{
    dg__eval *eval = user;
    for (uint32_t i = 0; eval->evaluated_objects != NULL && i < batch->count; i++)
        (void)refresh_local(eval, batch->slots[i]);
    DG__PICK_KERNEL(eval->avx2, dg__transform_objects)(&eval->hierarchy, batch);
    return DG_OK;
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
    const dg_matrix *world = dg__world_of(call->eval, parent);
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

/* The parent's own frame, unless it is a curve whose path is in use. */
static dg_matrix path_frame(dg_call *call, uint32_t parent, const dg__object_settings *settings)
{
    const dg_matrix *world = dg__world_of(call->eval, parent);
    dg__object_path path;
    if (!dg__path_of(call, dg__evaluated_of_object(call->eval, parent), &path) || !path.settings->use_path)
        return *world;
    dg__line_sample sample = dg__line_sample_at(path.line, dg__path_progress(path.settings, 0, true));
    dg_matrix frame = dg__follower_matrix(&sample, path.settings->use_path_follow, settings->track_axis,
                                          settings->up_axis, path.settings->use_radius ? sample.radius : 1);
    if (dg__all_finite((const float *)&frame, sizeof frame / sizeof(float)))
        return dg__matrix_multiply(world, &frame);
    dg__call_report(call, "its place on its parent's path is not finite, so the parent's origin is used");
    return *world;
}

static dg_matrix parent_frame(dg_call *call, uint32_t parent)
{
    const dg__object_settings *settings = call->evaluated->settings;
    const dg__evaluated *bone = dg__extras_of(call->evaluated)->parent_bone;
    dg_matrix frame = *dg__world_of(call->eval, parent), on_bone;
    if (settings->parent_type == DG__PARENT_VERTEX || settings->parent_type == DG__PARENT_VERTEX_3)
        frame = vertex_frame(call, parent, settings);
    else if (settings->parent_type == DG__PARENT_PATH)
        frame = path_frame(call, parent, settings);
    else if (bone != NULL && dg__evaluated_class(bone)->spaces->parent_matrix(call, bone, &on_bone))
        frame = on_bone;
    else if (bone == NULL && settings->parent_type == DG__PARENT_BONE)
        dg__call_report(call, "its parent has no bone '%s', so the parent's origin is used",
                        settings->parent_bone != NULL ? settings->parent_bone : "");
    return frame;
}

static dg_matrix unconstrained(dg_call *call)
{
    uint32_t parent = dg__object_parent(call->eval, call->evaluated);
    dg_matrix frame = parent != 0 ? parent_frame(call, parent) : dg__identity;
    return dg__matrix_multiply(&frame, refresh_local(call->eval, call->evaluated->entry.object));
}

static bool store_world(dg__eval *eval, dg__row_marks *marks, uint32_t object, const dg_matrix *world)
{
    uint32_t row = dg__row_of(&eval->hierarchy, object);
    if (dg__same_bits(dg__row_world(&eval->results, row), world, sizeof *world))
        return false;
    *dg__row_marks_write(marks, row) = *world;
    return true;
}

static dg_status run_attached(dg_call *call, bool *changed)
{
    dg__row_marks rows;
    dg__row_marks_begin(&rows, &call->eval->hierarchy, DG__CHANGED);
    dg_matrix world = unconstrained(call);
    *changed = store_world(call->eval, &rows, call->evaluated->entry.object, &world);
    dg__row_marks_end(&rows);
    return DG_OK;
}

static dg_status run_base(dg_call *call, bool *changed)
{
    dg_matrix base = unconstrained(call);
    *changed = dg__store(&dg__extras_of(call->evaluated)->base, &base, sizeof base);
    return DG_OK;
}

static dg_status run_constrained(void *user, const dg_batch *batch)
{
    dg__eval *eval = user;
    dg__row_marks rows;
    dg__row_marks_begin(&rows, &eval->hierarchy, DG__CHANGED);
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch_line(&dg__object_state_of(eval->evaluated_objects[batch->slots[i]])->constrained);
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t object = batch->slots[i];
        batch->changed[i] =
            store_world(eval, &rows, object, dg__object_state_of(eval->evaluated_objects[object])->constrained);
    }
    dg__row_marks_end(&rows);
    return DG_OK;
}

#define TRANSFORM_KERNEL(text, cost, ...)                                                                              \
    {                                                                                                                  \
        .name = (text), .tally = DG__TALLY_TRANSFORMS, .slots_are_objects = true, .cost_ns = (cost), __VA_ARGS__       \
    }

const dg__kernel dg__plain_kernel = TRANSFORM_KERNEL("transform", 10, .run_batch = run_plain);
const dg__kernel dg__attached_kernel = TRANSFORM_KERNEL("attached transform", 60, .run = run_attached);
const dg__kernel dg__base_kernel = TRANSFORM_KERNEL("transform before constraints", 60, .run = run_base);
const dg__kernel dg__constrained_kernel = TRANSFORM_KERNEL("constrained transform", 10, .run_batch = run_constrained);

static void declare_parent(dg_reads *reads, dg__evaluated *object)
{
    dg__eval *eval = reads->eval;
    const dg__object_settings *settings = object->settings;
    dg__object_extras *state = dg__object_state_of(object)->extras;
    uint32_t parent = dg__object_parent(eval, object);
    dg__evaluated *holder = settings->parent_type == DG__PARENT_OBJECT ? NULL : dg__evaluated_of_object(eval, parent);
    dg__reads_firm(reads, eval->object_nodes[parent]);
    if (state != NULL)
        state->parent_bone = NULL;
    if (state == NULL || holder == NULL)
        return;
    dg__reads_check(reads, dg__watch(eval, object, holder));
    if (settings->parent_type == DG__PARENT_PATH)
        dg__reads_path(reads, holder, true);
    else if (settings->parent_type != DG__PARENT_BONE)
        dg_reads_mesh(reads, dg_object_item(dg__object_handle(eval, parent)));
    else if ((state->parent_bone = dg__object_find_bone(eval, holder, settings->parent_bone)) != NULL)
        dg__evaluated_class(state->parent_bone)->spaces->declare_parent(reads, state->parent_bone);
}

dg_status dg__object_relate_transform(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    dg__object_state *state = dg__object_state_of(object);
    uint32_t node = dg__object_node(eval, object), first = node;
    const dg__kernel *kernel = dg__object_hangs_plainly(eval, object) ? &dg__plain_kernel : &dg__attached_kernel;
    bool has_stack = dg__has_stack(eval, object, DG__CONSTRAINT_STACK);
    if (has_stack || kernel == &dg__attached_kernel)
        DG__TRY(dg__object_provide_extras(eval, object));
    if (has_stack) {
        DG__TRY(dg__eval_ensure_node(eval, &dg__base_kernel, object->entry.object, &state->base_node));
        first = state->base_node;
        kernel = &dg__constrained_kernel;
        dg__source last = dg__chain(eval, object, DG__CONSTRAINT_STACK, (dg__source){first, &state->extras->base});
        state->constrained = last.value;
        DG__TRY(dg__node_set_input(eval->graph, node, last.node));
    } else {
        dg__eval_drop_node(eval, &state->base_node);
    }
    dg__node_set_kind(eval->graph, node, dg__eval_kind(eval, kernel));
    if (kernel != &dg__attached_kernel)
        dg__diagnostics_forget_node(eval, object, node);
    if ((reasons & DG__EDITED) || ((const dg__object_settings *)object->settings)->parent_type != DG__PARENT_OBJECT)
        dg__node_tag(eval->graph, first);

    dg_reads reads = dg__reads_begin(eval, object);
    declare_parent(&reads, object);
    dg__reads_channels(&reads, object);
    return dg__reads_end(&reads, first);
}
