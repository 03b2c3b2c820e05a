#include "io/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Gives 0 or an errno. `*bytes` is to be freed either way. */
static int read_stream(FILE *stream, char **bytes, size_t *size)
{
    for (size_t capacity = (size_t)1 << 16; capacity != 0; capacity *= 2) {
        char *larger = realloc(*bytes, capacity);
        if (larger == NULL)
            break;
        *bytes = larger;
        *size += fread(*bytes + *size, 1, capacity - *size, stream);
        if (ferror(stream))
            return errno != 0 ? errno : EIO;
        if (*size < capacity)
            return 0;
    }
    return ENOMEM;
}

dg_status dg__io_read_file(dg__io *io, const dg__io_at *at, const char *path, char **bytes, size_t *size)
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
    if (code == ENOMEM)
        return DG__IO_NO_MEMORY(io);
    char reason[128] = "unknown error";
    strerror_r(code, reason, sizeof reason);
    return DG__IO_FAIL(io, DG_EIO, at, "cannot read %s: %s", at != NULL ? path : "the file", reason);
}
