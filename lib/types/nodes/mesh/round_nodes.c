/* Circle, Cone and Cylinder: rings of vertices around the Z axis. */
#include "types/nodes/mesh/primitive.h"

enum { NONE, NGON, TRIANGLE_FAN };

static const dg_property_info properties[] = {
    {.name = "fill_type", .type = DG_ENUM, .options = DG__OPTIONS("NONE", "NGON", "TRIANGLE_FAN")}, {0}};

static dg_vec3 on_circle(uint32_t i, uint32_t count, float radius, float z)
{
    float angle = (float)i * (2 * DG__PI / (float)count);
    return (dg_vec3){cosf(angle) * radius, sinf(angle) * radius, z};
}

DG__TREE_KERNEL(make_circle)
{
    int32_t fill = *(const int32_t *)settings;
    if (DG__INPUT(int32_t, 0) < 3)
        return DG_OK;
    uint32_t count = (uint32_t)DG__INPUT(int32_t, 0);
    uint64_t n = count;
    const dg__mesh_size sizes[] = {[NONE] = {n, 0, 0, 0}, [NGON] = {n, 1, n, 0}, [TRIANGLE_FAN] = {n + 1, n, 3 * n, 0}};
    dg__primitive made;
    DG__TRY(dg__primitive_begin(call, outputs[0], sizes[fill], fill == TRIANGLE_FAN ? 2 * n : n, NULL, &made));
    dg__primitive_ring(&made, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        *made.position++ = on_circle(i, count, DG__INPUT(float, 1), 0);
        if (fill != NONE)
            dg__primitive_corner(&made, i, 0, 0);
        if (fill == TRIANGLE_FAN) {
            dg__primitive_corner(&made, (i + 1) % count, 0, 0);
            dg__primitive_corner(&made, count, 0, 0);
            dg__primitive_face(&made);
            dg__primitive_edge(&made, count, i);
        }
    }
    if (fill == NGON)
        dg__primitive_face(&made);
    if (fill == TRIANGLE_FAN)
        *made.position = (dg_vec3){0, 0, 0};
    return DG_OK;
}

enum { TOP, BOTTOM, SIDE, PARTS };

/*
 * A cone's rings run from the middle of its top, down its side, to the middle of its bottom. A band of faces lies
 * between each ring and the next. The first and the last ring may be a pole: a single vertex.
 */
typedef struct cone {
    int32_t fill;
    float radii[2], heights[2]; /* at the TOP and the BOTTOM */
    const char *part_names[PARTS], *uv_name;
    /* The rest follow from the inputs. */
    uint32_t around, fill_segments, bands[PARTS], last_ring;
    bool has_pole[2];
} cone;

static bool is_pole(const cone *c, uint32_t ring)
{
    return (ring == 0 && c->has_pole[TOP]) || (ring == c->last_ring && c->has_pole[BOTTOM]);
}

static uint32_t vertex_of(const cone *c, uint32_t ring, uint32_t i)
{
    uint32_t first = ring != 0 && c->has_pole[TOP] ? 1 + (ring - 1) * c->around : ring * c->around;
    return first + (is_pole(c, ring) ? 0 : i % c->around);
}

/* How far a ring is from the middle of an end to its rim, or from the top of the side to its bottom: from 0 to 1. */
static float share_of(const cone *c, int part, uint32_t ring)
{
    if (part == SIDE)
        return (float)(ring - c->bands[TOP]) / (float)c->bands[SIDE];
    uint32_t from_rim = part == TOP ? c->bands[TOP] - ring : ring - c->bands[TOP] - c->bands[SIDE];
    return (float)(c->fill_segments - from_rim) / (float)c->fill_segments;
}

/* The part that the band after a ring belongs to. */
static int part_of(const cone *c, uint32_t ring)
{
    return ring < c->bands[TOP] ? TOP : ring < c->bands[TOP] + c->bands[SIDE] ? SIDE : BOTTOM;
}

static void add_ring(dg__primitive *made, const cone *c, uint32_t ring)
{
    int part = part_of(c, ring);
    float share = share_of(c, part, ring);
    float radius = part == SIDE ? c->radii[TOP] + (c->radii[BOTTOM] - c->radii[TOP]) * share : c->radii[part] * share;
    float z = part == SIDE ? c->heights[TOP] + (c->heights[BOTTOM] - c->heights[TOP]) * share : c->heights[part];
    if (is_pole(c, ring)) {
        *made->position++ = (dg_vec3){0, 0, z};
        return;
    }
    for (uint32_t i = 0; i < c->around; i++)
        *made->position++ = on_circle(i, c->around, radius, z);
    dg__primitive_ring(made, vertex_of(c, ring, 0), c->around);
}

