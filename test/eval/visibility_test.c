/* Hiding a subtree with one call, and the bounds of what a subtree shows. */
#include "random/random.h"

#include <stdio.h>

/*
 * Two characters that rise by 1 a frame and hold a prop: one has objects for joints, and the other an armature. Each
 * mesh is a triangle from (0, 0, 0) to (1, 1, 0), and a prop is the same, 2 further along X.
 */
static stage open_characters(bool defers, const dg_scene_options *options)
{
    char text[4096];
    const char *flag = defers ? "true" : "false";
    snprintf(
        text, sizeof text,
        "`fps`: 1, `meshes`: [{`name`: `M`, `positions`: [[0,0,0], [1,0,0], [0,1,0]], `faces`: [[0,1,2]],"
        "  `joint_indices`: [0,0,0], `joint_weights`: [1,1,1], `vertex_groups`: [{`name`: `B`, `weights`: [1,1,1]}]}],"
        "`armatures`: [{`name`: `A`, `bones`: [{`name`: `B`, `tail`: [0,1,0]}]}], `lights`: [{`name`: `L`}],"
        "`clips`: [{`name`: `Rise`, `duration`: 100, `tracks`: ["
        "   {`role`: `hip`, `path`: `location`, `times`: [0, 100], `values`: [0,0,0, 0,0,100]}]},"
        "  {`name`: `Lift`, `duration`: 100, `tracks`: ["
        "   {`path`: `pose.bones['B'].location`, `times`: [0, 100], `values`: [0,0,0, 0,0,100]}]},"
        "  {`name`: `Blink`, `duration`: 2, `tracks`: [{`role`: `prop`, `path`: `visibility`,"
        "   `interpolation`: `STEP`, `times`: [0, 1], `values`: [1, 0]}]}],"
        "`objects`: [{`name`: `Joints`, `roles`: {`hip`: `Hip`, `prop`: `Sword`}, `players`: [{`clip`: `Rise`}]},"
        "  {`name`: `Hip`, `parent`: `Joints`}, {`name`: `Toe`, `parent`: `Hip`, `location`: [-9, -9, -9]},"
        "  {`name`: `Sword`, `parent`: `Hip`, `data`: `M`, `location`: [2, 0, 0]},"
        "  {`name`: `Body`, `parent`: `Joints`, `data`: `M`,"
        "   `modifiers`: [{`type`: `SKIN`, `joints`: [{`object`: `Hip`}], `defer_to_renderer`: %s}]},"
        "  {`name`: `Rig`, `data`: `A`, `players`: [{`clip`: `Lift`}]},"
        "  {`name`: `Torch`, `parent`: `Rig`, `parent_type`: `BONE`, `parent_bone`: `B`, `data`: `L`},"
        "  {`name`: `Skin`, `parent`: `Rig`, `data`: `M`,"
        "   `modifiers`: [{`type`: `ARMATURE`, `object`: `Rig`, `defer_to_renderer`: %s}]}],"
        "`animation`: [{`path`: `lights['L'].color[0]`, `keys`: [{`co`: [0, 0]}, {`co`: [100, 1]}]}]",
        flag, flag);
    return open_stage(text, options);
}

static void set_visible(stage *s, const char *name, bool is_visible)
{
    OK(dg_object_set_visible(s->scene, object_named(s, name), is_visible));
}

static void go_to(stage *s, double frame)
{
    OK(dg_scene_set_frame(s->scene, frame));
    step(s);
}

static bool is_drawn(const stage *s, const char *name)
{
    float matrix[16];
    return dg_snapshot_world_matrix(s->snapshot, object_named(s, name), matrix) == DG_OK;
}

static float exact_height(const stage *s, const char *name)
{
    float matrix[16];
    OK(dg_object_world_matrix(s->scene, object_named(s, name), matrix));
    return matrix[14];
}

static dg_bounds bounds_of(const stage *s, const char *name)
{
    dg_bounds bounds;
    OK(dg_object_subtree_bounds(s->scene, object_named(s, name), s->snapshot, &bounds));
    return bounds;
}

