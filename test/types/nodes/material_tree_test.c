#include "types/nodes/trees.h"

#define TREE "materials['M'].node_tree"
#define VALUE_OF(node, socket) TREE ".nodes['" node "'].inputs['" socket "'].default_value"
#define ROUGHNESS(s) values_of(s, "materials['M']").roughness

/* clang-format off */
/* Roughness is (0.25 + 0.5) * 0.5, Metallic is 0.125 + 0.5, and Spare reaches nothing. */
static const char painted[] =
    "`materials`: [{`name`: `Other`}, {`name`: `M`, `nodes`: ["
    NODE("Surface", "ShaderNodeBsdfPrincipled", "") ","
    NODE("Sum", "ShaderNodeMath", ", `inputs`: {`Value`: 0.25}") ","
    NODE("Half", "ShaderNodeMath", ", `operation`: `MULTIPLY`") ","
    NODE("Metal", "ShaderNodeMath", ", `inputs`: {`Value`: 0.125}") ","
    NODE("Spare", "ShaderNodeMix", "") "], `links`: ["
    LINK("Sum", "Value", "Half", "Value") ","
    LINK("Half", "Value", "Surface", "Roughness") ","
    LINK("Metal", "Value", "Surface", "Metallic") "]}],"
    "`meshes`: [{`name`: `Painted`, `materials`: [`M`]}, {`name`: `Plain`, `materials`: [`Other`]}],"
    "`collections`: [{`name`: `C`, `objects`: [`User`]}, {`name`: `D`, `objects`: [`Bystander`]}],"
    "`objects`: [{`name`: `User`, `data`: `Painted`}, {`name`: `Bystander`, `data`: `Plain`}]";

/* G gives twice its input X, which M makes its roughness. */
static const char grouped[] =
    "`node_groups`: [{`name`: `G`, `type`: `ShaderNodeTree`,"
    "  `inputs`: [{`name`: `X`, `type`: `NodeSocketFloat`, `default_value`: 0.125}],"
    "  `outputs`: [{`name`: `Y`, `type`: `NodeSocketFloat`}], `nodes`: ["
    NODE("In", "NodeGroupInput", "") "," NODE("Out", "NodeGroupOutput", "") ","
    NODE("Twice", "ShaderNodeMath", ", `operation`: `MULTIPLY`, `inputs`: {`Value_001`: 2}") "], `links`: ["
    LINK("In", "X", "Twice", "Value") "," LINK("Twice", "Value", "Out", "Y") "]},"
    "  {`name`: `H`, `type`: `ShaderNodeTree`, `nodes`: [" NODE("Use", "ShaderNodeGroup", ", `node_tree`: `G`") "]}],"
    "`materials`: [{`name`: `Other`}, {`name`: `M`, `nodes`: ["
    NODE("Surface", "ShaderNodeBsdfPrincipled", "") "," NODE("Use", "ShaderNodeGroup", ", `node_tree`: `G`")
    "], `links`: [" LINK("Use", "Y", "Surface", "Roughness") "]}]";
/* clang-format on */

Test(material_trees, a_colour_reaches_users_and_their_collections_and_runs_no_geometry)
{
    stage s = open_stage(painted, NULL);
    edit(&s, SET(VALUE_OF("Surface", "Base Color"), "[1, 0, 0, 0.5]"));
    cr_assert_eq(s.stats.evaluated, 1);
    cr_assert_eq(s.stats.materials, 1);
    cr_assert_eq(s.stats.tree_nodes, 0);
    cr_assert_eq(values_of(&s, "materials['M']").base_color[0], 1);
    cr_assert_eq(values_of(&s, "materials['M']").base_color[3], 1);
    cr_assert_eq(change_count(&s), 3);
    cr_assert_eq(changes_of(&s, object_named(&s, "User")), DG_CHANGE_MATERIAL);
    uint32_t material = 0, collection = 0;
    dg_change change = {.size = sizeof change};
    for (uint32_t i = 0; dg_snapshot_get_change(s.snapshot, i, &change) == DG_OK; i++) {
        material |= change.material.index;
        collection |= change.collection.index;
    }
    cr_assert_eq(material, item_at(&s, "materials['M']").index);
    cr_assert_eq(collection, item_at(&s, "collections['C']").index);
    close_stage(&s);
}

