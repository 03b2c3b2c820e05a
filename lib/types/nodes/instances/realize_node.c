/* Makes what instances show part of the mesh, the curves and the points. */
#include "geometry/instances.h"
#include "geometry/pieces.h"
#include "types/nodes/node.h"

typedef struct realize_cache {
    const dg__instance *flat;
    void *joined;
} realize_cache;

static void finish_cache(void *data)
{
    dg__buffer_release(((const realize_cache *)data)->flat);
    dg__buffer_release(((const realize_cache *)data)->joined);
}

DG__TREE_KERNEL(realize)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__shape *shape = inputs[0];
    const dg__instance *flat;
    void **holder = dg__modifier_cache(call);
    if (*holder == NULL &&
        (*holder = dg__buffer_new_record(context->heap, sizeof(realize_cache), finish_cache)) == NULL)
        return DG_ENOMEM;
    realize_cache *cache = *holder;
    DG__TRY(dg__instances_flatten(context, shape->instances, cache->flat, &flat));
    dg__buffer_release(cache->flat);
    cache->flat = flat;
    dg__shape_take(outputs[0], DG__COMPONENT_INSTANCES, NULL);
    dg__piece *pieces = dg__node_array(call, DG__BUFFER_COUNT(flat) + (size_t)1, sizeof *pieces);
    if (pieces == NULL)
        return DG_ENOMEM;
    for (uint32_t component = 0; component < DG__COMPONENTS; component++) {
        pieces[0] = (dg__piece){.mesh = shape->components[component]};
        uint32_t own = pieces[0].mesh != NULL, used = own;
        dg__mesh *made;
        for (uint32_t i = 0; i < DG__BUFFER_COUNT(flat); i++)
            if (flat[i].mesh != NULL && flat[i].mesh->topology->component == component)
                pieces[used++] = (dg__piece){flat[i].mesh, &flat[i].matrix, dg__instance_attributes(flat), i, false};
        if (used == own)
            continue;
        DG__TRY(dg__pieces_join(context, &cache->joined, pieces, used, &made));
        dg__shape_take(outputs[0], component, made);
    }
    return DG_OK;
}

const dg__node_spec dg__realize_node = {.info.name = "GeometryNodeRealizeInstances",
                                        .sockets =
                                            DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__OUT("Geometry", GEOMETRY)),
                                        .kernel = realize,
                                        .trees = DG__GEOMETRY_GROUP};
