#include "types/character/clip_pose.h"

#include "scene/objects.h"
#include "types/animation/joint_names.h"
#include "types/armature/rig.h"
#include "types/character/joint_frame.h"

static const dg_quat no_turn = {0, 0, 0, 1};

/* Where the table has the joint, or would have it. */
static uint32_t *entry_of(const dg__clip_pose *pose, dg__joint joint)
{
    const uint32_t key[] = {joint.object, joint.bone != NULL ? joint.bone->index : 0};
    uint32_t mask = DG__BUFFER_COUNT(pose->table) - 1, at = dg__hash_words(key, sizeof key, 0) & mask;
    while (pose->table[at] != 0 && !dg__same_joint(pose->joints[pose->table[at]].joint, joint))
        at = (at + 1) & mask;
    return &pose->table[at];
}

static uint32_t place_of(const dg__clip_pose *pose, dg__joint joint)
{
    return pose->table != NULL ? *entry_of(pose, joint) : 0;
}

uint32_t dg__pose_find(const dg__clip_pose *pose, const dg__evaluated *item)
{
    return place_of(pose, dg__joint_of(pose->scene->eval, item));
}

static dg_status reserve(dg__clip_pose *pose, uint32_t count)
{
    dg__heap *heap = pose->scene->heap;
    DG__TRY(DG__BUFFER_RESERVE(heap, pose->joints, count));
    size_t size = 16;
    while (size < 2 * (size_t)count)
        size *= 2;
    if (size <= DG__BUFFER_COUNT(pose->table))
        return DG_OK;
    DG__TRY(dg__buffer_replace(heap, &pose->table, NULL, size * sizeof *pose->table));
    for (uint32_t place = 1; place < pose->count; place++)
        *entry_of(pose, pose->joints[place].joint) = place;
    return DG_OK;
}

static void read_bone(const dg__clip_pose *pose, dg__posed_joint *joint)
{
    const dg__posed_joint *parent = &pose->joints[joint->parent];
    const dg__transform *written = dg__settings_of(pose->scene, joint->joint.bone->index);
    joint->settings.transform =
        pose->is_at_rest ? (dg__transform)DG__TRANSFORM_DEFAULTS(written->rotation_mode) : *written;
    joint->bone = dg__bone_rest(joint->joint.bone);
    joint->armature = parent->bone != NULL ? parent->armature : joint->parent;
    joint->offset =
        dg__quat_of_matrix(joint->bone->options.use_inherit_rotation ? &joint->bone->offset : &joint->bone->matrix);
}

/* From the editing side, since a plain object has no evaluated copy. */
static void read_object(const dg__clip_pose *pose, dg__posed_joint *joint)
{
    const dg__rest_bone *holder = pose->joints[joint->parent].bone;
    const dg__object_settings *settings = &joint->settings;
    joint->settings = dg__object_load(pose->scene, joint->joint.object);
    if (!settings->world_space && (joint->parent != 0 || settings->keep_parent_inverse))
        joint->parent_inverse = settings->matrix_parent_inverse;
    joint->offset = dg__quat_of_matrix(&joint->parent_inverse);
    if (holder != NULL && holder->use_relative_parent)
        joint->offset = dg__quat_multiply(dg__quat_of_matrix(&holder->inverse), joint->offset);
}

static void read_joint(const dg__clip_pose *pose, dg__posed_joint *joint)
{
    joint->settings = dg__object_defaults;
    joint->parent_inverse = dg__identity;
    if (joint->joint.bone != NULL)
        read_bone(pose, joint);
    else
        read_object(pose, joint);
    dg_matrix signs = dg__identity;
    for (int i = 0; i < 3; i++)
        signs.rows[i][i] = joint->settings.transform.scale[i] * joint->settings.delta_scale[i] < 0 ? -1 : 1;
    joint->mirror = dg__quat_of_matrix(&signs);
}

