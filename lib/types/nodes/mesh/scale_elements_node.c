/* Scales each island of selected faces or edges about its own centre. Elements that share a vertex are one island. */
#include "geometry/disjoint_sets.h"
#include "geometry/edges.h"
#include "geometry/normals.h"
#include "types/nodes/mesh/operation.h"

enum { FACE, EDGE };
enum { SCALE = 2, CENTER, SCALE_MODE, AXIS };
enum { UNIFORM, SINGLE_AXIS };

static const dg_property_info properties[] = {
    {.name = "domain", .type = DG_ENUM, .options = DG__OPTIONS("FACE", "EDGE")}, {0}};

/* The sums of its elements' inputs. */
typedef struct island {
    dg_vec3 center, axis;
    float scale;
    uint32_t count;
} island;

/* Gives the vertices of a face, or of an edge unless `edges` is NULL; and their count. */
static uint32_t vertices_of(const dg__topology *topology, const dg__edges *edges, size_t i, const uint32_t **vertices)
{
    *vertices = edges != NULL ? edges->ends + 2 * i : topology->corners + topology->face_starts[i];
    return edges != NULL ? 2 : topology->face_starts[i + 1] - topology->face_starts[i];
}

static dg_vec3 scaled(const island *around, bool is_uniform, dg_vec3 position)
{
    float share = 1 / (float)around->count, scale = around->scale * share;
    dg_vec3 center = dg__scale(around->center, share), away = dg__subtract(position, center);
    if (is_uniform)
        return dg__add(center, dg__scale(away, scale));
    dg_vec3 axis = dg__direction_of(around->axis);
    if (dg__dot(axis, axis) == 0)
        axis.x = 1;
    return dg__add(position, dg__scale(axis, dg__dot(away, axis) * (scale - 1)));
}

DG__TREE_KERNEL(scale_elements)
{
    const dg__mesh *from = DG__INPUT(dg__shape, 0).mesh;
    bool of_edges = *(const int32_t *)settings == EDGE, is_uniform = DG__INPUT(int32_t, SCALE_MODE) == UNIFORM;
    const dg__edges *edges = NULL;
    const bool *selected;
    const float *scales;
    const dg_vec3 *centers, *axes = NULL;
    const uint32_t *vertices;
    dg__domain elements;
    dg_vec3 *positions;
    DG__TRY(dg__node_selection(call, inputs, from, of_edges ? DG_DOMAIN_EDGE : DG_DOMAIN_FACE, &elements, &selected));
    if (selected == NULL)
        return DG_OK;
    DG__TRY(dg__field_values(call, elements, DG__VALUE(SCALE), &scales));
    DG__TRY(dg__field_values(call, elements, DG__VALUE(CENTER), &centers));
    if (!is_uniform)
        DG__TRY(dg__field_values(call, elements, DG__VALUE(AXIS), &axes));
    if (of_edges)
        DG__TRY(dg__edges_of(call->eval->heap, from->topology, &edges));
    uint32_t count = from->topology->vertex_count,
             *sets = dg__scratch_take(dg__modifier_scratch(call), count, sizeof *sets);
    island *islands = dg__scratch_filled(dg__modifier_scratch(call), count, sizeof *islands, 0);
    if (sets == NULL || islands == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++)
        sets[i] = i;
    for (uint32_t i = 0; i < elements.count; i++)
        for (uint32_t k = 1, size = vertices_of(from->topology, edges, i, &vertices); selected[i] && k < size; k++)
            dg__sets_unite(sets, vertices[0], vertices[k]);
    for (uint32_t i = 0; i < elements.count; i++) {
        if (!selected[i])
            continue;
        (void)vertices_of(from->topology, edges, i, &vertices);
        island *own = &islands[dg__set_root(sets, vertices[0])];
        *own = (island){dg__add(own->center, centers[i]), axes != NULL ? dg__add(own->axis, axes[i]) : own->axis,
                        own->scale + scales[i], own->count + 1};
    }
    DG__TRY(dg__shape_deform(dg__modifier_context(call), outputs[0], DG_COMPONENT_MESH, &positions));
    for (uint32_t i = 0; i < count; i++) {
        const island *own = &islands[dg__set_root(sets, i)];
        positions[i] = own->count != 0 ? scaled(own, is_uniform, from->positions[i]) : from->positions[i];
    }
    return DG_OK;
}

const dg__node_spec dg__scale_elements_nodes[] = {
    {.info = {.name = "GeometryNodeScaleElements", DG__NODE_SETTINGS(int32_t, properties, FACE)},
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__FIELD_IN("Scale", FLOAT, 1),
                            DG__IN("Center", VECTOR, .flags = DG__SOCKET_POSITION), DG__IN("Scale Mode", MENU),
                            DG__FIELD_IN("Axis", VECTOR, 1, 0, 0), DG__OUT("Geometry", GEOMETRY)),
     .kernel = scale_elements,
     .menus = DG__MENUS(DG__OPTIONS("Uniform", "Single Axis")),
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = NULL},
};