Test(material_trees, run_from_the_edited_node_on)
{
    stage s = open_stage(painted, NULL);
    cr_assert_eq(s.stats.tree_nodes, 3);
    cr_assert_eq(ROUGHNESS(&s), 0.375F);
    edit(&s, SET(VALUE_OF("Sum", "Value"), "0.5"));
    cr_assert_eq(s.stats.tree_nodes, 2);
    edit(&s, SET(VALUE_OF("Half", "Value_001"), "2"));
    cr_assert_eq(s.stats.tree_nodes, 1);
    cr_assert_eq(ROUGHNESS(&s), 2);
    edit(&s, SET(TREE ".nodes['Sum'].use_clamp", "true"));
    cr_assert_eq(s.stats.tree_nodes, 1, "its result is as it was");
    cr_assert_eq(change_count(&s), 0);
    edit(&s, SET(VALUE_OF("Spare", "A"), "3"));
    cr_assert_eq(s.stats.tree_nodes, 0);
    edit(&s, ADD(TREE ".links", LINK("Metal", "Value", "Half", "Value_001")));
    cr_assert_eq(s.stats.tree_nodes, 1);
    cr_assert_eq(ROUGHNESS(&s), 0.625F);
    close_stage(&s);
}

static int32_t links_of(const stage *s, const char *path)
{
    int32_t count;
    OK(dg_item_get_ints(s->scene, item_at(s, path), "links", &count, 1));
    return count;
}

Test(material_trees, links_follow_their_nodes)
{
    stage s = open_stage(painted, NULL);
    const char *name;
    edit(&s, ADD(TREE ".links", LINK("Sum", "Value", "Surface", "Roughness")));
    cr_assert_eq(links_of(&s, TREE ".nodes['Surface'].inputs['Roughness']"), 1);
    cr_assert_eq(links_of(&s, TREE ".nodes['Half'].outputs['Value']"), 0);
    cr_assert_eq(ROUGHNESS(&s), 0.75F);

    dg_item sum = item_at(&s, TREE ".nodes['Sum']");
    REFUSED(s.scene, DG_EINVAL, "needs a name", dg_item_rename(s.scene, sum, NULL));
    OK(dg_item_rename(s.scene, sum, "Total"));
    OK(dg_item_get_text(s.scene, SCENE, TREE ".links[0].from_node", &name));
    cr_assert_str_eq(name, "Total");

    OK(dg_scene_begin(s.scene));
    edit(&s, REMOVE(TREE ".nodes['Total']"));
    cr_assert_eq(ROUGHNESS(&s), 0.5F);
    GIVES(DG_ERANGE, dg_item_get_text(s.scene, SCENE, TREE ".links[1].from_node", &name));
    OK(dg_scene_rollback(s.scene));
    step(&s);
    cr_assert_eq(ROUGHNESS(&s), 0.75F);
    edit(&s, REMOVE(TREE ".nodes['Surface'].inputs['Roughness'].links"));
    cr_assert_eq(ROUGHNESS(&s), 0.5F);
    close_stage(&s);
}

