#include "support.h"

#include "blender_render_data.h"

/* Objects A and B share the sample mesh. The stage's reader asks for everything. */
static stage open_sample(const dg_scene_options *options)
{
    stage s = open_stage(
        "`materials`: [{`name`: `Red`}, {`name`: `Blue`}], `meshes`: [{`name`: `M`, `materials`: [`Red`, `Red`]}],"
        "`objects`: [{`name`: `A`, `data`: `M`}, {`name`: `B`, `data`: `M`, `material_slots`: [null, `Blue`]}]",
        options);
    dg_item mesh = item_at(&s, "meshes['M']");
    dg_mesh_data data = {sizeof data,   LENGTH(sample_positions), LENGTH(sample_sizes), sample_positions, sample_sizes,
                         sample_corners};
    OK(dg_mesh_set_geometry(s.scene, dg_item_mesh(mesh), &data));
    OK(dg_item_set_ints(s.scene, mesh, "smooth", sample_smooth, LENGTH(sample_smooth)));
    step(&s);
    dg_reader_destroy(s.reader);
    OK(dg_reader_create_with(
        s.scene,
        &(dg_reader_options){.size = sizeof(dg_reader_options), .mesh_data = DG_MESH_TRIANGLES | DG_MESH_NORMALS},
        &s.reader));
    return s;
}

static dg_mesh_view view_of(const stage *s, const char *name)
{
    return mesh_of(s, object_named(s, name));
}

static void expect_blenders(dg_mesh_view view)
{
    cr_assert_eq(view.triangle_count, LENGTH(blender_triangles) / 3);
    for (size_t i = 0; i < LENGTH(blender_triangles); i += 3) {
        /* A triangle may start at any of its corners. */
        size_t turn = view.triangles[i + 1] == blender_triangles[i]   ? 1
                      : view.triangles[i + 2] == blender_triangles[i] ? 2
                                                                      : 0;
        for (size_t k = 0; k < 3; k++)
            cr_assert_eq(view.triangles[i + (k + turn) % 3], blender_triangles[i + k]);
    }
    for (size_t i = 0; i < LENGTH(blender_normals); i++)
        AT(view.normals[i], blender_normals[i].x, blender_normals[i].y, blender_normals[i].z);
}

Test(render_data, matches_blender_whichever_allocation_fails)
{
    for (size_t nth = 1, has_failed = 1; has_failed; nth++) {
        counter count = {0};
        stage s = open_sample(&(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
        count.refuse_at = count.calls + nth;
        has_failed = dg_scene_evaluate(s.scene) == DG_ENOMEM;
        count.refuse_at = 0;
        step(&s);
        expect_blenders(view_of(&s, "A"));
        close_stage(&s);
        cr_assert_eq(count.bytes, 0);
    }
}

Test(render_data, is_only_for_readers_that_ask)
{
    stage s = open_sample(NULL);
    dg_reader *plain;
    REFUSED(s.scene, DG_EUNSUPPORTED, "mesh data",
            dg_reader_create_with(
                s.scene, &(dg_reader_options){.size = sizeof(dg_reader_options), .mesh_data = 1U << 30}, &plain));
    OK(dg_reader_create(s.scene, &plain));
    step(&s);
    dg_mesh_view view = {.size = sizeof view};
    OK(dg_snapshot_get_mesh(dg_reader_acquire(plain), object_named(&s, "A"), &view));
    cr_assert(view.triangles == NULL && view.normals == NULL && view.ranges == NULL);
    dg_reader_destroy(plain);
    close_stage(&s);
}

Test(render_data, an_object_overrides_materials_and_shares_the_rest)
{
    stage s = open_sample(NULL);
    step(&s);
    dg_mesh_view a = view_of(&s, "A"), b = view_of(&s, "B");
    cr_assert(a.triangles == b.triangles && a.normals == b.normals && a.triangles_version == b.triangles_version);
    cr_assert_eq(a.materials[1].index, item_at(&s, "materials['Red']").index);
    cr_assert_eq(b.materials[0].index, item_at(&s, "materials['Red']").index);
    cr_assert_eq(b.materials[1].index, item_at(&s, "materials['Blue']").index);
    close_stage(&s);
}

Test(render_data, triangles_keep_their_version_until_a_cut_changes)
{
    stage s = open_sample(NULL);
    step(&s);
    uint64_t version = view_of(&s, "A").triangles_version;
    edit(&s, "{`set`: `meshes['M'].positions[4]`, `to`: [2, 0.5, 0]}");
    cr_assert_eq(view_of(&s, "A").triangles_version, version);
    cr_assert_gt(view_of(&s, "A").normals[5].z, blender_normals[5].z);
    edit(&s, "{`set`: `meshes['M'].positions[1]`, `to`: [0.3, 0.6, 0.1]}");
    cr_assert_neq(view_of(&s, "A").triangles_version, version);
    close_stage(&s);
}

Test(render_data, ranges_group_triangles_by_material)
{
    stage s = open_sample(NULL);
    edit(&s, "{`set`: `meshes['M'].material_indices`, `to`: [3, 0, 3, 0]}");
    dg_mesh_view view = view_of(&s, "A");
    const dg_material_range expected[] = {{0, 0, 4}, {3, 4, 4}};
    cr_assert_eq(view.range_count, 2);
    cr_assert_eq(memcmp(view.ranges, expected, sizeof expected), 0);
    cr_assert_eq(view.triangles[0], 4);
    cr_assert_eq(view.triangles[12], 0);
    close_stage(&s);
}

Test(render_data, a_reader_may_join_while_the_evaluator_runs)
{
    stage s = open_sample(NULL);
    dg_evaluator *evaluator;
    dg_reader *plain;
    dg_reader_destroy(s.reader);
    OK(dg_reader_create(s.scene, &plain));
    step(&(stage){.scene = s.scene, .reader = plain});
    const dg_snapshot *held = dg_reader_acquire(plain);
    OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    OK(dg_reader_create_with(
        s.scene,
        &(dg_reader_options){.size = sizeof(dg_reader_options), .mesh_data = DG_MESH_TRIANGLES | DG_MESH_NORMALS},
        &s.reader));
    dg_object a = object_named(&s, "A");
    OK(dg_evaluator_submit(evaluator));
    dg_mesh_view view = {.size = sizeof view};
    OK(dg_snapshot_get_mesh(held, a, &view));
    cr_assert_null(view.normals);
    OK(dg_evaluator_wait(evaluator));
    s.snapshot = dg_reader_acquire(s.reader);
    expect_blenders(view_of(&s, "A"));
    dg_reader_destroy(plain);
    close_stage(&s);
}
