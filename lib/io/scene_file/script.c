#include "io/file.h"
#include "io/scene_file/edit.h"

#include <stdlib.h>

struct dg_script {
    dg__json *steps;
    char file[];
};

/* Calls `visit` for each edit of a step, with their numbers set for errors. */
static dg_status each_edit(dg__io *io, const dg__json *step, dg_status (*visit)(dg__io *, const dg__json *))
{
    for (io->edit = 1; io->edit <= dg__json_length(step); io->edit++)
        DG__TRY(visit(io, dg__json_at(step, io->edit - 1)));
    io->edit = 0;
    return DG_OK;
}

static dg_status check_steps(dg__io *io, const dg__json *steps)
{
    if (dg__json_get(steps, "depsgraph") != NULL)
        return DG__IO_FAIL(io, DG_EINVAL, NULL, "this is a scene file, not a script");
    DG__TRY(dg__io_expect(io, NULL, steps, DG__JSON_IS(steps, ARRAY), "a script, which is an array of steps"));
    for (io->step = 1; io->step <= dg__json_length(steps); io->step++) {
        const dg__json *step = dg__json_at(steps, io->step - 1);
        DG__TRY(dg__io_expect(io, NULL, step, DG__JSON_IS(step, ARRAY), "a step, which is an array of edits"));
        DG__TRY(each_edit(io, step, dg__io_check_edit));
    }
    io->step = 0;
    return DG_OK;
}

static dg_status make_script(dg__io *io, const char *bytes, size_t size, dg_script **script)
{
    size_t name_size = strlen(io->file) + 1;
    dg_script *made = malloc(sizeof *made + name_size);
    if (made == NULL)
        return DG__IO_NO_MEMORY(io);
    memcpy(made->file, io->file, name_size);
    dg_status status = dg__io_parse(io, bytes, size, &made->steps);
    if (status == DG_OK)
        status = check_steps(io, made->steps);
    if (status == DG_OK)
        *script = made;
    else
        dg_script_destroy(made);
    return status;
}

dg_status dg_script_load(const char *path, dg_script **script, dg_io_error **error)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__io io = dg__io_start(NULL, path, error);
    if (path == NULL || script == NULL)
        return DG__IO_FAIL(&io, DG_EINVAL, NULL, "the path or the script is NULL");
    char *bytes;
    size_t size;
    DG__TRY(dg__io_read_file(&io, path, &bytes, &size));
    dg_status status = make_script(&io, bytes, size, script);
    free(bytes);
    return status;
}

dg_status dg_script_load_memory(const void *bytes, size_t size, const char *name, dg_script **script,
                                dg_io_error **error)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__io io = dg__io_start(NULL, name, error);
    if (bytes == NULL || script == NULL)
        return DG__IO_FAIL(&io, DG_EINVAL, NULL, "the bytes or the script is NULL");
    return make_script(&io, bytes, size, script);
}

uint32_t dg_script_step_count(const dg_script *script)
{
    return script != NULL ? (uint32_t)dg__json_length(script->steps) : 0;
}

dg_status dg_script_apply(const dg_script *script, uint32_t index, dg_scene *scene, const dg_load_options *options,
                          dg_io_error **error)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__io io = dg__io_start(scene, script != NULL ? script->file : NULL, error);
    if (script == NULL || scene == NULL)
        return DG__IO_FAIL(&io, DG_EINVAL, NULL, "the script or the scene is NULL");
    DG__TRY(dg__io_take_options(&io, script, options));
    if (index >= dg_script_step_count(script))
        return DG__IO_FAIL(&io, DG_ERANGE, NULL, "no step has the index %u: there are %u", index,
                           dg_script_step_count(script));
    io.step = index + 1;
    DG__TRY(dg__io_check(&io, NULL, dg_scene_begin(scene)));
    return dg__io_end_group(&io, each_edit(&io, dg__json_at(script->steps, index), dg__io_apply_edit));
}

void dg_script_destroy(dg_script *script)
{
    if (script == NULL)
        return;
    free(script->steps);
    free(script);
}
