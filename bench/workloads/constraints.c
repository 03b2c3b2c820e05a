/* The workload of many owners that follow and watch one target. */
#include "workload.h"

#include "base/common.h"

#include <stdlib.h>

static dg_status add_constraint(dg_scene *scene, dg_object owner, const char *type, dg_object target, float influence)
{
    dg_item constraint;
    DG__TRY(dg_item_add(scene, dg_object_item(owner), "constraints", type, NULL, &constraint));
    DG__TRY(dg_item_set_reference(scene, constraint, "target", dg_object_item(target)));
    return dg_item_set_float(scene, constraint, "influence", influence);
}

static dg_status build(bench *self)
{
    dg_object *target = self->data = malloc(sizeof *target), owner;
    if (target == NULL)
        return DG_ENOMEM;
    dg_mesh cube;
    self->lasting_frames = 1;
    self->mounts = target;
    self->mount_count = 1;
    DG__TRY(make_cube(self->scene, NULL, &cube));
    DG__TRY(dg_object_create(self->scene, NULL, target));
    for (uint32_t i = 0; i < self->size; i++) {
        DG__TRY(dg_object_create(self->scene, NULL, &owner));
        DG__TRY(dg_object_set_mesh(self->scene, owner, cube));
        DG__TRY(dg_object_set_location(self->scene, owner, root_location(i, 0)));
        DG__TRY(add_constraint(self->scene, owner, "COPY_LOCATION", *target, 0.5F));
        DG__TRY(add_constraint(self->scene, owner, "TRACK_TO", *target, 1));
    }
    return DG_OK;
}

static dg_status move_target(bench *self, int64_t frame)
{
    return dg_object_set_location(self->scene, *(dg_object *)self->data, (dg_vec3){-1, -2, 3 + frame_value(frame)});
}

const workload constraints_workload = {
    .name = "constraints", .default_size = 10000, .smallest_size = 1, .build = build, .edit = move_target};
