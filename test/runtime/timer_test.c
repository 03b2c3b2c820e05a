#include "actors.h"

#include <math.h>

#define SECONDS(...) ((dg_timer_options){.delay = __VA_ARGS__})
#define TICKS(...) ((dg_timer_options){.flags = DG_TIMER_TICKS, .delay = __VA_ARGS__})

static void tick(troupe *t, int ticks, double seconds)
{
    for (int i = 0; i < ticks; i++)
        OK(dg_scene_tick(t->scene, seconds));
}

static dg_clock clock_of(troupe *t)
{
    dg_clock clock = {.size = sizeof clock};
    OK(dg_scene_get_clock(t->scene, &clock));
    return clock;
}

Test(timers, fire_once_on_the_exact_tick_at_any_rate)
{
    static const int rates[] = {24, 30, 60, 90, 144};
    troupe t;
    open_troupe(&t);
    for (size_t i = 0; i < 2 * LENGTH(rates); i++) {
        int rate = rates[i / 2];
        double step = i % 2 != 0 ? (double)(1.0F / (float)rate) : 1.0 / rate;
        OK(start_timer(&t, 'a', SECONDS(10)));
        OK(start_timer(&t, 'b', TICKS(10 * rate)));
        tick(&t, 10 * rate - 1, step);
        LOGGED(&t, "");
        tick(&t, 1, step);
        LOGGED(&t, "ba");
        cr_assert_not(dg_timer_is_live(t.scene, actor_of(&t, 'a')->timer));
    }
    cr_assert_eq(actor_of(&t, 'a')->frees, 10);
    cr_assert_eq(clock_of(&t).ticks, 20U * (24 + 30 + 60 + 90 + 144));
    cr_assert_float_eq(clock_of(&t).seconds, 100, 1e-4);
    close_troupe(&t);
}

Test(timers, fire_in_the_stated_order)
{
    troupe t;
    open_troupe(&t);
    OK(start_timer(&t, 'f', SECONDS(9)));
    OK(start_timer(&t, 'd', SECONDS(2)));
    OK(start_timer(&t, 'e', SECONDS(2)));
    OK(start_timer(&t, 'a', TICKS(1)));
    OK(start_timer(&t, 'c', SECONDS(0)));
    OK(start_timer(&t, 'b', TICKS(0)));
    tick(&t, 1, 10);
    LOGGED(&t, "abcdef");
    close_troupe(&t);
}

Test(timers, repeat_in_phase_and_count_the_periods_of_a_long_tick)
{
    troupe t;
    open_troupe(&t);
    actor *a = actor_of(&t, 'a');
    OK(start_timer(&t, 'a', SECONDS(0.25, .period = 0.25)));
    OK(start_timer(&t, 'b', TICKS(1, .period = 3)));
    tick(&t, 100, 0.1);
    cr_assert_eq(a->calls, 40);
    cr_assert_eq(actor_of(&t, 'b')->calls, 34);
    tick(&t, 1, 1.1);
    cr_assert_eq(a->calls, 41);
    cr_assert_eq(a->count, 4);
    double left;
    OK(dg_timer_remaining(t.scene, a->timer, &left));
    cr_assert_float_eq(left, 0.15, 1e-9);
    OK(start_timer(&t, 'c', SECONDS(0, .period = 5e-324)));
    tick(&t, 2, 1);
    cr_assert_eq(actor_of(&t, 'c')->calls, 2);
    cr_assert_eq(actor_of(&t, 'c')->count, UINT32_MAX);
    close_troupe(&t);
    cr_assert_eq(a->frees, 1);
}

Test(timers, keep_their_time_while_paused_and_ignore_animation_time)
{
    troupe t;
    open_troupe(&t);
    OK(start_timer(&t, 'a', TICKS(5)));
    OK(start_timer(&t, 'b', SECONDS(0)));
    for (int frame = -100; frame < 1000; frame += 100) {
        OK(dg_scene_set_frame(t.scene, frame));
        OK(dg_scene_evaluate(t.scene));
    }
    LOGGED(&t, "");
    tick(&t, 2, 1);
    LOGGED(&t, "b");
    for (int i = 0; i < 2; i++) {
        OK(dg_timer_set_paused(t.scene, actor_of(&t, 'a')->timer, true));
        tick(&t, 10, 1);
    }
    for (int i = 0; i < 2; i++) {
        OK(dg_timer_set_paused(t.scene, actor_of(&t, 'a')->timer, false));
        tick(&t, 1, 1);
    }
    LOGGED(&t, "");
    tick(&t, 1, 1);
    LOGGED(&t, "a");
    close_troupe(&t);
}

