/* A scene's frame budget. Times are in seconds, except that readings of the clock are in nanoseconds. */
#ifndef DG_RUNTIME_BUDGET_H
#define DG_RUNTIME_BUDGET_H

#include "snapshot/publisher.h"

#include <depsgraph/budget.h>

enum { DG__MAX_CATEGORIES = 16, DG__MAX_ACTIONS = 4096, DG__GRAPH_CATEGORY = 0 };

/* The graph's time may arrive frames after the host's, so each has its own lane, with its own Kalman filter. */
typedef enum dg__lane { DG__GRAPH_LANE, DG__HOST_LANE, DG__LANE_COUNT } dg__lane;

/* Variances of an estimate, in units of the variance of one frame's time. */
#define DG__UNKNOWN 1e9
#define DG__ROUGH 1.0

typedef struct dg__estimate {
    double times[DG__MAX_CATEGORIES];
    double variances[DG__LANE_COUNT];
} dg__estimate;

typedef struct dg__action {
    char *name;
    dg__estimate cost;
    bool is_known, has_run;
    double cool_down; /* negative: that of the options */
    uint64_t ran_at;
    uint32_t runs; /* in the frames being learned from; 0 between filter updates */

    uint64_t asked_in, ask_gap; /* the frame of its last request, and the frames between its last two */
    uint64_t waits_from;        /* the frame of the first refusal since it last ran; 0 if there is none */
    uint64_t refused_at;        /* the clock then */
    uint32_t retrials;          /* trials since it was last admitted because it fitted */
} dg__action;

/* An admitted run of an action, which a filter has yet to learn from. */
typedef struct dg__admission {
    uint32_t action;
    uint64_t frame;
    uint64_t submitted; /* evaluations asked for before it, so the next one holds its edits */
} dg__admission;

typedef struct dg__filter {
    dg__admission *admissions;
    uint32_t count;
    uint32_t frames;  /* ended since the last update */
    uint32_t samples; /* updates so far, up to the length of the noise average */
    int surprise;     /* the sign of the last error, if noise could not explain it */
    double noise;     /* the mean square of the errors */
} dg__filter;

typedef struct dg__budget {
    dg_budget_options options;
    uint64_t started_at, random;

    dg__action *actions; /* from 1 */
    uint32_t action_count;
    dg__table action_names;
    char *categories[DG__MAX_CATEGORIES];
    uint32_t category_count;

    dg__estimate base; /* of a frame with no optional work */
    dg__filter filters[DG__LANE_COUNT];
    dg__graph_time graph_time; /* as of the graph filter's last update */

    uint64_t frame; /* from 1 */
    double reported[DG__MAX_CATEGORIES], admitted[DG__MAX_CATEGORIES];
    double recent[DG__MAX_CATEGORIES]; /* the average of a frame */
    uint32_t on_trial, next_in_line;   /* actions, or 0: one running alone to be measured; one that room is kept for */
    dg__text saved;
} dg__budget;

/* budget.c. Each makes what is missing, and explains a failure. A name need not end with a zero. */
dg_status dg__budget_of(dg_scene *scene, dg__budget **budget);
dg_status dg__budget_action(dg_scene *scene, dg__budget *budget, const char *name, size_t length, uint32_t *action);
dg_status dg__budget_category(dg_scene *scene, dg__budget *budget, const char *name, size_t length, uint32_t *category);
/* Forgets the names made since there were this many. */
void dg__budget_truncate(dg__budget *budget, uint32_t action_count, uint32_t category_count);

/* budget_costs.c */
/* Learns from the frame that ends now, and from what the graph has finished. */
void dg__budget_learn(dg__budget *budget, dg__graph_time now);
/* How long a frame lasts with these times by category, with a margin for noise. */
double dg__budget_safe_length(const dg__budget *budget, const double *times);
/* The target frame time divided by the recent average. */
double dg__budget_headroom(const dg__budget *budget);

#endif
