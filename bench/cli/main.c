#include "player.h"

#include "base/common.h"

#include <errno.h>
#include <stdlib.h>

static const command commands[] = {
    {"run", "FILE", "Play a scene file, a glTF model or a recording, and print a summary or its results.", 1, 1,
     PLAYER_OPTIONS | OPTION_DUMP | OPTION_ATTRIBUTES | OPTION_RECORD, run_command},
    {"convert", "IN OUT.json", "Save any file that run reads as a scene file: as loaded, or after what is played.", 2,
     2,
     OPTION_SCRIPT | OPTION_FRAMES | OPTION_TIMES | OPTION_ANIMATION | OPTION_ANY_FOLDER | OPTION_MEMORY |
         OPTION_NO_IDS | OPTION_NO_BAKE | MODEL_OPTIONS,
     convert_command},
    {"timedemo", "RECORDING", "Replay a recording as fast as possible, check every frame, and print its speed.", 1, 1,
     OPTION_PASSES | OPTION_MEMORY | OPTION_COMPARE | OPTION_JSON | OPTION_THREADED | OPTION_WORKERS | OPTION_PORTABLE,
     timedemo_command},
    {"explain", "FILE PATH", "Say why something ran in the last frame, or why it did not.", 2, 2,
     PLAYER_OPTIONS | OPTION_UNTIL | OPTION_AFFECTS, explain_command},
    {"profile", "FILE", "Play a file, and say where the time went.", 1, 1,
     PLAYER_OPTIONS | OPTION_UNTIL | OPTION_JSON | OPTION_TRACE | OPTION_HTML, profile_command},
    {"graph", "FILE [PATH]", "Print the graph as Graphviz DOT: all of it, or what is around PATH.", 1, 2,
     PLAYER_OPTIONS | OPTION_UNTIL | OPTION_DEPTH, graph_command},
    {"demo", "", "Play a built-in city of 100,000 objects, inline and then threaded.", 0, 0,
     OPTION_FRAMES | OPTION_PROFILE | OPTION_WORKERS | OPTION_PORTABLE, demo_command},
    {"bench", "[WORKLOAD [FILE] [N]]", "Time one workload with N objects, or print a table of all.", 0, 3,
     OPTION_JSON | OPTION_READER | OPTION_SAME_OBJECTS | OPTION_THREADED | OPTION_WORKERS | OPTION_PORTABLE,
     bench_command},
};

static void print_help(FILE *stream)
{
    fputs("Usage: depsgraph COMMAND [ARGUMENT...] [OPTION...]\n"
          "       depsgraph --help | --version\n\nCommands:\n",
          stream);
    for (uint32_t i = 0; i < DG__LENGTH(commands); i++)
        fprintf(stream, "  %s %s\n      %s\n", commands[i].name, commands[i].arguments, commands[i].summary);
    fputs("\n'depsgraph COMMAND --help' lists a command's options.\n", stream);
}

static int start(const command *chosen, int count, char **words)
{
    options given;
    int status = EXIT_SUCCESS;
    if (!options_parse(&given, chosen, count, words)) {
        fprintf(stderr, "Try 'depsgraph %s --help'.\n", chosen->name);
        status = EXIT_USAGE;
    } else if (given.help) {
        options_print_help(chosen);
    } else {
        status = chosen->run(&given);
    }
    options_free(&given);
    return status;
}

static int dispatch(int count, char **words)
{
    if (count < 1) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("depsgraph %s\n", dg_version());
        return EXIT_SUCCESS;
    }
    for (uint32_t i = 0; i < DG__LENGTH(commands); i++)
        if (strcmp(words[0], commands[i].name) == 0)
            return start(&commands[i], count - 1, words + 1);
    complain("there is no command '%s'", words[0]);
    fputs("Try 'depsgraph --help'.\n", stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    int status = dispatch(argc - 1, argv + 1);
    errno = 0;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output%s%s", errno != 0 ? ": " : "", errno != 0 ? strerror(errno) : "");
        return EXIT_FAILURE;
    }
    return status;
}
