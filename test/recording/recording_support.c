#include "recording/recording_support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

tape new_tape(void)
{
    tape t = {0};
    const char *folder = getenv("TMPDIR");
    snprintf(t.path, sizeof t.path, "%s/recording-XXXXXX", folder != NULL ? folder : "/tmp");
    int file = mkstemp(t.path);
    cr_assert_geq(file, 0);
    close(file);
    return t;
}

void read_tape(tape *t)
{
    FILE *file = fopen(t->path, "rb");
    cr_assert_not_null(file);
    cr_assert_eq(fseek(file, 0, SEEK_END), 0);
    t->length = (size_t)ftell(file);
    cr_assert_eq(fseek(file, 0, SEEK_SET), 0);
    free(t->bytes);
    cr_assert_not_null(t->bytes = malloc(t->length + 1));
    cr_assert_eq(fread(t->bytes, 1, t->length, file), t->length);
    fclose(file);
}

void write_tape(const tape *t, const uint8_t *bytes, size_t length)
{
    /* Some file systems flush a file that is truncated and written again. */
    remove(t->path);
    FILE *file = fopen(t->path, "wbx");
    cr_assert_not_null(file);
    cr_assert_eq(fwrite(bytes, 1, length, file), length);
    cr_assert_eq(fclose(file), 0);
}

void drop_tape(tape *t)
{
    remove(t->path);
    free(t->bytes);
}

stage open_replay(const tape *t, const dg_scene_options *options)
{
    stage s = {.stats.size = sizeof s.stats};
    OK(dg_scene_create(options, &s.scene));
    OK(dg_reader_create(s.scene, &s.reader));
    OK(dg_replay_start(s.scene, t->path));
    return s;
}

dg_replay_info play_to_end(stage *s)
{
    dg_replay_info info = {.size = sizeof info};
    for (bool has_frame;;) {
        cr_assert_eq(dg_replay_next_frame(s->scene, &has_frame), DG_OK, "%s", dg_scene_error(s->scene));
        if (!has_frame)
            break;
        step(s);
        cr_assert_eq(dg_replay_check(s->scene), DG_OK, "%s", dg_scene_error(s->scene));
    }
    OK(dg_replay_get_info(s->scene, &info));
    cr_assert(info.has_ended);
    return info;
}

tape record_randomly(uint64_t seed, uint32_t frames)
{
    tape t = new_tape();
    stage s = open_stage(starting_scene, &(dg_scene_options){.workers = 1, .geometry_limit = SMALL_GEOMETRY});
    OK(dg_recording_start(s.scene, t.path, NULL));
    step(&s);
    for (uint32_t frame = 0; frame < frames; frame++) {
        for (int i = 0; i < 8; i++)
            (void)edit_randomly(s.scene, &seed);
        step(&s);
    }
    close_stage(&s);
    read_tape(&t);
    return t;
}
