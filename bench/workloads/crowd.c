/*
 * A crowd from a file. A glTF model goes to model_crowd.c. A scene file holds Rigify's basic human, whose main controls
 * all move: see doc/performance.md. crowd.py is Blender's half of that.
 */
#include "workload.h"

#include "base/common.h"

#include <depsgraph/editor.h>

#include <math.h>
#include <stdlib.h>

static const char *const controls[] = {"root",       "torso",      "hips",      "chest",     "neck",      "head",
                                       "shoulder.L", "shoulder.R", "hand_ik.L", "hand_ik.R", "foot_ik.L", "foot_ik.R"};

enum { DEFAULT_RIGS = 100 };

typedef struct member {
    dg_object object;
    dg_pose_bone controls[DG__LENGTH(controls)];
} member;

static dg_status build_rigs(bench *self)
{
    self->size = self->size != 0 ? self->size : DEFAULT_RIGS;
    self->lasting_frames = 1;
    member *members = self->data = calloc(self->size, sizeof *members);
    if (members == NULL)
        return DG_ENOMEM;
    dg_item rig;
    DG__TRY(dg_item_find(self->scene, (dg_item){0, 0}, "objects", "rig", &rig));
    members->object = dg_item_object(rig);
    self->mounts = &members->object;
    self->mount_count = 1;
    for (uint32_t i = 0; i < self->size; i++) {
        uint32_t column = i % 10, row = i / 10;
        if (i != 0)
            DG__TRY(dg_object_duplicate(self->scene, members->object, &members[i].object));
        DG__TRY(
            dg_object_set_location(self->scene, members[i].object, (dg_vec3){2 * (float)column, 2 * (float)row, 0}));
        for (uint32_t k = 0; k < DG__LENGTH(controls); k++)
            DG__TRY(dg_object_find_pose_bone(self->scene, members[i].object, controls[k], &members[i].controls[k]));
    }
    return DG_OK;
}

static dg_status build(bench *self)
{
    dg_io_error *error = NULL;
    dg_model *model = NULL;
    dg_status status = dg_scene_load(
        self->scene, self->file,
        &(dg_load_options){.size = sizeof(dg_load_options), .flags = DG_LOAD_DEFER_SKINNING, .model = &model}, &error);
    if (status != DG_OK)
        complain("%s", dg_io_error_text(error));
    else
        status = model != NULL ? build_model_crowd(self, model) : build_rigs(self);
    dg_io_error_destroy(error);
    dg_model_destroy(model);
    return status;
}

static dg_status sway(bench *self, int64_t frame)
{
    const member *members = self->data;
    for (uint32_t i = 0; i < self->size; i++)
        for (uint32_t k = 0; k < DG__LENGTH(controls); k++) {
            float phase = 0.1F * (float)(frame % 997) + (float)(i + k);
            float sine = sinf(phase), cosine = cosf(phase), twice = 2 * sine * cosine;
            dg_pose_bone bone = members[i].controls[k];
            DG__TRY(
                dg_pose_bone_set_location(self->scene, bone, (dg_vec3){0.08F * sine, 0.08F * cosine, 0.08F * twice}));
            DG__TRY(
                dg_pose_bone_set_rotation(self->scene, bone, (dg_quat){0.1F * cosine, 0.1F * twice, 0.1F * sine, 1}));
        }
    return DG_OK;
}

/* A limb has many ways to reach its goal, so the bones between its ends are left out. */
static double tail_checksum(const bench *self, const dg_snapshot *snapshot)
{
    const member *members = self->data;
    dg_bone_pose bone = {.size = sizeof bone};
    double sum = 0;
    for (uint32_t i = 0; i < self->size; i++)
        for (uint32_t index = 0; dg_snapshot_get_bone(snapshot, members[i].object, index, &bone) == DG_OK; index++) {
            const char *name = bone.name != NULL ? bone.name : "";
            if (strstr(name, "arm") == NULL && strstr(name, "thigh") == NULL && strstr(name, "shin") == NULL)
                sum += fabsf(bone.tail.x) + fabsf(bone.tail.y) + fabsf(bone.tail.z);
        }
    return sum;
}

const workload crowd_workload = {.name = "crowd",

                                 .smallest_size = 1,
                                 .needs_file = true,
                                 .build = build,
                                 .edit = sway,
                                 .checksum = tail_checksum,
                                 .further_checksum = vertex_checksum};
