/* Runs a character's solvers: gathers local matrices, lets each solver change them, and writes those of its joints. */
#include "base/lanes_matrix.h"
#include "types/armature/rig.h"
#include "types/character/joint_frame.h"
#include "types/character/solver.h"
#include "types/constraints/decompose.h"

enum { STEPS_ON_STACK = 96, MATRICES_A_STEP = 3 };

static dg__joint_frame frame_of(const dg__solving *solving, const dg__solver_step *step)
{
    const dg__evaluated *bone = step->joint.bone, *parent = solving->plan->steps[step->parent].joint.bone;
    return (dg__joint_frame){bone != NULL ? dg__bone_rest(bone) : NULL, parent != NULL ? dg__bone_rest(parent) : NULL,
                             &solving->models[step->parent], &solving->models[step->armature]};
}

/* False if its read was left out to break a cycle. */
static bool read_world(const dg_call *call, const dg__solver_step *step, dg_matrix *world)
{
    const dg__evaluated *copy = dg__joint_copy(call->eval, step->joint);
    const dg_call reader = {.eval = call->eval, .node = step->reader};
    return dg__evaluated_class(copy)->spaces->matrix(&reader, copy, DG__WORLD_SPACE, 0, world);
}

static dg_matrix model_from_world(dg__solving *solving, const dg__solver_step *step)
{
    dg_matrix world;
    if (!read_world(solving->call, step, &world))
        return dg__identity;
    if (!solving->has_inverse)
        solving->to_character =
            dg__matrix_inverse(dg__world_of(solving->call->eval, solving->plan->steps[0].joint.object));
    solving->has_inverse = true;
    return dg__matrix_multiply(&solving->to_character, &world);
}

const dg_matrix *dg__model_of(dg__solving *solving, uint32_t step)
{
    for (; solving->placed <= step; solving->placed++) {
        const dg__solver_step *next = &solving->plan->steps[solving->placed];
        if (next->source == DG__FROM_WORLD) {
            solving->models[solving->placed] = model_from_world(solving, next);
            continue;
        }
        if (next->joint.bone == NULL && solving->plan->steps[next->parent].joint.bone == NULL) {
            dg__rows_store(
                &solving->models[solving->placed],
                dg__rows_multiply(dg__rows_load(&solving->models[next->parent]), &solving->locals[solving->placed]));
            continue;
        }
        dg__joint_frame frame = frame_of(solving, next);
        solving->models[solving->placed] = dg__joint_to_model(&frame, &solving->locals[solving->placed]);
    }
    return &solving->models[step];
}

/* Every matrix that a solver makes passes here, so one that has overflowed leaves the joint as it was. */
DG__INLINE void store_local(dg__solving *solving, uint32_t step, const dg__row rows[3])
{
    dg__row zeros = rows[0] * 0 + rows[1] * 0 + rows[2] * 0;
    if (!((zeros[0] + zeros[1]) + (zeros[2] + zeros[3]) == 0))
        return;
    for (int i = 0; i < 3; i++)
        ((dg__row *)&solving->locals[step])[i] = rows[i];
    solving->placed = DG__MIN(solving->placed, step);
}

void dg__set_local(dg__solving *solving, uint32_t step, const dg_matrix *local)
{
    store_local(solving, step, (const dg__row *)local);
}

void dg__set_model(dg__solving *solving, uint32_t step, const dg_matrix *model, bool moves)
{
    (void)dg__model_of(solving, solving->plan->steps[step].parent);
    dg__joint_frame frame = frame_of(solving, &solving->plan->steps[step]);
    dg_matrix local;
    if (frame.bone == NULL && frame.parent_bone == NULL) {
        dg_matrix inverse = dg__matrix_inverse(frame.parent);
        dg__rows_store(&local, dg__rows_multiply(dg__rows_load(&inverse), model));
    } else {
        local = dg__joint_to_local(&frame, model);
    }
    dg__row rows[3];
    /* Whole rows: a processor stalls on reading one that was just written float by float. */
    for (int i = 0; i < 3; i++)
        rows[i] = __builtin_shufflevector(((const dg__row *)&local)[i],
                                          ((const dg__row *)(moves ? &local : &solving->locals[step]))[i], 0, 1, 2, 7);
    store_local(solving, step, rows);
}

dg_matrix dg__turned_like(const dg_matrix *matrix, const dg_matrix *other)
{
    dg__factors own = dg__factors_of(matrix);
    return dg__matrix_compose(own.location, dg__quat_of_matrix(other), own.scale);
}

static bool is_left_out(const dg__solving *solving, uint32_t step)
{
    const dg__solver_step *steps = solving->plan->steps;
    dg_matrix unused;
    for (; step != DG__NO_STEP; step = steps[step].parent)
        if (steps[step].source == DG__FROM_WORLD && !read_world(solving->call, &steps[step], &unused))
            return true;
    return false;
}

/* A solver does nothing if a cycle has cut it off from anything that it reads. */
static bool can_run(const dg__solving *solving, const dg__solver_task *task)
{
    const dg_graph *graph = solving->call->eval->graph;
    if (DG__LIKELY(!dg__node_has_cut_input(graph, solving->call->node) &&
                   !dg__node_has_cut_input(graph, task->solver->node)))
        return true;
    const dg__solved_joint *joints = &solving->plan->joints[task->first_joint];
    for (uint32_t i = 0; i < task->joint_count; i++)
        if (is_left_out(solving, joints[i].step) || is_left_out(solving, joints[i].body))
            return false;
    return !is_left_out(solving, task->target) && !is_left_out(solving, task->pole);
}

