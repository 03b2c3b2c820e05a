#include "io/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Gives 0 or an errno. `*bytes` is to be freed either way. */
static int read_stream(FILE *stream, char **bytes, size_t *size)
{
    const size_t too_many = (size_t)DG__IO_MAX_FILE_BYTES + 1;
    size_t capacity = (size_t)1 << 16;
    struct stat file;
    if (fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode)) {
        if (file.st_size > DG__IO_MAX_FILE_BYTES)
            return EFBIG;
        capacity = (size_t)file.st_size + 1; /* the byte more shows that it has ended */
    }
    for (; *size < too_many; capacity = capacity < too_many / 2 ? 2 * capacity : too_many) {
        char *larger = realloc(*bytes, capacity);
        if (larger == NULL)
            return ENOMEM;
        *bytes = larger;
        *size += fread(*bytes + *size, 1, capacity - *size, stream);
        if (ferror(stream))
            return errno != 0 ? errno : EIO;
        if (*size < capacity)
            return 0;
    }
    return EFBIG;
}

dg_status dg__io_refuse_file(dg__io *io, const dg__io_at *at, const char *name, int code)
{
    char reason[128] = "unknown error";
    if (code == ENOMEM)
        return DG__IO_NO_MEMORY(io);
    if (code == EFBIG)
        return DG__IO_FAIL(io, DG_ELIMIT, at, "%s has 2 GiB or more, which is past the limit", name);
    strerror_r(code, reason, sizeof reason);
    return DG__IO_FAIL(io, DG_EIO, at, "cannot read %s: %s", name, reason);
}

dg_status dg__io_read_file(dg__io *io, const char *path, char **bytes, size_t *size)
{
    *bytes = NULL;
    *size = 0;
    FILE *stream = fopen(path, "rb");
    int code = stream != NULL ? read_stream(stream, bytes, size) : errno;
    if (stream != NULL)
        fclose(stream);
    if (stream != NULL && code == 0)
        return DG_OK;

    free(*bytes);
    *bytes = NULL;
    return dg__io_refuse_file(io, NULL, "the file", code);
}
