/* A morph and then a skin, as data: all that it takes to move a mesh's vertices, here or in a renderer. */
#ifndef DG_GEOMETRY_DEFORMATION_H
#define DG_GEOMETRY_DEFORMATION_H

#include "geometry/morph.h"
#include "geometry/skin_kernel.h"

/* The morph (targets, weights) and the skin (influences, matrices) may each be NULL. All four are buffers. */
typedef struct dg__deformation {
    const dg__morph_target *targets;  /* borrowed */
    float *weights;                   /* one a target */
    const dg__influences *influences; /* borrowed */
    dg__joint_matrix *matrices;       /* at least the influences' joint_count */
    bool is_mirrored; /* the matrices undo a mirroring of the mesh's object, and so turn the mesh inside out */
} dg__deformation;

/* For each joint, the box around the vertices that it influences. A buffer. */
typedef struct dg__joint_boxes dg__joint_boxes;

/*
 * These add the morph or the skin. A buffer already in `weights` or `matrices` is reused if it has the right size. The
 * weights start at 0. The caller writes the matrices from 1 up to `joint_count`; the others are the identity.
 */
dg_status dg__deformation_add_morph(dg__heap *heap, dg__deformation *deformation, const dg__morph_target *targets);
dg_status dg__deformation_add_skin(dg__heap *heap, dg__deformation *deformation, const dg__influences *influences,
                                   uint32_t joint_count);

/* Gives a reference, or NULL if out of memory. `positions` is a non-empty buffer. `influences` may be NULL. */
const dg__joint_boxes *dg__measure_joints(dg__heap *heap, const dg_vec3 *positions, const dg__influences *influences);
/* Conservative bounds of the deformed positions. It transforms a box per joint, so it is computed on demand. */
dg_bounds dg__deformation_bounds(const dg__deformation *deformation, const dg__joint_boxes *boxes);

static inline dg_matrix dg__matrix_of_joint(const dg__joint_matrix *joint)
{
    const float *m = joint->column_major;
    return dg__matrix_of_columns(dg__vec3(m), dg__vec3(m + 4), dg__vec3(m + 8), dg__vec3(m + 12));
}

#endif
