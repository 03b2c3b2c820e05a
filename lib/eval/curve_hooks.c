/*
 * An object whose hooks move its curve's control points evaluates that curve for itself. The control points go through
 * those modifiers as the vertices of a mesh, and the rest of the stack starts from the surface that they then give.
 */
#include "eval/curve.h"
#include "eval/diagnostics.h"

static dg_status make_control_mesh(dg_call *call, bool *changed)
{
    dg__curve_state *state = dg__curve_state_of(call->evaluated);
    dg__context context = dg__call_context(call);
    dg__scratch scratch = {.heap = context.heap};
    uint32_t count;
    const dg__control_spline *splines = dg__gather_splines(call, &scratch, &count);
    dg__mesh *mesh = NULL;
    dg_status status = splines == NULL ? DG_ENOMEM : dg__control_mesh(&context, splines, count, &mesh);
    if (status == DG_OK) {
        mesh->id = dg__call_mesh_id(call);
        *changed = dg__mesh_replace(&context, &state->controls.mesh, mesh);
    } else if (status == DG_ELIMIT) {
        dg__call_report(call, "its control points are past the limit of %u, so its hooks do nothing", context.limit);
        dg__buffer_assign(&state->controls.mesh, NULL);
        status = DG_OK;
    }
    return dg__scratch_end(&scratch, status);
}

const dg__kernel dg__control_mesh_kernel = {
    .name = "control points", .tally = DG__TALLY_GEOMETRY, .cost_ns = 1000, .run = make_control_mesh};

const dg__kernel dg__hooked_geometry_kernel = {
    .name = "hooked curve geometry", .tally = DG__TALLY_GEOMETRY, .cost_ns = 10000, .run = dg__curve_run};

bool dg__is_hooked_curve(const dg__eval *eval, const dg__evaluated *object)
{
    if (dg__is_curve(dg__curve_of(eval, object)))
        DG__EACH_EVALUATED (child, eval, object, NULL)
            if (child->entry.type->moves_control_points)
                return true;
    return false;
}

dg_status dg__provide_hooked_curve(dg__eval *eval, const dg__evaluated *object)
{
    DG__TRY(dg__object_provide_extras(eval, object));
    dg__curve_state **state = &dg__extras_of(object)->hooked;
    if (*state == NULL)
        DG__TRY(dg__buffer_replace(eval->heap, state, NULL, sizeof **state));
    DG__TRY(dg__eval_ensure_node(eval, &dg__control_mesh_kernel, object->index, &(*state)->controls_node));
    return dg__eval_ensure_node(eval, &dg__hooked_geometry_kernel, object->index, &(*state)->geometry_node);
}

void dg__release_hooked_curve(dg__eval *eval, dg__evaluated *object)
{
    dg__curve_state *state = dg__extras_of(object)->hooked;
    if (state == NULL)
        return;
    uint32_t node = state->geometry_node;
    dg__eval_drop_node(eval, &state->geometry_node);
    dg__eval_drop_node(eval, &state->controls_node);
    dg__buffer_release(state->controls.mesh);
    dg__curve_release(eval, object);
    dg__buffer_assign(&dg__extras_of(object)->hooked, NULL);
    dg__diagnostics_forget_node(eval, object, node);
}

dg_status dg__relate_hooked_curve(dg__eval *eval, dg__evaluated *object, dg__source *surface)
{
    DG__TRY(dg__make_curve_nodes(eval, object));
    DG__TRY(dg__watch(eval, object, dg__curve_of(eval, object)));
    dg__curve_state *state = dg__curve_state_of(object);
    state->hooks = dg__chain_part(eval, object, DG__MODIFIER_STACK, DG__CONTROL_STAGES,
                                  (dg__source){state->controls_node, &state->controls});
    *surface = (dg__source){state->geometry_node, &state->shown.result};
    dg__node_tag(eval->graph, state->controls_node);
    dg__node_tag(eval->graph, state->splines_node);
    return dg__link_curve_nodes(eval, object);
}
