/* The constraint type IK, and the node that solves a tree. */
#include "types/armature/ik.h"

#include "scene/items.h"
#include "types/armature/ik_sdls.h"
#include "types/armature/spline_ik.h"
#include "types/constraints/constraint.h"

enum { FEW = 4, FEW_BYTES = 8 << 10, MAX_BYTES = 16 << 20 };

static dg_status check(dg_scene *scene, uint32_t item, const void *settings)
{
    (void)settings;
    if (dg__class_of(scene, dg__entry_of(scene, item)->owner) == &dg__pose_bone_class)
        return DG_OK;
    return DG__FAIL(scene, DG_EUNSUPPORTED, dg__handle_of(scene, item), NULL, "IK works only on a pose bone");
}

/* The object lays its trees out, so it must hear of every change to one of these, or to the bones that they name. */
static void build_relations(dg_reads *reads, uint32_t reasons)
{
    (void)reasons;
    dg__eval *eval = reads->eval;
    dg__evaluated *constraint = reads->evaluated, *bone = dg__evaluated_owner(eval, constraint);
    const dg__constraint_settings *settings = constraint->settings;
    const dg__ik_settings *own = dg__ik_settings_of(constraint);
    if (dg__evaluated_class(bone) != &dg__pose_bone_class)
        return;
    if (settings->subtarget != NULL || dg__is_spline_ik(constraint))
        dg__reads_check(reads, dg__watch(eval, constraint, dg__evaluated_of(eval, settings->target)));
    if (own->pole_subtarget != NULL)
        dg__reads_check(reads, dg__watch(eval, constraint, dg__evaluated_of(eval, own->pole_target)));
    dg__bone_state_of(bone)->has_edited_ik = true;
    dg__evaluated_tag_relations(eval, dg__evaluated_owner(eval, bone), DG__WATCHED);
}

dg__evaluated *dg__ik_tip(const dg__eval *eval, const dg__evaluated *constraint)
{
    dg__evaluated *bone = dg__evaluated_owner(eval, constraint);
    if (dg__bone_rest(bone)->is_at_rest)
        return NULL;
    return dg__ik_settings_of(constraint)->use_tail ? bone : dg__bone_state_of(bone)->parent;
}

static void tag_values(dg__eval *eval, dg__evaluated *constraint)
{
    if (dg__evaluated_class(dg__evaluated_owner(eval, constraint)) != &dg__pose_bone_class ||
        !dg__ik_is_active(constraint))
        return;
    const dg__evaluated *tip = dg__ik_tip(eval, constraint);
    if (tip != NULL)
        dg__node_tag(eval->graph, dg__ik_of(dg__ik_of(tip)->layout.root)->solver_node);
}

static const dg__constraint_hooks hooks = {
    .passes_through = true, .check = check, .build_relations = build_relations, .tag_values = tag_values};

const dg__constraint_hooks dg__spline_ik_hooks = {
    .passes_through = true, .check = check, .build_relations = build_relations, .tag_values = tag_values};

static bool holds_when_idle(const dg__ik_settings *own)
{
    return own->solver == DG__IK_SDLS && own->hold_when_idle;
}

bool dg__ik_is_active(const dg__evaluated *evaluated)
{
    const dg__constraint_settings *settings = evaluated->settings;
    bool is_ik = evaluated->entry.type->extra == &hooks;
    return (is_ik || dg__is_spline_ik(evaluated)) && !dg__is_none(settings->target) &&
           (dg__constraint_may_run(evaluated) || (is_ik && holds_when_idle(dg__ik_settings_of(evaluated))));
}

/* A rig whose targets are its own bones is then not solved again when its object moves. */
int32_t dg__ik_target_space(const dg__evaluated *object, const dg__evaluated *target)
{
    return target->entry.owner == object->index ? DG__POSE_SPACE : DG__WORLD_SPACE;
}

