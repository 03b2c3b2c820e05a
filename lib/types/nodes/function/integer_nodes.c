/* Operations on booleans, integers and their bits. A result that overflows wraps round, and dividing by 0 gives 0. */
#include "types/nodes/function/function.h"

static int64_t quotient(int64_t a, int64_t b)
{
    return b != 0 ? a / b : 0;
}

static int64_t modulo(int64_t a, int64_t b)
{
    return b != 0 ? a % b : 0;
}

static int64_t floored_quotient(int64_t a, int64_t b)
{
    return quotient(a, b) - (modulo(a, b) * b < 0);
}

static int64_t magnitude(int64_t a)
{
    return a < 0 ? -a : a;
}

/* Halves go away from zero. */
static int64_t rounded_quotient(int64_t a, int64_t b)
{
    return quotient(2 * a + (a < 0 ? -magnitude(b) : magnitude(b)), 2 * b);
}

/* By repeated squaring. */
static uint32_t power(int64_t base, int64_t exponent)
{
    if (exponent < 0 && magnitude(base) != 1)
        return 0;
    uint32_t result = 1, square = (uint32_t)base;
    for (int64_t rest = magnitude(exponent); rest != 0; rest /= 2, square *= square)
        result *= rest % 2 != 0 ? square : 1;
    return result;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return magnitude(a);
}

/* To the left; or by a negative count to the right, with zeros coming in. */
static uint32_t shifted(uint32_t bits, int64_t by)
{
    return magnitude(by) >= 32 ? 0 : by >= 0 ? bits << by : bits >> -by;
}

/* Name, a bit for each input that is not used, and the result from the int64_t values a, b and c. */
/* clang-format off */
#define EACH_BOOLEAN_OPERATION(X) \
    X(AND, 0, a && b) \
    X(OR, 0, a || b) \
    X(NOT, 2, !a) \
    X(NAND, 0, !(a && b)) \
    X(NOR, 0, !(a || b)) \
    X(XNOR, 0, !a == !b) \
    X(XOR, 0, !a != !b) \
    X(IMPLY, 0, !a || b) \
    X(NIMPLY, 0, a && !b)

#define EACH_INTEGER_OPERATION(X) \
    X(ADD, 4, a + b) \
    X(SUBTRACT, 4, a - b) \
    X(MULTIPLY, 4, a * b) \
    X(DIVIDE, 4, quotient(a, b)) \
    X(MULTIPLY_ADD, 0, a * b + c) \
    X(ABSOLUTE, 6, magnitude(a)) \
    X(NEGATE, 6, -a) \
    X(POWER, 4, power(a, b)) \
    X(MINIMUM, 4, DG__MIN(a, b)) \
    X(MAXIMUM, 4, DG__MAX(a, b)) \
    X(SIGN, 6, (a > 0) - (a < 0)) \
    X(DIVIDE_ROUND, 4, rounded_quotient(a, b)) \
    X(DIVIDE_FLOOR, 4, floored_quotient(a, b)) \
    X(DIVIDE_CEIL, 4, -floored_quotient(-a, b)) \
    X(FLOORED_MODULO, 4, b != 0 ? a - floored_quotient(a, b) * b : 0) \
    X(MODULO, 4, modulo(a, b)) \
    X(GCD, 4, common_divisor(a, b)) \
    X(LCM, 4, quotient(magnitude(a * b), common_divisor(a, b)))

#define EACH_BIT_OPERATION(X) \
    X(AND, 4, a & b) \
    X(OR, 4, a | b) \
    X(XOR, 4, a ^ b) \
    X(NOT, 6, ~a) \
    X(SHIFT, 2, shifted((uint32_t)a, c)) \
    X(ROTATE, 2, shifted((uint32_t)a, c & 31) | shifted((uint32_t)a, (c & 31) - 32))
/* clang-format on */

