#include "attribute_support.h"

#define UVS ", `uvs`: [[0,0],[1,0],[1,1],[0,1], [1,-0.0],[2,0],[2,1],[1,1]]"

/* Every triangle's corners must read the same through the indexed mesh as through the view. */
static void expect_faithful(dg_mesh_view view)
{
    const dg_indexed_mesh *indexed = view.indexed;
    const float *uvs = view.uvs != NULL ? attribute_in(indexed->attributes, "UVMap").values : NULL;
    cr_assert_eq(indexed->index_count, 3 * view.triangle_count);
    for (uint32_t i = 0; i < indexed->index_count; i++) {
        size_t corner = view.triangles[i], vertex = indexed->indices[i];
        dg_vec3 position = view.positions[view.corners[corner]], normal = view.normals[corner];
        cr_assert(vertex < indexed->vertex_count && indexed->sources[vertex] == view.corners[corner]);
        AT(indexed->positions[vertex], position.x, position.y, position.z);
        AT(indexed->normals[vertex], normal.x, normal.y, normal.z);
        for (size_t k = 0; uvs != NULL && k < 2; k++)
            cr_assert_eq(uvs[2 * vertex + k], view.uvs[2 * corner + k]);
        for (size_t k = 0; view.tangents != NULL && k < 4; k++)
            cr_assert_eq(indexed->tangents[4 * vertex + k], view.tangents[4 * corner + k]);
    }
}

static uint32_t vertices_after(stage *s, const char *edits)
{
    edit(s, edits);
    expect_faithful(view_named(s, "A"));
    return view_named(s, "A").indexed->vertex_count;
}

Test(indexed_mesh, splits_only_where_something_differs)
{
    stage s = open_drawn(TWO_QUADS(UVS), DG_MESH_INDEXED);
    cr_assert_eq(vertices_after(&s, "{`set`: `meshes['M'].material_indices`, `to`: [1, 0]}"), 6);
    cr_assert_eq(view_named(&s, "A").range_count, 2);
    cr_assert_eq(vertices_after(&s, "{`set`: `meshes['M'].uvs[4][0]`, `to`: 0.5}"), 7);
    cr_assert_eq(vertices_after(&s, "{`set`: `meshes['M'].positions[4][2]`, `to`: 1}"), 8);
    cr_assert_eq(vertices_after(&s, "{`set`: `meshes['M'].smooth`, `to`: [true, true]}"), 7);
    cr_assert_eq(vertices_after(&s, "{`add`: `meshes['M'].attributes`, `value`: {`name`: `team`, `type`: `INT`,"
                                    "`domain`: `FACE`, `values`: [3, 4]}}"),
                 8);
    dg_attribute team = attribute_in(view_named(&s, "A").indexed->attributes, "team");
    cr_assert(team.domain == DG_DOMAIN_POINT && team.count == 8 && ((const int32_t *)team.values)[7] == 4);
    cr_assert_eq(vertices_after(&s, "{`set`: `meshes['M'].attributes['team'].values[1]`, `to`: 3}"), 7);
    close_stage(&s);
}

Test(indexed_mesh, keeps_the_versions_of_what_did_not_change)
{
    stage s = open_drawn(TWO_QUADS(UVS ", `smooth`: [true, true], `attributes`: [{`name`: `heat`, `type`: `FLOAT`}]"),
                         DG_MESH_INDEXED | DG_MESH_TANGENTS);
    edit(&s, "{`set`: `objects['A'].modifiers`, `to`: [{`type`: `TRIANGULATE`, `quad_method`: `FIXED`}]}");
    dg_indexed_mesh first = *view_named(&s, "A").indexed;
    uint64_t uvs = attribute_in(first.attributes, "UVMap").version,
             heat = attribute_in(first.attributes, "heat").version;
    cr_assert_eq(vertices_after(&s, "{`set`: `meshes['M'].positions[4][2]`, `to`: 1}"), 6);
    dg_indexed_mesh moved = *view_named(&s, "A").indexed;
    cr_assert(moved.layout_version == first.layout_version && moved.indices_version == first.indices_version);
    cr_assert(moved.vertices_version != first.vertices_version && moved.attributes == first.attributes);
    edit(&s, "{`set`: `meshes['M'].attributes['heat'].values`, `to`: [1, 2, 3, 4, 5, 6]}");
    const dg_indexed_mesh *painted = view_named(&s, "A").indexed;
    cr_assert(painted->vertices_version == moved.vertices_version && painted->indices_version == first.indices_version);
    cr_assert_eq(attribute_in(painted->attributes, "UVMap").version, uvs);
    cr_assert_neq(attribute_in(painted->attributes, "heat").version, heat);
    close_stage(&s);
}

Test(indexed_mesh, is_not_split_for_another_readers_tangents)
{
    stage s = open_drawn(TWO_QUADS(", `uvs`: [[0,0],[1,0],[1,1],[0,1], [1,0],[0,0],[0,1],[1,1]]"), DG_MESH_INDEXED);
    stage other = s;
    dg_reader_options options = {.size = sizeof options, .mesh_data = DG_MESH_INDEXED | DG_MESH_TANGENTS};
    OK(dg_reader_create_with(s.scene, &options, &other.reader));
    cr_assert_eq(vertices_after(&s, "{`set`: `meshes['M'].positions[0][0]`, `to`: -1}"), 6);
    cr_assert_null(view_named(&s, "A").indexed->tangents);
    other.snapshot = dg_reader_acquire(other.reader);
    expect_faithful(view_named(&other, "A"));
    cr_assert_eq(view_named(&other, "A").indexed->vertex_count, 8, "mirrored UVs have opposite tangents");
    dg_reader_destroy(other.reader);
    close_stage(&s);
}

Test(indexed_mesh, takes_generated_and_empty_meshes)
{
    stage s = open_drawn(TWO_QUADS(UVS), DG_MESH_INDEXED | DG_MESH_TANGENTS);
    cr_assert_gt(vertices_after(&s, "{`set`: `objects['A'].modifiers`, `to`: [{`type`: `SOLIDIFY`, `thickness`: 1},"
                                    "{`type`: `SUBSURF`, `levels`: 3}]}"),
                 2000);
    dg_mesh_data nothing = {.size = sizeof nothing};
    OK(dg_mesh_set_geometry(s.scene, dg_item_mesh(item_at(&s, "meshes['M']")), &nothing));
    cr_assert_eq(vertices_after(&s, "{`add`: `meshes['M'].attributes`, `value`: {`name`: `a`, `type`: `INT`}}"), 0);
    close_stage(&s);
}
