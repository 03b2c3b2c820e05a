/* The constraint type IK, and the node that solves a tree. */
#include "armature/ik.h"

#include "armature/ik_solver.h"
#include "constraints/constraint.h"
#include "scene/items.h"

static dg_status check(dg_scene *scene, uint32_t item, const void *settings)
{
    (void)settings;
    if (dg__class_of(scene, dg__entry_of(scene, item)->owner) == &dg__pose_bone_class)
        return DG_OK;
    return DG__FAIL(scene, DG_EUNSUPPORTED, dg__handle_of(scene, item), NULL, "IK works only on a pose bone");
}

/* The object lays its trees out, so it must hear of every change to one of these, or to the bones that they name. */
static void bind(dg_reads *reads, uint32_t reasons)
{
    (void)reasons;
    dg__eval *eval = reads->eval;
    dg__part *constraint = reads->part, *bone = dg__part_owner(eval, constraint);
    const dg__constraint_settings *settings = constraint->settings;
    const dg__ik_settings *own = dg__ik_settings_of(constraint);
    if (dg__part_class(bone) != &dg__pose_bone_class)
        return;
    if (settings->subtarget != NULL)
        dg__reads_check(reads, dg__watch(eval, constraint, dg__part_of(eval, settings->target)));
    if (own->pole_subtarget != NULL)
        dg__reads_check(reads, dg__watch(eval, constraint, dg__part_of(eval, own->pole_target)));
    dg__bone_state_of(bone)->has_new_aim = true;
    dg__part_rebind(eval, dg__part_owner(eval, bone), DG__WATCHED);
}

static const dg__constraint_hooks hooks = {.passes_through = true, .check = check, .bind = bind};

bool dg__ik_is_active(const dg__part *part)
{
    const dg__constraint_settings *settings = part->settings;
    return part->entry.type->extra == &hooks && dg__constraint_may_run(part) && !dg__is_none(settings->target);
}

/* A rig whose targets are its own bones is then not solved again when its object moves. */
int32_t dg__ik_target_space(const dg__part *object, const dg__part *target)
{
    return target->entry.owner == object->index ? DG__POSE_SPACE : DG__WORLD_SPACE;
}

/* Finds a target in the armature's space. False if there is none, or if it is left out to break a cycle. */
static bool locate(dg_call *call, const dg__part *target, const char *bone_name, float head_tail, dg_vec3 *place)
{
    if (target == NULL)
        return false;
    const dg__part *object = dg__part_owner(call->eval, call->part);
    int32_t space = dg__ik_target_space(object, target);
    dg_matrix matrix;
    if (!dg__part_class(target)->spaces->matrix(call, target, space, head_tail, &matrix))
        return false;
    if (bone_name != NULL && target->entry.object != 0)
        dg__call_report(call, "a target of its IK chain has no bone '%s', so the target itself is used", bone_name);
    *place = dg__column(&matrix, 3);
    if (space == DG__WORLD_SPACE) {
        dg_matrix inverse = dg__matrix_inverse(dg__object_world(call->eval, object));
        *place = dg__transform_point(&inverse, *place);
    }
    return true;
}

bool dg__ik_store_unsolved(const dg__part *pose_bone, const dg__bone_place *place)
{
    return dg__store(&dg__ik_of(pose_bone)->unsolved, place, sizeof *place);
}

static uint32_t gather_goals(dg_call *call, const dg__ik_bone *root, dg__ik_goal *goals)
{
    uint32_t count = 0;
    for (const dg__ik_aim *aim = root->aims; aim < root->aims + DG__BUFFER_COUNT(root->aims); aim++) {
        const dg__constraint_settings *settings = aim->constraint->settings;
        const dg__ik_settings *own = dg__ik_settings_of(aim->constraint);
        /* A bone follows the first of its constraints that has any influence. */
        if (settings->mute || settings->influence == 0 || (count != 0 && goals[count - 1].tip == aim->tip))
            continue;
        dg__ik_goal goal = {.tip = aim->tip,
                            .length = aim->length,
                            .end = dg__ik_of(root->bones[aim->tip])->unsolved.tail,
                            .influence = settings->influence,
                            .pole_angle = own->pole_angle};
        if (!locate(call, aim->target, settings->subtarget, settings->head_tail, &goal.target))
            continue;
        goal.has_pole = locate(call, aim->pole, own->pole_subtarget, 0, &goal.pole);
        goals[count++] = goal;
    }
    return count;
}

