/* Recordings that are cut off, damaged, or altered with their checksums put right. */
#include "recording/recording_support.h"
#include "recording/wire.h"

#include <stdio.h>
#include <stdlib.h>

static size_t end_of_frame(const tape *t, size_t start)
{
    return start + DG__FRAME_HEAD_BYTES + dg__load_64(t->bytes + start);
}

/* How many frames lie wholly before that byte. */
static uint32_t frames_before(const tape *t, size_t byte)
{
    uint32_t frames = 0;
    for (size_t at = DG__FILE_HEAD_BYTES; dg__load_64(t->bytes + at) != 0 && (at = end_of_frame(t, at)) <= byte;)
        frames++;
    return frames;
}

static tape record_briefly(void)
{
    tape t = new_tape();
    stage s = open_stage("`objects`: [{`name`: `Car`}]", NULL);
    OK(dg_recording_start(s.scene, t.path, NULL));
    step(&s);
    edit(&s, "{`set`: `objects['Car'].delta_location[0]`, `to`: 2}");
    close_stage(&s);
    read_tape(&t);
    return t;
}

Test(damaged_recording, plays_up_to_a_cut_at_any_byte)
{
    tape t = record_briefly();
    for (size_t length = 0; length <= t.length; length++) {
        write_tape(&t, t.bytes, length);
        stage s = open_replay(&t, NULL);
        dg_replay_info info = play_to_end(&s);
        cr_assert_eq(info.frames, frames_before(&t, length));
        cr_assert_eq(info.is_cut_off, length < t.length);
        close_stage(&s);
    }
    drop_tape(&t);
}

/* Evaluates after a failure too, since the scene must be sound. */
static dg_status play_what_plays(dg_scene *scene, const tape *t)
{
    dg_status status = dg_replay_start(scene, t->path);
    for (bool has_frame = true; status == DG_OK && has_frame;) {
        status = dg_replay_next_frame(scene, &has_frame);
        cr_assert(status == DG_OK || strstr(dg_scene_error(scene), ": frame ") != NULL);
        OK(dg_scene_evaluate(scene));
    }
    return status;
}

Test(damaged_recording, names_the_frame_of_any_wrong_byte)
{
    tape t = record_briefly();
    for (size_t at = 0; at < t.length; at++) {
        char words[32] = "";
        dg_scene *scene;
        t.bytes[at] ^= 1U << at % 8;
        write_tape(&t, t.bytes, t.length);
        t.bytes[at] ^= 1U << at % 8;
        if (at >= DG__FILE_HEAD_BYTES)
            snprintf(words, sizeof words, "frame %u: it is damaged", frames_before(&t, at) + 1);
        OK(dg_scene_create(NULL, &scene));
        REFUSED(scene, DG_ESYNTAX, words, play_what_plays(scene, &t));
        dg_scene_destroy(scene);
    }
    drop_tape(&t);
}

Test(damaged_recording, refuses_a_later_version)
{
    tape t = record_briefly();
    dg_scene *scene;
    dg__store_64(t.bytes + 8, 3);
    dg__store_64(t.bytes + 24, dg__head_check(t.bytes));
    write_tape(&t, t.bytes, t.length);
    OK(dg_scene_create(NULL, &scene));
    REFUSED(scene, DG_EUNSUPPORTED, "version 3", dg_replay_start(scene, t.path));
    dg_scene_destroy(scene);
    drop_tape(&t);
}

static void put_checksums_right(const tape *t, uint8_t *bytes)
{
    for (size_t at = DG__FILE_HEAD_BYTES; at < t->length; at = end_of_frame(t, at)) {
        memcpy(bytes + at, t->bytes + at, DG__FRAME_HEAD_BYTES);
        dg__store_64(bytes + at + 16, dg__mix_bytes(0, bytes + at + DG__FRAME_HEAD_BYTES, dg__load_64(bytes + at)));
        dg__store_64(bytes + at + 24, dg__head_check(bytes + at));
    }
}

