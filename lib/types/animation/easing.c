#include "types/animation/easing.h"

#include "types/animation/expression.h"

#include <math.h>

typedef struct span {
    int32_t equation;
    double change, back, amplitude;
    double period; /* as a share of the duration */
} span;

/* A fall and three ever lower bounces, each a parabola with its apex at `middle`. */
static double bounce_out(double t)
{
    static const struct {
        double end, middle, apex;
    } arcs[] = {{1, 0, 0}, {2, 1.5, 0.75}, {2.5, 2.25, 0.9375}, {2.75, 2.625, 0.984375}};
    double time = 2.75 * t;
    uint32_t i = 0;
    while (i + 1 < DG__LENGTH(arcs) && time >= arcs[i].end)
        i++;
    return (time - arcs[i].middle) * (time - arcs[i].middle) + arcs[i].apex;
}

/*
 * A sine that decays. Penner raises an amplitude that is less than the change. Blender's results show it going from
 * the change to the given amplitude over the first quarter of a period.
 */
static double elastic_out(const span *s, double t)
{
    double angle = 2 * DG__PI_DOUBLE * t / s->period, quarter = DG__PI_DOUBLE / 2, wave;
    if (s->amplitude != 0 && s->amplitude >= fabs(s->change)) {
        wave = -s->amplitude * sin(angle + asin(s->change / s->amplitude));
    } else {
        double settled = s->change < 0 ? -s->amplitude : s->amplitude;
        wave = (s->change + (settled - s->change) * fmin(fabs(angle) / quarter, 1)) * -cos(angle);
    }
    return s->change + exp2(-10 * t) * wave;
}

/* `t` goes from 0 to 1. The other ways to ease are reflections of this one. */
static double ease_in(const span *s, double t)
{
    if (t <= 0 || t >= 1)
        return t <= 0 ? 0 : s->change;
    switch (s->equation) {
    case DG_KEY_SINE:
        return s->change * (1 - cos(t * (DG__PI_DOUBLE / 2)));
    case DG_KEY_EXPO: /* stretched to start at 0, where Penner's jumps */
        return s->change * (exp2(10 * t) - 1) / 1023;
    case DG_KEY_CIRC:
        return s->change * (1 - sqrt(1 - t * t));
    case DG_KEY_BACK:
        return s->change * t * t * ((s->back + 1) * t - s->back);
    case DG_KEY_BOUNCE:
        return s->change * (1 - bounce_out(1 - t));
    case DG_KEY_ELASTIC:
        return s->change - elastic_out(s, 1 - t);
    default:
        return s->change * pow(t, 2 + s->equation - DG_KEY_QUAD);
    }
}

double dg__ease(int32_t equation, const dg__easing *easing, double elapsed, double duration, double change)
{
    int32_t ends = easing->ends != DG_EASE_AUTO ? easing->ends : equation >= DG_KEY_BACK ? DG_EASE_OUT : DG_EASE_IN;
    bool has_both = ends == DG_EASE_IN_OUT;
    double t = elapsed / duration, usual_period = has_both ? 0.45 : 0.3;
    span s = {equation, change, easing->back * (has_both ? 1.525 : 1), easing->amplitude,
              easing->period != 0 ? easing->period / duration : usual_period};
    if (has_both)
        return t < 0.5 ? ease_in(&s, 2 * t) / 2 : change - ease_in(&s, 2 - 2 * t) / 2;
    return ends == DG_EASE_IN ? ease_in(&s, t) : change - ease_in(&s, 1 - t);
}