Test(timers, neither_fire_nor_leak_after_their_owner_is_destroyed)
{
    troupe t;
    open_troupe(&t);
    dg_object x = new_object(&t);
    OK(start_timer(&t, 'a', SECONDS(1, .owner = x)));
    tick(&t, 1, 0.5);
    OK(dg_object_destroy(t.scene, x));
    cr_assert_eq(actor_of(&t, 'a')->frees, 1);
    cr_assert_eq(clock_of(&t).timers, 0);
    cr_assert_eq(new_object(&t).index, x.index);
    tick(&t, 3, 0.5);
    LOGGED(&t, "");
    close_troupe(&t);
}

Test(timers, follow_their_owner_through_groups_of_edits)
{
    troupe t;
    open_troupe(&t);
    dg_object x = new_object(&t);
    OK(start_timer(&t, 'a', TICKS(1, .period = 1, .owner = x)));
    OK(dg_scene_begin(t.scene));
    OK(dg_object_destroy(t.scene, x));
    OK(start_timer(&t, 'b', TICKS(1, .owner = new_object(&t))));
    REFUSED(t.scene, DG_EBUSY, "group of edits", dg_scene_tick(t.scene, 1));
    OK(dg_scene_rollback(t.scene));
    cr_assert_eq(actor_of(&t, 'b')->frees, 1);
    tick(&t, 1, 1);
    LOGGED(&t, "a");

    OK(dg_scene_begin(t.scene));
    OK(dg_object_destroy(t.scene, x));
    cr_assert_eq(actor_of(&t, 'a')->frees, 0);
    OK(dg_scene_commit(t.scene));
    cr_assert_eq(actor_of(&t, 'a')->frees, 1);
    close_troupe(&t);
}

static void meddle(actor *self)
{
    troupe *t = self->troupe;
    OK(dg_timer_cancel(t->scene, self->timer));
    OK(dg_timer_cancel(t->scene, actor_of(t, 'b')->timer));
    OK(dg_timer_set_paused(t->scene, actor_of(t, 'c')->timer, true));
    for (int i = 0; i < 100; i++)
        OK(start_timer(t, 'z', SECONDS(1e6)));
    OK(start_timer(t, 'f', SECONDS(0)));
    destroy_its_object(self);
    REFUSED(t->scene, DG_EBUSY, "from a callback", dg_scene_tick(t->scene, 1));
}

Test(timers, may_be_cancelled_paused_and_started_by_one_that_fires)
{
    troupe t;
    open_troupe(&t);
    actor *a = actor_of(&t, 'a');
    a->act = meddle;
    a->object = new_object(&t);
    OK(start_timer(&t, 'a', TICKS(1, .period = 1)));
    OK(start_timer(&t, 'b', TICKS(1)));
    OK(start_timer(&t, 'c', TICKS(1)));
    OK(start_timer(&t, 'd', TICKS(1, .owner = a->object)));
    OK(start_timer(&t, 'e', TICKS(1)));
    tick(&t, 1, 1);
    LOGGED(&t, "ae");
    cr_assert_eq(a->frees, 1);
    OK(dg_timer_set_paused(t.scene, actor_of(&t, 'c')->timer, false));
    tick(&t, 1, 1);
    LOGGED(&t, "cf");
    close_troupe(&t);
}

static void destroy_in_a_group_left_open(actor *self)
{
    OK(dg_scene_begin(self->troupe->scene));
    destroy_its_object(self);
}

