#include "child.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has it in no header */

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

bool join_path(char path[CHILD_PATH_SIZE], const char *folder, const char *name)
{
    int length = snprintf(path, CHILD_PATH_SIZE, "%s/%s", folder, name);
    return length >= 0 && length < CHILD_PATH_SIZE;
}

static void on_signal(uv_signal_t *handle, int number)
{
    child *self = handle->loop->data;
    self->interrupted = number;
    if (self->is_running)
        (void)uv_process_kill(&self->process, SIGKILL);
}

static int watch_signals(child *self)
{
    int error = 0;
    for (size_t i = 0; error == 0 && i < sizeof stop_signals / sizeof *stop_signals; i++) {
        struct sigaction present;
        if (sigaction(stop_signals[i], NULL, &present) == 0 && present.sa_handler == SIG_IGN)
            continue; /* as under nohup */
        if ((error = uv_signal_init(&self->loop, &self->signals[i])) == 0)
            error = uv_signal_start(&self->signals[i], on_signal, stop_signals[i]);
    }
    return error;
}

int child_open(child *self)
{
    *self = (child){0};
    int error = uv_loop_init(&self->loop);
    self->has_loop = error == 0;
    self->loop.data = self;
    char parent[CHILD_PATH_SIZE], pattern[CHILD_PATH_SIZE];
    if (error != 0 || (error = watch_signals(self)) != 0 ||
        (error = uv_os_tmpdir(parent, &(size_t){sizeof parent})) != 0)
        return error;
    if (!join_path(pattern, parent[0] != '\0' ? parent : "/tmp", "depsgraph-XXXXXX"))
        return UV_ENAMETOOLONG;
    if (mkdtemp(pattern) == NULL)
        return uv_translate_sys_error(errno);
    memcpy(self->folder, pattern, sizeof pattern);
    return 0;
}

static void on_exit_of(uv_process_t *process, int64_t status, int ended_by)
{
    child *self = process->loop->data;
    self->exit_status = status;
    self->ended_by = ended_by;
    self->is_running = false;
}

/* This program's, with `setting` in place of TMPDIR. Free the array alone. */
static char **environment_with(char *setting)
{
    size_t count = 0, kept = 0;
    while (environ[count] != NULL)
        count++;
    char **settings = (char **)calloc(count + 2, sizeof *settings);
    if (settings == NULL)
        return NULL;
    settings[kept++] = setting;
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "TMPDIR=", strlen("TMPDIR=")) != 0)
            settings[kept++] = environ[i];
    return settings;
}

static int spawn(child *self, const char *const *words, int out, int err)
{
    char setting[CHILD_PATH_SIZE + sizeof "TMPDIR="];
    (void)snprintf(setting, sizeof setting, "TMPDIR=%s", self->folder);
    uv_stdio_container_t streams[] = {
        {.flags = UV_IGNORE}, {.flags = UV_INHERIT_FD, .data.fd = out}, {.flags = UV_INHERIT_FD, .data.fd = err}};
    uv_process_options_t options = {.exit_cb = on_exit_of,
                                    .file = words[0],
                                    .args = (char **)words,
                                    .env = environment_with(setting),
                                    .stdio_count = 3,
                                    .stdio = streams};
    int error = options.env != NULL ? uv_spawn(&self->loop, &self->process, &options) : UV_ENOMEM;
    free((void *)options.env);
    return error;
}

static FILE *open_inside(const child *self, const char *name, const char *mode)
{
    char path[CHILD_PATH_SIZE];
    errno = ENAMETOOLONG;
    return join_path(path, self->folder, name) ? fopen(path, mode) : NULL;
}

FILE *child_read(const child *self, const char *name)
{
    return open_inside(self, name, "rb");
}

int child_run(child *self, const char *const *words)
{
    FILE *out = open_inside(self, "stdout", "wb"), *err = out != NULL ? open_inside(self, "stderr", "wb") : NULL;
    int error = err != NULL ? spawn(self, words, fileno(out), fileno(err)) : uv_translate_sys_error(errno);
    if (out != NULL)
        (void)fclose(out);
    if (err != NULL)
        (void)fclose(err);
    self->is_running = error == 0;
    while (self->is_running)
        (void)uv_run(&self->loop, UV_RUN_ONCE);
    return error;
}

/* Follows no link. */
static void remove_tree(const char *path)
{
    struct stat status;
    DIR *folder = lstat(path, &status) == 0 && S_ISDIR(status.st_mode) ? opendir(path) : NULL;
    if (folder == NULL) {
        (void)unlink(path);
        return;
    }
    char inner[CHILD_PATH_SIZE];
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            join_path(inner, path, entry->d_name))
            remove_tree(inner);
    (void)closedir(folder);
    (void)rmdir(path);
}

static void close_handle(uv_handle_t *handle, void *user)
{
    (void)user;
    uv_close(handle, NULL);
}

void child_close(child *self)
{
    if (self->folder[0] != '\0')
        remove_tree(self->folder);
    if (!self->has_loop)
        return;
    (void)uv_run(&self->loop, UV_RUN_NOWAIT); /* hears of a signal that came late */
    uv_walk(&self->loop, close_handle, NULL);
    (void)uv_run(&self->loop, UV_RUN_DEFAULT);
    (void)uv_loop_close(&self->loop);
    if (self->interrupted != 0)
        (void)raise(self->interrupted);
}
