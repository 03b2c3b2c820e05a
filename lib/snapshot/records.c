/* Packs what changed about objects and materials into the records that snapshots share. */
#include "geometry/deformation.h"
#include "snapshot/render_data.h"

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
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(instances); i < count; i++)
        if (dg__mesh_bounds(instances[i].mesh, &bounds))
            widen(record, dg__bounds_transform(&instances[i].matrix, bounds));
}

/* Gives NULL for an object that shows nothing but its matrix. */
static dg_status make_object_record(const dg__eval *eval, uint32_t object, dg__object_record **record)
{
    const dg__evaluated *evaluated = dg__evaluated_of_object(eval, object);
    const dg__object_state *state = evaluated != NULL ? dg__object_state_of(evaluated) : NULL;
    bool shows_more = state != NULL && (state->geometry.mesh != NULL || state->geometry.instances != NULL);
    for (int i = 0; state != NULL && i < DG__EXTENSION_COUNT; i++)
        shows_more |= state->shown[i] != NULL;
    *record = NULL;
    if (!shows_more)
        return DG_OK;

    dg__object_record *made = *record = dg__buffer_new_record(eval->heap, sizeof *made, finish_record);
    if (made == NULL)
        return DG_ENOMEM;
    (void)dg__geometry_assign(&made->geometry, state->geometry);
    for (int i = 0; i < DG__EXTENSION_COUNT; i++)
        made->shown[i] = dg__buffer_retain(state->shown[i]);
    dg_bounds bounds;
    if (made->shown[DG__SKIN_EXTENSION] != NULL)
        widen(made, ((const dg__deformation *)made->shown[DG__SKIN_EXTENSION])->bounds);
    else if (dg__mesh_bounds(made->geometry.mesh, &bounds))
        widen(made, bounds);
    widen_by_instances(made, made->geometry.instances);
    widen_by_instances(made, made->shown[DG__INSTANCE_EXTENSION]);
    return DG_OK;
}

/* Takes over the reference to `record`. */
static dg_status store_record(dg__heap *heap, const void ***records, uint32_t index, const void *record)
{
    if (record == NULL && dg__record_at(*records, index) == NULL)
        return DG_OK;
    dg_status status = DG__RESERVE(heap, *records, index + 1);
    if (status == DG_OK && *records != NULL)
        dg__buffer_assign(&(*records)[index], record);
    dg__buffer_release(record);
    return status;
}

static dg_status relate_to_slots(dg__relation_index *uses, dg__heap *heap, uint32_t object, const dg__mesh *mesh)
{
    for (uint32_t i = 0; mesh != NULL && i < DG__BUFFER_COUNT(mesh->materials); i++) {
        const dg__relation *latest = dg__relations_to(uses, mesh->materials[i].index);
        if (latest != NULL && latest->holder == object)
            continue;
        DG__TRY(dg__relations_reserve(heap, uses, object, mesh->materials[i].index));
        dg__relations_add(uses, object, mesh->materials[i].index, 0);
    }
    return DG_OK;
}

/* Geometry that is instanced by value has no object of its own, so its instancer is the user. */
static dg_status relate_to_materials(dg__publisher *publisher, dg__heap *heap, uint32_t object)
{
    const dg__object_record *record = dg__record_at(publisher->frame.records[DG__OBJECT_TABLE], object);
    dg__geometry geometry = record != NULL ? record->geometry : (dg__geometry){0};
    dg__relations_remove_all(&publisher->material_uses, object);
    for (uint32_t i = 0; geometry.instances != NULL && i < DG__BUFFER_COUNT(geometry.instances); i++)
        if (geometry.instances[i].source.index == 0)
            DG__TRY(relate_to_slots(&publisher->material_uses, heap, object, geometry.instances[i].mesh));
    return relate_to_slots(&publisher->material_uses, heap, object, geometry.mesh);
}

