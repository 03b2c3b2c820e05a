/* Objects, parents and visibility, with the faults that other engines shipped. */
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <uv.h>

static const char family[] = "`objects`: [{`name`: `P`, `location`: [5,0,0]},"
                             "{`name`: `C`, `parent`: `P`, `location`: [1,0,0]},"
                             "{`name`: `G`, `parent`: `C`, `location`: [0,1,0]}, {`name`: `Other`}]";

static dg_vec3 exact_place(dg_scene *scene, dg_object object)
{
    float m[16];
    OK(dg_object_world_matrix(scene, object, m));
    return (dg_vec3){m[12], m[13], m[14]};
}

Test(objects, only_what_moved_runs)
{
    stage s = open_stage(family, NULL);
    dg_object parent = object_named(&s, "P"), child = object_named(&s, "C");
    cr_assert_eq(s.stats.evaluated, 4);
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);
    OK(dg_object_set_location(s.scene, parent, (dg_vec3){5, 0, 0}));
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);
    OK(dg_object_set_location(s.scene, child, (dg_vec3){2, 0, 0}));
    step(&s);
    cr_assert_eq(s.stats.evaluated, 2);
    cr_assert_eq(change_count(&s), 2);
    OK(dg_object_set_rotation(s.scene, parent, (dg_quat){0, 0, 3, 3}));
    step(&s);
    cr_assert_eq(s.stats.transforms, 3);
    AT(place_of(&s, object_named(&s, "G")), 4, 2, 0);
    close_stage(&s);
}

Test(objects, losing_a_parent_moves_the_child)
{
    for (int by_destroying = 0; by_destroying < 2; by_destroying++) {
        stage s = open_stage(family, NULL);
        dg_object child = object_named(&s, "C"), newcomer;
        OK(by_destroying ? dg_object_destroy(s.scene, object_named(&s, "P"))
                         : dg_object_set_parent(s.scene, child, NO_OBJECT));
        OK(dg_object_create(s.scene, NULL, &newcomer));
        OK(dg_object_set_location(s.scene, newcomer, (dg_vec3){9, 9, 9}));
        step(&s);
        AT(place_of(&s, child), 1, 0, 0);
        cr_assert_eq(changes_of(&s, child), DG_CHANGE_TRANSFORM);
        close_stage(&s);
    }
}

Test(objects, exact_reads_agree_in_either_order_and_publish_nothing)
{
    stage s = open_stage(family, NULL);
    dg_object parent = object_named(&s, "P"), child = object_named(&s, "C");
    float last[16];
    OK(dg_object_set_location(s.scene, parent, (dg_vec3){7, 0, 0}));
    OK(dg_object_last_world_matrix(s.scene, child, last));
    cr_assert_eq(last[12], 6);
    AT(exact_place(s.scene, parent), 7, 0, 0);
    AT(exact_place(s.scene, child), 8, 0, 0);
    OK(dg_object_set_location(s.scene, parent, (dg_vec3){9, 0, 0}));
    AT(exact_place(s.scene, child), 10, 0, 0);
    AT(exact_place(s.scene, parent), 9, 0, 0);
    s.snapshot = dg_reader_acquire(s.reader);
    AT(place_of(&s, child), 6, 0, 0);
    step(&s);
    cr_assert_eq(changes_of(&s, child), DG_CHANGE_TRANSFORM);
    close_stage(&s);
}

Test(objects, a_detached_child_outlives_its_old_parent)
{
    for (int in_two_steps = 0; in_two_steps < 2; in_two_steps++) {
        stage s = open_stage(family, NULL);
        dg_object parent = object_named(&s, "P"), child = object_named(&s, "C"), first;
        OK(dg_object_set_parent(s.scene, child, NO_OBJECT));
        if (in_two_steps)
            step(&s);
        OK(dg_object_next_child(s.scene, parent, NO_OBJECT, &first));
        cr_assert_eq(first.index, 0);
        OK(dg_object_destroy(s.scene, parent));
        step(&s);
        AT(place_of(&s, child), 1, 0, 0);
        close_stage(&s);
    }
}

