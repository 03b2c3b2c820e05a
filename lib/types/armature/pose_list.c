/* The list "pose.bones": one for each bone, in the armature's order. Each refers to its bone, and goes when it does. */
#include "types/armature/armature.h"
#include "types/armature/rig.h"

const dg__list dg__pose_bones_list = {.info = {"pose.bones", "pose.bones", NULL, DG_LIST_NAMED | DG_LIST_MANAGED},
                                      .owner = &dg__object_class,
                                      .items = &dg__pose_bone_class};

static uint32_t bone_of(const dg_scene *scene, uint32_t pose_bone)
{
    return ((const dg__pose_bone_settings *)dg__settings_of(scene, pose_bone))->bone.index;
}

/* Makes the pose bone first, if `*pose_bone` is 0. */
static dg_status pair(dg_scene *scene, uint32_t object, uint32_t bone, uint32_t *pose_bone)
{
    if (*pose_bone == 0)
        DG__TRY(dg__item_create(scene, object, &dg__pose_bones_list, NULL, dg__entry_of(scene, bone)->name, pose_bone));
    dg__pose_bone_settings *draft = dg__item_draft(scene, *pose_bone);
    if (draft != NULL)
        draft->bone = dg__handle_of(scene, bone);
    return dg__item_write(scene, *pose_bone, draft);
}

dg_status dg__poses_add_bone(dg_scene *scene, uint32_t bone)
{
    /* Pairing may move the relations, but leaves those to the armature as they are. */
    for (const dg__relation *relation = dg__relations_to(&scene->references, dg__entry_of(scene, bone)->owner);
         relation != NULL;) {
        uint32_t holder = relation->holder, next = relation->next_of_target, pose_bone = 0;
        if (dg__entry_of(scene, holder)->object != 0)
            DG__TRY(pair(scene, holder, bone, &pose_bone));
        relation = dg__relation_at(&scene->references, next);
    }
    return DG_OK;
}

static dg_status follow_place(dg_scene *scene, uint32_t bone, uint32_t pose_bone)
{
    dg__directory *directory = scene->directory;
    uint32_t object = dg__entry_of(scene, pose_bone)->owner;
    uint32_t to = dg__children_before(directory, dg__entry_of(scene, bone)->owner, &dg__bones_list, bone);
    uint32_t from = dg__children_before(directory, object, &dg__pose_bones_list, pose_bone);
    if (to == from)
        return DG_OK;
    return dg__store_move(scene, pose_bone,
                          to == 0 ? 0 : dg__child_at(directory, object, &dg__pose_bones_list, to - (to < from)));
}

dg_status dg__poses_follow_bone(dg_scene *scene, uint32_t bone)
{
    DG__EACH_RELATION (relation, &scene->references, bone) {
        if (dg__entry_of(scene, relation->holder)->list != &dg__pose_bones_list)
            continue;
        DG__TRY(dg__item_rename(scene, relation->holder, dg__entry_of(scene, bone)->name));
        DG__TRY(follow_place(scene, bone, relation->holder));
    }
    return DG_OK;
}

static dg_status pair_all(dg_scene *scene, uint32_t object, uint32_t armature)
{
    uint32_t previous = 0;
    DG__EACH_CHILD (bone, scene, armature, &dg__bones_list) {
        uint32_t pose_bone = dg__item_find(scene, object, &dg__pose_bones_list, dg__entry_of(scene, bone)->name);
        DG__TRY(pair(scene, object, bone, &pose_bone));
        if (previous != 0)
            DG__TRY(dg__store_move(scene, pose_bone, previous));
        previous = pose_bone;
    }
    return DG_OK;
}

dg_status dg__pose_follow_data(dg_scene *scene, uint32_t object, const void *before)
{
    dg_item data = ((const dg__object_settings *)dg__settings_of(scene, object))->data;
    if (dg__same_item(data, ((const dg__object_settings *)before)->data))
        return DG_OK;
    if (dg__list_of(scene, data) == &dg__armatures_list)
        DG__TRY(pair_all(scene, object, data.index));
    uint32_t next = dg__child_from(scene, dg__entry_of(scene, object)->first_child, &dg__pose_bones_list);
    while (next != 0) {
        uint32_t pose_bone = next;
        next = dg__child_from(scene, dg__entry_of(scene, pose_bone)->next, &dg__pose_bones_list);
        if (dg__entry_of(scene, bone_of(scene, pose_bone))->owner != data.index)
            DG__TRY(dg__item_destroy(scene, pose_bone));
    }
    return DG_OK;
}
