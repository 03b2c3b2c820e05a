/*
 * A node tree compiled for one material or modifier, its *host*. Groups are inlined, nodes that reach no output are
 * dropped, and the rest become steps in topological order. Every value is kept from run to run, in a *cell*. A run
 * pulls the results: it visits the steps that they need, and runs those whose inputs have changed.
 */
#ifndef DG_TYPES_NODES_PROGRAM_H
#define DG_TYPES_NODES_PROGRAM_H

#include "types/modifiers/modifier.h"
#include "types/nodes/value.h"

typedef struct dg__cell {
    uint64_t changed; /* the program's clock at its last change */
    uint32_t item;    /* the socket that it is read from, or the node for a DG__SETTINGS_VALUE; or 0 */
    uint32_t step;    /* the step that makes it, from 1; or 0 */
    bool is_loaded;   /* it has its socket's value, which stays until relations are built again */
    bool may_be_field, varies_per_pixel, is_used;
    dg__value value;
} dg__cell;

typedef struct dg__operand {
    uint32_t cell : 31;
    bool is_array : 1; /* the step's function gets an array of it */
} dg__operand;

/* A step's diagnostic. */
typedef struct dg__step_report {
    const char *text; /* a buffer, or NULL */
    uint32_t node;    /* an item; 0 for the host */
} dg__step_report;

struct dg__tree_step {
    const dg__node_spec *spec;
    const void *settings; /* the node's at its last run, retained so that the address is not reused */
    uint64_t ran;         /* the program's clock at its last run; 0 for never */
    uint64_t visited;     /* the same for when it was last found to be up to date */
    uint32_t node;        /* an item; 0 for a step that the compiler added */
    uint32_t first_operand, operand_count;
    uint32_t input_count;          /* fewer than the operands only in a zone's output: see dg__zone */
    uint32_t first_output;         /* its outputs are consecutive cells */
    uint32_t zone;                 /* the innermost one that it lies in, from 1; or 0 */
    uint32_t caller, next_operand; /* while it is being pulled */
    uint16_t output_count;
    bool is_due;
    bool kept_result;   /* its outputs are what its kernel last gave: that did not fail, and was within the limit */
    bool looks_outside; /* it reads scene data besides its inputs, so it runs whenever the program does */
    bool captures;      /* it has a DG__SOCKET_CAPTURED output */
    uint32_t own_zone;  /* for a zone's two nodes: that zone, from 1 */
    uint32_t key;       /* a hash of its node, or its socket, and of the group nodes around it */
    uint32_t holder;    /* the node that its reports name */
    uint64_t id;        /* of the meshes that it makes; 0 until the first */
    void *cache;        /* a buffer: see dg__modifier_cache */
    /* A buffer, or NULL: the settings of a step without a node. */
    const void *constant;
    dg__step_report report; /* of its last run */
};

/* Tells a modifier's simulation zones apart by what saving and renaming leave the same. */
typedef struct dg__zone_id {
    uint32_t place; /* of its output node, among those of that node's tree */
    uint32_t use;   /* how many zones with that place were compiled before it */
} dg__zone_id;

/*
 * The steps between two nodes, which run once in each *pass*: all that depend on the input node. After its own inputs,
 * the output step has as operands all that those steps read from outside the zone, and their settings.
 */
typedef struct dg__zone {
    uint64_t pass;          /* the program's clock when the last one began */
    uint32_t input, output; /* steps; the second is 0 until it is compiled */
    uint32_t depth;         /* of the zones in it, itself included */
    dg__zone_id id;
} dg__zone;

/* What was wrong with a tree. From DG__TREE_TOO_LARGE on, nothing of it runs. */
enum {
    DG__SOUND_TREE,
    DG__TREE_LOOPS,
    DG__NO_GEOMETRY_OUTPUT,
    DG__NO_SUCH_SOCKET,
    DG__TREE_TOO_LARGE,
    DG__ZONE_UNPAIRED,
    DG__ZONE_LEFT,
    DG__ZONES_TOO_DEEP
};

enum { DG__MAX_TREE_SIZE = 1 << 21, DG__MAX_RESULTS = 5, DG__MAX_ZONE_DEPTH = 8 };

