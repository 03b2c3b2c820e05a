/* The budget workload. Its times are of simulating a frame; its point is the scores of games of N frames. */
#include "workloads/budget_game.h"
#include "workloads/workload.h"

#include "base/common.h"

#include <stdlib.h>

enum { SEEDS = 5 };

static dg_status build(bench *self)
{
    self->data = malloc(sizeof(game));
    return self->data != NULL ? game_start(self->data, self->scene, 1) : DG_ENOMEM;
}

static dg_status play(bench *self, int64_t frame)
{
    (void)frame;
    return game_play_frame(self->data);
}

/* Each is the least favourable of any seed. */
static dg_status print_scores(const bench *self)
{
    game_score worst = {.over_target_unbudgeted = 1, .work_share = 1}, score;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        DG__TRY(game_play(seed, self->size, &score));
        worst.over_target = DG__MAX(worst.over_target, score.over_target);
        worst.over_target_unbudgeted = DG__MIN(worst.over_target_unbudgeted, score.over_target_unbudgeted);
        worst.work_share = DG__MIN(worst.work_share, score.work_share);
    }
    printf(", \"over_target\": %.4f, \"over_target_unbudgeted\": %.4f, \"work_share\": %.4f", worst.over_target,
           worst.over_target_unbudgeted, worst.work_share);
    return DG_OK;
}

const workload budget_workload = {.name = "budget",
                                  .default_size = 10000,
                                  .smallest_size = 100,
                                  .has_no_passenger = true,
                                  .build = build,
                                  .edit = play,
                                  .print_fields = print_scores};
