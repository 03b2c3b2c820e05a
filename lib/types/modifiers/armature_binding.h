/* The ARMATURE modifier's cache: which bones move each vertex, and how much. */
#ifndef DG_TYPES_MODIFIERS_ARMATURE_BINDING_H
#define DG_TYPES_MODIFIERS_ARMATURE_BINDING_H

#include "geometry/influences.h"
#include "types/armature/skeleton.h"

/* All that a binding depends on. */
typedef struct dg__binding_inputs {
    const dg_attributes *groups;
    const dg__rest_bone *skeleton;
    dg__influence_mask mask; /* the weights are held through `groups` */
    bool use_vertex_groups, use_bone_envelopes;
    /* These count only if an envelope does. */
    const dg_vec3 *positions;
    dg_matrix to_armature;
} dg__binding_inputs;

/*
 * A buffer. It lists *pairs* of a deforming bone and its weights: first the vertex groups that have a bone's name, and
 * then the envelopes. The pairs get consecutive joints from 1: one for a plain bone, and one for each segment end of a
 * bendy bone.
 */
typedef struct dg__armature_binding {
    dg__binding_inputs inputs;
    const dg__attribute **weights;    /* a buffer: the vertex group of each pair, or NULL for an envelope */
    uint32_t *bones;                  /* a buffer: the bone of each pair */
    const dg__influences *influences; /* with one joint a pair; NULL if there are no pairs */
    uint32_t joint_count;             /* without joint 0 */
    bool has_envelopes;

    /* With bendy bones: the influences split among the segments' joints, and the two buffers that they depend on. */
    const dg__influences *by_segment;
    const dg__joint_row *rows;
    const dg_vec3 *positions;
} dg__armature_binding;

static inline uint32_t dg__joints_of_bone(const dg__rest_bone *bone)
{
    return bone->bendy.segments > 1 ? (uint32_t)bone->bendy.segments + 1 : 1;
}

/* Replaces the binding at `cache`, which may be NULL, unless it was made from the same inputs. */
dg_status dg__armature_bind(const dg_call *call, const dg__binding_inputs *inputs, uint32_t vertex_count, void **cache);

#endif
