/* The normal of each element: as it is shaded, or the true one, which ignores custom normals and smoothing. */
#include "geometry/directions.h"
#include "types/nodes/curve/curve.h"
#include "types/nodes/elements/elements.h"

enum { TRUE_NORMAL = 1 };

typedef struct normal_settings {
    bool legacy_corner_normals; /* a corner has its face's normal */
} normal_settings;

static const dg_property_info properties[] = {DG__PROPERTY(normal_settings, legacy_corner_normals, DG_BOOL), {0}};

/* Makes the result the normals of the faces or of the vertices. */
static dg_status find_normals(dg__field_request *request, uint32_t domain)
{
    const dg__context *context = dg__modifier_context(request->call);
    const dg__mesh *mesh = request->domain.mesh;
    bool is_of_faces = domain == DG_DOMAIN_FACE;
    dg__scratch scratch = {.heap = context->heap};
    const dg_vec3 *normals = request->output != TRUE_NORMAL ? dg__shading_normals(context, &scratch, mesh, is_of_faces)
                             : is_of_faces                  ? dg__face_normals(context, &scratch, mesh)
                                                            : dg__vertex_normals(context, &scratch, mesh, NULL);
    if (normals != NULL)
        request->result =
            dg__attribute_make(context, NULL, domain, DG_ATTRIBUTE_FLOAT_VECTOR,
                               is_of_faces ? mesh->topology->face_count : mesh->topology->vertex_count, normals);
    return dg__scratch_end(&scratch, dg__node_hold(request->call, request->result));
}

static dg_status find_edge_normals(dg__field_request *request)
{
    const dg__edges *edges;
    dg_vec3 *normals;
    DG__TRY(dg__edges_of(request->call->eval->heap, request->domain.mesh->topology, &edges));
    DG__TRY(find_normals(request, DG_DOMAIN_POINT));
    const dg_vec3 *at_ends = request->result->values;
    DG__TRY(dg__field_result(request, DG_DOMAIN_EDGE, &normals));
    for (size_t i = 0; i < edges->count; i++)
        normals[i] = dg__normalize(dg__add(at_ends[edges->ends[2 * i]], at_ends[edges->ends[2 * i + 1]]));
    return DG_OK;
}

DG__FIELD_SOURCE(read_normals)
{
    uint32_t domain = request->domain.domain;
    dg_vec3 *normals;
    if (request->domain.mesh->topology->component == DG_COMPONENT_CURVES)
        return dg__read_curve_normals(request);
    if (dg__requested_mesh(request) == NULL)
        return DG_OK;
    if (domain == DG_DOMAIN_EDGE)
        return find_edge_normals(request);
    if (domain != DG_DOMAIN_CORNER)
        return find_normals(request, domain);
    if (request->output == TRUE_NORMAL || ((const normal_settings *)request->settings)->legacy_corner_normals)
        return find_normals(request, DG_DOMAIN_FACE);
    DG__TRY(dg__field_result(request, DG_DOMAIN_CORNER, &normals));
    return dg__corner_normals(dg__modifier_context(request->call), request->domain.mesh, normals);
}

const dg__node_spec dg__normal_node = {
    .info = {.name = "GeometryNodeInputNormal", DG__NODE_SETTINGS(normal_settings, properties, 0)},
    .sockets = DG__SOCKETS(DG__OUT("Normal", VECTOR), DG__OUT("True Normal", VECTOR)),
    .source = read_normals,
    .trees = DG__GEOMETRY_GROUP};
