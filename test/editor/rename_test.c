#include "editor/editor_support.h"

#include <stdio.h>

#define BONE(name) "armatures['Arm'].bones['" name "']"
#define GROUP(name) "meshes['Skin'].vertex_groups['" name "']"
#define DRIVER "objects['Sword'].drivers['location[0]']"

static dg_status rename_at(const stage *s, const char *path, const char *name)
{
    return dg_item_rename(s->scene, item_at(s, path), name);
}

/* Both were made alike, so their objects have the same handles. */
static void expect_alike(stage *found, stage *expected, double frame, const char *context)
{
    stage *both[] = {found, expected};
    for (size_t i = 0; i < LENGTH(both); i++) {
        OK(dg_scene_set_frame(both[i]->scene, frame));
        step(both[i]);
        cr_assert_null(diagnostic_with(both[i], ""), "%s: %s", context, diagnostic_with(both[i], ""));
    }
    for (dg_item item = SCENE; dg_item_next(found->scene, SCENE, "objects", item, &item) == DG_OK && item.index != 0;) {
        uint32_t matrices[2][16];
        dg_mesh_view meshes[2] = {{.size = sizeof *meshes}, {.size = sizeof *meshes}};
        for (size_t i = 0; i < LENGTH(both); i++) {
            OK(dg_snapshot_world_matrix(both[i]->snapshot, dg_item_object(item), (float *)matrices[i]));
            (void)dg_snapshot_get_mesh(both[i]->snapshot, dg_item_object(item), &meshes[i]);
        }
        cr_assert(memcmp(matrices[0], matrices[1], sizeof *matrices) == 0, "%s", context);
        cr_assert_eq(meshes[0].vertex_count, meshes[1].vertex_count, "%s", context);
        cr_assert(meshes[0].vertex_count == 0 || memcmp((const void *)meshes[0].positions, meshes[1].positions,
                                                        meshes[0].vertex_count * sizeof(dg_vec3)) == 0,
                  "%s", context);
    }
}

typedef struct pair {
    stage renamed, untouched;
    uint32_t count;
} pair;

static void rename_and_compare(dg_scene *scene, dg_item item, void *user)
{
    pair *p = user;
    dg_item_info info = {.size = sizeof info};
    dg_place list = {.size = sizeof list};
    char name[64];
    OK(dg_item_get_info(scene, item, &info));
    for (uint32_t i = 0; strcmp((list.list = dg_item_list(scene, info.owner, i))->name, info.list) != 0;)
        i++;
    if (info.name == NULL || (list.list->flags & (DG_LIST_MANAGED | DG_LIST_CHANNELS)))
        return;
    snprintf(name, sizeof name, strcmp(info.list, "variables") == 0 ? "%s_2" : "%s'\\\"].é", info.name);
    cr_assert_eq(dg_item_rename(scene, item, name), DG_OK, "%s", dg_scene_error(scene));
    expect_alike(&p->renamed, &p->untouched, 2 + p->count++ % 9, name);
}

Test(rename, no_rename_changes_a_result)
{
    pair p = {open_stage(character_scene, NULL), open_stage(character_scene, NULL), 0};
    each_item(p.renamed.scene, SCENE, rename_and_compare, &p);
    cr_assert_eq(p.count, 37);
    close_stage(&p.renamed);
    close_stage(&p.untouched);
}

