/* The class of pose bones, and the kernels that place one. */
#include "types/armature/bendy.h"
#include "types/armature/ik.h"
#include "types/armature/rig.h"

dg_matrix dg__pose_bone_basis(const dg__evaluated *pose_bone)
{
    const dg__transform *transform = pose_bone->settings;
    return dg__matrix_compose(dg__vec3(transform->location),
                              dg__quat_of_mode(dg__transform_rotation(transform), transform->rotation_mode),
                              dg__vec3(transform->scale));
}

static dg_matrix local_matrix(const dg__evaluated *pose_bone)
{
    const dg__bone_state *state = dg__bone_state_of(pose_bone);
    dg_matrix local = state->posed != NULL ? *state->posed : dg__pose_bone_basis(pose_bone);
    if (state->rest->options.use_connect)
        dg__set_column(&local, 3, (dg_vec3){0, 0, 0});
    return local;
}

DG__INLINE dg_matrix hung_on(const dg__evaluated *bone, const dg_matrix *above)
{
    const dg__bone_state *state = dg__bone_state_of(bone);
    if (state->is_unposed && state->rest->is_plain)
        return dg__matrix_multiply(above, &state->rest->offset);
    if (state->rest->is_at_rest)
        return state->rest->matrix;
    dg_matrix local = state->is_unposed ? dg__identity : local_matrix(bone);
    return dg__bone_local_to_pose(state->rest, above, &local);
}

DG__INLINE dg_matrix unconstrained(const dg__evaluated *bone)
{
    return hung_on(bone, dg__bone_state_of(bone)->above);
}

dg_matrix dg__pose_bone_unconstrained(const dg__evaluated *pose_bone, const dg_matrix *above)
{
    return hung_on(pose_bone, above);
}

/* Whole rows: a processor stalls on reading one that was just written float by float. */
/* `head` is NULL to take the matrix's own. */
DG__INLINE bool store_place(const dg__evaluated *bone, const dg_matrix *matrix, const dg_vec3 *head)
{
    dg__bone_state *state = dg__bone_state_of(bone);
    dg__bone_place unsolved, *place = state->ik != NULL ? &unsolved : &state->place;
    const dg__row_bits *old = (const dg__row_bits *)&state->place.matrix;
    dg__row_bits differences = {0};
    float tail[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        dg__row fresh = ((const dg__row *)matrix)[i];
        if (head != NULL)
            fresh = (dg__row){fresh[0], fresh[1], fresh[2], dg__component(*head, i)};
        differences |= old[i] ^ (dg__row_bits)fresh;
        ((dg__row *)&place->matrix)[i] = fresh;
        tail[i] = fresh[3] + fresh[1] * state->rest->length;
    }
    bool changed = (differences[0] | differences[1] | differences[2] | differences[3]) != 0 ||
                   !dg__same_bits(&state->place.tail, tail, sizeof tail);
    place->tail = dg__vec3(tail);
    return state->ik != NULL ? dg__ik_store_unsolved(bone, place) : changed;
}

/* Prefetches for the whole batch first, so that the cache misses overlap. */
DG__INLINE void prefetch(const dg__eval *eval, const dg_batch *batch, bool is_constrained)
{
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch(dg__evaluated_at(eval, batch->slots[i]), sizeof(dg__evaluated) + sizeof(dg__bone_state));
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__evaluated *bone = dg__evaluated_at(eval, batch->slots[i]);
        const dg__bone_state *state = dg__bone_state_of(bone);
        if (is_constrained)
            dg__fetch(state->constrained.value, sizeof(dg_matrix));
        else if (!state->is_unposed)
            dg__fetch(bone->settings, sizeof(dg__transform));
        dg__fetch(state->above, sizeof(dg_matrix));
    }
}

static dg_status run_bones(void *user, const dg_batch *batch)
{
    const dg__eval *eval = ((const dg__type *)user)->eval;
    prefetch(eval, batch, false);
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__evaluated *bone = dg__evaluated_at(eval, batch->slots[i]);
        dg_matrix matrix = unconstrained(bone);
        batch->changed[i] = store_place(bone, &matrix, NULL);
    }
    return DG_OK;
}

/* Always counts as changed: it stands for the object's world matrix too. */
static dg_status run_spaces(void *user, const dg_batch *batch)
{
    const dg__eval *eval = user;
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__evaluated *object = dg__evaluated_of_object(eval, batch->slots[i]);
        dg__rig_of(object)->to_armature = dg__matrix_inverse(dg__object_world(eval, object));
    }
    return DG_OK;
}

