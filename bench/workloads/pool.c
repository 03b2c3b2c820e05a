/* The pool workload: in a city, each frame releases the oldest of a few cars and spawns another. */
#include "workload.h"

#include "base/common.h"

#include <stdlib.h>

enum { LIVE_CARS = 16, PREWARMED = 50 };

typedef struct traffic {
    dg_pool pool;
    dg_object cars[LIVE_CARS];
} traffic;

/* A group of the city's, in which one object tracks another and one has a subdivided cube. */
static dg_status make_car(dg_scene *scene, dg_mesh cube, dg_object *objects)
{
    dg_item constraint;
    DG__TRY(make_group(scene, 0, cube, objects));
    DG__TRY(dg_item_add(scene, dg_object_item(objects[1]), "modifiers", "SUBSURF", NULL, NULL));
    DG__TRY(dg_item_add(scene, dg_object_item(objects[2]), "constraints", "TRACK_TO", NULL, &constraint));
    return dg_item_set_reference(scene, constraint, "target", dg_object_item(objects[3]));
}

static dg_status spawn(const bench *self, uint32_t lane, float height)
{
    traffic *road = self->data;
    dg_vec3 location = root_location(lane, height);
    dg_spawn_options options = {.size = sizeof options, .location = &location};
    return dg_pool_spawn(self->scene, road->pool, &options, &road->cars[lane], NULL);
}

static dg_status build(bench *self)
{
    traffic *road = self->data = malloc(sizeof *road);
    dg_pool_options options = {.size = sizeof options, .prewarm = PREWARMED};
    dg_object objects[GROUP_SIZE];
    if (road == NULL)
        return DG_ENOMEM;
    dg_mesh cube;
    self->lasting_frames = LIVE_CARS;
    DG__TRY(make_cube(self->scene, NULL, &cube));
    for (uint32_t group = 0; group < self->size / GROUP_SIZE; group++)
        DG__TRY(make_group(self->scene, group, cube, objects));
    DG__TRY(make_car(self->scene, cube, objects));
    DG__TRY(dg_pool_create(self->scene, objects[0], &options, &road->pool));
    for (uint32_t lane = 0; lane < LIVE_CARS; lane++)
        DG__TRY(spawn(self, lane, 0));
    return DG_OK;
}

static dg_status replace_oldest(bench *self, int64_t frame)
{
    const traffic *road = self->data;
    uint32_t lane = (uint32_t)((frame - 1) % LIVE_CARS);
    DG__TRY(dg_pool_release(self->scene, road->pool, road->cars[lane], 0));
    return spawn(self, lane, frame_value(frame));
}

const workload pool_workload = {
    .name = "pool", .default_size = 10000, .smallest_size = GROUP_SIZE, .build = build, .edit = replace_oldest};
