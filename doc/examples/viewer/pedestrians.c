#include "pedestrians.h"

#include <math.h>

enum { GAIT_LAYER, GESTURE_LAYER };

#define STRAIGHT 10.6F /* a side of the way round a block, without its corners */
#define NEAR 12.0F
#define FAR 45.0F
#define FAR_RATE 12.0F

/* Puts the pedestrian on its way: anticlockwise, round a square with rounded corners. */
static dg_status place(pedestrian *self, dg_scene *scene, dg_vec3 *location, float *heading)
{
    float side_length = STRAIGHT + self->radius * PI / 2;
    self->travelled = fmodf(self->travelled, 4 * side_length);
    float side = floorf(self->travelled / side_length), along = self->travelled - side * side_length;
    float turn = fmaxf(along - STRAIGHT, 0) / self->radius, c = cosf(side * PI / 2), s = sinf(side * PI / 2);
    float x = fminf(along, STRAIGHT) - STRAIGHT / 2 + self->radius * sinf(turn);
    float y = -STRAIGHT / 2 - self->radius * cosf(turn);
    *location = (dg_vec3){self->block.x + c * x - s * y, self->block.y + s * x + c * y, KERB};
    *heading = side * PI / 2 + turn;
    TRY(dg_object_set_location(scene, self->root, *location));
    return dg_object_set_rotation(scene, self->root, facing(*heading));
}

/* The sync group keeps the two gaits on the same foot while one fades into the other. */
static dg_status start_gait(crowd *all, pedestrian *self, dg_scene *scene, float seconds, dg_player *player)
{
    dg_play_options options = {
        .size = sizeof options, .flags = DG_PLAY_LOOP, .layer = GAIT_LAYER, .sync_group = "gait"};
    dg_clip clip = self->is_running ? all->figures->run : all->figures->walk;
    self->gait_left = (float)(4 + roll(&all->random, 20));
    return dg_object_cross_fade(scene, self->root, clip, seconds, &options, player);
}

/* `bearing` is the taxi's angle from straight ahead, and is positive on the left. */
static dg_status greet(const crowd *all, pedestrian *self, dg_scene *scene, float distance, float bearing)
{
    /* It keeps sight of the taxi over a wider range than it first notices it in, so it does not dither at the edge. */
    float slack = self->sees_taxi ? 1.25F : 1;
    bool sees_taxi = distance < slack * NEAR && fabsf(bearing) < slack * PI / 2;
    if (sees_taxi == self->sees_taxi)
        return DG_OK;
    self->sees_taxi = sees_taxi;
    TRY(dg_solver_fade(scene, self->look, sees_taxi ? 1 : 0, 0.5F));
    if (!sees_taxi)
        return DG_OK;
    /* The nearer arm waves once and fades out by itself. The rest of the body goes on with its gait. */
    dg_play_options wave = {
        .size = sizeof wave, .layer = GESTURE_LAYER, .fade_out = 0.4F, .mask = bearing > 0 ? "arm.L" : "arm.R"};
    return dg_object_cross_fade(scene, self->root, all->figures->wave, 0.3F, &wave, NULL);
}

static dg_status set_detail(pedestrian *self, dg_scene *scene, bool is_far)
{
    if (is_far == self->is_far)
        return DG_OK;
    self->is_far = is_far;
    /* A solver that aims outside its character has the pose solved again at each move, whatever the rate. */
    TRY(dg_item_set_int(scene, self->look, "mute", is_far));
    return dg_object_set_update_rate(scene, self->root, is_far ? FAR_RATE : 0, self->phase);
}

static dg_status advance(crowd *all, pedestrian *self, dg_scene *scene, double last_frame, dg_vec3 taxi)
{
    dg_vec3 step, location;
    float heading;
    /* The clips say how far, and the pavement says where to. This comes before any change to the players. */
    TRY(dg_object_root_motion(scene, self->root, last_frame, dg_scene_frame(scene), &step, NULL));
    self->travelled += step.x;
    self->gait_left -= step.x;
    TRY(place(self, scene, &location, &heading));
    if (self->gait_left < 0) {
        self->is_running = !self->is_running;
        TRY(start_gait(all, self, scene, 0.6F, NULL));
    }
    float x = taxi.x - location.x, y = taxi.y - location.y, distance = hypotf(x, y);
    TRY(greet(all, self, scene, distance, remainderf(atan2f(y, x) - heading, 2 * PI)));
    return set_detail(self, scene, distance > FAR);
}

static dg_status spawn(crowd *all, dg_scene *scene, uint32_t number)
{
    pedestrian *self = &all->members[number];
    uint32_t column = number / 2 % BLOCKS_ACROSS, row = number / 2 / BLOCKS_ACROSS;
    dg_player gait;
    dg_vec3 location;
    float heading;
    self->block = (dg_vec3){BLOCK * ((float)column + 0.5F), BLOCK * ((float)row + 0.5F), 0};
    self->radius = number % 2 == 0 ? 0.5F : 1;
    self->travelled = (float)roll(&all->random, 48);
    self->phase = (float)roll(&all->random, 100) / 100;
    self->is_running = roll(&all->random, 4) == 0;
    TRY(dg_pool_spawn(scene, all->figures->pools[number % PAINT_COUNT], NULL, &self->root, NULL));
    TRY(dg_item_find(scene, dg_object_item(self->root), "solvers", "Look", &self->look));
    TRY(start_gait(all, self, scene, 0, &gait));
    TRY(dg_player_set_time(scene, gait, self->phase)); /* so that the crowd does not march in step */
    return place(self, scene, &location, &heading);
}

dg_status crowd_start(crowd *self, dg_scene *scene, const figures *made)
{
    self->figures = made;
    for (uint32_t i = 0; i < PEDESTRIANS; i++)
        TRY(spawn(self, scene, i));
    return DG_OK;
}

dg_status crowd_advance(crowd *self, dg_scene *scene, double last_frame, dg_vec3 taxi)
{
    for (uint32_t i = 0; i < PEDESTRIANS; i++)
        TRY(advance(self, &self->members[i], scene, last_frame, taxi));
    return DG_OK;
}
