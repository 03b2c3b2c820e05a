#include "changes.h"
#include "bones.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const member untinted = {.tint = {1, 1, 1, 1}};

static void set_listed(object_list *list, dg_object object, bool is_listed)
{
    uint32_t at = 0;
    while (at < list->count && list->objects[at].index != object.index)
        at++;
    if (is_listed && at == list->count) {
        list->objects = reserve(list->objects, &list->capacity, ++list->count, sizeof *list->objects);
        list->objects[at] = object;
    } else if (!is_listed && at < list->count) {
        memmove(&list->objects[at], &list->objects[at + 1], (--list->count - at) * sizeof *list->objects);
    }
}

/* Only which objects have them is kept. Their values are read when a frame is drawn. */
static void update_cameras_and_lights(drawn_scene *self, const dg_snapshot *snapshot, dg_object object)
{
    dg_camera_view camera = {.size = sizeof camera};
    dg_light_view light = {.size = sizeof light};
    set_listed(&self->cameras, object, dg_snapshot_get_camera(snapshot, object, 1, &camera) == DG_OK);
    set_listed(&self->lights, object, dg_snapshot_get_light(snapshot, object, &light) == DG_OK);
}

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
    pose_clear(&drawn->pose, &self->skins);
    resize_instances(drawn, 0);
    free(drawn->instances);
    free(drawn);
    self->objects[index] = NULL;
}

/* EXT_mesh_gpu_instancing has no colours, but this name for them is the custom. */
static member instance_member(const dg_instance *instance)
{
    member made = untinted;
    dg_attribute colors = {.size = sizeof colors};
    memcpy(made.matrix, instance->world_matrix, sizeof made.matrix);
    if (dg_attributes_find(instance->attributes, "_COLOR_0", &colors) != DG_OK)
        return made;
    bool has_alpha = colors.type == DG_ATTRIBUTE_FLOAT4 || colors.type == DG_ATTRIBUTE_FLOAT_COLOR;
    size_t floats = has_alpha ? 4 : colors.type == DG_ATTRIBUTE_FLOAT_VECTOR ? 3 : 0;
    memcpy(made.tint, (const float *)colors.values + instance->attribute_index * floats, floats * sizeof(float));
    return made;
}

/* An armature's bones are drawn as more instances, after the true ones. */
static void update_instances(drawn_scene *self, drawn_object *drawn, const dg_snapshot *snapshot, dg_object object)
{
    dg_instance instance = {.size = sizeof instance};
    dg_mesh_view view = {.size = sizeof view};
    uint32_t count = dg_snapshot_instance_count(snapshot, object), bones = dg_snapshot_bone_count(snapshot, object);
    resize_instances(drawn, count + bones);
    for (uint32_t i = 0; i < count && dg_snapshot_get_instance(snapshot, object, i, &instance, &view) == DG_OK; i++) {
        member values = instance_member(&instance);
        batch_key key = {.is_mirrored = (instance.flags & DG_INSTANCE_MIRRORED) != 0};
        placement_set(&self->batches, &drawn->instances[i], &view, key, &values);
    }
    for (uint32_t i = 0; i < bones; i++) {
        member values = untinted;
        batch_key key = {.is_mirrored = place_bone(snapshot, object, i, values.matrix)};
        placement_set(&self->batches, &drawn->instances[count + i], &bone_mesh, key, &values);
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
    if (flags & (DG_CHANGE_POSE | DG_CHANGE_TOPOLOGY))
        pose_update(&drawn->pose, &self->skins, snapshot, object, &self->batches.uploads);
    member values = untinted;
    batch_key key = {.pose = drawn->pose.skin != NULL ? &drawn->pose : NULL};
    dg_mesh_view view = {.size = sizeof view};
    (void)dg_snapshot_world_matrix(snapshot, object, values.matrix); /* a listed object is in the frame */
    (void)dg_snapshot_is_mirrored(snapshot, object, &key.is_mirrored);
    if (flags == DG_CHANGE_TRANSFORM &&
        (drawn->own.batch == NULL || drawn->own.batch->key.is_mirrored == key.is_mirrored))
        placement_move(&drawn->own, &values);
    else if (dg_snapshot_get_mesh(snapshot, object, &view) == DG_OK)
        placement_set(&self->batches, &drawn->own, &view, key, &values);
    else
        placement_remove(&drawn->own);
    /* Instances move with their object, and may hold the material that changed. */
    if ((flags & (DG_CHANGE_INSTANCES | DG_CHANGE_POSE)) || drawn->instance_count != 0)
        update_instances(self, drawn, snapshot, object);
}

upload_counts drawn_scene_update(drawn_scene *self, const dg_snapshot *snapshot)
{
    self->batches.uploads = (upload_counts){0};
    dg_change change = {.size = sizeof change};
    for (uint32_t i = 0; dg_snapshot_get_change(snapshot, i, &change) == DG_OK; i++) {
        if (change.material.index != 0)
            materials_update(&self->materials, snapshot, change.material, &self->batches.uploads);
        else if (change.object.index != 0 && (change.flags & DG_CHANGE_DESTROYED))
            drop_object(self, change.object.index);
        else if (change.object.index != 0)
            update_object(self, snapshot, change.object, change.flags);
        if (change.object.index != 0 && (change.flags & (DG_CHANGE_CAMERA | DG_CHANGE_LIGHT | DG_CHANGE_DESTROYED)))
            update_cameras_and_lights(self, snapshot, change.object);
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
    materials_free(&self->materials);
    free(self->cameras.objects);
    free(self->lights.objects);
}
