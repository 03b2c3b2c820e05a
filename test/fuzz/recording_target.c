/*
 * Recordings. No changed file would pass its checksums, so an input is the frames' edits with a mark between them, and
 * gets its heads here. One that starts as a recording does is played as it is.
 */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for memfd_create and memmem */
#define _GNU_SOURCE

#include "fuzz/fuzz.h"
#include "recording/wire.h"

#include <sys/mman.h>

#define MARK "<frame>"

enum { GEOMETRY_LIMIT = 600, MOST_FRAMES = 32 };

const char *memory_file(void)
{
    static char path[32];
    if (path[0] == '\0')
        snprintf(path, sizeof path, "/proc/self/fd/%d", memfd_create("recording", 0));
    return path;
}

bytes unwrap_recording(const bytes *file)
{
    bytes frames = {0};
    const uint8_t *at = (const uint8_t *)file->data + DG__FILE_HEAD_BYTES;
    for (; dg__load_64(at) != 0; at += DG__FRAME_HEAD_BYTES + dg__load_64(at)) {
        append(&frames, at + DG__FRAME_HEAD_BYTES, dg__load_64(at));
        append(&frames, MARK, strlen(MARK));
    }
    return frames;
}

static void write_head(FILE *file, uint64_t first, uint64_t second, uint64_t third)
{
    uint8_t head[DG__FRAME_HEAD_BYTES];
    dg__store_64(head, first);
    dg__store_64(head + 8, second);
    dg__store_64(head + 16, third);
    dg__store_64(head + 24, dg__head_check(head));
    fwrite(head, 1, sizeof head, file);
}

static void write_frames(FILE *file, const char *at, const char *end)
{
    write_head(file, dg__load_64((const uint8_t *)DG__RECORDING_MAGIC), DG__RECORDING_VERSION, GEOMETRY_LIMIT);
    while (at != end) {
        const char *mark = memmem(at, (size_t)(end - at), MARK, strlen(MARK));
        size_t length = (size_t)((mark != NULL ? mark : end) - at);
        write_head(file, length, 0, dg__mix_bytes(0, at, length));
        fwrite(at, 1, length, file);
        at = mark != NULL ? mark + strlen(MARK) : end;
    }
}

bool fuzz_recording(const char *data, size_t size)
{
    FILE *file = fopen(memory_file(), "wb");
    HOLDS(file != NULL, memory_file());
    if (size != 0 && data[0] == DG__RECORDING_MAGIC[0])
        fwrite(data, 1, size, file);
    else
        write_frames(file, data, data + size);
    HOLDS(fclose(file) == 0, memory_file());

    trial self;
    bool has_frame = true;
    open_trial(&self, NULL);
    dg_status status = dg_replay_start(self.scene, memory_file());
    for (uint32_t i = 0; status == DG_OK && has_frame && i < MOST_FRAMES; i++) {
        status = dg_replay_next_frame(self.scene, &has_frame);
        read_frame(&self);
        (void)dg_replay_check(self.scene);
    }
    /* A whole file may have lowered the geometry limit, which a saved scene does not hold. */
    if (size != 0 && data[0] != DG__RECORDING_MAGIC[0])
        check_round_trip(&self);
    close_trial(&self);
    return status == DG_OK;
}
