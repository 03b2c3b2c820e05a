/*
 * Preloaded on two architectures to take their libm out of a comparison. Their functions of floats round differently;
 * their functions of doubles are so close that they round to the same float.
 */
#include <math.h>

#define THROUGH_DOUBLE(name)                                                                                           \
    float name##f(float x)                                                                                             \
    {                                                                                                                  \
        return (float)name((double)x);                                                                                 \
    }

#define THROUGH_DOUBLES(name)                                                                                          \
    float name##f(float x, float y)                                                                                    \
    {                                                                                                                  \
        return (float)name((double)x, (double)y);                                                                      \
    }

THROUGH_DOUBLE(acos)
THROUGH_DOUBLE(asin)
THROUGH_DOUBLE(atan)
THROUGH_DOUBLE(cbrt)
THROUGH_DOUBLE(cos)
THROUGH_DOUBLE(cosh)
THROUGH_DOUBLE(exp)
THROUGH_DOUBLE(log)
THROUGH_DOUBLE(sin)
THROUGH_DOUBLE(sinh)
THROUGH_DOUBLE(tan)
THROUGH_DOUBLE(tanh)
THROUGH_DOUBLES(atan2)
THROUGH_DOUBLES(hypot)
THROUGH_DOUBLES(pow)

/* The compiler joins a sinf and a cosf into this. */
void sincosf(float x, float *sine, float *cosine)
{
    *sine = sinf(x);
    *cosine = cosf(x);
}
