/* Sampling with no player, taking root motion out of a clip, and retargeting. */
#include "support.h"

#include <math.h>
#include <stdio.h>

#define PI 3.14159265F

static dg_clip clip_named(const stage *s, const char *name)
{
    dg_item clip;
    OK(dg_item_find(s->scene, SCENE, "clips", name, &clip));
    return dg_item_clip(clip);
}

static uint32_t count_of(const stage *s, dg_item owner, const char *list)
{
    uint32_t count = 0;
    dg_item item = SCENE;
    for (OK(dg_item_next(s->scene, owner, list, item, &item)); item.serial != 0; count++)
        OK(dg_item_next(s->scene, owner, list, item, &item));
    return count;
}

typedef struct matrix {
    float m[16];
} matrix;

static dg_vec3 column(matrix m, size_t index)
{
    return (dg_vec3){m.m[4 * index], m.m[4 * index + 1], m.m[4 * index + 2]};
}

/* Each axis is compared by its own length. */
static void expect_same(matrix found, matrix expected, float tolerance, double seconds)
{
    for (size_t i = 0; i < 16; i++) {
        dg_vec3 axis = column(expected, i / 4);
        float length = i < 12 ? sqrtf(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z) : 1;
        cr_assert_leq(fabsf(found.m[i] - expected.m[i]), tolerance * length, "at %g s, float %zu is %g, not %g",
                      seconds, i, found.m[i], expected.m[i]);
    }
}

static matrix sampled(const stage *s, dg_clip clip, const char *character, const char *joint, float seconds)
{
    matrix m;
    OK(dg_clip_sample_joint(s->scene, clip, object_named(s, character), joint, seconds, m.m));
    return m;
}

/* The joint's world matrix, with a player that starts at frame 0 and loops. Scenes here have 1 frame a second. */
static matrix played(stage *s, dg_clip clip, const char *character, const char *joint, double seconds)
{
    matrix m;
    dg_player player;
    OK(dg_scene_set_frame(s->scene, 0));
    OK(dg_object_play(s->scene, object_named(s, character), clip, DG_PLAY_LOOP, &player));
    OK(dg_scene_set_frame(s->scene, seconds));
    OK(dg_object_joint_matrix(s->scene, object_named(s, character), joint, m.m));
    OK(dg_player_stop(s->scene, player));
    /* Root motion leaves the character where it got to. */
    OK(dg_object_set_location(s->scene, object_named(s, character), (dg_vec3){0}));
    OK(dg_object_set_rotation(s->scene, object_named(s, character), (dg_quat){0, 0, 0, 1}));
    return m;
}

/*
 * Two characters with Z up. The joints of Nodes are objects, in centimetres and with Y up, under a parent that mends
 * both. Those of Bones are bones. Each clip has every sort of track, and moves the hips from their parent too.
 */
