#include "game.h"

#include <math.h>

#define LANE 1.6F
#define REACH 1.8F

static float distance(dg_vec3 a, dg_vec3 b)
{
    return hypotf(a.x - b.x, a.y - b.y);
}

static bool is_in_city(dg_vec3 point)
{
    return fmaxf(fabsf(point.x - CITY_SIZE / 2), fabsf(point.y - CITY_SIZE / 2)) < CITY_SIZE / 2 + HALF_STREET;
}

static bool is_on_street(dg_vec3 point)
{
    float from_middle = fminf(fabsf(remainderf(point.x, BLOCK)), fabsf(remainderf(point.y, BLOCK)));
    return is_in_city(point) && from_middle < HALF_STREET - 0.7F;
}

static float random_street(game *self)
{
    return BLOCK * (float)roll(&self->random, BLOCKS_ACROSS + 1);
}

static dg_status drive_taxi(game *self, dg_scene *scene, float seconds)
{
    self->speed += (30 * self->throttle - 1.5F * self->speed) * seconds;
    self->heading += self->steering * fmaxf(-2.5F, fminf(self->speed / 3, 2.5F)) * seconds;
    dg_vec3 next = {self->taxi.x + cosf(self->heading) * self->speed * seconds,
                    self->taxi.y + sinf(self->heading) * self->speed * seconds, 0};
    if (is_on_street(next))
        self->taxi = next;
    else
        self->speed *= -0.3F;
    if (distance(self->taxi, self->fare) < 2 * REACH) {
        self->fares++;
        self->fare.x = random_street(self);
        self->fare.y = random_street(self);
    }
    /* Writing the value that a property has is no change, so none of this costs anything while the taxi stands. */
    TRY(dg_object_set_location(scene, self->city.fare, self->fare));
    TRY(dg_object_set_location(scene, self->city.taxi, self->taxi));
    return dg_object_set_rotation(scene, self->city.taxi, facing(self->heading));
}

/* A car that leaves the city, or meets the taxi, goes back to its pool. */
static dg_status drive_traffic(game *self, dg_scene *scene, float seconds)
{
    for (uint32_t i = self->car_count; i-- > 0;) {
        car *each = &self->cars[i];
        each->location.x += each->velocity.x * seconds;
        each->location.y += each->velocity.y * seconds;
        bool has_crashed = distance(each->location, self->taxi) < REACH;
        if (is_in_city(each->location) && !has_crashed) {
            TRY(dg_object_set_location(scene, each->root, each->location));
            continue;
        }
        TRY(dg_pool_release(scene, each->pool, each->root, 0));
        *each = self->cars[--self->car_count];
        if (has_crashed) {
            self->crashes++;
            self->speed = 0;
        }
    }
    return DG_OK;
}

static bool is_clear(const game *self, dg_vec3 point)
{
    for (uint32_t i = 0; i < self->car_count; i++)
        if (distance(self->cars[i].location, point) < 3 * REACH / 2 + 1)
            return false;
    return distance(self->taxi, point) > 4 * REACH;
}

/* Picks a place in the right-hand lane of some street. The budget is asked only for a car that would then appear. */
static dg_status offer_car(game *self, dg_scene *scene)
{
    uint32_t direction = roll(&self->random, 4);
    float heading = (float)direction * PI / 2, x = cosf(heading), y = sinf(heading);
    float street = random_street(self), along = (float)roll(&self->random, (uint32_t)CITY_SIZE);
    car made = {.pool = self->city.cars[roll(&self->random, CAR_MODELS)], .velocity = {8 * x, 8 * y, 0}};
    made.location =
        direction % 2 == 0 ? (dg_vec3){along, street - LANE * x, 0} : (dg_vec3){street + LANE * y, along, 0};
    dg_pool_info pool = {.size = sizeof pool};
    TRY(dg_pool_get_info(scene, made.pool, &pool));
    if (pool.idle == 0 || !is_clear(self, made.location))
        return DG_OK;
    if (!self->ignores_budget)
        TRY(dg_budget_ask(scene, "spawn a car", &self->verdict));
    if (self->verdict <= 0)
        return DG_OK;
    dg_quat rotation = facing(heading);
    dg_spawn_options spawn = {.size = sizeof spawn, .location = &made.location, .rotation = &rotation};
    TRY(dg_pool_spawn(scene, made.pool, &spawn, &made.root, NULL));
    self->cars[self->car_count++] = made;
    return DG_OK;
}

dg_status game_start(game *self, dg_scene *scene)
{
    self->taxi = (dg_vec3){CITY_SIZE / 2, CITY_SIZE / 2 - BLOCK / 2 - LANE, 0};
    self->fare = (dg_vec3){CITY_SIZE / 2 + BLOCK / 2, CITY_SIZE / 2 - BLOCK / 2, 0};
    self->verdict = self->ignores_budget ? DG_ADMITTED : DG_REFUSED_WARMING_UP;
    TRY(city_build(&self->city, scene));
    TRY(crowd_start(&self->crowd, scene, &self->city.figures));
    return drive_taxi(self, scene, 0);
}

dg_status game_advance(game *self, dg_scene *scene, float seconds)
{
    const float scene_fps = 24;
    TRY(drive_taxi(self, scene, seconds));
    TRY(drive_traffic(self, scene, seconds));
    for (int offer = 0; offer < (self->ignores_budget ? 32 : 8); offer++)
        TRY(offer_car(self, scene));
    double last_frame = dg_scene_frame(scene);
    TRY(dg_scene_set_frame(scene, last_frame + seconds * scene_fps));
    return crowd_advance(&self->crowd, scene, last_frame, self->taxi);
}
