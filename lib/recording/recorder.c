/* Joins a scene's batches of edits to the frames that publish them, and hands those to the file. */
#include "recording/record_edits.h"
#include "recording/record_file.h"
#include "recording/results_hash.h"

#include <depsgraph/recording.h>

enum { DEFAULT_BACKLOG = 64 << 20 };

typedef struct recorder {
    dg__edit_writer writer;
    dg__bytes taken; /* the batches of the frame that is being evaluated */
    dg__results_hash results;
    dg__record_file file;
    const char *path;
    uint64_t limit, scene_bytes;
    atomic_int failure;
} recorder;

static const dg__attachment_kind recorder_kind;

static recorder *recorder_of(const dg_scene *scene)
{
    return dg__attached(scene, &recorder_kind);
}

static dg_status status_of(recorder *self)
{
    return self->file.error != 0 ? DG_EIO : self->failure;
}

static void note(recorder *self, dg_status status)
{
    if (status != DG_OK)
        self->failure = status;
}

/*
 * Bytes wait in the writer, in `taken` and in the file's queue. Each is held to the limit, not counting the first
 * batch.
 */
static bool has_room(recorder *self, size_t waiting)
{
    if (status_of(self) == DG_OK && waiting > self->scene_bytes && waiting - self->scene_bytes > self->limit)
        note(self, DG_ELIMIT);
    return status_of(self) == DG_OK;
}

static void sending(dg_scene *scene)
{
    recorder *self = recorder_of(scene);
    bool is_first = !self->writer.has_first_batch;
    if (!has_room(self, self->writer.out.length)) {
        dg__change_set_close(scene, &self->writer.changes);
        return;
    }
    dg__edit_writer_add_batch(&self->writer);
    note(self, self->writer.out.failed ? DG_ENOMEM : DG_OK);
    if (is_first)
        self->scene_bytes = self->writer.out.length + DG__FRAME_HEAD_BYTES;
}

static void taking(dg_scene *scene)
{
    recorder *self = recorder_of(scene);
    dg__bytes *sent = &self->writer.out, emptied = self->taken;
    if (!has_room(self, self->taken.length))
        return;
    if (self->taken.length == 0) {
        self->taken = *sent;
        *sent = emptied;
        return;
    }
    /* The frame before failed, so its edits are this one's too. */
    dg__put_bytes(&self->taken, sent->data, sent->length);
    note(self, self->taken.failed ? DG_ENOMEM : DG_OK);
    sent->length = 0;
}

static void published(dg_scene *scene)
{
    recorder *self = recorder_of(scene);
    if (self->taken.length == 0 || !has_room(self, self->file.backlog))
        return;
    dg_status status = dg__results_hash_update(&self->results);
    note(self, status == DG_OK ? dg__record_file_add(&self->file, &self->taken, self->results.sum) : status);
}

static dg_status explain(dg_scene *scene, recorder *self, dg_status status)
{
    char cause[128];
    if (status == DG_EIO)
        return DG__FAIL(scene, status, DG__SCENE, NULL, "%s: cannot write the recording: %s", self->path,
                        uv_strerror_r(self->file.error, cause, sizeof cause));
    if (status == DG_ELIMIT)
        return DG__FAIL(scene, status, DG__SCENE, NULL,
                        "%s: the recording stopped, as more than %llu bytes of edits were waiting to be written",
                        self->path, (unsigned long long)self->limit);
    return dg__explain(scene, status);
}

static dg_status close_file(dg_scene *scene, recorder *self)
{
    dg__scene_quiesce(scene);
    scene->frame_listener = NULL;
    if (status_of(self) == DG_OK)
        note(self, dg__record_file_add(&self->file, &(dg__bytes){0}, 0));
    dg__record_file_close(&self->file);
    return explain(scene, self, status_of(self));
}

static void finish(dg_scene *scene, void *state)
{
    recorder *self = state;
    if (scene->frame_listener != NULL)
        (void)close_file(scene, self);
    dg__edit_writer_free(&self->writer);
    dg__results_hash_free(&self->results);
    dg__array_free(scene->heap, &self->taken.data);
    dg__buffer_release(self->path);
}

/* First, so that it sees none of the edits that the others make as they finish. */
static const dg__attachment_kind recorder_kind = {sizeof(recorder), 10, finish, NULL};

static dg_status set_up(dg_scene *scene, recorder *self, const char *path)
{
    self->writer.scene = scene;
    self->writer.out.heap = self->taken.heap = scene->heap;
    if ((self->path = dg__string_copy(scene->heap, path)) == NULL)
        return DG_ENOMEM;
    DG__TRY(dg_reader_create(scene, &self->results.reader));
    DG__TRY(dg__change_set_open(scene, &self->writer.changes, DG__FOLLOWS_ITEMS));
    return dg__record_file_open(&self->file, scene->heap, path, scene->eval->geometry_limit);
}

dg_status dg_recording_start(dg_scene *scene, const char *path, const dg_recording_options *options)
{
    static const dg__frame_listener frame_listener = {sending, taking, published};
    dg_recording_options chosen;
    DG__REQUIRE(scene, path);
    DG__TRY(dg__explain(
        scene, dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_recording_options, backlog_limit))));
    if (recorder_of(scene) != NULL)
        return DG__FAIL(scene, DG_EBUSY, DG__SCENE, NULL, "the scene is being recorded already");
    dg__scene_quiesce(scene);
    recorder *self = dg__attach(scene, &recorder_kind);
    if (self == NULL)
        return DG_ENOMEM;
    self->limit = chosen.backlog_limit != 0 ? chosen.backlog_limit : DEFAULT_BACKLOG;
    dg_status status = explain(scene, self, set_up(scene, self, path));
    if (status == DG_OK)
        scene->frame_listener = &frame_listener;
    else
        dg__detach(scene, &recorder_kind);
    return status;
}

dg_status dg_recording_check(dg_scene *scene)
{
    DG__REQUIRE(scene, scene);
    recorder *self = recorder_of(scene);
    if (self == NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, NULL, "the scene is not being recorded");
    return explain(scene, self, status_of(self));
}

dg_status dg_recording_stop(dg_scene *scene)
{
    DG__REQUIRE(scene, scene);
    recorder *self = recorder_of(scene);
    dg_status status = self != NULL ? close_file(scene, self) : DG_OK;
    dg__detach(scene, &recorder_kind);
    return status;
}
