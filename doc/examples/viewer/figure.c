#include "figure.h"

#include <math.h>

enum { KEYS = 41, ROOT = -1, SHIRT = MATERIALS };
enum { ABOUT_X = 1, ABOUT_Y = 2 }; /* places in a quaternion's key, which has w first */

#define ANKLE_HEIGHT 0.08F
#define HIP_WIDTH 0.1F

/* A joint comes after its parent, and may carry a box. */
static const struct joint {
    const char *role;
    int parent;
    dg_vec3 offset, center, size;
    uint32_t material;
} skeleton[] = {
    {"hips", ROOT, {0, 0, 0.9F}, {0, 0, 0.03F}, {0.22F, 0.36F, 0.2F}, DENIM},
    {"chest", 0, {0, 0, 0.1F}, {0, 0, 0.24F}, {0.24F, 0.38F, 0.48F}, SHIRT},
    {"head", 1, {0, 0, 0.5F}, {0, 0, 0.13F}, {0.24F, 0.22F, 0.26F}, SKIN},
    {"cap", 2, {0, 0, 0.26F}, {0.06F, 0, 0}, {0.38F, 0.24F, 0.07F}, SHIRT},
    {"arm.L", 1, {0, 0.25F, 0.43F}, {0, 0, -0.13F}, {0.11F, 0.11F, 0.34F}, SHIRT},
    {"forearm.L", 4, {0, 0, -0.3F}, {0, 0, -0.17F}, {0.09F, 0.09F, 0.36F}, SKIN},
    {"hand.L", 5, .offset = {0, 0, -0.3F}},
    {"arm.R", 1, {0, -0.25F, 0.43F}, {0, 0, -0.13F}, {0.11F, 0.11F, 0.34F}, SHIRT},
    {"forearm.R", 7, {0, 0, -0.3F}, {0, 0, -0.17F}, {0.09F, 0.09F, 0.36F}, SKIN},
    {"hand.R", 8, .offset = {0, 0, -0.3F}},
    /* The knees rest a little forward, which tells IK which way they bend. */
    {"thigh.L", 0, {0, HIP_WIDTH, 0}, {0.01F, 0, -0.22F}, {0.16F, 0.15F, 0.46F}, DENIM},
    {"shin.L", 10, {0.02F, 0, -0.43F}, {-0.01F, 0, -0.21F}, {0.13F, 0.13F, 0.44F}, DENIM},
    {"foot.L", 11, {-0.02F, 0, -0.43F}, {0.05F, 0, -0.04F}, {0.26F, 0.12F, 0.08F}, BARK},
    {"thigh.R", 0, {0, -HIP_WIDTH, 0}, {0.01F, 0, -0.22F}, {0.16F, 0.15F, 0.46F}, DENIM},
    {"shin.R", 13, {0.02F, 0, -0.43F}, {-0.01F, 0, -0.21F}, {0.13F, 0.13F, 0.44F}, DENIM},
    {"foot.R", 14, {-0.02F, 0, -0.43F}, {0.05F, 0, -0.04F}, {0.26F, 0.12F, 0.08F}, BARK},
};

/* The clips move a goal for each foot, and IK bends the leg to it. */
static const struct side {
    float sign; /* of Y */
    const char *arm, *forearm, *thigh, *shin, *foot, *goal;
} sides[] = {{1, "arm.L", "forearm.L", "thigh.L", "shin.L", "foot.L", "goal.L"},
             {-1, "arm.R", "forearm.R", "thigh.R", "shin.R", "foot.R", "goal.R"}};

/* One cycle of two steps, in metres and radians. At its start the left foot is under the hips. */
typedef struct gait {
    float seconds, stride;
    float stance; /* the share of the cycle that a foot is on the ground for */
    float foot_lift, hip_height, hip_bob, lean, arm_swing, elbow_bend;
} gait;

static const gait walking = {0.9F, 1.05F, 0.6F, 0.09F, 0.9F, 0.025F, 0.03F, 0.4F, 0.3F};
static const gait running = {0.65F, 2.2F, 0.3F, 0.32F, 0.86F, -0.03F, 0.22F, 0.8F, 1.5F};

static float phase_of(size_t key)
{
    return (float)key / (KEYS - 1);
}

static dg_clip make_clip(builder *b, const char *name, float seconds)
{
    dg_clip clip = {0};
    STEP(b, dg_clip_create, name, &clip);
    STEP(b, dg_item_set_float, dg_clip_item(clip), "duration", seconds);
    return clip;
}

/* Spreads the keys evenly over the clip. Three floats are a location, and four a rotation. */
static void add_track(builder *b, dg_clip clip, const char *role, const float *values, uint32_t width)
{
    float times[KEYS], seconds = 0;
    STEP(b, dg_item_get_floats, dg_clip_item(clip), "duration", &seconds, 1);
    for (size_t key = 0; key < KEYS; key++)
        times[key] = seconds * phase_of(key);
    const char *path = width == 3 ? "location" : "rotation_quaternion";
    dg_track_data track = {sizeof track, DG_TRACK_LINEAR, role, path, KEYS, width, times, values};
    STEP(b, dg_clip_add_track, clip, &track, NULL);
}

/* Swings a joint to each side of the angle `middle`, `count` times. */
static void add_swing(builder *b, dg_clip clip, const char *role, int axis, float middle, float swing, float count)
{
    float turns[KEYS * 4] = {0};
    for (size_t key = 0; key < KEYS; key++) {
        float angle = middle + swing * sinf(2 * PI * count * phase_of(key));
        turns[4 * key] = cosf(angle / 2);
        turns[4 * key + (size_t)axis] = sinf(angle / 2);
    }
    add_track(b, clip, role, turns, 4);
}

