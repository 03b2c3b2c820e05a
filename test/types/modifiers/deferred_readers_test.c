/* What reads the mesh of an object that defers its morph and skin, beside the same scene with nothing deferred. */
#include "support.h"

#define SET(path, value) "{`set`: `" path "`, `to`: " value "}"
#define BODY(path) "objects['Body']." path

/* Each object after Body reads its mesh in one way, once it is shown. */
static const char scene[] =
    "`materials`: [{`name`: `Paint`}],"
    "`meshes`: [{`name`: `M`, `positions`: [[0,0,0], [2,0,0], [0,2,0]], `faces`: [[0,1,2]],"
    "  `joint_indices`: [0,1, 1,0, 0,0], `joint_weights`: [0.5,0.5, 1,0, 1,0],"
    "  `vertex_groups`: [{`name`: `B`, `weights`: [1,1,0]}],"
    "  `shape_keys`: [{`name`: `Up`, `positions`: [[0,0,0], [2,0,2], [0,2,0]]}]}],"
    "`armatures`: [{`name`: `A`, `bones`: [{`name`: `B`, `tail`: [0,1,0]}]}],"
    "`collections`: [{`name`: `C`, `objects`: [`Body`]}],"
    "`node_groups`: [{`name`: `G`, `type`: `GeometryNodeTree`, `outputs`: [{`name`: `G`, `type`: "
    "`NodeSocketGeometry`}],"
    "  `nodes`: [{`name`: `Out`, `type`: `NodeGroupOutput`},"
    "   {`name`: `Info`, `type`: `GeometryNodeObjectInfo`, `inputs`: {`Object`: `Body`}}],"
    "  `links`: [{`from_node`: `Info`, `from_socket`: `Geometry`, `to_node`: `Out`, `to_socket`: `G`}]}],"
    "`objects`: [{`name`: `Root`}, {`name`: `J`, `parent`: `Root`}, {`name`: `K`, `parent`: `Root`},"
    " {`name`: `Rig`, `data`: `A`},"
    " {`name`: `Body`, `parent`: `Root`, `data`: `M`, `modifiers`: [{`name`: `Morph`, `type`: `MORPH`, `weights`: [0]},"
    "  {`name`: `Skin`, `type`: `SKIN`, `joints`: [{`object`: `J`}, {`object`: `K`}]},"
    "  {`name`: `Bones`, `type`: `ARMATURE`, `object`: `Rig`, `show_viewport`: false}]},"
    " {`name`: `Instancer`, `hide_viewport`: true, `instance_type`: `COLLECTION`, `instance_collection`: `C`},"
    " {`name`: `Child`, `hide_viewport`: true, `parent`: `Body`, `parent_type`: `VERTEX`, `parent_vertices`: [1,0,0]},"
    " {`name`: `Pinned`, `hide_viewport`: true, `location`: [1,0.5,3],"
    "  `constraints`: [{`name`: `W`, `type`: `SHRINKWRAP`, `target`: `Body`}]},"
    " {`name`: `Wrapped`, `hide_viewport`: true, `data`: `M`,"
    "  `modifiers`: [{`name`: `W`, `type`: `SHRINKWRAP`, `target`: `Body`}]},"
    " {`name`: `Copy`, `hide_viewport`: true, `data`: `M`,"
    "  `modifiers`: [{`name`: `N`, `type`: `NODES`, `node_group`: `G`}]}]";

static const char *const readers[] = {"Instancer", "Child", "Pinned", "Wrapped", "Copy"};

static void defer(stage *s, const char *modifier, bool is_deferred)
{
    dg_item item;
    OK(dg_item_find(s->scene, dg_object_item(object_named(s, "Body")), "modifiers", modifier, &item));
    OK(dg_item_set_int(s->scene, item, "defer_to_renderer", is_deferred));
}

static stage open_deferred(void)
{
    stage s = load_stage(scene, NULL);
    defer(&s, "Morph", true);
    defer(&s, "Skin", true);
    step(&s);
    return s;
}

static void hide(stage *s, const char *name, bool is_hidden)
{
    OK(dg_item_set_int(s->scene, dg_object_item(object_named(s, name)), "hide_viewport", is_hidden));
}

/* All that a snapshot says of a reader. */
typedef struct outcome {
    float matrix[16];
    dg_bounds bounds;
    dg_vec3 positions[3];
    uint32_t corners[3], material_count, flags;
} outcome;

