#include "batches.h"

#include <stdlib.h>
#include <string.h>

typedef struct vertex {
    dg_vec3 position, normal;
} vertex;

/* A flat face needs normals of its own, so each corner becomes a vertex. */
static void upload_vertices(gpu_mesh *mesh, const dg_mesh_view *view)
{
    vertex *vertices = resize(NULL, view->corner_count, sizeof *vertices);
    for (uint32_t corner = 0; corner < view->corner_count; corner++)
        vertices[corner] = (vertex){view->positions[view->corners[corner]], view->normals[corner]};
    glBindBuffer(GL_ARRAY_BUFFER, mesh->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(view->corner_count * sizeof *vertices), vertices, GL_DYNAMIC_DRAW);
    free(vertices);
    mesh->positions_version = view->positions_version;
    mesh->topology_version = view->topology_version;
}

static void upload_triangles(gpu_mesh *mesh, const dg_mesh_view *view)
{
    glBindBuffer(GL_ARRAY_BUFFER, mesh->index_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(view->triangle_count * sizeof(uint32_t[3])), view->triangles,
                 GL_STATIC_DRAW);
    mesh->ranges = resize(mesh->ranges, view->range_count, sizeof *mesh->ranges);
    memcpy(mesh->ranges, view->ranges, view->range_count * sizeof *mesh->ranges);
    mesh->range_count = view->range_count;
    mesh->triangles_version = view->triangles_version;
}

static gpu_mesh **find_mesh(batch_set *set, uint64_t id)
{
    gpu_mesh **link = &set->buckets[id % MESH_BUCKETS];
    while (*link != NULL && (*link)->id != id)
        link = &(*link)->next_in_bucket;
    return link;
}

static gpu_mesh *current_mesh(batch_set *set, const dg_mesh_view *view)
{
    gpu_mesh **link = find_mesh(set, view->id), *mesh = *link;
    bool is_new = mesh == NULL;
    if (is_new) {
        mesh = *link = resize(NULL, 1, sizeof *mesh);
        *mesh = (gpu_mesh){.id = view->id};
        glGenBuffers(1, &mesh->vertex_buffer);
        glGenBuffers(1, &mesh->index_buffer);
    }
    bool has_new_faces = is_new || mesh->topology_version != view->topology_version;
    bool has_new_vertices = has_new_faces || mesh->positions_version != view->positions_version;
    bool has_new_triangles = has_new_faces || mesh->triangles_version != view->triangles_version;
    if (has_new_vertices)
        upload_vertices(mesh, view);
    if (has_new_triangles)
        upload_triangles(mesh, view);
    set->uploads.meshes += has_new_vertices || has_new_triangles;
    return mesh;
}

static void point_attribute(GLuint location, GLint floats, GLsizei stride, size_t offset, GLuint divisor)
{
    glEnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers. */
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, stride, (const void *)offset);
    glVertexAttribDivisor(location, divisor);
}

static batch *create_batch(batch_set *set, gpu_mesh *mesh, const dg_mesh_view *view)
{
    batch *made = resize(NULL, 1, sizeof *made);
    *made = (batch){.mesh = mesh, .material_count = view->material_count, .next_of_mesh = mesh->batches};
    made->next = set->first;
    set->first = mesh->batches = made;
    made->materials = resize(NULL, view->material_count, sizeof *made->materials);
    for (uint32_t i = 0; i < view->material_count; i++)
        made->materials[i] = view->materials[i];

    glGenBuffers(1, &made->matrix_buffer);
    glGenVertexArrays(1, &made->vertex_array);
    glBindVertexArray(made->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->index_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->vertex_buffer);
    point_attribute(0, 3, sizeof(vertex), offsetof(vertex, position), 0);
    point_attribute(1, 3, sizeof(vertex), offsetof(vertex, normal), 0);
    glBindBuffer(GL_ARRAY_BUFFER, made->matrix_buffer);
    for (GLuint column = 0; column < 4; column++)
        point_attribute(2 + column, 4, sizeof(float[16]), column * sizeof(float[4]), 1);
    return made;
}

