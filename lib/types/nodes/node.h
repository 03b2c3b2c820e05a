/*
 * What built-in nodes are written with. There are three sorts:
 *
 * - A *function* works out each element from the same element of its inputs. It gives fields if it gets any.
 * - A *source* is a field that reads the geometry that it is evaluated on, as Face Area does.
 * - A *kernel* runs once, on single values and geometry. It evaluates the fields that it gets where it needs them.
 *
 * A MENU input comes to all three as an int32_t: the index of the choice among the spec's `menus`.
 */
#ifndef DG_TYPES_NODES_NODE_H
#define DG_TYPES_NODES_NODE_H

#include "geometry/named.h"
#include "geometry/nesting.h"
#include "types/nodes/program.h"

/* These start definitions, which need not use every parameter. */

/* `user` is a dg__function_data. Only numeric inputs that may be fields are arrays; the others must not be read. */
#define DG__TREE_FUNCTION(name)                                                                                        \
    static void name(DG__SPARE void *user, DG__SPARE const void *settings, uint32_t count,                             \
                     DG__SPARE const void *const *inputs, void *const *outputs)

#define DG__FIELD_SOURCE(name) static dg_status name(dg__field_request *request, DG__SPARE const void *const *inputs)

/*
 * The first geometry output starts as the first geometry input, and the other outputs as defaults. The kernel changes
 * them in place, and they own what it puts there, even if it fails. A component that comes in is NULL or has vertices;
 * one that goes out may be empty. DG_ELIMIT gives a diagnostic, and passes the input on.
 */
#define DG__TREE_KERNEL(name)                                                                                          \
    static dg_status name(DG__SPARE void *user, DG__SPARE const void *settings, DG__SPARE dg_call *call,               \
                          DG__SPARE const void *const *inputs, DG__SPARE void *const *outputs)

/* In a kernel or a source: an input as a single value, such as a float or a dg__shape; or whole, as for a field. */
#define DG__INPUT(type, place) (*(type const *)inputs[place])
#define DG__VALUE(place) ((const dg__value *)inputs[place])
/* In a kernel. */
#define DG__OUTPUT(type, place) (*(type *)outputs[place])

/* tree_stage.c */

/* The running kernel's inputs and outputs. An input that takes many links counts once for each. */
static inline uint32_t dg__input_count(const dg_call *call)
{
    return dg__node_run_of(call)->step->input_count;
}

static inline uint32_t dg__output_count(const dg_call *call)
{
    return dg__node_run_of(call)->step->output_count;
}

/* Whether anything reads an output. */
static inline bool dg__is_used(const dg_call *call, uint32_t output)
{
    return dg__step_output(dg__node_run_of(call)->program, dg__node_run_of(call)->step, output)->is_used;
}

/* The name to store a DG__SOCKET_CAPTURED output's attribute under; NULL if nothing reads it. */
static inline const char *dg__captured_name(const void *output)
{
    const dg__field *field = ((const dg__value *)output)->field;
    return field != NULL ? field->inputs->as.text : NULL;
}

/* For a kernel that enters instances in its own way: dg__shape_change_all on one of its outputs. */
dg_status dg__node_change_all(dg_call *call, uint32_t output, const dg__shape_change *change);

/* Takes over a buffer until the kernel returns. One that is NULL fails with DG_ENOMEM. */
dg_status dg__node_hold(dg_call *call, const void *buffer);
/* Such a buffer, uninitialised; or NULL. */
void *dg__node_array(dg_call *call, size_t count, size_t element_bytes);

/* tree_field.c. All that these give is held by the call. */

/* The elements that fields are evaluated over. */
typedef struct dg__domain {
    const dg__mesh *mesh; /* any component. Its arrays must not change afterwards, since results are remembered. */
    uint32_t domain;      /* as the component's attributes have it, so DG_DOMAIN_POINT for instances */
    uint32_t count;
} dg__domain;

/* The vertices, points or instances of a component, which may be NULL. */
static inline dg__domain dg__points_of(const dg__mesh *mesh)
{
    return (dg__domain){mesh, DG_DOMAIN_POINT, mesh != NULL ? mesh->topology->vertex_count : 0};
}

/* For a domain as a node names it. The count is 0 if the component is NULL or has no such domain. */
dg_status dg__domain_of(dg_call *call, const dg__mesh *mesh, uint32_t domain, dg__domain *elements);

/* Evaluates a value, which need not be a field, into an attribute of its dg__attribute_type. */
dg_status dg__field_attribute(dg_call *call, dg__domain domain, const dg__value *value, const dg__attribute **made);
/* The same for just the array, at the pointer that `values` leads to. A boolean is a bool. */
dg_status dg__field_values(dg_call *call, dg__domain domain, const dg__value *value, void *values);

/* Gets an array for each value, as a function does, of `count` elements from `first` on. Runs on any worker. */
typedef void (*dg__field_sink)(void *user, uint32_t first, uint32_t count, const void *const *arrays);
/* Evaluates `count` dg__values together, a block at a time, and keeps no whole array. */
dg_status dg__run_fields(dg_call *call, dg__domain domain, const void *const *values, uint32_t count,
                         dg__field_sink sink, void *user);

struct dg__field_request {
    dg_call *call;
    const dg__node_spec *spec;
    const void *settings, *cache;
    dg__domain domain; /* never empty */
    uint32_t output;   /* the one that is wanted, */
    uint32_t type;     /* and its dg__attribute_type */
    /* Set by the source, on any domain of that component and with any type. Left NULL, it stands for defaults. */
    const dg__attribute *result;
};

/* Makes the result a new attribute of the wanted type on `domain`, and gives its values to fill, which are defaults. */
dg_status dg__field_result(dg__field_request *request, uint32_t domain, void *values);

/* tree_custom_call.c. Runs an application's kernel as if it were a modifier. */
dg_status dg__run_custom_kernel(void *user, const void *settings, dg_call *call, const void *const *inputs,
                                void *const *outputs);

/* attribute/built_in.c */

/* A source that reads the attribute whose name is its first input. */
dg_status dg__read_named(dg__field_request *request, const void *const *inputs);
/* One that reads the spec's `attribute`, or that attribute's default. */
dg_status dg__read_built_in(dg__field_request *request, const void *const *inputs);

/*
 * Evaluates `value` on a domain of one of the shape's components, and stores it where `selection` holds. That may be
 * NULL for everywhere. The other elements keep the values that they had under that name.
 */
dg_status dg__store_field(dg_call *call, dg__shape *shape, dg__domain domain, const char *name,
                          const dg__value *selection, const dg__value *value);

/* Options for a first property that DG__SOCKET_TYPED rows follow: the types that an attribute can have. */
extern const char *const dg__attribute_type_names[];

/* What inputs are by default, and what other nodes read. */
extern const dg__node_spec dg__index_node, dg__id_node, dg__normal_node, dg__position_node;

/* geometry/object_info_node.c, for the nodes that read outside the tree. */

/* Their settings start with this int32_t. */
extern const dg_property_info dg__transform_space_properties[];

static inline bool dg__is_relative(const void *settings)
{
    return *(const int32_t *)settings != 0;
}

#endif
