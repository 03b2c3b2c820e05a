#include "player.h"

#include "blend_file.h"

#include <inttypes.h>
#include <uv.h>

enum { DEFAULT_FRAMES = 48 };

bool succeeded(const player *self, dg_status status)
{
    if (status != DG_OK)
        complain("%s: %s", self->file, dg_status_string(status));
    return status == DG_OK;
}

bool scene_succeeded(const player *self, dg_status status)
{
    if (status == DG_OK || dg_scene_error(self->scene)[0] == '\0')
        return succeeded(self, status);
    complain("%s: %s", self->file, dg_scene_error(self->scene));
    return false;
}

bool call_succeeded(const dg_scene *scene, dg_status status)
{
    if (status != DG_OK)
        complain("%s", dg_scene_error(scene));
    return status == DG_OK;
}

bool io_succeeded(dg_status status, dg_io_error **error)
{
    if (status != DG_OK)
        complain("%s", dg_io_error_text(*error));
    dg_io_error_destroy(*error);
    return status == DG_OK;
}

static void print_warning(void *user, const dg_io_error *warning)
{
    (void)user;
    complain("warning: %s", dg_io_error_text(warning));
}

static bool print_new_diagnostics(player *self)
{
    json_t *current = json_object();
    bool stored = current != NULL;
    const char *text;
    for (uint32_t i = 0; stored && (text = dg_snapshot_diagnostic(self->snapshot, i)) != NULL; i++) {
        if (json_object_get(self->diagnostics, text) == NULL && json_object_get(current, text) == NULL)
            complain("warning: %s: %s", self->file, text);
        stored = json_object_set_new_nocheck(current, text, json_null()) == 0;
    }
    json_decref(self->diagnostics);
    self->diagnostics = current;
    return succeeded(self, stored ? DG_OK : DG_ENOMEM);
}

static dg_status evaluate(player *self)
{
    if (self->evaluator == NULL)
        return dg_scene_evaluate(self->scene);
    dg_status status = dg_evaluator_submit(self->evaluator);
    return status == DG_OK ? dg_evaluator_wait(self->evaluator) : status;
}

static bool play_frame(player *self)
{
    uint64_t start = uv_hrtime();
    if (!scene_succeeded(self, evaluate(self)))
        return false;
    self->snapshot = dg_reader_acquire(self->reader);
    tally *total = self->first.frames == 0 ? &self->first : &self->later;
    total->nanoseconds += uv_hrtime() - start;
    if (!scene_succeeded(self, dg_scene_get_stats(self->scene, &self->stats)) || !print_new_diagnostics(self))
        return false;
    total->frames++;
    total->nodes += self->stats.evaluated;
    return self->after_frame == NULL || self->after_frame(self);
}

static bool play_at(player *self, double frame)
{
    return scene_succeeded(self, dg_scene_set_frame(self->scene, frame)) && play_frame(self);
}

static bool play_script(player *self)
{
    bool ok = play_frame(self);
    for (uint32_t i = 0; ok && i < dg_script_step_count(self->script); i++) {
        dg_io_error *error;
        ok = io_succeeded(
                 dg_script_apply(self->script, i, self->scene, &(dg_load_options){.warn = print_warning}, &error),
                 &error) &&
             play_frame(self);
    }
    return ok;
}

static bool play_times(player *self)
{
    float fps;
    bool ok = scene_succeeded(self, dg_item_get_floats(self->scene, (dg_item){0}, "fps", &fps, 1));
    for (uint32_t i = 0; ok && i < self->given->time_count; i++)
        ok = play_at(self, self->given->times[i] * fps);
    return ok;
}

static bool play_frames(player *self)
{
    uint32_t count = self->given->frames;
    if (count == 0)
        count = self->given->dump ? 1 : DEFAULT_FRAMES;
    double first = dg_scene_frame(self->scene);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = play_at(self, first + i);
    return ok;
}

bool review_replay(dg_scene *scene, const char *file)
{
    dg_replay_info info = {.size = sizeof info};
    (void)dg_replay_get_info(scene, &info);
    if (info.frames == 0)
        complain("%s: the recording %s", file, info.is_cut_off ? "is cut off before its first frame" : "has no frames");
    else if (info.is_cut_off)
        complain("warning: %s: the recording is cut off after frame %" PRIu64, file, info.frames);
    return info.frames != 0;
}

/* A frame whose results differ is still worth a look, so only timedemo fails on one. */
static bool play_recording(player *self)
{
    bool has_frame, agrees = true;
    for (uint64_t i = 0; self->given->frames == 0 || i < self->given->frames; i++) {
        if (!call_succeeded(self->scene, dg_replay_next_frame(self->scene, &has_frame)))
            return false;
        if (!has_frame)
            break;
        if (!play_frame(self))
            return false;
        if (agrees && !(agrees = dg_replay_check(self->scene) == DG_OK))
            complain("warning: %s", dg_scene_error(self->scene));
    }
    return review_replay(self->scene, self->file);
}

