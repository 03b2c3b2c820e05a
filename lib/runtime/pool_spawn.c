/* The start of an instance's life. */
#include "runtime/pools.h"

/* The root's transform, as far as the spawn gives it. */
typedef struct placement {
    float location[3], rotation[4], scale[3];
    bool has_location, has_rotation, has_scale;
} placement;

static void set_rotation(placement *place, dg_quat q)
{
    memcpy(place->rotation, (float[]){q.w, q.x, q.y, q.z}, sizeof place->rotation);
    place->has_rotation = true;
}

static bool take_vector(float *held, const dg_vec3 *given)
{
    if (given != NULL)
        memcpy(held, given, sizeof *given);
    return given != NULL;
}

static dg_status place_at(dg_scene *scene, dg_object at, placement *place)
{
    float columns[16];
    DG__TRY(dg_object_world_matrix(scene, at, columns));
    memcpy(place->location, &columns[12], sizeof place->location);
    place->has_location = true;
    set_rotation(place, dg__quat_of_matrix(dg__world_of(scene->eval, at.index)));
    return DG_OK;
}

static dg_status read_placement(dg_scene *scene, const dg_spawn_options *options, placement *place)
{
    *place = (placement){0};
    if (options->at.index != 0 || options->at.serial != 0)
        DG__TRY(place_at(scene, options->at, place));
    place->has_location |= take_vector(place->location, options->location);
    place->has_scale = take_vector(place->scale, options->scale);
    if (options->rotation != NULL)
        set_rotation(place, *options->rotation);
    if (!dg__all_finite(place->location, 3) || !dg__all_finite(place->rotation, 4) || !dg__all_finite(place->scale, 3))
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "dg_pool_spawn: NaN and infinity are not allowed");
    return DG_OK;
}

/* Outside a group, and after dg__instance_will_change, setting an object's values cannot fail. */
static void place_root(dg_scene *scene, uint32_t root, const placement *place)
{
    const dg__object *held = &scene->objects[root];
    dg__object_values values = held->values;
    if (place->has_location)
        memcpy(values.location, place->location, sizeof values.location);
    if (place->has_rotation)
        memcpy(values.rotation, place->rotation, sizeof values.rotation);
    if (place->has_scale)
        memcpy(values.scale, place->scale, sizeof values.scale);
    (void)dg__object_set_values(scene, root, &values, place->has_rotation ? DG__QUATERNION : held->rotation_mode,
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

dg_status dg_pool_spawn(dg_scene *scene, dg_pool pool, const dg_spawn_options *options, dg_object *root, bool *is_new)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__pool *found;
    dg_spawn_options chosen;
    placement place;
    DG__REQUIRE(scene, root);
    DG__TRY(dg__check_pool_edit(scene, pool, &found));
    DG__TRY(dg__explain(scene,
                        dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_spawn_options, lifetime))));
    if (chosen.flags & ~(uint32_t)DG_SPAWN_HIDDEN)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "dg_pool_spawn: a flag is unknown");
    DG__TRY(read_placement(scene, &chosen, &place));
    if (found->idle == 0)
        DG__TRY(dg__pool_grow(scene, found, 1));
    DG__TRY(dg__explain(scene, dg__instance_will_change(scene, found->first_idle)));

    dg__pool_instance *instance = dg__pool_unpark(scene, found);
    dg_status status = chosen.lifetime != 0 ? start_lifetime(scene, instance, chosen.lifetime) : DG_OK;
    if (status != DG_OK) {
        dg__instance_park(scene, instance);
        return status;
    }
    *root = instance->members[0];
    place_root(scene, root->index, &place);
    set_visibility(scene, instance, (chosen.flags & DG_SPAWN_HIDDEN) != 0);
    if (is_new != NULL)
        *is_new = !instance->has_lived;
    instance->has_lived = true;
    return DG_OK;
}
