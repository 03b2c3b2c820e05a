/* What a bone inherits from its parent. */
#include "types/armature/rig.h"
#include "types/constraints/decompose.h"

/* Where a bone's own transform acts. */
typedef struct frame {
    dg_matrix turning; /* for its rotation and scale */
    dg_matrix moving;  /* for its location */
    dg_vec3 stretch;   /* along its own axes, after those */
} frame;

/* Orthonormalises the axes: Y keeps its direction, and X and Z turn equally. Gives sizes with the same volume. */
static dg_vec3 remove_shear(dg_matrix *m)
{
    dg_vec3 sizes;
    if (dg__is_square(m, &sizes)) {
        dg__scale_axes(m, (dg_vec3){1 / sizes.x, 1 / sizes.y, 1 / sizes.z});
        return sizes;
    }
    dg_vec3 y = dg__normalize(dg__column(m, 1));
    dg_vec3 x = dg__reject(dg__column(m, 0), y), z = dg__reject(dg__column(m, 2), y);
    sizes = (dg_vec3){dg__length(x), dg__length(dg__column(m, 1)), dg__length(z)};
    x = dg__normalize(x);
    z = dg__normalize(z);
    float sine = dg__length(dg__cross(x, z));
    if (sine > 1e-6F) {
        dg_vec3 between = dg__normalize(dg__add(x, z)), apart = dg__normalize(dg__subtract(x, z));
        x = dg__normalize(dg__add(between, apart));
        z = dg__normalize(dg__subtract(between, apart));
        sizes = dg__multiply(sizes, (dg_vec3){sqrtf(sine), 1, sqrtf(sine)});
    }
    *m = dg__matrix_of_columns(x, y, z, dg__column(m, 3));
    return sizes;
}

/* The lengths of the axes, shrunk evenly to the volume that they span. */
static dg_vec3 sizes_without_shear(const dg_matrix *m)
{
    dg_vec3 sizes = dg__matrix_scale(m);
    float box = sizes.x * sizes.y * sizes.z;
    return box > 0 ? dg__scale(sizes, cbrtf(fabsf(dg__determinant(m)) / box)) : sizes;
}

/* The parent, as far as the bone's rotation and scale follow it. */
static dg_matrix inherited(const dg__rest_bone *rest, const dg_matrix *above, dg_vec3 *stretch)
{
    int32_t mode = rest->options.inherit_scale;
    bool turns = rest->options.use_inherit_rotation;
    dg_matrix parent = turns ? *above : rest->parent_matrix;
    if (mode == DG__INHERIT_FULL || mode == DG__INHERIT_FIX_SHEAR) {
        if (!turns)
            dg__scale_axes(&parent, mode == DG__INHERIT_FULL ? dg__matrix_scale(above) : sizes_without_shear(above));
    } else if (mode == DG__INHERIT_NONE_LEGACY) {
        for (int axis = 0; axis < 3; axis++)
            dg__set_column(&parent, axis, dg__normalize(dg__column(&parent, axis)));
    } else {
        dg_vec3 sizes = turns ? remove_shear(&parent) : sizes_without_shear(above);
        float mean = mode == DG__INHERIT_AVERAGE ? cbrtf(fabsf(dg__determinant(above))) : 1;
        if (mode == DG__INHERIT_ALIGNED)
            *stretch = sizes;
        else if (mode == DG__INHERIT_AVERAGE)
            dg__scale_axes(&parent, (dg_vec3){mean, mean, mean});
    }
    return parent;
}

static frame frame_of(const dg__rest_bone *rest, const dg_matrix *above)
{
    frame f = {.moving = dg__matrix_multiply(above, &rest->offset), .stretch = {1, 1, 1}};
    dg_matrix parent = inherited(rest, above, &f.stretch);
    f.turning = dg__matrix_multiply(&parent, &rest->offset);
    if (rest->options.inherit_scale == DG__INHERIT_FIX_SHEAR)
        dg__scale_axes(&f.turning, remove_shear(&f.turning));
    for (int axis = 0; !rest->options.use_local_location && axis < 3; axis++)
        dg__set_column(&f.moving, axis, dg__column(above, axis));
    return f;
}

static dg_matrix apply(const frame *f, const dg_matrix *m)
{
    dg_matrix result = dg__matrix_multiply(&f->turning, m);
    dg__scale_axes(&result, f->stretch);
    dg__set_column(&result, 3, dg__transform_point(&f->moving, dg__column(m, 3)));
    return result;
}

dg_matrix dg__bone_local_to_pose(const dg__rest_bone *rest, const dg_matrix *above, const dg_matrix *local)
{
    if (DG__LIKELY(rest->is_plain)) {
        dg_matrix in_parent = dg__matrix_multiply(&rest->offset, local);
        return dg__matrix_multiply(above, &in_parent);
    }
    frame f = frame_of(rest, above);
    return apply(&f, local);
}

dg_matrix dg__bone_pose_to_local(const dg__rest_bone *rest, const dg_matrix *above, const dg_matrix *pose)
{
    if (DG__LIKELY(rest->is_plain)) {
        dg_matrix at_rest = dg__matrix_multiply(above, &rest->offset), inverse = dg__matrix_inverse(&at_rest);
        return dg__matrix_multiply(&inverse, pose);
    }
    frame f = frame_of(rest, above);
    frame inverse = {dg__matrix_inverse(&f.turning), dg__matrix_inverse(&f.moving), dg__inverse_scale(f.stretch)};
    return apply(&inverse, pose);
}