static dg_matrix *row_local(const dg__eval *eval, uint32_t object)
{
    return &eval->hierarchy.locals[dg__row_of(&eval->hierarchy, object)];
}

static void gather_locals(const dg__eval *eval, const dg__solver_plan *plan, dg_matrix *locals)
{
    for (uint32_t i = 1; i < plan->step_count; i++) {
        const dg__solver_step *step = &plan->steps[i];
        if (step->source == DG__FROM_MIXER)
            locals[i] = *step->posed;
        else if (step->source == DG__FROM_ROW)
            locals[i] = *row_local(eval, step->joint.object);
        else if (step->source == DG__FROM_SETTINGS)
            locals[i] = step->joint.bone != NULL ? dg__pose_bone_basis(step->joint.bone)
                                                 : dg__object_local_matrix(eval, dg__joint_copy(eval, step->joint));
    }
}

static bool write_locals(const dg__eval *eval, const dg__solver_plan *plan, const dg_matrix *locals,
                         dg__row_marks *dirty)
{
    bool changed = false;
    for (uint32_t i = 1; i < plan->step_count; i++) {
        dg__joint joint = plan->steps[i].joint;
        if (!plan->steps[i].is_solved)
            continue;
        dg_matrix *local = joint.bone != NULL ? dg__bone_state_of(joint.bone)->solved : row_local(eval, joint.object);
        if (!dg__store(local, &locals[i], sizeof *local))
            continue;
        changed = true;
        if (joint.bone == NULL)
            dg__row_marks_add(dirty, dg__row_of(&eval->hierarchy, joint.object));
    }
    return changed;
}

/* `room` has MATRICES_A_STEP matrices for each step. */
static bool solve(const dg_call *call, const dg__solver_plan *plan, dg_matrix *room, dg__row_marks *dirty)
{
    dg__solving solving = {.call = call, .plan = plan, .locals = room, .placed = 1};
    solving.models = room + plan->step_count;
    solving.spare = solving.models + plan->step_count;
    solving.models[0] = dg__identity;
    gather_locals(call->eval, plan, solving.locals);
    for (const dg__solver_task *task = plan->tasks; task < plan->tasks + plan->task_count; task++) {
        float weight = dg__solver_state_of(task->solver)->weight;
        if (weight > 0 && can_run(&solving, task))
            ((const dg__solver_type *)task->solver->entry.type->extra)->solve(&solving, task, weight);
    }
    return write_locals(call->eval, plan, solving.locals, dirty);
}

/* Prefetches one level of pointers at a time for the whole batch, so that the cache misses overlap. */
static void fetch_plans(const dg__eval *eval, const dg_batch *batch, const dg__solver_plan **plans)
{
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch(plans[i] = &dg__solver_state_of(dg__evaluated_at(eval, batch->slots[i]))->plan, sizeof **plans);
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__fetch(plans[i]->steps, DG__MIN(plans[i]->step_count, 32U) * sizeof *plans[i]->steps);
        dg__fetch_line(plans[i]->joints);
        dg__fetch_line(plans[i]->tasks);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        for (uint32_t task = 0; task < plans[i]->task_count; task++)
            dg__fetch(plans[i]->tasks[task].solver, sizeof(dg__evaluated) + sizeof(dg__solver_state));
        dg__fetch_line(&eval->results.current->rows[plans[i]->steps[plans[i]->step_count - 1].joint.object]);
    }
}

static void fetch_matrices(const dg__eval *eval, const dg__solver_plan *plan)
{
    for (uint32_t task = 0; task < plan->task_count; task++)
        dg__fetch(plan->tasks[task].solver->settings, offsetof(dg__solver_settings, mute));
    for (const dg__solver_step *step = plan->steps + 1; step < plan->steps + plan->step_count; step++) {
        if (step->posed != NULL)
            dg__fetch(step->posed, sizeof *step->posed);
        if (step->joint.bone != NULL)
            dg__fetch_line(dg__bone_state_of(step->joint.bone));
        else
            dg__fetch(row_local(eval, step->joint.object), sizeof(dg_matrix));
    }
}

static dg_status run_solvers(void *user, const dg_batch *batch)
{
    dg__eval *eval = user;
    const dg__solver_plan *plans[DG__BATCH_MAX];
    dg_matrix on_stack[STEPS_ON_STACK * MATRICES_A_STEP];
    dg_status status = DG_OK;
    dg__row_marks dirty;
    dg__row_marks_begin(&dirty, &eval->hierarchy, DG__DIRTY);
    fetch_plans(eval, batch, plans);
    for (uint32_t i = 0; i < batch->count && status == DG_OK; i++) {
        dg_call call = {.eval = eval,
                        .evaluated = dg__evaluated_at(eval, batch->slots[i]),
                        .batch = batch,
                        .node = dg__batch_nodes(batch)[i]};
        size_t count = plans[i]->step_count;
        dg_matrix *room =
            count <= STEPS_ON_STACK ? on_stack : dg__buffer_new(eval->heap, count * MATRICES_A_STEP * sizeof *room);
        if (i + 1 < batch->count)
            fetch_matrices(eval, plans[i + 1]);
        if (room != NULL)
            batch->changed[i] = solve(&call, plans[i], room, &dirty);
        else
            status = DG_ENOMEM;
        if (room != on_stack)
            dg__buffer_release(room);
    }
    dg__row_marks_end(&dirty);
    return status;
}

const dg__kernel dg__solvers_kernel = {
    .name = "solvers", .tally = DG__TALLY_CONSTRAINTS, .cost_ns = 800, .run_batch = run_solvers};
