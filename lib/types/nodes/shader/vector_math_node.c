/* Operations on up to three vectors. */
#include "types/nodes/shader/shader.h"

typedef struct vector_math {
    int32_t operation;
} vector_math;

/* Rows of the table of sockets, as bits. */
enum { A = 1, B = 2, C = 4, FACTOR = 8, VECTOR = 16, NUMBER = 32 };

#define EACH_AXIS(f, u, v) ((dg_vec3){f((u).x, (v).x), f((u).y, (v).y), f((u).z, (v).z)})
#define EACH_AXIS_OF(f, u) ((dg_vec3){f((u).x), f((u).y), f((u).z)})

/* Name, sockets used, where the result goes, and the result. */
/* clang-format off */
#define EACH_OPERATION(X) \
    X(ADD, A | B | VECTOR, vector, dg__add(a[i], b[i])) \
    X(SUBTRACT, A | B | VECTOR, vector, dg__subtract(a[i], b[i])) \
    X(MULTIPLY, A | B | VECTOR, vector, dg__multiply(a[i], b[i])) \
    X(DIVIDE, A | B | VECTOR, vector, EACH_AXIS(dg__ratio, a[i], b[i])) \
    X(MULTIPLY_ADD, A | B | C | VECTOR, vector, dg__add(dg__multiply(a[i], b[i]), c[i])) \
    X(CROSS_PRODUCT, A | B | VECTOR, vector, dg__cross(a[i], b[i])) \
    X(PROJECT, A | B | VECTOR, vector, project(a[i], b[i])) \
    X(REFLECT, A | B | VECTOR, vector, dg__subtract(a[i], dg__scale(project(a[i], b[i]), 2))) \
    X(DOT_PRODUCT, A | B | NUMBER, number, dg__dot(a[i], b[i])) \
    X(DISTANCE, A | B | NUMBER, number, dg__length(dg__subtract(a[i], b[i]))) \
    X(LENGTH, A | NUMBER, number, dg__length(a[i])) \
    X(SCALE, A | FACTOR | VECTOR, vector, dg__scale(a[i], factor[i])) \
    X(NORMALIZE, A | VECTOR, vector, dg__normalize(a[i])) \
    X(ABSOLUTE, A | VECTOR, vector, EACH_AXIS_OF(fabsf, a[i])) \
    X(MINIMUM, A | B | VECTOR, vector, EACH_AXIS(DG__MIN, a[i], b[i])) \
    X(MAXIMUM, A | B | VECTOR, vector, EACH_AXIS(DG__MAX, a[i], b[i])) \
    X(FLOOR, A | VECTOR, vector, EACH_AXIS_OF(floorf, a[i])) \
    X(CEIL, A | VECTOR, vector, EACH_AXIS_OF(ceilf, a[i])) \
    X(FRACTION, A | VECTOR, vector, dg__subtract(a[i], EACH_AXIS_OF(floorf, a[i]))) \
    X(MODULO, A | B | VECTOR, vector, EACH_AXIS(dg__remainder, a[i], b[i])) \
    X(SNAP, A | B | VECTOR, vector, EACH_AXIS(dg__snap, a[i], b[i])) \
    X(SINE, A | VECTOR, vector, EACH_AXIS_OF(sinf, a[i])) \
    X(COSINE, A | VECTOR, vector, EACH_AXIS_OF(cosf, a[i]))
/* clang-format on */

#define AS_LABEL(name, used, place, result) name,
#define AS_NAME(name, used, place, result) #name,
#define AS_SOCKETS(name, used, place, result) used,
#define AS_CASE(name, used, place, result) DG__EACH_CASE(name, place, result);

enum { EACH_OPERATION(AS_LABEL) };
static const char *const operations[] = {EACH_OPERATION(AS_NAME) NULL};
static const uint8_t used_sockets[] = {EACH_OPERATION(AS_SOCKETS)};

static const dg_property_info properties[] = {DG__PROPERTY(vector_math, operation, DG_ENUM, .options = operations),
                                              {0}};

static dg_vec3 project(dg_vec3 v, dg_vec3 onto)
{
    return dg__scale(onto, dg__ratio(dg__dot(v, onto), dg__dot(onto, onto)));
}

DG__TREE_FUNCTION(calculate)
{
    const dg_vec3 *a = inputs[0], *b = inputs[1], *c = inputs[2];
    const float *factor = inputs[3];
    dg_vec3 *restrict vector = outputs[0];
    float *restrict number = outputs[1];
    switch (((const vector_math *)settings)->operation) {
        EACH_OPERATION(AS_CASE)
    }
}

static uint32_t unused(const void *settings)
{
    return ~(uint32_t)used_sockets[((const vector_math *)settings)->operation];
}

const dg__node_spec dg__vector_math_node = {
    .info = {.name = "ShaderNodeVectorMath", DG__NODE_SETTINGS(vector_math, properties, 0)},
    .sockets = DG__SOCKETS(DG__IN("Vector", VECTOR), DG__IN("Vector_001", VECTOR), DG__IN("Vector_002", VECTOR),
                           DG__IN("Scale", FLOAT, .value = {1}), DG__OUT("Vector", VECTOR), DG__OUT("Value", FLOAT)),
    .function = calculate,
    .unused = unused};
