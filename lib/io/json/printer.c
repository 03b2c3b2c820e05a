#include "io/json/printer.h"

#include "base/common.h"
#include "io/json/decimal.h"

#include <stdio.h>
#include <stdlib.h>

/* A whole number of vectors and of quaternions. */
enum { VALUES_ON_A_LINE = 12 };

dg_status dg__print_flush(dg__printer *out)
{
    if (out->status == DG_OK && out->used != 0)
        out->status = out->write(out->user, out->buffer, out->used);
    out->used = 0;
    return out->status;
}

/* The caller's function never gets a piece that ends inside a character. */
static void put_slowly(dg__printer *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (out->used + 4 > sizeof out->buffer && ((text[i] & 0xC0) != 0x80 || out->used == sizeof out->buffer))
            (void)dg__print_flush(out);
        out->buffer[out->used++] = text[i];
    }
}

DG__INLINE void put(dg__printer *out, const char *text, size_t length)
{
    if (DG__UNLIKELY(length + 4 > sizeof out->buffer - out->used)) {
        put_slowly(out, text, length);
        return;
    }
    memcpy(out->buffer + out->used, text, length);
    out->used += length;
}

static void put_quoted(dg__printer *out, const char *text, size_t length)
{
    const char *run = text;
    put(out, "\"", 1);
    for (const char *c = text; c < text + length; c++) {
        char escape[sizeof "\\u0000"];
        bool is_control = (unsigned char)*c < ' ' || *c == 0x7F;
        if (!is_control && *c != '"' && *c != '\\')
            continue;
        put_slowly(out, run, (size_t)(c - run));
        put_slowly(out, escape,
                   (size_t)snprintf(escape, sizeof escape, is_control ? "\\u%04x" : "\\%c", (unsigned char)*c));
        run = c + 1;
    }
    put(out, run, (size_t)(text + length - run));
    put(out, "\"", 1);
}

static void break_line(dg__printer *out, uint32_t depth)
{
    put(out, "\n", 1);
    for (uint32_t i = 0; i < depth; i++)
        put(out, "  ", 2);
}

static void print_opening(dg__printer *out, dg__level *level);

/* Prints what comes before a member of `level`. */
static void start_member(dg__printer *out, dg__level *level, const char *key, size_t key_length)
{
    if (level == NULL)
        return;
    print_opening(out, level);
    if (level->count != 0)
        put(out, ",", 1);
    if (!(level->style & DG__PRINT_INLINE) &&
        (!(level->style & DG__PRINT_WRAPPED) || level->count % VALUES_ON_A_LINE == 0))
        break_line(out, level->depth);
    else if (level->count != 0)
        put(out, " ", 1);
    level->count++;
    if (!(level->style & DG__PRINT_ARRAY)) {
        put_quoted(out, key, key_length);
        put(out, ": ", 2);
    }
}

static void print_opening(dg__printer *out, dg__level *level)
{
    if (level->is_open)
        return;
    start_member(out, level->outer, level->key, level->key_length);
    put(out, level->style & DG__PRINT_ARRAY ? "[" : "{", 1);
    level->is_open = true;
    if (level->introduce != NULL) {
        dg__level *inner = out->level;
        out->level = level;
        level->introduce(level->user);
        out->level = inner;
    }
}

void dg__print_key_span(dg__printer *out, const char *key, size_t length)
{
    out->key = key;
    out->key_length = length;
}

void dg__print_key(dg__printer *out, const char *key)
{
    dg__print_key_span(out, key, strlen(key));
}

void dg__print_open(dg__printer *out, dg__level *level, uint32_t style)
{
    dg__level *outer = out->level;
    *level = (dg__level){.outer = outer, .key = out->key, .key_length = out->key_length, .style = style, .depth = 1};
    if (outer != NULL) {
        level->style |= outer->style & DG__PRINT_INLINE;
        level->depth += outer->depth;
    }
    out->level = level;
    if (!(style & DG__PRINT_OPTIONAL))
        print_opening(out, level);
}

