/* MIRROR's vertex groups, bisecting and UVs. mirror_cases_test.c compares whole results with Blender's. */
#include "types/modifiers/generator_support.h"

#include <math.h>
#include <stdio.h>

#define MIRROR(settings) "{`name`: `Mirror`, `type`: `MIRROR`" settings "}"
#define BISECTS ", `use_bisect_axis`: [true, true, true]"
#define SET(property, value) "{`set`: `objects['O'].modifiers['Mirror']." property "`, `to`: " value "}"
#define MOVE(vertex, place) "{`set`: `meshes['M'].positions[" #vertex "]`, `to`: " place "}"
/* Across x = 0, with the UVs of a plan view. */
#define STRIP                                                                                                          \
    "`positions`: [[-1,0,0], [1,0,0], [1,1,0], [-1,1,0], [2,0,0], [2,1,0]], `faces`: [[0,1,2,3], [1,4,5,2]], "         \
    "`uvs`: [[-1,0], [1,0], [1,1], [-1,1], [1,0], [2,0], [2,1], [1,1]]"
#define GROUPS                                                                                                         \
    ", `vertex_groups`: [{`name`: `a.L`, `weights`: [0,1,1,0,1,1]}, {`name`: `a.R`, `indices`: [0], `weights`: [1]}]"
#define ON_FACES_AND_EDGES                                                                                             \
    ", `edges`: [[0,1]], `attributes`: [{`name`: `F`, `type`: `INT`, `domain`: `FACE`, `values`: [3, 4]}, "            \
    "{`name`: `crease_edge`, `type`: `FLOAT`, `domain`: `EDGE`, `values`: [0.5]}]"
#define TANGENTS                                                                                                       \
    ", `attributes`: [{`name`: `tangent`, `type`: `FLOAT4`, `domain`: `FACE`, `values`: [[1,0,0,1], [1,0,0,1]]}]"

static stage open_mirror(const char *mesh, const char *modifiers, const dg_scene_options *options)
{
    stage s = open_stack(mesh, modifiers, options);
    dg_reader_destroy(s.reader);
    dg_reader_options wanted = {.size = sizeof wanted,
                                .mesh_data = DG_MESH_ATTRIBUTES | DG_MESH_TANGENTS | DG_MESH_EDGES};
    OK(dg_reader_create_with(s.scene, &wanted, &s.reader));
    step(&s);
    return s;
}

static dg_attribute attribute_named(const stage *s, const char *name)
{
    dg_attribute attribute = {.size = sizeof attribute};
    OK(dg_attributes_find(stack_result(s).attributes, name, &attribute));
    return attribute;
}

static float weight_of(const stage *s, const char *name, uint32_t vertex)
{
    dg_attribute group = attribute_named(s, name);
    for (uint32_t i = 0; i < group.count; i++)
        if ((group.indices != NULL ? group.indices[i] : i) == vertex)
            return ((const float *)group.values)[i];
    return 0;
}

Test(mirror, the_copy_follows_the_other_sides_bone)
{
    stage s = open_stage(
        "`meshes`: [{`name`: `M`, `positions`: [[1,0,0], [0,1,0]], "
        "  `vertex_groups`: [{`name`: `Arm.L`, `weights`: [1, 1]}, {`name`: `Arm.R`}]}], "
        "`armatures`: [{`name`: `A`, `bones`: [{`name`: `Arm.L`, `head`: [1,0,0], `tail`: [1,1,0]}, "
        "  {`name`: `Arm.R`, `head`: [-1,0,0], `tail`: [-1,1,0]}]}], "
        "`objects`: [{`name`: `Rig`, `data`: `A`, `pose`: {`bones`: [{`name`: `Arm.L`, `location`: [0,0,3]}]}}, "
        "  {`name`: `O`, `data`: `M`, `modifiers`: [" MIRROR("") ", {`type`: `ARMATURE`, `object`: `Rig`}]}]",
        NULL);
    AT(stack_result(&s).positions[0], 1, 0, 3);
    AT(stack_result(&s).positions[1], 0, 1, 1.5F);
    AT(stack_result(&s).positions[2], -1, 0, 0);
    edit(&s, SET("use_mirror_vertex_groups", "false"));
    AT(stack_result(&s).positions[1], 0, 1, 3);
    AT(stack_result(&s).positions[2], -1, 0, 3);
    close_stage(&s);
}

