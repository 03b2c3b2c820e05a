#include "io/gltf/gltf_model.h"
#include "io/streaming/import_support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPTIONS(...) (&(dg_import_options){.size = sizeof(dg_import_options), __VA_ARGS__})
#define QUAD "{`name`: `Quad`, `positions`: [[0,0,0], [1,0,0], [1,1,0], [0,1,0]], `faces`: [[0,1,2,3]]}"

static const dg_scene_options alone = {.size = sizeof alone, .workers = 1};

static uint32_t count_shown(const stage *s)
{
    dg_snapshot_info info = {.size = sizeof info};
    OK(dg_snapshot_get_info(s->snapshot, &info));
    return info.objects;
}

static void expect_failure(stage *s, dg_import *import, dg_status expected, const char *words)
{
    uint32_t shown = count_shown(s);
    dg_io_error *error;
    while (dg_import_step(import, 5, NULL) == DG_OK) {
        cr_assert_not(is_at_rest(import));
        step(s);
        cr_assert_eq(count_shown(s), shown);
    }
    cr_assert_eq(progress_of(import).state, DG_IMPORT_REMOVED);
    GIVES(expected, dg_import_step(import, 5, &error));
    expect_words(dg_io_error_text(error), words, __FILE__, __LINE__);
    dg_io_error_destroy(error);
    dg_import_destroy(import);
}

Test(import, adds_one_file_twice_under_prefixes)
{
    stage s = open_stage(starting_scene, &alone);
    uint32_t items = count_all_items(s.scene, SCENE);
    dg_import *first = read_members(s.scene, starting_scene, OPTIONS(.prefix = "it's/"));
    dg_import *second = read_members(s.scene, starting_scene, OPTIONS(.prefix = "2/"));
    while (!is_at_rest(first) || !is_at_rest(second)) {
        OK(dg_import_step(first, 9, NULL));
        OK(dg_import_step(second, 14, NULL));
        step(&s);
    }
    cr_assert_eq(count_all_items(s.scene, SCENE), 3 * items);
    const char *path;
    dg_item target;
    OK(dg_item_get_text(s.scene, SCENE, "drivers[\"objects['2/d'].rotation_euler[2]\"].variables['a'].path", &path));
    cr_assert_str_eq(path, "objects['2/d'].location[0]");
    OK(dg_item_get_reference(s.scene, SCENE, "objects['2/p'].roles['c'].target", &target));
    cr_assert_eq(target.index, item_at(&s, "objects['2/d']").index);

    /* The last copy leans on neither of the others. */
    stage loaded = open_stage(starting_scene, &alone);
    unload_import(&s, first, 9);
    edit(&s, "{`remove`: `objects['d']`}, {`remove`: `objects['a']`}, {`remove`: `clips['a']`}, {`frame`: 3}");
    edit(&loaded, "{`frame`: 3}");
    for (const char *name = "abcdp"; *name != '\0'; name++) {
        digest ours = digest_object(s.scene, s.snapshot, object_named(&s, (char[]){'2', '/', *name, 0}));
        digest theirs = digest_object(loaded.scene, loaded.snapshot, object_named(&loaded, (char[]){*name, 0}));
        cr_assert_eq(ours.aspects[TRANSFORM], theirs.aspects[TRANSFORM], "%c", *name);
        cr_assert_eq(ours.aspects[POSE], theirs.aspects[POSE], "%c", *name);
    }
    dg_import_destroy(second);
    close_stage(&loaded);
    close_stage(&s);
}

