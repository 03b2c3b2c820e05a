/* Refusals while files are loaded, imported, saved, recorded and replayed. */
#include "faults/trial.h"
#include "io/gltf/gltf_model.h"

#include <depsgraph/import.h>
#include <depsgraph/save.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifndef DG_TEST_FOLDER
#define DG_TEST_FOLDER "test"
#endif
#define VERSION_1 DG_TEST_FOLDER "/io/scene_file/version1.json"

static char folder[] = "refusals-XXXXXX", path[64];

static void write_file(const char *name, const void *bytes, size_t size)
{
    FILE *file = fopen(name, "wb");
    cr_assert(file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void make_folder(const void *bytes, size_t size)
{
    cr_assert_not_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/file", folder);
    write_file(path, bytes, size);
}

/* This also finds anything that was left beside the file. */
static void remove_folder(void)
{
    cr_assert(remove(path) == 0 && rmdir(folder) == 0);
}

static void hash_warning(void *hash, const dg_io_error *warning)
{
    mix_bytes(hash, dg_io_error_text(warning), strlen(dg_io_error_text(warning)));
}

static void play_first_clip(trial *t, const dg_model *model)
{
    if (model != NULL)
        ATTEMPT(t, dg_object_play(t->s.scene, model->root, model->clips[0], 0, NULL));
    ATTEMPT(t, dg_scene_set_frame(t->s.scene, 9));
    check_frame(t);
}

static void load(trial *t)
{
    dg_model *model;
    uint64_t warnings;
    dg_load_options options = {.warn = hash_warning, .user = &warnings, .model = &model};
    set_stage(t, NULL, 1);
    ATTEMPT(t, (warnings = 0, dg_scene_load(t->s.scene, t->subject, &options, &t->error)));
    expect_as_first(t, warnings, "a warning");
    check_content(t);
    check_frame(t);
    play_first_clip(t, model);
    dg_model_destroy(model);
}

static dg_status step_until_rest(trial *t, dg_import *import)
{
    for (dg_import_progress progress = {.size = sizeof progress};;) {
        dg_status status = dg_import_step(import, 20, &t->error);
        OK(dg_import_get_progress(import, &progress));
        if (progress.state == DG_IMPORT_ADDED || progress.state == DG_IMPORT_REMOVED)
            return status;
        if (progress.state == DG_IMPORT_READING)
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
        if (status != DG_OK) {
            cr_assert(status == DG_ENOMEM && progress.state == DG_IMPORT_REMOVING, "%s", t->context);
            dg_io_error_destroy(t->error);
            relent();
        }
    }
}

static dg_status import_whole(trial *t, uint64_t *warnings, dg_import **import)
{
    dg_import_options options = {
        .prefix = "far/", .parent = object_named(&t->s, "land"), .warn = hash_warning, .user = warnings};
    *warnings = 0;
    dg_status status = dg_import_start(t->s.scene, t->subject, &options, import, &t->error);
    if (status == DG_OK && (status = step_until_rest(t, *import)) != DG_OK)
        dg_import_destroy(*import);
    return status;
}

static void import_and_unload(trial *t)
{
    dg_import *import;
    uint64_t warnings;
    set_stage(t, "`objects`: [{`name`: `land`, `location`: [1, 2, 3]}]", 1);
    ATTEMPT(t, import_whole(t, &warnings, &import));
    expect_as_first(t, warnings, "a warning");
    /* A failed import has freed its objects' places, which the second takes in another order. */
    if (t->failures == 0)
        check_content(t);
    else
        skip_check(t);
    play_first_clip(t, dg_import_model(import));
    dg_import_unload(import);
    ATTEMPT(t, step_until_rest(t, import));
    dg_import_destroy(import);
    check_frame(t);
    check_content(t);
}

Test(refusals, while_loading_the_first_version)
{
    refuse_each_request("loading version 1", load, VERSION_1, 200);
}

Test(refusals, while_importing_the_first_version)
{
    refuse_each_request("importing version 1", import_and_unload, VERSION_1, 100);
}

Test(refusals, while_loading_every_type)
{
    char *text = file_with_types(0, 1);
    make_folder(text, strlen(text));
    free(text);
    refuse_each_request("loading every type", load, path, 25);
    remove_folder();
}

/* Skinned, morphed and animated. */
static void make_model(sample *m)
{
    ADD_TRIANGLE(m);
    ADD_BYTES(m, "VEC4", 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(m, "VEC4", 0.5F, 0.5F, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(m, "SCALAR", 0, 0.5F, 1);
    ADD_BYTES(m, "SCALAR", 0, 1, 2);
    ADD_FLOATS(m, "VEC2", 0, 0, 1, 0, 0, 1);
    pack(m,
         "`materials`: [{`name`: `paint`, `normalTexture`: {`index`: 0}, `extensions`: {`KHR_materials_unlit`: {}}}],"
         "`textures`: [{`source`: 0, `extensions`: {`EXT_texture_webp`: {`source`: 1}}}],"
         "`images`: [{`uri`: `data:,abc`}, {`uri`: `absent.webp`}],"
         "`cameras`: [{`type`: `perspective`, `perspective`: {`yfov`: 1, `znear`: 1}}],"
         "`skins`: [{`joints`: [1, 2]}],"
         "`meshes`: [{`weights`: [0.5], `primitives`: [{`indices`: 4, `material`: 0, `targets`: [{`POSITION`: 0, "
         "`NORMAL`: 0}],"
         " `attributes`: {`POSITION`: 0, `JOINTS_0`: 1, `WEIGHTS_0`: 2, `TEXCOORD_0`: 5,"
         " `TEXCOORD_1`: 5, `NORMAL`: 0, `COLOR_0`: 0}}]}],"
         "`nodes`: [{`mesh`: 0, `skin`: 0, `camera`: 0}, {`name`: `hip`, `children`: [2]}, "
         " {`name`: `hip`, `scale`: [1, 2, 1], `extras`: {`a`: [1, 2], `b`: {`c`: `d`}}},"
         " {`name`: `hip.2`, `mesh`: 0, `extensions`: {`KHR_node_visibility`: {`visible`: false},"
         "  `EXT_mesh_gpu_instancing`: {`attributes`: {`SCALE`: 0, `_ID`: 0}}}}],"
         "`animations`: [{`samplers`: [{`input`: 3, `output`: 3}, {`input`: 3, `output`: 0}], `channels`: ["
         " {`sampler`: 0, `target`: {`node`: 0, `path`: `weights`}},"
         " {`sampler`: 1, `target`: {`node`: 1, `path`: `translation`}}]}], `scenes`: [{`nodes`: [0, 1, 3]}]");
    make_folder(m->file, m->file_size);
}

Test(refusals, while_loading_a_model)
{
    static sample m = {.uri = "data.bin"};
    char buffer[sizeof path];
    make_model(&m);
    snprintf(buffer, sizeof buffer, "%s/%s", folder, m.uri);
    write_file(buffer, m.data, m.data_size);
    refuse_each_request("loading a model", load, path, SIZE_MAX);
    cr_assert_eq(remove(buffer), 0);
    remove_folder();
}

Test(refusals, while_importing_a_model)
{
    static sample m;
    make_model(&m);
    refuse_each_request("importing a model", import_and_unload, path, 150);
    remove_folder();
}

static void apply_script(trial *t)
{
    /* The tokens grow in length, so that a parser needs more room at a quote, after a number and inside a text. */
    static const char text[] =
        "[[{\"set\": \"objects[0].id0\", \"to\": 1}],"
        " [{\"frame\": 2.50000000000000000000000000000},"
        "  {\"add\": \"objects\", \"value\": {\"name\": \"A name that is long enough to need more room than any "
        "before\\u00e9\","
        "   \"parent\": \"a\", \"constraints\": [{\"type\": \"TRACK_TO\", \"target\": \"a\"}, {\"type\": \"SPRING\", "
        "\"k\": [1]}]}},"
        "  {\"set\": \"objects['a']['speed']\", \"to\": 7}, {\"set\": \"objects['a'].location\", \"to\": [1, 2, 3]},"
        "  {\"add\": \"drivers\", \"value\": {\"path\": \"objects['a'].scale[0]\", \"expression\": \"frame * 2\"}}],"
        " [{\"set\": \"objects['a'].modifiers\", \"to\": [{\"type\": \"ARRAY\"}, {\"type\": \"MIRROR\"}]},"
        "  {\"move\": \"objects['a'].modifiers[1]\", \"to\": 0}, {\"remove\": \"objects['b']\"}]]";
    dg_script *script;
    set_stage(t, "`objects`: [{`name`: `a`}, {`name`: `b`, `parent`: `a`}]", 1);
    ATTEMPT(t, dg_script_load_memory(text, strlen(text), "steps", &script, &t->error));
    for (uint32_t i = 1; i < dg_script_step_count(script); i++) {
        ATTEMPT(t, dg_script_apply(script, i, t->s.scene, NULL, &t->error));
        check_frame(t);
        check_content(t);
    }
    dg_script_destroy(script);
}

Test(refusals, of_a_script)
{
    refuse_each_request("a script", apply_script, NULL, SIZE_MAX);
}

static uint64_t hash_file(void)
{
    uint64_t hash = 0;
    char bytes[4096];
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file);
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, file)) != 0;)
        mix_bytes(&hash, bytes, size);
    fclose(file);
    return hash;
}

