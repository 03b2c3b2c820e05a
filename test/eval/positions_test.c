/* Look-ups of unnamed items by their place in a list, compared with plain arrays. */
#include "support.h"

#include <stdio.h>

enum { MOST_ITEMS = 120, LISTS = 2 };

/* Two lists of one owner, whose items share one index. */
typedef struct model {
    dg_item items[LISTS][MOST_ITEMS];
    uint32_t counts[LISTS];
} model;

typedef struct lists {
    stage s;
    dg_item owner;
    const char *prefix; /* the owner's path, with its dot */
    const char *names[LISTS], *types[LISTS];
    uint64_t random;
} lists;

static void insert_at(dg_item *items, uint32_t *count, uint32_t place, dg_item item)
{
    memmove(items + place + 1, items + place, ((*count)++ - place) * sizeof *items);
    items[place] = item;
}

static dg_item remove_at(dg_item *items, uint32_t *count, uint32_t place)
{
    dg_item item = items[place];
    memmove(items + place, items + place + 1, (--*count - place) * sizeof *items);
    return item;
}

/* Inserts, moves or removes one item, so that its list tends towards `length`. */
static void edit_at_random(lists *l, model *m, uint32_t length)
{
    uint32_t list = random_below(&l->random, LISTS), *count = &m->counts[list];
    dg_item *items = m->items[list], item;
    if (*count <= random_below(&l->random, length)) {
        OK(dg_item_add(l->s.scene, l->owner, l->names[list], l->types[list], NULL, &item));
    } else {
        item = remove_at(items, count, random_below(&l->random, *count));
        if (*count >= random_below(&l->random, 2 * length)) {
            OK(dg_item_remove(l->s.scene, item));
            return;
        }
    }
    uint32_t place = random_below(&l->random, *count + 1);
    OK(dg_item_move(l->s.scene, item, place));
    insert_at(items, count, place, item);
}

/* Both ways: from a path to its item, and from the item to its path. */
static void expect_places(const lists *l, const model *m)
{
    for (uint32_t list = 0; list < LISTS; list++) {
        for (uint32_t i = 0; i <= m->counts[list]; i++) {
            char path[64];
            const char *spelled;
            dg_place place = {.size = sizeof place};
            (void)snprintf(path, sizeof path, "%s%s[%u]", l->prefix, l->names[list], i);
            GIVES(i < m->counts[list] ? DG_OK : DG_ERANGE, dg_item_get_place(l->s.scene, SCENE, path, &place));
            if (i == m->counts[list])
                break;
            cr_assert_eq(place.item.index, m->items[list][i].index, "%s", path);
            OK(dg_item_path(l->s.scene, m->items[list][i], &spelled));
            cr_assert_str_eq(spelled, path);
        }
    }
}

/* The lists grow past the length from which they are indexed, shrink below it, and grow again. */
static void shuffle(lists *l)
{
    model m = {0};
    OK(dg_history_start(l->s.scene, NULL));
    for (uint32_t turn = 0; turn < 450; turn++) {
        uint32_t length = turn / 150 == 1 ? 4 : MOST_ITEMS, choice = random_below(&l->random, 8);
        model next = m;
        OK(dg_scene_begin(l->s.scene));
        for (int i = 0; i < 3; i++)
            edit_at_random(l, &next, length);
        expect_places(l, &next);
        if (choice == 0) {
            OK(dg_scene_rollback(l->s.scene));
            expect_places(l, &m);
            continue;
        }
        OK(dg_scene_commit(l->s.scene));
        /* The step must change something, or the undo would take back an earlier one. */
        OK(dg_item_set_float(l->s.scene, SCENE, "objects['Owner'].location[0]", (float)turn + 1));
        OK(dg_history_commit(l->s.scene, "Shuffle", 0));
        if (choice == 1) {
            OK(dg_history_undo(l->s.scene));
            expect_places(l, &m);
            OK(dg_history_redo(l->s.scene));
            expect_places(l, &next);
            step(&l->s);
        }
        m = next;
    }
    cr_assert_gt(m.counts[0], 32);
    close_stage(&l->s);
}

Test(positions, in_the_lists_of_the_scene)
{
    lists l = {open_stage("`objects`: [{`name`: `Owner`}]", NULL), SCENE, "", {"meshes", "materials"}, {0}, 1};
    shuffle(&l);
}

Test(positions, in_the_lists_of_an_object)
{
    lists l = {.s = open_stage("`objects`: [{`name`: `Owner`}]", NULL),
               .prefix = "objects['Owner'].",
               .names = {"constraints", "modifiers"},
               .types = {"FLOOR", "SMOOTH"},
               .random = 2};
    l.owner = item_at(&l.s, "objects['Owner']");
    shuffle(&l);
}