Test(visibility, a_hidden_character_runs_nothing_and_comes_back_in_step)
{
    for (int defers = 0; defers < 2; defers++) {
        stage s = open_characters(defers, NULL);
        go_to(&s, 1);
        go_to(&s, 2);
        uint64_t while_shown = s.stats.evaluated;
        set_visible(&s, "Joints", false);
        set_visible(&s, "Rig", false);
        for (int frame = 3; frame < 6; frame++) {
            OK(dg_object_set_location(s.scene, object_named(&s, "Joints"), (dg_vec3){(float)frame, 0, 0}));
            go_to(&s, frame);
            cr_assert_eq(s.stats.evaluated, 0, "frame %d", frame);
            cr_assert_eq(dg_snapshot_next_object(s.snapshot, NO_OBJECT).serial, 0);
        }
        cr_assert_float_eq(exact_height(&s, "Sword"), 5, 1e-5);
        cr_assert_float_eq(exact_height(&s, "Torch"), 5, 1e-5);
        go_to(&s, 6);
        go_to(&s, 7);
        cr_assert_eq(s.stats.evaluated, 0);

        set_visible(&s, "Joints", true);
        set_visible(&s, "Rig", true);
        cr_assert_float_eq(exact_height(&s, "Toe"), -2, 1e-5);
        go_to(&s, 8);
        AT(place_of(&s, object_named(&s, "Sword")), 7, 0, 8);
        AT(bounds_of(&s, "Body").max, 6, 1, 8);
        AT(bounds_of(&s, "Skin").max, 1, 1, 8);
        go_to(&s, 9);
        cr_assert_eq(s.stats.evaluated, while_shown);
        close_stage(&s);
    }
}

Test(visibility, what_is_shown_still_reads_what_is_hidden)
{
    stage s = open_characters(false, NULL);
    edit(&s,
         "{`add`: `objects`, `value`: {`name`: `Fly`, `constraints`: [{`type`: `COPY_LOCATION`, `target`: `Sword`}]}},"
         "{`add`: `drivers`, `value`: {`path`: `objects['Fly'].scale[0]`, `expression`: `1 + a`,"
         " `variables`: [{`name`: `a`, `path`: `objects['Joints'].visibility`}]}}");
    for (int frame = 1; frame < 5; frame++) {
        float matrix[16];
        set_visible(&s, "Joints", frame == 3);
        go_to(&s, frame);
        AT(place_of(&s, object_named(&s, "Fly")), 2, 0, (float)frame);
        OK(dg_snapshot_world_matrix(s.snapshot, object_named(&s, "Fly"), matrix));
        cr_assert_eq(matrix[0], frame == 3 ? 2 : 1);
    }
    close_stage(&s);
}

Test(visibility, an_animated_one_inside_a_hidden_subtree_is_right_when_that_is_shown)
{
    stage s = open_characters(true, NULL);
    set_visible(&s, "Rig", false);
    /* The clip overrides what the caller wrote. */
    set_visible(&s, "Sword", false);
    edit(&s, "{`add`: `objects['Joints'].players`, `value`: {`name`: `Blink`, `clip`: `Blink`, `loop`: true}}");
    for (int frame = 0; frame < 20; frame++) {
        bool is_shown = frame % 5 < 2;
        set_visible(&s, "Joints", is_shown);
        go_to(&s, frame);
        cr_assert_eq(is_drawn(&s, "Sword"), is_shown && frame % 2 == 0, "frame %d", frame);
        cr_assert_eq(s.stats.evaluated != 0, is_shown, "frame %d", frame);
    }
    set_visible(&s, "Joints", true);
    edit(&s, "{`frame`: 20}, {`remove`: `objects['Joints'].players['Blink']`}");
    cr_assert(!is_drawn(&s, "Sword") && is_drawn(&s, "Hip"));
    close_stage(&s);
}