static dg_status update_objects(dg__publisher *publisher, dg__eval *eval)
{
    const dg__change_set *change_set = &eval->change_sets[DG__OBJECT_TABLE];
    for (uint32_t i = 0; eval->evaluated_objects != NULL && i < change_set->changed_count; i++) {
        uint32_t object = change_set->changed[i];
        dg__object_record *record;
        DG__TRY(make_object_record(eval, object, &record));
        dg_status status = dg__prepare_record(publisher, eval, object, record);
        if (status != DG_OK) {
            dg__buffer_release(record);
            return status;
        }
        DG__TRY(store_record(eval->heap, &publisher->frame.records[DG__OBJECT_TABLE], object, record));
        if (change_set->flags[object] & (DG_CHANGE_MATERIAL | DG_CHANGE_INSTANCES | DG_CHANGE_CREATED))
            DG__TRY(relate_to_materials(publisher, eval->heap, object));
    }
    return DG_OK;
}

/* The state of a material's evaluated copy starts with its values. */
static dg_status update_materials(dg__publisher *publisher, dg__eval *eval)
{
    const dg__change_set *change_set = &eval->change_sets[DG__MATERIAL_TABLE];
    for (uint32_t i = 0; i < change_set->changed_count; i++) {
        uint32_t material = change_set->changed[i];
        const void *values = NULL;
        if (change_set->presence[material] != 0 &&
            (values = dg__buffer_copy(eval->heap, dg__evaluated_at(eval, material)->state,
                                      sizeof(dg_material_values))) == NULL)
            return DG_ENOMEM;
        DG__TRY(store_record(eval->heap, &publisher->frame.records[DG__MATERIAL_TABLE], material, values));
        DG__EACH_RELATION (use, &publisher->material_uses, material)
            dg__change_set_note(&eval->change_sets[DG__OBJECT_TABLE], use->holder, DG_CHANGE_MATERIAL);
    }
    return DG_OK;
}

static void note_collections_of(dg__eval *eval, const dg__evaluated *member)
{
    if (member == NULL)
        return;
    DG__EACH_RELATION (membership, &eval->memberships, member->index)
        dg__change_set_note(&eval->change_sets[DG__COLLECTION_TABLE],
                            dg__evaluated_at(eval, membership->holder)->entry.owner, DG_CHANGE_MATERIAL);
}

static void spread_to_collections(dg__eval *eval)
{
    const dg__change_set *objects = &eval->change_sets[DG__OBJECT_TABLE],
                         *collections = &eval->change_sets[DG__COLLECTION_TABLE];
    for (uint32_t i = 0; collections->shown != 0 && i < objects->changed_count; i++) {
        uint32_t object = objects->changed[i];
        if ((objects->flags[object] & DG_CHANGE_MATERIAL) && dg__is_shown(objects->presence[object]))
            note_collections_of(eval, dg__evaluated_of_object(eval, object));
    }
    /* The list grows as it is walked, up to the outermost collections. */
    for (uint32_t i = 0; i < collections->changed_count; i++)
        if (collections->presence[collections->changed[i]] != 0)
            note_collections_of(eval, dg__evaluated_at(eval, collections->changed[i]));
}

dg_status dg__update_records(dg__publisher *publisher, dg__eval *eval)
{
    for (dg__change_set *change_set = eval->change_sets;
         !publisher->is_recording && change_set < eval->change_sets + DG__TABLE_COUNT; change_set++)
        for (uint32_t index = 1; index < change_set->count; index++)
            if (change_set->presence[index] != 0)
                dg__change_set_note(change_set, index, DG_CHANGE_CREATED);
    publisher->is_recording = true;
    publisher->prepared_data &= publisher->mesh_data;
    DG__TRY(update_objects(publisher, eval));
    DG__TRY(dg__prepare_old_records(publisher, eval));
    DG__TRY(update_materials(publisher, eval));
    spread_to_collections(eval);
    return DG_OK;
}

void dg__free_records(dg__publisher *publisher, dg__heap *heap)
{
    for (int which = 0; which < DG__TABLE_COUNT; which++) {
        const void **records = publisher->frame.records[which];
        for (size_t i = 0; i < dg__array_bytes(records) / sizeof *records; i++)
            dg__buffer_release(records[i]);
        dg__array_free(heap, &publisher->frame.records[which]);
    }
    dg__relations_free(heap, &publisher->material_uses);
}
