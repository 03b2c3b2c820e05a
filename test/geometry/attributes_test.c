#include "attribute_support.h"

#include <math.h>

Test(attributes, are_set_read_and_replaced_by_name)
{
    stage s = open_drawn(TWO_QUADS(""), DG_MESH_ATTRIBUTES);
    dg_item mesh = item_at(&s, "meshes['M']");
    dg_attribute given = {
        sizeof given, DG_DOMAIN_FACE, DG_ATTRIBUTE_INT, .name = "team", .values = (const int32_t[]){7, -9}, .count = 2};
    OK(dg_attribute_set(s.scene, mesh, &given));
    edit(&s, "{`add`: `meshes['M'].attributes`, `value`: {`name`: `wet`, `type`: `FLOAT`}}");
    dg_attribute team = attribute_of(&s, "A", "team"), wet = attribute_of(&s, "A", "wet");
    cr_assert(team.domain == DG_DOMAIN_FACE && team.type == DG_ATTRIBUTE_INT && team.count == 2);
    cr_assert_eq(((const int32_t *)team.values)[1], -9);
    cr_assert(wet.count == 6 && ((const float *)wet.values)[5] == 0, "no values stand for zeros");

    given = (dg_attribute){
        sizeof given, DG_DOMAIN_FACE, DG_ATTRIBUTE_BOOLEAN, .name = "team", .values = (const bool[]){false, true},
        .count = 2};
    OK(dg_attribute_set(s.scene, mesh, &given));
    step(&s);
    OK(dg_attributes_get(view_named(&s, "A").attributes, 0, &team));
    cr_assert_str_eq(team.name, "team", "another type keeps the place");
    cr_assert(team.type == DG_ATTRIBUTE_BOOLEAN && ((const bool *)team.values)[1]);
    GIVES(DG_ERANGE, dg_attributes_get(view_named(&s, "A").attributes, 2, &team));
    GIVES(DG_ENOTFOUND, dg_attributes_find(view_named(&s, "A").attributes, "dry", &team));
    GIVES(DG_ERANGE, dg_attributes_get(NULL, 0, &team));
    close_stage(&s);
}

Test(attributes, refuse_what_does_not_fit_and_change_nothing)
{
    stage s =
        open_drawn(TWO_QUADS(", `attributes`: [{`name`: `a`, `type`: `INT`, `domain`: `FACE`, `values`: [1, 2]}]"),
                   DG_MESH_ATTRIBUTES);
    dg_item mesh = item_at(&s, "meshes['M']");
    const dg_attribute sound = {sizeof sound,
                                DG_DOMAIN_POINT,
                                DG_ATTRIBUTE_FLOAT,
                                .name = "a",
                                .values = (const float[]){0, 1, 2, 0, 0, 0, NAN},
                                .count = 6};
    dg_attribute bad = sound;
    bad.count = 5;
    REFUSED(s.scene, DG_EINVAL, "so 6 and not 5", dg_attribute_set(s.scene, mesh, &bad));
    bad.count = UINT32_MAX;
    REFUSED(s.scene, DG_EINVAL, "for 6 points", dg_attribute_set(s.scene, mesh, &bad));
    bad = sound;
    bad.values = (const float *)sound.values + 1;
    REFUSED(s.scene, DG_EINVAL, "NaN", dg_attribute_set(s.scene, mesh, &bad));
    bad = sound;
    bad.domain = DG_DOMAIN_CURVE;
    REFUSED(s.scene, DG_EINVAL, "no curves", dg_attribute_set(s.scene, mesh, &bad));
    bad = sound;
    bad.type = 99;
    REFUSED(s.scene, DG_EUNSUPPORTED, "'a'", dg_attribute_set(s.scene, mesh, &bad));
    bad = sound;
    bad.flags = DG_ATTRIBUTE_VERTEX_GROUP;
    REFUSED(s.scene, DG_ERANGE, "weights", dg_attribute_set(s.scene, mesh, &bad));
    bad.indices = (const uint32_t[]){3, 3};
    bad.count = 2;
    REFUSED(s.scene, DG_EINVAL, "3 follows 3", dg_attribute_set(s.scene, mesh, &bad));
    REFUSED(s.scene, DG_EINVAL, "cannot have", dg_attribute_set(s.scene, item_at(&s, "objects['A']"), &sound));
    REFUSED(s.scene, DG_ERANGE, "vertex 6", dg_item_set_ints(s.scene, mesh, "edges", (const int32_t[]){0, 6}, 2));
    REFUSED(s.scene, DG_EINVAL, "itself", dg_item_set_ints(s.scene, mesh, "edges", (const int32_t[]){1, 1}, 2));
    step(&s);
    cr_assert_eq(change_count(&s), 0);
    cr_assert_eq(attribute_of(&s, "A", "a").type, DG_ATTRIBUTE_INT);
    close_stage(&s);
}

