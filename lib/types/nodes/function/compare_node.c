/* Compares two values. An operation that their type does not have gives false. */
#include "types/nodes/function/function.h"

typedef struct compare {
    int32_t data_type, operation, mode;
} compare;

enum { LESS_THAN, LESS_EQUAL, GREATER_THAN, GREATER_EQUAL, EQUAL, NOT_EQUAL, BRIGHTER, DARKER };
enum { FLOATS, INTEGERS, VECTORS, COLORS, STRINGS, OBJECTS, COLLECTIONS, MATERIALS, DOT_PRODUCTS, DIRECTIONS };
enum { ELEMENT, LENGTH, AVERAGE, DOT_PRODUCT, DIRECTION };
enum { EPSILON_ROW = 2, THRESHOLD_ROW };

static const dg_property_info properties[] = {
    DG__PROPERTY(compare, data_type, DG_ENUM,
                 .options =
                     DG__OPTIONS("FLOAT", "INT", "VECTOR", "RGBA", "STRING", "OBJECT", "COLLECTION", "MATERIAL")),
    DG__PROPERTY(compare, operation, DG_ENUM,
                 .options = DG__OPTIONS("LESS_THAN", "LESS_EQUAL", "GREATER_THAN", "GREATER_EQUAL", "EQUAL",
                                        "NOT_EQUAL", "BRIGHTER", "DARKER")),
    DG__PROPERTY(compare, mode, DG_ENUM,
                 .options = DG__OPTIONS("ELEMENT", "LENGTH", "AVERAGE", "DOT_PRODUCT", "DIRECTION")),
    {0},
};

#define COMPARE_ALL(is_equal)                                                                                          \
    switch (operation) {                                                                                               \
        DG__EACH_CASE(LESS_THAN, out, a[i] < b[i]);                                                                    \
        DG__EACH_CASE(LESS_EQUAL, out, a[i] <= b[i]);                                                                  \
        DG__EACH_CASE(GREATER_THAN, out, a[i] > b[i]);                                                                 \
        DG__EACH_CASE(GREATER_EQUAL, out, a[i] >= b[i]);                                                               \
        DG__EACH_CASE(EQUAL, out, is_equal);                                                                           \
        DG__EACH_CASE(NOT_EQUAL, out, !(is_equal));                                                                    \
    default:                                                                                                           \
        memset(out, 0, count * sizeof *out);                                                                           \
    }

DG__INLINE void compare_arrays(int32_t operation, uint32_t count, const float *a, const float *b, const float *epsilon,
                               int32_t *out)
{
    COMPARE_ALL(fabsf(a[i] - b[i]) <= epsilon[i])
}

static bool holds(int32_t operation, float a, float b, float epsilon)
{
    int32_t result;
    compare_arrays(operation, 1, &a, &b, &epsilon, &result);
    return result != 0;
}

static int32_t operation_of(const void *settings)
{
    return ((const compare *)settings)->operation;
}

DG__TREE_FUNCTION(compare_floats)
{
    compare_arrays(operation_of(settings), count, inputs[0], inputs[1], inputs[EPSILON_ROW], outputs[0]);
}

DG__TREE_FUNCTION(compare_integers)
{
    const int32_t *a = inputs[0], *b = inputs[1], operation = operation_of(settings);
    int32_t *out = outputs[0];
    COMPARE_ALL(a[i] == b[i])
}

/* Vectors differ if any component does. All other operations must hold for every component. */
static bool holds_by_element(int32_t operation, dg_vec3 a, dg_vec3 b, float epsilon)
{
    int held =
        holds(operation, a.x, b.x, epsilon) + holds(operation, a.y, b.y, epsilon) + holds(operation, a.z, b.z, epsilon);
    return operation == NOT_EQUAL ? held > 0 : held == 3;
}

DG__TREE_FUNCTION(compare_vectors)
{
    const compare *self = settings;
    const dg_vec3 *a = inputs[0], *b = inputs[1];
    const float *epsilon = inputs[EPSILON_ROW],
                *threshold = self->mode >= DOT_PRODUCT ? inputs[THRESHOLD_ROW] : epsilon;
    int32_t *out = outputs[0], operation = self->operation;
    switch (self->mode) {
        DG__EACH_CASE(ELEMENT, out, holds_by_element(operation, a[i], b[i], epsilon[i]));
        DG__EACH_CASE(LENGTH, out, holds(operation, dg__length(a[i]), dg__length(b[i]), epsilon[i]));
        DG__EACH_CASE(AVERAGE, out,
                      holds(operation, (a[i].x + a[i].y + a[i].z) / 3, (b[i].x + b[i].y + b[i].z) / 3, epsilon[i]));
        DG__EACH_CASE(DOT_PRODUCT, out, holds(operation, dg__dot(a[i], b[i]), threshold[i], epsilon[i]));
        DG__EACH_CASE(
            DIRECTION, out,
            holds(operation, dg__angle_between(dg__normalize(a[i]), dg__normalize(b[i])), threshold[i], epsilon[i]));
    }
}

