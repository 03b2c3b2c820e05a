#include "support.h"

#include <locale.h>
#include <stdlib.h>

/* A's x is driven, with `v` as 4, at frame 10. */
static stage open_driver(void)
{
    return open_stage("`frame`: 10, `objects`: [{`name`: `A`, `properties`: {`v`: 4}}], `drivers`: [{`path`: "
                      "`objects['A'].location[0]`, `variables`: [{`name`: `v`, `path`: `objects['A']['v']`}]}]",
                      NULL);
}

static dg_status drive(stage *s, const char *expression)
{
    return dg_item_drive(s->scene, SCENE, "objects['A'].location[0]", expression, NULL);
}

static float value_of(stage *s, const char *expression)
{
    dg_status status = drive(s, expression);
    cr_assert_eq(status, DG_OK, "%s: %s", expression, dg_scene_error(s->scene));
    step(s);
    return place_of(s, object_named(s, "A")).x;
}

Test(expressions, follow_python)
{
    /* clang-format off */
    static const struct { const char *text; float value; } cases[] = {
        {"1 + 2 * 3 - 4 / 8", 6.5F}, {"8 / 4 / 2", 1}, {"1 - 2 - 3", -4}, {"-(1 + v) * -+-2", -10}, {"\tframe*v ", 40},
        {"1 < v <= 4", 1}, {"3 > 2 > 2", 0}, {"5 < v < 1 / 0", 0}, {"(v == 4) + (v != 4) + (v >= 5)", 1},
        {"0 or v or 1 / 0", 4}, {"2 and 3", 3}, {"0 and 1 / 0", 0}, {"1 or 0 and 0", 1}, {"not v == 3", 1},
        {"not not v", 1}, {"1 if v else 1 / 0", 1}, {"1 / 0 if 0 else 2 if False else 3", 3},
        {"1 + (2 if 0 else 3) * 2", 7}, {"max(1 if 0 else 7, 2 if 1 else 9)", 7}, {"(1 if 1 else 2) if 0 else 5", 5},
        {"True + True", 2}, {"min(3, v, 2,) + max(1, v)", 6}, {"abs(-2) + fabs(-1)", 3},
        {"floor(-1.5) + ceil(1.2) * 10", 18}, {"trunc(-1.7) + int(2.7)", 1}, {"round(2.5) - round(-0.5)", 4},
        {"sin(pi / 6) + cos(0) + tan(pi / 4)", 2.5F}, {"degrees(asin(1) + acos(0) + atan(1))", 225},
        {"atan2(1, -1) / radians(45)", 3}, {"log(exp(2)) + log(8, 2)", 5}, {"sqrt(v) + pow(2, -1)", 2.5F},
        {"fmod(-7, 3)", -1}, {"lerp(2, 6, 0.25)", 3}, {"clamp(v) + clamp(v, 5, 9)", 6},
        {"smoothstep(0, 4, 1)", 0.15625F}, {"1. + .5 + 2e-1 + 1E+1 + 1_0", 21.7F},
        {"-7 % 3", 2}, {"7 % -3", -2}, {"5.5 % 2 * 2", 3}, {"-7 // 2", -4}, {"1 // 0.1", 9}, {"2 * 7 // v % 2", 1},
        {"-v ** 2", -16}, {"2 ** -1", 0.5F}, {"2 ** 3 ** 2", 512}, {"2 * 3 ** 2", 18}, {"rint(2.5) + rint(3.5)", 6},
        {"0.000000000000000000000000000005e30", 5}, {"123456789012345678901234567890 / 1e29", 1.2345679F},
    };
    /* clang-format on */
    stage s = open_driver();
    for (size_t i = 0; i < LENGTH(cases); i++) {
        float value = value_of(&s, cases[i].text);
        cr_assert_float_eq(value, cases[i].value, 1e-5, "%s gives %g", cases[i].text, value);
        cr_assert_null(diagnostic_with(&s, ""), "%s", cases[i].text);
    }
    close_stage(&s);
}

Test(expressions, that_fail_give_zero_and_a_diagnostic_until_mended)
{
    static const char *const cases[][2] = {
        {"7 + 1 / (v - 4)", "divides by zero"},
        {"7 + (sqrt(-v) > 0)", "domain"},
        {"1 % 0", "divides by zero"},
        {"1 // 0", "divides by zero"},
        {"(-8) ** 0.5", "domain"},
        {"log(0)", "domain"},
        {"asin(v)", "domain"},
        {"pow(0, -1)", "domain"},
        {"fmod(1, 0)", "domain"},
        {"exp(1000)", "overflows"},
        {"1e39", "overflows a float"},
        {"7 + w", "no variable 'w' (column 5"},
        {" ", "is empty"},
    };
    stage s = open_driver();
    for (size_t i = 0; i < LENGTH(cases); i++) {
        cr_assert_eq(value_of(&s, cases[i][0]), 0);
        cr_assert_not_null(diagnostic_with(&s, cases[i][1]), "%s", cases[i][0]);
        cr_assert_not_null(diagnostic_with(&s, "drivers[\"objects['A'].location[0]\"]"));
        cr_assert_eq(value_of(&s, "v"), 4);
        cr_assert_null(diagnostic_with(&s, ""));
    }
    close_stage(&s);
}

