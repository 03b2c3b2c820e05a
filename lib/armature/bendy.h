/* The segments of a posed bendy bone. They have a node of their own, which runs only while something reads them. */
#ifndef DG_ARMATURE_BENDY_H
#define DG_ARMATURE_BENDY_H

#include "armature/bend.h"
#include "geometry/influences.h"
#include "parts/call.h"

/* An end of a segment. */
typedef struct dg__bendy_joint {
    dg_matrix frame;   /* in the posed bone's space */
    dg_matrix carrier; /* stands in for the bone's posed matrix, for what is bound at this joint */
} dg__bendy_joint;

/* A buffer. */
typedef struct dg__bendy_bone {
    uint32_t node;
    const dg__part *handles[2]; /* pose bones, or NULL */
    dg__ruler ruler;            /* for points at rest, in the armature's space */
    dg__bend resting;           /* what `unbend` was worked out for */
    bool is_rest_known;
    dg_matrix *unbend; /* after `joints`: the inverse of each frame at rest */
    dg__bendy_joint joints[];
} dg__bendy_bone;

/* For the kernel, after dg__reads_bend said true. NULL if the read was left out to break a cycle. */
const dg__bendy_bone *dg__call_bend(const dg_call *call, const dg__part *pose_bone);

/* bendy.c */
extern const dg__kernel dg__bendy_kernel, dg__end_roll_kernel;
/* Gives an object's bones, which have their `rest` and their nodes, the segments that they are to have. */
dg_status dg__bendy_bind(dg__eval *eval, dg__part *object);
void dg__bendy_release(dg__eval *eval, dg__part *pose_bone);

/* bendy_shape.c: works out a bone's joints. Says whether they changed. */
bool dg__bendy_update(dg_call *call);

#endif
