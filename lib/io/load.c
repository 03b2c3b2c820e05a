/* Chooses a file's format, and loads it as one group of edits. */
#include "io/edit.h"
#include "io/entry.h"
#include "io/file.h"

#include <stdlib.h>

/* `root` is the parsed text of a .gltf file, or NULL if `bytes` are a GLB. */
static dg_status load_gltf(dg__io *io, const char *bytes, size_t size, const json_t *root)
{
    (void)bytes, (void)size, (void)root;
    return DG__IO_FAIL(io, DG_EUNSUPPORTED, NULL, "glTF is not supported");
}

static dg_status load_scene_file(dg__io *io, const json_t *root)
{
    if (!json_is_object(root))
        return DG__IO_FAIL(io, DG_EINVAL, NULL, "expected a scene, which is an object, not an array; is it a script?");
    const json_t *given = json_object_get(root, "depsgraph"), *frame = json_object_get(root, "frame");
    if (given == NULL)
        return DG__IO_FAIL(io, DG_EINVAL, NULL, "neither a scene file (\"depsgraph\": 1) nor glTF (\"asset\")");
    double version;
    DG__TRY(dg__io_double(io, DG__AT_KEY(NULL, "depsgraph"), given, &version));
    if (version != 1)
        return DG__IO_FAIL(io, DG_EUNSUPPORTED, DG__AT_KEY(NULL, "depsgraph"),
                           "this release reads version 1, not %.15g", version);
    if (frame != NULL)
        DG__TRY(dg__io_set_frame(io, frame));
    return dg__io_fill_scene(io, root);
}

static dg_status load_by_content(dg__io *io, const char *bytes, size_t size)
{
    if (dg__io_starts_with(bytes, size, "glTF"))
        return load_gltf(io, bytes, size, NULL);
    json_t *root;
    DG__TRY(dg__io_parse(io, bytes, size, &root));
    bool is_gltf = json_object_get(root, "asset") != NULL && json_object_get(root, "depsgraph") == NULL;
    dg_status status = is_gltf ? load_gltf(io, bytes, size, root) : load_scene_file(io, root);
    json_decref(root);
    return status;
}

static dg_status load(dg__io *io, const char *bytes, size_t size, const dg_load_options *options)
{
    dg_status status = dg__read_sized(&io->options, sizeof io->options, options, DG__FIRST_SIZE(dg_load_options, user));
    if (status != DG_OK)
        return DG__IO_FAIL(io, status, NULL, "the options have a wrong size, or fields that this release lacks");
    DG__TRY(dg__io_check(io, NULL, dg_scene_begin(io->scene)));
    return dg__io_end_group(io, load_by_content(io, bytes, size));
}

dg_status dg_scene_load(dg_scene *scene, const char *path, const dg_load_options *options, dg_io_error **error)
{
    dg__io io = dg__io_start(scene, path, error);
    if (scene == NULL || path == NULL)
        return DG__IO_FAIL(&io, DG_EINVAL, NULL, "the scene or the path is NULL");
    char *bytes;
    size_t size;
    DG__TRY(dg__io_read_file(&io, NULL, path, &bytes, &size));
    dg_status status = load(&io, bytes, size, options);
    free(bytes);
    return status;
}

dg_status dg_scene_load_memory(dg_scene *scene, const void *bytes, size_t size, const char *name,
                               const dg_load_options *options, dg_io_error **error)
{
    dg__io io = dg__io_start(scene, name, error);
    if (scene == NULL || bytes == NULL)
        return DG__IO_FAIL(&io, DG_EINVAL, NULL, "the scene or the bytes are NULL");
    return load(&io, bytes, size, options);
}
