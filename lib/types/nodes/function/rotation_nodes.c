/* Nodes that make rotations, take them apart, combine them and apply them. Euler angles are in the order XYZ. */
#include "types/nodes/function/function.h"

DG__TREE_FUNCTION(from_euler)
{
    dg__convert_values(DG_ATTRIBUTE_FLOAT_VECTOR, DG_ATTRIBUTE_QUATERNION, count, inputs[0], outputs[0]);
}

DG__TREE_FUNCTION(to_euler)
{
    dg__convert_values(DG_ATTRIBUTE_QUATERNION, DG_ATTRIBUTE_FLOAT_VECTOR, count, inputs[0], outputs[0]);
}

DG__TREE_FUNCTION(from_axis_angle)
{
    for (uint32_t i = 0; i < count; i++)
        dg__set_rotation(outputs[0], i,
                         dg__quat_of_axis_angle(((const dg_vec3 *)inputs[0])[i], ((const float *)inputs[1])[i]));
}

/* As in Blender, a turn of less than a thousandth of a radian counts as none, about Y. */
DG__TREE_FUNCTION(to_axis_angle)
{
    for (uint32_t i = 0; i < count; i++) {
        dg_quat q = dg__rotation_at(inputs[0], i);
        dg_vec3 axis = {q.x, q.y, q.z};
        float sine = dg__length(axis);
        bool turns = sine >= 0.0005F;
        ((dg_vec3 *)outputs[0])[i] = turns ? dg__scale(axis, 1 / sine) : (dg_vec3){0, q.w < 0 ? -1.0F : 1.0F, 0};
        ((float *)outputs[1])[i] = turns ? 2 * atan2f(sine, q.w) : 0;
    }
}

DG__TREE_FUNCTION(from_quaternion)
{
    const float *w = inputs[0], *x = inputs[1], *y = inputs[2], *z = inputs[3];
    for (uint32_t i = 0; i < count; i++) {
        bool is_zero = w[i] == 0 && x[i] == 0 && y[i] == 0 && z[i] == 0;
        dg__set_rotation(outputs[0], i, dg__quat_normalize((dg_quat){x[i], y[i], z[i], is_zero ? 1 : w[i]}));
    }
}

DG__TREE_FUNCTION(to_quaternion)
{
    for (size_t k = 0; k < 4; k++)
        for (size_t i = 0; i < count; i++)
            ((float *)outputs[k])[i] = ((const float *)inputs[0])[4 * i + k];
}

DG__TREE_FUNCTION(invert)
{
    for (uint32_t i = 0; i < count; i++)
        dg__set_rotation(outputs[0], i, dg__quat_conjugate(dg__rotation_at(inputs[0], i)));
}

DG__TREE_FUNCTION(rotate_vector)
{
    for (uint32_t i = 0; i < count; i++)
        ((dg_vec3 *)outputs[0])[i] = dg__turned(dg__rotation_at(inputs[1], i), ((const dg_vec3 *)inputs[0])[i]);
}

static dg_quat turned_further(dg_quat rotation, dg_quat by, bool is_local)
{
    return is_local ? dg__quat_multiply(rotation, by) : dg__quat_multiply(by, rotation);
}

DG__TREE_FUNCTION(rotate_rotation)
{
    for (uint32_t i = 0; i < count; i++)
        dg__set_rotation(
            outputs[0], i,
            turned_further(dg__rotation_at(inputs[0], i), dg__rotation_at(inputs[1], i), *(const int32_t *)settings));
}

typedef struct euler_turn {
    int32_t rotation_type, space;
} euler_turn;

enum { AXIS_ANGLE, EULER };

DG__TREE_FUNCTION(rotate_euler)
{
    const euler_turn *self = settings;
    const dg_vec3 *rotation = inputs[0], *vector = inputs[1];
    for (uint32_t i = 0; i < count; i++) {
        dg_quat by = self->rotation_type == EULER ? dg__quat_of_xyz(vector[i])
                                                  : dg__quat_of_axis_angle(vector[i], ((const float *)inputs[2])[i]);
        ((dg_vec3 *)outputs[0])[i] = dg__xyz_of_quat(turned_further(dg__quat_of_xyz(rotation[i]), by, self->space));
    }
}

static const dg_property_info space_properties[] = {
    {.name = "rotation_space", .type = DG_ENUM, .options = DG__OPTIONS("GLOBAL", "LOCAL")}, {0}};

static const dg_property_info euler_properties[] = {
    DG__PROPERTY(euler_turn, rotation_type, DG_ENUM, .options = DG__OPTIONS("AXIS_ANGLE", "EULER")),
    DG__PROPERTY(euler_turn, space, DG_ENUM, .options = DG__OPTIONS("OBJECT", "LOCAL")),
    {0},
};

#define ROTATION_IN DG__IN("Rotation", ROTATION)
#define ROTATION_OUT DG__OUT("Rotation", ROTATION)
#define AXIS_ANGLE_IN DG__IN("Axis", VECTOR, .value = {0, 0, 1}), DG__IN("Angle", FLOAT)

static const dg__node_spec euler_variants[] = {
    {.sockets = DG__SOCKETS(DG__IN("Rotation", VECTOR), AXIS_ANGLE_IN, DG__OUT("Rotation", VECTOR)),
     .function = rotate_euler},
    {.sockets = DG__SOCKETS(DG__IN("Rotation", VECTOR), DG__IN("Rotate By", VECTOR), DG__OUT("Rotation", VECTOR)),
     .function = rotate_euler},
};

const dg__node_spec dg__rotation_nodes[] = {
    {DG__FUNCTION_NODE("EulerToRotation", from_euler, DG__IN("Euler", VECTOR), ROTATION_OUT)},
    {DG__FUNCTION_NODE("RotationToEuler", to_euler, ROTATION_IN, DG__OUT("Euler", VECTOR))},
    {DG__FUNCTION_NODE("AxisAngleToRotation", from_axis_angle, AXIS_ANGLE_IN, ROTATION_OUT)},
    {DG__FUNCTION_NODE("RotationToAxisAngle", to_axis_angle, ROTATION_IN, DG__OUT("Axis", VECTOR),
                       DG__OUT("Angle", FLOAT))},
    {DG__FUNCTION_NODE("QuaternionToRotation", from_quaternion, DG__IN("W", FLOAT, .value = {1}), DG__IN("X", FLOAT),
                       DG__IN("Y", FLOAT), DG__IN("Z", FLOAT), ROTATION_OUT)},
    {DG__FUNCTION_NODE("RotationToQuaternion", to_quaternion, ROTATION_IN, DG__OUT("W", FLOAT), DG__OUT("X", FLOAT),
                       DG__OUT("Y", FLOAT), DG__OUT("Z", FLOAT))},
    {DG__FUNCTION_NODE("InvertRotation", invert, ROTATION_IN, ROTATION_OUT)},
    {DG__FUNCTION_NODE("RotateVector", rotate_vector, DG__IN("Vector", VECTOR), ROTATION_IN,
                       DG__OUT("Vector", VECTOR))},
    {DG__FUNCTION_NODE("RotateRotation", rotate_rotation, ROTATION_IN, DG__IN("Rotate By", ROTATION), ROTATION_OUT),
     DG__FUNCTION_SETTINGS(int32_t, space_properties, 0)},
    {.info = {.name = "FunctionNodeRotateEuler", DG__NODE_SETTINGS(euler_turn, euler_properties, EULER, 0)},
     .variants = euler_variants,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
