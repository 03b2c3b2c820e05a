/* Spawns an instance: takes an idle one, places it, and starts its players and its lifetime timer. */
#include "runtime/pools.h"
#include "types/animation/retiming.h"

/* Where `options` lacks a location or a rotation, points it at those of the object `at`, stored in the last two. */
static dg_status resolve_placement(dg_scene *scene, dg_spawn_options *options, dg_vec3 *location, dg_quat *rotation)
{
    if (options->at.index != 0 || options->at.serial != 0) {
        float columns[16];
        DG__TRY(dg_object_world_matrix(scene, options->at, columns));
        *location = dg__vec3(&columns[12]);
        *rotation = dg__quat_of_matrix(dg__world_of(scene->eval, options->at.index));
        options->location = options->location != NULL ? options->location : location;
        options->rotation = options->rotation != NULL ? options->rotation : rotation;
    }
    if ((options->location != NULL && !dg__all_finite((const float *)options->location, 3)) ||
        (options->rotation != NULL && !dg__all_finite((const float *)options->rotation, 4)) ||
        (options->scale != NULL && !dg__all_finite((const float *)options->scale, 3)))
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "dg_pool_spawn: NaN and infinity are not allowed");
    return DG_OK;
}

/* Outside a group, and after dg__instance_will_change, setting an object's values cannot fail. */
static void place_root(dg_scene *scene, uint32_t root, const dg_spawn_options *place)
{
    const dg__object *held = &scene->objects[root];
    const dg_quat *q = place->rotation;
    dg__object_values values = held->values;
    if (place->location != NULL)
        memcpy(values.location, place->location, sizeof values.location);
    if (place->rotation != NULL)
        memcpy(values.rotation, (float[]){q->w, q->x, q->y, q->z}, sizeof values.rotation);
    if (place->scale != NULL)
        memcpy(values.scale, place->scale, sizeof values.scale);
    (void)dg__object_set_values(scene, root, &values, place->rotation != NULL ? DG__QUATERNION : held->rotation_mode,
                                held->flags);
}

static void set_visibility(dg_scene *scene, const dg__pool_instance *instance, bool is_hidden)
{
    for (uint32_t i = 0; i < dg__member_count(instance->pool); i++) {
        uint32_t object = instance->members[i].index;
        const dg__object *held = &scene->objects[object], *model = &scene->objects[instance->pool->model[i].object];
        uint8_t hidden = is_hidden ? DG__OBJECT_HIDDEN : model->flags & DG__OBJECT_HIDDEN;
        if (object != 0 && hidden != (held->flags & DG__OBJECT_HIDDEN))
            (void)dg__object_set_values(scene, object, &held->values, held->rotation_mode,
                                        held->flags ^ DG__OBJECT_HIDDEN);
    }
}

static void expire(void *user, dg_scene *scene, dg_timer timer, uint32_t periods)
{
    (void)timer;
    (void)periods;
    const dg__pool_instance *instance = user;
    (void)dg_pool_release(scene, instance->pool->handle, instance->members[0], 0);
}

/* The timer repeats until its owner ends, so a release that finds no memory is tried again each tick. */
static dg_status start_lifetime(dg_scene *scene, dg__pool_instance *instance, uint64_t ticks)
{
    dg_timer_options timer = {.size = sizeof timer,
                              .flags = DG_TIMER_TICKS,
                              .delay = (double)ticks,
                              .period = 1,
                              .owner = instance->members[0],
                              .fire = expire,
                              .user = instance};
    return dg_timer_start(scene, &timer, &instance->lifetime);
}

/* Inside a group. The timer comes last, since no rollback would stop it. */
static dg_status start(dg_scene *scene, dg__pool_instance *instance, const dg_spawn_options *options)
{
    for (uint32_t i = 0; i < dg__member_count(instance->pool); i++) {
        uint32_t item = dg__item_of_object(scene, instance->members[i].index);
        if (item != 0 && dg__entry_of(scene, item)->first_child != 0)
            DG__TRY(
                dg__start_players(scene, item, instance->parked_frame, (options->flags & DG_SPAWN_RESTART_LOOPS) != 0));
    }
    return options->lifetime != 0 ? start_lifetime(scene, instance, options->lifetime) : DG_OK;
}

dg_status dg_pool_spawn(dg_scene *scene, dg_pool pool, const dg_spawn_options *options, dg_object *root, bool *is_new)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__pool *found;
    dg_spawn_options chosen;
    dg_vec3 location;
    dg_quat rotation;
    DG__REQUIRE(scene, root);
    DG__TRY(dg__check_pool_edit(scene, pool, &found));
    DG__TRY(dg__explain(scene,
                        dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_spawn_options, lifetime))));
    if (chosen.flags & ~(uint32_t)(DG_SPAWN_HIDDEN | DG_SPAWN_RESTART_LOOPS))
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "dg_pool_spawn: a flag is unknown");
    DG__TRY(resolve_placement(scene, &chosen, &location, &rotation));
    if (found->idle == 0)
        DG__TRY(dg__pool_grow(scene, found, 1));
    DG__TRY(dg__explain(scene, dg__instance_will_change(scene, found->first_idle)));

    dg__pool_instance *instance = dg__pool_unpark(scene, found);
    uint32_t mark = dg__begin(scene);
    dg_status status = dg__end(scene, mark, start(scene, instance, &chosen));
    if (status != DG_OK) {
        dg__instance_park(scene, instance);
        return status;
    }
    *root = instance->members[0];
    place_root(scene, root->index, &chosen);
    set_visibility(scene, instance, (chosen.flags & DG_SPAWN_HIDDEN) != 0);
    if (is_new != NULL)
        *is_new = !instance->has_lived;
    instance->has_lived = true;
    return DG_OK;
}
