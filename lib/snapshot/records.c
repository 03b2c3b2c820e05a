/* Packs what changed about objects, meshes and materials into the records that snapshots share. */
#include "eval/mesh_users.h"
#include "geometry/drawing.h"
#include "geometry/instances.h"
#include "snapshot/publisher.h"

static void finish_record(void *data)
{
    dg__object_record *record = data;
    (void)dg__geometry_assign(&record->geometry, (dg__geometry){0});
    for (int i = 0; i < DG__EXTENSION_COUNT; i++)
        dg__buffer_release(record->shown[i]);
}

static void widen(dg__object_record *record, dg_bounds bounds)
{
    record->bounds = record->has_bounds ? dg__bounds_union(record->bounds, bounds) : bounds;
    record->has_bounds = true;
}

static void widen_by_instances(dg__object_record *record, const dg__instance *instances)
{
    dg_bounds bounds;
    bool is_known = instances != NULL && dg__instances_tail_of(instances)->has_bounds;
    if (is_known)
        widen(record, dg__instances_tail_of(instances)->bounds);
    for (uint32_t i = 0, count = is_known ? 0 : DG__BUFFER_COUNT(instances); i < count; i++)
        if (dg__mesh_bounds(instances[i].mesh, &bounds))
            widen(record, dg__bounds_transform(&instances[i].matrix, bounds));
    /* Adding 0 turns -0 into 0, so that the order of the comparisons does not affect the bits. */
    if (instances != NULL)
        record->bounds = (dg_bounds){dg__add(record->bounds.min, (dg_vec3){0, 0, 0}),
                                     dg__add(record->bounds.max, (dg_vec3){0, 0, 0})};
}

/* Gives NULL if there is nothing to show. */
static dg_status make_record(dg__heap *heap, dg__geometry geometry, const void *const *shown,
                             dg__object_record **record)
{
    bool shows_any = !dg__same_bits(&geometry, &(dg__geometry){0}, sizeof geometry);
    for (int i = 0; i < DG__EXTENSION_COUNT; i++)
        shows_any |= shown[i] != NULL;
    *record = NULL;
    if (!shows_any)
        return DG_OK;

    dg__object_record *made = *record = dg__buffer_new_record(heap, sizeof *made, finish_record);
    if (made == NULL)
        return DG_ENOMEM;
    (void)dg__geometry_assign(&made->geometry, geometry);
    for (int i = 0; i < DG__EXTENSION_COUNT; i++)
        made->shown[i] = dg__buffer_retain(shown[i]);
    dg_bounds bounds;
    if (made->shown[DG__SKIN_EXTENSION] == NULL && dg__mesh_bounds(made->geometry.mesh, &bounds))
        widen(made, bounds);
    for (int i = 0; i < DG__OTHER_COMPONENTS; i++)
        if (dg__mesh_bounds(made->geometry.others[i], &bounds))
            widen(made, bounds);
    widen_by_instances(made, made->geometry.instances);
    widen_by_instances(made, made->shown[DG__INSTANCE_EXTENSION]);
    return DG_OK;
}

static dg__geometry geometry_of(const dg__object_record *record)
{
    return record != NULL ? record->geometry : (dg__geometry){0};
}

static dg_status relate_to_slots(dg__relation_index *uses, dg__heap *heap, uint32_t item, const dg__mesh *mesh)
{
    for (uint32_t i = 0; mesh != NULL && i < DG__BUFFER_COUNT(mesh->materials); i++) {
        const dg__relation *latest = dg__relations_to(uses, mesh->materials[i].index);
        if (latest != NULL && latest->holder == item)
            continue;
        DG__TRY(dg__relations_reserve(heap, uses, item, mesh->materials[i].index));
        dg__relations_add(uses, item, mesh->materials[i].index, 0);
    }
    return DG_OK;
}

/* Geometry that is instanced by value has no object of its own, so its instancer is the user. */
static dg_status relate_to_materials(dg__eval *eval, uint32_t item, dg__geometry geometry)
{
    dg__relations_remove_all(&eval->material_uses, item);
    for (uint32_t i = 0; geometry.instances != NULL && i < dg__telling_instances(geometry.instances); i++)
        if (geometry.instances[i].source.index == 0)
            DG__TRY(relate_to_slots(&eval->material_uses, eval->heap, item, geometry.instances[i].mesh));
    for (uint32_t i = 0; i < DG__COMPONENTS; i++)
        DG__TRY(relate_to_slots(&eval->material_uses, eval->heap, item, *dg__component_in(&geometry, i)));
    return DG_OK;
}

