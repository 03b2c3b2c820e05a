/* The editing thread's side of the viewer: the scene, and what happens in one frame. */
#ifndef VIEWER_APP_H
#define VIEWER_APP_H

#include "file.h"
#include "game.h"
#include "renderer.h"

/* The categories of a frame's time, and then its whole length. */
enum { TIME_LOGIC, TIME_GRAPH, TIME_UPLOAD, TIME_DRAW, TIME_DISPLAY, TIME_FRAME, TIME_COUNT };

extern const char *const time_names[TIME_COUNT];

#define FIXED_STEP (1.0 / 60)

typedef struct app {
    options given;
    dg_scene *scene;
    dg_reader *reader;
    dg_evaluator *evaluator; /* NULL while inline */
    renderer *renderer;
    playing_file file; /* if there is a file; otherwise the game */
    game game;
    draw_request request;
    draw_report report;
    bool is_paused;
    uint64_t frames;
    double times[TIME_COUNT], recent_times[TIME_COUNT]; /* in seconds: of the last frame, and smoothed */
} app;

/* All of these give false, with a complaint, on failure. `given` is set and the rest zero before app_open. */
bool app_open(app *self);
bool app_set_threaded(app *self, bool is_threaded);
/* Moves the world on by `seconds`, evaluates it and draws it. */
bool app_frame(app *self, double seconds);
bool app_succeeded(const app *self, dg_status status);

void app_close(app *self);

/* compare.c */
bool app_compare(app *self);

#endif
