/* The transform that is kept with an object: the calls that a game makes thousands of times a frame. */
#include "scene/objects.h"

enum { OWN_FLAGS = DG__OBJECT_HIDDEN | DG__OBJECT_WORLD_SPACE | DG__OBJECT_STANDS_IN };

static void store_values(dg_scene *scene, uint32_t index, const dg__object_values *values, int32_t mode, uint8_t flags)
{
    dg__object *object = &scene->objects[index];
    uint8_t toggled = (object->flags ^ flags) & OWN_FLAGS;
    dg__object_values *held = &object->values;
    bool is_turned =
        dg__store(held->rotation, values->rotation, sizeof held->rotation) || object->rotation_mode != mode;
    uint8_t written = (dg__store(held->location, values->location, sizeof held->location) ? DG__SET_LOCATION : 0) |
                      (is_turned ? DG__SET_ROTATION : 0) |
                      (dg__store(held->scale, values->scale, sizeof held->scale) ? DG__SET_SCALE : 0);
    if (written != 0)
        dg__mark_moved(scene, index, written);
    object->rotation_mode = (uint8_t)mode;
    object->flags ^= toggled;
    if (toggled != 0)
        dg__mark_updated(scene, index);
    if (toggled & DG__OBJECT_HIDDEN)
        dg__object_update_shown(scene, index);
}

static bool has_values(const dg__object *object, const dg__object_values *values, int32_t mode, uint8_t flags)
{
    return dg__same_bits(&object->values, values, sizeof *values) && object->rotation_mode == mode &&
           ((object->flags ^ flags) & OWN_FLAGS) == 0;
}

static void swap_values(dg_scene *scene, dg__step *step)
{
    dg__object newer = scene->objects[step->index];
    store_values(scene, step->index, &step->was.object.values, step->was.object.rotation_mode, step->was.object.flags);
    step->was.object.values = newer.values;
    step->was.object.flags = newer.flags;
    step->was.object.rotation_mode = newer.rotation_mode;
}

static bool holds_same_values(const dg_scene *scene, const dg__step *step)
{
    return has_values(&scene->objects[step->index], &step->was.object.values, step->was.object.rotation_mode,
                      step->was.object.flags);
}

dg_status dg__object_set_values(dg_scene *scene, uint32_t object, const dg__object_values *values,
                                int32_t rotation_mode, uint8_t flags)
{
    static const dg__step_kind set = {DG__OF_OBJECT, DG__VALUES, .is_plain = true, .swap = swap_values,
                                      .is_idle = holds_same_values};
    const dg__object *old = &scene->objects[object];
    if (has_values(old, values, rotation_mode, flags))
        return DG_OK;
    if (dg__is_journaling(scene))
        DG__TRY(dg__journal_add(scene,
                                (dg__step){&set, object, .was.object = {old->values, old->flags, old->rotation_mode}}));
    store_values(scene, object, values, rotation_mode, flags);
    return DG_OK;
}

/* Floats by their bits, two to a word, as they arrive in registers. That halves the work of a setter. */
typedef struct packed {
    uint64_t low, high;
} packed;

DG__INLINE packed pack_vector(dg_vec3 v)
{
    uint64_t low;
    uint32_t high;
    memcpy(&low, &v, sizeof low);
    memcpy(&high, &v.z, sizeof high);
    return (packed){low, high};
}

/* A quaternion's bits, with w first as the property has it. */
typedef uint64_t quad __attribute__((vector_size(4 * sizeof(float))));

DG__INLINE quad pack_quat(dg_quat q)
{
    typedef float floats __attribute__((vector_size(sizeof(quad))));
    packed halves;
    memcpy(&halves.low, (float[]){q.x, q.y}, sizeof halves.low);
    memcpy(&halves.high, (float[]){q.z, q.w}, sizeof halves.high);
    floats given = (floats)(quad){halves.low, halves.high};
    return (quad)__builtin_shufflevector(given, given, 3, 0, 1, 2);
}

DG__INLINE bool is_finite_quat(quad bits)
{
    const quad exponents = {0x7F8000007F800000U, 0x7F8000007F800000U};
    typedef uint32_t words __attribute__((vector_size(sizeof(quad))));
    quad is_bad = (quad)((words)(bits & exponents) == (words)exponents);
    return (is_bad[0] | is_bad[1]) == 0;
}

/* An exponent of all ones carries into the sign when one is added. */
DG__INLINE bool is_finite(packed words)
{
    const uint64_t exponents = 0x7F8000007F800000U, ones = 0x0080000000800000U, signs = 0x8000000080000000U;
    return ((((words.low & exponents) + ones) | ((words.high & exponents) + ones)) & signs) == 0;
}

static dg_status refuse_number(dg_scene *scene, dg_object object, const char *property)
{
    return DG__FAIL(scene, DG_EINVAL, dg_object_item(object), property, "NaN and infinity are not allowed");
}

DG__INLINE bool store_vector(float *held, packed words)
{
    uint32_t high = (uint32_t)words.high;
    bool changed = dg__store(held, &words.low, sizeof words.low);
    return dg__store(held + 2, &high, sizeof high) || changed;
}

