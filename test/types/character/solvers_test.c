#include "types/character/figure.h"

#define LEG "`type`: `TWO_BONE_IK`, `root`: `thigh`, `middle`: `shin`, `tip`: `foot`"
#define ADD_SOLVER(keys) "{`add`: `objects['F'].solvers`, `value`: {" keys "}}"
#define ADD_OBJECT(name, keys) "{`add`: `objects`, `value`: {`name`: `" name "`, " keys "}},"
#define SET(path, value) "{`set`: `objects['F'].solvers[0]." path "`, `to`: " value "}"

static void place(figure *f, const char *name, dg_vec3 location)
{
    OK(dg_object_set_location(f->scene, object_named(&f->s, name), location));
    step(&f->s);
}

Test(two_bone_ik, reaches_its_target_and_bends_toward_its_pole)
{
    const float side = sqrtf(0.75F);
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        edit(&f.s, ADD_OBJECT("T", "`location`: [1,0,1], `rotation_euler`: [0,0,1]")
                       ADD_OBJECT("P", "`location`: [1,5,0]") ADD_SOLVER(LEG ", `target`: `T`, `pole_target`: `P`"));
        JOINT_AT(&f, "foot", 1, 0, 1);
        JOINT_AT(&f, "shin", 1, side, 1.5F);
        AT(joint_column(&f, "shin", 0), 1, 0, 0);
        AT(joint_column(&f, "foot", 1), 0, 1, 0);
        place(&f, "P", (dg_vec3){-5, 0, 7});
        JOINT_AT(&f, "shin", 1 - side, 0, 1.5F);
        edit(&f.s, SET("weight", "0.5") "," SET("rotation_weight", "1"));
        JOINT_AT(&f, "foot", 1, 0, 0.5F);
        JOINT_AT(&f, "shin", 1 - sqrtf(1 - 0.75F * 0.75F), 0, 1.25F);
        AT(joint_column(&f, "foot", 0), cosf(0.5F), sinf(0.5F), 0);

        edit(&f.s, SET("weight", "1"));
        place(&f, "T", (dg_vec3){1, 30, 42});
        JOINT_AT(&f, "foot", 1, 1.2F, 3.6F);
        place(&f, "T", (dg_vec3){1, 0, 9});
        JOINT_AT(&f, "foot", 1, 0, 4);
        place(&f, "T", (dg_vec3){1, 0, 2});
        JOINT_AT(&f, "foot", 1, 0, 2);
        place(&f, "T", (dg_vec3){10, 0, 1});
        edit(&f.s, "{`set`: `objects['F'].scale`, `to`: [-2,3,1]}, {`set`: `objects['F'].location`, `to`: [11,1,0]}");
        JOINT_AT(&f, "foot", 10, 0, 1);
        edit(&f.s, "{`remove`: `objects['F'].solvers[0]`}");
        JOINT_AT(&f, "foot", 9, 1, 0);
        close_stage(&f.s);
    }
}

Test(two_bone_ik, lifts_an_animated_foot_in_its_own_plane_and_rests_while_the_character_moves)
{
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        dg_clip crouch = new_clip(&f, 1);
        add_turn(&f, crouch, "thigh", (dg_vec3){1, 0, 0}, 0, -PI / 6);
        add_turn(&f, crouch, "shin", (dg_vec3){1, 0, 0}, 0, PI / 3);
        (void)play_at(&f, crouch, (dg_play_options){0}, 1);
        edit(&f.s, ADD_SOLVER(LEG ", `offset`: [0, 0, 0.7320508]"));
        go_to(&f, 10);
        JOINT_AT(&f, "foot", 1, 0, 1);
        JOINT_AT(&f, "shin", 1, -sqrtf(0.75F), 1.5F);
        AT(joint_column(&f, "foot", 1), 0, cosf(PI / 6), 0.5F);
        place(&f, "F", (dg_vec3){0, 0, 10});
        JOINT_AT(&f, "foot", 1, 0, 11);
        cr_assert_eq(f.s.stats.constraints + f.s.stats.animation, 0);
        dg_item leg = item_at(&f.s, "objects['F'].solvers[0]");
        REFUSED(f.scene, DG_EINVAL, "solvers[0].offset", dg_solver_set_offset(f.scene, leg, (dg_vec3){0, NAN, 0}));
        OK(dg_solver_set_offset(f.scene, leg, (dg_vec3){0}));
        step(&f.s);
        JOINT_AT(&f, "foot", 1, 0, 12 - sqrtf(3));
        cr_assert_eq(f.s.stats.animation, 0);
        close_stage(&f.s);
    }
}

