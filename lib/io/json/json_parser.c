/* Reads JSON text into a packed document. Each error has a line and a column, and names the usual causes. */
#include "io/json/json.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_DEPTH = 2048, MOST_QUOTED = 24, EXPONENT_ROOM = 24 };
#define MOST_EXACT (UINT64_C(1) << DBL_MANT_DIG)

/* A key of an object that is still open, kept to find duplicates. */
typedef struct open_key {
    size_t offset;    /* of its text in the document */
    const char *end;  /* in the source */
    const char *text; /* only while sorting */
} open_key;

typedef struct parser {
    dg__io *io;
    const char *start, *next, *end;
    char *room; /* the document so far */
    size_t used, capacity;
    open_key *keys;
    size_t key_count, key_capacity;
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
    const char *next = p->next;
    while (next < p->end && (*next == ' ' || *next == '\n' || *next == '\r' || *next == '\t'))
        next++;
    p->next = next;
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
    if (DG__LIKELY(bytes <= p->capacity - p->used))
        return DG_OK;
    if (bytes > UINT32_MAX - p->used)
        return DG__IO_FAIL(p->io, DG_ELIMIT, NULL, "it would take 4 GiB or more when parsed, which is past the limit");
    p->capacity = DG__MIN(p->capacity, (size_t)UINT32_MAX - p->used - bytes) + p->used + bytes;
    char *larger = realloc(p->room, p->capacity);
    p->room = larger != NULL ? larger : p->room;
    return larger != NULL ? DG_OK : DG__IO_NO_MEMORY(p->io);
}

static dg_status put_value(parser *p, dg__json_kind kind, int form, const void *data, size_t bytes)
{
    DG__TRY(make_room(p, 1 + bytes));
    p->room[p->used] = (char)(form << 3 | kind);
    memcpy(p->room + p->used + 1, data, bytes);
    p->used += 1 + bytes;
    return DG_OK;
}

/* The size is not known yet, so the header starts wide. */
static dg_status open_header(parser *p, dg__json_kind kind)
{
    return put_value(p, kind, DG__JSON_WIDE, (const uint32_t[2]){0}, 2 * sizeof(uint32_t));
}

