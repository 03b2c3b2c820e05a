/* Works out a bendy bone's curve from its settings and its handles, at rest and posed. */
#include "base/lanes_matrix.h"
#include "types/armature/bendy.h"
#include "types/armature/bone_curve.h"
#include "types/armature/rig.h"
#include "types/armature/sheared.h"

/* Less than this is the rounding of a handle that has not moved. */
static const float least_direction = 1e-5F;

/* A bone's matrix and ends in the armature's space, at rest or posed. */
typedef struct placement {
    const dg_matrix *matrix;
    dg_vec3 head, tail;
} placement;

static placement placement_of(const dg__evaluated *pose_bone, bool is_posed)
{
    const dg__bone_state *state = dg__bone_state_of(pose_bone);
    const dg_matrix *matrix = is_posed ? &state->place.matrix : &state->rest->matrix;
    return (placement){matrix, dg__column(matrix, 3), dg__bone_tail(state->rest, matrix)};
}

/* The direction, in the armature, that a handle gives one end of the curve. */
static dg_vec3 handle_direction(const dg__evaluated *bone, int end, bool is_posed)
{
    const dg__evaluated *handle = dg__bone_state_of(bone)->bendy->handles[end];
    int32_t type = dg__bone_rest(bone)->bendy.handle_types[end];
    placement own = placement_of(bone, is_posed), other = placement_of(handle, is_posed);
    if (type == DG__HANDLE_TANGENT)
        return dg__subtract(other.tail, other.head);
    if (type == DG__HANDLE_RELATIVE)
        return dg__subtract(other.head, dg__column(&dg__bone_rest(handle)->matrix, 3));
    /* Two bendy bones agree on the line from the first's head to the second's tail, so that they join smoothly. */
    bool is_shared = dg__bone_rest(handle)->bendy.segments > 1;
    return end == DG__START ? dg__subtract(is_shared ? own.tail : own.head, other.head)
                            : dg__subtract(other.tail, is_shared ? own.head : own.tail);
}

/* The turn about Y. */
static float twist_of(const dg_matrix *m)
{
    dg_quat q = dg__quat_of_sheared(m);
    return 2 * atan2f(q.w < 0 ? -q.y : q.y, fabsf(q.w));
}

/* Where a bone carries on from a bendy one, that one does the rolling and the scaling between them. */
static bool continues_curve(const dg__evaluated *bone, int end)
{
    return end == DG__START && dg__bone_rest(bone)->bendy.handle_types[end] <= DG__HANDLE_ABSOLUTE &&
           dg__bone_rest(dg__bone_state_of(bone)->bendy->handles[end])->bendy.segments > 1;
}

/* `inverse` leads from the armature into the curve's space. */
static void follow_handle(const dg__evaluated *bone, int end, bool is_posed, const dg_matrix *inverse,
                          dg__bone_curve *curve)
{
    const dg__evaluated *handle = dg__bone_state_of(bone)->bendy->handles[end];
    curve->tangents[end] = (dg_vec3){0, 1, 0};
    if (handle == NULL)
        return;
    dg_vec3 tangent = dg__transform_direction(inverse, handle_direction(bone, end, is_posed));
    if (dg__length(tangent) > least_direction)
        curve->tangents[end] = dg__normalize(tangent);
    if (continues_curve(bone, end))
        return;
    /* The roll is the twist of the handle about the tangent. */
    dg_vec3 along = curve->tangents[end];
    dg__lanes3 side, up;
    dg__curve_axes(dg__lanes3_all(along), &side, &up);
    dg_matrix to_end = {{{side.x[0], side.y[0], side.z[0]}, {along.x, along.y, along.z}, {up.x[0], up.y[0], up.z[0]}}};
    dg_matrix other = dg__matrix_multiply(inverse, placement_of(handle, is_posed).matrix);
    other = dg__matrix_multiply(&to_end, &other);
    curve->bend.ends[end].roll += twist_of(&other);
}

static const dg__bend *resting_bend(const dg__eval *eval, const dg__evaluated *pose_bone)
{
    return &((const dg__bone_settings *)dg__resting_bone_of(eval, pose_bone)->settings)->bend;
}

static const dg__bend *posed_bend(const dg__evaluated *pose_bone)
{
    return &((const dg__pose_bone_settings *)pose_bone->settings)->bend;
}

static void scale_handle(struct dg__bend_end *bend, float factor)
{
    bend->ease *= factor;
    bend->curve_x *= factor;
    bend->curve_z *= factor;
}

static void take_handle_scale(const dg__bendy_options *options, int end, const dg__evaluated *handle,
                              struct dg__bend_end *bend)
{
    const dg__bone_state *state = dg__bone_state_of(handle);
    const dg_matrix *above = state->parent != NULL ? &dg__bone_state_of(state->parent)->place.matrix : &dg__identity;
    dg_matrix local = dg__bone_pose_to_local(state->rest, above, &state->place.matrix);
    dg_vec3 scale = dg__matrix_scale(&local);
    for (int axis = 0; axis < 3; axis++)
        if (options->use_handle_scale[end][axis])
            bend->scale[axis] *= dg__component(scale, axis);
    if (options->use_handle_ease[end])
        scale_handle(bend, scale.y);
}