static void save(trial *t)
{
    set_stage(t, NULL, 1);
    OK(dg_scene_save(t->s.scene, path, NULL, NULL));
    uint64_t old = hash_file();
    OK(dg_scene_load(t->s.scene, VERSION_1, NULL, NULL));
    resume_refusing();
    if (has_failed(t, dg_scene_save(t->s.scene, path, NULL, &t->error), "dg_scene_save")) {
        cr_assert_eq(hash_file(), old, "%s: the old file is gone", t->context);
        OK(dg_scene_save(t->s.scene, path, NULL, NULL));
    }
    expect_as_first(t, hash_file(), "the file");
}

Test(refusals, while_saving)
{
    make_folder("", 0);
    refuse_each_request("saving", save, NULL, 150);
    remove_folder();
}

enum { RECORDED_FRAMES = 3 };

/* Gives the first failure. Every frame that plays must have its recorded hash. */
static dg_status replay_all(dg_scene *scene, dg_replay_info *info)
{
    bool has_frame = true;
    dg_status status = dg_replay_start(scene, path);
    while (status == DG_OK && (status = dg_replay_next_frame(scene, &has_frame)) == DG_OK && has_frame)
        if ((status = dg_scene_evaluate(scene)) == DG_OK)
            status = dg_replay_check(scene);
    return status == DG_OK ? dg_replay_get_info(scene, info) : status;
}

