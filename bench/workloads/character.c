#include "character.h"
#include "workload.h"

#include "base/common.h"

#include <stdlib.h>

enum { FADE_FRAMES = 120 };

typedef struct joint_name {
    char text[12];
} joint_name;

static joint_name name_of(int joint)
{
    joint_name name;
    (void)snprintf(name.text, sizeof name.text, "%d", joint);
    return name;
}

/* One box a joint, so that every joint bears weight. */
static dg_status make_boxes(dg_scene *scene, const character_design *design, dg_mesh *mesh)
{
    dg_vec3 positions[MAX_JOINTS * BOX_VERTICES];
    uint32_t sizes[MAX_JOINTS * BOX_FACES], corners[MAX_JOINTS * BOX_CORNERS], count = (uint32_t)design->joint_count;
    for (uint32_t i = 0; i < count * BOX_VERTICES; i++) {
        dg_vec3 at = design->joints[i / BOX_VERTICES].bound_at, box = design->joints[i / BOX_VERTICES].box;
        float low = DG__MIN(box.z, 0.0F), high = DG__MAX(box.z, 0.0F);
        positions[i] =
            (dg_vec3){at.x + (i & 1 ? box.x : -box.x), at.y + (i & 2 ? box.y : -box.y), at.z + (i & 4 ? high : low)};
    }
    for (uint32_t i = 0; i < count * BOX_CORNERS; i++) {
        sizes[i / 4] = 4;
        corners[i] = i / BOX_CORNERS * BOX_VERTICES + box_corners[i % BOX_CORNERS];
    }
    DG__TRY(dg_mesh_create(scene, NULL, mesh));
    return dg_mesh_set_geometry(
        scene, *mesh,
        &(dg_mesh_data){sizeof(dg_mesh_data), count * BOX_VERTICES, count * BOX_FACES, positions, sizes, corners});
}

static dg_status add_joints(dg_scene *scene, const character_design *design, dg_object root, dg_mesh mesh, dg_item skin,
                            dg_object *joints)
{
    int32_t indices[MAX_JOINTS * BOX_VERTICES];
    float weights[MAX_JOINTS * BOX_VERTICES];
    uint32_t vertices = (uint32_t)design->joint_count * BOX_VERTICES;
    for (uint32_t i = 0; i < vertices; i++) {
        indices[i] = (int32_t)(i / BOX_VERTICES);
        weights[i] = 1;
    }
    DG__TRY(dg_item_set_ints(scene, dg_mesh_item(mesh), "joint_indices", indices, vertices));
    DG__TRY(dg_item_set_floats(scene, dg_mesh_item(mesh), "joint_weights", weights, vertices));
    for (int i = 0; i < design->joint_count; i++) {
        const joint_design *joint = &design->joints[i];
        const float bind[12] = {1, 0, 0, -joint->bound_at.x, 0, 1, 0, -joint->bound_at.y, 0, 0, 1, -joint->bound_at.z};
        joint_name name = name_of(i);
        dg_item entry;
        DG__TRY(dg_object_create(scene, name.text, &joints[i]));
        DG__TRY(dg_object_set_parent(scene, joints[i], joint->parent != NO_PARENT ? joints[joint->parent] : root));
        DG__TRY(dg_object_set_location(scene, joints[i], joint->offset));
        DG__TRY(dg_object_set_rotation(scene, joints[i], (dg_quat){0, 0, 0, 1}));
        DG__TRY(dg_object_set_role(scene, root, name.text, dg_object_item(joints[i])));
        DG__TRY(dg_item_add(scene, skin, "joints", NULL, NULL, &entry));
        DG__TRY(dg_item_set_reference(scene, entry, "object", dg_object_item(joints[i])));
        DG__TRY(dg_item_set_floats(scene, entry, "inverse_bind_matrix", bind, 12));
    }
    return DG_OK;
}

