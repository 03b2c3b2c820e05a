/* Random Value and Hash Value. */
#include "geometry/hashes.h"
#include "geometry/noise.h"
#include "types/nodes/node.h"

enum { MIN, MAX, ID, SEED };

/* Fills `hashes`, which is the node's output, for the node to turn each into a value in its place. */
static void hash_pairs(const dg__function_data *data, const void *a, const void *b, uint32_t width, uint32_t count,
                       void *hashes)
{
    DG__PICK_KERNEL(data->avx2, dg__hash_pairs)(a, b, width, count, hashes);
}

static uint32_t hash_at(const void *hashes, size_t index)
{
    uint32_t hash;
    memcpy(&hash, (const char *)hashes + index * sizeof hash, sizeof hash);
    return hash;
}

/* For numbers and for vectors. */
DG__TREE_FUNCTION(random_floats)
{
    uint32_t width = dg__socket_width(((const dg__function_data *)user)->output_type);
    const float *min = inputs[MIN], *max = inputs[MAX];
    float *values = outputs[0];
    hash_pairs(user, inputs[SEED], inputs[ID], width, count, values);
    for (size_t i = 0; i < (size_t)count * width; i++)
        values[i] = dg__hash_fraction(hash_at(values, i)) * (max[i] - min[i]) + min[i];
}

/* The ends are both included, and may come in either order. */
DG__TREE_FUNCTION(random_integers)
{
    const int32_t *min = inputs[MIN], *max = inputs[MAX];
    uint32_t *values = outputs[0];
    hash_pairs(user, inputs[ID], inputs[SEED], 1, count, values);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = (uint32_t)DG__MIN(min[i], max[i]), choices = (uint32_t)DG__MAX(min[i], max[i]) - low + 1;
        values[i] = choices != 0 ? low + values[i] % choices : low + values[i];
    }
}

DG__TREE_FUNCTION(random_booleans)
{
    const float *probability = inputs[0];
    uint32_t *values = outputs[0];
    hash_pairs(user, inputs[1], inputs[2], 1, count, values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = dg__hash_fraction(values[i]) <= probability[i];
}

#define RANDOM_VALUE(type, ...)                                                                                        \
    DG__SOCKETS(__VA_ARGS__, DG__IN("ID", INT, .flags = DG__SOCKET_ID), DG__IN("Seed", INT), DG__OUT("Value", type))

static const dg__node_spec random_variants[] = {
    {.sockets = RANDOM_VALUE(FLOAT, DG__IN("Min", FLOAT), DG__IN("Max", FLOAT, .value = {1})),
     .function = random_floats},
    {.sockets = RANDOM_VALUE(INT, DG__IN("Min", INT), DG__IN("Max", INT, .value = {100})), .function = random_integers},
    {.sockets = RANDOM_VALUE(BOOL, DG__IN("Probability", FLOAT, .value = {0.5F})), .function = random_booleans},
    {.sockets = RANDOM_VALUE(VECTOR, DG__IN("Min", VECTOR), DG__IN("Max", VECTOR, .value = {1, 1, 1})),
     .function = random_floats},
};

static const dg_property_info random_properties[] = {
    {.name = "data_type", .type = DG_ENUM, .options = DG__OPTIONS("FLOAT", "INT", "BOOLEAN", "FLOAT_VECTOR")}, {0}};

DG__TREE_FUNCTION(hash_numbers)
{
    uint32_t width = dg__socket_width(((const dg__function_data *)user)->input_type);
    const uint32_t *seeds = inputs[1];
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)outputs[0])[i] =
            dg__hash_pair(dg__hash_bits((const float *)inputs[0] + i * width, width), seeds[i]);
}

/* The node's cache is a polynomial hash of the text's bytes. */
DG__TREE_KERNEL(digest_text)
{
    uint32_t digest = 0;
    for (const char *at = DG__INPUT(char *, 0); at != NULL && *at != '\0'; at++)
        digest = digest * 37 + (uint8_t)*at;
    return dg__buffer_replace(call->eval->heap, dg__modifier_cache(call), &digest, sizeof digest);
}

DG__TREE_FUNCTION(hash_text)
{
    const uint32_t *digest = ((const dg__function_data *)user)->cache, *seeds = inputs[1];
    for (uint32_t i = 0; i < count; i++)
        ((uint32_t *)outputs[0])[i] = dg__hash_pair(*digest, seeds[i]);
}

enum { HASHED_INT = 1, HASHED_STRING = 4 };

/* Rotations and matrices are left out: their last bits are seldom Blender's, and so their hashes would not be. */
static const dg_property_info hash_properties[] = {
    {.name = "data_type", .type = DG_ENUM, .options = DG__OPTIONS("FLOAT", "INT", "VECTOR", "RGBA", "STRING")}, {0}};

static const dg__node_spec hash_variants[] = {
    {.sockets = DG__SOCKETS(DG__IN("Value", TYPED), DG__IN("Seed", INT), DG__OUT("Hash", INT)),
     .function = hash_numbers},
    {.sockets = DG__SOCKETS(DG__IN("Value", STRING), DG__IN("Seed", INT), DG__OUT("Hash", INT)),
     .function = hash_text,
     .kernel = digest_text},
};

static uint32_t hashes_text(const void *settings)
{
    return *(const int32_t *)settings == HASHED_STRING;
}

const dg__node_spec dg__random_nodes[] = {
    {.info = {.name = "FunctionNodeRandomValue", DG__NODE_SETTINGS(int32_t, random_properties, 0)},
     .trees = DG__GEOMETRY_GROUP,
     .variants = random_variants},
    {.info = {.name = "FunctionNodeHashValue", DG__NODE_SETTINGS(int32_t, hash_properties, HASHED_INT)},
     .trees = DG__GEOMETRY_GROUP,
     .variants = hash_variants,
     .variant = hashes_text},
    {.info.name = NULL},
};
