/* A rig's results rest on its content, and never on when it was evaluated or ran out of memory. */
#include "rig_support.h"

#include <stdio.h>

enum { EDITS = 60 };

/* Each %s becomes the name of a bone. Many are refused, depending on what came before. */
static const char *const edits[] = {
    QUARTER_TURN("%s"),
    SET(POSED("%s") ".scale", "[1, 2, 0.5]"),
    SET(POSED("%s") ".location", "[0.3, -1, 0.5]"),
    SET(RESTING("%s") ".parent", "`%s`"),
    SET(RESTING("%s") ".tail", "[1, 1, 2]"),
    SET(RESTING("%s") ".use_connect", "true"),
    SET(RESTING("%s") ".inherit_scale", "`ALIGNED`"),
    REMOVE(RESTING("%s")),
    ADD("armatures['Arm'].bones", "`name`: `%s`, `parent`: `%s`, `tail`: [1, 0, 1]"),
    ADD("armatures['Arm'].bones", "`name`: `%s`, `tail`: [0, 0, 1]"),
    "{`move`: `" RESTING("%s") "`, `to`: 1}",
    ADD(POSED("%s") ".constraints", "`name`: `A`, `type`: `IK`, `target`: `Goal`"),
    ADD(POSED("%s") ".constraints", "`name`: `B`, `type`: `IK`, `target`: `Rig`, `subtarget`: `%s`, `chain_count`: 2"),
    ADD(POSED("%s") ".constraints", "`name`: `A`, `type`: `DAMPED_TRACK`, `target`: `Goal`"),
    ADD(POSED("%s") ".constraints", "`name`: `B`, `type`: `COPY_LOCATION`, `target`: `Rig`, `subtarget`: `%s`,"
                                    "`owner_space`: `LOCAL`, `target_space`: `LOCAL`"),
    SET(POSED("%s") ".constraints['A'].pole_target", "`Rig`"),
    SET(POSED("%s") ".constraints['A'].influence", "0.5"),
    SET(POSED("%s") ".constraints['B'].mute", "true"),
    REMOVE(POSED("%s") ".constraints['A']"),
    REMOVE(POSED("%s") ".constraints['B']"),
    SET("objects['Goal'].parent_bone", "`%s`"),
    SET("objects['Rig'].location", "[1, 2, 3]"),
    ADD("animation", "`path`: `" POSED("%s") ".location[0]`, `keys`: [{`co`: [1, 2]}]"),
    SET(RESTING("%s") ".bbone_segments", "3") "," SET(POSED("%s") ".bbone_curveinx", "0.5"),
    SET(RESTING("%s") ".bbone_segments", "5") "," SET(RESTING("%s") ".use_endroll_as_inroll", "true"),
    SET(RESTING("%s") ".bbone_segments", "1"),
    SET(RESTING("Lower") ".bbone_handle_type_end", "`TANGENT`") "," SET(RESTING("Lower") ".bbone_custom_handle_end",
                                                                        "`%s`"),
    SET(RESTING("%s") ".bbone_curveoutz", "0.3") "," SET(POSED("%s") ".bbone_rollout", "1"),
    ADD("animation", "`path`: `" RESTING("%s") ".bbone_rollout`, `keys`: [{`co`: [1, 2]}]"),
    ADD("animation", "`path`: `" POSED("%s") ".constraints['B'].mute`, `keys`: [{`co`: [1, 0]}]"),
    ADD(POSED("%s") ".constraints",
        "`name`: `A`, `type`: `ARMATURE`, `targets`: [{`target`: `Rig`, `subtarget`: `%s`}]"),
    ADD(POSED("%s") ".constraints", "`name`: `B`, `type`: `COPY_TRANSFORMS`, `target`: `Rig`, `subtarget`: `%s`,"
                                    "`head_tail`: 0.4, `use_bbone_shape`: true, `owner_space`: `CUSTOM`,"
                                    "`space_object`: `Rig`, `space_subtarget`: `%s`"),
};

static void edit_at_random(stage *s, uint64_t *random)
{
    static const char *const names[] = {"Thumb", "Finger", "Lower", "Upper", "Apart"};
    char text[400] = "";
    size_t length = 0;
    for (const char *at = edits[random_below(random, LENGTH(edits))]; *at != '\0'; at++)
        if (*at != '%') {
            text[length++] = *at;
        } else {
            length += (size_t)snprintf(text + length, sizeof text - length, "%s", names[random_below(random, 5)]);
            at++;
        }
    cr_assert_neq(try_edit(s, text), DG_ESYNTAX, "%s", text);
}

static stage open_rig(counter *count)
{
    return open_stage(
        ARM "`meshes`: [{`name`: `Mesh`, `positions`: [[0, 0.4, 1], [1, 1.7, 0]], `vertex_groups`: ["
            "{`name`: `Upper`, `weights`: [1, 0.2]}, {`name`: `Lower`, `weights`: [0.3, 1]}]}],"
            "`objects`: [" RIG
            ", {`name`: `Skin`, `data`: `Mesh`, `modifiers`: [{`type`: `ARMATURE`, `object`: `Rig`}]},"
            "{`name`: `Goal`, `location`: [1, 0, 1], `parent`: `Rig`,"
            "`parent_type`: `BONE`, `parent_bone`: `Apart`}]",
        &(dg_scene_options){.size = sizeof(dg_scene_options), .workers = 1, .allocator = counting(count)});
}

static void expect_same_pose(const stage *a, const stage *b)
{
    const void *skins[] = {mesh_of(a, object_named(a, "Skin")).positions,
                           mesh_of(b, object_named(b, "Skin")).positions};
    cr_assert_eq(memcmp(skins[0], skins[1], 2 * sizeof(dg_vec3)), 0);
    dg_bone_pose x = {.size = sizeof x}, y = x;
    for (uint32_t i = 0; dg_snapshot_get_bone(a->snapshot, object_named(a, "Rig"), i, &x) == DG_OK; i++) {
        OK(dg_snapshot_get_bone(b->snapshot, object_named(b, "Rig"), i, &y));
        cr_assert_str_eq(x.name, y.name);
        cr_assert_eq(memcmp((void *)x.matrix, (void *)y.matrix, sizeof x.matrix), 0, "%s", x.name);
        cr_assert_eq(memcmp((void *)&x.tail, (void *)&y.tail, sizeof x.tail), 0, "%s", x.name);
    }
}

Test(rig_history, evaluating_between_edits_changes_no_bit)
{
    for (uint64_t seed = 1; seed <= 40; seed++) {
        counter count = {0}, other = {0};
        stage often = open_rig(&count);
        uint64_t random = seed;
        for (uint32_t made = 1; made <= EDITS; made++) {
            edit_at_random(&often, &random);
            if ((made + seed) % 4 == 0)
                continue;
            count.refuse_at = count.calls + 1 + (made + seed) % 3;
            (void)dg_scene_evaluate(often.scene);
            count.refuse_at = 0;
            step(&often);
            if (made % 6 != 0)
                continue;
            stage once = open_rig(&other);
            uint64_t again = seed;
            for (uint32_t i = 0; i < made; i++)
                edit_at_random(&once, &again);
            step(&once);
            expect_same_pose(&often, &once);
            close_stage(&once);
        }
        close_stage(&often);
        cr_assert_eq(count.bytes, 0);
    }
}
