/* Makes the nodes of an armature object an island, so that one thread poses it while it is in that thread's cache. */
#include "graph/islands.h"
#include "types/armature/rig.h"

/* NULL for a node that serves an object, several items or the application. */
static const dg__evaluated *served_by(const dg__eval *eval, uint32_t node)
{
    const dg__kernel *kernel = dg__eval_kernel_of(eval, node);
    if (kernel == NULL || kernel->slots_are_objects || kernel->item_of_slot != NULL)
        return NULL;
    return dg__evaluated_at(eval, eval->graph->nodes[node].slot);
}

/* The nodes of its pose bones, and of their constraints, curves and drivers. */
static bool belongs(void *user, uint32_t seed, uint32_t node)
{
    const dg__eval *eval = user;
    const dg__evaluated *item = served_by(eval, node);
    while (item != NULL && dg__evaluated_class(item) != &dg__pose_bone_class)
        item = dg__evaluated_owner(eval, item);
    return item != NULL && dg__evaluated_owner(eval, item)->entry.object == eval->graph->nodes[seed].slot;
}

dg_status dg__rig_make_island(dg__eval *eval, const dg__rig *rig)
{
    return dg__island_create(eval->graph, rig->node, belongs, eval);
}