Test(timers, wait_while_their_owner_may_yet_come_back)
{
    troupe t;
    open_troupe(&t);
    actor_of(&t, 'a')->act = destroy_in_a_group_left_open;
    actor_of(&t, 'a')->object = new_object(&t);
    OK(start_timer(&t, 'a', TICKS(1)));
    OK(start_timer(&t, 'b', TICKS(1, .owner = actor_of(&t, 'a')->object)));
    tick(&t, 1, 1);
    LOGGED(&t, "a");
    OK(dg_scene_rollback(t.scene));
    tick(&t, 1, 1);
    LOGGED(&t, "b");
    close_troupe(&t);
}

Test(timers, may_destroy_the_scene)
{
    troupe t;
    open_troupe(&t);
    actor_of(&t, 'a')->act = destroy_the_scene;
    OK(start_timer(&t, 'a', TICKS(1)));
    OK(start_timer(&t, 'b', TICKS(1)));
    GIVES(DG_ESTALE, dg_scene_tick(t.scene, 1));
    LOGGED(&t, "a");
    cr_assert_eq(actor_of(&t, 'a')->frees + actor_of(&t, 'b')->frees, 2);
    cr_assert_eq(t.memory.bytes, 0);
}

Test(timers, agree_with_countdowns_and_allocate_nothing_once_warm)
{
    troupe t;
    int left[26] = {0}, fired[26] = {0};
    bool is_paused[26] = {false};
    uint64_t seed = 5;
    open_troupe(&t);
    dg_object owner = new_object(&t);
    for (size_t i = 0; i < LENGTH(left); i++)
        OK(start_timer(&t, 'a', TICKS(1, .owner = owner)));
    tick(&t, 1, 1);
    fired[0] = LENGTH(left);
    size_t calls = t.memory.calls;
    for (int round = 0; round < 20000; round++) {
        uint32_t i = random_below(&seed, LENGTH(left)), choice = random_below(&seed, 8);
        if (left[i] == 0) {
            left[i] = 1 + (int)random_below(&seed, choice < 2 ? 400 : 40);
            is_paused[i] = false;
            OK(start_timer(&t, t.actors[i].letter, TICKS(left[i], .owner = owner)));
        } else if (choice == 0) {
            left[i] = 0;
            OK(dg_timer_cancel(t.scene, t.actors[i].timer));
        } else {
            is_paused[i] = choice == 1;
            OK(dg_timer_set_paused(t.scene, t.actors[i].timer, is_paused[i]));
        }
        tick(&t, 1, 0);
        for (i = 0; i < LENGTH(left); i++) {
            fired[i] += left[i] != 0 && !is_paused[i] && --left[i] == 0;
            if (t.actors[i].calls != fired[i])
                cr_assert_eq(t.actors[i].calls, fired[i], "round %d", round);
        }
    }
    cr_assert_gt(fired[1], 50);
    cr_assert_eq(t.memory.calls, calls);
    close_troupe(&t);
}

Test(timers, refuse_bad_input)
{
    troupe t;
    open_troupe(&t);
    REFUSED(t.scene, DG_ESTALE, "timer 1", dg_timer_cancel(t.scene, (dg_timer){1, 1}));
    REFUSED(t.scene, DG_ERANGE, "delay", start_timer(&t, 'a', SECONDS(-1)));
    REFUSED(t.scene, DG_ERANGE, "period", start_timer(&t, 'a', SECONDS(1, .period = NAN)));
    REFUSED(t.scene, DG_ERANGE, "whole number", start_timer(&t, 'a', TICKS(1.5)));
    REFUSED(t.scene, DG_EUNSUPPORTED, "flags", start_timer(&t, 'a', SECONDS(1, .flags = 2)));
    REFUSED(t.scene, DG_ESTALE, "object 7", start_timer(&t, 'a', SECONDS(1, .owner = {7, 1})));
    REFUSED(t.scene, DG_EINVAL, "fire", dg_timer_start(t.scene, &SECONDS(1), NULL));
    REFUSED(t.scene, DG_ERANGE, "seconds", dg_scene_tick(t.scene, INFINITY));
    GIVES(DG_EINVAL, dg_scene_tick(NULL, 1));
    cr_assert_eq(clock_of(&t).ticks + clock_of(&t).timers, 0);
    close_troupe(&t);
    cr_assert_eq(actor_of(&t, 'a')->frees, 0);
}
