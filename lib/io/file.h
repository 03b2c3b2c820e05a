/* Whole files in memory. */
#ifndef DG_IO_FILE_H
#define DG_IO_FILE_H

#include "io/error.h"

/* Reads a file or a pipe to its end. The caller frees `*bytes`. `at` is where another file names `path`, or NULL. */
dg_status dg__io_read_file(dg__io *io, const dg__io_at *at, const char *path, char **bytes, size_t *size);

static inline bool dg__io_starts_with(const void *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

#endif
