#include "io/scene_file/save_support.h"

#include "random/random.h"

#include <stdio.h>
#include <stdlib.h>

static dg_status write_to(void *stream, const char *text, size_t length)
{
    return fwrite(text, 1, length, stream) == length ? DG_OK : DG_EIO;
}

char *saved_text(dg_scene *scene)
{
    char *text = NULL;
    size_t size;
    dg_io_error *error;
    FILE *stream = open_memstream(&text, &size);
    cr_assert_not_null(stream);
    cr_assert_eq(dg_scene_write(scene, write_to, stream, NULL, &error), DG_OK, "%s", dg_io_error_text(error));
    cr_assert_eq(fclose(stream), 0);
    return text;
}

static char *squeeze(char *text)
{
    char *to = text;
    for (const char *from = text; *from != '\0'; from++)
        if (*from != ' ' && *from != '\n')
            *to++ = (char)(*from == '`' ? '"' : *from);
    *to = '\0';
    return text;
}

bool is_saved_with(dg_scene *scene, const char *words)
{
    char *text = saved_text(scene), *wanted = strdup(words);
    cr_assert_not_null(wanted);
    bool holds = strstr(squeeze(text), squeeze(wanted)) != NULL;
    free(text);
    free(wanted);
    return holds;
}

/* Two scenes, walked side by side without the saver's help. */
typedef struct pair {
    dg_scene *scenes[2];
    const char *context;
} pair;

static dg_item next_in(dg_scene *scene, dg_item owner, const char *list, dg_item after)
{
    OK(dg_item_next(scene, owner, list, after, &after));
    return after;
}

static void describe_target(FILE *stream, dg_scene *scene, dg_item target)
{
    dg_item_info info = {.size = sizeof info};
    uint32_t position = 0;
    OK(dg_item_get_info(scene, target, &info));
    for (dg_item item = SCENE; item.index != target.index; position++)
        item = next_in(scene, SCENE, info.list, item);
    fprintf(stream, "%s %u;", info.list, position);
}

static void describe_property(FILE *stream, dg_scene *scene, dg_item item, const dg_property_info *property)
{
    dg_place place = {.size = sizeof place};
    const char *name = property->name, *text;
    dg_item target;
    OK(dg_item_get_place(scene, item, name, &place));
    size_t each = property->type == DG_RECORD ? property->record_size : sizeof(float);
    void *values = calloc(place.count + 1, each);
    cr_assert_not_null(values);
    if (property->type == DG_TEXT || property->type == DG_ENUM) {
        OK(dg_item_get_text(scene, item, name, &text));
        /* An unnamed object's number is not content. */
        if (strcmp(name, "path") == 0 && strstr(text, "objects[") != NULL) {
            text = strstr(text, "objects[") + strlen("objects[");
            text += strspn(text, "0123456789");
        }
        fprintf(stream, "%s;", text);
    } else if (property->type == DG_REFERENCE) {
        OK(dg_item_get_reference(scene, item, name, &target));
        describe_target(stream, scene, target);
    } else if (property->type == DG_RECORD) {
        OK(dg_item_get_records(scene, item, name, values, place.count, property->record_size));
    } else if (property->type == DG_INT || property->type == DG_BOOL) {
        OK(dg_item_get_ints(scene, item, name, values, place.count));
    } else {
        OK(dg_item_get_floats(scene, item, name, values, place.count));
    }
    fwrite(values, each, place.count, stream);
    free(values);
}

static void describe_object(FILE *stream, dg_scene *scene, dg_object object)
{
    uint64_t id;
    dg_object child = NO_OBJECT;
    OK(dg_object_id(scene, object, &id));
    fwrite(&id, sizeof id, 1, stream);
    do {
        OK(dg_object_next_child(scene, object, child, &child));
        describe_target(stream, scene, dg_object_item(child));
    } while (child.index != 0);
}