/* In the UV map the ends are discs in the lower half, and the side is a strip above. A pointed side takes a disc. */
static void add_corner(dg__primitive *made, const cone *c, int part, uint32_t ring, uint32_t i)
{
    const float disc_radius = 0.225F;
    float share = share_of(c, part, ring);
    dg_vec3 uv = {(float)i / (float)c->around, c->fill == NONE ? share : (1 + share) / 2, 0};
    int disc = part != SIDE ? part : c->radii[TOP] == 0 ? TOP : c->radii[BOTTOM] == 0 ? BOTTOM : SIDE;
    if (made->uv != NULL && disc != SIDE)
        uv = dg__add(
            on_circle(i % c->around, c->around, disc_radius * (part == SIDE && disc == BOTTOM ? 1 - share : share), 0),
            (dg_vec3){disc == TOP ? 0.25F : 0.75F, 0.25F, 0});
    dg__primitive_corner(made, vertex_of(c, ring, i), uv.x, uv.y);
}

static void add_band(dg__primitive *made, const cone *c, uint32_t ring)
{
    int part = part_of(c, ring);
    for (uint32_t i = 0; i < c->around; i++) {
        dg__primitive_edge(made, vertex_of(c, ring, i), vertex_of(c, ring + 1, i));
        if (!is_pole(c, ring))
            add_corner(made, c, part, ring, i);
        add_corner(made, c, part, ring + 1, i);
        if (!is_pole(c, ring + 1))
            add_corner(made, c, part, ring + 1, i + 1);
        add_corner(made, c, part, ring, i + 1);
        dg__primitive_face(made);
    }
}

static bool has_ngon(const cone *c, int end)
{
    return c->fill == NGON && c->radii[end] != 0;
}

static void add_ngon(dg__primitive *made, const cone *c, int end)
{
    if (!has_ngon(c, end))
        return;
    for (uint32_t i = 0; i < c->around; i++)
        add_corner(made, c, end, end == TOP ? 0 : c->last_ring, end == TOP ? i : c->around - 1 - i);
    dg__primitive_face(made);
}

/* An end that has no faces selects its vertices. */
static dg_status mark_part(dg_call *call, const cone *c, dg__mesh *mesh, int part)
{
    uint32_t count = c->bands[part] * c->around + (part != SIDE && has_ngon(c, part)), domain = DG_DOMAIN_FACE;
    uint32_t first = part == TOP    ? 0
                     : part == SIDE ? c->bands[TOP] * c->around + has_ngon(c, TOP)
                                    : mesh->topology->face_count - count;
    if (count == 0) {
        domain = DG_DOMAIN_POINT;
        count = part != SIDE && c->has_pole[part] ? 1 : c->around;
        first = part == TOP ? 0 : mesh->topology->vertex_count - count;
    }
    bool *flags;
    DG__TRY(
        dg__attribute_add(dg__modifier_context(call), mesh, c->part_names[part], domain, DG_ATTRIBUTE_BOOLEAN, &flags));
    memset(flags + first, true, count);
    return DG_OK;
}