Test(expressions, that_are_malformed_are_refused_with_their_column)
{
    static const struct {
        const char *text;
        dg_status status;
        const char *words;
    } cases[] = {
        {"1 +", DG_ESYNTAX, "column 4: expected a value, but the expression ends"},
        {"(1 + 2", DG_ESYNTAX, "column 7: expected ')'"},
        {"1 + 2)", DG_ESYNTAX, "column 6: expected an operator, not ')'"},
        {"1,5", DG_ESYNTAX, "column 2"},
        {"é + * 2", DG_ESYNTAX, "column 5"},
        {"1 if v", DG_ESYNTAX, "column 7: expected 'else'"},
        {"1 + not v", DG_ESYNTAX, "column 5"},
        {"v = 1", DG_ESYNTAX, "column 3"},
        {"2 * 0x10", DG_ESYNTAX, "column 5: '0x10'"},
        {"1e999", DG_ESYNTAX, "column 1"},
        {"1 + pow(2)", DG_ESYNTAX, "column 5: pow takes at least 2"},
        {"sin(1, 2)", DG_ESYNTAX, "sin takes at most 1"},
        {"v ** * 2", DG_ESYNTAX, "column 6: expected a value"},
        {"1 + noise(v)", DG_EUNSUPPORTED, "column 5: the function 'noise'"},
    };
    stage s = open_driver();
    cr_assert_eq(value_of(&s, "v"), 4);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        REFUSED(s.scene, cases[i].status, cases[i].words, drive(&s, cases[i].text));
        expect_words(dg_scene_error(s.scene), "drivers[\"objects['A'].location[0]\"].expression", __FILE__, __LINE__);
        step(&s);
        cr_assert_eq(s.stats.evaluated, 0);
    }
    close_stage(&s);
}

/* `before` so many times, then 1, then `after` as often. The caller frees it. */
static char *repeated(const char *before, size_t count, const char *after)
{
    size_t front = strlen(before), back = strlen(after);
    char *text = calloc(count * (front + back) + 2, 1);
    cr_assert_not_null(text);
    for (size_t i = 0; i < count * front; i++)
        text[i] = before[i % front];
    text[count * front] = '1';
    for (size_t i = 0; i < count * back; i++)
        text[count * front + 1 + i] = after[i % back];
    return text;
}

Test(expressions, may_be_long_but_not_deep)
{
    static const struct {
        const char *before, *after;
        size_t count;
        float value; /* 0: refused */
    } cases[] = {{"(", ")", 64, 1},
                 {"(", ")", 65, 0},
                 {"abs(", ")", 5000, 0},
                 {"not ", "", 5000, 0},
                 {"--", "", 5000, 1},
                 {"1+", "", 5000, 5001},
                 {"1+", "", 40000, 0},
                 {"2 if 0 else ", "", 2000, 1},
                 {"1+1*max(1,1,1,", ")", 60, 0},
                 {"1+1*max(1,1,", ")", 63, 64}};
    stage s = open_driver();
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char *text = repeated(cases[i].before, cases[i].count, cases[i].after);
        if (cases[i].value == 0)
            GIVES(DG_ELIMIT, drive(&s, text));
        else
            cr_assert_eq(value_of(&s, text), cases[i].value);
        free(text);
    }
    close_stage(&s);
}

Test(expressions, of_random_tokens_are_refused_or_run)
{
    static const char tokens[][7] = {"v     ", "0     ", "2     ", "v     ", "(     ", ")     ", "-     ", "/     ",
                                     "<     ", "if    ", "else  ", "and   ", "or    ", "not   ", "max(  ", ",     "};
    stage s = open_driver();
    uint64_t seed = 1;
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        char text[8 * sizeof *tokens];
        for (size_t i = 0, count = 1 + random_below(&seed, 7); i < count; i++)
            memcpy(text + i * (sizeof *tokens - 1), tokens[random_below(&seed, LENGTH(tokens))], sizeof *tokens);
        if (drive(&s, text) == DG_OK) {
            float value = value_of(&s, text);
            cr_assert(value > -100 && value < 100);
            accepted++;
        }
    }
    cr_assert_gt(accepted, 500);
    close_stage(&s);
}

/* It uses a locale with a decimal comma where the system has one. */
Test(expressions, ignore_the_locale)
{
    static const char *const names[] = {"de_DE.UTF-8", "fr_FR.UTF-8", "ru_RU.UTF-8", ""};
    for (size_t i = 0; i < LENGTH(names) && setlocale(LC_ALL, names[i]) == NULL;)
        i++;
    stage s = open_driver();
    edit(&s, "{`set`: `objects['A']['v']`, `to`: 0.25}");
    cr_assert_eq(value_of(&s, "max(1,5) + 1.5 + v"), 6.75F);
    close_stage(&s);
    cr_assert_not_null(setlocale(LC_ALL, "C"));
}
