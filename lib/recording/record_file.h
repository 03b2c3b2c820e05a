/* A recording's file, and the thread that writes it. */
#ifndef DG_RECORDING_RECORD_FILE_H
#define DG_RECORDING_RECORD_FILE_H

#include "recording/wire.h"

#include <uv.h>

typedef struct dg__record_file {
    uv_file file;
    uint32_t geometry_limit;
    atomic_int error;      /* libuv's, of the first write that failed */
    atomic_size_t backlog; /* bytes added and not yet written */
    uv_thread_t thread;
    uv_mutex_t lock; /* guards the next two, and is never held over a write */
    dg__bytes queued;
    bool is_closing;
    uv_cond_t changed;
    dg__bytes writing; /* the thread's */
} dg__record_file;

/* Not stdio, whose paths are not UTF-8 on Windows. A result below zero is one of libuv's errors. */
uv_file dg__open_file(const char *path, int flags);
int dg__close_file(uv_file file);

/* Start from zero. DG_EIO sets `error`. A failure leaves nothing to close. */
dg_status dg__record_file_open(dg__record_file *self, dg__heap *heap, const char *path, uint32_t geometry_limit);
/* Queues a frame, and empties `batches`. An empty one is the end mark. Any one thread at a time. */
dg_status dg__record_file_add(dg__record_file *self, dg__bytes *batches, uint64_t hash);
/* Waits for what is queued. Look at `error` afterwards. */
void dg__record_file_close(dg__record_file *self);

#endif
