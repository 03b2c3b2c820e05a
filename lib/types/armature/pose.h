/* What modifiers may know of a pose. All of it is for the evaluating side. */
#ifndef DG_TYPES_ARMATURE_POSE_H
#define DG_TYPES_ARMATURE_POSE_H

#include "eval/object.h"
#include "geometry/skin_kernel.h"
#include "types/armature/skeleton.h"

/* What the pose's extension shows is a buffer of the bones' matrices, which ends with a reference to their skeleton. */
static inline const dg__rest_bone *dg__skeleton_of_pose(const dg_matrix *record)
{
    return dg__buffer_at(record, (uint32_t)(dg__buffer_bytes(record) - sizeof(void *)));
}

static inline dg_vec3 dg__bone_tail(const dg__rest_bone *rest, const dg_matrix *matrix)
{
    return dg__add(dg__column(matrix, 3), dg__scale(dg__column(matrix, 1), rest->length));
}

/* A whole pose, in its object's space. Each array has `count` bones, in the armature's order. */
typedef struct dg__pose {
    uint32_t count;
    /*
     * Each bone's `name`, `use_deform`, rest `matrix` and its `inverse`. It is a buffer, and a new one after any edit
     * of the armature: retain it to key a cache by its address.
     */
    const dg__rest_bone *rest;
    const dg_matrix *posed;
    dg__evaluated *const *bones;
} dg__pose;

/*
 * For `build_relations`: reads the whole pose of `object`, which may be NULL or no armature, and watches the object.
 * The read may be left out to break a cycle.
 */
void dg__reads_pose(dg_reads *reads, dg__evaluated *object);
/* pose_kernel.c. For each of `count` bones, the matrix that takes the armature's space from rest to the pose. */
DG__DECLARE_KERNEL(void, dg__fill_bone_palette,
                   (dg__joint_matrix * palette, const dg__pose *pose, const uint32_t *bones, uint32_t count));
/* Prefetches what dg__call_pose reads, if the object still has that skeleton. */
void dg__fetch_pose(const dg__evaluated *object, const dg__rest_bone *skeleton);
/* For the kernel. False if `object` is NULL or no armature, or if the read was left out. */
bool dg__call_pose(const dg_call *call, const dg__evaluated *object, dg__pose *pose);

/* These two are those of dg__bone_hooks. */
void dg__reads_bone_rest(dg_reads *reads, const dg__evaluated *pose_bone);
bool dg__reads_bend(dg_reads *reads, const dg__evaluated *pose_bone);
/* As the last, for all the deforming bones of `object`, which is as for dg__reads_pose. */
void dg__reads_bends(dg_reads *reads, const dg__evaluated *object);

#endif
