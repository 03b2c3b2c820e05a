/* Setting one element of a long array writes it in place, and everything that holds the array still sees its own. */
#include "support.h"

#include <stdio.h>

enum { VERTICES = 20000, ARRAY_BYTES = VERTICES * sizeof(dg_vec3) };

typedef struct terrain {
    counter memory;
    stage s;
    dg_item mesh;
    dg_object object;
    dg_feed feed;
} terrain;

static const dg_vec3 flat[VERTICES];

/* Opens a feed too. */
static void open_terrain(terrain *t)
{
    t->s = load_stage("`meshes`: [{`name`: `Ground`}], `objects`: [{`name`: `Terrain`, `data`: `Ground`}]",
                      &(dg_scene_options){.workers = 1, .allocator = counting(&t->memory)});
    t->mesh = item_at(&t->s, "meshes['Ground']");
    t->object = object_named(&t->s, "Terrain");
    OK(dg_mesh_set_geometry(
        t->s.scene, dg_item_mesh(t->mesh),
        &(dg_mesh_data){.size = sizeof(dg_mesh_data), .vertex_count = VERTICES, .positions = flat}));
    OK(dg_feed_open(t->s.scene, &t->feed));
    step(&t->s);
}

static void set_by_path(terrain *t, uint32_t vertex, float height)
{
    char path[32];
    (void)snprintf(path, sizeof path, "positions[%u][2]", vertex);
    OK(dg_item_set_float(t->s.scene, t->mesh, path, height));
}

static void set_by_call(terrain *t, uint32_t vertex, float height)
{
    OK(dg_mesh_set_positions(t->s.scene, dg_item_mesh(t->mesh), vertex, 1, &(dg_vec3){0, 0, height}));
}

static dg_status note_positions(void *address, const dg_member *member)
{
    if (member->property != NULL && strcmp(member->property->name, "positions") == 0)
        *(const void **)address = member->values;
    return DG_OK;
}

/* A copy from the scene's pool of buffers would not reach the allocator, but it would have another address. */
static const dg_vec3 *authored_positions(const terrain *t)
{
    const void *address = NULL;
    OK(dg_item_visit(t->s.scene, t->mesh, note_positions, (void *)&address));
    cr_assert_not_null(address);
    return address;
}

/* Polls the feed, which may list nothing but the positions. */
static bool feed_lists_positions(const terrain *t)
{
    uint32_t count;
    dg_edit listed = {.size = sizeof listed};
    OK(dg_feed_poll(t->s.scene, t->feed, &count));
    if (count == 0)
        return false;
    cr_assert_eq(count, 1);
    OK(dg_feed_get_edit(t->s.scene, t->feed, 0, &listed));
    cr_assert_eq(listed.kind, DG_EDIT_SET);
    cr_assert_eq(listed.item.index, t->mesh.index);
    cr_assert_str_eq(listed.property->name, "positions");
    return true;
}

static void expect_no_copies(void (*set)(terrain *t, uint32_t vertex, float height))
{
    enum { EDITS = 100 };
    terrain t = {0};
    open_terrain(&t);
    OK(dg_history_start(t.s.scene, NULL));
    set(&t, 0, 1);
    const dg_vec3 *array = authored_positions(&t);
    size_t bytes = t.memory.bytes;
    for (uint32_t i = 1; i <= EDITS; i++) {
        set(&t, i * 97, (float)i);
        OK(dg_history_commit(t.s.scene, "Sculpt", 0));
        cr_assert(feed_lists_positions(&t));
        cr_assert_eq(authored_positions(&t), array);
    }
    cr_assert_lt(t.memory.bytes, bytes + ARRAY_BYTES, "all steps together took more than one copy of the array");
    close_stage(&t.s);
    cr_assert_eq(t.memory.bytes, 0);
}

Test(elements, are_set_in_place_by_path)
{
    expect_no_copies(set_by_path);
}

Test(elements, are_set_in_place_by_call)
{
    expect_no_copies(set_by_call);
}

enum { WATCHED = 8, SPACING = VERTICES / WATCHED };

/* Of every SPACINGth vertex. */
typedef struct heights {
    float of[WATCHED];
} heights;

static void expect_heights(const dg_vec3 *positions, const heights *expected)
{
    for (size_t i = 0; i < WATCHED; i++)
        cr_assert_eq(positions[i * SPACING].z, expected->of[i]);
}

static bool differ(const heights *a, const heights *b)
{
    for (uint32_t i = 0; i < WATCHED; i++)
        if (a->of[i] != b->of[i])
            return true;
    return false;
}

