/* One pair of shaders, compiled for each set of features that is used, so that a draw pays only for its own. */
#ifndef VIEWER_SHADERS_H
#define VIEWER_SHADERS_H

#include "materials.h"

/* Each of the bits below these says that the material has that map. */
enum {
    FEATURE_POSED = 1 << MAP_COUNT,
    FEATURE_FLAT = FEATURE_POSED << 1, /* normals are those of the triangles as they are drawn */
    FEATURE_MASKED = FEATURE_POSED << 2,
    FEATURE_UNLIT = FEATURE_POSED << 3,
    FEATURE_LAMPS = FEATURE_POSED << 4,
    FEATURE_CITY = FEATURE_POSED << 5, /* only matte colours and haze, which is quick even without a graphics card */
    FEATURE_SETS = FEATURE_POSED << 6
};

/* The locations of the vertex shader's inputs. There are UVs for each map. */
enum { IN_POSITION, IN_NORMAL, IN_TANGENT, IN_COLOR, IN_SOURCE, IN_TINT, IN_WORLD, IN_UVS = IN_WORLD + 4 };

/* Gives 0, with a complaint, on failure. */
GLuint build_surface_program(uint32_t features);

#endif
