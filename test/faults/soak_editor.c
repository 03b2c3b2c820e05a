#include "faults/soak.h"
#include "graph/graph.h"
#include "random/content.h"

#include <depsgraph/import.h>

#include <stdio.h>

#ifndef DG_TEST_FOLDER
#define DG_TEST_FOLDER "test"
#endif

enum { WORKERS = 4, GEOMETRY_LIMIT = 600, WALKERS = 1500, EDITED_FRAMES = 30, STEADY_FRAMES = 24 };

static uint32_t roll(soak *self, uint32_t bound)
{
    return random_below(&self->state, bound);
}

static void end_frame(soak *self)
{
    if (roll(self, 32) == 0)
        replace_reader(self->watcher, self->s.scene, roll(self, 4));
    OK(dg_scene_tick(self->s.scene, 1.0 / 60));
    OK(dg_evaluator_submit(self->evaluator));
    if (roll(self, 3) == 0)
        OK(dg_evaluator_wait(self->evaluator));
    self->frames++;
}

static void expect_like_fresh(soak *self)
{
    char context[64];
    snprintf(context, sizeof context, "round %llu", (unsigned long long)self->rounds);
    stage fresh = load_stage(NULL, &(dg_scene_options){.workers = 1, .geometry_limit = GEOMETRY_LIMIT});
    clone_scene(self->s.scene, fresh.scene);
    step(&fresh);
    step(&self->s);
    expect_same_results(&self->s, &fresh, context);
    close_stage(&fresh);
}

static void edit_and_undo(soak *self)
{
    dg_scene *scene = self->s.scene;
    dg_feed feed;
    uint32_t count;
    dg_status status;
    OK(dg_history_start(scene, NULL));
    OK(dg_feed_open(scene, &feed));
    for (uint32_t frame = 0; frame < EDITED_FRAMES; frame++) {
        for (uint32_t edits = 1 + roll(self, 8); edits > 0; edits--, self->edits++)
            cr_assert_neq(edit_randomly(scene, &self->state), DG_ENOMEM);
        OK(dg_history_commit(scene, "Edit", roll(self, 3)));
        if (roll(self, 4) == 0 && dg_history_undo(scene) == DG_OK && roll(self, 2) == 0)
            OK(dg_history_redo(scene));
        OK(dg_feed_poll(scene, feed, &count));
        end_frame(self);
    }
    expect_like_fresh(self);
    while ((status = dg_history_undo(scene)) == DG_OK)
        end_frame(self);
    GIVES(DG_ENOTFOUND, status);
    OK(dg_feed_close(scene, feed));
    OK(dg_history_stop(scene));
}

static void step_import_until(soak *self, dg_import *import, uint32_t state)
{
    for (dg_import_progress progress = {.size = sizeof progress}; progress.state != state;) {
        OK(dg_import_step(import, 10, NULL));
        OK(dg_import_get_progress(import, &progress));
        /* A frame rolls dice, and how long reading takes must not change the edits that follow. */
        if (progress.state == DG_IMPORT_READING)
            uv_sleep(1);
        else
            end_frame(self);
    }
}

static void nudge(void *user, dg_scene *scene, dg_timer timer, uint32_t periods)
{
    (void)user, (void)timer;
    OK(dg_scene_set_frame(scene, dg_scene_frame(scene) < 9 ? dg_scene_frame(scene) + periods : 0));
}

/* Short lives, with timers of their own. */
static void spawn_sparks(soak *self)
{
    for (uint32_t frame = 0; frame < 12; frame++) {
        for (uint32_t count = frame < 8 ? roll(self, 20) : 0; count > 0; count--, self->spawns++) {
            dg_timer_options timer = {.flags = DG_TIMER_TICKS, .period = 1, .fire = nudge};
            dg_spawn_options spark = {.lifetime = 1 + roll(self, 4)};
            OK(dg_pool_spawn(self->s.scene, self->walkers, &spark, &timer.owner, NULL));
            OK(dg_timer_start(self->s.scene, &timer, NULL));
        }
        end_frame(self);
    }
}

static void place_walkers(soak *self, const dg_object *walkers, uint32_t count, uint32_t x)
{
    for (uint32_t i = 0; i < count; i++)
        OK(dg_object_set_location(self->s.scene, walkers[i], (dg_vec3){(float)x, (float)i, WALKER_HEIGHT}));
    OK(dg_scene_set_tag(self->s.scene, (uint64_t)x << WALKER_BITS | count));
}

static void march(soak *self)
{
    dg_object walkers[WALKERS];
    uint32_t count = self->rounds == 0 ? WALKERS : WALKERS - roll(self, WALKERS / 2);
    for (uint32_t i = 0; i < count; i++, self->spawns++)
        OK(dg_pool_spawn(self->s.scene, self->walkers, NULL, &walkers[i], NULL));
    for (uint32_t frame = 0, x = 1; frame < STEADY_FRAMES; frame++, x++) {
        place_walkers(self, walkers, count, x);
        /* Going back to where they were, they are edited and yet do not change. */
        if (frame > STEADY_FRAMES / 2 && roll(self, 8) == 0)
            place_walkers(self, walkers, count, --x);
        end_frame(self);
    }
    OK(dg_scene_set_tag(self->s.scene, 0));
    for (uint32_t left = count; left > 0; left--) {
        uint32_t chosen = roll(self, left);
        OK(dg_pool_release(self->s.scene, self->walkers, walkers[chosen], 0));
        walkers[chosen] = walkers[left - 1];
        if (left % 256 == 1)
            end_frame(self);
    }
}

void play_round(soak *self)
{
    dg_scene *scene = self->s.scene;
    dg_import *import;
    uint64_t before = digest_content(scene);
    edit_and_undo(self);
    OK(dg_import_start(scene, DG_TEST_FOLDER "/io/scene_file/version1.json", &(dg_import_options){.prefix = "far/"},
                       &import, NULL));
    spawn_sparks(self);
    step_import_until(self, import, DG_IMPORT_ADDED);
    march(self);
    dg_import_unload(import);
    step_import_until(self, import, DG_IMPORT_REMOVED);
    dg_import_destroy(import);
    cr_assert_eq(digest_content(scene), before, "a round left something behind");
    if (++self->rounds % 16 == 0) {
        OK(dg_scene_trim(scene));
        dg_evaluator_stop(self->evaluator);
        OK(dg_evaluator_start(scene, NULL, &self->evaluator));
    }
    step(&self->s);
}

void open_soak(soak *self, watcher *watcher)
{
    self->watcher = watcher;
    self->s = open_stage(starting_scene, &(dg_scene_options){.workers = WORKERS, .geometry_limit = GEOMETRY_LIMIT});
    add_share_of_types(self->s.scene, 0, 4);
    edit(&self->s, "{`add`: `objects`, `value`: {`name`: `walker`}},"
                   "{`add`: `objects`, `value`: {`name`: `hat`, `parent`: `walker`, `location`: [0, 0, 1],"
                   " `constraints`: [{`type`: `LIMIT_SCALE`}]}}");
    OK(dg_pool_create(self->s.scene, object_named(&self->s, "walker"), NULL, &self->walkers));
    OK(dg_evaluator_start(self->s.scene, NULL, &self->evaluator));
    replace_reader(watcher, self->s.scene, 0);
}
