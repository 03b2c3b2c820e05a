/* What the nodes that work on numbers share. */
#ifndef DG_TYPES_NODES_SHADER_SHADER_H
#define DG_TYPES_NODES_SHADER_SHADER_H

#include "types/nodes/node.h"
#include "types/nodes/shader/rows.h"

/* A case of a switch that fills `result`, so that the choice is made once for the whole array. */
#define DG__EACH_CASE(label, result, expression)                                                                       \
    case label:                                                                                                        \
        for (size_t i = 0; i < count; i++)                                                                             \
            (result)[i] = (expression);                                                                                \
        break

/* In a function: whether anything reads an output. */
static inline bool dg__is_wanted(const void *user, uint32_t output)
{
    return (((const dg__function_data *)user)->used >> output & 1) != 0;
}

typedef struct dg__color {
    dg_vec3 rgb;
    float alpha;
} dg__color;

static inline float dg__saturate(float value)
{
    return dg__clamp(value, 0, 1);
}

/* Dividing by zero gives zero. */
static inline float dg__ratio(float a, float b)
{
    return b != 0 ? a / b : 0;
}

static inline float dg__blend(float a, float b, float t)
{
    return (1 - t) * a + t * b;
}

static inline float dg__ease(float t)
{
    return t * t * (3 - 2 * t);
}

static inline dg_quat dg__rotation_at(const void *rotations, size_t i)
{
    return dg__load_quat((const float *)rotations + 4 * i);
}

static inline void dg__set_rotation(void *rotations, size_t i, dg_quat rotation)
{
    dg__store_quat((float *)rotations + 4 * i, rotation);
}

/* From and to Euler angles in the order XYZ. */

static inline dg_quat dg__quat_of_xyz(dg_vec3 angles)
{
    return dg__quat_of_euler((const float[]){angles.x, angles.y, angles.z}, DG__XYZ);
}

static inline dg_vec3 dg__xyz_of_quat(dg_quat rotation)
{
    float angles[3];
    dg_matrix matrix = dg__rotation_matrix(rotation);
    dg__euler_of_matrix(&matrix, DG__XYZ, angles);
    return dg__vec3(angles);
}

/* color_model.c. Hue, saturation, and value or lightness are x, y and z. */
enum { DG__RGB, DG__HSV, DG__HSL };
extern const dg_property_info dg__color_model_properties[];
dg_vec3 dg__color_from_rgb(int32_t model, dg_vec3 rgb);
dg_vec3 dg__color_to_rgb(int32_t model, dg_vec3 channels);

#endif
