/* What each family adds to a new scene. Every one is in a file of its family's folder. */
#ifndef DG_BUILTIN_H
#define DG_BUILTIN_H

#include <depsgraph/scene.h>

dg_status dg__add_constraints(dg_scene *scene);
dg_status dg__add_modifier_list(dg_scene *scene);
dg_status dg__add_deformers(dg_scene *scene);
dg_status dg__add_generators(dg_scene *scene);
dg_status dg__add_armatures(dg_scene *scene);
dg_status dg__add_skinning(dg_scene *scene);
dg_status dg__add_instancing(dg_scene *scene);
dg_status dg__add_node_trees(dg_scene *scene);
dg_status dg__add_curves(dg_scene *scene);
dg_status dg__add_clips(dg_scene *scene);
dg_status dg__add_placeholders(dg_scene *scene);

#endif
