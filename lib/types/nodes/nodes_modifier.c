/* The NODES modifier: runs a geometry node group on its input. */
#include "geometry/evaluated_curves.h"
#include "types/nodes/simulation/simulation.h"

#include <float.h>

static dg_status edited(dg_scene *scene, uint32_t modifier, const void *before)
{
    const dg__entry *entry = dg__entry_of(scene, modifier);
    dg_item group = dg__group_in(entry->type, entry->settings);
    if (dg__same_item(group, dg__group_in(entry->type, before)))
        return DG_OK;
    DG__TRY(dg__check_group(scene, modifier, group, DG__GEOMETRY_GROUP));
    return dg__fit_sockets(scene, modifier);
}

static void build_relations(dg_reads *reads, uint32_t reasons)
{
    (void)reasons;
    dg__modifier_state *state = dg__evaluated_state(reads->evaluated);
    const dg__evaluated *group =
        dg__evaluated_of(reads->eval, dg__group_in(reads->evaluated->entry.type, reads->evaluated->settings));
    dg__program *program = state->cache;
    if (group != NULL)
        dg__program_build_relations(reads, group, &program);
    else
        dg__buffer_assign(&program, NULL);
    state->cache = program;
    if (program != NULL && reads->status == DG_OK)
        dg__relate_simulations(reads, program);
}

static dg_status take_input(const dg__modifier_run *run, dg__program *program, bool *is_new)
{
    dg__shape shape = {0};
    if (dg__same_bits(&program->input, &run->input, sizeof run->input))
        return DG_OK;
    dg_status status = dg__shape_of_geometry(&run->context, &run->input, &shape);
    if (status == DG_OK) {
        (void)dg__geometry_assign(&program->input, run->input);
        *is_new = dg__shape_assign(&program->cells->value.as.shape, shape);
    }
    dg__shape_clear(&shape);
    return status;
}

static bool is_anonymous(DG__SPARE const void *user, const dg__attribute *attribute)
{
    return dg__is_anonymous_name(attribute->kind.name);
}

static dg_status prepare_for_readers(void *context, dg__shape *shape)
{
    DG__TRY(dg__shape_drop_attributes(context, shape, is_anonymous, NULL));
    return dg__shape_show_curves(context, shape);
}

/* Makes `shape`, which is the tree's result, into what readers and later modifiers get. */
static dg_status show(dg_call *call, dg__program *program, dg__shape *shape)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__instance *flat = NULL;
    if (program->captured != 0 || dg__shape_has_control_points(shape))
        DG__TRY(dg__shape_change_all(context, shape, &program->visible, dg__call_mesh_id(call),
                                     &(dg__shape_change){prepare_for_readers, (void *)context, true}));
    if (shape->instances == program->visible.instances)
        flat = dg__buffer_retain(program->shown.instances);
    else
        DG__TRY(dg__instances_flatten(context, shape->instances, program->shown.instances, &flat));
    (void)dg__geometry_assign(&program->shown, (dg__geometry){shape->mesh, flat, {shape->curves, shape->points}});
    (void)dg__shape_assign(&program->visible, *shape);
    dg__buffer_release(flat);
    program->shown_at = program->clock;
    return DG_OK;
}

static dg_status run_group(DG__SPARE void *user, DG__SPARE const void *settings, dg_call *call)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    dg__program *program = *dg__modifier_cache(call);
    bool has_new_input = false;
    if (program == NULL)
        return DG_OK;
    DG__TRY(take_input(run, program, &has_new_input));
    DG__TRY(dg__simulation_run(call, program, has_new_input));
    if (program->result_count == 0)
        return DG_OK;
    const dg__cell *result = &program->cells[program->results[0]];
    if (program->shown_at == 0 || result->changed > program->shown_at) {
        dg__shape shape = {0};
        (void)dg__shape_assign(&shape, result->value.as.shape);
        dg_status status = show(call, program, &shape);
        dg__shape_clear(&shape);
        DG__TRY(status);
    }
    const dg__mesh *mesh = program->shown.mesh;
    dg__modifier_pass(call, &program->shown);
    if (mesh == run->input.mesh || (mesh == NULL && !dg__has_vertices(run->input.mesh)))
        return DG_OK;
    if (mesh == NULL)
        DG__TRY(dg__program_empty(&run->context, program, &mesh));
    dg__modifier_make(call, dg__mesh_new(&run->context, mesh));
    return run->made != NULL ? DG_OK : DG_ENOMEM;
}

/* Each is named for a socket of the group, and holds the name of the attribute that is read or written for it. */
static const dg__class attribute_class = {
    .noun = "attribute of a socket",
    .settings_size = sizeof(char *),
    .properties = (const dg_property_info[]){{.name = "attribute_name", .type = DG_TEXT}, {0}}};

#define ATTRIBUTE_LIST(name)                                                                                           \
    {                                                                                                                  \
        .info = {name, name, "attribute_name", DG_LIST_NAMED}, .owner = &dg__modifier_class, .owner_type = "NODES",    \
        .items = &attribute_class, .rank = 2                                                                           \
    }

const dg__list dg__input_attributes = ATTRIBUTE_LIST("input_attributes");
const dg__list dg__output_attributes = ATTRIBUTE_LIST("output_attributes");
const dg__list dg__modifier_inputs = DG__SOCKET_LIST("inputs", "", .owner = &dg__modifier_class, .owner_type = "NODES");

dg_status dg__add_nodes_modifier(dg_scene *scene)
{
    static const char *const groups[] = {"node_groups", NULL};
    static const dg_property_info properties[] = {
        DG__PROPERTY(dg__nodes_settings, node_group, DG_REFERENCE, .options = groups),
        DG__PROPERTY(dg__nodes_settings, simulation_frame_start, DG_FLOAT, .flags = DG_PROPERTY_FIXED),
        DG__PROPERTY(dg__nodes_settings, simulation_frame_end, DG_FLOAT, .flags = DG_PROPERTY_FIXED),
        DG__PROPERTY(dg__nodes_settings, simulation_cache_frames, DG_INT, .max = DG__MAX_CACHED_FRAMES),
        DG__PROPERTY(dg__nodes_settings, simulation_cache_megabytes, DG_INT, .max = 1 << 20),
        DG__PROPERTY(dg__nodes_settings, simulation_state, DG_INT, .flags = DG_PROPERTY_ARRAY),
        {0},
    };
    static const dg__modifier_hooks hooks = {.added = dg__simulation_added,
                                             .edited = edited,
                                             .build_relations = build_relations,
                                             .takes_any_geometry = true};
    const dg_type_info info = {.name = "NODES",
                               DG__NODE_SETTINGS(dg__nodes_settings, properties, .simulation_frame_start = -FLT_MAX,
                                                 .simulation_frame_end = FLT_MAX, .simulation_cache_frames = 32,
                                                 .simulation_cache_megabytes = 16)};
    DG__TRY(dg__add_modifier_type(scene, &info, run_group, &hooks));
    scene->types[scene->type_count - 1]->live_state = &dg__simulation_state;
    return DG_OK;
}
