/*
 * Runs each test in a process of its own, as Criterion does. `--filter GLOB` picks tests by name.
 * The variable DG_TEST_JOBS says how many run at once.
 */
#include "stand-in/criterion/criterion.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_S = 600 };

static stand_in_test *tests;

void stand_in_add(stand_in_test *test)
{
    test->next = tests;
    tests = test;
}

void stand_in_fail(const char *file, int line, const char *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, check);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

static bool start(stand_in_test *test)
{
    fflush(NULL);
    test->process = fork();
    if (test->process == 0) {
        alarm(TIME_LIMIT_S);
        test->run();
        exit(EXIT_SUCCESS);
    }
    if (test->process < 0)
        perror(test->name);
    return test->process > 0;
}

static bool next_to_end_passes(void)
{
    int status;
    pid_t child = wait(&status);
    if (child > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return true;
    for (const stand_in_test *test = tests; test != NULL; test = test->next)
        if (test->process == child)
            fprintf(stderr, "\nFAIL %s\n", test->name);
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 1 && (argc != 3 || strcmp(argv[1], "--filter") != 0)) {
        fprintf(stderr, "usage: %s [--filter GLOB]\n", argv[0]);
        return EXIT_FAILURE;
    }
    const char *asked = getenv("DG_TEST_JOBS");
    long jobs = asked != NULL ? strtol(asked, NULL, 10) : 1;
    int picked = 0, running = 0, passed = 0;
    for (stand_in_test *test = tests; test != NULL; test = test->next) {
        if (argc == 3 && fnmatch(argv[2], test->name, 0) != 0)
            continue;
        picked++;
        if (start(test) && ++running >= jobs) {
            passed += next_to_end_passes();
            running--;
        }
    }
    for (; running > 0; running--)
        passed += next_to_end_passes();
    printf("%d passed, %d failed\n", passed, picked - passed);
    return picked > 0 && passed == picked ? EXIT_SUCCESS : EXIT_FAILURE;
}
