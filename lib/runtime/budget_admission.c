/* Decides which work a frame admits. */
#include "runtime/budget.h"

#include <math.h>

enum { LONGEST_GAP = 600 }; /* frames between asks; room is kept no longer for an action that may not return */

/*
 * An action whose estimate never fits would never be measured again. It gets a new trial after this long, with
 * exponential backoff.
 */
static const double RETRIAL_SECONDS = 10;

static double seconds_between(uint64_t then, uint64_t now)
{
    return now > then ? (double)(now - then) / 1e9 : 0;
}

static void add_cost(double *times, const dg__action *action)
{
    for (uint32_t i = 0; action != NULL && i < DG__MAX_CATEGORIES; i++)
        times[i] += action->cost.times[i];
}

static bool is_within_target(const dg__budget *budget, const double *times)
{
    return dg__budget_safe_length(budget, times) * budget->options.frame_rate <= 1;
}

/* `action` may be NULL. */
static bool fits_alone(const dg__budget *budget, const dg__action *action)
{
    dg__estimate frame = budget->base;
    add_cost(frame.times, action);
    return is_within_target(budget, frame.times);
}

/* `other` may be NULL. */
static bool fits_now(const dg__budget *budget, const dg__action *action, const dg__action *other)
{
    double times[DG__MAX_CATEGORIES];
    for (uint32_t i = 0; i < DG__MAX_CATEGORIES; i++)
        times[i] = fmax(budget->reported[i], budget->base.times[i] + budget->admitted[i]);
    add_cost(times, action);
    add_cost(times, other);
    return is_within_target(budget, times);
}

static bool needs_trial(const dg__budget *budget, const dg__action *action, uint64_t now)
{
    return !action->is_known ||
           (action->waits_from != 0 &&
            seconds_between(action->refused_at, now) >= RETRIAL_SECONDS * (1U << DG__MIN(action->retrials, 6U)) &&
            !fits_alone(budget, action));
}

static bool is_cooling_down(const dg__budget *budget, const dg__action *action, uint64_t now)
{
    double slowness = fmax(1, 1 / dg__budget_headroom(budget));
    double least = action->cool_down >= 0 ? action->cool_down : budget->options.cool_down;
    return action->has_run && seconds_between(action->ran_at, now) < (least + 1) * slowness - 1;
}

static bool is_lucky(dg__budget *budget)
{
    budget->random += 0x9E3779B97F4A7C15U;
    return dg__hash_number(budget->random) < budget->options.aggressiveness * 0x1p32;
}

static dg_verdict judge(dg__budget *budget, uint32_t index, uint64_t now)
{
    const dg__action *action = &budget->actions[index];
    const dg__action *rival =
        budget->next_in_line != 0 && budget->next_in_line != index ? &budget->actions[budget->next_in_line] : NULL;
    if (budget->frame == 1 || seconds_between(budget->started_at, now) < budget->options.warm_up)
        return DG_REFUSED_WARMING_UP;
    if (budget->on_trial != 0)
        return DG_REFUSED_TRIAL;
    if (is_cooling_down(budget, action, now))
        return DG_REFUSED_COOLING_DOWN;

    bool is_trial = needs_trial(budget, action, now);
    if (is_trial && budget->filters[DG__HOST_LANE].count != 0)
        return DG_REFUSED_TRIAL;
    if (!fits_now(budget, is_trial ? NULL : action, NULL)) {
        if (!is_lucky(budget))
            return DG_REFUSED_NO_ROOM;
        return is_trial ? DG_ADMITTED_ON_TRIAL : DG_ADMITTED_BY_CHANCE;
    }
    if (rival != NULL && (is_trial || needs_trial(budget, rival, now) || !fits_now(budget, action, rival)))
        return DG_REFUSED_TURN;
    return is_trial ? DG_ADMITTED_ON_TRIAL : DG_ADMITTED;
}

static void admit(dg__budget *budget, uint32_t index, dg_verdict verdict, uint64_t submitted)
{
    dg__action *action = &budget->actions[index];
    for (dg__filter *filter = budget->filters; filter < budget->filters + DG__LANE_COUNT; filter++)
        filter->admissions[filter->count++] = (dg__admission){index, budget->frame, submitted};
    add_cost(budget->admitted, action);
    action->has_run = true;
    action->waits_from = 0;
    if (budget->next_in_line == index)
        budget->next_in_line = 0;
    if (verdict == DG_ADMITTED)
        action->retrials = 0;
    if (verdict == DG_ADMITTED_ON_TRIAL) {
        budget->on_trial = index;
        action->retrials += action->is_known;
        action->cost.variances[DG__GRAPH_LANE] = action->cost.variances[DG__HOST_LANE] = DG__UNKNOWN;
    }
}