static dg_status prepare_instances(const dg__context *context, const dg__instance *instances,
                                   const dg__instance *before, uint32_t wanted)
{
    for (uint32_t i = 0, count = dg__telling_instances(instances), known = DG__BUFFER_COUNT(before); i < count; i++)
        DG__TRY(dg__drawing_prepare(context, instances[i].mesh, i < known ? before[i].mesh : NULL, wanted));
    return DG_OK;
}

/* Whether a shown object uses the record of `holder`, which is an object or a mesh. */
static bool is_shown(const dg__eval *eval, const dg__evaluated *holder)
{
    if (holder->entry.object != 0)
        return dg__object_is_wanted(dg__object_flags(eval, holder));
    return dg__mesh_source(holder).node != 0 && ((const dg__mesh_state *)dg__evaluated_state(holder))->shown_users != 0;
}

/* Makes the triangles and normals that readers asked for. `record`, or NULL, is about to replace that of `holder`. */
static dg_status prepare_record(const dg__publisher *publisher, dg__eval *eval, const dg__evaluated *holder,
                                const dg__object_record *record)
{
    static const dg__object_record nothing;
    uint32_t wanted = publisher->mesh_data;
    if (wanted == 0 || record == NULL || !is_shown(eval, holder))
        return DG_OK;
    const dg__object_record *before = dg__record_at(eval->results.current, holder->index);
    if (before == NULL)
        before = &nothing;
    dg__context context = {eval->heap, eval->graph->workers, &eval->versions, eval->geometry_limit, eval->avx2};
    DG__TRY(dg__drawing_prepare(&context, record->geometry.mesh, before->geometry.mesh, wanted));
    DG__TRY(prepare_instances(&context, record->geometry.instances, before->geometry.instances, wanted));
    return prepare_instances(&context, record->shown[DG__INSTANCE_EXTENSION], before->shown[DG__INSTANCE_EXTENSION],
                             wanted);
}

/* The same for the records that did not change, once a reader wants more than was wanted before. */
static dg_status prepare_old_records(dg__publisher *publisher, dg__eval *eval)
{
    const dg__results *results = eval->results.current;
    uint32_t count = publisher->mesh_data & ~publisher->prepared_data ? results->counts[DG__RECORDS] : 0;
    for (uint32_t item = 1; item < count; item++)
        DG__TRY(prepare_record(publisher, eval, dg__evaluated_at(eval, item), results->records[item]));
    publisher->prepared_data = publisher->mesh_data;
    return DG_OK;
}

/* Notes `flags` for each object that shows the record of `holder`, a mesh or an object. */
static void note_users(dg__eval *eval, const dg__evaluated *holder, uint32_t flags)
{
    if (holder->entry.object != 0)
        dg__results_note_alone(&eval->results, DG__OBJECT_TABLE, holder->entry.object, flags);
    else
        DG__EACH_MESH_USER (object, eval, holder)
            dg__results_note_alone(&eval->results, DG__OBJECT_TABLE, object, flags);
}

/* `holder` is a mesh or an object. */
static dg_status update_record(dg__publisher *publisher, dg__eval *eval, const dg__evaluated *holder)
{
    const dg__object_extras *state = holder->entry.object != 0 ? dg__extras_of(holder) : NULL;
    dg__geometry geometry = state != NULL ? state->geometry : *(const dg__geometry *)dg__mesh_source(holder).value;
    const void *shown[DG__EXTENSION_COUNT];
    memcpy(shown, (state != NULL ? state : &dg__no_extras)->shown, sizeof shown);
    if (dg__hides_geometry(eval, holder)) {
        geometry = (dg__geometry){0};
        shown[DG__SKIN_EXTENSION] = NULL;
    }
    uint32_t changes = dg__geometry_changes(geometry_of(dg__record_at(eval->results.current, holder->index)), geometry);
    if (state == NULL && changes != 0)
        note_users(eval, holder, DG__CHANGE_RECORD);
    if (changes & (DG_CHANGE_MATERIAL | DG_CHANGE_INSTANCES))
        DG__TRY(relate_to_materials(eval, holder->index, geometry));
    dg__object_record *record;
    DG__TRY(make_record(eval->heap, geometry, shown, &record));
    dg_status status = prepare_record(publisher, eval, holder, record);
    if (status == DG_OK && record != NULL)
        status = dg__results_provide_record(&eval->results, holder->index);
    if (status == DG_OK)
        dg__results_set_record(&eval->results, holder->index, record);
    else
        dg__buffer_release(record);
    return status;
}

static dg_status update_meshes(dg__publisher *publisher, dg__eval *eval)
{
    DG__EACH_INDEX (item, &eval->stale_meshes) {
        const dg__evaluated *mesh = dg__evaluated_at(eval, item);
        /* One that no object shows as it is may be large, and change in every frame. */
        if (dg__mesh_source(mesh).node != 0 && is_shown(eval, mesh))
            DG__TRY(update_record(publisher, eval, mesh));
    }
    return DG_OK;
}

