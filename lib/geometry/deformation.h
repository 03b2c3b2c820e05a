/* A morph and then a skin, as data: all that it takes to move a mesh's vertices, here or in a renderer. */
#ifndef DG_GEOMETRY_DEFORMATION_H
#define DG_GEOMETRY_DEFORMATION_H

#include "base/matrix.h"
#include "geometry/morph.h"
#include "geometry/skin_kernel.h"

/* Either pair may be NULL. All are buffers. */
typedef struct dg__deformation {
    const dg__morph_target *targets;  /* borrowed */
    float *weights;                   /* one a target */
    const dg__influences *influences; /* borrowed */
    dg__joint_matrix *matrices;       /* at least the influences' joint_count */
    bool is_mirrored; /* the matrices undo a mirroring of the mesh's object, and so turn the mesh inside out */
} dg__deformation;

/* For each joint, the box around the vertices that it has a hold on. A buffer. */
typedef struct dg__joint_boxes dg__joint_boxes;

/*
 * These two give it a pair. `weights` and `matrices` may hold a buffer already, which is used again if it has the right
 * size. The weights are all 0. The caller writes the matrices from 1 up to `joint_count`, and the others are the
 * identity.
 */
dg_status dg__deformation_add_morph(dg__heap *heap, dg__deformation *deformation, const dg__morph_target *targets);
dg_status dg__deformation_add_skin(dg__heap *heap, dg__deformation *deformation, const dg__influences *influences,
                                   uint32_t joint_count);

/* Gives a reference, or NULL for want of memory. `positions` is a buffer with at least one, and `influences` may be
 * NULL. */
const dg__joint_boxes *dg__measure_joints(dg__heap *heap, const dg_vec3 *positions, const dg__influences *influences);
/* A box around where it takes those positions. It costs a box a joint, so it is left to whoever asks. */
dg_bounds dg__deformation_bounds(const dg__deformation *deformation, const dg__joint_boxes *boxes);

static inline dg_matrix dg__matrix_of_joint(const dg__joint_matrix *joint)
{
    const float *m = joint->column_major;
    return dg__matrix_of_columns(dg__vec3(m), dg__vec3(m + 4), dg__vec3(m + 8), dg__vec3(m + 12));
}

#endif
