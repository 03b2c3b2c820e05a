/* From the index of one element of a mesh to those of the elements that it touches. An index out of range gives 0. */
#include "geometry/slots.h"
#include "geometry/sort_keys.h"
#include "types/nodes/elements/elements.h"

enum { INDEX, WEIGHTS, SORT_INDEX };

/* The remainder that is never negative. */
static uint32_t wrapped(int64_t place, uint32_t count)
{
    return (uint32_t)((place % count + count) % count);
}

/* Gives a copy of the lists' entries, with each list in a stable order of its entries' weights. */
static const uint32_t *sort_lists(dg__scratch *scratch, dg__origins lists, uint32_t count, const float *weights)
{
    uint64_t *keys = dg__scratch_take(scratch, lists.starts[count], sizeof *keys);
    uint32_t *sorted = dg__scratch_take(scratch, lists.starts[count], sizeof *sorted);
    if (keys == NULL || sorted == NULL)
        return NULL;
    for (uint32_t at = 0; at < lists.starts[count]; at++) {
        uint32_t entry = lists.sources != NULL ? lists.sources[at] : at;
        keys[at] = (uint64_t)dg__float_rank(weights[entry]) << 32 | entry;
    }
    for (uint32_t i = 0; i < count; i++)
        dg__sort_keys(keys + lists.starts[i], lists.starts[i + 1] - lists.starts[i]);
    for (uint32_t at = 0; at < lists.starts[count]; at++)
        sorted[at] = (uint32_t)keys[at];
    return sorted;
}

/* Lists the corners or the edges of each element of `owners`, in rising order. A corner's edge is the one after it. */
static dg_status find_lists(dg__scratch *scratch, dg__domain owners, uint32_t listed, dg__origins *lists)
{
    const dg__topology *topology = owners.mesh->topology;
    const dg__edges *edges = NULL;
    *lists = (dg__origins){.starts = topology->face_starts};
    if (owners.domain == DG_DOMAIN_FACE)
        return DG_OK;
    if (listed == DG_DOMAIN_EDGE)
        return dg__origins_of_domain(scratch, topology, listed, owners.domain, lists);
    if (owners.domain == DG_DOMAIN_EDGE)
        DG__TRY(dg__edges_of(scratch->heap, topology, &edges));
    return dg__origins_of_pairs(scratch, edges != NULL ? edges->of_corners : topology->corners, NULL,
                                topology->corner_count, owners.count, lists);
}

static dg_status pick_from_lists(dg__field_request *request, const void *const *inputs, dg__scratch *scratch,
                                 dg__domain owners, dg__domain listed)
{
    enum { TOTAL = 1 };
    const uint32_t *indices;
    const int32_t *places;
    const float *weights;
    dg__origins lists;
    uint32_t *results;
    DG__TRY(find_lists(scratch, owners, listed.domain, &lists));
    if (request->output != TOTAL && DG__VALUE(WEIGHTS)->field != NULL) {
        DG__TRY(dg__field_values(request->call, listed, DG__VALUE(WEIGHTS), &weights));
        if ((lists.sources = sort_lists(scratch, lists, owners.count, weights)) == NULL)
            return DG_ENOMEM;
    }
    DG__TRY(dg__field_values(request->call, request->domain, DG__VALUE(INDEX), &indices));
    DG__TRY(dg__field_values(request->call, request->domain, DG__VALUE(SORT_INDEX), &places));
    DG__TRY(dg__field_result(request, request->domain.domain, &results));
    for (uint32_t i = 0; i < request->domain.count; i++) {
        uint32_t size = indices[i] < owners.count ? lists.starts[indices[i] + 1] - lists.starts[indices[i]] : 0;
        results[i] = size;
        if (request->output == TOTAL || size == 0)
            continue;
        uint32_t at = lists.starts[indices[i]] + wrapped(places[i], size);
        results[i] = lists.sources != NULL ? lists.sources[at] : at;
    }
    return DG_OK;
}

static dg_status read_lists(dg__field_request *request, const void *const *inputs, uint32_t listed_domain,
                            uint32_t owner_domain)
{
    dg__scratch scratch = {.heap = request->call->eval->heap};
    dg__domain owners, listed;
    DG__TRY(dg__domain_of(request->call, request->domain.mesh, owner_domain, &owners));
    DG__TRY(dg__domain_of(request->call, request->domain.mesh, listed_domain, &listed));
    return listed.count != 0 ? dg__scratch_end(&scratch, pick_from_lists(request, inputs, &scratch, owners, listed))
                             : DG_OK;
}

DG__FIELD_SOURCE(corners_of_face)
{
    return read_lists(request, inputs, DG_DOMAIN_CORNER, DG_DOMAIN_FACE);
}

DG__FIELD_SOURCE(corners_of_edge)
{
    return read_lists(request, inputs, DG_DOMAIN_CORNER, DG_DOMAIN_EDGE);
}

DG__FIELD_SOURCE(corners_of_vertex)
{
    return read_lists(request, inputs, DG_DOMAIN_CORNER, DG_DOMAIN_POINT);
}

DG__FIELD_SOURCE(edges_of_vertex)
{
    return read_lists(request, inputs, DG_DOMAIN_EDGE, DG_DOMAIN_POINT);
}

/* For the nodes whose first input is a corner. */
typedef struct corner_query {
    const dg__topology *topology;
    uint32_t count; /* of the results; 0 if there are no corners */
    const uint32_t *corners;
    uint32_t *faces; /* of all corners */
    uint32_t *results;
} corner_query;

