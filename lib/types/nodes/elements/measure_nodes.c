/* Fields that measure and count a mesh's elements. Each has a domain of its own, and is 0 on other components. */
#include "geometry/disjoint_sets.h"
#include "geometry/normals.h"
#include "geometry/slots.h"
#include "geometry/triangles.h"
#include "types/nodes/elements/elements.h"

/* What the sources below start from. Their results are zeros yet. */
typedef struct measuring {
    dg__field_request *request;
    const void *const *inputs;
    dg__scratch scratch;
    const dg__mesh *mesh;
    const dg__topology *topology;
    const dg__edges *edges;
} measuring;

static dg_status measure(dg__field_request *request, const void *const *inputs, uint32_t domain, bool needs_edges,
                         dg_status (*fill)(measuring *job, void *results))
{
    measuring job = {
        request, inputs, {.heap = request->call->eval->heap}, request->domain.mesh, dg__requested_mesh(request), NULL};
    void *results;
    if (job.topology == NULL)
        return DG_OK;
    if (needs_edges)
        DG__TRY(dg__edges_of(job.scratch.heap, job.topology, &job.edges));
    DG__TRY(dg__field_result(request, domain, &results));
    return dg__scratch_end(&job.scratch, fill(&job, results));
}

/* Starts the definition of a source's work. */
#define MEASURE(name, domain, needs_edges)                                                                             \
    static dg_status name##_fill(measuring *job, void *results);                                                       \
    DG__FIELD_SOURCE(name)                                                                                             \
    {                                                                                                                  \
        return measure(request, inputs, DG_DOMAIN_##domain, needs_edges, name##_fill);                                 \
    }                                                                                                                  \
    static dg_status name##_fill(measuring *job, void *results)

/* Lists the faces of each edge, once for each time that a face runs along it. */
static dg_status faces_of_edges(measuring *job, dg__origins *lists)
{
    const dg__topology *topology = job->topology;
    uint32_t *faces = dg__scratch_take(&job->scratch, topology->corner_count, sizeof *faces);
    if (faces == NULL)
        return DG_ENOMEM;
    for (uint32_t face = 0, corner = 0; face < topology->face_count; face++)
        while (corner < topology->face_starts[face + 1])
            faces[corner++] = face;
    return dg__origins_of_pairs(&job->scratch, job->edges->of_corners, faces, topology->corner_count, job->edges->count,
                                lists);
}

/* Gives for each edge the third vertex of the triangle that lies along it in its last face. */
static dg_status find_apexes(measuring *job, uint32_t **apexes)
{
    const dg__topology *topology = job->topology;
    uint32_t *triangles;
    DG__TRY(dg__triangulate(dg__modifier_context(job->request->call), job->mesh, &triangles));
    DG__TRY(dg__node_hold(job->request->call, triangles));
    if ((*apexes = dg__scratch_filled(&job->scratch, job->edges->count, sizeof **apexes, 0)) == NULL)
        return DG_ENOMEM;
    for (uint32_t face = 0; face < topology->face_count; face++)
        for (size_t at = 3 * (size_t)dg__first_triangle(topology, face);
             at < 3 * (size_t)dg__first_triangle(topology, face + 1); at++) {
            const uint32_t *triangle = triangles + at / 3 * 3, corner = triangles[at];
            uint32_t next = corner + 1 < topology->face_starts[face + 1] ? corner + 1 : topology->face_starts[face];
            if (triangle[(at + 1) % 3] == next && job->edges->of_corners[corner] != DG__NO_INDEX)
                (*apexes)[job->edges->of_corners[corner]] = topology->corners[triangle[(at + 2) % 3]];
        }
    return DG_OK;
}

/*
 * Between the normals of an edge's faces, if it has just two. The signed angle is negative at a concave edge, where the
 * second face rises to the front of the first.
 */
MEASURE(edge_angle, EDGE, true)
{
    const dg_vec3 *normals = dg__face_normals(dg__modifier_context(job->request->call), &job->scratch, job->mesh);
    const dg_vec3 *positions = job->mesh->positions;
    uint32_t *apexes = NULL;
    dg__origins lists;
    if (normals == NULL)
        return DG_ENOMEM;
    DG__TRY(faces_of_edges(job, &lists));
    if (job->request->output == 1 && job->topology->face_count != 0)
        DG__TRY(find_apexes(job, &apexes));
    for (size_t edge = 0; edge < job->edges->count; edge++) {
        const uint32_t *faces = lists.sources + lists.starts[edge], *ends = job->edges->ends + 2 * edge;
        if (lists.starts[edge + 1] - lists.starts[edge] != 2)
            continue;
        dg_vec3 a = normals[faces[0]], b = normals[faces[1]];
        dg_vec3 middle = dg__scale(dg__add(positions[ends[0]], positions[ends[1]]), 0.5F);
        bool is_concave = apexes != NULL && dg__dot(a, dg__subtract(positions[apexes[edge]], middle)) > 0;
        ((float *)results)[edge] = (is_concave ? -1.0F : 1.0F) * atan2f(dg__length(dg__cross(a, b)), dg__dot(a, b));
    }
    return DG_OK;
}

/* The outputs are the indices of both ends, which are 0 on other domains, and then their positions. */
MEASURE(edge_vertices, EDGE, true)
{
    if (job->request->output < 2 && job->request->domain.domain != DG_DOMAIN_EDGE)
        return DG_OK;
    for (size_t edge = 0; edge < job->edges->count; edge++) {
        uint32_t vertex = job->edges->ends[2 * edge + job->request->output % 2];
        if (job->request->output < 2)
            ((uint32_t *)results)[edge] = vertex;
        else
            ((dg_vec3 *)results)[edge] = job->mesh->positions[vertex];
    }
    return DG_OK;
}

MEASURE(face_area, FACE, false)
{
    for (uint32_t face = 0; face < job->topology->face_count; face++)
        ((float *)results)[face] = dg__length(dg__face_area(job->mesh, face));
    dg__make_finite(results, job->topology->face_count);
    return DG_OK;
}

/* A face is planar if its vertices span less than half the threshold along its normal. */
MEASURE(is_planar, FACE, false)
{
    const dg__topology *topology = job->topology;
    const float *thresholds;
    DG__TRY(dg__field_values(job->request->call, (dg__domain){job->mesh, DG_DOMAIN_FACE, topology->face_count},
                             job->inputs[0], &thresholds));
    for (uint32_t face = 0; face < topology->face_count; face++) {
        const uint32_t *starts = topology->face_starts + face;
        dg_vec3 normal = dg__face_normal(job->mesh, face);
        float low = INFINITY, high = -INFINITY;
        for (uint32_t corner = starts[0]; corner < starts[1]; corner++) {
            float height = dg__dot(normal, job->mesh->positions[topology->corners[corner]]);
            low = DG__MIN(low, height);
            high = DG__MAX(high, height);
        }
        ((bool *)results)[face] = starts[1] - starts[0] == 3 || high - low < thresholds[face] / 2;
    }
    return DG_OK;
}

/* Counts how often each index comes, DG__NO_INDEX aside. */
static void tally(uint32_t *counts, const uint32_t *indices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (indices[i] != DG__NO_INDEX)
            counts[indices[i]]++;
}

MEASURE(edge_neighbors, EDGE, true)
{
    tally(results, job->edges->of_corners, job->topology->corner_count);
    return DG_OK;
}

/* Its edges, or else its faces. As in Blender, they are 0 on other domains. */
MEASURE(vertex_neighbors, POINT, request->output == 0)
{
    if (job->request->domain.domain != DG_DOMAIN_POINT)
        return DG_OK;
    if (job->edges != NULL)
        tally(results, job->edges->ends, 2 * (size_t)job->edges->count);
    else
        tally(results, job->topology->corners, job->topology->corner_count);
    return DG_OK;
}

/* Counts the other faces that share an edge with each face, each once. */
static dg_status count_adjacent_faces(measuring *job, uint32_t *counts)
{
    const dg__topology *topology = job->topology;
    uint32_t *met_from = dg__no_indices(&job->scratch, topology->face_count);
    uint64_t visits = 0;
    dg__origins lists;
    if (met_from == NULL)
        return DG_ENOMEM;
    DG__TRY(faces_of_edges(job, &lists));
    for (uint32_t edge = 0; edge < job->edges->count; edge++)
        visits +=
            (uint64_t)(lists.starts[edge + 1] - lists.starts[edge]) * (lists.starts[edge + 1] - lists.starts[edge]);
    if (!dg__modifier_may_visit(job->request->call, visits))
        return DG_OK;
    for (uint32_t face = 0; face < topology->face_count; face++) {
        met_from[face] = face;
        for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++) {
            uint32_t edge = job->edges->of_corners[corner];
            if (edge == DG__NO_INDEX)
                continue;
            for (uint32_t at = lists.starts[edge]; at < lists.starts[edge + 1]; at++) {
                counts[face] += met_from[lists.sources[at]] != face;
                met_from[lists.sources[at]] = face;
            }
        }
    }
    return DG_OK;
}

