/* Blends of rotations, and the two ways in which a blend reaches its target. */
#include "support.h"

#include <math.h>

enum { CLIPS = 4, STEPS = 400 };

typedef struct turret {
    stage s;
    dg_object object;
    dg_player players[CLIPS];
} turret;

/* The witness shows the squared length of the quaternion that a driver reads. */
static const char witnessed[] =
    "`objects`: [{`name`: `T`, `rotation_mode`: `QUATERNION`}, {`name`: `Witness`}],"
    "`drivers`: [{`path`: `objects['Witness'].location[0]`, `expression`: `w*w + x*x + y*y + z*z`, `variables`: ["
    " {`name`: `w`, `path`: `objects['T'].rotation_quaternion[0]`},"
    " {`name`: `x`, `path`: `objects['T'].rotation_quaternion[1]`},"
    " {`name`: `y`, `path`: `objects['T'].rotation_quaternion[2]`},"
    " {`name`: `z`, `path`: `objects['T'].rotation_quaternion[3]`}]}]";
static const char unwitnessed[] = "`objects`: [{`name`: `T`, `rotation_mode`: `QUATERNION`}]";

/* Each clip holds one turn about Z. Every other one stores it as the opposite quaternion. */
static turret open_turret(const char *json, const float *degrees)
{
    turret t = {.s = open_stage(json, NULL)};
    t.object = object_named(&t.s, "T");
    for (int i = 0; i < CLIPS; i++) {
        float half = degrees[i] * acosf(-1) / 360, sign = i % 2 != 0 ? -1 : 1, time = 0;
        float value[] = {sign * cosf(half), 0, 0, sign * sinf(half)};
        dg_clip clip;
        OK(dg_clip_create(t.s.scene, NULL, &clip));
        OK(dg_clip_add_track(
            t.s.scene, clip,
            &(dg_track_data){
                .path = "rotation_quaternion", .key_count = 1, .width = 4, .times = &time, .values = value},
            NULL));
        OK(dg_object_play(t.s.scene, t.object, clip, 0, &t.players[i]));
    }
    return t;
}

/* From a mix of the other clips to the first alone. Gives the turn in degrees. */
static float fade(turret *t, float progress)
{
    static const float mix[CLIPS] = {0, 0.55F, 0.35F, 0.1F};
    float matrix[16];
    for (int i = 0; i < CLIPS; i++)
        OK(dg_player_set_weight(t->s.scene, t->players[i], i == 0 ? progress : mix[i] * (1 - progress)));
    step(&t->s);
    OK(dg_snapshot_world_matrix(t->s.snapshot, t->object, matrix));
    return atan2f(matrix[1], matrix[0]) * 180 / acosf(-1);
}

Test(blend, a_new_heaviest_clip_causes_no_jump_and_readers_get_a_unit_quaternion)
{
    static const float cases[][CLIPS] = {{0, 100, -100, 30}, {20, 130, -110, 170}, {0, 20, -30, 10}, {0, 62, -66, 64}};
    for (uint32_t c = 0; c < LENGTH(cases); c++) {
        turret read = open_turret(witnessed, cases[c]), posed = open_turret(unwitnessed, cases[c]);
        float last = fade(&read, 0);
        for (int i = 1; i <= STEPS; i++) {
            float turn = fade(&read, (float)i / STEPS);
            cr_assert_lt(fabsf(remainderf(turn - last, 360)), 3, "case %u, step %d: %g to %g", c, i, last, turn);
            cr_assert_eq(fade(&posed, (float)i / STEPS), turn);
            cr_assert_float_eq(place_of(&read.s, object_named(&read.s, "Witness")).x, 1, 1e-5);
            last = turn;
        }
        cr_assert_float_eq(last, cases[c][0], 1e-3);
        close_stage(&read.s);
        close_stage(&posed.s);
    }
}

static const char rig[] =
    "`fps`: 1, `frame`: 0, `armatures`: [{`name`: `A`, `bones`: [{`name`: `Hip`, `tail`: [0,1,0]},"
    " {`name`: `Knee`, `parent`: `Hip`, `head`: [0,1,0], `tail`: [1,2,0]},"
    " {`name`: `Foot`, `parent`: `Knee`, `head`: [1,2,0], `tail`: [1,2,1]}]}],"
    "`clips`: [{`name`: `Kick`, `duration`: 4, `tracks`: ["
    " {`path`: `pose.bones['Hip'].location`, `times`: [0, 4], `values`: [0,0,0, 1,2,3]},"
    " {`path`: `pose.bones['Knee'].rotation_quaternion`, `times`: [0, 4], `values`: [1,0,0,0, 0.6,0.8,0,0]},"
    " {`path`: `pose.bones['Foot'].scale`, `times`: [0, 1, 4], `values`: [1,1,1, 2,1,1, 1,3,1]}]}],"
    "`objects`: [{`name`: `Rig`, `data`: `A`, `players`: [{`clip`: `Kick`, `weight`: 0.7}]}, {`name`: `Witness`},"
    " {`name`: `Shoe`, `parent`: `Rig`, `parent_type`: `BONE`, `parent_bone`: `Foot`, `location`: [1,2,3]}]";

Test(blend, a_bone_that_a_driver_reads_is_posed_to_the_same_bits)
{
    stage plain = open_stage(rig, NULL), read = open_stage(rig, NULL);
    edit(&read, "{`add`: `drivers`, `value`: {`path`: `objects['Witness'].location[0]`, `type`: `SUM`, `variables`: ["
                "{`name`: `x`, `path`: `objects['Rig'].pose.bones['Knee'].rotation_quaternion[1]`}]}}");
    dg_vec3 last = place_of(&plain, object_named(&plain, "Shoe"));
    for (int frame = 1; frame <= 8; frame++) {
        OK(dg_scene_set_frame(plain.scene, frame / 2.0));
        OK(dg_scene_set_frame(read.scene, frame / 2.0));
        step(&plain);
        step(&read);
        dg_vec3 a = place_of(&plain, object_named(&plain, "Shoe")), b = place_of(&read, object_named(&read, "Shoe"));
        cr_assert(a.x == b.x && a.y == b.y && a.z == b.z && a.z != last.z, "frame %d", frame);
        cr_assert_gt(place_of(&read, object_named(&read, "Witness")).x, 0);
        last = a;
    }
    close_stage(&plain);
    close_stage(&read);
}
