/* A recursive descent over Python's grammar, loosest rule first. Nesting is counted, which bounds the recursion. */
#include "types/animation/expression.h"
#include "types/animation/expression_tokens.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_TEXT_BYTES = 1 << 16, MAX_QUOTED = 32 };

typedef struct compiler {
    const char *text;
    dg__token token; /* the next one */
    dg__instruction *program;
    uint32_t count, depth;
    int32_t stacked;
    dg__expression_fault *fault;
} compiler;

typedef dg_status (*rule)(compiler *c);

static dg_status conditional(compiler *c);

DG__PRINTF(3, 4) static void describe_fault(compiler *c, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(c->fault->cause, sizeof c->fault->cause, format, arguments);
    va_end(arguments);
    c->fault->column = dg__column_at(c->text, (size_t)(at - c->text));
}

#define REFUSE(c, status, ...) (describe_fault(c, __VA_ARGS__), (status))

/* How much of a token a message quotes: whole characters only. */
static int quoted(dg__token token)
{
    size_t length = DG__MIN(token.length, (size_t)MAX_QUOTED);
    while (length < token.length && ((unsigned char)token.start[length] & 0xC0) == 0x80)
        length--;
    return (int)length;
}

static bool is_at(const compiler *c, const char *word)
{
    return dg__is_word(c->token.start, c->token.length, word);
}

static void advance(compiler *c)
{
    c->token = dg__read_token(c->token.start + c->token.length);
}

static bool accept(compiler *c, const char *word)
{
    if (!is_at(c, word))
        return false;
    advance(c);
    return true;
}

static dg_status refuse_token(compiler *c, const char *expected)
{
    dg__token token = c->token;
    if (token.sort == DG__END_TOKEN)
        return REFUSE(c, DG_ESYNTAX, token.start, "expected %s, but the expression ends", expected);
    return REFUSE(c, DG_ESYNTAX, token.start, "expected %s, not '%.*s'", expected, quoted(token), token.start);
}

/* `pushed` is how much the instruction grows the stack if it does not jump. Returns its index. */
static uint32_t emit(compiler *c, dg__operation operation, uint32_t which, uint32_t count, int32_t pushed)
{
    c->program[c->count] =
        (dg__instruction){.operation = (uint16_t)operation, .which = (uint16_t)which, .count = count};
    c->stacked += pushed;
    return c->count++;
}

/* Backpatches a list of forward jumps, linked through `count`. No such jump is at index 0, which ends the list. */
static void land_here(compiler *c, uint32_t jump)
{
    while (jump != 0) {
        uint32_t earlier = c->program[jump].count;
        c->program[jump].count = c->count;
        jump = earlier;
    }
}

static dg_status nested(compiler *c, rule inner)
{
    if (c->depth == DG__EXPRESSION_DEPTH)
        return REFUSE(c, DG_ELIMIT, c->token.start, "it nests more than %d deep", DG__EXPRESSION_DEPTH);
    c->depth++;
    DG__TRY(inner(c));
    c->depth--;
    return DG_OK;
}

static dg_status arguments_of(compiler *c, dg__token name)
{
    const dg__function *function = dg__functions;
    uint32_t count = 0;
    while (function->name != NULL && !dg__is_word(name.start, name.length, function->name))
        function++;
    if (function->name == NULL)
        return REFUSE(c, DG_EUNSUPPORTED, name.start, "the function '%.*s' is unknown or not supported", quoted(name),
                      name.start);
    while (!accept(c, ")")) {
        DG__TRY(nested(c, conditional));
        count++;
        if (!accept(c, ",") && !is_at(c, ")"))
            return refuse_token(c, "',' or ')'");
    }
    if (count < function->least || count > function->most)
        return REFUSE(c, DG_ESYNTAX, name.start, "%s takes at %s %u, not %u arguments", function->name,
                      count < function->least ? "least" : "most",
                      count < function->least ? function->least : function->most, count);
    emit(c, DG__CALL, (uint32_t)(function - dg__functions), count, 1 - (int32_t)count);
    return DG_OK;
}

static dg_status atom(compiler *c)
{
    dg__token token = c->token;
    if (accept(c, "(")) {
        DG__TRY(nested(c, conditional));
        return accept(c, ")") ? DG_OK : refuse_token(c, "')'");
    }
    if (token.sort == DG__BAD_NUMBER_TOKEN || isinf(token.number))
        return REFUSE(c, DG_ESYNTAX, token.start, "'%.*s' is not a finite decimal number", quoted(token), token.start);
    bool is_keyword = is_at(c, "if") || is_at(c, "else") || is_at(c, "and") || is_at(c, "or") || is_at(c, "not");
    if (token.sort != DG__NUMBER_TOKEN && (token.sort != DG__WORD_TOKEN || is_keyword))
        return refuse_token(c, "a value");
    if (c->stacked == DG__EXPRESSION_STACK)
        return REFUSE(c, DG_ELIMIT, token.start, "it needs more than %d values at once", DG__EXPRESSION_STACK);
    advance(c);
    if (token.sort == DG__NUMBER_TOKEN)
        c->program[emit(c, DG__PUSH_NUMBER, 0, 0, 1)].number = token.number;
    else if (accept(c, "("))
        return arguments_of(c, token);
    else
        c->program[emit(c, DG__PUSH_NAME, 0, (uint32_t)token.length, 1)].start = (uint64_t)(token.start - c->text);
    return DG_OK;
}