static const char walkers[] =
    "`fps`: 1, `frame`: 0,"
    "`armatures`: [{`name`: `Skeleton`, `bones`: [{`name`: `Root`, `head`: [0,0,0], `tail`: [0,0.3,0.1]},"
    "  {`name`: `Hips`, `parent`: `Root`, `head`: [0.2,0,1], `tail`: [0.2,0.1,1.3], `roll`: 0.4},"
    "  {`name`: `Hand`, `parent`: `Hips`, `head`: [0.2,0.1,1.3], `tail`: [1,0,1.3], `use_connect`: true}]}],"
    "`objects`: [{`name`: `Nodes`, `roles`: {`Root`: `R`, `Hips`: `H`, `Hand`: `A`}},"
    "  {`name`: `Units`, `parent`: `Nodes`, `scale`: [0.01,0.01,0.01], `rotation_euler`: [1.5707963,0,0]},"
    "  {`name`: `R`, `parent`: `Units`, `rotation_mode`: `AXIS_ANGLE`},"
    "  {`name`: `H`, `parent`: `R`, `rotation_mode`: `QUATERNION`, `delta_location`: [5,0,7],"
    "   `delta_rotation_quaternion`: [0.9,0.1,0.3,0], `matrix_parent_inverse`: [[0,2,0,0], [-2,0,0,0], [0,0,2,9], "
    "[0,0,0,1]]},"
    "  {`name`: `A`, `parent`: `H`, `location`: [30,10,0]},"
    "  {`name`: `Bones`, `data`: `Skeleton`, `pose`: {`bones`: [{`name`: `Hips`, `rotation_mode`: `ZXY`}]}}],"
    "`clips`: [{`name`: `Nodes`, `duration`: 2, `markers`: [{`label`: `Step`, `time`: 0.5}], `tracks`: ["
    "  {`role`: `Root`, `path`: `rotation_axis_angle`, `times`: [0, 2], `values`: [0,0,1,0, 5,0,1,0]},"
    "  {`role`: `Root`, `path`: `location[0]`, `interpolation`: `STEP`, `times`: [0, 0.7], `values`: [0, 40]},"
    "  {`role`: `Hips`, `path`: `location`, `interpolation`: `CUBICSPLINE`, `times`: [0, 2],"
    "   `values`: [0,0,0, 50,3,0, 20,0,30,  0,9,0, 55,3,60, 0,0,0]},"
    "  {`role`: `Hips`, `path`: `rotation_quaternion`, `times`: [0, 1, 2], `values`: [1,0,0,0, 4,1,1,0, 1,0,0,0]},"
    "  {`role`: `Hand`, `path`: `rotation_euler[2]`, `times`: [0, 2], `values`: [0, 1]}]},"
    " {`name`: `Bones`, `duration`: 2, `fps`: 10, `frame_start`: 1, `tracks`: ["
    "  {`path`: `pose.bones['Root'].rotation_quaternion[0]`, `keys`: [{`co`: [1, 1]}, {`co`: [21, -0.5]}]},"
    "  {`path`: `pose.bones['Root'].rotation_quaternion[1]`, `keys`: [{`co`: [1, 0]}]},"
    "  {`path`: `pose.bones['Root'].rotation_quaternion[2]`, `keys`: [{`co`: [1, 0]}, {`co`: [21, 0.2]}]},"
    "  {`path`: `pose.bones['Root'].rotation_quaternion[3]`, `keys`: [{`co`: [1, 0]}, {`co`: [21, 0.8]}]},"
    "  {`path`: `pose.bones['Root'].location[1]`, `keys`: [{`co`: [1, 0], `interpolation`: `CONSTANT`}, {`co`: [8, "
    "1]}, {`co`: [21, 3]}]},"
    "  {`path`: `pose.bones['Hips'].rotation_euler`, `times`: [0, 2], `values`: [0,0,0, 0.4,1,0.2]},"
    "  {`path`: `pose.bones['Hand'].scale`, `times`: [0, 2], `values`: [1,1,1, 1,2,1]}]}]";

static const char *const kinds[] = {"Nodes", "Bones"};

Test(clip_tools, a_sampled_joint_is_where_a_player_puts_it)
{
    stage s = load_stage(walkers, NULL);
    for (size_t kind = 0; kind < LENGTH(kinds); kind++) {
        dg_clip clip = clip_named(&s, kinds[kind]);
        for (int i = 0; i < 20; i++)
            expect_same(sampled(&s, clip, kinds[kind], "Hand", (float)i / 10),
                        played(&s, clip, kinds[kind], "Hand", i / 10.0), 1e-5F, i / 10.0);
    }
    dg_clip clip = clip_named(&s, "Nodes");
    matrix before = sampled(&s, clip, "Nodes", "Hand", 1);
    OK(dg_object_set_location(s.scene, object_named(&s, "Nodes"), (dg_vec3){1e6F, 0, 0}));
    expect_same(sampled(&s, clip, "Nodes", "Hand", 1), before, 0, 1);
    AT(column(sampled(&s, clip, "Nodes", "Root", 9), 3), 0.4F, 0, 0);
    REFUSED(s.scene, DG_ENOTFOUND, "no joint 'Tail'",
            dg_clip_sample_joint(s.scene, clip, object_named(&s, "Nodes"), "Tail", 0, before.m));
    GIVES(DG_ENOTFOUND, dg_clip_sample_joint(s.scene, clip, object_named(&s, "Units"), "Hand", 0, before.m));
    GIVES(DG_EINVAL, dg_clip_sample_joint(s.scene, clip, object_named(&s, "Nodes"), "Hand", NAN, before.m));
    close_stage(&s);
}

