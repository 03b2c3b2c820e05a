/* Wherever undo and redo lead, the content and the results are those that the scene had there before. */
#include "random/content.h"
#include "recording/recording_support.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_REVISIONS = 1024 };

typedef struct walker {
    stage s;
    const char *title;
    uint32_t seed, moves;
    uint64_t state;
    dg_evaluator *evaluator;
    dg_reader *laggard;
    follower prompt, late;
    dg_feed feeds[2];
    content known[2];
    struct visit {
        uint64_t content, results;
    } visits[MOST_REVISIONS];
    char context[256];
} walker;

static uint32_t roll(walker *w, uint32_t bound)
{
    return random_below(&w->state, bound);
}

static dg_history_info info_of(const walker *w)
{
    dg_history_info info = {.size = sizeof info};
    OK(dg_history_get_info(w->s.scene, &info));
    return info;
}

/* Time is no part of the history. */
static void check_results(walker *w, struct visit *visit)
{
    OK(dg_scene_set_frame(w->s.scene, 2.5));
    step(&w->s);
    uint64_t results = digest_results(&w->s) | 1;
    cr_assert(visit->results == 0 || visit->results == results, "%s: the results differ", w->context);
    visit->results = results;
    follow(&w->prompt, w->s.scene, w->s.snapshot, w->context);
    if (roll(w, 4) == 0)
        follow(&w->late, w->s.scene, dg_reader_acquire(w->laggard), w->context);
}

static void check(walker *w, bool is_thorough)
{
    dg_history_info info = info_of(w);
    snprintf(w->context, sizeof w->context, "%s, seed %u, move %u", w->title, w->seed, w->moves++);
    cr_assert_not(info.has_open_step, "%s", w->context);
    cr_assert_lt(info.revision, MOST_REVISIONS);
    struct visit *visit = &w->visits[info.revision];
    uint64_t now = digest_content(w->s.scene);
    cr_assert(visit->content == 0 || visit->content == now, "%s: the content differs", w->context);
    visit->content = now;
    if (is_thorough || roll(w, 3) != 0)
        check_results(w, visit);
    for (uint32_t i = 0; i < 2; i++)
        if (is_thorough || roll(w, 2 + 6 * i) == 0)
            follow_feed(&w->known[i], w->s.scene, w->feeds[i], w->context);
}

static walker *start_walk(stage s, const char *title, uint32_t seed, uint32_t most_steps)
{
    walker *w = malloc(sizeof *w);
    cr_assert_not_null(w);
    *w = (walker){s, title, seed, .state = seed};
    follow(&w->prompt, s.scene, s.snapshot, title);
    OK(dg_history_start(s.scene, &(dg_history_limits){.steps = most_steps}));
    OK(dg_reader_create(s.scene, &w->laggard));
    if (seed % 3 == 0)
        OK(dg_evaluator_start(s.scene, NULL, &w->evaluator));
    for (int i = 0; i < 2; i++) {
        OK(dg_feed_open(s.scene, &w->feeds[i]));
        w->known[i] = read_content(s.scene);
    }
    check(w, true);
    return w;
}

static void end_walk(walker *w)
{
    free(w->prompt.objects);
    free(w->late.objects);
    free(w->known[0].items);
    free(w->known[1].items);
    dg_reader_destroy(w->laggard);
    close_stage(&w->s);
    free(w);
}

static dg_object early_object(walker *w)
{
    dg_item object = SCENE;
    for (uint32_t skips = 1 + roll(w, 6); skips > 0; skips--)
        OK(dg_item_next(w->s.scene, SCENE, "objects", object, &object));
    return dg_item_object(object);
}

/* There are so few ids that they pass from one object to another. */
static dg_status use_editors_call(walker *w)
{
    uint32_t choice = roll(w, 8);
    dg_object object = early_object(w);
    if (choice == 0)
        return dg_object_duplicate(w->s.scene, object, &object);
    if (choice < 4)
        return dg_object_set_parent_keep_world(w->s.scene, object, early_object(w), NULL);
    return dg_object_set_id(w->s.scene, object, 1 + roll(w, 3));
}

