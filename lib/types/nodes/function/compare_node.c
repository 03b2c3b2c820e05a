/* Compares two numbers. */
#include "types/nodes/shader/shader.h"

typedef struct compare {
    int32_t data_type, operation;
} compare;

enum { LESS_THAN, LESS_EQUAL, GREATER_THAN, GREATER_EQUAL, EQUAL, NOT_EQUAL };
enum { FLOATS, INTEGERS };
enum { EPSILON_ROW = 2 };

static const dg_property_info properties[] = {
    DG__PROPERTY(compare, data_type, DG_ENUM, .options = DG__OPTIONS("FLOAT", "INT")),
    DG__PROPERTY(compare, operation, DG_ENUM,
                 .options =
                     DG__OPTIONS("LESS_THAN", "LESS_EQUAL", "GREATER_THAN", "GREATER_EQUAL", "EQUAL", "NOT_EQUAL")),
    {0},
};

#define COMPARE_ALL(is_equal)                                                                                          \
    switch (((const compare *)settings)->operation) {                                                                  \
        DG__EACH_CASE(LESS_THAN, out, a[i] < b[i]);                                                                    \
        DG__EACH_CASE(LESS_EQUAL, out, a[i] <= b[i]);                                                                  \
        DG__EACH_CASE(GREATER_THAN, out, a[i] > b[i]);                                                                 \
        DG__EACH_CASE(GREATER_EQUAL, out, a[i] >= b[i]);                                                               \
        DG__EACH_CASE(EQUAL, out, is_equal);                                                                           \
        DG__EACH_CASE(NOT_EQUAL, out, !(is_equal));                                                                    \
    }

DG__TREE_FUNCTION(compare_floats)
{
    const float *a = inputs[0], *b = inputs[1], *epsilon = inputs[EPSILON_ROW];
    int32_t *out = outputs[0];
    COMPARE_ALL(fabsf(a[i] - b[i]) <= epsilon[i])
}

DG__TREE_FUNCTION(compare_integers)
{
    const int32_t *a = inputs[0], *b = inputs[1];
    int32_t *out = outputs[0];
    COMPARE_ALL(a[i] == b[i])
}

static const dg__node_spec variants[] = {
    {.sockets = DG__SOCKETS(DG__IN("A", FLOAT), DG__IN("B", FLOAT), DG__IN("Epsilon", FLOAT, .value = {0.001F}),
                            DG__OUT("Result", BOOL)),
     .function = compare_floats},
    {.sockets = DG__SOCKETS(DG__IN("A", INT), DG__IN("B", INT), DG__OUT("Result", BOOL)), .function = compare_integers},
};

static uint32_t unused(const void *settings)
{
    const compare *self = settings;
    return self->data_type == FLOATS && self->operation < EQUAL ? 1U << EPSILON_ROW : 0;
}

const dg__node_spec dg__compare_node = {
    .info = {.name = "FunctionNodeCompare", DG__NODE_SETTINGS(compare, properties, .operation = GREATER_THAN)},
    .trees = DG__GEOMETRY_GROUP,
    .variants = variants,
    .unused = unused};
