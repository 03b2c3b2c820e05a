/* What the history and feeds cost follows the edit. */
#include "support.h"

typedef struct cost {
    uint64_t bytes, weight, nodes, changes, edits;
} cost;

/* Deletes an object with three children, which a constraint follows, and undoes that. */
static cost delete_among(uint32_t bystanders)
{
    counter memory = {0};
    stage s =
        load_stage("`objects`: [{`name`: `Road`}, {`name`: `Car`, `parent`: `Road`, `location`: [1,0,0]},"
                   "  {`name`: `A`, `parent`: `Car`}, {`name`: `B`, `parent`: `Car`}, {`name`: `C`, `parent`: `Car`},"
                   "  {`name`: `Eye`, `constraints`: [{`name`: `F`, `type`: `COPY_LOCATION`, `target`: `Car`}]}]",
                   &(dg_scene_options){.workers = 1, .allocator = counting(&memory)});
    dg_object other;
    dg_feed feed;
    uint32_t edits;
    for (uint32_t i = 0; i < bystanders; i++) {
        OK(dg_object_create(s.scene, NULL, &other));
        OK(dg_object_set_parent(s.scene, other, object_named(&s, "Road")));
    }
    step(&s);
    dg_history_info info = {.size = sizeof info};
    size_t before = memory.bytes;
    OK(dg_history_start(s.scene, NULL));
    OK(dg_feed_open(s.scene, &feed));
    OK(dg_object_destroy(s.scene, object_named(&s, "Car")));
    OK(dg_history_commit(s.scene, "Delete", 0));
    OK(dg_feed_poll(s.scene, feed, &edits));
    size_t bytes = memory.bytes - before;
    step(&s);
    size_t calls = memory.calls;
    OK(dg_history_undo(s.scene));
    cr_assert_eq(memory.calls, calls, "the undo allocated");
    step(&s);
    OK(dg_feed_poll(s.scene, feed, &edits));
    OK(dg_history_get_info(s.scene, &info));
    cost found = {bytes, info.bytes, s.stats.evaluated, change_count(&s), edits};
    close_stage(&s);
    return found;
}

Test(history_cost, is_the_same_in_any_scene)
{
    cost small = delete_among(10), large = delete_among(50000);
    cr_assert_eq(large.bytes, small.bytes);
    cr_assert_eq(large.weight, small.weight);
    cr_assert_eq(large.nodes, small.nodes);
    cr_assert_leq(large.nodes, 8);
    cr_assert_eq(large.changes, 5);
    /* The car; each child's place and "parent"; the constraint's target. */
    cr_assert_eq(large.edits, 8);
}

static void drag(stage *s, uint32_t from, uint32_t to, uint64_t merge)
{
    dg_object a = object_named(s, "A"), b = object_named(s, "B"), c = object_named(s, "C");
    dg_item follow = item_at(s, "objects['A'].constraints['F']");
    for (uint32_t i = from; i < to; i++) {
        OK(dg_object_set_location(s->scene, a, (dg_vec3){(float)i, 1, 0}));
        OK(dg_object_set_location(s->scene, b, (dg_vec3){(float)i, 2, 0}));
        OK(dg_item_set_float(s->scene, follow, "influence", 1 / (float)(i + 2)));
        OK(dg_item_set_reference(s->scene, follow, "target", dg_object_item(i % 2 ? b : c)));
        if (merge != 0)
            OK(dg_history_commit(s->scene, "Drag", merge));
        step(s);
    }
}

Test(history_cost, of_a_drag_does_not_grow)
{
    for (uint64_t merge = 0; merge < 2; merge++) {
        counter memory = {0};
        stage s = open_stage("`objects`: [{`name`: `B`}, {`name`: `C`},"
                             "  {`name`: `A`, `constraints`: [{`name`: `F`, `type`: `COPY_LOCATION`}]}]",
                             &(dg_scene_options){.workers = 1, .allocator = counting(&memory)});
        dg_feed unread;
        OK(dg_history_start(s.scene, NULL));
        OK(dg_feed_open(s.scene, &unread));
        drag(&s, 0, 10, merge);
        size_t calls = memory.calls;
        drag(&s, 10, 2000, merge);
        cr_assert_eq(memory.calls, calls);
        OK(dg_history_undo(s.scene));
        GIVES(DG_ENOTFOUND, dg_history_undo(s.scene));
        step(&s);
        AT(place_of(&s, object_named(&s, "B")), 0, 0, 0);
        OK(dg_history_redo(s.scene));
        step(&s);
        AT(place_of(&s, object_named(&s, "B")), 1999, 2, 0);
        close_stage(&s);
    }
}

Test(history_cost, stays_within_the_limit)
{
    counter memory = {0};
    stage s = open_stage(NULL, &(dg_scene_options){.workers = 1, .allocator = counting(&memory)});
    dg_object object;
    size_t bytes = 0;
    OK(dg_history_start(s.scene, &(dg_history_limits){.steps = 10}));
    for (int i = 0; i < 1000; i++) {
        OK(dg_object_create(s.scene, "Again", &object));
        OK(dg_item_add(s.scene, dg_object_item(object), "constraints", "FLOOR", NULL, NULL));
        OK(dg_history_commit(s.scene, "Add", 0));
        OK(dg_object_destroy(s.scene, object));
        OK(dg_history_commit(s.scene, "Delete", 0));
        bytes = i == 100 ? memory.bytes : bytes;
    }
    cr_assert_eq(memory.bytes, bytes);
    close_stage(&s);
}