DG__INLINE bool store_quat(float *held, quad bits)
{
    quad old;
    memcpy(&old, held, sizeof old);
    memcpy(held, &bits, sizeof bits);
    old ^= bits;
    return (old[0] | old[1]) != 0;
}

static __attribute__((noinline)) dg_status set_vector_slowly(dg_scene *scene, dg_object object, bool is_scale, packed v)
{
    DG__TRY(dg__check_object(scene, object));
    if (!is_finite(v))
        return refuse_number(scene, object, is_scale ? "scale" : "location");
    const dg__object *held = &scene->objects[object.index];
    dg__object_values values = held->values;
    (void)store_vector(is_scale ? values.scale : values.location, v);
    return dg__object_set_values(scene, object.index, &values, held->rotation_mode, held->flags);
}

/* Callers mostly visit objects at a constant stride, which is too long for the hardware prefetcher. */
DG__INLINE void note_move(dg_scene *scene, uint32_t index, uint8_t written)
{
    const uintptr_t steps_ahead = 16;
    dg__object *object = &scene->objects[index];
    if (object->written != 0) {
        object->written |= written;
        return;
    }
    uintptr_t here = (uintptr_t)object, step = here - scene->last_moved;
    __builtin_prefetch((const void *)(here + steps_ahead * step), 1); /* NOLINT(performance-no-int-to-ptr) */
    scene->last_moved = here;
    dg__mark_moved(scene, index, written);
}

DG__INLINE bool can_store_at_once(const dg_scene *scene, dg_object object)
{
    return scene != NULL && dg__object_is_live(scene, object) && !dg__is_journaling_transforms(scene);
}

DG__INLINE dg_status set_vector(dg_scene *scene, dg_object object, bool is_scale, packed v)
{
    if (DG__UNLIKELY(!can_store_at_once(scene, object) || !is_finite(v)))
        return set_vector_slowly(scene, object, is_scale, v);
    dg__object *held = &scene->objects[object.index];
    if (store_vector(is_scale ? held->values.scale : held->values.location, v))
        note_move(scene, object.index, is_scale ? DG__SET_SCALE : DG__SET_LOCATION);
    return DG_OK;
}

dg_status dg_object_set_location(dg_scene *scene, dg_object object, dg_vec3 location)
{
    return set_vector(scene, object, false, pack_vector(location));
}

dg_status dg_object_move(dg_scene *scene, dg_object object, dg_vec3 offset)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__TRY(dg__check_object(scene, object));
    dg_vec3 here = dg__vec3(scene->objects[object.index].values.location);
    return set_vector(scene, object, false, pack_vector(dg__add(here, offset)));
}

dg_status dg_object_move_toward(dg_scene *scene, dg_object object, dg_vec3 point, float fraction)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__TRY(dg__check_object(scene, object));
    /* Going from the nearer end is exact at both, and leaves an object that has arrived where it is. */
    dg_vec3 here = dg__vec3(scene->objects[object.index].values.location), way = dg__subtract(point, here);
    dg_vec3 there =
        fraction < 0.5F ? dg__add(here, dg__scale(way, fraction)) : dg__subtract(point, dg__scale(way, 1 - fraction));
    return set_vector(scene, object, false, pack_vector(there));
}

dg_status dg_object_set_scale(dg_scene *scene, dg_object object, dg_vec3 scale)
{
    return set_vector(scene, object, true, pack_vector(scale));
}

/* Whether selecting the mode QUATERNION leaves no other rotation behind that the object's item would have to keep. */
static bool can_drop_rotation(const dg__object *object)
{
    static const float unturned[3];
    return object->rotation_mode == DG__QUATERNION ||
           (object->rotation_mode < DG__QUATERNION &&
            dg__same_bits(object->values.rotation, unturned, sizeof unturned));
}

static dg_status rotate_through_item(dg_scene *scene, uint32_t object, quad rotation)
{
    dg__object_settings settings = dg__object_load(scene, object);
    settings.transform.rotation_mode = DG__QUATERNION;
    (void)store_quat(settings.transform.rotation_quaternion, rotation);
    DG__RETURN_ATOMICALLY(scene, dg__object_write(scene, object, &settings));
}

static __attribute__((noinline)) dg_status set_rotation_slowly(dg_scene *scene, dg_object object, quad rotation)
{
    DG__TRY(dg__check_object(scene, object));
    if (!is_finite_quat(rotation))
        return refuse_number(scene, object, "rotation_quaternion");
    dg__object *held = &scene->objects[object.index];
    if (!can_drop_rotation(held))
        return rotate_through_item(scene, object.index, rotation);
    if (!dg__is_journaling_transforms(scene)) {
        (void)store_quat(held->values.rotation, rotation);
        held->rotation_mode = DG__QUATERNION;
        dg__mark_moved(scene, object.index, DG__SET_ROTATION);
        return DG_OK;
    }
    dg__object_values values = held->values;
    (void)store_quat(values.rotation, rotation);
    return dg__object_set_values(scene, object.index, &values, DG__QUATERNION, held->flags);
}

