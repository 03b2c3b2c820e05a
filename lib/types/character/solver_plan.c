/* Finds the joints and targets of a character's solvers, takes over the joints' local matrices, and links the node. */
#include "types/animation/joint_names.h"
#include "types/animation/track_target.h"
#include "types/animation/update_rate.h"
#include "types/armature/rig.h"
#include "types/character/solver.h"

/* Steps are searched one by one. */
enum { MOST_STEPS = 1024 };

typedef struct planner {
    dg__eval *eval;
    dg_reads reads; /* of the plan's node; it takes the first failure */
    dg__solver_plan *plan;
    const dg__evaluated *character;
    dg__joint *way; /* a buffer: the joints on the way up from one to a known step */
} planner;

#define ROOM_FOR(p, array, count)                                                                                      \
    (dg__reads_check(&(p)->reads, DG__BUFFER_RESERVE((p)->eval->heap, array, count)),                                  \
     (p)->reads.status == DG_OK && (array) != NULL)

static uint32_t find_step(const dg__solver_plan *plan, dg__joint joint)
{
    for (uint32_t step = plan->step_count; step-- > 0;)
        if (dg__same_joint(plan->steps[step].joint, joint))
            return step;
    return DG__NO_STEP;
}

static uint32_t append_step(planner *p, dg__joint joint, uint32_t parent)
{
    dg__solver_plan *plan = p->plan;
    if (!ROOM_FOR(p, plan->steps, plan->step_count + 1))
        return DG__NO_STEP;
    uint32_t armature =
        joint.bone != NULL && plan->steps[parent].joint.bone != NULL ? plan->steps[parent].armature : parent;
    plan->steps[plan->step_count] =
        (dg__solver_step){.joint = joint, .parent = parent, .armature = armature, .reader = plan->node};
    return plan->step_count++;
}

static bool has_solvers(const dg__eval *eval, dg__joint joint)
{
    const dg__evaluated *object = joint.bone == NULL ? dg__evaluated_of_object(eval, joint.object) : NULL;
    return object != NULL && dg__evaluated_from(eval, object->entry.first_child, &dg__solvers_list) != NULL;
}

/*
 * The step of a joint that lies below the character, or else DG__NO_STEP. What lies below another character is that
 * one's, so no two nodes solve one joint, and none waits for the other's local matrices.
 */
static uint32_t provide_inner_step(planner *p, dg__joint joint)
{
    uint32_t length = 0, step;
    for (;; joint = dg__joint_parent(p->eval, joint)) {
        step = find_step(p->plan, joint);
        if (step == 0)
            break;
        if (joint.object == 0 || (step != DG__NO_STEP && p->plan->steps[step].parent == DG__NO_STEP))
            return DG__NO_STEP;
        if (step == DG__NO_STEP)
            dg__watch_joint(&p->reads, joint);
        if (!ROOM_FOR(p, p->way, length + 1) || (length != 0 && has_solvers(p->eval, joint)))
            return DG__NO_STEP;
        if (step != DG__NO_STEP)
            break;
        p->way[length++] = joint;
    }
    if (p->plan->step_count + length > MOST_STEPS)
        return DG__NO_STEP;
    while (length != 0 && step != DG__NO_STEP)
        step = append_step(p, p->way[--length], step);
    return step;
}

static uint32_t provide_target_step(planner *p, const dg__evaluated *solver, dg_item reference)
{
    dg__joint target = dg__joint_of(p->eval, dg__evaluated_of(p->eval, reference));
    uint32_t step = target.object != 0 ? provide_inner_step(p, target) : DG__NO_STEP;
    if (step != DG__NO_STEP || target.object == 0)
        return step;
    if ((step = append_step(p, target, DG__NO_STEP)) != DG__NO_STEP)
        p->plan->steps[step].reader = solver->node;
    return step;
}

static void set_fault(dg__solver_state *state, const char *name, const char *fault)
{
    if (state->fault != NULL)
        return;
    state->fault = fault;
    state->culprit = name;
}

