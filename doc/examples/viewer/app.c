#include "app.h"

#include <inttypes.h>
#include <stdio.h>

const char *const time_names[TIME_COUNT] = {"logic", DG_BUDGET_GRAPH, "upload", "draw", "display", "frame"};

bool app_succeeded(const app *self, dg_status status)
{
    const char *text = dg_scene_error(self->scene);
    return status == DG_OK || complain("%s", text[0] != '\0' ? text : dg_status_string(status));
}

bool app_set_threaded(app *self, bool is_threaded)
{
    dg_evaluator_stop(self->evaluator);
    self->evaluator = NULL;
    if (is_threaded && !app_succeeded(self, dg_evaluator_start(self->scene, NULL, &self->evaluator)))
        return false;
    dg_budget_options budget = {.size = sizeof budget, .frame_rate = self->given.rate, .warm_up = -1};
    budget.flags = is_threaded ? DG_BUDGET_GRAPH_OVERLAPS : 0;
    return app_succeeded(self, dg_budget_configure(self->scene, &budget));
}

static bool open_world(app *self)
{
    self->request.camera = (orbit){.yaw = 0.6F, .pitch = 0.4F, .zoom = 1, .scene_camera = self->given.camera};
    if (self->given.file != NULL)
        return file_open(&self->file, self->scene, &self->given);
    self->game.ignores_budget = self->given.compare;
    if (!app_succeeded(self, game_start(&self->game, self->scene)))
        return false;
    self->request.camera = (orbit){.radius = 12, .yaw = 0.5F, .pitch = 0.5F, .zoom = 1, .is_in_city = true};
    self->request.followed = self->game.city.taxi;
    if (self->given.follow != 0) {
        self->request.followed = self->game.crowd.members[self->given.follow - 1].root;
        self->request.camera.radius = 4;
    }
    return true;
}

bool app_open(app *self)
{
    const options *given = &self->given;
    dg_scene_options scene = {.size = sizeof scene, .workers = given->workers};
    dg_reader_options reader = {.size = sizeof reader, .mesh_data = DG_MESH_INDEXED | DG_MESH_TANGENTS};
    /* The first frame is evaluated here, so that there is something to draw in either mode. */
    if (!app_succeeded(self, dg_scene_create(&scene, &self->scene)) || !open_world(self) ||
        !app_succeeded(self, dg_reader_create_with(self->scene, &reader, &self->reader)) ||
        !app_succeeded(self, dg_scene_evaluate(self->scene)) || !app_set_threaded(self, given->threaded))
        return false;
    self->renderer = renderer_open(self->reader, (int)given->width, (int)given->height, given->frames == 0);
    return self->renderer != NULL;
}

/* Evaluates this frame, and then draws it. */
static bool show_inline(app *self)
{
    double start = now();
    if (!app_succeeded(self, dg_scene_evaluate(self->scene)))
        return false;
    self->times[TIME_GRAPH] = now() - start;
    renderer_begin(self->renderer, &self->request);
    return renderer_finish(self->renderer, &self->report);
}

/* Draws the frame before while this one is evaluated. Waiting for both means that none is skipped or drawn twice. */
static bool show_threaded(app *self)
{
    dg_evaluator_stats before = {.size = sizeof before}, after = before;
    (void)dg_evaluator_get_stats(self->evaluator, &before);
    renderer_begin(self->renderer, &self->request);
    bool is_submitted = app_succeeded(self, dg_evaluator_submit(self->evaluator));
    bool is_drawn = renderer_finish(self->renderer, &self->report);
    if (!is_submitted || !is_drawn || !app_succeeded(self, dg_evaluator_wait(self->evaluator)))
        return false;
    (void)dg_evaluator_get_stats(self->evaluator, &after);
    self->times[TIME_GRAPH] = after.seconds - before.seconds;
    return true;
}

static bool advance(app *self, double seconds)
{
    if (self->frames == 0 || self->is_paused)
        return true;
    if (self->given.file != NULL)
        return file_advance(&self->file, self->scene, seconds);
    return app_succeeded(self, game_advance(&self->game, self->scene, (float)seconds));
}

static const char *mode_name(const app *self)
{
    return self->evaluator != NULL ? "threaded" : "inline";
}

