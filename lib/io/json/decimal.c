#include "io/json/decimal.h"

#include "io/json/document.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* digits x 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

/* Rounds with printf, and skips the decimal point, which depends on the locale. */
static decimal round_to(double size, int digit_count)
{
    char text[2 * DG__DECIMAL_SIZE];
    decimal rounded = {0};
    snprintf(text, sizeof text, "%.*e", digit_count - 1, size);
    const char *mark = strrchr(text, 'e');
    for (const char *c = text; c < mark; c++)
        if (*c >= '0' && *c <= '9')
            rounded.digits = rounded.digits * 10 + (uint64_t)(*c - '0');
    rounded.exponent = (int)strtol(mark + 1, NULL, 10) - (digit_count - 1);
    return rounded;
}

static double value_of(decimal number)
{
    char text[DG__DECIMAL_SIZE];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", number.digits, number.exponent);
    return strtod(text, NULL);
}

/*
 * Most floats need no printf. Powers of ten up to 10^22 are exact, so one division rounds just as strtod does. Above
 * 2^24 a whole number may have digits to spare, and is left to the general way.
 */
static bool shorten_quickly(float size, decimal *found)
{
    /* A float holds six digits, so any shorter spelling is what these give with zeros at the end. */
    int places = 0;
    while (places < DG__JSON_MAX_PLACES && size != 0 && size * dg__powers_of_ten[places] < 1e5)
        places++;
    for (; places <= DG__JSON_MAX_PLACES && size < 0x1p24F && FLT_EVAL_METHOD == 0; places++) {
        int64_t digits = llrint(size * dg__powers_of_ten[places]);
        if ((float)((double)digits / dg__powers_of_ten[places]) == size) {
            *found = (decimal){(uint64_t)digits, -places};
            return true;
        }
    }
    return false;
}

static decimal shorten(double size, bool is_float)
{
    for (int digit_count = 1;; digit_count++) {
        decimal rounded = round_to(size, digit_count);
        double read = value_of(rounded);
        if (digit_count == DBL_DECIMAL_DIG || (is_float ? read < 0x1.ffffffp127 && (float)read == size : read == size))
            return rounded;
    }
}

static char *append(char *at, const char *from, int count)
{
    memcpy(at, from, (size_t)count);
    return at + count;
}

static size_t spell(bool is_negative, decimal number, char *text)
{
    static const char zeros[] = "0000000000000000";
    char room[DG__DECIMAL_SIZE], *digits = room + sizeof room, *at = text;
    for (; number.digits != 0 && number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    do
        *--digits = (char)('0' + number.digits % 10);
    while ((number.digits /= 10) != 0);
    int count = (int)(room + sizeof room - digits), whole = count + number.exponent;
    at = append(at, "-", is_negative);
    if (whole < -4 || whole > 16) {
        at = append(append(append(at, digits, 1), ".", count > 1), digits + 1, count - 1);
        at += snprintf(at, sizeof "e-324", "e%d", (whole - 1) % 1000);
    } else if (whole <= 0) {
        at = append(append(append(at, "0.", 2), zeros, -whole), digits, count);
    } else if (whole < count) {
        at = append(append(append(at, digits, whole), ".", 1), digits + whole, count - whole);
    } else {
        at = append(append(at, digits, count), zeros, whole - count);
        /* Many readers take -0 for an integer, and drop its sign. */
        at = append(at, ".0", is_negative && digits[0] == '0' ? 2 : 0);
    }
    *at = '\0';
    return (size_t)(at - text);
}

size_t dg__spell_float(float value, char text[DG__DECIMAL_SIZE])
{
    decimal number;
    if (!shorten_quickly(fabsf(value), &number))
        number = shorten(fabsf(value), true);
    return spell(signbit(value) != 0, number, text);
}

size_t dg__spell_int(int32_t value, char text[DG__DECIMAL_SIZE])
{
    return spell(value < 0, (decimal){(uint64_t)llabs(value), 0}, text);
}

size_t dg__spell_double(double value, char text[DG__DECIMAL_SIZE])
{
    return spell(signbit(value) != 0, shorten(fabs(value), false), text);
}
