/* The frame budget, on a simulated clock. Times here are in milliseconds, and the target is 10. */
#include "support.h"
#include "workloads/budget_game.h"

#include <stdio.h>
#include <uv.h>

static _Atomic uint64_t now;

static uint64_t read_now(void *user)
{
    (void)user;
    return now;
}

static void frame(dg_scene *scene, double logic, double physics)
{
    OK(dg_budget_report(scene, "logic", logic / 1e3));
    OK(dg_budget_report(scene, "physics", physics / 1e3));
    now += 10000000;
    OK(dg_budget_end_frame(scene));
}

static void idle(dg_scene *scene, int frames, double logic)
{
    while (frames-- > 0)
        frame(scene, logic, 0);
}

static dg_verdict ask(dg_scene *scene, const char *action)
{
    dg_verdict verdict = 0;
    OK(dg_budget_ask(scene, action, &verdict));
    return verdict;
}

static double cost(dg_scene *scene, const char *action, const char *category)
{
    double seconds = -1;
    OK(dg_budget_cost(scene, action, category, &seconds));
    return seconds * 1e3;
}

static dg_status load(dg_scene *scene, const char *text)
{
    return dg_budget_load(scene, text, strlen(text));
}

/* Its frames have taken 4 for a while, and it knows the actions small (1), big (5) and huge (50). */
static dg_scene *open_budget(dg_budget_options options)
{
    dg_scene *scene;
    options.frame_rate = 100;
    options.warm_up = -1;
    options.clock = read_now;
    OK(dg_scene_create(NULL, &scene));
    OK(dg_budget_configure(scene, &options));
    OK(load(scene, "depsgraph-budget 1\n1000000\tlogic\tsmall\n5000000\tlogic\tbig\n50000000\tlogic\thuge\nend\n"));
    idle(scene, 50, 3.9);
    return scene;
}

Test(budget, keeps_a_noisy_drifting_game_within_its_target)
{
    for (uint64_t seed = 1; seed <= 8; seed++) {
        game_score score;
        OK(game_play(seed, 4000, &score));
        cr_assert_gt(score.over_target_unbudgeted, 0.3);
        cr_assert_lt(score.over_target, 0.02);
        cr_assert_geq(score.work_share, 0.8);
        cr_assert_gt(score.fewest_runs, 400);
    }
}

Test(budget, warms_up_for_five_seconds)
{
    dg_scene *scene = open_budget((dg_budget_options){0});
    OK(dg_budget_configure(scene, &(dg_budget_options){.clock = read_now}));
    idle(scene, 499, 4);
    cr_assert_eq(ask(scene, "small"), DG_REFUSED_WARMING_UP);
    idle(scene, 1, 4);
    cr_assert_eq(ask(scene, "small"), DG_ADMITTED);
    dg_scene_destroy(scene);
}

Test(budget, a_trial_runs_alone_and_later_runs_correct_it)
{
    dg_scene *scene = open_budget((dg_budget_options){0});
    double seconds;
    cr_assert_eq(ask(scene, "small"), DG_ADMITTED);
    cr_assert_eq(ask(scene, "car"), DG_REFUSED_TRIAL);
    REFUSED(scene, DG_ENOTFOUND, "'car' is not known", dg_budget_cost(scene, "car", NULL, &seconds));
    frame(scene, 4.9, 0);
    cr_assert_eq(ask(scene, "small"), DG_REFUSED_TURN);
    cr_assert_eq(ask(scene, "car"), DG_ADMITTED_ON_TRIAL);
    cr_assert_eq(ask(scene, "car"), DG_REFUSED_TRIAL);
    cr_assert_eq(ask(scene, "small"), DG_REFUSED_TRIAL);
    OK(dg_scene_evaluate(scene));
    frame(scene, 3.4, 2);
    cr_assert_eq(cost(scene, "car", "logic"), 0);
    cr_assert_float_eq(cost(scene, "car", "physics"), 2, 0.01);
    for (int i = 0; i < 60; i++) {
        cr_assert_eq(ask(scene, "car"), DG_ADMITTED);
        frame(scene, 3.9, 3);
        idle(scene, 3, 3.9);
    }
    cr_assert_float_eq(cost(scene, "car", NULL), 3, 0.15);
    dg_scene_destroy(scene);
}

