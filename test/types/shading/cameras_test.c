/* Cameras and lights. The expected projections and intensities are Blender 5.2's. */
#include "io/scene_file/save_support.h"

#include <math.h>

static dg_camera_view camera_of(const stage *s, const char *name, float aspect)
{
    dg_camera_view view = {.size = sizeof view};
    OK(dg_snapshot_get_camera(s->snapshot, object_named(s, name), aspect, &view));
    return view;
}

static dg_light_view light_of(const stage *s, const char *name)
{
    dg_light_view view = {.size = sizeof view};
    OK(dg_snapshot_get_light(s->snapshot, object_named(s, name), &view));
    return view;
}

Test(cameras, project_as_in_blender_for_each_fit_and_viewport)
{
    /* From Object.calc_matrix_camera: the scales of X and Y, and then their shifts. */
    static const struct {
        const char *type, *fit;
        float aspect, expected[4];
    } cases[] = {
        {"PERSP", "AUTO", 2, {1.944444F, 3.888889F, 0.2F, -0.8F}},
        {"PERSP", "AUTO", 0.5F, {3.888889F, 1.944444F, 0.4F, -0.4F}},
        {"PERSP", "HORIZONTAL", 0.5F, {1.944444F, 0.972222F, 0.2F, -0.2F}},
        {"PERSP", "VERTICAL", 2, {1.458333F, 2.916667F, 0.1F, -0.4F}},
        {"PERSP", "VERTICAL", 0.5F, {5.833333F, 2.916667F, 0.4F, -0.4F}},
        {"ORTHO", "AUTO", 2, {0.333333F, 0.666667F, -0.2F, 0.8F}},
        {"ORTHO", "AUTO", 0.5F, {0.666667F, 0.333333F, -0.4F, 0.4F}},
        {"ORTHO", "HORIZONTAL", 0.5F, {0.333333F, 0.166667F, -0.2F, 0.2F}},
        {"ORTHO", "VERTICAL", 2, {0.166667F, 0.333333F, -0.1F, 0.4F}},
    };
    stage s = open_stage("`cameras`: [{`name`: `C`, `lens`: 35, `shift_x`: 0.1, `shift_y`: -0.2}],"
                         "`objects`: [{`name`: `O`, `data`: `C`}]",
                         NULL);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        OK(dg_item_set_text(s.scene, SCENE, "cameras[0].type", cases[i].type));
        OK(dg_item_set_text(s.scene, SCENE, "cameras[0].sensor_fit", cases[i].fit));
        step(&s);
        dg_camera_view view = camera_of(&s, "O", cases[i].aspect);
        bool is_flat = view.type == DG_CAMERA_ORTHOGRAPHIC;
        const int places[] = {0, 5, is_flat ? 12 : 8, is_flat ? 13 : 9};
        for (int k = 0; k < 4; k++)
            cr_assert_float_eq(view.projection[places[k]], cases[i].expected[k], 2e-6, "case %zu, number %d", i, k);
        cr_assert_float_eq(view.projection[10], is_flat ? -0.002 : -1.0002, 2e-6);
        cr_assert_float_eq(view.projection[14], is_flat ? -1.0002 : -0.20002, 2e-6);
        cr_assert_float_eq(is_flat ? view.ymag : tanf(view.yfov / 2), 1 / cases[i].expected[1], 2e-5);
    }
    dg_camera_view view = {.size = sizeof view};
    GIVES(DG_EINVAL, dg_snapshot_get_camera(s.snapshot, object_named(&s, "O"), 0, &view));
    GIVES(DG_EINVAL, dg_snapshot_get_camera(s.snapshot, object_named(&s, "O"), NAN, &view));
    GIVES(DG_ESTALE, dg_snapshot_get_camera(s.snapshot, NO_OBJECT, 1, &view));
    close_stage(&s);
}

Test(cameras, lights_have_the_units_that_blender_exports)
{
    stage s = open_stage("`lights`: [{`name`: `P`, `energy`: 100, `exposure`: 1, `shadow_soft_size`: 0.5},"
                         " {`name`: `U`, `type`: `SUN`, `energy`: 100, `use_custom_distance`: true},"
                         " {`name`: `S`, `type`: `SPOT`, `energy`: 100, `spot_size`: 1, `spot_blend`: 0.3,"
                         "  `use_custom_distance`: true, `cutoff_distance`: 12},"
                         " {`name`: `A`, `type`: `AREA`, `energy`: 25, `shape`: `DISK`, `size`: 2}],"
                         "`objects`: [{`name`: `P`, `data`: `P`}, {`name`: `U`, `data`: `U`},"
                         " {`name`: `S`, `data`: `S`}, {`name`: `A`, `data`: `A`}]",
                         NULL);
    dg_light_view point = light_of(&s, "P"), sun = light_of(&s, "U"), spot = light_of(&s, "S");
    dg_light_view area = light_of(&s, "A");
    cr_assert(point.intensity == 10870.28261F && isinf(point.range) && point.radius == 0.5F);
    cr_assert(sun.type == DG_LIGHT_SUN && sun.intensity == 68300 && isinf(sun.range));
    cr_assert(spot.intensity == 5435.141307F && spot.range == 12 && spot.outer_cone_angle == 0.5F);
    cr_assert_float_eq(spot.inner_cone_angle, 0.35, 1e-7);
    /* In Cycles, an area lights what lies on its axis as a point of four times the power does. */
    cr_assert_eq(area.intensity, spot.intensity);
    cr_assert(area.area_shape == DG_AREA_ELLIPSE && area.area_size[0] == 2 && area.area_size[1] == 2);
    stage copy = reloaded(&s);
    cr_assert_eq(light_of(&copy, "S").inner_cone_angle, spot.inner_cone_angle);
    close_stage(&copy);
    close_stage(&s);
}

