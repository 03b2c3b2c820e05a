/* Nodes that make a rotation from the directions that its axes are to have. */
#include "types/nodes/function/function.h"

static const dg_vec3 unit_axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static bool is_zero(dg_vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

typedef struct alignment {
    int32_t axis, pivot_axis; /* the pivot counts from 1, after AUTO */
} alignment;

/* The shortest turn. Half a turn is about the axis at right angles to `from` and X, or else to `from` and Y. */
static dg_quat turn_freely(dg_vec3 from, dg_vec3 to, float factor)
{
    dg_vec3 pivot = dg__cross(from, to);
    for (int k = 0; k < 2 && is_zero(pivot); k++)
        pivot = dg__cross(from, unit_axes[k]);
    return dg__quat_of_axis_angle(pivot, factor * dg__angle_between(from, dg__normalize(to)));
}

/* `from` is at right angles to the pivot. Half a turn goes clockwise. */
static dg_quat turn_about(dg_vec3 pivot, dg_vec3 from, dg_vec3 to, float factor)
{
    to = dg__normalize(dg__subtract(to, dg__scale(pivot, dg__dot(to, pivot))));
    float angle = dg__angle_between(from, to);
    bool is_clockwise = dg__dot(dg__cross(from, to), pivot) < 0 || angle >= DG__PI;
    return dg__quat_of_axis_angle(pivot, factor * (is_clockwise ? -angle : angle));
}

static bool can_align(const alignment *self, dg_vec3 vector)
{
    return !is_zero(vector) && self->pivot_axis != self->axis + 1;
}

static dg_quat aligned(const alignment *self, dg_quat rotation, float factor, dg_vec3 vector)
{
    dg_vec3 from = dg__turned(rotation, unit_axes[self->axis]);
    return dg__quat_multiply(
        self->pivot_axis == 0 ? turn_freely(from, vector, factor)
                              : turn_about(dg__turned(rotation, unit_axes[self->pivot_axis - 1]), from, vector, factor),
        rotation);
}

DG__TREE_FUNCTION(align_rotation)
{
    const float *factor = inputs[1];
    const dg_vec3 *vector = inputs[2];
    for (uint32_t i = 0; i < count; i++) {
        dg_quat rotation = dg__rotation_at(inputs[0], i);
        dg__set_rotation(outputs[0], i,
                         can_align(settings, vector[i]) ? aligned(settings, rotation, factor[i], vector[i]) : rotation);
    }
}

DG__TREE_FUNCTION(align_euler)
{
    const float *factor = inputs[1];
    const dg_vec3 *angles = inputs[0], *vector = inputs[2];
    for (uint32_t i = 0; i < count; i++)
        ((dg_vec3 *)outputs[0])[i] =
            can_align(settings, vector[i])
                ? dg__xyz_of_quat(aligned(settings, dg__quat_of_xyz(angles[i]), factor[i], vector[i]))
                : angles[i];
}

typedef struct axes {
    int32_t primary_axis, secondary_axis;
} axes;

/* Of the directions at right angles to `v`, the one that Blender is seen to take for an axis that is not given. */
static dg_vec3 stand_in_for_axis(dg_vec3 v)
{
    return dg__normalize(v.x != -v.y   ? (dg_vec3){-v.y, v.x, 0}
                         : v.x != -v.z ? (dg_vec3){-v.z, 0, v.x}
                                       : (dg_vec3){0, -v.z, v.y});
}

/* Gram-Schmidt, by cross products. */
static dg_quat rotation_of_axes(const axes *self, dg_vec3 primary, dg_vec3 secondary)
{
    int first = self->primary_axis, second = self->secondary_axis;
    primary = dg__normalize(primary);
    if (first == second || (is_zero(primary) && is_zero(secondary)))
        return (dg_quat){0, 0, 0, 1};
    if (is_zero(primary))
        primary = stand_in_for_axis(dg__normalize(secondary));
    if (is_zero(secondary))
        secondary = stand_in_for_axis(primary);
    dg_vec3 normal = dg__normalize(dg__cross(primary, secondary));
    if (is_zero(normal))
        normal = stand_in_for_axis(primary);
    dg_matrix frame = DG__IDENTITY;
    dg__set_column(&frame, first, primary);
    dg__set_column(&frame, second, dg__cross(normal, primary));
    dg__set_column(&frame, 3 - first - second, dg__scale(normal, second == (first + 1) % 3 ? 1.0F : -1.0F));
    return dg__quat_of_matrix(&frame);
}

DG__TREE_FUNCTION(from_axes)
{
    const dg_vec3 *primary = inputs[0], *secondary = inputs[1];
    for (uint32_t i = 0; i < count; i++)
        dg__set_rotation(outputs[0], i, rotation_of_axes(settings, primary[i], secondary[i]));
}

static const char *const axis_names[] = {"AUTO", "X", "Y", "Z", NULL};

static const dg_property_info align_properties[] = {
    DG__PROPERTY(alignment, axis, DG_ENUM, .options = axis_names + 1),
    DG__PROPERTY(alignment, pivot_axis, DG_ENUM, .options = axis_names),
    {0},
};

static const dg_property_info axes_properties[] = {
    DG__PROPERTY(axes, primary_axis, DG_ENUM, .options = axis_names + 1),
    DG__PROPERTY(axes, secondary_axis, DG_ENUM, .options = axis_names + 1),
    {0},
};

#define ALIGN_SOCKETS(sort)                                                                                            \
    DG__IN("Rotation", sort), DG__IN("Factor", FLOAT, .value = {1}), DG__IN("Vector", VECTOR, .value = {0, 0, 1}),     \
        DG__OUT("Rotation", sort)

const dg__node_spec dg__align_nodes[] = {
    {DG__FUNCTION_NODE("AlignRotationToVector", align_rotation, ALIGN_SOCKETS(ROTATION)),
     DG__FUNCTION_SETTINGS(alignment, align_properties, .axis = 2)},
    {DG__FUNCTION_NODE("AlignEulerToVector", align_euler, ALIGN_SOCKETS(VECTOR)),
     DG__FUNCTION_SETTINGS(alignment, align_properties, .axis = 0)},
    {DG__FUNCTION_NODE("AxesToRotation", from_axes, DG__IN("Primary Axis", VECTOR, .value = {0, 0, 1}),
                       DG__IN("Secondary Axis", VECTOR, .value = {1, 0, 0}), DG__OUT("Rotation", ROTATION)),
     DG__FUNCTION_SETTINGS(axes, axes_properties, .primary_axis = 2)},
    {.info.name = NULL},
};
