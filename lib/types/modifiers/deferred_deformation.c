/* An object's node that publishes its deferred morph weights and skin matrices, for a renderer to apply. */
#include "eval/shown_deformation.h"
#include "scene/scene.h"
#include "types/modifiers/deferrable.h"

static void **state_holder(const dg__evaluated *object)
{
    return &dg__extras_of(object)->extensions[DG__SKIN_EXTENSION];
}

/* Takes over `buffer`, and if `is_used` publishes it as the record of the step's modifier. True if that changed. */
static bool show_pose(dg__result_store *store, dg__deferred_state *state, int step, void *buffer, bool is_used)
{
    uint32_t item = is_used ? state->modifiers[step]->index : 0;
    bool is_new = is_used && !dg__buffer_equal(store->current->records[item], buffer);
    if (is_new) {
        const void *old = store->current->records[item];
        store->current->records[item] = buffer;
        buffer = (void *)old;
    }
    dg__spares_keep(&state->spares[step], buffer);
    return is_new;
}

static void finish_shown(void *data)
{
    const dg__shown_deformation *shown = data;
    dg__buffer_release(shown->targets);
    dg__buffer_release(shown->influences);
    dg__buffer_release(shown->boxes);
}

/* Publishes the data that does not depend on the pose (targets, influences, joint boxes), if it changed. */
static dg_status show_lasting(dg_call *call, const dg__deformation *deformation, const dg__mesh *mesh, bool *changed)
{
    const dg__deferred_state *state = *state_holder(call->evaluated);
    const dg__shown_deformation *old = dg__extras_of(call->evaluated)->shown[DG__SKIN_EXTENSION];
    dg__shown_deformation *made = NULL;
    if (deformation->targets != NULL || deformation->influences != NULL) {
        dg__shown_deformation wanted = {deformation->targets,
                                        deformation->influences,
                                        mesh->positions,
                                        NULL,
                                        deformation->targets != NULL ? state->modifiers[DG__MORPH_STEP]->index : 0,
                                        deformation->influences != NULL ? state->modifiers[DG__SKIN_STEP]->index : 0,
                                        deformation->is_mirrored};
        bool has_boxes = old != NULL && old->positions == wanted.positions && old->influences == wanted.influences;
        if (has_boxes && old->targets == wanted.targets && old->morph == wanted.morph && old->skin == wanted.skin &&
            old->is_mirrored == wanted.is_mirrored)
            return DG_OK;
        wanted.boxes = has_boxes ? dg__buffer_retain(old->boxes)
                                 : dg__measure_joints(call->eval->heap, wanted.positions, wanted.influences);
        if (wanted.boxes == NULL ||
            (made = dg__buffer_new_record(call->eval->heap, sizeof *made, finish_shown)) == NULL) {
            dg__buffer_release(wanted.boxes);
            return DG_ENOMEM;
        }
        *made = wanted;
        dg__buffer_retain(made->targets);
        dg__buffer_retain(made->influences);
    }
    *changed = made != old;
    dg__object_show(call->eval, call->evaluated, DG__SKIN_EXTENSION, made, DG_CHANGE_POSE);
    return DG_OK;
}

static dg_status show_deformation(dg_call *call, bool *changed)
{
    dg__deferred_state *state = *state_holder(call->evaluated);
    const dg__mesh *mesh = dg__extras_of(call->evaluated)->geometry.mesh;
    dg__result_store *store = &call->eval->results;
    dg__deformation made = {.weights = dg__spares_take(&state->spares[DG__MORPH_STEP]),
                            .matrices = dg__spares_take(&state->spares[DG__SKIN_STEP])};
    dg_status status = DG_OK;
    for (int step = 0; mesh != NULL && mesh->topology->vertex_count != 0 && step < DG__DEFERRED_STEPS; step++) {
        const dg__evaluated *modifier = state->modifiers[step];
        if (modifier != NULL && status == DG_OK)
            status = dg__deferrable_of(modifier)->describe(call, modifier, mesh, &state->caches[step], &made);
    }
    *changed = false;
    if (status == DG_OK)
        status = show_lasting(call, &made, mesh, changed);
    *changed |= show_pose(store, state, DG__MORPH_STEP, made.weights, status == DG_OK && made.targets != NULL);
    *changed |= show_pose(store, state, DG__SKIN_STEP, made.matrices, status == DG_OK && made.influences != NULL);
    return status;
}

