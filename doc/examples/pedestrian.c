/* Builds a pedestrian step by step, as doc/first-character.md describes, and checks what each step does. */
#include <depsgraph/depsgraph.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        dg_status try_status = (call);                                                                                 \
        if (try_status != DG_OK)                                                                                       \
            return try_status;                                                                                         \
    } while (0)

enum { JOINTS = 13, X = 1, Y = 2 }; /* X and Y are places in a quaternion's key, which has w first */

/* It faces along X, with Z up. A joint comes after its parent. The knees are bent, so IK knows which way they go. */
static const struct {
    const char *name;
    int parent;
    dg_vec3 offset;
} skeleton[JOINTS] = {
    {"hips", -1, {0, 0, 0.9F}},         {"chest", 0, {0, 0, 0.2F}},    {"head", 1, {0, 0, 0.5F}},
    {"arm.L", 1, {0, 0.2F, 0.3F}},      {"hand.L", 3, {0, 0, -0.6F}},  {"arm.R", 1, {0, -0.2F, 0.3F}},
    {"hand.R", 5, {0, 0, -0.6F}},       {"thigh.L", 0, {0, 0.1F, 0}},  {"shin.L", 7, {0.05F, 0, -0.4F}},
    {"foot.L", 8, {-0.05F, 0, -0.4F}},  {"thigh.R", 0, {0, -0.1F, 0}}, {"shin.R", 10, {0.05F, 0, -0.4F}},
    {"foot.R", 11, {-0.05F, 0, -0.4F}},
};

typedef struct street {
    dg_object person, car;
    dg_clip walk, run, wave;
    int footsteps, failures;
} street;

static void expect(street *s, const char *what, float found, float wanted)
{
    bool is_right = fabsf(found - wanted) < 0.002F;
    printf("%-44s %6.3f\n", what, found);
    if (!is_right)
        fprintf(stderr, "%s: %g, and not %g\n", what, found, wanted);
    s->failures += !is_right;
}

/* A joint's place in the world. */
static dg_status locate(dg_scene *scene, dg_object character, const char *joint, dg_vec3 *place)
{
    float m[16];
    TRY(dg_object_joint_matrix(scene, character, joint, m));
    *place = (dg_vec3){m[12], m[13], m[14]};
    return DG_OK;
}

/* The game's loop, at 60 frames a second. The scene counts time in frames of its own, 24 to a second by default. */
static dg_status play_for(dg_scene *scene, double seconds)
{
    for (long left = lround(seconds * 60); left > 0; left--) {
        TRY(dg_scene_set_frame(scene, dg_scene_frame(scene) + 24.0 / 60));
        TRY(dg_scene_tick(scene, 1.0 / 60)); /* delivers events */
        TRY(dg_scene_evaluate(scene));
    }
    return DG_OK;
}

static dg_status make_skeleton(dg_scene *scene, street *s)
{
    dg_object joints[JOINTS];
    TRY(dg_object_create(scene, "Pedestrian", &s->person));
    for (int i = 0; i < JOINTS; i++) {
        TRY(dg_object_create(scene, skeleton[i].name, &joints[i]));
        TRY(dg_object_set_parent(scene, joints[i], i == 0 ? s->person : joints[skeleton[i].parent]));
        TRY(dg_object_set_location(scene, joints[i], skeleton[i].offset));
        TRY(dg_object_set_rotation(scene, joints[i], (dg_quat){.w = 1})); /* so that it turns by a quaternion */
        TRY(dg_object_set_role(scene, s->person, skeleton[i].name, dg_object_item(joints[i])));
    }
    return DG_OK;
}

/* Adds a track that turns a joint about an axis from one angle to another, and back. */
static dg_status swing(dg_scene *scene, dg_clip clip, float seconds, const char *role, int axis, float from, float to)
{
    float times[3] = {0, seconds / 2, seconds}, keys[3 * 4] = {0};
    for (int i = 0; i < 3; i++) {
        keys[4 * i] = cosf((i == 1 ? to : from) / 2);
        keys[4 * i + axis] = sinf((i == 1 ? to : from) / 2);
    }
    dg_track_data track = {sizeof track, DG_TRACK_LINEAR, role, "rotation_quaternion", 3, 4, times, keys};
    return dg_clip_add_track(scene, clip, &track, NULL);
}

/* Two steps, which start as the left foot lands. A positive angle swings a limb back. */
static dg_status make_gait(dg_scene *scene, const char *name, float seconds, float angle, dg_clip *clip)
{
    TRY(dg_clip_create(scene, name, clip));
    TRY(swing(scene, *clip, seconds, "thigh.L", Y, -angle, angle));
    TRY(swing(scene, *clip, seconds, "thigh.R", Y, angle, -angle));
    TRY(swing(scene, *clip, seconds, "arm.L", Y, angle, -angle));
    return swing(scene, *clip, seconds, "arm.R", Y, -angle, angle);
}