static bool lies_below(const dg__solver_plan *plan, uint32_t step, uint32_t above)
{
    do
        step = plan->steps[step].parent;
    while (step > above);
    return step == above;
}

/* Adds a joint to the last task, and keeps that task's joints sorted. */
static void add_joint(planner *p, const dg__solver_task *task, const char *name, dg__solved_joint joint)
{
    dg__solver_plan *plan = p->plan;
    dg__solver_state *state = dg__solver_state_of(task->solver);
    const dg__solver_type *type = task->solver->entry.type->extra;
    if (name == NULL) {
        set_fault(state, NULL,
                  type->joints == NULL ? "it needs a root, a middle and a tip" : "one of its joints has no name");
        return;
    }
    dg__joint found = dg__joint_of(p->eval, dg__find_joint(p->eval, &p->reads, p->character, name));
    joint.step = found.object != 0 ? provide_inner_step(p, found) : DG__NO_STEP;
    if (joint.step == DG__NO_STEP || joint.step == 0 || !ROOM_FOR(p, plan->joints, plan->joint_count + 1)) {
        set_fault(state, name,
                  found.object == 0
                      ? "is no role or bone of the object"
                      : "is not below the object, or is below another with solvers, or is past 1024 joints");
        return;
    }
    uint32_t place = plan->joint_count++;
    for (; place > task->first_joint && plan->joints[place - 1].step >= joint.step; place--)
        plan->joints[place] = plan->joints[place - 1];
    plan->joints[place] = joint;
    bool is_last = place + 1 == plan->joint_count;
    if (!is_last && plan->joints[place + 1].step == joint.step)
        set_fault(state, name, "is named twice");
    else if (type->is_chain &&
             ((place > task->first_joint && !lies_below(plan, joint.step, plan->joints[place - 1].step)) ||
              (!is_last && (type->joints == NULL || !lies_below(plan, plan->joints[place + 1].step, joint.step)))))
        set_fault(state, name, "is out of line: each of its joints must lie below the last");
}

static void add_joints(planner *p, const dg__solver_task *task)
{
    const dg__solver_type *type = task->solver->entry.type->extra;
    const dg__solver_settings *settings = task->solver->settings;
    for (uint32_t i = 0; type->joints == NULL && i < DG__LENGTH(settings->limb); i++)
        add_joint(p, task, settings->limb[i], (dg__solved_joint){.body = DG__NO_STEP});
    DG__EACH_EVALUATED (entry, p->eval, task->solver, NULL) {
        if (entry->entry.list != type->joints)
            continue;
        bool is_weight = dg__evaluated_class(entry) == &dg__joint_weight_class;
        uint32_t body =
            is_weight ? DG__NO_STEP : provide_target_step(p, task->solver, dg__reference_at(entry->settings, 0));
        /* A joint whose body is gone returns to its clips. */
        if (is_weight || body != DG__NO_STEP)
            add_joint(p, task, entry->entry.name,
                      (dg__solved_joint){.body = body, .weight = is_weight ? *(const float *)entry->settings : 1});
    }
}

static void add_task(planner *p, const dg__evaluated *solver)
{
    dg__solver_plan *plan = p->plan;
    dg__solver_state *state = dg__solver_state_of(solver);
    const dg__solver_settings *settings = solver->settings;
    dg__solver_task task = {.solver = solver, .first_joint = plan->joint_count};
    state->fault = NULL;
    if (!settings->mute)
        add_joints(p, &task);
    if (!settings->mute && plan->joint_count == task.first_joint &&
        ((const dg__solver_type *)solver->entry.type->extra)->is_chain)
        set_fault(state, NULL, "it has no joints");
    dg__node_set_wanted(p->eval->graph, solver->node, state->fault != NULL && !dg__is_in_idle_object(p->eval, solver));
    dg__node_tag(p->eval->graph, solver->node);
    if (state->fault != NULL)
        plan->joint_count = task.first_joint;
    if ((task.joint_count = plan->joint_count - task.first_joint) == 0)
        return;
    task.target = provide_target_step(p, solver, settings->target);
    task.pole = provide_target_step(p, solver, settings->pole_target);
    if (ROOM_FOR(p, plan->tasks, plan->task_count + 1))
        plan->tasks[plan->task_count++] = task;
}

