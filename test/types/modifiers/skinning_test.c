#include "support.h"

#include <stdlib.h>

static const char figure[] =
    "`meshes`: [{`name`: `M`, `positions`: [[0,0,0], [1,0,0], [0,1,0]], `faces`: [[0,1,2]],"
    "`joint_indices`: [0,1, 1,0, 0,0], `joint_weights`: [0.6,0.6, 1,0, 0,0],"
    "`shape_keys`: [{`name`: `Up`, `positions`: [[0,0,0], [1,0,2], [0,1,0]]}]}],"
    "`objects`: [{`name`: `J`}, {`name`: `K`}, {`name`: `Twin`, `data`: `M`},"
    "{`name`: `Body`, `data`: `M`, `modifiers`: [{`name`: `Morph`, `type`: `MORPH`, `weights`: [0]},"
    "{`name`: `Skin`, `type`: `SKIN`, `joints`: [{`object`: `J`}, {`object`: `K`}]}]}]";

static const char defer[] = "{`set`: `objects['Body'].modifiers['Morph'].defer_to_renderer`, `to`: true},"
                            "{`set`: `objects['Body'].modifiers['Skin'].defer_to_renderer`, `to`: true}";

static dg_mesh_view view_of(const stage *s, const char *name)
{
    return mesh_of(s, object_named(s, name));
}

Test(shape_keys, a_value_is_clamped_and_leaves_the_mesh_at_rest_alone)
{
    stage s = open_stage(figure, NULL);
    edit(&s, "{`remove`: `objects['Body']`}");
    edit(&s, "{`set`: `meshes['M'].shape_keys.key_blocks['Up'].value`, `to`: 3}");
    AT(view_of(&s, "Twin").positions[1], 1, 0, 2);
    cr_assert_eq(s.stats.evaluated, 1);
    cr_assert_eq(changes_of(&s, object_named(&s, "Twin")), DG_CHANGE_POSITIONS);
    edit(&s, "{`set`: `meshes['M'].shape_keys.key_blocks['Up'].value`, `to`: 4}");
    cr_assert_eq(change_count(&s), 0);
    REFUSED(s.scene, DG_EINVAL, "3 vertices",
            try_edit(&s, "{`set`: `meshes['M'].shape_keys.key_blocks['Up'].positions`, `to`: [[0,0,0]]}"));
    edit(&s, "{`remove`: `meshes['M'].shape_keys.key_blocks['Up']`}");
    AT(view_of(&s, "Twin").positions[1], 1, 0, 0);
    close_stage(&s);
}

Test(skinning, morph_weights_are_the_objects_own)
{
    stage s = open_stage(figure, NULL);
    step(&s);
    edit(&s, "{`set`: `objects['Body'].modifiers['Morph'].weights[0]`, `to`: -2}");
    AT(view_of(&s, "Body").positions[1], 1, 0, -4);
    cr_assert_eq(change_count(&s), 1);
    close_stage(&s);
}

Test(skinning, weights_are_normalised_and_the_objects_own_transform_cancels)
{
    stage s = open_stage(figure, NULL);
    edit(&s, "{`set`: `objects['J'].location[0]`, `to`: 100}, {`set`: `objects['K'].location[0]`, `to`: 100}");
    AT(view_of(&s, "Body").positions[0], 100, 0, 0);
    AT(view_of(&s, "Body").positions[2], 0, 1, 0);
    edit(&s, "{`set`: `objects['Body'].rotation_euler[2]`, `to`: 1.57079633},"
             "{`set`: `objects['Body'].location`, `to`: [99,0,5]}");
    AT(view_of(&s, "Body").positions[0], 0, -1, -5);
    edit(&s, "{`set`: `objects['Body'].scale`, `to`: [1,1,0]}");
    AT(view_of(&s, "Body").positions[0], 0, -1, -5);
    edit(&s, "{`set`: `meshes['M'].joint_indices[0]`, `to`: 7}");
    cr_assert_not_null(diagnostic_with(&s, "joint 7"));
    close_stage(&s);
}

