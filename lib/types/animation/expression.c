/* Runs a compiled expression. */
#include "types/animation/expression.h"

#include <math.h>

static double radians(double angle)
{
    return angle * (DG__PI_DOUBLE / 180);
}

static double degrees(double angle)
{
    return angle * (180 / DG__PI_DOUBLE);
}

static double lesser(double a, double b)
{
    return b < a ? b : a;
}

static double greater(double a, double b)
{
    return b > a ? b : a;
}

static double logarithm(const double *x, uint32_t count)
{
    if (x[0] <= 0 || x[count - 1] <= 0 || (count == 2 && x[1] == 1))
        return NAN;
    return count == 1 ? log(x[0]) : log(x[0]) / log(x[1]);
}

static double power(double base, double exponent)
{
    return base == 0 && exponent < 0 ? NAN : pow(base, exponent);
}

/* Python's remainder, which has the sign of the divisor. */
static double modulo(double dividend, double divisor)
{
    double rest = fmod(dividend, divisor);
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

/* The floor comes from the remainder, since a quotient may round up to a whole number: 1 // 0.1 is 9. */
static double divide(uint16_t operation, double dividend, double divisor)
{
    if (operation == DG__DIVIDE)
        return dividend / divisor;
    double rest = modulo(dividend, divisor);
    return operation == DG__MODULO ? rest : round((dividend - rest) / divisor);
}

static double lerp(const double *x, uint32_t count)
{
    (void)count;
    return x[0] * (1 - x[2]) + x[1] * x[2];
}

/* The bounds default to 0 and 1. */
static double clamp(const double *x, uint32_t count)
{
    double low = count > 1 ? x[1] : 0, high = count > 2 ? x[2] : 1;
    return x[0] < low ? low : DG__MIN(x[0], high);
}

static double smoothstep(const double *x, uint32_t count)
{
    (void)count;
    double along = x[0] == x[1] ? NAN : (x[2] - x[0]) / (x[1] - x[0]);
    along = along < 0 ? 0 : along > 1 ? 1 : along;
    return along * along * (3 - 2 * along);
}

const dg__function dg__functions[] = {
    {"min", 1, UINT32_MAX, .of_two = lesser},
    {"max", 1, UINT32_MAX, .of_two = greater},
    {"abs", 1, 1, .of_one = fabs},
    {"fabs", 1, 1, .of_one = fabs},
    {"floor", 1, 1, .of_one = floor},
    {"ceil", 1, 1, .of_one = ceil},
    {"trunc", 1, 1, .of_one = trunc},
    {"round", 1, 1, .of_one = round},
    {"rint", 1, 1, .of_one = rint},
    {"int", 1, 1, .of_one = trunc},
    {"sin", 1, 1, .of_one = sin},
    {"cos", 1, 1, .of_one = cos},
    {"tan", 1, 1, .of_one = tan},
    {"asin", 1, 1, .of_one = asin},
    {"acos", 1, 1, .of_one = acos},
    {"atan", 1, 1, .of_one = atan},
    {"atan2", 2, 2, .of_two = atan2},
    {"exp", 1, 1, .of_one = exp},
    {"log", 1, 2, .of_many = logarithm},
    {"sqrt", 1, 1, .of_one = sqrt},
    {"pow", 2, 2, .of_two = power},
    {"fmod", 2, 2, .of_two = fmod},
    {"radians", 1, 1, .of_one = radians},
    {"degrees", 1, 1, .of_one = degrees},
    {"lerp", 3, 3, .of_many = lerp},
    {"clamp", 1, 3, .of_many = clamp},
    {"smoothstep", 3, 3, .of_many = smoothstep},
    {0},
};

static bool holds(uint16_t outcomes, double left, double right)
{
    return (outcomes & (left < right ? DG__LESS : left > right ? DG__GREATER : DG__EQUAL)) != 0;
}

static double call(const dg__instruction *step, const double *arguments)
{
    const dg__function *function = &dg__functions[step->which];
    if (function->of_two == NULL)
        return function->of_one != NULL ? function->of_one(arguments[0]) : function->of_many(arguments, step->count);
    double result = arguments[0];
    for (uint32_t i = 1; i < step->count; i++)
        result = function->of_two(result, arguments[i]);
    return result;
}

const char *dg__expression_run(const dg__instruction *program, uint32_t count, const double *inputs, double *result)
{
    /* The top of the stack is cached in `top`, so the first push stores a dummy value. */
    double stack[DG__EXPRESSION_STACK + 1], *below = stack, top = 0;
    for (uint32_t next = 0; next < count;) {
        const dg__instruction *step = &program[next++];
        bool jumps = false;
        /* NOLINTBEGIN(clang-analyzer-core.*,clang-analyzer-security.*): the compiler balances the stack. */
        switch (step->operation) {
        case DG__PUSH_NUMBER:
        case DG__PUSH_INPUT:
            *below++ = top;
            top = step->operation == DG__PUSH_NUMBER ? step->number : inputs[step->count];
            break;
        case DG__NEGATE:
            top = -top;
            break;
        case DG__NOT:
            top = top == 0;
            break;
        case DG__ADD:
            top = *--below + top;
            break;
        case DG__SUBTRACT:
            top = *--below - top;
            break;
        case DG__MULTIPLY:
            top = *--below * top;
            break;
        case DG__DIVIDE:
        case DG__FLOOR_DIVIDE:
        case DG__MODULO:
            if (top == 0)
                return "divides by zero";
            top = divide(step->operation, *--below, top);
            break;
        case DG__POWER:
            top = power(*--below, top);
            break;
        case DG__COMPARE:
            top = holds(step->which, *--below, top);
            break;
        case DG__COMPARE_ON:
            jumps = !holds(step->which, *--below, top);
            top = jumps ? 0 : top;
            break;
        case DG__CALL:
            *below = top;
            below -= step->count - 1;
            top = call(step, below);
            break;
        case DG__JUMP:
            jumps = true;
            break;
        case DG__JUMP_IF:
            jumps = top != 0;
            top = *--below;
            break;
        case DG__AND:
        case DG__OR:
            jumps = (top != 0) == (step->operation == DG__OR);
            top = jumps ? top : *--below;
            break;
        default:
            break;
        }
        /* NOLINTEND(clang-analyzer-core.*,clang-analyzer-security.*) */
        if (!isfinite(top))
            return isnan(top) ? "calls a function outside its domain" : "overflows";
        if (jumps)
            next = step->count;
    }
    *result = top;
    return NULL;
}