static void declare_world(const planner *p, dg_reads *reads, dg__solver_step *step)
{
    dg__evaluated *copy = dg__joint_copy(p->eval, step->joint);
    step->source = DG__FROM_WORLD;
    dg__evaluated_class(copy)->spaces->declare_target(reads, copy, DG__WORLD_SPACE);
    dg__reads_firm(reads, dg__object_node(p->eval, p->character));
}

/* The steps from `first_step` on are those that it has added. */
static dg_status link_solver(const planner *p, dg__evaluated *solver, uint32_t first_step)
{
    dg__solver_state *state = dg__solver_state_of(solver);
    dg__source frame;
    state->follows_time = ((const dg__fading *)solver->settings)->fade_duration != 0;
    DG__TRY(dg__pose_frame(p->eval, state->follows_time ? p->character : NULL, &state->schedule, &frame));
    state->frame = frame.value;
    state->reads_outside = false;
    dg_reads reads = dg__reads_begin(p->eval, p->reads.evaluated);
    reads.node = solver->node;
    if (state->follows_time)
        dg__reads_firm(&reads, frame.node);
    dg__reads_channels(&reads, solver);
    for (dg__solver_step *step = p->plan->steps + first_step; step < p->plan->steps + p->plan->step_count; step++) {
        if (step->parent == DG__NO_STEP)
            declare_world(p, &reads, step);
        state->reads_outside |= step->parent == DG__NO_STEP;
    }
    return dg__reads_end(&reads, solver->node);
}

static uint32_t *solver_node_of(const dg__evaluated *joint)
{
    return joint->entry.object != 0 ? &dg__extras_of(joint)->solver_node : &dg__bone_state_of(joint)->solver_node;
}

/* `node` is 0 to give the joint back. Its mixer must write elsewhere from now on, and its readers wait for another. */
static void set_solver_node(dg__eval *eval, dg__evaluated *joint, uint32_t node)
{
    if (*solver_node_of(joint) == node)
        return;
    *solver_node_of(joint) = node;
    joint->is_solved = node != 0;
    if (joint->mixer_node != 0)
        eval->mixing->dissolve(eval, joint);
    dg__evaluated_note_change(eval, joint, DG__EDITED | DG__RESHAPED);
}

/* Gives back the joints that are claimed and not marked as visited. Another plan may have claimed them since. */
static void give_back(dg__eval *eval, const dg__solver_plan *plan)
{
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(plan->claimed); i++) {
        dg__evaluated *joint = dg__evaluated_at(eval, plan->claimed[i]);
        if (joint != NULL && joint->is_solved && !joint->is_visited && *solver_node_of(joint) == plan->node)
            set_solver_node(eval, joint, 0);
    }
}

static dg_status claim_joints(dg__eval *eval, dg__solver_plan *plan)
{
    uint32_t *claimed = dg__buffer_new_record(eval->heap, (plan->joint_count + 1) * sizeof *claimed, NULL);
    if (claimed == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < plan->joint_count; i++) {
        dg__solver_step *step = &plan->steps[plan->joints[i].step];
        dg__evaluated *joint = dg__joint_copy(eval, step->joint);
        step->is_solved = joint->is_visited = true;
        claimed[i] = joint->index;
    }
    give_back(eval, plan);
    dg__buffer_release(plan->claimed);
    plan->claimed = claimed;
    for (uint32_t i = 0; i < plan->joint_count; i++)
        dg__evaluated_at(eval, claimed[i])->is_visited = false;
    for (uint32_t i = 0; i < plan->joint_count; i++) {
        dg__evaluated *joint = dg__evaluated_at(eval, claimed[i]);
        if (joint->entry.object != 0)
            DG__TRY(dg__object_provide_extras(eval, joint));
        else if (dg__bone_state_of(joint)->solved == NULL)
            DG__TRY(dg__buffer_replace(eval->heap, &dg__bone_state_of(joint)->solved, NULL, sizeof(dg_matrix)));
        set_solver_node(eval, joint, plan->node);
    }
    return DG_OK;
}