static dg_status close_header(parser *p, size_t header, uint32_t count)
{
    size_t first = header + DG__JSON_WIDE_HEADER, bytes = p->used - first;
    if (bytes <= UINT8_MAX) {
        memcpy(p->room + header, (uint8_t[]){p->room[header] & 7, (uint8_t)bytes, (uint8_t)count}, DG__JSON_HEADER);
        memmove(p->room + header + DG__JSON_HEADER, p->room + first, bytes);
        p->used = header + DG__JSON_HEADER + bytes;
        return DG_OK;
    }
    DG__TRY(make_room(p, count / DG__JSON_STRIDE * sizeof(uint32_t)));
    const dg__json *whole = (const dg__json *)p->room + header;
    memcpy(p->room + header + 1 + sizeof count, &count, sizeof count);
    DG__JSON_EACH (element, ARRAY, whole) {
        if (element.index == 0 || element.index % DG__JSON_STRIDE != 0)
            continue;
        memcpy(p->room + p->used, &(uint32_t){(uint32_t)(element.value - dg__json_first(whole))}, sizeof(uint32_t));
        p->used += sizeof(uint32_t);
    }
    memcpy(p->room + header + 1, &(uint32_t){(uint32_t)(p->used - first)}, sizeof(uint32_t));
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

/* Reads what follows an opening quote. */
static dg_status read_text(parser *p)
{
    size_t header = p->used;
    DG__TRY(open_header(p, DG__JSON_TEXT));
    for (;;) {
        const char *run = p->next, *next = run;
        while (next < p->end && (unsigned char)*next >= ' ' && *next != '"' && *next != '\\') {
            p->next = next++;
            if ((unsigned char)*p->next < 0x80)
                continue;
            DG__TRY(skip_character(p));
            next = p->next;
        }
        p->next = next;
        size_t length = (size_t)(p->next - run);
        DG__TRY(make_room(p, length + sizeof "four"));
        memcpy(p->room + p->used, run, length);
        p->used += length;
        if (take(p, '"'))
            break;
        if (!take(p, '\\'))
            return refuse_next(p, "text cannot hold a line break or another control character; is a quote missing?");
        DG__TRY(read_escape(p));
    }
    p->room[p->used++] = '\0';
    return close_header(p, header, 0);
}

/* Appends the digits to `*value`, which stops growing once a double cannot hold it exactly. */
static dg_status read_digits(parser *p, uint64_t *value)
{
    const char *next = p->next;
    uint64_t sum = *value;
    if (!is_digit(peek(p)))
        return refuse_next(p, "the number lacks a digit");
    for (; next < p->end && is_digit(*next); next++)
        sum = sum >= MOST_EXACT ? sum : sum * 10 + (uint64_t)(*next - '0');
    p->next = next;
    *value = sum;
    return DG_OK;
}

/* strtod would want the locale's point, so it is given the digits alone, and an exponent. */
static dg_status round_digits(parser *p, const char *first, const char *end, int64_t exponent, double *number)
{
    DG__TRY(make_room(p, (size_t)(end - first) + EXPONENT_ROOM));
    char *text = p->room + p->used;
    for (; first < end; first++)
        if (*first != '.')
            *text++ = *first;
    snprintf(text, EXPONENT_ROOM, "e%" PRId64, exponent);
    *number = strtod(p->room + p->used, NULL);
    return isfinite(*number) ? DG_OK : REFUSE(p, "the number is too large");
}

/* Where the digits and the power of ten are both exact, one division rounds as strtod does (Clinger's fast path). */
static dg_status read_number(parser *p)
{
    bool is_negative = take(p, '-');
    const char *first = p->next;
    uint64_t digits = 0, exponent = 0;
    if (!take(p, '0'))
        DG__TRY(read_digits(p, &digits));
    else if (is_digit(peek(p)))
        return refuse_next(p, "a number cannot start with a spare 0");
    const char *point = p->next;
    if (take(p, '.'))
        DG__TRY(read_digits(p, &digits));
    const char *end = p->next;
    int64_t places = end == point ? 0 : end - point - 1;
    if (take(p, 'e') || take(p, 'E')) {
        bool is_small = !take(p, '+') && take(p, '-');
        DG__TRY(read_digits(p, &exponent));
        places += is_small ? (int64_t)exponent : -(int64_t)exponent;
    }
    bool is_exact = digits < MOST_EXACT && places >= 0 && places <= DG__JSON_MAX_PLACES;
    if (is_exact && digits <= INT32_MAX && (digits != 0 || !is_negative)) {
        int32_t whole = is_negative ? -(int32_t)digits : (int32_t)digits;
        return put_value(p, DG__JSON_NUMBER, (int)places, &whole, sizeof whole);
    }
    double size = is_exact ? (double)digits / dg__powers_of_ten[places] : 0;
    if (!is_exact)
        DG__TRY(round_digits(p, first, end, -places, &size));
    return put_value(p, DG__JSON_NUMBER, DG__JSON_WIDE, &(double){is_negative ? -size : size}, sizeof size);
}

static dg_status read_word(parser *p, const char *word)
{
    size_t length = DG__MIN(strlen(word), (size_t)(p->end - p->next));
    if (memcmp(p->next, word, length) != 0)
        return refuse_token(p, "a value");
    p->next += length;
    return word[length] == '\0' ? DG_OK : REFUSE(p, "the file is cut off");
}

/* Sets `*bit` to a hash of the key, as one bit of 64. Keys are compared for duplicates only if two bits collide. */
static dg_status read_key(parser *p, uint64_t *bit)
{
    size_t header = p->used;
    if (!take(p, '"'))
        return refuse_token(p, "a key in double quotes");
    DG__TRY(read_text(p));
    if (p->key_count == p->key_capacity) {
        open_key *larger = realloc(p->keys, (p->key_capacity = 2 * p->key_capacity + 64) * sizeof *larger);
        if (larger == NULL)
            return DG__IO_NO_MEMORY(p->io);
        p->keys = larger;
    }
    size_t offset = (size_t)(dg__json_text((const dg__json *)p->room + header) - p->room);
    p->keys[p->key_count++] = (open_key){offset, p->next, NULL};
    *bit = UINT64_C(1) << ((size_t)(unsigned char)p->room[offset] * 7 + p->used - offset) % 64;
    skip_space(p);
    return take(p, ':') ? DG_OK : refuse_token(p, "':'");
}

static int compare_keys(const void *a, const void *b)
{
    const open_key *x = a, *y = b;
    int order = strcmp(x->text, y->text);
    return order != 0 ? order : (x->end > y->end) - (x->end < y->end);
}

static dg_status refuse_duplicates(parser *p, open_key *keys, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        keys[i].text = p->room + keys[i].offset;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 1; i < count; i++) {
        if (strcmp(keys[i - 1].text, keys[i].text) != 0)
            continue;
        p->next = keys[i].end;
        return REFUSE(p, "duplicate object key \"%s\"", keys[i].text);
    }
    return DG_OK;
}

