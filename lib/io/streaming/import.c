/* An import's states, and its thread, which reads the file into a private scene and makes a plan of that. */
#include "io/gltf/gltf.h"
#include "io/streaming/import_planner.h"

#include <stdlib.h>
#include <uv.h>

struct dg_import {
    dg_scene *scene;
    dg_import_options options; /* its strings are the caller's: use the copies below */
    char *name, *prefix, *folder, *scene_name;
    const void *bytes; /* NULL to read the file `name` */
    size_t size;
    float fps;
    uint32_t state;
    uv_thread_t thread;
    uv_sem_t commands_are_played; /* signals that the thread may free the command buffer */
    atomic_bool is_cancelled, is_read;

    /* These are the thread's until `is_read`. */
    dg__plan plan;
    dg_io_error *failure;
};

static void keep_warning(void *user, const dg_io_error *warning)
{
    dg__planner *self = user;
    dg_io_error_info info = {.size = sizeof info};
    (void)dg_io_error_get_info(warning, &info);
    dg__op op = {.kind = DG__OP_WARN, .count = (uint32_t)-info.status};
    self->lost_warning |= dg__planner_emit(self, true, op, DG__TEXTS(info.place, info.cause), 0) != DG_OK;
}

static dg_status load(dg_import *import, dg__io *io)
{
    float fps;
    dg_status status =
        import->options.prepare != NULL ? import->options.prepare(import->options.user, io->scene) : DG_OK;
    if (status != DG_OK)
        return DG__IO_FAIL(io, status, NULL, "the application could not prepare for it: %s",
                           dg_scene_error(io->scene)[0] != '\0' ? dg_scene_error(io->scene) : dg_status_string(status));
    /* With the live scene's rate set first, a different one after the load must come from the file. */
    DG__TRY(dg__io_check(io, NULL, dg_item_set_float(io->scene, (dg_item){0}, "fps", import->fps)));
    DG__TRY(import->bytes != NULL
                ? dg_scene_load_memory(io->scene, import->bytes, import->size, import->name, &io->options, io->error)
                : dg_scene_load(io->scene, import->name, &io->options, io->error));
    DG__TRY(dg__io_check(io, NULL, dg_item_get_floats(io->scene, (dg_item){0}, "fps", &fps, 1)));
    if (fps == import->fps)
        return DG_OK;
    return dg__io_warn(io, DG_EUNSUPPORTED, DG__AT_KEY(NULL, "fps"), "the scene stays at %g frames a second, not %g",
                       (double)import->fps, (double)fps);
}

static dg_status make_plan(dg_import *import, dg__io *io, dg__planner *self)
{
    DG__TRY(load(import, io));
    dg_status status = self->lost_warning ? DG_ENOMEM : dg__planner_walk(self);
    if (status == DG_OK && !import->is_cancelled)
        status = dg__planner_order(self);
    if (status == DG_EBUSY && import->is_cancelled)
        return DG_OK;
    return status == DG_ENOMEM ? DG__IO_NO_MEMORY(io) : dg__io_check(io, NULL, status);
}

static void read_on_thread(void *user)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg_import *import = user;
    dg__planner self = {.plan = &import->plan, .prefix = import->prefix, .is_cancelled = &import->is_cancelled};
    dg_scene_options options = {.size = sizeof options, .workers = 1, .geometry_limit = import->options.geometry_limit};
    dg__io io = dg__io_start(NULL, import->name, &import->failure);
    io.options = (dg_load_options){.size = sizeof io.options,
                                   .warn = import->options.warn != NULL ? keep_warning : NULL,
                                   .user = &self,
                                   .flags = import->options.flags,
                                   .folder = import->folder,
                                   .model = &import->plan.model,
                                   .scene_name = import->scene_name,
                                   .scene_number = import->options.scene_number};
    dg_status status = dg_scene_create(&options, &io.scene);
    self.scene = io.scene;
    if (status != DG_OK)
        dg__io_set_error(&io, status, NULL, "no private scene can be made: %s", dg_status_string(status));
    else
        (void)make_plan(import, &io, &self);
    if (import->plan.model != NULL)
        dg__gltf_record_of(import->plan.model)->scene = import->scene;
    dg__planner_free(&self);
    dg_scene_destroy(io.scene);
    import->is_read = true;
    /*
     * The command buffer's blocks are mixed in with the private scene's freed memory, so freeing them can return all of
     * that to the system at once. That is slow, so it happens on this thread.
     */
    uv_sem_wait(&import->commands_are_played);
    dg__command_buffer_free(&import->plan.commands);
}