static const dg_play_options gait = {.size = sizeof gait, .flags = DG_PLAY_LOOP, .sync_group = "gait"};

static dg_status walk(dg_scene *scene, street *s)
{
    dg_vec3 foot;
    TRY(make_gait(scene, "Walk", 1, 0.4F, &s->walk));
    TRY(dg_object_cross_fade(scene, s->person, s->walk, 0, &gait, NULL));
    TRY(play_for(scene, 0.5));
    TRY(locate(scene, s->person, "foot.L", &foot));
    expect(s, "after a step, the left foot is behind", foot.x, -0.8F * sinf(0.4F));
    return DG_OK;
}

static dg_status run(dg_scene *scene, street *s)
{
    dg_player running;
    float seconds, weight;
    TRY(make_gait(scene, "Run", 0.6F, 0.7F, &s->run));
    TRY(dg_object_cross_fade(scene, s->person, s->run, 0.4F, &gait, &running));
    TRY(dg_player_time(scene, running, &seconds));
    expect(s, "the run starts halfway, as the walk is", seconds, 0.3F);
    TRY(play_for(scene, 0.1));
    TRY(dg_player_weight(scene, running, &weight));
    expect(s, "its weight, a quarter into the fade", weight, 0.25F);
    TRY(play_for(scene, 0.4));
    return dg_player_set_time(scene, running, 0.15F); /* the steps below start with the legs together */
}

static void hear(void *user, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    (void)scene, (void)event;
    street *s = user;
    for (uint32_t i = 0; i < count; i++) {
        const dg_clip_event *marker = batch[i].data;
        s->footsteps += strcmp(marker->label, "footstep") == 0 && marker->weight > 0.5F;
    }
}

static dg_status hear_footsteps(dg_scene *scene, street *s)
{
    for (int foot = 0; foot < 2; foot++) {
        TRY(dg_clip_add_marker(scene, s->walk, "footstep", 0.5F * (float)foot));
        TRY(dg_clip_add_marker(scene, s->run, "footstep", 0.3F * (float)foot));
    }
    dg_hook_options hook = {
        .size = sizeof hook, .event = DG_ON_CLIP_MARKER, .name = "sound", .handle = hear, .user = s};
    TRY(dg_hook_add(scene, &hook));
    TRY(play_for(scene, 3));
    expect(s, "footsteps in 3 s of running", (float)s->footsteps, 10);
    return DG_OK;
}

static const dg_play_options gesture = {.size = sizeof gesture, .layer = 1, .mask = "arm.R", .fade_out = 0.2F};

static dg_status wave(dg_scene *scene, street *s)
{
    dg_vec3 left, right;
    TRY(dg_clip_create(scene, "Wave", &s->wave));
    TRY(swing(scene, s->wave, 1.2F, "arm.L", X, 2, 3));
    TRY(swing(scene, s->wave, 1.2F, "arm.R", X, -2, -3));
    TRY(dg_object_cross_fade(scene, s->person, s->wave, 0.2F, &gesture, NULL));
    TRY(play_for(scene, 0.6));
    TRY(locate(scene, s->person, "hand.L", &left));
    TRY(locate(scene, s->person, "hand.R", &right));
    expect(s, "the right hand is up", right.z, 1.4F - 0.6F * cosf(3));
    expect(s, "the left hand is down", left.z, 0.8F);
    TRY(play_for(scene, 0.6));
    TRY(locate(scene, s->person, "hand.R", &right));
    expect(s, "after the wave, so is the right", right.z, 0.8F);
    return DG_OK;
}

static dg_status travel(dg_scene *scene, street *s)
{
    dg_vec3 hips;
    const float walked[] = {0, 0, 0, 0, 0, 1, 1.25F, 0, 0, 0}, ran[] = {0, 0, 0, 0, 0, 0.6F, 2.1F, 0, 0, 0};
    TRY(dg_item_set_floats(scene, dg_clip_item(s->walk), "root_motion", walked, 10));
    TRY(dg_item_set_floats(scene, dg_clip_item(s->run), "root_motion", ran, 10));
    TRY(dg_object_apply_root_motion(scene, s->person, true));
    TRY(play_for(scene, 3));
    TRY(locate(scene, s->person, "hips", &hips));
    expect(s, "metres in five strides", hips.x, 10.5F);
    return DG_OK;
}

