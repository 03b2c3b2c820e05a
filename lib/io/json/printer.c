#include "io/json/printer.h"

#include "base/common.h"
#include "io/json/decimal.h"

#include <inttypes.h>
#include <stdio.h>

/* A whole number of vectors and of quaternions. */
enum { VALUES_ON_A_LINE = 12 };

static void flush(dg__printer *out)
{
    if (out->status == DG_OK && out->used != 0)
        out->status = out->write(out->user, out->buffer, out->used);
    out->used = 0;
}

static void put(dg__printer *out, char c)
{
    /* A piece never ends inside a character, which has at most four bytes. */
    if (out->used + 4 > sizeof out->buffer && (((unsigned char)c & 0xC0) != 0x80 || out->used == sizeof out->buffer))
        flush(out);
    out->buffer[out->used++] = c;
}

static void put_all(dg__printer *out, const char *text)
{
    for (; *text != '\0'; text++)
        put(out, *text);
}

static void put_quoted(dg__printer *out, const char *text, size_t length)
{
    put(out, '"');
    for (const char *c = text; c < text + length; c++) {
        char escape[sizeof "\\u0000"];
        if ((unsigned char)*c < ' ' || *c == 0x7F) {
            snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*c);
            put_all(out, escape);
            continue;
        }
        if (*c == '"' || *c == '\\')
            put(out, '\\');
        put(out, *c);
    }
    put(out, '"');
}

static void break_line(dg__printer *out, uint32_t depth)
{
    put(out, '\n');
    for (uint32_t i = 0; i < depth; i++)
        put_all(out, "  ");
}

static void reveal(dg__printer *out, dg__level *level);

/* Prints what comes before a member of `level`. */
static void start_member(dg__printer *out, dg__level *level, const char *key, size_t key_length)
{
    if (level == NULL)
        return;
    reveal(out, level);
    if (level->count != 0)
        put(out, ',');
    if (!(level->style & DG__PRINT_INLINE) &&
        (!(level->style & DG__PRINT_WRAPPED) || level->count % VALUES_ON_A_LINE == 0))
        break_line(out, level->depth);
    else if (level->count != 0)
        put(out, ' ');
    level->count++;
    if (!(level->style & DG__PRINT_ARRAY)) {
        put_quoted(out, key, key_length);
        put_all(out, ": ");
    }
}

static void reveal(dg__printer *out, dg__level *level)
{
    if (level->is_open)
        return;
    start_member(out, level->outer, level->key, level->key_length);
    put(out, level->style & DG__PRINT_ARRAY ? '[' : '{');
    level->is_open = true;
    if (level->introduce != NULL) {
        dg__level *inner = out->level;
        out->level = level;
        level->introduce(level->user);
        out->level = inner;
    }
}

void dg__print_key_part(dg__printer *out, const char *key, size_t length)
{
    out->key = key;
    out->key_length = length;
}

void dg__print_key(dg__printer *out, const char *key)
{
    dg__print_key_part(out, key, strlen(key));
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
        reveal(out, level);
}

void dg__print_close(dg__printer *out)
{
    const dg__level *level = out->level;
    out->level = level->outer;
    if (level->count != 0 && !(level->style & DG__PRINT_INLINE))
        break_line(out, level->depth - 1);
    if (level->is_open)
        put(out, level->style & DG__PRINT_ARRAY ? ']' : '}');
}

void dg__print_word(dg__printer *out, const char *word)
{
    start_member(out, out->level, out->key, out->key_length);
    put_all(out, word);
}

void dg__print_text(dg__printer *out, const char *text)
{
    start_member(out, out->level, out->key, out->key_length);
    put_quoted(out, text, strlen(text));
}

void dg__print_int(dg__printer *out, int64_t value)
{
    char text[DG__DECIMAL_SIZE];
    snprintf(text, sizeof text, "%" PRId64, value);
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

dg_status dg__print_finish(dg__printer *out)
{
    put(out, '\n');
    flush(out);
    return out->status;
}