Test(mirror, pairs_the_names_that_blender_pairs)
{
    static const struct {
        const char *name, *other;
        bool pairs;
    } names[] = {{"a.L", "a.R", true},
                 {"a_r", "a_l", true},
                 {"R-a", "L-a", true},
                 {"a L", "a R", true},
                 {"a.L.001", "a.R.001", true},
                 {".L.1", ".R.1", true},
                 {"L.a.R", "L.a.L", true},
                 {"Lefta", "Righta", true},
                 {"aLEFT", "aRIGHT", true},
                 {"bright", "bleft", true},
                 {"aRIght", "aLEFT", true},
                 {"Right.a.001", "Left.a.001", true},
                 {"Left.L", "Left.R", true},
                 {"a.L", "a.r", false},
                 {"a.L", "A.R", false},
                 {"aL", "aR", false},
                 {".L", ".R", false},
                 {"Left", "Right", false},
                 {"Left.001", "Right.001", false},
                 {"aleftb", "arightb", false},
                 {"a.L_001", "a.R_001", false},
                 {"a.L.1x", "a.R.1x", false},
                 {"a.L.001.002", "a.R.001.002", false},
                 {"a.L.001", "a.R.002", false},
                 {"L.a.R", "R.a.R", false},
                 {"Left.L", "Right.L", false}};
    for (size_t i = 0; i < LENGTH(names); i++) {
        char mesh[256];
        snprintf(mesh, sizeof mesh,
                 "`positions`: [[1,0,0]], `vertex_groups`: [{`name`: `%s`, `weights`: [1]}, {`name`: `%s`}]",
                 names[i].name, names[i].other);
        stage s = open_mirror(mesh, MIRROR(""), NULL);
        cr_assert(weight_of(&s, names[i].other, 1) == names[i].pairs &&
                      weight_of(&s, names[i].name, 1) == !names[i].pairs,
                  "%s and %s", names[i].name, names[i].other);
        close_stage(&s);
    }
}

Test(mirror, follows_edits_of_the_counterpart)
{
    stage s = open_mirror(STRIP GROUPS, MIRROR(""), NULL);
    uint64_t uvs = attribute_named(&s, "UVMap").version;
    cr_assert(weight_of(&s, "a.L", 6) == 1 && weight_of(&s, "a.L", 7) == 0);
    edit(&s, "{`set`: `meshes['M'].vertex_groups['a.R'].weights`, `to`: [0.5]}");
    cr_assert_eq(weight_of(&s, "a.L", 6), 0.5F);
    dg_item right = item_at(&s, "meshes['M'].vertex_groups['a.R']");
    OK(dg_item_rename(s.scene, right, "b"));
    step(&s);
    cr_assert(weight_of(&s, "a.L", 6) == 0 && weight_of(&s, "a.L", 7) == 1 && weight_of(&s, "b", 6) == 0.5F);
    OK(dg_item_rename(s.scene, right, "a.R"));
    step(&s);
    cr_assert(weight_of(&s, "a.L", 6) == 0.5F && weight_of(&s, "a.R", 7) == 1);
    OK(dg_item_remove(s.scene, right));
    step(&s);
    cr_assert(weight_of(&s, "a.L", 6) == 0 && weight_of(&s, "a.L", 7) == 1);
    cr_assert_eq(attribute_named(&s, "UVMap").version, uvs);
    close_stage(&s);
}

Test(mirror, keeps_versions_while_the_cut_stays)
{
    stage s = open_mirror(STRIP GROUPS ON_FACES_AND_EDGES, MIRROR(BISECTS ", `use_mirror_u`: true"), NULL);
    HAS_COUNTS(&s, 10, 4);
    dg_mesh_view before = stack_result(&s);
    edit(&s, MOVE(4, "[3, 0, 1]"));
    cr_assert_neq(stack_result(&s).positions_version, before.positions_version);
    cr_assert_eq(stack_result(&s).topology_version, before.topology_version);
    cr_assert_eq(stack_result(&s).attributes_version, before.attributes_version);

    /* The cut slides along its edge, which changes what is interpolated there and nothing else. */
    uint64_t faces = attribute_named(&s, "F").version, edges = attribute_named(&s, "crease_edge").version;
    cr_assert(weight_of(&s, "a.L", 4) == 0.5F && stack_result(&s).uvs[0] == 0);
    edit(&s, MOVE(0, "[-3, 0, 0]"));
    cr_assert_eq(stack_result(&s).uvs[0], 0.5F);
    cr_assert_eq(stack_result(&s).corners, before.corners);
    cr_assert(attribute_named(&s, "F").version == faces && attribute_named(&s, "crease_edge").version == edges);
    close_stage(&s);
}

