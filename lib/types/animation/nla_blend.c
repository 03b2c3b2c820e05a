/* Blends what an NLA stack's tracks play, by the formulas of Blender's manual. */
#include "types/animation/nla.h"

#include "base/rotation.h"

/* The rotation `lower`, and then the share `influence` of the rotation `upper`, in its own axes. */
static void combine_rotations(const float lower[4], const float upper[4], float influence, double result[4])
{
    dg_quat whole = dg__quat_of_mode(upper, DG__QUATERNION);
    dg_vec3 axis = {whole.x, whole.y, whole.z};
    float half = influence * atan2f(dg__length(axis), whole.w);
    axis = dg__scale(dg__normalize(axis), sinf(half));
    dg_quat both =
        dg__quat_multiply(dg__quat_of_mode(lower, DG__QUATERNION), (dg_quat){axis.x, axis.y, axis.z, cosf(half)});
    memcpy(result, (const double[]){both.w, both.x, both.y, both.z}, 4 * sizeof *result);
}

static double blend_float(const dg__nla_property *property, uint32_t i, int32_t blend_type, double influence)
{
    double lower = property->values[i], upper = property->upper[i], base = property->defaults[i];
    switch (blend_type) {
    case DG__BLEND_ADD:
        return lower + upper * influence;
    case DG__BLEND_SUBTRACT:
        return lower - upper * influence;
    case DG__BLEND_MULTIPLY:
        return lower * (upper * influence + (1 - influence));
    case DG__BLEND_COMBINE:
        if (property->combining == DG__COMBINES_BY_SUM)
            return lower + (upper - base) * influence;
        /* A negative factor has no fractional power, so it keeps its sign. Blender's result is NaN. */
        upper /= base != 0 ? base : 1;
        return influence == 0 ? lower : lower * copysign(pow(fabs(upper), influence), upper);
    default:
        return lower * (1 - influence) + upper * influence;
    }
}

static void blend_property(dg__nla_property *property, const dg__strip_sample *sample, bool is_alone)
{
    int32_t blend_type = ((const dg__strip_settings *)sample->strip->settings)->blend_type;
    double result[DG__MAX_TRACK_WIDTH];
    uint32_t floats = property->sampled;
    /* A quaternion is blended as a whole, even if the clip keys only some of it. */
    if (property->combining == DG__COMBINES_AS_ROTATION) {
        DG__EACH_BIT (i, 0, property->floats & ~floats)
            property->upper[i] = property->defaults[i];
        floats = property->floats;
    }
    if (blend_type == DG__BLEND_COMBINE && property->combining == DG__COMBINES_AS_ROTATION) {
        combine_rotations(property->values, property->upper, sample->influence, result);
    } else {
        DG__EACH_BIT (i, 0, floats)
            result[i] = blend_float(property, i, blend_type, sample->influence);
    }
    DG__EACH_BIT (i, 0, floats) {
        if (is_alone)
            property->values[i] = dg__finite_float(result[i]);
        else
            property->change[i] += ((double)dg__finite_float(result[i]) - property->values[i]) * sample->share;
    }
    property->sampled = 0;
}

static void blend_strip(dg__nla_state *stack, const dg__strip_sample *sample, bool is_alone)
{
    const dg__strip_state *strip = dg__evaluated_state(sample->strip);
    double frame = dg__curve_shape_move_input(&strip->modifiers, sample->frame);
    uint32_t end = strip->first_binding + strip->binding_count;
    for (uint32_t i = strip->first_binding; i < end; i++) {
        dg__nla_binding *binding = &stack->bindings[i];
        dg__nla_property *property = &stack->properties[binding->property];
        float value = dg__curve_shape_is_plain(binding->shape)
                          ? dg__spline_sample(binding->shape->spline, frame, &binding->hint)
                          : dg__curve_shape_sample(binding->shape, frame, 0);
        property->upper[binding->component] = dg__curve_shape_change_value(&strip->modifiers, sample->frame, value);
        property->sampled |= 1U << binding->component;
    }
    for (uint32_t i = strip->first_binding; i < end; i++)
        if (stack->properties[stack->bindings[i].property].sampled != 0)
            blend_property(&stack->properties[stack->bindings[i].property], sample, is_alone);
}

/* In a transition, each strip is blended with the tracks below, and their results are mixed. */
static void blend_track(dg__nla_state *stack, const dg__nla_track_state *track)
{
    bool is_alone = track->samples[1].strip == NULL && track->samples[0].share == 1;
    for (uint32_t i = 0; i < DG__LENGTH(track->samples) && track->samples[i].strip != NULL; i++)
        blend_strip(stack, &track->samples[i], is_alone);
    if (is_alone || track->samples[0].strip == NULL)
        return;
    for (uint32_t index = 0; index < stack->property_count; index++) {
        dg__nla_property *property = &stack->properties[index];
        DG__EACH_BIT (i, 0, property->floats) {
            property->values[i] = dg__finite_float(property->values[i] + property->change[i]);
            property->change[i] = 0;
        }
    }
}

dg_status dg__nla_run(dg_call *call, bool *changed)
{
    dg__nla_state *stack = dg__evaluated_state(call->evaluated);
    for (uint32_t i = 0; i < stack->property_count; i++)
        memcpy(stack->properties[i].values, stack->properties[i].defaults, sizeof stack->properties[i].values);
    DG__EACH_EVALUATED (track, call->eval, call->evaluated, &dg__nla_tracks_list)
        blend_track(stack, dg__evaluated_state(track));

    dg__row_marks outdated;
    dg__channel *channel = stack->channels;
    *changed = false;
    dg__row_marks_begin(&outdated, &call->eval->hierarchy, DG__OUTDATED);
    for (uint32_t index = 0; index < stack->property_count; index++)
        DG__EACH_BIT (i, 0, stack->properties[index].floats)
            *changed |= dg__channel_write(channel++, &stack->properties[index].values[i], &outdated);
    dg__row_marks_end(&outdated);
    dg__report_track_faults(call, &stack->faults);
    return DG_OK;
}
