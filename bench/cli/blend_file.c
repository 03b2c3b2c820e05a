#include "blend_file.h"

#include "child.h"
#include "player.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef DG_DATA_FOLDER
#define DG_DATA_FOLDER "/usr/local/share/libdepsgraph"
#endif
#define EXPORTER "export_depsgraph.py"
#define VERSION_CHECK "check_version.py"
#define SCENE "scene.json"

static const char *after(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

bool is_blend_file(const char *file)
{
    /* A look into a pipe would take its first bytes from the loader. */
    struct stat status;
    FILE *stream = stat(file, &status) == 0 && S_ISREG(status.st_mode) ? fopen(file, "rb") : NULL;
    if (stream == NULL)
        return false;
    char start[8] = {0};
    bool is_whole = fread(start, sizeof start - 1, 1, stream) == 1;
    (void)fclose(stream);
    const char *gzip = "\x1f\x8b", *zstd = "\x28\xb5\x2f\xfd";
    return is_whole && (after(start, "BLENDER") != NULL || after(start, gzip) != NULL || after(start, zstd) != NULL);
}

static bool holds_exporter(const char *folder)
{
    char path[CHILD_PATH_SIZE];
    return join_path(path, folder, EXPORTER) && access(path, R_OK) == 0;
}

/* In the build tree, in an installation that may have been moved, or where it was configured to be. */
static bool find_exporter_folder(char folder[CHILD_PATH_SIZE])
{
    static const char *const near_program[] = {"blender-exporter", "../share/libdepsgraph"};
    char own[CHILD_PATH_SIZE];
    char *slash = uv_exepath(own, &(size_t){sizeof own}) == 0 ? strrchr(own, '/') : NULL;
    if (slash != NULL)
        *slash = '\0';
    for (size_t i = 0; slash != NULL && i < sizeof near_program / sizeof *near_program; i++)
        if (join_path(folder, own, near_program[i]) && holds_exporter(folder))
            return true;
    (void)snprintf(folder, CHILD_PATH_SIZE, "%s", DG_DATA_FOLDER);
    return holds_exporter(folder);
}

/* After a failure: if the file is newer than Blender, says that and returns true. Blender's own words would mislead. */
static bool blame_version(const child *blender, const char *file)
{
    FILE *stream = child_read(blender, "stderr");
    if (stream == NULL)
        return false;
    char *line = NULL;
    const char *cause = NULL;
    for (size_t capacity = 0; cause == NULL && getline(&line, &capacity, stream) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        cause = after(line, "check_version: ");
    }
    bool is_newer = cause != NULL;
    if (is_newer)
        complain("%s: Blender could not export it: %s. Set DEPSGRAPH_BLENDER to a newer one", file, cause);
    free(line);
    (void)fclose(stream);
    return is_newer;
}

/* Passes on the exporter's lines and Blender's warnings, or after a failure all that either said. */
static void relay(const child *blender, const char *name, const char *file, bool has_failed)
{
    FILE *stream = child_read(blender, name);
    if (stream == NULL)
        return;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stream) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        const char *own = after(line, "export_depsgraph: "), *warning = own != NULL ? own : after(line, "Warning: ");
        if (has_failed && line[0] != '\0')
            complain("%s: Blender says: %s", file, line);
        else if (warning != NULL)
            complain("warning: %s: %s", file, warning);
    }
    free(line);
    (void)fclose(stream);
}

static bool start_blender(child *blender, const char *file, const char *whole_path, bool bakes)
{
    char folder[CHILD_PATH_SIZE], exporter[CHILD_PATH_SIZE], check[CHILD_PATH_SIZE], scene[CHILD_PATH_SIZE];
    if (!find_exporter_folder(folder) || !join_path(exporter, folder, EXPORTER) ||
        !join_path(check, folder, VERSION_CHECK)) {
        complain("%s: the exporter for .blend files is not installed: there is no %s/" EXPORTER, file, folder);
        return false;
    }
    const char *program = getenv("DEPSGRAPH_BLENDER");
    if (program == NULL || program[0] == '\0')
        program = "blender";
    /* Blender obeys its arguments in order: scripts must be off, and the version read, before it opens the file. */
    const char *words[] = {program,
                           "--background",
                           "--factory-startup",
                           "--disable-autoexec",
                           "-noaudio",
                           "--python",
                           check,
                           whole_path,
                           "--python",
                           exporter,
                           "--",
                           bakes ? scene : "--no-bake",
                           bakes ? NULL : scene,
                           NULL};
    int error = join_path(scene, blender->folder, SCENE) ? child_run(blender, words) : UV_ENAMETOOLONG;
    if (error != 0)
        complain("%s: a .blend file needs Blender, and '%s' cannot be run: %s. Install Blender 3.4 or later (Debian: "
                 "apt install blender), or set DEPSGRAPH_BLENDER to its program",
                 file, program, uv_strerror(error));
    return error == 0;
}

static bool run_exporter(child *blender, const char *file, bool bakes)
{
    /* Blender would take a name that starts with a dash for an option. */
    uv_fs_t whole;
    int error = uv_fs_realpath(&blender->loop, &whole, file, NULL);
    if (error != 0)
        complain("%s: %s", file, uv_strerror(error));
    bool has_run = error == 0 && start_blender(blender, file, whole.ptr, bakes);
    uv_fs_req_cleanup(&whole);
    if (!has_run || blender->interrupted != 0)
        return false;
    bool has_failed = blender->exit_status != 0 || blender->ended_by != 0;
    if (has_failed && blame_version(blender, file))
        return false;
    relay(blender, "stdout", file, has_failed);
    relay(blender, "stderr", file, has_failed);
    if (blender->ended_by != 0)
        complain("%s: Blender could not export it, and was ended by signal %d", file, blender->ended_by);
    else if (has_failed)
        complain("%s: Blender could not export it, and exited with %" PRId64, file, blender->exit_status);
    return !has_failed;
}

/* JSON holds no zero byte, so this reads it all. Free `*text` either way. */
static ssize_t read_scene(const child *blender, const char *file, char **text)
{
    FILE *stream = child_read(blender, SCENE);
    ssize_t size = stream != NULL ? getdelim(text, &(size_t){0}, '\0', stream) : -1;
    if (size < 0)
        complain("%s: cannot read what Blender exported: %s", file, strerror(errno));
    if (stream != NULL)
        (void)fclose(stream);
    return size;
}

bool load_blend_file(dg_scene *scene, const char *file, bool bakes, const dg_load_options *how)
{
    child blender;
    char *text = NULL;
    int code = child_open(&blender);
    if (code != 0)
        complain("%s: cannot make a temporary folder: %s", file, uv_strerror(code));
    ssize_t size = code == 0 && run_exporter(&blender, file, bakes) ? read_scene(&blender, file, &text) : -1;
    child_close(&blender);
    dg_io_error *error;
    bool ok = size >= 0 && io_succeeded(dg_scene_load_memory(scene, text, (size_t)size, file, how, &error), &error);
    free(text);
    return ok;
}