Test(skinning, a_deferred_skin_touches_no_vertex)
{
    stage s = open_stage(figure, NULL);
    dg_object body = object_named(&s, "Body");
    dg_skin_view skin = {.size = sizeof skin};
    dg_morph_view target = {.size = sizeof target};
    dg_bounds bounds;
    step(&s);
    GIVES(DG_ENOTFOUND, dg_snapshot_get_skin(s.snapshot, body, &skin));
    edit(&s, defer);
    edit(&s, "{`set`: `objects['Body'].modifiers['Morph'].weights[0]`, `to`: 0.5}");
    OK(dg_snapshot_get_skin(s.snapshot, body, &skin));
    uint64_t version = skin.weights_version;

    edit(&s, "{`set`: `objects['K'].location[0]`, `to`: 10}");
    cr_assert_eq(s.stats.evaluated, 2);
    cr_assert_eq(s.stats.modifiers, 0);
    cr_assert_eq(changes_of(&s, body), DG_CHANGE_POSE);
    cr_assert_eq(view_of(&s, "Body").positions, view_of(&s, "Twin").positions);
    OK(dg_snapshot_get_skin(s.snapshot, body, &skin));
    cr_assert_eq(skin.weights_version, version);
    cr_assert_eq(skin.joints_per_vertex, 2);
    cr_assert_eq(skin.joint_weights[0], 0.5F);
    cr_assert_eq(skin.joint_matrices[16 * skin.joint_indices[2] + 12], 10);
    cr_assert_eq(skin.morph_weights[0], 0.5F);
    OK(dg_snapshot_get_morph_target(s.snapshot, body, 0, &target));
    cr_assert(target.first_vertex == 1 && target.vertex_count == 1);
    AT(target.offsets[0], 0, 0, 2);
    GIVES(DG_ERANGE, dg_snapshot_get_morph_target(s.snapshot, body, 1, &target));
    OK(dg_snapshot_world_bounds(s.snapshot, body, &bounds));
    AT(bounds.max, 11, 1, 1);

    edit(&s, "{`add`: `objects['Body'].modifiers`, `value`: {`name`: `Last`, `type`: `MORPH`}}");
    GIVES(DG_ENOTFOUND, dg_snapshot_get_skin(s.snapshot, body, &skin));
    AT(view_of(&s, "Body").positions[1], 11, 0, 1);
    cr_assert_not_null(diagnostic_with(&s, "runs here"));
    edit(&s, "{`set`: `objects['Body'].modifiers['Last'].show_viewport`, `to`: false}");
    OK(dg_snapshot_get_skin(s.snapshot, body, &skin));
    AT(view_of(&s, "Body").positions[1], 1, 0, 0);
    close_stage(&s);
}

enum { BONES = 6 };

/* Every bone has a hold on most vertices of a cloud, which one shape key moves too. */
static stage open_cloud(uint32_t count, const dg_scene_options *options)
{
    stage s = open_stage("`meshes`: [{`name`: `M`, `shape_keys`: [{`name`: `K`, `value`: 0.3}]}],"
                         "`armatures`: [{`name`: `A`}], `objects`: [{`name`: `Rig`, `data`: `A`}, {`name`: `Body`,"
                         "`data`: `M`, `modifiers`: [{`name`: `A`, `type`: `ARMATURE`, `object`: `Rig`}]}]",
                         options);
    float *values = malloc((3 * (size_t)count + 1) * sizeof *values);
    uint64_t seed = 1;
    for (uint32_t i = 0; i <= 3 * count; i++)
        values[i] = random_between(&seed, 0, 1);
    OK(dg_item_set_floats(s.scene, SCENE, "meshes['M'].positions", values, 3 * count));
    OK(dg_item_set_floats(s.scene, SCENE, "meshes['M'].shape_keys.key_blocks['K'].positions", values + 1, 3 * count));
    for (int i = 0; i < BONES; i++) {
        char name[] = {(char)('a' + i), 0};
        dg_bone_data info = {.size = sizeof info, .name = name, .tail = {0, 1, 0}};
        dg_pose_bone bone;
        dg_item group;
        OK(dg_armature_add_bone(s.scene, dg_item_armature(item_at(&s, "armatures['A']")), &info, NULL));
        OK(dg_object_find_pose_bone(s.scene, object_named(&s, "Rig"), name, &bone));
        OK(dg_pose_bone_set_location(s.scene, bone, (dg_vec3){0, 0, (float)i}));
        OK(dg_pose_bone_set_rotation(s.scene, bone, (dg_quat){0, 0, (float)i - 2, 1}));
        for (uint32_t vertex = 0; vertex < count; vertex++)
            values[vertex] = vertex == 0 ? 0.5F : (float)random_below(&seed, 4) / 3;
        OK(dg_item_add(s.scene, item_at(&s, "meshes['M']"), "vertex_groups", NULL, name, &group));
        OK(dg_item_set_floats(s.scene, group, "weights", values, count));
    }
    free(values);
    return s;
}

