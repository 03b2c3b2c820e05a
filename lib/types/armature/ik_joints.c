/* How a joint turns, and how its locks and limits hold it. */
#include "types/armature/ik_chain.h"

enum { X, Y, Z };

dg__ik_chain dg__ik_open_chain(const dg__ik_tree *t, const dg__ik_goal *goal)
{
    uint32_t top = goal->tip;
    float reach = dg__length(goal->end) * t->joints[top].scale;
    for (uint32_t i = 1; i < goal->length; i++) {
        dg__ik_joint *parent = &t->joints[t->joints[top].parent];
        reach += dg__length(t->joints[top].arm) * parent->scale;
        parent->below = top;
        top = t->joints[top].parent;
    }
    return (dg__ik_chain){t, goal, &t->joints[top], &t->joints[goal->tip], reach};
}

void dg__ik_place(const dg__ik_tree *t)
{
    for (dg__ik_joint *joint = t->joints; joint < t->joints + t->count; joint++) {
        const dg__ik_joint *parent = &t->joints[joint->parent];
        joint->above = joint->tilt;
        if (joint != t->joints) {
            joint->above = dg__ik_product(parent->turn, joint->tilt);
            joint->head = dg__add(parent->head, dg__ik_rotate(parent->turn, dg__scale(joint->arm, parent->scale)));
        }
        joint->turn = dg__ik_product(joint->above, joint->own);
    }
}

dg_quat dg__ik_swing(dg_vec3 from, dg_vec3 to)
{
    dg_vec3 axis = dg__cross(from, to);
    float squared_sine = dg__dot(axis, axis), cosine = dg__dot(from, to);
    float size = sqrtf(squared_sine + cosine * cosine);
    if (cosine < 0 && squared_sine <= 1e-12F * cosine * cosine)
        return dg__quat_of_axis_angle(dg__perpendicular(from), DG__PI);
    if (size == 0)
        return DG__NO_TURN;
    /* Both are size + cosine, which would cancel near half a turn. */
    return dg__quat_rescale(
        (dg_quat){axis.x, axis.y, axis.z, cosine >= 0 ? size + cosine : squared_sine / (size - cosine)});
}

dg_vec3 dg__ik_turn_vector(dg_quat turn)
{
    dg_vec3 axis = {turn.x, turn.y, turn.z};
    float sine = dg__length(axis);
    return sine > 0 ? dg__scale(axis, copysignf(2 * atan2f(sine, fabsf(turn.w)), turn.w) / sine) : axis;
}

dg_quat dg__ik_under(dg_quat above, dg_quat turn)
{
    dg_vec3 axis = dg__ik_rotate(dg__quat_conjugate(above), (dg_vec3){turn.x, turn.y, turn.z});
    return (dg_quat){axis.x, axis.y, axis.z, turn.w};
}

void dg__ik_turn_joint(dg__ik_joint *joint, dg_quat turn)
{
    joint->own = dg__quat_normalize(dg__ik_product(dg__ik_under(joint->above, turn), joint->own));
}

/* With both X and Z limited, each quarter of the swing lies in an ellipse. Gives 0 where there is none. */
static float measure_ellipse(const dg__ik_joint *joint, dg_vec3 *outwards)
{
    const dg__ik_freedom *f = joint->freedom;
    float x = joint->angles[X], z = joint->angles[Z];
    if (!f->is_limited[X] || !f->is_limited[Z] || fabsf(x) < 1e-6F || fabsf(z) < 1e-6F)
        return 0;
    float width = x < 0 ? f->min[X] : f->max[X], height = z < 0 ? f->min[Z] : f->max[Z];
    *outwards = (dg_vec3){x / (width * width), 0, z / (height * height)};
    return x * outwards->x + z * outwards->z;
}

