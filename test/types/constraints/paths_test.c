/* What follows a curve's path. Values that are not plain from the scene are Blender 5.2's. */
#include "support.h"

/* The road goes 4 along X and then 4 along Y, and its radius grows from 1 to 3. */
#define ROAD                                                                                                           \
    "`curves`: [{`name`: `C`, `dimensions`: `3D`, `eval_time`: 25, `use_path`: true, `extrude`: 1, `splines`: ["       \
    " {`points`: [{}, {`co`: [4,0,0,1], `radius`: 2}, {`co`: [4,4,0,1], `radius`: 3}]}]}],"                            \
    "`objects`: [{`name`: `Road`, `data`: `C`, `location`: [0,0,10]}, {`name`: `Other`},"
#define CAR(type, keys) "{`name`: `Car`, `constraints`: [{`name`: `F`, `type`: `" type "`, `target`: `Road`" keys "}]}]"
#define SET(key, value) "{`set`: `objects['Car'].constraints['F']." key "`, `to`: " value "}"

static dg_vec3 car(const stage *s)
{
    return place_of(s, object_named(s, "Car"));
}

static dg_vec3 car_axis(const stage *s, size_t axis)
{
    float m[16];
    OK(dg_snapshot_world_matrix(s->snapshot, object_named(s, "Car"), m));
    return (dg_vec3){m[4 * axis], m[4 * axis + 1], m[4 * axis + 2]};
}

Test(paths, carry_a_follower_by_time_and_past_their_ends)
{
    stage s = open_stage(ROAD CAR("FOLLOW_PATH", ""), NULL);
    AT(car(&s), 2, 0, 10);
    edit(&s, SET("offset", "-100"));
    AT(car(&s), 4, 6, 10);
    edit(&s, "{`set`: `curves['C'].use_path_clamp`, `to`: true}");
    AT(car(&s), 4, 4, 10);
    edit(&s, SET("use_fixed_location", "true") "," SET("offset_factor", "-0.25"));
    AT(car(&s), -2, 0, 10);
    edit(&s, "{`set`: `curves['C'].splines[0].use_cyclic_u`, `to`: true}");
    AT(car(&s), 2.4142137F, 2.4142137F, 10);
    close_stage(&s);
}

Test(paths, turn_tilt_and_scale_a_follower)
{
    stage s = open_stage(ROAD CAR("FOLLOW_PATH", ", `use_curve_follow`: true"), NULL);
    AT(car_axis(&s, 1), 0.9238795F, 0.3826834F, 0);
    AT(car_axis(&s, 2), 0, 0, 1);
    edit(&s, SET("use_curve_radius", "true") "," SET("forward_axis", "`TRACK_NEGATIVE_X`") "," SET("offset", "25"));
    AT(car_axis(&s, 0), -1, 0, 0);
    edit(&s, SET("offset", "-75") ", {`set`: `curves['C'].splines[0].points[2].tilt`, `to`: 1.5707963}");
    AT(car_axis(&s, 2), 3, 0, 0);
    edit(&s, SET("up_axis", "`UP_X`"));
    AT(car(&s), 0, 0, 0);
    cr_assert_not_null(diagnostic_with(&s, "are one axis"));
    close_stage(&s);
}

Test(paths, take_an_owner_that_is_clamped_to_them)
{
    stage s = open_stage(ROAD CAR("CLAMP_TO", ", `main_axis`: `CLAMPTO_X`"), NULL);
    AT(car(&s), 1, 0, 10); /* with the radii, the box goes from -1 to 7 */
    edit(&s, "{`set`: `objects['Car'].location`, `to`: [12, 5, 5]}");
    AT(car(&s), 4, 4, 10);
    edit(&s, SET("use_cyclic", "true"));
    AT(car(&s), 4, 1, 10);
    close_stage(&s);
}

Test(paths, carry_a_child_while_they_are_in_use)
{
    stage s = open_stage(ROAD "{`name`: `Car`, `parent`: `Road`, `parent_type`: `PATH`, `location`: [0,0,1]}]", NULL);
    AT(car(&s), 2, 0, 11.5F);
    edit(&s, "{`set`: `curves['C'].use_path_follow`, `to`: true}, {`set`: `curves['C'].use_radius`, `to`: false},"
             "{`set`: `curves['C'].eval_time`, `to`: 0}");
    AT(car_axis(&s, 1), 1, 0, 0);
    edit(&s, "{`set`: `objects['Car'].track_axis`, `to`: `NEG_Y`}");
    AT(car_axis(&s, 1), -1, 0, 0);
    edit(&s, "{`set`: `curves['C'].use_path`, `to`: false}, {`set`: `curves['C'].eval_time`, `to`: 50}");
    AT(car(&s), 0, 0, 11);
    close_stage(&s);
}

