/*
 * A game on a simulated clock, to judge the frame budget by. Its frames and its optional actions have costs that drift
 * and are noisy, some frames have a hitch, and part of each cost is paid inside the scene's evaluation.
 */
#ifndef DG_BENCH_BUDGET_GAME_H
#define DG_BENCH_BUDGET_GAME_H

#include <depsgraph/depsgraph.h>

enum { GAME_ACTIONS = 8 };

typedef struct game {
    dg_scene *scene;
    dg_node node;
    uint64_t random, clock, frame;
    double graph_debt; /* seconds that the next evaluation will take */

    /* Since the warm-up ended. Work is in seconds. */
    uint32_t frames, frames_over, frames_over_unbudgeted;
    double work, best_work;
    uint32_t runs[GAME_ACTIONS];
} game;

typedef struct game_score {
    double over_target, over_target_unbudgeted, work_share;
    uint32_t fewest_runs; /* of any action */
} game_score;

dg_status game_start(game *self, dg_scene *scene, uint64_t seed);
/* Ends the last frame and plays the next, up to its evaluation, which is the caller's. */
dg_status game_play_frame(game *self);
/* Plays a whole game in a scene of its own. */
dg_status game_play(uint64_t seed, uint32_t frames, game_score *score);

#endif