/* `**` binds tighter than a sign on its left, and looser than one on its right. It groups from the right. */
static dg_status factor(compiler *c)
{
    bool is_negated = false;
    for (; is_at(c, "-") || is_at(c, "+"); advance(c))
        is_negated ^= is_at(c, "-");
    DG__TRY(atom(c));
    if (accept(c, "**")) {
        DG__TRY(nested(c, factor));
        emit(c, DG__POWER, 0, 0, -1);
    }
    if (is_negated)
        emit(c, DG__NEGATE, 0, 0, 0);
    return DG_OK;
}

/* Operators of one precedence, which end with NULL. Their operations follow one another from `first` on. */
static dg_status arithmetic(compiler *c, rule operand, const char *const *symbols, dg__operation first)
{
    DG__TRY(operand(c));
    for (;;) {
        uint32_t which = 0;
        while (symbols[which] != NULL && !accept(c, symbols[which]))
            which++;
        if (symbols[which] == NULL)
            return DG_OK;
        DG__TRY(operand(c));
        emit(c, first + which, 0, 0, -1);
    }
}

static dg_status product(compiler *c)
{
    static const char *const symbols[] = {"*", "/", "//", "%", NULL};
    return arithmetic(c, factor, symbols, DG__MULTIPLY);
}

static dg_status sum(compiler *c)
{
    static const char *const symbols[] = {"+", "-", NULL};
    return arithmetic(c, product, symbols, DG__ADD);
}

/* Gives the outcomes of the comparison that comes next, or 0. */
static uint32_t accept_comparison(compiler *c)
{
    static const char *const symbols[] = {
        [DG__LESS] = "<",    [DG__LESS | DG__EQUAL] = "<=",    [DG__EQUAL] = "==",
        [DG__GREATER] = ">", [DG__GREATER | DG__EQUAL] = ">=", [DG__LESS | DG__GREATER] = "!="};
    for (uint32_t outcomes = 1; outcomes < DG__LENGTH(symbols); outcomes++)
        if (accept(c, symbols[outcomes]))
            return outcomes;
    return 0;
}

static dg_status comparison(compiler *c)
{
    uint32_t failures = 0;
    DG__TRY(sum(c));
    for (uint32_t outcomes = accept_comparison(c), next; outcomes != 0; outcomes = next) {
        DG__TRY(sum(c));
        next = accept_comparison(c);
        if (next != 0)
            failures = emit(c, DG__COMPARE_ON, outcomes, failures, -1);
        else
            emit(c, DG__COMPARE, outcomes, 0, -1);
    }
    land_here(c, failures);
    return DG_OK;
}

static dg_status negation(compiler *c)
{
    if (!accept(c, "not"))
        return comparison(c);
    DG__TRY(nested(c, negation));
    emit(c, DG__NOT, 0, 0, 0);
    return DG_OK;
}

static dg_status short_circuit(compiler *c, rule operand, const char *word, dg__operation operation)
{
    uint32_t exits = 0;
    DG__TRY(operand(c));
    while (accept(c, word)) {
        exits = emit(c, operation, 0, exits, -1);
        DG__TRY(operand(c));
    }
    land_here(c, exits);
    return DG_OK;
}

static dg_status conjunction(compiler *c)
{
    return short_circuit(c, negation, "and", DG__AND);
}

static dg_status disjunction(compiler *c)
{
    return short_circuit(c, conjunction, "or", DG__OR);
}

/* Whether an `if` of this level follows the value that starts here. */
static bool has_condition(const compiler *c)
{
    compiler ahead = *c;
    for (uint32_t open = 0; ahead.token.sort != DG__END_TOKEN; advance(&ahead)) {
        if (open == 0 && (is_at(&ahead, "if") || is_at(&ahead, ",") || is_at(&ahead, ")")))
            break;
        open += (uint32_t)(is_at(&ahead, "(") - is_at(&ahead, ")"));
    }
    return is_at(&ahead, "if");
}

/* In `a if test else b` the test runs first, so the program starts with a jump over `a`. */
static dg_status conditional(compiler *c)
{
    uint32_t exits = 0;
    while (has_condition(c)) {
        uint32_t entry = emit(c, DG__JUMP, 0, 0, 0);
        DG__TRY(disjunction(c));
        exits = emit(c, DG__JUMP, 0, exits, -1);
        c->program[entry].count = c->count;
        if (!accept(c, "if"))
            return refuse_token(c, "an operator");
        DG__TRY(disjunction(c));
        emit(c, DG__JUMP_IF, 0, entry + 1, -1);
        if (!accept(c, "else"))
            return refuse_token(c, "'else'");
    }
    DG__TRY(disjunction(c));
    land_here(c, exits);
    return DG_OK;
}

dg_status dg__expression_compile(dg__heap *heap, const char *text, dg__instruction **program,
                                 dg__expression_fault *fault)
{
    compiler c = {.text = text, .token = dg__read_token(text), .fault = fault};
    size_t bytes = strlen(text);
    *program = NULL;
    if (c.token.sort == DG__END_TOKEN)
        return DG_OK;
    if (bytes > MAX_TEXT_BYTES)
        return REFUSE(&c, DG_ELIMIT, text, "it is longer than %d bytes", MAX_TEXT_BYTES);
    /* No token gives more instructions than it has characters, but for the jumps of an `if` that lacks its `else`. */
    if ((c.program = dg__buffer_new(heap, 2 * bytes * sizeof *c.program)) == NULL)
        return DG_ENOMEM;
    dg_status status = conditional(&c);
    if (status == DG_OK && c.token.sort != DG__END_TOKEN)
        status = refuse_token(&c, "an operator");
    if (status == DG_OK)
        status = dg__buffer_replace(heap, program, c.program, c.count * sizeof *c.program);
    dg__buffer_release(c.program);
    return status;
}
