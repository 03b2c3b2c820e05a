/*
 * Changes a parent and keeps the world matrix. An object's transform is relative to a frame: its parent's matrix times
 * its parent inverse. Keeping that frame keeps the results of the transform, its animation and its constraints.
 */
#include "scene/objects.h"
#include "types/animation/clips.h"
#include "types/constraints/constraint.h"

#include <depsgraph/editor.h>

/* Fractions of the size of what is compared: what rounding may add, and what counts as having moved. */
#define NOISE 1e-5F
#define MOVED 1e-3F

static dg_status read_world(dg_scene *scene, uint32_t object, dg_matrix *world)
{
    float column_major[16];
    DG__TRY(dg_object_world_matrix(scene, dg__object_at(scene, object), column_major));
    *world = *dg__world_of(scene->eval, object);
    return DG_OK;
}

/* The matrix that a child attaches to: that of the bone's tail, if there is a bone, and otherwise the parent's. */
static dg_status read_anchor(dg_scene *scene, uint32_t parent, const char *bone_name, dg_matrix *anchor)
{
    dg__eval *eval = scene->eval;
    *anchor = dg__identity;
    if (parent == 0)
        return DG_OK;
    DG__TRY(read_world(scene, parent, anchor));
    const dg__evaluated *bone = dg__object_find_bone(eval, dg__evaluated_of_object(eval, parent), bone_name);
    if (bone == NULL)
        return DG_OK;
    DG__TRY(dg__explain(scene, dg__eval_run(eval, bone->node)));
    /* Node 0 has no inputs, so none is left out. */
    (void)dg__evaluated_class(bone)->spaces->parent_matrix(&(dg_call){.eval = eval}, bone, anchor);
    return DG_OK;
}

/* The object has been evaluated. */
static dg_status read_frame(dg_scene *scene, uint32_t object, const dg__object_settings *settings, dg_matrix *frame)
{
    uint32_t parent = scene->objects[object].parent;
    dg_matrix anchor;
    if (parent == 0) {
        *frame = settings->keep_parent_inverse ? settings->matrix_parent_inverse : dg__identity;
    } else if (settings->parent_type == DG__PARENT_OBJECT || settings->parent_type == DG__PARENT_BONE) {
        DG__TRY(read_anchor(scene, parent, settings->parent_type == DG__PARENT_BONE ? settings->parent_bone : NULL,
                            &anchor));
        *frame = dg__matrix_multiply(&anchor, &settings->matrix_parent_inverse);
    } else {
        /* For a parent's vertices or path, recover the frame from the evaluated world matrix. */
        dg__evaluated *evaluated = dg__evaluated_of_object(scene->eval, object);
        DG__TRY(dg__explain(scene, dg__evaluated_expose(scene->eval, evaluated)));
        DG__TRY(read_world(scene, object, &anchor));
        const dg__object_state *state = dg__object_state_of(evaluated);
        dg_matrix local = dg__object_basis(scene->eval, evaluated), inverse = dg__matrix_inverse(&local);
        *frame = dg__matrix_multiply(state->base_node != 0 ? &state->extras->base : dg__world_of(scene->eval, object),
                                     &inverse);
    }
    return DG_OK;
}

/* False if either is not finite. */
static bool are_near(dg_vec3 a, dg_vec3 b, float margin)
{
    return dg__length(dg__subtract(a, b)) <= margin;
}

static bool have_same_axes(const dg_matrix *a, const dg_matrix *b, float fraction)
{
    for (int axis = 0; axis < 3; axis++)
        if (!are_near(dg__column(a, axis), dg__column(b, axis), fraction * dg__length(dg__column(a, axis))))
            return false;
    return true;
}

static bool is_flat(const dg_matrix *m)
{
    dg_vec3 x = dg__normalize(dg__column(m, 0)), y = dg__normalize(dg__column(m, 1));
    return !(fabsf(dg__dot(dg__cross(x, y), dg__normalize(dg__column(m, 2)))) > NOISE) || dg__determinant(m) == 0;
}

/* Whether animation, deltas or local constraints depend on the transform's values, so the frame cannot be baked in. */
static bool needs_its_frame(const dg_scene *scene, uint32_t object, const dg__object_settings *settings)
{
    uint32_t item = dg__item_of_object(scene, object);
    size_t deltas = offsetof(dg__object_settings, delta_location);
    if (item == 0)
        return false;
    DG__EACH_CHILD (child, scene, item, NULL) {
        const dg__entry *entry = dg__entry_of(scene, child);
        if (entry->list == &dg__players_list ||
            (entry->type->class_ == &dg__constraint_class &&
             ((const dg__constraint_settings *)entry->settings)->owner_space != DG__WORLD_SPACE))
            return true;
    }
    const dg__evaluated *evaluated = dg__evaluated_of_object(scene->eval, object);
    return (evaluated != NULL && (evaluated->channels != NULL || evaluated->is_posed || evaluated->is_solved)) ||
           !dg__same_bits((const char *)settings + deltas, (const char *)&dg__object_defaults + deltas,
                          offsetof(dg__object_settings, matrix_parent_inverse) - deltas);
}

static dg_matrix matrix_of(const dg__transform *transform)
{
    return dg__matrix_compose(dg__vec3(transform->location),
                              dg__quat_of_mode(dg__transform_rotation(transform), transform->rotation_mode),
                              dg__vec3(transform->scale));
}

/* `turn` has axes of unit length, and does not mirror. */
static void set_rotation(dg__transform *transform, const dg_matrix *turn)
{
    float *values = dg__transform_rotation(transform);
    if (transform->rotation_mode < DG__QUATERNION)
        dg__euler_of_matrix(turn, transform->rotation_mode, values);
    else
        dg__quat_to_mode(dg__quat_of_matrix(turn), transform->rotation_mode, values);
}

