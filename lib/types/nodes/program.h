/*
 * A node tree compiled for one material or modifier, its *host*. Groups are inlined, nodes that reach no output are
 * dropped, and the rest become steps in topological order. Every value is cached from run to run.
 *
 * A *field* is a value that differs from element to element. It is not stored: a step that needs a field runs the steps
 * that produce it over arrays (tree_field.c).
 */
#ifndef DG_TYPES_NODES_PROGRAM_H
#define DG_TYPES_NODES_PROGRAM_H

#include "types/modifiers/modifier.h"
#include "types/nodes/tree.h"

/* Geometry inside a tree. Its mesh is never NULL. */
typedef struct dg__shape {
    dg__geometry geometry;
    const dg__root *roots; /* a buffer; NULL if every instance is a root */
} dg__shape;

typedef union dg__datum {
    dg__shape shape;
    float numbers[4];
    int32_t integer;
    dg_item item;
} dg__datum;

/* What a socket or a link carries. */
typedef struct dg__value {
    dg__datum as;
    uint64_t changed; /* the program's clock at its last change */
    uint32_t socket;  /* the socket item that it is read from, or 0 */
    uint32_t step;    /* the step that makes it, from 1; or 0 */
    uint32_t lane;    /* during a field's evaluation, 1 + its offset in a row of scratch; or else 0 */
    uint8_t type;
    uint8_t attribute; /* DG__POSITION_NODE and the like, or 0 */
    bool is_field : 1, varies_per_pixel : 1, is_used : 1;
} dg__value;

struct dg__tree_step {
    const dg__node_spec *spec; /* NULL for a step that converts a value to another socket type */
    const void *settings;      /* the node's at its last run, retained so that the address is not reused */
    void *cache;               /* a buffer: see dg__modifier_cache */
    const char *report;        /* a buffer: what its last run reported, or NULL */
    uint64_t ran;              /* the program's clock at its last run; 0 for never */
    uint64_t mesh_id;          /* of the meshes that it makes; 0 until the first */
    uint32_t node;             /* an item; 0 for a conversion */
    uint32_t key;              /* a hash of its node, or its socket, and of the group nodes around it */
    uint32_t first_operand, input_count;
    uint32_t first_output; /* its outputs are consecutive values */
    uint8_t output_count;
    bool is_field;
    bool is_idle;       /* it leads only to the side of a switch that is off */
    bool looks_outside; /* it reads scene data besides its inputs, so it runs whenever the program does */
};

/* What was wrong with a tree. */
enum { DG__SOUND_TREE, DG__TREE_LOOPS, DG__FIELD_MISPLACED, DG__TREE_TOO_LARGE, DG__NO_GEOMETRY_OUTPUT };

enum { DG__MAX_TREE_SIZE = 1 << 21, DG__MAX_RESULTS = 5 };

/* A buffer, and so is each of its arrays. Value 0 is a modifier's input geometry. */
struct dg__program {
    dg__value *values;
    dg__tree_step *steps;
    uint32_t *operands; /* the inputs of all steps, as indices of values */
    struct dg__compiled_tree {
        uint32_t item;
        const void *settings; /* retained; they hold the revision that was compiled */
    } * trees;                /* the first is the outermost */
    uint32_t value_count, step_count, operand_count, tree_count;
    uint32_t results[DG__MAX_RESULTS], result_count; /* the surface's inputs, or the geometry that comes out */
    uint32_t host_shape;                             /* a modifier's dg__entry.shape when it was compiled */
    bool has_switch;
    uint32_t fault, faulty_node; /* the first fault found, and the item of the node that has it */
    uint64_t clock;              /* counts runs */
    const dg__mesh *empty;       /* stands in for missing geometry; made by the first run */
};

/* tree_relations.c */

/*
 * For the `build_relations` of a material or a modifier: compiles `tree` if `*program` is out of date, and declares
 * what it reads. Failures go to `reads`.
 */
void dg__program_build_relations(dg_reads *reads, const dg__evaluated *tree, dg__program **program);
/* For a node's `build_relations`: the object or collection in the socket that a value is read from. */
dg_item dg__socket_reference(const dg__eval *eval, const dg__value *value);

/* tree_compile.c */
dg_status dg__compile_tree(dg__eval *eval, const dg__evaluated *host, const dg__evaluated *tree, dg__program *program);

/* tree_carry.c. Moves cached results to `fresh`. `old` may be NULL, and cannot run again after a success. */
dg_status dg__program_carry(dg__heap *heap, dg__program *old, dg__program *fresh);

/* tree_run.c */

/* Runs the steps whose inputs changed. `input` is a modifier's, or NULL. */
dg_status dg__program_run(dg_call *call, dg__program *program, const dg__geometry *input);
/* Runs a step's function, or its conversion. Any thread. */
void dg__step_apply(const dg__eval *eval, const dg__program *program, const dg__tree_step *step, uint32_t count,
                    const void *const *inputs, void *const *outputs);

static inline dg__value *dg__step_input(const dg__program *program, const dg__tree_step *step, uint32_t input)
{
    return &program->values[program->operands[step->first_operand + input]];
}

static inline dg__value *dg__step_output(const dg__program *program, const dg__tree_step *step, uint32_t output)
{
    return &program->values[step->first_output + output];
}

/* tree_stage.c */

/* A kernel's run in progress: dg_call.frame. */
typedef struct dg__node_run {
    dg__modifier_run stage; /* first, so that a modifier's calls work */
    bool keeps_result;      /* set by a kernel to reuse the geometry of its last run */
    dg__program *program;
    dg__tree_step *step;
    const void *fields[DG_MAX_SOCKETS]; /* from dg_call_field */
} dg__node_run;

/* Fills `outputs`, which start zeroed. Geometry among them comes with its references. */
dg_status dg__run_node_kernel(dg_call *call, dg__program *program, dg__tree_step *step, dg__datum *outputs);
/* Retains the new and releases the old. Says whether they differ. */
bool dg__shape_assign(dg__shape *holder, dg__shape value);

static inline dg__node_run *dg__node_run_of(const dg_call *call)
{
    return call->frame;
}

/* Makes `shape` the running node's input and, until the kernel makes another, its output. */
void dg__node_pass(dg_call *call, dg__shape shape);

/* tree_convert.c */

/* Four-byte words in one value of a numeric type. */
static inline uint32_t dg__socket_width(uint32_t type)
{
    return type == DG_SOCKET_COLOR ? 4 : type == DG_SOCKET_VECTOR ? 3 : 1;
}

/* Rounds toward zero, and stops at the ends of the range. */
static inline int32_t dg__to_integer(float value)
{
    return (int32_t)dg__clamp(value, -2147483648.0F, 2147483520.0F);
}

void dg__convert_values(uint32_t from_type, uint32_t to_type, uint32_t count, const void *from, void *to);
/* Makes NaN and infinity 0. */
void dg__make_finite(float *values, size_t count);

#endif
