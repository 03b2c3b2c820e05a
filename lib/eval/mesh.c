#include "eval/mesh.h"

#include "eval/mesh_users.h"
#include "eval/shape_keys.h"

static const dg_property_info group_properties[] = {
    DG__PROPERTY(dg__group_settings, weights, DG_FLOAT, .flags = DG_PROPERTY_ARRAY, .max = 1), {0}};

const dg__class dg__group_class = {
    .noun = "vertex group", .settings_size = sizeof(dg__group_settings), .properties = group_properties};

static const dg_property_info slot_properties[] = {
    {.name = "material", .type = DG_REFERENCE, .options = DG__OPTIONS("materials")}, {0}};

const dg__class dg__slot_class = {
    .noun = "material slot", .settings_size = sizeof(dg_item), .properties = slot_properties};

dg_status dg__gather_materials(const dg__eval *eval, const dg__evaluated *owner, const dg_material *under,
                               const dg_material **materials)
{
    uint32_t slots = dg__count_children(eval, owner, &dg__slot_class), at = 0;
    *materials = NULL;
    if (slots == 0)
        return DG_OK;
    dg_material *made = dg__buffer_new_record(eval->heap, DG__MAX(slots, DG__BUFFER_COUNT(under)) * sizeof *made, NULL);
    if (made == NULL)
        return DG_ENOMEM;
    if (under != NULL)
        memcpy(made, under, dg__buffer_bytes(under));
    DG__EACH_EVALUATED (child, eval, owner, NULL) {
        if (dg__evaluated_class(child) != &dg__slot_class)
            continue;
        dg_item material = dg__reference_at(child->settings, 0);
        if (!dg__is_none(material))
            made[at] = (dg_material){material.index, material.serial};
        at++;
    }
    *materials = made;
    return DG_OK;
}

/* Weights that a caller left short count as 0. */
static const float *fit_weights(dg__heap *heap, const float *weights, uint32_t vertex_count)
{
    size_t bytes = vertex_count * sizeof *weights;
    if (weights != NULL && dg__buffer_bytes(weights) == bytes)
        return dg__buffer_retain(weights);
    float *fitted = dg__buffer_new_record(heap, bytes, NULL);
    if (fitted != NULL && weights != NULL)
        memcpy(fitted, weights, DG__MIN(bytes, dg__buffer_bytes(weights)));
    return fitted;
}

static dg_status gather_groups(const dg_call *call, const dg__context *context, dg__mesh *mesh)
{
    uint32_t count = dg__count_children(call->eval, call->evaluated, &dg__group_class);
    if (count == 0)
        return DG_OK;
    dg__group *group = dg__groups_new(context, count);
    if ((mesh->groups = group) == NULL)
        return DG_ENOMEM;
    DG__EACH_EVALUATED (child, call->eval, call->evaluated, NULL) {
        if (dg__evaluated_class(child) != &dg__group_class)
            continue;
        const dg__group_settings *settings = child->settings;
        group->name = dg__buffer_retain(child->entry.name);
        group->weights = fit_weights(context->heap, settings->weights, mesh->topology->vertex_count);
        if (group++->weights == NULL)
            return DG_ENOMEM;
    }
    return DG_OK;
}

static dg_status fill_mesh(const dg_call *call, const dg__context *context, dg__mesh *mesh)
{
    const dg__mesh_settings *settings = call->evaluated->settings;
    uint32_t face_count = settings->face_starts == NULL ? 0 : DG__BUFFER_COUNT(settings->face_starts) - 1;
    dg__topology *topology = dg__topology_new(context, DG__BUFFER_COUNT(settings->positions), face_count,
                                              DG__BUFFER_COUNT(settings->corners));
    if ((mesh->topology = topology) == NULL)
        return DG_ENOMEM;
    mesh->id = dg__call_mesh_id(call);
    mesh->positions = dg__buffer_retain(settings->positions);
    topology->face_starts = face_count != 0 ? dg__buffer_retain(settings->face_starts)
                                            : dg__buffer_new_record(context->heap, sizeof(uint32_t), NULL);
    topology->corners = dg__buffer_retain(settings->corners);
    topology->uvs = dg__buffer_retain(settings->uvs);
    topology->material_indices = dg__buffer_retain(settings->material_indices);
    topology->smooth = dg__buffer_retain(settings->smooth);
    if (topology->face_starts == NULL)
        return DG_ENOMEM;
    DG__TRY(gather_groups(call, context, mesh));
    return dg__gather_materials(call->eval, call->evaluated, NULL, &mesh->materials);
}

static dg_status make_rest(dg_call *call, bool *changed)
{
    dg__mesh_state *state = dg__evaluated_state(call->evaluated);
    dg__context context = dg__call_context(call);
    dg__mesh *mesh = dg__mesh_new(&context, NULL);
    dg_status status = mesh == NULL ? DG_ENOMEM : fill_mesh(call, &context, mesh);
    if (status == DG_OK)
        *changed = dg__mesh_replace(&context, &state->rest, mesh);
    else
        dg__buffer_release(mesh);
    return status;
}

