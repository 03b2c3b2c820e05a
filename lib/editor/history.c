/*
 * The undo stack: steps before `done` are applied, and those after it can be redone. A step is only swapped in the
 * exact state that it left or found, so nothing is checked again. What it destroyed keeps its slot until it is dropped.
 */
#include "editor/undo_step.h"
#include "runtime/events.h"

#include <depsgraph/history.h>

enum { DEFAULT_STEPS = 1000 };

typedef struct closed_step {
    dg__undo_step undo_step;
    const char *label; /* a buffer, or NULL */
    uint64_t bytes;
    uint64_t revision; /* of the state that it leads to */
} closed_step;

typedef struct history {
    dg__undo_step open;
    closed_step *steps;
    uint32_t first, done, end; /* places in `steps` */
    uint64_t merge;            /* the caller's merge key; if not 0, the last step is applied and can grow */
    uint64_t bytes;
    uint64_t first_revision, last_revision;
    dg_history_limits limits;
} history;

static const dg__attachment_kind history_kind;

static history *history_of(const dg_scene *scene)
{
    return dg__attached(scene, &history_kind);
}

static dg_status reserve(dg_scene *scene, uint32_t count)
{
    return dg__undo_step_reserve(scene, &history_of(scene)->open, count);
}

static void take(dg_scene *scene, const dg__step *step)
{
    dg__undo_step_add(scene, &history_of(scene)->open, step);
}

static void forget(dg_scene *scene, history *self, closed_step *step)
{
    dg__undo_step_free(scene, &step->undo_step);
    dg__buffer_release(step->label);
    self->bytes -= step->bytes;
}

static void finish(dg_scene *scene, void *state)
{
    history *self = state;
    scene->journal.history = NULL;
    dg__journal_review_listeners(scene);
    for (uint32_t i = self->first; i < self->end; i++)
        forget(scene, self, &self->steps[i]);
    dg__undo_step_free(scene, &self->open);
    dg__array_free(scene->heap, &self->steps);
}

static const dg__attachment_kind history_kind = {sizeof(history), 90, finish, NULL};

static bool is_past_limits(const history *self)
{
    return self->end - self->first > self->limits.steps ||
           (self->limits.bytes != 0 && self->bytes > self->limits.bytes);
}

static void apply_limits(dg_scene *scene, history *self)
{
    for (; is_past_limits(self) && self->done - self->first > 1; self->first++) {
        self->first_revision = self->steps[self->first].revision;
        forget(scene, self, &self->steps[self->first]);
    }
    while (is_past_limits(self) && self->end > self->done)
        forget(scene, self, &self->steps[--self->end]);
    if (self->first > self->end / 2) {
        memmove(self->steps, self->steps + self->first, (self->end - self->first) * sizeof *self->steps);
        self->done -= self->first;
        self->end -= self->first;
        self->first = 0;
    }
}

static void stop_merging(dg_scene *scene, history *self)
{
    if (self->merge != 0)
        dg__table_free(scene->heap, &self->steps[self->end - 1].undo_step.places);
    self->merge = 0;
}

/* Even a step with no net effect is undone, since earlier steps expect the exact slots and items that they left. */
static dg_status take_back_open(dg_scene *scene, history *self)
{
    DG__TRY(dg__undo_step_prepare(scene, &self->open));
    dg__undo_step_swap(scene, &self->open, true);
    dg__undo_step_release(scene, &self->open);
    return DG_OK;
}

static void weigh(const dg_scene *scene, history *self, closed_step *step, uint32_t from)
{
    self->bytes -= step->bytes;
    for (uint32_t i = from; i < step->undo_step.count; i++)
        step->bytes += dg__step_weight(scene, &step->undo_step.steps[i]);
    self->bytes += step->bytes;
}

static dg_status append_open(dg_scene *scene, history *self, const char *label, uint64_t merge)
{
    closed_step step = {.undo_step = self->open};
    DG__TRY(DG__RESERVE(scene->heap, self->steps, self->done + 1));
    if (label != NULL && (step.label = dg__string_copy(scene->heap, label)) == NULL)
        return DG_ENOMEM;
    stop_merging(scene, self);
    while (self->end > self->done)
        forget(scene, self, &self->steps[--self->end]);
    self->open = (dg__undo_step){0};
    /* This only shrinks the array, so a failure does no harm. */
    (void)DG__RESIZE(scene->heap, step.undo_step.steps, step.undo_step.count);
    if ((self->merge = merge) == 0)
        dg__table_free(scene->heap, &step.undo_step.places);
    step.revision = ++self->last_revision;
    weigh(scene, self, &step, 0);
    self->steps[self->done++] = step;
    self->end = self->done;
    apply_limits(scene, self);
    return DG_OK;
}

static dg_status merge_open(dg_scene *scene, history *self)
{
    closed_step *last = &self->steps[self->end - 1];
    uint32_t count = last->undo_step.count;
    DG__TRY(dg__undo_step_reserve(scene, &last->undo_step, self->open.count));
    for (uint32_t i = 0; i < self->open.count; i++)
        dg__undo_step_add(scene, &last->undo_step, &self->open.steps[i]);
    dg__undo_step_clear(scene, &self->open);
    last->revision = ++self->last_revision;
    weigh(scene, self, last, count);
    /* Drop a merged step with no net effect, such as a drag back to its start. If memory is short, it stays. */
    if (dg__undo_step_is_idle(scene, &last->undo_step) && dg__undo_step_prepare(scene, &last->undo_step) == DG_OK) {
        dg__undo_step_swap(scene, &last->undo_step, true);
        forget(scene, self, last);
        self->done = --self->end;
        self->merge = 0;
    }
    apply_limits(scene, self);
    return DG_OK;
}