/* A foot on the ground goes back just as fast as root motion carries the figure forward, so it does not slide. */
static void add_steps(builder *b, dg_clip clip, const gait *g, const struct side *side)
{
    float places[KEYS * 3], reach = g->stride * g->stance / 2;
    for (size_t key = 0; key < KEYS; key++) {
        float since_landing = fmodf(phase_of(key) + g->stance / 2 + (side->sign < 0 ? 0.5F : 0), 1);
        float arc = PI * fmaxf(since_landing - g->stance, 0) / (1 - g->stance);
        places[3 * key] = arc > 0 ? -reach * cosf(arc) : reach - g->stride * since_landing;
        places[3 * key + 1] = side->sign * HIP_WIDTH;
        places[3 * key + 2] = ANKLE_HEIGHT + g->foot_lift * sinf(arc);
    }
    add_track(b, clip, side->goal, places, 3);
}

static dg_clip make_gait(builder *b, const char *name, const gait *g)
{
    dg_clip clip = make_clip(b, name, g->seconds);
    float hips[KEYS * 3] = {0};
    for (size_t key = 0; key < KEYS; key++)
        hips[3 * key + 2] = g->hip_height + g->hip_bob * cosf(4 * PI * phase_of(key));
    add_track(b, clip, "hips", hips, 3);
    add_swing(b, clip, "chest", ABOUT_Y, g->lean, 0, 0);
    for (const struct side *side = sides; side < sides + LENGTH(sides); side++) {
        add_steps(b, clip, g, side);
        add_swing(b, clip, side->arm, ABOUT_Y, 0, -side->sign * g->arm_swing, 1);
        add_swing(b, clip, side->forearm, ABOUT_Y, -g->elbow_bend, 0, 0);
    }
    /* Two keys of time, x, y, z and turn. */
    const float motion[] = {0, 0, 0, 0, 0, g->seconds, g->stride, 0, 0, 0};
    STEP(b, dg_item_set_floats, dg_clip_item(clip), "root_motion", motion, LENGTH(motion));
    return clip;
}

static dg_clip make_wave(builder *b)
{
    dg_clip clip = make_clip(b, "Wave", 2.5F);
    for (const struct side *side = sides; side < sides + LENGTH(sides); side++) {
        add_swing(b, clip, side->arm, ABOUT_X, side->sign * 2.2F, 0.1F, 5);
        add_swing(b, clip, side->forearm, ABOUT_X, side->sign * 0.6F, 0.5F, 5);
    }
    return clip;
}

static void add_leg_solver(builder *b, dg_object root, const struct side *side)
{
    dg_item leg = {0};
    dg_item goal = dg_object_item(make_empty(b, root, (dg_vec3){0, side->sign * HIP_WIDTH, ANKLE_HEIGHT}));
    STEP(b, dg_object_set_role, root, side->goal, goal);
    STEP(b, dg_item_add, dg_object_item(root), "solvers", "TWO_BONE_IK", side->foot, &leg);
    STEP(b, dg_item_set_text, leg, "root", side->thigh);
    STEP(b, dg_item_set_text, leg, "middle", side->shin);
    STEP(b, dg_item_set_text, leg, "tip", side->foot);
    STEP(b, dg_item_set_reference, leg, "target", goal);
    STEP(b, dg_item_set_float, leg, "rotation_weight", 1); /* keeps the sole level */
}

static void add_look_solver(builder *b, dg_object root, dg_object sight)
{
    dg_item look = {0}, chest = {0};
    STEP(b, dg_item_add, dg_object_item(root), "solvers", "AIM", "Look", &look);
    STEP(b, dg_item_add, look, "joints", NULL, "chest", &chest);
    STEP(b, dg_item_set_float, chest, "weight", 0.4F);
    STEP(b, dg_item_add, look, "joints", NULL, "head", NULL);
    STEP(b, dg_item_set_reference, look, "target", dg_object_item(sight));
    STEP(b, dg_item_set_floats, look, "offset", (float[]){0, 0, 1.1F}, 3); /* a driver's eyes */
    STEP(b, dg_item_set_floats, look, "axis", (float[]){1, 0, 0}, 3);
    STEP(b, dg_item_set_float, look, "limit", PI / 2);
    STEP(b, dg_item_set_float, look, "weight", 0);
}

static dg_object make_figure(builder *b, uint32_t shirt, dg_object sight)
{
    dg_object root = make_empty(b, (dg_object){0}, (dg_vec3){0}), joints[LENGTH(skeleton)];
    for (size_t i = 0; i < LENGTH(skeleton); i++) {
        const struct joint *joint = &skeleton[i];
        joints[i] = make_empty(b, joint->parent == ROOT ? root : joints[joint->parent], joint->offset);
        STEP(b, dg_object_set_rotation, joints[i], (dg_quat){.w = 1}); /* the mode that the clips' rotations need */
        STEP(b, dg_object_set_role, root, joint->role, dg_object_item(joints[i]));
        if (joint->size.x > 0)
            make_box(b, joints[i], joint->center, joint->size, joint->material == SHIRT ? shirt : joint->material);
    }
    for (size_t i = 0; i < LENGTH(sides); i++)
        add_leg_solver(b, root, &sides[i]);
    add_look_solver(b, root, sight);
    return root;
}

void make_figures(builder *b, dg_object sight, uint32_t count, figures *made)
{
    made->walk = make_gait(b, "Walk", &walking);
    made->run = make_gait(b, "Run", &running);
    made->wave = make_wave(b);
    for (uint32_t i = 0; i < PAINT_COUNT; i++)
        made->pools[i] = make_pool(b, make_figure(b, PAINTS + i, sight), (count + PAINT_COUNT - 1) / PAINT_COUNT);
}
