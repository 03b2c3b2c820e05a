/* Errors and warnings that name a file, a place in it and a cause. */
#ifndef DG_IO_ERROR_H
#define DG_IO_ERROR_H

#include "base/common.h"

#include <depsgraph/io.h>

/* One call's work on one file. */
typedef struct dg__io {
    dg_scene *scene;
    const char *file;
    dg_io_error **error; /* may be NULL */
    dg_load_options options;
    uint32_t line, column, step, edit;     /* go into the next error */
    const struct dg__io_section *sections; /* the lists of the scene file being loaded, or NULL */
    const struct dg__io_entry *owner;      /* the entry whose list is being filled, or NULL */
    /* An index of the last property table used. Each mask has a bit per row; bit 63 stands for all later rows. */
    struct dg__io_rows {
        const struct dg_property_info *first;
        uint32_t count;
        uint64_t required, by_start[64]; /* by a hash of how a name starts */
    } rows;
} dg__io;

/*
 * The last segment of a place in the file. Segments live on the stack and link to their parents, so a place costs
 * nothing until an error prints it. NULL is the top of the file.
 */
typedef struct dg__io_at {
    const struct dg__io_at *outer;
    const char *key;  /* .key; or if NULL, */
    const char *name; /* ['name']; or if NULL too, */
    size_t index;     /* [index] */
} dg__io_at;

#define DG__AT_KEY(parent, text) (&(const dg__io_at){.outer = (parent), .key = (text)})
#define DG__AT_NAME(parent, text) (&(const dg__io_at){.outer = (parent), .name = (text)})
#define DG__AT_INDEX(parent, number) (&(const dg__io_at){.outer = (parent), .index = (number)})

/* Like sprintf, into text that the caller frees. NULL for want of memory. */
char *dg__io_format(const char *format, ...) DG__PRINTF(1, 2);

/* Clears `*error`. `file` may be NULL. */
dg__io dg__io_start(dg_scene *scene, const char *file, dg_io_error **error);
/* load.c. Also checks that there is a scene, and a `source` to read. */
dg_status dg__io_take_options(dg__io *io, const void *source, const dg_load_options *options);

void dg__io_set_error(dg__io *io, dg_status status, const dg__io_at *at, const char *format, ...) DG__PRINTF(4, 5);

/* Sets the error and gives `status`. A macro, so that an analyser sees which status comes back. */
#define DG__IO_FAIL(io, status, at, ...) (dg__io_set_error(io, status, at, __VA_ARGS__), (status))
#define DG__IO_NO_MEMORY(io) DG__IO_FAIL(io, DG_ENOMEM, NULL, "%s", dg_status_string(DG_ENOMEM))

/* Sets the error from dg_scene_error. */
void dg__io_set_scene_error(dg__io *io, dg_status status, const dg__io_at *at);

/* Passes on the status of a call to the scene; a failure becomes the error. */
static inline dg_status dg__io_check(dg__io *io, const dg__io_at *at, dg_status status)
{
    if (status != DG_OK)
        dg__io_set_scene_error(io, status, at);
    return status;
}

/* Tells the caller's callback, if there is one. Fails only for want of memory. */
dg_status dg__io_warn(dg__io *io, dg_status status, const dg__io_at *at, const char *format, ...) DG__PRINTF(4, 5);

#endif