Test(material_trees, sockets_follow_settings)
{
    stage s = open_stage(painted, NULL);
    edit(&s, ADD(TREE ".links", LINK("Spare", "Result", "Sum", "Value_001")) "," SET(VALUE_OF("Spare", "A"), "2"));
    cr_assert_eq(ROUGHNESS(&s), 0.625F);
    edit(&s, SET(TREE ".nodes['Sum'].operation", "`SQRT`") "," SET(VALUE_OF("Spare", "B"), "2"));
    cr_assert_eq(s.stats.tree_nodes, 2, "the link is left out, so Spare does not run");
    edit(&s, SET(TREE ".nodes['Sum'].operation", "`ADD`"));
    cr_assert_eq(ROUGHNESS(&s), 1.125F);
    edit(&s, SET(TREE ".nodes['Spare'].data_type", "`RGBA`") "," SET(VALUE_OF("Spare", "A"), "[1, 1, 1, 1]"));
    cr_assert_eq(ROUGHNESS(&s), 0.375F, "a socket that changes type loses its links");
    close_stage(&s);
}

Test(material_trees, refuse_bad_links_and_nodes)
{
    stage s = open_stage(painted, NULL);
    dg_item sum = item_at(&s, TREE ".nodes['Sum']"), surface = item_at(&s, TREE ".nodes['Surface']"), node;
    dg_item stranger = add_node(&s, item_at(&s, "materials['Other']"), "ShaderNodeValue");
    REFUSED(s.scene, DG_ENOTFOUND, "'Sum' has no output 'Color'",
            dg_tree_link(s.scene, sum, "Color", surface, "Alpha"));
    REFUSED(s.scene, DG_EINVAL, "cannot be linked", dg_tree_link(s.scene, surface, "BSDF", sum, "Value"));
    REFUSED(s.scene, DG_EINVAL, "another tree", dg_tree_link(s.scene, stranger, "Value", sum, "Value"));
    REFUSED(s.scene, DG_EINVAL, "named nodes", dg_tree_link(s.scene, SCENE, "Value", sum, "Value"));
    REFUSED(s.scene, DG_ENOTFOUND, "no node 'Nobody'",
            dg_item_set_text(s.scene, SCENE, TREE ".links[0].to_node", "Nobody"));
    REFUSED(s.scene, DG_EUNSUPPORTED, "cannot hold a GeometryNodeMeshGrid",
            dg_tree_add_node(s.scene, item_at(&s, "materials['M']"), "GeometryNodeMeshGrid", NULL, &node));
    REFUSED(s.scene, DG_EINVAL, "only be set to 0", dg_item_set_int(s.scene, sum, "inputs['Value'].links", 2));
    step(&s);
    cr_assert_eq(change_count(&s), 0);
    close_stage(&s);
}

Test(material_trees, a_loop_of_links_is_reported_until_it_is_opened)
{
    stage s = open_stage(painted, NULL);
    edit(&s, ADD(TREE ".links", LINK("Half", "Value", "Sum", "Value")));
    cr_assert_not_null(diagnostic_with(&s, "'Half' of 'M': it is on a loop of links"));
    cr_assert_eq(ROUGHNESS(&s), 0.375F);
    edit(&s, REMOVE(TREE ".nodes['Sum'].inputs['Value'].links"));
    cr_assert_null(diagnostic_with(&s, "loop"));
    close_stage(&s);
}

Test(material_trees, a_texture_marks_what_it_reaches_as_varying)
{
    stage s = open_stage(painted, NULL);
    dg_item image = add_node(&s, item_at(&s, "materials['M']"), "ShaderNodeTexImage");
    OK(dg_tree_link(s.scene, image, "Alpha", item_at(&s, TREE ".nodes['Sum']"), "Value"));
    OK(dg_tree_link(s.scene, image, "Color", item_at(&s, TREE ".nodes['Surface']"), "Base Color"));
    step(&s);
    cr_assert_eq(values_of(&s, "materials['M']").varying, DG_INPUT_BASE_COLOR | DG_INPUT_ROUGHNESS);
    cr_assert_eq(ROUGHNESS(&s), 0.75F);
    OK(dg_item_remove(s.scene, image));
    step(&s);
    cr_assert_eq(values_of(&s, "materials['M']").varying, 0);
    close_stage(&s);
}