Test(damaged_recording, refuses_faces_past_the_corners)
{
    tape t = record_randomly(1, 0);
    dg_scene *scene;
    uint8_t *bytes = malloc(t.length);
    size_t at = 0;
    cr_assert_not_null(bytes);
    memcpy(bytes, t.bytes, t.length);
    while (memcmp(bytes + at, "face_starts", strlen("face_starts")) != 0)
        at++;
    /* After the type, the count and the first start. */
    bytes[at + strlen("face_starts") + 2 + sizeof(uint32_t)] = 200;
    put_checksums_right(&t, bytes);
    write_tape(&t, bytes, t.length);
    OK(dg_scene_create(NULL, &scene));
    REFUSED(scene, DG_EINVAL, "frame 1: meshes['a'].face_starts", play_what_plays(scene, &t));
    dg_scene_destroy(scene);
    free(bytes);
    drop_tape(&t);
}

/* Plays a file of one frame, whose head claims `length` bytes. */
static dg_status play_edits(const char *edits, size_t size, uint64_t length)
{
    tape t = record_briefly();
    counter count = {0};
    dg_scene *scene;
    uint8_t *head = t.bytes + DG__FILE_HEAD_BYTES;
    cr_assert_geq(t.length, DG__FILE_HEAD_BYTES + DG__FRAME_HEAD_BYTES + size);
    memcpy(head + DG__FRAME_HEAD_BYTES, edits, size);
    dg__store_64(head, length);
    dg__store_64(head + 16, dg__mix_bytes(0, edits, size));
    dg__store_64(head + 24, dg__head_check(head));
    write_tape(&t, t.bytes, DG__FILE_HEAD_BYTES + DG__FRAME_HEAD_BYTES + size);
    OK(dg_scene_create(&(dg_scene_options){.workers = 1, .allocator = counting(&count)}, &scene));
    dg_status status = play_what_plays(scene, &t);
    cr_assert_lt(count.bytes, 1 << 20);
    dg_scene_destroy(scene);
    drop_tape(&t);
    return status;
}

Test(damaged_recording, asks_for_no_more_than_its_bytes_can_fill)
{
    static const char far_object[] = "\0\0\377\377\377\177\1\0\0\0\0\0\0\0";
    /* An object, the scene's item, the object's, and a curve whose keys have a count and no fields. */
    char keys[] = "\0\0\1\1\0\0\0\0\0\0\1\2\0\2\2\1\0\3\12\0\2\1\11animation\0\13location[0]\2\4keys\10\0\0\0\0";
    const size_t size = sizeof keys - 1;
    OK(play_edits(keys, size, size));
    OK(play_edits(keys, size, UINT64_C(1) << 60)); /* as one that was cut off */
    GIVES(DG_ESYNTAX, play_edits(far_object, sizeof far_object - 1, sizeof far_object - 1));
    keys[size - 4] = 3;
    GIVES(DG_ESYNTAX, play_edits(keys, size, size));
}

/* Small numbers and small steps make other indices and names, and so get past the grammar most often. */
static void alter(const tape *t, uint8_t *bytes, uint64_t *state)
{
    memcpy(bytes, t->bytes, t->length);
    for (uint32_t count = 1 + random_below(state, 3); count > 0; count--) {
        uint8_t *byte = bytes + DG__FILE_HEAD_BYTES + random_below(state, (uint32_t)t->length - DG__FILE_HEAD_BYTES);
        uint32_t way = random_below(state, 3);
        *byte = (uint8_t)(way == 0 ? *byte + random_below(state, 5) - 2 : random_below(state, way == 1 ? 64 : 256));
    }
    put_checksums_right(t, bytes);
}

Test(damaged_recording, leaves_a_sound_scene_whatever_its_edits)
{
    uint32_t seed, end, refused = 0, played = 0;
    for (seed_range(3, &seed, &end); seed < end; seed++) {
        tape t = record_randomly(seed, 12);
        uint8_t *bytes = malloc(t.length);
        uint64_t state = seed;
        cr_assert_not_null(bytes);
        for (int i = 0; i < 60; i++) {
            dg_scene *scene;
            alter(&t, bytes, &state);
            write_tape(&t, bytes, t.length);
            OK(dg_scene_create(&(dg_scene_options){.workers = 1}, &scene));
            ++*(play_what_plays(scene, &t) == DG_OK ? &played : &refused);
            for (int edits = 0; edits < 8; edits++)
                (void)edit_randomly(scene, &state);
            OK(dg_scene_evaluate(scene));
            dg_scene_destroy(scene);
        }
        free(bytes);
        drop_tape(&t);
    }
    cr_assert_gt(refused, 0);
    cr_assert_gt(played, 0);
}
