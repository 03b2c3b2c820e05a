/* A viewer for scene files and models, and a small game. doc/viewer.md says in which order to read its files. */
#include "app.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

static bool press_key(app *self, SDL_Keycode key)
{
    bool has_file = self->given.file != NULL;
    if (key == SDLK_t)
        return app_set_threaded(self, self->evaluator == NULL);
    if (key == SDLK_r && has_file && !self->file.is_recording)
        return app_succeeded(self, dg_scene_set_frame(self->scene, self->file.first_frame));
    if (key == SDLK_f) {
        self->request.camera.zoom = 1;
        self->request.camera.exposure = 0;
        self->request.camera.radius = has_file ? 0 : self->request.camera.radius;
    }
    self->request.camera.scene_camera += key == SDLK_c;
    self->is_paused ^= key == SDLK_SPACE;
    self->given.no_overlay ^= key == SDLK_o;
    return true;
}

static void move_camera(orbit *camera, const SDL_Event *event)
{
    if (event->type == SDL_MOUSEMOTION && (event->motion.state & SDL_BUTTON_LMASK)) {
        camera->scene_camera = 0;
        camera->yaw -= 0.008F * (float)event->motion.xrel;
        camera->pitch = fmaxf(-1.5F, fminf(camera->pitch + 0.008F * (float)event->motion.yrel, 1.5F));
    }
    if (event->type == SDL_MOUSEWHEEL)
        camera->zoom = fmaxf(0.01F, fminf(camera->zoom * powf(0.9F, (float)event->wheel.y), 20));
}

static bool read_input(app *self, bool *is_done)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Keycode key = event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.sym : SDLK_UNKNOWN;
        *is_done |= event.type == SDL_QUIT || key == SDLK_ESCAPE;
        move_camera(&self->request.camera, &event);
        if (!press_key(self, key))
            return false;
    }
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    self->game.throttle = (float)(held[SDL_SCANCODE_UP] - held[SDL_SCANCODE_DOWN]);
    self->game.steering = (float)(held[SDL_SCANCODE_LEFT] - held[SDL_SCANCODE_RIGHT]);
    return true;
}

static bool play(app *self)
{
    const double longest_step = 0.1;
    double last = now();
    for (bool is_done = false; !is_done;) {
        double start = now(), step = self->given.frames != 0 ? FIXED_STEP : fmin(start - last, longest_step);
        last = start;
        is_done = self->frames + 1 == self->given.frames;
        if (!read_input(self, &is_done))
            return false;
        self->request.screenshot = is_done ? self->given.screenshot : NULL;
        if (!app_frame(self, step))
            return false;
    }
    return true;
}

int main(int count, char **arguments)
{
    static app self;
    if (count < 1 || !options_parse(&self.given, arguments + 1))
        return EXIT_USAGE;
    if (self.given.help)
        return fputs(usage, stdout) < 0;
    /* A graphics card takes no cores from evaluation. Mesa's software driver would, so it is kept to its one thread. */
    if (self.given.compare)
        setenv("LP_NUM_THREADS", "0", false);
    bool ok = app_open(&self) && (self.given.compare ? app_compare(&self) : play(&self));
    app_close(&self);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