Test(import, hangs_its_roots_from_a_parent_and_in_a_collection)
{
    stage s =
        open_stage("`objects`: [{`name`: `Tile`, `location`: [10, 0, 0]}], `collections`: [{`name`: `Zone`}]", NULL);
    dg_import *import =
        read_members(s.scene,
                     "`collections`: [{`name`: `C`, `children`: [`D`]}, {`name`: `D`, `objects`: [`B`]}], `objects`: ["
                     "{`name`: `B`, `parent`: `A`, `location`: [0, 0, 1]}, {`name`: `A`, `location`: [0, 1, 0],"
                     " `parent_type`: `BONE`, `matrix_parent_inverse`: [[1,0,0,5], [0,1,0,0], [0,0,1,0], [0,0,0,1]]}]",
                     OPTIONS(.parent = object_named(&s, "Tile"),
                             .collection = dg_item_collection(item_at(&s, "collections['Zone']"))));
    run_import(&s, import, 3);
    AT(place_of(&s, object_named(&s, "B")), 10, 1, 1);
    cr_assert_null(diagnostic_with(&s, ""));
    cr_assert_eq(count_all_items(s.scene, item_at(&s, "collections['Zone']")), 2);
    edit(&s, "{`set`: `collections['Zone'].hide_viewport`, `to`: true}");
    cr_assert_eq(count_shown(&s), 1);
    edit(&s, "{`add`: `objects`, `value`: {`name`: `Mine`, `parent`: `B`}}");
    unload_import(&s, import, 3);
    cr_assert_eq(count_all_items(s.scene, SCENE), 3);
    close_stage(&s);
}

/* `count` objects with these members, each the child of the next. The caller frees it. */
static char *chain_of(uint32_t count, const char *members)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    cr_assert_not_null(stream);
    fputs("`meshes`: [" QUAD "], `objects`: [", stream);
    for (uint32_t i = 0; i < count; i++)
        fprintf(stream, "{`name`: `%u`, `parent`: `%u`, `location`: [1, 0, 0]%s},", i, i + 1, members);
    fprintf(stream, "{`name`: `%u`}]", count);
    fclose(stream);
    return text;
}

Test(import, keeps_each_slice_and_its_evaluation_within_the_work)
{
    enum { COUNT = 1000, WORK = 50 };
    char *members = chain_of(COUNT, ", `data`: `Quad`, `constraints`: [{`type`: `LIMIT_SCALE`}]");
    stage s = open_stage(NULL, &alone);
    dg_import *import = read_members(s.scene, members, NULL);
    for (int way = 0; way < 2; way++) {
        uint64_t steps = 0, total = progress_of(import).total;
        for (; !is_at_rest(import); steps++) {
            uint64_t done = progress_of(import).done;
            int objects = (int)s.stats.objects;
            OK(dg_import_step(import, WORK, NULL));
            step(&s);
            cr_assert_leq(progress_of(import).done - done, WORK);
            cr_assert_leq(s.stats.evaluated, 2 * (uint64_t)WORK);
            cr_assert_leq(change_count(&s), WORK);
            cr_assert_leq(abs((int)s.stats.objects - objects), WORK);
        }
        cr_assert_leq(steps, total / (WORK - 5) + 1);
        cr_assert_leq(total, 12 * (uint64_t)COUNT, "defaults are not set");
        cr_assert_eq(count_shown(&s), way == 0 ? COUNT + 1 : 0);
        dg_import_unload(import);
    }
    dg_import_destroy(import);
    free(members);
    close_stage(&s);
}

Test(import, gives_a_costly_object_a_frame_to_itself)
{
    char *members = chain_of(10, ", `data`: `Quad`, `modifiers`: [{`type`: `ARRAY`, `count`: 1000}]");
    stage s = open_stage(NULL, &alone);
    dg_import *import = read_members(s.scene, members, NULL);
    uint64_t modifiers = 0;
    while (!is_at_rest(import)) {
        OK(dg_import_step(import, 100, NULL));
        step(&s);
        cr_assert_leq(s.stats.modifiers, 1);
        modifiers += s.stats.modifiers;
    }
    cr_assert_eq(modifiers, 10);
    dg_import_destroy(import);
    free(members);
    close_stage(&s);
}

