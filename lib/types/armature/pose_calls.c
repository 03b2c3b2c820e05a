/* The public calls on pose bones, which a game may make thousands of times a frame. */
#include "types/armature/armature.h"

#include <depsgraph/armature.h>

dg_item dg_pose_bone_item(dg_pose_bone bone)
{
    return (dg_item){bone.index, bone.serial};
}

dg_pose_bone dg_item_pose_bone(dg_item item)
{
    return (dg_pose_bone){item.index, item.serial};
}

dg_status dg_object_find_pose_bone(dg_scene *scene, dg_object object, const char *name, dg_pose_bone *bone)
{
    dg_item item;
    DG__REQUIRE(scene, bone);
    DG__TRY(dg__check_object(scene, object));
    DG__TRY(dg_item_find(scene, dg_object_item(object), "pose.bones", name, &item));
    *bone = dg_item_pose_bone(item);
    return DG_OK;
}

/* One property's new floats. */
typedef struct change {
    const char *name;
    size_t offset, count;
    float values[4];
} change;

DG__INLINE dg_status set(dg_scene *scene, dg_pose_bone bone, const change *c)
{
    dg_item item = {bone.index, bone.serial};
    DG__TRY(dg__check_item_in(scene, item, &dg__pose_bones_list));
    if (!dg__all_finite(c->values, c->count))
        return DG__FAIL(scene, DG_EINVAL, item, c->name, "NaN and infinity are not allowed");
    const dg__transform *held = dg__settings_of(scene, bone.index);
    bool is_rotation = c->offset == offsetof(dg__transform, rotation_quaternion);
    bool keeps_mode = !is_rotation || held->rotation_mode == DG__QUATERNION;
    if (keeps_mode && dg__same_bits((const char *)held + c->offset, c->values, c->count * sizeof(float)))
        return DG_OK;
    if (keeps_mode && dg__can_update_floats(scene))
        return dg__item_update_floats(scene, bone.index, (uint32_t)c->offset, c->values, (uint32_t)c->count);
    dg__transform *draft = dg__item_draft(scene, bone.index);
    if (draft == NULL)
        return dg__explain(scene, DG_ENOMEM);
    memcpy((char *)draft + c->offset, c->values, c->count * sizeof(float));
    if (is_rotation)
        draft->rotation_mode = DG__QUATERNION;
    uint32_t mark = dg__begin(scene);
    return dg__end(scene, mark, dg__store_draft(scene, bone.index, draft));
}

#define CHANGE(member, count, ...) (&(change){#member, offsetof(dg__transform, member), count, {__VA_ARGS__}})

dg_status dg_pose_bone_set_location(dg_scene *scene, dg_pose_bone bone, dg_vec3 location)
{
    return set(scene, bone, CHANGE(location, 3, location.x, location.y, location.z));
}

dg_status dg_pose_bone_set_rotation(dg_scene *scene, dg_pose_bone bone, dg_quat rotation)
{
    return set(scene, bone, CHANGE(rotation_quaternion, 4, rotation.w, rotation.x, rotation.y, rotation.z));
}

dg_status dg_pose_bone_set_scale(dg_scene *scene, dg_pose_bone bone, dg_vec3 scale)
{
    return set(scene, bone, CHANGE(scale, 3, scale.x, scale.y, scale.z));
}
