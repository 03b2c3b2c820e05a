/**
 * @file
 * Lights. A light is an item of the scene's list "lights", and an object has one as its "data" (doc/types/cameras.md).
 * It shines down the object's -Z axis.
 */
#ifndef DEPSGRAPH_LIGHT_H
#define DEPSGRAPH_LIGHT_H

#include <depsgraph/snapshot.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Later releases may add values. */
enum { DG_LIGHT_POINT, DG_LIGHT_SUN, DG_LIGHT_SPOT, DG_LIGHT_AREA };

enum { DG_AREA_RECTANGLE, DG_AREA_ELLIPSE };

/** A light in the terms of glTF's KHR_lights_punctual. Angles are in radians. What its type lacks is 0. */
typedef struct dg_light_view {
    uint32_t size;
    uint32_t type;   /**< A DG_LIGHT_ value. */
    float color[3];  /**< Linear. */
    float intensity; /**< A sun's is in lux. The others' is in candela, and an area's is along its axis. */
    float range;     /**< Where it ends; infinity if it does not. */
    float inner_cone_angle, outer_cone_angle; /**< From a spot's axis: where it starts to fade, and where it ends. */
    float radius;                             /**< Of a point or a spot, for soft shadows. */
    float angular_diameter;                   /**< Of a sun, likewise. */
    uint32_t area_shape;                      /**< A DG_AREA_ value. */
    float area_size[2];                       /**< Along the object's X and Y. */
} dg_light_view;

/** The object's light. A change gives DG_CHANGE_LIGHT. DG_ENOTFOUND: the object has no light. Any thread. */
DG_API dg_status dg_snapshot_get_light(const dg_snapshot *snapshot, dg_object object, dg_light_view *view);

#ifdef __cplusplus
}
#endif

#endif
