#include "io/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The static functions here give 0 or an errno. */

enum { MAX_LINKS = 40, MAX_TRIES = 10000 };

/* The path of `name` in the folder of `path`, which the caller frees; or NULL. */
static char *beside(const char *path, const char *name)
{
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    return dg__io_format("%.*s%s", slash != NULL ? (int)(slash - path) + 1 : 0, path, name);
}

/* Unlike realpath, this also follows a link to a file that is not there yet. */
static int follow_links(dg__replacement *file, const char *path)
{
    char link[PATH_MAX];
    file->target = strdup(path);
    for (int i = 0; file->target != NULL; i++) {
        ssize_t length = readlink(file->target, link, sizeof link - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT ? 0 : errno;
        if (i == MAX_LINKS)
            return ELOOP;
        link[length] = '\0';
        char *next = beside(file->target, link);
        free(file->target);
        file->target = next;
    }
    return ENOMEM;
}

/* The name is not made from the target's, which may be as long as a name can be. mkstemp would ignore the umask. */
static int make_temporary(dg__replacement *file, mode_t mode)
{
    int code = EEXIST;
    for (int i = 0; code == EEXIST && i < MAX_TRIES; i++) {
        char name[64];
        snprintf(name, sizeof name, ".depsgraph-%ld-%d.tmp", (long)getpid(), i);
        char *path = beside(file->target, name);
        if (path == NULL)
            return ENOMEM;
        if ((file->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)) >= 0) {
            file->temporary = path;
            return 0;
        }
        code = errno;
        free(path);
    }
    return code;
}

static int inherit_access(int descriptor, const struct stat *old)
{
    /* Only root can give a file away. A group that cannot be kept must not hand its rights to ours. */
    bool has_group =
        fchown(descriptor, old->st_uid, old->st_gid) == 0 || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & 07777;
    if (!has_group)
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3;
    /* Some file systems have no modes. */
    return fchmod(descriptor, mode) == 0 || errno == EPERM || errno == ENOTSUP ? 0 : errno;
}

static int start(dg__replacement *file, const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || path[0] == '\0'))
        return errno;
    if (exists && !S_ISREG(old.st_mode))
        return (file->descriptor = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC)) >= 0 ? 0 : errno;
    /* A rename would get round a file's being read-only. */
    if (exists && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return errno;
    int code = follow_links(file, path);
    if (code == 0)
        code = make_temporary(file, exists ? 0600 : 0666);
    return code == 0 && exists ? inherit_access(file->descriptor, &old) : code;
}

/* Makes the rename durable. The file is in place by now, so a folder that cannot be synced is no failure. */
static void sync_folder(const char *path)
{
    char *folder = beside(path, ".");
    int descriptor = folder != NULL ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        (void)fsync(descriptor);
        close(descriptor);
    }
    free(folder);
}

static int commit(dg__replacement *file)
{
    int descriptor = file->descriptor;
    if (file->temporary != NULL && fsync(descriptor) != 0 && errno != EINVAL)
        return errno;
    file->descriptor = -1;
    if (close(descriptor) != 0)
        return errno;
    if (file->temporary == NULL)
        return 0;
    if (rename(file->temporary, file->target) != 0)
        return errno;
    sync_folder(file->target);
    return 0;
}

static dg_status explain(dg__io *io, int code)
{
    char reason[128] = "unknown error";
    if (code == 0)
        return DG_OK;
    if (code == ENOMEM)
        return DG__IO_NO_MEMORY(io);
    strerror_r(code, reason, sizeof reason);
    return DG__IO_FAIL(io, DG_EIO, NULL, "cannot write the file: %s", reason);
}

dg_status dg__replacement_start(dg__io *io, dg__replacement *file, const char *path)
{
    *file = (dg__replacement){.descriptor = -1};
    return explain(io, start(file, path));
}

dg_status dg__replacement_write(void *file, const char *text, size_t length)
{
    dg__replacement *self = file;
    while (length > 0) {
        ssize_t written = write(self->descriptor, text, length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0) {
            self->code = written < 0 ? errno : EIO;
            return DG_EIO;
        }
        text += written;
        length -= (size_t)written;
    }
    return DG_OK;
}

dg_status dg__replacement_end(dg__io *io, dg__replacement *file, dg_status status)
{
    if (status == DG_OK || file->code != 0)
        status = explain(io, file->code != 0 ? file->code : commit(file));
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (status != DG_OK && file->temporary != NULL)
        unlink(file->temporary);
    free(file->temporary);
    free(file->target);
    return status;
}
