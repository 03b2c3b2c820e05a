/* Reads a recording's headers and frames, and verifies their checksums. */
#include "recording/replay.h"

/* Gives fewer bytes than `wanted` only at the end of the file. */
static int64_t read_file(uv_file file, void *place, size_t wanted)
{
    const size_t most_at_once = 1 << 30;
    size_t done = 0;
    while (done < wanted) {
        uv_fs_t request;
        uv_buf_t piece = uv_buf_init((char *)place + done, (unsigned)DG__MIN(wanted - done, most_at_once));
        int got = uv_fs_read(NULL, &request, file, &piece, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        if (got == 0)
            break;
        if (got < 0 && got != UV_EINTR)
            return got;
        done += (size_t)DG__MAX(got, 0);
    }
    return (int64_t)done;
}

bool dg_file_is_recording(const char *path)
{
    char magic[DG__MAGIC_BYTES];
    uv_fs_t request;
    if (path == NULL)
        return false;
    /* Looking into a pipe would take the bytes from whoever reads it next. */
    bool is_regular = uv_fs_stat(NULL, &request, path, NULL) == 0 && S_ISREG(request.statbuf.st_mode);
    uv_fs_req_cleanup(&request);
    uv_file file = is_regular ? dg__open_file(path, UV_FS_O_RDONLY) : -1;
    if (file < 0)
        return false;
    int64_t length = read_file(file, magic, sizeof magic);
    (void)dg__close_file(file);
    return length > 0 && dg__same_bits(magic, DG__RECORDING_MAGIC, (size_t)length);
}

static dg_status refuse_file(dg__replay *self, int error)
{
    char cause[128];
    uv_strerror_r(error, cause, sizeof cause);
    return DG__REFUSE(self, DG_EIO, "cannot read it: %s", cause);
}

/* Fills `frame`, which grows only as bytes arrive. If they run out, the recording was cut off. */
static dg_status read_bytes(dg__replay *self, uint64_t length)
{
    const size_t first_piece = 1 << 16;
    dg__bytes *frame = &self->frame;
    for (frame->length = 0; frame->length < length && !self->info.is_cut_off;) {
        size_t wanted = DG__MIN(length - frame->length, DG__MAX(frame->length, first_piece));
        uint8_t *place = dg__bytes_extend(frame, wanted);
        if (place == NULL)
            return DG_ENOMEM;
        int64_t got = read_file(self->file, place, wanted);
        if (got < 0)
            return refuse_file(self, (int)got);
        size_t missing = wanted - (size_t)got;
        frame->length -= missing;
        self->info.has_ended = self->info.is_cut_off = missing != 0;
    }
    return DG_OK;
}

static dg_status check_sum(dg__replay *self, const uint8_t *stored, uint64_t sum)
{
    return dg__load_64(stored) == sum ? DG_OK : DG__REFUSE(self, DG_ESYNTAX, "it is damaged: a checksum is wrong");
}

dg_status dg__replay_open_file(dg__replay *self)
{
    dg__eval *eval = self->scene->eval;
    if ((self->file = dg__open_file(self->path, UV_FS_O_RDONLY)) < 0)
        return refuse_file(self, self->file);
    DG__TRY(read_bytes(self, DG__FILE_HEAD_BYTES));
    const uint8_t *head = self->frame.data;
    if (!dg__same_bits(head, DG__RECORDING_MAGIC, DG__MIN(self->frame.length, (size_t)DG__MAGIC_BYTES)))
        return DG__REFUSE(self, DG_ESYNTAX, "it is not a recording");
    if (self->info.is_cut_off)
        return DG_OK;
    DG__TRY(check_sum(self, head + 24, dg__head_check(head)));
    unsigned long long version = dg__load_64(head + 8), limit = dg__load_64(head + 16);
    if (version == 0 || version > DG__RECORDING_VERSION)
        return DG__REFUSE(self, DG_EUNSUPPORTED,
                          "it is a recording of version %llu, and this release reads up to version %d", version,
                          DG__RECORDING_VERSION);
    if (limit == 0 || limit > eval->geometry_limit)
        return DG__REFUSE(self, DG_ELIMIT, "it needs a scene with a geometry_limit of %llu", limit);
    self->has_old_hashes = version != DG__RECORDING_VERSION;
    eval->geometry_limit = (uint32_t)limit;
    self->info.bytes = DG__FILE_HEAD_BYTES;
    return DG_OK;
}

dg_status dg__replay_read_frame(dg__replay *self)
{
    uint8_t head[DG__FRAME_HEAD_BYTES];
    DG__TRY(read_bytes(self, sizeof head));
    if (self->info.has_ended)
        return DG_OK;
    memcpy(head, self->frame.data, sizeof head);
    DG__TRY(check_sum(self, head + 24, dg__head_check(head)));
    self->info.has_ended = dg__load_64(head) == 0;
    DG__TRY(read_bytes(self, dg__load_64(head)));
    if (self->info.has_ended)
        return DG_OK;
    DG__TRY(check_sum(self, head + 16, dg__mix_bytes(0, self->frame.data, self->frame.length)));
    self->hash = dg__load_64(head + 8);
    self->info.bytes += sizeof head + self->frame.length;
    self->in = (dg__cursor){self->frame.data, self->frame.data + self->frame.length, false};
    return DG_OK;
}
