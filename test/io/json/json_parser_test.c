/* jansson's parser is the reference for what is JSON, and for what it means. */
#include "io/json/json.h"
#include "support.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static const char sample[] =
    "{\"a\": [0, -0.0, 12.5e-3, 1E+2, 0.1, 4.9e-324, 1.7976931348623157e308, 123456789012345678901234567890],\r\n"
    "\t\"\": {\"b\": true, \"c\": false, \"d\": null, \"e\": [[], {}]},"
    " \"\\u00e9\\n\": \"\\\"\\\\\\/\\b\\f\\r\\t\\u0041\\u20AC\\ud83d\\ude00 "
    "\xc3\xa9\xe0\xa4\x85\xed\x9f\xbf\xf0\x9f\x98\x80\"}";

static json_t *converted(const dg__json *json)
{
    if (DG__JSON_IS(json, TEXT) || DG__JSON_IS(json, NUMBER))
        return DG__JSON_IS(json, TEXT) ? json_string(dg__json_text(json)) : json_real(dg__json_number(json));
    if (!DG__JSON_IS(json, ARRAY) && !DG__JSON_IS(json, OBJECT))
        return DG__JSON_IS(json, NULL) ? json_null() : json_boolean(DG__JSON_IS(json, TRUE));
    json_t *whole = DG__JSON_IS(json, ARRAY) ? json_array() : json_object();
    DG__JSON_EACH (each, ARRAY, json) {
        cr_assert(dg__json_at(json, each.index) == each.value);
        json_array_append_new(whole, converted(each.value));
    }
    DG__JSON_EACH (each, OBJECT, json) {
        cr_assert(dg__json_get(json, each.key) == each.value);
        json_object_set_new(whole, each.key, converted(each.value));
    }
    return whole;
}

/* Says whether it is JSON. */
static bool expect_as_jansson(const char *text, size_t size)
{
    dg_io_error *error;
    dg__io io = dg__io_start(NULL, "a", &error);
    char *exact = malloc(size);
    cr_assert_not_null(exact);
    dg__json *document = NULL;
    json_t *ours = NULL, *theirs = json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, NULL);
    dg_status status = dg__io_parse_text(&io, memcpy(exact, text, size), size, &document);
    cr_assert_eq(status, theirs != NULL ? DG_OK : DG_ESYNTAX, "%.*s: %s", (int)size, text, dg_io_error_text(error));
    if (status == DG_OK) {
        ours = converted(document);
        char *found = json_dumps(ours, 0), *expected = json_dumps(theirs, 0);
        cr_assert_str_eq(found, expected);
        free(found);
        free(expected);
    }
    json_decref(ours);
    json_decref(theirs);
    dg_io_error_destroy(error);
    free(exact);
    free(document);
    return status == DG_OK;
}

Test(json_parser, agrees_with_jansson_whatever_byte_is_changed)
{
    char text[sizeof sample];
    uint32_t accepted = 0;
    cr_assert(expect_as_jansson(sample, strlen(sample)));
    for (size_t place = 0; place < strlen(sample); place++) {
        memcpy(text, sample, sizeof sample);
        /* Not 0, which jansson overlooks after a number or a word. */
        for (int byte = 1; byte < 256; byte++) {
            text[place] = (char)byte;
            accepted += expect_as_jansson(text, strlen(sample));
        }
        memmove(text + place, sample + place + 1, sizeof sample - place - 1);
        accepted += expect_as_jansson(text, strlen(text));
    }
    cr_assert_gt(accepted, 1000);
}

Test(json_parser, reads_containers_and_numbers_of_every_size)
{
    static char text[1 << 16];
    uint64_t state = 1;
    for (int count = 0; count < 300; count++) {
        int used = snprintf(text, sizeof text, "{\"%0*d\": [", count, 0);
        for (int i = 0; i < count; i++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            unsigned long long digits = state >> (state >> 20) % 64;
            used += snprintf(text + used, sizeof text - (size_t)used,
                             i % 3 == 0   ? "%s-%llu"
                             : i % 3 == 1 ? "%s[0.%llu]"
                                          : "%s%llue-%d",
                             i != 0 ? "," : "", digits, i % 30);
        }
        used += snprintf(text + used, sizeof text - (size_t)used, "], \"after\": 1}");
        cr_assert(expect_as_jansson(text, (size_t)used));
    }
    cr_assert_not(expect_as_jansson("{\"ab\": 1, \"ac\": {\"ab\": 2}, \"ab\": 3}", 35));
}

static void expect_refusal(const char *text, size_t size, dg_status expected, const char *words)
{
    dg_io_error *error;
    dg__io io = dg__io_start(NULL, "a", &error);
    dg__json *root;
    GIVES(expected, dg__io_parse_text(&io, text, size, &root));
    expect_words(dg_io_error_text(error), words, __FILE__, __LINE__);
    dg_io_error_destroy(error);
}

Test(json_parser, sees_a_cut_inside_any_token)
{
    for (size_t size = 1; size < strlen(sample); size++)
        expect_refusal(sample, size, DG_ESYNTAX, "the file is cut off");
}

Test(json_parser, names_what_is_wrong)
{
    static const char *const cases[][2] = {
        {"[1 2]", "a:1:4: expected ',' or ']', not '2'"},        {"[-Infinity]", "NaN and infinity are not allowed"},
        {"[1e99999999999999999999]", "the number is too large"}, {"[\"C:\\dir\"]", "a:1:6: unknown escape"},
        {"[\"\\ud83d\"]", "half of a surrogate pair"},           {"{}\n{}", "a:2:1: expected the end of the file"},
    };
    static char deep[2049];
    for (size_t i = 0; i < LENGTH(cases); i++)
        expect_refusal(cases[i][0], strlen(cases[i][0]), DG_ESYNTAX, cases[i][1]);
    expect_refusal("[1\0]", 4, DG_ESYNTAX, "not a zero byte");
    expect_refusal(memset(deep, '[', sizeof deep), sizeof deep - 1, DG_ESYNTAX, "cut off");
    expect_refusal(deep, sizeof deep, DG_ELIMIT, "nested more than 2048 deep");
}
