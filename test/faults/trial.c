#include "faults/trial.h"

#include "random/content.h"

#include <depsgraph/save.h>

#include <stdio.h>
#include <stdlib.h>

static uint64_t *next_mark(trial *t)
{
    cr_assert_lt(t->mark_count, MOST_MARKS);
    return &t->marks[t->mark_count++];
}

void expect_as_first(trial *t, uint64_t value, const char *what)
{
    uint64_t *mark = next_mark(t);
    if (t->is_first)
        *mark = value;
    cr_assert_eq(value, *mark, "%s: %s differs at mark %u", t->context, what, t->mark_count);
}

/* Until something is refused, a run is the first one over again. */
static void check(trial *t, uint64_t (*measure)(trial *t), const char *what)
{
    if (t->is_first || t->was_refused)
        expect_as_first(t, measure(t), what);
    else
        (void)next_mark(t);
}

static uint64_t digest_written(const trial *t)
{
    return t->s.scene != NULL ? digest_content(t->s.scene) : 0;
}

void begin_attempt(trial *t)
{
    uint64_t *mark = next_mark(t);
    if (t->is_first)
        *mark = digest_written(t);
    resume_refusing();
}

bool has_failed(trial *t, dg_status status, const char *call)
{
    unsigned refused = pause_refusing();
    const char *text = t->error != NULL ? dg_io_error_text(t->error) : dg_scene_error(t->s.scene);
    t->was_refused |= refused != 0;
    if (status == DG_OK) {
        cr_assert_null(t->error, "%s: %s succeeded with an error", t->context, call);
        return false;
    }
    cr_assert((status == DG_ENOMEM && (refused & REFUSED_MEMORY)) ||
                  (status == DG_ESYSTEM && (refused & REFUSED_SYSTEM)),
              "%s: %s gave \"%s\": %s", t->context, call, dg_status_string(status), text);
    if (t->s.scene != NULL && strncmp(call, "dg_notifier", strlen("dg_notifier")) != 0)
        cr_assert(strstr(text, "memory") != NULL || strstr(text, "thread") != NULL || strstr(text, "system") != NULL,
                  "%s: %s said \"%s\"", t->context, call, text);
    dg_io_error_destroy(t->error);
    t->error = NULL;
    t->failures++;
    return true;
}

bool must_try_again(trial *t, dg_status status, const char *call)
{
    if (!has_failed(t, status, call))
        return false;
    cr_assert_eq(digest_written(t), t->marks[t->mark_count - 1], "%s: %s failed, but changed the scene", t->context,
                 call);
    resume_refusing();
    return true;
}

dg_scene_options trial_options(trial *t, uint32_t workers)
{
    return (dg_scene_options){sizeof(dg_scene_options), workers, counting(&t->memory), 0, GEOMETRY_LIMIT};
}

void set_stage(trial *t, const char *json, uint32_t workers)
{
    dg_scene_options options = trial_options(t, workers);
    t->s = load_stage(json, &options);
    ask_for_all_mesh_data(t->s.scene, &t->s.reader);
}

static uint64_t acquire(trial *t)
{
    dg_snapshot_info info = {.size = sizeof info};
    t->s.snapshot = dg_reader_acquire(t->s.reader);
    follow(&t->renderer, t->s.scene, t->s.snapshot, t->context);
    OK(dg_snapshot_get_info(t->s.snapshot, &info));
    return info.number;
}

void attempt_frame(trial *t)
{
    dg_snapshot_info before = {.size = sizeof before};
    if (t->s.snapshot != NULL)
        OK(dg_snapshot_get_info(t->s.snapshot, &before));
    resume_refusing();
    if (has_failed(t, dg_scene_evaluate(t->s.scene), "dg_scene_evaluate")) {
        cr_assert_eq(acquire(t), before.number, "%s: a failed evaluation published a frame", t->context);
        OK(dg_scene_evaluate(t->s.scene));
    }
    (void)acquire(t);
}

static uint64_t digest_shown(const stage *s, dg_object object)
{
    uint64_t hash = 0;
    dg_bounds bounds;
    dg_mesh_view mesh = {.size = sizeof mesh};
    dg_skin_view skin = {.size = sizeof skin};
    digest sums = digest_object(s->scene, s->snapshot, object);
    OK(dg_snapshot_world_bounds(s->snapshot, object, &bounds));
    mix_bytes(&hash, &sums, sizeof sums);
    mix_bytes(&hash, &bounds, sizeof bounds);
    if (dg_snapshot_get_skin(s->snapshot, object, &skin) == DG_OK) {
        OK(dg_snapshot_get_mesh(s->snapshot, object, &mesh));
        mix_bytes(&hash, skin.morph_weights, skin.morph_count * sizeof(float));
        mix_bytes(&hash, skin.joint_matrices, skin.joint_count * sizeof(float[16]));
        mix_bytes(&hash, skin.joint_weights, sizeof(float) * skin.joints_per_vertex * mesh.vertex_count);
    }
    return hash;
}