Test(objects, bad_edits_are_refused_by_name_and_change_nothing)
{
    stage s = open_stage(family, NULL);
    dg_object top = object_named(&s, "P"), bottom = object_named(&s, "G"), gone = object_named(&s, "Other"), found;
    OK(dg_object_destroy(s.scene, gone));
    OK(dg_object_create(s.scene, NULL, &found));
    step(&s);
    REFUSED(s.scene, DG_ECYCLE, "objects['P'].parent: objects['G'] is below it",
            dg_object_set_parent(s.scene, top, bottom));
    REFUSED(s.scene, DG_ECYCLE, "itself", dg_object_set_parent(s.scene, top, top));
    REFUSED(s.scene, DG_EINVAL, "objects['P'].location: NaN",
            dg_object_set_location(s.scene, top, (dg_vec3){0, NAN, 0}));
    REFUSED(s.scene, DG_EINVAL, "rotation", dg_object_set_rotation(s.scene, top, (dg_quat){0, 0, 0, INFINITY}));
    REFUSED(s.scene, DG_ESTALE, "stale", dg_object_set_location(s.scene, gone, (dg_vec3){1, 1, 1}));
    REFUSED(s.scene, DG_ESTALE, "stale", dg_object_set_parent(s.scene, top, gone));
    REFUSED(s.scene, DG_ESTALE, "stale", dg_object_destroy(s.scene, NO_OBJECT));
    REFUSED(s.scene, DG_ESTALE, "stale", dg_object_destroy(s.scene, (dg_object){UINT32_MAX, 1}));
    REFUSED(s.scene, DG_EEXIST, "objects['P']", dg_object_create(s.scene, "P", &found));
    REFUSED(s.scene, DG_EINVAL, "UTF-8", dg_object_create(s.scene, "\xff", &found));
    REFUSED(s.scene, DG_EINVAL, "NULL", dg_object_create(s.scene, NULL, NULL));
    GIVES(DG_EINVAL, dg_object_set_location(NULL, top, (dg_vec3){0}));
    step(&s);
    cr_assert_eq(s.stats.evaluated + change_count(&s), 0);
    cr_assert_eq(s.stats.objects, 4);
    close_stage(&s);
}

Test(objects, a_hidden_subtree_runs_nothing_and_comes_back_right)
{
    stage s = open_stage(family, NULL);
    dg_object child = object_named(&s, "C"), leaf = object_named(&s, "G");
    float m[16];
    edit(&s, "{`add`: `collections`, `value`: {`name`: `Both`, `objects`: [`C`, `G`], `hide_viewport`: true}}");
    cr_assert_eq(changes_of(&s, leaf), DG_CHANGE_DESTROYED | DG_CHANGE_VISIBILITY);
    GIVES(DG_ESTALE, dg_snapshot_world_matrix(s.snapshot, leaf, m));
    edit(&s, "{`set`: `objects['P'].location[0]`, `to`: 20}");
    cr_assert_eq(s.stats.evaluated, 1);
    AT(exact_place(s.scene, child), 21, 0, 0);
    edit(&s, "{`set`: `objects['P'].location[0]`, `to`: 30}");
    edit(&s, "{`set`: `collections['Both'].hide_viewport`, `to`: false}");
    cr_assert_eq(changes_of(&s, leaf), DG_CHANGE_CREATED | DG_CHANGE_VISIBILITY | DG_CHANGE_TRANSFORM);
    AT(place_of(&s, leaf), 31, 1, 0);

    /* A hidden parent still moves its children. */
    edit(&s, "{`set`: `objects['C'].hide_viewport`, `to`: true}, {`set`: `objects['C'].location[0]`, `to`: 2}");
    AT(place_of(&s, leaf), 32, 1, 0);
    close_stage(&s);
}

