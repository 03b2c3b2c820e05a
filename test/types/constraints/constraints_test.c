#include "support.h"

#include <math.h>
#include <stdio.h>

/* The owner O has the constraint C. The target T is a triangle. */
static stage open_pair(const char *constraint)
{
    char json[1024];
    (void)snprintf(json, sizeof json,
                   "`meshes`: [{`name`: `M`, `positions`: [[-9,-9,0], [9,-9,0], [0,9,0]], `faces`: [[0,1,2]]}],"
                   "`objects`: [{`name`: `P`}, {`name`: `T`, `data`: `M`, `location`: [4,0,3], `scale`: [2,2,2]},"
                   "{`name`: `O`, `parent`: `P`, `constraints`: [{`name`: `C`, %s}]}]",
                   constraint);
    return open_stage(json, NULL);
}

/* Where the owner's matrix takes a point. */
static dg_vec3 carried(const stage *s, float x, float y, float z)
{
    float m[16];
    OK(dg_snapshot_world_matrix(s->snapshot, object_named(s, "O"), m));
    return (dg_vec3){m[0] * x + m[4] * y + m[8] * z + m[12], m[1] * x + m[5] * y + m[9] * z + m[13],
                     m[2] * x + m[6] * y + m[10] * z + m[14]};
}

#define AIMED(type) "`target`: `T`, `type`: `" type "`"

static const struct {
    const char *constraint;
    dg_vec3 corner; /* where (1, 1, 1) goes */
} samples[] = {
    {AIMED("COPY_LOCATION") ", `invert_x`: true, `influence`: 0.5", {-1, 1, 2.5F}},
    {AIMED("COPY_ROTATION"), {1, 1, 1}},
    {AIMED("COPY_SCALE") ", `power`: 2, `use_y`: false", {4, 1, 4}},
    {AIMED("COPY_TRANSFORMS") ", `influence`: 0.5", {3.5F, 1.5F, 3}},
    {"`type`: `LIMIT_LOCATION`, `use_min_x`: true, `min_x`: 2, `owner_space`: `LOCAL`", {3, 1, 1}},
    {"`type`: `LIMIT_ROTATION`, `use_limit_z`: true, `min_z`: 1.5707963, `max_z`: 2", {-1, 1, 1}},
    {"`type`: `LIMIT_ROTATION`, `use_limit_z`: true, `min_z`: 3.1415927, `max_z`: 4.712389", {-1, -1, 1}},
    {"`type`: `LIMIT_ROTATION`, `use_limit_z`: true, `min_z`: 3.1415927, `max_z`: 4.712389,"
     "`use_legacy_behavior`: false",
     {1, -1, 1}},
    {"`type`: `LIMIT_SCALE`, `use_max_z`: true, `max_z`: 0.5", {1, 1, 0.5F}},
    {"`type`: `MAINTAIN_VOLUME`, `volume`: 4", {2, 1, 2}},
    {AIMED("LIMIT_DISTANCE") ", `distance`: 2.5", {3, 1, 2.5F}},
    {AIMED("TRACK_TO"), {-1.4F, -1, 0.2F}},
    {AIMED("DAMPED_TRACK") ", `track_axis`: `TRACK_X`", {0.2F, 1, 1.4F}},
    {AIMED("LOCKED_TRACK"), {1, -1, 1}},
    {AIMED("STRETCH_TO") ", `rest_length`: 1.25, `keep_axis`: `PLANE_Z`", {2.9F, -0.5F, 2.8F}},
    {AIMED("CHILD_OF") ", `use_location_z`: false", {6, 2, 2}},
    {AIMED("FLOOR") ", `use_rotation`: true, `offset`: 1", {1, 1, 6}},
    {AIMED("TRANSFORM") ", `map_to_y_from`: `X`, `from_max_x`: 8, `to_max_y`: 2", {1, 2, 1}},
    {AIMED("SHRINKWRAP") ", `distance`: 0.5", {1, 1, 3}},
    {AIMED("SHRINKWRAP") ", `shrinkwrap_type`: `PROJECT`, `distance`: 0.5", {1, 1, 3.5F}},
    {AIMED("SHRINKWRAP") ", `shrinkwrap_type`: `NEAREST_VERTEX`", {5, 19, 4}},
};

