#include "meshes.h"

#include <stdlib.h>
#include <string.h>

static void upload(GLuint *buffer, const void *values, size_t count, size_t element_size, upload_counts *uploads)
{
    fill_buffer(buffer, values, count * element_size);
    uploads->arrays += values != NULL;
}

static void upload_vertices(gpu_mesh *mesh, const dg_indexed_mesh *indexed, upload_counts *uploads)
{
    uint32_t count = indexed->vertex_count;
    upload(&mesh->positions, indexed->positions, count, sizeof(dg_vec3), uploads);
    upload(&mesh->normals, indexed->normals, count, sizeof(dg_vec3), uploads);
    upload(&mesh->tangents, indexed->tangents, count, sizeof(float[4]), uploads);
    dg_vec3 sum = {0};
    for (const dg_vec3 *each = indexed->positions; each < indexed->positions + count; each++)
        sum = (dg_vec3){sum.x + each->x, sum.y + each->y, sum.z + each->z};
    mesh->center = (dg_vec3){sum.x / (float)count, sum.y / (float)count, sum.z / (float)count};
}

static void upload_triangles(gpu_mesh *mesh, const dg_mesh_view *view, upload_counts *uploads)
{
    upload(&mesh->indices, view->indexed->indices, view->indexed->index_count, sizeof(uint32_t), uploads);
    mesh->ranges = resize(mesh->ranges, view->range_count, sizeof *mesh->ranges);
    memcpy(mesh->ranges, view->ranges, view->range_count * sizeof *mesh->ranges);
    mesh->range_count = view->range_count;
}

static void clear_attribute(gpu_attribute *self)
{
    if (self->buffer == 0)
        return;
    glDeleteBuffers(1, &self->buffer);
    free(self->name);
    *self = (gpu_attribute){0};
}

static void update_attribute(gpu_attribute *self, const dg_attribute *given, size_t floats, upload_counts *uploads)
{
    if (self->buffer != 0 && self->version == given->version)
        return;
    upload(&self->buffer, given->values, given->count, floats * sizeof(float), uploads);
    self->name = copy_text(self->name, given->name);
    self->version = given->version;
    self->flags = given->flags;
}

static void update_attributes(gpu_mesh *mesh, const dg_mesh_view *view, upload_counts *uploads)
{
    dg_attribute each = {.size = sizeof each};
    uint32_t count = 0;
    /* An indexed mesh has everything on points, so the view's own attributes say which are UV maps. */
    for (uint32_t i = 0; dg_attributes_get(view->attributes, i, &each) == DG_OK; i++) {
        if (each.type != DG_ATTRIBUTE_FLOAT2 || each.domain != DG_DOMAIN_CORNER ||
            dg_attributes_find(view->indexed->attributes, each.name, &each) != DG_OK)
            continue;
        mesh->uv_maps = reserve(mesh->uv_maps, &mesh->uv_map_capacity, count + 1, sizeof *mesh->uv_maps);
        update_attribute(&mesh->uv_maps[count++], &each, 2, uploads);
    }
    while (count < mesh->uv_map_capacity)
        clear_attribute(&mesh->uv_maps[count++]);
    /* glTF's COLOR_0 has this name. */
    if (dg_attributes_find(view->indexed->attributes, "Color", &each) == DG_OK && each.type == DG_ATTRIBUTE_FLOAT_COLOR)
        update_attribute(&mesh->colors, &each, 4, uploads);
    else
        clear_attribute(&mesh->colors);
    mesh->is_flat = view->smooth == NULL && dg_attributes_find(view->attributes, "custom_normal", &each) != DG_OK;
}

static gpu_mesh **find_mesh(mesh_set *set, uint64_t id)
{
    gpu_mesh **link = &set->buckets[id % MESH_BUCKETS];
    while (*link != NULL && (*link)->id != id)
        link = &(*link)->next_in_bucket;
    return link;
}

gpu_mesh *mesh_update(mesh_set *set, const dg_mesh_view *view, upload_counts *uploads)
{
    const dg_indexed_mesh *indexed = view->indexed;
    gpu_mesh **link = find_mesh(set, view->id), *mesh = *link;
    uint32_t arrays_before = uploads->arrays;
    bool has_new_layout = mesh == NULL || mesh->layout_version != indexed->layout_version;
    if (mesh == NULL) {
        mesh = *link = resize(NULL, 1, sizeof *mesh);
        *mesh = (gpu_mesh){.id = view->id};
    }
    if (has_new_layout)
        upload(&mesh->sources, indexed->sources, indexed->vertex_count, sizeof(uint32_t), uploads);
    if (has_new_layout || mesh->vertices_version != indexed->vertices_version)
        upload_vertices(mesh, indexed, uploads);
    if (has_new_layout || mesh->indices_version != indexed->indices_version)
        upload_triangles(mesh, view, uploads);
    update_attributes(mesh, view, uploads);
    mesh->layout_version = indexed->layout_version;
    mesh->vertices_version = indexed->vertices_version;
    mesh->indices_version = indexed->indices_version;
    uploads->meshes += uploads->arrays != arrays_before;
    return mesh;
}

void mesh_destroy(mesh_set *set, gpu_mesh *mesh)
{
    *find_mesh(set, mesh->id) = mesh->next_in_bucket;
    glDeleteBuffers(5, (GLuint[]){mesh->indices, mesh->sources, mesh->positions, mesh->normals, mesh->tangents});
    clear_attribute(&mesh->colors);
    for (uint32_t i = 0; i < mesh->uv_map_capacity; i++)
        clear_attribute(&mesh->uv_maps[i]);
    free(mesh->uv_maps);
    free(mesh->ranges);
    free(mesh);
}

gpu_attribute mesh_uv_map(const gpu_mesh *mesh, const char *name)
{
    for (uint32_t i = 0; i < mesh->uv_map_capacity && mesh->uv_maps[i].buffer != 0; i++)
        if (name[0] == '\0' || strcmp(name, mesh->uv_maps[i].name) == 0)
            return mesh->uv_maps[i];
    return (gpu_attribute){0};
}