Test(skinning, six_weights_give_the_same_bits_on_every_path)
{
    static const uint32_t counts[] = {1, 7, 131, 16391};
    for (size_t i = 0; i < LENGTH(counts); i++) {
        stage a = open_cloud(counts[i], &(dg_scene_options){.size = sizeof(dg_scene_options), .workers = 3});
        stage b = open_cloud(
            counts[i], &(dg_scene_options){.size = sizeof(dg_scene_options), .workers = 1, .flags = DG_SCENE_PORTABLE});
        for (int volume = 0; volume < 2; volume++) {
            for (stage *s = &a; s != NULL; s = s == &a ? &b : NULL) {
                OK(dg_item_set_int(s->scene, SCENE, "objects['Body'].modifiers['A'].use_deform_preserve_volume",
                                   volume));
                step(s);
            }
            const dg_vec3 *positions = view_of(&a, "Body").positions;
            cr_assert_eq(memcmp(positions, view_of(&b, "Body").positions, counts[i] * sizeof(dg_vec3)), 0);
            /* The first vertex starts below 1, and the linear blend lifts it by the mean of 0 to 5. */
            cr_assert(volume || (positions[0].z > 2.5F && positions[0].z < 3.5F));
        }
        close_stage(&a);
        close_stage(&b);
    }
}

Test(skinning, an_armatures_weights_are_packed_again_only_with_its_groups)
{
    stage s = open_cloud(9, NULL);
    dg_skin_view before = {.size = sizeof before}, after = before;
    edit(&s, "{`set`: `objects['Body'].modifiers['A'].defer_to_renderer`, `to`: true}");
    OK(dg_snapshot_get_skin(s.snapshot, object_named(&s, "Body"), &before));
    cr_assert_eq(before.joints_per_vertex, BONES);
    edit(&s, "{`set`: `armatures['A'].bones['a'].roll`, `to`: 1}, {`set`: `meshes['M'].positions[0]`, `to`: [1,2,3]}");
    OK(dg_snapshot_get_skin(s.snapshot, object_named(&s, "Body"), &after));
    cr_assert_eq(after.weights_version, before.weights_version);
    edit(&s, "{`set`: `meshes['M'].vertex_groups['a'].weights[0]`, `to`: 1}");
    OK(dg_snapshot_get_skin(s.snapshot, object_named(&s, "Body"), &after));
    cr_assert_neq(after.weights_version, before.weights_version);
    close_stage(&s);
}

static const char character[] =
    "`meshes`: [{`name`: `M`, `positions`: [[0,0,0], [1,0,0], [0,1.6,0.1]], `faces`: [[0,1,2]],"
    "`joint_indices`: [0,1, 1,0, 1,0], `joint_weights`: [0.7,0.3, 1,0, 0.5,0.5]}],"
    "`objects`: [{`name`: `Root`}, {`name`: `Hip`, `parent`: `Root`, `rotation_euler`: [0.1,0.2,0.3]},"
    "{`name`: `Knee`, `parent`: `Hip`, `location`: [0,0.4,0], `rotation_euler`: [0.5,0,0]},"
    "{`name`: `Body`, `parent`: `Root`, `data`: `M`,"
    " `modifiers`: [{`name`: `Skin`, `type`: `SKIN`, `joints`: [{`object`: `Hip`}, {`object`: `Knee`}]}]}]";

Test(skinning, moving_a_whole_character_changes_no_vertex)
{
    stage s = open_stage(character, NULL);
    step(&s);
    dg_vec3 before = view_of(&s, "Body").positions[2];
    edit(&s, "{`set`: `objects['Root'].location`, `to`: [10000,0,-70000]},"
             "{`set`: `objects['Root'].rotation_euler`, `to`: [1,2,3]}");
    dg_vec3 after = view_of(&s, "Body").positions[2];
    cr_assert(after.x == before.x && after.y == before.y && after.z == before.z);
    cr_assert_eq(s.stats.modifiers, 0);
    cr_assert_eq(changes_of(&s, object_named(&s, "Body")), DG_CHANGE_TRANSFORM);
    close_stage(&s);
}

/* A renderer turns the faces of a mirrored object round, so the skin turns them first. */
Test(skinning, a_mirrored_skinned_object_shows_the_same_side)
{
    stage s = open_stage(character, NULL);
    step(&s);
    dg_vec3 before = view_of(&s, "Body").positions[2];
    for (int side = -1; side <= 1; side += 2) {
        OK(dg_object_set_scale(s.scene, object_named(&s, "Body"), (dg_vec3){(float)side, 1, 1}));
        step(&s);
        dg_mesh_view view = view_of(&s, "Body");
        AT(view.positions[2], side * before.x, before.y, before.z);
        cr_assert_eq((view.corners[0] + 1) % 3 == view.corners[1], side > 0);
        cr_assert(changes_of(&s, object_named(&s, "Body")) & DG_CHANGE_TOPOLOGY);
    }
    close_stage(&s);
}
