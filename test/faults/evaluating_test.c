/* Refusals while a scene is made and evaluated: inline, on its own thread and with workers. */
#include "base/workers.h"
#include "faults/trial.h"

#include <glob.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { SHARES = 8 };

static void count_frame(void *frames)
{
    ++*(int *)frames;
}

static void start_everything(trial *t)
{
    dg_scene_options options = trial_options(t, 2);
    dg_evaluator *evaluator;
    dg_notifier *notifier;
    dg_object object;
    uv_loop_t loop;
    int frames = 0;
    dg_notifier_options listener = {.ready = count_frame, .user = &frames};
    cr_assert_eq(uv_loop_init(&loop), 0);
    ATTEMPT(t, dg_scene_create(&options, &t->s.scene));
    ATTEMPT(t, dg_reader_create(t->s.scene, &t->s.reader));
    ATTEMPT(t, dg_object_create(t->s.scene, "a", &object));
    check_frame(t);
    ATTEMPT(t, dg_notifier_open(t->s.scene, &loop, &listener, &notifier));
    ATTEMPT(t, dg_evaluator_start(t->s.scene, NULL, &evaluator));
    ATTEMPT(t, dg_scene_reserve(t->s.scene, 300));
    ATTEMPT(t, dg_object_move(t->s.scene, object, (dg_vec3){1, 2, 3}));
    check_frame(t);
    ATTEMPT(t, dg_scene_trim(t->s.scene));
    (void)uv_run(&loop, UV_RUN_NOWAIT);
    cr_assert_eq(frames, 1, "%s", t->context);
    dg_notifier_close(notifier);
    (void)uv_run(&loop, UV_RUN_DEFAULT);
    cr_assert_eq(uv_loop_close(&loop), 0, "%s", t->context);
}

Test(refusals, while_starting)
{
    refuse_each_request("starting", start_everything, NULL, SIZE_MAX);
}

typedef struct evaluation {
    char *file;
    bool is_threaded;
} evaluation;

static void evaluate_file(trial *t)
{
    const evaluation *given = t->subject;
    dg_evaluator *evaluator;
    dg_reader *latecomer;
    set_stage(t, NULL, 1);
    OK(dg_scene_load_memory(t->s.scene, given->file, strlen(given->file), NULL, NULL, NULL));
    if (given->is_threaded)
        OK(dg_evaluator_start(t->s.scene, NULL, &evaluator));
    check_frame(t);
    ATTEMPT(t, dg_reader_create(t->s.scene, &latecomer));
    ATTEMPT(t, dg_scene_trim(t->s.scene));
    ATTEMPT(t, dg_scene_set_frame(t->s.scene, 2.5));
    check_frame(t);
    follower late = {0};
    follow(&late, t->s.scene, dg_reader_acquire(latecomer), t->context);
    free(late.objects);
    dg_reader_destroy(latecomer);
}

Test(refusals, while_evaluating_every_type)
{
    for (uint32_t share = 0; share < SHARES; share++) {
        char title[64];
        evaluation given = {file_with_types(share, SHARES), share % 2 != 0};
        snprintf(title, sizeof title, "evaluating share %u of the types", share);
        refuse_each_request(title, evaluate_file, &given, 40);
        free(given.file);
    }
}

/* Does nothing unless the variable DG_TEST_CASES is a pattern of conformance cases' files. */
Test(refusals, while_evaluating_given_cases)
{
    const char *pattern = getenv("DG_TEST_CASES");
    glob_t files;
    if (pattern == NULL)
        return;
    cr_assert_eq(glob(pattern, 0, NULL, &files), 0, "nothing matches %s", pattern);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        json_t *whole = json_load_file(files.gl_pathv[i], 0, NULL);
        size_t size = json_dumpb(json_object_get(whole, "scene"), NULL, 0, 0);
        evaluation given = {calloc(size + 1, 1), false};
        cr_assert(size != 0 && given.file != NULL, "%s has no scene", files.gl_pathv[i]);
        (void)json_dumpb(json_object_get(whole, "scene"), given.file, size, 0);
        json_decref(whole);
        refuse_each_request(files.gl_pathv[i], evaluate_file, &given, 20);
        free(given.file);
    }
    globfree(&files);
}