static void free_import(dg_import *import)
{
    free(import->plan.removals);
    free(import->plan.copies);
    dg_model_destroy(import->plan.model);
    dg_io_error_destroy(import->failure);
    free(import->name);
    free(import->prefix);
    free(import->folder);
    free(import->scene_name);
    free(import);
}

static dg_status take_options(dg__io *io, dg_import_options *taken, const dg_import_options *options)
{
    dg_item_info info = {.size = sizeof info};
    dg_status status = dg__read_sized(taken, sizeof *taken, options, DG__FIRST_SIZE(dg_import_options, geometry_limit));
    if (status != DG_OK)
        return DG__IO_FAIL(io, status, NULL, "the options have a wrong size, or fields that this release lacks");
    if (taken->parent.index != 0 && !dg_object_is_live(io->scene, taken->parent))
        return DG__IO_FAIL(io, DG_ESTALE, NULL, "the parent is not in the scene");
    if (taken->collection.index == 0)
        return DG_OK;
    if (dg_item_get_info(io->scene, dg_collection_item(taken->collection), &info) != DG_OK)
        return DG__IO_FAIL(io, DG_ESTALE, NULL, "the collection is not in the scene");
    return strcmp(info.list, "collections") == 0
               ? DG_OK
               : DG__IO_FAIL(io, DG_EINVAL, NULL, "what was given as the collection is in \"%s\"", info.list);
}

static dg_status set_up(dg_import *self, dg__io *io, const void *source, const dg_import_options *options)
{
    const dg_import_options *taken = &self->options;
    DG__TRY(dg__io_take_options(io, source, NULL));
    DG__TRY(take_options(io, &self->options, options));
    DG__TRY(dg__io_take_options(io, source, &(dg_load_options){.size = sizeof io->options, .flags = taken->flags}));
    DG__TRY(dg__io_check(io, NULL, dg_item_get_floats(io->scene, (dg_item){0}, "fps", &self->fps, 1)));
    self->scene = io->scene;
    self->state = DG_IMPORT_READING;
    self->plan.parent = taken->parent;
    self->plan.collection = taken->collection;
    self->prefix = strdup(taken->prefix != NULL ? taken->prefix : "");
    self->name = strdup(io->file);
    if (self->name == NULL || self->prefix == NULL ||
        (taken->folder != NULL && (self->folder = strdup(taken->folder)) == NULL) ||
        (taken->scene_name != NULL && (self->scene_name = strdup(taken->scene_name)) == NULL))
        return DG__IO_NO_MEMORY(io);
    int fault = uv_sem_init(&self->commands_are_played, 0);
    if (fault == 0 && (fault = uv_thread_create(&self->thread, read_on_thread, self)) != 0)
        uv_sem_destroy(&self->commands_are_played);
    return fault == 0 ? DG_OK : DG__IO_FAIL(io, DG_ESYSTEM, NULL, "no thread can be started: %s", uv_strerror(fault));
}

/* `source` is the path, or else `bytes`. */
static dg_status start(dg__io io, const void *source, const void *bytes, size_t size, const dg_import_options *options,
                       dg_import **import)
{
    if (import == NULL)
        return DG__IO_FAIL(&io, DG_EINVAL, NULL, "the place for the import is NULL");
    *import = NULL;
    dg_import *self = calloc(1, sizeof *self);
    if (self == NULL)
        return DG__IO_NO_MEMORY(&io);
    self->bytes = bytes;
    self->size = size;
    dg_status status = set_up(self, &io, source, options);
    if (status == DG_OK)
        *import = self;
    else
        free_import(self);
    return status;
}

