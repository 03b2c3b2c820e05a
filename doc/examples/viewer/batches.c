#include "batches.h"

#include <stdlib.h>
#include <string.h>

static batch *create_batch(batch_set *set, gpu_mesh *mesh, const dg_mesh_view *view, batch_key key)
{
    batch *made = resize(NULL, 1, sizeof *made);
    *made = (batch){.mesh = mesh, .material_count = view->material_count, .key = key, .next_of_mesh = mesh->batches};
    made->next = set->first;
    set->first = mesh->batches = made;
    made->materials = resize(NULL, view->material_count, sizeof *made->materials);
    for (uint32_t i = 0; i < view->material_count; i++)
        made->materials[i] = view->materials[i];
    glGenBuffers(1, &made->member_buffer);
    return made;
}

static bool fits(const batch *self, const dg_mesh_view *view, batch_key key)
{
    size_t bytes = view->material_count * sizeof *view->materials;
    return self->key.pose == key.pose && self->key.is_mirrored == key.is_mirrored &&
           self->material_count == view->material_count &&
           (bytes == 0 || memcmp(self->materials, view->materials, bytes) == 0);
}

static batch *batch_for(batch_set *set, batch *current, const dg_mesh_view *view, batch_key key)
{
    gpu_mesh *mesh = mesh_update(&set->meshes, view, &set->uploads);
    if (current != NULL && current->mesh == mesh && fits(current, view, key))
        return current;
    for (batch *found = mesh->batches; found != NULL; found = found->next_of_mesh)
        if (fits(found, view, key))
            return found;
    return create_batch(set, mesh, view, key);
}

static void fill_slot(batch *self, uint32_t slot, placement *owner, const member *values)
{
    self->members[slot] = *values;
    self->owners[slot] = owner;
    self->is_stale[slot] = self->is_touched = true;
    *owner = (placement){self, slot};
}

void placement_set(batch_set *set, placement *self, const dg_mesh_view *view, batch_key key, const member *values)
{
    batch *home = view->triangle_count != 0 ? batch_for(set, self->batch, view, key) : NULL;
    if (home == self->batch) {
        placement_move(self, values);
        return;
    }
    placement_remove(self);
    if (home == NULL)
        return;
    if (home->count == home->capacity) {
        home->capacity = 2 * home->capacity + 1;
        home->members = resize(home->members, home->capacity, sizeof *home->members);
        home->owners = resize(home->owners, home->capacity, sizeof *home->owners);
        home->is_stale = resize(home->is_stale, home->capacity, sizeof *home->is_stale);
    }
    fill_slot(home, home->count++, self, values);
}

void placement_move(const placement *self, const member *values)
{
    batch *home = self->batch;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): at worst, -0 is uploaded over 0. */
    if (home != NULL && memcmp(&home->members[self->slot], values, sizeof *values) != 0)
        fill_slot(home, self->slot, home->owners[self->slot], values);
}

/* The batch's last takes the slot, so that there are no holes to draw around. */
void placement_remove(placement *self)
{
    batch *home = self->batch;
    if (home != NULL && self->slot != --home->count)
        fill_slot(home, self->slot, home->owners[home->count], &home->members[home->count]);
    *self = (placement){0};
}

/* One call for each run of stale slots. */
static void upload_members(batch_set *set, batch *self)
{
    const GLsizeiptr size = sizeof *self->members;
    glBindBuffer(GL_ARRAY_BUFFER, self->member_buffer);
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
            glBufferSubData(GL_ARRAY_BUFFER, first * size, (slot - first) * size, &self->members[first]);
        set->uploads.matrices += slot - first;
    }
    self->is_touched = false;
}

static void destroy_batch(batch_set *set, batch *self)
{
    batch **link = &self->mesh->batches;
    while (*link != self)
        link = &(*link)->next_of_mesh;
    *link = self->next_of_mesh;
    if (self->mesh->batches == NULL)
        mesh_destroy(&set->meshes, self->mesh);
    glDeleteBuffers(1, &self->member_buffer);
    free(self->materials);
    free(self->members);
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
            upload_members(set, each);
        link = &each->next;
    }
}
