/* A bendy bone's curve, a cubic Bezier, and the matrices at the ends of its segments. */
#ifndef DG_TYPES_ARMATURE_BONE_CURVE_H
#define DG_TYPES_ARMATURE_BONE_CURVE_H

#include "base/lanes_math.h"
#include "pose/bend.h"

/* In the bone's own space, with its scale taken off, so that stretching a bone does not distort its arc. */
typedef struct dg__bone_curve {
    uint32_t segments;
    float length;
    dg_vec3 tangents[2]; /* of unit length, from head to tail */
    dg__bend bend;
    dg_vec3 scale, shrink;   /* the bone's scale, and its reciprocal */
    const dg_matrix *matrix; /* the bone's, in the armature */
} dg__bone_curve;

/* For each end of a segment, with room up to a whole number of vectors. */
typedef struct dg__curve_joints {
    dg_matrix frames[DG__MAX_SEGMENTS + 8]; /* in the bone's space */
    dg_matrix placed[DG__MAX_SEGMENTS + 8]; /* in the armature's */
} dg__curve_joints;

/* False if any is not finite. */
DG__DECLARE_KERNEL(bool, dg__cut_bone_curve, (const dg__bone_curve *curve, dg__curve_joints *joints));

/* The X and Z axes after the shortest turn from +Y to `tangent`, a unit vector. */
DG__INLINE void dg__curve_axes(dg__lanes3 tangent, dg__lanes3 *side, dg__lanes3 *up)
{
    dg__lanes x = tangent.x, y = tangent.y, z = tangent.z, across = x * x + z * z;
    dg__int_lanes is_ahead = y >= 0, is_defined = is_ahead | (across > 6e-8F);
    /* Toward -Y, where 1 + y has no digits left, it is had from x and z. */
    dg__lanes fall = dg__lanes_select(is_ahead, dg__lanes_all(1), 1 - y) /
                     dg__lanes_select(is_ahead, 1 + y, dg__lanes_max(across, dg__lanes_all(6e-8F)));
    dg__lanes xz = -x * z * fall;
    *side = dg__lanes3_select(is_defined, (dg__lanes3){1 - x * x * fall, -x, xz}, dg__lanes3_all((dg_vec3){-1, 0, 0}));
    *up = dg__lanes3_select(is_defined, (dg__lanes3){xz, -z, 1 - z * z * fall}, dg__lanes3_all((dg_vec3){0, 0, 1}));
}

#endif
