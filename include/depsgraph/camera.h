/**
 * @file
 * Cameras. A camera is an item of the scene's list "cameras", and an object has one as its "data"
 * (doc/types/cameras.md). It looks down the object's -Z axis, with +Y up.
 */
#ifndef DEPSGRAPH_CAMERA_H
#define DEPSGRAPH_CAMERA_H

#include <depsgraph/snapshot.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Later releases may add values. */
enum { DG_CAMERA_PERSPECTIVE, DG_CAMERA_ORTHOGRAPHIC };

/** A camera in glTF's terms. */
typedef struct dg_camera_view {
    uint32_t size;
    uint32_t type;          /**< A DG_CAMERA_ value. */
    float aspect_ratio;     /**< The width over the height that the camera asks for, or 0 if it fits any viewport. */
    float yfov;             /**< Perspective only: the vertical field of view, in radians. */
    float xmag, ymag;       /**< Orthographic only: half of the width and of the height that it sees. */
    float znear, zfar;      /**< `zfar` is infinity if there is no far plane. */
    float shift_x, shift_y; /**< How far the view is off centre, in halves of its width and of its height. */
    float projection[16];   /**< All of the above. Column-major, with depths from -1 to 1 as in OpenGL. */
} dg_camera_view;

/**
 * The object's camera, for a viewport whose width over its height is `viewport_aspect`. A camera's own aspect ratio
 * takes the place of that. A change gives DG_CHANGE_CAMERA. DG_ENOTFOUND: the object has no camera. DG_EINVAL:
 * `viewport_aspect` is not positive and finite. Any thread.
 */
DG_API dg_status dg_snapshot_get_camera(const dg_snapshot *snapshot, dg_object object, float viewport_aspect,
                                        dg_camera_view *view);

#ifdef __cplusplus
}
#endif

#endif
