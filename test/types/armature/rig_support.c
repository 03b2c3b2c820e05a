#include "rig_support.h"

dg_bone_pose bone_named(const stage *s, const char *name)
{
    dg_bone_pose bone = {.size = sizeof bone};
    for (uint32_t i = 0; bone.name == NULL || strcmp(bone.name, name) != 0; i++)
        OK(dg_snapshot_get_bone(s->snapshot, object_named(s, "Rig"), i, &bone));
    return bone;
}

dg_vec3 head_of(const stage *s, const char *name)
{
    dg_bone_pose bone = bone_named(s, name);
    return (dg_vec3){bone.matrix[12], bone.matrix[13], bone.matrix[14]};
}

dg_vec3 tail_of(const stage *s, const char *name)
{
    return bone_named(s, name).tail;
}