Test(visibility, an_animated_one_brings_back_a_source_that_is_only_instanced)
{
    stage s = open_stage(
        "`meshes`: [{`name`: `M`, `positions`: [[0, 0, 0]]}], `collections`: [{`name`: `C`, `objects`: [`A`]},"
        " {`name`: `Library`, `hide_viewport`: true, `children`: [`C`]}],"
        "`objects`: [{`name`: `A`, `data`: `M`}, {`name`: `I`, `instance_type`: `COLLECTION`, `instance_collection`: "
        "`C`}],"
        "`drivers`: [{`path`: `objects['A'].visibility`, `expression`: `fmod(frame, 2)`}]",
        NULL);
    for (uint32_t frame = 0; frame < 5; frame++) {
        go_to(&s, frame);
        cr_assert_eq(dg_snapshot_instance_count(s.snapshot, object_named(&s, "I")), frame % 2);
    }
    close_stage(&s);
}

Test(visibility, a_joint_that_physics_places_is_hidden_with_its_character)
{
    stage s = open_characters(true, NULL);
    dg_object sword = object_named(&s, "Sword");
    dg_world_transforms bodies = {
        .size = sizeof bodies, .count = 1, .objects = &sword, .locations = &(dg_vec3){4, 5, 6}};
    OK(dg_scene_set_world_transforms(s.scene, &bodies));
    step(&s);
    set_visible(&s, "Joints", false);
    step(&s);
    cr_assert(!is_drawn(&s, "Sword"));
    OK(dg_object_set_parent(s.scene, sword, object_named(&s, "Rig")));
    step(&s);
    AT(place_of(&s, sword), 4, 5, 6);
    close_stage(&s);
}

Test(visibility, hiding_builds_no_relations_of_what_reads_the_object)
{
    stage s = open_characters(true, NULL);
    edit(
        &s,
        "{`add`: `objects`, `value`: {`name`: `Fly`, `constraints`: [{`type`: `COPY_LOCATION`, `target`: `Joints`}]}}");
    /* A constraint runs whenever its relations are built, and so do a player and its clock. */
    OK(dg_item_set_float(s.scene, item_at(&s, "objects['Joints']"), "visibility", 0.75F));
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);
    set_visible(&s, "Joints", false);
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);
    cr_assert(!is_drawn(&s, "Toe"));
    GIVES(DG_ESTALE, dg_object_set_visible(s.scene, NO_OBJECT, true));
    close_stage(&s);
}

Test(visibility, subtree_bounds_hold_the_shown_meshes_as_posed)
{
    for (int defers = 0; defers < 2; defers++) {
        stage s = open_characters(defers, NULL);
        edit(&s, "{`frame`: 3}, {`set`: `objects['Joints'].location`, `to`: [10, 0, 0]}");
        AT(bounds_of(&s, "Joints").min, 10, 0, 3);
        AT(bounds_of(&s, "Joints").max, 13, 1, 3);
        AT(bounds_of(&s, "Rig").min, 0, 0, 3);
        AT(bounds_of(&s, "Rig").max, 1, 1, 3);

        /* The snapshot decides what is shown, so hiding counts from the next one. */
        set_visible(&s, "Sword", false);
        AT(bounds_of(&s, "Joints").max, 13, 1, 3);
        step(&s);
        AT(bounds_of(&s, "Joints").max, 11, 1, 3);
        AT(bounds_of(&s, "Hip").min, 1, -9, -6);
        AT(bounds_of(&s, "Hip").max, 10, 0, 3);

        edit(&s, "{`add`: `collections`, `value`: {`name`: `C`, `objects`: [`Skin`]}},"
                 "{`set`: `objects['Toe'].instance_type`, `to`: `COLLECTION`},"
                 "{`set`: `objects['Toe'].instance_collection`, `to`: `C`}");
        AT(bounds_of(&s, "Hip").min, 1, -9, -3);
        AT(bounds_of(&s, "Hip").max, 2, -8, -3);
        close_stage(&s);
    }
}

