#include "eval/surface.h"

#include "eval/object.h"

static dg_status update(dg_call *call, bool *changed)
{
    uint32_t elements = (uint32_t)(dg__eval_kernel_of(call->eval, call->node) - dg__surface_kernels);
    dg__object_extras *state = dg__extras_of(call->evaluated);
    dg__context context = dg__call_context(call);
    const dg__geometry *geometry = dg__final_geometry(call->evaluated).value;
    return dg__bvh_update(&context, geometry->mesh, elements, &state->surfaces[elements].tree, changed);
}

#define KERNEL(text)                                                                                                   \
    {                                                                                                                  \
        .name = (text), .tally = DG__TALLY_GEOMETRY, .slots_are_objects = true, .cost_ns = 20000, .run = update        \
    }

const dg__kernel dg__surface_kernels[DG__BVH_KINDS] = {KERNEL("vertex tree"), KERNEL("edge tree"), KERNEL("face tree")};

static dg_status ensure_node(dg_reads *reads, dg__evaluated *object, uint32_t elements)
{
    dg__eval *eval = reads->eval;
    uint32_t geometry = dg__final_geometry_node(reads, object);
    DG__TRY(reads->status);
    uint32_t *node = &dg__extras_of(object)->surfaces[elements].node;
    DG__TRY(dg__eval_ensure_node(eval, &dg__surface_kernels[elements], object->entry.object, node));
    return dg__node_set_input(eval->graph, *node, geometry);
}

void dg_reads_bvh(dg_reads *reads, dg_item object, uint32_t elements)
{
    dg__evaluated *evaluated = reads != NULL ? dg__evaluated_of_live_object(reads->eval, object) : NULL;
    if (evaluated == NULL || elements >= DG__BVH_KINDS)
        return;
    dg__reads_check(reads, ensure_node(reads, evaluated, elements));
    dg__reads_node(reads, dg__extras_of(evaluated)->surfaces[elements].node);
}

const dg_bvh *dg_call_bvh(dg_call *call, dg_item object, uint32_t elements)
{
    const dg__evaluated *evaluated =
        call != NULL && elements < DG__BVH_KINDS ? dg__evaluated_of_live_object(call->eval, object) : NULL;
    const dg__surface *surface = evaluated == NULL ? NULL : &dg__extras_of(evaluated)->surfaces[elements];
    return surface != NULL && dg__call_can_read(call, surface->node) ? surface->tree : NULL;
}
