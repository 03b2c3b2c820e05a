/*
 * The peers' crowd: N skeletons of 64 joints that each blend two clips. `armatures` is the same on pose bones. `layers`
 * adds what a game would, and `distant` is that at a quarter of the rate.
 */
#include "character.h"
#include "workload.h"

#include "base/common.h"

#include <math.h>
#include <stdlib.h>

enum { JOINTS = 64, LIMB = 8, KEYS = 31, CLIPS = 2, UPPER_LAYERS = 2, FEET = 2, FPS = 60 };

static dg_status add_tracks(dg_scene *scene, const character_design *design, dg_clip clip, int which, int joint)
{
    float times[KEYS], turns[KEYS][4] = {{0}}, places[KEYS][3] = {{0}};
    for (int key = 0; key < KEYS; key++) {
        float wave = (float)sin(6.283185307179586 * key / (KEYS - 1) * (which + 1) + joint);
        times[key] = (float)key / (KEYS - 1);
        turns[key][0] = cosf(0.15F * wave);
        turns[key][1 + (joint + which) % 3] = sinf(0.15F * wave);
        /* A pose bone's location counts from where it rests. */
        places[key][1] = (design->is_armature ? 0 : design->joints[joint].offset.y) + 0.05F * wave;
    }
    dg_track_data track = {.key_count = KEYS, .width = 4, .times = times, .values = turns[0]};
    DG__TRY(add_joint_track(scene, design, clip, joint, "rotation_quaternion", track));
    track.width = 3;
    track.values = places[0];
    return joint == 0 ? add_joint_track(scene, design, clip, joint, "location", track) : DG_OK;
}

static dg_status make_pool(dg_scene *scene, bool is_armature, dg_pool *pool, dg_clip *clips, int clip_count)
{
    joint_design joints[JOINTS];
    const character_design design = {joints, JOINTS, is_armature};
    for (int i = 0; i < JOINTS; i++)
        joints[i] = (joint_design){.parent = i % LIMB == 0 ? i / LIMB - 1 : i - 1,
                                   .offset = {0, 0.1F, 0.01F * (float)(i % LIMB)},
                                   .bound_at = {0, 0.01F * (float)i, 0},
                                   .box = {0.05F, 0.05F, 0.1F}};
    for (int which = 0; which < clip_count; which++) {
        DG__TRY(dg_clip_create(scene, NULL, &clips[which]));
        for (int i = 0; i < JOINTS; i++)
            DG__TRY(add_tracks(scene, &design, clips[which], which, i));
    }
    return make_character_pool(scene, &design, pool);
}

static dg_vec3 place_of(uint32_t character, float ahead)
{
    uint32_t column = character % 100, row = character / 100;
    return (dg_vec3){(float)column, 0, (float)row + ahead};
}

static dg_status spawn(dg_scene *scene, dg_pool pool, const dg_clip *clips, uint32_t number, dg_object *root)
{
    static const float weights[CLIPS] = {0.6F, 0.4F};
    dg_vec3 place = place_of(number, 0);
    DG__TRY(dg_pool_spawn(scene, pool, &(dg_spawn_options){.size = sizeof(dg_spawn_options), .location = &place}, root,
                          NULL));
    for (int which = 0; which < CLIPS; which++) {
        dg_player player;
        DG__TRY(dg_object_play(scene, *root, clips[which], DG_PLAY_LOOP, &player));
        DG__TRY(dg_player_set_weight(scene, player, weights[which]));
        DG__TRY(dg_player_set_time(scene, player, (float)(number * 13 % 1000 / 1000.0)));
    }
    return DG_OK;
}

static dg_status build_crowd(bench *self, bool is_armature)
{
    dg_object *mounts = self->data = malloc(self->size * sizeof *mounts);
    dg_clip clips[CLIPS];
    dg_pool pool;
    if (mounts == NULL)
        return DG_ENOMEM;
    self->mounts = mounts;
    self->mount_count = self->size;
    self->joints = (uint64_t)self->size * JOINTS;
    self->lasting_frames = 1;
    DG__TRY(dg_item_set_float(self->scene, (dg_item){0}, "fps", FPS));
    DG__TRY(dg_scene_set_frame(self->scene, 0));
    DG__TRY(make_pool(self->scene, is_armature, &pool, clips, CLIPS));
    for (uint32_t i = 0; i < self->size; i++) {
        DG__TRY(spawn(self->scene, pool, clips, i, &mounts[i]));
        if (!is_armature)
            DG__TRY(dg_pool_find_copy(self->scene, mounts[i], "20", &mounts[i]));
    }
    return DG_OK;
}

static dg_status build_characters(bench *self)
{
    return build_crowd(self, false);
}

static dg_status build_armatures(bench *self)
{
    return build_crowd(self, true);
}

static dg_status play(bench *self, int64_t frame)
{
    return dg_scene_set_frame(self->scene, (double)frame);
}

typedef struct layered {
    dg_object root;
    dg_item feet[FEET];
    uint32_t period; /* frames between two of its poses */
} layered;

