/* Draws the batches, lit by a sun and the sky, through an orbit camera. Z is up. */
#ifndef VIEWER_PAINTER_H
#define VIEWER_PAINTER_H

#include "changes.h"

typedef struct orbit {
    dg_vec3 center;
    float radius;     /* of a sphere that fills the view at a zoom of 1 */
    float yaw, pitch; /* in radians */
    float zoom;
    bool is_in_city; /* which has a sky and haze */
} orbit;

typedef struct painter {
    GLuint program;
    GLint view_projection, eye, haze, color, emission;
} painter;

bool painter_open(painter *self);

/* Returns the number of draw calls. */
uint32_t painter_draw(const painter *self, const drawn_scene *scene, const orbit *camera, int width, int height);

#endif
