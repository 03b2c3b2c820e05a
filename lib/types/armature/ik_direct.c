/* The chains that geometry alone solves: a limb of two bones, and one that has to lie straight. */
#include "types/armature/ik_chain.h"

enum { X, Y, Z };

/* From the chain's first head. */
static dg_vec3 way_to(const dg__ik_chain *c, dg_vec3 place)
{
    return dg__subtract(place, c->first->head);
}

dg_vec3 dg__ik_pole_side(const dg__ik_chain *c)
{
    dg_vec3 x = dg__normalize(dg__column(&c->first->matrix, X)), z = dg__normalize(dg__column(&c->first->matrix, Z));
    float angle = c->goal->pole_angle;
    return dg__ik_rotate(c->first->turn, dg__add(dg__scale(x, cosf(angle)), dg__scale(z, sinf(angle))));
}

/*
 * The length that a chain of length 1 takes on while its ends go from `from` to `to` apart, if it always moves the
 * least: think of two equal bones, each at an angle a to the line between the ends. Bending moves the ends by sin a and
 * stretching by cos a, so that length^2 = 1 - give * u, where u = ln(sin a / sin a0). The ends then are
 * length * cos a apart, and Newton's method finds the u for that.
 */
static float stretched_length(float from, float to, float give)
{
    float first_bend = 1 - from * from, wanted = to * to, bend = first_bend; /* sin^2 a */
    if (first_bend < 1e-6F)
        return to;
    if (from < 1e-3F)
        return DG__MAX(to, 1.0F);
    float low = DG__MIN((1 - wanted / (from * from)) / give, 0.0F);
    float high = to > from ? 0 : DG__MIN(1 / give, -logf(first_bend) / 2);
    float u = to > from ? DG__MIN((1 - wanted) / give, 0.0F) : high;
    for (int round = 0; round < 24; round++) {
        bend = first_bend * expf(DG__MAX(2 * u, -40.0F));
        float squared = 1 - give * u, excess = squared * (1 - bend) - wanted;
        if (fabsf(excess) < 1e-5F * (1 + wanted))
            break;
        *(excess > 0 ? &low : &high) = u;
        u += excess / (give * (1 - bend) + 2 * bend * squared);
        u = u > low && u < high ? u : (low + high) / 2;
    }
    return bend < 0.5F ? to / sqrtf(1 - bend) : sqrtf(DG__MAX(1 - give * u, wanted));
}

/*
 * Where a slight stretch has to do the work, Blender's tip stays a little behind. A short bone that is aimed from the
 * tip, such as Rigify's foot, magnifies that, so the same part of the chain's length is left here.
 */
static float shortfall(float from, float to, float length, float give)
{
    float bend = 1 - to * to / (length * length), share = dg__clamp((0.17F - bend) / 0.11F, 0, 1);
    float most = 2.1e-4F * share * DG__MIN(0.002F / give, 1.0F);
    return dg__clamp(to - from, -most, most);
}

void dg__ik_stretch(dg__ik_chain *c, dg_vec3 *target)
{
    /* Both are fitted to what Blender gives. */
    static const float give_factor = 10, least_folding_give = 0.037F;
    float total = 0;
    DG__EACH_JOINT (joint, c)
        total += joint->give;
    if (!(total > 0 && c->reach > 0))
        return;
    float from = dg__length(way_to(c, dg__ik_end(c))) / c->reach,
          to = dg__length(way_to(c, c->goal->target)) / c->reach;
    float give = DG__MAX(give_factor * total, to < from ? least_folding_give : 0);
    float length = stretched_length(from, to, give), kept = to > 0 ? 1 - shortfall(from, to, length, total) / to : 1;
    float growth = (length * kept - 1) * c->reach / total;
    *target = dg__mix(c->first->head, *target, kept);
    DG__EACH_JOINT (joint, c) {
        float own = dg__length(dg__ik_first_span(c, joint));
        if (own > 0)
            joint->scale = DG__MAX(1 + growth * joint->give / own, DG__IK_SMALLEST_SCALE);
    }
    dg__ik_place(c->tree);
    *c = dg__ik_open_chain(c->tree, c->goal);
}

static void straighten(const dg__ik_chain *c)
{
    dg_quat carried = DG__NO_TURN;
    DG__EACH_JOINT (joint, c) {
        dg_quat step =
            dg__ik_swing(dg__ik_span(c, joint), dg__ik_rotate(dg__quat_conjugate(carried), way_to(c, c->goal->target)));
        dg__ik_turn_joint(joint, step);
        carried = dg__ik_product(carried, step);
    }
    dg__ik_place(c->tree);
}