/* Sets up to three heights. They have few values, so edits often cancel out. */
static void sculpt(terrain *t, uint64_t *random, heights *model)
{
    for (uint32_t left = 1 + random_below(random, 3); left > 0; left--) {
        uint32_t i = random_below(random, WATCHED);
        model->of[i] = (float)random_below(random, 3);
        (random_below(random, 2) ? set_by_path : set_by_call)(t, i * SPACING, model->of[i]);
    }
}

Test(elements, are_right_after_undo_redo_and_rollback)
{
    enum { TURNS = 600 };
    static heights steps[TURNS + 1];
    heights polled = {0}, shown = {0};
    uint32_t done = 0, count = 0;
    uint64_t random = 1;
    terrain t = {0};
    open_terrain(&t);
    OK(dg_history_start(t.s.scene, NULL));
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        uint32_t choice = random_below(&random, 6);
        heights next = steps[done];
        if (choice < 2 && done > 0) {
            OK(dg_history_undo(t.s.scene));
            done--;
        } else if (choice < 4 && done < count) {
            OK(dg_history_redo(t.s.scene));
            done++;
        } else if (choice == 4) {
            OK(dg_scene_begin(t.s.scene));
            sculpt(&t, &random, &next);
            expect_heights(authored_positions(&t), &next);
            OK(dg_scene_rollback(t.s.scene));
        } else {
            sculpt(&t, &random, &next);
            OK(differ(&next, &steps[done]) ? dg_history_commit(t.s.scene, "Sculpt", 0) : dg_history_cancel(t.s.scene));
            if (differ(&next, &steps[done]))
                steps[count = ++done] = next;
        }
        expect_heights(authored_positions(&t), &steps[done]);
        if (random_below(&random, 2)) {
            cr_assert_eq(feed_lists_positions(&t), differ(&polled, &steps[done]), "turn %u", turn);
            polled = steps[done];
        }
        if (random_below(&random, 3) == 0) {
            step(&t.s);
            shown = steps[done];
        }
        expect_heights(mesh_of(&t.s, t.object).positions, &shown);
    }
    close_stage(&t.s);
    cr_assert_eq(t.memory.bytes, 0);
}

Test(elements, that_are_set_back_are_no_change)
{
    terrain t = {0};
    open_terrain(&t);
    for (int round = 0; round < 3; round++) {
        set_by_path(&t, 7, 5);
        set_by_call(&t, 7, 0);
        cr_assert_not(feed_lists_positions(&t));
        step(&t.s);
        cr_assert_eq(change_count(&t.s), 0);
    }
    close_stage(&t.s);
}

static int32_t hooked_vertex(const stage *s, dg_object object)
{
    int32_t index;
    OK(dg_item_get_ints(s->scene, dg_object_item(object), "modifiers['Hook'].vertex_indices[5]", &index, 1));
    return index;
}

Test(elements, of_a_duplicate_are_its_own)
{
    static const int32_t indices[VERTICES];
    static const char path[] = "modifiers['Hook'].vertex_indices[5]";
    stage s = open_stage("`objects`: [{`name`: `Flag`, `modifiers`: [{`name`: `Hook`, `type`: `HOOK`}]}]", NULL);
    dg_object flag = object_named(&s, "Flag"), copy;
    OK(dg_item_set_ints(s.scene, dg_object_item(flag), "modifiers['Hook'].vertex_indices", indices, VERTICES));
    OK(dg_history_start(s.scene, NULL));
    OK(dg_item_set_int(s.scene, dg_object_item(flag), path, 1));
    OK(dg_item_set_int(s.scene, dg_object_item(flag), path, 2));
    OK(dg_object_duplicate(s.scene, flag, &copy));
    OK(dg_history_commit(s.scene, "Duplicate", 0));
    OK(dg_item_set_int(s.scene, dg_object_item(flag), path, 3));
    cr_assert_eq(hooked_vertex(&s, copy), 2);
    OK(dg_item_set_int(s.scene, dg_object_item(copy), path, 4));
    cr_assert_eq(hooked_vertex(&s, flag), 3);

    OK(dg_history_undo(s.scene));
    cr_assert_eq(hooked_vertex(&s, flag), 2);
    cr_assert_eq(hooked_vertex(&s, copy), 2);
    OK(dg_history_undo(s.scene));
    cr_assert_eq(hooked_vertex(&s, flag), 0);
    OK(dg_history_redo(s.scene));
    OK(dg_history_redo(s.scene));
    cr_assert_eq(hooked_vertex(&s, flag), 3);
    cr_assert_eq(hooked_vertex(&s, copy), 4);
    close_stage(&s);
}