/* Always counts as changed: it also stands for the spaces in which the bone's constraints work. */
static dg_status run_bases(void *user, const dg_batch *batch)
{
    const dg__eval *eval = user;
    prefetch(eval, batch, false);
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__evaluated *bone = dg__evaluated_at(eval, batch->slots[i]);
        dg_matrix matrix = unconstrained(bone);
        dg__bone_state_of(bone)->base =
            dg__matrix_multiply(dg__object_world(eval, dg__evaluated_owner(eval, bone)), &matrix);
    }
    return DG_OK;
}

static bool place_constrained(const dg__eval *eval, const dg__evaluated *bone)
{
    const dg__bone_state *state = dg__bone_state_of(bone);
    const dg_matrix *result = state->constrained.value;
    /* The way through the world's space would add rounding to a bone that its constraints left alone. */
    if (dg__same_bits(result, &state->base, sizeof *result) || state->rest->is_at_rest) {
        dg_matrix matrix = unconstrained(bone);
        return store_place(bone, &matrix, NULL);
    }
    dg_matrix matrix = dg__matrix_multiply(dg__world_to_armature(eval, bone), result);
    if (!state->rest->options.use_connect)
        return store_place(bone, &matrix, NULL);
    dg_vec3 head = dg__transform_point(state->above, dg__column(&state->rest->offset, 3));
    return store_place(bone, &matrix, &head);
}

static dg_status run_constrained(void *user, const dg_batch *batch)
{
    const dg__eval *eval = user;
    prefetch(eval, batch, true);
    for (uint32_t i = 0; i < batch->count; i++)
        batch->changed[i] = place_constrained(eval, dg__evaluated_at(eval, batch->slots[i]));
    return DG_OK;
}

#define BONE_KERNEL(text, cost, function)                                                                              \
    {                                                                                                                  \
        .name = (text), .tally = DG__TALLY_TRANSFORMS, .cost_ns = (cost), .run_batch = (function)                      \
    }

const dg__kernel dg__armature_space_kernel = {.name = "armature space",
                                              .tally = DG__TALLY_TRANSFORMS,
                                              .slots_are_objects = true,
                                              .cost_ns = 30,
                                              .run_batch = run_spaces};
const dg__kernel dg__bone_base_kernel = BONE_KERNEL("bone before constraints", 130, run_bases);
const dg__kernel dg__constrained_bone_kernel = BONE_KERNEL("constrained bone", 130, run_constrained);

/* The node that places it, leaving IK aside. */
static uint32_t placing_node(const dg__evaluated *bone)
{
    const dg__ik_bone *ik = dg__ik_of(bone);
    return ik != NULL && ik->unsolved_node != 0 ? ik->unsolved_node : bone->node;
}

static bool has_transform_channels(const dg__evaluated *bone)
{
    for (const dg__channel *channel = bone->channels; channel != NULL; channel = channel->next)
        if (channel->offset < sizeof(dg__transform))
            return true;
    return false;
}

/* Most bones of a production rig are unposed, so their settings need not even be read. */
static bool is_unposed(const dg__evaluated *bone)
{
    static const dg__transform unposed = DG__TRANSFORM_DEFAULTS(DG__QUATERNION);
    return !bone->is_posed && !bone->is_solved && !has_transform_channels(bone) &&
           dg__same_bits(bone->settings, &unposed, offsetof(dg__transform, rotation_mode));
}

static uint32_t stand_in(const dg__eval *eval, const dg__evaluated *bone)
{
    return dg__bone_state_of(bone)->is_free ? dg__rig_of(dg__evaluated_owner(eval, bone))->node : 0;
}

void dg__pose_bone_tag(dg__eval *eval, dg__evaluated *pose_bone)
{
    dg__bone_state *state = dg__bone_state_of(pose_bone);
    state->is_unposed = is_unposed(pose_bone);
    dg__node_tag(eval->graph, state->base_node != 0 ? state->base_node : placing_node(pose_bone));
    if (state->bendy != NULL && state->bendy->node != 0)
        dg__node_tag(eval->graph, state->bendy->node);
    if (state->is_free)
        dg__node_tag(eval->graph, stand_in(eval, pose_bone));
    if (state->roll_node != 0)
        dg__node_tag(eval->graph, state->roll_node);
}

/* Within an IK chain, a bone hangs on its parent as that is before solving. */
static dg__source parent_source(const dg__bone_state *state)
{
    if (state->parent == NULL)
        return (dg__source){0, &dg__identity};
    const dg__bone_state *parent = dg__bone_state_of(state->parent);
    if (state->ik != NULL && state->ik->layout.is_joined)
        return (dg__source){parent->ik->unsolved_node, &parent->ik->unsolved.matrix};
    return (dg__source){state->parent->node, &parent->place.matrix};
}

