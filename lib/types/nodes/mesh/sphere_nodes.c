/* UV Sphere and Ico Sphere. */
#include "types/nodes/mesh/primitive.h"

typedef struct globe {
    uint32_t segments, rings; /* of faces. Row 0 and row `rings` of the vertices are the poles. */
} globe;

static uint32_t globe_vertex(globe g, uint32_t row, uint32_t i)
{
    return row == 0 ? 0 : 1 + (row - 1) * g.segments + (row == g.rings ? 0 : i % g.segments);
}

static void add_globe_corner(dg__primitive *made, globe g, uint32_t row, uint32_t i)
{
    float u = (float)i + (row == 0 || row == g.rings ? 0.5F : 0);
    dg__primitive_corner(made, globe_vertex(g, row, i), u / (float)g.segments, (float)row / (float)g.rings);
}

/* The face below a row, and the edge down its side. At the lower pole both start from below. */
static void add_globe_face(dg__primitive *made, globe g, uint32_t row, uint32_t i)
{
    bool is_last = row + 1 == g.rings;
    dg__primitive_edge(made, globe_vertex(g, row + is_last, i), globe_vertex(g, row + !is_last, i));
    if (!is_last)
        add_globe_corner(made, g, row, i);
    add_globe_corner(made, g, row + 1, i);
    if (!is_last)
        add_globe_corner(made, g, row + 1, i + 1);
    if (row != 0)
        add_globe_corner(made, g, row, i + 1);
    if (is_last)
        add_globe_corner(made, g, row, i);
    dg__primitive_face(made);
}

DG__TREE_KERNEL(make_uv_sphere)
{
    if (DG__INPUT(int32_t, 0) < 3 || DG__INPUT(int32_t, 1) < 2)
        return DG_OK;
    const globe g = {(uint32_t)DG__INPUT(int32_t, 0), (uint32_t)DG__INPUT(int32_t, 1)};
    float radius = DG__INPUT(float, 2);
    uint64_t faces = (uint64_t)g.segments * g.rings, in_rows = faces - g.segments;
    dg__primitive made;
    DG__TRY(dg__primitive_begin(call, outputs[0], (dg__mesh_size){in_rows + 2, faces, 2 * (faces + in_rows), 0},
                                faces + in_rows, dg__captured_name(outputs[1]), &made));
    *made.position++ = (dg_vec3){0, 0, radius};
    for (uint32_t row = 0; row < g.rings; row++) {
        float latitude = (float)row * (DG__PI / (float)g.rings), width = sinf(latitude), z = cosf(latitude);
        for (uint32_t i = 1; row != 0 && i <= g.segments; i++) {
            float longitude = (float)i * (2 * DG__PI / (float)g.segments);
            *made.position++ = dg__scale((dg_vec3){width * cosf(longitude), width * sinf(longitude), z}, radius);
        }
        if (row != 0)
            dg__primitive_ring(&made, globe_vertex(g, row, 0), g.segments);
        for (uint32_t i = 0; i < g.segments; i++)
            add_globe_face(&made, g, row, i);
    }
    *made.position = (dg_vec3){0, 0, -radius};
    return DG_OK;
}

/* An icosahedron: the lower pole, two rings of five vertices, and the upper pole. */
enum { ICO_VERTICES = 12, ICO_EDGES = 30, ICO_FACES = 20, MOST_SUBDIVISIONS = 10 };

/* Its UV map is the usual net of triangles, 11 half sides wide. A corner's v follows from the ring of its vertex. */
static const struct ico_face {
    uint8_t vertices[3], u[3];
} ico_faces[ICO_FACES] = {
    {{0, 1, 2}, {2, 3, 1}},  {{1, 0, 5}, {3, 4, 5}},   {{0, 2, 3}, {10, 11, 9}}, {{0, 3, 4}, {8, 9, 7}},
    {{0, 4, 5}, {6, 7, 5}},  {{1, 5, 10}, {3, 5, 4}},  {{2, 1, 6}, {1, 3, 2}},   {{3, 2, 7}, {9, 11, 10}},
    {{4, 3, 8}, {7, 9, 8}},  {{5, 4, 9}, {5, 7, 6}},   {{1, 10, 6}, {3, 4, 2}},  {{2, 6, 7}, {1, 2, 0}},
    {{3, 7, 8}, {9, 10, 8}}, {{4, 8, 9}, {7, 8, 6}},   {{5, 9, 10}, {5, 6, 4}},  {{6, 10, 11}, {2, 4, 3}},
    {{7, 6, 11}, {0, 2, 1}}, {{8, 7, 11}, {8, 10, 9}}, {{9, 8, 11}, {6, 8, 7}},  {{10, 9, 11}, {4, 6, 5}}};