Test(rename, a_bone_takes_along_all_that_names_it)
{
    stage s = open_stage(character_scene, NULL);
    edit(&s, "{`add`: `armatures`, `value`: {`name`: `Other`, `bones`: [{`name`: `Lower`, `tail`: [0, 1, 0]}]}},"
             "{`add`: `objects`, `value`: {`name`: `Stranger`, `data`: `Other`}},"
             "{`add`: `objects['Camera'].constraints`, `value`: {`name`: `Away`, `type`: `DAMPED_TRACK`,"
             " `target`: `Stranger`, `subtarget`: `Lower`}}");
    dg_item group = item_at(&s, GROUP("Lower")),
            reach = item_at(&s, "objects['Rig'].pose.bones['Lower'].constraints[0]");
    OK(rename_at(&s, BONE("Lower"), "Forearm"));
    cr_assert_eq(item_at(&s, GROUP("Forearm")).index, group.index);
    cr_assert_eq(item_at(&s, "objects['Rig'].pose.bones['Forearm'].constraints[0]").index, reach.index);
    cr_assert_str_eq(text_at(&s, "objects['Sword'].parent_bone"), "Forearm");
    cr_assert_str_eq(text_at(&s, "objects['Camera'].constraints['Aim'].subtarget"), "Forearm");
    cr_assert_str_eq(text_at(&s, "objects['Camera'].constraints['Away'].subtarget"), "Lower");
    cr_assert_str_eq(text_at(&s, "clips['Wave'].tracks[2].path"),
                     "pose.bones['Forearm'].constraints['Reach'].influence");
    close_stage(&s);
}

Test(rename, custom_spaces_listed_targets_and_bendy_handles_follow_a_bone)
{
    static const char *const paths[] = {"objects['Camera'].constraints['Skin'].space_subtarget",
                                        "objects['Camera'].constraints['Skin'].targets[0].subtarget",
                                        BONE("Upper") ".bbone_custom_handle_end"};
    stage s = open_stage(character_scene, NULL);
    edit(&s, "{`add`: `objects['Camera'].constraints`, `value`: {`name`: `Skin`, `type`: `ARMATURE`,"
             " `space_object`: `Rig`, `targets`: [{`target`: `Rig`}]}}");
    for (size_t i = 0; i < LENGTH(paths); i++)
        OK(dg_item_set_text(s.scene, SCENE, paths[i], "Pole"));
    OK(rename_at(&s, BONE("Pole"), "Elbow"));
    for (size_t i = 0; i < LENGTH(paths); i++)
        cr_assert_str_eq(text_at(&s, paths[i]), "Elbow");
    close_stage(&s);
}

Test(rename, a_pools_template_and_idle_instances_follow_a_bone)
{
    stage s = open_stage(character_scene, NULL);
    dg_pool pool;
    dg_object root, sword;
    OK(dg_scene_set_frame(s.scene, 6));
    step(&s);
    dg_vec3 place = place_of(&s, object_named(&s, "Sword"));
    OK(dg_pool_create(s.scene, object_named(&s, "Rig"),
                      &(dg_pool_options){.size = sizeof(dg_pool_options), .prewarm = 1}, &pool));
    OK(rename_at(&s, BONE("Lower"), "Forearm"));
    OK(rename_at(&s, BONE("Goal"), "Hand"));
    for (int i = 0; i < 2; i++) {
        /* Its player starts at the spawn, as the template's did in frame 0. */
        OK(dg_scene_set_frame(s.scene, 0));
        OK(dg_pool_spawn(s.scene, pool, NULL, &root, NULL));
        OK(dg_pool_find_copy(s.scene, root, "Sword", &sword));
        OK(dg_scene_set_frame(s.scene, 6));
        step(&s);
        AT(place_of(&s, sword), place.x, place.y, place.z);
    }
    close_stage(&s);
}

