/* The normal of each vertex or face. */
#include "geometry/directions.h"
#include "types/nodes/node.h"

DG__FIELD_SOURCE(read_normals)
{
    const dg__mesh *mesh = request->domain.mesh;
    bool is_of_faces = request->domain.domain == DG_DOMAIN_FACE;
    dg__scratch scratch = {.heap = request->call->eval->heap};
    if (mesh->topology->component != DG_COMPONENT_MESH)
        return DG_OK;
    const dg__context *context = dg__modifier_context(request->call);
    const dg_vec3 *normals = dg__shading_normals(context, &scratch, mesh, is_of_faces);
    if (normals != NULL)
        request->result =
            dg__attribute_make(context, NULL, is_of_faces ? DG_DOMAIN_FACE : DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT_VECTOR,
                               is_of_faces ? mesh->topology->face_count : mesh->topology->vertex_count, normals);
    return dg__scratch_end(&scratch, dg__node_hold(request->call, request->result));
}

const dg__node_spec dg__normal_node = {.info.name = "GeometryNodeInputNormal",
                                       .sockets = DG__SOCKETS(DG__OUT("Normal", VECTOR)),
                                       .source = read_normals,
                                       .trees = DG__GEOMETRY_GROUP};
