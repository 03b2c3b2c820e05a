#include "types/animation/expression_tokens.h"

#include "base/common.h"

#include <math.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Every character beyond ASCII counts as a letter. */
static bool is_in_word(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c) || (unsigned char)c >= 0x80;
}

/* Steps over a digit, and over an underscore between it and the next. */
static const char *after_digit(const char *at)
{
    return at + (at[1] == '_' && is_digit(at[2]) ? 2 : 1);
}

/* Rounds correctly up to 15 digits and a power of 22, where both factors are exact; beyond, to a few bits. */
static double scale_by_tens(uint64_t digits, int64_t exponent)
{
    double value = (double)digits;
    for (int64_t left = exponent < 0 ? -exponent : exponent; left > 0 && value != 0 && isfinite(value); left -= 22) {
        double factor = 1;
        for (int64_t i = 0; i < DG__MIN(left, 22); i++)
            factor *= 10;
        value = exponent < 0 ? value / factor : value * factor;
    }
    return value;
}

static const char *read_exponent(const char *at, int64_t *exponent)
{
    if (*at != 'e' && *at != 'E')
        return at;
    const char *digit = at + (at[1] == '+' || at[1] == '-' ? 2 : 1);
    int64_t size = 0;
    if (!is_digit(*digit))
        return at;
    for (; is_digit(*digit); digit = after_digit(digit))
        size = DG__MIN(size * 10 + (*digit - '0'), (int64_t)INT32_MAX);
    *exponent += at[1] == '-' ? -size : size;
    return digit;
}

static dg__token read_number(const char *start)
{
    const char *at = start;
    uint64_t digits = 0;
    int64_t exponent = 0;
    for (int is_fraction = 0; is_fraction < 2; is_fraction++) {
        for (; is_digit(*at); at = after_digit(at)) {
            bool fits = digits < UINT64_MAX / 10;
            digits = fits ? digits * 10 + (uint64_t)(*at - '0') : digits;
            exponent += !fits - is_fraction;
        }
        at += !is_fraction && *at == '.';
    }
    const char *end = at = read_exponent(at, &exponent);
    while (is_in_word(*end) || *end == '.')
        end++;
    return (dg__token){end == at ? DG__NUMBER_TOKEN : DG__BAD_NUMBER_TOKEN, start, (size_t)(end - start),
                       scale_by_tens(digits, exponent)};
}

dg__token dg__read_token(const char *at)
{
    at += strspn(at, " \t\r\n");
    if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1])))
        return read_number(at);
    dg__token token = {.sort = *at == '\0' ? DG__END_TOKEN : DG__WORD_TOKEN, .start = at};
    while (is_in_word(at[token.length]))
        token.length++;
    if (token.length == 0 && *at != '\0') {
        bool is_pair = at[1] == '=' ? strchr("<>=!", *at) != NULL : at[1] == *at && strchr("*/<>&|", *at) != NULL;
        token.sort = DG__SYMBOL_TOKEN;
        token.length = is_pair ? 2 : 1;
    }
    return token;
}