/* Turning a limb's second bone by `flat` about some axis puts its end furthest out; by `fold` more or less, just right.
 */
typedef struct elbow {
    float flat, fold;
} elbow;

static elbow measure_elbow(const dg__ik_chain *c, dg_vec3 axis)
{
    dg_vec3 upper = dg__ik_span(c, c->first), lower = dg__ik_span(c, c->last), target = way_to(c, c->goal->target);
    float fixed = dg__dot(upper, axis) * dg__dot(lower, axis);
    float cosine = dg__dot(upper, lower) - fixed, sine = dg__dot(upper, dg__cross(axis, lower));
    float wanted = (dg__dot(target, target) - dg__dot(upper, upper) - dg__dot(lower, lower)) / 2 - fixed;
    float most = sqrtf(sine * sine + cosine * cosine);
    if (!(most > 1e-6F * c->reach * c->reach))
        return (elbow){0, 0};
    return (elbow){atan2f(sine, cosine), acosf(dg__clamp(wanted / most, -1, 1))};
}

/* -1 unless it can swing about one axis only, and cannot twist. */
static int hinge_axis(const dg__ik_joint *joint)
{
    const bool *is_locked = joint->freedom->is_locked;
    return !is_locked[Y] || is_locked[X] == is_locked[Z] ? -1 : is_locked[X] ? Z : X;
}

/* It keeps to the side that it is bent to, unless its limits let it get nearer on the other. */
static void bend_hinge(const dg__ik_chain *c, int about)
{
    dg__ik_joint *hinge = c->last;
    const dg__ik_freedom *f = hinge->freedom;
    dg_vec3 unit = dg__column(&dg__identity, about);
    dg_vec3 axis = dg__ik_rotate(hinge->above, dg__ik_rotate(hinge->rest, unit));
    elbow e = measure_elbow(c, axis);
    float lean = -e.flat;
    if (fabsf(lean) < 1e-4F)
        lean = c->goal->has_pole ? dg__dot(axis, dg__cross(dg__ik_pole_side(c), dg__ik_span(c, c->first))) : 0;
    float fold = lean < 0 ? -e.fold : e.fold;
    if (f->is_limited[about]) {
        float least = f->min[about] - hinge->angles[about] - e.flat,
              most = f->max[about] - hinge->angles[about] - e.flat;
        float near = dg__clamp(fold, least, most), far = dg__clamp(-fold, least, most);
        fold = fabsf(fabsf(far) - e.fold) < fabsf(fabsf(near) - e.fold) ? far : near;
    }
    dg__ik_add_angles(hinge, dg__scale(unit, e.flat + fold));
}

/* In the plane that it lies in; a straight one, so that its middle moves to the pole's side. */
static void bend_ball(const dg__ik_chain *c)
{
    dg_vec3 axis = dg__cross(dg__ik_span(c, c->first), dg__ik_span(c, c->last));
    if (dg__length(axis) < 1e-4F * c->reach * c->reach)
        axis = dg__cross(dg__ik_pole_side(c), dg__ik_span(c, c->first));
    elbow e = measure_elbow(c, dg__normalize(axis));
    dg__ik_turn_joint(c->last, dg__quat_of_axis_angle(axis, e.flat + e.fold));
}

bool dg__ik_turn_directly(const dg__ik_chain *c)
{
    bool is_free = true, is_limb = c->goal->length == 2 && !c->first->is_restricted;
    DG__EACH_JOINT (joint, c)
        is_free &= !joint->is_restricted;
    if (is_free &&
        (c->first == c->last || dg__length(way_to(c, c->goal->target)) >= c->reach * (1 - DG__IK_CLOSE_ENOUGH))) {
        straighten(c);
        return true;
    }
    if (is_limb && hinge_axis(c->last) >= 0)
        bend_hinge(c, hinge_axis(c->last));
    else if (is_limb && is_free && c->goal->has_pole)
        bend_ball(c);
    else
        return false;
    c->last->turn = dg__ik_product(c->last->above, c->last->own);
    dg__ik_turn_joint(c->first, dg__ik_swing(way_to(c, dg__ik_end(c)), way_to(c, c->goal->target)));
    dg__ik_place(c->tree);
    return true;
}
