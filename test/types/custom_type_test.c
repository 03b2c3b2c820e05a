/* The public calls for child lists, instances, caches and searches, as an application's own types use them. */
#include "io/scene_file/save_support.h"
#include "io/streaming/import_support.h"
#include "recording/recording_support.h"

#include <stdlib.h>

typedef struct copy {
    dg_item object;
    float height;
} copy;

static const char *const objects[] = {"objects", NULL};
static const dg_property_info copy_properties[] = {
    {.name = "object", .type = DG_REFERENCE, .offset = offsetof(copy, object), .options = objects},
    {.name = "height", .type = DG_FLOAT, .offset = offsetof(copy, height)},
    {0}};
static const dg_type_info copies = {.size = sizeof copies,
                                    .name = "copies",
                                    .settings_size = sizeof(copy),
                                    .defaults = &(const copy){.height = 1},
                                    .properties = copy_properties};

#define MESHES "`meshes`: [{`name`: `M`, `positions`: [[0,0,0],[4,0,0],[0,4,0]], `faces`: [[0,1,2]]}],"

static void declare_copies(void *user, const void *settings, dg_reads *reads)
{
    (void)user, (void)settings;
    uint32_t cursor = 0;
    for (const copy *child; (child = dg_reads_child(reads, "copies", &cursor)) != NULL;)
        dg_reads_mesh(reads, child->object);
}

static dg_status place_copies(void *user, const void *settings, dg_call *call)
{
    (void)user, (void)settings;
    dg_item sources[8];
    dg_matrix matrices[8];
    uint32_t cursor = 0, count = 0;
    for (const copy *child; count < 8 && (child = dg_call_child(call, "copies", &cursor)) != NULL; count++) {
        sources[count] = child->object;
        matrices[count] = (dg_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, child->height}}};
    }
    return dg_call_instance(call, count, sources, matrices);
}

static dg_status add_stack_type(void *user, dg_scene *scene)
{
    (void)user;
    dg_status status =
        dg_scene_add_modifier_type(scene, &(dg_type_info){.name = "STACK", .declare = declare_copies}, place_copies);
    return status != DG_OK ? status : dg_scene_add_child_list(scene, "modifiers", "STACK", &copies);
}

static stage open_with_stack(void)
{
    stage s = load_stage(NULL, NULL);
    OK(add_stack_type(NULL, s.scene));
    return s;
}

static void expect_heights(const stage *s, const char *name, uint32_t count, const float *heights)
{
    dg_instance instance = {0};
    for (uint32_t i = 0; i < count; i++) {
        OK(dg_snapshot_get_instance(s->snapshot, object_named(s, name), i, &instance, NULL));
        cr_assert_eq(instance.world_matrix[14], heights[i], "%s[%u] is at %g", name, i, instance.world_matrix[14]);
    }
    cr_assert_neq(dg_snapshot_get_instance(s->snapshot, object_named(s, name), count, &instance, NULL), DG_OK);
}

static const char file[] =
    "{\"depsgraph\": 1, \"meshes\": [{\"name\": \"M\", \"positions\": [[0,0,0]]}], \"objects\": ["
    "{\"name\": \"A\", \"data\": \"M\", \"modifiers\": [{\"type\": \"STACK\", \"name\": \"S\", \"copies\": [{}, "
    "{\"object\": \"B\", \"height\": 10}]}]},"
    "{\"name\": \"B\", \"data\": \"M\", \"modifiers\": [{\"type\": \"STACK\", \"name\": \"S\", \"copies\": "
    "[{\"height\": 3}]}]}]}";

static void save_and_load(const stage *from, const stage *to)
{
    char *text = saved_text(from->scene);
    OK(dg_scene_load_memory(to->scene, text, strlen(text), "saved.json", NULL, NULL));
    free(text);
}

