/*
 * Solvers: IK and ragdolls, which change a character's pose after its clips and before any constraint.
 *
 * All of a character's solvers run in one node, in the order of their list. It works in the character's own space, from
 * local matrices, and writes local matrices. So no joint needs a node of its own, and moving the character solves
 * nothing again unless a target lies outside it. The first solver's copy holds that node and its plan. Each solver also
 * has a small node of its own, which works out its weight and reports its fault. That node also waits for what the
 * solver reads outside the character, and passes its moves on only while the solver has weight.
 */
#ifndef DG_TYPES_CHARACTER_SOLVER_H
#define DG_TYPES_CHARACTER_SOLVER_H

#include "pose/joints.h"
#include "types/animation/fade.h"
#include "types/character/character.h"

/* Each type has properties for some of these. */
typedef struct dg__solver_settings {
    dg__fading fade;
    float offset[3], rotation_weight;
    float axis[3], limit, joint_limit;
    bool mute;
    dg_item target, pole_target;
    const char *limb[3]; /* the names of its root, middle and tip */
} dg__solver_settings;

/* Where a step's matrix comes from. */
enum {
    DG__FROM_ROW,      /* the object's row has its local matrix */
    DG__FROM_MIXER,    /* `posed` has */
    DG__FROM_SETTINGS, /* its transform makes it */
    DG__FROM_WORLD     /* it has only a world matrix: it lies outside the character, or constraints place it */
};

#define DG__NO_STEP UINT32_MAX

/* A joint or a target, or something between one and the character. Step 0 is the character, and parents come first. */
typedef struct dg__solver_step {
    dg__joint joint;
    const dg_matrix *posed;
    uint32_t parent;   /* DG__NO_STEP if it lies outside the character */
    uint32_t armature; /* for a bone */
    uint32_t reader;   /* the node that has its world matrix as an input */
    uint8_t source;
    bool is_solved, follows_solved; /* the second if it is solved or lies below a joint that is */
} dg__solver_step;

/* A joint that a solver moves. */
typedef struct dg__solved_joint {
    uint32_t step, body; /* steps */
    float weight;
} dg__solved_joint;

/* One solver that has no fault. Its joints are in the order of their steps. */
typedef struct dg__solver_task {
    const dg__evaluated *solver;
    uint32_t first_joint, joint_count;
    uint32_t target, pole; /* steps */
} dg__solver_task;

/* Its arrays are buffers. */
typedef struct dg__solver_plan {
    uint32_t node;
    uint32_t step_count, joint_count, task_count;
    dg__solver_step *steps;
    dg__solved_joint *joints;
    dg__solver_task *tasks;
    uint32_t *claimed; /* the items of the solved joints, and then zeros */
} dg__solver_plan;

typedef struct dg__solver_state {
    dg__solver_plan plan; /* for the first solver alone */
    float weight;
    bool follows_time, reads_outside;
    const double *frame;
    const void *schedule;        /* see dg__pose_frame */
    const char *fault, *culprit; /* why it is left out, and the joint's name */
} dg__solver_state;

static inline dg__solver_state *dg__solver_state_of(const dg__evaluated *solver)
{
    return dg__evaluated_state(solver);
}

/* One run of a plan. The arrays are by step. */
typedef struct dg__solving {
    const dg_call *call;
    const dg__solver_plan *plan;
    dg_matrix *locals, *models;
    dg_matrix *spare; /* for a solver's own use */
    uint32_t placed;  /* the models before this step are up to date */
    bool has_inverse;
    dg_matrix to_character; /* from the world */
} dg__solving;

/* What a solver's type has as its `extra`. */
typedef struct dg__solver_type {
    dg_type_info info;
    const dg_property_info *rows;
    const dg__list *joints; /* the map from its joints' names; NULL if they are its `limb` */
    bool is_chain;          /* each of its joints must lie below another */
    /* `weight` is above 0. */
    void (*solve)(dg__solving *solving, const dg__solver_task *task, float weight);
} dg__solver_type;

extern const dg__solver_type dg__two_bone_ik, dg__aim, dg__ragdoll;

/* solver.c */
extern const dg__class dg__solver_class;

/* solver_plan.c */
dg_status dg__plan_solvers(dg__eval *eval, dg__evaluated *first);
void dg__release_solver_plan(dg__eval *eval, dg__solver_plan *plan);

/* solver_run.c */
extern const dg__kernel dg__solvers_kernel;
/* A step's matrix in the character's space, as the solvers so far have left it. */
const dg_matrix *dg__model_of(dg__solving *solving, uint32_t step);
/* Gives a joint the local matrix that puts it there. Unless it `moves`, it only turns. */
void dg__set_model(dg__solving *solving, uint32_t step, const dg_matrix *model, bool moves);
void dg__set_local(dg__solving *solving, uint32_t step, const dg_matrix *local);
/* `matrix` with the rotation of `other`, and its own place and scale. */
dg_matrix dg__turned_like(const dg_matrix *matrix, const dg_matrix *other);

static inline dg_vec3 dg__place_of(dg__solving *solving, uint32_t step)
{
    return dg__column(dg__model_of(solving, step), 3);
}

#endif
