/* The command line of the depsgraph program, and what its commands share. */
#ifndef DG_BENCH_OPTIONS_H
#define DG_BENCH_OPTIONS_H

#include <depsgraph/scene.h>

#include <stdio.h>

enum { EXIT_USAGE = 2, MAX_ARGUMENTS = 3, MAX_PASSES = 1000 };

enum {
    OPTION_SCRIPT = 1 << 0,
    OPTION_FRAMES = 1 << 1,
    OPTION_TIMES = 1 << 2,
    OPTION_ANIMATION = 1 << 3,
    OPTION_DUMP = 1 << 4,
    OPTION_JSON = 1 << 5,
    OPTION_READER = 1 << 6,
    OPTION_THREADED = 1 << 7,
    OPTION_WORKERS = 1 << 8,
    OPTION_PORTABLE = 1 << 9,
    OPTION_SAME_OBJECTS = 1 << 10,
    OPTION_ANY_FOLDER = 1 << 11,
    OPTION_NO_IDS = 1 << 12,
    OPTION_RECORD = 1 << 13,
    OPTION_PASSES = 1 << 14,
    OPTION_COMPARE = 1 << 15,
    OPTION_MEMORY = 1 << 22,
    OPTION_SCENE = 1 << 23,
    OPTION_SCENE_NAME = 1 << 24,
    OPTION_DEFER_SKINNING = 1 << 25,
    OPTION_Z_UP = 1 << 26,
    OPTION_COPIES = 1 << 27,
    OPTION_ATTRIBUTES = 1 << 28,
    OPTION_NO_BAKE = 1 << 29,
    /* Those that say how a glTF model is loaded. */
    MODEL_OPTIONS = OPTION_SCENE | OPTION_SCENE_NAME | OPTION_DEFER_SKINNING | OPTION_Z_UP | OPTION_COPIES
};

/* Those of the commands that inspect. */
enum {
    OPTION_AFFECTS = 1 << 16,
    OPTION_TRACE = 1 << 17,
    OPTION_HTML = 1 << 18,
    OPTION_DEPTH = 1 << 19,
    OPTION_UNTIL = 1 << 20,
    OPTION_PROFILE = 1 << 21
};

/* What was not given is zero. */
typedef struct options {
    const char *arguments[MAX_ARGUMENTS]; /* the positional ones, after the command's name */
    uint32_t argument_count;
    uint32_t present; /* the OPTION_ bits of those given */
    bool help, dump, json, threaded, portable, same_objects;
    uint32_t workers, frames, animation, scene, copies;
    const char *scene_name;
    uint32_t memory; /* in MiB */
    const char *script;
    double *times; /* in seconds */
    uint32_t time_count;
    const char *record, *compare;
    uint32_t passes;
    uint32_t depth, until;
    const char *trace, *html;
} options;

typedef struct command {
    const char *name;
    const char *arguments; /* as the help shows them */
    const char *summary;
    uint32_t min_arguments, max_arguments;
    uint32_t accepted;                /* OPTION_ bits */
    int (*run)(const options *given); /* gives the exit status */
} command;

int convert_command(const options *given);
int explain_command(const options *given);
int profile_command(const options *given);
int graph_command(const options *given);
int run_command(const options *given);
int timedemo_command(const options *given);
int bench_command(const options *given);
int demo_command(const options *given);

/* Reads the words that follow a command's name. Complains and gives false if they are wrong. Free it either way. */
bool options_parse(options *given, const command *chosen, int count, char **words);
void options_free(options *given);

void options_print_help(const command *chosen);

/* --workers and --portable, for dg_scene_create. */
dg_scene_options options_for_scene(const options *given);

/* Reads a whole number from `min` to `max`. Otherwise complains about `what` and gives false. */
bool parse_count(const char *what, const char *text, uint32_t min, uint32_t max, uint32_t *count);

/* A dg_text_function for a FILE. */
dg_status print_text(void *stream, const char *text, size_t length);

/* Prints one line to stderr, after the program's name. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