Test(budget, admits_while_the_frame_and_what_was_admitted_fit)
{
    dg_scene *scene = open_budget((dg_budget_options){0});
    cr_assert_eq(ask(scene, "big"), DG_ADMITTED);
    cr_assert_eq(ask(scene, "small"), DG_ADMITTED);
    cr_assert_eq(ask(scene, "small"), DG_REFUSED_NO_ROOM);
    frame(scene, 9.9, 0);
    OK(dg_budget_report(scene, "physics", 0.0055));
    cr_assert_eq(ask(scene, "small"), DG_REFUSED_NO_ROOM);
    cr_assert_str_eq(dg_verdict_string(DG_REFUSED_NO_ROOM), "no room");
    cr_assert_str_eq(dg_verdict_string(99), "unknown");
    dg_scene_destroy(scene);
}

Test(budget, a_hitch_is_forgiven_and_a_change_is_followed)
{
    dg_scene *scene = open_budget((dg_budget_options){0});
    idle(scene, 1, 200);
    cr_assert_eq(ask(scene, "big"), DG_ADMITTED);
    idle(scene, 1, 8.9);
    idle(scene, 2, 8);
    cr_assert_eq(ask(scene, "big") > 0, false);
    dg_scene_destroy(scene);
}

Test(budget, a_greedy_action_starves_no_other)
{
    for (int gap = 1; gap <= 7; gap += 6) {
        dg_scene *scene = open_budget((dg_budget_options){0});
        int small = 0, big = 0;
        for (int i = 0; i < 40 * gap; i++) {
            double logic = 3.9;
            for (; ask(scene, "small") > 0; small++)
                logic += 1;
            bool runs_big = i % gap == 0 && ask(scene, "big") > 0;
            big += runs_big;
            cr_assert_lt(ask(scene, "huge"), 0);
            cr_assert_leq(logic + 5 * runs_big, 10);
            frame(scene, logic + 5 * runs_big, 0);
        }
        cr_assert_geq(big, 13);
        cr_assert_geq(small, 40 * gap);
        dg_scene_destroy(scene);
    }
}

Test(budget, an_estimate_that_never_fits_is_tried_again)
{
    dg_scene *scene = open_budget((dg_budget_options){0});
    int refusals = 0;
    for (; refusals < 2000 && ask(scene, "huge") == DG_REFUSED_NO_ROOM; refusals++)
        idle(scene, 1, 3.9);
    cr_assert_eq(refusals, 1000);
    OK(dg_scene_evaluate(scene));
    idle(scene, 1, 5.9);
    cr_assert_float_eq(cost(scene, "huge", NULL), 2, 0.01);
    cr_assert_eq(ask(scene, "huge"), DG_ADMITTED);
    dg_scene_destroy(scene);
}

static int frames_of_cool_down(dg_scene *scene, double logic)
{
    int frames = 0;
    idle(scene, 300, logic);
    cr_assert_gt(ask(scene, "small"), 0);
    for (; frames < 1000 && ask(scene, "small") == DG_REFUSED_COOLING_DOWN; frames++)
        idle(scene, 1, logic);
    return frames;
}

Test(budget, the_cool_down_grows_as_the_frame_rate_falls)
{
    dg_scene *scene = open_budget((dg_budget_options){.cool_down = 0.095, .aggressiveness = 1});
    double headroom;
    cr_assert_eq(frames_of_cool_down(scene, 5), 10);
    OK(dg_budget_headroom(scene, &headroom));
    cr_assert_float_eq(headroom, 2, 0.01);
    cr_assert_eq(frames_of_cool_down(scene, 12.5), 37);
    OK(dg_budget_headroom(scene, &headroom));
    cr_assert_float_eq(headroom, 0.8, 0.01);
    OK(dg_budget_set_cool_down(scene, "small", 0.495));
    cr_assert_eq(frames_of_cool_down(scene, 5), 50);
    dg_scene_destroy(scene);
}

