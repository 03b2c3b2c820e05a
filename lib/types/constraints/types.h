/* The built-in types of constraint, and what their files share. */
#ifndef DG_TYPES_CONSTRAINTS_TYPES_H
#define DG_TYPES_CONSTRAINTS_TYPES_H

#include "types/constraints/constraint.h"
#include "types/constraints/decompose.h"

/* The arguments of dg__add_constraint_type. */
typedef struct dg__constraint_type {
    dg_type_info info;
    dg_constraint_kernel kernel;
    const dg__constraint_hooks *hooks;
} dg__constraint_type;

extern const dg__constraint_type dg__child_of, dg__copy_rotation, dg__copy_scale, dg__copy_transforms, dg__damped_track,
    dg__floor, dg__limit_distance, dg__limit_location, dg__limit_rotation, dg__limit_scale, dg__locked_track,
    dg__maintain_volume, dg__shrinkwrap_constraint, dg__stretch_to, dg__track_to, dg__transform_map;

extern const dg__constraint_type dg__clamp_to, dg__follow_path, dg__pivot;

/* This one is written on the public headers alone. */
dg_status dg__add_copy_location(dg_scene *scene);

/* The info of a type whose file has `settings`, `defaults` and `properties`. */
#define DG__CONSTRAINT_INFO(text, type_flags, cost)                                                                    \
    {                                                                                                                  \
        .size = sizeof(dg_type_info), .flags = (type_flags), .name = (text), .settings_size = sizeof(settings),        \
        .defaults = &defaults, .properties = properties, .cost_ns = (cost)                                             \
    }

/* Defines a kernel that calls `solve(settings, dg__solving)` for each of its batch. */
#define DG__CONSTRAINT_KERNEL(kernel, solve)                                                                           \
    static dg_status kernel(void *user, const dg_constraint_batch *batch)                                              \
    {                                                                                                                  \
        (void)user;                                                                                                    \
        for (uint32_t i = 0; i < batch->count; i++)                                                                    \
            solve(batch->settings[i],                                                                                  \
                  (dg__solving){&batch->owners[i], batch->targets ? &batch->targets[i] : &dg__identity,                \
                                batch->calls[i]});                                                                     \
        return DG_OK;                                                                                                  \
    }

/* One entry of a dg_constraint_batch. */
typedef struct dg__solving {
    dg_matrix *owner;
    const dg_matrix *target;
    dg_call *call;
} dg__solving;

/* The rows PREFIXxSUFFIX, PREFIXySUFFIX and PREFIXzSUFFIX for an array of three in `settings`. */
#define DG__AXIS_ROW(text, member, axis, ...)                                                                          \
    {                                                                                                                  \
        .name = (text), .offset = offsetof(settings, member) + (axis) * sizeof defaults.member[0], .type = __VA_ARGS__ \
    }
#define DG__XYZ_ROWS(prefix, suffix, member, ...)                                                                      \
    DG__AXIS_ROW(prefix "x" suffix, member, 0, __VA_ARGS__), DG__AXIS_ROW(prefix "y" suffix, member, 1, __VA_ARGS__),  \
        DG__AXIS_ROW(prefix "z" suffix, member, 2, __VA_ARGS__)

/* copy_transforms.c. Joins the target's matrix to the owner's, in one of the ways that dg__mix_modes names. */
extern const char *const dg__mix_modes[];
void dg__mix_transforms(dg__solving at, int32_t mode);

/* X, Y and Z, and then their negatives. */
extern const char *const dg__track_axes[];

/* AUTO, and then the Euler orders. */
extern const char *const dg__euler_orders[];

/* For a type that asks for the Euler order of its owner or its target. */
extern const dg__constraint_hooks dg__euler_hooks;

/* The order of an object or a bone; XYZ if it has none. */
static inline int32_t dg__euler_order_of(const dg__evaluated *evaluated)
{
    int32_t mode = dg__rotation_mode_of(evaluated);
    return mode < DG__QUATERNION ? mode : DG__XYZ;
}

/* `choice` is among dg__euler_orders, where AUTO is the owner's. */
static inline int32_t dg__chosen_order(const dg_call *call, int32_t choice)
{
    return choice != 0 ? choice - 1 : dg__euler_order_of(dg__evaluated_owner(call->eval, call->evaluated));
}

static inline float dg__axis_sign(int32_t signed_axis)
{
    return signed_axis < 3 ? 1.0F : -1.0F;
}

/* From the owner to the target. */
static inline dg_vec3 dg__toward_target(dg__solving at)
{
    return dg__subtract(dg__column(at.target, 3), dg__column(at.owner, 3));
}

#endif
