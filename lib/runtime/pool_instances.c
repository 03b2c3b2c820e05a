/* Makes a pool's instances, and parks and unparks them. */
#include "eval/mesh_users.h"
#include "runtime/pools.h"
#include "scene/change_set.h"

dg__pool_instance *dg__instance_of(const dg_scene *scene, uint32_t object)
{
    const dg__pools *pools = dg__pools_of(scene);
    bool is_listed = pools != NULL && object < DG__CAPACITY(pools->instance_of);
    return is_listed ? pools->instance_of[object] : NULL;
}

bool dg__instance_has(const dg_scene *scene, const dg__pool_instance *instance, uint32_t member)
{
    dg_object object = instance->members[member];
    return dg__object_is_live(scene, object) && dg__instance_of(scene, object.index) == instance;
}

dg_status dg__instance_will_change(dg_scene *scene, const dg__pool_instance *instance)
{
    bool follows_items = false;
    for (const dg__change_set *set = scene->journal.change_sets; set != NULL; set = set->next)
        follows_items |= (set->follows & DG__FOLLOWS_ITEMS) != 0;
    for (uint32_t i = 0; scene->journal.change_sets != NULL && i < dg__member_count(instance->pool); i++) {
        uint32_t object = instance->members[i].index;
        if (object != 0)
            DG__TRY(dg__will_change(scene, DG__OF_OBJECT, object));
        DG__EACH_ITEM_OF (item, scene, follows_items ? object : 0)
            DG__TRY(dg__will_change(scene, DG__OF_ITEM, item));
    }
    return DG_OK;
}

dg_status dg__instance_reset(dg_scene *scene, dg__pool_instance *instance)
{
    uint32_t highest = 0;
    DG__TRY(dg__duplicate(scene, instance->pool->model, instance->members));
    for (uint32_t i = 0; i < dg__member_count(instance->pool); i++)
        highest = DG__MAX(highest, instance->members[i].index);
    return DG__RESERVE(scene->heap, dg__pools_of(scene)->instance_of, highest + 1);
}

void dg__instance_claim(dg_scene *scene, dg__pool_instance *instance)
{
    for (uint32_t i = 0; i < dg__member_count(instance->pool); i++)
        if (instance->members[i].index != 0)
            dg__pools_of(scene)->instance_of[instance->members[i].index] = instance;
}

void dg__instance_park(dg_scene *scene, dg__pool_instance *instance)
{
    dg__pool *pool = instance->pool;
    for (uint32_t i = 0; i < dg__member_count(pool); i++)
        if (instance->members[i].index != 0)
            dg__object_park(scene, instance->members[i].index);
    instance->next_idle = pool->first_idle;
    pool->first_idle = instance;
    pool->idle++;
}

dg__pool_instance *dg__pool_unpark(dg_scene *scene, dg__pool *pool)
{
    dg__pool_instance *instance = pool->first_idle;
    pool->first_idle = instance->next_idle;
    pool->idle--;
    for (uint32_t i = 0; i < dg__member_count(pool); i++) {
        uint32_t object = instance->members[i].index;
        if (object != 0)
            dg__object_unpark(scene, object);
        instance->members[i] = dg__object_at(scene, object);
    }
    return instance;
}

void dg__instance_dissolve(dg_scene *scene, dg__pool_instance *instance)
{
    dg__pool *pool = instance->pool;
    for (uint32_t i = 0; i < dg__member_count(pool); i++)
        if (dg__instance_of(scene, instance->members[i].index) == instance)
            dg__pools_of(scene)->instance_of[instance->members[i].index] = NULL;
    pool->instances[instance->place] = pool->instances[--pool->count];
    pool->instances[instance->place]->place = instance->place;
    dg__buffer_release(instance);
}

static dg_status add_instance(dg_scene *scene, dg__pool *pool)
{
    DG__TRY(DG__RESERVE(scene->heap, pool->instances, pool->count + 1));
    dg__pool_instance *instance =
        dg__buffer_new_record(scene->heap, sizeof *instance + dg__member_count(pool) * sizeof(dg_object), NULL);
    if (instance == NULL)
        return DG_ENOMEM;
    instance->pool = pool;
    instance->parked_frame = pool->model_frame;
    instance->place = pool->count;
    pool->instances[pool->count++] = instance;
    return dg__instance_reset(scene, instance);
}

/* A template is often hidden only so that it is not drawn itself. */
static dg_status copy_template(dg_scene *scene, dg__branch *model, dg_object *copies)
{
    bool is_hidden = (scene->objects[model[0].object].flags & DG__OBJECT_HIDDEN) != 0;
    DG__TRY(dg__duplicate(scene, model, copies));
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(model); i++) {
        const dg__object *copy = &scene->objects[model[i].object = copies[i].index];
        if (is_hidden)
            DG__TRY(dg__object_set_values(scene, copies[i].index, &copy->values, copy->rotation_mode,
                                          copy->flags & (uint8_t)~DG__OBJECT_HIDDEN));
    }
    return DG_OK;
}

static dg_status make_model(dg_scene *scene, dg__pool *pool)
{
    dg_object *copies = dg__buffer_new_record(scene->heap, dg__member_count(pool) * sizeof *copies, NULL);
    pool->model_frame = scene->frame;
    dg_status status = copies != NULL ? copy_template(scene, pool->model, copies) : DG_ENOMEM;
    dg__buffer_release(copies);
    return status;
}

dg_status dg__pool_grow(dg_scene *scene, dg__pool *pool, uint32_t count)
{
    uint32_t first = pool->count;
    if (pool->options.cap != 0 && count > pool->options.cap - first)
        return DG__FAIL(scene, DG_ELIMIT, DG__SCENE, NULL, "the pool '%s' has %u instances, and its cap is %u",
                        pool->options.name != NULL ? pool->options.name : "", first, pool->options.cap);
    bool needs_model = !(scene->objects[pool->model[0].object].flags & DG__OBJECT_PARKED);
    uint32_t mark = dg__begin(scene);
    dg_status status = needs_model ? make_model(scene, pool) : DG_OK;
    for (uint32_t i = 0; i < count && status == DG_OK; i++)
        status = add_instance(scene, pool);
    if (dg__end(scene, mark, status) != DG_OK) {
        while (pool->count != first)
            dg__instance_dissolve(scene, pool->instances[pool->count - 1]);
        return status;
    }
    for (uint32_t i = 0; needs_model && i < dg__member_count(pool); i++)
        dg__object_park(scene, pool->model[i].object);
    for (uint32_t i = pool->count; i-- > first;) {
        dg__instance_claim(scene, pool->instances[i]);
        dg__instance_park(scene, pool->instances[i]);
    }
    pool->made += count;
    return DG_OK;
}

void dg__pool_warm(dg_scene *scene, const dg__pool *pool, uint32_t count)
{
    if (count == 0)
        return;
    dg__scene_quiesce(scene);
    if (dg__scene_apply_updates(scene) != DG_OK)
        return;
    for (uint32_t place = pool->count - count; place < pool->count; place++) {
        for (uint32_t i = 0; i < dg__member_count(pool); i++) {
            const dg__evaluated *evaluated =
                dg__evaluated_of_object(scene->eval, pool->instances[place]->members[i].index);
            const dg__evaluated *mesh = dg__object_plain_mesh(scene->eval, pool->instances[place]->members[i].index);
            uint32_t node = mesh != NULL ? mesh->node : evaluated != NULL ? dg__extras_of(evaluated)->geometry_node : 0;
            if (node != 0 && dg__eval_run(scene->eval, node) != DG_OK)
                return;
        }
    }
}
