/* What a variable measures of an object or a bone. */
#include "types/animation/driver.h"

#include "pose/bone.h"

/* Each of the first three is followed by its Y and Z. */
enum { LOC_X = 0, ROT_X = 3, SCALE_X = 6, SCALE_AVG = 9, ROT_W };
enum { WORLD_SPACE, TRANSFORM_SPACE, LOCAL_SPACE };
/* The six Euler orders follow the first, and Y and Z the last. */
enum { AUTO_ORDER, QUATERNION = 7, SWING_TWIST_X };

typedef struct target_settings {
    dg_item id;
    const char *bone_target;
    int32_t transform_type, transform_space, rotation_mode;
} target_settings;

static const dg_property_info target_properties[] = {
    DG__PROPERTY(target_settings, id, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(target_settings, bone_target, DG_TEXT),
    DG__PROPERTY(target_settings, transform_type, DG_ENUM,
                 .options = DG__OPTIONS("LOC_X", "LOC_Y", "LOC_Z", "ROT_X", "ROT_Y", "ROT_Z", "SCALE_X", "SCALE_Y",
                                        "SCALE_Z", "SCALE_AVG", "ROT_W")),
    DG__PROPERTY(target_settings, transform_space, DG_ENUM,
                 .options = DG__OPTIONS("WORLD_SPACE", "TRANSFORM_SPACE", "LOCAL_SPACE")),
    DG__PROPERTY(target_settings, rotation_mode, DG_ENUM,
                 .options = DG__OPTIONS("AUTO", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "QUATERNION", "SWING_TWIST_X",
                                        "SWING_TWIST_Y", "SWING_TWIST_Z")),
    {0},
};

const dg__class dg__target_class = {
    .noun = "target", .settings_size = sizeof(target_settings), .properties = target_properties};

static bool is_rotation(const dg__driver_target *target)
{
    return (target->transform_type >= ROT_X && target->transform_type < SCALE_X) || target->transform_type == ROT_W;
}

static int32_t space_of(const dg__driver_target *target)
{
    if (target->transform_type == DG__WHOLE_ROTATION && target->evaluated->entry.object == 0)
        return DG__POSE_SPACE;
    return target->transform_space == LOCAL_SPACE ? DG__LOCAL_SPACE : DG__WORLD_SPACE;
}

/* Whether the angles are measured in the target's own Euler order, and so are kept near the angles that it stores. */
static bool follows_own_angles(const dg__driver_target *target)
{
    const dg__transform *transform = target->evaluated->settings;
    return is_rotation(target) && target->rotation_mode == AUTO_ORDER && transform->rotation_mode < DG__QUATERNION;
}

static bool has_deltas(const dg__eval *eval, const dg__evaluated *evaluated)
{
    return evaluated->entry.object != 0 && !(dg__object_flags(eval, evaluated) & DG__OBJECT_WORLD_SPACE);
}

/* A connected bone's location counts as zero, except in a distance. */
static bool is_pinned(const dg__driver_target *target)
{
    return target->transform_type >= LOC_X && target->transform_type < ROT_X && target->evaluated->entry.object == 0 &&
           dg__bone_is_connected(target->evaluated);
}

/* Lists the properties that a target reads, and no more: any other may be driven from it without a cycle. */
static void choose_floats(const dg__eval *eval, dg__driver_target *target)
{
    const dg__transform *transform = target->evaluated->settings;
    int32_t type = target->transform_type, mode = transform->rotation_mode;
    size_t own = offsetof(dg__transform, scale), delta = offsetof(dg__object_settings, delta_scale), first = 0;
    uint32_t width = 3;
    if (target->transform_space != TRANSFORM_SPACE && !follows_own_angles(target))
        return;
    if (is_rotation(target)) {
        own = (size_t)((const char *)dg__transform_rotation(transform) - (const char *)transform);
        delta = mode == DG__QUATERNION ? offsetof(dg__object_settings, delta_rotation_quaternion)
                                       : offsetof(dg__object_settings, delta_rotation_euler);
        width = mode < DG__QUATERNION ? 3 : 4;
    } else if (type < ROT_X) {
        own = offsetof(dg__transform, location);
        delta = offsetof(dg__object_settings, delta_location);
    }
    if (!is_rotation(target) && type != SCALE_AVG && type != DG__WHOLE_LOCATION) {
        first = (size_t)(type % 3) * sizeof(float);
        width = 1;
    }
    target->own = (uint16_t)(own + first);
    target->width = (uint16_t)width;
    if (target->transform_space == TRANSFORM_SPACE && type != DG__WHOLE_LOCATION &&
        has_deltas(eval, target->evaluated) && !(is_rotation(target) && mode == DG__AXIS_ANGLE))
        target->delta = (uint16_t)(delta + first);
}

dg__driver_target dg__target_build_relations(dg_reads *reads, const dg__evaluated *evaluated, int32_t type)
{
    dg__eval *eval = reads->eval;
    const target_settings *settings = evaluated->settings;
    dg__evaluated *found = dg__evaluated_of(eval, settings->id);
    dg__reads_check(reads, dg__watch(eval, reads->evaluated, found));
    if (found != NULL && settings->bone_target != NULL) {
        found = dg__object_find_bone(eval, found, settings->bone_target);
        dg__reads_check(reads, dg__watch(eval, reads->evaluated, found));
    }
    dg__driver_target target = {.evaluated = found,
                                .transform_type = type != DG__OWN_TRANSFORM_TYPE ? type : settings->transform_type,
                                .transform_space = type == DG__WHOLE_ROTATION ? WORLD_SPACE : settings->transform_space,
                                .rotation_mode = settings->rotation_mode};
    if (found == NULL)
        return target;
    if (target.transform_space != TRANSFORM_SPACE)
        dg__evaluated_class(found)->spaces->declare_target(reads, found, space_of(&target));
    else if (found->entry.object == 0)
        dg__bone_hooks_of(found)->reads_rest(reads, found);
    if (target.transform_space == TRANSFORM_SPACE || is_rotation(&target))
        dg__reads_check(reads, dg__evaluated_expose(eval, found));
    choose_floats(eval, &target);
    if (target.width != 0)
        dg__reads_property(reads, found, target.own, target.width);
    if (target.delta != 0)
        dg__reads_floats(reads, found, target.delta, target.width);
    return target;
}

static bool can_read_floats(const dg_call *call, const dg__driver_target *target)
{
    return dg__call_can_read_floats(call, target->evaluated, target->own, target->width) &&
           (target->delta == 0 || dg__call_can_read_floats(call, target->evaluated, target->delta, target->width));
}

/* A matrix that is right in what the target measures, made from only the floats that it reads. */
static dg_matrix matrix_of_floats(const dg__driver_target *target)
{
    const float *own = dg__floats_at(target->evaluated, target->own),
                *delta = dg__floats_at(target->evaluated, target->delta);
    dg_matrix matrix = dg__identity;
    if (is_rotation(target)) {
        int32_t mode = ((const dg__transform *)target->evaluated->settings)->rotation_mode;
        dg_quat rotation = dg__quat_of_mode(own, mode);
        if (target->delta != 0)
            rotation = dg__object_add_delta_rotation(target->evaluated->settings, mode, rotation);
        return dg__rotation_matrix(rotation);
    }
    for (int i = 0; i < target->width && !is_pinned(target); i++) {
        int axis = target->width == 1 ? target->transform_type % 3 : i;
        if (target->transform_type >= SCALE_X)
            matrix.rows[axis][axis] = target->delta != 0 ? own[i] * delta[i] : own[i];
        else
            matrix.rows[axis][3] = target->delta != 0 ? own[i] + delta[i] : own[i];
    }
    return matrix;
}

bool dg__target_matrix(const dg_call *call, const dg__driver_target *target, dg_matrix *matrix)
{
    if (!can_read_floats(call, target))
        return false;
    if (target->transform_space != TRANSFORM_SPACE)
        return dg__evaluated_class(target->evaluated)
            ->spaces->matrix(call, target->evaluated, space_of(target), 0, matrix);
    *matrix = matrix_of_floats(target);
    return true;
}

/* Blender takes whole turns off an angle that is most of a turn away, or over half a turn while the others are near. */
static double unwind(const float angles[3], const float *own, int axis)
{
    static const double turn = 2 * (double)DG__PI, far = 5.1, over_half = 3.2, near = 1.6;
    double gaps[3];
    for (int i = 0; i < 3; i++) {
        gaps[i] = (double)angles[i] - own[i];
        if (fabs(gaps[i]) > far)
            gaps[i] -= turn * round(gaps[i] / turn);
    }
    if (fabs(gaps[axis]) > over_half && fabs(gaps[(axis + 1) % 3]) < near && fabs(gaps[(axis + 2) % 3]) < near)
        gaps[axis] -= copysign(turn, gaps[axis]);
    return own[axis] + gaps[axis];
}

static double angle_of(const dg__driver_target *target, const dg_matrix *matrix, int axis)
{
    const dg__transform *transform = target->evaluated->settings;
    float angles[3];
    if (follows_own_angles(target)) {
        dg__euler_of_matrix(matrix, transform->rotation_mode, angles);
        return unwind(angles, transform->rotation_euler, axis);
    }
    dg__euler_of_matrix(matrix, target->rotation_mode == AUTO_ORDER ? DG__XYZ : target->rotation_mode - 1, angles);
    return angles[axis];
}

/*
 * Splits a rotation into a twist about one axis, and then a swing about an axis at right angles to that. `part` 0 gives
 * the swing's angle. 1 to 3 are for X to Z: the twist's angle for its own axis, and otherwise twice the arcsine of the
 * swing's component.
 */
static double swing_or_twist(const double q[4], int twist_part, int part)
{
    int next = twist_part % 3 + 1, last = next % 3 + 1;
    double half = atan2(q[twist_part], q[0]), c = cos(half), s = sin(half);
    if (part == twist_part)
        return 2 * half;
    if (part == 0)
        return 2 * atan2(hypot(q[next], q[last]), hypot(q[0], q[twist_part]));
    double swing = part == next ? c * q[next] - s * q[last] : c * q[last] + s * q[next];
    return 2 * asin(fmax(-1, fmin(swing, 1)));
}

static double rotation_part(const dg__driver_target *target, const dg_matrix *matrix)
{
    int part = target->transform_type == ROT_W ? 0 : target->transform_type - ROT_X + 1;
    if (target->rotation_mode < QUATERNION)
        return part == 0 ? 0 : angle_of(target, matrix, part - 1);
    dg_quat turn = dg__quat_of_matrix(matrix);
    double sign = turn.w < 0 ? -1 : 1;
    const double q[] = {fabsf(turn.w), sign * turn.x, sign * turn.y, sign * turn.z};
    return target->rotation_mode == QUATERNION ? q[part]
                                               : swing_or_twist(q, target->rotation_mode - SWING_TWIST_X + 1, part);
}

double dg__target_measure(const dg__driver_target *target, const dg_matrix *matrix)
{
    int axis = target->transform_type % 3;
    if (is_rotation(target))
        return rotation_part(target, matrix);
    if (target->transform_type == SCALE_AVG)
        return cbrt((double)dg__determinant(matrix));
    if (target->transform_type >= SCALE_X)
        return dg__length(dg__column(matrix, axis));
    return matrix->rows[axis][3];
}
