/* Pedestrians, who walk and run round their blocks, and greet the taxi. */
#ifndef VIEWER_PEDESTRIANS_H
#define VIEWER_PEDESTRIANS_H

#include "city.h"

typedef struct pedestrian {
    dg_object root;
    dg_item look;    /* its AIM solver */
    dg_vec3 block;   /* the middle of the one that it goes round */
    float radius;    /* of its turns at the corners, which sets its lane on the pavement */
    float travelled; /* in this lap */
    float gait_left; /* the metres until it changes between walking and running */
    float phase;     /* of its updates, from 0 to 1 */
    bool is_running, sees_taxi, is_far;
} pedestrian;

typedef struct crowd {
    const figures *figures;
    pedestrian members[PEDESTRIANS];
    uint32_t random;
} crowd;

/* `made` must outlast the crowd. */
dg_status crowd_start(crowd *self, dg_scene *scene, const figures *made);
/* Catches up with the scene's frame, which was `last_frame` at the last call. */
dg_status crowd_advance(crowd *self, dg_scene *scene, double last_frame, dg_vec3 taxi);

#endif
