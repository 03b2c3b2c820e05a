/* Chooses a file's format, and loads it as one group of edits. */
#include "io/file.h"
#include "io/gltf/gltf.h"
#include "io/scene_file/edit.h"
#include "io/scene_file/entry.h"

#include <stdlib.h>

static dg_status check_model_options(dg__io *io)
{
    const dg_load_options *options = &io->options;
    if (options->share != NULL || options->scene_name != NULL || options->scene_number != 0)
        return DG__IO_FAIL(io, DG_EINVAL, NULL, "%s is for glTF models, and this is a scene file",
                           options->share != NULL ? "sharing" : "picking a scene");
    if (options->flags & DG_LOAD_DEFER_SKINNING)
        DG__TRY(dg__io_warn(io, DG_EUNSUPPORTED, NULL, "deferring skinning is for glTF models, and is ignored"));
    if (options->flags & DG_LOAD_Z_UP)
        DG__TRY(dg__io_warn(io, DG_EUNSUPPORTED, NULL, "turning to Z-up is for glTF models, and is ignored"));
    return DG_OK;
}

static dg_status load_scene_file(dg__io *io, const dg__json *root)
{
    if (!DG__JSON_IS(root, OBJECT))
        return DG__IO_FAIL(io, DG_EINVAL, NULL, "expected a scene, which is an object, not an array; is it a script?");
    const dg__json *given = dg__json_get(root, "depsgraph");
    if (given == NULL)
        return DG__IO_FAIL(io, DG_EINVAL, NULL, "neither a scene file (\"depsgraph\": 1) nor glTF (\"asset\")");
    double version;
    DG__TRY(dg__io_double(io, DG__AT_KEY(NULL, "depsgraph"), given, &version));
    if (version != 1)
        return DG__IO_FAIL(io, DG_EUNSUPPORTED, DG__AT_KEY(NULL, "depsgraph"),
                           "this release reads version 1, not %.15g", version);
    DG__TRY(check_model_options(io));
    DG__TRY(dg__io_set_frame(io, root));
    return dg__io_fill_scene(io, root);
}

/*
 * `*owned` is the memory of `file`, which is freed early for a scene file to lower the peak. It and `path` are NULL for
 * bytes that the caller owns.
 */
static dg_status load_by_content(dg__io *io, const char *path, dg__gltf_bytes file, char **owned)
{
    dg__gltf_bytes text = file, binary = {0};
    bool is_glb = dg__io_starts_with(file.data, file.size, "glTF");
    dg__json *root;
    if (is_glb)
        DG__TRY(dg__glb_split(io, file, &text, &binary));
    DG__TRY(dg__io_parse(io, text.data, text.size, &root));
    bool is_gltf = is_glb || (dg__json_get(root, "asset") != NULL && dg__json_get(root, "depsgraph") == NULL);
    if (!is_gltf) {
        free(*owned);
        *owned = NULL;
    }
    dg_status status = is_gltf ? dg__gltf_load(io, path, file, root, binary) : load_scene_file(io, root);
    free(root);
    return status;
}

dg_status dg__io_take_options(dg__io *io, const void *source, const dg_load_options *options)
{
    dg_status status =
        dg__read_sized(&io->options, sizeof io->options, options, DG__FIRST_SIZE(dg_load_options, model));
    if (status != DG_OK)
        return DG__IO_FAIL(io, status, NULL, "the options have a wrong size, or fields that this release lacks");
    if (io->options.model != NULL)
        *io->options.model = NULL;
    if (io->options.flags & ~(uint32_t)(DG_LOAD_ANY_FOLDER | DG_LOAD_DEFER_SKINNING | DG_LOAD_Z_UP))
        return DG__IO_FAIL(io, DG_EUNSUPPORTED, NULL, "the options have flags that this release lacks");
    if (io->scene == NULL || source == NULL)
        return DG__IO_FAIL(io, DG_EINVAL, NULL, "the scene, or what to load, is NULL");
    return DG_OK;
}

static dg_status load(dg__io *io, const char *path, const char *bytes, size_t size, char **owned)
{
    DG__TRY(dg__io_check(io, NULL, dg_scene_begin(io->scene)));
    return dg__io_end_group(io, load_by_content(io, path, (dg__gltf_bytes){bytes, size}, owned));
}

dg_status dg_scene_load(dg_scene *scene, const char *path, const dg_load_options *options, dg_io_error **error)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__io io = dg__io_start(scene, path, error);
    char *bytes;
    size_t size;
    DG__TRY(dg__io_take_options(&io, path, options));
    DG__TRY(dg__io_read_file(&io, path, &bytes, &size));
    dg_status status = load(&io, path, bytes, size, &bytes);
    free(bytes);
    return status;
}

dg_status dg_scene_load_memory(dg_scene *scene, const void *bytes, size_t size, const char *name,
                               const dg_load_options *options, dg_io_error **error)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__io io = dg__io_start(scene, name, error);
    DG__TRY(dg__io_take_options(&io, bytes, options));
    return load(&io, NULL, bytes, size, &(char *){NULL});
}