Test(aim, spreads_over_its_chain_within_its_limits)
{
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        edit(&f.s,
             ADD_OBJECT("T", "`location`: [-5,0,4]") ADD_SOLVER(
                 "`type`: `AIM`, `joints`: {`head`: 1, `hips`: 0.25, `spine`: 0.75}, `axis`: [0,2,0], `target`: `T`"));
        AT(joint_column(&f, "head", 1), -1, 0, 0);
        AT(joint_column(&f, "spine", 0), cosf(PI / 4), sinf(PI / 4), 0);
        AT(joint_column(&f, "hips", 0), cosf(PI / 16), sinf(PI / 16), 0);
        edit(&f.s, SET("limit", "1"));
        AT(joint_column(&f, "head", 0), cosf(1), sinf(1), 0);
        edit(&f.s, SET("weight", "0.5"));
        AT(joint_column(&f, "head", 0), cosf(0.5F), sinf(0.5F), 0);
        edit(&f.s, SET("weight", "1") "," SET("joint_limit", "0.25"));
        AT(joint_column(&f, "head", 0), cosf(0.625F), sinf(0.625F), 0);

        /* Now the spine carries the head away, which must still look straight at the target. */
        edit(&f.s, SET("limit", "3.14") "," SET("joint_limit", "3.14"));
        place(&f, "T", (dg_vec3){1, 2, 1});
        dg_vec3 eye = joint_column(&f, "head", 3), way = {1 - eye.x, 2 - eye.y, 1 - eye.z};
        float far = sqrtf(way.x * way.x + way.y * way.y + way.z * way.z);
        cr_assert_gt(eye.y, 0.3F);
        AT(joint_column(&f, "head", 1), way.x / far, way.y / far, way.z / far);
        close_stage(&f.s);
    }
}

Test(solvers, run_in_order_and_see_what_earlier_ones_have_moved)
{
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        edit(&f.s, has_bones ? "{`add`: `objects`, `value`: {`name`: `T`, `parent`: `F`, `parent_type`: `BONE`,"
                               " `parent_bone`: `spine`, `location`: [1,-1,-1.5]}}"
                             : "{`add`: `objects`, `value`: {`name`: `T`, `parent`: `spine`, `location`: [1,0,-1.5]}}");
        edit(&f.s,
             ADD_SOLVER("`type`: `AIM`, `joints`: {`spine`: 1}, `axis`: [1,0,0], `offset`: [0,9,3]") "," ADD_SOLVER(
                 LEG ", `target`: `T`"));
        cr_assert_null(diagnostic_with(&f.s, ""));
        AT(place_of(&f.s, object_named(&f.s, "T")), 0, 1, 1.5F);
        JOINT_AT(&f, "foot", 0, 1, 1.5F);
        /* A constraint above the joints counts too. */
        edit(&f.s, has_bones ? "{`add`: `objects['F'].pose.bones['hips'].constraints`, `value`: {`type`: "
                               "`LIMIT_LOCATION`, `use_min_x`: true, `min_x`: 7}}"
                             : "{`add`: `objects['hips'].constraints`, `value`: {`type`: `LIMIT_LOCATION`, "
                               "`use_min_x`: true, `min_x`: 7}}");
        edit(&f.s, SET("offset", "[7,9,3]"));
        JOINT_AT(&f, "foot", 7, 1, 1.5F);
        close_stage(&f.s);
    }
}

Test(solvers, outside_a_cycle_still_run)
{
    figure f = open_figure(false, NULL);
    edit(&f.s, ADD_OBJECT("T", "`constraints`: [{`type`: `COPY_LOCATION`, `target`: `foot`}]") ADD_SOLVER(
                   LEG ", `target`: `T`") "," ADD_SOLVER("`type`: `AIM`, `joints`: {`head`: 1}, `offset`: [1,0,4]"));
    cr_assert_not_null(diagnostic_with(&f.s, "dependency cycle"));
    AT(joint_column(&f, "head", 2), 1, 0, 0);
    close_stage(&f.s);
}

Test(solvers, name_the_joint_that_does_not_fit)
{
    static const char *const cases[][2] = {
        {SET("middle", "`knee`"), "solvers[0]: it is left out: the joint 'knee' is no role or bone"},
        {SET("middle", "``"), "it is left out: it needs a root, a middle and a tip"},
        {SET("middle", "`arm`"), "the joint 'arm' is out of line"},
        {SET("middle", "`hips`"), "the joint 'hips' is out of line"},
        {SET("middle", "`foot`"), "the joint 'foot' is named twice"},
        {SET("middle", "`loose`"), "the joint 'loose' is not below the object"}};
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        edit(&f.s, ADD_OBJECT("L", "`location`: [1,1,1]") ADD_SOLVER(LEG ", `offset`: [0,0,1]"));
        OK(dg_object_set_role(f.scene, f.root, "loose", item_at(&f.s, "objects['L']")));
        for (uint32_t i = 0; i < LENGTH(cases); i++) {
            edit(&f.s, cases[i][0]);
            cr_assert_not_null(diagnostic_with(&f.s, cases[i][1]), "%s", cases[i][1]);
            JOINT_AT(&f, "foot", 1, 0, 0);
        }
        edit(&f.s, SET("middle", "`shin`"));
        cr_assert_null(diagnostic_with(&f.s, ""));
        JOINT_AT(&f, "foot", 1, 0, 1);
        close_stage(&f.s);
    }
}