static void record(trial *t)
{
    dg_replay_info info = {.size = sizeof info};
    dg_evaluator *evaluator;
    set_stage(t, starting_scene, 1);
    dg_scene *scene = t->s.scene;
    OK(dg_scene_evaluate(scene));
    check_results(t);
    ATTEMPT(t, dg_recording_start(scene, path, NULL));
    check_frame(t);
    ATTEMPT(t, dg_object_duplicate(scene, object_named(&t->s, "b"), NULL));
    check_frame(t);
    OK(dg_evaluator_start(scene, NULL, &evaluator));
    ATTEMPT(t, dg_object_destroy(scene, object_named(&t->s, "c")));
    ATTEMPT(t, dg_scene_set_frame(scene, 2));
    check_frame(t);
    resume_refusing();
    dg_status status = dg_recording_stop(scene);
    t->was_refused |= pause_refusing() != 0;
    cr_assert(status == DG_OK || (status == DG_ENOMEM && t->was_refused), "%s: %s", t->context, dg_scene_error(scene));

    stage again = load_stage(NULL, NULL);
    cr_assert_eq(replay_all(again.scene, &info), DG_OK, "%s: %s", t->context, dg_scene_error(again.scene));
    cr_assert_eq(info.is_cut_off, status != DG_OK, "%s", t->context);
    cr_assert(info.is_cut_off || info.frames == RECORDED_FRAMES, "%s", t->context);
    close_stage(&again);
}

/* A replay that fails cannot go on, but leaves a scene that is sound. */
static void replay(trial *t)
{
    dg_replay_info info = {.size = sizeof info};
    set_stage(t, NULL, 1);
    resume_refusing();
    if (has_failed(t, replay_all(t->s.scene, &info), "a replay")) {
        OK(dg_scene_evaluate(t->s.scene));
        return;
    }
    cr_assert(info.frames == RECORDED_FRAMES && !info.is_cut_off, "%s", t->context);
    check_results(t);
}

static void record_undisturbed(void)
{
    uint64_t marks[MOST_MARKS];
    trial t = {.marks = marks, .is_first = true};
    plan_refusal(0, false);
    record(&t);
    close_stage(&t.s);
    free(t.renderer.objects);
}

Test(refusals, while_recording_and_replaying)
{
    make_folder("", 0);
    refuse_each_request("recording", record, NULL, 100);
    record_undisturbed();
    refuse_each_request("replaying", replay, NULL, 150);
    remove_folder();
}
