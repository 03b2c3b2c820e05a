#ifndef DG_POSE_PALETTE_KERNEL_H
#define DG_POSE_PALETTE_KERNEL_H

#include "geometry/skin_kernel.h"

/* Makes each of `models` from `first` on its parent's times its local matrix. A parent comes before its children. */
DG__DECLARE_KERNEL(void, dg__chain_matrices,
                   (dg_matrix * models, const uint32_t *parents, const dg_matrix *const *locals, uint32_t first,
                    uint32_t end));
/* For each joint, the model matrix that `steps` names times its inverse bind matrix. */
DG__DECLARE_KERNEL(void, dg__fill_palette,
                   (dg__joint_matrix * palette, const dg_matrix *models, const uint32_t *steps,
                    const dg_matrix *inverse_binds, uint32_t count));

#endif
