#include "recording/record_file.h"

static void note_error(dg__record_file *self, int result)
{
    if (result < 0 && self->error == 0)
        self->error = result;
}

static void write_all(dg__record_file *self, const uint8_t *data, size_t length)
{
    const size_t most_at_once = 1 << 30;
    while (length != 0 && self->error == 0) {
        uv_fs_t request;
        uv_buf_t piece = uv_buf_init((char *)data, (unsigned)DG__MIN(length, most_at_once));
        int written = uv_fs_write(NULL, &request, self->file, &piece, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        note_error(self, written == 0 ? UV_EIO : written);
        data += DG__MAX(written, 0);
        length -= (size_t)DG__MAX(written, 0);
    }
}

/* Checksums are computed here, on the file's thread, to keep them out of the frame. */
static void write_frames(dg__record_file *self, dg__bytes *frames)
{
    for (size_t at = 0; at < frames->length;) {
        uint8_t *head = frames->data + at;
        size_t length = dg__load_64(head);
        dg__store_64(head + 16, dg__mix_bytes(0, head + DG__FRAME_HEAD_BYTES, length));
        dg__store_64(head + 24, dg__head_check(head));
        at += DG__FRAME_HEAD_BYTES + length;
    }
    write_all(self, frames->data, frames->length);
    self->backlog -= frames->length;
    frames->length = 0;
}

static void serve(void *argument)
{
    dg__record_file *self = argument;
    uint8_t head[DG__FILE_HEAD_BYTES] = DG__RECORDING_MAGIC;
    dg__store_64(head + 8, DG__RECORDING_VERSION);
    dg__store_64(head + 16, self->geometry_limit);
    dg__store_64(head + 24, dg__head_check(head));
    write_all(self, head, sizeof head);
    for (bool is_last = false; !is_last;) {
        uv_mutex_lock(&self->lock);
        while (self->queued.length == 0 && !self->is_closing)
            uv_cond_wait(&self->changed, &self->lock);
        dg__bytes emptied = self->writing;
        self->writing = self->queued;
        self->queued = emptied;
        is_last = self->is_closing;
        uv_mutex_unlock(&self->lock);
        write_frames(self, &self->writing);
    }
}

uv_file dg__open_file(const char *path, int flags)
{
    uv_fs_t request;
    uv_file file = uv_fs_open(NULL, &request, path, flags, 0666, NULL);
    uv_fs_req_cleanup(&request);
    return file;
}

int dg__close_file(uv_file file)
{
    uv_fs_t request;
    int result = uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    return result;
}

dg_status dg__record_file_open(dg__record_file *self, dg__heap *heap, const char *path, uint32_t geometry_limit)
{
    self->queued.heap = self->writing.heap = heap;
    self->geometry_limit = geometry_limit;
    self->file = dg__open_file(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC);
    note_error(self, self->file);
    if (self->error != 0)
        return DG_EIO;
    if (uv_mutex_init(&self->lock) == 0) {
        if (uv_cond_init(&self->changed) == 0) {
            if (uv_thread_create(&self->thread, serve, self) == 0)
                return DG_OK;
            uv_cond_destroy(&self->changed);
        }
        uv_mutex_destroy(&self->lock);
    }
    note_error(self, dg__close_file(self->file));
    return DG_ESYSTEM;
}

dg_status dg__record_file_add(dg__record_file *self, dg__bytes *batches, uint64_t hash)
{
    uv_mutex_lock(&self->lock);
    uint8_t *head = dg__bytes_extend(&self->queued, DG__FRAME_HEAD_BYTES + batches->length);
    if (head != NULL) {
        dg__store_64(head, batches->length);
        dg__store_64(head + 8, hash);
        if (batches->length != 0)
            memcpy(head + DG__FRAME_HEAD_BYTES, batches->data, batches->length);
        self->backlog += DG__FRAME_HEAD_BYTES + batches->length;
    }
    uv_mutex_unlock(&self->lock);
    uv_cond_signal(&self->changed);
    batches->length = 0;
    return head != NULL ? DG_OK : DG_ENOMEM;
}

void dg__record_file_close(dg__record_file *self)
{
    uv_mutex_lock(&self->lock);
    self->is_closing = true;
    uv_cond_signal(&self->changed);
    uv_mutex_unlock(&self->lock);
    uv_thread_join(&self->thread);
    uv_cond_destroy(&self->changed);
    uv_mutex_destroy(&self->lock);
    note_error(self, dg__close_file(self->file));
    dg__array_free(self->queued.heap, &self->queued.data);
    dg__array_free(self->writing.heap, &self->writing.data);
}
