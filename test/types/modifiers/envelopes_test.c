/* Envelopes and the pivot of scale, in the ARMATURE modifier and constraint. */
#include "support.h"

/* A stays and B rises by 1. The first vertex is in A's capsule, and halfway through B's shell, which weighs 3/4. */
static const char rigged[] =
    "`armatures`: [{`name`: `Arm`, `bones`: ["
    " {`name`: `A`, `tail`: [0,1,0], `head_radius`: 0.5, `tail_radius`: 0.5, `envelope_distance`: 0},"
    " {`name`: `B`, `head`: [1,0,0], `tail`: [1,1,0], `head_radius`: 0.25, `tail_radius`: 0.75,"
    "  `envelope_distance`: 1}]}],"
    "`meshes`: [{`name`: `M`, `positions`: [[0,0.5,0], [9,0,0], [0,0.5,0]],"
    " `vertex_groups`: [{`name`: `A`, `weights`: [0,0,0.5]}, {`name`: `B`, `weights`: [0,0,1]}]}],"
    "`objects`: [{`name`: `Rig`, `data`: `Arm`, `pose`: {`bones`: [{`name`: `B`, `location`: [0,0,1]}]}},"
    " {`name`: `O`, `data`: `M`,"
    "  `modifiers`: [{`name`: `Skin`, `type`: `ARMATURE`, `object`: `Rig`, `use_bone_envelopes`: true}]},"
    " {`name`: `Pin`, `location`: [0,0.5,0], `constraints`: [{`name`: `C`, `type`: `ARMATURE`,"
    "  `use_bone_envelopes`: true,"
    "  `targets`: [{`target`: `Rig`, `subtarget`: `A`}, {`target`: `Rig`, `subtarget`: `B`}]}]}]";

static dg_vec3 vertex(const stage *s, uint32_t index)
{
    return mesh_of(s, object_named(s, "O")).positions[index];
}

Test(envelopes, weigh_the_vertices_that_no_group_holds)
{
    stage s = open_stage(rigged, NULL);
    step(&s);
    AT(vertex(&s, 0), 0, 0.5F, 3 / 7.0F);
    AT(vertex(&s, 1), 9, 0, 0);
    AT(vertex(&s, 2), 0, 0.5F, 2 / 3.0F);
    AT(place_of(&s, object_named(&s, "Pin")), 0, 0.5F, 3 / 7.0F);
    edit(&s, "{`set`: `armatures['Arm'].bones['B'].use_envelope_multiply`, `to`: true},"
             "{`set`: `armatures['Arm'].bones['B'].envelope_weight`, `to`: 4}");
    AT(vertex(&s, 0), 0, 0.5F, 0.75F);
    AT(vertex(&s, 2), 0, 0.5F, 0.6F);
    edit(&s, "{`set`: `objects['O'].modifiers['Skin'].use_vertex_groups`, `to`: false}");
    AT(vertex(&s, 2), 0, 0.5F, 0.75F);
    edit(&s, "{`set`: `objects['O'].location`, `to`: [-8, 0, 0]}");
    AT(vertex(&s, 1), 9, 0, 1);
    close_stage(&s);
}

/*
 * A turns a quarter about Z, and B, at the same place, doubles. About the bone, (1, 0, 0) grows to 1.5 and turns an
 * eighth. About the point, B's motion is a step of 1 along X, and the blend is half of the screw between the two.
 */
Test(envelopes, the_scale_pivot_picks_how_scaled_bones_preserve_volume)
{
    stage s = open_stage(rigged, NULL);
    edit(&s, "{`set`: `armatures['Arm'].bones['B'].head`, `to`: [0,0,0]},"
             "{`set`: `armatures['Arm'].bones['B'].tail`, `to`: [0,1,0]},"
             "{`set`: `meshes['M'].positions[2]`, `to`: [1,0,0]},"
             "{`set`: `meshes['M'].vertex_groups['A'].weights`, `to`: [0,0,1]},"
             "{`set`: `objects['Rig'].pose.bones['A'].rotation_quaternion`, `to`: [1,0,0,1]},"
             "{`set`: `objects['Rig'].pose.bones['B'].location`, `to`: [0,0,0]},"
             "{`set`: `objects['Rig'].pose.bones['B'].scale`, `to`: [2,2,2]},"
             "{`set`: `objects['Pin'].location`, `to`: [1,0,0]},"
             "{`set`: `objects['Pin'].constraints['C'].use_bone_envelopes`, `to`: false},"
             "{`set`: `objects['Pin'].constraints['C'].use_deform_preserve_volume`, `to`: true},"
             "{`set`: `objects['O'].modifiers['Skin'].use_deform_preserve_volume`, `to`: true}");
    AT(vertex(&s, 2), 1.06066F, 1.06066F, 0);
    AT(place_of(&s, object_named(&s, "Pin")), 1.06066F, 1.06066F, 0);
    edit(&s, "{`set`: `objects['O'].modifiers['Skin'].scale_pivot`, `to`: `POINT`},"
             "{`set`: `objects['Pin'].constraints['C'].scale_pivot`, `to`: `POINT`}");
    AT(vertex(&s, 2), 1.207107F, 0.914214F, 0);
    AT(place_of(&s, object_named(&s, "Pin")), 1.207107F, 0.914214F, 0);
    close_stage(&s);
}
