#include "changes.h"
#include "bones.h"

#include <math.h>
#include <stdlib.h>

static void resize_instances(drawn_object *drawn, uint32_t count)
{
    if (count == drawn->instance_count)
        return;
    for (uint32_t i = 0; i < drawn->instance_count; i++)
        placement_remove(&drawn->instances[i]);
    drawn->instances = resize(drawn->instances, count, sizeof *drawn->instances);
    drawn->instance_count = count;
    for (uint32_t i = 0; i < count; i++)
        drawn->instances[i] = (placement){0};
}

static void drop_object(drawn_scene *self, uint32_t index)
{
    drawn_object *drawn = index < self->object_capacity ? self->objects[index] : NULL;
    if (drawn == NULL)
        return;
    placement_remove(&drawn->own);
    resize_instances(drawn, 0);
    free(drawn->instances);
    free(drawn);
    self->objects[index] = NULL;
}

/* An armature's bones are drawn as more instances, after the true ones. */
static void update_instances(drawn_scene *self, drawn_object *drawn, const dg_snapshot *snapshot, dg_object object)
{
    dg_instance instance = {.size = sizeof instance};
    dg_mesh_view view = {.size = sizeof view};
    uint32_t count = dg_snapshot_instance_count(snapshot, object), bones = dg_snapshot_bone_count(snapshot, object);
    resize_instances(drawn, count + bones);
    for (uint32_t i = 0; i < count && dg_snapshot_get_instance(snapshot, object, i, &instance, &view) == DG_OK; i++)
        placement_set(&self->batches, &drawn->instances[i], &view, instance.world_matrix);
    for (uint32_t i = 0; i < bones; i++) {
        float matrix[16];
        place_bone(snapshot, object, i, matrix);
        placement_set(&self->batches, &drawn->instances[count + i], &bone_mesh, matrix);
    }
}

static void update_object(drawn_scene *self, const dg_snapshot *snapshot, dg_object object, uint32_t flags)
{
    self->objects = reserve(self->objects, &self->object_capacity, object.index + 1, sizeof *self->objects);
    drawn_object *drawn = self->objects[object.index];
    if (drawn == NULL) {
        drawn = self->objects[object.index] = resize(NULL, 1, sizeof *drawn);
        *drawn = (drawn_object){0};
    }
    float matrix[16];
    dg_mesh_view view = {.size = sizeof view};
    (void)dg_snapshot_world_matrix(snapshot, object, matrix); /* a listed object is in the frame */
    if (!(flags & (DG_CHANGE_POSITIONS | DG_CHANGE_TOPOLOGY | DG_CHANGE_MATERIAL)))
        placement_move(&drawn->own, matrix);
    else if (dg_snapshot_get_mesh(snapshot, object, &view) == DG_OK)
        placement_set(&self->batches, &drawn->own, &view, matrix);
    else
        placement_remove(&drawn->own);
    /* Instances move with their object, and may hold the material that changed. */
    if ((flags & (DG_CHANGE_INSTANCES | DG_CHANGE_POSE)) || drawn->instance_count != 0)
        update_instances(self, drawn, snapshot, object);
}

static void update_material(drawn_scene *self, const dg_snapshot *snapshot, dg_material material)
{
    self->materials = reserve(self->materials, &self->material_capacity, material.index + 1, sizeof *self->materials);
    dg_material_values *values = &self->materials[material.index];
    values->size = sizeof *values;
    if (dg_snapshot_get_material(snapshot, material, values) == DG_OK)
        self->batches.uploads.materials++;
    else
        *values = (dg_material_values){0};
}

upload_counts drawn_scene_update(drawn_scene *self, const dg_snapshot *snapshot)
{
    self->batches.uploads = (upload_counts){0};
    dg_change change = {.size = sizeof change};
    for (uint32_t i = 0; dg_snapshot_get_change(snapshot, i, &change) == DG_OK; i++) {
        if (change.material.index != 0)
            update_material(self, snapshot, change.material);
        else if (change.object.index != 0 && (change.flags & DG_CHANGE_DESTROYED))
            drop_object(self, change.object.index);
        else if (change.object.index != 0)
            update_object(self, snapshot, change.object, change.flags);
    }
    batches_flush(&self->batches);
    return self->batches.uploads;
}

static void include(dg_bounds *box, dg_vec3 point)
{
    box->min = (dg_vec3){fminf(box->min.x, point.x), fminf(box->min.y, point.y), fminf(box->min.z, point.z)};
    box->max = (dg_vec3){fmaxf(box->max.x, point.x), fmaxf(box->max.y, point.y), fmaxf(box->max.z, point.z)};
}

bool drawn_scene_bounds(const drawn_scene *self, const dg_snapshot *snapshot, dg_bounds *bounds)
{
    *bounds = (dg_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (dg_object object = {0}; (object = dg_snapshot_next_object(snapshot, object)).index != 0;) {
        const drawn_object *drawn = self->objects[object.index];
        dg_bounds box;
        if ((drawn->own.batch == NULL && drawn->instance_count == 0) ||
            dg_snapshot_world_bounds(snapshot, object, &box) != DG_OK)
            continue;
        include(bounds, box.min);
        include(bounds, box.max);
        for (uint32_t i = dg_snapshot_bone_count(snapshot, object); i-- > 0;) {
            float m[16];
            place_bone(snapshot, object, i, m);
            include(bounds, (dg_vec3){m[12], m[13], m[14]});
            include(bounds, (dg_vec3){m[12] + m[4], m[13] + m[5], m[14] + m[6]});
        }
    }
    return bounds->min.x <= bounds->max.x;
}

void drawn_scene_free(drawn_scene *self)
{
    for (uint32_t index = 0; index < self->object_capacity; index++)
        drop_object(self, index);
    batches_flush(&self->batches);
    free(self->objects);
    free(self->materials);
}
