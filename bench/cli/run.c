/* depsgraph run: loads a file and plays it. */
#include "dump.h"
#include "player.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool dump(player *self)
{
    /* main reports a failed write. */
    return succeeded(self, dump_frame(self->scene, self->snapshot, self->model, self->stats.evaluated)) &&
           !ferror(stdout);
}

static void print_model(const player *self)
{
    const dg_model *model = self->model;
    printf("model        %u nodes, %u meshes, %u materials, %u animations\n", model->node_count, model->mesh_count,
           model->material_count, model->clip_count);
    if (model->clip_count == 0)
        return;
    dg_item clip = dg_clip_item(model->clips[self->given->animation]);
    dg_item_info info = {.size = sizeof info};
    float duration;
    if (dg_item_get_info(self->scene, clip, &info) == DG_OK &&
        dg_item_get_floats(self->scene, clip, "duration", &duration, 1) == DG_OK)
        printf("animation    %u, '%s', %.3f s long\n", self->given->animation, info.name, duration);
}

static void print_summary(const player *self)
{
    dg_snapshot_info info = {.size = sizeof info};
    dg_snapshot_get_info(self->snapshot, &info);
    printf("file         %s, loaded in %.3f ms\n", self->file, (double)self->load_nanoseconds / 1e6);
    if (self->model != NULL)
        print_model(self);
    printf("objects      %u, %u shown\n", self->stats.objects, info.objects);
    printf("graph nodes  %" PRIu64 "\n", self->stats.nodes);
    printf("frames       %" PRIu64 ", %s\n", self->first.frames + self->later.frames,
           self->evaluator != NULL ? "threaded" : "inline");
    printf("first frame  %" PRIu64 " nodes run in %.3f ms\n", self->first.nodes, (double)self->first.nanoseconds / 1e6);
    double later = (double)self->later.frames;
    if (later > 0)
        printf("later ones   %.1f nodes run in %.3f ms, on average\n", (double)self->later.nodes / later,
               (double)self->later.nanoseconds / 1e6 / later);
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return second != NULL && stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool start_recording(const player *self, const char *out)
{
    if (!is_same_file(out, self->file) && !is_same_file(out, self->given->script))
        return call_succeeded(self->scene, dg_recording_start(self->scene, out, NULL));
    complain("%s: --record would overwrite a file that is being played", out);
    return false;
}

int run_command(const options *given)
{
    if (!player_check_options(given))
        return EXIT_USAGE;
    player self;
    bool ok = player_open(&self, given);
    self.after_frame = given->dump ? dump : NULL;
    bool records = ok && given->record != NULL && (ok = start_recording(&self, given->record));
    ok = ok && player_play(&self);
    if (ok && !given->dump)
        print_summary(&self);
    if (records)
        ok &= call_succeeded(self.scene, dg_recording_stop(self.scene));
    player_close(&self);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