/* Finds a target in the armature's space. False if there is none, or if it is left out to break a cycle. */
static bool locate(dg_call *call, const dg__evaluated *target, const char *bone_name, float head_tail,
                   dg_matrix *matrix)
{
    if (target == NULL)
        return false;
    const dg__evaluated *object = dg__evaluated_owner(call->eval, call->evaluated);
    int32_t space = dg__ik_target_space(object, target);
    if (!dg__evaluated_class(target)->spaces->matrix(call, target, space, head_tail, matrix))
        return false;
    if (bone_name != NULL && target->entry.object != 0)
        dg__call_report(call, "a target of its IK chain has no bone '%s', so the target itself is used", bone_name);
    if (space == DG__WORLD_SPACE) {
        dg_matrix inverse = dg__matrix_inverse(dg__object_world(call->eval, object));
        *matrix = dg__matrix_multiply(&inverse, matrix);
    }
    return true;
}

static bool is_restricted(const dg__ik_freedom *freedom)
{
    bool is = false;
    for (int axis = 0; axis < 3; axis++)
        is |= freedom->is_locked[axis] || freedom->is_limited[axis] || freedom->stiffness[axis] != 0;
    return is;
}

bool dg__ik_store_unsolved(const dg__evaluated *pose_bone, const dg__bone_place *place)
{
    const dg__bone_state *state = dg__bone_state_of(pose_bone);
    const dg__pose_bone_settings *settings = pose_bone->settings;
    dg__ik_bone *ik = state->ik;
    bool changed = dg__store(&ik->unsolved, place, sizeof *place);
    changed |= dg__store(&ik->freedom, &settings->ik, sizeof ik->freedom);
    changed |= dg__store(&ik->above, state->above, sizeof ik->above);
    changed |= dg__store(&ik->offset, &state->rest->offset, sizeof ik->offset);
    changed |= dg__store(&ik->length, &state->rest->length, sizeof ik->length);
    ik->is_restricted = is_restricted(&ik->freedom);
    if (ik->is_restricted) {
        dg_matrix at_rest = dg__bone_local_to_pose(state->rest, state->above, &dg__identity);
        dg_quat rest = dg__quat_of_matrix(&at_rest);
        changed |= dg__store(&ik->rest, &rest, sizeof rest);
    }
    return changed;
}

static bool read_goal(dg_call *call, const dg__ik_bone *root, const dg__ik_effector *effector, dg__ik_goal *goal)
{
    const dg__constraint_settings *settings = effector->constraint->settings;
    const dg__ik_settings *own = dg__ik_settings_of(effector->constraint);
    dg_matrix target, pole = DG__IDENTITY;
    bool uses_sdls = own->solver == DG__IK_SDLS;

    float influence = settings->mute ? 0 : settings->influence;
    /* For SDLS, a goal that seeks nothing still applies its chain's locks. */
    bool is_idle = (influence == 0 && !holds_when_idle(own)) || !(own->use_location || own->use_rotation || uses_sdls);
    if (is_idle || !locate(call, effector->target, settings->subtarget, settings->head_tail, &target))
        return false;
    bool has_pole = own->use_location && locate(call, effector->pole, own->pole_subtarget, 0, &pole);
    *goal = (dg__ik_goal){.tip = effector->tip,
                          .length = effector->length,
                          .end = dg__ik_of(root->bones[effector->tip])->unsolved.tail,
                          .matrix = target,
                          .target = dg__column(&target, 3),
                          .pole = dg__column(&pole, 3),
                          .rotation = own->use_rotation ? dg__quat_of_matrix(&target) : (dg_quat){0, 0, 0, 1},
                          .weight = own->use_location ? own->weight : 0,
                          .turn_weight = own->use_rotation ? own->orient_weight : 0,
                          .influence = influence,
                          .pole_angle = own->pole_angle,
                          .rounds = (uint32_t)own->iterations,
                          .has_pole = has_pole,
                          .stretches = own->use_stretch,
                          .uses_sdls = uses_sdls,
                          .names_pole = effector->pole != NULL};
    return true;
}

