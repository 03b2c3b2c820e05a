/* Prints JSON for people and for diff, as it goes. The first failure is kept, and nothing is written after it. */
#ifndef DG_IO_JSON_PRINTER_H
#define DG_IO_JSON_PRINTER_H

#include "io/json/document.h"

#include <depsgraph/profile.h>

enum {
    DG__PRINT_ARRAY = 1 << 0,    /* otherwise an object */
    DG__PRINT_INLINE = 1 << 1,   /* on one line, with all that it holds */
    DG__PRINT_WRAPPED = 1 << 2,  /* several values to a line */
    DG__PRINT_OPTIONAL = 1 << 3, /* left out, with its key, if nothing is put in it */
};

/* An object or an array that is being printed. It lives on the caller's stack. */
typedef struct dg__level {
    struct dg__level *outer;
    const char *key;
    size_t key_length, count;
    uint32_t style, depth;
    bool is_open;
    /* Optional. Prints the first members of an optional level, once it is known to have others. */
    void (*introduce)(void *user);
    void *user;
} dg__level;

/* Start with `write` and `user` set, and the rest zero. */
typedef struct dg__printer {
    dg_text_function write;
    void *user;
    dg_status status;
    dg__level *level;
    const char *key;
    size_t key_length, used;
    char buffer[1 << 14];
} dg__printer;

/* Gives the next value or level this key, which must last until that is printed. */
void dg__print_key(dg__printer *out, const char *key);
/* The same for the first `length` characters of `key`. */
void dg__print_key_span(dg__printer *out, const char *key, size_t length);

void dg__print_open(dg__printer *out, dg__level *level, uint32_t style);
void dg__print_close(dg__printer *out);

/* `word` is JSON already: true, false, null or a number. */
void dg__print_word(dg__printer *out, const char *word);
void dg__print_text(dg__printer *out, const char *text);
void dg__print_int(dg__printer *out, int32_t value);
void dg__print_float(dg__printer *out, float value);
void dg__print_double(dg__printer *out, double value);

/* `replace` may be NULL. It sees each value first, and says whether it has printed something in its place. */
void dg__print_json(dg__printer *out, const dg__json *json, bool (*replace)(void *user, const dg__json *json),
                    void *user);

/* The same on one line, as text that the caller frees. NULL for want of memory. */
char *dg__json_line(const dg__json *json, bool (*replace)(void *user, const dg__json *json), void *user);

/* A printer's `write` for a stream from open_memstream. */
dg_status dg__write_to_memory(void *stream, const char *text, size_t length);

/* Both write what is left. The second ends the line first. */
dg_status dg__print_flush(dg__printer *out);
dg_status dg__print_finish(dg__printer *out);

#endif