/* Whether its world matrix is anything but its parent's times its local one. */
static bool is_constrained(const planner *p, const dg__solver_step *step, const dg__evaluated *copy)
{
    bool hangs_plainly = step->joint.bone != NULL || p->plan->steps[step->parent].joint.bone != NULL ||
                         dg__object_hangs_plainly(p->eval, copy);
    return !hangs_plainly || dg__has_stack(p->eval, copy, DG__CONSTRAINT_STACK);
}

static void declare_step(planner *p, dg__solver_step *step)
{
    dg__eval *eval = p->eval;
    dg__evaluated *copy = dg__joint_copy(eval, step->joint);
    if (step->parent == DG__NO_STEP)
        return;
    /* The constraints of such a joint wait for this node, so it cannot wait for them. */
    step->follows_solved = step->is_solved || p->plan->steps[step->parent].follows_solved;
    if (copy != NULL && !step->follows_solved && is_constrained(p, step, copy)) {
        declare_world(p, &p->reads, step);
        return;
    }
    bool has_row = step->joint.bone == NULL && !step->is_solved;
    if (has_row)
        dg__reads_check(&p->reads, dg__watch_object(eval, p->reads.evaluated, step->joint.object, p->plan->node));
    step->source = has_row && (copy == NULL || copy->channels == NULL) ? DG__FROM_ROW
                   : copy->is_posed                                    ? DG__FROM_MIXER
                                                                       : DG__FROM_SETTINGS;
    if (copy == NULL)
        return;
    step->posed = step->source == DG__FROM_MIXER ? eval->mixing->local_matrix(eval, copy).value : NULL;
    dg__reads_firm(&p->reads, copy->is_posed ? copy->mixer_node : 0);
    dg__reads_channels_in(&p->reads, copy, 0, step->joint.bone != NULL ? sizeof(dg__transform) : SIZE_MAX);
}

dg_status dg__plan_solvers(dg__eval *eval, dg__evaluated *first)
{
    dg__solver_plan *plan = &dg__solver_state_of(first)->plan;
    DG__TRY(dg__eval_ensure_node(eval, &dg__solvers_kernel, first->index, &plan->node));
    dg__node_tag(eval->graph, plan->node);
    planner p = {eval, dg__reads_begin(eval, first), plan, dg__evaluated_owner(eval, first), NULL};
    p.reads.node = plan->node;
    plan->step_count = plan->joint_count = plan->task_count = 0;
    (void)append_step(&p, dg__joint_of(eval, p.character), DG__NO_STEP);
    DG__EACH_EVALUATED (solver, eval, p.character, &dg__solvers_list) {
        dg__reads_check(&p.reads, dg__watch(eval, first, solver != first ? solver : NULL));
        dg__reads_firm(&p.reads, solver->node);
        uint32_t first_step = plan->step_count;
        if (p.reads.status == DG_OK)
            add_task(&p, solver);
        if (p.reads.status == DG_OK)
            dg__reads_check(&p.reads, link_solver(&p, solver, first_step));
    }
    dg__buffer_release(p.way);
    if (p.reads.status == DG_OK)
        dg__reads_check(&p.reads, claim_joints(eval, plan));
    for (uint32_t step = 1; p.reads.status == DG_OK && step < plan->step_count; step++)
        declare_step(&p, &plan->steps[step]);
    return dg__reads_end(&p.reads, plan->node);
}

void dg__release_solver_plan(dg__eval *eval, dg__solver_plan *plan)
{
    give_back(eval, plan);
    dg__eval_drop_node(eval, &plan->node);
    const void *buffers[] = {plan->steps, plan->joints, plan->tasks, plan->claimed};
    for (uint32_t i = 0; i < DG__LENGTH(buffers); i++)
        dg__buffer_release(buffers[i]);
    *plan = (dg__solver_plan){0};
}