static void declare_space(dg_reads *reads, const dg__evaluated *object)
{
    dg__eval *eval = reads->eval;
    uint32_t *node = &dg__rig_of(object)->space_node;
    dg__reads_check(reads, dg__eval_ensure_node(eval, &dg__armature_space_kernel, object->entry.object, node));
    if (*node != 0)
        dg__reads_check(reads, dg__node_set_input(eval->graph, *node, dg__object_node(eval, object)));
    dg__reads_firm(reads, *node);
}

dg_status dg__pose_bone_link(dg__eval *eval, dg__evaluated *pose_bone)
{
    dg__bone_state *state = dg__bone_state_of(pose_bone);
    bool has_stack = state->base_node != 0;
    uint32_t node = placing_node(pose_bone);
    if (state->ik != NULL) {
        dg__node_set_kind(eval->graph, pose_bone->node, dg__eval_kind(eval, &dg__solved_bone_kernel));
        DG__TRY(dg__node_set_input(eval->graph, pose_bone->node, dg__ik_of(state->ik->layout.root)->solver_node));
    }
    dg__node_set_kind(eval->graph, node,
                      has_stack ? dg__eval_kind(eval, &dg__constrained_bone_kernel) : pose_bone->entry.type->kind);
    if (has_stack) {
        uint32_t inputs[] = {state->base_node | DG__LINK_FIRM, state->constrained.node | DG__LINK_FIRM};
        DG__TRY(dg__node_set_inputs(eval->graph, node, inputs, DG__LENGTH(inputs)));
    }
    dg__source above = parent_source(state);
    state->above = above.value;
    dg__source posed = pose_bone->is_solved  ? (dg__source){state->solver_node, state->solved}
                       : pose_bone->is_posed ? eval->mixing->local_matrix(eval, pose_bone)
                                             : (dg__source){0};
    state->posed = posed.value;
    state->is_free = !has_stack && state->ik == NULL && !has_transform_channels(pose_bone);
    dg_reads reads = dg__reads_begin(eval, pose_bone);
    dg__reads_firm(&reads, above.node);
    dg__reads_firm(&reads, posed.node);
    dg__reads_channels_in(&reads, pose_bone, 0, offsetof(dg__pose_bone_settings, bend));
    if (has_stack)
        declare_space(&reads, dg__evaluated_owner(eval, pose_bone));
    return dg__reads_end(&reads, has_stack ? state->base_node : node);
}

/* A new transform only tags. Anything more is linked by the object, once for all of its bones. */
static dg_status build_relations(dg__eval *eval, dg__evaluated *bone, uint32_t reasons)
{
    dg__bone_state *state = dg__bone_state_of(bone);
    if (reasons & DG__RESHAPED) {
        dg__evaluated_tag_relations(eval, dg__evaluated_owner(eval, bone), DG__WATCHED);
        if (dg__has_stack(eval, bone, DG__CONSTRAINT_STACK))
            DG__TRY(dg__eval_ensure_node(eval, &dg__bone_base_kernel, bone->index, &state->base_node));
        else
            dg__eval_drop_node(eval, &state->base_node);
        state->constrained = dg__chain(eval, bone, DG__CONSTRAINT_STACK, (dg__source){state->base_node, &state->base});
    }
    dg__pose_bone_tag(eval, bone);
    return DG_OK;
}

static void release(dg__eval *eval, dg__evaluated *bone)
{
    dg__eval_drop_node(eval, &dg__bone_state_of(bone)->base_node);
    dg__buffer_release(dg__bone_state_of(bone)->solved);
    dg__ik_release(eval, bone);
    dg__bendy_release(eval, bone);
}

static const dg_property_info properties[] = {
    DG__TRANSFORM_PROPERTIES,
    DG__IK_FREEDOM_PROPERTIES(dg__pose_bone_settings),
    DG__BEND_PROPERTIES(dg__pose_bone_settings),
    DG__PROPERTY(dg__pose_bone_settings, bone, DG_REFERENCE, .flags = DG_PROPERTY_ESSENTIAL | DG__PROPERTY_HIDDEN),
    {0},
};

const dg__class dg__pose_bone_class = {
    .noun = "pose bone",
    .settings_size = sizeof(dg__pose_bone_settings),
    .defaults = &(const dg__pose_bone_settings){.transform = DG__TRANSFORM_DEFAULTS(DG__QUATERNION),
                                                .ik = DG__IK_FREEDOM_DEFAULTS,
                                                .bend = DG__BEND_DEFAULTS(0)},
    .properties = properties,
    .state_size = sizeof(dg__bone_state),
    .kernel = BONE_KERNEL("bone", 90, run_bones),
    .build_relations = build_relations,
    .tag_values = dg__pose_bone_tag,
    .release = release,
    .can_be_posed = true,
    .stand_in = stand_in,
    .spaces = &dg__pose_bone_hooks.spaces};
