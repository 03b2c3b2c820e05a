/* Grid and Cube: quads whose vertices lie on a regular lattice around the origin. */
#include "geometry/edge_list.h"
#include "types/nodes/mesh/primitive.h"

/* Where vertex `i` of `count` lies along a side of length 1 around the origin. */
static float spread(uint32_t i, uint32_t count)
{
    return count > 1 ? ((float)i - (float)(count - 1) / 2) / (float)(count - 1) : 0;
}

/* What the UVs grow by from vertex to vertex. A side without length takes up no room in the map. */
static float uv_step(dg_vec3 side, uint32_t count)
{
    return count > 1 && (side.x != 0 || side.y != 0 || side.z != 0) ? 1 / (float)(count - 1) : 0;
}

static dg_status build_grid(dg_call *call, dg__shape *shape, dg_vec3 across, dg_vec3 along, int32_t across_count,
                            int32_t along_count, const char *uv_name)
{
    if (across_count < 1 || along_count < 1)
        return DG_OK;
    uint32_t columns = (uint32_t)across_count, rows = (uint32_t)along_count;
    uint64_t vertices = (uint64_t)columns * rows, faces = (uint64_t)(columns - 1) * (rows - 1);
    float du = uv_step(across, columns), dv = uv_step(along, rows);
    dg__primitive made;
    DG__TRY(dg__primitive_begin(call, shape, (dg__mesh_size){vertices, faces, 4 * faces, 0}, vertices + faces - 1,
                                uv_name, &made));
    for (uint32_t i = 0, vertex = 0; i < columns; i++)
        for (uint32_t k = 0; k < rows; k++, vertex++) {
            *made.position++ = dg__add(dg__scale(across, spread(i, columns)), dg__scale(along, spread(k, rows)));
            if (k + 1 == rows)
                continue;
            dg__primitive_edge(&made, vertex, vertex + 1);
            if (i + 1 == columns)
                continue;
            dg__primitive_corner(&made, vertex, du * (float)i, dv * (float)k);
            dg__primitive_corner(&made, vertex + rows, du * (float)(i + 1), dv * (float)k);
            dg__primitive_corner(&made, vertex + rows + 1, du * (float)(i + 1), dv * (float)(k + 1));
            dg__primitive_corner(&made, vertex + 1, du * (float)i, dv * (float)(k + 1));
            dg__primitive_face(&made);
        }
    for (uint32_t k = 0; k < rows; k++)
        for (uint32_t i = 1; i < columns; i++)
            dg__primitive_edge(&made, (i - 1) * rows + k, i * rows + k);
    return DG_OK;
}

/* A box's vertices go by x, then y, then z, with those inside left out. */
static uint32_t box_vertex(const uint32_t n[3], const uint32_t at[3])
{
    uint32_t full = n[0] * n[1], ring = 2 * (n[0] + n[1]) - 4;
    uint32_t layer = at[2] == 0 ? 0 : full + (at[2] - 1) * ring;
    if (at[2] == 0 || at[2] == n[2] - 1 || at[1] == 0)
        return layer + at[1] * n[0] + at[0];
    return layer + n[0] + 2 * (at[1] - 1) + (at[1] == n[1] - 1 ? at[0] : at[0] != 0);
}

enum { X, Y, Z };

/* A side's faces lie in rows. */
typedef struct box_side {
    uint8_t along, up; /* the axes of a row, and from row to row */
    bool is_far;       /* on the third axis */
    bool goes_up;      /* from a face's first corner to its second */
} box_side;

static const box_side sides_by_axis[6] = {{Y, Z, false, true}, {Z, Y, true, true},  {Z, X, false, true},
                                          {X, Z, true, true},  {X, Y, false, true}, {Y, X, true, true}};
static const box_side sides_of_blender[6] = {{X, Y, false, true}, {X, Z, false, false}, {X, Y, true, false},
                                             {X, Z, true, true},  {Y, Z, false, true},  {Y, Z, true, false}};

/* The UV map is a cross, with the four upright sides in a row. By axis and is_far, in eighths of the map. */
static const struct uv_square {
    float u, v; /* at the middle */
    float width, height;
} uv_squares[3][2] = {{{1, 4, -2, 2}, {5, 4, 2, 2}}, {{3, 4, 2, 2}, {7, 4, -2, 2}}, {{3, 2, 2, -2}, {3, 6, 2, 2}}};

