/* dg_item_visit, compared with the calls that go by path. */
#include "editor/editor_support.h"

#include <stdlib.h>

typedef struct walk {
    dg_scene *scene;
    dg_item item;
    uint32_t next_property, next_list;
} walk;

/* The next that a visit should give, or NULL. */
static const dg_property_info *next_property(walk *w)
{
    const dg_property_info *row;
    do
        row = dg_item_property(w->scene, w->item, w->next_property++);
    while (row != NULL && (row->flags & DG_PROPERTY_ALIAS));
    return row;
}

static const dg_list_info *next_list(walk *w)
{
    const dg_list_info *list;
    dg_item first = SCENE;
    while (first.index == 0 && (list = dg_item_list(w->scene, w->item, w->next_list++)) != NULL)
        OK(dg_item_next(w->scene, w->item, list->name, SCENE, &first));
    return list;
}

static void expect_numbers(const walk *w, const dg_member *member)
{
    const dg_property_info *row = member->property;
    dg_place place = {.size = sizeof place};
    OK(dg_item_get_place(w->scene, w->item, row->name, &place));
    cr_assert_eq(member->count, place.count, "%s", row->name);
    size_t each = row->type == DG_RECORD ? row->record_size : sizeof(float), bytes = place.count * each;
    void *values = calloc(place.count + 1, each);
    if (row->type == DG_RECORD) {
        /* The getter leaves padding alone, and overwrites the rest. */
        if (bytes != 0)
            memcpy(values, member->values, bytes);
        OK(dg_item_get_records(w->scene, w->item, row->name, values, place.count, row->record_size));
    } else if (row->type == DG_INT || row->type == DG_BOOL) {
        OK(dg_item_get_ints(w->scene, w->item, row->name, values, place.count));
    } else {
        OK(dg_item_get_floats(w->scene, w->item, row->name, values, place.count));
    }
    for (uint32_t i = 0; row->type == DG_BOOL && i < place.count; i++)
        cr_assert_eq(((const bool *)member->values)[i], ((const int32_t *)values)[i], "%s", row->name);
    cr_assert(row->type == DG_BOOL || bytes == 0 || memcmp(member->values, values, bytes) == 0, "%s", row->name);
    free(values);
}

static dg_status compare_member(void *user, const dg_member *member)
{
    walk *w = user;
    const dg_property_info *row = next_property(w);
    const char *text;
    dg_item target;
    bool is_default;
    cr_assert_eq(member->property, row);
    cr_assert_eq(member->list, row == NULL ? next_list(w) : NULL);
    if (row == NULL)
        return DG_OK;
    OK(dg_item_is_default(w->scene, w->item, row->name, &is_default));
    cr_assert_eq(member->is_default, is_default, "%s", row->name);
    if (row->type == DG_REFERENCE) {
        OK(dg_item_get_reference(w->scene, w->item, row->name, &target));
        cr_assert_eq(memcmp(member->values, &target, sizeof target), 0, "%s", row->name);
    } else if (row->type == DG_TEXT || row->type == DG_ENUM) {
        OK(dg_item_get_text(w->scene, w->item, row->name, &text));
        const char *given = row->type == DG_TEXT ? member->values : row->options[*(const int32_t *)member->values];
        cr_assert_str_eq(given, text);
    } else {
        expect_numbers(w, member);
    }
    return DG_OK;
}

static void compare_item(dg_scene *scene, dg_item item, void *count)
{
    walk w = {scene, item, 0, 0};
    OK(dg_item_visit(scene, item, compare_member, &w));
    cr_assert_null(next_property(&w), "a property was left out");
    cr_assert_null(next_list(&w), "a list was left out");
    ++*(uint32_t *)count;
}

Test(visit, gives_what_the_getters_give)
{
    stage s = open_stage(character_scene, NULL);
    uint32_t count = 0;
    OK(dg_object_create(s.scene, "Plain", &(dg_object){0}));
    each_item(s.scene, SCENE, compare_item, &count);
    cr_assert_gt(count, 40);
    close_stage(&s);
}

Test(visit, gives_the_scene_itself)
{
    stage s = open_stage(character_scene, NULL);
    uint32_t count = 0;
    compare_item(s.scene, SCENE, &count);
    close_stage(&s);
}

static dg_status fail_at_the_second(void *calls, const dg_member *member)
{
    (void)member;
    return ++*(uint32_t *)calls == 2 ? DG_ELIMIT : DG_OK;
}

Test(visit, ends_at_a_failure)
{
    stage s = open_stage(character_scene, NULL);
    dg_item camera = item_at(&s, "objects['Camera']");
    uint32_t calls = 0;
    GIVES(DG_ELIMIT, dg_item_visit(s.scene, camera, fail_at_the_second, &calls));
    GIVES(DG_EINVAL, dg_item_visit(s.scene, camera, NULL, NULL));
    OK(dg_item_remove(s.scene, camera));
    GIVES(DG_ESTALE, dg_item_visit(s.scene, camera, fail_at_the_second, &calls));
    cr_assert_eq(calls, 2);
    close_stage(&s);
}
