/* The conventions that hold across the API, and the kept budget profile. */
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_about(double found, double expected)
{
    return fabs(found - expected) < 1e-9;
}

Test(api, stopping_what_does_not_run_does_nothing)
{
    dg_status (*const stops[])(dg_scene *) = {dg_history_stop, dg_profile_stop, dg_recording_stop, dg_replay_stop};
    stage s = open_stage(NULL, NULL);
    for (size_t i = 0; i < LENGTH(stops); i++) {
        OK(stops[i](s.scene));
        cr_assert_eq(dg_scene_error(s.scene)[0], '\0');
        GIVES(DG_EINVAL, stops[i](NULL));
    }
    close_stage(&s);
}

Test(api, a_size_of_zero_fills_the_whole_mesh_view)
{
    stage s = load_stage("`meshes`: [{`name`: `M`, `positions`: [[0,0,0],[1,0,0],[0,1,0]], `faces`: [[0,1,2]]}],"
                         "`objects`: [{`name`: `O`, `data`: `M`}]",
                         NULL);
    dg_reader *reader;
    dg_mesh_view view = {0};
    OK(dg_reader_create_with(s.scene, &(dg_reader_options){.mesh_data = DG_MESH_NORMALS}, &reader));
    step(&s);
    OK(dg_snapshot_get_mesh(dg_reader_acquire(reader), object_named(&s, "O"), &view));
    cr_assert(view.normals != NULL);
    AT(view.normals[2], 0, 0, 1);
    dg_reader_destroy(reader);
    close_stage(&s);
}

Test(api, a_snapshot_counts_bones_and_instances_from_both_sources)
{
    stage s =
        open_stage("`armatures`: [{`name`: `A`, `bones`: [{`name`: `1`, `head`: [0,0,0], `tail`: [0,1,0]},"
                   "                                       {`name`: `2`, `head`: [0,1,0], `tail`: [0,2,0]}]}],"
                   "`meshes`: [{`name`: `M`, `positions`: [[0,0,0],[1,0,0],[0,1,0]], `faces`: [[0,1,2]]}],"
                   "`collections`: [{`name`: `C`, `objects`: [`Plain`]}],"
                   "`node_groups`: [{`name`: `G`, `type`: `GeometryNodeTree`,"
                   "  `inputs`: [{`name`: `G`, `type`: `NodeSocketGeometry`}],"
                   "  `outputs`: [{`name`: `G`, `type`: `NodeSocketGeometry`}],"
                   "  `nodes`: [{`name`: `I`, `type`: `NodeGroupInput`}, {`name`: `O`, `type`: `NodeGroupOutput`},"
                   "            {`name`: `P`, `type`: `GeometryNodeInstanceOnPoints`}],"
                   "  `links`: [{`from_node`: `I`, `from_socket`: `G`, `to_node`: `P`, `to_socket`: `Points`},"
                   "            {`from_node`: `I`, `from_socket`: `G`, `to_node`: `P`, `to_socket`: `Instance`},"
                   "            {`from_node`: `P`, `from_socket`: `Instances`, `to_node`: `O`, `to_socket`: `G`}]}],"
                   "`objects`: [{`name`: `Rig`, `data`: `A`}, {`name`: `Plain`},"
                   "  {`name`: `Copy`, `instance_type`: `COLLECTION`, `instance_collection`: `C`},"
                   "  {`name`: `Points`, `data`: `M`, `modifiers`: [{`type`: `NODES`, `node_group`: `G`}]}]",
                   NULL);
    static const struct {
        const char *name;
        uint32_t bones, instances;
    } expected[] = {{"Rig", 2, 0}, {"Plain", 0, 0}, {"Copy", 0, 1}, {"Points", 0, 3}};
    for (size_t i = 0; i < LENGTH(expected); i++) {
        dg_object object = object_named(&s, expected[i].name);
        cr_assert_eq(dg_snapshot_bone_count(s.snapshot, object), expected[i].bones);
        cr_assert_eq(dg_snapshot_instance_count(s.snapshot, object), expected[i].instances);
    }
    cr_assert_eq(dg_snapshot_bone_count(s.snapshot, NO_OBJECT), 0);
    cr_assert_eq(dg_snapshot_instance_count(NULL, object_named(&s, "Copy")), 0);
    close_stage(&s);
}