Test(rename, bones_and_groups_that_are_tied_go_together)
{
    stage s = open_stage(character_scene, NULL);
    edit(&s, "{`add`: `armatures`, `value`: {`name`: `Other`, `bones`: [{`name`: `Upper`}, {`name`: `Taken`}]}},"
             "{`add`: `objects`, `value`: {`name`: `Stranger`, `data`: `Other`}},"
             "{`add`: `objects`, `value`: {`name`: `Twin`, `data`: `Skin`,"
             " `modifiers`: [{`name`: `Bend`, `type`: `ARMATURE`, `object`: `Stranger`}]}}");
    uint64_t before = content_hash(s.scene);
    REFUSED(s.scene, DG_EEXIST, "vertex_groups['Mask']", rename_at(&s, BONE("Upper"), "Mask"));
    REFUSED(s.scene, DG_EEXIST, "armatures['Other'].bones['Taken']", rename_at(&s, BONE("Upper"), "Taken"));
    cr_assert_eq(content_hash(s.scene), before);
    OK(rename_at(&s, GROUP("Upper"), "Biceps"));
    cr_assert_str_eq(text_at(&s, BONE("Lower") ".parent"), "Biceps");
    (void)item_at(&s, "objects['Stranger'].pose.bones['Biceps']");
    close_stage(&s);
}

Test(rename, a_name_that_is_in_use_cannot_be_taken_away)
{
    static const char *const used[] = {BONE("Upper"),
                                       BONE("Pole"),
                                       GROUP("Lower"),
                                       GROUP("Mask"),
                                       "meshes['Skin'].shape_keys.key_blocks['Smile']",
                                       "node_groups['Push'].inputs['In']",
                                       "node_groups['Push'].nodes['End']",
                                       "objects['Rig']['dial']",
                                       "objects['Rig'].roles['face']",
                                       DRIVER ".variables['x']"};
    stage s = open_stage(character_scene, NULL);
    uint64_t before = content_hash(s.scene);
    for (size_t i = 0; i < LENGTH(used); i++) {
        REFUSED(s.scene, DG_EINVAL, "needs a name", rename_at(&s, used[i], NULL));
        GIVES(DG_EINVAL, rename_at(&s, used[i], ""));
        GIVES(DG_EINVAL, rename_at(&s, used[i], "\xff"));
    }
    cr_assert_eq(content_hash(s.scene), before);
    OK(rename_at(&s, "objects['Body'].modifiers['Lift']", NULL));
    close_stage(&s);
}

Test(rename, an_expression_follows_its_variable)
{
    stage s = open_stage(character_scene, NULL);
    OK(rename_at(&s, DRIVER ".variables['min']", "low"));
    OK(rename_at(&s, DRIVER ".variables['x']", "e0"));
    cr_assert_str_eq(text_at(&s, DRIVER ".expression"), "min(low, 9) + e0 * 2e0 + e0");
    static const char *const unspeakable[] = {"a b", "1st", "not", "a+b", " a"};
    for (size_t i = 0; i < LENGTH(unspeakable); i++)
        REFUSED(s.scene, DG_EINVAL, "cannot spell", rename_at(&s, DRIVER ".variables['low']", unspeakable[i]));
    OK(dg_item_set_text(s.scene, SCENE, DRIVER ".expression", "low * frame"));
    REFUSED(s.scene, DG_EEXIST, "uses 'frame' already", rename_at(&s, DRIVER ".variables['e0']", "frame"));
    close_stage(&s);
}

Test(rename, a_key_that_becomes_basis_does_not_become_the_base_of_others)
{
    stage s = open_stage(character_scene, NULL), untouched = open_stage(character_scene, NULL);
    edit(&s, "{`set`: `meshes['Skin'].shape_keys.key_blocks['Smile'].relative_key`, `to`: `Basis`}");
    OK(rename_at(&s, "meshes['Skin'].shape_keys.key_blocks['Grin']", "Basis"));
    expect_alike(&s, &untouched, 5, "Basis");
    close_stage(&s);
    close_stage(&untouched);
}

#define DANCER(name)                                                                                                   \
    "{`name`: `" name "`, `data`: `Arm`, `players`: [{`clip`: `Step`}],"                                               \
    " `constraints`: [{`name`: `Stay`, `type`: `LIMIT_LOCATION`, `use_min_x`: true, `min_x`: 4}]}"

