/* RAGDOLL: puts joints where their bodies are, which are objects that physics places. */
#include "types/character/solver.h"
#include "types/constraints/decompose.h"

static void solve(dg__solving *solving, const dg__solver_task *task, float weight)
{
    const dg__solved_joint *first = &solving->plan->joints[task->first_joint], *end = first + task->joint_count;
    for (const dg__solved_joint *joint = first; joint < end; joint++) {
        const dg_matrix *body = dg__model_of(solving, joint->body);
        dg_matrix model = dg__turned_like(dg__model_of(solving, joint->step), body);
        dg__set_column(&model, 3, dg__column(body, 3));
        solving->spare[joint->step] = solving->locals[joint->step];
        dg__set_model(solving, joint->step, &model, true);
    }
    /* Blending in the world's space would shorten limbs on their way. */
    for (const dg__solved_joint *joint = first; weight < 1 && joint < end; joint++) {
        dg_matrix local = dg__matrix_blend(&solving->spare[joint->step], &solving->locals[joint->step], weight);
        dg__set_local(solving, joint->step, &local);
    }
}

static const dg_property_info body_properties[] = {
    {.name = "object", .type = DG_REFERENCE, .options = DG__OPTIONS("objects")},
    {0},
};

static const dg__class body_class = {.noun = "body", .settings_size = sizeof(dg_item), .properties = body_properties};

static const dg__list bodies = {.info = {"bodies", "bodies", "object", DG_LIST_NAMED},
                                .owner = &dg__solver_class,
                                .owner_type = "RAGDOLL",
                                .items = &body_class};

const dg__solver_type dg__ragdoll = {.info.name = "RAGDOLL", .joints = &bodies, .solve = solve};