static dg_status begin_query(dg__field_request *request, const void *const *inputs, corner_query *query)
{
    const dg__topology *topology = request->domain.mesh->topology;
    *query = (corner_query){.topology = topology};
    if (topology->corner_count == 0)
        return DG_OK;
    if ((query->faces = dg__node_array(request->call, topology->corner_count, sizeof(uint32_t))) == NULL)
        return DG_ENOMEM;
    for (uint32_t face = 0, corner = 0; face < topology->face_count; face++)
        while (corner < topology->face_starts[face + 1])
            query->faces[corner++] = face;
    DG__TRY(dg__field_values(request->call, request->domain, DG__VALUE(INDEX), &query->corners));
    DG__TRY(dg__field_result(request, request->domain.domain, &query->results));
    query->count = request->domain.count;
    return DG_OK;
}

static bool is_corner(const corner_query *query, uint32_t i)
{
    return query->corners[i] < query->topology->corner_count;
}

static uint32_t corner_in_same_face(const corner_query *query, uint32_t corner, int32_t offset)
{
    const uint32_t *starts = query->topology->face_starts + query->faces[corner];
    return starts[0] + wrapped((int64_t)(corner - starts[0]) + offset, starts[1] - starts[0]);
}

DG__FIELD_SOURCE(offset_corner)
{
    corner_query query;
    const int32_t *offsets;
    DG__TRY(dg__field_values(request->call, request->domain, DG__VALUE(1), &offsets));
    DG__TRY(begin_query(request, inputs, &query));
    for (uint32_t i = 0; i < query.count; i++)
        if (is_corner(&query, i))
            query.results[i] = corner_in_same_face(&query, query.corners[i], offsets[i]);
    return DG_OK;
}

DG__FIELD_SOURCE(face_of_corner)
{
    corner_query query;
    DG__TRY(begin_query(request, inputs, &query));
    for (uint32_t i = 0; i < query.count; i++)
        if (is_corner(&query, i)) {
            uint32_t face = query.faces[query.corners[i]];
            query.results[i] = request->output == 0 ? face : query.corners[i] - query.topology->face_starts[face];
        }
    return DG_OK;
}

DG__FIELD_SOURCE(vertex_of_corner)
{
    corner_query query;
    DG__TRY(begin_query(request, inputs, &query));
    for (uint32_t i = 0; i < query.count; i++)
        if (is_corner(&query, i))
            query.results[i] = query.topology->corners[query.corners[i]];
    return DG_OK;
}

/* Two corners in a row at one vertex have no edge between them, which gives -1. */
DG__FIELD_SOURCE(edges_of_corner)
{
    corner_query query;
    const dg__edges *edges;
    DG__TRY(begin_query(request, inputs, &query));
    if (query.count == 0)
        return DG_OK;
    DG__TRY(dg__edges_of(request->call->eval->heap, query.topology, &edges));
    for (uint32_t i = 0; i < query.count; i++)
        if (is_corner(&query, i))
            query.results[i] =
                edges->of_corners[corner_in_same_face(&query, query.corners[i], request->output == 0 ? 0 : -1)];
    return DG_OK;
}

#define TOPOLOGY_NODE(type, read, index, ...)                                                                          \
    {                                                                                                                  \
        .info.name = (type), .sockets = DG__SOCKETS(DG__IN(index, INT, .flags = DG__SOCKET_INDEX), __VA_ARGS__),       \
        .source = (read), .trees = DG__GEOMETRY_GROUP, .ignores = DG__READS_POSITIONS | DG__READS_THE_REST             \
    }
#define LIST_SOCKETS(picked)                                                                                           \
    DG__FIELD_IN("Weights", FLOAT, 0), DG__FIELD_IN("Sort Index", INT, 0), DG__OUT(picked, INT), DG__OUT("Total", INT)

const dg__node_spec dg__topology_nodes[] = {
    TOPOLOGY_NODE("GeometryNodeCornersOfFace", corners_of_face, "Face Index", LIST_SOCKETS("Corner Index")),
    TOPOLOGY_NODE("GeometryNodeCornersOfEdge", corners_of_edge, "Edge Index", LIST_SOCKETS("Corner Index")),
    TOPOLOGY_NODE("GeometryNodeCornersOfVertex", corners_of_vertex, "Vertex Index", LIST_SOCKETS("Corner Index")),
    TOPOLOGY_NODE("GeometryNodeEdgesOfVertex", edges_of_vertex, "Vertex Index", LIST_SOCKETS("Edge Index")),
    TOPOLOGY_NODE("GeometryNodeOffsetCornerInFace", offset_corner, "Corner Index", DG__FIELD_IN("Offset", INT, 0),
                  DG__OUT("Corner Index", INT)),
    TOPOLOGY_NODE("GeometryNodeFaceOfCorner", face_of_corner, "Corner Index", DG__OUT("Face Index", INT),
                  DG__OUT("Index in Face", INT)),
    TOPOLOGY_NODE("GeometryNodeVertexOfCorner", vertex_of_corner, "Corner Index", DG__OUT("Vertex Index", INT)),
    TOPOLOGY_NODE("GeometryNodeEdgesOfCorner", edges_of_corner, "Corner Index", DG__OUT("Next Edge Index", INT),
                  DG__OUT("Previous Edge Index", INT)),
    {.info.name = NULL},
};