static void edit_some(walker *w)
{
    for (uint32_t edits = 1 + roll(w, roll(w, 4) == 0 ? 40 : 6); edits > 0; edits--) {
        cr_assert_neq(edit_randomly(w->s.scene, &w->state), DG_ENOMEM);
        if (roll(w, 8) == 0)
            cr_assert_neq(use_editors_call(w), DG_ENOMEM);
        if (w->evaluator != NULL && roll(w, 6) == 0)
            OK(dg_evaluator_submit(w->evaluator));
    }
}

static void make_step(walker *w)
{
    edit_some(w);
    uint64_t made = digest_content(w->s.scene);
    OK(dg_history_commit(w->s.scene, "Edit", roll(w, 3)));
    check(w, false);
    cr_assert_eq(w->visits[info_of(w).revision].content, made, "%s: the commit changed the scene", w->context);
}

static void go_to_both_ends(walker *w)
{
    while (dg_history_undo(w->s.scene) == DG_OK)
        check(w, info_of(w).undo_steps == 0);
    cr_assert_eq(info_of(w).undo_steps, 0);
    while (dg_history_redo(w->s.scene) == DG_OK)
        check(w, info_of(w).redo_steps == 0);
    cr_assert_eq(info_of(w).redo_steps, 0);
}

static void wander(walker *w, uint32_t moves)
{
    for (; moves > 0; moves--) {
        uint32_t choice = roll(w, 10);
        if (choice < 4) {
            make_step(w);
            continue;
        }
        if (choice == 4) {
            edit_some(w);
            OK(dg_scene_evaluate(w->s.scene));
            follow(&w->prompt, w->s.scene, w->s.snapshot = dg_reader_acquire(w->s.reader), w->context);
            OK(dg_history_cancel(w->s.scene));
        }
        if (choice == 5)
            edit_some(w);
        for (uint32_t far = choice == 4 ? 0 : 1 + roll(w, 3); far > 0; far--) {
            dg_history_info info = info_of(w);
            if (choice < 8)
                GIVES(info.undo_steps != 0 || info.has_open_step ? DG_OK : DG_ENOTFOUND, dg_history_undo(w->s.scene));
            else
                GIVES(info.redo_steps != 0 ? DG_OK : DG_ENOTFOUND, dg_history_redo(w->s.scene));
        }
        check(w, false);
    }
}

static stage open_start(uint32_t seed, const dg_allocator *allocator)
{
    dg_scene_options options = options_for(seed);
    options.allocator = allocator;
    stage s = open_stage(starting_scene, &options);
    add_share_of_types(s.scene, seed % 8, 8);
    return s;
}

static void there_and_back(stage s, const char *title, uint32_t seed)
{
    walker *w = start_walk(s, title, seed, 0);
    for (int i = 0; i < 10; i++)
        make_step(w);
    check(w, true);
    uint64_t last = info_of(w).revision;
    cr_assert_gt(last, 0, "%s", w->context);
    go_to_both_ends(w);
    cr_assert_eq(info_of(w).revision, last);
    end_walk(w);
}

Test(random_history, undoes_and_redoes_everything)
{
    uint32_t seed, end;
    seed_range(12, &seed, &end);
    play_cases(seed, there_and_back);
    for (; seed < end; seed++) {
        there_and_back(open_start(seed, NULL), "the starting scene", seed);
        if (seed % 3 == 1)
            there_and_back(open_stage(solved_scene, NULL), "the characters", seed);
    }
}

/* Half of the histories are so short that slots are freed and used again. */
Test(random_history, interleaves_edits_undo_and_redo)
{
    uint32_t seed, end;
    for (seed_range(8, &seed, &end); seed < end; seed++) {
        counter memory = {0};
        walker *w = start_walk(open_start(seed, counting(&memory)), "the starting scene", seed, seed % 2 ? 4 : 0);
        wander(w, 50);
        go_to_both_ends(w);
        end_walk(w);
        cr_assert_eq(memory.bytes, 0, "seed %u leaked", seed);
    }
}