Test(clip_tools, a_property_is_sampled_with_no_object)
{
    stage s = load_stage(walkers, NULL);
    dg_clip nodes = clip_named(&s, "Nodes"), bones = clip_named(&s, "Bones");
    float v[4] = {7, 8, 9, 10};
#define XYZ(first) ((dg_vec3){v[first], v[(first) + 1], v[(first) + 2]})
    OK(dg_clip_sample(s.scene, nodes, "Root", "location", 0.7F, v, 3));
    AT(XYZ(0), 40, 8, 9);
    OK(dg_clip_sample(s.scene, nodes, "Hand", "rotation_euler[2]", 0.5F, v, 1));
    AT(XYZ(0), 0.25F, 8, 9);
    /* Half way along a Hermite cubic is the mean of the ends, plus an eighth of the span times the slopes' difference.
     */
    OK(dg_clip_sample(s.scene, nodes, "Hips", "location", 1, v, 3));
    AT(XYZ(0), 57.5F, 0.75F, 37.5F);
    OK(dg_clip_sample(s.scene, nodes, "Hips", "rotation_quaternion", 0.25F, v, 4));
    float part = sinf(atanf(sqrtf(2) / 4) / 4) / sqrtf(2);
    AT(XYZ(1), part, part, 0);
    /* The curves are at (0.25, 0, 0.1, 0.4), which is then normalised. */
    OK(dg_clip_sample(s.scene, bones, NULL, "pose.bones[\"Root\"].rotation_quaternion", 1, v, 4));
    AT(XYZ(1), 0, 0.1F / sqrtf(0.2325F), 0.4F / sqrtf(0.2325F));
    REFUSED(s.scene, DG_ENOTFOUND, "'Hips: scale'", dg_clip_sample(s.scene, nodes, "Hips", "scale", 0, v, 3));
    GIVES(DG_ENOTFOUND, dg_clip_sample(s.scene, nodes, NULL, "location", 0, v, 3));
    GIVES(DG_ENOTFOUND, dg_clip_sample(s.scene, nodes, "Hips", "loc", 0, v, 3));
    REFUSED(s.scene, DG_ERANGE, "does not fit 2", dg_clip_sample(s.scene, nodes, "Hips", "location", 0, v, 2));
    GIVES(DG_ERANGE, dg_clip_sample(s.scene, nodes, "Hand", "rotation_euler", 0, v, 2));
    GIVES(DG_ERANGE, dg_clip_sample(s.scene, nodes, "Hips", "location", 0, v, 5));
    close_stage(&s);
}

static dg_status extract(const stage *s, const char *clip, const char *character, const char *joint, uint32_t flags,
                         dg_clip *made)
{
    dg_motion_options options = {.size = sizeof options, .flags = flags, .joint = joint, .up = {0, 0, 2}};
    return dg_clip_extract_root_motion(s->scene, clip_named(s, clip), object_named(s, character), &options, made);
}

Test(clip_tools, root_motion_and_the_new_pose_make_the_old_pose)
{
    for (uint32_t i = 0; i < 8; i++) {
        stage s = load_stage(walkers, NULL);
        const char *name = kinds[i / 4];
        uint32_t flags = i % 4;
        dg_clip old = clip_named(&s, name), made;
        OK(extract(&s, name, name, "Hips", flags, &made));
        cr_assert_eq(count_of(&s, dg_clip_item(made), "markers"), count_of(&s, dg_clip_item(old), "markers"));
        dg_vec3 start = column(sampled(&s, old, name, "Hips", 0), 3);
        OK(dg_scene_set_frame(s.scene, 0));
        OK(dg_object_apply_root_motion(s.scene, object_named(&s, name), true));
        static const float times[] = {0, 0.33F, 0.699F, 0.7F, 0.701F, 1.234F, 1.77F, 1.999F};
        for (size_t at = 0; at < LENGTH(times); at++) {
            float t = times[at];
            expect_same(played(&s, made, name, "Hand", t), sampled(&s, old, name, "Hand", t), 5e-4F, t);
            float height = flags & DG_MOTION_VERTICAL ? start.z : column(sampled(&s, old, name, "Hips", t), 3).z;
            dg_vec3 held = column(sampled(&s, made, name, "Hips", t), 3);
            cr_assert_leq(fabsf(held.x - start.x) + fabsf(held.y - start.y) + fabsf(held.z - height), 5e-4F);
        }
        close_stage(&s);
    }
}