#define PAINTED                                                                                                        \
    ", `uvs`: [[0,0],[1,0],[1,1],[0,1], [1,0],[2,0],[2,1],[1,1]], `attributes`: ["                                     \
    "{`name`: `heat`, `type`: `FLOAT`, `values`: [0, 1, 2, 3, 4, 5]},"                                                 \
    "{`name`: `team`, `type`: `INT`, `domain`: `FACE`, `values`: [1, 2]}]"

Test(attributes, only_the_edited_one_gets_a_new_version)
{
    stage s = open_drawn(TWO_QUADS(PAINTED), DG_MESH_ATTRIBUTES | DG_MESH_TANGENTS);
    dg_reader *plain;
    OK(dg_reader_create(s.scene, &plain));
    edit(&s, "{`set`: `objects['A'].modifiers`, `to`: [{`type`: `ARRAY`}, {`type`: `SUBSURF`}, {`type`: `CAST`}]}");
    (void)dg_reader_acquire(plain);
    dg_mesh_view before = view_named(&s, "A");
    uint64_t heat = attribute_of(&s, "A", "heat").version, team = attribute_of(&s, "A", "team").version;

    edit(&s, "{`set`: `meshes['M'].attributes['team'].values[1]`, `to`: 5}");
    dg_mesh_view after = view_named(&s, "A");
    cr_assert_eq(changes_of(&s, object_named(&s, "A")), DG_CHANGE_ATTRIBUTES);
    cr_assert_neq(attribute_of(&s, "A", "team").version, team);
    cr_assert_eq(attribute_of(&s, "A", "heat").version, heat);
    cr_assert_neq(after.attributes_version, before.attributes_version);
    cr_assert(after.topology_version == before.topology_version && after.positions_version == before.positions_version);
    cr_assert(after.normals == before.normals && after.tangents == before.tangents, "neither is computed again");
    stage other = {s.scene, plain, dg_reader_acquire(plain), s.stats};
    cr_assert_eq(change_count(&other), 0, "a reader that did not ask is not told");
    cr_assert_null(view_named(&other, "A").attributes);

    edit(&s, "{`set`: `meshes['M'].positions[0][2]`, `to`: 1}");
    cr_assert_eq(changes_of(&s, object_named(&s, "A")), DG_CHANGE_POSITIONS);
    edit(&s, "{`set`: `meshes['M'].uvs[0][0]`, `to`: 0.5}");
    cr_assert_eq(changes_of(&s, object_named(&s, "A")), DG_CHANGE_TOPOLOGY | DG_CHANGE_ATTRIBUTES);
    cr_assert_eq(attribute_of(&s, "A", "heat").version, heat);
    dg_reader_destroy(plain);
    close_stage(&s);
}

