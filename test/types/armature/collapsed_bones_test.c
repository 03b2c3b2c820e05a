/* Bones that are scaled to zero, under the ARMATURE modifier and constraint that preserve volume. */
#include "support.h"

#include <math.h>

/* The mesh and the empty are half on Hand, a child of Arm, and half on Still. */
static const char limb[] =
    "`meshes`: [{`name`: `M`, `positions`: [[2,0.5,0.25]],"
    " `vertex_groups`: [{`name`: `Hand`, `weights`: [0.5]}, {`name`: `Still`, `weights`: [0.5]}]}],"
    "`armatures`: [{`name`: `A`, `bones`: [{`name`: `Root`, `tail`: [0,1,0]}, {`name`: `Still`, `tail`: [0,1,0]},"
    " {`name`: `Arm`, `parent`: `Root`, `tail`: [0,1,0]}, {`name`: `Hand`, `parent`: `Arm`, `tail`: [0,1,0]}]}],"
    "`objects`: [{`name`: `Rig`, `data`: `A`}, {`name`: `Body`, `data`: `M`, `modifiers`: ["
    "  {`name`: `A`, `type`: `ARMATURE`, `object`: `Rig`, `use_deform_preserve_volume`: true}]},"
    " {`name`: `Empty`, `location`: [2,0.5,0.25], `constraints`: [{`name`: `A`, `type`: `ARMATURE`,"
    "  `use_deform_preserve_volume`: true,"
    "  `targets`: [{`target`: `Rig`, `subtarget`: `Hand`}, {`target`: `Rig`, `subtarget`: `Still`}]}]}]";

/* Where the vertex is, and the empty too. */
static dg_vec3 outcome(const stage *s)
{
    dg_vec3 vertex = mesh_of(s, object_named(s, "Body")).positions[0];
    AT(place_of(s, object_named(s, "Empty")), vertex.x, vertex.y, vertex.z);
    return vertex;
}

/* `axes` has a bit for each axis that gets `scale`. */
static dg_vec3 with_scale(stage *s, const char *bone, int axes, float scale)
{
    dg_pose_bone found;
    OK(dg_object_find_pose_bone(s->scene, object_named(s, "Rig"), bone, &found));
    OK(dg_pose_bone_set_scale(s->scene, found,
                              (dg_vec3){axes & 1 ? scale : 1, axes & 2 ? scale : 1, axes & 4 ? scale : 1}));
    step(s);
    return outcome(s);
}

static void expect_no_jump_at_zero(stage *s, const char *bone, int axes)
{
    dg_vec3 tiny = with_scale(s, bone, axes, 1e-4F), zero = with_scale(s, bone, axes, 0);
    cr_assert(fabsf(tiny.x - zero.x) + fabsf(tiny.y - zero.y) + fabsf(tiny.z - zero.z) < 2e-3F, "%s, axes %d", bone,
              axes);
    (void)with_scale(s, bone, 0, 1);
}

/* Blender 3.4 gives these too. */
Test(collapsed_bones, draw_a_vertex_straight_in)
{
    static const char *const bones[] = {"Hand", "Arm"};
    stage s = open_stage(limb, NULL);
    for (size_t i = 0; i < LENGTH(bones); i++)
        for (int axes = 7; axes >= 0; axes--)
            AT(with_scale(&s, bones[i], axes, 0), axes & 1 ? 1 : 2, axes & 2 ? 0.25F : 0.5F, axes & 4 ? 0.125F : 0.25F);
    close_stage(&s);
}

Test(collapsed_bones, deform_as_at_a_tiny_scale_however_they_rest_and_their_ancestors_turn)
{
    stage s = open_stage(limb, NULL);
    edit(&s, "{`set`: `armatures['A'].bones['Hand'].tail`, `to`: [0.3,-0.5,0.8]},"
             "{`set`: `armatures['A'].bones['Hand'].roll`, `to`: 0.7},"
             "{`set`: `objects['Rig'].pose.bones['Root'].rotation_quaternion`, `to`: [1,0.3,-0.4,0.5]}");
    for (int segments = 1; segments <= 4; segments += 3) {
        OK(dg_item_set_int(s.scene, SCENE, "armatures['A'].bones['Hand'].bbone_segments", segments));
        for (int axes = 1; axes <= 7; axes++)
            expect_no_jump_at_zero(&s, "Hand", axes);
        expect_no_jump_at_zero(&s, "Arm", 7);
    }
    close_stage(&s);
}

Test(collapsed_bones, keep_their_own_rotation_with_one_axis_at_zero)
{
    stage s = open_stage(limb, NULL);
    edit(&s, "{`set`: `objects['Rig'].pose.bones['Hand'].rotation_quaternion`, `to`: [1,0.3,-0.4,0.5]}");
    for (int axes = 1; axes <= 4; axes *= 2)
        expect_no_jump_at_zero(&s, "Hand", axes);
    close_stage(&s);
}

/* The collapsed bones' own matrices stay as they were. */
Test(collapsed_bones, follow_an_ancestor_that_turns_later)
{
    stage s = open_stage(limb, NULL);
    (void)with_scale(&s, "Arm", 7, 0);
    edit(&s, "{`set`: `objects['Rig'].pose.bones['Root'].rotation_quaternion`, `to`: [1,0,0,1]}");
    AT(outcome(&s), 0.75F * sqrtf(0.5F), 1.25F * sqrtf(0.5F), 0.125F);
    close_stage(&s);
}