static outcome outcome_of(const stage *s, const char *name)
{
    outcome found = {0};
    dg_object object = object_named(s, name);
    dg_instance instance = {.size = sizeof instance};
    dg_mesh_view view = {.size = sizeof view};
    if (dg_snapshot_world_matrix(s->snapshot, object, found.matrix) == DG_ESTALE)
        return found;
    OK(dg_snapshot_world_bounds(s->snapshot, object, &found.bounds));
    if (dg_snapshot_get_mesh(s->snapshot, object, &view) == DG_OK ||
        dg_snapshot_get_instance(s->snapshot, object, 0, &instance, &view) == DG_OK) {
        if (view.vertex_count == 0)
            return found;
        memcpy(found.positions, view.positions, sizeof found.positions);
        memcpy(found.corners, view.corners, sizeof found.corners);
        found.material_count = view.material_count;
        found.flags = instance.flags;
    }
    return found;
}

Test(deferred_readers, each_sees_the_vertices_moved_and_only_then_are_they_moved)
{
    stage s = open_deferred();
    dg_object body = object_named(&s, "Body");
    for (size_t i = 0; i < LENGTH(readers); i++) {
        hide(&s, readers[i], false);
        edit(&s, SET("objects['K'].location[2]", "1"));
        outcome before = outcome_of(&s, readers[i]);
        edit(&s, SET("objects['K'].location[2]", "2"));
        cr_assert_neq(outcome_of(&s, readers[i]).bounds.max.z, before.bounds.max.z, "%s", readers[i]);
        cr_assert_eq(s.stats.modifiers, i < 3 ? 1U : 2U, "%s", readers[i]);
        cr_assert_eq(changes_of(&s, body), DG_CHANGE_POSE);
        AT(mesh_of(&s, body).positions[1], 2, 0, 0);

        hide(&s, readers[i], true);
        step(&s);
        edit(&s, SET("objects['K'].location[2]", "3"));
        cr_assert_eq(s.stats.evaluated, 2);
        cr_assert_eq(s.stats.modifiers, 0);
    }
    close_stage(&s);
}

Test(deferred_readers, share_one_deformed_mesh_which_a_pull_reaches_too)
{
    stage s = open_deferred();
    float matrix[16];
    OK(try_edit(&s, SET("objects['K'].location[2]", "5") "," SET(BODY("modifiers['Morph'].weights[0]"), "0.5")));
    OK(dg_object_world_matrix(s.scene, object_named(&s, "Child"), matrix));
    cr_assert_eq(matrix[14], 6);
    for (size_t i = 0; i < 3; i++)
        hide(&s, readers[i], false);
    step(&s);
    edit(&s, SET("objects['K'].location[2]", "7"));
    cr_assert_eq(s.stats.modifiers, 1);
    AT(outcome_of(&s, "Instancer").bounds.max, 2, 2, 8);
    edit(&s, SET("objects['Root'].location[0]", "7"));
    cr_assert_eq(s.stats.modifiers, 0);
    edit(&s, "{`remove`: `objects['Body']`}");
    cr_assert_eq(dg_snapshot_instance_count(s.snapshot, object_named(&s, "Instancer")), 0);
    close_stage(&s);
}