static dg_status add_with_ancestors(dg__clip_pose *pose, dg__joint joint, uint32_t *place)
{
    dg__eval *eval = pose->scene->eval;
    uint32_t first = DG__MAX(pose->count, 1U), end = first, parent = 0;
    for (dg__joint each = joint; each.object != 0 && (parent = place_of(pose, each)) == 0;
         each = dg__joint_parent(eval, each))
        end++;
    DG__TRY(reserve(pose, end));
    if (pose->count == 0)
        pose->joints[0] = (dg__posed_joint){0};
    for (uint32_t at = end; at-- > first; joint = dg__joint_parent(eval, joint))
        pose->joints[at] = (dg__posed_joint){.joint = joint};
    for (uint32_t at = first; at < end; parent = at++) {
        pose->joints[at].parent = parent;
        read_joint(pose, &pose->joints[at]);
        *entry_of(pose, pose->joints[at].joint) = at;
    }
    pose->count = end;
    *place = parent;
    return DG_OK;
}

static dg_status add_character(dg__clip_pose *pose)
{
    return add_with_ancestors(pose, (dg__joint){pose->object.index, NULL}, &pose->character);
}

static dg_status add_joint(dg__clip_pose *pose, const dg__evaluated *item, const char *name, const char *role,
                           uint32_t *place)
{
    DG__TRY(add_with_ancestors(pose, dg__joint_of(pose->scene->eval, item), place));
    dg__posed_joint *joint = &pose->joints[*place];
    if (joint->name == NULL) {
        joint->name = name;
        joint->role = role;
    }
    return DG_OK;
}

static const dg__evaluated *object_in_role(const dg__eval *eval, const dg__evaluated *role)
{
    const dg__evaluated *target = dg__role_target(eval, role);
    return target != NULL && target->entry.object != 0 ? target : NULL;
}

dg_status dg__pose_add_named(dg__clip_pose *pose, const char *name, uint32_t *place)
{
    dg__eval *eval = pose->scene->eval;
    const dg__evaluated *character = dg__evaluated_of_object(eval, pose->object.index);
    const dg__evaluated *item = character != NULL ? dg__find_joint(eval, NULL, character, name) : NULL;
    if (item == NULL || dg__joint_of(eval, item).object == 0)
        return DG__FAIL(pose->scene, DG_ENOTFOUND, dg_object_item(pose->object), NULL, "has no joint '%s'", name);
    const char *role = item->entry.object != 0 ? name : NULL;
    if (role == NULL && item->entry.owner != character->index)
        DG__EACH_EVALUATED (each, eval, character, &dg__roles_list)
            if (role == NULL && object_in_role(eval, each) == dg__evaluated_owner(eval, item))
                role = each->entry.name;
    DG__TRY(add_character(pose));
    return add_joint(pose, item, name, role, place);
}

static dg_status add_bones(dg__clip_pose *pose, const dg__evaluated *object, const char *role)
{
    const dg__rig *rig = dg__rig_of(object);
    uint32_t place;
    for (uint32_t i = 0; rig != NULL && i < DG__BUFFER_COUNT(rig->skeleton); i++)
        if (rig->skeleton[i].name != NULL)
            DG__TRY(add_joint(pose, rig->bones[i], rig->skeleton[i].name, role, &place));
    return DG_OK;
}

dg_status dg__pose_add_all(dg__clip_pose *pose)
{
    const dg__eval *eval = pose->scene->eval;
    const dg__evaluated *character = dg__evaluated_of_object(eval, pose->object.index);
    DG__TRY(add_character(pose));
    if (character == NULL)
        return DG_OK;
    DG__TRY(add_bones(pose, character, NULL));
    DG__EACH_EVALUATED (role, eval, character, &dg__roles_list) {
        const dg__evaluated *object = object_in_role(eval, role);
        uint32_t place;
        if (object == NULL)
            continue;
        DG__TRY(add_joint(pose, object, role->entry.name, role->entry.name, &place));
        DG__TRY(add_bones(pose, object, role->entry.name));
    }
    return DG_OK;
}

