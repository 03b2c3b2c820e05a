/* The subdivide workload: every vertex of a grid moves under a level 2 SUBSURF. */
#include "workload.h"

#include <stdlib.h>

enum { SIDE = 101, VERTICES = SIDE * SIDE };

typedef struct cage {
    dg_mesh mesh;
    dg_vec3 positions[VERTICES];
} cage;

static dg_status build(bench *self)
{
    cage *grid = self->data = malloc(sizeof *grid);
    dg_object object;
    dg_item modifier;
    self->lasting_frames = 1;
    dg_status status =
        grid == NULL ? DG_ENOMEM : make_grid(self->scene, SIDE, SIDE, (dg_vec3){0, 0, 0}, &grid->mesh, &object);
    if (status == DG_OK)
        status = dg_item_add(self->scene, dg_object_item(object), "modifiers", "SUBSURF", NULL, &modifier);
    return status != DG_OK ? status : dg_item_set_int(self->scene, modifier, "levels", 2);
}

static dg_status edit(bench *self, int64_t frame)
{
    cage *grid = self->data;
    float height = frame_value(frame);
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            grid->positions[j * SIDE + i] =
                (dg_vec3){0.01F * (float)i, 0.01F * (float)j, height * (float)((i + j) % 7)};
    return dg_mesh_set_positions(self->scene, grid->mesh, 0, VERTICES, grid->positions);
}

const workload subdivide_workload = {.name = "subdivide",
                                     .default_size = 1,
                                     .smallest_size = 1,
                                     .has_one_size = true,
                                     .build = build,
                                     .edit = edit,
                                     .checksum = vertex_checksum};
