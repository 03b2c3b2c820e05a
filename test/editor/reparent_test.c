#include "editor/editor_support.h"

#include <math.h>

#define PARENTS                                                                                                        \
    "{`name`: `Turned`, `location`: [1, 2, 3], `rotation_euler`: [0.3, -1, 2], `scale`: [2, 2, 2]},"                   \
    "{`name`: `Squashed`, `location`: [-4, 0, 1], `rotation_euler`: [1, 0.5, 0], `scale`: [1, 3, 0.5]},"               \
    "{`name`: `Mirror`, `location`: [0, 5, 0], `rotation_euler`: [0, 0, 1], `scale`: [1, -1, 1]}"

typedef struct matrix {
    float at[16];
} matrix;

static matrix world_of(const stage *s, const char *name)
{
    matrix world;
    OK(dg_object_world_matrix(s->scene, object_named(s, name), world.at));
    return world;
}

static void expect_world(const stage *s, const char *name, matrix expected)
{
    matrix found = world_of(s, name);
    for (int i = 0; i < 16; i++)
        cr_assert_float_eq(found.at[i], expected.at[i], 1e-4 * (1 + fabsf(expected.at[i])), "%s, number %d: %g, not %g",
                           name, i, found.at[i], expected.at[i]);
}

static dg_status reparent(const stage *s, const char *child, const char *parent, const char *bone)
{
    return dg_object_set_parent_keep_world(s->scene, object_named(s, child),
                                           parent != NULL ? object_named(s, parent) : NO_OBJECT, bone);
}

static void move_in_place(const stage *s, const char *child, const char *parent, const char *bone)
{
    dg_object found;
    matrix before = world_of(s, child);
    cr_assert_eq(reparent(s, child, parent, bone), DG_OK, "%s", dg_scene_error(s->scene));
    expect_world(s, child, before);
    OK(dg_object_parent(s->scene, object_named(s, child), &found));
    cr_assert_eq(found.index, parent != NULL ? object_named(s, parent).index : 0);
}

static bool is_default(const stage *s, const char *path)
{
    bool answer;
    OK(dg_item_is_default(s->scene, SCENE, path, &answer));
    return answer;
}

Test(reparent, a_negative_scale_stays_as_it_is_there_and_back)
{
    static const char *const parents[] = {"Turned", "Squashed", "Mirror"};
    stage s = open_stage("`objects`: [" PARENTS ", {`name`: `C`, `scale`: [-1, 1, 1], `location`: [1, 1, 0]}]", NULL);
    for (size_t i = 0; i < LENGTH(parents); i++) {
        dg_vec3 scale;
        move_in_place(&s, "C", parents[i], NULL);
        move_in_place(&s, "C", NULL, NULL);
        OK(dg_object_scale(s.scene, object_named(&s, "C"), &scale));
        cr_assert(scale.x == -1 && scale.y == 1 && scale.z == 1);
        cr_assert(is_default(&s, "objects['C'].rotation_euler") &&
                  is_default(&s, "objects['C'].matrix_parent_inverse"));
    }
    close_stage(&s);
}

Test(reparent, the_child_follows_its_new_parent_alone)
{
    stage s = open_stage("`objects`: [" PARENTS ", {`name`: `C`, `parent`: `Turned`}]", NULL);
    move_in_place(&s, "C", "Squashed", NULL);
    edit(&s,
         "{`set`: `objects['Turned'].location[0]`, `to`: 50}, {`set`: `objects['Squashed'].location[2]`, `to`: 11}");
    AT(place_of(&s, object_named(&s, "C")), 1, 2, 13);
    close_stage(&s);
}

