/* A large grid under WAVE and SIMPLE_DEFORM, as time passes. */
#include "workload.h"

#include "base/common.h"

static dg_status build(bench *self)
{
    dg_mesh mesh;
    dg_object object;
    self->lasting_frames = 1;
    DG__TRY(make_grid(self->scene, 400, 250, (dg_vec3){-2, -1.25F, 0}, &mesh, &object));
    DG__TRY(dg_item_add(self->scene, dg_object_item(object), "modifiers", "WAVE", "Wave", NULL));
    return dg_item_add(self->scene, dg_object_item(object), "modifiers", "SIMPLE_DEFORM", "Twist", NULL);
}

static dg_status edit(bench *self, int64_t frame)
{
    return dg_scene_set_frame(self->scene, (double)(100 + frame % 997));
}

const workload deform_workload = {.name = "deform",
                                  .default_size = 1,
                                  .smallest_size = 1,
                                  .has_one_size = true,
                                  .build = build,
                                  .edit = edit,
                                  .checksum = vertex_checksum};