static void fetch_for_skin(const dg__eval *eval, const dg__evaluated *object, uint32_t step)
{
    const dg__deferred_state *state = *state_holder(object);
    const dg__evaluated *skin = state->modifiers[DG__SKIN_STEP];
    /* If a link was cut to break a cycle, another thread may be writing what the prefetch reads. */
    if (skin != NULL && dg__deferrable_of(skin)->fetch != NULL && !dg__node_has_cut_input(eval->graph, state->node))
        dg__deferrable_of(skin)->fetch(eval, skin, state->caches[DG__SKIN_STEP], step);
}

/* Prefetches one level of pointers at a time for the whole batch, so that the cache misses overlap. */
static void fetch_batch(const dg__eval *eval, const dg_batch *batch, const dg__evaluated **objects)
{
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch(objects[i] = eval->evaluated_objects[batch->slots[i]],
                  sizeof(dg__evaluated) + sizeof(dg__object_state));
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch(&dg__extras_of(objects[i])->geometry,
                  sizeof(dg__object_extras) - offsetof(dg__object_extras, geometry));
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__fetch(*state_holder(objects[i]), sizeof(dg__deferred_state));
        dg__fetch(dg__extras_of(objects[i])->shown[DG__SKIN_EXTENSION], sizeof(dg__shown_deformation));
        dg__fetch_line(&eval->copies[objects[i]->index]);
        dg__fetch_line(&eval->results.flags[DG__OBJECT_TABLE][batch->slots[i]]);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__deferred_state *state = *state_holder(objects[i]);
        dg__fetch(state->modifiers[DG__SKIN_STEP], sizeof(dg__evaluated) + sizeof(dg__modifier_state));
        for (int spare = 0; spare < DG__SPARES; spare++)
            dg__fetch_buffer(state->spares[DG__SKIN_STEP].buffers[spare], 0);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__evaluated *skin = ((const dg__deferred_state *)*state_holder(objects[i]))->modifiers[DG__SKIN_STEP];
        if (skin != NULL) {
            dg__fetch_line(&eval->results.current->records[skin->index]);
            dg__fetch(*dg__model_space_of(skin), 5 * DG__CACHE_LINE);
            dg__fetch_line(skin->settings);
        }
    }
    for (uint32_t step = 0; step < 2; step++)
        for (uint32_t i = 0; i < batch->count; i++)
            fetch_for_skin(eval, objects[i], step);
}

static void fetch_pose(const dg__eval *eval, const dg__evaluated *object, bool is_next)
{
    dg__deferred_state *state = *state_holder(object);
    const dg__evaluated *skin = state->modifiers[DG__SKIN_STEP];
    void **spare = dg__spares_find(&state->spares[DG__SKIN_STEP]);
    if (skin == NULL || spare == NULL || *dg__model_space_of(skin) == NULL)
        return;
    dg__model_space_fetch(eval, *dg__model_space_of(skin), is_next);
    if (is_next) {
        fetch_for_skin(eval, object, 2);
        dg__fetch(*spare, DG__MIN(dg__buffer_bytes(*spare), (size_t)128 * DG__CACHE_LINE));
    } else {
        dg__fetch_buffer(eval->results.current->records[skin->index], 2 * DG__CACHE_LINE);
    }
}

/* Marks the changed poses in a separate pass, since an atomic write stalls until earlier matrix stores complete. */
static void note_poses(dg__result_store *store, const dg_batch *batch, const dg__evaluated *const *objects,
                       uint32_t count)
{
    dg__index_adder records = {.set = &store->changed[DG__RECORDS]}, posed = {.set = &store->changed[DG__OBJECT_TABLE]};
    for (uint32_t i = 0; i < count; i++) {
        const dg__deferred_state *state = *state_holder(objects[i]);
        if (!batch->changed[i])
            continue;
        for (int step = 0; step < DG__DEFERRED_STEPS; step++)
            if (state->modifiers[step] != NULL)
                dg__index_adder_add(&records, state->modifiers[step]->index);
        (void)__atomic_fetch_or(&store->flags[DG__OBJECT_TABLE][batch->slots[i]], DG_CHANGE_POSE, __ATOMIC_RELAXED);
        dg__index_adder_add(&posed, batch->slots[i]);
    }
    dg__index_adder_end(&records);
    dg__index_adder_end(&posed);
}