Test(visibility, subtree_bounds_say_why_there_are_none)
{
    stage s = open_characters(true, NULL), other = open_characters(true, NULL);
    dg_object rig = object_named(&s, "Rig");
    dg_bounds bounds;
    dg_reader *late;
    OK(dg_reader_create(s.scene, &late));
    GIVES(DG_ENOTFOUND, dg_object_subtree_bounds(s.scene, rig, dg_reader_acquire(late), &bounds));
    dg_reader_destroy(late);
    REFUSED(s.scene, DG_EINVAL, "another scene", dg_object_subtree_bounds(s.scene, rig, other.snapshot, &bounds));
    GIVES(DG_EINVAL, dg_object_subtree_bounds(s.scene, rig, NULL, &bounds));
    GIVES(DG_ESTALE, dg_object_subtree_bounds(s.scene, NO_OBJECT, s.snapshot, &bounds));
    set_visible(&s, "Rig", false);
    step(&s);
    REFUSED(s.scene, DG_ENOTFOUND, "Rig", dg_object_subtree_bounds(s.scene, rig, s.snapshot, &bounds));
    close_stage(&other);
    close_stage(&s);
}

/* Hides, shows, animates or reparents some object. Edits that the scene refuses are of no matter here. */
static void edit_visibility(stage *s, uint64_t *state)
{
    dg_item picked[2] = {{0}}, item = {0};
    float matrix[16];
    for (uint32_t count = 1; dg_item_next(s->scene, SCENE, "objects", item, &item) == DG_OK && item.serial != 0;
         count++)
        for (int i = 0; i < 2; i++)
            picked[i] = random_below(state, count) == 0 ? item : picked[i];
    dg_object object = dg_item_object(picked[0]);
    uint32_t kind = random_below(state, 16);
    if (kind < 9)
        (void)dg_object_set_visible(s->scene, object, kind < 6);
    else if (kind == 9)
        (void)dg_item_drive(s->scene, picked[0], "visibility", "0.6 + sin(frame * 2) / 2", NULL);
    else if (kind == 10)
        (void)dg_item_set_int(s->scene, picked[0], "world_space", random_below(state, 2) == 0);
    else if (kind == 11)
        (void)dg_object_set_parent(s->scene, object, dg_item_object(picked[1]));
    else if (kind == 12)
        (void)dg_object_world_matrix(s->scene, object, matrix);
    else
        OK(dg_scene_set_frame(s->scene, random_between(state, 0, 9)));
}

Test(random_edits, of_visibility_equal_a_fresh_scene)
{
    uint32_t seed, end;
    for (seed_range(10, &seed, &end); seed < end; seed++) {
        dg_scene_options options = options_for(seed);
        stage s = seed % 3 == 0 ? open_stage(starting_scene, &options) : open_characters(seed % 2, &options);
        uint64_t state = seed;
        if (seed % 3 != 0)
            edit(&s, "{`add`: `objects['Joints'].players`, `value`: {`clip`: `Blink`, `loop`: true, `weight`: 0.75}},"
                     "{`add`: `collections`, `value`: {`name`: `C`, `objects`: [`Sword`, `Skin`]}},"
                     "{`add`: `collections`, `value`: {`name`: `D`, `children`: [`C`], `hide_viewport`: true}},"
                     "{`add`: `objects`, `value`: {`name`: `I`, `instance_type`: `COLLECTION`, `instance_collection`: "
                     "`C`}}");
        for (uint32_t frame = 0; frame < 30; frame++) {
            char context[64];
            snprintf(context, sizeof context, "seed %u, frame %u", seed, frame);
            for (uint32_t edits = 1 + random_below(&state, 4); edits > 0; edits--)
                edit_visibility(&s, &state);
            cr_assert_neq(edit_randomly(s.scene, &state), DG_ENOMEM, "%s", context);
            step(&s);
            stage fresh = open_stage(NULL, &options);
            clone_scene(s.scene, fresh.scene);
            step(&fresh);
            expect_same_results(&s, &fresh, context);
            close_stage(&fresh);
        }
        close_stage(&s);
    }
}