static batch *batch_for(batch_set *set, const dg_mesh_view *view)
{
    gpu_mesh *mesh = current_mesh(set, view);
    size_t bytes = view->material_count * sizeof *view->materials;
    for (batch *found = mesh->batches; found != NULL; found = found->next_of_mesh)
        if (found->material_count == view->material_count &&
            (bytes == 0 || memcmp(found->materials, view->materials, bytes) == 0))
            return found;
    return create_batch(set, mesh, view);
}

static void fill_slot(batch *self, uint32_t slot, placement *owner, const float matrix[16])
{
    memcpy(self->matrices[slot], matrix, sizeof self->matrices[slot]);
    self->owners[slot] = owner;
    self->is_stale[slot] = self->is_touched = true;
    *owner = (placement){self, slot};
}

void placement_set(batch_set *set, placement *self, const dg_mesh_view *view, const float matrix[16])
{
    batch *home = view->triangle_count != 0 ? batch_for(set, view) : NULL;
    if (home == self->batch) {
        placement_move(self, matrix);
        return;
    }
    placement_remove(self);
    if (home == NULL)
        return;
    if (home->count == home->capacity) {
        home->capacity = 2 * home->capacity + 1;
        home->matrices = resize(home->matrices, home->capacity, sizeof *home->matrices);
        home->owners = resize(home->owners, home->capacity, sizeof *home->owners);
        home->is_stale = resize(home->is_stale, home->capacity, sizeof *home->is_stale);
    }
    fill_slot(home, home->count++, self, matrix);
}

void placement_move(const placement *self, const float matrix[16])
{
    batch *home = self->batch;
    bool differs = false;
    for (int i = 0; home != NULL && i < 16; i++)
        differs |= home->matrices[self->slot][i] != matrix[i];
    if (differs)
        fill_slot(home, self->slot, home->owners[self->slot], matrix);
}

/* The batch's last takes the slot, so that there are no holes to draw around. */
void placement_remove(placement *self)
{
    batch *home = self->batch;
    if (home != NULL && self->slot != --home->count)
        fill_slot(home, self->slot, home->owners[home->count], home->matrices[home->count]);
    *self = (placement){0};
}

/* One call for each run of stale slots. */
static void upload_matrices(batch_set *set, batch *self)
{
    const GLsizeiptr size = sizeof *self->matrices;
    glBindBuffer(GL_ARRAY_BUFFER, self->matrix_buffer);
    if (self->buffer_capacity < self->capacity) {
        glBufferData(GL_ARRAY_BUFFER, self->capacity * size, NULL, GL_DYNAMIC_DRAW);
        memset(self->is_stale, true, self->count);
        self->buffer_capacity = self->capacity;
    }
    for (uint32_t slot = 0; slot < self->count; slot++) {
        uint32_t first = slot;
        while (slot < self->count && self->is_stale[slot])
            self->is_stale[slot++] = false;
        if (slot > first)
            glBufferSubData(GL_ARRAY_BUFFER, first * size, (slot - first) * size, self->matrices[first]);
        set->uploads.matrices += slot - first;
    }
    self->is_touched = false;
}

static void destroy_mesh(batch_set *set, gpu_mesh *mesh)
{
    *find_mesh(set, mesh->id) = mesh->next_in_bucket;
    glDeleteBuffers(1, &mesh->vertex_buffer);
    glDeleteBuffers(1, &mesh->index_buffer);
    free(mesh->ranges);
    free(mesh);
}

static void destroy_batch(batch_set *set, batch *self)
{
    batch **link = &self->mesh->batches;
    while (*link != self)
        link = &(*link)->next_of_mesh;
    *link = self->next_of_mesh;
    if (self->mesh->batches == NULL)
        destroy_mesh(set, self->mesh);
    glDeleteVertexArrays(1, &self->vertex_array);
    glDeleteBuffers(1, &self->matrix_buffer);
    free(self->materials);
    free(self->matrices);
    free(self->owners);
    free(self->is_stale);
    free(self);
}

void batches_flush(batch_set *set)
{
    for (batch **link = &set->first, *each; (each = *link) != NULL;) {
        if (each->count == 0) {
            *link = each->next;
            destroy_batch(set, each);
            continue;
        }
        if (each->is_touched)
            upload_matrices(set, each);
        link = &each->next;
    }
}