Test(mirror, can_bisect_everything_away)
{
    stage s = open_mirror(
        STRIP GROUPS TANGENTS,
        MIRROR(BISECTS ", `mirror_object`: `E`, `use_axis`: [true, true, true]") ", {`type`: `SUBSURF`}", NULL);
    edit(&s, "{`set`: `objects['E'].location`, `to`: [5, 0, 0]}");
    HAS_COUNTS(&s, 0, 0);
    /* An axis of no length gives no plane, so nothing is cut. */
    edit(&s, "{`set`: `objects['E'].scale`, `to`: [0, 0, 0]}");
    cr_assert_neq(stack_result(&s).face_count, 0);
    close_stage(&s);
}

Test(mirror, snaps_only_what_is_nearer_than_the_bisect_threshold)
{
    stage s = open_mirror("`positions`: [[0.25,0,0], [0.125,1,0], [-0.125,2,0], [0,3,0]]",
                          MIRROR(BISECTS ", `bisect_threshold`: 0.25"), NULL);
    HAS_COUNTS(&s, 5, 0);
    AT(stack_result(&s).positions[0], 0.25F, 0, 0);
    AT(stack_result(&s).positions[1], 0, 1, 0);
    AT(stack_result(&s).positions[2], 0, 2, 0);
    edit(&s, SET("bisect_threshold", "0"));
    HAS_COUNTS(&s, 5, 0);
    AT(stack_result(&s).positions[1], 0.125F, 1, 0);
    AT(stack_result(&s).positions[2], 0, 3, 0);
    close_stage(&s);
}

Test(mirror, bisects_a_face_with_a_hole)
{
    /* The hole is joined to the outline by an edge that the face follows twice, and that the plane crosses. */
    static const char *const faces[] = {"[0,1,2,3,0,4,7,6,5,4]", "[4,5,6,7,4,0,3,2,1,0]"};
    for (size_t i = 0; i < LENGTH(faces); i++) {
        char mesh[256];
        snprintf(
            mesh, sizeof mesh,
            "`positions`: [[-1,0,0], [4,-1,0], [4,4,0], [-1,4,0], [1,1,0], [2,1,0], [2,2,0], [1,2,0]], `faces`: [%s]",
            faces[i]);
        stage s = open_mirror(mesh, MIRROR(BISECTS), NULL);
        edit(&s, SET("use_mirror_merge", "false"));
        HAS_COUNTS(&s, 18, 2);
        cr_assert_eq(stack_result(&s).corner_count, 22);
        close_stage(&s);
    }
}

Test(mirror, authored_tangents_agree_with_flipped_uvs)
{
    static const char *const edits[] = {SET("offset_u", "1"), SET("use_mirror_u", "true"), SET("use_mirror_v", "true"),
                                        SET("use_mirror_u", "false")};
    stage authored = open_mirror(STRIP TANGENTS, MIRROR(BISECTS), NULL),
          computed = open_mirror(STRIP, MIRROR(BISECTS), NULL);
    for (size_t i = 0; i < LENGTH(edits); i++) {
        edit(&authored, edits[i]);
        edit(&computed, edits[i]);
        dg_mesh_view a = stack_result(&authored), b = stack_result(&computed);
        cr_assert_eq(a.corner_count, 16);
        for (uint32_t k = 0; k < 4 * a.corner_count; k++)
            cr_assert(fabsf(a.tangents[k] - b.tangents[k]) < 1e-5F, "edit %zu, corner %u", i, k / 4);
    }
    close_stage(&authored);
    close_stage(&computed);
}

/* On the seam a normal keeps its angle to the surface, as in Blender, and turns to lie in the mirror's plane. */
Test(mirror, custom_normals_meet_on_a_seam_unless_it_is_sharp)
{
    stage s = open_mirror(
        UNIT_QUAD ", `smooth`: [true], `edges`: [[0,3]], `attributes`: ["
                  "{`name`: `custom_normal`, `type`: `FLOAT_VECTOR`, `domain`: `FACE`, `values`: [[0.6,0,0.8]]}, "
                  "{`name`: `sharp_edge`, `type`: `BOOLEAN`, `domain`: `EDGE`, `values`: [false]}]",
        MIRROR(""), NULL);
    for (int is_sharp = 0; is_sharp < 2; is_sharp++) {
        dg_mesh_view mesh = stack_result(&s);
        cr_assert_eq(mesh.corner_count, 8);
        for (uint32_t corner = 0; corner < 8; corner++)
            if (mesh.positions[mesh.corners[corner]].x == 0 && !is_sharp)
                cr_assert(fabsf(mesh.normals[corner].x) < 1e-5F && fabsf(mesh.normals[corner].z - 0.8F) < 1e-5F);
            else
                AT(mesh.normals[corner], corner < 4 ? 0.6F : -0.6F, 0, 0.8F);
        edit(&s, "{`set`: `meshes['M'].attributes['sharp_edge'].values`, `to`: [true]}");
    }
    close_stage(&s);
}

