/* The public calls that save. */
#include "io/replace.h"
#include "io/scene_file/saver.h"

#include <depsgraph/save.h>

#include <stdlib.h>

static dg_status take_options(dg__io *io, bool has_destination, const dg_save_options *options, uint32_t *flags)
{
    dg_save_options given;
    dg_status status = dg__read_sized(&given, sizeof given, options, DG__FIRST_SIZE(dg_save_options, flags));
    if (status != DG_OK)
        return DG__IO_FAIL(io, status, NULL, "the options have a wrong size, or fields that this release lacks");
    if (given.flags & ~(uint32_t)DG_SAVE_WITHOUT_IDS)
        return DG__IO_FAIL(io, DG_EUNSUPPORTED, NULL, "the options have flags that this release lacks");
    if (io->scene == NULL || !has_destination)
        return DG__IO_FAIL(io, DG_EINVAL, NULL, "the scene, or where to save it, is NULL");
    *flags = given.flags;
    return DG_OK;
}

static dg_status write_scene(dg__io *io, uint32_t flags, dg_text_function write, void *user)
{
    dg__saver self = {.io = io, .scene = io->scene, .flags = flags, .out = {.write = write, .user = user}};
    dg_status status = dg__save_number_items(&self);
    if (status == DG_OK)
        status = dg__save_scene(&self);
    /* A visit can fail by itself, in spelling a path. */
    if (status == DG_ENOMEM && self.out.status == DG_OK)
        status = DG__IO_NO_MEMORY(io);
    if (status == DG_OK)
        status = dg__print_finish(&self.out);
    if (self.out.status != DG_OK)
        status = DG__IO_FAIL(io, self.out.status, NULL, "cannot write: %s", dg_status_string(self.out.status));
    dg_scene_destroy(self.plain);
    free(self.object_positions);
    free(self.item_positions);
    return status;
}

dg_status dg_scene_write(dg_scene *scene, dg_text_function write, void *user, const dg_save_options *options,
                         dg_io_error **error)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__io io = dg__io_start(scene, NULL, error);
    uint32_t flags;
    DG__TRY(take_options(&io, write != NULL, options, &flags));
    return write_scene(&io, flags, write, user);
}

dg_status dg_scene_save(dg_scene *scene, const char *path, const dg_save_options *options, dg_io_error **error)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__io io = dg__io_start(scene, path, error);
    dg__replacement file;
    uint32_t flags;
    DG__TRY(take_options(&io, path != NULL, options, &flags));
    dg_status status = dg__replacement_start(&io, &file, path);
    if (status == DG_OK)
        status = write_scene(&io, flags, dg__replacement_write, &file);
    return dg__replacement_end(&io, &file, status);
}
