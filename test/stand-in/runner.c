/* Runs each test in a process of its own, as Criterion does. An argument picks the tests whose names hold it. */
#include "criterion/criterion.h"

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

static bool passes(const stand_in_test *test)
{
    int status;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(TIME_LIMIT_S);
        test->run();
        exit(EXIT_SUCCESS);
    }
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

int main(int argc, char **argv)
{
    int ran = 0, failed = 0;
    for (const stand_in_test *test = tests; test != NULL; test = test->next) {
        if (argc > 1 && strstr(test->name, argv[1]) == NULL)
            continue;
        ran++;
        if (!passes(test)) {
            fprintf(stderr, "\nFAIL %s\n", test->name);
            failed++;
        }
    }
    printf("%d tests, %d failed\n", ran, failed);
    return ran > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