/* A bone follows the first of its constraints that does anything. */
static uint32_t gather_goals(dg_call *call, const dg__ik_bone *root, dg__ik_goal *goals)
{
    uint32_t count = 0, served = 0;
    for (const dg__ik_effector *effector = root->effectors;
         effector < root->effectors + DG__BUFFER_COUNT(root->effectors); effector++)
        if (!dg__is_spline_ik(effector->constraint) && effector->constraint->entry.owner != served &&
            read_goal(call, root, effector, &goals[count])) {
            served = goals[count].influence != 0 ? effector->constraint->entry.owner : 0;
            count++;
        }
    return count;
}

/* False if the bones are to stay as they were. A lack of memory goes into the call's status. */
static bool solve_by_sdls(dg_call *call, dg__ik_joint *joints, uint32_t count, const dg__ik_goal *goals,
                          uint32_t goal_count)
{
    double few[FEW_BYTES / sizeof(double)];
    size_t bytes = dg__ik_sdls_bytes(count, goal_count);
    void *many = NULL;
    if (bytes > MAX_BYTES) {
        dg__call_report(call,
                        "its IK chains have %u bones and %u goals, which is too many for SDLS, so they do nothing",
                        count, goal_count);
        return false;
    }
    if (bytes > sizeof few && (many = dg__buffer_new(call->eval->heap, bytes)) == NULL) {
        call->status = DG_ENOMEM;
        return false;
    }
    if (!dg__ik_solve_sdls(joints, count, goals, goal_count, &dg__ik_of(call->evaluated)->above,
                           many != NULL ? many : few))
        dg__call_report(call, "its IK chains have %u bones and %u goals, so SDLS stops before its last iteration",
                        count, goal_count);
    dg__buffer_release(many);
    return true;
}

static bool needs_sdls(const dg__ik_bone *root, const dg__ik_joint *joints, const dg__ik_goal *goals,
                       uint32_t goal_count)
{
    bool is_asked = false;
    for (uint32_t i = 0; i < goal_count; i++)
        is_asked |= goals[i].uses_sdls;
    return is_asked &&
           (goal_count > 1 || !dg__ik_has_one_answer(joints, DG__BUFFER_COUNT(root->bones), goals, &root->above));
}

/* False if the bones are to stay as they were. */
static bool solve(dg_call *call, dg__ik_joint *joints, dg__ik_goal *goals)
{
    const dg__ik_bone *root = dg__ik_of(call->evaluated);
    uint32_t count = DG__BUFFER_COUNT(root->bones), goal_count = gather_goals(call, root, goals);
    if (goal_count == 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const dg__bone_state *state = dg__bone_state_of(root->bones[i]);
        joints[i].matrix = state->ik->unsolved.matrix;
        joints[i].parent = i == 0 ? 0 : dg__ik_of(state->parent)->layout.index;
        joints[i].freedom = &state->ik->freedom;
        joints[i].offset = &state->ik->offset;
        joints[i].length = state->ik->length;
        joints[i].rest = state->ik->rest;
        joints[i].is_restricted = false;
    }
    /* A bone that only idle chains hold keeps its pose, whatever its limits. */
    for (const dg__ik_goal *goal = goals; goal < goals + goal_count; goal++)
        for (uint32_t left = goal->length, i = goal->tip; left-- > 0; i = joints[i].parent)
            joints[i].is_restricted = dg__ik_of(root->bones[i])->is_restricted;
    if (!needs_sdls(root, joints, goals, goal_count))
        dg__ik_solve(joints, count, goals, goal_count);
    else if (!solve_by_sdls(call, joints, count, goals, goal_count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!dg__all_finite((const float *)&joints[i].matrix, 12)) {
            dg__call_report(call, "the result of its IK chain is not finite, so the chain does nothing");
            return false;
        }
    return true;
}

static dg_status run_solver(dg_call *call, bool *changed)
{
    const dg__ik_bone *root = dg__ik_of(call->evaluated);
    uint32_t count = DG__BUFFER_COUNT(root->bones), effector_count = DG__BUFFER_COUNT(root->effectors);
    /* The heap has a lock, for which the workers of a crowd would queue. */
    dg__ik_joint few_joints[FEW], *joints = few_joints, *many = NULL;
    dg__ik_goal few_goals[FEW], *goals = few_goals;
    if (count > FEW || effector_count > FEW) {
        joints = many = dg__buffer_new(call->eval->heap, count * sizeof *joints + effector_count * sizeof *goals);
        if (many == NULL)
            return DG_ENOMEM;
        goals = (dg__ik_goal *)(joints + count);
    }
    bool is_solved = dg__follow_splines(call, joints, solve(call, joints, goals));
    *changed = false;
    for (uint32_t i = 0; call->status == DG_OK && i < count; i++) {
        const dg__bone_state *state = dg__bone_state_of(root->bones[i]);
        dg__bone_place place = state->ik->unsolved;
        if (is_solved)
            place = (dg__bone_place){joints[i].matrix, dg__bone_tail(state->rest, &joints[i].matrix)};
        *changed |= dg__store(&state->ik->solved, &place, sizeof place);
    }
    dg__buffer_release(many);
    return call->status;
}

static dg_status take_results(void *user, const dg_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__bone_state *state = dg__bone_state_of(dg__evaluated_at(user, batch->slots[i]));
        batch->changed[i] = dg__store(&state->place, &state->ik->solved, sizeof state->place);
    }
    return DG_OK;
}

