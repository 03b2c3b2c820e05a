/* The class of constraints: each is a node that keeps its stage's matrix. */
#include "types/constraints/constraint.h"

#include "scene/objects.h"

#define ROW(...) DG__PROPERTY(dg__constraint_settings, __VA_ARGS__)

#define SPACES "WORLD", "LOCAL", "POSE", "LOCAL_WITH_PARENT"

const char *const dg__space_names[] = {SPACES, NULL};

static const dg_property_info shared_properties[] = {
    ROW(mute, DG_BOOL, .flags = DG_PROPERTY_SWITCH),
    ROW(influence, DG_FLOAT, .max = 1),
    ROW(owner_space, DG_ENUM, .options = DG__OPTIONS(SPACES, "CUSTOM")),
    ROW(target_space, DG_ENUM, .options = DG__OPTIONS(SPACES, "CUSTOM", "LOCAL_OWNER_ORIENT")),
    ROW(space_object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    ROW(space_subtarget, DG_TEXT),
    {0},
};

static const dg_property_info target_properties[] = {
    ROW(target, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    ROW(subtarget, DG_TEXT),
    ROW(head_tail, DG_FLOAT, .max = 1),
    ROW(use_bbone_shape, DG_BOOL),
    {0},
};

static const dg__constraint_hooks no_hooks;

static dg_status check(dg_scene *scene, uint32_t item, const void *settings)
{
    const dg__constraint_hooks *hooks = dg__entry_of(scene, item)->type->extra;
    if (hooks->passes_through && ((const dg__constraint_settings *)settings)->use_bbone_shape)
        return DG__FAIL(scene, DG_EUNSUPPORTED, dg__handle_of(scene, item), "use_bbone_shape",
                        "this type of constraint does not follow bendy bones");
    return hooks->check != NULL ? hooks->check(scene, item, settings) : DG_OK;
}

static dg_status edited(dg_scene *scene, uint32_t item, const void *before)
{
    const dg__constraint_hooks *hooks = dg__entry_of(scene, item)->type->extra;
    return hooks->edited != NULL ? hooks->edited(scene, item, before) : DG_OK;
}

/* A bone that is not there leaves the object in its place, as in Blender. */
dg__evaluated *dg__reads_object_or_bone(dg_reads *reads, dg_item object, const char *bone, bool *lacks_bone)
{
    dg__evaluated *whole = dg__evaluated_of(reads->eval, object);
    if (whole == NULL || bone == NULL)
        return whole;
    dg__reads_check(reads, dg__evaluated_settle(reads->eval, whole));
    dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, whole));
    dg__evaluated *found = dg__object_find_bone(reads->eval, whole, bone);
    *lacks_bone = found == NULL;
    return found != NULL ? found : whole;
}

static void declare_work(dg_reads *reads, uint32_t reasons)
{
    dg__evaluated *evaluated = reads->evaluated;
    const dg__constraint_settings *settings = evaluated->settings;
    const dg__constraint_hooks *hooks = evaluated->entry.type->extra;
    dg__constraint_state *state = dg__constraint_state_of(evaluated);
    if (evaluated->entry.type->info.flags & DG_CONSTRAINT_TARGETED) {
        state->target = dg__reads_object_or_bone(reads, settings->target, settings->subtarget, &state->lacks_bone);
        if (state->target == NULL && !hooks->runs_without_target)
            return;
        if (evaluated->entry.type->info.flags & DG_CONSTRAINT_READS_MESH)
            dg_reads_mesh(reads, settings->target);
    }
    state->is_idle = false;
    dg__reads_channels(reads, evaluated);
    DG__EACH_EVALUATED (child, reads->eval, evaluated, NULL)
        dg__reads_channels(reads, child);
    dg__constraint_declare_spaces(reads);
    if (hooks->build_relations != NULL)
        hooks->build_relations(reads, reasons);
    else
        dg__reads_declared(reads);
}

static void release(dg__eval *eval, dg__evaluated *evaluated)
{
    (void)eval;
    dg__buffer_release(dg__constraint_state_of(evaluated)->bindings);
}

static dg_status build_relations(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons)
{
    dg__constraint_state *state = dg__constraint_state_of(evaluated);
    const dg__constraint_hooks *hooks = evaluated->entry.type->extra;
    /* The owner says which stage comes before. */
    DG__TRY(dg__evaluated_settle(eval, dg__evaluated_owner(eval, evaluated)));
    release(eval, evaluated);
    *state = (dg__constraint_state){.stage = state->stage, .is_idle = true};
    dg_reads reads = dg__reads_begin(eval, evaluated);
    dg__reads_firm(&reads, state->stage.before.node);
    if (hooks->passes_through && hooks->build_relations != NULL)
        hooks->build_relations(&reads, reasons);
    else if (!hooks->passes_through && dg__constraint_may_run(evaluated))
        declare_work(&reads, reasons);
    return dg__reads_end(&reads, evaluated->node);
}

static void tag_values(dg__eval *eval, dg__evaluated *evaluated)
{
    const dg__constraint_hooks *hooks = evaluated->entry.type->extra;
    (hooks->tag_values != NULL ? hooks->tag_values : dg__evaluated_tag)(eval, evaluated);
}

const dg__class dg__constraint_class = {
    .noun = "constraint",
    .ignores_name = true,
    .settings_size = sizeof(dg__constraint_settings),
    .defaults = &(const dg__constraint_settings){.influence = 1},
    .properties = shared_properties,
    .check = check,
    .edited = edited,
    .state_size = sizeof(dg__constraint_state),
    .stack = DG__CONSTRAINT_STACK,
    .kernel = {.name = "constraint", .tally = DG__TALLY_CONSTRAINTS, .cost_ns = 100, .run_batch = dg__run_constraints},
    .build_relations = build_relations,
    .tag_values = tag_values,
    .release = release};

dg_status dg__add_constraint_type(dg_scene *scene, const dg_type_info *info, dg_constraint_kernel kernel,
                                  const dg__constraint_hooks *hooks)
{
    DG__REQUIRE(scene, info);
    if (info->flags & ~(uint32_t)(DG_TYPE_SERIAL | DG_CONSTRAINT_TARGETED | DG_CONSTRAINT_READS_MESH))
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL, "a constraint type has flags that this release lacks");
    bool is_targeted = (info->flags & DG_CONSTRAINT_TARGETED) != 0;
    if ((info->flags & DG_CONSTRAINT_READS_MESH) && !is_targeted)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "a constraint type needs a target to read a mesh");
    return dg__scene_add_type(scene, &(dg__type_spec){.class_ = &dg__constraint_class,
                                                      .info = info,
                                                      .class_rows = is_targeted ? target_properties : NULL,
                                                      .kernel = (void (*)(void))kernel,
                                                      .extra = hooks != NULL ? hooks : &no_hooks});
}

dg_status dg_scene_add_constraint_type(dg_scene *scene, const dg_type_info *info, dg_constraint_kernel kernel)
{
    DG__REQUIRE(scene, kernel);
    return dg__add_constraint_type(scene, info, kernel, NULL);
}

dg_item dg_call_target(dg_call *call)
{
    if (call == NULL || dg__evaluated_class(call->evaluated) != &dg__constraint_class)
        return DG__SCENE;
    return dg__constraint_settings_of(call->evaluated)->target;
}
