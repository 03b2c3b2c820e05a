/*
 * The growth workload. Its frames are idle; its point is the worst frame while a scene grows to N named objects with a
 * mesh and a constraint, one a frame. Each frame counts with its best of three runs, which leaves the machine's own
 * pauses out.
 */
#include "workload.h"

#include "base/common.h"

#include <inttypes.h>
#include <stdlib.h>
#include <uv.h>

enum { TRIES = 3 };

static dg_status add_object(dg_scene *scene, uint32_t number, dg_mesh mesh, dg_object target)
{
    char name[24];
    dg_object object;
    dg_item constraint;
    (void)snprintf(name, sizeof name, "Object %" PRIu32, number);
    DG__TRY(dg_object_create(scene, name, &object));
    DG__TRY(dg_object_set_location(scene, object, root_location(number, 0)));
    DG__TRY(dg_object_set_mesh(scene, object, mesh));
    DG__TRY(dg_item_add(scene, dg_object_item(object), "constraints", "TRACK_TO", "Aim", &constraint));
    return dg_item_set_reference(scene, constraint, "target", dg_object_item(target));
}

static dg_status grow(dg_scene *scene, dg_reader *reader, uint32_t count, uint64_t *best)
{
    dg_mesh mesh;
    dg_object target;
    DG__TRY(make_cube(scene, NULL, &mesh));
    DG__TRY(dg_object_create(scene, "Target", &target));
    for (uint32_t i = 0; i < count; i++) {
        uint64_t start = uv_hrtime();
        DG__TRY(add_object(scene, i, mesh, target));
        DG__TRY(dg_scene_evaluate(scene));
        (void)dg_reader_acquire(reader);
        uint64_t spent = uv_hrtime() - start;
        best[i] = best[i] != 0 ? DG__MIN(best[i], spent) : spent;
    }
    return DG_OK;
}

static dg_status grow_new_scene(const bench *self, uint64_t *best)
{
    dg_scene_options options = options_for_scene(self->given);
    dg_scene *scene;
    dg_reader *reader = NULL;
    DG__TRY(dg_scene_create(&options, &scene));
    dg_status status = dg_reader_create(scene, &reader);
    if (status == DG_OK)
        status = grow(scene, reader, self->size, best);
    dg_reader_destroy(reader);
    dg_scene_destroy(scene);
    return status;
}

static dg_status print_worst(const bench *self)
{
    uint64_t *best = self->data;
    uint32_t worst = 0;
    for (int i = 0; i < TRIES; i++)
        DG__TRY(grow_new_scene(self, best));
    for (uint32_t i = 0; i < self->size; i++)
        worst = best[i] > best[worst] ? i : worst;
    printf(", \"worst_ns\": %" PRIu64 ", \"worst_frame\": %" PRIu32, best[worst], worst + 1);
    return DG_OK;
}

static dg_status build(bench *self)
{
    self->data = calloc(self->size, sizeof(uint64_t));
    return self->data != NULL ? DG_OK : DG_ENOMEM;
}

const workload growth_workload = {.name = "growth",
                                  .default_size = 100000,
                                  .smallest_size = 1,
                                  .has_no_passenger = true,
                                  .is_json_only = true,
                                  .build = build,
                                  .edit = edit_nothing,
                                  .print_fields = print_worst};