static uint64_t read_time(void *user)
{
    return *(uint64_t *)user;
}

static dg_verdict verdict_after_a_frame(dg_scene *scene)
{
    dg_verdict verdict = 0;
    OK(dg_budget_end_frame(scene));
    OK(dg_budget_ask(scene, "work", &verdict));
    return verdict;
}

Test(api, changing_only_the_flags_of_a_budget_keeps_its_warm_up)
{
    uint64_t now = 0;
    dg_budget_options options = {.clock = read_time, .user = &now};
    stage s = open_stage(NULL, NULL);
    OK(dg_budget_configure(s.scene, &options));
    now += 4000000000;
    options.flags = DG_BUDGET_GRAPH_OVERLAPS;
    OK(dg_budget_configure(s.scene, &options));
    cr_assert_eq(verdict_after_a_frame(s.scene), DG_REFUSED_WARMING_UP);
    now += 2000000000;
    cr_assert_eq(verdict_after_a_frame(s.scene), DG_ADMITTED_ON_TRIAL);
    options.flags = 0;
    options.frame_rate = 30;
    OK(dg_budget_configure(s.scene, &options));
    cr_assert_eq(verdict_after_a_frame(s.scene), DG_REFUSED_WARMING_UP);
    close_stage(&s);
}

static double recent_time(dg_scene *scene, const char *category)
{
    double seconds = -1;
    OK(dg_budget_recent_time(scene, category, &seconds));
    return seconds;
}

Test(api, a_budget_gives_the_recent_time_of_each_category)
{
    stage s = open_stage(NULL, NULL);
    cr_assert(recent_time(s.scene, NULL) == 0);
    for (int i = 0; i < 600; i++) {
        OK(dg_budget_report(s.scene, "logic", i < 100 ? 0.009 : 0.002));
        OK(dg_budget_report(s.scene, "physics", 0.003));
        OK(dg_budget_end_frame(s.scene));
    }
    cr_assert(is_about(recent_time(s.scene, "logic"), 0.002));
    cr_assert(is_about(recent_time(s.scene, "physics"), 0.003));
    cr_assert(is_about(recent_time(s.scene, NULL), 0.005));
    cr_assert(recent_time(s.scene, "sound") == 0);
    GIVES(DG_EINVAL, dg_budget_recent_time(s.scene, "logic", NULL));
    close_stage(&s);
}

Test(api, the_first_version_of_a_budget_profile_loads)
{
    char path[4096], text[256];
    /* make check sets srcdir. Otherwise this is the source tree, or a build folder in it. */
    const char *const folders[] = {getenv("srcdir"), ".", ".."};
    FILE *file = NULL;
    for (size_t i = folders[0] == NULL; file == NULL && i < LENGTH(folders); i++) {
        (void)snprintf(path, sizeof path, "%s/test/release/version1/costs.txt", folders[i]);
        file = fopen(path, "rb");
    }
    cr_assert(file != NULL, "cannot find costs.txt: set srcdir to the source tree");
    size_t size = fread(text, 1, sizeof text, file);
    (void)fclose(file);

    double car, cafe;
    stage s = open_stage(NULL, NULL);
    OK(dg_budget_load(s.scene, text, size));
    OK(dg_budget_cost(s.scene, "spawn a car", NULL, &car));
    OK(dg_budget_cost(s.scene, "open the caf\xc3\xa9", "physics", &cafe));
    cr_assert(is_about(car, 0.0017) && is_about(cafe, 0.00003));
    close_stage(&s);
}
