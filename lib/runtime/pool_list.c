/* A scene's pools: making, finding and destroying them. */
#include "runtime/pools.h"

static dg_status check_nothing_to_undo(dg_scene *scene)
{
    if (dg__is_in_group(scene))
        return DG__FAIL(scene, DG_EBUSY, DG__SCENE, NULL, "a pool cannot change while a group of edits is open");
    if (scene->journal.history != NULL)
        return DG__FAIL(scene, DG_EBUSY, DG__SCENE, NULL, "a pool cannot change while the scene keeps a history");
    return DG_OK;
}

static dg_status check_pool(dg_scene *scene, dg_pool handle, dg__pool **pool)
{
    DG__REQUIRE(scene, scene);
    const dg__pools *pools = dg__pools_of(scene);
    *pool = pools != NULL && handle.index < pools->slot_count ? pools->slots[handle.index].pool : NULL;
    if (*pool == NULL || (*pool)->handle.serial != handle.serial)
        return DG__FAIL(scene, DG_ESTALE, DG__SCENE, NULL, "stale handle: pool %u with serial %u is not in the scene",
                        handle.index, handle.serial);
    return DG_OK;
}

dg_status dg__check_pool_edit(dg_scene *scene, dg_pool handle, dg__pool **pool)
{
    DG__TRY(check_pool(scene, handle, pool));
    return check_nothing_to_undo(scene);
}

dg_status dg__check_instance(dg_scene *scene, dg_object root, dg__pool_instance **instance)
{
    DG__TRY(dg__check_object(scene, root));
    *instance = dg__instance_of(scene, root.index);
    if (*instance == NULL || (*instance)->members[0].index != root.index)
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(root), NULL, "is not the root of a pool's instance");
    return DG_OK;
}

static void free_pool(dg_scene *scene, dg__pool *pool)
{
    while (pool->count != 0)
        dg__instance_dissolve(scene, pool->instances[pool->count - 1]);
    for (size_t i = 0; i < DG__CAPACITY(pool->names); i++)
        dg__buffer_release(pool->names[i]);
    if (pool->handle.index != 0 && pool->options.destroy != NULL)
        pool->options.destroy(pool->options.user);
    dg__array_free(scene->heap, &pool->names);
    dg__array_free(scene->heap, &pool->instances);
    dg__buffer_release(pool->model);
    dg__buffer_release(pool->options.name);
    dg__buffer_release(pool);
}

static void free_pools(dg_scene *scene, void *state)
{
    dg__pools *pools = state;
    for (uint32_t i = 0; i < pools->slot_count; i++)
        if (pools->slots[i].pool != NULL)
            free_pool(scene, pools->slots[i].pool);
    dg__array_free(scene->heap, &pools->slots);
    dg__array_free(scene->heap, &pools->instance_of);
    dg__table_free(scene->heap, &pools->names);
}

/* An instance ends with its root. Any other member that is destroyed is recreated by the next reset. */
static void forget_object(dg_scene *scene, void *state, dg_object object)
{
    dg__pool_instance *instance = dg__instance_of(scene, object.index);
    if (instance == NULL)
        return;
    ((dg__pools *)state)->instance_of[object.index] = NULL;
    if (instance->members[0].index == object.index)
        dg__instance_dissolve(scene, instance);
}

const dg__attachment_kind dg__pools_kind = {sizeof(dg__pools), 40, free_pools, forget_object};

static dg__pool *find_pool(const dg__pools *pools, const char *name)
{
    uint32_t hash = dg__hash_string(name, 0), probe = 0, index;
    while (pools != NULL && (index = dg__table_next(&pools->names, hash, &probe)) != 0)
        if (strcmp(pools->slots[index].pool->options.name, name) == 0)
            return pools->slots[index].pool;
    return NULL;
}

static dg_status check_options(dg_scene *scene, const dg_pool_options *options)
{
    const char *name = options->name;
    if (options->cap != 0 && options->prewarm > options->cap)
        return DG__FAIL(scene, DG_ERANGE, DG__SCENE, NULL, "a pool with a cap of %u cannot prewarm %u instances",
                        options->cap, options->prewarm);
    if (name != NULL && (name[0] == '\0' || !dg__is_utf8(name)))
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "a pool's name must be UTF-8, and not empty");
    if (name != NULL && find_pool(dg__pools_of(scene), name) != NULL)
        return DG__FAIL(scene, DG_EEXIST, DG__SCENE, NULL, "there is a pool called '%s' already", name);
    return DG_OK;
}

static dg_status fill_pool(dg_scene *scene, dg__pool *pool, uint32_t source, const char *name)
{
    if (name != NULL && (pool->options.name = dg__string_copy(scene->heap, name)) == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__list_subtree(scene, source, &pool->model));
    DG__TRY(DG__RESIZE(scene->heap, pool->names, dg__member_count(pool)));
    for (uint32_t i = 0; scene->labels != NULL && i < dg__member_count(pool); i++)
        pool->names[i] = dg__buffer_retain(scene->labels[pool->model[i].object].name);
    return dg__pool_grow(scene, pool, pool->options.prewarm);
}

