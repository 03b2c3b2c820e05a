#include "types/character/figure.h"

#include <stdio.h>

static const struct {
    const char *name, *parent;
    dg_vec3 place;
} joints[] = {{"hips", NULL, {0, 0, 2}},    {"spine", "hips", {0, 0, 3}}, {"head", "spine", {0, 0, 4}},
              {"arm", "spine", {1, 0, 3}},  {"hand", "arm", {2, 0, 3}},   {"thigh", "hips", {1, 0, 2}},
              {"shin", "thigh", {1, 0, 1}}, {"foot", "shin", {1, 0, 0}}};

static uint32_t number_of(const char *name)
{
    uint32_t number = 0;
    while (strcmp(joints[number].name, name) != 0)
        cr_assert_lt(++number, LENGTH(joints), "no joint is called %s", name);
    return number;
}

static void add_object_joint(const figure *f, uint32_t number)
{
    const char *parent = joints[number].parent;
    dg_vec3 at = joints[number].place, from = parent != NULL ? joints[number_of(parent)].place : (dg_vec3){0};
    dg_object joint;
    OK(dg_object_create(f->scene, joints[number].name, &joint));
    OK(dg_object_set_parent(f->scene, joint, parent != NULL ? object_named(&f->s, parent) : f->root));
    OK(dg_object_set_location(f->scene, joint, (dg_vec3){at.x - from.x, at.y - from.y, at.z - from.z}));
    OK(dg_object_set_rotation(f->scene, joint, (dg_quat){0, 0, 0, 1}));
    OK(dg_object_set_role(f->scene, f->root, joints[number].name, dg_object_item(joint)));
}

figure open_figure(bool has_bones, const dg_scene_options *options)
{
    figure f = {.s = open_stage("`fps`: 10, `frame`: 0, `objects`: [{`name`: `F`}]", options), .has_bones = has_bones};
    dg_armature armature;
    f.scene = f.s.scene;
    f.root = object_named(&f.s, "F");
    if (has_bones) {
        OK(dg_armature_create(f.scene, "F", &armature));
        OK(dg_object_set_armature(f.scene, f.root, armature));
    }
    for (uint32_t i = 0; i < LENGTH(joints); i++) {
        dg_vec3 at = joints[i].place;
        dg_bone_data bone = {.name = joints[i].name, .parent = joints[i].parent, .head = at, .tail = {at.x, 1, at.z}};
        if (has_bones)
            OK(dg_armature_add_bone(f.scene, armature, &bone, NULL));
        else
            add_object_joint(&f, i);
    }
    return f;
}

dg_clip new_clip(const figure *f, float duration)
{
    dg_clip clip;
    OK(dg_clip_create(f->scene, NULL, &clip));
    OK(dg_item_set_float(f->scene, dg_clip_item(clip), "duration", duration));
    return clip;
}

static void add_track(const figure *f, dg_clip clip, const char *joint, const char *property, uint32_t width,
                      const float *values)
{
    char path[64];
    float times[2] = {0};
    OK(dg_item_get_floats(f->scene, dg_clip_item(clip), "duration", &times[1], 1));
    snprintf(path, sizeof path, "pose.bones['%s'].%s", joint, property);
    dg_track_data track = {
        0, DG_TRACK_LINEAR, f->has_bones ? NULL : joint, f->has_bones ? path : property, 2, width, times, values};
    OK(dg_clip_add_track(f->scene, clip, &track, NULL));
}

void add_turn(const figure *f, dg_clip clip, const char *joint, dg_vec3 axis, float from, float to)
{
    float a = sinf(from / 2), b = sinf(to / 2);
    const float values[] = {cosf(from / 2), axis.x * a, axis.y * a, axis.z * a,
                            cosf(to / 2),   axis.x * b, axis.y * b, axis.z * b};
    add_track(f, clip, joint, "rotation_quaternion", 4, values);
}

void add_slide(const figure *f, dg_clip clip, const char *joint, float from, float to)
{
    add_track(f, clip, joint, "location[1]", 1, (const float[]){from, to});
}

dg_player play_at(const figure *f, dg_clip clip, dg_play_options options, float weight)
{
    dg_player player;
    OK(dg_object_play(f->scene, f->root, clip, options.flags & DG_PLAY_LOOP, &player));
    dg_item item = dg_player_item(player);
    OK(dg_item_set_int(f->scene, item, "layer", options.layer));
    OK(dg_item_set_text(f->scene, item, "blend_type", options.flags & DG_PLAY_ADD ? "ADD" : "REPLACE"));
    OK(dg_item_set_text(f->scene, item, "mask", options.mask));
    OK(dg_item_set_text(f->scene, item, "sync_group", options.sync_group));
    OK(dg_player_set_weight(f->scene, player, weight));
    return player;
}

void go_to(figure *f, double frame)
{
    OK(dg_scene_set_frame(f->scene, frame));
    step(&f->s);
}

dg_vec3 joint_column(const figure *f, const char *joint, int column)
{
    float world[16], found[3] = {0};
    dg_bone_pose bone = {.size = sizeof bone, .matrix = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    OK(dg_snapshot_world_matrix(f->s.snapshot, f->has_bones ? f->root : object_named(&f->s, joint), world));
    if (f->has_bones)
        OK(dg_snapshot_get_bone(f->s.snapshot, f->root, number_of(joint), &bone));
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 4; k++)
            found[row] += world[4 * k + row] * bone.matrix[4 * column + k];
    return (dg_vec3){found[0], found[1], found[2]};
}

float slid(const figure *f, const char *joint)
{
    const char *parent = joints[number_of(joint)].parent;
    return joint_column(f, joint, 3).y - (parent != NULL ? joint_column(f, parent, 3).y : 0);
}
