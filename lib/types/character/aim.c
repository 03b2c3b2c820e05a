/* AIM: turns a chain, such as a spine, a neck and a head, until an axis of its last joint points at a goal. */
#include "types/animation/joint_names.h"
#include "types/character/solver.h"

/* The rotation by `share` of the angle between two vectors, but by no more than `limit`. */
static dg_matrix turn_toward(dg_vec3 from, dg_vec3 to, float share, float limit)
{
    from = dg__normalize(from);
    to = dg__normalize(to);
    dg_vec3 axis = dg__cross(from, to);
    float sine = dg__length(axis), cosine = dg__dot(from, to);
    float angle = DG__MIN(share * atan2f(sine, cosine), limit);
    if (sine < 1e-6F && cosine < 0)
        axis = dg__perpendicular(from);
    return dg__rotation_matrix(dg__quat_of_axis_angle(axis, angle));
}

static void solve(dg__solving *solving, const dg__solver_task *task, float weight)
{
    const dg__solver_settings *settings = task->solver->settings;
    const dg__solved_joint *joints = &solving->plan->joints[task->first_joint];
    uint32_t last = joints[task->joint_count - 1].step;
    dg_vec3 axis = dg__vec3(settings->axis), goal = dg__vec3(settings->offset), eye = dg__place_of(solving, last);
    if (task->target != DG__NO_STEP)
        goal = dg__add(goal, dg__place_of(solving, task->target));

    /* The limit and the weight move the goal toward where the clips are looking. */
    dg_vec3 sight = dg__normalize(dg__transform_direction(dg__model_of(solving, last), axis)),
            way = dg__subtract(goal, eye);
    dg_matrix allowed = turn_toward(sight, way, weight, weight * settings->limit);
    if (dg__dot(way, way) == 0)
        return;
    goal = dg__add(eye, dg__scale(dg__transform_direction(&allowed, sight), dg__length(way)));

    /* Each joint takes its share of the turn that is left, which makes up for the last joint's being carried along. */
    for (uint32_t i = 0; i < task->joint_count; i++) {
        float left = 0;
        for (uint32_t later = i; later < task->joint_count; later++)
            left += joints[later].weight;
        if (joints[i].weight == 0)
            continue;
        const dg_matrix *head = dg__model_of(solving, last);
        dg_matrix turn = turn_toward(dg__transform_direction(head, axis), dg__subtract(goal, dg__column(head, 3)),
                                     joints[i].weight / left, settings->joint_limit);
        dg_matrix model = dg__matrix_multiply(&turn, dg__model_of(solving, joints[i].step));
        dg__set_model(solving, joints[i].step, &model, false);
    }
}

static const dg_property_info rows[] = {
    DG__PROPERTY(dg__solver_settings, target, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(dg__solver_settings, offset, DG_FLOAT, .width = 3),
    DG__PROPERTY(dg__solver_settings, axis, DG_FLOAT, .width = 3),
    DG__PROPERTY(dg__solver_settings, limit, DG_FLOAT, .max = DG__PI),
    DG__PROPERTY(dg__solver_settings, joint_limit, DG_FLOAT, .max = DG__PI),
    {0},
};

static const dg__list joint_list = {.info = {"joints", "joints", "weight", DG_LIST_NAMED},
                                    .owner = &dg__solver_class,
                                    .owner_type = "AIM",
                                    .items = &dg__joint_weight_class};

const dg__solver_type dg__aim = {
    .info.name = "AIM", .rows = rows, .joints = &joint_list, .is_chain = true, .solve = solve};
