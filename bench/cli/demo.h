/* The built-in city: blocks of buildings with lamps and flags, traffic that cameras follow, and people. */
#ifndef DG_BENCH_DEMO_H
#define DG_BENCH_DEMO_H

#include "workloads/character.h"

enum { DEMO_OBJECTS = 100000, DEMO_CARS = 1000, DEMO_WALKERS = 1000 };

typedef struct demo_city {
    cross_fade gaits[DEMO_WALKERS];
    dg_item signal_color; /* a socket of the traffic lights' material */
} demo_city;

dg_status demo_build(dg_scene *scene, demo_city *city);
/* Makes the edits of one frame. */
dg_status demo_advance(dg_scene *scene, const demo_city *city, uint32_t frame);

#endif
