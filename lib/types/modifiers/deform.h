/*
 * What the modifiers that only move vertices share. A type computes where each vertex would go. A pass blends that by
 * the vertex group, leaves alone any vertex that would overflow, and computes the bounds of the result.
 */
#ifndef DG_TYPES_MODIFIERS_DEFORM_H
#define DG_TYPES_MODIFIERS_DEFORM_H

#include "types/modifiers/deform_kernels.h"
#include "types/modifiers/modifier.h"

#include <float.h>

#define DG__NOT_NEGATIVE .min = 0, .max = FLT_MAX

typedef struct dg__deformer {
    dg_type_info info;
    dg_modifier_kernel kernel;
} dg__deformer;

/* A dg__deformer whose settings, defaults, properties and `run` have those names. */
#define DG__DEFORMER(type_name, declare_reads) DG__STAGE(type_name, DG_MODIFIER_MASKED, declare_reads)
/* The same with flags of its own. */
#define DG__STAGE(type_name, type_flags, declare_reads)                                                                \
    {                                                                                                                  \
        .info = {.flags = (type_flags) | DG_MODIFIER_IGNORES_MATERIALS,                                                \
                 .name = (type_name),                                                                                  \
                 .settings_size = sizeof(settings),                                                                    \
                 .defaults = &defaults,                                                                                \
                 .properties = properties,                                                                             \
                 .declare = (declare_reads)},                                                                          \
        .kernel = run                                                                                                  \
    }

#define DG__DEFORM_KERNEL(call, name) DG__PICK_KERNEL((call)->eval->avx2, name)

/* Splits a pass over the workers, and gives the running modifier's result its bounds. `job` is the kernel's own. */
void dg__deform_run(dg_call *call, const dg__deform_pass *pass, dg__deform_kernel kernel, const void *job);
/* Makes the result by one pass over the input, under dg_call_mask. With `needs_normals`, its vectors are normals. */
dg_status dg__deform(dg_call *call, bool needs_normals, dg__deform_kernel kernel, const void *job);

/* The same along vertex normals that are blended from authored ones, if the input has any. */
dg_status dg__deform_along_custom_normals(dg_call *call, dg__deform_kernel kernel, const void *job);

/* The box around the input's vertices once `matrix`, which may be NULL, has moved them. */
dg_bounds dg__deform_input_bounds(dg_call *call, const dg_matrix *matrix);

/* A `declare` that calls dg__reads_relative_matrix for each object that the modifier's properties refer to. */
void dg__declare_control_objects(void *user, const void *settings, dg_reads *reads);
/* Declares the reads of the next two. With no object there are none, so a move does not rerun the stack. */
void dg__reads_relative_matrix(dg_reads *reads, dg_item object);
/*
 * From the space of `object` to that of the modifier's own. False, with nothing written, if dg_call_matrix gives NULL.
 */
bool dg__matrix_from_object(dg_call *call, dg_item object, dg_matrix *matrix);
/* The same from one world matrix to another, either of which may be NULL. */
bool dg__matrix_between(const dg_matrix *from, const dg_matrix *to, dg_matrix *matrix);
/* The inverse of dg__matrix_from_object. */
bool dg__matrix_to_object(dg_call *call, dg_item object, dg_matrix *matrix);

/* `value` on the axes in use, and 0 on the others. */
static inline dg_vec3 dg__on_axes(bool x, bool y, bool z, float value)
{
    return (dg_vec3){x ? value : 0, y ? value : 0, z ? value : 0};
}

extern const dg__deformer dg__cast_deformer, dg__displace_deformer, dg__hook_deformer, dg__shrinkwrap_deformer,
    dg__simple_deform_deformer, dg__wave_deformer, dg__corrective_smooth_deformer, dg__weighted_normal_modifier;
/* Registers one that release 1.0 lacked, so that an application may have a type of its name. */
dg_status dg__add_later_deformer(dg_scene *scene, const dg__deformer *type);
/* SMOOTH is written on the public headers alone, so it registers itself. */
dg_status dg__add_smooth(dg_scene *scene);

#endif
