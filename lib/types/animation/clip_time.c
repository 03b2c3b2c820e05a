/*
 * From the scene's frame to a time in a clip. Key times, durations and a player's start are floats, which cannot hold a
 * 24th of a second. Taken as they are, they would show a key a frame late, and make a loop drift against the frames.
 */
#include "types/animation/clips.h"

#include <float.h>
#include <math.h>

/* A loop is measured in ticks. The usual key rates divide this number, so their loops are a whole number of ticks. */
enum { TICKS_A_FRAME = 120 };

static double finite_float(double value)
{
    return DG__MAX(-FLT_MAX, DG__MIN(value, FLT_MAX));
}

/* The error that a time may carry from being rounded to float twice, or written with six decimals. */
static double tolerance(double seconds, float duration)
{
    return DG__MIN(1e-6, duration * 1e-4) + fabs(seconds) * 0x1p-22;
}

static double frames_played(const dg__player_settings *player, double frame)
{
    return player->speed == 0 ? 0 : player->speed * (frame - player->start_frame);
}

static double wrapped_time(const dg__player_settings *player, float duration, double frame, float fps)
{
    double rate = (double)fps * TICKS_A_FRAME, period = duration * rate, whole = floor(period + 0.5);
    double slack = tolerance(DG__MAX(duration, fabsf(player->start_time)), duration) * rate;
    if (whole > 0 && fabs(period - whole) <= tolerance(duration, duration) * rate)
        period = whole;
    double ticks = player->start_time * rate + finite_float(frames_played(player, frame)) * TICKS_A_FRAME;
    ticks -= floor(ticks / period) * period;
    return period - ticks <= DG__MIN(slack, period / 2) ? 0 : ticks / rate;
}

dg__playhead dg__player_position(const dg__player_settings *player, float duration, double frame, float fps)
{
    double time = player->loop && duration > 0 ? wrapped_time(player, duration, frame, fps)
                                               : player->start_time + finite_float(frames_played(player, frame) / fps);
    time = time > 0 ? DG__MIN(time, duration) : 0;
    return (dg__playhead){(float)time, player->weight, (float)finite_float(time + tolerance(time, duration))};
}

void dg__player_restart(dg__player_settings *player, float seconds, double frame, float fps)
{
    /* A float cannot hold a large frame number exactly, so `start_time` compensates for the rounding. */
    player->start_frame = (float)finite_float(frame);
    player->start_time = (float)finite_float(seconds - finite_float(frames_played(player, frame) / fps));
}