static const char turner[] =
    "`fps`: 1, `frame`: 0, `objects`: [{`name`: `Actor`, `roles`: {`Hips`: `Hips`}}, {`name`: `Hips`, `parent`: "
    "`Actor`}],"
    "`clips`: [{`name`: `Corner`, `duration`: 1, `tracks`: ["
    "  {`role`: `Hips`, `path`: `location`, `times`: [0, 1], `values`: [1,0,1, 3,0,1]},"
    "  {`role`: `Hips`, `path`: `rotation_euler[2]`, `times`: [0, 1], `values`: [0, 1.5707963]}]},"
    " {`name`: `Spin`, `duration`: 1, `tracks`: ["
    "  {`role`: `Hips`, `path`: `rotation_euler[2]`, `times`: [0, 1], `values`: [0, 18.849556]}]},"
    " {`name`: `Flip`, `duration`: 1, `tracks`: ["
    "  {`role`: `Hips`, `path`: `rotation_euler`, `times`: [0, 1], `values`: [0,0.02,0, 6.2831853,0.02,0]}]},"
    " {`name`: `Slide`, `duration`: 1, `tracks`: [{`path`: `location[0]`, `times`: [0, 1], `values`: [0, 1]}]},"
    " {`name`: `Idle`, `duration`: 1}]";

/* The clip's last key of root motion: its time, translation and turn. */
static void read_last_motion(const stage *s, dg_clip clip, float last[5])
{
    dg_place place = {.size = sizeof place};
    char path[40];
    OK(dg_item_get_place(s->scene, dg_clip_item(clip), "root_motion", &place));
    (void)snprintf(path, sizeof path, "root_motion[%u]", place.count / 5 - 1);
    OK(dg_item_get_floats(s->scene, dg_clip_item(clip), path, last, 5));
}

Test(clip_tools, root_motion_goes_on_across_loops_and_counts_whole_turns)
{
    stage s = load_stage(turner, NULL);
    dg_clip made;
    float last[5];
    OK(extract(&s, "Corner", "Actor", "Hips", DG_MOTION_TURN, &made));
    OK(dg_object_apply_root_motion(s.scene, object_named(&s, "Actor"), true));
    /* Each lap is one side of a square. */
    AT(column(played(&s, made, "Actor", "Hips", 1.5), 3), 3, 1, 1);
    AT(column(played(&s, made, "Actor", "Hips", 2.25), 3), 2.5F, 2, 1);
    AT(column(played(&s, made, "Actor", "Hips", 4), 3), 1, 0, 1);
    static const struct {
        const char *clip;
        float turn;
    } cases[] = {{"Spin", 6 * PI}, {"Flip", 0}, {"Idle", 0}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        OK(extract(&s, cases[i].clip, "Actor", "Hips", DG_MOTION_TURN, &made));
        read_last_motion(&s, made, last);
        AT(((dg_vec3){last[0], last[1], last[4]}), 1, 0, cases[i].turn);
    }
    close_stage(&s);
}

Test(clip_tools, root_motion_that_cannot_be_taken_is_refused)
{
    stage s = load_stage(walkers, NULL);
    dg_clip made, clip = clip_named(&s, "Bones");
    dg_object bones = object_named(&s, "Bones");
    REFUSED(s.scene, DG_EINVAL, "'Hand' is connected", extract(&s, "Bones", "Bones", "Hand", 0, &made));
    REFUSED(s.scene, DG_ENOTFOUND, "'Tail'", extract(&s, "Bones", "Bones", "Tail", 0, &made));
    GIVES(DG_EUNSUPPORTED, extract(&s, "Bones", "Bones", "Hips", 4, &made));
    dg_motion_options options = {.size = sizeof options, .joint = "Hips", .name = "Nodes"};
    REFUSED(s.scene, DG_EINVAL, "`up`", dg_clip_extract_root_motion(s.scene, clip, bones, &options, &made));
    options.up.z = 1;
    GIVES(DG_EEXIST, dg_clip_extract_root_motion(s.scene, clip, bones, &options, &made));
    cr_assert_eq(count_of(&s, SCENE, "clips"), 2);
    options.name = "Walk";
    OK(dg_clip_extract_root_motion(s.scene, clip, bones, &options, &made));
    REFUSED(s.scene, DG_EEXIST, "root motion already", extract(&s, "Walk", "Bones", "Hips", 0, &made));
    close_stage(&s);
    s = load_stage(turner, NULL);
    REFUSED(s.scene, DG_EUNSUPPORTED, "the character itself", extract(&s, "Slide", "Actor", "Hips", 0, &made));
    close_stage(&s);
}

static dg_status retarget(const stage *s, dg_clip clip, const char *source, const char *target,
                          dg_retarget_options options, dg_clip *made)
{
    options.size = sizeof options;
    return dg_clip_retarget(s->scene, clip, object_named(s, source), object_named(s, target), &options, made);
}

