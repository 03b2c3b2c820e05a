#include "poses.h"

#include <stdlib.h>

static dg_morph_view morph_target(const dg_snapshot *snapshot, dg_object object, uint32_t index)
{
    dg_morph_view target = {.size = sizeof target};
    (void)dg_snapshot_get_morph_target(snapshot, object, index, &target);
    return target;
}

static dg_vec3 offset_at(const dg_vec3 *offsets, uint32_t index)
{
    return offsets != NULL ? offsets[index] : (dg_vec3){0};
}

static void upload_morph_targets(gpu_skin *skin, const dg_snapshot *snapshot, dg_object object)
{
    uint32_t(*ranges)[4] = resize(NULL, skin->morph_count, sizeof *ranges), count = 0, capacity = 0;
    dg_vec3(*offsets)[3] = NULL;
    skin->morph_versions = resize(NULL, skin->morph_count, sizeof *skin->morph_versions);
    for (uint32_t i = 0; i < skin->morph_count; i++) {
        dg_morph_view target = morph_target(snapshot, object, i);
        skin->morph_versions[i] = target.version;
        ranges[i][0] = target.first_vertex;
        ranges[i][1] = target.vertex_count;
        ranges[i][2] = ranges[i][3] = count;
        offsets = reserve(offsets, &capacity, count + target.vertex_count, sizeof *offsets);
        for (uint32_t vertex = 0; vertex < target.vertex_count; vertex++, count++) {
            offsets[count][0] = offset_at(target.offsets, vertex);
            offsets[count][1] = offset_at(target.normal_offsets, vertex);
            offsets[count][2] = offset_at(target.tangent_offsets, vertex);
        }
    }
    fill_buffer_texture(&skin->morph_ranges, GL_RGBA32I, ranges, skin->morph_count * sizeof *ranges);
    fill_buffer_texture(&skin->morph_offsets, GL_R32F, offsets, count * sizeof *offsets);
    free(ranges);
    free(offsets);
}

static gpu_skin *create_skin(const dg_snapshot *snapshot, dg_object object, const dg_skin_view *view)
{
    dg_mesh_view mesh = {.size = sizeof mesh};
    (void)dg_snapshot_get_mesh(snapshot, object, &mesh);
    gpu_skin *skin = resize(NULL, 1, sizeof *skin);
    *skin = (gpu_skin){.weights_version = view->weights_version,
                       .joints_per_vertex = view->joint_count != 0 ? view->joints_per_vertex : 0,
                       .morph_count = view->morph_count};
    size_t count = (size_t)mesh.vertex_count * skin->joints_per_vertex;
    fill_buffer_texture(&skin->joint_indices, GL_R16UI, view->joint_indices, count * sizeof(uint16_t));
    fill_buffer_texture(&skin->joint_weights, GL_R32F, view->joint_weights, count * sizeof(float));
    upload_morph_targets(skin, snapshot, object);
    return skin;
}

static bool matches(const gpu_skin *skin, const dg_snapshot *snapshot, dg_object object, const dg_skin_view *view)
{
    bool is_same = skin->weights_version == view->weights_version && skin->morph_count == view->morph_count;
    for (uint32_t i = 0; is_same && i < view->morph_count; i++)
        is_same = skin->morph_versions[i] == morph_target(snapshot, object, i).version;
    return is_same;
}

static void release_skin(gpu_skin **link, gpu_skin *skin)
{
    if (skin == NULL || --skin->users != 0)
        return;
    while (*link != skin)
        link = &(*link)->next;
    *link = skin->next;
    clear_buffer_texture(&skin->joint_indices);
    clear_buffer_texture(&skin->joint_weights);
    clear_buffer_texture(&skin->morph_ranges);
    clear_buffer_texture(&skin->morph_offsets);
    free(skin->morph_versions);
    free(skin);
}

void pose_update(gpu_pose *self, gpu_skin **skins, const dg_snapshot *snapshot, dg_object object,
                 upload_counts *uploads)
{
    dg_skin_view view = {.size = sizeof view};
    if (dg_snapshot_get_skin(snapshot, object, &view) != DG_OK) {
        pose_clear(self, skins);
        return;
    }
    if (self->skin == NULL || !matches(self->skin, snapshot, object, &view)) {
        release_skin(skins, self->skin);
        gpu_skin **link = skins;
        while (*link != NULL && !matches(*link, snapshot, object, &view))
            link = &(*link)->next;
        if (*link == NULL) {
            *link = create_skin(snapshot, object, &view);
            uploads->skins++;
        }
        self->skin = *link;
        self->skin->users++;
    }
    fill_buffer_texture(&self->joint_matrices, GL_RGBA32F, view.joint_matrices, view.joint_count * sizeof(float[16]));
    fill_buffer_texture(&self->morph_weights, GL_R32F, view.morph_weights, view.morph_count * sizeof(float));
    uploads->poses++;
}

void pose_clear(gpu_pose *self, gpu_skin **skins)
{
    if (self->skin == NULL)
        return;
    release_skin(skins, self->skin);
    clear_buffer_texture(&self->joint_matrices);
    clear_buffer_texture(&self->morph_weights);
    self->skin = NULL;
}