static uint32_t ico_ring(uint32_t vertex)
{
    return (vertex + 4) / 5;
}

static dg_vec3 ico_position(uint32_t vertex)
{
    uint32_t ring = ico_ring(vertex);
    float sign = ring < 2 ? -1.0F : 1.0F, angle = -DG__PI / 5 * (float)(2 * vertex + ring - 2), rise = 1 / sqrtf(5);
    return ring % 3 == 0 ? (dg_vec3){0, 0, sign}
                         : (dg_vec3){2 * rise * cosf(angle), 2 * rise * sinf(angle), sign * rise};
}

/*
 * Each edge is cut into `steps` pieces, and each face into rows of triangles. Point (row, i) of a face, with i up to
 * row, is its third corner for row 0. The last row runs from its first corner to its second.
 */
typedef struct geodesic {
    dg__primitive made;
    uint32_t steps;
    uint32_t edge_count;
    uint8_t edges[ICO_EDGES][2];
    uint8_t edge_between[ICO_VERTICES][ICO_VERTICES]; /* counted from 1 */
} geodesic;

static uint32_t on_ico_edge(const geodesic *g, uint32_t from, uint32_t to, uint32_t step)
{
    uint32_t edge = g->edge_between[from][to] - 1U;
    if (step == 0 || step == g->steps)
        return step == 0 ? from : to;
    return ICO_VERTICES + edge * (g->steps - 1) + (g->edges[edge][0] == from ? step : g->steps - step) - 1;
}

/* The vertices inside faces come last, from the last face to the first. */
static uint32_t on_ico_face(const geodesic *g, uint32_t face, uint32_t row, uint32_t i)
{
    const uint8_t *corners = ico_faces[face].vertices;
    if (row == g->steps)
        return on_ico_edge(g, corners[0], corners[1], i);
    if (i == 0 || i == row)
        return on_ico_edge(g, corners[2], corners[i != 0], row);
    uint32_t each = (g->steps - 1) * (g->steps - 2) / 2;
    return ICO_VERTICES + ICO_EDGES * (g->steps - 1) + (ICO_FACES - 1 - face) * each + (row - 1) * (row - 2) / 2 + i -
           1;
}

/* Adds the vertices that cut the chord between two others into equal pieces, moved out to the unit sphere. */
static void cut_chord(dg__primitive *made, uint32_t from, uint32_t to, uint32_t pieces)
{
    const dg_vec3 *positions = made->mesh->positions;
    for (uint32_t i = 1; i < pieces; i++)
        *made->position++ = dg__normalize(dg__mix(positions[from], positions[to], (float)i / (float)pieces));
}

/* The last piece of each edge takes the edge's place, and the other pieces follow. */
static void add_ico_edges(geodesic *g)
{
    for (uint32_t i = 0; i < 3 * ICO_FACES; i++) {
        uint8_t from = ico_faces[i / 3].vertices[(i + 2) % 3], to = ico_faces[i / 3].vertices[i % 3];
        if (g->edge_between[from][to] != 0)
            continue;
        g->edges[g->edge_count][0] = from;
        g->edges[g->edge_count][1] = to;
        g->edge_between[from][to] = g->edge_between[to][from] = (uint8_t)++g->edge_count;
        cut_chord(&g->made, from, to, g->steps);
        dg__primitive_edge(&g->made, on_ico_edge(g, from, to, g->steps - 1), to);
    }
    for (uint32_t edge = 0; edge < ICO_EDGES; edge++)
        for (uint32_t i = 1, from = g->edges[edge][0], to = g->edges[edge][1]; i < g->steps; i++)
            dg__primitive_edge(&g->made, on_ico_edge(g, from, to, i - 1), on_ico_edge(g, from, to, i));
}

