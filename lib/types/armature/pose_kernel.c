/* Works out whole poses of armatures. */
#include "base/lanes_matrix.h"
#include "types/armature/rig.h"

/* The bits are those that the bone's own node gives. */
DG__INLINE dg__rows place_free_bone(const dg__rig *rig, uint32_t index, const dg_matrix *above)
{
    const dg__rest_bone *rest = &rig->skeleton[index];
    const dg_matrix *local = rig->steps[index].posed;
    dg_matrix own, in_parent;
    if (local == NULL || !rest->is_plain) {
        own = dg__pose_bone_unconstrained(rig->bones[index], above);
        return dg__rows_load(&own);
    }
    if (rest->options.use_connect) {
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            ((dg__row *)&own)[i] = __builtin_shufflevector(((const dg__row *)local)[i], (dg__row){0}, 0, 1, 2, 7);
        local = &own;
    }
    dg__rows_store(&in_parent, dg__rows_multiply(dg__rows_load(&rest->offset), local));
    return dg__rows_multiply(dg__rows_load(above), &in_parent);
}

void DG__KERNEL(dg__place_bones)(const dg__rig *rig, dg_matrix *matrices)
{
    const dg__rig own = *rig;
    for (uint32_t place = 0, count = DG__BUFFER_COUNT(own.skeleton); place < count; place++) {
        uint32_t index = own.skeleton[place].in_order, parent = own.skeleton[index].parent;
        const dg_matrix *placed = own.steps[index].placed, *above = parent != 0 ? &matrices[parent - 1] : &dg__identity;
        dg__rows_store(&matrices[index], placed != NULL ? dg__rows_load(placed) : place_free_bone(&own, index, above));
    }
}

void DG__KERNEL(dg__fill_bone_palette)(dg__joint_matrix *palette, const dg__pose *pose, const uint32_t *bones,
                                       uint32_t count)
{
    const dg__pose own = *pose;
    for (size_t i = 0; i < count; i++)
        dg__rows_store_columns(palette[i].column_major,
                               dg__rows_multiply(dg__rows_load(&own.posed[bones[i]]), &own.rest[bones[i]].inverse));
}
