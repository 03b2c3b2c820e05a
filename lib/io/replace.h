/* Replaces a file atomically, by writing a temporary file beside it and renaming that. */
#ifndef DG_IO_REPLACE_H
#define DG_IO_REPLACE_H

#include "io/error.h"

typedef struct dg__replacement {
    int descriptor;
    int code;        /* the errno of a write that failed, or 0 */
    char *target;    /* where the links lead */
    char *temporary; /* beside it, once made; a pipe or a device has none */
} dg__replacement;

/* End it even if this fails. */
dg_status dg__replacement_start(dg__io *io, dg__replacement *file, const char *path);

/* A dg_text_function. */
dg_status dg__replacement_write(void *file, const char *text, size_t length);

/* Puts the new file in place if `status` is DG_OK, and otherwise removes it. Gives the outcome. */
dg_status dg__replacement_end(dg__io *io, dg__replacement *file, dg_status status);

#endif
