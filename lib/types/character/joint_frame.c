#include "types/character/joint_frame.h"

#include "types/armature/rig.h"

/* The matrix that the local one follows, for any joint but a bone that inherits only part of its parent's. */
static const dg_matrix *origin_of(const dg__joint_frame *frame, dg_matrix *room)
{
    const dg__rest_bone *parent = frame->parent_bone;
    if (frame->bone != NULL) {
        *room = dg__matrix_multiply(frame->parent, &frame->bone->offset);
    } else if (parent == NULL) {
        return frame->parent;
    } else if (parent->use_relative_parent) {
        *room = dg__matrix_multiply(frame->parent, &parent->inverse);
    } else {
        *room = *frame->parent;
        dg__set_column(room, 3, dg__bone_tail(parent, frame->parent));
    }
    return room;
}

static dg_matrix in_space_of(const dg_matrix *space, const dg_matrix *matrix)
{
    dg_matrix inverse = dg__matrix_inverse(space);
    return dg__matrix_multiply(&inverse, matrix);
}

static dg_matrix parent_in_armature(const dg__joint_frame *frame)
{
    return frame->parent_bone != NULL ? in_space_of(frame->armature, frame->parent) : dg__identity;
}

dg_matrix dg__joint_to_model(const dg__joint_frame *frame, const dg_matrix *local)
{
    dg_matrix own, room;
    if (frame->bone != NULL && frame->bone->options.use_connect) {
        own = *local;
        dg__set_column(&own, 3, (dg_vec3){0});
        local = &own;
    }
    if (frame->bone == NULL || frame->bone->is_plain)
        return dg__matrix_multiply(origin_of(frame, &room), local);
    dg_matrix above = parent_in_armature(frame), posed = dg__bone_local_to_pose(frame->bone, &above, local);
    return dg__matrix_multiply(frame->armature, &posed);
}

dg_matrix dg__joint_to_local(const dg__joint_frame *frame, const dg_matrix *model)
{
    dg_matrix room;
    if (frame->bone == NULL || frame->bone->is_plain)
        return in_space_of(origin_of(frame, &room), model);
    dg_matrix above = parent_in_armature(frame), posed = in_space_of(frame->armature, model);
    return dg__bone_pose_to_local(frame->bone, &above, &posed);
}
