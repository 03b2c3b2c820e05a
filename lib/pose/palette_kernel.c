#include "pose/palette_kernel.h"

#include "base/lanes_matrix.h"

void DG__KERNEL(dg__chain_matrices)(dg_matrix *models, const uint32_t *parents, const dg_matrix *const *locals,
                                    uint32_t first, uint32_t end)
{
    for (size_t i = first; i < end; i++)
        dg__rows_store(&models[i], dg__rows_multiply(dg__rows_load(&models[parents[i]]), locals[i]));
}

void DG__KERNEL(dg__fill_palette)(dg__joint_matrix *palette, const dg_matrix *models, const uint32_t *steps,
                                  const dg_matrix *inverse_binds, uint32_t count)
{
    for (size_t i = 0; i < count; i++)
        dg__rows_store_columns(palette[i].column_major,
                               dg__rows_multiply(dg__rows_load(&models[steps[i]]), &inverse_binds[i]));
}
