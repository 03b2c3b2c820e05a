/* Tells the limbs for which iterating and the closed form give the same pose. */
#include "types/armature/ik_sdls.h"
#include "types/constraints/decompose.h"

enum { X, Y, Z, ENOUGH_ITERATIONS = 100 };

/* Of the angle at the elbow. Nearer to straight or to folded, iterating stops short or swings about. */
static const float max_cosine = 0.95F, min_cosine = -0.8F;

static bool is_even(const dg_matrix *matrix)
{
    dg_vec3 sizes;
    return dg__is_square(matrix, &sizes) && dg__determinant(matrix) > 0 &&
           fabsf(sizes.x - sizes.y) + fabsf(sizes.z - sizes.y) < 1e-5F * sizes.y;
}

static bool is_along(dg_vec3 axis, dg_vec3 unit)
{
    return dg__length(dg__cross(dg__normalize(axis), unit)) < 1e-4F;
}

/* Whether the second joint is free, or a hinge that is posed about its axis alone, which is `normal`. */
static bool bends_about(const dg__ik_joint *joints, dg_vec3 normal)
{
    const dg__ik_freedom *f = joints[1].freedom;
    int axis = f->is_locked[X] ? Z : X;
    if (!joints[1].is_restricted)
        return true;
    return f->is_locked[Y] && f->is_locked[X] != f->is_locked[Z] && !f->is_limited[axis] && f->stiffness[axis] == 0 &&
           is_along(dg__column(&joints[1].matrix, axis), normal) &&
           is_along(dg__transform_direction(&joints->matrix, dg__column(joints[1].offset, axis)), normal);
}

bool dg__ik_has_one_answer(const dg__ik_joint *joints, uint32_t joint_count, const dg__ik_goal *goal,
                           const dg_matrix *above)
{
    if (joint_count != 2 || goal->length != 2 || !goal->has_pole || goal->turn_weight > 0 || goal->influence == 0 ||
        goal->rounds < ENOUGH_ITERATIONS || joints->is_restricted ||
        (goal->stretches && (joints[0].freedom->stretch > 0 || joints[1].freedom->stretch > 0)) || !is_even(above) ||
        !is_even(&joints[0].matrix) || !is_even(&joints[1].matrix))
        return false;
    dg_vec3 root = dg__column(&joints[0].matrix, 3), elbow = dg__column(&joints[1].matrix, 3);
    dg_vec3 upper = dg__subtract(elbow, root), lower = dg__subtract(goal->end, elbow),
            way = dg__subtract(goal->target, root);
    float sizes = dg__length(upper) * dg__length(lower), first = dg__dot(upper, lower) / sizes;
    float last = (dg__dot(way, way) - dg__dot(upper, upper) - dg__dot(lower, lower)) / (2 * sizes);
    return first > min_cosine && first < 0.999F && last > min_cosine && last < max_cosine &&
           bends_about(joints, dg__normalize(dg__cross(upper, lower)));
}
