/* The class of modifiers: each is a node that keeps its stage's result. */
#include "types/modifiers/modifier.h"

#include "eval/curve.h"
#include "scene/objects.h"

static const dg_property_info shared_properties[] = {DG__PROPERTY(dg__modifier_settings, show_viewport, DG_BOOL), {0}};

static const dg_property_info mask_properties[] = {
    DG__PROPERTY(dg__modifier_settings, vertex_group, DG_TEXT),
    DG__PROPERTY(dg__modifier_settings, invert_vertex_group, DG_BOOL),
    {0},
};

static dg_status added(dg_scene *scene, uint32_t item)
{
    const dg__modifier_hooks *hooks = dg__entry_of(scene, item)->type->extra;
    return hooks != NULL && hooks->added != NULL ? hooks->added(scene, item) : DG_OK;
}

static dg_status edited(dg_scene *scene, uint32_t item, const void *before)
{
    const dg__modifier_hooks *hooks = dg__entry_of(scene, item)->type->extra;
    return hooks != NULL && hooks->edited != NULL ? hooks->edited(scene, item, before) : DG_OK;
}

static dg_status build_relations(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons)
{
    const dg__modifier_state *state = dg__evaluated_state(evaluated);
    const dg__modifier_hooks *hooks = evaluated->entry.type->extra;
    /* The object says which stage comes before. */
    DG__TRY(dg__evaluated_settle(eval, dg__evaluated_owner(eval, evaluated)));
    dg_reads reads = dg__reads_begin(eval, evaluated);
    dg__reads_firm(&reads, state->stage.before.node);
    if (((const dg__modifier_settings *)evaluated->settings)->show_viewport) {
        dg__reads_channels(&reads, evaluated);
        DG__EACH_EVALUATED (child, eval, evaluated, NULL)
            dg__reads_channels(&reads, child);
        if (hooks != NULL && hooks->build_relations != NULL)
            hooks->build_relations(&reads, reasons);
        else
            dg__reads_declared(&reads);
    }
    return dg__reads_end(&reads, evaluated->node);
}

static void release(dg__eval *eval, dg__evaluated *evaluated)
{
    (void)eval;
    dg__modifier_state *state = dg__evaluated_state(evaluated);
    (void)dg__geometry_assign(&state->stage.result, (dg__geometry){0});
    dg__buffer_release(state->cache);
    dg__buffer_release(state->space);
}

static dg_status run_kernel(dg_call *call, dg__modifier_run *run)
{
    const dg__type *type = call->evaluated->entry.type;
    dg_status status =
        ((dg_modifier_kernel)type->kernel)(type->info.user, dg__own_settings(type, call->evaluated->settings), call);
    status = dg__modifier_end_kernel(call, status);
    if (status != DG_ELIMIT)
        return status;
    dg__call_report(call, "its result would be past the limit of %u vertices, faces or instances, so it does nothing",
                    call->eval->geometry_limit);
    dg__modifier_pass(call, &run->input);
    return DG_OK;
}

bool dg__modifier_keep_result(dg__modifier_run *run, uint64_t mesh_id, dg__geometry *result)
{
    dg__instances_adopt(&run->instances, result->instances);
    dg__geometry geometry = {.mesh = run->input.mesh, .instances = run->instances};
    bool changed = false;
    for (uint32_t i = 0; i < DG__COMPONENTS; i++) {
        const dg__mesh **made = i == DG_COMPONENT_MESH ? (const dg__mesh **)&run->made : &run->others[i - 1];
        if (*made == NULL)
            continue;
        const dg__mesh *kept = *made;
        if (i == DG_COMPONENT_MESH || !dg__buffer_is_shared(*made)) {
            ((dg__mesh *)*made)->id = mesh_id;
            changed |= dg__mesh_replace(&run->context, dg__component_in(result, i), (dg__mesh *)*made);
            kept = *dg__component_in(result, i);
            *made = NULL;
        }
        *dg__component_in(&geometry, i) = kept;
    }
    return dg__geometry_assign(result, geometry) || changed;
}

