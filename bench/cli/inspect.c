/* depsgraph explain, profile and graph: each plays a file under the profiler, and then asks the library. */
#include "player.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_FRAMES = 1 << 16, KEPT_SPIKES = 256, KEPT_EDITS = 1 << 18, KEPT_SLICES = 1 << 16 };

static uint64_t frames_played(const player *self)
{
    return self->first.frames + self->later.frames;
}

static bool has_further_to_go(player *self)
{
    return frames_played(self) != self->given->until;
}

static bool play(player *self)
{
    self->after_frame = has_further_to_go;
    bool has_ended = player_play(self);
    if (self->given->until == 0)
        return has_ended;
    if (has_ended)
        complain("%s: --until %u is past the last frame, which is %" PRIu64, self->file, self->given->until,
                 frames_played(self));
    return !has_further_to_go(self);
}

static int inspect(const options *given, const dg_profile_options *limits, bool (*ask)(const player *self))
{
    if (!player_check_options(given))
        return EXIT_USAGE;
    player self;
    bool ok = player_open(&self, given) && scene_succeeded(&self, dg_profile_start(self.scene, limits)) &&
              play(&self) && ask(&self);
    player_close(&self);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Whoever closes the stream reports a failed write. */
dg_status print_text(void *stream, const char *text, size_t length)
{
    (void)fwrite(text, 1, length, stream);
    return DG_OK;
}

static bool explain(const player *self)
{
    const char *path = self->given->arguments[1];
    return scene_succeeded(self, self->given->present & OPTION_AFFECTS
                                     ? dg_scene_affects(self->scene, path, print_text, stdout)
                                     : dg_scene_explain(self->scene, path, print_text, stdout));
}

int explain_command(const options *given)
{
    return inspect(given, &(dg_profile_options){.spikes = 1, .edits = KEPT_EDITS}, explain);
}

static bool save(const player *self, uint32_t format, const char *path)
{
    if (path == NULL)
        return true;
    FILE *file = fopen(path, "w");
    if (file != NULL) {
        bool ok = scene_succeeded(self, dg_profile_write(self->scene, format, print_text, file));
        bool is_whole = !ferror(file);
        if (fclose(file) == 0 && is_whole)
            return ok;
    }
    complain("%s: cannot write: %s", path, strerror(errno));
    return false;
}

static bool report(const player *self)
{
    uint32_t format = self->given->json ? DG_PROFILE_JSON : DG_PROFILE_TEXT;
    return save(self, DG_PROFILE_TRACE, self->given->trace) && save(self, DG_PROFILE_HTML, self->given->html) &&
           scene_succeeded(self, dg_profile_write(self->scene, format, print_text, stdout));
}

int profile_command(const options *given)
{
    dg_profile_options limits = {.flags = DG_PROFILE_DROP_FIRST,
                                 .frames = KEPT_FRAMES,
                                 .spikes = KEPT_SPIKES,
                                 .edits = KEPT_EDITS,
                                 .slices = given->trace != NULL ? KEPT_SLICES : 0};
    return inspect(given, &limits, report);
}

static bool draw(const player *self)
{
    return scene_succeeded(
        self, dg_scene_write_dot(self->scene, self->given->arguments[1], self->given->depth, print_text, stdout));
}

int graph_command(const options *given)
{
    if (given->depth != 0 && given->argument_count < 2) {
        complain("--depth needs a PATH to start from");
        return EXIT_USAGE;
    }
    return inspect(given, &(dg_profile_options){.spikes = 1}, draw);
}
