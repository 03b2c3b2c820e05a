#include "types/modifiers/vertex_weights.h"

#include "types/modifiers/falloff.h"

enum { LINEAR, CURVE, SHARP, SMOOTH, ROOT, SPHERE, STEP };

static float shaped(const dg__weight_falloff *falloff, float weight)
{
    switch (falloff->falloff_type) {
    case CURVE:
        return dg__sample_falloff(falloff->falloff_samples, weight);
    case SHARP:
        return weight * weight;
    case SMOOTH:
        return weight * weight * (3 - 2 * weight);
    case ROOT:
        return sqrtf(weight);
    case SPHERE:
        return sqrtf(weight * (2 - weight));
    case STEP:
        return weight >= 0.5F;
    default:
        return weight;
    }
}

float dg__weight_through_falloff(const dg__weight_falloff *falloff, float weight)
{
    return falloff->invert_falloff ? 1 - shaped(falloff, weight) : shaped(falloff, weight);
}

dg_status dg__weight_change_begin(dg_call *call, const char *group, float absent, dg__weight_change *change)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    uint32_t count = run->view.vertex_count;
    *change = (dg__weight_change){count != 0 ? dg__attribute_named(run->input.mesh->attributes, group, true) : NULL,
                                  .count = count};
    if (change->group == NULL)
        return DG_OK;
    DG__TRY(dg__mesh_weights(run->context.heap, run->input.mesh, group, &change->stored));
    change->weights = dg__scratch_take(&run->scratch, count, sizeof *change->weights);
    change->goals = dg__scratch_take(&run->scratch, count, sizeof *change->goals);
    change->is_affected = dg__scratch_take(&run->scratch, count, sizeof *change->is_affected);
    if (run->scratch.failed)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++) {
        change->is_affected[i] = dg__is_member(change->stored[i]);
        change->weights[i] = change->is_affected[i] ? change->stored[i] : absent;
    }
    return DG_OK;
}

dg_status dg__weight_change_blend(dg_call *call, const dg__weight_influence *influence, const dg__weight_change *change)
{
    const float *mask;
    float low = INFINITY, high = -INFINITY, *weights = change->weights;
    DG__TRY(dg__mesh_weights(call->eval->heap, dg__modifier_input(call), influence->mask_vertex_group, &mask));
    for (uint32_t i = 0; i < change->count; i++) {
        if (!change->is_affected[i])
            continue;
        float share = influence->mask_constant;
        if (mask != NULL)
            share *= influence->invert_mask_vertex_group ? 1 - mask[i] : mask[i];
        weights[i] = change->goals[i] * share + weights[i] * (1 - share);
        low = fminf(low, weights[i]);
        high = fmaxf(high, weights[i]);
    }
    bool stretches = influence->normalize && high - low > FLT_EPSILON;
    /* fmaxf also turns the NaN of an overflow into 0. */
    for (uint32_t i = 0; i < change->count; i++)
        weights[i] = fminf(fmaxf(stretches ? (weights[i] - low) / (high - low) : weights[i], 0), 1);
    return DG_OK;
}

dg_status dg__weight_change_end(dg_call *call, const dg__weight_change *change)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    float *weights = change->weights;
    for (uint32_t i = 0; i < change->count; i++)
        weights[i] = !change->is_affected[i] ? change->stored[i] : weights[i] != 0 ? weights[i] : -0.0F;
    if ((run->made = dg__mesh_new(&run->context, run->input.mesh)) == NULL)
        return DG_ENOMEM;
    return dg__attributes_put(&run->context, &run->made->attributes,
                              dg__group_of_weights(&run->context, change->group->kind.name, change->count, weights));
}
