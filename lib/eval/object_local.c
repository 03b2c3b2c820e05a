/* An object's local matrix: its transform, with its deltas, behind its parent inverse. */
#include "eval/updates.h"

static bool differs(const dg__object_settings *settings, size_t offset, size_t bytes)
{
    return !dg__same_bits((const char *)settings + offset, (const char *)&dg__object_defaults + offset, bytes);
}

static bool has_deltas(const dg__object_settings *settings)
{
    size_t start = offsetof(dg__object_settings, delta_location);
    return differs(settings, start, offsetof(dg__object_settings, matrix_parent_inverse) - start);
}

static bool has_parent_inverse(const dg__object_settings *settings)
{
    return differs(settings, offsetof(dg__object_settings, matrix_parent_inverse), sizeof(dg_matrix));
}

bool dg__object_has_offsets(const dg__object_settings *settings)
{
    return has_deltas(settings) || has_parent_inverse(settings) ||
           differs(settings, offsetof(dg__object_settings, inherited_scale), sizeof settings->inherited_scale);
}

dg_quat dg__object_add_delta_rotation(const dg__object_settings *settings, int32_t mode, dg_quat rotation)
{
    const float *delta = mode == DG__QUATERNION ? settings->delta_rotation_quaternion : settings->delta_rotation_euler;
    return mode == DG__AXIS_ANGLE ? rotation : dg__quat_multiply(dg__quat_of_mode(delta, mode), rotation);
}

DG__INLINE dg_matrix basis_of(const dg__object_values *values, int32_t mode, const dg__object_settings *settings,
                              uint8_t flags)
{
    dg_vec3 location = dg__vec3(values->location), scale = dg__vec3(values->scale);
    dg_quat rotation = dg__quat_of_mode(values->rotation, mode);
    if (flags & DG__OBJECT_WORLD_SPACE) {
        scale = dg__multiply(scale, dg__vec3(settings->inherited_scale));
    } else if (has_deltas(settings)) {
        location = dg__add(location, dg__vec3(settings->delta_location));
        scale = dg__multiply(scale, dg__vec3(settings->delta_scale));
        rotation = dg__object_add_delta_rotation(settings, mode, rotation);
    }
    return dg__matrix_compose(location, rotation, scale);
}

/* The object's transform, including what channels have written. */
DG__INLINE dg__object_values values_of(const dg__evaluated *object)
{
    const dg__object_state *state = dg__object_state_of(object);
    return object->channels != NULL ? dg__transform_values(object->settings, state->rotation_mode) : state->values;
}

dg_matrix dg__object_basis(const dg__eval *eval, const dg__evaluated *object)
{
    dg__object_values values = values_of(object);
    return basis_of(&values, dg__object_state_of(object)->rotation_mode, object->settings,
                    dg__object_flags(eval, object));
}

dg_matrix dg__settings_basis(const dg__object_settings *settings)
{
    int32_t mode = settings->transform.rotation_mode;
    dg__object_values values = dg__transform_values(&settings->transform, mode);
    return basis_of(&values, mode, settings, settings->world_space ? DG__OBJECT_WORLD_SPACE : 0);
}

dg_matrix dg__offset_local_matrix(const dg__eval *eval, uint32_t object, const dg__object_values *values, int32_t mode,
                                  const dg__object_settings *settings)
{
    uint8_t flags = eval->object_flags[object];
    dg_matrix basis = basis_of(values, mode, settings, flags);
    if (!has_parent_inverse(settings) || (flags & DG__OBJECT_WORLD_SPACE) ||
        (!settings->keep_parent_inverse && dg__parent_of(eval, object) == 0))
        return basis;
    return dg__matrix_multiply(&settings->matrix_parent_inverse, &basis);
}

DG__INLINE dg_matrix local_matrix(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__object_state *state = dg__object_state_of(object);
    dg__object_values values = values_of(object);
    if (!state->lacks_offsets)
        return dg__offset_local_matrix(eval, object->entry.object, &values, state->rotation_mode, object->settings);
    return dg__matrix_compose(dg__vec3(values.location), dg__quat_of_mode(values.rotation, state->rotation_mode),
                              dg__vec3(values.scale));
}

dg_matrix dg__object_local_matrix(const dg__eval *eval, const dg__evaluated *object)
{
    return local_matrix(eval, object);
}

uint64_t dg__refresh_locals(dg__eval *eval, uint32_t page, uint64_t rows)
{
    uint64_t changed = 0;
    DG__EACH_BIT (row, page * DG__PAGE_SIZE, rows) {
        /* Since the row was marked, the object may have lost its copy, or another node may write its matrix. */
        const dg__evaluated *object = eval->evaluated_objects[eval->results.current->objects[row]];
        if (object == NULL || object->is_posed || object->is_solved)
            continue;
        dg_matrix local = local_matrix(eval, object);
        if (dg__store(&eval->hierarchy.locals[row], &local, sizeof local))
            changed |= dg__bit_of(row);
    }
    return changed;
}

void dg__object_update_local(dg__eval *eval, dg__evaluated *object)
{
    if (object->is_solved)
        dg__node_tag(eval->graph, dg__extras_of(object)->solver_node);
    if (object->is_posed || object->is_solved)
        return;
    dg_matrix local = local_matrix(eval, object);
    dg__intake_local(eval, object->entry.object, dg__object_state_of(object)->base_node, &local);
}

void dg__object_relate_local(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    bool *lacks_offsets = &dg__object_state_of(object)->lacks_offsets;
    if (reasons & (DG__EDITED | DG__RESHAPED))
        dg__object_notify(eval, object->entry.object, object);
    if (!(reasons & DG__EDITED))
        return;
    *lacks_offsets = !dg__object_has_offsets(object->entry.settings);
    for (const dg__channel *channel = object->channels; channel != NULL; channel = channel->next)
        *lacks_offsets &= channel->offset < sizeof(dg__transform);
    dg__object_update_local(eval, object);
}
