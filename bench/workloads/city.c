/* The city workloads: groups of ten objects, of which few or all change. */
#include "workload.h"

#include "base/common.h"

#include <math.h>
#include <stdlib.h>

enum { SPAWNED = 16, DEFAULT_SIZE = 10000, SAME_GROUPS = 100 };

typedef struct city {
    uint32_t groups, pickable;
    dg_mesh mesh;
    /* Each has an entry a group. */
    dg_object *roots, *wanderers;
    uint32_t *hosts; /* the group that each wanderer, which is slot 1, hangs on */
    dg_object spawned[SPAWNED][GROUP_SIZE];
} city;

dg_vec3 root_location(uint32_t group, float height)
{
    uint32_t column = group % 100, row = group / 100;
    return (dg_vec3){4.0F * (float)column, 4.0F * (float)row, height};
}

dg_status make_group(dg_scene *scene, uint32_t group, dg_mesh mesh, dg_object *objects)
{
    static const uint8_t parents[GROUP_SIZE] = {0, 0, 0, 0, 1, 1, 2, 2, 3, 3};
    DG__TRY(dg_object_create(scene, NULL, &objects[0]));
    DG__TRY(dg_object_set_location(scene, objects[0], root_location(group, 0)));
    for (int slot = 1; slot < GROUP_SIZE; slot++) {
        float half_turn = 0.05F * (float)slot;
        DG__TRY(dg_object_create(scene, NULL, &objects[slot]));
        DG__TRY(dg_object_set_parent(scene, objects[slot], objects[parents[slot]]));
        DG__TRY(dg_object_set_location(scene, objects[slot], (dg_vec3){0.1F * (float)slot, 0.5F, 0.25F}));
        DG__TRY(dg_object_set_rotation(scene, objects[slot], (dg_quat){sinf(half_turn), 0, 0, cosf(half_turn)}));
        DG__TRY(dg_object_set_scale(scene, objects[slot], (dg_vec3){0.9F, 0.9F, 0.9F}));
    }
    for (int slot = 0; slot < GROUP_SIZE; slot++)
        DG__TRY(dg_object_set_mesh(scene, objects[slot], mesh));
    return DG_OK;
}

static dg_status build_city(bench *self)
{
    uint32_t groups = self->size / GROUP_SIZE;
    city *made = self->data = malloc(sizeof *made + groups * (2 * sizeof(dg_object) + sizeof(uint32_t)));
    if (made == NULL)
        return DG_ENOMEM;
    made->groups = groups;
    made->pickable = self->given->same_objects ? DG__MIN(groups, (uint32_t)SAME_GROUPS) : groups;
    made->roots = (dg_object *)(made + 1);
    made->wanderers = made->roots + groups;
    made->hosts = (uint32_t *)(made->wanderers + groups);
    self->mounts = made->roots;
    self->mount_count = made->pickable;
    DG__TRY(make_cube(self->scene, NULL, &made->mesh));
    for (uint32_t group = 0; group < groups; group++) {
        dg_object objects[GROUP_SIZE];
        DG__TRY(make_group(self->scene, group, made->mesh, objects));
        made->roots[group] = objects[0];
        made->wanderers[group] = objects[1];
        made->hosts[group] = group;
    }
    return DG_OK;
}

static dg_status build_with_spawned(bench *self)
{
    DG__TRY(build_city(self));
    city *town = self->data;
    self->lasting_frames = SPAWNED;
    for (uint32_t i = 0; i < SPAWNED; i++)
        DG__TRY(make_group(self->scene, town->groups + i, town->mesh, town->spawned[i]));
    return DG_OK;
}

static dg_status fill_and_empty(dg_scene *scene, dg_object *objects, uint32_t count)
{
    uint64_t random = 1;
    for (uint32_t i = 0; i < count; i++)
        DG__TRY(dg_object_create(scene, NULL, &objects[i]));
    DG__TRY(dg_scene_evaluate(scene));
    for (; count != 0; count--) {
        dg_object *chosen = &objects[next_random(&random) % count];
        DG__TRY(dg_object_destroy(scene, *chosen));
        *chosen = objects[count - 1];
    }
    return dg_scene_evaluate(scene);
}

dg_status churn(dg_scene *scene, uint32_t count)
{
    dg_object *objects = malloc(count * sizeof *objects);
    dg_status status = objects != NULL ? fill_and_empty(scene, objects, count) : DG_ENOMEM;
    free(objects);
    return status;
}

static dg_status build_moving(bench *self)
{
    self->lasting_frames = 1;
    return build_city(self);
}

static dg_status build_scattered(bench *self)
{
    DG__TRY(churn(self->scene, self->size));
    return build_moving(self);
}