static void add_ico_corner(geodesic *g, uint32_t face, uint32_t row, uint32_t i)
{
    const struct ico_face *base = &ico_faces[face];
    const uint32_t weights[3] = {row - i, i, g->steps - row};
    float u = 0, v = 0, half_side = 1 / (11 * (float)g->steps);
    for (int k = 0; k < 3; k++) {
        u += (float)(weights[k] * base->u[k]);
        v += (float)(weights[k] * ico_ring(base->vertices[k]));
    }
    dg__primitive_corner(&g->made, on_ico_face(g, face, row, i), u * half_side, v * half_side * sqrtf(3));
}

/* The triangle that has point (row, i) as its apex, and its base in the next row. */
static void add_upright(geodesic *g, uint32_t face, uint32_t row, uint32_t i)
{
    add_ico_corner(g, face, row + 1, i);
    add_ico_corner(g, face, row + 1, i + 1);
    add_ico_corner(g, face, row, i);
    dg__primitive_face(&g->made);
}

/* Adds all that lies inside a face, but for the triangle at its first corner. */
static void fill_ico_face(geodesic *g, uint32_t face)
{
    for (uint32_t row = 1; row < g->steps; row++) {
        cut_chord(&g->made, on_ico_face(g, face, row, 0), on_ico_face(g, face, row, row), row);
        for (uint32_t k = 0; k < row; k++) {
            uint32_t i = (k + row - 1) % row;
            dg__primitive_edge(&g->made, on_ico_face(g, face, row, i), on_ico_face(g, face, row, i + 1));
        }
        add_upright(g, face, row - 1, 0);
    }
    for (uint32_t row = 1; row < g->steps; row++)
        for (uint32_t i = 1; i <= row; i++) {
            dg__primitive_edge(&g->made, on_ico_face(g, face, row, i - 1), on_ico_face(g, face, row + 1, i));
            dg__primitive_edge(&g->made, on_ico_face(g, face, row, i), on_ico_face(g, face, row + 1, i));
            add_ico_corner(g, face, row, i - 1);
            add_ico_corner(g, face, row + 1, i);
            add_ico_corner(g, face, row, i);
            dg__primitive_face(&g->made);
            add_upright(g, face, row, i);
        }
}

DG__TREE_KERNEL(make_ico_sphere)
{
    geodesic g = {.steps = 1U << (DG__MIN(DG__MAX(DG__INPUT(int32_t, 1), 1), MOST_SUBDIVISIONS) - 1)};
    uint64_t faces = (uint64_t)ICO_FACES * g.steps * g.steps;
    DG__TRY(dg__primitive_begin(call, outputs[0], (dg__mesh_size){faces / 2 + 2, faces, 3 * faces, 0}, 3 * faces / 2,
                                dg__captured_name(outputs[1]), &g.made));
    dg_vec3 *positions = g.made.position;
    for (uint32_t i = 0; i < ICO_VERTICES; i++)
        *g.made.position++ = ico_position(i);
    add_ico_edges(&g);
    for (uint32_t face = 0; face < ICO_FACES; face++)
        add_upright(&g, face, g.steps - 1, 0);
    for (uint32_t face = ICO_FACES; face-- > 0;)
        fill_ico_face(&g, face);
    for (dg_vec3 *each = positions; each < g.made.position; each++)
        *each = dg__scale(*each, fabsf(DG__INPUT(float, 0)));
    return DG_OK;
}

const dg__node_spec dg__sphere_nodes[] = {
    {.info.name = "GeometryNodeMeshUVSphere",
     .sockets = DG__SOCKETS(DG__IN("Segments", INT, .value = {32}), DG__IN("Rings", INT, .value = {16}),
                            DG__IN("Radius", FLOAT, .value = {1}), DG__OUT("Mesh", GEOMETRY),
                            DG__CAPTURED_OUT("UV Map", VECTOR)),
     .kernel = make_uv_sphere,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = "GeometryNodeMeshIcoSphere",
     .sockets = DG__SOCKETS(DG__IN("Radius", FLOAT, .value = {1}), DG__IN("Subdivisions", INT, .value = {1}),
                            DG__OUT("Mesh", GEOMETRY), DG__CAPTURED_OUT("UV Map", VECTOR)),
     .kernel = make_ico_sphere,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
