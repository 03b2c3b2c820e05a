#include "renderer.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The two threads take turns with all of this, by the semaphores. */
struct renderer {
    dg_reader *reader;
    SDL_Window *window;
    SDL_Thread *thread;
    SDL_sem *requested, *acquired, *finished;
    bool waits_for_display, is_closing, is_ok;
    char name[128];
    int width, height;
    draw_request request;
    draw_report report;

    drawn_scene scene;
    painter painter;
    overlay overlay;
    uint32_t warnings;
};

static orbit place_camera(const renderer *self, const dg_snapshot *snapshot)
{
    orbit camera = self->request.camera;
    dg_bounds box;
    float matrix[16];
    if (dg_snapshot_world_matrix(snapshot, self->request.followed, matrix) == DG_OK)
        camera.center = (dg_vec3){matrix[12], matrix[13], matrix[14]};
    if (camera.radius == 0 && drawn_scene_bounds(&self->scene, snapshot, &box)) {
        dg_vec3 half = {(box.max.x - box.min.x) / 2, (box.max.y - box.min.y) / 2, (box.max.z - box.min.z) / 2};
        camera.center = (dg_vec3){box.min.x + half.x, box.min.y + half.y, box.min.z + half.z};
        camera.radius = hypotf(hypotf(half.x, half.y), half.z);
    }
    return camera;
}

/* Diagnostics stay while their cause does, so they are printed only when there are more of them. */
static void print_diagnostics(renderer *self, const dg_snapshot *snapshot, uint32_t count)
{
    for (uint32_t i = 0; count > self->warnings && i < count; i++)
        complain("warning: %s", dg_snapshot_diagnostic(snapshot, i));
    self->warnings = count;
}

static bool draw(renderer *self, const dg_snapshot *snapshot)
{
    draw_report *report = &self->report;
    report->snapshot.size = sizeof report->snapshot;
    (void)dg_snapshot_get_info(snapshot, &report->snapshot);
    print_diagnostics(self, snapshot, report->snapshot.diagnostics);

    double start = now();
    uint32_t lights_before = self->scene.lights.count;
    report->uploads = drawn_scene_update(&self->scene, snapshot);
    if (lights_before <= MOST_LIGHTS && self->scene.lights.count > MOST_LIGHTS)
        complain("warning: only the first %d of %u lights shine", MOST_LIGHTS, self->scene.lights.count);
    double uploaded = now();
    report->camera = place_camera(self, snapshot);
    stage view = stage_set_up(&self->scene, snapshot, &report->camera, self->width, self->height);
    if (!painter_draw(&self->painter, &self->scene, &view, &report->draw_calls))
        return false;
    overlay_draw(&self->overlay, &self->request.overlay, self->height);
    glFinish(); /* so that the time is that of drawing, and not of queueing it */
    double drawn = now();
    if (self->request.screenshot != NULL && !save_screenshot(self->request.screenshot, self->width, self->height))
        return false;
    SDL_GL_SwapWindow(self->window);
    report->upload_seconds = uploaded - start;
    report->draw_seconds = drawn - uploaded;
    report->display_seconds = now() - drawn;
    GLenum error = glGetError();
    return error == GL_NO_ERROR || complain("OpenGL gave the error 0x%04x", error);
}

static int serve(void *argument)
{
    renderer *self = argument;
    SDL_GLContext context = SDL_GL_CreateContext(self->window);
    if (context == NULL) {
        complain("there is no OpenGL 3.3: %s", SDL_GetError());
        return SDL_SemPost(self->finished);
    }
    (void)SDL_GL_SetSwapInterval(self->waits_for_display); /* not every driver can */
    snprintf(self->name, sizeof self->name, "%s", (const char *)glGetString(GL_RENDERER));
    painter_open(&self->painter);
    self->is_ok = overlay_open(&self->overlay);
    SDL_SemPost(self->finished);
    while (SDL_SemWait(self->requested) == 0 && !self->is_closing) {
        const dg_snapshot *snapshot = dg_reader_acquire(self->reader);
        SDL_SemPost(self->acquired);
        self->is_ok = draw(self, snapshot);
        SDL_SemPost(self->finished);
    }
    drawn_scene_free(&self->scene);
    painter_close(&self->painter);
    SDL_GL_DeleteContext(context);
    return 0;
}

static bool start(renderer *self, int width, int height)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    self->window = SDL_CreateWindow("depsgraph viewer", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, width, height,
                                    SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    self->requested = SDL_CreateSemaphore(0);
    self->acquired = SDL_CreateSemaphore(0);
    self->finished = SDL_CreateSemaphore(0);
    if (self->window != NULL && self->requested != NULL && self->acquired != NULL && self->finished != NULL)
        self->thread = SDL_CreateThread(serve, "renderer", self);
    return self->thread != NULL;
}

renderer *renderer_open(dg_reader *reader, int width, int height, bool waits_for_display)
{
    renderer *self = resize(NULL, 1, sizeof *self);
    *self = (renderer){.reader = reader, .waits_for_display = waits_for_display};
    if (start(self, width, height))
        SDL_SemWait(self->finished);
    else
        complain("cannot open a window: %s", SDL_GetError());
    if (self->is_ok)
        return self;
    renderer_close(self);
    return NULL;
}

const char *renderer_name(const renderer *self)
{
    return self->name;
}

void renderer_begin(renderer *self, const draw_request *request)
{
    self->request = *request;
    SDL_GL_GetDrawableSize(self->window, &self->width, &self->height);
    SDL_SemPost(self->requested);
    SDL_SemWait(self->acquired);
}

bool renderer_finish(renderer *self, draw_report *report)
{
    SDL_SemWait(self->finished);
    *report = self->report;
    return self->is_ok;
}

void renderer_close(renderer *self)
{
    if (self == NULL)
        return;
    if (self->thread != NULL) {
        self->is_closing = true;
        SDL_SemPost(self->requested);
        SDL_WaitThread(self->thread, NULL);
    }
    SDL_DestroySemaphore(self->requested);
    SDL_DestroySemaphore(self->acquired);
    SDL_DestroySemaphore(self->finished);
    if (self->window != NULL)
        SDL_DestroyWindow(self->window);
    SDL_Quit();
    free(self);
}
