/* Moves, turns and scales geometry and its instances. */
#include "types/nodes/shape.h"

typedef struct transforming {
    dg_matrix matrix;
    const dg_vec3 *from;
    dg_vec3 *to;
} transforming;

static void transform_range(void *user, uint32_t begin, uint32_t end)
{
    const transforming job = *(const transforming *)user;
    for (uint32_t i = begin; i < end; i++)
        job.to[i] = dg__transform_point(&job.matrix, job.from[i]);
}

dg_status dg__node_transform(dg_call *call, dg__shape source, const dg_matrix *matrix)
{
    enum { GRAIN = 16384 };
    dg__placer placer;
    dg__node_pass(call, source);
    if (dg__same_bits(matrix, &dg__identity, sizeof *matrix))
        return DG_OK;
    for (uint32_t i = 0; i < DG__COMPONENTS; i++) {
        const dg__mesh *component = *dg__component_in(&source.geometry, i);
        if (!dg__has_vertices(component))
            continue;
        transforming job = {*matrix, component->positions, NULL};
        DG__TRY(dg__node_deform(call, component, &job.to));
        dg_call_parallel(call, component->topology->vertex_count, GRAIN, transform_range, &job);
    }
    DG__TRY(dg__placer_begin(call, dg__instance_count(&source), dg__root_count(&source), &placer));
    dg__place_roots(&placer, matrix, &source);
    return dg__placer_end(&placer);
}

DG__TREE_KERNEL(transform)
{
    dg_matrix matrix = dg__placement(DG__INPUT(dg_vec3, 1), DG__INPUT(dg_vec3, 2), DG__INPUT(dg_vec3, 3));
    return dg__node_transform(call, DG__INPUT(dg__shape, 0), &matrix);
}

const dg__node_spec dg__transform_node = {
    .info.name = "GeometryNodeTransform",
    .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__IN("Translation", VECTOR), DG__IN("Rotation", VECTOR),
                           DG__IN("Scale", VECTOR, .value = {1, 1, 1}), DG__OUT("Geometry", GEOMETRY)),
    .kernel = transform,
    .trees = DG__GEOMETRY_GROUP};