/* Large enough to call the workers, and steady enough for the graph to learn its cached schedule. */
static void move_a_crowd(trial *t)
{
    enum { CROWD = 400 };
    dg_object crowd[CROWD];
    set_stage(t,
              "`meshes`: [{`name`: `a`, `positions`: [[0,0,0], [1,0,0], [1,1,0]], `faces`: [[0,1,2]]}],"
              "`objects`: [{`name`: `goal`}]",
              4);
    dg_item goal = item_at(&t->s, "objects['goal']"), mesh = item_at(&t->s, "meshes['a']"), modifier;
    for (uint32_t i = 0; i < CROWD; i++) {
        OK(dg_object_create(t->s.scene, NULL, &crowd[i]));
        if (i % 10 != 0)
            continue;
        OK(dg_object_set_mesh(t->s.scene, crowd[i], dg_item_mesh(mesh)));
        OK(dg_item_add(t->s.scene, dg_object_item(crowd[i]), "modifiers", "MIRROR", NULL, &modifier));
        OK(dg_item_set_reference(t->s.scene, modifier, "mirror_object", goal));
        OK(dg_item_add(t->s.scene, dg_object_item(crowd[i]), "modifiers", "SUBSURF", NULL, NULL));
    }
    for (uint32_t frame = 0; frame < 6; frame++) {
        for (uint32_t i = 0; i < CROWD; i++)
            OK(dg_object_set_location(t->s.scene, crowd[i], (dg_vec3){(float)(frame + 1), (float)i, 0}));
        check_frame(t);
    }
}

Test(refusals, while_workers_evaluate)
{
    refuse_each_request("a crowd", move_a_crowd, NULL, 25);
}

/* The digest of the results has no vertex groups, so DISPLACE turns one into positions. */
static void edit_a_mirrored_mesh(trial *t)
{
    static const char *const edits[] = {
        "{`set`: `meshes['a'].positions[0]`, `to`: [-3, 0, 0]}",
        "{`set`: `meshes['a'].vertex_groups['a.R'].weights`, `to`: [0.5]}",
        "{`set`: `objects['a'].modifiers[0].use_mirror_u`, `to`: true}",
        "{`set`: `meshes['a'].attributes['sharp_edge'].values`, `to`: [false]}",
        "{`set`: `meshes['a'].positions[0]`, `to`: [0.5, 0, 0]}",
    };
    set_stage(t,
              "`meshes`: [{`name`: `a`, `positions`: [[-1,-1,0], [1,0,0], [1,1,0], [-1,1,0], [-1,0,2]], "
              "  `faces`: [[0,1,2,3]], `edges`: [[1,4]], `smooth`: [true], `uvs`: [[0,0], [1,0], [1,1], [0,1]], "
              "  `vertex_groups`: [{`name`: `a.L`, `weights`: [0,1,1,0,1]}, "
              "    {`name`: `a.R`, `indices`: [0], `weights`: [1]}], "
              "  `attributes`: [{`name`: `sharp_edge`, `type`: `BOOLEAN`, `domain`: `EDGE`, `values`: [true]}, "
              "    {`name`: `tint`, `type`: `FLOAT_COLOR`, `domain`: `EDGE`, `values`: [[1,0,0,1]]}, "
              "    {`name`: `custom_normal`, `type`: `FLOAT_VECTOR`, `domain`: `FACE`, `values`: [[0.6,0,0.8]]}]}], "
              "`objects`: [{`name`: `a`, `data`: `a`, `modifiers`: ["
              "  {`type`: `MIRROR`, `use_axis`: [true, true, false], `use_bisect_axis`: [true, true, false]}, "
              "  {`type`: `DISPLACE`, `direction`: `Z`, `vertex_group`: `a.L`}]}]",
              1);
    check_frame(t);
    for (size_t i = 0; i < LENGTH(edits); i++) {
        OK(try_edit(&t->s, edits[i]));
        check_frame(t);
    }
}

Test(refusals, while_mirroring)
{
    refuse_each_request("mirroring", edit_a_mirrored_mesh, NULL, 100);
}

/* With no thread to be had, the evaluating one does all the work. */
static void sum_range(void *total, uint32_t begin, uint32_t end)
{
    for (uint32_t i = begin; i < end; i++)
        *(atomic_uint *)total += i;
}

static void split_work(trial *t)
{
    dg__heap *heap;
    dg__workers *workers;
    ATTEMPT(t, dg__heap_create(counting(&t->memory), &heap));
    ATTEMPT(t, dg__workers_create(heap, 4, &workers));
    for (int round = 0; round < 2; round++) {
        atomic_uint total = 0;
        resume_refusing();
        dg__workers_split(workers, 1000, 10, sum_range, &total);
        (void)pause_refusing();
        cr_assert_eq(total, 999 * 1000 / 2, "%s", t->context);
    }
    dg__workers_destroy(workers);
    dg__heap_release(heap);
}

Test(refusals, while_workers_start)
{
    refuse_each_request("workers", split_work, NULL, SIZE_MAX);
}