void dg__print_close(dg__printer *out)
{
    const dg__level *level = out->level;
    out->level = level->outer;
    if (level->count != 0 && !(level->style & DG__PRINT_INLINE))
        break_line(out, level->depth - 1);
    if (level->is_open)
        put(out, level->style & DG__PRINT_ARRAY ? "]" : "}", 1);
}

void dg__print_word(dg__printer *out, const char *word)
{
    start_member(out, out->level, out->key, out->key_length);
    put(out, word, strlen(word));
}

void dg__print_text(dg__printer *out, const char *text)
{
    start_member(out, out->level, out->key, out->key_length);
    put_quoted(out, text, strlen(text));
}

void dg__print_int(dg__printer *out, int32_t value)
{
    char text[DG__DECIMAL_SIZE];
    dg__spell_int(value, text);
    dg__print_word(out, text);
}

void dg__print_float(dg__printer *out, float value)
{
    char text[DG__DECIMAL_SIZE];
    dg__spell_float(value, text);
    dg__print_word(out, text);
}

void dg__print_double(dg__printer *out, double value)
{
    char text[DG__DECIMAL_SIZE];
    dg__spell_double(value, text);
    dg__print_word(out, text);
}

static bool is_flat(const dg__json *array)
{
    DG__JSON_EACH (each, ARRAY, array)
        if (DG__JSON_IS(each.value, ARRAY) || DG__JSON_IS(each.value, OBJECT))
            return false;
    return true;
}

/* The parser has limited the depth. */
void dg__print_json(dg__printer *out, const dg__json *json, bool (*replace)(void *user, const dg__json *json),
                    void *user)
{
    dg__level level;
    if (replace != NULL && replace(user, json))
        return;
    if (DG__JSON_IS(json, TEXT)) {
        dg__print_text(out, dg__json_text(json));
    } else if (DG__JSON_IS(json, NUMBER)) {
        dg__print_double(out, dg__json_number(json));
    } else if (!DG__JSON_IS(json, ARRAY) && !DG__JSON_IS(json, OBJECT)) {
        dg__print_word(out, DG__JSON_IS(json, NULL) ? "null" : DG__JSON_IS(json, TRUE) ? "true" : "false");
    } else {
        dg__print_open(out, &level,
                       DG__JSON_IS(json, ARRAY) ? DG__PRINT_ARRAY | (is_flat(json) ? DG__PRINT_INLINE : 0) : 0);
        for (dg__json_member each = {0}; dg__json_advance(json, dg__json_kind_of(json), &each); each.index++) {
            dg__print_key(out, each.key != NULL ? each.key : "");
            dg__print_json(out, each.value, replace, user);
        }
        dg__print_close(out);
    }
}

dg_status dg__print_finish(dg__printer *out)
{
    put(out, "\n", 1);
    return dg__print_flush(out);
}

dg_status dg__write_to_memory(void *stream, const char *text, size_t length)
{
    return fwrite(text, 1, length, stream) == length ? DG_OK : DG_ENOMEM;
}

char *dg__json_line(const dg__json *json, bool (*replace)(void *user, const dg__json *json), void *user)
{
    char *text = NULL;
    size_t size;
    dg__printer out = {.write = dg__write_to_memory, .user = open_memstream(&text, &size)};
    if (out.user == NULL)
        return NULL;
    /* An inline array keeps all that it holds on one line. It is never closed, and its bracket is dropped below. */
    dg__level line;
    dg__print_open(&out, &line, DG__PRINT_ARRAY | DG__PRINT_INLINE);
    dg__print_json(&out, json, replace, user);
    bool is_written = dg__print_flush(&out) == DG_OK;
    if (fclose(out.user) == 0 && is_written && text != NULL)
        return memmove(text, text + 1, size);
    free(text);
    return NULL;
}
