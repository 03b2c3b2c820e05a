/* Where an instance stands on a vertex or a face of a mesh. */
#ifndef DG_TYPES_INSTANCES_ELEMENT_FRAMES_H
#define DG_TYPES_INSTANCES_ELEMENT_FRAMES_H

#include "geometry/mesh.h"

/* The rotation that points `track_axis`, which is negative from 3 on, along a unit normal, and `up_axis` towards +Z. */
dg_matrix dg__vertex_frame(dg_vec3 normal, int32_t track_axis, int32_t up_axis);
/* At the mean of the face's corners, with Z along its normal and X along its first side. */
dg_matrix dg__face_frame(const dg__mesh *mesh, uint32_t face, float *area);

#endif