dg_status dg_import_start(dg_scene *scene, const char *path, const dg_import_options *options, dg_import **import,
                          dg_io_error **error)
{
    return start(dg__io_start(scene, path, error), path, NULL, 0, options, import);
}

dg_status dg_import_start_memory(dg_scene *scene, const void *bytes, size_t size, const char *name,
                                 const dg_import_options *options, dg_import **import, dg_io_error **error)
{
    return start(dg__io_start(scene, name, error), bytes, bytes, size, options, import);
}

/* `state` is ADDED or REMOVING. Either way no more commands will be played. */
static void move_on(dg_import *import, uint32_t state)
{
    if (import->state < DG_IMPORT_ADDED)
        uv_sem_post(&import->commands_are_played);
    import->state = state;
}

static void add_slice(dg_import *import, dg__slice *slice)
{
    dg__io io = dg__io_start(import->scene, import->name, &import->failure);
    io.options = (dg_load_options){.warn = import->options.warn, .user = import->options.user};
    if (dg__plan_add(&import->plan, &io, slice) != DG_OK)
        move_on(import, DG_IMPORT_REMOVING);
    else if (import->plan.commands.next == NULL)
        move_on(import, DG_IMPORT_ADDED);
    import->plan.added_work += slice->spent;
}

/* Gives the caller a copy. */
static dg_status tell_failure(dg__io *io, const dg_io_error *failure)
{
    dg_io_error_info info = {.size = sizeof info};
    if (dg_io_error_get_info(failure, &info) != DG_OK)
        return DG_OK;
    io->line = info.line;
    io->column = info.column;
    return DG__IO_FAIL(io, info.status, DG__AT_KEY(NULL, info.place), "%s", info.cause);
}

dg_status dg_import_step(dg_import *import, uint32_t work, dg_io_error **error)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__io io = dg__io_start(NULL, import != NULL ? import->name : NULL, error);
    dg__slice slice = {.limit = work};
    if (import == NULL)
        return DG__IO_FAIL(&io, DG_EINVAL, NULL, "the import is NULL");
    if (!import->is_read)
        return DG_OK;
    io.scene = import->scene;
    if (import->state == DG_IMPORT_READING && import->failure != NULL)
        move_on(import, DG_IMPORT_REMOVING);
    else if (import->state == DG_IMPORT_READING)
        import->state = DG_IMPORT_ADDING;
    if (import->state == DG_IMPORT_ADDING && work != 0) {
        add_slice(import, &slice);
    } else if (import->state == DG_IMPORT_REMOVING) {
        DG__TRY(dg__plan_remove(&import->plan, &io, &slice));
        if (import->plan.held == 0)
            import->state = DG_IMPORT_REMOVED;
    }
    return import->state == DG_IMPORT_REMOVED ? tell_failure(&io, import->failure) : DG_OK;
}

dg_status dg_import_get_progress(const dg_import *import, dg_import_progress *progress)
{
    if (import == NULL)
        return DG_EINVAL;
    const dg__plan *plan = &import->plan;
    dg_import_progress found = {.state = import->state};
    if (import->state == DG_IMPORT_ADDING || import->state == DG_IMPORT_ADDED) {
        found.total = plan->adding_work;
        found.done = plan->added_work;
    } else if (import->state != DG_IMPORT_READING && import->is_read) {
        found.total = plan->removing_work;
        found.done = import->state == DG_IMPORT_REMOVED ? found.total : plan->removed_work;
    }
    return dg__write_sized(progress, &found, sizeof found, DG__FIRST_SIZE(dg_import_progress, total));
}

const dg_model *dg_import_model(const dg_import *import)
{
    return import != NULL && import->state == DG_IMPORT_ADDED ? import->plan.model : NULL;
}

void dg_import_unload(dg_import *import)
{
    if (import == NULL || import->state == DG_IMPORT_REMOVED)
        return;
    import->is_cancelled = true;
    move_on(import, DG_IMPORT_REMOVING);
}

void dg_import_destroy(dg_import *import)
{
    if (import == NULL)
        return;
    dg_import_unload(import);
    (void)uv_thread_join(&import->thread);
    uv_sem_destroy(&import->commands_are_played);
    free_import(import);
}
