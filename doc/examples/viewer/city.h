/* Builds the city. Streets run along X and Y through every multiple of BLOCK, from 0 to CITY_SIZE. */
#ifndef VIEWER_CITY_H
#define VIEWER_CITY_H

#include "figure.h"

enum { BLOCKS_ACROSS = 9, CAR_MODELS = PAINT_COUNT, CARS_OF_A_MODEL = 60 };
enum { PEDESTRIANS = 2 * BLOCKS_ACROSS * BLOCKS_ACROSS };

#define BLOCK 20.0F
#define CITY_SIZE (BLOCK * BLOCKS_ACROSS)
#define HALF_STREET 3.5F
#define KERB 0.2F /* the height of a pavement */

typedef struct city {
    dg_object taxi, fare;
    dg_pool cars[CAR_MODELS];
    figures figures;
    dg_item pond_smoothing; /* a modifier whose "iterations" make evaluation dearer, and drawing no different */
} city;

dg_status city_build(city *self, dg_scene *scene);

/* From 0 up to `limit`. The same state gives the same numbers. */
uint32_t roll(uint32_t *state, uint32_t limit);

#endif
