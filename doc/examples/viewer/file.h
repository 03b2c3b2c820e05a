/* A file, loaded and playing. */
#ifndef VIEWER_FILE_H
#define VIEWER_FILE_H

#include "options.h"

#include <depsgraph/io.h>

typedef struct playing_file {
    bool is_recording;
    double first_frame;
    float fps;
    dg_script *script;
    uint32_t step;
} playing_file;

/* These give false, with a complaint, on failure. */
bool file_open(playing_file *self, dg_scene *scene, const options *given);
bool file_advance(playing_file *self, dg_scene *scene, double seconds);

void file_close(playing_file *self);

#endif