/* A buffer, and so is each of its arrays. Cell 0 is a modifier's input geometry. */
struct dg__program {
    dg__cell *cells;
    dg__tree_step *steps;
    dg__operand *operands; /* the inputs of all steps */
    dg__zone *zones;
    struct dg__compiled_tree {
        uint32_t item;
        const void *settings; /* retained; they hold the revision that was compiled */
    } * trees;                /* the first is the outermost */
    uint32_t cell_count, step_count, operand_count, zone_count, tree_count;
    uint32_t results[DG__MAX_RESULTS], result_count; /* the surface's inputs, or the geometry that comes out */
    uint32_t host_shape;                             /* a hash of a modifier's children when it was compiled */
    uint32_t fault, faulty_node;                     /* the first fault found, and the item that has it */
    uint32_t captured;                               /* counts the names of anonymous attributes */
    uint64_t clock;                                  /* counts runs and passes */
    uint64_t started;                                /* the clock when this run began */
    uint64_t nodes_run, passes;                      /* in this run; the product of the running zones' counts */
    dg__step_report report;                          /* the first that this run, or the running zone, has met */
    const dg__mesh *empty;                           /* see dg__program_empty */
    /* A modifier's last input, and its last result as readers get it, with the clock when that was made. */
    dg__geometry input, shown;
    dg__shape visible;
    uint64_t shown_at;
};

/* tree_relations.c */

/*
 * For the `build_relations` of a material or a modifier: compiles `tree` if `*program` is out of date, and declares
 * what it reads. Failures go to `reads`.
 */
void dg__program_build_relations(dg_reads *reads, const dg__evaluated *tree, dg__program **program);
/*
 * For a node's `build_relations`: the next object or collection that an input may have, or false after the last.
 * `*cursor` starts at 0.
 */
bool dg__next_reference(const dg_reads *reads, const dg__program *program, const dg__cell *input, uint32_t *cursor,
                        dg_item *reference);
extern const dg__node_spec dg__self_object_node;
/* geometry/object_info_node.c. The object that a modifier is on. */
dg_item dg__own_object(const dg__eval *eval, const dg__evaluated *modifier);
/* Releases all cells and steps. */
void dg__program_discard(dg__program *program);

/* tree_compile.c */
dg_status dg__compile_tree(dg__eval *eval, const dg__evaluated *host, const dg__evaluated *tree, dg__program *program);

/* tree_carry.c. Moves cached results to `fresh`. `old` may be NULL, and cannot run again after a success. */
dg_status dg__program_carry(dg__heap *heap, dg__program *old, dg__program *fresh);

/* tree_run.c */

/* Brings the results up to date. A modifier has put its input in cell 0, and says if that changed. */
dg_status dg__program_run(dg_call *call, dg__program *program, bool has_new_input);
/* Brings one cell up to date. */
dg_status dg__program_pull(dg_call *call, dg__program *program, dg__cell *cell);

static inline dg__cell *dg__step_input(const dg__program *program, const dg__tree_step *step, uint32_t input)
{
    return &program->cells[program->operands[step->first_operand + input].cell];
}

static inline dg__cell *dg__step_output(const dg__program *program, const dg__tree_step *step, uint32_t output)
{
    return &program->cells[step->first_output + output];
}

/* The input that a switch passes on for this index; 0 for none. */
static inline uint32_t dg__chosen_input(int32_t index, uint32_t input_count)
{
    return index >= 0 && (uint32_t)index + 1 < input_count ? (uint32_t)index + 1 : 0;
}

/* tree_step.c */

/* Runs a step whose inputs are up to date, and notes which outputs changed. */
dg_status dg__run_step(dg_call *call, dg__program *program, dg__tree_step *step, const dg__evaluated *node);
/* Makes `output`, which is no field yet, the field that reads an attribute. It owns that even after a failure. */
dg_status dg__attribute_field(dg__heap *heap, const char *name, dg__value *output);
/* Calls a function, and makes its results finite. Any thread. */
void dg__apply_function(const dg__field *field, const dg__field_output *types, uint32_t count,
                        const void *const *inputs, void *const *outputs);

/* tree_stage.c */

/* A kernel's run in progress: dg_call.frame. */
typedef struct dg__node_run {
    dg__modifier_run stage; /* first, so that a modifier's calls work */
    dg__program *program;
    dg__tree_step *step;
    const void *settings;
    const void **inputs;
    void *const *outputs;
    const void **held; /* a buffer that grows: see dg__node_hold */
    uint32_t held_count;
} dg__node_run;

/* `inputs` and `outputs` lead to dg__values. */
dg_status dg__run_node_kernel(dg_call *call, dg__program *program, dg__tree_step *step, const void *settings,
                              const void **inputs, void *const *outputs);

static inline dg__node_run *dg__node_run_of(const dg_call *call)
{
    return call->frame;
}

/* Gives a mesh without vertices, which the program holds. */
dg_status dg__program_empty(const dg__context *context, dg__program *program, const dg__mesh **empty);

#endif