Test(objects, collections_hide_what_no_shown_one_holds_and_refuse_loops)
{
    stage s = open_stage("`objects`: [{`name`: `O`}], `collections`: [{`name`: `Top`, `children`: [`Inner`]},"
                         "{`name`: `Inner`, `objects`: [`O`]}, {`name`: `Side`}]",
                         NULL);
    dg_collection top = dg_item_collection(item_at(&s, "collections['Top']"));
    dg_collection inner = dg_item_collection(item_at(&s, "collections['Inner']"));
    dg_collection side = dg_item_collection(item_at(&s, "collections['Side']"));
    dg_object object = object_named(&s, "O");
    bool is_visible;
    OK(dg_item_set_int(s.scene, dg_collection_item(top), "hide_viewport", 1));
    OK(dg_object_is_visible(s.scene, object, &is_visible));
    cr_assert_not(is_visible);
    OK(dg_collection_link(s.scene, side, dg_object_item(object)));
    OK(dg_object_is_visible(s.scene, object, &is_visible));
    cr_assert(is_visible);
    REFUSED(s.scene, DG_EEXIST, "already", dg_collection_link(s.scene, side, dg_object_item(object)));
    REFUSED(s.scene, DG_ECYCLE, "collections['Inner'].children: collections['Top'] would contain itself",
            dg_collection_link(s.scene, inner, dg_collection_item(top)));
    OK(dg_collection_unlink(s.scene, side, dg_object_item(object)));
    GIVES(DG_ENOTFOUND, dg_collection_unlink(s.scene, side, dg_object_item(object)));
    OK(dg_item_remove(s.scene, dg_collection_item(top)));
    OK(dg_object_is_visible(s.scene, object, &is_visible));
    cr_assert(is_visible);
    close_stage(&s);
}

Test(objects, bodies_are_placed_in_world_space_all_or_none)
{
    stage s = open_stage(family, NULL);
    struct body {
        dg_quat rotation;
        float mass;
        dg_object object;
        dg_vec3 location;
    } bodies[] = {{{0, 0, 1, 0}, 1, object_named(&s, "C"), {0, 0, 10}},
                  {{0, 0, 0, 1}, 1, object_named(&s, "Other"), {NAN, 0, 0}}};
    dg_world_transforms all = {sizeof all,          2,
                               &bodies[0].object,   &bodies[0].location,
                               &bodies[0].rotation, sizeof(struct body),
                               sizeof(struct body), sizeof(struct body)};
    REFUSED(s.scene, DG_EINVAL, "objects['Other'].location", dg_scene_set_world_transforms(s.scene, &all));
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);
    bodies[1].location.x = 3;
    OK(dg_scene_set_world_transforms(s.scene, &all));
    step(&s);
    AT(place_of(&s, bodies[1].object), 3, 0, 0);
    AT(place_of(&s, object_named(&s, "G")), 0, -1, 10);
    edit(&s, "{`set`: `objects['P'].location[0]`, `to`: 20}");
    cr_assert_eq(s.stats.evaluated, 1);
    edit(&s, "{`set`: `objects['C'].world_space`, `to`: false}");
    AT(place_of(&s, bodies[0].object), 20, 0, 10);
    close_stage(&s);
}

