#include "types/modifiers/armature_binding.h"

#include "geometry/scratch.h"

static void finish_binding(void *data)
{
    const dg__armature_binding *held = data;
    const void *buffers[] = {held->inputs.groups, held->inputs.skeleton, held->inputs.positions, held->weights,
                             held->bones,         held->influences,      held->by_segment,       held->rows,
                             held->positions};
    for (uint32_t i = 0; i < DG__LENGTH(buffers); i++)
        dg__buffer_release(buffers[i]);
}

/* Counts a pair, and lists it if the binding has its arrays. False if there are no joints left for it. */
static bool add_pair(dg__armature_binding *made, uint32_t *count, uint32_t bone, const dg__attribute *group)
{
    const dg__rest_bone *rest = &made->inputs.skeleton[bone];
    if (!rest->use_deform)
        return true;
    if (made->joint_count + dg__joints_of_bone(rest) > DG__MAX_JOINTS)
        return false;
    made->joint_count += dg__joints_of_bone(rest);
    made->has_envelopes |= group == NULL || rest->envelope.multiplies;
    if (made->bones != NULL) {
        made->weights[*count] = group;
        made->bones[*count] = bone;
    }
    ++*count;
    return true;
}

/* Gives the number of pairs. */
static uint32_t pair_up(dg__armature_binding *made)
{
    const dg__binding_inputs *inputs = &made->inputs;
    uint32_t count = 0, bone_count = DG__BUFFER_COUNT(inputs->skeleton);
    made->joint_count = 0;
    for (uint32_t i = 0; inputs->use_vertex_groups && i < dg__attribute_count(inputs->groups); i++) {
        const dg__attribute *group = inputs->groups->items[i];
        uint32_t bone = dg__is_group(group) && group->kind.name != NULL ? 0 : bone_count;
        while (bone < bone_count && dg__compare_names(inputs->skeleton[bone].name, group->kind.name) != 0)
            bone++;
        if (bone < bone_count && !add_pair(made, &count, bone, group))
            return count;
    }
    for (uint32_t bone = 0; inputs->use_bone_envelopes && bone < bone_count; bone++)
        if (!add_pair(made, &count, bone, NULL))
            break;
    return count;
}

/* Arrays with an element for each vertex. */
typedef struct weighing {
    uint32_t count;
    dg_vec3 *points;  /* in the armature's space */
    bool *is_grouped; /* a bone's vertex group holds it, so no envelope does */
    float *weights;
} weighing;

/* Fills `work->weights`. The pairs of vertex groups come first. */
static void weigh_pair(const dg__rest_bone *bone, const dg__attribute *group, const weighing *work)
{
    if (group == NULL) {
        for (uint32_t i = 0; i < work->count; i++)
            work->weights[i] =
                work->is_grouped[i] ? 0 : bone->envelope.weight * dg__envelope_falloff(bone, work->points[i]);
        return;
    }
    dg__attribute_floats(group, work->weights);
    for (uint32_t i = 0; i < work->count; i++) {
        work->is_grouped[i] |= dg__is_member(work->weights[i]);
        if (work->weights[i] > 0 && bone->envelope.multiplies)
            work->weights[i] *= dg__envelope_falloff(bone, work->points[i]);
    }
}

/* Makes a vertex group of each pair's weights. NULL for want of memory. */
static const dg__influences *weigh_with_envelopes(const dg__context *context, const dg__armature_binding *made,
                                                  uint32_t vertex_count)
{
    const dg__binding_inputs *inputs = &made->inputs;
    uint32_t count = DG__BUFFER_COUNT(made->bones);
    dg__scratch scratch = {.heap = context->heap};
    weighing work = {vertex_count, dg__scratch_take(&scratch, vertex_count, sizeof(dg_vec3)),
                     dg__scratch_filled(&scratch, vertex_count, sizeof(bool), 0),
                     dg__scratch_take(&scratch, vertex_count, sizeof(float))};
    const dg__attribute **groups = dg__scratch_take(&scratch, count, sizeof(void *));
    for (uint32_t i = 0; !scratch.failed && i < vertex_count; i++)
        work.points[i] = dg__transform_point(&inputs->to_armature, inputs->positions[i]);
    uint32_t done = 0;
    for (; !scratch.failed && done < count; done++) {
        weigh_pair(&inputs->skeleton[made->bones[done]], made->weights[done], &work);
        groups[done] = dg__group_of_weights(context, NULL, vertex_count, work.weights);
        scratch.failed = groups[done] == NULL;
    }
    const dg__influences *influences =
        scratch.failed ? NULL : dg__influences_of_groups(context, vertex_count, count, groups, inputs->mask);
    while (done > 0)
        dg__buffer_release(groups[--done]);
    (void)dg__scratch_end(&scratch, DG_OK);
    return influences;
}

static bool has_mask(const dg__armature_binding *held, dg__influence_mask mask)
{
    return held->inputs.mask.weights == mask.weights && held->inputs.mask.is_inverted == mask.is_inverted;
}

static dg_status fill_binding(const dg__context *context, dg__armature_binding *made, const dg__armature_binding *old,
                              uint32_t vertex_count)
{
    uint32_t count = pair_up(made);
    if (count == 0)
        return DG_OK;
    DG__TRY(dg__buffer_replace(context->heap, &made->weights, NULL, count * sizeof(void *)));
    DG__TRY(dg__buffer_replace(context->heap, &made->bones, NULL, count * sizeof *made->bones));
    (void)pair_up(made);
    if (made->has_envelopes)
        made->influences = weigh_with_envelopes(context, made, vertex_count);
    else if (old != NULL && !old->has_envelopes && has_mask(old, made->inputs.mask) &&
             dg__buffer_equal(old->weights, made->weights))
        made->influences = dg__buffer_retain(old->influences);
    else
        made->influences = dg__influences_of_groups(context, vertex_count, count, made->weights, made->inputs.mask);
    return made->influences != NULL ? DG_OK : DG_ENOMEM;
}

static bool still_holds(const dg__armature_binding *held, const dg__binding_inputs *now)
{
    const dg__binding_inputs *then = &held->inputs;
    if (held->has_envelopes &&
        (then->positions != now->positions || !dg__same_bits(&then->to_armature, &now->to_armature, sizeof(dg_matrix))))
        return false;
    return then->groups == now->groups && then->skeleton == now->skeleton && has_mask(held, now->mask) &&
           then->use_vertex_groups == now->use_vertex_groups && then->use_bone_envelopes == now->use_bone_envelopes;
}

dg_status dg__armature_bind(const dg_call *call, const dg__binding_inputs *inputs, uint32_t vertex_count, void **cache)
{
    if (*cache != NULL && still_holds(*cache, inputs))
        return DG_OK;
    dg__context context = dg__call_context(call);
    dg__armature_binding *made = dg__buffer_new_record(context.heap, sizeof *made, finish_binding);
    if (made == NULL)
        return DG_ENOMEM;
    made->inputs = *inputs;
    dg__buffer_retain(inputs->groups);
    dg__buffer_retain(inputs->skeleton);
    dg_status status = fill_binding(&context, made, *cache, vertex_count);
    made->inputs.positions = made->has_envelopes ? dg__buffer_retain(inputs->positions) : NULL;
    if (status == DG_OK)
        dg__buffer_assign(cache, made);
    dg__buffer_release(made);
    return status;
}