float *dg__joint_part(const dg__posed_joint *joint, uint32_t part)
{
    const dg__object_settings *s = &joint->settings;
    int32_t mode = s->transform.rotation_mode;
    const float *delta_rotation = mode == DG__QUATERNION  ? s->delta_rotation_quaternion
                                  : mode < DG__QUATERNION ? s->delta_rotation_euler
                                                          : NULL;
    const float *parts[] = {s->transform.location, dg__transform_rotation(&s->transform),
                            s->transform.scale,    s->delta_location,
                            delta_rotation,        s->delta_scale};
    return (float *)parts[part];
}

static dg__posed_track classify(const dg__clip_pose *pose, const dg__evaluated *track, const dg__track_target *target)
{
    dg__posed_track posed = {track, *target, dg__pose_find(pose, target->evaluated), 2 * DG__PARTS, false};
    const dg__posed_joint *joint = &pose->joints[posed.joint];
    if (posed.joint == 0 || target->evaluated != dg__joint_copy(pose->scene->eval, joint->joint))
        return posed;
    size_t offset = target->property->offset;
    posed.is_transform = offset < sizeof(dg__transform) ||
                         (joint->bone == NULL && offset >= offsetof(dg__object_settings, delta_location) &&
                          offset <= offsetof(dg__object_settings, delta_scale));
    for (uint32_t part = dg__joint_is_connected(joint) ? DG__ROTATION_PART : 0;
         posed.is_transform && part < 2 * DG__PARTS; part++)
        if ((const char *)dg__joint_part(joint, part) == (const char *)&joint->settings + offset)
            posed.part = part;
    return posed;
}

static dg_status bind_run(dg__clip_pose *pose, const dg__track_run *run, const dg__posed_track *first)
{
    if (first == NULL || first->part == 2 * DG__PARTS)
        return DG_OK;
    dg__posed_joint *joint = &pose->joints[first->joint];
    joint->tracked |= 1U << first->part % DG__PARTS;
    DG__TRY(dg__sampler_add(&pose->sampler, run, dg__joint_part(joint, first->part), &joint->slots[first->part]));
    bool moves = pose->sampler.tracks[pose->sampler.track_count - 1].keys->count > 1;
    for (uint32_t i = 0; run->target.shape != NULL && i < run->target.width; i++)
        moves |= !dg__curve_shape_is_plain(first[i].target.shape) || !first[i].target.shape->spline->is_flat;
    joint->moving |= (uint32_t)moves << first->part % DG__PARTS;
    return DG_OK;
}

dg_status dg__pose_bind(dg__clip_pose *pose, dg_clip clip)
{
    dg__eval *eval = pose->scene->eval;
    const dg__evaluated *copy = dg__evaluated_at(eval, clip.index);
    dg__track_resolver resolver = {eval, dg__evaluated_of_object(eval, pose->object.index), NULL};
    DG__TRY(dg__sampler_open(&pose->sampler, eval, copy));
    pose->tracks =
        dg__buffer_new(eval->heap, dg__count_children(eval, copy, dg__tracks_list.items) * sizeof *pose->tracks);
    if (pose->tracks == NULL)
        return DG_ENOMEM;
    dg__track_run run = {0};
    const dg__posed_track *first = NULL;
    DG__EACH_EVALUATED (track, eval, copy, &dg__tracks_list) {
        dg__track_target target;
        DG__TRY(dg__find_track_target(&resolver, track, &target));
        pose->tracks[pose->track_count++] = classify(pose, track, &target);
        if (dg__track_run_extend(&run, track, &target))
            continue;
        DG__TRY(bind_run(pose, &run, first));
        run = (dg__track_run){{track}, target};
        first = &pose->tracks[pose->track_count - 1];
    }
    DG__TRY(bind_run(pose, &run, first));
    return dg__sampler_plan(&pose->sampler);
}

void dg__pose_close(dg__clip_pose *pose)
{
    dg__sampler_close(&pose->sampler);
    dg__buffer_release(pose->joints);
    dg__buffer_release(pose->table);
    dg__buffer_release(pose->tracks);
}

