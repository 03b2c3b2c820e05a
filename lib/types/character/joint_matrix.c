/* Reads a joint's world matrix on the editing thread. */
#include "scene/objects.h"
#include "types/animation/joint_names.h"
#include "types/armature/rig.h"

#include <depsgraph/character.h>

dg_status dg_object_joint_matrix(dg_scene *scene, dg_object character, const char *joint, float column_major[16])
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__REQUIRE(scene, joint);
    DG__REQUIRE(scene, column_major);
    DG__TRY(dg__check_object(scene, character));
    DG__TRY(dg__scene_catch_up(scene));
    dg__eval *eval = scene->eval;
    const dg__evaluated *copy = dg__evaluated_of_object(eval, character.index);
    dg__joint found = dg__joint_of(eval, copy != NULL ? dg__find_joint(eval, NULL, copy, joint) : NULL);
    if (found.object == 0)
        return DG__FAIL(scene, DG_ENOTFOUND, dg_object_item(character), NULL,
                        "has no role or bone '%s' that is a joint", joint);
    /* These sleep unless something that is shown reads them. */
    DG__TRY(dg__explain(scene, dg__eval_run(eval, eval->object_nodes[found.object])));
    if (found.bone != NULL)
        DG__TRY(dg__explain(scene, dg__eval_run(eval, found.bone->node)));
    const dg_matrix *world = dg__world_of(eval, found.object);
    dg_matrix matrix =
        found.bone != NULL ? dg__matrix_multiply(world, &dg__bone_state_of(found.bone)->place.matrix) : *world;
    dg__matrix_to_column_major(&matrix, column_major);
    return DG_OK;
}
