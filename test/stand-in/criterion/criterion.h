/* Just enough of Criterion to run the tests under ThreadSanitizer, where its own runner dies, and in cross builds. */
#ifndef DG_TEST_STAND_IN_CRITERION_H
#define DG_TEST_STAND_IN_CRITERION_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct stand_in_test {
    const char *name;
    void (*run)(void);
    double timeout;
    int process;
    struct stand_in_test *next;
} stand_in_test;

void stand_in_add(stand_in_test *test);
_Noreturn void stand_in_fail(const char *file, int line, const char *check, const char *format, ...);

#define STAND_IN_TEST(suite, title, ...)                                                                               \
    static void suite##_##title##_run(void);                                                                           \
    __attribute__((constructor)) static void suite##_##title##_add(void)                                               \
    {                                                                                                                  \
        static stand_in_test test = {.name = #suite "/" #title, .run = suite##_##title##_run, __VA_ARGS__};            \
        stand_in_add(&test);                                                                                           \
    }                                                                                                                  \
    static void suite##_##title##_run(void)
#define Test(...) STAND_IN_TEST(__VA_ARGS__, .next = NULL)

/* Each check gains a last empty argument, so that its message may be left out. */
#define STAND_IN_CHECK(holds, ...) ((holds) ? (void)0 : stand_in_fail(__FILE__, __LINE__, #holds, "" __VA_ARGS__))
#define STAND_IN_NOT(a, ...) STAND_IN_CHECK(!(a), __VA_ARGS__)
#define STAND_IN_COMPARE(operator, a, b, ...) STAND_IN_CHECK((a) operator(b), __VA_ARGS__)
#define STAND_IN_TEXT(a, b, ...) STAND_IN_CHECK(strcmp(a, b) == 0, __VA_ARGS__)
#define STAND_IN_NEAR(a, b, margin, ...)                                                                               \
    STAND_IN_CHECK(__builtin_fabs((double)(a) - (double)(b)) <= (margin), __VA_ARGS__)

#define cr_assert(...) STAND_IN_CHECK(__VA_ARGS__, "")
#define cr_assert_not(...) STAND_IN_NOT(__VA_ARGS__, "")
#define cr_assert_eq(...) STAND_IN_COMPARE(==, __VA_ARGS__, "")
#define cr_assert_neq(...) STAND_IN_COMPARE(!=, __VA_ARGS__, "")
#define cr_assert_lt(...) STAND_IN_COMPARE(<, __VA_ARGS__, "")
#define cr_assert_leq(...) STAND_IN_COMPARE(<=, __VA_ARGS__, "")
#define cr_assert_gt(...) STAND_IN_COMPARE(>, __VA_ARGS__, "")
#define cr_assert_geq(...) STAND_IN_COMPARE(>=, __VA_ARGS__, "")
#define cr_assert_null(...) STAND_IN_COMPARE(==, NULL, __VA_ARGS__, "")
#define cr_assert_not_null(...) STAND_IN_COMPARE(!=, NULL, __VA_ARGS__, "")
#define cr_assert_str_eq(...) STAND_IN_TEXT(__VA_ARGS__, "")
#define cr_assert_float_eq(...) STAND_IN_NEAR(__VA_ARGS__, "")

#endif