/* False if the bones are to stay as they were. */
static bool solve(dg_call *call, dg__ik_joint *joints, dg__ik_goal *goals)
{
    const dg__ik_bone *root = dg__ik_of(call->part);
    uint32_t count = DG__BUFFER_COUNT(root->bones), goal_count = gather_goals(call, root, goals);
    if (goal_count == 0)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const dg__bone_state *state = dg__bone_state_of(root->bones[i]);
        joints[i] = (dg__ik_joint){.matrix = state->ik->unsolved.matrix,
                                   .parent = i == 0 ? 0 : dg__ik_of(state->parent)->layout.index};
    }
    dg__ik_solve(joints, count, goals, goal_count);
    for (uint32_t i = 0; i < count; i++)
        if (!dg__all_finite((const float *)&joints[i].matrix, 12)) {
            dg__call_report(call, "the result of its IK chain is not finite, so the chain does nothing");
            return false;
        }
    return true;
}

static dg_status run_solver(dg_call *call, bool *changed)
{
    const dg__ik_bone *root = dg__ik_of(call->part);
    uint32_t count = DG__BUFFER_COUNT(root->bones);
    dg__ik_joint *joints =
        dg__buffer_new(call->eval->heap, count * sizeof *joints + DG__BUFFER_COUNT(root->aims) * sizeof(dg__ik_goal));
    if (joints == NULL)
        return DG_ENOMEM;
    bool is_solved = solve(call, joints, (dg__ik_goal *)(joints + count));
    *changed = false;
    for (uint32_t i = 0; i < count; i++) {
        const dg__bone_state *state = dg__bone_state_of(root->bones[i]);
        dg__bone_place place = is_solved ? dg__bone_place_at(state->rest, &joints[i].matrix) : state->ik->unsolved;
        *changed |= dg__store(&state->ik->solved, &place, sizeof place);
    }
    dg__buffer_release(joints);
    return DG_OK;
}

static dg_status take_results(void *user, const dg_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__bone_state *state = dg__bone_state_of(dg__part_at(user, batch->slots[i]));
        batch->changed[i] = dg__store(&state->place, &state->ik->solved, sizeof state->place);
    }
    return DG_OK;
}

const dg__kernel dg__ik_kernel = {
    .name = "IK solver", .tally = DG__TALLY_CONSTRAINTS, .cost_ns = 3000, .run = run_solver};
const dg__kernel dg__solved_bone_kernel = {
    .name = "solved bone", .tally = DG__TALLY_TRANSFORMS, .cost_ns = 15, .run_batch = take_results};

static const dg_property_info properties[] = {
    DG__PROPERTY(dg__ik_settings, chain_count, DG_INT, .max = 255),
    DG__PROPERTY(dg__ik_settings, pole_target, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(dg__ik_settings, pole_subtarget, DG_TEXT),
    DG__PROPERTY(dg__ik_settings, pole_angle, DG_FLOAT),
    {0},
};

dg_status dg__add_ik(dg_scene *scene)
{
    static const dg_type_info info = {.size = sizeof info,
                                      .flags = DG_CONSTRAINT_TARGETED,
                                      .name = "IK",
                                      .settings_size = sizeof(dg__ik_settings),
                                      .property_size = sizeof *properties,
                                      .properties = properties,
                                      .cost_ns = 15};
    DG__TRY(dg__eval_add_kernel(scene->eval, &dg__ik_kernel));
    DG__TRY(dg__eval_add_kernel(scene->eval, &dg__solved_bone_kernel));
    return dg__add_constraint_type(scene, &info, NULL, &hooks);
}
