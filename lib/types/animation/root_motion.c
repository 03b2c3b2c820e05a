/*
 * One clip's motion between any two phases has a closed form. A blend of clips that turn has none, nor has a fade, so
 * those are summed in short steps on a fixed grid. The result then rests on the two frames alone.
 */
#include "types/animation/root_motion.h"

/* Steps double in length after so many, which bounds the cost of a jump in time. */
enum { STEPS_A_SECOND = 60, STEPS_OF_ONE_LENGTH = 4096 };
/* Time counts for 34 years, and a loop for as many laps as a double can tell apart. */
#define MOST_SECONDS 0x1p30
#define MOST_LAPS 0x1p52

/* A translation, and then a turn about a clip's axis. The angle is not wrapped, so that it can be blended. */
typedef struct travel {
    double translation[3], turn;
} travel;

static void cross(const double a[3], const double b[3], double product[3])
{
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Adds `vector`, turned by the unit quaternion, to `sum`. */
static void add_turned(double sum[3], const double rotation[4], const double vector[3])
{
    double once[3], twice[3];
    cross(rotation, vector, once);
    cross(rotation, once, twice);
    for (int i = 0; i < 3; i++)
        sum[i] += vector[i] + 2 * (rotation[3] * once[i] + twice[i]);
}

static void turn_about(const double axis[3], double angle, double rotation[4])
{
    double sine = angle != 0 ? sin(angle / 2) : 0;
    for (int i = 0; i < 3; i++)
        rotation[i] = axis[i] * sine;
    rotation[3] = angle != 0 ? cos(angle / 2) : 1;
}

static travel join(const double axis[3], travel first, travel second)
{
    double rotation[4];
    turn_about(axis, first.turn, rotation);
    add_turned(first.translation, rotation, second.translation);
    first.turn += second.turn;
    return first;
}

static travel reverse(const double axis[3], travel t)
{
    return join(axis, (travel){{0}, -t.turn}, (travel){{-t.translation[0], -t.translation[1], -t.translation[2]}, 0});
}

static travel travel_at(const dg__clip_settings *clip, double phase)
{
    const dg__motion_key *key = clip->root_motion;
    double time = phase * clip->duration, along = 0;
    for (uint32_t count = DG__BUFFER_COUNT(key); count > 1; count -= count / 2)
        key += key[count / 2].time <= time ? count / 2 : 0;
    const dg__motion_key *next = key;
    if (key->time < time && key + 1 < clip->root_motion + DG__BUFFER_COUNT(clip->root_motion)) {
        next++;
        along = (time - key->time) / ((double)next->time - key->time);
    }
    travel t = {.turn = key->turn + ((double)next->turn - key->turn) * along};
    for (int i = 0; i < 3; i++)
        t.translation[i] = key->translation[i] + ((double)next->translation[i] - key->translation[i]) * along;
    return t;
}

/* `axis` has unit length, or is zero if the clip's is, and then nothing turns. */
static travel clip_travel(const dg__playing *playing, const double axis[3], double from, double to)
{
    const dg__clip_settings *clip = dg__clip_in(playing);
    bool loops = dg__player_in(playing)->loop && clip->duration > 0;
    double least = loops ? -MOST_LAPS : 0, most = loops ? MOST_LAPS : 1;
    from = DG__MAX(least, DG__MIN(from, most));
    to = DG__MAX(least, DG__MIN(to, most));
    double first_lap = loops ? floor(from) : 0, last_lap = loops ? floor(to) : 0;
    travel sum = reverse(axis, travel_at(clip, from - first_lap));
    if (first_lap != last_lap) {
        travel laps = join(axis, travel_at(clip, 1), reverse(axis, travel_at(clip, 0)));
        laps = last_lap > first_lap ? laps : reverse(axis, laps);
        for (uint64_t count = (uint64_t)fabs(last_lap - first_lap); count != 0; count /= 2) {
            sum = count & 1 ? join(axis, sum, laps) : sum;
            laps = join(axis, laps, laps);
        }
    }
    return join(axis, sum, travel_at(clip, to - last_lap));
}

/* A masked player moves a part of the character, and not the whole. */
static bool moves_whole(const dg__playing *playing)
{
    return dg__player_in(playing)->mask == NULL && !dg__is_weightless(&dg__player_in(playing)->fade);
}

static bool has_motion(const dg__playing *playing)
{
    return dg__clip_in(playing)->root_motion != NULL && moves_whole(playing);
}

static bool turns(const dg__clip_settings *clip)
{
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(clip->root_motion); i++)
        if (clip->root_motion[i].turn != 0)
            return true;
    return false;
}

