/* Hands the last stage's result to its object, with the object's own materials in place. */
#include "eval/curve.h"
#include "eval/mesh_users.h"
#include "eval/object.h"

#include <depsgraph/modifier.h>

static uint32_t mesh_changes(const dg__mesh *before, const dg__mesh *after)
{
    if (before == after)
        return 0;
    if (before == NULL || after == NULL)
        return DG_CHANGE_POSITIONS | DG_CHANGE_TOPOLOGY | DG_CHANGE_MATERIAL |
               ((before != NULL ? before : after)->attributes != NULL ? DG_CHANGE_ATTRIBUTES : 0);
    bool same_id = before->id == after->id;
    return (same_id && before->positions_version == after->positions_version ? 0 : DG_CHANGE_POSITIONS) |
           (same_id && before->topology_version == after->topology_version ? 0 : DG_CHANGE_TOPOLOGY) |
           (before->attributes == after->attributes ? 0 : DG_CHANGE_ATTRIBUTES) |
           (dg__buffer_equal(before->materials, after->materials) ? 0 : DG_CHANGE_MATERIAL);
}

uint32_t dg__geometry_changes(dg__geometry before, dg__geometry after)
{
    uint32_t changes = before.instances != after.instances ? DG_CHANGE_INSTANCES : 0;
    for (uint32_t i = 0; i < DG__COMPONENTS; i++)
        changes |= mesh_changes(*dg__component_in(&before, i), *dg__component_in(&after, i));
    return changes;
}

bool dg__object_set_geometry(dg__eval *eval, dg__evaluated *object, dg__geometry geometry)
{
    dg__geometry *held = &dg__extras_of(object)->geometry;
    if (dg__geometry_changes(*held, geometry) == 0)
        return false;
    dg__results_note(&eval->results, DG__OBJECT_TABLE, object->entry.object, DG__CHANGE_RECORD);
    return dg__geometry_assign(held, geometry);
}

/* Gives a new record if the object's slots, or newer ones of its data, change the materials of `shaped`. */
static dg_status repaint(dg_call *call, const dg__mesh *shaped, const dg_material *under, dg__mesh **repainted)
{
    const dg_material *materials;
    DG__TRY(dg__gather_materials(call->eval, call->evaluated, under, &materials));
    if (materials == NULL && dg__buffer_equal(under, shaped->materials))
        return DG_OK;
    dg__context context = dg__call_context(call);
    if ((*repainted = dg__mesh_new(&context, shaped)) != NULL) {
        dg__buffer_assign(&(*repainted)->materials, materials != NULL ? materials : under);
        dg__buffer_assign(&(*repainted)->unpainted, dg__unpainted(shaped));
    }
    dg__buffer_release(materials);
    return *repainted != NULL ? DG_OK : DG_ENOMEM;
}

static const dg__mesh **first_component(const dg__geometry *geometry)
{
    uint32_t first = 0;
    while (first + 1 < DG__COMPONENTS && *dg__component_in(geometry, first) == NULL)
        first++;
    return dg__component_in(geometry, first);
}

static dg_status hand_over(dg_call *call, bool *changed)
{
    const dg__geometry *shaped = dg__extras_of(call->evaluated)->shaped.value;
    const dg__geometry *painted = dg__extras_of(call->evaluated)->painted;
    dg__geometry geometry = shaped != NULL ? *shaped : (dg__geometry){0};
    dg__mesh *repainted = NULL;
    /* A curve's mesh is its faces, so what modifiers make of its loose edges is not shown. */
    if (geometry.mesh != NULL && geometry.mesh->topology->face_count == 0 &&
        dg__is_curve(dg__curve_of(call->eval, call->evaluated)))
        geometry.mesh = NULL;
    /* The object's slots are for its first component. */
    const dg__mesh **own = first_component(&geometry), *source = painted != NULL ? *first_component(painted) : NULL;
    if (*own != NULL)
        DG__TRY(repaint(call, *own, (source != NULL ? source : *own)->materials, &repainted));
    if (repainted != NULL)
        *own = repainted;
    *changed = dg__object_set_geometry(call->eval, call->evaluated, geometry);
    dg__buffer_release(repainted);
    return DG_OK;
}

const dg__kernel dg__object_geometry_kernel = {
    .name = "object geometry", .tally = DG__TALLY_GEOMETRY, .slots_are_objects = true, .cost_ns = 40, .run = hand_over};