#define PLAIN ((dg_retarget_options){0})
#define MAP(...)                                                                                                       \
    .map = (const char *const[]){__VA_ARGS__}, .map_count = LENGTH(((const char *const[]){__VA_ARGS__})) / 2

/* The joints of Bones at twice the size, with Y up, other axes, a mirror, and one more joint between two of them. */
static const char giant[] =
    "`objects`: [{`name`: `Giant`, `roles`: {`rig:root`: `GR`, `rig:HIPS`: `GH`, `Paw`: `GP`}},"
    "  {`name`: `Large`, `parent`: `Giant`, `scale`: [100,100,100]},"
    "  {`name`: `GR`, `parent`: `Large`, `rotation_mode`: `YZX`, `rotation_euler`: [0,0,1.5707963], `scale`: [-1,1,1]},"
    "  {`name`: `Between`, `parent`: `GR`, `location`: [-0.01,0,0], `rotation_euler`: [1.5707963,0,0]},"
    "  {`name`: `GH`, `parent`: `Between`, `rotation_mode`: `AXIS_ANGLE`, `location`: [0,0,0.004], `delta_location`: "
    "[-0.01,0,0]},"
    "  {`name`: `GP`, `parent`: `GH`, `location`: [-0.006,-0.002,0]}]";

static void add_scene(const stage *s, const char *json)
{
    char text[2000];
    int length = snprintf(text, sizeof text, "{`depsgraph`: 1, %s}", json);
    for (int i = 0; i < length; i++)
        text[i] = text[i] == '`' ? '"' : text[i];
    OK(dg_scene_load_memory(s->scene, text, (size_t)length, NULL, NULL, NULL));
}

static void expect_at(dg_vec3 found, dg_vec3 expected, float seconds)
{
    cr_assert_leq(fabsf(found.x - expected.x) + fabsf(found.y - expected.y) + fabsf(found.z - expected.z), 4e-3F,
                  "at %g s it is at (%g, %g, %g), not (%g, %g, %g)", seconds, found.x, found.y, found.z, expected.x,
                  expected.y, expected.z);
}

Test(clip_tools, retargeting_allows_for_axes_sizes_and_the_kind_of_joint)
{
    stage s = load_stage(walkers, NULL);
    add_scene(&s, giant);
    dg_clip clip = clip_named(&s, "Bones"), large, back, in_place, moving;
    dg_retarget_options there = {MAP("Hand", "Paw"), .rotation = {-1, 0, 0, 1}};
    OK(retarget(&s, clip, "Bones", "Giant", there, &large));
    OK(retarget(&s, large, "Giant", "Bones", (dg_retarget_options){MAP("Paw", "Hand"), .rotation = {1, 0, 0, 1}},
                &back));
    OK(extract(&s, "Bones", "Bones", "Root", DG_MOTION_TURN, &in_place));
    OK(retarget(&s, in_place, "Bones", "Giant", there, &moving));
    OK(dg_object_apply_root_motion(s.scene, object_named(&s, "Giant"), true));
    static const float times[] = {0, 0.33F, 0.699F, 0.7F, 1.234F, 1.77F, 1.999F};
    for (size_t i = 0; i < LENGTH(times); i++) {
        float t = times[i];
        dg_vec3 hand = column(sampled(&s, clip, "Bones", "Hand", t), 3), paw = {2 * hand.x, 2 * hand.z, -2 * hand.y};
        expect_at(column(played(&s, large, "Giant", "Paw", t), 3), paw, t);
        expect_at(column(played(&s, moving, "Giant", "Paw", t), 3), paw, t);
        expect_same(played(&s, back, "Bones", "Hips", t), sampled(&s, clip, "Bones", "Hips", t), 2e-3F, t);
    }
    close_stage(&s);
}

