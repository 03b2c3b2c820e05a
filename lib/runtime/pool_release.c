/* Releases an instance: cuts its links to the rest of the scene, resets it, and parks it for the next spawn. */
#include "runtime/pools.h"

/* Past this serial a slot is not reused, which leaves enough serials to park it and destroy it. */
#define WORN_SERIAL (DG__LAST_SERIAL - 1024)

static bool is_worn(const dg_scene *scene, uint32_t object)
{
    bool found = scene->objects[object].serial >= WORN_SERIAL;
    DG__EACH_ITEM_OF (item, scene, object)
        found |= dg__handle_of(scene, item).serial >= WORN_SERIAL;
    return found;
}

static dg_status drop_outer_references(dg_scene *scene, const dg__pool_instance *instance, uint32_t item)
{
    /* Dropping one may move the relations and remove others, but none that is held within the instance. */
    for (uint32_t kept = 0;;) {
        const dg__relation_index *relations = &scene->references;
        const dg__relation *relation = kept == 0
                                           ? dg__relations_to(relations, item)
                                           : dg__relation_at(relations, relations->relations[kept].next_of_target);
        if (relation == NULL)
            return DG_OK;
        if (dg__instance_of(scene, dg__entry_of(scene, dg__item_outermost(scene, relation->holder))->object) ==
            instance)
            kept = (uint32_t)(relation - relations->relations);
        else
            DG__TRY(dg__item_drop_reference(scene, relation));
    }
}

/* Does to the rest of the scene what destroying the member would. */
static dg_status isolate(dg_scene *scene, const dg__pool_instance *instance, uint32_t object)
{
    if (object == instance->members[0].index || dg__instance_of(scene, scene->objects[object].parent) != instance)
        DG__TRY(dg__object_reparent(scene, object, 0));
    for (uint32_t child = scene->objects[object].first_child, next; child != 0; child = next) {
        next = scene->objects[child].next;
        if (dg__instance_of(scene, child) != instance)
            DG__TRY(dg__object_reparent(scene, child, 0));
    }
    DG__EACH_ITEM_OF (item, scene, object)
        DG__TRY(drop_outer_references(scene, instance, item));
    return DG_OK;
}

static dg_status prepare(dg_scene *scene, dg__pool_instance *instance, bool keeps_state)
{
    uint32_t count = dg__member_count(instance->pool);
    for (uint32_t i = 0; i < count; i++)
        if (instance->members[i].index != 0)
            DG__TRY(isolate(scene, instance, instance->members[i].index));
    DG__TRY(keeps_state ? dg__pin_references(scene, instance->members, count) : dg__instance_reset(scene, instance));
    DG__TRY(dg__instance_will_change(scene, instance));
    return dg__reserve_object_ends(scene, count);
}

static dg_status destroy_members(dg_scene *scene, const dg__pool_instance *instance)
{
    for (uint32_t i = dg__member_count(instance->pool); i-- > 0;)
        if (instance->members[i].index != 0)
            DG__TRY(dg_object_destroy(scene, instance->members[i]));
    return DG_OK;
}

static dg_status retire(dg_scene *scene, dg__pool_instance *instance, bool keeps_state)
{
    uint32_t count = dg__member_count(instance->pool);
    bool has_worn_member = false;
    for (uint32_t i = 0; i < count; i++) {
        if (!dg__instance_has(scene, instance, i))
            instance->members[i] = (dg_object){0};
        has_worn_member |= is_worn(scene, instance->members[i].index);
    }
    if (has_worn_member)
        DG__RETURN_ATOMICALLY(scene, destroy_members(scene, instance));
    uint32_t mark = dg__begin(scene);
    DG__TRY(dg__end(scene, mark, prepare(scene, instance, keeps_state)));

    /* A member that the reset has just recreated was never spawned, and is not in `instance_of` yet. */
    for (uint32_t i = 0; i < count; i++) {
        dg_object member = instance->members[i];
        if (dg__instance_of(scene, member.index) != instance)
            continue;
        dg__pools_of(scene)->instance_of[member.index] = NULL;
        dg__object_ended(scene, member);
        if (!keeps_state && scene->users != NULL)
            scene->users[member.index] = NULL;
    }
    instance->has_told_host = false;
    instance->parked_frame = keeps_state ? scene->frame : instance->pool->model_frame;
    dg__instance_claim(scene, instance);
    dg__instance_park(scene, instance);
    return DG_OK;
}

/* The host may destroy the root, and so free the instance; or the scene. */
static dg_status tell_host(dg_scene *scene, dg__pool *pool, dg_object root)
{
    DG__TRY(dg__check_nesting(scene));
    dg__pool_instance *instance = dg__buffer_retain(dg__instance_of(scene, root.index));
    instance->has_told_host = instance->is_releasing = true;
    pool->running_calls++;
    dg__enter_callbacks(scene);
    if (!scene->is_doomed)
        pool->options.released(pool->options.user, scene, root);
    pool->running_calls--;
    instance->is_releasing = false;
    dg__buffer_release(instance);
    return dg__leave_callbacks(scene, DG_OK);
}

dg_status dg_pool_release(dg_scene *scene, dg_pool pool, dg_object root, uint32_t flags)
{
    dg__pool *found;
    dg__pool_instance *instance;
    DG__TRY(dg__check_pool_edit(scene, pool, &found));
    DG__TRY(dg__check_instance(scene, root, &instance));
    if (instance->pool != found)
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(root), NULL, "belongs to another pool");
    if (flags & ~(uint32_t)DG_RELEASE_KEEP_STATE)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "dg_pool_release: a flag is unknown");
    if (instance->is_releasing)
        return DG__FAIL(scene, DG_EBUSY, dg_object_item(root), NULL, "is being released already");
    if (found->options.released != NULL && !instance->has_told_host) {
        DG__TRY(tell_host(scene, found, root));
        if (!dg__object_is_live(scene, root))
            return DG_OK;
        /* The callback may have left a group of edits open. */
        DG__TRY(dg__check_pool_edit(scene, pool, &found));
    }
    return retire(scene, instance, (flags & DG_RELEASE_KEEP_STATE) != 0);
}
