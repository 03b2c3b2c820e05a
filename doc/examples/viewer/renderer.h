/* The render thread. It owns the OpenGL context and a reader, and never sees the scene. */
#ifndef VIEWER_RENDERER_H
#define VIEWER_RENDERER_H

#include "overlay.h"
#include "painter.h"

typedef struct renderer renderer;

typedef struct draw_request {
    orbit camera;           /* a radius of 0 asks to have it and the centre fitted to what is drawn */
    dg_object followed;     /* if set, the camera's centre is where the snapshot has this */
    overlay_text overlay;   /* may be empty */
    const char *screenshot; /* may be NULL */
} draw_request;

typedef struct draw_report {
    orbit camera; /* as it was used */
    dg_snapshot_info snapshot;
    upload_counts uploads;
    uint32_t draw_calls;
    double upload_seconds, draw_seconds, display_seconds;
} draw_report;

/* Opens a window and starts the thread, or complains and gives NULL. The reader must outlive the renderer. */
renderer *renderer_open(dg_reader *reader, int width, int height, bool waits_for_display);

/* The name of the OpenGL driver. */
const char *renderer_name(const renderer *self);

/* Starts a picture of the newest frame. Returns as soon as the thread has acquired it. */
void renderer_begin(renderer *self, const draw_request *request);

/* Waits until that picture is in the window. False, with a complaint, if it failed. */
bool renderer_finish(renderer *self, draw_report *report);

/* NULL is ignored. */
void renderer_close(renderer *self);

#endif