static uint64_t lucky_pattern(uint64_t seed)
{
    dg_scene *scene = open_budget((dg_budget_options){.aggressiveness = 0.25, .seed = seed});
    uint64_t pattern = 0;
    int lucky = 0;
    for (int i = 0; i < 2000; i++) {
        bool is_lucky = ask(scene, "huge") == DG_ADMITTED_BY_CHANCE;
        pattern = pattern << 1 | is_lucky;
        lucky += is_lucky;
    }
    cr_assert_float_eq(lucky, 500, 70);
    dg_scene_destroy(scene);
    return pattern;
}

Test(budget, aggressiveness_lets_a_seeded_share_through)
{
    uint64_t first = lucky_pattern(1);
    cr_assert_eq(lucky_pattern(1), first);
    cr_assert_neq(lucky_pattern(2), first);
}

/* Takes 7, once the gate opens. */
static dg_status slow_kernel(void *gate, const dg_batch *batch)
{
    (void)batch;
    uv_sem_wait(gate);
    now += 7000000;
    return DG_OK;
}

static void edit_slowly(dg_scene *scene, uv_sem_t *gate)
{
    dg_graph *graph;
    dg_kind kind;
    dg_node node;
    OK(dg_scene_graph(scene, &graph));
    OK(dg_graph_add_kind(graph, &(dg_kind_info){.name = "slow", .kernel = slow_kernel, .user = gate}, &kind));
    OK(dg_node_create(graph, kind, 0, &node));
}

Test(budget, a_late_cost_on_the_evaluator_is_charged_to_its_action)
{
    for (uint32_t flags = 0; flags <= DG_BUDGET_GRAPH_OVERLAPS; flags++) {
        dg_scene *scene = open_budget((dg_budget_options){.flags = flags});
        dg_evaluator *evaluator;
        uv_sem_t gate;
        cr_assert_eq(uv_sem_init(&gate, 0), 0);
        OK(dg_evaluator_start(scene, NULL, &evaluator));
        cr_assert_eq(ask(scene, "forest"), DG_ADMITTED_ON_TRIAL);
        edit_slowly(scene, &gate);
        OK(dg_evaluator_submit(evaluator));
        for (int i = 0; i < 5; i++) {
            OK(dg_budget_report(scene, "logic", 0.0039));
            OK(dg_budget_end_frame(scene));
            cr_assert_eq(ask(scene, "forest"), DG_REFUSED_TRIAL);
        }
        uv_sem_post(&gate);
        OK(dg_evaluator_wait(evaluator));
        idle(scene, 1, 3.9);
        cr_assert_float_eq(cost(scene, "forest", DG_BUDGET_GRAPH), 7, 0.01);
        cr_assert_float_eq(cost(scene, "forest", NULL), 7, 0.01);
        cr_assert_eq(ask(scene, "forest"), flags != 0 ? DG_ADMITTED : DG_REFUSED_NO_ROOM);
        dg_scene_destroy(scene);
        uv_sem_destroy(&gate);
    }
}

Test(budget, an_action_after_the_evaluation_is_charged_for_the_next)
{
    dg_scene *scene = open_budget((dg_budget_options){0});
    uv_sem_t gate;
    cr_assert_eq(uv_sem_init(&gate, 1), 0);
    OK(dg_scene_evaluate(scene));
    cr_assert_eq(ask(scene, "forest"), DG_ADMITTED_ON_TRIAL);
    edit_slowly(scene, &gate);
    idle(scene, 1, 3.9);
    OK(dg_scene_evaluate(scene));
    idle(scene, 1, 3.9);
    cr_assert_float_eq(cost(scene, "forest", DG_BUDGET_GRAPH), 7, 0.01);
    dg_scene_destroy(scene);
    uv_sem_destroy(&gate);
}

/* Version 1, as released. Never change it. */
static const char profile[] = "depsgraph-budget 1\n"
                              "1200000\tgraph\tspawn a car\n"
                              "500001\tlogic\tspawn a car\n"
                              "0\tgraph\tr\xC3\xA4uchern\n"
                              "2500000000\tlogic\tr\xC3\xA4uchern\n"
                              "end\n";

