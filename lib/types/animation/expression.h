/* Drivers' expressions: a subset of Python, compiled for a stack machine of doubles. */
#ifndef DG_TYPES_ANIMATION_EXPRESSION_H
#define DG_TYPES_ANIMATION_EXPRESSION_H

#include "base/heap.h"

#define DG__PI_DOUBLE 3.14159265358979323846

/* How deep an expression may nest, and how many values may wait for an operator. */
enum { DG__EXPRESSION_DEPTH = 64, DG__EXPRESSION_STACK = 256 };

typedef enum dg__operation {
    DG__PUSH_NUMBER,
    DG__PUSH_NAME, /* must be replaced by a number or an input before it runs */
    DG__PUSH_INPUT,
    DG__NEGATE,
    DG__NOT,
    DG__ADD,
    DG__SUBTRACT,
    DG__MULTIPLY,
    DG__DIVIDE,
    DG__FLOOR_DIVIDE,
    DG__MODULO,
    DG__POWER,
    DG__COMPARE,
    DG__COMPARE_ON, /* for a < b < c: keeps the right operand if true, or else gives 0 and jumps */
    DG__CALL,
    DG__JUMP,
    DG__JUMP_IF,
    DG__AND, /* these two short-circuit: they jump, keeping the value, if it decides the result */
    DG__OR
} dg__operation;

/* The outcomes for which a comparison holds. */
enum { DG__LESS = 1, DG__EQUAL = 2, DG__GREATER = 4 };

/* It has no padding, so programs can be compared by their bytes. */
typedef struct dg__instruction {
    uint16_t operation;
    uint16_t which; /* a function, or outcomes */
    uint32_t count; /* of arguments; or a name's length, an input's index, or where a jump lands */
    union {
        double number;
        uint64_t start; /* of a name, in the text */
    };
} dg__instruction;

typedef struct dg__function {
    const char *name;
    uint32_t least, most; /* arguments */
    double (*of_one)(double);
    double (*of_two)(double, double); /* folded over the arguments, from the left */
    double (*of_many)(const double *arguments, uint32_t count);
} dg__function;

/* expression.c */

/* Ends with a NULL name. */
extern const dg__function dg__functions[];

/* Gives NULL and a finite result, or what went wrong. `inputs` are finite. */
const char *dg__expression_run(const dg__instruction *program, uint32_t count, const double *inputs, double *result);

/* expression_compiler.c */

typedef struct dg__expression_fault {
    uint32_t column; /* from 1 */
    char cause[128];
} dg__expression_fault;

/* Gives a buffer, or NULL for blank text. Every failure but DG_ENOMEM fills `fault`. */
dg_status dg__expression_compile(dg__heap *heap, const char *text, dg__instruction **program,
                                 dg__expression_fault *fault);

/* Counts characters, from 1. */
static inline uint32_t dg__column_at(const char *text, size_t offset)
{
    uint32_t column = 1;
    for (size_t i = 0; i < offset; i++)
        column += ((unsigned char)text[i] & 0xC0) != 0x80;
    return column;
}

/* Whether `word` is the `length` characters at `start`. */
static inline bool dg__is_word(const char *start, size_t length, const char *word)
{
    return strncmp(start, word, length) == 0 && word[length] == '\0';
}

#endif