static dg__joint_frame frame_of(const dg__clip_pose *pose, const dg__posed_joint *joint)
{
    const dg__posed_joint *parent = &pose->joints[joint->parent];
    return (dg__joint_frame){joint->bone, parent->bone, &parent->model, &pose->joints[joint->armature].model};
}

/* In the character's space: the rotation that the joint's own follows. */
static dg_quat rotation_before(const dg__clip_pose *pose, const dg__posed_joint *joint)
{
    bool inherits = joint->bone == NULL || joint->bone->options.use_inherit_rotation;
    dg_quat axes = dg__quat_multiply(pose->joints[inherits ? joint->parent : joint->armature].rotation, joint->offset);
    const dg__object_settings *settings = &joint->settings;
    if (settings->world_space)
        return axes;
    return dg__quat_multiply(axes, dg__object_add_delta_rotation(settings, settings->transform.rotation_mode, no_turn));
}

void dg__pose_place(const dg__clip_pose *pose, dg__posed_joint *joint)
{
    dg__joint_frame frame = frame_of(pose, joint);
    dg_matrix basis = dg__settings_basis(&joint->settings), local = dg__matrix_multiply(&joint->parent_inverse, &basis);
    dg_quat own = dg__quat_of_mode(dg__joint_part(joint, DG__ROTATION_PART), joint->settings.transform.rotation_mode);
    joint->model = dg__joint_to_model(&frame, &local);
    joint->rotation =
        dg__quat_normalize(dg__quat_multiply(rotation_before(pose, joint), dg__quat_multiply(own, joint->mirror)));
}

void dg__pose_place_all(dg__clip_pose *pose)
{
    dg__posed_joint *joints = pose->joints, *character = &joints[pose->character];
    joints[0].model = dg__identity;
    joints[0].rotation = no_turn;
    for (dg__posed_joint *joint = joints + 1; joint <= character; joint++)
        dg__pose_place(pose, joint);
    /* A role may be filled from outside the character, so the world and the ancestors are taken to its space too. */
    dg_matrix inverse = dg__matrix_inverse(&character->model);
    for (dg__posed_joint *joint = joints; joint < character; joint++) {
        joint->model = dg__matrix_multiply(&inverse, &joint->model);
        joint->rotation = dg__quat_multiply(dg__quat_conjugate(character->rotation), joint->rotation);
    }
    character->model = dg__identity;
    character->rotation = no_turn;
    for (dg__posed_joint *joint = character + 1; joint < joints + pose->count; joint++)
        dg__pose_place(pose, joint);
}

void dg__pose_sample(dg__clip_pose *pose, dg__playhead playhead)
{
    dg__sampler_run(&pose->sampler, playhead);
    dg__pose_place_all(pose);
}

dg_vec3 dg__pose_location_for(const dg__clip_pose *pose, const dg__posed_joint *joint, dg_vec3 point)
{
    dg__joint_frame frame = frame_of(pose, joint);
    dg_matrix model = dg__identity, inverse = dg__matrix_inverse(&joint->parent_inverse);
    dg__set_column(&model, 3, point);
    dg_matrix local = dg__joint_to_local(&frame, &model);
    dg_vec3 location = dg__transform_point(&inverse, dg__column(&local, 3));
    return joint->settings.world_space ? location : dg__subtract(location, dg__vec3(joint->settings.delta_location));
}

dg_quat dg__pose_rotation_for(const dg__clip_pose *pose, const dg__posed_joint *joint, dg_quat rotation)
{
    dg_quat own = dg__quat_multiply(dg__quat_conjugate(rotation_before(pose, joint)), rotation);
    return dg__quat_normalize(dg__quat_multiply(own, dg__quat_conjugate(joint->mirror)));
}

float dg__pose_size(const dg__clip_pose *pose)
{
    float size = 0;
    for (uint32_t place = pose->character + 1; place < pose->count; place++)
        size = DG__MAX(size, dg__length(dg__joint_point(&pose->joints[place])));
    return size > 0 ? size : 1;
}
