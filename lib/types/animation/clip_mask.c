#include "types/animation/clip_mask.h"

static const dg__evaluated *find(dg__mask *mask, const char *name)
{
    dg__eval *eval = mask->reads->eval;
    const dg__evaluated *found =
        dg__find_joint(eval, mask->reads, dg__evaluated_owner(eval, mask->reads->evaluated), name);
    if (found == NULL && mask->unknown == NULL)
        mask->unknown = name != NULL ? name : "";
    return found;
}

dg__mask dg__mask_open(dg_reads *reads)
{
    const char *name = ((const dg__player_settings *)reads->evaluated->settings)->mask;
    dg__mask mask = {.reads = reads, .is_limited = name != NULL};
    mask.top = mask.is_limited ? find(&mask, name) : NULL;
    DG__EACH_EVALUATED (entry, reads->eval, reads->evaluated, &dg__mask_weights_list) {
        dg__reads_check(reads, DG__BUFFER_RESERVE(reads->eval->heap, mask.weights, mask.weight_count + 1));
        if (reads->status != DG_OK || mask.weights == NULL)
            break;
        mask.weights[mask.weight_count].item = find(&mask, entry->entry.name);
        mask.weights[mask.weight_count++].weight = *(const float *)entry->settings;
    }
    return mask;
}

/* Goes up until it meets the mask's top, the character, or a joint that was met before. Others use the marks too, so
 * each is checked.
 */
static bool lies_below_top(dg__mask *mask, dg__joint joint)
{
    dg__eval *eval = mask->reads->eval;
    uint32_t first = mask->visit_count, character = dg__evaluated_owner(eval, mask->reads->evaluated)->entry.object;
    bool is_inside = false;
    eval->graph->pulls_current = false;
    for (; joint.object != 0; joint = dg__joint_parent(eval, joint)) {
        uint32_t node = joint.bone != NULL ? joint.bone->node : eval->object_nodes[joint.object];
        uint32_t visit = eval->graph->marks[node];
        bool is_known = visit < mask->visit_count && mask->visits[visit].node == node;
        if (is_known || dg__joint_copy(eval, joint) == mask->top) {
            is_inside = !is_known || mask->visits[visit].is_inside;
            break;
        }
        if (joint.bone == NULL && joint.object == character)
            break;
        dg__watch_joint(mask->reads, joint);
        dg__reads_check(mask->reads, DG__BUFFER_RESERVE(eval->heap, mask->visits, mask->visit_count + 1));
        if (mask->reads->status != DG_OK || mask->visits == NULL)
            break;
        eval->graph->marks[node] = mask->visit_count;
        mask->visits[mask->visit_count++].node = node;
    }
    for (uint32_t i = first; mask->visits != NULL && i < mask->visit_count; i++)
        mask->visits[i].is_inside = is_inside;
    return is_inside;
}

float dg__mask_weight(dg__mask *mask, const dg__evaluated *target)
{
    if (!mask->is_limited && mask->weight_count == 0)
        return 1;
    dg__eval *eval = mask->reads->eval;
    dg__joint joint = dg__joint_of(eval, target);
    /* What a name could stand for: the joint, or else a data-block such as a material. */
    const dg__evaluated *named = joint.object != 0 ? dg__joint_copy(eval, joint) : target;
    while (joint.object == 0 && named->entry.owner > DG__ROOT)
        named = dg__evaluated_owner(eval, named);
    if (mask->is_limited && named != mask->top && (mask->top == NULL || !lies_below_top(mask, joint)))
        return 0;
    for (uint32_t i = 0; i < mask->weight_count; i++)
        if (mask->weights[i].item == named)
            return mask->weights[i].weight;
    return 1;
}

void dg__mask_close(dg__mask *mask)
{
    dg__buffer_release(mask->weights);
    dg__buffer_release(mask->visits);
}