static double weight_at(const dg__players *players, const dg__playing *playing, double frame)
{
    const dg__player_settings *player = dg__player_in(playing);
    float duration = dg__clip_in(playing)->duration;
    double time =
        player->fade_out != 0 ? dg__time_of_phase(player, duration, dg__player_phase(players, playing, frame)) : 0;
    return dg__player_weight(player, duration, time, frame, players->fps);
}

/* A blend of travels. Each turn is a vector along its axis. */
typedef struct blended {
    double translation[3], turn[3];
    uint32_t count;   /* of the clips that have a share */
    bool is_in_parts; /* some share is less than the whole */
} blended;

static void add_share(blended *sum, const dg__players *players, const dg__playing *playing, double from, double to,
                      double share)
{
    if (share == 0)
        return;
    dg_vec3 unit = dg__normalize(dg__vec3(dg__clip_in(playing)->root_motion_axis));
    const double axis[3] = {unit.x, unit.y, unit.z};
    travel t =
        clip_travel(playing, axis, dg__player_phase(players, playing, from), dg__player_phase(players, playing, to));
    for (int i = 0; i < 3; i++) {
        sum->translation[i] += t.translation[i] * share;
        sum->turn[i] += axis[i] * t.turn * share;
    }
    sum->count++;
    sum->is_in_parts |= share != 1;
}

/* Blends as poses are, from the top layer down. A layer in which no clip has motion leaves the motion below it alone.
 */
static blended blend_step(const dg__players *players, double from, double to, double weighed_at)
{
    blended sum = {0};
    double uncovered = 1;
    for (uint32_t end = players->count, first; end != 0; end = first) {
        double total = 0;
        bool is_moving = false;
        int32_t layer = dg__player_in(&players->all[end - 1])->layer;
        for (first = end; first != 0 && dg__player_in(&players->all[first - 1])->layer == layer; first--) {
            const dg__playing *playing = &players->all[first - 1];
            if (dg__player_in(playing)->blend_type == DG__PLAY_REPLACING && moves_whole(playing)) {
                total += weight_at(players, playing, weighed_at);
                is_moving |= has_motion(playing);
            }
        }
        for (const dg__playing *playing = players->all + first; playing < players->all + end; playing++)
            if (has_motion(playing))
                add_share(&sum, players, playing, from, to,
                          uncovered * weight_at(players, playing, weighed_at) /
                              (dg__player_in(playing)->blend_type == DG__PLAY_ADDING ? 1 : DG__MAX(total, 1)));
        uncovered *= is_moving ? 1 - DG__MIN(total, 1) : 1;
    }
    return sum;
}

static void take_step(dg__motion *motion, const blended *step)
{
    double axis[3], turn[4], across[3], *q = motion->rotation;
    double angle = sqrt(step->turn[0] * step->turn[0] + step->turn[1] * step->turn[1] + step->turn[2] * step->turn[2]);
    add_turned(motion->translation, q, step->translation);
    if (angle == 0)
        return;
    for (int i = 0; i < 3; i++)
        axis[i] = step->turn[i] / angle;
    turn_about(axis, angle, turn);
    cross(q, turn, across);
    double w = q[3] * turn[3] - (q[0] * turn[0] + q[1] * turn[1] + q[2] * turn[2]);
    for (int i = 0; i < 3; i++)
        q[i] = q[3] * turn[i] + turn[3] * q[i] + across[i];
    q[3] = w;
}

