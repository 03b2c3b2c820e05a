/* A panel of text and bars in the window's corner. */
#ifndef VIEWER_OVERLAY_H
#define VIEWER_OVERLAY_H

#include "gl.h"

enum { OVERLAY_LINES = 12, OVERLAY_COLUMNS = 30 };

typedef struct overlay_text {
    int count;
    struct {
        char text[OVERLAY_COLUMNS + 1];
        float bar; /* the share of the line to tint, from 0 to 1 */
    } lines[OVERLAY_LINES];
} overlay_text;

typedef struct overlay {
    GLuint program, texture, vertex_array;
} overlay;

/* Adds a line, cut to fit. Any thread. */
void overlay_print(overlay_text *text, double bar, const char *format, ...) __attribute__((format(printf, 3, 4)));

bool overlay_open(overlay *self);
void overlay_draw(const overlay *self, const overlay_text *text, int window_height);

#endif
