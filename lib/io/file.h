/* Whole files in memory. */
#ifndef DG_IO_FILE_H
#define DG_IO_FILE_H

#include "io/error.h"

enum { DG__IO_MAX_FILE_BYTES = INT32_MAX };

/* Reads a file or a pipe to its end. The caller frees `*bytes`. */
dg_status dg__io_read_file(dg__io *io, const char *path, char **bytes, size_t *size);

/* Fails, with the words for an errno. */
dg_status dg__io_refuse_file(dg__io *io, const dg__io_at *at, const char *name, int code);

static inline bool dg__io_starts_with(const void *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

#endif
