/* The game: drive the taxi to each fare, and keep clear of the traffic. */
#ifndef VIEWER_GAME_H
#define VIEWER_GAME_H

#include "pedestrians.h"

typedef struct car {
    dg_object root;
    dg_pool pool;
    dg_vec3 location, velocity;
} car;

typedef struct game {
    city city;
    car cars[CAR_MODELS * CARS_OF_A_MODEL];
    uint32_t car_count;
    crowd crowd;
    dg_vec3 taxi, fare;
    float heading, speed;
    float throttle, steering; /* the player's, from -1 to 1 */
    uint32_t fares, crashes, random;
    dg_verdict verdict;  /* the budget's last */
    bool ignores_budget; /* keeps the streets full */
} game;

dg_status game_start(game *self, dg_scene *scene);
dg_status game_advance(game *self, dg_scene *scene, float seconds);

#endif
