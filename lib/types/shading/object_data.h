/* Cameras and lights, which objects have as their "data". Their properties have Blender's names and units. */
#ifndef DG_TYPES_SHADING_OBJECT_DATA_H
#define DG_TYPES_SHADING_OBJECT_DATA_H

#include "eval/class.h"

#include <depsgraph/camera.h>
#include <depsgraph/light.h>

/* What an object shows of its camera or light. A buffer. */
typedef struct dg__shown_data {
    uint32_t change;  /* DG_CHANGE_CAMERA or DG_CHANGE_LIGHT, which also says which of them it is */
    float settings[]; /* a copy of the evaluated settings, which hold no pointers */
} dg__shown_data;

/* `shown` may be NULL, which gives 0. */
static inline uint32_t dg__data_change(const dg__shown_data *shown)
{
    return shown != NULL ? shown->change : 0;
}

/* camera.c */
extern const dg__list dg__cameras_list;
dg_camera_view dg__camera_view(const dg__shown_data *shown, float viewport_aspect);

/* light.c */
extern const dg__list dg__lights_list;
dg_light_view dg__light_view(const dg__shown_data *shown);

/* object_data.c. Called while a scene is made. */
dg_status dg__add_cameras_and_lights(dg_scene *scene);

#endif