static dg_status update_objects(dg__publisher *publisher, dg__eval *eval)
{
    dg__result_store *store = &eval->results;
    DG__EACH_INDEX (object, &store->changed[DG__OBJECT_TABLE]) {
        uint16_t *flags = &store->flags[DG__OBJECT_TABLE][object];
        if (!(*flags & (DG__CHANGE_RECORD | DG_CHANGE_CREATED)))
            continue;
        const dg__evaluated *evaluated = dg__evaluated_of_object(eval, object);
        if (evaluated != NULL && store->current->shows[object] == evaluated->index)
            DG__TRY(update_record(publisher, eval, evaluated));
        if (publisher->published != NULL)
            *flags |= dg__geometry_changes(geometry_of(dg__object_record_in(publisher->published, object)),
                                           geometry_of(dg__object_record_in(store->current, object)));
    }
    return DG_OK;
}

static dg_status update_materials(dg__eval *eval)
{
    DG__EACH_INDEX (material, &eval->results.changed[DG__MATERIAL_TABLE]) {
        if (eval->results.current->presence[DG__MATERIAL_TABLE][material] != 0) {
            DG__TRY(dg__results_provide_record(&eval->results, material));
            const void *values = dg__material_record(eval->heap, dg__evaluated_at(eval, material));
            if (values == NULL)
                return DG_ENOMEM;
            dg__results_set_record(&eval->results, material, values);
        }
        DG__EACH_RELATION (use, &eval->material_uses, material)
            note_users(eval, dg__evaluated_at(eval, use->holder), DG_CHANGE_MATERIAL);
    }
    return DG_OK;
}

static void note_collections_of(dg__eval *eval, const dg__evaluated *member, uint32_t *count)
{
    dg__result_store *store = &eval->results;
    if (member == NULL)
        return;
    DG__EACH_RELATION (membership, &eval->memberships, member->index) {
        uint32_t collection = dg__evaluated_at(eval, membership->holder)->entry.owner;
        if (!dg__index_set_has(&store->changed[DG__COLLECTION_TABLE], collection))
            eval->inputs[(*count)++] = collection;
        dg__results_note_alone(store, DG__COLLECTION_TABLE, collection, DG_CHANGE_MATERIAL);
    }
}

static dg_status spread_to_collections(dg__eval *eval)
{
    const dg__result_store *store = &eval->results;
    uint32_t count = 0;
    if (store->shown[DG__COLLECTION_TABLE] == 0)
        return DG_OK;
    /*
     * No relations are being built, so `inputs` is free to stack the collections whose parents are still to be noted.
     */
    DG__TRY(DG__RESERVE(eval->heap, eval->inputs, store->shown[DG__COLLECTION_TABLE]));
    DG__EACH_INDEX (collection, &store->changed[DG__COLLECTION_TABLE])
        if (store->current->presence[DG__COLLECTION_TABLE][collection] != 0)
            eval->inputs[count++] = collection;
    DG__EACH_INDEX (object, &store->changed[DG__OBJECT_TABLE])
        if ((store->flags[DG__OBJECT_TABLE][object] & DG_CHANGE_MATERIAL) &&
            dg__is_shown(store->current->presence[DG__OBJECT_TABLE][object]))
            note_collections_of(eval, dg__evaluated_of_object(eval, object), &count);
    while (count != 0) {
        count--;
        note_collections_of(eval, dg__evaluated_at(eval, eval->inputs[count]), &count);
    }
    return DG_OK;
}

static void note_everything(dg__eval *eval)
{
    dg__result_store *store = &eval->results;
    for (int table = 0; table < DG__TABLE_COUNT; table++)
        for (uint32_t index = 1; index < store->current->counts[table]; index++)
            if (store->current->presence[table][index] != 0)
                dg__results_note_alone(store, table, index, DG_CHANGE_CREATED);
    for (uint32_t item = 1; item < DG__CAPACITY(eval->copies); item++)
        if (dg__mesh_source(dg__evaluated_at(eval, item)).node != 0)
            dg__index_set_add(&eval->stale_meshes, item);
}

dg_status dg__update_records(dg__publisher *publisher, dg__eval *eval)
{
    if (!publisher->is_recording)
        note_everything(eval);
    publisher->is_recording = true;
    publisher->prepared_data &= publisher->mesh_data;
    DG__TRY(update_meshes(publisher, eval));
    DG__TRY(update_objects(publisher, eval));
    DG__TRY(prepare_old_records(publisher, eval));
    DG__TRY(update_materials(eval));
    return spread_to_collections(eval);
}