Test(constraints, each_type_is_right_stays_finite_in_degenerate_poses_and_recovers)
{
    static const char *const troubles[] = {
        "{`set`: `objects['T'].location`, `to`: [0,0,0]}",  "{`set`: `objects['T'].location`, `to`: [0,0,5]}",
        "{`set`: `objects['T'].location`, `to`: [0,-5,0]}", "{`set`: `objects['P'].scale`, `to`: [0,1,1]}",
        "{`set`: `objects['T'].scale`, `to`: [0,0,0]}",     "{`set`: `objects['P'].scale`, `to`: [0,0,0]}"};
    for (size_t i = 0; i < LENGTH(samples); i++) {
        stage s = open_pair(samples[i].constraint);
        dg_vec3 first = carried(&s, 1, 1, 1), now;
        AT(first, samples[i].corner.x, samples[i].corner.y, samples[i].corner.z);
        for (size_t k = 0; k < LENGTH(troubles); k++) {
            edit(&s, troubles[k]);
            now = carried(&s, 1, 1, 1);
            cr_assert(isfinite(now.x + now.y + now.z), "%s", samples[i].constraint);
        }
        edit(&s, "{`set`: `objects['T'].location`, `to`: [4,0,3]}, {`set`: `objects['T'].scale`, `to`: [2,2,2]},"
                 "{`set`: `objects['P'].scale`, `to`: [1,1,1]}");
        now = carried(&s, 1, 1, 1);
        cr_assert(now.x == first.x && now.y == first.y && now.z == first.z, "%s", samples[i].constraint);
        close_stage(&s);
    }
}

/* The target's other Euler angles are (0.64, 2.64, 0.64). Only on the circle are the given ones nearer to (2, 0, 2). */
Test(constraints, copied_angles_are_the_nearer_on_the_circle_unless_legacy)
{
    stage s = open_pair(AIMED("COPY_ROTATION") ", `use_y`: false");
    edit(&s, "{`set`: `objects['T'].rotation_euler`, `to`: [-2.5,0.5,-2.5]},"
             "{`set`: `objects['O'].rotation_euler`, `to`: [2,0,2]}");
    AT(carried(&s, 1, 0, 0), -cosf(2.5F), sinf(2.5F), 0);
    edit(&s, "{`set`: `objects['O'].constraints['C'].use_legacy_behavior`, `to`: false}");
    AT(carried(&s, 1, 0, 0), cosf(2.5F), -sinf(2.5F), 0);
    close_stage(&s);
}

Test(constraints, a_pivot_is_the_centre_of_the_owners_rotation)
{
    stage s = open_pair("`type`: `PIVOT`, `offset`: [1, 0, 0]");
    edit(&s, "{`set`: `objects['O'].location`, `to`: [0, 2, 0]},"
             "{`set`: `objects['O'].rotation_euler[2]`, `to`: 1.5707963}");
    AT(carried(&s, 0, 0, 0), 1, 1, 0);
    edit(&s, "{`set`: `objects['O'].constraints['C'].use_relative_location`, `to`: false}");
    AT(carried(&s, 0, 0, 0), -1, -1, 0);
    edit(&s, "{`set`: `objects['O'].constraints['C'].target`, `to`: `T`}");
    AT(carried(&s, 0, 0, 0), 3, -5, 0);
    edit(&s, "{`set`: `objects['O'].constraints['C'].rotation_range`, `to`: `NZ`}");
    AT(carried(&s, 0, 0, 0), 0, 2, 0);
    close_stage(&s);
}

Test(constraints, a_vertex_group_is_followed_through_the_stack)
{
    stage s = open_pair(AIMED("COPY_TRANSFORMS") ", `subtarget`: `G`");
    cr_assert_not_null(diagnostic_with(&s, "no such vertex group"));
    edit(&s, "{`add`: `meshes['M'].vertex_groups`, `value`: {`name`: `G`, `weights`: [0.25, 0.5, 0]}}");
    cr_assert_null(diagnostic_with(&s, "no such vertex group"));
    AT(carried(&s, 1, 2, 3), 9, -20, 6);
    edit(&s, "{`add`: `objects['T'].modifiers`, `value`: {`type`: `DISPLACE`, `strength`: 2}}");
    AT(carried(&s, 0, 0, 0), 10, -18, 5);
    close_stage(&s);
}

Test(constraints, the_spaces_of_bones_are_the_worlds_for_a_target_that_is_an_object)
{
    stage s = open_pair(AIMED("COPY_LOCATION") ", `target_space`: `POSE`");
    edit(
        &s,
        "{`add`: `objects`, `value`: {`name`: `Q`, `location`: [1, 0, 0]}}, {`set`: `objects['T'].parent`, `to`: `Q`}");
    AT(carried(&s, 0, 0, 0), 5, 0, 3);
    close_stage(&s);
}