Test(custom_type, children_place_instances_and_are_saved)
{
    stage s = open_with_stack(), again = open_with_stack();
    OK(dg_scene_load_memory(s.scene, file, sizeof file - 1, "stacks.json", NULL, NULL));
    step(&s);
    expect_heights(&s, "A", 3, (float[]){1, 10, 13});
    edit(&s, "{`set`: `objects['B'].modifiers['S'].copies[0].height`, `to`: 5}");
    expect_heights(&s, "A", 3, (float[]){1, 10, 15});
    edit(&s, "{`remove`: `objects['A'].modifiers['S'].copies[0]`}");
    expect_heights(&s, "A", 2, (float[]){10, 15});
    edit(&s,
         "{`add`: `drivers`, `value`: {`path`: `objects['A'].modifiers['S'].copies[0].height`, `expression`: `7`}}");
    expect_heights(&s, "A", 2, (float[]){7, 12});
    save_and_load(&s, &again);
    step(&again);
    expect_heights(&again, "A", 2, (float[]){7, 12});
    close_stage(&again);
    close_stage(&s);
}

Test(custom_type, children_are_imported_and_replayed)
{
    stage s = open_with_stack(), replay = open_with_stack();
    tape recording = new_tape();
    OK(dg_recording_start(s.scene, recording.path, NULL));
    dg_import *import =
        read_text(s.scene, file, &(dg_import_options){.size = sizeof(dg_import_options), .prepare = add_stack_type});
    (void)run_import(&s, import, 1);
    dg_import_destroy(import);
    expect_heights(&s, "A", 3, (float[]){1, 10, 13});
    edit(&s, "{`add`: `objects['B'].modifiers['S'].copies`, `value`: {`height`: 4}}");
    OK(dg_recording_stop(s.scene));
    OK(dg_replay_start(replay.scene, recording.path));
    (void)play_to_end(&replay);
    step(&replay);
    expect_heights(&replay, "A", 4, (float[]){1, 10, 13, 14});
    drop_tape(&recording);
    close_stage(&replay);
    close_stage(&s);
}

Test(custom_type, children_of_an_unregistered_type_are_kept)
{
    stage plain = load_stage(NULL, NULL), s = open_with_stack();
    OK(dg_scene_load_memory(plain.scene, file, sizeof file - 1, "stacks.json", NULL, NULL));
    save_and_load(&plain, &s);
    step(&s);
    expect_heights(&s, "A", 3, (float[]){1, 10, 13});
    close_stage(&plain);
    close_stage(&s);
}

Test(custom_type, a_bad_child_list_is_refused)
{
    stage s = open_with_stack();
    REFUSED(s.scene, DG_EEXIST, "'copies' already", dg_scene_add_child_list(s.scene, "modifiers", "STACK", &copies));
    REFUSED(s.scene, DG_EEXIST, "already",
            dg_scene_add_child_list(s.scene, "modifiers", "STACK", &(dg_type_info){.name = "show_viewport"}));
    REFUSED(s.scene, DG_EINVAL, "a path can spell",
            dg_scene_add_child_list(s.scene, "modifiers", "STACK", &(dg_type_info){.name = "a b"}));
    REFUSED(s.scene, DG_EINVAL, "outside the settings",
            dg_scene_add_child_list(s.scene, "modifiers", "STACK",
                                    &(dg_type_info){.name = "more", .properties = copy_properties}));
    REFUSED(s.scene, DG_ENOTFOUND, "no type STACK", dg_scene_add_child_list(s.scene, "constraints", "STACK", &copies));
    REFUSED(s.scene, DG_EUNSUPPORTED, "no flags",
            dg_scene_add_child_list(s.scene, "modifiers", "STACK",
                                    &(dg_type_info){.name = "more", .declare = declare_copies}));
    close_stage(&s);
}

static void declare_grounds(void *user, const void *settings, dg_reads *reads)
{
    (void)user, (void)settings;
    uint32_t cursor = 0;
    for (const copy *child; (child = dg_reads_child(reads, "copies", &cursor)) != NULL;)
        dg_reads_bvh(reads, child->object, DG_BVH_FACES);
}