Test(import, can_be_cancelled_after_any_step)
{
    stage s = open_stage(starting_scene, &alone), untouched = open_stage(starting_scene, &alone);
    uint32_t items = count_all_items(s.scene, SCENE);
    uint64_t nodes = 0;
    for (uint32_t steps = 0, is_whole = false; !is_whole; steps++) {
        dg_import *import = read_members(s.scene, starting_scene, OPTIONS(.prefix = "x"));
        for (uint32_t i = 0; i < steps; i++)
            OK(dg_import_step(import, 11, NULL));
        step(&s);
        is_whole = is_at_rest(import);
        unload_import(&s, import, 11);
        cr_assert_eq(count_all_items(s.scene, SCENE), items);
        expect_same_results(&s, &untouched, "after cancelling");
        nodes = steps == 0 ? s.stats.nodes : nodes;
        cr_assert_eq(s.stats.nodes, nodes, "after %u steps", steps);
    }
    close_stage(&untouched);
    close_stage(&s);
}

/* Nothing can be read from the pipe until the test writes to it, so a call that waited would never return. */
Test(import, never_waits_for_the_file, .timeout = 60)
{
    char folder[] = "import-XXXXXX", path[32];
    stage s = open_stage(NULL, &alone);
    cr_assert_not_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/pipe", folder);
    cr_assert_eq(mkfifo(path, 0600), 0);
    for (int is_cancelled = 1; is_cancelled >= 0; is_cancelled--) {
        dg_import *import;
        OK(dg_import_start(s.scene, path, NULL, &import, NULL));
        if (is_cancelled)
            dg_import_unload(import);
        OK(dg_import_step(import, 100, NULL));
        cr_assert_eq(progress_of(import).state, is_cancelled ? DG_IMPORT_REMOVING : DG_IMPORT_READING);
        FILE *pipe = fopen(path, "w");
        cr_assert_not_null(pipe);
        fputs("{\"depsgraph\": 1, \"objects\": [{}]}", pipe);
        fclose(pipe);
        run_import(&s, import, 100);
        cr_assert_eq(s.stats.objects, is_cancelled ? 0 : 1);
        dg_import_destroy(import);
    }
    unlink(path);
    rmdir(folder);
    close_stage(&s);
}

/* Removing an item at any step gives what removing it afterwards does. */
Test(import, goes_on_without_what_the_caller_removes)
{
    static const char *const paths[] = {"objects['a']",     "objects['d']",
                                        "armatures['e']",   "meshes['a']",
                                        "collections['b']", "materials['a'].node_tree.nodes['b']",
                                        "node_groups['a']", "armatures['e'].bones['c']"};
    for (uint32_t i = 0; i < LENGTH(paths); i++) {
        stage expected = open_stage(starting_scene, &alone);
        OK(dg_item_remove(expected.scene, item_at(&expected, paths[i])));
        step(&expected);
        for (uint32_t steps = 1, is_whole = false; !is_whole; steps++) {
            stage s = open_stage(NULL, &alone);
            dg_import *import = read_members(s.scene, starting_scene, NULL);
            dg_place place = {.size = sizeof place};
            for (uint32_t k = 0; k < steps || dg_item_get_place(s.scene, SCENE, paths[i], &place) != DG_OK; k++)
                OK(dg_import_step(import, 45, NULL));
            is_whole = is_at_rest(import);
            OK(dg_item_remove(s.scene, place.item));
            run_import(&s, import, 45);
            cr_assert_eq(count_all_items(s.scene, SCENE), count_all_items(expected.scene, SCENE), "%s", paths[i]);
            expect_same_results(&s, &expected, paths[i]);
            unload_import(&s, import, 45);
            cr_assert_eq(count_all_items(s.scene, SCENE), 0);
            close_stage(&s);
        }
        close_stage(&expected);
    }
}

Test(import, follows_an_object_that_is_renamed_meanwhile)
{
    stage s = open_stage(NULL, &alone);
    dg_import *import = read_members(s.scene, starting_scene, NULL);
    dg_item object;
    const char *path;
    while (dg_item_find(s.scene, SCENE, "objects", "d", &object) != DG_OK)
        OK(dg_import_step(import, 1, NULL));
    OK(dg_item_rename(s.scene, object, "new"));
    run_import(&s, import, 50);
    OK(dg_item_get_text(s.scene, object, "drivers['rotation_euler[2]'].variables['a'].path", &path));
    cr_assert_str_eq(path, "objects['new'].location[0]");
    unload_import(&s, import, 50);
    cr_assert_eq(count_all_items(s.scene, SCENE), 0);
    close_stage(&s);
}