Test(reparent, without_a_parent_the_transform_takes_over_in_every_rotation_mode)
{
    static const char *const modes[] = {"XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "QUATERNION", "AXIS_ANGLE"};
    for (size_t i = 0; i < 2 * LENGTH(modes); i++) {
        stage s = open_stage("`objects`: [" PARENTS ", {`name`: `C`, `location`: [1, 0, 2], `scale`: [1, -2, 3],"
                             " `rotation_euler`: [1, 2, 3], `rotation_quaternion`: [1, 2, 3, 4],"
                             " `rotation_axis_angle`: [2, 1, 1, 0]}]",
                             NULL);
        dg_object child = object_named(&s, "C");
        dg_vec3 scale;
        OK(dg_object_set_parent(s.scene, child, object_named(&s, i % 2 ? "Mirror" : "Turned")));
        OK(dg_item_set_text(s.scene, dg_object_item(child), "rotation_mode", modes[i / 2]));
        move_in_place(&s, "C", NULL, NULL);
        cr_assert(is_default(&s, "objects['C'].keep_parent_inverse"), "%s", modes[i / 2]);
        cr_assert_str_eq(text_at(&s, "objects['C'].rotation_mode"), modes[i / 2]);
        OK(dg_object_scale(s.scene, child, &scale));
        AT(scale, i % 2 ? -1 : 2, i % 2 ? -2 : -4, i % 2 ? 3 : 6);
        close_stage(&s);
    }
}

Test(reparent, shear_is_kept_even_without_a_parent)
{
    stage s = open_stage("`objects`: [" PARENTS ", {`name`: `C`, `parent`: `Squashed`, `rotation_euler`: [0, 0, 0.7]},"
                         "{`name`: `Below`, `parent`: `C`, `location`: [1, 1, 1]}]",
                         NULL);
    matrix below = world_of(&s, "Below");
    move_in_place(&s, "C", NULL, NULL);
    cr_assert_not(is_default(&s, "objects['C'].keep_parent_inverse"));
    move_in_place(&s, "C", "Mirror", NULL);
    cr_assert(is_default(&s, "objects['C'].keep_parent_inverse"));
    expect_world(&s, "Below", below);
    close_stage(&s);
}

Test(reparent, animation_deltas_and_constraints_give_what_they_gave_in_every_frame)
{
    static const char scene[] =
        "`objects`: [" PARENTS ", {`name`: `Keyed`, `parent`: `Turned`},"
        "{`name`: `Delta`, `parent`: `Turned`, `delta_location`: [1, 0, 0], `delta_scale`: [1, 2, 1]},"
        "{`name`: `Offset`, `parent`: `Turned`, `location`: [1, 0, 0],"
        " `constraints`: [{`type`: `COPY_LOCATION`, `target`: `Keyed`, `use_offset`: true}]},"
        "{`name`: `Flat`, `parent`: `Turned`, `scale`: [0, 1, 0]}],"
        "`animation`: [{`path`: `objects['Keyed'].location[0]`, `keys`: [{`co`: [1, 0]}, {`co`: [11, 5]}]}]";
    static const char *const children[] = {"Keyed", "Delta", "Offset", "Flat"}, *const parents[] = {"Squashed", NULL};
    stage s = open_stage(scene, NULL), untouched = open_stage(scene, NULL);
    for (size_t i = 0; i < LENGTH(parents); i++) {
        for (size_t k = 0; k < LENGTH(children); k++)
            move_in_place(&s, children[k], parents[i], NULL);
        OK(dg_scene_set_frame(s.scene, 4 + 3 * (double)i));
        OK(dg_scene_set_frame(untouched.scene, 4 + 3 * (double)i));
        for (size_t k = 0; k < LENGTH(children); k++)
            expect_world(&s, children[k], world_of(&untouched, children[k]));
    }
    close_stage(&s);
    close_stage(&untouched);
}

Test(reparent, to_and_from_bones_and_vertices_of_hidden_objects)
{
    stage s = open_stage(character_scene, NULL);
    edit(&s, "{`add`: `objects`, `value`: {`name`: `Pin`, `parent`: `Body`, `parent_type`: `VERTEX_3`,"
             " `parent_vertices`: [0, 1, 2], `location`: [1, 0, 0], `hide_viewport`: true}},"
             "{`remove`: `objects['Camera']`}, {`set`: `collections['Cast'].hide_viewport`, `to`: true},"
             "{`set`: `collections['Props'].hide_viewport`, `to`: true}, {`frame`: 6}");
    move_in_place(&s, "Pin", "Rig", "Pole");
    matrix before = world_of(&s, "Pin");
    edit(&s, "{`set`: `objects['Rig'].pose.bones['Pole'].location[0]`, `to`: 2}");
    before.at[12] += 2;
    expect_world(&s, "Pin", before);
    move_in_place(&s, "Sword", "Rig", "Upper");
    move_in_place(&s, "Sword", "Rig", NULL);
    cr_assert_str_eq(text_at(&s, "objects['Sword'].parent_type"), "OBJECT");
    move_in_place(&s, "Pin", NULL, NULL);
    cr_assert(is_default(&s, "objects['Pin'].parent_bone"));
    close_stage(&s);
}

Test(reparent, what_cannot_keep_its_place_is_refused_and_changes_nothing)
{
    stage s = open_stage("`objects`: [" PARENTS ", {`name`: `Flat`, `scale`: [0, 1, 1]},"
                         "{`name`: `C`, `parent`: `Turned`, `location`: [1, 0, 0]}, {`name`: `Below`, `parent`: `C`},"
                         "{`name`: `Loose`, `rotation_euler`: [0, 0, 1], `location`: [1, 1, 0], `constraints`: ["
                         " {`type`: `LIMIT_LOCATION`, `owner_space`: `LOCAL`, `use_min_x`: true, `min_x`: 5}]},"
                         "{`name`: `Placed`, `world_space`: true, `location`: [7, 0, 0]}]",
                         NULL);
    uint64_t before = content_hash(s.scene);
    matrix loose = world_of(&s, "Loose");
    REFUSED(s.scene, DG_EINVAL, "objects['Flat']: is scaled to nothing", reparent(&s, "C", "Flat", NULL));
    REFUSED(s.scene, DG_EINVAL, "constraint in local space", reparent(&s, "Loose", "Turned", NULL));
    REFUSED(s.scene, DG_ENOTFOUND, "Hand", reparent(&s, "C", "Mirror", "Hand"));
    REFUSED(s.scene, DG_EINVAL, "no parent", reparent(&s, "C", NULL, "Hand"));
    GIVES(DG_ECYCLE, reparent(&s, "C", "Below", NULL));
    GIVES(DG_ECYCLE, reparent(&s, "C", "C", NULL));
    GIVES(DG_ESTALE, dg_object_set_parent_keep_world(s.scene, NO_OBJECT, NO_OBJECT, NULL));
    OK(reparent(&s, "C", "Turned", NULL));
    cr_assert_eq(content_hash(s.scene), before);
    expect_world(&s, "Loose", loose);
    move_in_place(&s, "Placed", "Flat", NULL);
    close_stage(&s);
}

Test(reparent, works_beside_an_evaluator)
{
    stage s = load_stage("`objects`: [" PARENTS ", {`name`: `C`, `parent`: `Turned`}]", NULL);
    dg_evaluator *evaluator;
    OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    OK(dg_evaluator_submit(evaluator));
    OK(reparent(&s, "C", "Mirror", NULL));
    step(&s);
    AT(place_of(&s, object_named(&s, "C")), 1, 2, 3);
    close_stage(&s);
}

static dg_status hang_on_bone(const stage *s)
{
    return reparent(s, "Camera", "Rig", "Upper");
}

Test(reparent, is_all_or_nothing)
{
    expect_atomic(hang_on_bone);
}