dg_status dg_object_set_rotation(dg_scene *scene, dg_object object, dg_quat rotation)
{
    quad words = pack_quat(rotation);
    if (DG__UNLIKELY(!can_store_at_once(scene, object) || !is_finite_quat(words) ||
                     scene->objects[object.index].rotation_mode != DG__QUATERNION))
        return set_rotation_slowly(scene, object, words);
    dg__object *held = &scene->objects[object.index];
    if (store_quat(held->values.rotation, words))
        note_move(scene, object.index, DG__SET_ROTATION);
    return DG_OK;
}

typedef struct body {
    dg_object object;
    dg_vec3 location;
    dg_quat rotation;
} body;

static void read_strided(void *value, size_t bytes, const void *array, size_t stride, uint32_t index)
{
    if (array != NULL)
        memcpy(value, (const char *)array + index * (stride != 0 ? stride : bytes), bytes);
}

DG__INLINE body body_at(const dg_world_transforms *bodies, uint32_t index)
{
    body read = {0};
    read_strided(&read.object, sizeof read.object, bodies->objects, bodies->object_stride, index);
    read_strided(&read.location, sizeof read.location, bodies->locations, bodies->location_stride, index);
    read_strided(&read.rotation, sizeof read.rotation, bodies->rotations, bodies->rotation_stride, index);
    return read;
}

static dg_status place_bodies(dg_scene *scene, const dg_world_transforms *bodies)
{
    for (uint32_t i = 0; i < bodies->count; i++) {
        body next = body_at(bodies, i);
        const dg__object *held = &scene->objects[next.object.index];
        if (!(held->flags & DG__OBJECT_WORLD_SPACE))
            DG__TRY(dg__object_set_values(scene, next.object.index, &held->values, held->rotation_mode,
                                          held->flags | DG__OBJECT_WORLD_SPACE));
        if (bodies->locations != NULL)
            DG__TRY(dg_object_set_location(scene, next.object, next.location));
        if (bodies->rotations != NULL)
            DG__TRY(dg_object_set_rotation(scene, next.object, next.rotation));
    }
    return DG_OK;
}

/* Joints store what they need first, while their ancestors are still as they were. */
static dg_status take_over_bodies(dg_scene *scene, const dg_world_transforms *bodies)
{
    for (uint32_t i = 0; i < bodies->count; i++)
        if (dg__is_attached_joint(scene, body_at(bodies, i).object.index))
            DG__TRY(dg__take_joint_over(scene, body_at(bodies, i).object.index));
    return place_bodies(scene, bodies);
}

dg_status dg_scene_set_world_transforms(dg_scene *scene, const dg_world_transforms *transforms)
{
    dg_world_transforms bodies;
    DG__REQUIRE(scene, transforms);
    DG__TRY(dg__explain(scene, dg__read_sized(&bodies, sizeof bodies, transforms,
                                              DG__FIRST_SIZE(dg_world_transforms, rotation_stride))));
    if (bodies.count != 0)
        DG__REQUIRE(scene, bodies.objects);
    bool can_fail = dg__is_journaling(scene);
    for (uint32_t i = 0; i < bodies.count; i++) {
        body next = body_at(&bodies, i);
        DG__TRY(dg__check_object(scene, next.object));
        if (!is_finite(pack_vector(next.location)) || !is_finite_quat(pack_quat(next.rotation)))
            return refuse_number(scene, next.object,
                                 is_finite(pack_vector(next.location)) ? "rotation_quaternion" : "location");
        const dg__object *held = &scene->objects[next.object.index];
        can_fail |= (bodies.rotations != NULL && !can_drop_rotation(held)) ||
                    (!(held->flags & DG__OBJECT_WORLD_SPACE) && dg__is_attached_joint(scene, next.object.index));
    }
    if (!can_fail)
        return place_bodies(scene, &bodies);
    DG__RETURN_ATOMICALLY(scene, take_over_bodies(scene, &bodies));
}

dg_status dg_object_location(dg_scene *scene, dg_object object, dg_vec3 *location)
{
    DG__REQUIRE(scene, location);
    DG__TRY(dg__check_object(scene, object));
    *location = dg__vec3(scene->objects[object.index].values.location);
    return DG_OK;
}

dg_status dg_object_rotation(dg_scene *scene, dg_object object, dg_quat *rotation)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__REQUIRE(scene, rotation);
    DG__TRY(dg__check_object(scene, object));
    const dg__object *held = &scene->objects[object.index];
    const float *values = held->values.rotation;
    *rotation = held->rotation_mode == DG__QUATERNION ? (dg_quat){values[1], values[2], values[3], values[0]}
                                                      : dg__quat_of_mode(values, held->rotation_mode);
    return DG_OK;
}

dg_status dg_object_scale(dg_scene *scene, dg_object object, dg_vec3 *scale)
{
    DG__REQUIRE(scene, scale);
    DG__TRY(dg__check_object(scene, object));
    *scale = dg__vec3(scene->objects[object.index].values.scale);
    return DG_OK;
}
