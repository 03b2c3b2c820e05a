/* Hands the last stage's result to its object, with the object's own materials in place. */
#include "eval/mesh.h"
#include "eval/object.h"

static uint32_t mesh_changes(const dg__mesh *before, const dg__mesh *after)
{
    if (before == after)
        return 0;
    if (before == NULL || after == NULL)
        return DG_CHANGE_POSITIONS | DG_CHANGE_TOPOLOGY | DG_CHANGE_MATERIAL;
    bool same_id = before->id == after->id;
    return (same_id && before->positions_version == after->positions_version ? 0 : DG_CHANGE_POSITIONS) |
           (same_id && before->topology == after->topology ? 0 : DG_CHANGE_TOPOLOGY) |
           (dg__buffer_equal(before->materials, after->materials) ? 0 : DG_CHANGE_MATERIAL);
}

bool dg__object_set_geometry(dg__eval *eval, dg__evaluated *object, dg__geometry geometry)
{
    dg__geometry *held = &dg__object_state_of(object)->geometry;
    uint32_t changes = mesh_changes(held->mesh, geometry.mesh);
    if (held->instances != geometry.instances)
        changes |= DG_CHANGE_INSTANCES;
    if (changes == 0 && (held->mesh == NULL || held->mesh->groups == geometry.mesh->groups))
        return false;
    if (changes != 0)
        dg__change_set_note(&eval->change_sets[DG__OBJECT_TABLE], object->entry.object, changes);
    return dg__geometry_assign(held, geometry);
}

static dg_status hand_over(dg_call *call, bool *changed)
{
    const dg__geometry *shaped = dg__object_state_of(call->evaluated)->shaped.value;
    dg__geometry geometry = shaped != NULL ? *shaped : (dg__geometry){0};
    const dg_material *materials = NULL;
    dg__mesh *repainted = NULL;
    if (geometry.mesh != NULL)
        DG__TRY(dg__gather_materials(call->eval, call->evaluated, geometry.mesh->materials, &materials));
    if (materials != NULL) {
        dg__context context = dg__call_context(call);
        repainted = dg__mesh_new(&context, geometry.mesh);
        if (repainted != NULL) {
            dg__buffer_assign(&repainted->materials, materials);
            dg__buffer_assign(&repainted->unpainted,
                              geometry.mesh->unpainted != NULL ? geometry.mesh->unpainted : geometry.mesh);
        }
        geometry.mesh = repainted;
        dg__buffer_release(materials);
        if (repainted == NULL)
            return DG_ENOMEM;
    }
    *changed = dg__object_set_geometry(call->eval, call->evaluated, geometry);
    dg__buffer_release(repainted);
    return DG_OK;
}

const dg__kernel dg__object_geometry_kernel = {
    .name = "object geometry", .tally = DG__TALLY_GEOMETRY, .slots_are_objects = true, .cost_ns = 40, .run = hand_over};

dg_status dg__object_geometry_node(dg__eval *eval, dg__evaluated *object, uint32_t *node)
{
    uint32_t *held = &dg__object_state_of(object)->geometry_node;
    DG__TRY(dg__eval_ensure_node(eval, &dg__object_geometry_kernel, object->entry.object, held));
    *node = *held;
    return DG_OK;
}

dg_status dg__object_relate_geometry(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    dg__object_state *state = dg__object_state_of(object);
    const dg__evaluated *data = dg__evaluated_of(eval, ((const dg__object_settings *)object->settings)->data);
    dg__source mesh = dg__mesh_source(data), last = dg__chain(eval, object, DG__MODIFIER_STACK, mesh);
    uint32_t node = state->geometry_node;
    if (mesh.node == 0 && node == 0)
        return DG_OK;
    DG__TRY(dg__object_geometry_node(eval, object, &node));
    state->shaped = mesh.node != 0 ? last : mesh;
    dg__node_set_wanted(eval->graph, node, (dg__object_flags(eval, object) & DG__OBJECT_SHOWN) != 0);
    if (reasons & (DG__CHILD_EDITED | DG__RESHAPED))
        dg__node_tag(eval->graph, node);
    return dg__node_set_input(eval->graph, node, state->shaped.node);
}
