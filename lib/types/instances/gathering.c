#include "types/instances/gathering.h"

#include "eval/mesh.h"
#include "geometry/instances.h"

dg_status dg__member_list_add(dg__heap *heap, dg__member_list *members, const dg__evaluated *evaluated)
{
    DG__TRY(DG__RESERVE(heap, members->copies, members->count + 1));
    members->copies[members->count++] = evaluated->index;
    return DG_OK;
}

dg__evaluated *dg__member_target(const dg__eval *eval, const dg__evaluated *child)
{
    bool is_member = dg__evaluated_class(child)->build_relations == dg__member_build_relations;
    return is_member ? dg__evaluated_of(eval, dg__reference_at(child->settings, 0)) : NULL;
}

bool dg__hides_itself(const dg__eval *eval, const dg__evaluated *evaluated)
{
    if (evaluated->entry.object != 0)
        return (dg__object_flags(eval, evaluated) & (DG__OBJECT_HIDDEN | DG__OBJECT_INVISIBLE)) != 0;
    return ((const dg__collection_settings *)evaluated->settings)->hide_viewport;
}

dg__evaluated *dg__instanced_collection(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__object_settings *settings = object->settings;
    return settings->instance_type == DG__INSTANCE_COLLECTION ? dg__evaluated_of(eval, settings->instance_collection)
                                                              : NULL;
}

static bool has_mesh(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__evaluated *data = dg__evaluated_of(eval, ((const dg__object_settings *)object->settings)->data);
    return dg__mesh_source(data).node != 0 && !dg__hides_geometry(eval, data);
}

void dg__reads_unplaced(dg_reads *reads, dg__evaluated *object)
{
    if (has_mesh(reads->eval, object))
        dg__reads_node(reads, dg__final_geometry_node(reads, object));
    dg__reads_node(reads, dg__element_node(reads, object));
    /* No collection can contain itself, so these links form no cycle. */
    dg__reads_firm(reads, dg__contents_node(reads, dg__instanced_collection(reads->eval, object), DG__GATHER_NODE));
}

void dg__reads_gathered(dg_reads *reads, dg__evaluated *object)
{
    dg__reads_unplaced(reads, object);
    dg__reads_node(reads, dg__object_node(reads->eval, object));
}

void dg__gather_unplaced(const dg_call *call, const dg__evaluated *object, bool is_left_out, dg__gathering *gathering)
{
    const dg__eval *eval = call->eval;
    const dg__object_settings *settings = object->settings;
    dg__source geometry = dg__final_geometry(object);
    const dg__evaluated *instanced = dg__instanced_collection(eval, object);
    dg__gathered *added = &gathering->objects[gathering->count++];
    *added = (dg__gathered){.matrix = DG__IDENTITY, .source = dg__object_handle(eval, object->entry.object)};
    if (has_mesh(eval, object) && !dg__link_is_cut(eval->graph, geometry.node, call->node))
        added->geometry = *(const dg__geometry *)geometry.value;
    if (is_left_out || (settings->instance_type != DG__INSTANCE_NONE && !settings->show_instancer_for_viewport))
        *added = (dg__gathered){.matrix = DG__IDENTITY, .geometry.instances = added->geometry.instances};
    if (dg__instances_on_elements(object) &&
        !dg__link_is_cut(eval->graph, dg__instancer_of(object)->element_node, call->node))
        added->on_elements = dg__extras_of(object)->shown[DG__INSTANCE_EXTENSION];
    uint64_t flat_count = gathering->flat_count + dg__placed_count(&added->geometry, added->source) +
                          DG__BUFFER_COUNT(added->on_elements);
    if (instanced != NULL) {
        added->nested = &dg__contents_of(instanced)->gathering;
        flat_count += added->nested->flat_count;
        gathering->depth = DG__MAX(gathering->depth, added->nested->depth + 1);
    }
    gathering->flat_count = DG__MIN(flat_count, (uint64_t)UINT32_MAX);
}

bool dg__gather(const dg_call *call, const dg__evaluated *object, dg__gathering *gathering)
{
    const dg__eval *eval = call->eval;
    if (dg__link_is_cut(eval->graph, dg__object_node(eval, object), call->node))
        return false;
    /* As in Blender, an object that its parent instances appears only as those instances. */
    dg__gather_unplaced(call, object,
                        dg__instances_on_elements(dg__evaluated_of_object(eval, dg__object_parent(eval, object))),
                        gathering);
    gathering->objects[gathering->count - 1].matrix = *dg__object_world(eval, object);
    return true;
}

/* A frame on the stack of a depth-first walk through nested gatherings. */
typedef struct visit {
    const dg__gathering *gathering;
    uint32_t next;
    dg_matrix matrix;
} visit;

static dg_status list_all(dg__heap *heap, const dg__gathering *gathering, dg__placer *placer)
{
    visit *path = dg__buffer_new(heap, (gathering->depth + (size_t)1) * sizeof *path);
    if (path == NULL)
        return DG_ENOMEM;
    path[0] = (visit){.gathering = gathering};
    for (uint32_t length = 1; length > 0;) {
        visit *top = &path[length - 1];
        if (top->next == top->gathering->count) {
            length--;
            continue;
        }
        const dg__gathered *object = &top->gathering->objects[top->next++];
        dg_matrix matrix = length == 1 ? object->matrix : dg__matrix_multiply(&top->matrix, &object->matrix);
        dg__place_geometry(placer, &matrix, object->source, &object->geometry);
        dg__place_range(placer, &matrix, object->on_elements, 0, DG__BUFFER_COUNT(object->on_elements));
        if (object->nested != NULL)
            path[length++] = (visit){object->nested, 0, matrix};
    }
    dg__buffer_release(path);
    return dg__placer_end(placer);
}

dg_status dg__flatten(dg_call *call, const dg__gathering *gathering, const dg__instance **instances, bool *changed)
{
    dg__context context = dg__call_context(call);
    dg__instance *made = NULL;
    dg_status status = DG_OK;
    if (gathering->flat_count > context.limit) {
        dg__call_report(call, "it would give more than the limit of %u instances, so it gives none", context.limit);
    } else if (gathering->flat_count != 0) {
        made = dg__instances_new(&context, (uint32_t)gathering->flat_count, false);
        status =
            made == NULL ? DG_ENOMEM : list_all(context.heap, gathering, &(dg__placer){&context, .instances = made});
    }
    dg__instances_adopt((const dg__instance **)&made, *instances);
    *changed = status == DG_OK && made != *instances;
    if (*changed)
        dg__buffer_assign(instances, made);
    dg__buffer_release(made);
    return status;
}