static dg_status add_pool(dg_scene *scene, dg__pools *pools, uint32_t source, const dg_pool_options *options,
                          dg_pool *handle)
{
    uint32_t index = 1;
    while (index < pools->slot_count &&
           (pools->slots[index].pool != NULL || pools->slots[index].serial >= DG__LAST_SERIAL))
        index++;
    DG__TRY(DG__RESERVE(scene->heap, pools->slots, index + 1));
    DG__TRY(dg__table_reserve(scene->heap, &pools->names));
    dg__pool *pool = dg__buffer_new_record(scene->heap, sizeof *pool, NULL);
    if (pool == NULL)
        return DG_ENOMEM;
    pool->options = *options;
    pool->options.name = NULL;
    dg_status status = fill_pool(scene, pool, source, options->name);
    if (status != DG_OK) {
        free_pool(scene, pool);
        return status;
    }
    pools->slot_count = DG__MAX(pools->slot_count, index + 1);
    pools->slots[index].pool = pool;
    *handle = pool->handle = (dg_pool){index, ++pools->slots[index].serial};
    if (pool->options.name != NULL)
        dg__table_insert(&pools->names, dg__hash_string(pool->options.name, 0), index);
    dg__pool_warm(scene, pool, options->prewarm);
    return DG_OK;
}

dg_status dg_pool_create(dg_scene *scene, dg_object source, const dg_pool_options *options, dg_pool *pool)
{
    dg_pool_options chosen;
    DG__REQUIRE(scene, pool);
    DG__TRY(dg__check_object(scene, source));
    DG__TRY(check_nothing_to_undo(scene));
    DG__TRY(
        dg__explain(scene, dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_pool_options, destroy))));
    if (chosen.name == NULL && scene->labels != NULL)
        chosen.name = scene->labels[source.index].name;
    DG__TRY(check_options(scene, &chosen));
    dg__pools *pools = dg__attach(scene, &dg__pools_kind);
    return dg__explain(scene, pools != NULL ? add_pool(scene, pools, source.index, &chosen, pool) : DG_ENOMEM);
}

static dg_status destroy_parked(dg_scene *scene, const dg__pool *pool)
{
    for (uint32_t i = dg__member_count(pool); i-- > 0;) {
        DG__TRY(dg__object_destroy_parked(scene, pool->model[i].object));
        for (const dg__pool_instance *idle = pool->first_idle; idle != NULL; idle = idle->next_idle)
            if (idle->members[i].index != 0)
                DG__TRY(dg__object_destroy_parked(scene, idle->members[i].index));
    }
    return DG_OK;
}

dg_status dg_pool_destroy(dg_scene *scene, dg_pool pool)
{
    dg__pool *found;
    DG__TRY(dg__check_pool_edit(scene, pool, &found));
    if (found->running_calls != 0)
        return DG__FAIL(scene, DG_EBUSY, DG__SCENE, NULL, "a pool cannot be destroyed while it releases an instance");
    uint32_t mark = dg__begin(scene);
    DG__TRY(dg__end(scene, mark, destroy_parked(scene, found)));
    dg__pools *pools = dg__pools_of(scene);
    for (uint32_t i = 0; i < found->count; i++)
        if (dg_timer_is_live(scene, found->instances[i]->lifetime))
            (void)dg_timer_cancel(scene, found->instances[i]->lifetime);
    if (found->options.name != NULL)
        dg__table_remove(&pools->names, dg__hash_string(found->options.name, 0), pool.index);
    pools->slots[pool.index].pool = NULL;
    free_pool(scene, found);
    return DG_OK;
}

dg_status dg_pool_find(dg_scene *scene, const char *name, dg_pool *pool)
{
    DG__REQUIRE(scene, name);
    DG__REQUIRE(scene, pool);
    const dg__pool *found = find_pool(dg__pools_of(scene), name);
    if (found == NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, NULL, "there is no pool called '%s'", name);
    *pool = found->handle;
    return DG_OK;
}

dg_status dg_pool_prewarm(dg_scene *scene, dg_pool pool, uint32_t count)
{
    dg__pool *found;
    DG__TRY(dg__check_pool_edit(scene, pool, &found));
    uint32_t more = count - DG__MIN(count, found->idle);
    DG__TRY(dg__pool_grow(scene, found, more));
    dg__pool_warm(scene, found, more);
    return DG_OK;
}

dg_status dg_pool_get_info(dg_scene *scene, dg_pool pool, dg_pool_info *info)
{
    dg__pool *found;
    DG__REQUIRE(scene, info);
    DG__TRY(check_pool(scene, pool, &found));
    dg_pool_info now = {.live = found->count - found->idle,
                        .idle = found->idle,
                        .objects = dg__member_count(found),
                        .made = found->made,
                        .name = found->options.name};
    return dg__explain(scene, dg__write_sized(info, &now, sizeof now, DG__FIRST_SIZE(dg_pool_info, name)));
}

dg_status dg_object_pool(dg_scene *scene, dg_object object, dg_pool *pool, dg_object *root)
{
    DG__TRY(dg__check_object(scene, object));
    const dg__pool_instance *instance = dg__instance_of(scene, object.index);
    if (instance == NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, dg_object_item(object), NULL, "is in no pool's instance");
    if (pool != NULL)
        *pool = instance->pool->handle;
    if (root != NULL)
        *root = instance->members[0];
    return DG_OK;
}

dg_status dg_pool_find_copy(dg_scene *scene, dg_object root, const char *name, dg_object *object)
{
    dg__pool_instance *instance;
    DG__REQUIRE(scene, name);
    DG__REQUIRE(scene, object);
    DG__TRY(dg__check_instance(scene, root, &instance));
    for (uint32_t i = 0; i < dg__member_count(instance->pool); i++) {
        if (dg__compare_names(instance->pool->names[i], name) == 0 && dg__instance_has(scene, instance, i)) {
            *object = instance->members[i];
            return DG_OK;
        }
    }
    for (uint32_t i = 0; i < dg__member_count(instance->pool); i++) {
        if (dg__instance_has(scene, instance, i) &&
            dg__compare_names(dg__object_source_name(scene, instance->members[i].index), name) == 0) {
            *object = instance->members[i];
            return DG_OK;
        }
    }
    return DG__FAIL(scene, DG_ENOTFOUND, dg_object_item(root), NULL, "has no copy of an object called '%s'", name);
}