bool player_play(player *self)
{
    if (self->is_replay)
        return play_recording(self);
    if (self->script != NULL)
        return play_script(self);
    return self->given->time_count > 0 ? play_times(self) : play_frames(self);
}

/* A model's time starts at frame 0. Without --animation it plays its first, if it has any. */
static bool start_animation(player *self, const dg_model *model)
{
    uint32_t index = self->given->animation;
    bool is_chosen = (self->given->present & OPTION_ANIMATION) != 0;
    if (is_chosen && model == NULL) {
        complain("%s: --animation is for glTF models, and this is a scene file", self->file);
        return false;
    }
    if (is_chosen && index >= model->clip_count) {
        complain("%s: there is no animation %u: the model has %u, counted from 0", self->file, index,
                 model->clip_count);
        return false;
    }
    if (model == NULL || model->clip_count == 0)
        return true;
    return scene_succeeded(self, dg_scene_set_frame(self->scene, 0)) &&
           scene_succeeded(self, dg_object_play(self->scene, model->root, model->clips[index], 0, NULL));
}

static bool open_recording(player *self)
{
    self->is_replay = true;
    if (self->given->present & (OPTION_SCRIPT | OPTION_TIMES | OPTION_ANIMATION)) {
        complain("%s: a recording holds its own edits, so it takes no --script, --times or --animation", self->file);
        return false;
    }
    if (self->given->present & MODEL_OPTIONS) {
        complain("%s: a recording takes none of the options that load a glTF model", self->file);
        return false;
    }
    return call_succeeded(self->scene, dg_replay_start(self->scene, self->file));
}

static bool load_file(const player *self, const dg_load_options *how)
{
    dg_io_error *error;
    if (is_blend_file(self->file))
        return load_blend_file(self->scene, self->file, !(self->given->present & OPTION_NO_BAKE), how);
    return io_succeeded(dg_scene_load(self->scene, self->file, how, &error), &error);
}

/* The loads after the first, which has given the warnings. */
static bool load_copies(player *self, dg_load_options how)
{
    dg_model *copy = NULL;
    bool ok = self->model != NULL || self->given->copies == 0;
    if (!ok)
        complain("%s: --copies is for glTF models, and this is a scene file", self->file);
    how.warn = NULL;
    how.share = self->model;
    how.model = &copy;
    for (uint32_t i = 1; ok && i < self->given->copies; i++) {
        ok = load_file(self, &how) && start_animation(self, copy);
        dg_model_destroy(copy);
    }
    return ok;
}

static bool load(player *self)
{
    if (dg_file_is_recording(self->file))
        return open_recording(self);
    dg_io_error *error;
    dg_load_options load_options = {.size = sizeof load_options, .warn = print_warning, .model = &self->model};
    uint32_t present = self->given->present;
    load_options.flags = (present & OPTION_ANY_FOLDER ? DG_LOAD_ANY_FOLDER : 0) |
                         (present & OPTION_DEFER_SKINNING ? DG_LOAD_DEFER_SKINNING : 0) |
                         (present & OPTION_Z_UP ? DG_LOAD_Z_UP : 0);
    load_options.scene_name = self->given->scene_name;
    load_options.scene_number = present & OPTION_SCENE ? self->given->scene + 1 : 0;
    uint64_t start = uv_hrtime();
    if (!load_file(self, &load_options) || !start_animation(self, self->model) || !load_copies(self, load_options))
        return false;
    self->load_nanoseconds = uv_hrtime() - start;
    const char *script = self->given->script;
    return script == NULL || io_succeeded(dg_script_load(script, &self->script, &error), &error);
}

bool player_check_options(const options *given)
{
    uint32_t clocks = given->present & (OPTION_SCRIPT | OPTION_FRAMES | OPTION_TIMES);
    if ((clocks & (clocks - 1)) != 0)
        complain("give only one of --script, --frames and --times");
    return (clocks & (clocks - 1)) == 0;
}

bool player_open(player *self, const options *given)
{
    *self = (player){.given = given, .file = given->arguments[0], .stats = {.size = sizeof self->stats}};
    if (!succeeded(self, create_capped_scene(given, &self->cap, &self->scene)) || !load(self))
        return false;
    if (self->given->threaded && !scene_succeeded(self, dg_evaluator_start(self->scene, NULL, &self->evaluator)))
        return false;
    dg_reader_options reading = {.size = sizeof reading};
    if (self->given->present & OPTION_ATTRIBUTES)
        reading.mesh_data = DG_MESH_ATTRIBUTES | DG_MESH_EDGES | DG_MESH_TANGENTS;
    return scene_succeeded(self, dg_reader_create_with(self->scene, &reading, &self->reader));
}

void player_close(player *self)
{
    json_decref(self->diagnostics);
    dg_script_destroy(self->script);
    dg_model_destroy(self->model);
    dg_reader_destroy(self->reader);
    dg_scene_destroy(self->scene);
}
