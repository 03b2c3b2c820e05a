/* The segments of a posed bendy bone. They have a node of their own, which runs only while something reads them. */
#ifndef DG_TYPES_ARMATURE_BENDY_H
#define DG_TYPES_ARMATURE_BENDY_H

#include "eval/call.h"
#include "geometry/influences.h"
#include "types/armature/skeleton.h"

/* An end of a segment. */
typedef struct dg__bendy_joint {
    dg_matrix frame;   /* in the posed bone's space */
    dg_matrix posed;   /* in the armature's */
    dg_matrix inverse; /* of its matrix at rest, in the armature's space */
} dg__bendy_joint;

/* A buffer. */
typedef struct dg__bendy_bone {
    uint32_t node;
    const dg__evaluated *handles[2]; /* pose bones, or NULL */
    dg__bend resting;                /* what the inverses were worked out for */
    bool is_rest_known;
    dg__bendy_joint joints[];
} dg__bendy_bone;

/* Finds a bendy bone's segment for a point. `to_bone` leads from the point's space into the bone's, at rest. */
static inline dg__ruler dg__bone_ruler(const dg__rest_bone *rest, const dg_matrix *to_bone)
{
    dg__ruler ruler = {.spans = (uint32_t)rest->bendy.segments};
    for (int i = 0; i < 4 && rest->length > 0; i++)
        ruler.row[i] = to_bone->rows[1][i] / rest->length * (float)ruler.spans;
    return ruler;
}

/* For the kernel, after dg__reads_bend said true. NULL if the read was left out to break a cycle. */
const dg__bendy_bone *dg__call_bend(const dg_call *call, const dg__evaluated *pose_bone);

/* bendy.c */
extern const dg__kernel dg__bendy_kernel, dg__end_roll_kernel;
/* Gives an object's bones, which have their `rest` and their nodes, the segments that they are to have. */
dg_status dg__bendy_build_relations(dg__eval *eval, dg__evaluated *object);
void dg__bendy_release(dg__eval *eval, dg__evaluated *pose_bone);

/* bendy_shape.c: the kernel that works out a bone's joints. */
dg_status dg__bendy_update(dg_call *call, bool *has_changed);

#endif
