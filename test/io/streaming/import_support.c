#include "io/streaming/import_support.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

char *scene_text(const char *members)
{
    size_t size = strlen(members) + 32;
    char *text = malloc(size);
    cr_assert_not_null(text);
    snprintf(text, size, "{`depsgraph`: 1%s%s}", members[0] != '\0' ? ", " : "", members);
    for (char *quote = text; (quote = strchr(quote, '`')) != NULL;)
        *quote = '"';
    return text;
}

dg_import_progress progress_of(const dg_import *import)
{
    dg_import_progress progress = {.size = sizeof progress};
    OK(dg_import_get_progress(import, &progress));
    cr_assert_leq(progress.done, progress.total);
    return progress;
}

void wait_until_read(dg_import *import)
{
    while (dg_import_step(import, 0, NULL) == DG_OK && progress_of(import).state == DG_IMPORT_READING)
        uv_sleep(1);
}

dg_import *read_text(dg_scene *scene, const char *text, const dg_import_options *options)
{
    dg_import *import;
    OK(dg_import_start_memory(scene, text, strlen(text), "file", options, &import, NULL));
    wait_until_read(import);
    return import;
}

dg_import *read_members(dg_scene *scene, const char *members, const dg_import_options *options)
{
    char *text = scene_text(members);
    dg_import *import = read_text(scene, text, options);
    free(text);
    return import;
}

bool is_at_rest(const dg_import *import)
{
    return progress_of(import).state == DG_IMPORT_ADDED || progress_of(import).state == DG_IMPORT_REMOVED;
}

uint32_t run_import(stage *s, dg_import *import, uint32_t work)
{
    uint32_t steps = 0;
    do {
        dg_io_error *error;
        dg_status status = dg_import_step(import, work, &error);
        cr_assert_eq(status, DG_OK, "%s", dg_io_error_text(error));
        step(s);
        steps++;
    } while (!is_at_rest(import));
    cr_assert_eq(progress_of(import).done, progress_of(import).total);
    return steps;
}

void unload_import(stage *s, dg_import *import, uint32_t work)
{
    dg_import_unload(import);
    run_import(s, import, work);
    cr_assert_eq(progress_of(import).state, DG_IMPORT_REMOVED);
    dg_import_destroy(import);
}

uint32_t count_all_items(dg_scene *scene, dg_item owner)
{
    uint32_t count = 0;
    const dg_list_info *list;
    for (uint32_t i = 0; (list = dg_item_list(scene, owner, i)) != NULL; i++) {
        if (owner.index != 0 && (list->flags & DG_LIST_CHANNELS))
            continue;
        for (dg_item item = SCENE; dg_item_next(scene, owner, list->name, item, &item) == DG_OK && item.index != 0;)
            count += 1 + count_all_items(scene, item);
    }
    return count;
}
