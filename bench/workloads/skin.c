/* A grid that a chain of bones bends. */
#include "workload.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 400, ROWS = 250, VERTICES = COLUMNS * ROWS, BONES = 64, BONES_A_VERTEX = 4 };

typedef struct chain {
    dg_pose_bone bones[BONES];
    float weights[VERTICES];
} chain;

static dg_status add_group(dg_scene *scene, dg_mesh mesh, const char *name, int bone, float *weights)
{
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        int place = bone - (BONES - BONES_A_VERTEX + 1) * (vertex % COLUMNS) / COLUMNS;
        weights[vertex] = place >= 0 && place < BONES_A_VERTEX ? (float)(BONES_A_VERTEX - place) / 10 : 0;
    }
    dg_item group;
    dg_status status = dg_item_add(scene, dg_mesh_item(mesh), "vertex_groups", NULL, name, &group);
    return status != DG_OK ? status : dg_item_set_floats(scene, group, "weights", weights, VERTICES);
}

static dg_status add_bones(bench *self, dg_armature armature, dg_object rig, dg_mesh mesh)
{
    chain *made = self->data;
    char names[BONES][16];
    dg_status status = DG_OK;
    for (int bone = 0; bone < BONES && status == DG_OK; bone++) {
        (void)snprintf(names[bone], sizeof names[bone], "Bone%d", bone);
        float x = 0.0625F * (float)bone - 2;
        dg_bone_data info = {.size = sizeof info,
                             .name = names[bone],
                             .parent = bone != 0 ? names[bone - 1] : NULL,
                             .head = {x, 0, 0},
                             .tail = {x + 0.0625F, 0, 0}};
        status = dg_armature_add_bone(self->scene, armature, &info, NULL);
        if (status == DG_OK)
            status = dg_object_find_pose_bone(self->scene, rig, names[bone], &made->bones[bone]);
        if (status == DG_OK)
            status = add_group(self->scene, mesh, names[bone], bone, made->weights);
    }
    return status;
}

static dg_status build(bench *self)
{
    dg_mesh mesh;
    dg_object grid, rig;
    dg_armature armature;
    dg_item modifier;
    self->lasting_frames = 1;
    self->data = malloc(sizeof(chain));
    dg_status status =
        self->data == NULL ? DG_ENOMEM : make_grid(self->scene, COLUMNS, ROWS, (dg_vec3){-2, -1.25F, 0}, &mesh, &grid);
    if (status == DG_OK)
        status = dg_armature_create(self->scene, NULL, &armature);
    if (status == DG_OK)
        status = dg_object_create(self->scene, NULL, &rig);
    if (status == DG_OK)
        status = dg_object_set_armature(self->scene, rig, armature);
    if (status == DG_OK)
        status = add_bones(self, armature, rig, mesh);
    if (status == DG_OK)
        status = dg_item_add(self->scene, dg_object_item(grid), "modifiers", "ARMATURE", NULL, &modifier);
    return status != DG_OK ? status : dg_item_set_reference(self->scene, modifier, "object", dg_object_item(rig));
}

static dg_status bend(bench *self, int64_t frame)
{
    const chain *held = self->data;
    float half = 0.05F * frame_value(frame);
    dg_quat turn = {0, 0, sinf(half), cosf(half)};
    dg_status status = DG_OK;
    for (int bone = 0; bone < BONES && status == DG_OK; bone++)
        status = dg_pose_bone_set_rotation(self->scene, held->bones[bone], turn);
    return status;
}

const workload skin_workload = {.name = "skin",
                                .default_size = 1,
                                .smallest_size = 1,
                                .has_one_size = true,
                                .build = build,
                                .edit = bend,
                                .checksum = vertex_checksum};
