#include "pose/joints.h"

dg__joint dg__joint_of(const dg__eval *eval, const dg__evaluated *item)
{
    for (; item != NULL && item->index != DG__ROOT; item = dg__evaluated_owner(eval, item)) {
        if (item->entry.object != 0)
            return (dg__joint){item->entry.object, NULL};
        if (dg__evaluated_class(item)->can_be_posed)
            return (dg__joint){dg__evaluated_owner(eval, item)->entry.object, dg__evaluated_at(eval, item->index)};
    }
    return (dg__joint){0};
}

/* The settings of an object that is parented to a bone, or NULL. */
static const dg__object_settings *bone_parenting(const dg__eval *eval, uint32_t object)
{
    const dg__evaluated *evaluated = dg__evaluated_of_object(eval, object);
    const dg__object_settings *settings = evaluated != NULL ? evaluated->settings : NULL;
    return settings != NULL && settings->parent_type == DG__PARENT_BONE ? settings : NULL;
}

dg__joint dg__joint_parent(dg__eval *eval, dg__joint joint)
{
    if (joint.bone != NULL)
        return (dg__joint){joint.object, dg__bone_hooks_of(joint.bone)->parent(joint.bone)};
    const dg__object_settings *settings = bone_parenting(eval, joint.object);
    uint32_t parent = dg__parent_of(eval, joint.object);
    if (settings == NULL)
        return (dg__joint){parent, NULL};
    return (dg__joint){parent,
                       dg__object_find_bone(eval, dg__evaluated_of_object(eval, parent), settings->parent_bone)};
}

void dg__watch_joint(dg_reads *reads, dg__joint joint)
{
    dg__eval *eval = reads->eval;
    if (joint.bone != NULL) {
        dg__bone_hooks_of(joint.bone)->reads_rest(reads, joint.bone);
        dg__reads_check(reads, dg__watch(eval, reads->evaluated, joint.bone));
        return;
    }
    dg__reads_check(reads, dg__watch_object(eval, reads->evaluated, joint.object, 0));
    if (bone_parenting(eval, joint.object) != NULL)
        dg__reads_check(
            reads, dg__watch(eval, reads->evaluated, dg__evaluated_of_object(eval, dg__parent_of(eval, joint.object))));
}
