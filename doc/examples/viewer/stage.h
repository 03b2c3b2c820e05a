/* Where a picture is seen from, and what lights it: the scene's own cameras and lights, or an orbit camera. Z is up. */
#ifndef VIEWER_STAGE_H
#define VIEWER_STAGE_H

#include "changes.h"

typedef struct orbit {
    dg_vec3 center;
    float radius;     /* of a sphere that fills the view at a zoom of 1 */
    float yaw, pitch; /* in radians */
    float zoom;
    float exposure;        /* multiplies the scene's lights; 0 asks to have it fitted to them */
    uint32_t scene_camera; /* from 1: the scene's camera that takes this one's place. 0, or past the last: none */
    bool is_in_city;       /* which has a sky and haze */
} orbit;

enum { MOST_LIGHTS = 16 };

/* A light, as the four columns of a matrix in the fragment shader. */
typedef struct lamp {
    float position[3], is_sun;
    float direction[3], inverse_range;
    float color[4];
    float cone_scale, cone_offset, unused[2]; /* the cosine from the axis, times and plus these, fades a spot */
} lamp;

/* Positions are relative to the eye, which keeps them precise far from the origin. */
typedef struct stage {
    int viewport[4];
    float view_projection[16], eye[3], forward[3];
    bool is_orthographic, is_in_city;
    lamp lamps[MOST_LIGHTS];
    uint32_t lamp_count;
} stage;

/* Sets `camera->exposure` too, if that is 0 and there are lights. */
stage stage_set_up(const drawn_scene *scene, const dg_snapshot *snapshot, orbit *camera, int width, int height);

#endif
