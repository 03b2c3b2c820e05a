/* Large scenes: the same bits on any path, no allocation in warm frames, and memory. */
#include "support.h"

#include <stdlib.h>

enum { GROUP = 10, OBJECTS = 45000 };

static void make_group(dg_scene *scene, dg_object *objects, uint64_t *state)
{
    dg_status status = DG_OK;
    for (uint32_t i = 0; i < GROUP; i++) {
        dg_quat turn = {random_between(state, -1, 1), 0.5F, -0.25F, 1};
        status |= dg_object_create(scene, NULL, &objects[i]);
        status |= dg_object_set_parent(scene, objects[i], i == 0 ? NO_OBJECT : objects[(i - 1) / 3]);
        status |= dg_object_set_rotation(scene, objects[i], turn);
        status |= dg_object_set_scale(scene, objects[i], (dg_vec3){1, random_between(state, -2, 2), 0.9F});
    }
    OK(status);
}

/* The caller frees them. */
static dg_object *make_city(dg_scene *scene, uint32_t count)
{
    dg_object *objects = malloc(count * sizeof *objects);
    uint64_t state = 1;
    cr_assert_not_null(objects);
    for (uint32_t first = 0; first < count; first += GROUP)
        make_group(scene, objects + first, &state);
    return objects;
}

/* Moves every root, respawns a group and reparents a branch. */
static void churn(dg_scene *scene, dg_object *objects, uint32_t frame)
{
    uint64_t state = frame;
    dg_status status = DG_OK;
    dg_object *group = objects + frame % 4 * GROUP;
    for (uint32_t i = 0; i < GROUP; i++)
        status |= dg_object_destroy(scene, group[i]);
    make_group(scene, group, &state);
    status |= dg_object_set_parent(scene, objects[101], objects[200 + frame % 2 * GROUP]);
    for (uint32_t root = 0; root < OBJECTS; root += GROUP)
        status |= dg_object_set_location(scene, objects[root], (dg_vec3){(float)root, (float)frame, 0});
    OK(status);
}

static uint64_t hash_worlds(const stage *s, const dg_object *objects)
{
    uint64_t hash = 0;
    union {
        float matrix[16];
        uint32_t bits[16];
    } world;
    for (uint32_t i = 0; i < OBJECTS; i++)
        for (int k = dg_snapshot_world_matrix(s->snapshot, objects[i], world.matrix) == DG_OK ? 16 : 0; k-- > 0;)
            hash = hash * 0x100000001B3U + world.bits[k];
    return hash;
}

Test(scale, large_frames_have_the_same_bits_on_every_path)
{
    uint64_t expected = 0;
    for (uint32_t variant = 0; variant < 9; variant++) {
        dg_scene_options options = {.workers = variant == 0 ? 1 : variant,
                                    .flags = variant % 2 ? 0 : DG_SCENE_PORTABLE};
        stage s = open_stage(NULL, &options);
        dg_object *objects = make_city(s.scene, OBJECTS);
        dg_evaluator *evaluator;
        if (variant % 3 == 2)
            OK(dg_evaluator_start(s.scene, NULL, &evaluator));
        /* The first variant evaluates once, from scratch. */
        for (uint32_t frame = 1; frame <= 3; frame++) {
            churn(s.scene, objects, frame);
            if (variant != 0 || frame == 3)
                step(&s);
        }
        cr_assert_eq(s.stats.evaluated, OBJECTS);
        if (variant == 0)
            expected = hash_worlds(&s, objects);
        cr_assert_eq(hash_worlds(&s, objects), expected, "variant %u", variant);
        free(objects);
        close_stage(&s);
    }
    cr_assert_neq(expected, 0);
}

Test(scale, warm_frames_allocate_nothing)
{
    for (int is_threaded = 0; is_threaded < 2; is_threaded++) {
        counter count = {0};
        stage s = open_stage(NULL, &(dg_scene_options){.allocator = counting(&count)});
        dg_object *objects = make_city(s.scene, OBJECTS);
        dg_evaluator *evaluator;
        size_t warm_calls = 0;
        if (is_threaded)
            OK(dg_evaluator_start(s.scene, NULL, &evaluator));
        for (uint32_t frame = 0; frame < 20; frame++) {
            if (frame == 8)
                warm_calls = count.calls;
            churn(s.scene, objects, frame);
            step(&s);
        }
        cr_assert_eq(count.calls, warm_calls);
        free(objects);
        close_stage(&s);
        cr_assert_eq(count.bytes, 0);
    }
}

Test(scale, a_plain_object_takes_300_bytes_and_240_more_for_a_reader)
{
    for (uint32_t objects = 100000; objects <= 112000; objects += 4000) {
        counter count = {0};
        dg_scene *scene;
        dg_reader *reader;
        OK(dg_scene_create(&(dg_scene_options){.allocator = counting(&count)}, &scene));
        free(make_city(scene, objects));
        OK(dg_scene_evaluate(scene));
        size_t alone = count.bytes;
        cr_assert_leq(alone, 300 * (size_t)objects);
        OK(dg_reader_create(scene, &reader));
        for (int frame = 0; frame < 4; frame++) {
            OK(dg_scene_evaluate(scene));
            (void)dg_reader_acquire(reader);
        }
        cr_assert_leq(count.bytes - alone, 240 * (size_t)objects);
        dg_reader_destroy(reader);
        dg_scene_destroy(scene);
    }
}

Test(scale, reserving_makes_room_for_creating)
{
    counter count = {0};
    dg_scene *scene;
    OK(dg_scene_create(&(dg_scene_options){.allocator = counting(&count)}, &scene));
    OK(dg_scene_reserve(scene, OBJECTS));
    size_t calls = count.calls;
    free(make_city(scene, OBJECTS));
    cr_assert_eq(count.calls, calls);
    GIVES(DG_ELIMIT, dg_scene_reserve(scene, 1U << 29));
    dg_scene_destroy(scene);
}

Test(scale, a_scene_that_cannot_be_made_leaks_nothing)
{
    dg_status status = DG_ENOMEM;
    size_t nth = 0;
    while (status == DG_ENOMEM) {
        counter count = {.refuse_at = ++nth};
        dg_scene *scene = NULL;
        status = dg_scene_create(&(dg_scene_options){.allocator = counting(&count)}, &scene);
        dg_scene_destroy(scene);
        cr_assert_eq(count.bytes, 0);
    }
    OK(status);
    cr_assert_gt(nth, 10);
}
