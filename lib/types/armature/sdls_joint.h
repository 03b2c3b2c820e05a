/* A joint of the SDLS solver: the ways in which it moves, and how its limits hold it. */
#ifndef DG_TYPES_ARMATURE_SDLS_JOINT_H
#define DG_TYPES_ARMATURE_SDLS_JOINT_H

#include "types/armature/axes.h"
#include "types/armature/ik_freedom.h"

/* Its degrees of freedom are turning about X, Y and Z, and then stretching. */
enum { DG__STRETCHING = 3, DG__JOINT_DEGREES };

typedef struct dg__joint_pose {
    dg__axes turn; /* from rest */
    /* A swing about X and Z, after a twist about Y. A ball joint's swing is the X and Z of a quaternion. */
    double angles[3];
    double length;
} dg__joint_pose;

typedef struct dg__sdls_joint {
    const dg__ik_freedom *freedom;
    dg__joint_pose now, next;
    double first_length;
    unsigned degrees; /* a bit for each that it has */
    unsigned held;    /* and for each that stays at a limit until the end of this iteration */
} dg__sdls_joint;

dg__sdls_joint dg__sdls_joint_start(const dg__ik_freedom *freedom, dg__axes turn, double length, bool stretches);
double dg__sdls_joint_weight(const dg__sdls_joint *joint, int degree);
/* Takes the joint's own axes, and gives those that it turns about. */
dg__axes dg__sdls_joint_axes(const dg__sdls_joint *joint, const dg__axes *own);
/* Sets `next`. Gives a bit for each degree that meets a limit; if there is any, `steps` becomes what the limits allow.
 */
unsigned dg__sdls_joint_try(dg__sdls_joint *joint, double steps[DG__JOINT_DEGREES]);
/* Holds a degree at its limit. Gives a bit for each that this newly holds. */
unsigned dg__sdls_joint_hold(dg__sdls_joint *joint, int degree);

#endif