#define AS_LABEL(name, unused, result) name,
#define AS_NAME(name, unused, result) #name,
#define AS_UNUSED(name, unused, result) unused,
#define AS_CASE(name, unused, result)                                                                                  \
    case name:                                                                                                         \
        for (uint32_t i = 0; i < count; i++) {                                                                         \
            DG__SPARE int64_t a = first[i], b = second[i], c = third[i];                                               \
            out[i] = (uint32_t)(result);                                                                               \
        }                                                                                                              \
        break;

/* Defines a node's function, its properties and its `unused`. `last` is the place of its last input. */
#define OPERATIONS(sort, EACH, last)                                                                                   \
    DG__TREE_FUNCTION(sort##_math)                                                                                     \
    {                                                                                                                  \
        enum { EACH(AS_LABEL) };                                                                                       \
        const int32_t *first = inputs[0], *second = inputs[1], *third = inputs[last];                                  \
        uint32_t *out = outputs[0];                                                                                    \
        switch (*(const int32_t *)settings) {                                                                          \
            EACH(AS_CASE)                                                                                              \
        }                                                                                                              \
    }                                                                                                                  \
    static uint32_t sort##_unused(const void *settings)                                                                \
    {                                                                                                                  \
        static const uint8_t masks[] = {EACH(AS_UNUSED)};                                                              \
        return masks[*(const int32_t *)settings];                                                                      \
    }                                                                                                                  \
    static const char *const sort##_names[] = {EACH(AS_NAME) NULL};                                                    \
    static const dg_property_info sort##_properties[] = {                                                              \
        {.name = "operation", .type = DG_ENUM, .options = sort##_names}, {0}};

OPERATIONS(boolean, EACH_BOOLEAN_OPERATION, 1)
OPERATIONS(integer, EACH_INTEGER_OPERATION, 2)
OPERATIONS(bit, EACH_BIT_OPERATION, 2)

DG__TREE_FUNCTION(round_to_integer)
{
    enum { ROUND, FLOOR, CEILING, TRUNCATE };
    const float *in = inputs[0];
    int32_t *out = outputs[0];
    switch (*(const int32_t *)settings) {
        DG__EACH_CASE(ROUND, out, dg__to_integer(roundf(in[i])));
        DG__EACH_CASE(FLOOR, out, dg__to_integer(floorf(in[i])));
        DG__EACH_CASE(CEILING, out, dg__to_integer(ceilf(in[i])));
        DG__EACH_CASE(TRUNCATE, out, dg__to_integer(in[i]));
    }
}

static const dg_property_info rounding_properties[] = {
    {.name = "rounding_mode", .type = DG_ENUM, .options = DG__OPTIONS("ROUND", "FLOOR", "CEILING", "TRUNCATE")}, {0}};

const dg__node_spec dg__integer_nodes[] = {
    {DG__FUNCTION_NODE("BooleanMath", boolean_math, DG__IN("Boolean", BOOL), DG__IN("Boolean_001", BOOL),
                       DG__OUT("Boolean", BOOL)),
     DG__FUNCTION_SETTINGS(int32_t, boolean_properties, 0), .unused = boolean_unused},
    {DG__FUNCTION_NODE("IntegerMath", integer_math, DG__IN("Value", INT), DG__IN("Value_001", INT),
                       DG__IN("Value_002", INT), DG__OUT("Value", INT)),
     DG__FUNCTION_SETTINGS(int32_t, integer_properties, 0), .unused = integer_unused},
    {DG__FUNCTION_NODE("BitMath", bit_math, DG__IN("A", INT), DG__IN("B", INT), DG__IN("Shift", INT),
                       DG__OUT("Value", INT)),
     DG__FUNCTION_SETTINGS(int32_t, bit_properties, 0), .unused = bit_unused},
    {DG__FUNCTION_NODE("FloatToInt", round_to_integer, DG__IN("Float", FLOAT), DG__OUT("Integer", INT)),
     DG__FUNCTION_SETTINGS(int32_t, rounding_properties, 0)},
    {.info.name = NULL},
};