static void add_pose(const dg__evaluated *bone, dg__bend *bend)
{
    const dg__bendy_options *options = &dg__bone_rest(bone)->bendy;
    const dg__evaluated *const *handles = dg__bone_state_of(bone)->bendy->handles;
    for (int end = DG__START; end <= DG__END; end++) {
        const struct dg__bend_end *posed = &posed_bend(bone)->ends[end];
        struct dg__bend_end *sum = &bend->ends[end];
        sum->curve_x += posed->curve_x;
        sum->curve_z += posed->curve_z;
        sum->roll += posed->roll;
        sum->ease += posed->ease;
        for (int axis = 0; axis < 3; axis++)
            sum->scale[axis] *= posed->scale[axis];
        if (options->use_scale_easing)
            scale_handle(sum, sum->scale[1]);
        if (handles[end] != NULL && dg__takes_handle_scale(options, end) && !continues_curve(bone, end))
            take_handle_scale(options, end, handles[end], sum);
    }
    if (options->use_endroll_as_inroll && handles[DG__START] != NULL)
        bend->ends[DG__START].roll += posed_bend(handles[DG__START])->ends[DG__END].roll;
}

/* False if it had to straighten any joint to keep it finite. */
static bool place_joints(const dg_call *call, bool is_posed, const dg__bend *bend, dg__curve_joints *joints)
{
    const dg__evaluated *bone = call->evaluated;
    const dg__rest_bone *rest = dg__bone_rest(bone);
    dg_matrix unscaled = *placement_of(bone, is_posed).matrix;
    dg_vec3 scale = dg__matrix_scale(&unscaled), shrink = dg__inverse_scale(scale);
    dg__scale_axes(&unscaled, shrink);
    dg_matrix inverse = dg__matrix_inverse(&unscaled);
    dg__bone_curve curve = {.segments = (uint32_t)rest->bendy.segments,
                            .length = rest->length * scale.y,
                            .bend = *bend,
                            .scale = scale,
                            .shrink = shrink,
                            .matrix = placement_of(bone, is_posed).matrix};
    for (int end = DG__START; end <= DG__END; end++) {
        struct dg__bend_end *own = &curve.bend.ends[end];
        own->curve_x *= scale.x;
        own->curve_z *= scale.z;
        follow_handle(bone, end, is_posed, &inverse, &curve);
    }
    if (DG__PICK_KERNEL(call->eval->avx2, dg__cut_bone_curve)(&curve, joints))
        return true;
    for (uint32_t i = 0; i <= curve.segments; i++) {
        if (dg__all_finite((const float *)&joints->placed[i], sizeof(dg_matrix) / sizeof(float)))
            continue;
        joints->frames[i] = dg__identity;
        joints->frames[i].rows[1][3] = rest->length * (float)i / (float)curve.segments;
        joints->placed[i] = dg__matrix_multiply(curve.matrix, &joints->frames[i]);
    }
    return false;
}

/* Says whether that changed anything. */
static bool update_rest(const dg_call *call, dg__bendy_bone *bendy)
{
    const dg__bendy_options *options = &dg__bone_rest(call->evaluated)->bendy;
    dg__curve_joints joints;
    dg__bend bend = bendy->resting;
    bool changed = false;
    for (int end = DG__START; end <= DG__END && options->use_scale_easing; end++)
        scale_handle(&bend.ends[end], bend.ends[end].scale[1]);
    (void)place_joints(call, false, &bend, &joints);
    for (int32_t i = 0; i <= options->segments; i++) {
        dg_matrix inverse = dg__matrix_inverse(&joints.placed[i]);
        changed |= dg__store(&bendy->joints[i].inverse, &inverse, sizeof inverse);
    }
    bendy->is_rest_known = true;
    return changed;
}

dg_status dg__bendy_update(dg_call *call, bool *has_changed)
{
    const dg__evaluated *bone = call->evaluated;
    const dg__rest_bone *rest = dg__bone_rest(bone);
    dg__bendy_bone *bendy = dg__bone_state_of(bone)->bendy;
    dg__bend bend = *resting_bend(call->eval, bone);
    bool changed = false;
    if (rest->bendy.use_endroll_as_inroll && bendy->handles[DG__START] != NULL)
        bend.ends[DG__START].roll += resting_bend(call->eval, bendy->handles[DG__START])->ends[DG__END].roll;
    if (dg__store(&bendy->resting, &bend, sizeof bend) || !bendy->is_rest_known)
        changed = update_rest(call, bendy);

    dg__curve_joints joints;
    add_pose(bone, &bend);
    if (!place_joints(call, true, &bend, &joints))
        dg__call_report(call, "some of its segments are not finite, so they do not bend");
    else if (rest->lacks_handle)
        dg__call_report(call, "its armature has no bone of the name in its bbone_custom_handle_start or _end");
    for (int32_t i = 0; i <= rest->bendy.segments; i++) {
        dg__bendy_joint *joint = &bendy->joints[i];
        /* Once one differs, the others are only written, which need not wait for memory. */
        changed = changed || dg__rows_differ(dg__rows_load(&joints.placed[i]), &joint->posed) ||
                  dg__rows_differ(dg__rows_load(&joints.frames[i]), &joint->frame);
        joint->frame = joints.frames[i];
        joint->posed = joints.placed[i];
    }
    *has_changed = changed;
    return DG_OK;
}
