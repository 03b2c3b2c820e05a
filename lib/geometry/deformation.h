/* A morph and then a skin, as data: all that it takes to move a mesh's vertices, here or in a renderer. */
#ifndef DG_GEOMETRY_DEFORMATION_H
#define DG_GEOMETRY_DEFORMATION_H

#include "base/matrix.h"
#include "geometry/morph.h"
#include "geometry/skin_kernel.h"

/* A buffer, as is each array. Either pair may be NULL. */
typedef struct dg__deformation {
    const dg__morph_target *targets;
    float *weights; /* one a target */
    const dg__influences *influences;
    dg__joint_matrix *matrices;          /* at least the influences' joint_count */
    const struct dg__joint_boxes *boxes; /* from dg__deformation_measure */
} dg__deformation;

/* Empty; or NULL for want of memory. */
dg__deformation *dg__deformation_new(dg__heap *heap);
/* Sets its influences, and gives it `joint_count` matrices or as many as those use. The caller writes those from 1 up
 * to `joint_count`, and the others are the identity. */
dg_status dg__deformation_add_skin(dg__heap *heap, dg__deformation *deformation, const dg__influences *influences,
                                   uint32_t joint_count);
bool dg__deformation_equal(const dg__deformation *a, const dg__deformation *b);

/*
 * Sets `boxes` for `positions`, a buffer with at least one. `*cache` is a buffer or NULL, through which this reads no
 * vertex until the positions or the influences are replaced.
 */
dg_status dg__deformation_measure(dg__heap *heap, dg__deformation *deformation, const dg_vec3 *positions, void **cache);
/* A box around where it takes those positions. It costs a box a joint, so it is left to whoever asks. */
dg_bounds dg__deformation_bounds(const dg__deformation *deformation);

static inline dg_matrix dg__matrix_of_joint(const dg__joint_matrix *joint)
{
    const float *m = joint->column_major;
    return dg__matrix_of_columns(dg__vec3(m), dg__vec3(m + 4), dg__vec3(m + 8), dg__vec3(m + 12));
}

#endif