Test(material_trees, overflow_gives_zero)
{
    stage s = open_stage(painted, NULL);
    edit(&s, SET(VALUE_OF("Sum", "Value"), "3e38") "," SET(VALUE_OF("Half", "Value_001"), "3e38"));
    cr_assert_eq(ROUGHNESS(&s), 0);
    close_stage(&s);
}

Test(material_trees, a_group_reaches_its_users_alone)
{
    stage s = open_stage(grouped, NULL);
    cr_assert_eq(ROUGHNESS(&s), 0.25F);
    edit(&s, SET(INPUT("Twice", "Value_001"), "4"));
    cr_assert_eq(s.stats.evaluated, 1);
    cr_assert_eq(ROUGHNESS(&s), 0.5F);
    OK(dg_item_rename(s.scene, item_at(&s, "node_groups['G'].inputs['X']"), "Z"));
    OK(dg_item_rename(s.scene, item_at(&s, "node_groups['G'].outputs['Y']"), "W"));
    edit(&s, SET(VALUE_OF("Use", "Z"), "1"));
    cr_assert_eq(ROUGHNESS(&s), 4);
    edit(&s, REMOVE("node_groups['G'].inputs['Z']"));
    cr_assert_eq(ROUGHNESS(&s), 2);
    edit(&s, REMOVE("node_groups['G']"));
    cr_assert_eq(ROUGHNESS(&s), 0.5F);
    close_stage(&s);
}

Test(material_trees, a_group_cannot_contain_itself)
{
    stage s = open_stage(grouped, NULL);
    dg_item group = item_at(&s, "node_groups['G']"), use = add_node(&s, group, "ShaderNodeGroup");
    REFUSED(s.scene, DG_ECYCLE, "node_groups['G'] would contain itself",
            dg_item_set_reference(s.scene, use, "node_tree", group));
    REFUSED(s.scene, DG_ECYCLE, "node_groups['H'] would contain itself",
            dg_item_set_reference(s.scene, use, "node_tree", item_at(&s, "node_groups['H']")));
    close_stage(&s);
}

/* A group that gives `inner` of `inner` of its input. */
static dg_item doubled(const stage *s, dg_item inner)
{
    dg_item group;
    OK(dg_item_add(s->scene, SCENE, "node_groups", "ShaderNodeTree", NULL, &group));
    OK(dg_item_add(s->scene, group, "inputs", "NodeSocketFloat", "X", NULL));
    OK(dg_item_add(s->scene, group, "outputs", "NodeSocketFloat", "Y", NULL));
    dg_item last = add_node(s, group, "NodeGroupInput");
    for (int i = 0; i < 2; i++) {
        dg_item use = add_node(s, group, "ShaderNodeGroup");
        OK(dg_item_set_reference(s->scene, use, "node_tree", inner));
        OK(dg_tree_link(s->scene, last, i == 0 ? "X" : "Y", use, "X"));
        last = use;
    }
    OK(dg_tree_link(s->scene, last, "Y", add_node(s, group, "NodeGroupOutput"), "Y"));
    return group;
}

Test(material_trees, groups_that_multiply_meet_a_limit)
{
    stage s = open_stage(grouped, NULL);
    dg_item group = doubled(&s, doubled(&s, item_at(&s, "node_groups['G']")));
    OK(dg_item_set_reference(s.scene, SCENE, TREE ".nodes['Use'].node_tree", group));
    step(&s);
    cr_assert_eq(ROUGHNESS(&s), 2);
    for (int i = 0; i < 40; i++)
        group = doubled(&s, group);
    OK(dg_item_set_reference(s.scene, SCENE, TREE ".nodes['Use'].node_tree", group));
    step(&s);
    cr_assert_not_null(diagnostic_with(&s, "past the limit"));
    cr_assert_eq(ROUGHNESS(&s), 0.5F);
    close_stage(&s);
}