/* The first three inputs are the counts, in both nodes. */
static dg_status build_cone(dg_call *call, const void *const *inputs, dg__shape *shape, cone c)
{
    int32_t around = DG__INPUT(int32_t, 0), side_segments = DG__INPUT(int32_t, 1);
    int32_t fill_segments = c.fill == NONE ? 1 : DG__INPUT(int32_t, 2);
    if (around < 3 || side_segments < 1 || fill_segments < 1)
        return DG_OK;
    float depth = c.heights[TOP] - c.heights[BOTTOM];
    if (c.radii[TOP] == 0 && c.radii[BOTTOM] == 0)
        return dg__node_line(call, shape, (dg_vec3){0, 0, c.heights[TOP]},
                             (dg_vec3){0, 0, -depth / (float)side_segments}, depth == 0 ? 1 : side_segments + 1LL);
    c.around = (uint32_t)around;
    c.fill_segments = (uint32_t)fill_segments;
    c.bands[SIDE] = (uint32_t)side_segments;
    for (int end = TOP; end <= BOTTOM; end++) {
        c.has_pole[end] = c.radii[end] == 0 || c.fill == TRIANGLE_FAN;
        c.bands[end] = c.radii[end] == 0 ? 0 : c.fill_segments - (c.fill != TRIANGLE_FAN);
    }
    uint64_t n = c.around, bands = (uint64_t)c.bands[TOP] + c.bands[SIDE] + c.bands[BOTTOM];
    uint64_t poles = c.has_pole[TOP] + c.has_pole[BOTTOM], ngons = has_ngon(&c, TOP) + has_ngon(&c, BOTTOM);
    uint64_t in_rings = n * (bands + 1 - poles);
    if (bands > call->eval->geometry_limit)
        return DG_ELIMIT; /* before the counts overflow */
    c.last_ring = (uint32_t)bands;
    dg__primitive made;
    DG__TRY(dg__primitive_begin(
        call, shape, (dg__mesh_size){in_rings + poles, n * bands + ngons, n * (4 * bands - poles + ngons), 0},
        in_rings + n * bands, c.uv_name, &made));
    add_ngon(&made, &c, TOP);
    for (uint32_t ring = 0; ring < c.last_ring; ring++) {
        add_ring(&made, &c, ring);
        add_band(&made, &c, ring);
    }
    add_ring(&made, &c, c.last_ring);
    add_ngon(&made, &c, BOTTOM);
    for (int part = 0; part < PARTS; part++)
        if (c.part_names[part] != NULL)
            DG__TRY(mark_part(call, &c, made.mesh, part));
    return DG_OK;
}

DG__TREE_KERNEL(make_cone)
{
    return build_cone(call, inputs, outputs[0],
                      (cone){.fill = *(const int32_t *)settings,
                             .radii = {DG__INPUT(float, 3), DG__INPUT(float, 4)},
                             .heights = {DG__INPUT(float, 5), 0},
                             .part_names = {[TOP] = dg__captured_name(outputs[1]),
                                            [BOTTOM] = dg__captured_name(outputs[2]),
                                            [SIDE] = dg__captured_name(outputs[3])},
                             .uv_name = dg__captured_name(outputs[4])});
}

DG__TREE_KERNEL(make_cylinder)
{
    return build_cone(call, inputs, outputs[0],
                      (cone){.fill = *(const int32_t *)settings,
                             .radii = {DG__INPUT(float, 3), DG__INPUT(float, 3)},
                             .heights = {DG__INPUT(float, 4) / 2, -DG__INPUT(float, 4) / 2},
                             .part_names = {[TOP] = dg__captured_name(outputs[1]),
                                            [SIDE] = dg__captured_name(outputs[2]),
                                            [BOTTOM] = dg__captured_name(outputs[3])},
                             .uv_name = dg__captured_name(outputs[4])});
}

#define COUNTS                                                                                                         \
    DG__IN("Vertices", INT, .value = {32}), DG__IN("Side Segments", INT, .value = {1}),                                \
        DG__IN("Fill Segments", INT, .value = {1})

const dg__node_spec dg__round_nodes[] = {
    {.info = {.name = "GeometryNodeMeshCircle", DG__NODE_SETTINGS(int32_t, properties, NONE)},
     .sockets = DG__SOCKETS(DG__IN("Vertices", INT, .value = {32}), DG__IN("Radius", FLOAT, .value = {1}),
                            DG__OUT("Mesh", GEOMETRY)),
     .kernel = make_circle,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "GeometryNodeMeshCone", DG__NODE_SETTINGS(int32_t, properties, NGON)},
     .sockets = DG__SOCKETS(COUNTS, DG__IN("Radius Top", FLOAT), DG__IN("Radius Bottom", FLOAT, .value = {1}),
                            DG__IN("Depth", FLOAT, .value = {2}), DG__OUT("Mesh", GEOMETRY),
                            DG__CAPTURED_OUT("Top", BOOL), DG__CAPTURED_OUT("Bottom", BOOL),
                            DG__CAPTURED_OUT("Side", BOOL), DG__CAPTURED_OUT("UV Map", VECTOR)),
     .kernel = make_cone,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "GeometryNodeMeshCylinder", DG__NODE_SETTINGS(int32_t, properties, NGON)},
     .sockets = DG__SOCKETS(COUNTS, DG__IN("Radius", FLOAT, .value = {1}), DG__IN("Depth", FLOAT, .value = {2}),
                            DG__OUT("Mesh", GEOMETRY), DG__CAPTURED_OUT("Top", BOOL), DG__CAPTURED_OUT("Side", BOOL),
                            DG__CAPTURED_OUT("Bottom", BOOL), DG__CAPTURED_OUT("UV Map", VECTOR)),
     .kernel = make_cylinder,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