/* A clip over the upper 28 joints, and one that is added to all. Neither hides what lies below it. */
static dg_status add_layers(dg_scene *scene, dg_object root, const dg_clip *clips, uint32_t number)
{
    static const dg_play_options layers[UPPER_LAYERS] = {
        {.size = sizeof *layers, .flags = DG_PLAY_LOOP, .layer = 1, .mask = "4"},
        {.size = sizeof *layers, .flags = DG_PLAY_LOOP | DG_PLAY_ADD, .layer = 2}};
    for (int i = 0; i < UPPER_LAYERS; i++) {
        dg_player player;
        DG__TRY(dg_object_cross_fade(scene, root, clips[i], 0, &layers[i], &player));
        DG__TRY(dg_player_set_weight(scene, player, 0.7F));
        DG__TRY(dg_player_set_time(scene, player, (float)(number * 29 % 1000 / 1000.0)));
    }
    return DG_OK;
}

static dg_status add_feet_and_tool(dg_scene *scene, layered *character, dg_mesh tool_mesh)
{
    static const char *const keys[] = {"root", "middle", "tip"}, *const legs[FEET][3] = {{"8", "9", "10"},
                                                                                         {"16", "17", "18"}};
    dg_object hand, tool;
    for (int foot = 0; foot < FEET; foot++) {
        DG__TRY(dg_item_add(scene, dg_object_item(character->root), "solvers", "TWO_BONE_IK", NULL,
                            &character->feet[foot]));
        for (uint32_t i = 0; i < DG__LENGTH(keys); i++)
            DG__TRY(dg_item_set_text(scene, character->feet[foot], keys[i], legs[foot][i]));
    }
    DG__TRY(dg_pool_find_copy(scene, character->root, "47", &hand));
    DG__TRY(dg_object_create(scene, NULL, &tool));
    DG__TRY(dg_object_set_mesh(scene, tool, tool_mesh));
    return dg_object_set_parent(scene, tool, hand);
}

static dg_status build_layered(bench *self, uint32_t period)
{
    layered *crowd = self->data = malloc(self->size * sizeof *crowd);
    dg_clip clips[CLIPS + UPPER_LAYERS];
    dg_pool pool;
    dg_mesh tool;
    if (crowd == NULL)
        return DG_ENOMEM;
    self->joints = (uint64_t)self->size * JOINTS;
    self->lasting_frames = period;
    DG__TRY(dg_item_set_float(self->scene, (dg_item){0}, "fps", FPS));
    DG__TRY(dg_scene_set_frame(self->scene, 0));
    DG__TRY(make_cube(self->scene, NULL, &tool));
    DG__TRY(make_pool(self->scene, false, &pool, clips, DG__LENGTH(clips)));
    for (uint32_t i = 0; i < self->size; i++) {
        crowd[i].period = period;
        DG__TRY(spawn(self->scene, pool, clips, i, &crowd[i].root));
        DG__TRY(add_layers(self->scene, crowd[i].root, clips + CLIPS, i));
        DG__TRY(add_feet_and_tool(self->scene, &crowd[i], tool));
        if (period > 1)
            DG__TRY(dg_object_set_update_rate(self->scene, crowd[i].root, (float)FPS / (float)period,
                                              (float)(i % period) / (float)period));
    }
    self->mounts = &crowd->root;
    self->mount_count = 1;
    return DG_OK;
}

static dg_status build_layers(bench *self)
{
    return build_layered(self, 1);
}

static dg_status build_distant(bench *self)
{
    return build_layered(self, 4);
}

/* Every character moves in every frame. Each that takes a new pose has the height of the ground under its feet set. */
static dg_status walk(bench *self, int64_t frame)
{
    const layered *crowd = self->data;
    for (uint32_t i = 0; i < self->size; i++) {
        DG__TRY(dg_object_set_location(self->scene, crowd[i].root, place_of(i, frame_value(frame))));
        for (int foot = 0; foot < FEET && ((uint32_t)frame - i) % crowd[i].period == 0; foot++) {
            dg_vec3 offset = {0, -0.02F - 0.03F * frame_value(frame + i + 500 * (int64_t)foot), 0};
            DG__TRY(dg_solver_set_offset(self->scene, crowd[i].feet[foot], offset));
        }
    }
    return play(self, frame);
}

const workload characters_workload = {.name = "characters",
                                      .default_size = 1000,
                                      .smallest_size = 1,
                                      .build = build_characters,
                                      .edit = play,
                                      .checksum = palette_checksum,
                                      .further_checksum = matrix_checksum};
const workload armatures_workload = {.name = "armatures",
                                     .default_size = 1000,
                                     .smallest_size = 1,
                                     .build = build_armatures,
                                     .edit = play,
                                     .checksum = palette_checksum};
const workload layers_workload = {.name = "layers",
                                  .default_size = 1000,
                                  .smallest_size = 1,
                                  .build = build_layers,
                                  .edit = walk,
                                  .checksum = palette_checksum,
                                  .further_checksum = matrix_checksum};
const workload distant_workload = {.name = "distant",
                                   .default_size = 1000,
                                   .smallest_size = 1,
                                   .build = build_distant,
                                   .edit = walk,
                                   .checksum = palette_checksum,
                                   .further_checksum = matrix_checksum};
