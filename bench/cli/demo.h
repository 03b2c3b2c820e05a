/* The built-in city: blocks of buildings with lamps and flags, and traffic that cameras follow. */
#ifndef DG_BENCH_DEMO_H
#define DG_BENCH_DEMO_H

#include <depsgraph/depsgraph.h>

enum { DEMO_OBJECTS = 100000, DEMO_CARS = 1000 };

typedef struct demo_city {
    dg_object cars[DEMO_CARS];
    dg_item signal_color; /* a socket of the traffic lights' material */
} demo_city;

dg_status demo_build(dg_scene *scene, demo_city *city);
/* Makes the edits of one frame. */
dg_status demo_advance(dg_scene *scene, const demo_city *city, uint32_t frame);

#endif
