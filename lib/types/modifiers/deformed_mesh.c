/*
 * An object's node that applies its deferred morph and skin, for the instances, vertex parents, modifiers and
 * constraints that read its mesh. It gives the bits that the modifiers would, and runs only while something reads it.
 */
#include "eval/shown_deformation.h"
#include "types/modifiers/deferrable.h"

/* Runs as the step's modifier would on `input`. `*made` is NULL if no vertex moves. */
static dg_status apply_step(const dg_call *call, int step, dg__deformation deformation, const dg__mesh *input,
                            dg__mesh **made)
{
    dg__deferred_state *state = dg__extras_of(call->evaluated)->extensions[DG__SKIN_EXTENSION];
    dg_call as_modifier = *call;
    dg__modifier_run run = dg__modifier_run_begin(&as_modifier, &state->apply_caches[step]);
    as_modifier.evaluated = (dg__evaluated *)state->modifiers[step];
    as_modifier.frame = &run;
    run.input.mesh = input;
    run.view = dg__mesh_view(input);
    dg_status status = dg__modifier_end_kernel(&as_modifier, dg__deferrable_apply(&as_modifier, &deformation));
    *made = run.made;
    return status;
}

static dg_status deform_mesh(dg_call *call, bool *changed)
{
    dg__object_extras *extras = dg__extras_of(call->evaluated);
    dg__geometry geometry = extras->geometry;
    dg__deformation skin = dg__deformation_shown(call->eval->results.current, extras->shown[DG__SKIN_EXTENSION]);
    dg__deformation morph = {.targets = skin.targets, .weights = skin.weights};
    skin.targets = NULL;
    skin.weights = NULL;
    dg__mesh *morphed = NULL, *skinned = NULL;
    dg_status status = DG_OK;
    if (morph.targets != NULL)
        status = apply_step(call, DG__MORPH_STEP, morph, geometry.mesh, &morphed);
    if (skin.influences != NULL && status == DG_OK)
        status = apply_step(call, DG__SKIN_STEP, skin, morphed != NULL ? morphed : geometry.mesh, &skinned);
    dg__mesh *made = skinned != NULL ? skinned : morphed;
    *changed = false;
    if (made != NULL && status == DG_OK) {
        dg__context context = dg__call_context(call);
        made->id = dg__call_mesh_id(call);
        *changed = dg__mesh_replace(&context, &extras->deformed.mesh, dg__buffer_retain(made));
        geometry.mesh = extras->deformed.mesh;
    }
    if (status == DG_OK)
        *changed |= dg__geometry_assign(&extras->deformed, geometry);
    dg__buffer_release(morphed);
    dg__buffer_release(skinned);
    return status;
}

const dg__kernel dg__deformed_mesh_kernel = {.name = "deformed mesh",
                                             .tally = DG__TALLY_MODIFIERS,
                                             .slots_are_objects = true,
                                             .cost_ns = 5000,
                                             .run = deform_mesh};

dg_status dg__relate_deformed_mesh(dg__eval *eval, dg__evaluated *object)
{
    dg__object_extras *extras = dg__extras_of(object);
    const dg__deferred_state *state = extras->extensions[DG__SKIN_EXTENSION];
    const uint32_t inputs[] = {extras->geometry_node | DG__LINK_FIRM, state->node | DG__LINK_FIRM};
    DG__TRY(dg__eval_ensure_node(eval, &dg__deformed_mesh_kernel, object->entry.object, &extras->deformed_node));
    return dg__node_set_inputs(eval->graph, extras->deformed_node, inputs, DG__LENGTH(inputs));
}
