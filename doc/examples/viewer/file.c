#include "file.h"

#include <string.h>

static void print_warning(void *user, const dg_io_error *warning)
{
    (void)user;
    dg_io_error_info info = {.size = sizeof info};
    (void)dg_io_error_get_info(warning, &info);
    /* The renderer names the images that it cannot use, whatever kind of file they come from. */
    if (strncmp(info.place, "images[", strlen("images[")) != 0 || strstr(info.place, "].uri") == NULL)
        complain("warning: %s", dg_io_error_text(warning));
}

static bool io_succeeded(dg_status status, dg_io_error **error)
{
    if (status != DG_OK)
        complain("%s", dg_io_error_text(*error));
    dg_io_error_destroy(*error);
    return status == DG_OK;
}

static dg_status start_model(dg_scene *scene, const dg_model *model, uint32_t animation)
{
    TRY(dg_scene_set_frame(scene, 0));
    if (model->clip_count == 0)
        return DG_OK;
    return dg_object_play(scene, model->root, model->clips[animation], DG_PLAY_LOOP, NULL);
}

static dg_status start(playing_file *self, dg_scene *scene, const dg_model *model, uint32_t animation)
{
    if (model != NULL)
        TRY(start_model(scene, model, animation));
    self->first_frame = dg_scene_frame(scene);
    return dg_item_get_floats(scene, (dg_item){0}, "fps", &self->fps, 1);
}

static bool open_recording(playing_file *self, dg_scene *scene, const options *given)
{
    if (given->script != NULL || given->animation != 0)
        return complain("%s: a recording holds its own edits, so it takes no --script or --animation", given->file);
    self->is_recording = true;
    if (dg_replay_start(scene, given->file) != DG_OK)
        return complain("%s", dg_scene_error(scene));
    return file_advance(self, scene, 0);
}

bool file_open(playing_file *self, dg_scene *scene, const options *given)
{
    if (dg_file_is_recording(given->file))
        return open_recording(self, scene, given);
    dg_io_error *error;
    dg_model *model;
    dg_load_options load = {.size = sizeof load, .warn = print_warning, .model = &model};
    load.flags = DG_LOAD_Z_UP | (given->cpu_skinning ? 0 : DG_LOAD_DEFER_SKINNING);
    if (!io_succeeded(dg_scene_load(scene, given->file, &load, &error), &error))
        return false;
    uint32_t clips = model != NULL ? model->clip_count : 0;
    bool ok = given->animation == 0 || given->animation < clips ||
              complain("%s: there is no animation %u: it has %u, counted from 0", given->file, given->animation, clips);
    if (ok && start(self, scene, model, given->animation) != DG_OK)
        ok = complain("%s: %s", given->file, dg_scene_error(scene));
    dg_model_destroy(model);
    return ok && (given->script == NULL || io_succeeded(dg_script_load(given->script, &self->script, &error), &error));
}

bool file_advance(playing_file *self, dg_scene *scene, double seconds)
{
    bool has_frame;
    dg_io_error *error;
    dg_status status = self->is_recording ? dg_replay_next_frame(scene, &has_frame)
                                          : dg_scene_set_frame(scene, dg_scene_frame(scene) + seconds * self->fps);
    if (status != DG_OK)
        return complain("%s", dg_scene_error(scene));
    if (self->step == dg_script_step_count(self->script))
        return true;
    dg_load_options load = {.size = sizeof load, .warn = print_warning};
    return io_succeeded(dg_script_apply(self->script, self->step++, scene, &load, &error), &error);
}

void file_close(playing_file *self)
{
    dg_script_destroy(self->script);
}