Test(attributes, are_emptied_by_a_resize_which_undo_takes_back)
{
    stage s = open_drawn(TWO_QUADS(PAINTED), DG_MESH_ATTRIBUTES);
    dg_mesh_data triangle = {sizeof triangle, 6, 1, view_named(&s, "A").positions, NULL, (const uint32_t[]){0, 1, 2}};
    OK(dg_history_start(s.scene, NULL));
    OK(dg_mesh_set_geometry(s.scene, dg_item_mesh(item_at(&s, "meshes['M']")), &triangle));
    step(&s);
    cr_assert_eq(((const float *)attribute_of(&s, "A", "heat").values)[5], 5);
    cr_assert(attribute_of(&s, "A", "team").count == 1 && *(const int32_t *)attribute_of(&s, "A", "team").values == 0);
    OK(dg_history_commit(s.scene, "resize", 0));
    OK(dg_history_undo(s.scene));
    step(&s);
    cr_assert_eq(((const int32_t *)attribute_of(&s, "A", "team").values)[1], 2);
    close_stage(&s);
}

Test(attributes, listed_edges_come_first_and_a_sharp_one_splits_normals)
{
    stage s = open_drawn(TWO_QUADS(", `smooth`: [true, true], `edges`: [[0, 5], [2, 1], [1, 2]], `attributes`: ["
                                   "{`name`: `sharp_edge`, `type`: `BOOLEAN`, `domain`: `EDGE`}]"),
                         DG_MESH_ATTRIBUTES | DG_MESH_EDGES | DG_MESH_NORMALS);
    edit(&s,
         "{`set`: `meshes['M'].positions[4]`, `to`: [1, 0, 1]}, {`set`: `meshes['M'].positions[5]`, `to`: [1, 1, 1]}");
    dg_mesh_view view = view_named(&s, "A");
    cr_assert_eq(view.edge_count, 8, "seven of faces, and a loose one");
    cr_assert_eq(memcmp(view.edges, (const uint32_t[]){0, 5, 2, 1}, 4 * sizeof(uint32_t)), 0);
    cr_assert(view.corner_edges[1] == 1 && view.corner_edges[7] == 1);
    AT(view.normals[1], -sqrtf(0.5F), 0, sqrtf(0.5F));
    uint64_t version = view.topology_version;
    edit(&s, "{`set`: `meshes['M'].attributes['sharp_edge'].values`, `to`: [false, true, false]}");
    view = view_named(&s, "A");
    AT(view.normals[1], 0, 0, 1);
    AT(view.normals[4], -1, 0, 0);
    cr_assert_neq(view.topology_version, version, "positions and topology together cover normals");
    close_stage(&s);
}

Test(attributes, a_name_with_a_meaning_needs_its_type)
{
    stage s = open_drawn(
        TWO_QUADS(", `attributes`: [{`name`: `sharp_edge`, `type`: `FLOAT`},"
                  "{`name`: `sharp_face`, `type`: `BOOLEAN`, `domain`: `FACE`, `values`: [true, false]},"
                  "{`name`: `material_index`, `type`: `INT`, `domain`: `FACE`, `values`: [-5, 2000000000]}]"),
        DG_MESH_TRIANGLES);
    cr_assert_not_null(diagnostic_with(&s, "'sharp_edge' lacks the type"));
    dg_mesh_view view = view_named(&s, "A");
    cr_assert(!view.smooth[0] && view.smooth[1]);
    cr_assert(view.range_count == 2 && view.ranges[0].material_index == 0 &&
              view.ranges[1].material_index == INT16_MAX);
    close_stage(&s);
}

Test(attributes, sparse_groups_mask_and_stay_sparse)
{
    stage s = open_drawn(TWO_QUADS(", `vertex_groups`: [{`name`: `tip`, `indices`: [4, 70], `weights`: [0.5, 1]}]"),
                         DG_MESH_ATTRIBUTES);
    edit(&s, "{`set`: `objects['A'].modifiers`, `to`: [{`type`: `ARRAY`, `count`: 100},"
             "{`type`: `DISPLACE`, `direction`: `Z`, `mid_level`: 0, `vertex_group`: `tip`}]}");
    dg_attribute tip = attribute_of(&s, "A", "tip");
    cr_assert((tip.flags & DG_ATTRIBUTE_VERTEX_GROUP) && tip.count == 100 && tip.indices[99] == 99 * 6 + 4);
    AT(view_named(&s, "A").positions[10], 4, 0, 0.5F);
    AT(view_named(&s, "A").positions[11], 4, 1, 0);
    close_stage(&s);
}

