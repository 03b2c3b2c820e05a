/* Objects that instance a collection. The list is in the instancer's local space, so all instancers share it. */
#include "scene/scene.h"
#include "types/instances/gathering.h"

static dg_status show_instances(dg_call *call, bool *changed)
{
    const dg__evaluated *collection = dg__instanced_collection(call->eval, call->evaluated);
    const dg__instance *instances = dg__contents_of(collection)->whole.instances;
    const dg__instance *shown = dg__extras_of(call->evaluated)->shown[DG__INSTANCE_EXTENSION];
    *changed = instances != shown;
    dg__object_show(call->eval, call->evaluated, DG__INSTANCE_EXTENSION, dg__buffer_retain(instances),
                    DG_CHANGE_INSTANCES);
    return DG_OK;
}

static const dg__kernel instancer_kernel = {
    .name = "instancer", .tally = DG__TALLY_GEOMETRY, .slots_are_objects = true, .cost_ns = 30, .run = show_instances};

static void release_collection_instancer(dg__eval *eval, dg__evaluated *object)
{
    if (dg__instancer_of(object) == NULL || dg__instancer_of(object)->collection_node == 0)
        return;
    dg__eval_drop_node(eval, &dg__instancer_of(object)->collection_node);
    dg__object_show(eval, object, DG__INSTANCE_EXTENSION, NULL, DG_CHANGE_INSTANCES);
}

static void release_instancer(dg__eval *eval, dg__evaluated *object)
{
    release_collection_instancer(eval, object);
    dg__release_element_instances(eval, object);
}

static dg_status build_instancer_relations(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    (void)reasons;
    dg__evaluated *collection = dg__instanced_collection(eval, object);
    if (collection == NULL)
        release_collection_instancer(eval, object);
    if (dg__instances_on_elements(object))
        return dg__relate_element_instances(eval, object);
    dg__release_element_instances(eval, object);
    if (collection == NULL)
        return DG_OK;
    DG__TRY(dg__provide_instancer(eval, object));
    uint32_t *node = &dg__instancer_of(object)->collection_node;
    DG__TRY(dg__eval_ensure_node(eval, &instancer_kernel, object->entry.object, node));
    dg__node_set_wanted(eval->graph, *node, dg__object_is_wanted(dg__object_flags(eval, object)));
    dg_reads reads = dg__reads_begin(eval, object);
    dg__reads_firm(&reads, dg__contents_node(&reads, collection, DG__FLAT_NODE));
    return dg__reads_end(&reads, *node);
}

dg_status dg__add_instancing(dg_scene *scene)
{
    static const dg__object_extension extension = {.build_relations = build_instancer_relations,
                                                   .release = release_instancer};
    static const dg__kernel *const kernels[] = {&dg__gather_kernel, &dg__flat_kernel, &dg__children_kernel,
                                                &instancer_kernel, &dg__element_instances_kernel};
    for (uint32_t i = 0; i < DG__LENGTH(kernels); i++)
        DG__TRY(dg__eval_add_kernel(scene->eval, kernels[i]));
    scene->eval->extensions[DG__INSTANCE_EXTENSION] = &extension;
    return DG_OK;
}