dg_status dg_budget_ask(dg_scene *scene, const char *action, dg_verdict *verdict)
{
    dg__budget *budget;
    uint32_t index;
    DG__REQUIRE(scene, action);
    DG__REQUIRE(scene, verdict);
    DG__TRY(dg__budget_of(scene, &budget));
    for (dg__filter *filter = budget->filters; filter < budget->filters + DG__LANE_COUNT; filter++)
        DG__TRY(dg__explain(scene, DG__RESERVE(scene->heap, filter->admissions, filter->count + 1)));
    DG__TRY(dg__budget_action(scene, budget, action, strlen(action), &index));

    dg__action *asker = &budget->actions[index];
    uint64_t now = budget->options.clock(budget->options.user);
    if (asker->asked_in != budget->frame)
        asker->ask_gap = asker->asked_in == 0 ? 1 : DG__MIN(budget->frame - asker->asked_in, (uint64_t)LONGEST_GAP);
    asker->asked_in = budget->frame;
    *verdict = judge(budget, index, now);
    if (*verdict > 0) {
        admit(budget, index, *verdict, scene->publisher->graph_time.submitted);
        asker->ran_at = now;
    } else if (asker->waits_from == 0 && *verdict != DG_REFUSED_WARMING_UP && *verdict != DG_REFUSED_COOLING_DOWN) {
        asker->waits_from = budget->frame;
        asker->refused_at = now;
    }
    return DG_OK;
}

/* Of the actions that are due to ask again and could then run, the one that has waited longest. */
static uint32_t choose_next_in_line(const dg__budget *budget)
{
    uint64_t now = budget->options.clock(budget->options.user);
    const dg__action *chosen = NULL;
    for (uint32_t i = 1; i <= budget->action_count; i++) {
        const dg__action *action = &budget->actions[i];
        uint64_t silence = budget->frame - action->asked_in;
        if (action->waits_from == 0 || silence < action->ask_gap || silence >= 2 * action->ask_gap)
            continue;
        /* Among actions first refused in the same frame, the one that ran least recently goes first. */
        bool is_first = chosen == NULL || action->waits_from < chosen->waits_from ||
                        (action->waits_from == chosen->waits_from && action->ran_at < chosen->ran_at);
        if (is_first && !is_cooling_down(budget, action, now) &&
            fits_alone(budget, needs_trial(budget, action, now) ? NULL : action))
            chosen = action;
    }
    return chosen != NULL ? (uint32_t)(chosen - budget->actions) : 0;
}

dg_status dg_budget_end_frame(dg_scene *scene)
{
    dg__budget *budget;
    DG__TRY(dg__budget_of(scene, &budget));
    dg__budget_learn(budget, dg__read_graph_time(scene));
    if (budget->on_trial != 0 && budget->filters[DG__GRAPH_LANE].count == 0) {
        budget->actions[budget->on_trial].is_known = true;
        budget->on_trial = 0;
    }
    budget->frame++;
    memset(budget->admitted, 0, sizeof budget->admitted);
    /* Edits that no evaluation has been asked for yet will weigh on this frame. */
    const dg__filter *late = &budget->filters[DG__GRAPH_LANE];
    for (uint32_t i = 0; i < late->count; i++)
        if (late->admissions[i].submitted == scene->publisher->graph_time.submitted &&
            late->admissions[i].frame + 1 == budget->frame)
            budget->admitted[DG__GRAPH_CATEGORY] +=
                budget->actions[late->admissions[i].action].cost.times[DG__GRAPH_CATEGORY];
    budget->next_in_line = choose_next_in_line(budget);
    return DG_OK;
}

const char *dg_verdict_string(dg_verdict verdict)
{
    static const char *const texts[] = {"another's turn", "trial pending", "cooling down", "warming up", "no room",
                                        "unknown",        "fits",          "on trial",     "by chance"};
    bool is_listed = verdict >= DG_REFUSED_TURN && verdict <= DG_ADMITTED_BY_CHANCE;
    return texts[(is_listed ? verdict : 0) - DG_REFUSED_TURN];
}