Test(budget, a_profile_survives_saving_and_every_failed_allocation)
{
    for (size_t refused = 1;; refused++) {
        counter count = {0};
        dg_scene *scene;
        const char *text = NULL;
        OK(dg_scene_create(&(dg_scene_options){.allocator = counting(&count)}, &scene));
        count.refuse_at = count.calls + refused;
        if (load(scene, profile) == DG_ENOMEM)
            OK(load(scene, profile));
        if (dg_budget_save(scene, &text) == DG_ENOMEM)
            OK(dg_budget_save(scene, &text));
        cr_assert_str_eq(text, profile);
        bool was_refused = count.calls >= count.refuse_at;
        dg_scene_destroy(scene);
        cr_assert_eq(count.bytes, 0);
        if (!was_refused)
            break;
    }
}

Test(budget, a_bad_profile_is_refused_whole_with_its_place)
{
    dg_scene *scene = open_budget((dg_budget_options){0});
    static const char *const cases[][2] = {
        {"", "line 1: expected \"depsgraph-budget \""},
        {"depsgraph-budget 1\n7\tlogic\tsmall\n1,5\tlogic\tbig\nend\n", "line 3: expected a whole number"},
        {"depsgraph-budget 1\n-1\tlogic\tsmall\nend\n", "line 2: expected a whole number"},
        {"depsgraph-budget 1\n99999999999999999999\tlogic\tsmall\nend\n", "line 2: expected a whole number"},
        {"depsgraph-budget 1\n7\tlogic\nend\n", "line 2: expected a tab"},
        {"depsgraph-budget 1\n7\tnew\t\xFF\nend\n", "line 2: a name"},
        {"depsgraph-budget 1\n7\tlogic\tsmall\nend\nend\n", "line 4: there is more"}};
    for (size_t i = 0; i < LENGTH(cases); i++)
        REFUSED(scene, DG_ESYNTAX, cases[i][1], load(scene, cases[i][0]));
    REFUSED(scene, DG_EUNSUPPORTED, "line 1: its version", load(scene, "depsgraph-budget 2\nend\n"));
    for (size_t size = 0; size < strlen(profile) - 1; size++)
        GIVES(DG_ESYNTAX, dg_budget_load(scene, profile, size));
    const char *text;
    OK(dg_budget_save(scene, &text));
    cr_assert_null(strstr(text, "new"));
    cr_assert_null(strstr(text, "car"));
    cr_assert_float_eq(cost(scene, "small", NULL), 1, 1e-9);
    OK(load(scene, "depsgraph-budget 1\r\n7000000\tphysics\tsmall\r\nend\r\n"));
    cr_assert_float_eq(cost(scene, "small", NULL), 7, 1e-9);
    dg_scene_destroy(scene);
}

Test(budget, refuses_bad_arguments)
{
    dg_scene *scene = open_budget((dg_budget_options){0});
    dg_verdict verdict;
    char name[16];
    REFUSED(scene, DG_ERANGE, "frame_rate", dg_budget_configure(scene, &(dg_budget_options){.frame_rate = -1}));
    REFUSED(scene, DG_ERANGE, "aggressiveness", dg_budget_configure(scene, &(dg_budget_options){.aggressiveness = 2}));
    REFUSED(scene, DG_ERANGE, "'logic'", dg_budget_report(scene, "logic", -1));
    REFUSED(scene, DG_EINVAL, "fills in", dg_budget_report(scene, DG_BUDGET_GRAPH, 0));
    REFUSED(scene, DG_EINVAL, "a name", dg_budget_ask(scene, "a\nb", &verdict));
    REFUSED(scene, DG_EINVAL, "a name", dg_budget_ask(scene, "", &verdict));
    GIVES(DG_EINVAL, dg_budget_end_frame(NULL));
    for (int known = 3; known <= 16; known++) {
        snprintf(name, sizeof name, "%d", known);
        GIVES(known < 16 ? DG_OK : DG_ELIMIT, dg_budget_report(scene, name, 0));
    }
    dg_scene_destroy(scene);
}

Test(budget, warm_frames_allocate_nothing)
{
    counter count = {0};
    dg_scene *scene;
    game playing;
    size_t calls = 0;
    OK(dg_scene_create(&(dg_scene_options){.allocator = counting(&count)}, &scene));
    OK(game_start(&playing, scene, 1));
    for (int i = 0; i < 2000; i++) {
        calls = i == 1000 ? count.calls : calls;
        OK(game_play_frame(&playing));
        OK(dg_scene_evaluate(scene));
    }
    cr_assert_eq(count.calls, calls);
    dg_scene_destroy(scene);
}
