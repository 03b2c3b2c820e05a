/* The class of solvers, and the node that each has of its own. */
#include "types/character/solver.h"

#include "scene/objects.h"

#include <depsgraph/character.h>

static dg_status weigh(dg_call *call, bool *changed)
{
    dg__solver_state *state = dg__solver_state_of(call->evaluated);
    float weight = dg__faded_weight(call->evaluated->settings, *state->frame, call->eval->fps);
    /* It also stands for the solver's animated floats, and for what that reads outside. */
    *changed = dg__store(&state->weight, &weight, sizeof weight) ||
               (weight > 0 && (state->reads_outside || call->evaluated->channels != NULL));
    if (state->fault != NULL && state->culprit != NULL)
        dg__call_report(call, "it is left out: the joint '%s' %s", state->culprit, state->fault);
    else if (state->fault != NULL)
        dg__call_report(call, "it is left out: %s", state->fault);
    return DG_OK;
}

/* The first solver links the nodes of all, and watches the others. */
static dg_status build_relations(dg__eval *eval, dg__evaluated *solver, uint32_t reasons)
{
    const dg__evaluated *character = dg__evaluated_owner(eval, solver);
    dg__evaluated *first = dg__evaluated_from(eval, character->entry.first_child, &dg__solvers_list);
    DG__TRY(dg__watch(eval, solver, character));
    if (solver == first)
        return dg__plan_solvers(eval, solver);
    dg__release_solver_plan(eval, &dg__solver_state_of(solver)->plan);
    if (reasons & DG__EDITED)
        dg__evaluated_tag_relations(eval, first, DG__WATCHED);
    return DG_OK;
}

/* The first solver's is also called for an edit of another solver, or of a bone. */
static void tag_values(dg__eval *eval, dg__evaluated *solver)
{
    const dg__solver_state *state = dg__solver_state_of(solver);
    const dg__fading *fade = solver->settings;
    if (state->plan.node != 0)
        dg__node_tag(eval->graph, state->plan.node);
    if (state->follows_time || solver->channels != NULL || fade->weight != state->weight)
        dg__node_tag(eval->graph, solver->node);
    if (state->follows_time != (fade->fade_duration != 0))
        dg__evaluated_tag_relations(eval, solver, DG__EDITED);
}

static void release(dg__eval *eval, dg__evaluated *solver)
{
    dg__buffer_release(dg__solver_state_of(solver)->schedule);
    dg__release_solver_plan(eval, &dg__solver_state_of(solver)->plan);
}

static const dg_property_info properties[] = {
    DG__PROPERTY(dg__fading, weight, DG_FLOAT, .max = 1),
    DG__PROPERTY(dg__solver_settings, mute, DG_BOOL),
    DG__FADE_PROPERTIES,
    {0},
};

const dg__class dg__solver_class = {
    .noun = "solver",
    .ignores_name = true,
    .settings_size = sizeof(dg__solver_settings),
    .defaults =
        &(const dg__solver_settings){.fade.weight = 1, .axis = {0, 0, 1}, .limit = DG__PI, .joint_limit = DG__PI},
    .properties = properties,
    .state_size = sizeof(dg__solver_state),
    .kernel = {.name = "solver", .tally = DG__TALLY_CONSTRAINTS, .cost_ns = 20, .run = weigh},
    .build_relations = build_relations,
    .tag_values = tag_values,
    .release = release,
    .can_fade = true};

const dg__list dg__solvers_list = {.info = {"solvers", "solvers", NULL, DG_LIST_NAMED | DG_LIST_TYPED},
                                   .owner = &dg__object_class,
                                   .items = &dg__solver_class};

dg_status dg__add_solvers(dg_scene *scene)
{
    static const dg__solver_type *const types[] = {&dg__two_bone_ik, &dg__aim, &dg__ragdoll};
    DG__TRY(dg__scene_add_list(scene, &dg__solvers_list));
    for (uint32_t i = 0; i < DG__LENGTH(types); i++) {
        dg__type_spec spec = {
            .class_ = &dg__solver_class, .info = &types[i]->info, .class_rows = types[i]->rows, .extra = types[i]};
        DG__TRY(dg__scene_add_type(scene, &spec));
        if (types[i]->joints != NULL)
            DG__TRY(dg__scene_add_list(scene, types[i]->joints));
    }
    return dg__eval_add_kernel(scene->eval, &dg__solvers_kernel);
}

static dg_status fade(dg_scene *scene, uint32_t solver, float weight, float seconds)
{
    dg__fading *draft = dg__item_draft(scene, solver);
    if (draft != NULL)
        *draft = dg__fade_from_now(scene, draft, weight, seconds);
    return dg__item_write(scene, solver, draft);
}

dg_status dg_solver_fade(dg_scene *scene, dg_item solver, float weight, float seconds)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__TRY(dg__check_item_in(scene, solver, &dg__solvers_list));
    DG__TRY(dg__check_fade(scene, solver, weight, seconds));
    DG__RETURN_ATOMICALLY(scene, fade(scene, solver.index, weight, seconds));
}

dg_status dg_solver_set_offset(dg_scene *scene, dg_item solver, dg_vec3 offset)
{
    const float values[] = {offset.x, offset.y, offset.z};
    DG__TRY(dg__check_item_in(scene, solver, &dg__solvers_list));
    if (dg__entry_of(scene, solver.index)->type->extra == &dg__ragdoll)
        return DG__FAIL(scene, DG_EINVAL, solver, NULL, "is a RAGDOLL, which has no offset");
    if (!dg__all_finite(values, DG__LENGTH(values)) || !dg__can_update_floats(scene))
        return dg_item_set_floats(scene, solver, "offset", values, DG__LENGTH(values));
    if (dg__same_bits(((const dg__solver_settings *)dg__settings_of(scene, solver.index))->offset, values,
                      sizeof values))
        return DG_OK;
    return dg__item_update_floats(scene, solver.index, offsetof(dg__solver_settings, offset), values,
                                  DG__LENGTH(values));
}