static dg_status refuse_to_prepare(void *user, dg_scene *scene)
{
    (void)user;
    (void)scene;
    return DG_ELIMIT;
}

Test(import, fails_without_a_trace)
{
    stage s = open_stage("`objects`: [{`name`: `x/d`}]", &alone);
    dg_import *import;
    expect_failure(&s, read_members(s.scene, starting_scene, OPTIONS(.prefix = "x/")), DG_EEXIST,
                   "file: objects['x/d']: there is such an object already");
    expect_failure(&s, read_members(s.scene, starting_scene, OPTIONS(.prefix = "\xff")), DG_EINVAL, "UTF-8");
    expect_failure(&s, read_text(s.scene, "{\n  ]", NULL), DG_ESYNTAX, "file:2:3: ");
    expect_failure(&s, read_members(s.scene, "`objects`: [{`name`: `A`, `parent`: `x/d`}]", NULL), DG_ENOTFOUND,
                   "file: objects['A'].parent: ");
    expect_failure(&s, read_members(s.scene, "", OPTIONS(.prepare = refuse_to_prepare)), DG_ELIMIT, "prepare");
    OK(dg_import_start(s.scene, "no such file", NULL, &import, NULL));
    expect_failure(&s, import, DG_EIO, "no such file: ");
    cr_assert_eq(count_all_items(s.scene, SCENE), 1);

    GIVES(DG_EINVAL, dg_import_start(NULL, "file", NULL, &import, NULL));
    GIVES(DG_EINVAL, dg_import_start(s.scene, NULL, NULL, &import, NULL));
    GIVES(DG_EINVAL, dg_import_start(s.scene, "file", NULL, NULL, NULL));
    GIVES(DG_EUNSUPPORTED, dg_import_start(s.scene, "file", OPTIONS(.flags = 1U << 30), &import, NULL));
    GIVES(DG_ESTALE, dg_import_start(s.scene, "file", OPTIONS(.parent = {7, 7}), &import, NULL));
    GIVES(DG_ESTALE, dg_import_start(s.scene, "file", OPTIONS(.collection = {7, 7}), &import, NULL));
    GIVES(DG_EINVAL, dg_import_step(import, 1, NULL));
    OK(dg_import_start(s.scene, "no such file", NULL, &import, NULL));
    close_stage(&s);
    dg_import_destroy(import);
}

Test(import, survives_every_refused_allocation)
{
    uint32_t failures = 0;
    for (size_t nth = 1, was_refused = true; was_refused; nth++) {
        counter count = {0};
        stage s = open_stage(NULL, &(dg_scene_options){sizeof alone, 1, counting(&count), 0, 0});
        dg_import *import = read_members(s.scene, starting_scene, NULL);
        dg_status status = DG_OK;
        count.refuse_at = count.calls + nth;
        while (!is_at_rest(import))
            status = dg_import_step(import, 30, NULL);
        GIVES(progress_of(import).state == DG_IMPORT_ADDED ? DG_OK : DG_ENOMEM, status);
        failures += status != DG_OK;
        for (dg_import_unload(import); !is_at_rest(import);)
            (void)dg_import_step(import, 30, NULL);
        was_refused = count.calls >= count.refuse_at;
        count.refuse_at = 0;
        cr_assert_eq(count_all_items(s.scene, SCENE), 0);
        step(&s);
        dg_import_destroy(import);
        close_stage(&s);
        cr_assert_eq(count.bytes, 0);
    }
    cr_assert_gt(failures, 10);
}

static void note_warning(void *user, const dg_io_error *warning)
{
    sample *m = user;
    size_t used = strlen(m->warnings);
    snprintf(m->warnings + used, sizeof m->warnings - used, "%s\n", dg_io_error_text(warning));
}