/* Drops each owner onto its first child's object, or else takes it to the nearest point. */
static dg_status drop(void *user, const dg_constraint_batch *batch)
{
    (void)user;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t cursor = 0;
        const copy *ground = dg_call_child(batch->calls[i], "copies", &cursor);
        const dg_bvh *tree = dg_call_bvh(batch->calls[i], ground->object, DG_BVH_FACES);
        float(*rows)[4] = batch->owners[i].rows;
        dg_vec3 place = {rows[0][3], rows[1][3], rows[2][3]};
        dg_hit hit = {.size = sizeof hit};
        if (dg_call_bvh(batch->calls[i], ground->object, DG_BVH_EDGES) != NULL ||
            dg_call_bvh(batch->calls[i], ground->object, 9) != NULL)
            return DG_EINVAL;
        if (!dg_bvh_cast(tree, place, (dg_vec3){0, 0, -1}, 100, &hit) && !dg_bvh_nearest(tree, place, &hit))
            continue;
        rows[0][3] = hit.point.x;
        rows[2][3] = hit.point.z + hit.normal.z * ground->height;
    }
    return DG_OK;
}

Test(custom_type, a_constraint_searches_a_mesh)
{
    stage s =
        load_stage(MESHES "`objects`: [{`name`: `Ground`, `data`: `M`}, {`name`: `O`, `location`: [1, 1, 9]}]", NULL);
    OK(dg_scene_add_constraint_type(s.scene, &(dg_type_info){.name = "DROP", .declare = declare_grounds}, drop));
    OK(dg_scene_add_child_list(s.scene, "constraints", "DROP", &copies));
    edit(&s, "{`add`: `objects['O'].constraints`, `value`: {`type`: `DROP`, `name`: `D`, `copies`: [{`object`: "
             "`Ground`}]}}");
    AT(place_of(&s, object_named(&s, "O")), 1, 1, 1);
    edit(&s, "{`set`: `objects['O'].location`, `to`: [-3, 1, 9]}");
    AT(place_of(&s, object_named(&s, "O")), 0, 1, 1);
    edit(&s, "{`set`: `meshes['M'].positions`, `to`: [[0,0,2],[4,0,2],[0,4,2]]}");
    AT(place_of(&s, object_named(&s, "O")), 0, 1, 3);
    edit(&s, "{`add`: `drivers`, `value`: {`path`: `objects['O'].constraints['D'].copies[0].height`, `expression`: "
             "`frame`}}");
    OK(dg_scene_set_frame(s.scene, 20));
    step(&s);
    AT(place_of(&s, object_named(&s, "O")), 0, 1, 22);
    edit(&s, "{`remove`: `objects['Ground']`}");
    AT(place_of(&s, object_named(&s, "O")), -3, 1, 9);
    close_stage(&s);
}

typedef struct findings {
    uint32_t earlier_runs, edges;
    size_t bytes;
} findings;

static dg_status count_runs(void *user, const void *settings, dg_call *call)
{
    (void)settings;
    findings *found = user;
    const uint32_t *edges;
    void *cache;
    dg_status status = dg_call_cache(call, found->bytes, &cache);
    if (status == DG_OK)
        found->earlier_runs = (*(uint32_t *)cache)++;
    return status != DG_OK ? status : dg_call_edges(call, &edges, &found->edges);
}

Test(custom_type, a_cache_lasts_until_it_must_grow)
{
    counter memory = {0};
    findings found = {.bytes = 16};
    stage s = load_stage(MESHES "`objects`: [{`name`: `O`, `data`: `M`}]",
                         &(dg_scene_options){.allocator = counting(&memory)});
    OK(dg_scene_add_modifier_type(s.scene, &(dg_type_info){.name = "COUNT", .user = &found}, count_runs));
    edit(&s, "{`add`: `objects['O'].modifiers`, `value`: {`type`: `COUNT`}}");
    cr_assert(found.earlier_runs == 0 && found.edges == 3);
    found.bytes = 4;
    edit(&s, "{`set`: `meshes['M'].positions[0]`, `to`: [0, 0, 1]}");
    cr_assert_eq(found.earlier_runs, 1);
    found.bytes = 4096;
    edit(&s, "{`set`: `meshes['M'].positions[0]`, `to`: [0, 0, 2]}");
    cr_assert_eq(found.earlier_runs, 0);
    close_stage(&s);
    cr_assert_eq(memory.bytes, 0);
}