Test(ragdoll, takes_joints_over_at_their_scale_and_hands_them_back_with_no_jump)
{
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        dg_clip clip = new_clip(&f, 1);
        float matrix[16];
        add_slide(&f, clip, "thigh", 1, 1);
        (void)play_at(&f, clip, (dg_play_options){0}, 1);
        edit(&f.s,
             "{`set`: `objects['F'].scale`, `to`: [0.5,0.5,0.5]}, {`set`: `objects['F'].location`, `to`: [50,0,0]}");
        OK(dg_object_joint_matrix(f.scene, f.root, "shin", matrix));
        AT(((dg_vec3){matrix[12], matrix[13], matrix[14]}), 50.5F, 0.5F, 0.5F);
        REFUSED(f.scene, DG_ENOTFOUND, "no role or bone 'knee'",
                dg_object_joint_matrix(f.scene, f.root, "knee", matrix));

        /* The whole leg lies along Y. */
        edit(&f.s, ADD_OBJECT("A", "`location`: [52.5,0.5,1], `rotation_euler`: [1.5707963,0,0]")
                       ADD_OBJECT("B", "`location`: [52.5,1,1], `rotation_euler`: [1.5707963,0,0]")
                           ADD_SOLVER("`type`: `RAGDOLL`, `bodies`: {`shin`: `B`, `thigh`: `A`}"));
        JOINT_AT(&f, "thigh", 52.5F, 0.5F, 1);
        JOINT_AT(&f, "foot", 52.5F, 1.5F, 1);
        AT(joint_column(&f, "shin", 0), 0.5F, 0, 0);
        JOINT_AT(&f, "hand", 51, 0, 1.5F);
        place(&f, "F", (dg_vec3){50, 0, 9});
        JOINT_AT(&f, "foot", 52.5F, 1.5F, 1);
        place(&f, "F", (dg_vec3){50, 0, 0});

        OK(dg_solver_fade(f.scene, item_at(&f.s, "objects['F'].solvers[0]"), 0, 1));
        step(&f.s);
        cr_assert_eq(change_count(&f.s), 0);
        go_to(&f, 5);
        JOINT_AT(&f, "foot", 51.5F, 0.5F + sqrtf(0.5F), 1 - sqrtf(0.5F));
        go_to(&f, 10);
        JOINT_AT(&f, "foot", 50.5F, 0.5F, 0);
        go_to(&f, 11);
        cr_assert_eq(f.s.stats.transforms, 0);
        /* Only its own small node hears of the bodies now. */
        place(&f, "A", (dg_vec3){0});
        cr_assert_eq(f.s.stats.constraints, 1);
        close_stage(&f.s);
    }
}

Test(ragdoll, a_joint_that_is_placed_in_the_world_leaves_its_clips_and_keeps_its_scale)
{
    figure f = open_figure(false, NULL);
    dg_clip clip = new_clip(&f, 1);
    add_slide(&f, clip, "thigh", 0, 10);
    add_turn(&f, clip, "shin", (dg_vec3){1, 0, 0}, 1, 2);
    add_slide(&f, clip, "foot", 0, 10);
    (void)play_at(&f, clip, (dg_play_options){0}, 1);
    edit(&f.s, ADD_OBJECT("Crate", "`parent`: `F`") "{`set`: `objects['F'].scale`, `to`: [0.5,0.5,0.5]}");
    dg_object bodies[] = {object_named(&f.s, "thigh"), object_named(&f.s, "shin"), object_named(&f.s, "Crate")};
    const dg_vec3 places[] = {{50, 1, 50}, {50, 2, 50}, {0, 0, 0}};
    const dg_quat turns[] = {{0, 0, 0, 1}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    float matrix[16];
    for (int frame = 1; frame < 3; frame++) {
        OK(dg_scene_set_world_transforms(f.scene, &(dg_world_transforms){0, 3, bodies, places, turns, 0, 0, 0}));
        go_to(&f, frame);
        JOINT_AT(&f, "thigh", 50, 1, 50);
        JOINT_AT(&f, "foot", 50, 2 - 0.5F * (float)frame, 49.5F);
    }
    OK(dg_object_world_matrix(f.scene, bodies[2], matrix));
    cr_assert_eq(matrix[0], 1, "what is no joint has its own scale alone");
    edit(&f.s,
         "{`set`: `objects['thigh'].world_space`, `to`: false}, {`set`: `objects['shin'].world_space`, `to`: false}");
    JOINT_AT(&f, "shin", 0.5F, 1, 0.5F);
    JOINT_AT(&f, "thigh", 0.5F, 1, 1);
    AT(joint_column(&f, "thigh", 0), 0.5F, 0, 0);
    close_stage(&f.s);
}
