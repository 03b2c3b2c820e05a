#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void expect_status(dg_status expected, dg_status status, const char *call, const char *file, int line)
{
    cr_assert_eq(status, expected, "%s:%d: %s gave \"%s\", not \"%s\"", file, line, call, dg_status_string(status),
                 dg_status_string(expected));
}

void expect_words(const char *text, const char *words, const char *file, int line)
{
    cr_assert_not_null(strstr(text, words), "%s:%d: \"%s\" lacks \"%s\"", file, line, text, words);
}

void expect_near(dg_vec3 found, dg_vec3 expected, const char *file, int line)
{
    float distance = fabsf(found.x - expected.x) + fabsf(found.y - expected.y) + fabsf(found.z - expected.z);
    cr_assert_leq(distance, 1e-4F * (1 + fabsf(expected.x) + fabsf(expected.y) + fabsf(expected.z)),
                  "%s:%d: at (%g, %g, %g), not (%g, %g, %g)", file, line, found.x, found.y, found.z, expected.x,
                  expected.y, expected.z);
}

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size)
{
    counter *count = user;
    if (new_size == 0) {
        count->bytes -= old_size;
        free(block);
        return NULL;
    }
    void *moved = ++count->calls == count->refuse_at ? NULL : realloc(block, new_size);
    if (moved != NULL)
        count->bytes += new_size - old_size;
    return moved;
}

const dg_allocator *counting(counter *count)
{
    count->allocator = (dg_allocator){.size = sizeof count->allocator, .reallocate = reallocate, .user = count};
    return &count->allocator;
}

/* The caller frees it. */
static char *wrap(const char *before, const char *json, const char *after)
{
    size_t size = strlen(before) + strlen(json) + strlen(after) + 1;
    char *text = malloc(size);
    cr_assert_not_null(text);
    snprintf(text, size, "%s%s%s", before, json, after);
    for (char *quote = text; (quote = strchr(quote, '`')) != NULL;)
        *quote = '"';
    return text;
}

stage load_stage(const char *json, const dg_scene_options *options)
{
    stage s = {0};
    OK(dg_scene_create(options, &s.scene));
    OK(dg_reader_create(s.scene, &s.reader));
    if (json != NULL) {
        dg_io_error *error;
        char *text = wrap("{`depsgraph`: 1, ", json, "}");
        dg_status status = dg_scene_load_memory(s.scene, text, strlen(text), "scene", NULL, &error);
        free(text);
        cr_assert_eq(status, DG_OK, "%s", dg_io_error_text(error));
    }
    return s;
}

stage open_stage(const char *json, const dg_scene_options *options)
{
    stage s = load_stage(json, options);
    step(&s);
    return s;
}

void close_stage(stage *s)
{
    dg_scene_destroy(s->scene);
    dg_reader_destroy(s->reader);
}

void step(stage *s)
{
    OK(dg_scene_evaluate(s->scene));
    s->snapshot = dg_reader_acquire(s->reader);
    s->stats.size = sizeof s->stats;
    OK(dg_scene_get_stats(s->scene, &s->stats));
}

static dg_status apply(stage *s, const char *edits, dg_io_error **error)
{
    dg_script *script;
    char *text = wrap("[[", edits, "]]");
    dg_status status = dg_script_load_memory(text, strlen(text), "edits", &script, error);
    free(text);
    if (status != DG_OK)
        return status;
    status = dg_script_apply(script, 0, s->scene, NULL, error);
    dg_script_destroy(script);
    return status;
}

dg_status try_edit(stage *s, const char *edits)
{
    return apply(s, edits, NULL);
}

void edit(stage *s, const char *edits)
{
    dg_io_error *error;
    dg_status status = apply(s, edits, &error);
    cr_assert_eq(status, DG_OK, "%s", dg_io_error_text(error));
    step(s);
}

dg_item item_at(const stage *s, const char *path)
{
    dg_place place = {.size = sizeof place};
    dg_status status = dg_item_get_place(s->scene, SCENE, path, &place);
    cr_assert_eq(status, DG_OK, "%s", dg_scene_error(s->scene));
    return place.item;
}

dg_object object_named(const stage *s, const char *name)
{
    dg_item item;
    dg_status status = dg_item_find(s->scene, SCENE, "objects", name, &item);
    cr_assert_eq(status, DG_OK, "%s", dg_scene_error(s->scene));
    return dg_item_object(item);
}

dg_vec3 place_of(const stage *s, dg_object object)
{
    float matrix[16];
    OK(dg_snapshot_world_matrix(s->snapshot, object, matrix));
    return (dg_vec3){matrix[12], matrix[13], matrix[14]};
}

dg_mesh_view mesh_of(const stage *s, dg_object object)
{
    dg_mesh_view view = {.size = sizeof view};
    OK(dg_snapshot_get_mesh(s->snapshot, object, &view));
    return view;
}

uint32_t changes_of(const stage *s, dg_object object)
{
    dg_change change = {.size = sizeof change};
    for (uint32_t i = 0; dg_snapshot_get_change(s->snapshot, i, &change) == DG_OK; i++)
        if (change.object.index == object.index && change.object.serial == object.serial)
            return change.flags;
    return 0;
}

uint32_t change_count(const stage *s)
{
    dg_snapshot_info info = {.size = sizeof info};
    OK(dg_snapshot_get_info(s->snapshot, &info));
    return info.changes;
}

const char *diagnostic_with(const stage *s, const char *words)
{
    const char *text;
    for (uint32_t i = 0; (text = dg_snapshot_diagnostic(s->snapshot, i)) != NULL; i++)
        if (strstr(text, words) != NULL)
            break;
    return text;
}

dg_status pass_input_on(void *user, const void *settings, dg_call *call)
{
    (void)user;
    (void)settings;
    (void)call;
    return DG_OK;
}

uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * bound >> 32);
}

float random_between(uint64_t *state, float low, float high)
{
    const uint32_t steps = 1 << 20;
    return low + (high - low) * (float)random_below(state, steps) / (float)steps;
}