static dg_status read_value(parser *p, uint32_t depth);

/* Reads what follows an opening bracket. */
static dg_status read_members(parser *p, bool is_array, uint32_t depth)
{
    char closer = is_array ? ']' : '}';
    size_t header = p->used, first_key = p->key_count;
    uint64_t seen = 0, seen_twice = 0, bit = 0;
    uint32_t count = 0;
    if (depth > MOST_DEPTH)
        return DG__IO_FAIL(locate(p), DG_ELIMIT, NULL, "arrays and objects are nested more than %d deep", MOST_DEPTH);
    DG__TRY(open_header(p, is_array ? DG__JSON_ARRAY : DG__JSON_OBJECT));
    for (skip_space(p); !take(p, closer); skip_space(p), count++) {
        if (count != 0 && !take(p, ','))
            return refuse_token(p, is_array ? "',' or ']'" : "',' or '}'");
        skip_space(p);
        if (take(p, closer))
            return REFUSE(p, "JSON allows no comma after the last element");
        if (!is_array)
            DG__TRY(read_key(p, &bit));
        seen_twice |= seen & bit;
        seen |= bit;
        DG__TRY(read_value(p, depth));
    }
    if (seen_twice != 0)
        DG__TRY(refuse_duplicates(p, p->keys + first_key, count));
    p->key_count = first_key;
    return close_header(p, header, count);
}

static dg_status read_value(parser *p, uint32_t depth)
{
    skip_space(p);
    char c = peek(p);
    if (is_digit(c) || (c == '-' && (p->next + 1 == p->end || !is_letter(p->next[1]))))
        return read_number(p);
    if (take(p, '[') || take(p, '{'))
        return read_members(p, c == '[', depth + 1);
    if (take(p, '"'))
        return read_text(p);
    DG__TRY(read_word(p, c == 't' ? "true" : c == 'f' ? "false" : "null"));
    return put_value(p, c == 't' ? DG__JSON_TRUE : c == 'f' ? DG__JSON_FALSE : DG__JSON_NULL, 0, "", 0);
}

dg_status dg__io_parse_text(dg__io *io, const char *bytes, size_t size, dg__json **root)
{
    parser p = {.io = io, .start = bytes, .next = bytes, .end = bytes + size};
    skip_space(&p);
    dg_status status = peek(&p) == '[' || peek(&p) == '{' ? read_value(&p, 0) : refuse_token(&p, "'{' or '['");
    skip_space(&p);
    if (status == DG_OK && p.next != p.end)
        status = refuse_token(&p, "the end of the file");
    free(p.keys);
    if (status == DG_OK)
        *root = (dg__json *)p.room;
    else
        free(p.room);
    return status;
}
