/*
 * From the scene's frame to a time in a clip. Key times, durations and a player's start are floats, which cannot hold a
 * 24th of a second. Taken as they are, they would show a key a frame late, and make a loop drift against the frames.
 */
#include "types/animation/clip_time.h"

#include <math.h>

/* A loop is measured in ticks. The usual key rates divide this number, so their loops are a whole number of ticks. */
enum { TICKS_A_FRAME = 120 };

/* The error that a time may carry from being rounded to float twice, or written with six decimals. */
static double tolerance(double seconds, float duration)
{
    return DG__MIN(1e-6, duration * 1e-4) + fabs(seconds) * 0x1p-22;
}

static double frames_played(const dg__player_settings *player, double frame)
{
    return player->speed == 0 ? 0 : player->speed * (frame - player->start_frame);
}

static double ticks_in_loop(float duration, double rate)
{
    double period = duration * rate, whole = floor(period + 0.5);
    return whole > 0 && fabs(period - whole) <= tolerance(duration, duration) * rate ? whole : period;
}

static double ticks_played(const dg__player_settings *player, double frame, double rate)
{
    return player->start_time * rate + dg__within_floats(frames_played(player, frame)) * TICKS_A_FRAME;
}

static double wrapped_time(const dg__player_settings *player, float duration, double frame, float fps)
{
    double rate = (double)fps * TICKS_A_FRAME, period = ticks_in_loop(duration, rate);
    double slack = tolerance(DG__MAX(duration, fabsf(player->start_time)), duration) * rate;
    double ticks = ticks_played(player, frame, rate);
    ticks -= floor(ticks / period) * period;
    return period - ticks <= DG__MIN(slack, period / 2) ? 0 : ticks / rate;
}

static double seconds_played(const dg__player_settings *player, double frame, float fps)
{
    return player->start_time + dg__within_floats(frames_played(player, frame) / fps);
}

double dg__player_time(const dg__player_settings *player, float duration, double frame, float fps)
{
    double time =
        player->loop && duration > 0 ? wrapped_time(player, duration, frame, fps) : seconds_played(player, frame, fps);
    return time > 0 ? DG__MIN(time, duration) : 0;
}

double dg__own_phase(const dg__player_settings *player, float duration, double frame, float fps)
{
    /* A clip of no length is over as soon as it starts. */
    if (duration == 0)
        return seconds_played(player, frame, fps) > 0 ? 1 : 0;
    double rate = (double)fps * TICKS_A_FRAME;
    return player->loop ? ticks_played(player, frame, rate) / ticks_in_loop(duration, rate)
                        : seconds_played(player, frame, fps) / duration;
}

double dg__phase_tolerance(float duration)
{
    return duration > 0 ? tolerance(duration, duration) / duration : 0;
}

double dg__time_of_phase(const dg__player_settings *player, float duration, double phase)
{
    if (player->loop)
        phase -= floor(phase + dg__phase_tolerance(duration));
    return phase > 0 ? DG__MIN(phase, 1) * duration : 0;
}

float dg__player_weight(const dg__player_settings *player, float duration, double time, double frame, float fps)
{
    float weight = dg__faded_weight(&player->fade, frame, fps);
    if (player->loop || player->fade_out == 0)
        return weight;
    double left = player->speed < 0 ? time : duration - time;
    return left > tolerance(duration, duration) ? (float)(weight * DG__MIN(left / player->fade_out, 1)) : 0;
}

dg__playhead dg__playhead_at(double time, float duration, float weight)
{
    return (dg__playhead){(float)time, weight, (float)dg__within_floats(time + tolerance(time, duration))};
}

void dg__player_restart(dg__player_settings *player, float seconds, double frame, float fps)
{
    /* A float cannot hold a large frame number exactly, so `start_time` compensates for the rounding. */
    player->start_frame = (float)dg__within_floats(frame);
    player->start_time = (float)dg__within_floats(seconds - dg__within_floats(frames_played(player, frame) / fps));
}
