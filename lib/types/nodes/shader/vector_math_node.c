/* Operations on up to three vectors. */
#include "types/nodes/shader/math_node.h"

typedef struct vector_math {
    int32_t operation;
} vector_math;

/* Rows of the table of sockets, as bits. */
enum { A = 1, B = 2, C = 4, FACTOR = 8, VECTOR = 16, NUMBER = 32 };

#define EACH_VECTOR(out, expression)                                                                                   \
    for (uint32_t i = 0; i < count; i++)                                                                               \
    (out)[i] = (expression)
#define EACH_COMPONENT(operation) dg__calculate(DG__MATH_##operation, 3 * (size_t)count, inputs, outputs[0])

/* Name, sockets used, and the statement that fills the result. */
/* clang-format off */
#define EACH_OPERATION(X) \
    X(ADD, A | B | VECTOR, EACH_COMPONENT(ADD)) \
    X(SUBTRACT, A | B | VECTOR, EACH_COMPONENT(SUBTRACT)) \
    X(MULTIPLY, A | B | VECTOR, EACH_COMPONENT(MULTIPLY)) \
    X(DIVIDE, A | B | VECTOR, EACH_COMPONENT(DIVIDE)) \
    X(MULTIPLY_ADD, A | B | C | VECTOR, EACH_COMPONENT(MULTIPLY_ADD)) \
    X(CROSS_PRODUCT, A | B | VECTOR, EACH_VECTOR(vector, dg__cross(a[i], b[i]))) \
    X(PROJECT, A | B | VECTOR, EACH_VECTOR(vector, project(a[i], b[i]))) \
    X(REFLECT, A | B | VECTOR, EACH_VECTOR(vector, dg__subtract(a[i], dg__scale(project(a[i], b[i]), 2)))) \
    X(DOT_PRODUCT, A | B | NUMBER, dot_all(number, count, a, b)) \
    X(DISTANCE, A | B | NUMBER, EACH_VECTOR(number, dg__length(dg__subtract(a[i], b[i])))) \
    X(LENGTH, A | NUMBER, EACH_VECTOR(number, dg__length(a[i]))) \
    X(SCALE, A | FACTOR | VECTOR, scale_all(vector, count, a, factor)) \
    X(NORMALIZE, A | VECTOR, EACH_VECTOR(vector, dg__normalize(a[i]))) \
    X(ABSOLUTE, A | VECTOR, EACH_COMPONENT(ABSOLUTE)) \
    X(MINIMUM, A | B | VECTOR, EACH_COMPONENT(MINIMUM)) \
    X(MAXIMUM, A | B | VECTOR, EACH_COMPONENT(MAXIMUM)) \
    X(FLOOR, A | VECTOR, EACH_COMPONENT(FLOOR)) \
    X(CEIL, A | VECTOR, EACH_COMPONENT(CEIL)) \
    X(FRACTION, A | VECTOR, EACH_COMPONENT(FRACT)) \
    X(MODULO, A | B | VECTOR, EACH_COMPONENT(MODULO)) \
    X(SNAP, A | B | VECTOR, EACH_COMPONENT(SNAP)) \
    X(SINE, A | VECTOR, EACH_COMPONENT(SINE)) \
    X(COSINE, A | VECTOR, EACH_COMPONENT(COSINE)) \
    X(TANGENT, A | VECTOR, EACH_COMPONENT(TANGENT)) \
    X(REFRACT, A | B | FACTOR | VECTOR, EACH_VECTOR(vector, refract(a[i], dg__normalize(b[i]), factor[i]))) \
    X(FACEFORWARD, A | B | C | VECTOR, EACH_VECTOR(vector, dg__dot(b[i], c[i]) < 0 ? a[i] : dg__scale(a[i], -1))) \
    X(POWER, A | B | VECTOR, EACH_COMPONENT(POWER)) \
    X(SIGN, A | VECTOR, EACH_COMPONENT(SIGN)) \
    X(ROUND, A | VECTOR, EACH_COMPONENT(ROUND)) \
    X(WRAP, A | B | C | VECTOR, EACH_COMPONENT(WRAP))
/* clang-format on */

#define AS_LABEL(name, used, statement) name,
#define AS_NAME(name, used, statement) #name,
#define AS_SOCKETS(name, used, statement) used,
#define AS_CASE(name, used, statement)                                                                                 \
    case name:                                                                                                         \
        statement; /* NOLINT(bugprone-macro-parentheses) */                                                            \
        break;

enum { EACH_OPERATION(AS_LABEL) };
static const char *const operations[] = {EACH_OPERATION(AS_NAME) NULL};
static const uint8_t used_sockets[] = {EACH_OPERATION(AS_SOCKETS)};

static const dg_property_info properties[] = {DG__PROPERTY(vector_math, operation, DG_ENUM, .options = operations),
                                              {0}};

static dg_vec3 project(dg_vec3 v, dg_vec3 onto)
{
    return dg__scale(onto, dg__ratio(dg__dot(v, onto), dg__dot(onto, onto)));
}

/* Snell's law, as GLSL has it. Total reflection gives zero. */
static dg_vec3 refract(dg_vec3 ray, dg_vec3 normal, float ratio)
{
    float cosine = dg__dot(normal, ray), squared = 1 - ratio * ratio * (1 - cosine * cosine);
    return squared < 0 ? (dg_vec3){0, 0, 0}
                       : dg__subtract(dg__scale(ray, ratio), dg__scale(normal, ratio * cosine + sqrtf(squared)));
}

static void dot_all(float *out, size_t count, const dg_vec3 *a, const dg_vec3 *b)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        dg__row_vectors u = dg__load_vectors(a + i), v = dg__load_vectors(b + i);
        DG__ROW(out, i) = u.x * v.x + u.y * v.y + u.z * v.z;
    }
    for (; i < count; i++)
        out[i] = dg__dot(a[i], b[i]);
}

static void scale_all(dg_vec3 *out, size_t count, const dg_vec3 *vectors, const float *factors)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        dg__row f = DG__ROW(factors, i);
        DG__ROW(out + i, 0) = DG__ROW(vectors + i, 0) * DG__ROW_PICK(f, 0, 0, f, 0, 1);
        DG__ROW(out + i, 4) = DG__ROW(vectors + i, 4) * DG__ROW_PICK(f, 1, 1, f, 2, 2);
        DG__ROW(out + i, 8) = DG__ROW(vectors + i, 8) * DG__ROW_PICK(f, 2, 3, f, 3, 3);
    }
    for (; i < count; i++)
        out[i] = dg__scale(vectors[i], factors[i]);
}

DG__TREE_FUNCTION(calculate)
{
    const dg_vec3 *a = inputs[0], *b = inputs[1], *c = inputs[2];
    const float *factor = inputs[3];
    dg_vec3 *vector = outputs[0];
    float *number = outputs[1];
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
