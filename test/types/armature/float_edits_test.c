/* Edits of floats alone cross as patches, and bind nothing. */
#include "profile/transcript.h"
#include "rig_support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FOLLOWED ARM "`objects`: [" RIG ", {`name`: `Mark`}]"

static dg_pose_bone posed(const stage *s, const char *path)
{
    return dg_item_pose_bone(item_at(s, path));
}

static void lift(const stage *s, const char *path, float height)
{
    OK(dg_pose_bone_set_location(s->scene, posed(s, path), (dg_vec3){0, 0, height}));
}

Test(float_edits, reach_drivers_and_leave_other_bones_alone)
{
    stage s = open_stage(FOLLOWED, NULL);
    dg_object mark = object_named(&s, "Mark");
    dg_item driver;
    OK(dg_item_drive(s.scene, dg_object_item(mark), "location[0]", "z", &driver));
    OK(dg_driver_add_variable(s.scene, driver, "z", item_at(&s, POSED("Apart")), "location[2]", NULL));
    OK(dg_item_drive(s.scene, item_at(&s, POSED("Apart")), "location[1]", "3", NULL));
    step(&s);
    for (int i = 1; i < 4; i++) {
        lift(&s, POSED("Apart"), (float)i);
        step(&s);
        AT(head_of(&s, "Apart"), 5, 3, (float)i);
        AT(place_of(&s, mark), (float)i, 0, 0);
        AT(head_of(&s, "Upper"), 0, 0, 0);
        cr_assert_eq(s.stats.evaluated, 4, "the bone, the pose, the driver and the mark");
    }
    lift(&s, POSED("Apart"), 3);
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);
    close_stage(&s);
}

Test(float_edits, mix_with_groups_and_removals)
{
    stage s = open_stage(FOLLOWED, NULL);
    lift(&s, POSED("Apart"), 1);
    OK(dg_scene_begin(s.scene));
    lift(&s, POSED("Apart"), 2);
    OK(dg_scene_rollback(s.scene));
    step(&s);
    AT(head_of(&s, "Apart"), 5, 0, 1);
    lift(&s, POSED("Apart"), 3);
    lift(&s, POSED("Upper"), 4);
    edit(&s, REMOVE(RESTING("Apart")) "," ADD("armatures['Arm'].bones", "`name`: `New`, `tail`: [0, 1, 0]"));
    AT(head_of(&s, "New"), 0, 0, 0);
    AT(head_of(&s, "Finger"), 0, 2, 4);
    close_stage(&s);
}

Test(float_edits, merge_behind_an_evaluator)
{
    stage s = open_stage(FOLLOWED, NULL);
    dg_evaluator *evaluator;
    OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    for (int i = 1; i <= 600; i++) {
        lift(&s, i % 2 != 0 ? POSED("Apart") : POSED("Upper"), (float)i);
        if (i % 7 == 0)
            OK(dg_item_set_float(s.scene, item_at(&s, POSED("Apart")), "scale[1]", (float)i));
        OK(dg_evaluator_submit(evaluator));
        if (i % 20 != 0)
            continue;
        OK(dg_evaluator_wait(evaluator));
        s.snapshot = dg_reader_acquire(s.reader);
        AT(tail_of(&s, "Apart"), 5, (float)(i - i % 7), (float)(i - 1));
        AT(head_of(&s, "Upper"), 0, 0, (float)i);
    }
    close_stage(&s);
}

Test(float_edits, are_explained)
{
    stage s = open_stage(FOLLOWED, NULL);
    transcript t;
    OK(dg_profile_start(s.scene, NULL));
    for (int i = 1; i < 4; i++) {
        lift(&s, POSED("Upper"), (float)i);
        step(&s);
        OK(dg_scene_explain(s.scene, POSED("Finger"), take_down, blank(&t)));
        SAYS(t.text, "bones['Upper'].location was set");
    }
    close_stage(&s);
}

Test(float_edits, are_recorded)
{
    char path[] = "/tmp/depsgraph-floats-XXXXXX";
    close(mkstemp(path));
    stage s = open_stage(FOLLOWED, NULL), replayed = load_stage(NULL, NULL);
    lift(&s, POSED("Apart"), 9);
    OK(dg_recording_start(s.scene, path, NULL));
    for (int i = 1; i < 4; i++) {
        lift(&s, POSED("Upper"), (float)i);
        step(&s);
    }
    OK(dg_recording_stop(s.scene));
    OK(dg_replay_start(replayed.scene, path));
    for (bool has_frame = true; has_frame; step(&replayed))
        OK(dg_replay_next_frame(replayed.scene, &has_frame));
    AT(head_of(&replayed, "Upper"), 0, 0, 3);
    AT(head_of(&replayed, "Apart"), 5, 0, 9);
    cr_assert_eq(remove(path), 0);
    close_stage(&replayed);
    close_stage(&s);
}

Test(float_edits, survive_every_refused_allocation)
{
    for (size_t refusal = 1, was_refused = true; was_refused; refusal++) {
        counter count = {0};
        stage s =
            open_stage(FOLLOWED, &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
        dg_pose_bone upper = posed(&s, POSED("Upper"));
        count.refuse_at = count.calls + refusal;
        if (dg_pose_bone_set_location(s.scene, upper, (dg_vec3){0, 0, 1}) != DG_OK)
            lift(&s, POSED("Upper"), 1);
        (void)dg_scene_evaluate(s.scene);
        was_refused = count.calls >= count.refuse_at;
        count.refuse_at = 0;
        cr_assert(was_refused || refusal > 3);
        lift(&s, POSED("Apart"), 2);
        step(&s);
        AT(head_of(&s, "Upper"), 0, 0, 1);
        AT(head_of(&s, "Apart"), 5, 0, 2);
        close_stage(&s);
    }
}