/* Shades each vertex by its heat, and tilts all normals. */
static dg_status shade(void *user, const void *settings, dg_call *call)
{
    (void)user;
    (void)settings;
    dg_attribute heat = {.size = sizeof heat};
    void *colors, *normals;
    if (dg_attributes_find(dg_call_input(call)->attributes, "heat", &heat) != DG_OK ||
        dg_call_add_attribute(call, "x", DG_DOMAIN_CURVE, DG_ATTRIBUTE_INT, &colors) != DG_EINVAL ||
        dg_call_add_attribute(call, "Color", DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT_COLOR, &colors) != DG_OK ||
        dg_call_add_attribute(call, "custom_normal", DG_DOMAIN_FACE, DG_ATTRIBUTE_FLOAT_VECTOR, &normals) != DG_OK)
        return DG_EINVAL;
    for (size_t i = 0; i < heat.count; i++)
        ((float *)colors)[4 * i] = ((const float *)heat.values)[i] / 5;
    ((dg_vec3 *)normals)[1] = (dg_vec3){0, 3, 4};
    return DG_OK;
}

Test(attributes, an_applications_modifier_reads_and_adds_them)
{
    stage s = open_drawn(TWO_QUADS(PAINTED), DG_MESH_ATTRIBUTES | DG_MESH_NORMALS);
    OK(dg_scene_add_modifier_type(s.scene, &(dg_type_info){.size = sizeof(dg_type_info), .name = "SHADE"}, shade));
    edit(&s, "{`add`: `objects['A'].modifiers`, `value`: {`type`: `SHADE`}}");
    dg_attribute color = attribute_of(&s, "A", "Color");
    cr_assert_eq(((const float *)color.values)[20], 1);
    AT(view_named(&s, "A").normals[0], 0, 0, 1);
    AT(view_named(&s, "A").normals[4], 0, 0.6F, 0.8F);
    edit(&s, "{`set`: `meshes['M'].attributes['team'].values[1]`, `to`: 5}");
    cr_assert_eq(attribute_of(&s, "A", "Color").version, color.version, "the same values keep their version");
    close_stage(&s);
}

Test(attributes, tangents_point_their_bitangent_up_in_the_image)
{
    stage s = open_drawn(TWO_QUADS(""), DG_MESH_TANGENTS);
    cr_assert(view_named(&s, "A").normals != NULL && view_named(&s, "A").tangents == NULL);
    edit(&s, "{`set`: `meshes['M'].uvs`, `to`: [[0,0],[1,0],[1,1],[0,1], [1,0],[2,0],[2,1],[1,1]]}");
    cr_assert(view_named(&s, "A").tangents[0] == 1 && view_named(&s, "A").tangents[3] == 1);
    edit(&s, "{`set`: `meshes['M'].uv_origin`, `to`: `TOP_LEFT`}");
    cr_assert(view_named(&s, "A").tangents[0] == 1 && view_named(&s, "A").tangents[3] == -1);
    edit(&s, "{`add`: `meshes['M'].attributes`, `value`: {`name`: `tangent`, `type`: `FLOAT4`, `domain`: `FACE`,"
             "`values`: [[0, 0, 0, 0], [0, 2, 0, 1]]}}");
    const float *tangents = view_named(&s, "A").tangents;
    cr_assert(tangents[0] == 1 && tangents[3] == -1, "a zero one was not authored");
    cr_assert(tangents[17] == 1 && tangents[19] == 1);
    close_stage(&s);
}
