/*
 * Learns what a frame and each action cost. A frame's time is predicted as its base plus the actions that ran, and the
 * error is shared among them in proportion to their variances: a Kalman filter without the covariances.
 */
#include "runtime/budget.h"

#include <math.h>

enum {
    NOISE_FRAMES = 100, /* that the noise is averaged over */
    RECENT_FRAMES = 20, /* that the frame rate is averaged over */
    LAST_CALL = 2       /* frames that an action waits for an evaluation to be asked for */
};

/* Process noise: the variance that each frame adds. */
static const double BASE_DRIFT = 0.01, COST_DRIFT = 0.001;
/* In standard deviations. Gaussian noise exceeds the margin in 2% of the frames that use their whole budget. */
static const double MARGIN = 2, SURPRISE = 4;

static bool is_in_lane(uint32_t category, dg__lane lane)
{
    return (category == DG__GRAPH_CATEGORY) == (lane == DG__GRAPH_LANE);
}

/* The estimate counts `weight` times in a prediction whose variance is `variance`. */
static void correct(dg__estimate *estimate, dg__lane lane, double weight, double variance, const double *errors)
{
    double gain = weight * estimate->variances[lane] / variance;
    for (uint32_t i = 0; i < DG__MAX_CATEGORIES; i++)
        estimate->times[i] = fmax(0, estimate->times[i] + gain * errors[i]);
    estimate->variances[lane] *= 1 - gain * weight;
}

/* Subtracts the estimate's contribution from `errors`, and gives its contribution to the variance. */
static double predict(const dg__estimate *estimate, dg__lane lane, double weight, double *errors)
{
    for (uint32_t i = 0; i < DG__MAX_CATEGORIES; i++)
        if (is_in_lane(i, lane))
            errors[i] -= weight * estimate->times[i];
    return weight * weight * estimate->variances[lane];
}

static double sum(const double *times)
{
    double total = 0;
    for (uint32_t i = 0; i < DG__MAX_CATEGORIES; i++)
        total += times[i];
    return total;
}

/* One outlier is a hitch, and is clamped. A second with the same sign is a real change, to be followed at once. */
static bool is_change(const dg__budget *budget, dg__filter *filter, double variance, double *errors)
{
    double error = sum(errors), limit = SURPRISE * sqrt(variance * filter->noise) + 0.01 / budget->options.frame_rate;
    int surprise = variance > DG__UNKNOWN / 2 ? 0 : (error > limit) - (error < -limit);
    bool is_second = surprise != 0 && surprise == filter->surprise;
    filter->surprise = surprise;
    for (uint32_t i = 0; surprise != 0 && !is_second && i < DG__MAX_CATEGORIES; i++)
        errors[i] *= limit / fabs(error);
    if (variance < DG__UNKNOWN / 2) {
        filter->samples += filter->samples < NOISE_FRAMES;
        filter->noise += (fmin(error * error, limit * limit) / filter->frames - filter->noise) / filter->samples;
    }
    return is_second;
}

/* `times` were measured since the lane's last update, and cover its first `count` admissions. They are overwritten. */
static void update_filter(dg__budget *budget, dg__lane lane, uint32_t count, double *times)
{
    dg__filter *filter = &budget->filters[lane];
    double frames = filter->frames;
    uint32_t span = DG__MIN(filter->samples + 1, (uint32_t)RECENT_FRAMES);
    for (uint32_t i = 0; i < DG__MAX_CATEGORIES; i++)
        if (is_in_lane(i, lane))
            budget->recent[i] += (times[i] / frames - budget->recent[i]) / span;
    budget->base.variances[lane] += BASE_DRIFT * frames;
    for (uint32_t i = 0; i < count; i++)
        budget->actions[filter->admissions[i].action].runs++;

    double variance = frames + predict(&budget->base, lane, frames, times), added = frames * frames;
    for (uint32_t i = 1; i <= budget->action_count; i++) {
        dg__action *action = &budget->actions[i];
        action->cost.variances[lane] += COST_DRIFT * frames;
        if (action->runs != 0)
            variance += predict(&action->cost, lane, action->runs, times);
        added += (double)action->runs * action->runs;
    }
    double widening = is_change(budget, filter, variance, times) ? 10 * DG__ROUGH : 0;
    variance += widening * added;

    budget->base.variances[lane] += widening;
    correct(&budget->base, lane, frames, variance, times);
    for (uint32_t i = 0; i < count; i++) {
        dg__action *action = &budget->actions[filter->admissions[i].action];
        if (action->runs == 0)
            continue;
        action->cost.variances[lane] += widening;
        correct(&action->cost, lane, action->runs, variance, times);
        action->runs = 0;
    }
    filter->count -= count;
    if (count != 0)
        memmove(filter->admissions, filter->admissions + count, filter->count * sizeof *filter->admissions);
    filter->frames = 0;
}

void dg__budget_learn(dg__budget *budget, dg__graph_time now)
{
    budget->filters[DG__HOST_LANE].frames = 1;
    update_filter(budget, DG__HOST_LANE, budget->filters[DG__HOST_LANE].count, budget->reported);
    memset(budget->reported, 0, sizeof budget->reported);

    dg__filter *filter = &budget->filters[DG__GRAPH_LANE];
    bool is_busy = now.finished != now.submitted, has_news = now.finished != budget->graph_time.finished;
    uint32_t count = 0;
    filter->frames++;
    if (is_busy && !has_news)
        return;
    /* An action that no evaluation follows has cost the graph nothing. */
    while (count < filter->count && (filter->admissions[count].submitted < now.finished ||
                                     (!is_busy && budget->frame - filter->admissions[count].frame >= LAST_CALL)))
        count++;
    double times[DG__MAX_CATEGORIES] = {(double)(now.nanoseconds - budget->graph_time.nanoseconds) * 1e-9};
    update_filter(budget, DG__GRAPH_LANE, count, times);
    budget->graph_time = now;
}

double dg__budget_safe_length(const dg__budget *budget, const double *times)
{
    double graph = times[DG__GRAPH_CATEGORY], host = sum(times) - graph;
    double graph_noise = budget->filters[DG__GRAPH_LANE].noise, host_noise = budget->filters[DG__HOST_LANE].noise;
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