/* Each object below `parent` gets a parent inverse, as Blender gives it, and a location that makes up for it. */
static dg_status add_parent_inverses(dg_scene *scene, dg_object parent)
{
    static const float inverse[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -1};
    for (dg_object child = {0}; dg_object_next_child(scene, parent, child, &child) == DG_OK && child.index != 0;) {
        DG__TRY(dg_object_move(scene, child, (dg_vec3){0, 0, 1}));
        DG__TRY(dg_item_set_floats(scene, dg_object_item(child), "matrix_parent_inverse", inverse, 12));
        DG__TRY(add_parent_inverses(scene, child));
    }
    return DG_OK;
}

/* Curves give the roots the motion of move-all. */
static dg_status build_keyed(bench *self)
{
    static const dg_key keys[] = {{.co = {0, 0}, .interpolation = DG_KEY_LINEAR}, {.co = {1000, 1}}};
    DG__TRY(build_moving(self));
    const city *town = self->data;
    for (uint32_t group = 0; group < town->groups; group++) {
        dg_item root = dg_object_item(town->roots[group]);
        DG__TRY(dg_item_set_text(self->scene, root, "rotation_mode", "XYZ"));
        DG__TRY(dg_item_animate(self->scene, root, "location[2]", keys, 2, sizeof *keys, NULL));
        DG__TRY(dg_item_animate(self->scene, root, "rotation_euler[2]", keys, 2, sizeof *keys, NULL));
        DG__TRY(add_parent_inverses(self->scene, town->roots[group]));
    }
    return DG_OK;
}

static uint32_t pick(const city *town, int64_t number)
{
    return (uint32_t)(number * 7919 % town->pickable);
}

static dg_status lift(const bench *self, uint32_t group, float height)
{
    return dg_object_set_location(self->scene, ((const city *)self->data)->roots[group], root_location(group, height));
}

dg_status edit_nothing(bench *self, int64_t frame)
{
    (void)self;
    (void)frame;
    return DG_OK;
}

static dg_status move_one(bench *self, int64_t frame)
{
    return lift(self, pick(self->data, frame), frame_value(frame));
}

static dg_status move_1pct(bench *self, int64_t frame)
{
    const city *town = self->data;
    uint32_t count = DG__MAX(town->groups / 100, 1U);
    float height = frame_value(frame);
    for (uint32_t i = 0; i < count; i++)
        DG__TRY(lift(self, pick(town, frame * count + i), height));
    return DG_OK;
}

static dg_status move_all(bench *self, int64_t frame)
{
    const city *town = self->data;
    float height = frame_value(frame);
    dg_quat turn = {0, 0, sinf(height / 2), cosf(height / 2)};
    for (uint32_t group = 0; group < town->groups; group++) {
        DG__TRY(lift(self, group, height));
        DG__TRY(dg_object_set_rotation(self->scene, town->roots[group], turn));
    }
    return DG_OK;
}

dg_status next_frame(bench *self, int64_t frame)
{
    return dg_scene_set_frame(self->scene, (double)(1 + frame % 997));
}

static dg_status spawn(bench *self, int64_t frame)
{
    city *town = self->data;
    uint32_t oldest = (uint32_t)((frame - 1) % SPAWNED);
    for (int slot = GROUP_SIZE; slot-- > 0;)
        DG__TRY(dg_object_destroy(self->scene, town->spawned[oldest][slot]));
    return make_group(self->scene, town->groups + oldest, town->mesh, town->spawned[oldest]);
}

static dg_status reparent(bench *self, int64_t frame)
{
    city *town = self->data;
    uint32_t group = pick(town, frame);
    town->hosts[group] = (town->hosts[group] + 1) % town->pickable;
    return dg_object_set_parent(self->scene, town->wanderers[group], town->roots[town->hosts[group]]);
}

#define CITY_WORKLOAD(text, builder, editor)                                                                           \
    {                                                                                                                  \
        .name = (text), .default_size = DEFAULT_SIZE, .smallest_size = GROUP_SIZE, .table_size = 100000,               \
        .build = (builder), .edit = (editor)                                                                           \
    }

const workload idle_workload = {.name = "idle",
                                .default_size = DEFAULT_SIZE,
                                .smallest_size = GROUP_SIZE,
                                .table_size = 100000,
                                .has_no_passenger = true,
                                .build = build_city,
                                .edit = edit_nothing};
const workload move_one_workload = CITY_WORKLOAD("move-one", build_city, move_one);
const workload move_1pct_workload = CITY_WORKLOAD("move-1pct", build_city, move_1pct);
const workload move_all_workload = CITY_WORKLOAD("move-all", build_moving, move_all);
const workload keyed_workload = CITY_WORKLOAD("keyed", build_keyed, next_frame);
const workload scattered_workload = CITY_WORKLOAD("scattered", build_scattered, move_all);
const workload spawn_workload = CITY_WORKLOAD("spawn", build_with_spawned, spawn);
const workload reparent_workload = CITY_WORKLOAD("reparent", build_city, reparent);
