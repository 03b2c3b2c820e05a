#include "budget_game.h"

#include "base/common.h"

#include <math.h>

enum { CATEGORIES = 5, GRAPH = CATEGORIES - 1 };

static const double TARGET = 1.0 / 60, TURN = 6.283185307179586;
static const double BASE_NOISE = 0.05, BASE_DRIFT = 0.2, ACTION_NOISE = 0.1, ACTION_DRIFT = 0.3;
static const double HITCH_CHANCE = 0.003, HITCH_SECONDS = 0.008, WISH_CHANCE = 0.7;
static const char *const categories[GRAPH] = {"logic", "physics", "animation", "rasterizer"};

typedef struct job {
    const char *name;
    double milliseconds[CATEGORIES];
} job;

static const job base = {"base", {2, 2, 1, 3, 1}};
static const job actions[GAME_ACTIONS] = {
    {"spawn a car", {0.5, 0.8, 0, 0.5, 1.2}},    {"spawn a walker", {0.3, 0.3, 0.8, 0.2, 0.4}},
    {"find a path", {1.8, 0, 0, 0, 0}},          {"update a probe", {0.1, 0, 0, 2.2, 0}},
    {"scatter debris", {0.1, 0.6, 0, 0.2, 0.3}}, {"swap a detail level", {0.1, 0, 0, 0.1, 0.6}},
    {"blink a sign", {0.1, 0, 0.1, 0.1, 0.1}},   {"place a decal", {0.2, 0, 0, 0.4, 0}}};

static double uniform(game *self)
{
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    return ((double)(self->random >> 11) + 0.5) * 0x1p-53;
}

static double normal(game *self)
{
    double radius = sqrt(-2 * log(uniform(self)));
    return radius * cos(TURN * uniform(self));
}

/* Draws this frame's true cost of a job by category, and gives the sum. The drift has a period of `frames`. */
static double draw(game *self, const job *what, double noise, double drift, double frames, double *times)
{
    double total = 0, scale = 1e-3 * (1 + drift * sin(TURN * (double)self->frame / frames));
    for (int i = 0; i < CATEGORIES; i++)
        total += times[i] = fmax(0, what->milliseconds[i] * scale * (1 + noise * normal(self)));
    return total;
}

/* The most work that fits in `room`, by trying every choice. */
static double best_fit(const double *costs, uint32_t count, double room)
{
    double sums[1 << GAME_ACTIONS], best = sums[0] = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t without = 0; without < 1U << i; without++) {
            double with = sums[1U << i | without] = sums[without] + costs[i];
            best = with <= room && with > best ? with : best;
        }
    return best;
}

static uint64_t read_clock(void *user)
{
    return ((const game *)user)->clock;
}

static dg_status pay_graph_debt(void *user, const dg_batch *batch)
{
    game *self = user;
    (void)batch;
    self->clock += (uint64_t)(self->graph_debt * 1e9);
    self->graph_debt = 0;
    return DG_OK;
}

dg_status game_start(game *self, dg_scene *scene, uint64_t seed)
{
    dg_graph *graph;
    dg_kind kind;
    *self = (game){.scene = scene, .random = seed};
    DG__TRY(dg_budget_configure(scene, &(dg_budget_options){.clock = read_clock, .user = self}));
    DG__TRY(dg_scene_graph(scene, &graph));
    DG__TRY(dg_graph_add_kind(graph, &(dg_kind_info){.name = "debt", .kernel = pay_graph_debt, .user = self}, &kind));
    return dg_node_create(graph, kind, 0, &self->node);
}

/* Passes the host's time and its wait for the display, and leaves the graph's to the evaluation. */
static dg_status spend(game *self, const double *times, double total)
{
    dg_graph *graph;
    for (int i = 0; i < GRAPH; i++)
        DG__TRY(dg_budget_report(self->scene, categories[i], times[i]));
    self->clock += (uint64_t)((fmax(total, TARGET) - times[GRAPH]) * 1e9);
    self->graph_debt = times[GRAPH];
    DG__TRY(dg_scene_graph(self->scene, &graph));
    return dg_node_tag(graph, self->node);
}

dg_status game_play_frame(game *self)
{
    double times[CATEGORIES], costs[GAME_ACTIONS], work = 0, wished = 0;
    uint32_t wishes = 0;
    if (self->frame++ != 0)
        DG__TRY(dg_budget_end_frame(self->scene));
    bool is_warm = self->clock >= 5000000000U;
    double fixed = draw(self, &base, BASE_NOISE, BASE_DRIFT, 1800, times);
    if (uniform(self) < HITCH_CHANCE) {
        times[0] += HITCH_SECONDS;
        fixed += HITCH_SECONDS;
    }
    for (uint32_t i = 0; i < GAME_ACTIONS; i++) {
        double parts[CATEGORIES], cost = draw(self, &actions[i], ACTION_NOISE, ACTION_DRIFT, 1100 + 370 * i, parts);
        dg_verdict verdict;
        if (uniform(self) >= WISH_CHANCE)
            continue;
        wished += costs[wishes++] = cost;
        DG__TRY(dg_budget_ask(self->scene, actions[i].name, &verdict));
        if (verdict <= 0)
            continue;
        for (int k = 0; k < CATEGORIES; k++)
            times[k] += parts[k];
        work += cost;
        self->runs[i]++;
    }
    if (is_warm) {
        bool is_over = fixed + work > TARGET;
        self->frames++;
        self->frames_over += is_over;
        self->frames_over_unbudgeted += fixed + wished > TARGET;
        self->work += is_over ? 0 : work; /* work that did not fit earns nothing */
        self->best_work += best_fit(costs, wishes, TARGET - fixed);
    }
    return spend(self, times, fixed + work);
}

static dg_status play_in(game *self, dg_scene *scene, uint64_t seed, uint32_t frames)
{
    DG__TRY(game_start(self, scene, seed));
    while (self->frames < frames) {
        DG__TRY(game_play_frame(self));
        DG__TRY(dg_scene_evaluate(scene));
    }
    return DG_OK;
}

dg_status game_play(uint64_t seed, uint32_t frames, game_score *score)
{
    dg_scene *scene;
    game self;
    DG__TRY(dg_scene_create(&(dg_scene_options){.workers = 1}, &scene));
    dg_status status = play_in(&self, scene, seed, frames);
    dg_scene_destroy(scene);
    *score = (game_score){(double)self.frames_over / frames, (double)self.frames_over_unbudgeted / frames,
                          self.work / self.best_work, UINT32_MAX};
    for (int i = 0; i < GAME_ACTIONS; i++)
        score->fewest_runs = DG__MIN(score->fewest_runs, self.runs[i]);
    return status;
}