void dg__ik_add_angles(dg__ik_joint *joint, dg_vec3 step)
{
    const dg__ik_freedom *f = joint->freedom;
    float *angles = joint->angles;
    for (int axis = X; axis <= Z; axis++) {
        float angle = f->is_locked[axis] ? 0 : angles[axis] + dg__component(step, axis);
        angles[axis] = f->is_limited[axis] ? dg__clamp(angle, f->min[axis], f->max[axis]) : angle;
    }
    dg_vec3 outwards;
    float measure = measure_ellipse(joint, &outwards);
    if (measure > 1) {
        angles[X] /= sqrtf(measure);
        angles[Z] /= sqrtf(measure);
    }
    float swing = sqrtf(angles[X] * angles[X] + angles[Z] * angles[Z]), part = swing > 0 ? sinf(swing / 2) / swing : 0;
    dg_quat local = {angles[X] * part, 0, angles[Z] * part, cosf(swing / 2)};
    if (angles[Y] != 0)
        local = dg__ik_product(local, (dg_quat){0, sinf(angles[Y] / 2), 0, cosf(angles[Y] / 2)});
    joint->own = dg__ik_product(dg__ik_product(joint->rest, local), joint->unposed);
}

void dg__ik_start_angles(dg__ik_joint *joint)
{
    joint->unposed = dg__quat_conjugate(dg__quat_of_matrix(&joint->matrix));
    dg_quat local = dg__quat_conjugate(dg__ik_product(joint->unposed, joint->rest)), twist = DG__NO_TURN;
    float size = sqrtf(local.y * local.y + local.w * local.w);
    if (size > 1e-6F)
        twist = (dg_quat){0, local.y / size, 0, local.w / size};
    dg_vec3 swing = dg__ik_turn_vector(dg__ik_product(local, dg__quat_conjugate(twist)));
    memset(joint->angles, 0, sizeof joint->angles);
    dg__ik_add_angles(joint,
                      (dg_vec3){swing.x, joint->freedom->is_locked[Y] ? 0 : dg__ik_turn_vector(twist).y, swing.z});
}

dg_vec3 dg__ik_axis_of(const dg__ik_joint *joint, dg_vec3 change)
{
    dg_vec3 swing = {joint->angles[X], 0, joint->angles[Z]}, axis = {change.x, 0, change.z};
    float angle = dg__length(swing);
    if (angle > 1e-4F) {
        /* A change along the swing turns about itself; one across it is shortened and carried half way round. */
        dg_vec3 along = dg__scale(swing, 1 / angle), across = {along.z, 0, -along.x};
        float sine = sinf(angle), cosine = cosf(angle), part = dg__dot(axis, across) / angle;
        axis = dg__add(dg__scale(along, dg__dot(axis, along)), dg__scale(across, part * sine));
        axis.y = part * (1 - cosine) + change.y * cosine;
        axis = dg__subtract(axis, dg__scale(across, change.y * sine));
    } else {
        axis.y = change.y;
    }
    return dg__ik_rotate(dg__ik_product(joint->above, joint->rest), axis);
}

static bool block(dg__ik_joint *joint, dg_vec3 outwards)
{
    if (!(dg__dot(joint->step, outwards) > 1e-7F))
        return false;
    for (int i = 0; i < 3; i++)
        joint->ways[i] = dg__subtract(joint->ways[i], dg__scale(outwards, dg__dot(joint->ways[i], outwards)));
    return true;
}

bool dg__ik_block_ways(dg__ik_joint *joint)
{
    const dg__ik_freedom *f = joint->freedom;
    dg_vec3 outwards;
    bool is_blocked = measure_ellipse(joint, &outwards) > 0.9999F && block(joint, dg__normalize(outwards));
    for (int axis = X; axis <= Z; axis++) {
        outwards = dg__column(&dg__identity, axis);
        if (f->is_limited[axis] && joint->angles[axis] >= f->max[axis])
            is_blocked |= block(joint, outwards);
        if (f->is_limited[axis] && joint->angles[axis] <= f->min[axis])
            is_blocked |= block(joint, dg__scale(outwards, -1));
    }
    return is_blocked;
}