Test(cameras, curves_clips_and_drivers_move_them_and_drivers_read_them)
{
    stage s = open_stage(
        "`fps`: 1, `frame`: 0, `cameras`: [{`name`: `C`, `sensor_fit`: `VERTICAL`}], `lights`: [{`name`: `L`, `type`: "
        "`SUN`}],"
        "`clips`: [{`name`: `Fade`, `duration`: 2, `tracks`: ["
        " {`role`: `lamp`, `path`: `color`, `times`: [0, 2], `values`: [0,0,0, 1,0.5,0]}]}],"
        "`objects`: [{`name`: `Eye`, `data`: `C`}, {`name`: `Sun`, `data`: `L`}, {`name`: `Still`},"
        " {`name`: `Host`, `roles`: {`lamp`: `L`}, `players`: [{`clip`: `Fade`}]}],"
        "`animation`: [{`path`: `cameras['C'].lens`, `keys`: [{`co`: [0, 20], `interpolation`: `LINEAR`},"
        " {`co`: [2, 4]}]}],"
        "`drivers`: [{`path`: `lights['L'].energy`, `expression`: `f / 6`,"
        " `variables`: [{`name`: `f`, `path`: `cameras['C'].lens`}]}]",
        NULL);
    cr_assert(changes_of(&s, object_named(&s, "Eye")) & DG_CHANGE_CAMERA);
    cr_assert(changes_of(&s, object_named(&s, "Sun")) & DG_CHANGE_LIGHT);
    OK(dg_scene_set_frame(s.scene, 1));
    step(&s);
    cr_assert_eq(change_count(&s), 2);
    cr_assert_eq(changes_of(&s, object_named(&s, "Eye")), DG_CHANGE_CAMERA);
    cr_assert_eq(changes_of(&s, object_named(&s, "Sun")), DG_CHANGE_LIGHT);
    cr_assert_float_eq(camera_of(&s, "Eye", 1).yfov, 1.5707963, 1e-6);
    dg_light_view sun = light_of(&s, "Sun");
    cr_assert(sun.intensity == 2 * 683 && sun.color[0] == 0.5F && sun.color[1] == 0.25F);
    close_stage(&s);
}

Test(cameras, a_change_of_data_is_told_and_a_move_is_only_a_move)
{
    stage s = open_stage("`cameras`: [{`name`: `C`}], `lights`: [{`name`: `L`}],"
                         "`objects`: [{`name`: `A`, `data`: `C`}, {`name`: `B`, `data`: `C`}]",
                         NULL);
    dg_object a = object_named(&s, "A"), b = object_named(&s, "B");
    dg_camera_view camera = {.size = sizeof camera};
    OK(dg_object_set_location(s.scene, a, (dg_vec3){1, 0, 0}));
    step(&s);
    cr_assert_eq(changes_of(&s, a), DG_CHANGE_TRANSFORM);
    OK(dg_item_set_float(s.scene, SCENE, "cameras['C'].clip_end", 0));
    step(&s);
    cr_assert(changes_of(&s, a) == DG_CHANGE_CAMERA && changes_of(&s, b) == DG_CHANGE_CAMERA);
    cr_assert(isinf(camera_of(&s, "B", 1).zfar));
    OK(dg_item_set_reference(s.scene, dg_object_item(a), "data", item_at(&s, "lights['L']")));
    step(&s);
    cr_assert_eq(changes_of(&s, a), DG_CHANGE_CAMERA | DG_CHANGE_LIGHT);
    GIVES(DG_ENOTFOUND, dg_snapshot_get_camera(s.snapshot, a, 1, &camera));
    OK(dg_item_remove(s.scene, item_at(&s, "cameras['C']")));
    step(&s);
    cr_assert(change_count(&s) == 1 && changes_of(&s, b) == DG_CHANGE_CAMERA);
    GIVES(DG_ENOTFOUND, dg_snapshot_get_camera(s.snapshot, b, 1, &camera));
    close_stage(&s);
}
