/* TWO_BONE_IK: bends a leg or an arm so that its tip reaches a goal, by the law of cosines. */
#include "types/character/solver.h"
#include "types/constraints/decompose.h"

enum { ROOT, MIDDLE, TIP, JOINTS };

/* Where a limb's joints are, and the unit normal of the plane that they lie in. */
typedef struct limb {
    dg_vec3 places[JOINTS], normal;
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
static dg_vec3 plane_normal(dg_vec3 axis, dg_vec3 point)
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

/* Also finds the normal of `old`. `pole` counts from the root, and is zero for none. */
static limb reach(limb *old, dg_vec3 goal, dg_vec3 pole, float weight)
{
    dg_vec3 root = old->places[ROOT], upper = dg__subtract(old->places[MIDDLE], root), way = dg__subtract(goal, root);
    dg_vec3 from = dg__normalize(dg__subtract(old->places[TIP], root)), to = dg__normalize(way);
    from = is_zero(from) ? dg__normalize(upper) : from;
    to = is_zero(to) ? from : to;
    /* A straight limb lies in every plane, so only the pole can say which way it bends. */
    old->normal = plane_normal(from, upper);
    old->normal = is_zero(old->normal) ? plane_normal(from, pole) : old->normal;
    old->normal = is_zero(old->normal) ? dg__perpendicular(from) : old->normal;
    dg_vec3 normal = twist(swing(old->normal, from, to), to, plane_normal(to, pole), weight);

    float a = dg__length(upper), b = dg__length(dg__subtract(old->places[TIP], old->places[MIDDLE]));
    float span = dg__clamp(dg__length(way), fabsf(a - b), a + b);
    float along = span > 0 ? dg__clamp(((a - b) * (a + b) + span * span) / (2 * span), -a, a) : 0;
    dg_vec3 bend = dg__scale(dg__cross(normal, to), span < a + b ? sqrtf((a - along) * (a + along)) : 0);
    return (limb){{root, dg__add(root, dg__add(dg__scale(to, along), bend)), dg__add(root, dg__scale(to, span))},
                  normal};
}

static dg_vec3 direction_of(const limb *l, int bone)
{
    return dg__normalize(dg__subtract(l->places[bone + 1], l->places[bone]));
}

/* Turns a bone as a rigid body, from its place in one limb to that in the other. */
static dg_matrix carry(const dg_matrix *model, const limb *from, const limb *to, int bone)
{
    dg_vec3 x = direction_of(from, bone), y = from->normal, z = dg__cross(x, y), along = direction_of(to, bone);
    dg_matrix out_of = {{{x.x, x.y, x.z, 0}, {y.x, y.y, y.z, 0}, {z.x, z.y, z.z, 0}}};
    dg_matrix into = dg__matrix_of_columns(along, to->normal, dg__cross(along, to->normal), (dg_vec3){0});
    dg_matrix turn = dg__matrix_multiply(&into, &out_of), turned = dg__matrix_multiply(&turn, model);
    dg__set_column(&turned, 3, to->places[bone]);
    return turned;
}

static void solve(dg__solving *solving, const dg__solver_task *task, float weight)
{
    const dg__solver_settings *settings = task->solver->settings;
    const dg__solved_joint *joints = &solving->plan->joints[task->first_joint];
    dg_matrix models[JOINTS];
    limb old;
    for (int i = 0; i < JOINTS; i++) {
        models[i] = *dg__model_of(solving, joints[i].step);
        old.places[i] = dg__column(&models[i], 3);
    }
    if (is_zero(direction_of(&old, ROOT)) || is_zero(direction_of(&old, MIDDLE)))
        return;
    dg_vec3 goal = task->target != DG__NO_STEP ? dg__place_of(solving, task->target) : old.places[TIP], pole = {0};
    goal = dg__mix(old.places[TIP], dg__add(goal, dg__vec3(settings->offset)), weight);
    if (task->pole != DG__NO_STEP)
        pole = dg__subtract(dg__place_of(solving, task->pole), old.places[ROOT]);
    limb solved = reach(&old, goal, pole, weight);
    if (task->target != DG__NO_STEP && settings->rotation_weight > 0) {
        dg_matrix turned = dg__turned_like(&models[TIP], dg__model_of(solving, task->target));
        models[TIP] = dg__matrix_blend(&models[TIP], &turned, weight * settings->rotation_weight);
    }
    for (int i = 0; i < JOINTS; i++) {
        dg_matrix model = i == TIP ? models[TIP] : carry(&models[i], &old, &solved, i);
        dg__set_model(solving, joints[i].step, &model, false);
    }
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