Test(import, gives_the_model_of_the_live_copy_and_the_warnings)
{
    static sample m;
    dg_import *import;
    stage s = open_stage(starting_scene, &alone);
    ADD_TRIANGLE(&m);
    ADD_FLOATS(&m, "SCALAR", 0, 1);
    ADD_FLOATS(&m, "VEC3", 0, 0, 0, 24, 0, 0);
    pack(&m, "`scenes`: [{`nodes`: [1]}], `nodes`: [{}, {`name`: `N`, `mesh`: 0, `camera`: 0}],"
             "`meshes`: [{`name`: `M`, `primitives`: [{`attributes`: {`POSITION`: 0}, `material`: 0}]}],"
             "`materials`: [{`name`: `P`}], `animations`: [{`samplers`: [{`input`: 1, `output`: 2}],"
             "  `channels`: [{`sampler`: 0, `target`: {`node`: 1, `path`: `translation`}}]}]");
    OK(dg_import_start_memory(s.scene, m.file, m.file_size, "model",
                              OPTIONS(.prefix = "m/", .warn = note_warning, .user = &m), &import, NULL));
    wait_until_read(import);
    cr_assert_null(dg_import_model(import));
    cr_assert_str_eq(m.warnings, "");
    run_import(&s, import, 4);
    WARNED(&m, "model: nodes[1]: a camera's lens");
    const dg_model *model = dg_import_model(import);
    cr_assert_eq(model->objects[0].index, 0);
    cr_assert_eq(model->objects[1].index, object_named(&s, "m/N").index);
    cr_assert_eq(model->meshes[0].index, item_at(&s, "meshes['m/M']").index);
    cr_assert_eq(model->materials[0].index, item_at(&s, "materials['m/P']").index);
    OK(dg_object_play(s.scene, model->root, model->clips[0], 0, NULL));
    edit(&s, "{`frame`: 7}");
    AT(place_of(&s, model->objects[1]), 6, 0, 0);
    unload_import(&s, import, 4);

    import = read_members(s.scene, "`fps`: 30, `frame`: 90", OPTIONS(.warn = note_warning, .user = &m));
    run_import(&s, import, 4);
    WARNED(&m, "file: fps: the scene stays at 24 frames a second, not 30");
    cr_assert_eq(dg_scene_frame(s.scene), 7);
    cr_assert_null(dg_import_model(import));
    dg_import_destroy(import);
    close_stage(&s);
}

static dg_status lift(void *user, const void *settings, dg_call *call)
{
    const dg_mesh_view *input = dg_call_input(call);
    dg_vec3 *positions;
    dg_status status = dg_call_deform(call, &positions);
    (void)user;
    for (uint32_t i = 0; status == DG_OK && i < input->vertex_count; i++)
        positions[i] = (dg_vec3){input->positions[i].x, input->positions[i].y, *(const float *)settings};
    return status;
}

static dg_status register_lift(void *user, dg_scene *scene)
{
    static const dg_property_info properties[] = {{.name = "height", .type = DG_FLOAT}, {0}};
    dg_type_info info = {.size = sizeof info,
                         .name = "LIFT",
                         .settings_size = sizeof(float),
                         .property_size = sizeof *properties,
                         .properties = properties};
    (void)user;
    return dg_scene_add_modifier_type(scene, &info, lift);
}

static const char lifted[] = "`meshes`: [" QUAD "], `objects`: [{`name`: `A`, `data`: `Quad`,"
                             " `modifiers`: [{`name`: `L`, `type`: `LIFT`, `height`: 3}]}]";

Test(import, carries_the_types_of_the_application)
{
    stage s = open_stage(NULL, &alone);
    OK(register_lift(NULL, s.scene));
    dg_import *import = read_members(s.scene, lifted, OPTIONS(.prepare = register_lift));
    run_import(&s, import, 2);
    AT(mesh_of(&s, object_named(&s, "A")).positions[2], 1, 1, 3);
    dg_import_destroy(import);
    expect_failure(&s, read_members(s.scene, lifted, OPTIONS(.prefix = "2")), DG_ENOTFOUND,
                   "objects['2A'].modifiers['L']: the scene has the type 'LIFT', but");
    close_stage(&s);
}
