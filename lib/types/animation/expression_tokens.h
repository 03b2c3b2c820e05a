/* Splits an expression into tokens, whatever the locale. */
#ifndef DG_TYPES_ANIMATION_EXPRESSION_TOKENS_H
#define DG_TYPES_ANIMATION_EXPRESSION_TOKENS_H

#include <stddef.h>

typedef struct dg__token {
    enum { DG__END_TOKEN, DG__NUMBER_TOKEN, DG__WORD_TOKEN, DG__SYMBOL_TOKEN, DG__BAD_NUMBER_TOKEN } sort;
    const char *start;
    size_t length;
    double number; /* infinite if it is too large */
} dg__token;

/* The first token from `at` on. */
dg__token dg__read_token(const char *at);

#endif