static dg_status close_open(dg_scene *scene, history *self, const char *label, uint64_t merge)
{
    if (dg__undo_step_is_idle(scene, &self->open))
        return take_back_open(scene, self);
    return dg__explain(scene, merge != 0 && merge == self->merge ? merge_open(scene, self)
                                                                 : append_open(scene, self, label, merge));
}

static dg_status find(dg_scene *scene, history **self)
{
    DG__REQUIRE(scene, scene);
    if ((*self = history_of(scene)) == NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, NULL, "the scene keeps no history");
    return DG_OK;
}

static dg_status find_to_change(dg_scene *scene, const char *call, history **self)
{
    DG__TRY(find(scene, self));
    return dg__check_no_group(scene, call);
}

static dg_status read_limits(dg_scene *scene, const dg_history_limits *given, dg_history_limits *limits)
{
    DG__TRY(
        dg__explain(scene, dg__read_sized(limits, sizeof *limits, given, DG__FIRST_SIZE(dg_history_limits, bytes))));
    if (limits->steps == 0)
        limits->steps = DEFAULT_STEPS;
    return DG_OK;
}

dg_status dg_history_start(dg_scene *scene, const dg_history_limits *limits)
{
    static const dg__history_sink sink = {reserve, take};
    dg_history_limits chosen;
    DG__REQUIRE(scene, scene);
    DG__TRY(dg__check_no_group(scene, __func__));
    DG__TRY(read_limits(scene, limits, &chosen));
    if (history_of(scene) != NULL)
        return DG__FAIL(scene, DG_EBUSY, DG__SCENE, NULL, "the scene keeps a history already");
    history *self = dg__attach(scene, &history_kind);
    if (self == NULL)
        return DG_ENOMEM;
    self->limits = chosen;
    scene->journal.history = &sink;
    dg__journal_review_listeners(scene);
    return DG_OK;
}

dg_status dg_history_stop(dg_scene *scene)
{
    DG__REQUIRE(scene, scene);
    if (history_of(scene) != NULL)
        DG__TRY(dg__check_no_group(scene, __func__));
    dg__detach(scene, &history_kind);
    return DG_OK;
}

dg_status dg_history_set_limits(dg_scene *scene, const dg_history_limits *limits)
{
    history *self;
    dg_history_limits chosen;
    DG__TRY(find_to_change(scene, __func__, &self));
    DG__TRY(read_limits(scene, limits, &chosen));
    self->limits = chosen;
    apply_limits(scene, self);
    return DG_OK;
}

dg_status dg_history_commit(dg_scene *scene, const char *label, uint64_t merge)
{
    history *self;
    DG__TRY(find_to_change(scene, __func__, &self));
    if (label != NULL && !dg__is_utf8(label))
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "a step's label must be UTF-8");
    return close_open(scene, self, label, merge);
}

dg_status dg_history_cancel(dg_scene *scene)
{
    history *self;
    DG__TRY(find_to_change(scene, __func__, &self));
    return take_back_open(scene, self);
}

dg_status dg_history_undo(dg_scene *scene)
{
    history *self;
    DG__TRY(find_to_change(scene, __func__, &self));
    bool has_open_step = !dg__undo_step_is_idle(scene, &self->open);
    if (!has_open_step && self->done == self->first)
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, NULL, "there is nothing to undo");
    DG__TRY(dg__undo_step_prepare(scene, has_open_step ? &self->open : &self->steps[self->done - 1].undo_step));
    DG__TRY(close_open(scene, self, NULL, 0));
    stop_merging(scene, self);
    dg__undo_step_swap(scene, &self->steps[--self->done].undo_step, true);
    return DG_OK;
}

dg_status dg_history_redo(dg_scene *scene)
{
    history *self;
    DG__TRY(find_to_change(scene, __func__, &self));
    if (self->done == self->end || !dg__undo_step_is_idle(scene, &self->open))
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, NULL, "there is nothing to redo");
    DG__TRY(take_back_open(scene, self));
    DG__TRY(dg__undo_step_prepare(scene, &self->steps[self->done].undo_step));
    dg__undo_step_swap(scene, &self->steps[self->done++].undo_step, false);
    return DG_OK;
}

static dg_history_info describe(const dg_scene *scene, const history *self)
{
    bool has_open_step = !dg__undo_step_is_idle(scene, &self->open);
    return (dg_history_info){.undo_steps = self->done - self->first,
                             .redo_steps = has_open_step ? 0 : self->end - self->done,
                             .has_open_step = has_open_step,
                             .bytes = self->bytes,
                             .revision = self->done != self->first ? self->steps[self->done - 1].revision
                                                                   : self->first_revision};
}

dg_status dg_history_get_info(dg_scene *scene, dg_history_info *info)
{
    history *self;
    DG__REQUIRE(scene, info);
    DG__TRY(find(scene, &self));
    dg_history_info now = describe(scene, self);
    return dg__explain(scene, dg__write_sized(info, &now, sizeof now, DG__FIRST_SIZE(dg_history_info, revision)));
}

dg_status dg_history_label(dg_scene *scene, uint32_t step, const char **label)
{
    history *self;
    DG__REQUIRE(scene, label);
    DG__TRY(find(scene, &self));
    dg_history_info now = describe(scene, self);
    if (step >= now.undo_steps + now.redo_steps)
        return DG__FAIL(scene, DG_ERANGE, DG__SCENE, NULL, "the step %u is out of range: the history has %u", step,
                        now.undo_steps + now.redo_steps);
    const char *held = self->steps[self->first + step].label;
    *label = held != NULL ? held : "";
    return DG_OK;
}
