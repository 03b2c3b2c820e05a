#include "options.h"

#include "city.h"

#include <stdlib.h>
#include <string.h>

const char usage[] = "Usage: viewer [FILE] [OPTIONS]\n"
                     "Draws a scene file, a glTF model or a recording. With no file, plays a taxi game in a city.\n"
                     "\n"
                     "  --threaded         start with evaluation on its own thread\n"
                     "  --frames N         stop after N frames, each a step of 1/60 s\n"
                     "  --screenshot FILE  save the last frame as a binary PPM\n"
                     "  --compare          time the city inline and threaded, for N frames each (200)\n"
                     "  --log              print each frame's mode and uploads as a line of JSON\n"
                     "  --script FILE      apply a step of these edits in each frame after the first\n"
                     "  --animation N      the clip of a model to play, counted from 0\n"
                     "  --camera N         the file's camera to look through, counted from 1; 0 orbits (1)\n"
                     "  --cpu-skinning     have the library morph and skin a model, and not the shader\n"
                     "  --follow N         watch a pedestrian, counted from 1, and add its joints to the log\n"
                     "  --rate N           the frame rate that the city's budget aims for (60)\n"
                     "  --workers N        threads that share an evaluation (one a core; 1 with --compare)\n"
                     "  --width N, --height N, --no-overlay, --help\n"
                     "\n"
                     "T switches between inline and threaded. Drag to orbit, scroll to zoom. The arrows drive.\n"
                     "C goes through a file's cameras.\n"
                     "Space pauses, R rewinds a file, F frames it again, O hides the overlay, Escape quits.\n";

typedef struct option {
    const char *name;
    bool *flag;
    const char **text;
    uint32_t *number, least, most;
} option;

static bool take_value(const option *wanted, const char *value)
{
    if (value == NULL)
        return complain("%s needs a value", wanted->name);
    if (wanted->text != NULL) {
        *wanted->text = value;
        return true;
    }
    char *end;
    long long number = strtoll(value, &end, 10);
    if (end == value || *end != '\0' || number < wanted->least || number > wanted->most)
        return complain("%s takes a whole number from %u to %u, not '%s'", wanted->name, wanted->least, wanted->most,
                        value);
    *wanted->number = (uint32_t)number;
    return true;
}

static bool settle(options *self)
{
    if (self->file == NULL && (self->script != NULL || self->animation != 0))
        return complain("--script and --animation need a file");
    if (self->file != NULL && self->follow != 0)
        return complain("--follow is for the city, so it takes no file");
    if (self->compare && (self->file != NULL || self->threaded || self->screenshot != NULL))
        return complain("--compare plays the city in both modes, so it takes no file, --threaded or --screenshot");
    if (self->frames == 0 && self->screenshot != NULL)
        self->frames = 1;
    if (self->frames == 0 && self->compare)
        self->frames = 200;
    if (self->workers == 0 && self->compare)
        self->workers = 1;
    return true;
}

bool options_parse(options *self, char **arguments)
{
    *self = (options){.width = 960, .height = 540, .rate = 60, .camera = 1};
    const option known[] = {{"--threaded", .flag = &self->threaded},
                            {"--compare", .flag = &self->compare},
                            {"--log", .flag = &self->log},
                            {"--no-overlay", .flag = &self->no_overlay},
                            {"--cpu-skinning", .flag = &self->cpu_skinning},
                            {"--help", .flag = &self->help},
                            {"--script", .text = &self->script},
                            {"--screenshot", .text = &self->screenshot},
                            {"--frames", .number = &self->frames, 1, 10000000},
                            {"--animation", .number = &self->animation, 0, 1000000},
                            {"--camera", .number = &self->camera, 0, 1000000},
                            {"--follow", .number = &self->follow, 1, PEDESTRIANS},
                            {"--rate", .number = &self->rate, 1, 100000},
                            {"--workers", .number = &self->workers, 1, 64},
                            {"--width", .number = &self->width, 16, 8192},
                            {"--height", .number = &self->height, 16, 8192}};
    for (; *arguments != NULL; arguments++) {
        const option *found = NULL;
        for (size_t i = 0; i < LENGTH(known); i++)
            if (strcmp(*arguments, known[i].name) == 0)
                found = &known[i];
        if (found == NULL && (**arguments == '-' || self->file != NULL))
            return complain("unexpected '%s'; see --help", *arguments);
        if (found == NULL)
            self->file = *arguments;
        else if (found->flag != NULL)
            *found->flag = true;
        else if (!take_value(found, *++arguments))
            return false;
    }
    return settle(self);
}