static dg_status step_on_kerb(dg_scene *scene, street *s)
{
    dg_item leg;
    dg_vec3 foot;
    TRY(dg_item_add(scene, dg_object_item(s->person), "solvers", "TWO_BONE_IK", "Left leg", &leg));
    TRY(dg_item_set_text(scene, leg, "root", "thigh.L"));
    TRY(dg_item_set_text(scene, leg, "middle", "shin.L"));
    TRY(dg_item_set_text(scene, leg, "tip", "foot.L"));
    TRY(dg_item_set_float(scene, leg, "offset[2]", 0.15F)); /* the height of the ground under this foot */
    TRY(locate(scene, s->person, "foot.L", &foot));
    expect(s, "the left ankle is over a kerb", foot.z, 0.1F + 0.15F);
    return dg_item_set_float(scene, leg, "offset[2]", 0);
}

static dg_status look_at_car(dg_scene *scene, street *s)
{
    dg_item look;
    float head[16];
    TRY(dg_object_create(scene, "Car", &s->car));
    TRY(dg_object_set_location(scene, s->car, (dg_vec3){10.5F + 2.1F + 3, 4, 1.6F}));
    TRY(dg_item_add(scene, dg_object_item(s->person), "solvers", "AIM", "Look", &look));
    TRY(dg_item_add(scene, look, "joints", NULL, "chest", NULL));
    TRY(dg_item_add(scene, look, "joints", NULL, "head", NULL));
    TRY(dg_item_set_floats(scene, look, "axis", (const float[]){1, 0, 0}, 3));
    TRY(dg_item_set_float(scene, look, "limit", 1.4F));
    TRY(dg_item_set_reference(scene, look, "target", dg_object_item(s->car)));
    TRY(dg_item_set_float(scene, look, "weight", 0));
    TRY(dg_solver_fade(scene, look, 1, 0.5F));
    TRY(play_for(scene, 0.6));
    TRY(dg_object_joint_matrix(scene, s->person, "head", head));
    expect(s, "the angle of the head, a stride later", atan2f(head[1], head[0]), atan2f(4, 3));
    return dg_solver_fade(scene, look, 0, 0);
}

static dg_status recede(dg_scene *scene, street *s)
{
    dg_vec3 hips, foot;
    int poses = 0, moves = 0;
    float last_place = 0, last_reach = 0;
    TRY(dg_item_set_int(scene, dg_object_item(s->person), "solvers['Look'].mute", true));
    TRY(dg_object_set_update_rate(scene, s->person, 12, 0.5F));
    for (int frame = 0; frame <= 60; frame++) {
        TRY(play_for(scene, 1.0 / 60));
        TRY(locate(scene, s->person, "hips", &hips));
        TRY(locate(scene, s->person, "foot.R", &foot));
        moves += frame > 0 && hips.x > last_place;
        poses += frame > 0 && fabsf(foot.x - hips.x - last_reach) > 1e-4F;
        last_place = hips.x;
        last_reach = foot.x - hips.x;
    }
    expect(s, "poses in a second, far away", (float)poses, 12);
    expect(s, "moves in that second", (float)moves, 60);
    return dg_object_set_update_rate(scene, s->person, 0, 0);
}

static dg_status spawn(dg_scene *scene, street *s)
{
    dg_pool people;
    dg_object copy;
    dg_vec3 hips, hand;
    TRY(dg_object_cross_fade(scene, s->person, s->walk, 0, &gait, NULL)); /* replaces the fade into a run */
    TRY(dg_object_cross_fade(scene, s->person, s->wave, 0.2F, &gesture, NULL));
    TRY(dg_pool_create(scene, s->person, &(dg_pool_options){.size = sizeof(dg_pool_options), .prewarm = 20}, &people));
    TRY(play_for(scene, 5));
    dg_spawn_options at_door = {.size = sizeof at_door, .location = &(dg_vec3){0, 5, 0}};
    TRY(dg_pool_spawn(scene, people, &at_door, &copy, NULL));
    TRY(play_for(scene, 0.6));
    TRY(locate(scene, copy, "hips", &hips));
    TRY(locate(scene, copy, "hand.R", &hand));
    expect(s, "a copy walks from the door", hips.x, 0.6F * 1.25F);
    expect(s, "and waves", hand.z, 1.4F - 0.6F * cosf(3));
    return DG_OK;
}

int main(void)
{
    static dg_status (*const steps[])(dg_scene *, street *) = {
        make_skeleton, walk, run, hear_footsteps, wave, travel, step_on_kerb, look_at_car, recede, spawn};
    dg_scene *scene;
    street s = {0};
    dg_status status = DG_OK;
    if (dg_scene_create(NULL, &scene) != DG_OK)
        return 1;
    for (size_t i = 0; status == DG_OK && i < sizeof steps / sizeof *steps; i++)
        status = steps[i](scene, &s);
    if (status != DG_OK)
        fprintf(stderr, "%s\n", dg_scene_error(scene));
    dg_scene_destroy(scene);
    return status != DG_OK || s.failures != 0;
}
