/* Turns a point about a centre. */
#include "types/nodes/shader/shader.h"

typedef struct vector_rotate {
    int32_t rotation_type;
    bool invert;
} vector_rotate;

enum { AXIS_ANGLE, X_AXIS, Y_AXIS, Z_AXIS, EULER_XYZ };
enum { VECTOR, CENTER, AXIS, ANGLE, ROTATION };

static const dg_property_info properties[] = {
    DG__PROPERTY(vector_rotate, rotation_type, DG_ENUM,
                 .options = DG__OPTIONS("AXIS_ANGLE", "X_AXIS", "Y_AXIS", "Z_AXIS", "EULER_XYZ")),
    DG__PROPERTY(vector_rotate, invert, DG_BOOL),
    {0},
};

DG__TREE_FUNCTION(rotate)
{
    const vector_rotate *self = settings;
    const dg_vec3 *vector = inputs[VECTOR], *center = inputs[CENTER], *axis = inputs[AXIS], *euler = inputs[ROTATION];
    const float *angle = inputs[ANGLE];
    int32_t type = self->rotation_type;
    dg_vec3 fixed = {type == X_AXIS, type == Y_AXIS, type == Z_AXIS};
    for (uint32_t i = 0; i < count; i++) {
        dg_quat turn = type == EULER_XYZ ? dg__quat_of_xyz(euler[i])
                                         : dg__quat_of_axis_angle(type == AXIS_ANGLE ? axis[i] : fixed, angle[i]);
        ((dg_vec3 *)outputs[0])[i] = dg__add(
            center[i], dg__turned(self->invert ? dg__quat_conjugate(turn) : turn, dg__subtract(vector[i], center[i])));
    }
}

static uint32_t unused(const void *settings)
{
    int32_t type = ((const vector_rotate *)settings)->rotation_type;
    return (type != AXIS_ANGLE ? 1U << AXIS : 0) | 1U << (type == EULER_XYZ ? ANGLE : ROTATION);
}

const dg__node_spec dg__vector_rotate_nodes[] = {
    {.info = {.name = "ShaderNodeVectorRotate", DG__NODE_SETTINGS(vector_rotate, properties, 0)},
     .sockets =
         DG__SOCKETS(DG__IN("Vector", VECTOR), DG__IN("Center", VECTOR), DG__IN("Axis", VECTOR, .value = {0, 0, 1}),
                     DG__IN("Angle", FLOAT), DG__IN("Rotation", VECTOR), DG__OUT("Vector", VECTOR)),
     .function = rotate,
     .unused = unused},
    {.info.name = NULL},
};