Test(deferred_readers, get_the_bits_of_a_scene_that_defers_nothing_through_random_edits)
{
    static const char *const modifiers[] = {"Morph", "Skin", "Bones"};
    static const char *const edits[][2] = {
        {SET("objects['K'].location", "[1,2,3]"), SET("objects['K'].location", "[0,0,0.3]")},
        {SET("objects['J'].rotation_euler", "[1,2,3]"), SET("objects['J'].rotation_euler", "[0,0,0]")},
        {SET("objects['Rig'].pose.bones['B'].location[0]", "2"),
         SET("objects['Rig'].pose.bones['B'].location[0]", "0")},
        {SET(BODY("modifiers['Morph'].weights[0]"), "0.7"), SET(BODY("modifiers['Morph'].weights[0]"), "0")},
        {SET(BODY("modifiers['Skin'].show_viewport"), "true"), SET(BODY("modifiers['Skin'].show_viewport"), "false")},
        {SET(BODY("modifiers['Bones'].show_viewport"), "true"), SET(BODY("modifiers['Bones'].show_viewport"), "false")},
        {SET(BODY("scale[0]"), "-1"), SET(BODY("scale[0]"), "1")},
        {SET(BODY("hide_viewport"), "true"), SET(BODY("hide_viewport"), "false")},
        {SET("meshes['M'].joint_weights[0]", "0.1"), SET("meshes['M'].joint_weights[0]", "0.9")},
        {SET("meshes['M'].positions[2]", "[0,2,1]"), SET("meshes['M'].positions[2]", "[0,2,0]")},
        {SET("meshes['M'].materials", "[`Paint`]"), SET("meshes['M'].materials", "[]")},
        {SET("objects['Wrapped'].modifiers['W'].target", "`Body`"),
         SET("objects['Wrapped'].modifiers['W'].target", "null")},
    };
    stage deferred = open_deferred(), plain = open_stage(scene, NULL);
    uint64_t seed = 1;
    for (uint32_t frame = 0; frame < 1500; frame++) {
        const char *text = edits[random_below(&seed, LENGTH(edits))][random_below(&seed, 2)];
        const char *reader = readers[random_below(&seed, LENGTH(readers))];
        bool is_hidden = random_below(&seed, 2) == 0;
        if (random_below(&seed, 3) == 0) {
            const char *modifier = modifiers[random_below(&seed, LENGTH(modifiers))];
            defer(&deferred, modifier, random_below(&seed, 4) != 0);
        }
        if (random_below(&seed, 3) == 0) {
            hide(&deferred, reader, is_hidden);
            hide(&plain, reader, is_hidden);
        }
        edit(&deferred, text);
        edit(&plain, text);
        for (size_t i = 0; i < LENGTH(readers); i++) {
            outcome found = outcome_of(&deferred, readers[i]), expected = outcome_of(&plain, readers[i]);
            cr_assert_eq(memcmp((const char *)&found, (const char *)&expected, sizeof found), 0, "%s in frame %u",
                         readers[i], frame);
        }
    }
    close_stage(&deferred);
    close_stage(&plain);
}

Test(deferred_readers, a_joint_that_hangs_on_the_mesh_is_a_cycle)
{
    stage s = open_deferred();
    edit(&s, SET("objects['K'].parent", "`Child`"));
    cr_assert_not_null(diagnostic_with(&s, "dependency cycle"));
    edit(&s, SET("objects['K'].parent", "`Root`"));
    cr_assert_null(diagnostic_with(&s, "dependency cycle"));
    close_stage(&s);
}

/* Whether a renderer that follows the flag takes the triangle's corners in their authored order. */
static bool keeps_authored_order(const dg_mesh_view *view, bool is_mirrored)
{
    return ((view->corners[0] + 1) % 3 == view->corners[1]) != is_mirrored;
}

Test(mirroring, a_skin_shows_the_same_side_deferred_or_not_and_instanced_or_not)
{
    stage s = open_deferred();
    dg_object body = object_named(&s, "Body"), instancer = object_named(&s, "Instancer");
    bool is_mirrored;
    hide(&s, "Instancer", false);
    for (int bits = 0; bits < 16; bits++) {
        bool mirrors_root = (bits & 2) != 0, mirrors_instancer = (bits & 4) != 0;
        OK(dg_object_set_scale(s.scene, body, (dg_vec3){bits & 1 ? -1 : 1, 1, 1}));
        OK(dg_object_set_scale(s.scene, object_named(&s, "Root"), (dg_vec3){1, mirrors_root ? -1 : 1, 1}));
        OK(dg_object_set_scale(s.scene, instancer, (dg_vec3){-1, -1, mirrors_instancer ? -1 : 1}));
        defer(&s, "Skin", bits < 8);
        step(&s);
        dg_mesh_view view = mesh_of(&s, body);
        OK(dg_snapshot_is_mirrored(s.snapshot, body, &is_mirrored));
        cr_assert_eq(keeps_authored_order(&view, is_mirrored), !mirrors_root);
        dg_instance instance = {.size = sizeof instance};
        OK(dg_snapshot_get_instance(s.snapshot, instancer, 0, &instance, &view));
        cr_assert_eq(keeps_authored_order(&view, instance.flags & DG_INSTANCE_MIRRORED),
                     mirrors_root == mirrors_instancer);
        OK(dg_snapshot_is_mirrored(s.snapshot, object_named(&s, "J"), &is_mirrored));
        cr_assert_eq(is_mirrored, mirrors_root);
    }
    GIVES(DG_ESTALE, dg_snapshot_is_mirrored(s.snapshot, object_named(&s, "Child"), &is_mirrored));
    GIVES(DG_EINVAL, dg_snapshot_is_mirrored(s.snapshot, body, NULL));
    GIVES(DG_EINVAL, dg_snapshot_is_mirrored(NULL, body, &is_mirrored));
    close_stage(&s);
}