Test(random_history, is_recorded_and_replayed)
{
    uint32_t seed, end;
    for (seed_range(6, &seed, &end); seed < end; seed++) {
        walker *w = start_walk(open_start(seed, NULL), "the starting scene", seed, seed % 2 ? 6 : 0);
        tape t = new_tape();
        /* The first undos bring back what the recording has never held. */
        wander(w, seed % 3 * 5);
        OK(dg_recording_start(w->s.scene, t.path, NULL));
        wander(w, 30);
        go_to_both_ends(w);
        check(w, true);
        OK(dg_recording_stop(w->s.scene));
        stage replay = open_replay(&t, NULL);
        cr_assert_gt(play_to_end(&replay).frames, 10);
        expect_same_results(&replay, &w->s, w->context);
        close_stage(&replay);
        drop_tape(&t);
        end_walk(w);
    }
}

static dg_status act(walker *w, uint32_t choice, uint64_t *state)
{
    uint32_t count;
    switch (choice) {
    case 0:
    case 1:
        return dg_history_commit(w->s.scene, "Edit", choice);
    case 2:
        return dg_history_undo(w->s.scene);
    case 3:
        return dg_history_redo(w->s.scene);
    case 4:
        return dg_history_cancel(w->s.scene);
    case 5:
        return dg_feed_poll(w->s.scene, w->feeds[1], &count);
    default:
        return edit_randomly(w->s.scene, state);
    }
}

/* Gives how often it was refused. A new feed has no room, and neither has a trimmed scene. */
static uint32_t refuse_each_allocation(walker *w, counter *memory, uint32_t choice)
{
    uint64_t before = digest_content(w->s.scene);
    dg_history_info was = info_of(w);
    dg_feed fresh;
    for (uint32_t nth = 1;; nth++) {
        uint64_t state = w->state;
        OK(dg_scene_trim(w->s.scene));
        OK(dg_feed_open(w->s.scene, &fresh));
        memory->refuse_at = memory->calls + nth;
        dg_status status = act(w, choice, &state);
        memory->refuse_at = 0;
        OK(dg_feed_close(w->s.scene, fresh));
        if (status != DG_ENOMEM) {
            w->state = state;
            return nth - 1;
        }
        dg_history_info now = info_of(w);
        cr_assert_eq(digest_content(w->s.scene), before, "%s: action %u changed the scene", w->context, choice);
        cr_assert(now.revision == was.revision && now.undo_steps == was.undo_steps &&
                      now.redo_steps == was.redo_steps && now.has_open_step == was.has_open_step,
                  "%s: action %u changed the history", w->context, choice);
    }
}

static void ignore(void *user, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    (void)user, (void)scene, (void)event, (void)batch, (void)count;
}

Test(random_history, survives_every_refused_allocation)
{
    uint32_t seed, end, refusals[7] = {0};
    seed_range(8, &seed, &end);
    /* Fewer seeds do not reach every action. */
    for (end = end < seed + 8 ? seed + 8 : end; seed < end; seed++) {
        counter memory = {0};
        walker *w = start_walk(open_start(seed, counting(&memory)), "the starting scene", seed, 0);
        OK(dg_hook_add(w->s.scene, &(dg_hook_options){.event = DG_ON_DESTROYED, .name = "a", .handle = ignore}));
        for (uint32_t i = 0, choice = 0; i < 100; i++) {
            /* A redo has work only straight after an undo. */
            choice = choice == 2 && roll(w, 2) == 0 ? 3 : roll(w, 13);
            refusals[choice < 6 ? choice : 6] += refuse_each_allocation(w, &memory, choice);
            if (choice == 5) {
                free(w->known[1].items);
                w->known[1] = read_content(w->s.scene);
            }
            if (!info_of(w).has_open_step)
                check(w, false);
        }
        OK(dg_history_commit(w->s.scene, NULL, 0));
        go_to_both_ends(w);
        end_walk(w);
        cr_assert_eq(memory.bytes, 0, "seed %u leaked", seed);
    }
    for (uint32_t i = 0; i < LENGTH(refusals); i++)
        cr_assert_gt(refusals[i], 0, "action %u was never refused", i);
}
