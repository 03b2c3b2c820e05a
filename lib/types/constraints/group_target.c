/* A vertex group as a constraint's target: the weighted mean of its vertices, with Z along that of their normals. */
#include "geometry/attributes.h"
#include "geometry/normals.h"
#include "types/constraints/constraint.h"

/* Below this sine, the normal counts as lying along the object's Y. */
static const float least_sine = 1e-3F;

/* X is at right angles to the object's Y. A normal of no length gives axes of none, as in Blender. */
static dg_matrix frame_at(const dg_matrix *world, dg_vec3 position, dg_vec3 normal)
{
    /* A normal goes through the transpose of the inverse. */
    dg_matrix inverse = dg__matrix_inverse(world);
    dg_vec3 z =
        dg__direction_of((dg_vec3){dg__dot(dg__column(&inverse, 0), normal), dg__dot(dg__column(&inverse, 1), normal),
                                   dg__dot(dg__column(&inverse, 2), normal)});
    dg_vec3 x = dg__cross(z, dg__normalize(dg__column(world, 1)));
    x = dg__normalize(dg__length(x) < least_sine ? dg__cross(z, dg__column(world, 0)) : x);
    return dg__matrix_of_columns(x, dg__cross(z, x), z, dg__transform_point(world, position));
}

bool dg__move_to_group(dg_call *call, dg_item object, const char *group, dg_matrix *world)
{
    const dg__geometry *geometry = dg__call_geometry(call, object);
    const dg__mesh *mesh = geometry != NULL ? geometry->mesh : NULL;
    const float *weights = NULL;
    dg_status status = mesh != NULL ? dg__mesh_weights(call->eval->heap, mesh, group, &weights) : DG_OK;
    dg__scratch scratch = {.heap = call->eval->heap};
    const dg_vec3 *normals = weights != NULL ? dg__vertex_normals_of_group(&scratch, mesh, weights) : NULL;
    dg_vec3 position = {0}, normal = {0};
    float total = 0;
    for (uint32_t i = 0; normals != NULL && i < mesh->topology->vertex_count; i++)
        if (weights[i] > 0) {
            total += weights[i];
            position = dg__mix(position, mesh->positions[i], weights[i] / total);
            normal = dg__mix(normal, normals[i], weights[i] / total);
        }
    if (normals != NULL)
        *world = frame_at(world, position, normal);
    if ((status = dg__scratch_end(&scratch, status)) != DG_OK)
        call->status = status;
    return weights != NULL || status != DG_OK;
}
