#include "options.h"

#include "base/common.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

enum { MAX_WORKERS = 64 };

typedef struct option {
    uint32_t bit;
    const char *name;
    const char *value; /* as the help shows it; empty if it takes none */
    const char *help;
} option;

static const option known[] = {
    {OPTION_SCRIPT, "--script", "STEPS", "play the steps of this script, one a frame"},
    {OPTION_FRAMES, "--frames", "N", "play N frames"},
    {OPTION_TIMES, "--times", "T0,T1,...", "play these times, in seconds"},
    {OPTION_ANIMATION, "--animation", "INDEX", "play this animation of a glTF model, counted from 0"},
    {OPTION_SCENE, "--scene", "INDEX", "load this scene of a glTF model, counted from 0"},
    {OPTION_SCENE_NAME, "--scene-name", "NAME", "the same by its name"},
    {OPTION_Z_UP, "--z-up", "", "turn a glTF model from Y-up to Z-up"},
    {OPTION_DEFER_SKINNING, "--defer-skinning", "", "leave a glTF model's skins and morphs to the renderer"},
    {OPTION_COPIES, "--copies", "N", "load a glTF model N times, sharing its meshes and clips"},
    {OPTION_ANY_FOLDER, "--any-folder", "", "let a glTF model read buffers outside its own folder"},
    {OPTION_NO_BAKE, "--no-bake", "", "have Blender bake nothing of a .blend file that the library lacks"},
    {OPTION_MEMORY, "--memory", "MIB", "let the scene take this much (default 1024, and 100 times its files)"},
    {OPTION_DUMP, "--dump", "", "print each frame's results as a line of JSON"},
    {OPTION_ATTRIBUTES, "--attributes", "", "with --dump: also edges, normals, tangents and attributes"},
    {OPTION_RECORD, "--record", "OUT", "write the scene and every frame's edits to this recording"},
    {OPTION_NO_IDS, "--no-ids", "", "leave the objects' ids out"},
    {OPTION_PASSES, "--passes", "N", "play it N times, to measure the noise (default 5)"},
    {OPTION_COMPARE, "--compare", "OLD.json", "compare with what --json printed earlier"},
    {OPTION_JSON, "--json", "", "print the result as JSON"},
    {OPTION_READER, "--reader", "", "changes nothing: a snapshot of every frame is acquired anyway"},
    {OPTION_SAME_OBJECTS, "--same-objects", "", "edit only the city's first 1,000 objects, whatever its size"},
    {OPTION_UNTIL, "--until", "N", "stop after the Nth frame played, counted from 1"},
    {OPTION_AFFECTS, "--affects", "", "list what an edit of PATH would reach instead"},
    {OPTION_TRACE, "--trace", "OUT.json", "also write a trace for Perfetto"},
    {OPTION_HTML, "--html", "OUT.html", "also write a page with a chart of frame times"},
    {OPTION_DEPTH, "--depth", "N", "draw only what is within N links of PATH"},
    {OPTION_PROFILE, "--profile", "", "play once more under the profiler, and print its report"},
    {OPTION_THREADED, "--threaded", "", "evaluate on a thread of its own"},
    {OPTION_WORKERS, "--workers", "W", "share large frames among W threads, up to 64 (default, or 0: one a core)"},
    {OPTION_PORTABLE, "--portable", "", "use no optional vector instructions"},
};

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("depsgraph: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

bool parse_count(const char *what, const char *text, uint32_t min, uint32_t max, uint32_t *count)
{
    bool digits = text[0] != '\0' && text[strspn(text, "0123456789")] == '\0';
    unsigned long long number = strtoull(text, NULL, 10);
    if (!digits || number < min || number > max) {
        complain("%s must be a whole number from %u to %u, not '%s'", what, min, max, text);
        return false;
    }
    *count = (uint32_t)number;
    return true;
}

static bool parse_times(options *given, const char *text)
{
    size_t count = 1;
    for (const char *c = text; *c != '\0'; c++)
        count += *c == ',';
    given->times = calloc(count, sizeof *given->times);
    if (given->times == NULL) {
        complain("%s", dg_status_string(DG_ENOMEM));
        return false;
    }
    for (; given->time_count < count; given->time_count++) {
        char *end;
        size_t length = strcspn(text, ",");
        double time = strtod(text, &end);
        if (end == text || end + strspn(end, " ") != text + length || !isfinite(time)) {
            complain("--times takes seconds with commas between them, and '%.*s' is not a number", (int)length, text);
            return false;
        }
        given->times[given->time_count] = time;
        text += length + 1;
    }
    return true;
}

static bool store_value(options *given, const option *found, const char *value)
{
    switch (found->bit) {
    case OPTION_FRAMES:
        return parse_count(found->name, value, 1, INT32_MAX, &given->frames);
    case OPTION_ANIMATION:
        return parse_count(found->name, value, 0, INT32_MAX, &given->animation);
    case OPTION_SCENE:
        return parse_count(found->name, value, 0, INT32_MAX, &given->scene);
    case OPTION_SCENE_NAME:
        given->scene_name = value;
        return true;
    case OPTION_COPIES:
        return parse_count(found->name, value, 1, INT32_MAX, &given->copies);
    case OPTION_WORKERS:
        return parse_count(found->name, value, 0, MAX_WORKERS, &given->workers);
    case OPTION_MEMORY:
        return parse_count(found->name, value, 1, INT32_MAX, &given->memory);
    case OPTION_PASSES:
        return parse_count(found->name, value, 1, MAX_PASSES, &given->passes);
    case OPTION_RECORD:
        given->record = value;
        return true;
    case OPTION_COMPARE:
        given->compare = value;
        return true;
    case OPTION_UNTIL:
        return parse_count(found->name, value, 1, INT32_MAX, &given->until);
    case OPTION_DEPTH:
        return parse_count(found->name, value, 1, INT32_MAX, &given->depth);
    case OPTION_TRACE:
        given->trace = value;
        return true;
    case OPTION_HTML:
        given->html = value;
        return true;
    case OPTION_TIMES:
        return parse_times(given, value);
    default:
        given->script = value;
        return true;
    }
}

static const option *find_option(const command *chosen, const char *word, size_t length)
{
    for (uint32_t i = 0; i < DG__LENGTH(known); i++)
        if ((chosen->accepted & known[i].bit) && strncmp(known[i].name, word, length) == 0 &&
            known[i].name[length] == '\0')
            return &known[i];
    return NULL;
}

/* Reads the option in `word`, whose value may be in `next`. Gives how many words it took, or 0 after a complaint. */
static int parse_option(options *given, const command *chosen, const char *word, const char *next)
{
    size_t length = strcspn(word, "=");
    const char *joined = word[length] == '=' ? word + length + 1 : NULL;
    const option *found = find_option(chosen, word, length);
    if (found == NULL) {
        complain("%s has no option '%.*s'", chosen->name, (int)length, word);
        return 0;
    }
    bool repeated = (given->present & found->bit) != 0;
    given->present |= found->bit;
    if (found->value[0] == '\0') {
        if (joined != NULL)
            complain("%s takes no value", found->name);
        return joined == NULL;
    }
    if (repeated) {
        complain("%s is given twice", found->name);
        return 0;
    }
    if (joined != NULL)
        return store_value(given, found, joined);
    if (next == NULL || strncmp(next, "--", 2) == 0) {
        complain("%s needs a value: %s %s", found->name, found->name, found->value);
        return 0;
    }
    return store_value(given, found, next) ? 2 : 0;
}

bool options_parse(options *given, const command *chosen, int count, char **words)
{
    *given = (options){0};
    bool only_arguments = false;
    for (int i = 0, taken; i < count; i += taken) {
        const char *word = words[i];
        taken = 1;
        if (only_arguments || word[0] != '-') {
            if (given->argument_count == DG__MIN(chosen->max_arguments, (uint32_t)MAX_ARGUMENTS)) {
                complain("%s takes %s, so '%s' is one argument too many", chosen->name, chosen->arguments, word);
                return false;
            }
            given->arguments[given->argument_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            only_arguments = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            given->help = true;
            return true;
        } else {
            taken = parse_option(given, chosen, word, i + 1 < count ? words[i + 1] : NULL);
            if (taken == 0)
                return false;
        }
    }
    if (given->argument_count < chosen->min_arguments) {
        complain("%s needs %s", chosen->name, chosen->arguments);
        return false;
    }
    given->dump = (given->present & OPTION_DUMP) != 0;
    given->json = (given->present & OPTION_JSON) != 0;
    given->threaded = (given->present & OPTION_THREADED) != 0;
    given->portable = (given->present & OPTION_PORTABLE) != 0;
    given->same_objects = (given->present & OPTION_SAME_OBJECTS) != 0;
    return true;
}

void options_free(options *given)
{
    free(given->times);
    given->times = NULL;
}

void options_print_help(const command *chosen)
{
    printf("Usage: depsgraph %s %s [OPTION...]\n%s\n\nOptions:\n", chosen->name, chosen->arguments, chosen->summary);
    for (uint32_t i = 0; i < DG__LENGTH(known); i++)
        if (chosen->accepted & known[i].bit)
            printf("  %s %-*s %s\n", known[i].name, 18 - (int)strlen(known[i].name), known[i].value, known[i].help);
}

dg_scene_options options_for_scene(const options *given)
{
    return (dg_scene_options){
        .size = sizeof(dg_scene_options), .workers = given->workers, .flags = given->portable ? DG_SCENE_PORTABLE : 0};
}
