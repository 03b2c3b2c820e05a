/* The lifetime workload. Its frames are idle; its point is the time to build, load and destroy a city of N objects. */
#include "workload.h"

#include "base/common.h"

#include <depsgraph/save.h>

#include <inttypes.h>
#include <stdlib.h>
#include <uv.h>

enum { TRIES = 3 };
enum { BUILD, SAVE, DESTROY, LOAD, PHASES };

typedef struct life {
    const bench *setting;
    dg_scene *scene;
    dg_object *objects;
    char *text;
    size_t text_size;
} life;

static dg_status build_and_evaluate(life *self)
{
    dg_scene_options options = options_for_scene(self->setting->given);
    DG__TRY(dg_scene_create(&options, &self->scene));
    dg_mesh cube;
    DG__TRY(make_cube(self->scene, NULL, &cube));
    for (uint32_t group = 0; group < self->setting->size / GROUP_SIZE; group++)
        DG__TRY(make_group(self->scene, group, cube, self->objects + (size_t)group * GROUP_SIZE));
    return dg_scene_evaluate(self->scene);
}

static dg_status save(life *self)
{
    FILE *stream = open_memstream(&self->text, &self->text_size);
    if (stream == NULL)
        return DG_ENOMEM;
    dg_status status = dg_scene_write(self->scene, print_text, stream, NULL, NULL);
    return fclose(stream) == 0 ? status : DG_ENOMEM;
}

static dg_status destroy(life *self)
{
    for (uint32_t i = 0; i < self->setting->size / GROUP_SIZE * GROUP_SIZE; i++)
        DG__TRY(dg_object_destroy(self->scene, self->objects[i]));
    DG__TRY(dg_scene_evaluate(self->scene));
    dg_scene_destroy(self->scene);
    self->scene = NULL;
    return DG_OK;
}

static dg_status load(life *self)
{
    dg_scene_options options = options_for_scene(self->setting->given);
    DG__TRY(dg_scene_create(&options, &self->scene));
    DG__TRY(dg_scene_load_memory(self->scene, self->text, self->text_size, NULL, NULL, NULL));
    return dg_scene_evaluate(self->scene);
}

static dg_status live_once(const bench *setting, uint64_t shortest[PHASES])
{
    static dg_status (*const phases[PHASES])(life *) = {build_and_evaluate, save, destroy, load};
    life self = {.setting = setting, .objects = malloc(setting->size * sizeof *self.objects)};
    dg_status status = self.objects != NULL ? DG_OK : DG_ENOMEM;
    for (int phase = 0; phase < PHASES && status == DG_OK; phase++) {
        uint64_t start = uv_hrtime();
        status = phases[phase](&self);
        uint64_t spent = uv_hrtime() - start;
        shortest[phase] = DG__MIN(shortest[phase], spent);
    }
    dg_scene_destroy(self.scene);
    free(self.text);
    free(self.objects);
    return status;
}

static dg_status print_times(const bench *self)
{
    uint64_t ns[PHASES] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    for (int i = 0; i < TRIES; i++)
        DG__TRY(live_once(self, ns));
    printf(", \"build_ns\": %" PRIu64 ", \"save_ns\": %" PRIu64 ", \"destroy_ns\": %" PRIu64 ", \"load_ns\": %" PRIu64,
           ns[BUILD], ns[SAVE], ns[DESTROY], ns[LOAD]);
    return DG_OK;
}

static dg_status build_nothing(bench *self)
{
    (void)self;
    return DG_OK;
}

const workload lifetime_workload = {.name = "lifetime",
                                    .default_size = 100000,
                                    .smallest_size = GROUP_SIZE,
                                    .has_no_passenger = true,
                                    .is_json_only = true,
                                    .build = build_nothing,
                                    .edit = edit_nothing,
                                    .print_fields = print_times};