Test(constraints, only_what_changed_runs)
{
    stage s = open_pair(AIMED("COPY_LOCATION") ", `use_x`: false");
    edit(&s, "{`set`: `objects['T'].location[0]`, `to`: 7}");
    cr_assert_eq(s.stats.constraints, 1);
    cr_assert_eq(changes_of(&s, object_named(&s, "O")), 0);
    edit(&s, "{`set`: `objects['O'].constraints['C'].mute`, `to`: true}");
    edit(&s, "{`set`: `objects['T'].location[2]`, `to`: 7}");
    cr_assert_eq(s.stats.constraints, 0);
    AT(carried(&s, 0, 0, 0), 0, 0, 0);
    close_stage(&s);
}

Test(constraints, a_removed_target_is_not_replaced_by_a_newcomer)
{
    stage s = open_pair(AIMED("COPY_LOCATION"));
    edit(&s, "{`remove`: `objects['T']`}");
    edit(&s, "{`add`: `objects`, `value`: {`name`: `T`, `location`: [1,1,1]}}");
    AT(carried(&s, 0, 0, 0), 0, 0, 0);
    edit(&s, "{`remove`: `objects['O'].constraints['C']`}");
    AT(carried(&s, 0, 0, 0), 0, 0, 0);
    close_stage(&s);
}

Test(constraints, a_cycle_is_reported_without_its_bystanders_and_can_be_opened)
{
    stage s = open_pair(AIMED("COPY_LOCATION"));
    edit(&s, "{`add`: `objects['T'].constraints`, `value`: {`name`: `Back`, `type`: `COPY_SCALE`, `target`: `O`}}");
    edit(&s, "{`add`: `objects`, `value`: {`name`: `Z`, `constraints`: [{`name`: `C`, " AIMED("COPY_LOCATION") "}]}}");
    cr_assert_not_null(diagnostic_with(&s, "objects['T']"));
    cr_assert_null(diagnostic_with(&s, "objects['Z']"));
    AT(place_of(&s, object_named(&s, "Z")), 4, 0, 3);
    edit(&s, "{`set`: `objects['T'].constraints['Back'].mute`, `to`: true}");
    cr_assert_null(diagnostic_with(&s, "objects['T']"));
    AT(carried(&s, 0, 0, 0), 4, 0, 3);
    close_stage(&s);
}

Test(constraints, a_search_tree_follows_the_mesh_and_not_the_matrices)
{
    stage s = open_pair(AIMED("SHRINKWRAP"));
    edit(&s, "{`set`: `objects['T'].location[2]`, `to`: 7}, {`set`: `objects['O'].location[0]`, `to`: 1}");
    cr_assert_eq(s.stats.geometry, 0);
    AT(carried(&s, 0, 0, 0), 1, 0, 7);
    edit(&s, "{`set`: `meshes['M'].positions`, `to`: [[-9,-9,1], [9,-9,1], [0,9,1]]}");
    uint64_t with_tree = s.stats.geometry;
    AT(carried(&s, 0, 0, 0), 1, 0, 9);
    edit(&s, "{`set`: `objects['O'].constraints['C'].mute`, `to`: true}");
    edit(&s, "{`set`: `meshes['M'].positions[0][2]`, `to`: 2}");
    cr_assert_eq(s.stats.geometry, with_tree - 1);
    close_stage(&s);
}

static dg_status hover(void *user, const dg_constraint_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        dg_mesh_view view = {.size = sizeof view};
        if (dg_call_get_mesh(batch->calls[i], dg_call_target(batch->calls[i]), &view))
            *(uint32_t *)user = view.vertex_count;
        batch->owners[i].rows[2][3] = batch->targets[i].rows[2][3] + *(const float *)batch->settings[i];
    }
    return DG_OK;
}

Test(constraints, an_application_adds_a_type)
{
    uint32_t vertices = 0;
    stage s = open_pair("`type`: `LIMIT_SCALE`");
    dg_type_info info = {.size = sizeof info,
                         .flags = DG_CONSTRAINT_READS_MESH,
                         .name = "HOVER",
                         .settings_size = sizeof(float),
                         .properties = (const dg_property_info[]){{.name = "height", .type = DG_FLOAT}, {0}},
                         .user = &vertices};
    REFUSED(s.scene, DG_EINVAL, "needs a target", dg_scene_add_constraint_type(s.scene, &info, hover));
    info.flags |= DG_CONSTRAINT_TARGETED;
    GIVES(DG_EINVAL, dg_scene_add_constraint_type(s.scene, &info, NULL));
    OK(dg_scene_add_constraint_type(s.scene, &info, hover));
    GIVES(DG_EEXIST, dg_scene_add_constraint_type(s.scene, &info, hover));
    edit(&s, "{`add`: `objects['O'].constraints`, `value`: {`name`: `H`, " AIMED(
                 "HOVER") ", `height`: 1, `influence`: 0.5}}");
    AT(carried(&s, 0, 0, 0), 0, 0, 2);
    cr_assert_eq(vertices, 3);
    close_stage(&s);
}