static dg_status add_bones(dg_scene *scene, const character_design *design, dg_object root, dg_mesh mesh,
                           dg_item modifier)
{
    dg_armature armature;
    dg_vec3 heads[MAX_JOINTS];
    uint32_t vertices = (uint32_t)design->joint_count * BOX_VERTICES;
    DG__TRY(dg_armature_create(scene, NULL, &armature));
    DG__TRY(dg_object_set_armature(scene, root, armature));
    for (int i = 0; i < design->joint_count; i++) {
        const joint_design *joint = &design->joints[i];
        joint_name name = name_of(i), parent = name_of(joint->parent);
        dg_vec3 from = joint->parent != NO_PARENT ? heads[joint->parent] : (dg_vec3){0};
        heads[i] = (dg_vec3){from.x + joint->offset.x, from.y + joint->offset.y, from.z + joint->offset.z};
        dg_bone_data data = {.size = sizeof data,
                             .name = name.text,
                             .parent = joint->parent != NO_PARENT ? parent.text : NULL,
                             .head = heads[i],
                             .tail = {heads[i].x, heads[i].y + 0.1F, heads[i].z}};
        float weights[MAX_JOINTS * BOX_VERTICES];
        dg_pose_bone bone;
        dg_item group;
        for (uint32_t vertex = 0; vertex < vertices; vertex++)
            weights[vertex] = (float)(vertex / BOX_VERTICES == (uint32_t)i);
        DG__TRY(dg_armature_add_bone(scene, armature, &data, NULL));
        DG__TRY(dg_object_find_pose_bone(scene, root, name.text, &bone));
        DG__TRY(dg_pose_bone_set_rotation(scene, bone, (dg_quat){0, 0, 0, 1}));
        DG__TRY(dg_item_add(scene, dg_mesh_item(mesh), "vertex_groups", NULL, name.text, &group));
        DG__TRY(dg_item_set_floats(scene, group, "weights", weights, vertices));
    }
    return dg_item_set_reference(scene, modifier, "object", dg_object_item(root));
}

dg_status make_character_pool(dg_scene *scene, const character_design *design, dg_pool *pool)
{
    dg_object root, body, joints[MAX_JOINTS];
    dg_mesh mesh;
    dg_item modifier;
    DG__TRY(make_boxes(scene, design, &mesh));
    DG__TRY(dg_object_create(scene, NULL, &root));
    DG__TRY(dg_object_create(scene, NULL, &body));
    DG__TRY(dg_object_set_parent(scene, body, root));
    DG__TRY(dg_object_set_mesh(scene, body, mesh));
    DG__TRY(dg_item_add(scene, dg_object_item(body), "modifiers", design->is_armature ? "ARMATURE" : "SKIN", "Skin",
                        &modifier));
    DG__TRY(dg_item_set_int(scene, modifier, "defer_to_renderer", 1));
    DG__TRY(design->is_armature ? add_bones(scene, design, root, mesh, modifier)
                                : add_joints(scene, design, root, mesh, modifier, joints));
    DG__TRY(dg_pool_create(scene, root, NULL, pool));
    for (int i = 0; i < design->joint_count && !design->is_armature; i++)
        DG__TRY(dg_object_destroy(scene, joints[i]));
    DG__TRY(dg_object_destroy(scene, body));
    return dg_object_destroy(scene, root);
}

dg_status add_joint_track(dg_scene *scene, const character_design *design, dg_clip clip, int joint,
                          const char *property, dg_track_data track)
{
    joint_name name = name_of(joint);
    char path[64];
    (void)snprintf(path, sizeof path, "pose.bones['%s'].%s", name.text, property);
    track.size = sizeof track;
    track.role = design->is_armature ? NULL : name.text;
    track.path = design->is_armature ? path : property;
    return dg_clip_add_track(scene, clip, &track, NULL);
}

dg_status cross_fade_start(dg_scene *scene, dg_object root, const dg_clip clips[2], uint32_t number, cross_fade *fade)
{
    for (uint32_t i = 0; i < 2; i++) {
        DG__TRY(dg_object_play(scene, root, clips[i], DG_PLAY_LOOP, &fade->players[i]));
        DG__TRY(dg_player_set_time(scene, fade->players[i], (float)((number * 13 + i * 100) % 1000) / 1000));
    }
    return DG_OK;
}

/* A weight rises and falls without reaching 0 or 1, so that both clips are always sampled. */
dg_status cross_fades_advance(dg_scene *scene, const cross_fade *fades, uint32_t count, int64_t frame)
{
    for (uint32_t i = 0; i < count; i++) {
        int step = (int)((frame + 7 * (int64_t)i) % (2 * (int64_t)FADE_FRAMES));
        float weight = (float)(1 + abs(step - FADE_FRAMES)) / (FADE_FRAMES + 2);
        DG__TRY(dg_player_set_weight(scene, fades[i].players[0], weight));
        DG__TRY(dg_player_set_weight(scene, fades[i].players[1], 1 - weight));
    }
    return DG_OK;
}
