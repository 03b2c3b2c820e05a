/* What the nodes that work on numbers share. */
#ifndef DG_TYPES_NODES_SHADER_SHADER_H
#define DG_TYPES_NODES_SHADER_SHADER_H

#include "types/nodes/node.h"

/* A case of a switch that fills `result`, so that the choice is made once for the whole array. */
#define DG__EACH_CASE(label, result, expression)                                                                       \
    case label:                                                                                                        \
        for (uint32_t i = 0; i < count; i++)                                                                           \
            (result)[i] = (expression);                                                                                \
        break

typedef struct dg__color {
    dg_vec3 rgb;
    float alpha;
} dg__color;

static inline float dg__saturate(float value)
{
    return dg__clamp(value, 0, 1);
}

/* Dividing by zero gives zero, here and in the remainder. */
static inline float dg__ratio(float a, float b)
{
    return b != 0 ? a / b : 0;
}

static inline float dg__remainder(float a, float b)
{
    return b != 0 ? fmodf(a, b) : 0;
}

static inline float dg__snap(float value, float step)
{
    return floorf(dg__ratio(value, step)) * step;
}

static inline float dg__blend(float a, float b, float t)
{
    return (1 - t) * a + t * b;
}

static inline float dg__ease(float t)
{
    return t * t * (3 - 2 * t);
}

/* color_model.c. Hue, saturation, and value or lightness are x, y and z. */
enum { DG__RGB, DG__HSV, DG__HSL };
extern const dg_property_info dg__color_model_properties[];
dg_vec3 dg__color_from_rgb(int32_t model, dg_vec3 rgb);
dg_vec3 dg__color_to_rgb(int32_t model, dg_vec3 channels);

#endif