static float luminance(const dg__color *color)
{
    float result;
    dg__convert_values(DG_ATTRIBUTE_FLOAT_COLOR, DG_ATTRIBUTE_FLOAT, 1, color, &result);
    return result;
}

DG__TREE_FUNCTION(compare_colors)
{
    const dg__color *a = inputs[0], *b = inputs[1];
    const float *epsilon = inputs[EPSILON_ROW];
    int32_t *out = outputs[0], operation = operation_of(settings);
    switch (operation) {
        DG__EACH_CASE(BRIGHTER, out, luminance(&a[i]) > luminance(&b[i]));
        DG__EACH_CASE(DARKER, out, luminance(&a[i]) < luminance(&b[i]));
    default:
        for (uint32_t i = 0; i < count; i++)
            out[i] = operation >= EQUAL && holds_by_element(operation, a[i].rgb, b[i].rgb, epsilon[i]);
    }
}

/* Strings and references are never fields. */
DG__TREE_KERNEL(compare_singles)
{
    bool is_equal = DG__VALUE(0)->type == DG_SOCKET_STRING ? strcmp(dg__text_in(inputs[0]), dg__text_in(inputs[1])) == 0
                                                           : dg__same_bits(inputs[0], inputs[1], sizeof(dg_item));
    DG__OUTPUT(int32_t, 0) = operation_of(settings) == (is_equal ? EQUAL : NOT_EQUAL);
    return DG_OK;
}

#define PAIR(sort, ...) DG__IN("A", sort, .value = {__VA_ARGS__}), DG__IN("B", sort, .value = {__VA_ARGS__})
#define EPSILON DG__IN("Epsilon", FLOAT, .value = {0.001F})
#define SOCKETS(...) .sockets = DG__SOCKETS(__VA_ARGS__, DG__OUT("Result", BOOL))

static const dg__node_spec variants[] = {
    [FLOATS] = {SOCKETS(PAIR(FLOAT, 0), EPSILON), .function = compare_floats},
    [INTEGERS] = {SOCKETS(PAIR(INT, 0)), .function = compare_integers},
    [VECTORS] = {SOCKETS(PAIR(VECTOR, 0), EPSILON), .function = compare_vectors},
    [COLORS] = {SOCKETS(PAIR(COLOR, 0.8F, 0.8F, 0.8F, 1), EPSILON), .function = compare_colors},
    [STRINGS] = {SOCKETS(PAIR(STRING, 0)), .kernel = compare_singles},
    [OBJECTS] = {SOCKETS(PAIR(OBJECT, 0)), .kernel = compare_singles},
    [COLLECTIONS] = {SOCKETS(PAIR(COLLECTION, 0)), .kernel = compare_singles},
    [MATERIALS] = {SOCKETS(PAIR(MATERIAL, 0)), .kernel = compare_singles},
    [DOT_PRODUCTS] = {SOCKETS(PAIR(VECTOR, 0), EPSILON, DG__IN("C", FLOAT, .value = {0.9F})),
                      .function = compare_vectors},
    [DIRECTIONS] = {SOCKETS(PAIR(VECTOR, 0), EPSILON, DG__IN("Angle", FLOAT, .value = {0.0872665F})),
                    .function = compare_vectors},
};

static uint32_t variant(const void *settings)
{
    const compare *self = settings;
    if (self->data_type == VECTORS && self->mode >= DOT_PRODUCT)
        return self->mode == DOT_PRODUCT ? DOT_PRODUCTS : DIRECTIONS;
    return (uint32_t)self->data_type;
}

static uint32_t unused(const void *settings)
{
    const compare *self = settings;
    bool has_epsilon = self->data_type != INTEGERS && self->data_type < STRINGS;
    return has_epsilon && self->operation != EQUAL && self->operation != NOT_EQUAL ? 1U << EPSILON_ROW : 0;
}

const dg__node_spec dg__compare_node = {
    .info = {.name = "FunctionNodeCompare", DG__NODE_SETTINGS(compare, properties, .operation = GREATER_THAN)},
    .trees = DG__GEOMETRY_GROUP,
    .variants = variants,
    .variant = variant,
    .unused = unused};
