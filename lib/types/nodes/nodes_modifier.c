/* The NODES modifier: runs a geometry node group on its input. */
#include "types/nodes/program.h"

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
}

static dg_status run_group(void *user, const void *settings, dg_call *call)
{
    (void)user;
    (void)settings;
    dg__modifier_run *run = dg__modifier_run_of(call);
    dg__program *program = *dg__modifier_cache(call);
    if (program == NULL)
        return DG_OK;
    DG__TRY(dg__program_run(call, program, &run->input));
    if (program->result_count == 0)
        return DG_OK;
    dg__geometry result = program->values[program->results[0]].as.shape.geometry;
    dg__modifier_pass(call, &result);
    if (result.mesh == run->input.mesh || (run->input.mesh == NULL && !dg__has_vertices(result.mesh)))
        return DG_OK;
    dg__modifier_make(call, dg__mesh_new(&run->context, result.mesh));
    return run->made != NULL ? DG_OK : DG_ENOMEM;
}

const dg__list dg__modifier_inputs = DG__SOCKET_LIST("inputs", "", .owner = &dg__modifier_class, .owner_type = "NODES");

dg_status dg__add_nodes_modifier(dg_scene *scene)
{
    static const char *const groups[] = {"node_groups", NULL};
    static const dg_property_info properties[] = {{.name = "node_group", .type = DG_REFERENCE, .options = groups}, {0}};
    static const dg__modifier_hooks hooks = {
        .edited = edited, .build_relations = build_relations, .takes_any_geometry = true};
    dg_type_info info = {.name = "NODES", .settings_size = sizeof(dg__group_use), .properties = properties};
    return dg__add_modifier_type(scene, &info, run_group, &hooks);
}