/* Whether no weight changes from `frame` on, as time goes in the direction of `sign`. */
static bool has_steady_weights(const dg__players *players, double frame, double sign)
{
    for (const dg__playing *playing = players->all; playing < players->all + players->count; playing++) {
        const dg__player_settings *player = dg__player_in(playing);
        if (!moves_whole(playing))
            continue;
        if (player->fade.fade_duration != 0 &&
            (dg__fade_edge(&player->fade, sign > 0, players->fps) - frame) * sign > 0)
            return false;
        if (player->fade_out == 0 || player->loop || player->speed == 0)
            continue;
        double phase = dg__player_phase(players, playing, frame);
        if (player->speed * sign > 0 ? phase < 1 : phase > 0)
            return false;
    }
    return true;
}

/* Whether one step from `frame` is exact, however long it is. */
static bool can_stride(const dg__players *players, double frame, double sign)
{
    if (!has_steady_weights(players, frame, sign))
        return false;
    blended shares = blend_step(players, frame, frame, frame);
    return shares.count == 0 || (shares.count == 1 && !shares.is_in_parts) || !dg__motion_can_turn(players);
}

dg__motion dg__root_motion(const dg__players *players, double from, double to, dg__motion_cache *cache)
{
    double most = MOST_SECONDS * players->fps, elapsed = DG__MAX(-most, DG__MIN(to - from, most));
    double sign = elapsed < 0 ? -1 : 1;
    dg__motion_cache at = {.motion.rotation[3] = 1};
    if (cache != NULL && cache->elapsed * sign > 0 && (elapsed - cache->elapsed) * sign >= 0)
        at = *cache;
    for (;; at.steps++) {
        double next = at.elapsed + ldexp(sign * players->fps / STEPS_A_SECOND, (int)(at.steps / STEPS_OF_ONE_LENGTH));
        if ((next - elapsed) * sign > 0 || can_stride(players, from + at.elapsed, sign))
            break;
        blended step = blend_step(players, from + at.elapsed, from + next, from + (at.elapsed + next) / 2);
        take_step(&at.motion, &step);
        at.elapsed = next;
    }
    if (cache != NULL)
        *cache = at;
    if (at.elapsed != elapsed) {
        blended last = blend_step(players, from + at.elapsed, from + elapsed, from + (at.elapsed + elapsed) / 2);
        take_step(&at.motion, &last);
    }
    return at.motion;
}

bool dg__motion_start(const dg__players *players, double *frame)
{
    bool is_found = false;
    for (const dg__playing *playing = players->all; playing < players->all + players->count; playing++) {
        if (dg__clip_in(playing)->root_motion == NULL)
            continue;
        *frame =
            is_found ? DG__MIN(*frame, dg__player_in(playing)->motion_frame) : dg__player_in(playing)->motion_frame;
        is_found = true;
    }
    return is_found;
}

bool dg__motion_can_turn(const dg__players *players)
{
    for (uint32_t i = 0; i < players->count; i++)
        if (turns(dg__clip_in(&players->all[i])))
            return true;
    return false;
}

void dg__move_by_motion(dg__object_values *values, int32_t mode, const dg__motion *motion)
{
    dg_quat own = dg__quat_of_mode(values->rotation, mode);
    double place[3], scaled[3];
    float turn[3];
    for (int i = 0; i < 3; i++) {
        place[i] = values->location[i];
        scaled[i] = motion->translation[i] * values->scale[i];
        /* A mirror image turns the other way. */
        bool is_flipped = (values->scale[(i + 1) % 3] < 0) != (values->scale[(i + 2) % 3] < 0);
        turn[i] = (float)(is_flipped ? -motion->rotation[i] : motion->rotation[i]);
    }
    add_turned(place, (const double[]){own.x, own.y, own.z, own.w}, scaled);
    for (int i = 0; i < 3; i++)
        values->location[i] = (float)dg__within_floats(place[i]);
    dg_quat turned = dg__quat_multiply(own, (dg_quat){turn[0], turn[1], turn[2], (float)motion->rotation[3]});
    if (turn[0] != 0 || turn[1] != 0 || turn[2] != 0)
        dg__quat_to_mode(dg__quat_normalize(turned), mode, values->rotation);
}
