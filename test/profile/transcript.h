/* Collects what a writer gives. */
#ifndef DG_TEST_PROFILE_TRANSCRIPT_H
#define DG_TEST_PROFILE_TRANSCRIPT_H

#include "support.h"

typedef struct transcript {
    char text[1 << 16];
} transcript;

static inline dg_status take_down(void *user, const char *text, size_t length)
{
    transcript *t = user;
    size_t used = strlen(t->text);
    cr_assert_lt(used + length, sizeof t->text);
    memcpy(t->text + used, text, length);
    t->text[used + length] = '\0';
    return DG_OK;
}

static inline transcript *blank(transcript *t)
{
    t->text[0] = '\0';
    return t;
}

static inline uint32_t occurrences(const char *text, const char *words)
{
    uint32_t count = 0;
    for (; (text = strstr(text, words)) != NULL; text++)
        count++;
    return count;
}

/* Asserts that the text holds each of the phrases, in this order. */
#define SAYS(text, ...) expect_phrases(text, (const char *const[]){__VA_ARGS__, NULL}, __LINE__)

static inline void expect_phrases(const char *text, const char *const *phrases, int line)
{
    for (const char *rest = text; *phrases != NULL; rest += strlen(*phrases++)) {
        rest = strstr(rest, *phrases);
        cr_assert_not_null(rest, "line %d: no \"%s\" in its place in:\n%s", line, *phrases, text);
    }
}

#define TOWN                                                                                                           \
    "`meshes`: [{`name`: `Tile`, `positions`: [[0,0,0], [1,0,0], [0,1,0]], `faces`: [[0,1,2]]}],"                      \
    "`objects`: [{`name`: `Car`}, {`name`: `Lamp`, `parent`: `Car`}, {`name`: `Rock`},"                                \
    "  {`name`: `Ghost`, `parent`: `Car`, `hide_viewport`: true}, {`name`: `Dial`, `properties`: {`gap`: 0.5}},"       \
    "  {`name`: `Eye`, `location`: [0,5,5], `constraints`: [{`name`: `Aim`, `type`: `TRACK_TO`, `target`: `Lamp`}]},"  \
    "  {`name`: `Wall`, `data`: `Tile`, `modifiers`: [{`name`: `Row`, `type`: `ARRAY`},"                               \
    "                                                 {`name`: `Thick`, `type`: `SOLIDIFY`}]}],"                       \
    "`drivers`: [{`path`: `objects['Wall'].modifiers['Thick'].thickness`, `expression`: `min(g, 1)`,"                  \
    "             `variables`: [{`name`: `g`, `path`: `objects['Dial']['gap']`}]}]"

/* Profiles the scene's first frame. */
static inline stage open_profiled(const char *json, const dg_profile_options *options)
{
    stage s = load_stage(json, NULL);
    OK(dg_profile_start(s.scene, options));
    step(&s);
    return s;
}

#endif
