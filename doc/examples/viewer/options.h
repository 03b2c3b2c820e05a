/* The command line. */
#ifndef VIEWER_OPTIONS_H
#define VIEWER_OPTIONS_H

#include "common.h"

typedef struct options {
    const char *file; /* NULL: the city */
    const char *script, *screenshot;
    uint32_t frames; /* 0: until the window is closed */
    uint32_t width, height, workers, rate, animation, camera;
    uint32_t follow; /* a pedestrian, counted from 1; 0: the taxi */
    bool threaded, compare, log, no_overlay, cpu_skinning, help;
} options;

extern const char usage[];

/* False, with a complaint, if the arguments are wrong. */
bool options_parse(options *self, char **arguments);

#endif
