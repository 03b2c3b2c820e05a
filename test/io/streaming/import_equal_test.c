/* An import gives what a load gives, bit for bit, and no frame on the way in or out shows anything else. */
#include "io/streaming/import_support.h"

#include <depsgraph/save.h>

#include <glob.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { GEOMETRY_LIMIT = 600 };

static void expect_only_whole_objects(const stage *s, const stage *loaded, const char *context)
{
    for (dg_object object = {0}; (object = dg_snapshot_next_object(s->snapshot, object)).index != 0;) {
        dg_item_info info = {.size = sizeof info};
        OK(dg_item_get_info(s->scene, dg_object_item(object), &info));
        digest ours = digest_object(s->scene, s->snapshot, object);
        digest theirs = digest_object(loaded->scene, loaded->snapshot, object_named(loaded, info.name));
        for (int i = 0; i < ASPECTS; i++)
            cr_assert_eq(ours.aspects[i], theirs.aspects[i], "%s: %s is shown half built, in aspect %d", context,
                         info.name, i);
    }
}

static void run_watched(stage *s, dg_import *import, uint32_t work, const stage *loaded, const char *context)
{
    do {
        dg_io_error *error;
        dg_status status = dg_import_step(import, work, &error);
        cr_assert_eq(status, DG_OK, "%s: %s", context, dg_io_error_text(error));
        step(s);
        expect_only_whole_objects(s, loaded, context);
    } while (!is_at_rest(import));
}

static void set_frame(stage *s, double frame)
{
    OK(dg_scene_set_frame(s->scene, frame));
    step(s);
}

static dg_status write_to(void *stream, const char *text, size_t length)
{
    return fwrite(text, 1, length, stream) == length ? DG_OK : DG_EIO;
}

/* The caller frees it. */
static char *saved(dg_scene *scene)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    cr_assert_not_null(stream);
    OK(dg_scene_write(scene, write_to, stream, &(dg_save_options){sizeof(dg_save_options), DG_SAVE_WITHOUT_IDS}, NULL));
    fclose(stream);
    return text;
}

static void expect_same_content(dg_scene *found, dg_scene *expected, const char *context)
{
    char *ours = saved(found), *theirs = saved(expected);
    size_t same = 0;
    while (ours[same] != '\0' && ours[same] == theirs[same])
        same++;
    cr_assert_eq(ours[same], theirs[same], "%s: it is saved with %.80s, not %.80s", context, ours + same,
                 theirs + same);
    free(ours);
    free(theirs);
}

static void compare(stage *loaded, const char *text, dg_import_options options, uint32_t work, const char *context)
{
    dg_scene_options scene_options = {sizeof scene_options, 1, NULL, 0, options.geometry_limit};
    stage s = open_stage(NULL, &scene_options);
    double frame = dg_scene_frame(loaded->scene);
    float fps;
    OK(dg_item_get_floats(loaded->scene, SCENE, "fps", &fps, 1));
    OK(dg_item_set_float(s.scene, SCENE, "fps", fps));
    set_frame(&s, frame);
    set_frame(loaded, frame);
    dg_import *import = read_text(s.scene, text, &options);
    run_watched(&s, import, work, loaded, context);
    expect_same_content(s.scene, loaded->scene, context);
    expect_same_results(&s, loaded, context);
    set_frame(&s, frame + 2.5);
    set_frame(loaded, frame + 2.5);
    expect_same_results(&s, loaded, context);
    dg_import_unload(import);
    run_watched(&s, import, work, loaded, context);
    cr_assert_eq(count_all_items(s.scene, SCENE), 0, "%s", context);
    cr_assert_null(diagnostic_with(&s, ""), "%s", context);
    dg_import_destroy(import);
    close_stage(&s);
}

static void compare_with_load(const char *text, const char *context)
{
    static const uint32_t slices[] = {1, 7, 100, UINT32_MAX};
    stage loaded = open_stage(NULL, &(dg_scene_options){.size = sizeof(dg_scene_options), .workers = 1});
    OK(dg_scene_load_memory(loaded.scene, text, strlen(text), NULL, NULL, NULL));
    for (uint32_t i = 0; i < LENGTH(slices); i++)
        compare(&loaded, text, (dg_import_options){.size = sizeof(dg_import_options)}, slices[i], context);
    close_stage(&loaded);
}

/* The variable DG_TEST_CASES, a pattern of conformance cases' files, adds each one's scene. */
Test(import, equals_a_load)
{
    const char *pattern = getenv("DG_TEST_CASES");
    char *text = scene_text(starting_scene);
    glob_t files;
    compare_with_load(text, "the starting scene");
    free(text);
    text = scene_text(solved_scene);
    compare_with_load(text, "the characters");
    free(text);
    if (pattern == NULL)
        return;
    cr_assert_eq(glob(pattern, 0, NULL, &files), 0, "nothing matches %s", pattern);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        json_t *whole = json_load_file(files.gl_pathv[i], 0, NULL);
        text = json_dumps(json_object_get(whole, "scene"), 0);
        cr_assert_not_null(text, "%s has no scene", files.gl_pathv[i]);
        compare_with_load(text, files.gl_pathv[i]);
        free(text);
        json_decref(whole);
    }
    globfree(&files);
}

Test(import, shows_an_instancer_together_with_what_hangs_from_it)
{
    char *text = scene_text("`collections`: [{`name`: `C`, `objects`: [`Leaf`, `Other`]}], `objects`: ["
                            "{`name`: `Leaf`, `parent`: `Tree`}, {`name`: `Other`, `location`: [0, 1, 0]},"
                            "{`name`: `Tree`, `instance_type`: `COLLECTION`, `instance_collection`: `C`}]");
    compare_with_load(text, "an instancer");
    free(text);
}