Test(paths, follow_the_hooks_of_their_own_object)
{
    stage s = open_stage(ROAD "{`name`: `Bent`, `data`: `C`, `modifiers`: [{`name`: `H`, `type`: `HOOK`,"
                              " `object`: `Other`, `vertex_indices`: [2]}]}," CAR("FOLLOW_PATH", ", `offset`: -75"),
                         NULL);
    edit(&s, "{`set`: `objects['Other'].location`, `to`: [0, 2, 0]}");
    AT(car(&s), 4, 4, 10);
    AT(mesh_of(&s, object_named(&s, "Bent")).positions[5], 4, 6, 3);
    AT(mesh_of(&s, object_named(&s, "Road")).positions[5], 4, 4, 3);
    edit(&s, SET("target", "`Bent`"));
    AT(car(&s), 4, 6, 0);
    edit(&s, "{`set`: `objects['Bent'].modifiers['H'].object`, `to`: `Car`}");
    cr_assert_not_null(diagnostic_with(&s, "cycle"));
    edit(&s, "{`remove`: `objects['Bent'].modifiers['H']`}");
    AT(car(&s), 4, 4, 0);
    cr_assert_null(diagnostic_with(&s, ""));
    close_stage(&s);
}

Test(paths, that_are_missing_are_named)
{
    stage s = open_stage(ROAD CAR("FOLLOW_PATH", ""), NULL);
    edit(&s, SET("target", "`Other`"));
    cr_assert_not_null(diagnostic_with(&s, "its target is not a curve"));
    edit(&s, "{`set`: `objects['Other'].data`, `to`: `C`}");
    AT(car(&s), 2, 0, 0);
    cr_assert_null(diagnostic_with(&s, ""));
    edit(&s, "{`set`: `curves['C'].splines[0].points[1].co`, `to`: [0,0,0,1]},"
             "{`set`: `curves['C'].splines[0].points[2].co`, `to`: [0,0,0,1]}");
    cr_assert_not_null(diagnostic_with(&s, "whose first spline has a length"));
    edit(&s, "{`remove`: `curves['C']`}");
    AT(car(&s), 0, 0, 0);
    close_stage(&s);
}

Test(paths, are_remade_only_when_their_shape_changes_and_something_reads_them)
{
    static const dg_key keys[] = {{.co = {0, 0}, .interpolation = DG_KEY_LINEAR}, {.co = {100, 100}}};
    stage s = open_stage(ROAD CAR("FOLLOW_PATH", ""), NULL);
    edit(&s, "{`set`: `curves['C'].eval_time`, `to`: 50}");
    cr_assert(s.stats.geometry == 0 && s.stats.constraints == 1);
    edit(&s, "{`set`: `curves['C'].extrude`, `to`: 2}");
    cr_assert(s.stats.geometry == 1 && s.stats.constraints == 0);
    edit(&s, "{`set`: `objects['Other'].location[0]`, `to`: 2}");
    cr_assert(s.stats.geometry == 0 && s.stats.constraints == 0);
    OK(dg_item_animate(s.scene, item_at(&s, "curves['C']"), "eval_time", keys, 2, sizeof *keys, NULL));
    step(&s);
    edit(&s, "{`frame`: 75}");
    AT(car(&s), 4, 2, 10);
    cr_assert(s.stats.geometry == 0 && s.stats.constraints == 1);
    OK(dg_item_animate(s.scene, SCENE, "curves['C'].splines[0].points[2].co[1]", keys, 2, sizeof *keys, NULL));
    step(&s);
    edit(&s, "{`frame`: 50}");
    AT(car(&s), 4, 23, 10);
    cr_assert_eq(s.stats.geometry, 3, "the splines, the path and the surface");
    edit(&s, "{`remove`: `objects['Car']`}, {`frame`: 60}");
    cr_assert_eq(s.stats.geometry, 2);
    close_stage(&s);
}
