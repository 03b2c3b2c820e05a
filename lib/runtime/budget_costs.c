/*
 * Learns what a frame and each action cost. A frame's time is its base plus the actions that ran, so the error of that
 * prediction is shared among them by how much each is doubted: a Kalman filter without the covariances.
 */
#include "runtime/budget.h"

#include <math.h>

enum {
    NOISE_FRAMES = 100, /* that the noise is averaged over */
    RECENT_FRAMES = 20, /* that the frame rate is */
    LAST_CALL = 2       /* frames that an action waits for an evaluation to be asked for */
};

/* The doubt that each frame adds. */
static const double BASE_DRIFT = 0.01, COST_DRIFT = 0.001;
/* In standard deviations. Normal noise passes the margin in 2% of full frames, and few are full. */
static const double MARGIN = 2, SURPRISE = 4;

static bool is_in_lane(uint32_t category, dg__lane lane)
{
    return (category == DG__GRAPH_CATEGORY) == (lane == DG__GRAPH_LANE);
}

/* The estimate counts `weight` times in a prediction whose variance is `doubt`. */
static void correct(dg__estimate *estimate, dg__lane lane, double weight, double doubt, const double *errors)
{
    double gain = weight * estimate->doubts[lane] / doubt;
    for (uint32_t i = 0; i < DG__MAX_CATEGORIES; i++)
        estimate->times[i] = fmax(0, estimate->times[i] + gain * errors[i]);
    estimate->doubts[lane] *= 1 - gain * weight;
}

/* Takes the estimate's part out of `errors`, and gives its part of the variance. */
static double predict(const dg__estimate *estimate, dg__lane lane, double weight, double *errors)
{
    for (uint32_t i = 0; i < DG__MAX_CATEGORIES; i++)
        if (is_in_lane(i, lane))
            errors[i] -= weight * estimate->times[i];
    return weight * weight * estimate->doubts[lane];
}

static double sum(const double *times)
{
    double total = 0;
    for (uint32_t i = 0; i < DG__MAX_CATEGORIES; i++)
        total += times[i];
    return total;
}

/* One surprise is a hitch, and counts for little. A second the same way is a change, to be followed at once. */
static bool is_change(const dg__budget *budget, dg__lessons *lessons, double doubt, double *errors)
{
    double error = sum(errors), limit = SURPRISE * sqrt(doubt * lessons->noise) + 0.01 / budget->options.frame_rate;
    int surprise = doubt > DG__UNKNOWN / 2 ? 0 : (error > limit) - (error < -limit);
    bool is_second = surprise != 0 && surprise == lessons->surprise;
    lessons->surprise = surprise;
    for (uint32_t i = 0; surprise != 0 && !is_second && i < DG__MAX_CATEGORIES; i++)
        errors[i] *= limit / fabs(error);
    if (doubt < DG__UNKNOWN / 2) {
        lessons->taken += lessons->taken < NOISE_FRAMES;
        lessons->noise += (fmin(error * error, limit * limit) / lessons->frames - lessons->noise) / lessons->taken;
    }
    return is_second;
}

static void forget(dg__lessons *lessons, uint32_t count)
{
    lessons->count -= count;
    if (count != 0)
        memmove(lessons->admissions, lessons->admissions + count, lessons->count * sizeof *lessons->admissions);
}

/* `times` are of the lane's frames since its last lesson, which held its first `count` admissions. It uses them up. */
static void take_lesson(dg__budget *budget, dg__lane lane, uint32_t count, double *times)
{
    dg__lessons *lessons = &budget->lessons[lane];
    double frames = lessons->frames;
    uint32_t span = DG__MIN(lessons->taken + 1, (uint32_t)RECENT_FRAMES);
    for (uint32_t i = 0; i < DG__MAX_CATEGORIES; i++)
        if (is_in_lane(i, lane))
            budget->recent[i] += (times[i] / frames - budget->recent[i]) / span;
    budget->base.doubts[lane] += BASE_DRIFT * frames;
    for (uint32_t i = 0; i < count; i++)
        budget->actions[lessons->admissions[i].action].runs++;

    double doubt = frames + predict(&budget->base, lane, frames, times), added = frames * frames;
    for (uint32_t i = 1; i <= budget->action_count; i++) {
        dg__action *action = &budget->actions[i];
        action->cost.doubts[lane] += COST_DRIFT * frames;
        if (action->runs != 0)
            doubt += predict(&action->cost, lane, action->runs, times);
        added += (double)action->runs * action->runs;
    }
    double widening = is_change(budget, lessons, doubt, times) ? 10 * DG__ROUGH : 0;
    doubt += widening * added;

    budget->base.doubts[lane] += widening;
    correct(&budget->base, lane, frames, doubt, times);
    for (uint32_t i = 0; i < count; i++) {
        dg__action *action = &budget->actions[lessons->admissions[i].action];
        if (action->runs == 0)
            continue;
        action->cost.doubts[lane] += widening;
        correct(&action->cost, lane, action->runs, doubt, times);
        action->runs = 0;
    }
    forget(lessons, count);
    lessons->frames = 0;
}

static void learn_from_graph(dg__budget *budget, dg__graph_time now)
{
    dg__lessons *lessons = &budget->lessons[DG__GRAPH_LANE];
    bool is_busy = now.finished != now.submitted, has_news = now.finished != budget->graph_time.finished;
    uint32_t count = 0;
    lessons->frames++;
    if (is_busy && !has_news)
        return;
    /* An action that no evaluation follows has cost the graph nothing. */
    while (count < lessons->count && (lessons->admissions[count].submitted < now.finished ||
                                      (!is_busy && budget->frame - lessons->admissions[count].frame >= LAST_CALL)))
        count++;
    double times[DG__MAX_CATEGORIES] = {(double)(now.nanoseconds - budget->graph_time.nanoseconds) * 1e-9};
    take_lesson(budget, DG__GRAPH_LANE, count, times);
    budget->graph_time = now;
}

void dg__budget_learn(dg__budget *budget, dg__graph_time graph_time)
{
    budget->lessons[DG__HOST_LANE].frames = 1;
    take_lesson(budget, DG__HOST_LANE, budget->lessons[DG__HOST_LANE].count, budget->reported);
    memset(budget->reported, 0, sizeof budget->reported);
    learn_from_graph(budget, graph_time);
}

double dg__budget_safe_length(const dg__budget *budget, const double *times)
{
    double graph = times[DG__GRAPH_CATEGORY], host = sum(times) - graph;
    double graph_noise = budget->lessons[DG__GRAPH_LANE].noise, host_noise = budget->lessons[DG__HOST_LANE].noise;
    if (budget->options.flags & DG_BUDGET_GRAPH_OVERLAPS)
        return fmax(graph + MARGIN * sqrt(graph_noise), host + MARGIN * sqrt(host_noise));
    return graph + host + MARGIN * sqrt(graph_noise + host_noise);
}

double dg__budget_headroom(const dg__budget *budget)
{
    double graph = budget->recent[DG__GRAPH_CATEGORY], host = sum(budget->recent) - graph;
    double length = budget->options.flags & DG_BUDGET_GRAPH_OVERLAPS ? fmax(graph, host) : graph + host;
    return budget->frame == 1 ? 1 : 1 / (budget->options.frame_rate * fmax(length, 1e-9));
}