static dg_status link_geometry(dg__eval *eval, dg__evaluated *object, const dg__evaluated *mesh, dg__source shaped)
{
    DG__TRY(dg__watch_detail(eval, object, mesh, DG__TARGET_REPAINTED));
    DG__TRY(dg__object_provide_extras(eval, object));
    dg__object_extras *state = dg__extras_of(object);
    DG__TRY(dg__eval_ensure_node(eval, &dg__object_geometry_kernel, object->entry.object, &state->geometry_node));
    DG__TRY(dg__node_set_input(eval->graph, state->geometry_node, shaped.node));
    state->shaped = shaped;
    const dg__class *data_class = mesh != NULL ? dg__evaluated_class(mesh) : NULL;
    if (state->data_class != data_class) {
        state->data_class = data_class;
        dg__node_tag(eval->graph, state->geometry_node);
        dg__results_note(&eval->results, DG__OBJECT_TABLE, object->entry.object, DG__CHANGE_RECORD);
    }
    dg__node_set_wanted(eval->graph, state->geometry_node, dg__object_is_wanted(dg__object_flags(eval, object)));
    dg__object_set_shows(eval, object->entry.object, object->index);
    return DG_OK;
}

dg_status dg__object_geometry_node(dg__eval *eval, dg__evaluated *object, uint32_t *node)
{
    const dg__evaluated *mesh = dg__object_plain_mesh(eval, object->entry.object);
    if (dg__extras_of(object)->geometry_node == 0 || mesh != NULL)
        DG__TRY(link_geometry(eval, object, mesh, dg__mesh_source(mesh)));
    *node = dg__extras_of(object)->geometry_node;
    return DG_OK;
}

uint32_t dg__final_geometry_node(dg_reads *reads, dg__evaluated *object)
{
    dg__eval *eval = reads->eval;
    uint32_t shown;
    dg__reads_check(reads, dg__object_geometry_node(eval, object, &shown));
    dg__reads_check(reads, dg__watch_detail(eval, reads->evaluated, object, DG__TARGET_DEFERRED));
    if (dg__extras_of(object)->is_deferred)
        dg__reads_check(reads, eval->extensions[DG__SKIN_EXTENSION]->relate_deformed(eval, object));
    return reads->status == DG_OK ? dg__final_geometry(object).node : 0;
}

void dg__object_set_deferred(dg__eval *eval, const dg__evaluated *object, bool is_deferred)
{
    if (dg__extras_of(object)->is_deferred == is_deferred)
        return;
    dg__extras_of(object)->is_deferred = is_deferred;
    dg__notify_of_detail(eval, object->index, DG__TARGET_DEFERRED);
}

/* New materials rerun the modifiers only if one reads materials. Otherwise the object takes them from the mesh. */
static void follow_materials(dg__eval *eval, const dg__evaluated *object, dg__source mesh, bool is_repainted)
{
    dg__object_extras *state = dg__extras_of(object);
    uint32_t first_stage = 0;
    state->painted = mesh.value;
    DG__EACH_EVALUATED (child, eval, object, NULL) {
        if (dg__evaluated_class(child)->stack != DG__MODIFIER_STACK)
            continue;
        first_stage = first_stage != 0 ? first_stage : child->node;
        state->painted = child->entry.type->info.flags & DG_MODIFIER_IGNORES_MATERIALS ? state->painted : NULL;
    }
    state->has_old_materials |= is_repainted;
    if (state->has_old_materials && state->painted == NULL && first_stage != 0) {
        dg__node_tag(eval->graph, first_stage);
        state->has_old_materials = false;
    }
}

dg_status dg__object_relate_geometry(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    const dg__object_settings *settings = object->settings;
    const dg__evaluated *data = dg__evaluated_of(eval, settings->data);
    dg__source mesh = dg__mesh_source(data);
    bool is_hooked = dg__is_hooked_curve(eval, object);
    if (is_hooked)
        DG__TRY(dg__relate_hooked_curve(eval, object, &mesh));
    else
        dg__release_hooked_curve(eval, object);
    dg__source last =
        dg__chain_part(eval, object, DG__MODIFIER_STACK, DG__OTHER_STAGES | (is_hooked ? 0 : DG__CONTROL_STAGES), mesh);
    bool shows_more = is_hooked || last.node != mesh.node || settings->instance_type != DG__INSTANCE_NONE ||
                      dg__count_children(eval, object, &dg__slot_class) != 0;
    if (dg__extras_of(object)->geometry_node == 0 && (mesh.node == 0 || !shows_more)) {
        dg__object_set_shows(eval, object->entry.object, mesh.node != 0 ? data->index : object->index);
        return DG_OK;
    }
    DG__TRY(link_geometry(eval, object, mesh.node != 0 ? data : NULL, mesh.node != 0 ? last : mesh));
    follow_materials(eval, object, mesh, (reasons & DG__TARGET_REPAINTED) != 0);
    if (reasons & (DG__CHILD_EDITED | DG__RESHAPED | DG__TARGET_REPAINTED))
        dg__node_tag(eval->graph, dg__extras_of(object)->geometry_node);
    return DG_OK;
}