/* A type that works on meshes takes the polylines of a curve object as loose edges. */
static void convert_to_wire(const dg_call *call, dg__geometry *input)
{
    const dg__modifier_hooks *hooks = call->evaluated->entry.type->extra;
    if (input->mesh != NULL || !((const dg__modifier_settings *)call->evaluated->settings)->show_viewport ||
        (hooks != NULL && hooks->takes_any_geometry))
        return;
    if ((input->mesh = dg__curve_wire(call->eval, dg__evaluated_owner(call->eval, call->evaluated), input)) != NULL)
        *dg__component_in(input, DG_COMPONENT_CURVES) = NULL;
}

static bool has_work(dg_call *call, const dg__geometry *input)
{
    const dg__modifier_hooks *hooks = call->evaluated->entry.type->extra;
    if (!((const dg__modifier_settings *)call->evaluated->settings)->show_viewport)
        return false;
    if (input->mesh != NULL || (input->others[0] == NULL && input->others[1] == NULL && input->instances == NULL))
        return input->mesh != NULL;
    if (hooks != NULL && hooks->takes_any_geometry)
        return true;
    dg__call_report(call, "it works on meshes, so it does nothing to curves or points");
    return false;
}

static dg_status run_modifier(dg_call *call, bool *changed)
{
    dg__modifier_state *state = dg__evaluated_state(call->evaluated);
    dg__geometry_stage *stage = &state->stage;
    dg__modifier_run run = dg__modifier_run_begin(call, &state->cache);
    dg_status status = DG_OK;
    call->frame = &run;
    state->runs++;
    if (stage->before.value != NULL)
        run.input = *(const dg__geometry *)stage->before.value;
    convert_to_wire(call, &run.input);
    dg__modifier_pass(call, &run.input);
    if (has_work(call, &run.input)) {
        run.view = dg__mesh_view(run.input.mesh);
        status = run_kernel(call, &run);
    }
    if (status == DG_OK)
        *changed = dg__modifier_keep_result(&run, dg__call_mesh_id(call), &stage->result);
    dg__modifier_pass(call, &(dg__geometry){0});
    dg__buffer_release(run.mask);
    call->frame = NULL;
    return status;
}

const dg__class dg__modifier_class = {
    .noun = "modifier",
    .ignores_name = true,
    .settings_size = sizeof(dg__modifier_settings),
    .defaults = &(const dg__modifier_settings){.show_viewport = true},
    .properties = shared_properties,
    .added = added,
    .edited = edited,
    .state_size = sizeof(dg__modifier_state),
    .stack = DG__MODIFIER_STACK,
    .kernel = {.name = "modifier", .tally = DG__TALLY_MODIFIERS, .cost_ns = 5000, .run = run_modifier},
    .build_relations = build_relations,
    .release = release};

dg_status dg__add_modifier_list(dg_scene *scene)
{
    static const dg__list list = {.info = {"modifiers", "modifiers", NULL, DG_LIST_NAMED | DG_LIST_TYPED},
                                  .owner = &dg__object_class,
                                  .items = &dg__modifier_class};
    return dg__scene_add_list(scene, &list);
}

dg_status dg__add_modifier_type(dg_scene *scene, const dg_type_info *info, dg_modifier_kernel kernel,
                                const dg__modifier_hooks *hooks)
{
    DG__REQUIRE(scene, info);
    DG__REQUIRE(scene, kernel);
    if (info->flags & ~(uint32_t)(DG_TYPE_SERIAL | DG_MODIFIER_MASKED | DG_MODIFIER_IGNORES_MATERIALS))
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL, "a modifier type has flags that this release lacks");
    return dg__scene_add_type(scene,
                              &(dg__type_spec){.class_ = &dg__modifier_class,
                                               .info = info,
                                               .class_rows = info->flags & DG_MODIFIER_MASKED ? mask_properties : NULL,
                                               .kernel = (void (*)(void))kernel,
                                               .extra = hooks});
}

dg_status dg_scene_add_modifier_type(dg_scene *scene, const dg_type_info *info, dg_modifier_kernel kernel)
{
    return dg__add_modifier_type(scene, info, kernel, NULL);
}
