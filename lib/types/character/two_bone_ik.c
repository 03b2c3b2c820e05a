/* TWO_BONE_IK: bends a leg or an arm so that its tip reaches a goal, by the law of cosines. */
#include "types/character/solver.h"
#include "types/constraints/decompose.h"

enum { ROOT, MIDDLE, TIP, JOINTS };

/* The unit directions of a limb's two bones, and the unit normal of the plane that they lie in. */
typedef struct limb {
    dg_vec3 bones[2], normal;
} limb;

static bool is_zero(dg_vec3 v)
{
    return dg__dot(v, v) == 0;
}

/* Turns `v`, which is at right angles to `from`, by the shortest arc to `to`. All have unit length. */
static dg_vec3 swing(dg_vec3 v, dg_vec3 from, dg_vec3 to)
{
    float cosine = dg__dot(from, to);
    if (cosine > -0.9999F)
        v = dg__subtract(v, dg__scale(dg__add(from, to), dg__dot(v, to) / (1 + cosine)));
    v = dg__normalize(dg__reject(v, to));
    return is_zero(v) ? dg__perpendicular(to) : v;
}

/* The unit normal of the plane through the line along `axis` and through `point`; zero if the point is on the line. */
DG__INLINE dg_vec3 plane_normal(dg_vec3 axis, dg_vec3 point)
{
    dg_vec3 normal = dg__cross(axis, point);
    return dg__dot(normal, normal) > 1e-10F * dg__dot(point, point) ? dg__normalize(dg__reject(normal, axis))
                                                                    : (dg_vec3){0};
}

/* Turns the plane about `axis`, `weight` of the way to the one with the normal `wanted`. */
static dg_vec3 twist(dg_vec3 normal, dg_vec3 axis, dg_vec3 wanted, float weight)
{
    if (is_zero(wanted) || weight == 1)
        return is_zero(wanted) ? normal : wanted;
    dg_vec3 ahead = dg__cross(axis, normal);
    float angle = weight * atan2f(dg__dot(wanted, ahead), dg__dot(wanted, normal));
    return dg__add(dg__scale(normal, cosf(angle)), dg__scale(ahead, sinf(angle)));
}

/* `way` and `pole` count from the root; `pole` is zero for none. False if a bone has no length. */
static bool reach(const dg_vec3 places[JOINTS], dg_vec3 way, dg_vec3 pole, float weight, limb *old, limb *solved)
{
    dg_vec3 upper = dg__subtract(places[MIDDLE], places[ROOT]), lower = dg__subtract(places[TIP], places[MIDDLE]);
    float a = dg__length(upper), b = dg__length(lower), distance = dg__length(way);
    if (!(a > 1e-18F && b > 1e-18F))
        return false;
    old->bones[ROOT] = dg__scale(upper, 1 / a);
    old->bones[MIDDLE] = dg__scale(lower, 1 / b);
    dg_vec3 from = dg__normalize(dg__add(upper, lower));
    from = is_zero(from) ? old->bones[ROOT] : from;
    dg_vec3 to = distance > 1e-18F ? dg__scale(way, 1 / distance) : from;
    /* A straight limb lies in every plane, so only the pole can say which way it bends. */
    old->normal = plane_normal(from, upper);
    old->normal = is_zero(old->normal) ? plane_normal(from, pole) : old->normal;
    old->normal = is_zero(old->normal) ? dg__perpendicular(from) : old->normal;
    solved->normal = twist(swing(old->normal, from, to), to, plane_normal(to, pole), weight);

    float span = dg__clamp(distance, fabsf(a - b), a + b);
    float along = span > 0 ? dg__clamp(((a - b) * (a + b) + span * span) / (2 * span), -a, a) : 0;
    dg_vec3 bend = dg__scale(dg__cross(solved->normal, to), span < a + b ? sqrtf((a - along) * (a + along)) : 0);
    solved->bones[ROOT] = dg__normalize(dg__add(dg__scale(to, along), bend));
    solved->bones[MIDDLE] = dg__normalize(dg__subtract(dg__scale(to, span - along), bend));
    return true;
}

/* Turns a bone's axes as a rigid body, from their place in one limb to that in the other. */
static void carry(dg_matrix *model, const limb *from, const limb *to, int bone)
{
    const dg_vec3 old[3] = {from->bones[bone], from->normal, dg__cross(from->bones[bone], from->normal)};
    dg_vec3 x = to->bones[bone], y = to->normal, z = dg__cross(x, y);
    dg__row *rows = (dg__row *)model, own[3];
    for (int i = 0; i < 3; i++)
        own[i] = old[i].x * rows[0] + old[i].y * rows[1] + old[i].z * rows[2];
    rows[0] = x.x * own[0] + y.x * own[1] + z.x * own[2];
    rows[1] = x.y * own[0] + y.y * own[1] + z.y * own[2];
    rows[2] = x.z * own[0] + y.z * own[1] + z.z * own[2];
}

static void solve(dg__solving *solving, const dg__solver_task *task, float weight)
{
    const dg__solver_settings *settings = task->solver->settings;
    const dg__solved_joint *joints = &solving->plan->joints[task->first_joint];
    dg_matrix models[JOINTS];
    dg_vec3 places[JOINTS], pole = {0};
    limb old, solved;
    for (int i = 0; i < JOINTS; i++) {
        models[i] = *dg__model_of(solving, joints[i].step);
        places[i] = dg__column(&models[i], 3);
    }
    dg_vec3 goal = task->target != DG__NO_STEP ? dg__place_of(solving, task->target) : places[TIP];
    goal = dg__mix(places[TIP], dg__add(goal, dg__vec3(settings->offset)), weight);
    if (task->pole != DG__NO_STEP)
        pole = dg__subtract(dg__place_of(solving, task->pole), places[ROOT]);
    if (!reach(places, dg__subtract(goal, places[ROOT]), pole, weight, &old, &solved))
        return;
    if (task->target != DG__NO_STEP && settings->rotation_weight > 0) {
        dg_matrix turned = dg__turned_like(&models[TIP], dg__model_of(solving, task->target));
        models[TIP] = dg__matrix_blend(&models[TIP], &turned, weight * settings->rotation_weight);
    }
    carry(&models[ROOT], &old, &solved, ROOT);
    carry(&models[MIDDLE], &old, &solved, MIDDLE);
    for (int i = 0; i < JOINTS; i++)
        dg__set_model(solving, joints[i].step, &models[i], false);
}

static const dg_property_info rows[] = {
    {.name = "root", .type = DG_TEXT, .offset = offsetof(dg__solver_settings, limb[ROOT])},
    {.name = "middle", .type = DG_TEXT, .offset = offsetof(dg__solver_settings, limb[MIDDLE])},
    {.name = "tip", .type = DG_TEXT, .offset = offsetof(dg__solver_settings, limb[TIP])},
    DG__PROPERTY(dg__solver_settings, target, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(dg__solver_settings, offset, DG_FLOAT, .width = 3),
    DG__PROPERTY(dg__solver_settings, pole_target, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(dg__solver_settings, rotation_weight, DG_FLOAT, .max = 1),
    {0},
};

const dg__solver_type dg__two_bone_ik = {.info.name = "TWO_BONE_IK", .rows = rows, .is_chain = true, .solve = solve};
