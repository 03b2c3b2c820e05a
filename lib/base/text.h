/* Text built in pooled memory. */
#ifndef DG_BASE_TEXT_H
#define DG_BASE_TEXT_H

#include "base/heap.h"

#include <stdarg.h>

/* Start with {.heap = heap}. Running out of memory sets `failed`, and later additions do nothing. */
typedef struct dg__text {
    dg__heap *heap;
    char *data; /* a buffer; NULL while empty */
    size_t length;
    bool failed;
} dg__text;

void dg__text_add(dg__text *text, const char *format, ...) DG__PRINTF(2, 3);
void dg__text_add_list(dg__text *text, const char *format, va_list arguments) DG__PRINTF(2, 0);
/* Adds ['name'], in a form that the path reader takes back. */
void dg__text_add_key(dg__text *text, const char *name);
void dg__text_free(dg__text *text);

static inline const char *dg__text_string(const dg__text *text)
{
    return text->data == NULL ? "" : text->data;
}

/* A buffer that holds a copy of `string`, or NULL. */
static inline char *dg__string_copy(dg__heap *heap, const char *string)
{
    return dg__buffer_copy(heap, string, strlen(string) + 1);
}

/* Orders names, with NULL as the empty one. */
static inline int dg__compare_names(const char *a, const char *b)
{
    return strcmp(a == NULL ? "" : a, b == NULL ? "" : b);
}

bool dg__is_utf8(const char *string);

#endif
