#include "eval/surface.h"

#include "eval/object.h"

static dg_status update(dg_call *call, uint32_t elements, bool *changed)
{
    dg__object_extras *state = dg__extras_of(call->evaluated);
    dg__context context = dg__call_context(call);
    return dg__bvh_update(&context, state->geometry.mesh, elements, &state->surfaces[elements].tree, changed);
}

static dg_status update_vertices(dg_call *call, bool *changed)
{
    return update(call, DG_BVH_VERTICES, changed);
}

static dg_status update_edges(dg_call *call, bool *changed)
{
    return update(call, DG_BVH_EDGES, changed);
}

static dg_status update_faces(dg_call *call, bool *changed)
{
    return update(call, DG_BVH_FACES, changed);
}

#define KERNEL(text, function)                                                                                         \
    {                                                                                                                  \
        .name = (text), .tally = DG__TALLY_GEOMETRY, .slots_are_objects = true, .cost_ns = 20000, .run = (function)    \
    }

static const dg__kernel kernels[DG__BVH_KINDS] = {KERNEL("vertex tree", update_vertices),
                                                  KERNEL("edge tree", update_edges), KERNEL("face tree", update_faces)};

dg_status dg__surfaces_add_kernels(dg__eval *eval)
{
    for (uint32_t elements = 0; elements < DG__BVH_KINDS; elements++)
        DG__TRY(dg__eval_add_kernel(eval, &kernels[elements]));
    return DG_OK;
}

static dg_status ensure_node(dg__eval *eval, dg__evaluated *object, uint32_t elements)
{
    uint32_t geometry;
    DG__TRY(dg__object_geometry_node(eval, object, &geometry));
    uint32_t *node = &dg__extras_of(object)->surfaces[elements].node;
    DG__TRY(dg__eval_ensure_node(eval, &kernels[elements], object->entry.object, node));
    return dg__node_set_input(eval->graph, *node, geometry);
}

void dg_reads_bvh(dg_reads *reads, dg_item object, uint32_t elements)
{
    dg__evaluated *evaluated = reads != NULL ? dg__evaluated_of_live_object(reads->eval, object) : NULL;
    if (evaluated == NULL || elements >= DG__BVH_KINDS)
        return;
    dg__reads_check(reads, ensure_node(reads->eval, evaluated, elements));
    dg__reads_node(reads, dg__extras_of(evaluated)->surfaces[elements].node);
}

const dg_bvh *dg_call_bvh(dg_call *call, dg_item object, uint32_t elements)
{
    const dg__evaluated *evaluated =
        call != NULL && elements < DG__BVH_KINDS ? dg__evaluated_of_live_object(call->eval, object) : NULL;
    const dg__surface *surface = evaluated == NULL ? NULL : &dg__extras_of(evaluated)->surfaces[elements];
    return surface != NULL && dg__call_can_read(call, surface->node) ? surface->tree : NULL;
}

void dg__object_release_surfaces(dg__eval *eval, dg__evaluated *object)
{
    dg__surface *surfaces = dg__extras_of(object)->surfaces;
    for (uint32_t elements = 0; elements < DG__BVH_KINDS; elements++) {
        dg__eval_drop_node(eval, &surfaces[elements].node);
        dg__buffer_assign(&surfaces[elements].tree, NULL);
    }
}
