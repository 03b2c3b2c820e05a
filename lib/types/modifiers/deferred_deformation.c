/* The node of an object that shows readers what its deferred modifiers leave to them. */
#include "scene/scene.h"
#include "types/modifiers/deferrable.h"

typedef struct deferred_state {
    uint32_t node;
    const dg__evaluated *modifiers[DG__DEFERRED_STEPS];
    void *caches[DG__DEFERRED_STEPS], *bounds_cache;
} deferred_state;

static void **state_holder(const dg__evaluated *object)
{
    return &dg__object_state_of(object)->extensions[DG__SKIN_EXTENSION];
}

static dg_status describe(dg_call *call, const dg__mesh *mesh, dg__deformation *deformation)
{
    deferred_state *state = *state_holder(call->evaluated);
    for (int step = 0; step < DG__DEFERRED_STEPS; step++) {
        const dg__evaluated *modifier = state->modifiers[step];
        if (modifier != NULL)
            DG__TRY(dg__deferrable_of(modifier)->describe(call, modifier, mesh, &state->caches[step], deformation));
    }
    return dg__deformation_measure(call->eval->heap, deformation, mesh->positions, &state->bounds_cache);
}

static dg_status show_deformation(dg_call *call, bool *changed)
{
    const dg__object_state *object = dg__object_state_of(call->evaluated);
    const dg__mesh *mesh = object->geometry.mesh;
    dg__deformation *made = dg__deformation_new(call->eval->heap);
    if (made == NULL)
        return DG_ENOMEM;
    dg_status status = mesh != NULL && mesh->topology->vertex_count != 0 ? describe(call, mesh, made) : DG_OK;
    const dg__deformation *shown = made->targets != NULL || made->influences != NULL ? made : NULL;
    *changed = status == DG_OK && !dg__deformation_equal(shown, object->shown[DG__SKIN_EXTENSION]);
    if (*changed)
        dg__object_show(call->eval, call->evaluated, DG__SKIN_EXTENSION, dg__buffer_retain(shown), DG_CHANGE_POSE);
    dg__buffer_release(made);
    return status;
}

static const dg__kernel kernel = {.name = "deferred deformation",
                                  .tally = DG__TALLY_GEOMETRY,
                                  .slots_are_objects = true,
                                  .cost_ns = 600,
                                  .run = show_deformation};

static void release(dg__eval *eval, dg__evaluated *object)
{
    deferred_state *state = *state_holder(object);
    if (state == NULL)
        return;
    dg__eval_drop_node(eval, &state->node);
    for (int step = 0; step < DG__DEFERRED_STEPS; step++)
        dg__buffer_release(state->caches[step]);
    dg__buffer_release(state->bounds_cache);
    dg__buffer_assign(state_holder(object), NULL);
    dg__object_show(eval, object, DG__SKIN_EXTENSION, NULL, DG_CHANGE_POSE);
}

static dg_status build_relations(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    (void)reasons;
    const dg__evaluated *modifiers[DG__DEFERRED_STEPS];
    DG__TRY(dg__watch_deferred(eval, object, object));
    if (!dg__find_deferred(eval, object, modifiers)) {
        release(eval, object);
        return DG_OK;
    }
    if (*state_holder(object) == NULL)
        DG__TRY(dg__buffer_replace(eval->heap, state_holder(object), NULL, sizeof(deferred_state)));
    deferred_state *state = *state_holder(object);
    uint32_t geometry;
    DG__TRY(dg__object_geometry_node(eval, object, &geometry));
    DG__TRY(dg__eval_ensure_node(eval, &kernel, object->entry.object, &state->node));
    dg__node_set_wanted(eval->graph, state->node, (dg__object_flags(eval, object) & DG__OBJECT_SHOWN) != 0);
    dg__node_tag(eval->graph, state->node);

    dg_reads reads = dg__reads_begin(eval, object);
    reads.node = state->node;
    dg__reads_firm(&reads, geometry);
    for (int step = 0; step < DG__DEFERRED_STEPS; step++)
        if ((state->modifiers[step] = modifiers[step]) != NULL)
            dg__deferrable_of(modifiers[step])->declare(&reads, modifiers[step]);
    return dg__reads_end(&reads, state->node);
}

dg_status dg__add_deferred_deformation(dg_scene *scene)
{
    static const dg__object_extension extension = {.build_relations = build_relations, .release = release};
    scene->eval->extensions[DG__SKIN_EXTENSION] = &extension;
    return dg__eval_add_kernel(scene->eval, &kernel);
}
