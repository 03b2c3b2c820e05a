/* An edit that changes no result runs no node. Building an item's relations tags its node, so that would count too. */
#include "editor/editor_support.h"

/* clang-format off */
static const char street[] =
    "`materials`: [{`name`: `Paint`}],"
    "`meshes`: [{`name`: `Panel`, `positions`: [[0, 0, 0], [1, 0, 0], [0, 1, 0]], `faces`: [[0, 1, 2]],"
    "  `materials`: [`Paint`]}],"
    "`clips`: [{`name`: `Drive`, `duration`: 1,"
    "  `tracks`: [{`path`: `location[0]`, `times`: [0, 1], `values`: [1, 2]}]}],"
    "`objects`: ["
    "  {`name`: `Car`, `data`: `Panel`, `players`: [{`name`: `Now`, `clip`: `Drive`}],"
    "   `modifiers`: [{`name`: `Row`, `type`: `ARRAY`}, {`name`: `Lift`, `type`: `DISPLACE`}]},"
    "  {`name`: `Wheel`, `parent`: `Car`},"
    "  {`name`: `Camera`, `constraints`: [{`name`: `Follow`, `type`: `COPY_LOCATION`, `target`: `Wheel`}]},"
    "  {`name`: `Bench`, `data`: `Panel`}, {`name`: `Bystander`},"
    "  {`name`: `Park`, `instance_type`: `COLLECTION`, `instance_collection`: `Props`}],"
    "`collections`: [{`name`: `Seats`, `objects`: [`Bench`]},"
    "  {`name`: `Props`, `objects`: [`Car`], `children`: [`Seats`]}]";
/* clang-format on */

static void expect_idle_frame(stage *s, const char *after)
{
    step(s);
    cr_assert_eq(s->stats.evaluated, 0, "%s: %u nodes ran", after, (unsigned)s->stats.evaluated);
    cr_assert_eq(change_count(s), 0, "%s: %u changes", after, change_count(s));
}

static void expect_idle_rename(const char *json, const char *path)
{
    stage s = open_stage(json, NULL);
    dg_item item = item_at(&s, path), found;
    dg_item_info info = {.size = sizeof info};
    cr_assert_null(diagnostic_with(&s, ""));
    OK(dg_history_start(s.scene, NULL));
    OK(dg_item_rename(s.scene, item, "Renamed"));
    expect_idle_frame(&s, path);
    OK(dg_item_get_info(s.scene, item, &info));
    OK(dg_item_find(s.scene, info.owner, info.list, "Renamed", &found));
    cr_assert_eq(found.index, item.index);
    OK(dg_history_undo(s.scene));
    expect_idle_frame(&s, path);
    cr_assert_eq(item_at(&s, path).index, item.index);
    close_stage(&s);
}

Test(idle_edits, renaming_an_object)
{
    expect_idle_rename(street, "objects['Bystander']");
    expect_idle_rename(street, "objects['Wheel']");
    expect_idle_rename(street, "objects['Camera']");
    expect_idle_rename(street, "objects['Park']");
    expect_idle_rename(character_scene, "objects['Rig']");
    expect_idle_rename(character_scene, "objects['Body']");
}

Test(idle_edits, renaming_a_member_of_an_instanced_collection)
{
    expect_idle_rename(street, "objects['Car']");
    expect_idle_rename(street, "objects['Bench']");
    expect_idle_rename(street, "collections['Seats']");
}

Test(idle_edits, renaming_a_constraint)
{
    expect_idle_rename(street, "objects['Camera'].constraints['Follow']");
    expect_idle_rename(character_scene, "objects['Camera'].constraints['Aim']");
}

Test(idle_edits, renaming_a_modifier)
{
    expect_idle_rename(street, "objects['Car'].modifiers['Row']");
    expect_idle_rename(street, "objects['Car'].modifiers['Lift']");
}

Test(idle_edits, renaming_shared_data)
{
    expect_idle_rename(street, "materials['Paint']");
    expect_idle_rename(street, "meshes['Panel']");
    expect_idle_rename(street, "collections['Props']");
    expect_idle_rename(character_scene, "armatures['Arm']");
    expect_idle_rename(character_scene, "node_groups['Push']");
}

Test(idle_edits, renaming_a_clip_or_its_player)
{
    expect_idle_rename(street, "clips['Drive']");
    expect_idle_rename(street, "objects['Car'].players['Now']");
}

Test(idle_edits, a_refused_link)
{
    stage s = open_stage(street, NULL);
    dg_item props = item_at(&s, "collections['Props']"), seats = item_at(&s, "collections['Seats']");
    GIVES(DG_EEXIST, dg_collection_link(s.scene, dg_item_collection(props), item_at(&s, "objects['Car']")));
    expect_idle_frame(&s, "a second link");
    GIVES(DG_ECYCLE, dg_collection_link(s.scene, dg_item_collection(seats), props));
    expect_idle_frame(&s, "a loop of collections");
    close_stage(&s);
}

Test(idle_edits, a_refused_parent)
{
    stage s = open_stage(street, NULL);
    GIVES(DG_ECYCLE, dg_object_set_parent(s.scene, object_named(&s, "Car"), object_named(&s, "Wheel")));
    expect_idle_frame(&s, "a loop of objects");
    close_stage(&s);

    s = open_stage(character_scene, NULL);
    GIVES(DG_ECYCLE, dg_item_set_text(s.scene, SCENE, "armatures['Arm'].bones['Upper'].parent", "Lower"));
    expect_idle_frame(&s, "a loop of bones");
    close_stage(&s);
}

Test(idle_edits, a_refused_name_or_value)
{
    stage s = open_stage(street, NULL);
    GIVES(DG_EEXIST, dg_item_rename(s.scene, item_at(&s, "objects['Car'].modifiers['Row']"), "Lift"));
    expect_idle_frame(&s, "a name that is taken");
    GIVES(DG_ERANGE, dg_item_set_float(s.scene, SCENE, "objects['Camera'].constraints['Follow'].influence", 2));
    expect_idle_frame(&s, "a value out of range");
    GIVES(DG_EINVAL, dg_item_set_floats(s.scene, SCENE, "meshes['Panel'].uvs", (const float[]){0, 0}, 2));
    expect_idle_frame(&s, "an array of the wrong length");
    close_stage(&s);
}
