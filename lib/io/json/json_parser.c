/*
 * Reads JSON text into jansson's values. Its own parser is not used, since that takes a refused allocation for a
 * syntax error, or goes on with a byte of the token missing.
 */
#include "io/json/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DEPTH = 2048, MOST_QUOTED = 24, EXPONENT_ROOM = 24 };

typedef struct parser {
    dg__io *io;
    const char *start, *next, *end;
    char *room; /* the key of the member being read, if any, and then its value's text */
    size_t used, capacity;
} parser;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool is_continuation(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

static char peek(const parser *p)
{
    return (char)(p->next < p->end ? *p->next : '\0');
}

static bool take(parser *p, char c)
{
    bool is_there = peek(p) == c;
    p->next += is_there;
    return is_there;
}

static void skip_space(parser *p)
{
    for (char c; (c = peek(p)) == ' ' || c == '\n' || c == '\r' || c == '\t';)
        p->next++;
}

/* An error's place is that of the last character read. */
static dg__io *locate(const parser *p)
{
    uint32_t line = 1, column = 0;
    for (const char *c = p->start; c < p->next; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 0 : column + !is_continuation(*c);
    }
    p->io->line = line;
    p->io->column = DG__MAX(column, 1U);
    return p->io;
}

#define REFUSE(p, ...) DG__IO_FAIL(locate(p), DG_ESYNTAX, NULL, __VA_ARGS__)

/* For a token that cannot go on with what follows, which may be nothing. */
static dg_status refuse_next(parser *p, const char *cause)
{
    if (p->next == p->end)
        return REFUSE(p, "the file is cut off");
    p->next++;
    return REFUSE(p, "%s", cause);
}

/* Passes over one character. */
static dg_status skip_character(parser *p)
{
    static const char not_utf8[] = "the text is not UTF-8; save it as UTF-8";
    unsigned char first = (unsigned char)*p->next++;
    if (first < 0x80)
        return DG_OK;
    if (first < 0xC2 || first > 0xF4)
        return REFUSE(p, not_utf8);
    /* The second byte's range rules out long forms, surrogates, and what lies beyond Unicode. */
    unsigned low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    unsigned high = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    for (int left = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3; left > 0; left--, p->next++, low = 0x80, high = 0xBF)
        if ((unsigned char)peek(p) < low || (unsigned char)peek(p) > high)
            return REFUSE(p, "%s", p->next == p->end ? "the file is cut off" : not_utf8);
    return DG_OK;
}

static bool is_word(const char *token, size_t length, const char *word)
{
    return length == strlen(word) && memcmp(token, word, length) == 0;
}

/* Names what other dialects of JSON allow. */
static const char *hint_for(const char *token, size_t length)
{
    if (*token == '/' || *token == '#')
        return "; JSON allows no comments";
    if (*token == '\'')
        return "; JSON puts text in double quotes";
    size_t sign = *token == '-';
    bool is_special = is_word(token, length, "NaN") || is_word(token + sign, length - sign, "Infinity");
    return is_special ? "; NaN and infinity are not allowed" : "";
}

/* Quotes the word, text or character that comes next. */
static dg_status refuse_token(parser *p, const char *wanted)
{
    const char *token = p->next;
    if (token == p->end)
        return REFUSE(p, "the file is cut off");
    DG__TRY(skip_character(p));
    if (*token == '\0')
        return REFUSE(p, "expected %s, not a zero byte", wanted);
    if (*token == '"') {
        while (p->next - token < MOST_QUOTED && (unsigned char)peek(p) >= ' ' && !take(p, '"'))
            DG__TRY(skip_character(p));
    } else if (is_letter(*token) || is_digit(*token) || *token == '-') {
        while (p->next - token < MOST_QUOTED && (is_letter(peek(p)) || is_digit(peek(p))))
            p->next++;
    }
    size_t length = (size_t)(p->next - token);
    return REFUSE(p, "expected %s, not '%.*s'%s", wanted, (int)length, token, hint_for(token, length));
}

static dg_status make_room(parser *p, size_t bytes)
{
    if (bytes <= p->capacity - p->used)
        return DG_OK;
    size_t capacity = DG__MAX(p->used + bytes, 2 * p->capacity + 256);
    char *larger = realloc(p->room, capacity);
    if (larger == NULL)
        return DG__IO_NO_MEMORY(p->io);
    p->room = larger;
    p->capacity = capacity;
    return DG_OK;
}

static dg_status read_code_unit(parser *p, uint32_t *unit)
{
    *unit = 0;
    for (int i = 0; i < 4; i++, p->next++) {
        char c = peek(p), small = (char)(c | 0x20);
        if (!is_digit(c) && (small < 'a' || small > 'f'))
            return refuse_next(p, "\\u needs four hexadecimal digits");
        *unit = *unit * 16 + (uint32_t)(is_digit(c) ? c - '0' : small - 'a' + 10);
    }
    return DG_OK;
}

/* What follows \u. */
static dg_status read_code_point(parser *p, uint32_t *code)
{
    static const char half[] = "\\u gives half of a surrogate pair";
    uint32_t second;
    DG__TRY(read_code_unit(p, code));
    if (*code == 0)
        return REFUSE(p, "text cannot hold \\u0000");
    if (*code < 0xD800 || *code > 0xDFFF)
        return DG_OK;
    if (*code >= 0xDC00)
        return REFUSE(p, half);
    if (!take(p, '\\') || !take(p, 'u'))
        return refuse_next(p, half);
    DG__TRY(read_code_unit(p, &second));
    if (second < 0xDC00 || second > 0xDFFF)
        return REFUSE(p, half);
    *code = 0x10000 + ((*code - 0xD800) << 10) + (second - 0xDC00);
    return DG_OK;
}

/* What follows a backslash. There is room for it. */
static dg_status read_escape(parser *p)
{
    static const char names[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    const char *name = peek(p) > 0 ? strchr(names, peek(p)) : NULL;
    uint32_t code;
    if (name != NULL) {
        p->next++;
        p->room[p->used++] = meanings[name - names];
        return DG_OK;
    }
    if (!take(p, 'u'))
        return refuse_next(p, "unknown escape; a backslash itself is written \\\\");
    DG__TRY(read_code_point(p, &code));
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    p->room[p->used++] = (char)(leads[more] | code >> (6 * more));
    while (more-- > 0)
        p->room[p->used++] = (char)(0x80 | (code >> (6 * more) & 0x3F));
    return DG_OK;
}

/* Appends what follows an opening quote to the room, with a zero. */
static dg_status read_text(parser *p)
{
    for (;;) {
        const char *run = p->next;
        for (char c; (unsigned char)(c = peek(p)) >= ' ' && c != '"' && c != '\\';)
            DG__TRY(skip_character(p));
        size_t length = (size_t)(p->next - run);
        DG__TRY(make_room(p, length + sizeof(uint32_t)));
        memcpy(p->room + p->used, run, length);
        p->used += length;
        if (take(p, '"'))
            break;
        if (!take(p, '\\'))
            return refuse_next(p, "text cannot hold a line break or another control character; is a quote missing?");
        DG__TRY(read_escape(p));
    }
    p->room[p->used++] = '\0';
    return DG_OK;
}

static dg_status skip_digits(parser *p)
{
    if (!is_digit(peek(p)))
        return refuse_next(p, "the number lacks a digit");
    while (is_digit(peek(p)))
        p->next++;
    return DG_OK;
}

static dg_status read_exponent(parser *p, long long *exponent)
{
    const long long beyond_any_text = 1000000000000000;
    bool is_negative = !take(p, '+') && take(p, '-');
    const char *digit = p->next;
    DG__TRY(skip_digits(p));
    for (; digit < p->next && *exponent < beyond_any_text; digit++)
        *exponent = *exponent * 10 + (*digit - '0');
    *exponent *= is_negative ? -1 : 1;
    return DG_OK;
}

/* The point goes into the exponent, since strtod would want the locale's. */
static dg_status read_number(parser *p, double *number)
{
    const char *first = p->next;
    long long exponent = 0;
    (void)take(p, '-');
    if (!take(p, '0'))
        DG__TRY(skip_digits(p));
    else if (is_digit(peek(p)))
        return refuse_next(p, "a number cannot start with a spare 0");
    size_t whole = (size_t)(p->next - first), decimals = 0;
    if (take(p, '.')) {
        DG__TRY(skip_digits(p));
        decimals = (size_t)(p->next - first) - whole - 1;
    }
    if (take(p, 'e') || take(p, 'E'))
        DG__TRY(read_exponent(p, &exponent));
    exponent -= (long long)decimals;

    DG__TRY(make_room(p, whole + decimals + EXPONENT_ROOM));
    char *text = p->room + p->used;
    memcpy(text, first, whole);
    if (decimals != 0)
        memcpy(text + whole, first + whole + 1, decimals);
    text[whole + decimals] = '\0';
    if (exponent != 0)
        snprintf(text + whole + decimals, EXPONENT_ROOM, "e%lld", exponent);
    *number = strtod(text, NULL);
    return isfinite(*number) ? DG_OK : REFUSE(p, "the number is too large");
}

static dg_status read_word(parser *p, const char *word)
{
    size_t length = DG__MIN(strlen(word), (size_t)(p->end - p->next));
    if (memcmp(p->next, word, length) != 0)
        return refuse_token(p, "a value");
    p->next += length;
    return word[length] == '\0' ? DG_OK : REFUSE(p, "the file is cut off");
}

/* Leaves the key in the room. */
static dg_status read_key(parser *p, const json_t *object)
{
    size_t key = p->used;
    if (!take(p, '"'))
        return refuse_token(p, "a key in double quotes");
    DG__TRY(read_text(p));
    if (json_object_get(object, p->room + key) != NULL)
        return REFUSE(p, "duplicate object key \"%s\"", p->room + key);
    skip_space(p);
    return take(p, ':') ? DG_OK : refuse_token(p, "':'");
}

/* Reads all of a plain value, and only the bracket of an array or an object. */
static dg_status begin_value(parser *p, json_t **value)
{
    size_t text = p->used;
    double number = 0;
    skip_space(p);
    char c = peek(p);
    if (take(p, '[') || take(p, '{')) {
        *value = c == '[' ? json_array() : json_object();
    } else if (take(p, '"')) {
        DG__TRY(read_text(p));
        *value = json_stringn_nocheck(p->room + text, p->used - text - 1);
    } else if (is_digit(c) || (c == '-' && (p->next + 1 == p->end || !is_letter(p->next[1])))) {
        DG__TRY(read_number(p, &number));
        *value = json_real(number);
    } else {
        DG__TRY(read_word(p, c == 't' ? "true" : c == 'f' ? "false" : "null"));
        *value = c == 'n' ? json_null() : json_boolean(c == 't');
    }
    return *value != NULL ? DG_OK : DG__IO_NO_MEMORY(p->io);
}

/* Reads what follows the opening bracket. */
static dg_status fill(parser *p, json_t *whole, uint32_t depth)
{
    bool is_array = json_is_array(whole);
    char closer = is_array ? ']' : '}';
    if (depth > MOST_DEPTH)
        return DG__IO_FAIL(locate(p), DG_ELIMIT, NULL, "arrays and objects are nested more than %d deep", MOST_DEPTH);
    skip_space(p);
    if (take(p, closer))
        return DG_OK;
    do {
        json_t *value = NULL;
        skip_space(p);
        if (take(p, closer))
            return REFUSE(p, "JSON allows no comma after the last element");
        p->used = 0;
        if (!is_array)
            DG__TRY(read_key(p, whole));
        DG__TRY(begin_value(p, &value));
        /* These free the value if they fail. */
        if ((is_array ? json_array_append_new(whole, value) : json_object_set_new_nocheck(whole, p->room, value)) != 0)
            return DG__IO_NO_MEMORY(p->io);
        if (json_is_array(value) || json_is_object(value))
            DG__TRY(fill(p, value, depth + 1));
        skip_space(p);
    } while (take(p, ','));
    return take(p, closer) ? DG_OK : refuse_token(p, is_array ? "',' or ']'" : "',' or '}'");
}

static dg_status read_document(parser *p, json_t **root)
{
    skip_space(p);
    if (peek(p) != '[' && peek(p) != '{')
        return refuse_token(p, "'{' or '['");
    DG__TRY(begin_value(p, root));
    DG__TRY(fill(p, *root, 1));
    skip_space(p);
    return p->next == p->end ? DG_OK : refuse_token(p, "the end of the file");
}

dg_status dg__io_parse_text(dg__io *io, const char *bytes, size_t size, json_t **root)
{
    parser p = {.io = io, .start = bytes, .next = bytes, .end = bytes + size};
    json_t *made = NULL;
    dg_status status = read_document(&p, &made);
    free(p.room);
    if (status == DG_OK)
        *root = made;
    else
        json_decref(made);
    return status;
}