Test(constraints, a_length_that_blender_would_measure_is_refused)
{
    stage s = open_pair("`type`: `STRETCH_TO`, `rest_length`: 1");
    REFUSED(s.scene, DG_ERANGE, "rest_length",
            dg_item_set_float(s.scene, SCENE, "objects['O'].constraints['C'].rest_length", 0));
    GIVES(DG_ERANGE,
          try_edit(&s, "{`add`: `objects['O'].constraints`, `value`: {`type`: `LIMIT_DISTANCE`, `distance`: 0}}"));
    close_stage(&s);
}

Test(constraints, objects_that_target_each_other_are_deleted_and_rebuilt_without_a_trace)
{
    stage s = open_stage(NULL, NULL);
    dg_scene_stats start = s.stats, warm = s.stats;
    for (int round = 0; round < 1000; round++) {
        edit(&s, "{`add`: `objects`, `value`: {`name`: `A`}}, {`add`: `objects`, `value`: {`name`: `B`, `parent`: `A`,"
                 " `constraints`: [{`type`: `COPY_LOCATION`, `target`: `A`}]}},"
                 "{`add`: `objects['A'].constraints`, `value`: {`type`: `DAMPED_TRACK`, `target`: `B`}}");
        cr_assert_not_null(diagnostic_with(&s, "cycle"));
        edit(&s, round % 2 ? "{`remove`: `objects['A']`}, {`remove`: `objects['B']`}"
                           : "{`remove`: `objects['B']`}, {`remove`: `objects['A']`}");
        if (round == 20)
            warm = s.stats;
    }
    cr_assert_null(diagnostic_with(&s, "cycle"));
    cr_assert(s.stats.objects == start.objects && s.stats.nodes == start.nodes);
    cr_assert_eq(s.stats.bytes, warm.bytes);
    close_stage(&s);
}

/* Four neighbours of a batch with the same settings are aimed together, and one edited alone is not. */
Test(constraints, track_to_gives_the_same_bits_in_a_batch_and_alone)
{
    enum { OWNERS = 9 };
    static const char *const tracks[] = {"TRACK_X",          "TRACK_Y",          "TRACK_Z",
                                         "TRACK_NEGATIVE_X", "TRACK_NEGATIVE_Y", "TRACK_NEGATIVE_Z"};
    static const char *const ups[] = {"UP_X", "UP_Y", "UP_Z"};
    uint64_t random = 1;
    for (uint32_t choice = 0; choice < LENGTH(tracks) * LENGTH(ups) * 2; choice++) {
        stage s = open_stage("`objects`: [{`name`: `T`, `location`: [1,2,3], `rotation_euler`: [0.3,0.2,0.1]}]", NULL);
        dg_object owners[OWNERS];
        dg_item aims[OWNERS];
        float together[OWNERS][16], alone[16];
        for (int i = 0; i < OWNERS; i++) {
            dg_vec3 place = {random_between(&random, -5, 5), random_between(&random, -5, 5), (float)i};
            OK(dg_object_create(s.scene, NULL, &owners[i]));
            OK(dg_object_set_location(s.scene, owners[i], i == 6 ? (dg_vec3){1, 2, 0} : place));
            OK(dg_object_set_scale(s.scene, owners[i], (dg_vec3){place.y, 2, place.x}));
            OK(dg_item_add(s.scene, dg_object_item(owners[i]), "constraints", "TRACK_TO", NULL, &aims[i]));
            OK(dg_item_set_reference(s.scene, aims[i], "target", item_at(&s, "objects['T']")));
            OK(dg_item_set_text(s.scene, aims[i], "track_axis", tracks[choice % 6]));
            OK(dg_item_set_text(s.scene, aims[i], "up_axis", ups[choice / 6 % 3]));
            OK(dg_item_set_int(s.scene, aims[i], "use_target_z", choice >= 18));
        }
        for (int i = 0; i < OWNERS; i++)
            OK(dg_object_world_matrix(s.scene, owners[i], together[i]));
        for (int i = 0; i < OWNERS; i++) {
            for (int32_t mute = 1; mute >= 0; mute--) {
                OK(dg_item_set_int(s.scene, aims[i], "mute", mute));
                OK(dg_object_world_matrix(s.scene, owners[i], alone));
            }
            cr_assert_eq(memcmp((const void *)alone, (const void *)together[i], sizeof alone), 0, "%u, %d", choice, i);
        }
        close_stage(&s);
    }
}