Test(mirror, offsets_go_up_the_image_whichever_way_v_runs)
{
    stage s = open_mirror(STRIP, MIRROR(", `offset_v`: 0.25"), NULL);
    cr_assert_eq(stack_result(&s).uvs[17], 0.25F);
    edit(&s, "{`set`: `meshes['M'].uv_origin`, `to`: `TOP_LEFT`}");
    cr_assert_eq(stack_result(&s).uvs[17], -0.25F);
    close_stage(&s);
}

static void expect_identical_results(const stage *a, const stage *b)
{
    static const struct {
        const char *name;
        size_t bytes;
    } all[] = {{"a.L", 4}, {"a.R", 4}, {"F", 4}, {"crease_edge", 4}};
    expect_identical_meshes(stack_result(a), stack_result(b));
    cr_assert_eq(stack_result(a).edge_count, stack_result(b).edge_count);
    for (size_t i = 0; i < LENGTH(all); i++) {
        dg_attribute x = attribute_named(a, all[i].name), y = attribute_named(b, all[i].name);
        cr_assert(x.count == y.count && (x.indices == NULL) == (y.indices == NULL));
        cr_assert(x.count == 0 || memcmp(x.values, y.values, x.count * all[i].bytes) == 0);
        cr_assert(x.count == 0 || x.indices == NULL || memcmp(x.indices, y.indices, x.count * sizeof *x.indices) == 0);
    }
}

static void random_edit(uint64_t *state, char *text, size_t size)
{
    static const char *const switches[] = {
        "use_axis[1]",      "use_bisect_axis[0]", "use_bisect_axis[1]", "use_bisect_flip_axis[0]",
        "use_mirror_merge", "use_mirror_u",       "use_mirror_udim",    "use_mirror_vertex_groups"};
    uint32_t kind = random_below(state, 5), pick = random_below(state, 24), x = random_below(state, 7),
             y = random_below(state, 7);
    if (kind == 0)
        snprintf(text, size, SET("%s", "%s"), switches[pick % LENGTH(switches)], x % 2 ? "true" : "false");
    else if (kind == 1)
        snprintf(text, size, "{`set`: `meshes['M'].vertex_groups['a.R'].weights`, `to`: [0.%u]}", x);
    else
        snprintf(text, size, "{`set`: `meshes['M'].positions[%u]`, `to`: [%d, %d, 0]}", pick % 6, (int)x - 3,
                 (int)y - 2);
}

/* Evaluates with one request for memory refused, if it makes that many, and then again. */
Test(mirror, incremental_results_equal_fresh_ones_even_after_refusals)
{
    enum { EDITS = 60 };
    for (uint64_t seed = 1; seed <= 4; seed++) {
        char edits[EDITS][128];
        uint64_t state = seed;
        counter memory = {0};
        dg_scene_options options = {.size = sizeof options, .allocator = counting(&memory)};
        stage s = open_mirror(STRIP GROUPS ON_FACES_AND_EDGES, MIRROR(BISECTS), &options);
        for (int i = 0; i < EDITS; i++) {
            random_edit(&state, edits[i], sizeof edits[i]);
            OK(try_edit(&s, edits[i]));
            memory.refuse_at = memory.calls + 1 + random_below(&state, 3);
            dg_status status = dg_scene_evaluate(s.scene);
            cr_assert(status == DG_OK || status == DG_ENOMEM);
            memory.refuse_at = 0;
            step(&s);
            stage fresh = open_mirror(STRIP GROUPS ON_FACES_AND_EDGES, "", NULL);
            OK(try_edit(&fresh, "{`add`: `objects['O'].modifiers`, `value`: " MIRROR(BISECTS) "}"));
            for (int k = 0; k <= i; k++)
                OK(try_edit(&fresh, edits[k]));
            step(&fresh);
            expect_identical_results(&s, &fresh);
            close_stage(&fresh);
        }
        close_stage(&s);
        cr_assert_eq(memory.bytes, 0);
    }
}