static dg_status show_deformations(void *user, const dg_batch *batch)
{
    dg__eval *eval = user;
    const dg__evaluated *objects[DG__BATCH_MAX];
    fetch_batch(eval, batch, objects);
    dg_status status = DG_OK;
    uint32_t done = 0;
    for (; done < batch->count && status == DG_OK; done++) {
        if (done + 2 < batch->count)
            fetch_pose(eval, objects[done + 2], false);
        if (done + 1 < batch->count)
            fetch_pose(eval, objects[done + 1], true);
        dg_call call = {.eval = eval,
                        .evaluated = (dg__evaluated *)objects[done],
                        .batch = batch,
                        .node = dg__batch_nodes(batch)[done]};
        bool changed;
        status = show_deformation(&call, &changed);
        dg_status filed = dg__call_end(&call);
        status = status != DG_OK ? status : filed;
        batch->changed[done] = changed;
    }
    note_poses(&eval->results, batch, objects, done);
    return status;
}

static const dg__kernel kernel = {.name = "deferred deformation",
                                  .tally = DG__TALLY_GEOMETRY,
                                  .slots_are_objects = true,
                                  .cost_ns = 400,
                                  .run_batch = show_deformations};

static void release(dg__eval *eval, dg__evaluated *object)
{
    dg__deferred_state *state = *state_holder(object);
    if (state == NULL)
        return;
    dg__eval_drop_node(eval, &state->node);
    for (int step = 0; step < DG__DEFERRED_STEPS; step++) {
        dg__buffer_release(state->caches[step]);
        dg__buffer_release(state->apply_caches[step]);
        dg__spares_release(&state->spares[step]);
    }
    dg__buffer_assign(state_holder(object), NULL);
    (void)dg__geometry_assign(&dg__extras_of(object)->deformed, (dg__geometry){0});
    dg__object_show(eval, object, DG__SKIN_EXTENSION, NULL, DG_CHANGE_POSE);
}

static dg_status build_relations(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    (void)reasons;
    const dg__evaluated *modifiers[DG__DEFERRED_STEPS];
    DG__TRY(dg__watch_deferred(eval, object, object));
    if (!dg__find_deferred(eval, object, modifiers)) {
        dg__object_set_deferred(eval, object, false);
        release(eval, object);
        return DG_OK;
    }
    DG__TRY(dg__object_provide_extras(eval, object));
    if (*state_holder(object) == NULL)
        DG__TRY(dg__buffer_replace(eval->heap, state_holder(object), NULL, sizeof(dg__deferred_state)));
    dg__deferred_state *state = *state_holder(object);
    uint32_t geometry;
    DG__TRY(dg__object_geometry_node(eval, object, &geometry));
    DG__TRY(dg__eval_ensure_node(eval, &kernel, object->entry.object, &state->node));
    dg__node_set_wanted(eval->graph, state->node, dg__object_is_wanted(dg__object_flags(eval, object)));
    dg__node_tag(eval->graph, state->node);
    dg__object_set_deferred(eval, object, true);

    dg_reads reads = dg__reads_begin(eval, object);
    reads.node = state->node;
    dg__reads_firm(&reads, geometry);
    for (int step = 0; step < DG__DEFERRED_STEPS; step++) {
        if ((state->modifiers[step] = modifiers[step]) == NULL)
            continue;
        dg__reads_check(&reads, dg__results_provide_record(&eval->results, modifiers[step]->index));
        dg__deferrable_of(modifiers[step])->declare(&reads, modifiers[step]);
    }
    return dg__reads_end(&reads, state->node);
}

dg_status dg__add_deferred_deformation(dg_scene *scene)
{
    static const dg__object_extension extension = {
        .build_relations = build_relations, .release = release, .relate_deformed = dg__relate_deformed_mesh};
    scene->eval->extensions[DG__SKIN_EXTENSION] = &extension;
    DG__TRY(dg__eval_add_kernel(scene->eval, &dg__deformed_mesh_kernel));
    return dg__eval_add_kernel(scene->eval, &kernel);
}