/* A bone that does not turn with its parent; an object on that bone; and a role that is filled from outside. */
Test(clip_tools, joints_may_hang_in_unusual_ways)
{
    stage s = load_stage(walkers, NULL);
    add_scene(&s, giant);
    dg_item hips = item_at(&s, "armatures['Skeleton'].bones['Hips']");
    OK(dg_item_set_int(s.scene, hips, "use_inherit_rotation", 0));
    OK(dg_item_set_int(s.scene, hips, "use_local_location", 0));
    dg_item bones = dg_object_item(object_named(&s, "Bones")), paw = dg_object_item(object_named(&s, "GP"));
    dg_clip clip = clip_named(&s, "Bones"), nodes = clip_named(&s, "Nodes"), large, in_place, hinged;
    OK(retarget(&s, clip, "Bones", "Giant", (dg_retarget_options){MAP("Hand", "Paw"), .rotation = {-1, 0, 0, 1}},
                &large));
    dg_vec3 hand = column(played(&s, clip, "Bones", "Hand", 1.5), 3);
    expect_at(column(played(&s, large, "Giant", "Paw", 1.5), 3), (dg_vec3){2 * hand.x, 2 * hand.z, -2 * hand.y}, 1.5F);

    /* Only the root turns, by 2.5 radians about Z in the first second, and the hips must turn with it. */
    OK(dg_item_remove(s.scene, item_at(&s, "clips['Nodes'].tracks[3]")));
    OK(retarget(&s, nodes, "Nodes", "Bones", PLAIN, &hinged));
    float length = sqrtf(0.1F);
    expect_at(column(played(&s, hinged, "Bones", "Hips", 1), 1),
              (dg_vec3){-0.1F * sinf(2.5F) / length, 0.1F * cosf(2.5F) / length, 0.3F / length}, 1);

    OK(dg_object_set_role(s.scene, dg_item_object(bones), "Outside", dg_object_item(object_named(&s, "Large"))));
    OK(dg_object_set_location(s.scene, dg_item_object(bones), (dg_vec3){1, 2, 3}));
    AT(column(sampled(&s, clip, "Bones", "Outside", 1), 3), -1, -2, -3);
    OK(dg_object_set_location(s.scene, dg_item_object(bones), (dg_vec3){0}));

    OK(dg_item_set_reference(s.scene, paw, "parent", bones));
    OK(dg_item_set_text(s.scene, paw, "parent_type", "BONE"));
    OK(dg_item_set_text(s.scene, paw, "parent_bone", "Hips"));
    OK(dg_object_set_role(s.scene, dg_item_object(bones), "Paw", paw));
    matrix before = played(&s, clip, "Bones", "Paw", 1.5);
    expect_same(sampled(&s, clip, "Bones", "Paw", 1.5F), before, 1e-5F, 1.5);
    OK(extract(&s, "Bones", "Bones", "Hips", DG_MOTION_TURN, &in_place));
    OK(dg_scene_set_frame(s.scene, 0));
    OK(dg_object_apply_root_motion(s.scene, dg_item_object(bones), true));
    expect_same(played(&s, in_place, "Bones", "Paw", 1.5), before, 5e-4F, 1.5);
    close_stage(&s);
}

Test(clip_tools, a_new_clip_goes_with_its_group_while_an_evaluator_runs)
{
    stage s = open_stage(walkers, NULL);
    dg_evaluator *evaluator;
    dg_clip made;
    OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    OK(dg_scene_set_frame(s.scene, 1));
    OK(dg_evaluator_submit(evaluator));
    OK(dg_scene_begin(s.scene));
    OK(extract(&s, "Nodes", "Nodes", "Root", 0, &made));
    OK(retarget(&s, made, "Nodes", "Bones", PLAIN, &made));
    AT(column(sampled(&s, made, "Bones", "Root", 1), 3), 0, 0, 0);
    OK(dg_scene_rollback(s.scene));
    step(&s);
    cr_assert_eq(count_of(&s, SCENE, "clips"), 2);
    AT(column(sampled(&s, clip_named(&s, "Nodes"), "Nodes", "Root", 1), 3), 0.4F, 0, 0);
    close_stage(&s);
}