static void write_overlay(const app *self, overlay_text *text)
{
    const double *times = self->recent_times;
    const draw_report *report = &self->report;
    text->count = 0;
    if (self->given.no_overlay || self->frames == 0)
        return;
    overlay_print(text, 0, "T: %-10s %12.1f fps", mode_name(self), 1 / times[TIME_FRAME]);
    for (int i = 0; i < TIME_FRAME; i++)
        overlay_print(text, times[i] / times[TIME_FRAME], "%-14s %11.2f ms", time_names[i], 1e3 * times[i]);
    overlay_print(text, 0, "%u objects, %u draws", report->snapshot.objects, report->draw_calls);
    overlay_print(text, 0, "new meshes %u, matrices %u", report->uploads.meshes, report->uploads.matrices);
    if (self->given.file != NULL)
        return;
    overlay_print(text, 0, "%u cars: %s", self->game.car_count, dg_verdict_string(self->game.verdict));
    overlay_print(text, 0, "fares %u, crashes %u", self->game.fares, self->game.crashes);
}

/* Prints the X axis and the place of some joints, in the world. */
static void log_joints(const app *self, dg_object character)
{
    static const char *const joints[] = {"hips", "head", "hand.L", "hand.R", "foot.L", "foot.R"};
    float m[16];
    for (size_t i = 0; i < LENGTH(joints); i++)
        if (app_succeeded(self, dg_object_joint_matrix(self->scene, character, joints[i], m)))
            printf(", \"%s\": [[%.4f, %.4f, %.4f], [%.4f, %.4f, %.4f]]", joints[i], m[0], m[1], m[2], m[12], m[13],
                   m[14]);
}

static void log_frame(const app *self)
{
    const draw_report *report = &self->report;
    const upload_counts *sent = &report->uploads;
    printf("{\"mode\": \"%s\", \"snapshot\": %" PRIu64 ", \"objects\": %u, \"meshes\": %u, \"arrays\": %u, "
           "\"matrices\": %u, \"materials\": %u, \"images\": %u, \"skins\": %u, \"poses\": %u, \"draws\": %u, "
           "\"camera\": %u, \"cars\": %u, \"fares\": %u",
           mode_name(self), report->snapshot.number, report->snapshot.objects, sent->meshes, sent->arrays,
           sent->matrices, sent->materials, sent->images, sent->skins, sent->poses, report->draw_calls,
           report->camera.scene_camera, self->game.car_count, self->game.fares);
    if (self->given.follow != 0)
        log_joints(self, self->request.followed);
    puts("}");
    fflush(stdout);
}

/* The scene reports its own time, and the wait for the display is no work. The first frame's uploads are no guide. */
static dg_status tell_budget(const app *self)
{
    for (int i = 0; self->frames != 0 && i < TIME_DISPLAY; i++)
        if (i != TIME_GRAPH)
            TRY(dg_budget_report(self->scene, time_names[i], self->times[i]));
    return dg_budget_end_frame(self->scene);
}

bool app_frame(app *self, double seconds)
{
    double start = now();
    if (!advance(self, seconds))
        return false;
    write_overlay(self, &self->request.overlay);
    self->times[TIME_LOGIC] = now() - start;
    if (!(self->evaluator != NULL ? show_threaded(self) : show_inline(self)))
        return false;
    self->request.camera = self->report.camera;
    self->times[TIME_UPLOAD] = self->report.upload_seconds;
    self->times[TIME_DRAW] = self->report.draw_seconds;
    self->times[TIME_DISPLAY] = self->report.display_seconds;
    self->times[TIME_FRAME] = now() - start;
    for (int i = 0; i < TIME_COUNT; i++)
        self->recent_times[i] += (self->times[i] - self->recent_times[i]) * (self->frames < 2 ? 1 : 0.1);
    if (self->given.log)
        log_frame(self);
    if (self->frames == 0 && self->given.camera > 1 && self->report.camera.scene_camera == 0)
        complain("warning: there is no camera %u", self->given.camera);
    if (self->frames == 0 && self->report.draw_calls == 0)
        complain("warning: nothing that is shown has faces or bones");
    bool ok = app_succeeded(self, tell_budget(self));
    self->frames++;
    return ok;
}

void app_close(app *self)
{
    renderer_close(self->renderer);
    dg_reader_destroy(self->reader);
    dg_scene_destroy(self->scene);
    file_close(&self->file);
}
