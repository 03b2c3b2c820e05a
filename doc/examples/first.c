/* A lamp on a car: move the car, and see what that cost and what a renderer is told. */
#include <depsgraph/depsgraph.h>

#include <stdio.h>

static dg_status drive(dg_scene *scene, dg_reader *reader)
{
    dg_object car, lamp, tree;
    dg_status status;
    if ((status = dg_object_create(scene, "Car", &car)) || (status = dg_object_create(scene, "Lamp", &lamp)) ||
        (status = dg_object_create(scene, "Tree", &tree)) || (status = dg_object_set_parent(scene, lamp, car)) ||
        (status = dg_object_set_location(scene, lamp, (dg_vec3){0, 0, 2})) || (status = dg_scene_evaluate(scene)))
        return status;
    dg_reader_acquire(reader); /* the first frame lists all three as created */

    if ((status = dg_object_set_location(scene, car, (dg_vec3){5, 0, 0})) || (status = dg_scene_evaluate(scene)))
        return status;
    const dg_snapshot *snapshot = dg_reader_acquire(reader);
    dg_change change = {.size = sizeof change};
    float m[16];
    for (uint32_t i = 0; dg_snapshot_get_change(snapshot, i, &change) == DG_OK; i++)
        if (dg_snapshot_world_matrix(snapshot, change.object, m) == DG_OK)
            printf("object %u is at %g %g %g\n", change.object.index, m[12], m[13], m[14]);
    return DG_OK;
}

int main(void)
{
    dg_scene *scene;
    dg_reader *reader = NULL;
    if (dg_scene_create(NULL, &scene) != DG_OK)
        return 1;
    int failed = dg_reader_create(scene, &reader) != DG_OK || drive(scene, reader) != DG_OK;
    if (failed)
        fprintf(stderr, "%s\n", dg_scene_error(scene));
    dg_reader_destroy(reader);
    dg_scene_destroy(scene);
    return failed;
}
