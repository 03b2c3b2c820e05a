/* A human of boxes, with a walk and a run. */
#include "character.h"
#include "workload.h"

#include "base/common.h"

#include <math.h>

enum { FEWEST_KEYS = 9, MOST_KEYS = 24, TRUNK_JOINTS = 5, SIDE_JOINTS = 8 };

#define FULL_TURN 6.2831853F

/* In a stride, a joint turns about Y by `lean` plus `swing` times a sine that is `delay` strides late. */
typedef struct body_part {
    joint_design joint;
    float lean, swing, delay;
} body_part;

/* The trunk, then the left side. The right is its mirror image, half a stride later. */
static const body_part parts[TRUNK_JOINTS + SIDE_JOINTS] = {
    {{NO_PARENT, {0, 0, 0.95F}, {0, 0, 0}, {0.1F, 0.16F, 0.12F}}, 0, 0.02F, 0},      /* hips */
    {{0, {0, 0, 0.12F}, {0, 0, 0}, {0.09F, 0.14F, 0.16F}}, 0.04F, 0.02F, 0.1F},      /* waist */
    {{1, {0, 0, 0.16F}, {0, 0, 0}, {0.11F, 0.18F, 0.24F}}, 0.02F, 0.02F, 0.2F},      /* chest */
    {{2, {0, 0, 0.24F}, {0, 0, 0}, {0.04F, 0.04F, 0.08F}}, 0, 0.02F, 0.3F},          /* neck */
    {{3, {0, 0, 0.08F}, {0, 0, 0}, {0.1F, 0.08F, 0.22F}}, -0.04F, 0.03F, 0.4F},      /* head */
    {{0, {0, 0.09F, 0}, {0, 0, 0}, {0.07F, 0.07F, -0.45F}}, -0.1F, 0.4F, 0},         /* thigh */
    {{5, {0, 0, -0.45F}, {0, 0, 0}, {0.05F, 0.05F, -0.42F}}, 0.4F, 0.4F, 0.2F},      /* shin */
    {{6, {0, 0, -0.42F}, {0, 0, 0}, {0.08F, 0.05F, -0.08F}}, -0.1F, 0.2F, 0.1F},     /* foot */
    {{7, {0.12F, 0, -0.05F}, {0, 0, 0}, {0.04F, 0.05F, -0.03F}}, -0.1F, 0.1F, 0.6F}, /* toes */
    {{2, {0, 0.18F, 0.22F}, {0, 0, 0}, {0.05F, 0.05F, -0.06F}}, 0, 0.05F, 0.5F},     /* shoulder */
    {{9, {0, 0.05F, 0}, {0, 0, 0}, {0.04F, 0.04F, -0.3F}}, 0, 0.35F, 0.5F},          /* upper arm */
    {{10, {0, 0, -0.3F}, {0, 0, 0}, {0.035F, 0.035F, -0.26F}}, -0.4F, 0.2F, 0.55F},  /* forearm */
    {{11, {0, 0, -0.26F}, {0, 0, 0}, {0.04F, 0.02F, -0.14F}}, 0, 0.1F, 0.6F},        /* hand */
};

static body_part part_of(int joint)
{
    if (joint < TRUNK_JOINTS + SIDE_JOINTS)
        return parts[joint];
    body_part part = parts[joint - SIDE_JOINTS];
    part.joint.parent += part.joint.parent >= TRUNK_JOINTS ? SIDE_JOINTS : 0;
    part.joint.offset.y = -part.joint.offset.y;
    part.delay += 0.5F;
    return part;
}

/* The keys fall at uneven times, as they do after an exporter has dropped those that it can. */
static dg_status add_tracks(dg_scene *scene, const character_design *design, dg_clip clip, int joint, float seconds,
                            float vigour, uint64_t *random)
{
    body_part part = part_of(joint);
    uint32_t count = FEWEST_KEYS + next_random(random) % (MOST_KEYS - FEWEST_KEYS + 1);
    float times[MOST_KEYS], turns[MOST_KEYS][4] = {{0}}, places[MOST_KEYS][3] = {{0}};
    for (uint32_t key = 0; key < count; key++) {
        float jitter = key != 0 && key + 1 != count ? random_between(random, -0.4F, 0.4F) : 0;
        float stride = ((float)key + jitter) / (float)(count - 1);
        float half = vigour * (part.lean + part.swing * sinf(FULL_TURN * (stride - part.delay))) / 2;
        times[key] = stride * seconds;
        turns[key][0] = cosf(half);
        turns[key][2] = sinf(half);
        places[key][2] = part.joint.offset.z + 0.02F * vigour * cosf(2 * FULL_TURN * stride);
    }
    dg_track_data track = {.key_count = count, .width = 4, .times = times, .values = turns[0]};
    DG__TRY(add_joint_track(scene, design, clip, joint, "rotation_quaternion", track));
    track.width = 3;
    track.values = places[0];
    return joint == 0 ? add_joint_track(scene, design, clip, joint, "location", track) : DG_OK;
}

dg_status make_walkers(dg_scene *scene, dg_pool *pool, dg_clip clips[2])
{
    joint_design joints[WALKER_JOINTS];
    const character_design design = {joints, WALKER_JOINTS, false};
    uint64_t random = 1;
    DG__TRY(dg_clip_create(scene, "Walk", &clips[0]));
    DG__TRY(dg_clip_create(scene, "Run", &clips[1]));
    for (int i = 0; i < WALKER_JOINTS; i++) {
        joint_design *joint = &joints[i];
        *joint = part_of(i).joint;
        dg_vec3 from = joint->parent != NO_PARENT ? joints[joint->parent].bound_at : (dg_vec3){0};
        joint->bound_at = (dg_vec3){from.x + joint->offset.x, from.y + joint->offset.y, from.z + joint->offset.z};
        DG__TRY(add_tracks(scene, &design, clips[0], i, 1, 1, &random));
        DG__TRY(add_tracks(scene, &design, clips[1], i, 1, 1.7F, &random));
    }
    return make_character_pool(scene, &design, pool);
}
