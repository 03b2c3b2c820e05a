/* The peers' crowd: N skeletons of 64 joints that each blend two clips. `armatures` is the same on pose bones. */
#include "character.h"
#include "workload.h"

#include "base/common.h"

#include <math.h>
#include <stdlib.h>

enum { LIMB = 8, KEYS = 31 };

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

dg_status make_crowd_pool(dg_scene *scene, bool is_armature, dg_pool *pool, dg_clip *clips, int clip_count)
{
    joint_design joints[CROWD_JOINTS];
    const character_design design = {joints, CROWD_JOINTS, is_armature};
    for (int i = 0; i < CROWD_JOINTS; i++)
        joints[i] = (joint_design){.parent = i % LIMB == 0 ? i / LIMB - 1 : i - 1,
                                   .offset = {0, 0.1F, 0.01F * (float)(i % LIMB)},
                                   .bound_at = {0, 0.01F * (float)i, 0},
                                   .box = {0.05F, 0.05F, 0.1F}};
    DG__TRY(dg_item_set_float(scene, (dg_item){0}, "fps", CROWD_FPS));
    DG__TRY(dg_scene_set_frame(scene, 0));
    for (int which = 0; which < clip_count; which++) {
        DG__TRY(dg_clip_create(scene, NULL, &clips[which]));
        for (int i = 0; i < CROWD_JOINTS; i++)
            DG__TRY(add_tracks(scene, &design, clips[which], which, i));
    }
    return make_character_pool(scene, &design, pool);
}

dg_vec3 place_in_crowd(uint32_t character, float ahead)
{
    uint32_t column = character % 100, row = character / 100;
    return (dg_vec3){(float)column, 0, (float)row + ahead};
}

dg_status join_crowd(dg_scene *scene, dg_pool pool, const dg_clip *clips, uint32_t number, dg_object *root)
{
    static const float weights[CROWD_CLIPS] = {0.6F, 0.4F};
    dg_vec3 place = place_in_crowd(number, 0);
    DG__TRY(dg_pool_spawn(scene, pool, &(dg_spawn_options){.size = sizeof(dg_spawn_options), .location = &place}, root,
                          NULL));
    for (int which = 0; which < CROWD_CLIPS; which++) {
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
    dg_clip clips[CROWD_CLIPS];
    dg_pool pool;
    if (mounts == NULL)
        return DG_ENOMEM;
    self->mounts = mounts;
    self->mount_count = self->size;
    self->joints = (uint64_t)self->size * CROWD_JOINTS;
    self->lasting_frames = 1;
    DG__TRY(make_crowd_pool(self->scene, is_armature, &pool, clips, CROWD_CLIPS));
    for (uint32_t i = 0; i < self->size; i++) {
        DG__TRY(join_crowd(self->scene, pool, clips, i, &mounts[i]));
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
