#include "eval/mesh.h"

#include "eval/attributes.h"
#include "eval/curve.h"
#include "eval/mesh_users.h"
#include "eval/shape_keys.h"
#include "geometry/edges.h"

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

static dg_status find_curve_starts(dg__heap *heap, const dg__mesh_settings *settings, dg__topology *topology)
{
    uint32_t count = dg__authored_curve_count(settings);
    DG__TRY(dg__buffer_replace(heap, &topology->curve_starts, NULL, count != 0 ? (count + 1) * sizeof(uint32_t) : 0));
    uint32_t *starts = (uint32_t *)topology->curve_starts;
    for (uint32_t i = 1; i <= count; i++)
        starts[i] = i < count ? starts[i - 1] + settings->curve_sizes[i - 1] : topology->vertex_count;
    return DG_OK;
}

/* The last one is kept while it holds, since it has its edges numbered. */
static dg_status set_topology(const dg__context *context, const dg__mesh_settings *settings, const dg__mesh *last,
                              dg__mesh *mesh)
{
    uint32_t vertex_count = DG__BUFFER_COUNT(settings->positions), face_count = dg__authored_face_count(settings);
    const dg__topology *old = last != NULL && settings->component == DG_COMPONENT_MESH ? last->topology : NULL;
    if (old != NULL && old->vertex_count == vertex_count && dg__buffer_equal(old->corners, settings->corners) &&
        (face_count == 0 || dg__buffer_equal(old->face_starts, settings->face_starts)) &&
        dg__buffer_equal(old->listed_edges, settings->edges)) {
        mesh->topology = dg__buffer_retain(old);
        return DG_OK;
    }
    dg__topology *topology = dg__topology_new(context, vertex_count, face_count, DG__BUFFER_COUNT(settings->corners));
    if ((mesh->topology = topology) == NULL)
        return DG_ENOMEM;
    topology->component = settings->component;
    topology->face_starts = face_count != 0 ? dg__buffer_retain(settings->face_starts)
                                            : dg__buffer_new_record(context->heap, sizeof(uint32_t), NULL);
    topology->corners = dg__buffer_retain(settings->corners);
    topology->listed_edges = dg__buffer_retain(settings->edges);
    if (topology->face_starts == NULL)
        return DG_ENOMEM;
    if (settings->component == DG_COMPONENT_CURVES)
        return find_curve_starts(context->heap, settings, topology);
    return dg__keep_loose_edges(context->heap, topology, settings->edges, DG__BUFFER_COUNT(settings->edges) / 2);
}

static dg_status fill_mesh(dg_call *call, const dg__context *context, const dg__mesh *last, dg__mesh *mesh)
{
    const dg__mesh_settings *settings = call->evaluated->settings;
    mesh->id = dg__call_mesh_id(call);
    mesh->positions = dg__buffer_retain(settings->positions);
    DG__TRY(set_topology(context, settings, last, mesh));
    DG__TRY(dg__gather_attributes(call, context, mesh));
    return dg__gather_materials(call->eval, call->evaluated, NULL, &mesh->materials);
}

static dg_status make_rest(dg_call *call, bool *changed)
{
    dg__mesh_state *state = dg__evaluated_state(call->evaluated);
    dg__context context = dg__call_context(call);
    dg__mesh *mesh = dg__mesh_new(&context, NULL);
    dg_status status = mesh == NULL ? DG_ENOMEM : fill_mesh(call, &context, state->rest, mesh);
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
    dg__geometry geometry = {0};
    *dg__component_in(&geometry, state->rest->topology->component) = state->rest;
    *changed = dg__geometry_assign(&state->result, geometry);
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
    *changed = state->is_untold || (is_stale && state->result.mesh == NULL) ||
               shape != (uintptr_t)dg__unpainted(state->result.mesh) || targets != (uintptr_t)state->targets ||
               influences != (uintptr_t)state->influences;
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
    dg__mesh_state_release(eval, dg__evaluated_state(mesh));
}

void dg__mesh_state_release(dg__eval *eval, dg__mesh_state *state)
{
    const void *held[] = {state->rest, state->targets, state->influences, state->packed_indices, state->packed_weights};
    (void)dg__geometry_assign(&state->result, (dg__geometry){0});
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        dg__buffer_release(held[i]);
    dg__eval_drop_node(eval, &state->rest_node);
    /* When the whole scene goes, readers keep its last frame. */
    while (eval->results.is_open && state->first_user != 0)
        dg__object_set_shows(eval, state->first_user, 0);
}

dg__source dg__mesh_source(const dg__evaluated *data)
{
    if (data == NULL || (dg__evaluated_class(data)->build_relations != dg__mesh_build_relations && !dg__is_curve(data)))
        return (dg__source){0};
    return (dg__source){data->node, &((const dg__mesh_state *)dg__evaluated_state(data))->result};
}