/* An arm along X with a joint in its middle; and one twice as long that hangs at 45 degrees, without that joint. */
static const char arms[] =
    "`fps`: 1, `frame`: 0, "
    "`armatures`: [{`name`: `Hanging`, `bones`: [{`name`: `Body`, `head`: [0,0,0], `tail`: [0,0,2]},"
    "  {`name`: `Arm`, `parent`: `Body`, `head`: [0,0,2], `tail`: [2.828427,0,-0.828427], `roll`: 1, `use_connect`: "
    "true},"
    "  {`name`: `Hand`, `parent`: `Arm`, `head`: [2.828427,0,-0.828427], `tail`: [3.828427,0,-1.828427], "
    "`use_connect`: true}]}],"
    "`objects`: [{`name`: `T`, `roles`: {`Body`: `B`, `Arm`: `A`, `Elbow`: `E`, `Hand`: `H`, `Hat`: `Hat`}},"
    "  {`name`: `B`, `parent`: `T`}, {`name`: `A`, `parent`: `B`, `location`: [0,0,1], `rotation_mode`: `QUATERNION`},"
    "  {`name`: `E`, `parent`: `A`, `location`: [1,0,0]}, {`name`: `H`, `parent`: `E`, `location`: [1,0,0]}, {`name`: "
    "`Hat`},"
    "  {`name`: `Holder`, `roles`: {`rig`: `Rig`, `my:hat`: `Cap`}}, {`name`: `Rig`, `parent`: `Holder`, `data`: "
    "`Hanging`}, {`name`: `Cap`},"
    "  {`name`: `Twin`, `data`: `Hanging`}, {`name`: `Stone`}],"
    "`clips`: [{`name`: `Swing`, `duration`: 2, `markers`: [{`label`: `Hit`, `time`: 1}], `tracks`: ["
    "  {`role`: `Arm`, `path`: `rotation_quaternion`, `times`: [0, 0.5, 1], `values`: [1,0,0,0, 1,0,0,0, 1,0,0,1]},"
    "  {`role`: `Hat`, `path`: `visibility`, `times`: [0, 1], `values`: [1, 0]}]},"
    " {`name`: `Bend`, `duration`: 1, `tracks`: ["
    "  {`role`: `Elbow`, `path`: `rotation_euler[2]`, `times`: [0, 1], `values`: [0, 1.5707963]}]},"
    " {`name`: `Grow`, `duration`: 1, `tracks`: ["
    "  {`role`: `Body`, `path`: `scale`, `times`: [0, 1], `values`: [1,1,1, 1,1,3]},"
    "  {`role`: `Body`, `path`: `delta_location[0]`, `times`: [0, 1], `values`: [0, 1]}]},"
    " {`name`: `Curl`, `duration`: 1, `tracks`: ["
    "  {`path`: `pose.bones['Hand'].bbone_curveinx`, `times`: [0, 1], `values`: [0, 4]}]}]";

Test(clip_tools, retargeting_keeps_a_clip_of_one_arm_and_can_align_limbs)
{
    stage s = load_stage(arms, NULL);
    dg_clip made;
    float value;
    OK(retarget(&s, clip_named(&s, "Swing"), "T", "Holder", PLAIN, &made));
    AT(column(played(&s, made, "Holder", "Hand", 1), 3), 0, 2.828427F, -0.828427F);
    cr_assert_eq(count_of(&s, dg_clip_item(made), "tracks"), 2);
    cr_assert_eq(count_of(&s, dg_clip_item(made), "markers"), 1);
    dg_place times = {.size = sizeof times};
    OK(dg_item_get_place(s.scene, dg_clip_item(made), "tracks[0].times", &times));
    cr_assert_eq(times.count, 4); /* the source's, and the end */
    OK(dg_clip_sample(s.scene, made, "my:hat", "visibility", 0.25F, &value, 1));
    cr_assert_eq(value, 0.75F);

    OK(retarget(&s, clip_named(&s, "Swing"), "T", "Holder", (dg_retarget_options){.flags = DG_RETARGET_ALIGN_LIMBS},
                &made));
    AT(column(played(&s, made, "Holder", "Hand", 0), 3), 4, 0, 2);
    AT(column(played(&s, made, "Holder", "Hand", 1), 3), 0, 4, 2);
    AT(column(played(&s, made, "Holder", "Hand", 1), 1), 0, 1, 0);

    /* The source's Z is the bone's Y. */
    OK(retarget(&s, clip_named(&s, "Grow"), "T", "Holder", (dg_retarget_options){.scale = 5}, &made));
    AT(column(played(&s, made, "Holder", "Arm", 0.5), 3), 2.5F, 0, 4);

    OK(retarget(&s, clip_named(&s, "Curl"), "Twin", "Holder", (dg_retarget_options){MAP("Hand", "Arm")}, &made));
    OK(dg_clip_sample(s.scene, made, "rig", "pose.bones['Arm'].bbone_curveinx", 0.5F, &value, 1));
    cr_assert_eq(value, 2);
    close_stage(&s);
}