static void add_side(dg__primitive *made, dg_vec3 size, const uint32_t n[3], const box_side *side)
{
    int along = side->along, up = side->up, out = 3 - along - up;
    const struct uv_square *square = &uv_squares[out][side->is_far];
    uint32_t at[3];
    at[out] = side->is_far ? n[out] - 1 : 0;
    for (uint32_t row = 0; row + 1 < n[up]; row++)
        for (uint32_t i = 0; i + 1 < n[along]; i++) {
            for (uint32_t corner = 0; corner < 4; corner++) {
                bool has_first_step = corner == 1 || corner == 2, has_second_step = corner >= 2;
                at[along] = i + (side->goes_up ? has_second_step : has_first_step);
                at[up] = row + (side->goes_up ? has_first_step : has_second_step);
                uint32_t vertex = box_vertex(n, at);
                dg_vec3 unit = {spread(at[X], n[X]), spread(at[Y], n[Y]), spread(at[Z], n[Z])};
                made->position[vertex] = dg__multiply(size, unit);
                dg__primitive_corner(made, vertex, (square->u + square->width * (out == X ? unit.y : unit.x)) / 8,
                                     (square->v + square->height * (out == Z ? unit.y : unit.z)) / 8);
            }
            dg__primitive_face(made);
        }
}

static dg_status list_box_edges(dg__scratch *scratch, dg__topology *topology)
{
    dg__edge_list list;
    DG__TRY(dg__edge_list_begin(&list, scratch, topology->corner_count, 0));
    dg__edge_list_add_faces(&list, topology);
    return dg__edge_list_finish(scratch->heap, &list, topology, NULL);
}

const dg_property_info dg__box_properties[] = {{.name = "use_blender_order", .type = DG_BOOL}, {0}};

dg_status dg__node_box(dg_call *call, const void *settings, dg__shape *shape, dg_vec3 size, const int32_t counts[3],
                       const char *uv_name)
{
    bool has_blender_order = *(const bool *)settings;
    dg_vec3 x = {size.x, 0, 0}, y = {0, size.y, 0}, z = {0, 0, size.z};
    if (counts[X] < 1 || counts[Y] < 1 || counts[Z] < 1)
        return DG_OK;
    if (counts[Z] == 1)
        return build_grid(call, shape, x, y, counts[X], counts[Y], uv_name);
    if (counts[Y] == 1)
        return build_grid(call, shape, x, z, counts[X], counts[Z], uv_name);
    if (counts[X] == 1)
        return has_blender_order ? build_grid(call, shape, dg__scale(z, -1), y, counts[Z], counts[Y], uv_name)
                                 : build_grid(call, shape, y, z, counts[Y], counts[Z], uv_name);
    const uint32_t n[3] = {(uint32_t)counts[X], (uint32_t)counts[Y], (uint32_t)counts[Z]};
    uint64_t a = n[X] - 1, b = n[Y] - 1, c = n[Z] - 1;
    if (DG__MAX(DG__MAX(a * b, b * c), c * a) > call->eval->geometry_limit)
        return DG_ELIMIT; /* before the counts overflow */
    uint64_t faces = 2 * (a * b + b * c + c * a);
    dg__primitive made;
    DG__TRY(dg__primitive_begin(call, shape, (dg__mesh_size){faces + 2, faces, 4 * faces, 0}, 0, uv_name, &made));
    for (size_t i = 0; i < DG__LENGTH(sides_by_axis); i++)
        add_side(&made, size, n, has_blender_order ? &sides_of_blender[i] : &sides_by_axis[i]);
    return list_box_edges(dg__modifier_scratch(call), (dg__topology *)made.mesh->topology);
}

DG__TREE_KERNEL(make_grid)
{
    return build_grid(call, outputs[0], (dg_vec3){DG__INPUT(float, 0), 0, 0}, (dg_vec3){0, DG__INPUT(float, 1), 0},
                      DG__INPUT(int32_t, 2), DG__INPUT(int32_t, 3), dg__captured_name(outputs[1]));
}

DG__TREE_KERNEL(make_cube)
{
    return dg__node_box(call, settings, outputs[0], DG__INPUT(dg_vec3, 0),
                        (const int32_t[]){DG__INPUT(int32_t, 1), DG__INPUT(int32_t, 2), DG__INPUT(int32_t, 3)},
                        dg__captured_name(outputs[1]));
}

const dg__node_spec dg__grid_node = {
    .info.name = "GeometryNodeMeshGrid",
    .sockets = DG__SOCKETS(DG__IN("Size X", FLOAT, .value = {1}), DG__IN("Size Y", FLOAT, .value = {1}),
                           DG__IN("Vertices X", INT, .value = {3}), DG__IN("Vertices Y", INT, .value = {3}),
                           DG__OUT("Mesh", GEOMETRY), DG__CAPTURED_OUT("UV Map", VECTOR)),
    .kernel = make_grid,
    .trees = DG__GEOMETRY_GROUP};

const dg__node_spec dg__cube_node = {
    .info = {.name = "GeometryNodeMeshCube", DG__NODE_SETTINGS(bool, dg__box_properties, false)},
    .sockets = DG__SOCKETS(DG__IN("Size", VECTOR, .value = {1, 1, 1}), DG__IN("Vertices X", INT, .value = {2}),
                           DG__IN("Vertices Y", INT, .value = {2}), DG__IN("Vertices Z", INT, .value = {2}),
                           DG__OUT("Mesh", GEOMETRY), DG__CAPTURED_OUT("UV Map", VECTOR)),
    .kernel = make_cube,
    .trees = DG__GEOMETRY_GROUP};
