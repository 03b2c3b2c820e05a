/*
 * What the modifiers that only move vertices share. A type computes where each vertex would go. A pass blends that by
 * the vertex group, leaves alone any vertex that would overflow, and computes the bounds of the result.
 */
#ifndef DG_TYPES_MODIFIERS_DEFORM_H
#define DG_TYPES_MODIFIERS_DEFORM_H

#include "base/matrix.h"
#include "types/modifiers/deform_kernels.h"
#include "types/modifiers/modifier.h"

#include <float.h>

#define DG__NOT_NEGATIVE .min = 0, .max = FLT_MAX

/* The dg_type_info of a deformer whose settings, defaults and properties have those names. */
#define DG__DEFORMER(type_name, declare_reads)                                                                         \
    {                                                                                                                  \
        .size = sizeof(dg_type_info), .flags = DG_MODIFIER_MASKED | DG_MODIFIER_IGNORES_MATERIALS,                     \
        .name = (type_name), .settings_size = sizeof(settings), .property_size = sizeof(dg_property_info),             \
        .defaults = &defaults, .properties = properties, .declare = (declare_reads)                                    \
    }

#define DG__DEFORM_KERNEL(call, name) DG__PICK_KERNEL((call)->eval->avx2, name)

/* Starts the running modifier's result: a pass from the input to it, under the modifier's vertex group. */
dg_status dg__deform_begin(dg_call *call, dg__deform_pass *pass);
/* Splits a pass over the workers. `job` is the kernel's own. */
void dg__deform_run(dg_call *call, const dg__deform_pass *pass, dg__deform_kernel kernel, const void *job);
/* Both of those. With `needs_normals`, the pass's vectors are the input's vertex normals. */
dg_status dg__deform(dg_call *call, bool needs_normals, dg__deform_kernel kernel, const void *job);

/* The box around the input's vertices once `matrix`, which may be NULL, has moved them. */
dg_bounds dg__deform_input_bounds(dg_call *call, const dg_matrix *matrix);

/* Declares the reads of the next two. With no object there are none, so a move does not rerun the stack. */
void dg__reads_relative_matrix(dg_reads *reads, dg_item object);
/*
 * From the space of `object` to that of the modifier's own. False, with nothing written, if dg_call_matrix gives NULL.
 */
bool dg__matrix_from_object(dg_call *call, dg_item object, dg_matrix *matrix);
/* The inverse of that. */
bool dg__matrix_to_object(dg_call *call, dg_item object, dg_matrix *matrix);

/* `value` on the axes in use, and 0 on the others. */
static inline dg_vec3 dg__on_axes(bool x, bool y, bool z, float value)
{
    return (dg_vec3){x ? value : 0, y ? value : 0, z ? value : 0};
}

dg_status dg__add_cast(dg_scene *scene);
dg_status dg__add_displace(dg_scene *scene);
dg_status dg__add_hook(dg_scene *scene);
dg_status dg__add_shrinkwrap_modifier(dg_scene *scene);
dg_status dg__add_simple_deform(dg_scene *scene);
dg_status dg__add_smooth(dg_scene *scene);
dg_status dg__add_wave(dg_scene *scene);

#endif
