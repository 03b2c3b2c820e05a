/* The calls that play a recording. */
#include "recording/replay.h"

static void finish(dg_scene *scene, void *state)
{
    dg__replay *self = state;
    for (uint32_t i = 0; i < DG__CAPACITY(self->items); i++) {
        dg__buffer_release(self->items[i].name);
        dg__buffer_release(self->items[i].settings);
    }
    for (uint32_t i = 0; i < self->name_count; i++)
        dg__buffer_release(self->names[i]);
    void *arrays[] = {&self->frame.data, &self->names, &self->items, &self->numbers, &self->round};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(scene->heap, arrays[i]);
    if (self->file >= 0)
        (void)dg__close_file(self->file);
    dg__results_hash_free(&self->results);
    dg__buffer_release(self->path);
}

static const dg__attachment_kind replay_kind = {sizeof(dg__replay), 20, finish, NULL};

static const char *cause_of(const dg_scene *scene, dg_status status)
{
    return status == DG_ENOMEM ? dg_status_string(status) : dg_scene_error(scene);
}

static dg_status set_up(dg__replay *self, const char *path)
{
    if ((self->path = dg__string_copy(self->scene->heap, path)) == NULL)
        return DG_ENOMEM;
    DG__TRY(dg_reader_create(self->scene, &self->results.reader));
    return dg__replay_open_file(self);
}

dg_status dg_replay_start(dg_scene *scene, const char *path)
{
    DG__REQUIRE(scene, path);
    if (dg__attached(scene, &replay_kind) != NULL || scene->object_slots > 1 || scene->item_slots > DG__ROOT + 1)
        return DG__FAIL(scene, DG_EBUSY, DG__SCENE, NULL, "%s: a replay needs a new scene of its own", path);
    dg__scene_quiesce(scene);
    dg__replay *self = dg__attach(scene, &replay_kind);
    if (self == NULL)
        return DG_ENOMEM;
    self->scene = scene;
    self->file = -1;
    self->frame.heap = scene->heap;
    dg_status status = set_up(self, path);
    if (status != DG_OK) {
        dg__detach(scene, &replay_kind);
        return DG__FAIL(scene, status, DG__SCENE, NULL, "%s: %s", path, cause_of(scene, status));
    }
    return DG_OK;
}

dg_status dg_replay_stop(dg_scene *scene)
{
    DG__REQUIRE(scene, scene);
    dg__detach(scene, &replay_kind);
    return DG_OK;
}

static dg_status find(dg_scene *scene, dg__replay **self)
{
    DG__REQUIRE(scene, scene);
    if ((*self = dg__attached(scene, &replay_kind)) == NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, NULL, "the scene has no replay");
    return DG_OK;
}

static dg_status apply_batch(dg__replay *self)
{
    dg_scene *scene = self->scene;
    uint64_t bits = dg__take_number(&self->in, UINT64_MAX);
    double frame;
    memcpy(&frame, &bits, sizeof frame);
    DG__TRY(dg_scene_set_frame(scene, frame));
    DG__TRY(dg_scene_set_tag(scene, dg__take_number(&self->in, UINT64_MAX)));
    DG__TRY(dg__replay_objects(self));
    DG__TRY(dg__replay_moves(self));
    DG__RETURN_ATOMICALLY(scene, dg__replay_reconcile(self));
}

static dg_status apply_frame(dg__replay *self)
{
    DG__TRY(dg__replay_read_frame(self));
    while (!self->info.has_ended && self->in.at != self->in.end)
        DG__TRY(apply_batch(self));
    return DG_OK;
}

dg_status dg_replay_next_frame(dg_scene *scene, bool *has_frame)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__replay *self;
    DG__REQUIRE(scene, has_frame);
    *has_frame = false;
    DG__TRY(find(scene, &self));
    if (self->has_failed || dg__is_in_group(scene))
        return DG__REFUSE(self, DG_EBUSY, "%s: a replay cannot go on %s", self->path,
                          self->has_failed ? "after a frame that failed" : "inside a group of edits");
    if (scene->journal.history != NULL)
        return DG__REFUSE(self, DG_EBUSY, "%s: a replay cannot go on while the scene keeps a history", self->path);
    dg_status status = self->info.has_ended ? DG_OK : apply_frame(self);
    if ((self->has_failed = status != DG_OK))
        return DG__REFUSE(self, status, "%s: frame %llu: %s", self->path, (unsigned long long)self->info.frames + 1,
                          cause_of(scene, status));
    if ((*has_frame = !self->info.has_ended)) {
        self->info.frames++;
        self->info.signature = dg__mix_number(self->info.signature, self->hash);
    }
    return DG_OK;
}

dg_status dg_replay_check(dg_scene *scene)
{
    dg__replay *self;
    DG__TRY(find(scene, &self));
    dg__scene_quiesce(scene);
    if ((self->has_lost_hash = self->has_lost_hash || dg__results_hash_update(&self->results) != DG_OK))
        return dg__explain(scene, DG_ENOMEM);
    if (self->results.sum == self->hash)
        return DG_OK;
    if (self->has_old_hashes)
        return DG__REFUSE(self, DG_EUNSUPPORTED,
                          "%s: its hashes cannot be checked: it was recorded by an earlier release, whose results "
                          "differ in their last bits",
                          self->path);
    return DG__REFUSE(self, DG_EINVAL, "%s: frame %llu: the results differ: their hash is %016llx, and was %016llx",
                      self->path, (unsigned long long)self->info.frames, (unsigned long long)self->results.sum,
                      (unsigned long long)self->hash);
}

dg_status dg_replay_get_info(dg_scene *scene, dg_replay_info *info)
{
    dg__replay *self;
    DG__REQUIRE(scene, info);
    DG__TRY(find(scene, &self));
    return dg__explain(scene,
                       dg__write_sized(info, &self->info, sizeof *info, DG__FIRST_SIZE(dg_replay_info, signature)));
}
