/*
 * What passes along a link: a single value, or a *field*, which is a value for each element of whatever geometry it
 * comes to be evaluated on. A field is a record of the node that makes it and of that node's inputs.
 */
#ifndef DG_TYPES_NODES_VALUE_H
#define DG_TYPES_NODES_VALUE_H

#include "geometry/convert.h"
#include "geometry/shape.h"
#include "types/nodes/tree.h"

typedef struct dg__field dg__field;
typedef struct dg__bundle dg__bundle;

/* It holds a reference to its field, shape, text or bundle. */
typedef struct dg__value {
    union { /* first, so that a pointer to an input leads to both */
        dg__shape shape;
        float numbers[DG__WIDEST_ATTRIBUTE];
        int32_t integer;
        dg_item item;
        const char *text;
        const dg__bundle *bundle;
        const void *buffer;
    } as;
    dg__field *field; /* NULL for a single value */
    uint8_t type;
    uint8_t output; /* of the field's node */
} dg__value;

enum { DG__MAX_BUNDLE_DEPTH = 32 };

/* A record that never changes once shared. */
struct dg__bundle {
    uint32_t count, depth;
    struct dg__bundle_item {
        const char *name; /* a buffer */
        dg__value value;
    } items[];
};

/* Empty, with room for `capacity` items; or NULL. */
dg__bundle *dg__bundle_new(dg__heap *heap, size_t capacity);

/* The `user` of a built-in dg_tree_function. */
typedef struct dg__function_data {
    const void *cache; /* what the node's kernel left in dg__modifier_cache, or NULL */
    uint32_t used;     /* a bit for each of the first outputs that anything reads. The others need not be filled. */
    uint16_t input_count, output_count;
    uint8_t input_type, output_type; /* of the first of each */
    bool avx2;
} dg__function_data;

struct dg__field {
    const dg__node_spec *spec;
    const void *settings; /* the node's own. A field is made anew before it is used with others. */
    void *user;           /* an application's */
    dg__function_data data;
    uint8_t reads;   /* DG__READS_ bits, of this node and all before it */
    uint8_t nesting; /* of the sources in it that evaluate fields themselves */
    /* For walks, which use no recursion. The lane is 0 outside one. */
    uint16_t next_input;
    uint32_t lane;
    dg__field *caller, *next;
    /* `data.input_count` of these. A function has only those that it gets as arrays. Then come its outputs. */
    dg__value inputs[];
};

/* An output remembers the array that it last gave, which serves again while what it reads stays the same. */
typedef struct dg__field_output {
    const dg__mesh *mesh; /* a copy of the record that it was evaluated on, or NULL */
    const dg__attribute *values;
    uint8_t domain, type;
} dg__field_output;

static inline dg__field_output *dg__field_outputs(const dg__field *field)
{
    return (dg__field_output *)(field->inputs + field->data.input_count);
}

/* Zero-filled but for the counts in `data`, whose cache it retains. NULL for want of memory. */
dg__field *dg__field_new(dg__heap *heap, const dg__node_spec *spec, const dg__function_data *data);

/* Four-byte words in a single value that holds no reference. */
static inline uint32_t dg__socket_width(uint32_t type)
{
    static const uint8_t widths[DG__SOCKET_TYPES] = {
        [DG_SOCKET_FLOAT] = 1,      [DG_SOCKET_INT] = 1,      [DG_SOCKET_BOOL] = 1,    [DG_SOCKET_VECTOR] = 3,
        [DG_SOCKET_COLOR] = 4,      [DG_SOCKET_ROTATION] = 4, [DG_SOCKET_MATRIX] = 16, [DG_SOCKET_OBJECT] = 2,
        [DG_SOCKET_COLLECTION] = 2, [DG_SOCKET_MATERIAL] = 2, [DG__SOCKET_MENU] = 1};
    return widths[type];
}

/* The type of the attribute that holds a numeric type. */
static inline uint32_t dg__attribute_type(uint32_t socket_type)
{
    static const uint8_t types[DG__SOCKET_TYPES] = {
        [DG_SOCKET_FLOAT] = DG_ATTRIBUTE_FLOAT,       [DG_SOCKET_INT] = DG_ATTRIBUTE_INT,
        [DG_SOCKET_BOOL] = DG_ATTRIBUTE_BOOLEAN,      [DG_SOCKET_VECTOR] = DG_ATTRIBUTE_FLOAT_VECTOR,
        [DG_SOCKET_COLOR] = DG_ATTRIBUTE_FLOAT_COLOR, [DG_SOCKET_ROTATION] = DG_ATTRIBUTE_QUATERNION,
        [DG_SOCKET_MATRIX] = DG_ATTRIBUTE_FLOAT4X4,   [DG__SOCKET_MENU] = DG_ATTRIBUTE_INT};
    return types[socket_type];
}

/* The same for values as sockets and functions have them, for dg__convert_values. */
static inline uint32_t dg__array_type(uint32_t socket_type)
{
    return socket_type == DG_SOCKET_BOOL ? DG__WIDE_BOOLEAN : dg__attribute_type(socket_type);
}

static inline bool dg__holds_floats(uint32_t socket_type)
{
    return dg__attribute_type(socket_type) >= DG_ATTRIBUTE_FLOAT;
}

/* Not a socket's: a node's settings, for the zone that it lies in to watch. */
enum { DG__SETTINGS_VALUE = 0 };

/* A menu is carried as a hash of its choice's name, so that it can be a field. */
int32_t dg__menu_key(const char *name);

/* Zero, no rotation, the identity, or nothing. */
static inline dg__value dg__default_value(uint32_t type)
{
    dg__value value = {.type = (uint8_t)type};
    if (type == DG_SOCKET_ROTATION || type == DG_SOCKET_MATRIX)
        dg__fill_defaults(&value.as, dg__attribute_type(type), 1);
    return value;
}

/* Both have one type. Retains the new and releases the old. Says whether they differ. */
bool dg__value_assign(dg__value *holder, const dg__value *value);
/* Releases what it holds, and leaves no reference in it. */
void dg__value_clear(dg__value *value);

#endif