/* Sets the rotation and the scale from `world`. Scales keep their signs, except that a mirroring frame flips X. */
static void set_axes(dg__transform *transform, const dg_matrix *world, bool frame_mirrors)
{
    dg_matrix turn = dg__identity;
    for (int axis = 0; axis < 3; axis++) {
        float sign = (transform->scale[axis] < 0) != (axis == 0 && frame_mirrors) ? -1 : 1;
        transform->scale[axis] = sign * dg__length(dg__column(world, axis));
        dg__set_column(&turn, axis, dg__scale(dg__normalize(dg__column(world, axis)), sign));
    }
    set_rotation(transform, &turn);
}

/* Bakes the frame into the transform. False, with nothing changed, if no transform can hold the result. */
static bool absorb(dg__transform *transform, const dg_matrix *frame)
{
    dg__transform merged = *transform;
    dg_matrix local = matrix_of(transform), world = dg__matrix_multiply(frame, &local);
    for (int axis = 0; axis < 3; axis++)
        merged.location[axis] = world.rows[axis][3];
    if (!have_same_axes(&dg__identity, frame, NOISE))
        set_axes(&merged, &world, dg__determinant(frame) < 0);
    dg_matrix made = matrix_of(&merged);
    if (!dg__all_finite(merged.location, 3) || !have_same_axes(&world, &made, NOISE))
        return false;
    *transform = merged;
    return true;
}

static dg_status keep_frame(dg_scene *scene, dg_object child, const dg_matrix *frame, const dg_matrix *anchor,
                            dg__object_settings *draft)
{
    dg_matrix inverse = dg__matrix_inverse(anchor);
    draft->matrix_parent_inverse = dg__matrix_multiply(&inverse, frame);
    draft->keep_parent_inverse = false;
    if (!dg__all_finite((const float *)&draft->matrix_parent_inverse, sizeof(dg_matrix) / sizeof(float)))
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(child), "parent", "its place there would overflow a float");
    if (!dg__is_none(draft->parent))
        return DG_OK;
    if (!needs_its_frame(scene, child.index, draft) && absorb(&draft->transform, frame))
        draft->matrix_parent_inverse = dg__identity;
    else
        draft->keep_parent_inverse = true;
    return DG_OK;
}

/* Constraints in local space follow the parent, and so does a child that its new parent depends on. */
static dg_status check_kept(dg_scene *scene, dg_object child, const dg_matrix *before, const dg_matrix *anchor)
{
    dg_matrix after;
    DG__TRY(read_world(scene, child.index, &after));
    dg_vec3 scale = dg__matrix_scale(before);
    float size = dg__length(scale), reach = dg__length(dg__column(before, 3)) + dg__length(dg__column(anchor, 3));
    for (int column = 0; column < 4; column++)
        if (!are_near(dg__column(before, column), dg__column(&after, column),
                      MOVED * (column < 3 ? size : 1 + size + reach)))
            return DG__FAIL(scene, DG_EINVAL, dg_object_item(child), "parent",
                            "it cannot keep its place there: a constraint in local space, or a cycle, would move it");
    return DG_OK;
}

static dg_status reparent(dg_scene *scene, dg_object child, dg_object parent, const char *bone)
{
    dg_matrix before, frame, anchor;
    dg__object_settings settings = dg__object_load(scene, child.index);
    int32_t type = bone != NULL ? DG__PARENT_BONE : DG__PARENT_OBJECT;
    if (scene->objects[child.index].parent == parent.index && settings.parent_type == type &&
        (bone == NULL || dg__compare_names(settings.parent_bone, bone) == 0))
        return DG_OK;
    DG__TRY(read_world(scene, child.index, &before));
    DG__TRY(read_frame(scene, child.index, &settings, &frame));
    DG__TRY(read_anchor(scene, parent.index, bone, &anchor));
    DG__TRY(dg__object_reparent(scene, child.index, parent.index));
    settings.parent = dg_object_item(parent);
    settings.parent_type = type;
    /* No parent moves an object that is placed in world space. */
    if (!settings.world_space && is_flat(&anchor))
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(parent), NULL,
                        "%s%s%sis scaled to nothing along some direction, so no child can keep its place on it",
                        bone != NULL ? "its bone '" : "", bone != NULL ? bone : "", bone != NULL ? "' " : "");
    if (!settings.world_space)
        DG__TRY(keep_frame(scene, child, &frame, &anchor, &settings));
    settings.parent_bone = NULL;
    DG__TRY(dg__buffer_replace(scene->heap, &settings.parent_bone, bone, bone != NULL ? strlen(bone) + 1 : 0));
    dg_status status = dg__object_write(scene, child.index, &settings);
    dg__buffer_release(settings.parent_bone);
    DG__TRY(status);
    return check_kept(scene, child, &before, &anchor);
}

dg_status dg_object_set_parent_keep_world(dg_scene *scene, dg_object child, dg_object parent, const char *bone)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg_item found;
    DG__TRY(dg__check_object(scene, child));
    if (parent.index != 0 || parent.serial != 0)
        DG__TRY(dg__check_object(scene, parent));
    else if (bone != NULL)
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(child), "parent", "a bone was named, but no parent");
    if (bone != NULL)
        DG__TRY(dg_item_find(scene, dg_object_item(parent), "pose.bones", bone, &found));
    DG__RETURN_ATOMICALLY(scene, reparent(scene, child, parent, bone));
}