Test(rename, a_shared_clip_is_copied_only_if_its_players_disagree)
{
    static const char dancers[] = "`armatures`: [{`name`: `Arm`, `bones`: [{`name`: `Hip`, `tail`: [0, 1, 0]}]}],"
                                  "`clips`: [{`name`: `Step`, `duration`: 1, `tracks`: ["
                                  " {`path`: `constraints['Stay'].influence`, `times`: [0, 1], `values`: [0, 1]},"
                                  " {`path`: `pose.bones['Hip'].location[0]`, `times`: [0, 1], `values`: [0, 1]}]}],"
                                  "`objects`: [" DANCER("A") "," DANCER("B") "," DANCER("C") "]";
    stage s = open_stage(dancers, NULL), untouched = open_stage(dancers, NULL);
    dg_item clip;
    OK(rename_at(&s, BONE("Hip"), "Pelvis"));
    GIVES(DG_ENOTFOUND, dg_item_find(s.scene, SCENE, "clips", "Step.001", &clip));
    OK(rename_at(&s, "objects['B'].constraints['Stay']", "Hold"));
    OK(dg_item_get_reference(s.scene, SCENE, "objects['B'].players[0].clip", &clip));
    cr_assert_eq(clip.index, item_at(&s, "clips['Step.001']").index);
    cr_assert_str_eq(text_at(&s, "clips['Step.001'].tracks[0].path"), "constraints['Hold'].influence");
    cr_assert_str_eq(text_at(&s, "clips['Step'].tracks[0].path"), "constraints['Stay'].influence");
    expect_alike(&s, &untouched, 7, "dancers");
    close_stage(&s);
    close_stage(&untouched);
}

static void expect_known_texts(dg_scene *scene, const dg_list_info *list, const char *type, uint32_t depth)
{
    /* Those that a rename follows by their keys, and then those that name no item, or only through a node tree. */
    static const char known[] = " parent_bone bone_target vertex_group mask_vertex_group vertex_group_a vertex_group_b"
                                " relative_key role action_slot path expression mask root middle tip from_node"
                                " from_socket to_node to_socket image settings mime_type uri filepath base64"
                                " extensions uv_map text source_name default_value attribute_name sync_group label ";
    const dg_property_info *row;
    const dg_list_info *inner;
    bool has_object = false;
    for (uint32_t i = 0; (row = dg_type_property(scene, list, type, i, NULL)) != NULL; i++) {
        char key[64];
        snprintf(key, sizeof key, " %s ", row->name);
        if (row->type == DG_TEXT && list != NULL && strcmp(list->name, "bones") != 0)
            cr_assert(strstr(key, "subtarget ") != NULL ? has_object : strstr(known, key) != NULL,
                      "if %s of %s names an item, a rename must follow it", row->name, list->name);
        has_object = row->type == DG_REFERENCE && row->options != NULL && strcmp(row->options[0], "objects") == 0;
    }
    for (uint32_t i = 0; (inner = dg_type_list(scene, list, type, i)) != NULL; i++) {
        if ((inner->flags & DG_LIST_CHANNELS) && depth != 0)
            continue;
        if (!(inner->flags & DG_LIST_TYPED))
            expect_known_texts(scene, inner, NULL, depth + 1);
        for (uint32_t k = 0; dg_list_type(scene, inner, k) != NULL; k++)
            expect_known_texts(scene, inner, dg_list_type(scene, inner, k), depth + 1);
    }
}

Test(rename, every_text_of_every_type_is_accounted_for)
{
    stage s = load_stage(NULL, NULL);
    expect_known_texts(s.scene, NULL, NULL, 0);
    close_stage(&s);
}

static dg_status rename_bone(const stage *s)
{
    return rename_at(s, BONE("Lower"), "Forearm");
}

static dg_status rename_variable(const stage *s)
{
    return rename_at(s, "objects['Sword'].drivers[0].variables[1]", "a_name_that_is_a_good_deal_longer");
}

Test(rename, is_all_or_nothing)
{
    expect_atomic(rename_bone);
    expect_atomic(rename_variable);
}