const dg__kernel dg__ik_kernel = {
    .name = "IK solver", .tally = DG__TALLY_CONSTRAINTS, .cost_ns = 1000, .run = run_solver};
const dg__kernel dg__solved_bone_kernel = {
    .name = "solved bone", .tally = DG__TALLY_TRANSFORMS, .cost_ns = 15, .run_batch = take_results};

static const dg_property_info properties[] = {
    DG__PROPERTY(dg__ik_settings, chain_count, DG_INT, .max = 255),
    DG__PROPERTY(dg__ik_settings, pole_target, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(dg__ik_settings, pole_subtarget, DG_TEXT),
    DG__PROPERTY(dg__ik_settings, pole_angle, DG_FLOAT),
    DG__PROPERTY(dg__ik_settings, iterations, DG_INT, .max = 10000),
    DG__PROPERTY(dg__ik_settings, use_tail, DG_BOOL),
    DG__PROPERTY(dg__ik_settings, use_stretch, DG_BOOL),
    DG__PROPERTY(dg__ik_settings, use_location, DG_BOOL),
    DG__PROPERTY(dg__ik_settings, use_rotation, DG_BOOL),
    DG__PROPERTY(dg__ik_settings, weight, DG_FLOAT, .min = 0.01F, .max = 1),
    DG__PROPERTY(dg__ik_settings, orient_weight, DG_FLOAT, .min = 0.01F, .max = 1),
    DG__PROPERTY(dg__ik_settings, solver, DG_ENUM, .options = DG__OPTIONS("FAST", "SDLS")),
    DG__PROPERTY(dg__ik_settings, hold_when_idle, DG_BOOL),
    {0},
};

dg_status dg__add_ik(dg_scene *scene)
{
    static const dg__ik_settings defaults = {.iterations = 500,
                                             .weight = 1,
                                             .orient_weight = 1,
                                             .use_tail = true,
                                             .use_stretch = true,
                                             .use_location = true};
    static const dg_type_info info = {.size = sizeof info,
                                      .defaults = &defaults,
                                      .flags = DG_CONSTRAINT_TARGETED,
                                      .name = "IK",
                                      .settings_size = sizeof(dg__ik_settings),
                                      .properties = properties,
                                      .cost_ns = 15};
    DG__TRY(dg__eval_add_kernel(scene->eval, &dg__ik_kernel));
    DG__TRY(dg__eval_add_kernel(scene->eval, &dg__solved_bone_kernel));
    return dg__add_constraint_type(scene, &info, NULL, &hooks);
}
