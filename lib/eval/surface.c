#include "eval/surface.h"

#include "eval/object.h"

static dg_status update(dg_call *call, uint32_t kind, bool *changed)
{
    dg__object_extras *state = dg__extras_of(call->evaluated);
    dg__context context = dg__call_context(call);
    return dg__bvh_update(&context, state->geometry.mesh, kind, &state->surfaces[kind].tree, changed);
}

static dg_status update_vertices(dg_call *call, bool *changed)
{
    return update(call, DG__BVH_VERTICES, changed);
}

static dg_status update_edges(dg_call *call, bool *changed)
{
    return update(call, DG__BVH_EDGES, changed);
}

static dg_status update_faces(dg_call *call, bool *changed)
{
    return update(call, DG__BVH_FACES, changed);
}

#define KERNEL(text, function)                                                                                         \
    {                                                                                                                  \
        .name = (text), .tally = DG__TALLY_GEOMETRY, .slots_are_objects = true, .cost_ns = 20000, .run = (function)    \
    }

static const dg__kernel kernels[DG__BVH_KINDS] = {KERNEL("vertex tree", update_vertices),
                                                  KERNEL("edge tree", update_edges), KERNEL("face tree", update_faces)};

dg_status dg__surfaces_add_kernels(dg__eval *eval)
{
    for (uint32_t kind = 0; kind < DG__BVH_KINDS; kind++)
        DG__TRY(dg__eval_add_kernel(eval, &kernels[kind]));
    return DG_OK;
}

static dg_status ensure_node(dg__eval *eval, dg__evaluated *object, uint32_t kind)
{
    uint32_t geometry;
    DG__TRY(dg__object_geometry_node(eval, object, &geometry));
    uint32_t *node = &dg__extras_of(object)->surfaces[kind].node;
    DG__TRY(dg__eval_ensure_node(eval, &kernels[kind], object->entry.object, node));
    return dg__node_set_input(eval->graph, *node, geometry);
}

void dg__reads_surface(dg_reads *reads, dg_item object, uint32_t kind)
{
    dg__evaluated *evaluated = dg__evaluated_of_live_object(reads->eval, object);
    if (evaluated == NULL)
        return;
    dg__reads_check(reads, ensure_node(reads->eval, evaluated, kind));
    dg__reads_node(reads, dg__extras_of(evaluated)->surfaces[kind].node);
}

const dg__bvh *dg__call_surface(const dg_call *call, dg_item object, uint32_t kind)
{
    const dg__evaluated *evaluated = dg__evaluated_of_live_object(call->eval, object);
    const dg__surface *surface = evaluated == NULL ? NULL : &dg__extras_of(evaluated)->surfaces[kind];
    return surface != NULL && dg__call_can_read(call, surface->node) ? surface->tree : NULL;
}

void dg__object_release_surfaces(dg__eval *eval, dg__evaluated *object)
{
    dg__surface *surfaces = dg__extras_of(object)->surfaces;
    for (uint32_t kind = 0; kind < DG__BVH_KINDS; kind++) {
        dg__eval_drop_node(eval, &surfaces[kind].node);
        dg__buffer_assign(&surfaces[kind].tree, NULL);
    }
}
