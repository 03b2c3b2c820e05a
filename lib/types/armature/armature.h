/* Armatures and pose bones on the editing side. */
#ifndef DG_TYPES_ARMATURE_ARMATURE_H
#define DG_TYPES_ARMATURE_ARMATURE_H

#include "scene/objects.h"

/* armature.c */
extern const dg__list dg__armatures_list, dg__bones_list;

/* bone_mentions.c */
/* The `touched` hook of bones. */
void dg__update_mentions(dg_scene *scene, uint32_t bone, const void *before, const void *after);
/* Gives a bone, or 0, whose text at `*offset` of its settings is `name`, a buffer, as its parent or a handle. */
dg_status dg__find_mention(dg_scene *scene, uint32_t armature, const char *name, uint32_t *bone, uint32_t *offset);

/* pose_list.c: keeps every object's pose bones in step with the bones of its armature. */
extern const dg__list dg__pose_bones_list;
dg_status dg__poses_add_bone(dg_scene *scene, uint32_t bone);
/* Gives its pose bones the bone's name and place. */
dg_status dg__poses_follow_bone(dg_scene *scene, uint32_t bone);
dg_status dg__pose_follow_data(dg_scene *scene, uint32_t object, const void *before);

/* Called while a scene is made. */
dg_status dg__add_armatures(dg_scene *scene);
dg_status dg__add_spline_ik(dg_scene *scene);
dg_status dg__add_armature_constraint(dg_scene *scene);

#endif