Test(objects, keep_ids_users_and_the_order_of_children)
{
    stage s = open_stage(family, NULL);
    dg_object parent = object_named(&s, "P"), other = object_named(&s, "Other"), found;
    uint64_t id, next_id;
    void *user;
    OK(dg_object_id(s.scene, other, &id));
    OK(dg_object_find_id(s.scene, id, &found));
    cr_assert_eq(found.index, other.index);
    GIVES(DG_EEXIST, dg_object_set_id(s.scene, parent, id));
    OK(dg_object_set_user(s.scene, other, &s));
    OK(dg_object_set_parent(s.scene, other, parent));
    OK(dg_object_next_child(s.scene, parent, object_named(&s, "C"), &found));
    cr_assert_eq(found.index, other.index);

    /* The id that the slot's next object would get is taken. */
    OK(dg_object_destroy(s.scene, other));
    OK(dg_object_set_id(s.scene, parent, id + ((uint64_t)1 << 32)));
    OK(dg_object_create(s.scene, "Other", &other));
    OK(dg_object_id(s.scene, other, &next_id));
    cr_assert(next_id != id && next_id != id + ((uint64_t)1 << 32));
    GIVES(DG_ENOTFOUND, dg_object_find_id(s.scene, id, &found));
    OK(dg_object_user(s.scene, other, &user));
    cr_assert_null(user);
    close_stage(&s);
}

Test(objects, a_new_rotation_mode_keeps_the_other_rotations)
{
    stage s = open_stage("`objects`: [{`name`: `O`, `rotation_euler`: [0,0,1.5707963]},"
                         "{`name`: `C`, `parent`: `O`, `location`: [1,0,0]}]",
                         NULL);
    OK(dg_object_set_rotation(s.scene, object_named(&s, "O"), (dg_quat){0, 0, 1, 0}));
    step(&s);
    AT(place_of(&s, object_named(&s, "C")), -1, 0, 0);
    edit(&s, "{`set`: `objects['O'].rotation_mode`, `to`: `XYZ`}");
    AT(place_of(&s, object_named(&s, "C")), 0, 1, 0);
    close_stage(&s);
}

typedef struct chain {
    uint32_t length, order;
    float leaf_x[2];
    dg_status status;
} chain;

static dg_status use_chain(chain *self, dg_scene *scene, dg_object *objects)
{
    dg_status status = DG_OK;
    uint32_t count = self->length;
    float m[16];
    for (uint32_t i = 0; i < count; i++) {
        status |= dg_object_create(scene, NULL, &objects[i]);
        status |= dg_object_set_location(scene, objects[i], (dg_vec3){1, 0, 0});
    }
    for (uint64_t i = 0; i + 1 < count; i++) {
        /* From the root, from the leaf, or scattered by a prime. */
        uint64_t child = 1 + (self->order == 0 ? i : self->order == 1 ? count - 2 - i : i * 104729 % (count - 1));
        status |= dg_object_set_parent(scene, objects[child], objects[child - 1]);
    }
    for (int i = 0; i < 2; i++) {
        status |= dg_object_world_matrix(scene, objects[count - 1], m);
        self->leaf_x[i] = m[12];
        status |= dg_object_set_location(scene, objects[0], (dg_vec3){2, 0, 0});
    }
    status |= dg_object_set_parent(scene, objects[0], objects[count - 1]) != DG_ECYCLE;
    for (uint32_t i = 0; i < count; i += 2)
        status |= dg_object_destroy(scene, objects[i]);
    return status | dg_scene_evaluate(scene);
}

static void run_chain(void *argument)
{
    chain *self = argument;
    dg_scene *scene = NULL;
    dg_object *objects = calloc(self->length, sizeof *objects);
    self->status =
        objects == NULL || dg_scene_create(NULL, &scene) != DG_OK ? DG_ENOMEM : use_chain(self, scene, objects);
    dg_scene_destroy(scene);
    free(objects);
}

Test(objects, a_million_deep_chain_in_any_order_fits_a_small_stack)
{
    for (uint32_t order = 0; order < 3; order++) {
        chain deep = {.length = 1000000, .order = order};
        uv_thread_t thread;
        uv_thread_options_t small = {UV_THREAD_HAS_STACK_SIZE, 256 << 10};
        cr_assert_eq(uv_thread_create_ex(&thread, &small, run_chain, &deep), 0);
        cr_assert_eq(uv_thread_join(&thread), 0);
        OK(deep.status);
        cr_assert_eq(deep.leaf_x[0], 1000000);
        cr_assert_eq(deep.leaf_x[1], 1000001);
    }
}
