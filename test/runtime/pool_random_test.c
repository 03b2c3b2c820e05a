/* Pools of every type, under random edits. */
#include "recording/recording_support.h"

#include <stdio.h>

enum { LIVES = 6, EDITS = 25, MAX_OBJECTS = 256, GEOMETRY_LIMIT = 600 };

typedef struct family {
    dg_object objects[MAX_OBJECTS];
    uint32_t count;
} family;

static dg_object gather_objects(dg_scene *scene)
{
    dg_object root, parent;
    dg_item item = SCENE;
    OK(dg_object_create(scene, "root", &root));
    for (;;) {
        OK(dg_item_next(scene, SCENE, "objects", item, &item));
        if (item.index == 0)
            return root;
        OK(dg_object_parent(scene, dg_item_object(item), &parent));
        if (parent.index == 0 && dg_item_object(item).index != root.index)
            OK(dg_object_set_parent(scene, dg_item_object(item), root));
    }
}

/* Has the template play a clip on an object outside it, which only a live instance may move. */
static void add_bystander(const stage *s, dg_object root)
{
    dg_object bystander;
    OK(dg_object_create(s->scene, "bystander", &bystander));
    OK(dg_object_set_role(s->scene, root, "a", dg_object_item(bystander)));
    OK(dg_object_play(s->scene, root, dg_item_clip(item_at(s, "clips['b']")), DG_PLAY_LOOP, NULL));
}

/* Clones and digests go by names, and so do the cuts of cycles. */
static void spawn_named(dg_scene *scene, dg_pool pool, uint32_t *spawns, family *made)
{
    made->count = 1;
    OK(dg_pool_spawn(scene, pool, NULL, &made->objects[0], NULL));
    for (uint32_t i = 0; i < made->count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "spawn %03u %03u", *spawns, i);
        OK(dg_item_rename(scene, dg_object_item(made->objects[i]), name));
        for (dg_object child = NO_OBJECT;; made->objects[made->count++] = child) {
            OK(dg_object_next_child(scene, made->objects[i], child, &child));
            cr_assert_lt(made->count, MAX_OBJECTS);
            if (child.index == 0)
                break;
        }
    }
    ++*spawns;
}

static void expect_alike(const stage *s, const family *a, const family *b, const char *context)
{
    cr_assert_eq(a->count, b->count, "%s", context);
    for (uint32_t i = 0; i < a->count; i++) {
        digest x = digest_object(s->scene, s->snapshot, a->objects[i]);
        digest y = digest_object(s->scene, s->snapshot, b->objects[i]);
        for (int aspect = 0; aspect < INSTANCES; aspect++)
            cr_assert_eq(x.aspects[aspect], y.aspects[aspect], "%s: object %u, aspect %d", context, i, aspect);
    }
}

static void expect_as_from_scratch(stage *s, const char *context)
{
    stage fresh = open_stage(NULL, &(dg_scene_options){.workers = 1, .geometry_limit = GEOMETRY_LIMIT});
    clone_scene(s->scene, fresh.scene);
    step(&fresh);
    expect_same_results(s, &fresh, context);
    close_stage(&fresh);
}

/* Even seeds are recorded too, and the replay must give the same hashes. */
static void live_randomly(uint32_t seed)
{
    tape t = new_tape();
    stage s = open_stage(starting_scene, &(dg_scene_options){.workers = 1, .geometry_limit = GEOMETRY_LIMIT});
    uint64_t state = seed;
    uint32_t spawns = 0;
    family used, fresh;
    dg_pool pool;
    dg_evaluator *evaluator;
    char context[32];
    (void)snprintf(context, sizeof context, "seed %u", seed);
    if (seed % 2 != 0)
        OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    else
        OK(dg_recording_start(s.scene, t.path, NULL));
    dg_object root = gather_objects(s.scene);
    add_bystander(&s, root);
    OK(dg_pool_create(s.scene, root, &(dg_pool_options){.prewarm = seed % 3}, &pool));
    for (uint32_t life = 0; life < LIVES; life++) {
        bool keeps_state = life % 3 == 1;
        spawn_named(s.scene, pool, &spawns, &used);
        for (int i = 0; i < EDITS; i++)
            (void)edit_randomly(s.scene, &state);
        step(&s);
        if (!dg_object_is_live(s.scene, used.objects[0]))
            continue;
        OK(dg_pool_release(s.scene, pool, used.objects[0], keeps_state ? DG_RELEASE_KEEP_STATE : 0));
        for (int i = 0; life % 2 == 0 && i < EDITS; i++)
            (void)edit_randomly(s.scene, &state);
        if (life % 2 == 0) {
            step(&s);
            expect_as_from_scratch(&s, context);
        }
        spawn_named(s.scene, pool, &spawns, &used);
        spawn_named(s.scene, pool, &spawns, &fresh);
        step(&s);
        /* An object that kept its state may be outside its root's subtree, and so have no name. */
        if (!keeps_state) {
            expect_alike(&s, &used, &fresh, context);
            expect_as_from_scratch(&s, context);
        }
        OK(dg_pool_release(s.scene, pool, fresh.objects[0], 0));
        OK(dg_pool_release(s.scene, pool, used.objects[0], 0));
    }
    OK(dg_pool_destroy(s.scene, pool));
    step(&s);
    expect_as_from_scratch(&s, context);
    close_stage(&s);
    if (seed % 2 == 0) {
        s = open_replay(&t, NULL);
        cr_assert_gt(play_to_end(&s).frames, LIVES);
        close_stage(&s);
    }
    drop_tape(&t);
}

Test(random_pools, a_reused_instance_equals_a_new_one_and_a_fresh_scene)
{
    uint32_t first, end;
    seed_range(6, &first, &end);
    for (uint32_t seed = first; seed < end; seed++)
        live_randomly(seed);
}