/* Its corners, or else the faces across its edges. */
MEASURE(face_neighbors, FACE, request->output == 1)
{
    if (job->edges != NULL)
        return count_adjacent_faces(job, results);
    for (uint32_t face = 0; face < job->topology->face_count; face++)
        ((uint32_t *)results)[face] = job->topology->face_starts[face + 1] - job->topology->face_starts[face];
    return DG_OK;
}

/* Numbers the islands in the order of their first vertices, and gives how many there are. */
static uint32_t number_islands(const dg__topology *topology, uint32_t *islands)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < topology->vertex_count; i++)
        islands[i] = i;
    for (uint32_t face = 0; face < topology->face_count; face++)
        for (uint32_t corner = topology->face_starts[face] + 1; corner < topology->face_starts[face + 1]; corner++)
            dg__sets_unite(islands, topology->corners[corner - 1], topology->corners[corner]);
    for (size_t i = 0; i < dg__loose_edge_count(topology); i++)
        dg__sets_unite(islands, topology->loose_edges[2 * i], topology->loose_edges[2 * i + 1]);
    /* A vertex's parent is never after it, and so has its number already. */
    for (uint32_t i = 0; i < topology->vertex_count; i++)
        islands[i] = islands[i] == i ? count++ : islands[islands[i]];
    return count;
}