Test(import, shows_an_instancer_on_vertices_together_with_all_below_it)
{
    char *text = scene_text("`meshes`: [{`name`: `M`, `positions`: [[0,0,0], [1,0,0]]}], `objects`: ["
                            "{`name`: `Field`, `data`: `M`, `instance_type`: `VERTS`},"
                            "{`name`: `Tree`, `parent`: `Field`}, {`name`: `Leaf`, `parent`: `Tree`}]");
    compare_with_load(text, "an instancer on vertices");
    free(text);
}

Test(import, carries_what_only_a_saved_file_has)
{
    char *text = scene_text(
        "`meshes`: [{`positions`: [[0,0,0], [1,0,0], [0,1,0]], `faces`: [[0,1,2]], `smooth`: [true],"
        "  `vertex_groups`: [{`name`: `G`, `weights`: [1, 0.5], `stale`: true}]}],"
        "`armatures`: [{`name`: `R`, `bones`: [{`tail`: [0,1,0]}, {`tail`: [0,0,1]}]}],"
        "`objects`: [{`name`: `A`, `id`: 7, `children`: [`C`, `B`]}, {`name`: `B`, `parent`: `A`, `data`: {`meshes`: "
        "0}},"
        "  {`name`: `C`, `parent`: `A`, `data`: `R`, `pose`: {`bones`: [{`index`: 1, `location`: [1,2,3]}]}}]");
    compare_with_load(text, "a saved file");
    free(text);
}

Test(import, clears_a_socket_that_its_group_would_fill)
{
    char *text = scene_text(
        "`node_groups`: [{`name`: `G`, `type`: `GeometryNodeTree`,"
        "  `inputs`: [{`name`: `O`, `type`: `NodeSocketObject`, `default_value`: `A`}]}],"
        "`objects`: [{`name`: `A`, `modifiers`: [{`type`: `NODES`, `node_group`: `G`, `inputs`: {`O`: null}}]}]");
    compare_with_load(text, "a cleared socket");
    free(text);
}

Test(import, carries_types_that_are_not_registered)
{
    char *text = scene_text(
        "`materials`: [{`name`: `M`, `nodes`: [{`name`: `P`, `type`: `ShaderNodeBsdfPrincipled`},"
        "  {`name`: `N`, `type`: `Noise`, `inputs`: {`Scale`: 4}}],"
        "  `links`: [{`from_node`: `N`, `from_socket`: `Fac`, `to_node`: `P`, `to_socket`: `Alpha`}]}],"
        "`objects`: [{`name`: `A`, `constraints`: [{`name`: `S`, `type`: `SPRING`, `target`: `B`, `stiffness`: 3}],"
        "  `modifiers`: [{`type`: `FUR`, `wind`: {`objects`: `B`}}]}, {`name`: `B`}],"
        "`animation`: [{`path`: `objects['A'].constraints['S'].stiffness`, `keys`: [{`co`: [1, 2]}]}]");
    compare_with_load(text, "plug-in types");
    free(text);
}

Test(import, equals_a_random_scene)
{
    uint32_t seed, end;
    for (seed_range(16, &seed, &end); seed < end; seed++) {
        dg_scene_options options = {sizeof options, 1, NULL, 0, GEOMETRY_LIMIT};
        stage original = open_stage(starting_scene, &options);
        uint64_t state = seed;
        char context[32];
        snprintf(context, sizeof context, "seed %u", seed);
        add_share_of_types(original.scene, seed % 8, 8);
        for (int i = 0; i < 150; i++)
            (void)edit_randomly(original.scene, &state);
        char *text = saved(original.scene);
        stage loaded = open_stage(NULL, &options);
        dg_io_error *error;
        dg_status status = dg_scene_load_memory(loaded.scene, text, strlen(text), context, NULL, &error);
        cr_assert_eq(status, DG_OK, "%s", dg_io_error_text(error));
        dg_import_options limited = {.size = sizeof limited, .geometry_limit = GEOMETRY_LIMIT};
        compare(&loaded, text, limited, 1 + seed % 4 * 13, context);
        free(text);
        close_stage(&loaded);
        close_stage(&original);
    }
}

/* Whatever is done to the copies meanwhile, it ends, and the scene stays one that could be built afresh. */
Test(import, survives_random_edits_between_slices)
{
    uint32_t seed, end, completed = 0;
    for (seed_range(16, &seed, &end); seed < end; seed++) {
        dg_scene_options options = {sizeof options, 1 + seed % 2, NULL, 0, GEOMETRY_LIMIT};
        stage s = open_stage(NULL, &options), fresh = open_stage(NULL, &options);
        dg_import *import = read_members(s.scene, starting_scene, NULL);
        dg_evaluator *evaluator;
        uint64_t state = seed;
        OK(dg_evaluator_start(s.scene, NULL, &evaluator));
        while (!is_at_rest(import)) {
            (void)dg_import_step(import, 20, NULL);
            (void)edit_randomly(s.scene, &state);
            OK(dg_evaluator_submit(evaluator));
        }
        completed += progress_of(import).state == DG_IMPORT_ADDED;
        step(&s);
        clone_scene(s.scene, fresh.scene);
        step(&fresh);
        expect_same_results(&s, &fresh, "after edits");
        if (progress_of(import).state == DG_IMPORT_ADDED)
            unload_import(&s, import, 20);
        else
            dg_import_destroy(import);
        close_stage(&fresh);
        close_stage(&s);
    }
    cr_assert_gt(completed, 0);
}