static char *describe(dg_scene *scene, dg_item item, size_t *size)
{
    char *bytes = NULL;
    FILE *stream = open_memstream(&bytes, size);
    dg_item_info info = {.size = sizeof info};
    const dg_property_info *property;
    cr_assert_not_null(stream);
    OK(dg_item_get_info(scene, item, &info));
    fprintf(stream, "%s;%s;", info.name != NULL ? info.name : "", info.type != NULL ? info.type : "");
    for (uint32_t i = 0; (property = dg_item_property(scene, item, i)) != NULL; i++)
        describe_property(stream, scene, item, property);
    if (dg_item_object(item).index != 0)
        describe_object(stream, scene, dg_item_object(item));
    cr_assert_eq(fclose(stream), 0);
    return bytes;
}

static void compare_items(const pair *p, dg_item ours, dg_item theirs);

static void compare_lists(const pair *p, dg_item ours, dg_item theirs, const dg_list_info *list)
{
    dg_item a = SCENE, b = SCENE;
    for (;;) {
        a = next_in(p->scenes[0], ours, list->name, a);
        b = next_in(p->scenes[1], theirs, list->name, b);
        cr_assert_eq(a.index == 0, b.index == 0, "%s: a list \"%s\" has another length", p->context, list->name);
        if (a.index == 0)
            return;
        dg_item_info info = {.size = sizeof info};
        dg_item twin = b;
        OK(dg_item_get_info(p->scenes[0], a, &info));
        /* Channels have no order, and are compared where they are owned. */
        if ((list->flags & DG_LIST_CHANNELS) && ours.index == 0)
            continue;
        if (list->flags & DG_LIST_CHANNELS)
            OK(dg_item_find(p->scenes[1], theirs, list->name, info.name, &twin));
        compare_items(p, a, twin);
    }
}

static void compare_items(const pair *p, dg_item ours, dg_item theirs)
{
    size_t sizes[2];
    char *a = describe(p->scenes[0], ours, &sizes[0]), *b = describe(p->scenes[1], theirs, &sizes[1]);
    const char *path;
    const dg_list_info *list;
    OK(dg_item_path(p->scenes[0], ours, &path));
    cr_assert(sizes[0] == sizes[1] && memcmp(a, b, sizes[0]) == 0, "%s: %s differs", p->context, path);
    free(a);
    free(b);
    for (uint32_t i = 0; (list = dg_item_list(p->scenes[0], ours, i)) != NULL; i++)
        compare_lists(p, ours, theirs, list);
}

/* By place, since objects may have no names. */
static void compare_results(const stage *s, const stage *copy, const char *context)
{
    dg_object a = NO_OBJECT, b = NO_OBJECT;
    for (;;) {
        a = dg_snapshot_next_object(s->snapshot, a);
        b = dg_snapshot_next_object(copy->snapshot, b);
        cr_assert_eq(a.index == 0, b.index == 0, "%s: other objects are shown", context);
        if (a.index == 0)
            return;
        digest ours = digest_object(s->scene, s->snapshot, a), theirs = digest_object(copy->scene, copy->snapshot, b);
        cr_assert_eq(memcmp(&ours, &theirs, sizeof ours), 0, "%s: object %u has other results", context, a.index);
    }
}

void expect_survival(stage *s, stage *copy, const char *context)
{
    char *first = saved_text(s->scene);
    dg_io_error *error;
    cr_assert_eq(dg_scene_load_memory(copy->scene, first, strlen(first), NULL, NULL, &error), DG_OK, "%s: %s", context,
                 dg_io_error_text(error));
    char *second = saved_text(copy->scene);
    cr_assert_eq(strcmp(first, second), 0, "%s: a second save differs", context);
    free(first);
    free(second);
    cr_assert_eq(dg_scene_frame(s->scene), dg_scene_frame(copy->scene));
    compare_items(&(pair){{s->scene, copy->scene}, context}, SCENE, SCENE);
    step(s);
    step(copy);
    compare_results(s, copy, context);
}

stage reloaded(stage *s)
{
    stage copy = open_stage(NULL, &(dg_scene_options){.workers = 1});
    expect_survival(s, &copy, "the scene");
    return copy;
}