Test(clip_tools, retargeting_names_what_does_not_fit)
{
    stage s = load_stage(arms, NULL);
    dg_clip bend = clip_named(&s, "Bend"), made;
    const dg_retarget_options partial = {.flags = DG_RETARGET_PARTIAL};
    REFUSED(s.scene, DG_ENOTFOUND, "has no joint for 'Elbow'", retarget(&s, bend, "T", "Twin", PLAIN, &made));
    REFUSED(s.scene, DG_ENOTFOUND, "'Elbow', nor any in common", retarget(&s, bend, "T", "Stone", partial, &made));
    REFUSED(s.scene, DG_ENOTFOUND, "in common", retarget(&s, bend, "Stone", "T", partial, &made));
    REFUSED(s.scene, DG_ENOTFOUND, "'Elbow: rotation_euler[2]'", retarget(&s, bend, "Twin", "T", PLAIN, &made));
    REFUSED(s.scene, DG_ENOTFOUND, "'Knee'",
            retarget(&s, bend, "T", "Twin", (dg_retarget_options){MAP("Elbow", "Knee")}, &made));
    REFUSED(s.scene, DG_EINVAL, "both 'Arm' and 'Elbow'",
            retarget(&s, bend, "T", "Twin", (dg_retarget_options){MAP("Arm", "Arm", "Elbow", "Arm")}, &made));
    REFUSED(s.scene, DG_ENOTFOUND, "'Arm' is connected",
            retarget(&s, clip_named(&s, "Grow"), "T", "Twin", (dg_retarget_options){MAP("Body", "Arm")}, &made));
    GIVES(DG_EINVAL, retarget(&s, bend, "T", "T", (dg_retarget_options){.scale = NAN}, &made));
    GIVES(DG_EUNSUPPORTED, retarget(&s, bend, "T", "T", (dg_retarget_options){.flags = 4}, &made));
    GIVES(DG_EEXIST, retarget(&s, bend, "T", "T", (dg_retarget_options){.name = "Bend"}, &made));
    cr_assert_eq(count_of(&s, SCENE, "clips"), 4);

    /* The hand takes the turn of the elbow that is left out. */
    const dg_retarget_options ways[] = {partial, {MAP("Elbow", NULL)}};
    for (size_t i = 0; i < LENGTH(ways); i++) {
        OK(retarget(&s, bend, "T", "Twin", ways[i], &made));
        AT(column(sampled(&s, made, "Twin", "Hand", 1), 1), 0, sqrtf(0.5F), -sqrtf(0.5F));
        AT(column(sampled(&s, made, "Twin", "Hand", 1), 3), 2.828427F, 0, -0.828427F);
    }
    close_stage(&s);
}

static dg_status use_tool(const stage *s, int tool, dg_clip *made)
{
    float values[16];
    switch (tool) {
    case 0:
        return dg_clip_sample(s->scene, clip_named(s, "Curl"), NULL, "pose.bones['Hand'].bbone_curveinx", 1, values, 1);
    case 1:
        return dg_clip_sample_joint(s->scene, clip_named(s, "Swing"), object_named(s, "T"), "Hand", 1, values);
    case 2:
        return extract(s, "Swing", "T", "Hand", DG_MOTION_TURN, made);
    case 3:
        return retarget(s, clip_named(s, "Curl"), "Twin", "Holder", PLAIN, made);
    default:
        return retarget(s, clip_named(s, "Swing"), "T", "Holder", PLAIN, made);
    }
}

Test(clip_tools, a_refused_allocation_changes_nothing)
{
    for (int tool = 0; tool < 5; tool++) {
        for (size_t nth = 1, reached = 1; reached; nth++) {
            counter count = {0};
            dg_scene_options options = {.size = sizeof options, .workers = 1, .allocator = counting(&count)};
            stage s = open_stage(arms, &options);
            dg_clip made = {0};
            OK(dg_scene_trim(s.scene));
            count.refuse_at = count.calls + nth;
            dg_status status = use_tool(&s, tool, &made);
            reached = count.calls >= count.refuse_at;
            cr_assert(reached || nth > 1);
            count.refuse_at = 0;
            if (status != DG_OK) {
                REFUSED(s.scene, DG_ENOMEM, "memory", status);
                cr_assert_eq(made.serial, 0);
                cr_assert_eq(count_of(&s, SCENE, "clips"), 4);
                OK(use_tool(&s, tool, &made));
            }
            if (tool == 2)
                AT(column(sampled(&s, made, "T", "Hand", 1), 3), 2, 0, 1);
            if (tool == 4)
                AT(column(played(&s, made, "Holder", "Hand", 1), 3), 0, 2.828427F, -0.828427F);
            close_stage(&s);
            cr_assert_eq(count.bytes, 0);
        }
    }
}
