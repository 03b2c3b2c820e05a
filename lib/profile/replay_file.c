/* Reads a recording's heads and frames, and checks their sums. */
#include "profile/replay.h"

#include <errno.h>
#include <uv.h>

bool dg_file_is_recording(const char *path)
{
    char magic[DG__MAGIC_BYTES];
    uv_fs_t request;
    if (path == NULL)
        return false;
    /* Looking into a pipe would take the bytes from whoever reads it next. */
    bool is_regular = uv_fs_stat(NULL, &request, path, NULL) == 0 && S_ISREG(request.statbuf.st_mode);
    uv_fs_req_cleanup(&request);
    FILE *file = is_regular ? fopen(path, "rb") : NULL;
    if (file == NULL)
        return false;
    size_t length = fread(magic, 1, sizeof magic, file);
    (void)fclose(file);
    return length != 0 && dg__same_bits(magic, DG__RECORDING_MAGIC, length);
}

static dg_status refuse_file(dg__replay *self)
{
    char cause[128];
    uv_strerror_r(uv_translate_sys_error(errno), cause, sizeof cause);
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
        size_t missing = wanted - fread(place, 1, wanted, self->file);
        if (ferror(self->file))
            return refuse_file(self);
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
    if ((self->file = fopen(self->path, "rb")) == NULL)
        return refuse_file(self);
    DG__TRY(read_bytes(self, DG__FILE_HEAD_BYTES));
    const uint8_t *head = self->frame.data;
    if (!dg__same_bits(head, DG__RECORDING_MAGIC, DG__MIN(self->frame.length, (size_t)DG__MAGIC_BYTES)))
        return DG__REFUSE(self, DG_ESYNTAX, "it is not a recording");
    if (self->info.is_cut_off)
        return DG_OK;
    DG__TRY(check_sum(self, head + 24, dg__head_check(head)));
    unsigned long long version = dg__load_64(head + 8), limit = dg__load_64(head + 16);
    if (version != DG__RECORDING_VERSION)
        return DG__REFUSE(self, DG_EUNSUPPORTED, "it is a recording of version %llu, and this release reads version %d",
                          version, DG__RECORDING_VERSION);
    if (limit == 0 || limit > eval->geometry_limit)
        return DG__REFUSE(self, DG_ELIMIT, "it needs a scene with a geometry_limit of %llu", limit);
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