DG__FIELD_SOURCE(mesh_island)
{
    enum { ISLAND_COUNT = 1 };
    uint32_t *results;
    if (dg__requested_mesh(request) == NULL)
        return DG_OK;
    DG__TRY(dg__field_result(request, DG_DOMAIN_POINT, &results));
    uint32_t count = number_islands(request->domain.mesh->topology, results);
    if (request->output != ISLAND_COUNT)
        return DG_OK;
    DG__TRY(dg__field_result(request, request->domain.domain, &results));
    dg__repeat_value(results, &count, sizeof count, request->domain.count);
    return DG_OK;
}

/* `reads` is DG__READS_POSITIONS or 0. */
#define MEASURE_NODE(type, read, reads, ...)                                                                           \
    {                                                                                                                  \
        .info.name = "GeometryNodeInputMesh" type, .sockets = DG__SOCKETS(__VA_ARGS__), .source = (read),              \
        .trees = DG__GEOMETRY_GROUP, .ignores = (DG__READS_POSITIONS | DG__READS_THE_REST) & ~(reads)                  \
    }

const dg__node_spec dg__measure_nodes[] = {
    MEASURE_NODE("EdgeAngle", edge_angle, DG__READS_POSITIONS, DG__OUT("Unsigned Angle", FLOAT),
                 DG__OUT("Signed Angle", FLOAT)),
    MEASURE_NODE("EdgeVertices", edge_vertices, DG__READS_POSITIONS, DG__OUT("Vertex Index 1", INT),
                 DG__OUT("Vertex Index 2", INT), DG__OUT("Position 1", VECTOR), DG__OUT("Position 2", VECTOR)),
    MEASURE_NODE("FaceArea", face_area, DG__READS_POSITIONS, DG__OUT("Area", FLOAT)),
    MEASURE_NODE("FaceIsPlanar", is_planar, DG__READS_POSITIONS, DG__FIELD_IN("Threshold", FLOAT, 0.01F),
                 DG__OUT("Planar", BOOL)),
    MEASURE_NODE("EdgeNeighbors", edge_neighbors, 0, DG__OUT("Face Count", INT)),
    MEASURE_NODE("VertexNeighbors", vertex_neighbors, 0, DG__OUT("Vertex Count", INT), DG__OUT("Face Count", INT)),
    MEASURE_NODE("FaceNeighbors", face_neighbors, 0, DG__OUT("Vertex Count", INT), DG__OUT("Face Count", INT)),
    MEASURE_NODE("Island", mesh_island, 0, DG__OUT("Island Index", INT), DG__OUT("Island Count", INT)),
    {.info.name = NULL},
};
