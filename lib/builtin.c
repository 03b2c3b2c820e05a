/* A scene with the built-in types. */

#include "editor/editing.h"
#include "scene/objects.h"
#include "snapshot/publisher.h"
#include "types/animation/clips.h"
#include "types/animation/curves.h"
#include "types/animation/nla.h"
#include "types/armature/armature.h"
#include "types/character/character.h"
#include "types/constraints/action.h"
#include "types/constraints/constraint.h"
#include "types/instances/collections.h"
#include "types/modifiers/lattice.h"
#include "types/modifiers/modifier.h"
#include "types/nodes/tree.h"
#include "types/shading/object_data.h"
#include "types/shading/shading.h"

static dg_status (*const additions[])(dg_scene *scene) = {
    dg__publisher_create,   dg__add_constraints,
    dg__add_modifier_list,  dg__add_deformers,
    dg__add_generators,     dg__add_armatures,
    dg__add_skinning,       dg__add_instancing,
    dg__add_node_trees,     dg__add_curves,
    dg__add_clips,          dg__add_action_constraint,
    dg__add_placeholders,   dg__add_instance_modifier,
    dg__add_shading,        dg__add_cameras_and_lights,
    dg__add_curve_objects,  dg__add_lattices,
    dg__add_curve_modifier, dg__add_spline_ik,
    dg__add_solvers,        dg__add_nla, /* last, since every sort of data-block gets its list */
};

dg_status dg_scene_create(const dg_scene_options *options, dg_scene **scene)
{
    dg_scene *made;
    if (scene == NULL)
        return DG_EINVAL;
    DG__TRY(dg__scene_create(options, &made));
    for (uint32_t i = 0; i < DG__LENGTH(additions); i++) {
        dg_status status = additions[i](made);
        if (status != DG_OK) {
            dg__heap_abandon(made->heap);
            dg_scene_destroy(made);
            return status;
        }
    }
    *scene = made;
    return DG_OK;
}