const dg__kernel dg__rest_mesh_kernel = {
    .name = "mesh at rest", .tally = DG__TALLY_GEOMETRY, .cost_ns = 500, .run = make_rest};

static dg_status pack_influences(dg_call *call, dg__mesh_state *state)
{
    const dg__mesh_settings *settings = call->evaluated->settings;
    uint32_t vertices = state->rest->topology->vertex_count, count = DG__BUFFER_COUNT(settings->joint_weights);
    uint32_t width = vertices != 0 ? count / vertices : 0;
    bool fits = count == DG__BUFFER_COUNT(settings->joint_indices) && count == width * vertices;
    if (!fits)
        dg__call_report(call, "%u joint indices and %u joint weights do not fit %u vertices, so they are ignored",
                        DG__BUFFER_COUNT(settings->joint_indices), count, vertices);
    else if (width > DG__MAX_JOINTS)
        dg__call_report(call, "a vertex can have at most %d joint weights, so they are ignored", DG__MAX_JOINTS);
    dg__influences *packed = NULL;
    if (fits && width != 0 && width <= DG__MAX_JOINTS) {
        if (state->influences != NULL && state->influences->vertex_count == vertices &&
            state->packed_indices == settings->joint_indices && state->packed_weights == settings->joint_weights)
            return DG_OK;
        dg__context context = dg__call_context(call);
        packed = dg__influences_of_lists(&context, vertices, width, settings->joint_indices, settings->joint_weights);
        if (packed == NULL)
            return DG_ENOMEM;
    }
    dg__buffer_release(state->influences);
    state->influences = packed;
    dg__buffer_assign(&state->packed_indices, settings->joint_indices);
    dg__buffer_assign(&state->packed_weights, settings->joint_weights);
    return DG_OK;
}

static dg_status update_result(dg_call *call, dg__mesh_state *state, bool *changed)
{
    if (state->key_count == 0)
        DG__TRY(make_rest(call, changed));
    DG__TRY(pack_influences(call, state));
    if (state->key_count != 0)
        return dg__blend_shape_keys(call, changed);
    dg__buffer_assign(&state->targets, NULL);
    *changed = dg__geometry_assign(&state->result, (dg__geometry){state->rest, NULL});
    return DG_OK;
}

dg_status dg__mesh_run(dg_call *call, bool *changed)
{
    dg__mesh_state *state = dg__evaluated_state(call->evaluated);
    /* A replacement is made while the old one lives, so it has another address. */
    uintptr_t targets = (uintptr_t)state->targets, influences = (uintptr_t)state->influences;
    uintptr_t shape = (uintptr_t)dg__unpainted(state->result.mesh);
    dg_status status = update_result(call, state, changed);
    bool is_stale = *changed;
    /* A change of materials alone reruns no modifiers: see dg__object_relate_geometry. */
    *changed = state->is_untold || shape != (uintptr_t)dg__unpainted(state->result.mesh) ||
               targets != (uintptr_t)state->targets || influences != (uintptr_t)state->influences;
    state->is_untold = status != DG_OK;
    uint32_t index = call->evaluated->index;
    if (is_stale || *changed)
        dg__index_set_share_mask(&call->eval->stale_meshes, index / DG__PAGE_SIZE, dg__bit_of(index));
    return status;
}

dg_status dg__mesh_build_relations(dg__eval *eval, dg__evaluated *mesh, uint32_t reasons)
{
    dg__mesh_state *state = dg__evaluated_state(mesh);
    state->key_count = dg__count_children(eval, mesh, &dg__shape_key_class);
    if (state->key_count == 0)
        dg__eval_drop_node(eval, &state->rest_node);
    else
        DG__TRY(dg__eval_ensure_node(eval, &dg__rest_mesh_kernel, mesh->index, &state->rest_node));
    if (state->key_count != 0 && reasons != DG__WATCHED)
        dg__node_tag(eval->graph, state->rest_node);
    if (reasons & (DG__CHILD_EDITED | DG__RESHAPED))
        dg__notify_of_detail(eval, mesh->index, DG__TARGET_REPAINTED);
    dg_reads reads = dg__reads_begin(eval, mesh);
    dg__reads_firm(&reads, state->rest_node);
    DG__EACH_EVALUATED (child, eval, mesh, NULL)
        dg__reads_channels(&reads, child);
    return dg__reads_end(&reads, mesh->node);
}

void dg__mesh_release(dg__eval *eval, dg__evaluated *mesh)
{
    dg__mesh_state *state = dg__evaluated_state(mesh);
    const void *held[] = {state->result.mesh, state->rest,           state->targets,
                          state->influences,  state->packed_indices, state->packed_weights};
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        dg__buffer_release(held[i]);
    dg__eval_drop_node(eval, &state->rest_node);
    /* When the whole scene goes, readers keep its last frame. */
    while (eval->results.is_open && state->first_user != 0)
        dg__object_set_shows(eval, state->first_user, 0);
}

dg__source dg__mesh_source(const dg__evaluated *data)
{
    if (data == NULL || dg__evaluated_class(data)->build_relations != dg__mesh_build_relations)
        return (dg__source){0};
    return (dg__source){data->node, &((const dg__mesh_state *)dg__evaluated_state(data))->result};
}