/* A failed call may use handles up, so this goes by none, and by no order of objects. */
static uint64_t measure_results(trial *t)
{
    const stage *s = &t->s;
    const char *text;
    uint64_t hash = 0;
    for (dg_object object = {0}; (object = dg_snapshot_next_object(s->snapshot, object)).index != 0;)
        hash += digest_shown(s, object);
    for (dg_item item = SCENE; dg_item_next(s->scene, SCENE, "materials", item, &item) == DG_OK && item.index != 0;) {
        dg_material_values values = {.size = sizeof values};
        OK(dg_snapshot_get_material(s->snapshot, dg_item_material(item), &values));
        mix_bytes(&hash, &values, sizeof values);
    }
    for (uint32_t i = 0; (text = dg_snapshot_diagnostic(s->snapshot, i)) != NULL; i++)
        mix_bytes(&hash, text, strlen(text));
    return hash;
}

void check_results(trial *t)
{
    (void)acquire(t);
    check(t, measure_results, "the result");
}

void check_frame(trial *t)
{
    attempt_frame(t);
    check(t, measure_results, "the result");
}

dg_status hash_text(void *hash, const char *text, size_t length)
{
    mix_bytes(hash, text, length);
    return DG_OK;
}

static uint64_t measure_content(trial *t)
{
    uint64_t hash = 0;
    OK(dg_scene_write(t->s.scene, hash_text, &hash, &(dg_save_options){.flags = DG_SAVE_WITHOUT_IDS}, NULL));
    return hash;
}

void skip_check(trial *t)
{
    (void)next_mark(t);
}

void check_content(trial *t)
{
    check(t, measure_content, "the content");
}

static dg_status write_to_stream(void *stream, const char *text, size_t length)
{
    return fwrite(text, 1, length, stream) == length ? DG_OK : DG_EIO;
}

char *file_with_types(uint32_t share, uint32_t shares)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    stage s = load_stage(starting_scene, NULL);
    cr_assert_not_null(stream);
    add_share_of_types(s.scene, share, shares);
    OK(dg_scene_write(s.scene, write_to_stream, stream, NULL, NULL));
    cr_assert_eq(fclose(stream), 0);
    close_stage(&s);
    return text;
}

/* Gives the number of calls that failed. */
static uint32_t play(const char *title, void (*story)(trial *t), trial *t, size_t nth, bool is_lasting)
{
    long held = resources_held();
    snprintf(t->context, sizeof t->context, "%s, refusing request %zu%s", title, nth, is_lasting ? " and on" : "");
    t->is_first = nth == 0;
    plan_refusal(nth, is_lasting);
    story(t);
    close_stage(&t->s);
    free(t->renderer.objects);
    cr_assert_eq(t->memory.bytes, 0, "%s: the scene leaked", t->context);
    cr_assert_eq(resources_held(), held, "%s: a thread or a lock leaked", t->context);
    return t->failures;
}

void refuse_each_request(const char *title, void (*story)(trial *t), const void *subject, size_t most)
{
    uint64_t marks[MOST_MARKS];
    const char *depth = getenv("DG_TEST_FAULTS");
    size_t failures = play(title, story, &(trial){.subject = subject, .marks = marks}, 0, false);
    size_t requests = requests_counted(), system[MOST_SYSTEM_REQUESTS], system_count = list_system_requests(system);
    for (size_t i = 0; i < system_count; i++)
        failures += play(title, story, &(trial){.subject = subject, .marks = marks}, system[i], false);
    if (depth != NULL)
        most = strcmp(depth, "all") == 0 ? requests : strtoul(depth, NULL, 10);
    most = most < requests ? most : requests;
    for (size_t i = 0; i < 2 * most; i++) {
        /* In a sample the two sorts of refusal fall on different requests. */
        size_t nth = 1 + i * requests / (2 * most);
        failures += play(title, story, &(trial){.subject = subject, .marks = marks}, nth, i % 2 != 0);
    }
    printf("%s: %zu requests, %zu runs, %zu errors\n", title, requests, system_count + 2 * most, failures);
    cr_assert_gt(failures, 0, "%s: nothing failed", title);
}
