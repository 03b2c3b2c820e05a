/* Subdivide Mesh and Subdivision Surface. */
#include "geometry/subdivided_mesh.h"
#include "types/nodes/mesh/operation.h"

enum { MESH, LEVEL, EDGE_CREASE, VERTEX_CREASE, LIMIT_SURFACE, QUALITY, UV_SMOOTH, BOUNDARY_SMOOTH };

static uint32_t within(int32_t value, int32_t least, int32_t most)
{
    return (uint32_t)DG__MIN(DG__MAX(value, least), most);
}

/* Any mesh with an edge is past the limit at the highest level. */
static uint32_t levels_of(const void *const *inputs)
{
    return within(DG__INPUT(int32_t, LEVEL), 0, 32);
}

static dg_status subdivide(dg_call *call, const dg__mesh *cage, const dg__uv_subdivision *how, dg__shape *shape)
{
    const dg__context *context = dg__modifier_context(call);
    dg__mesh *fine = NULL, *made = NULL;
    DG__TRY(dg__node_result(shape, &fine, dg__subdivide_mesh(context, dg__modifier_cache(call), cage, how, &fine)));
    if (fine == NULL)
        return DG_OK;
    dg__layout *layout = *dg__modifier_cache(call);
    return dg__node_result(
        shape, &made, dg__reorder_subdivision(context, &layout->next, cage->topology, how->how.levels, fine, &made));
}

DG__TREE_KERNEL(subdivide_mesh)
{
    const dg__mesh *cage = DG__INPUT(dg__shape, MESH).mesh;
    const dg__uv_subdivision plain = {{levels_of(inputs), DG__PIN_ALL, .quality = 1}, .smoothing = DG__UV_LINEAR};
    return cage != NULL ? subdivide(call, cage, &plain, outputs[0]) : DG_OK;
}

/* Gives a buffer of creases from 0 to 1, or NULL for an input that is a single 0. */
static dg_status find_creases(dg_call *call, const dg__mesh *cage, uint32_t domain, const dg__value *input,
                              const float **creases)
{
    dg__domain elements;
    const float *given;
    if (input->field == NULL && input->as.numbers[0] <= 0)
        return DG_OK;
    DG__TRY(dg__domain_of(call, cage, domain, &elements));
    DG__TRY(dg__field_values(call, elements, input, &given));
    float *clamped = dg__node_array(call, elements.count, sizeof *clamped);
    for (uint32_t i = 0; clamped != NULL && i < elements.count; i++)
        clamped[i] = dg__clamp(given[i], 0, 1);
    return (*creases = clamped) != NULL ? DG_OK : DG_ENOMEM;
}

DG__TREE_KERNEL(subdivide_surface)
{
    enum { KEEP_CORNERS };
    const dg__mesh *cage = DG__INPUT(dg__shape, MESH).mesh;
    dg__uv_subdivision smooth = {
        {levels_of(inputs), DG__INPUT(int32_t, BOUNDARY_SMOOTH) == KEEP_CORNERS ? DG__PIN_CORNERS : DG__PIN_JUNCTIONS,
         DG__INPUT(int32_t, LIMIT_SURFACE) != 0, .quality = within(DG__INPUT(int32_t, QUALITY), 1, 10)},
        .smoothing = (dg__uv_smoothing)DG__INPUT(int32_t, UV_SMOOTH)};
    dg__mesh *made;
    if (cage == NULL || smooth.how.levels == 0)
        return DG_OK;
    DG__TRY(find_creases(call, cage, DG_DOMAIN_EDGE, DG__VALUE(EDGE_CREASE), &smooth.creases.of_edges));
    DG__TRY(find_creases(call, cage, DG_DOMAIN_POINT, DG__VALUE(VERTEX_CREASE), &smooth.creases.of_vertices));
    DG__TRY(subdivide(call, cage, &smooth, outputs[0]));
    if (smooth.creases.of_edges == NULL && smooth.creases.of_vertices == NULL)
        return DG_OK;
    /* The mesh's own creases never shape the surface, and Blender drops them once the inputs do. */
    DG__TRY(dg__shape_edit(dg__modifier_context(call), outputs[0], DG_COMPONENT_MESH, &made));
    DG__TRY(dg__attribute_remove(dg__modifier_context(call), made, "crease_edge"));
    return dg__attribute_remove(dg__modifier_context(call), made, "crease_vert");
}

const dg__node_spec dg__subdivision_nodes[] = {
    {.info.name = "GeometryNodeSubdivideMesh",
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__IN("Level", INT, .value = {1}), DG__OUT("Mesh", GEOMETRY)),
     .kernel = subdivide_mesh,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = "GeometryNodeSubdivisionSurface",
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__IN("Level", INT, .value = {1}),
                            DG__FIELD_IN("Edge Crease", FLOAT, 0), DG__FIELD_IN("Vertex Crease", FLOAT, 0),
                            DG__IN("Limit Surface", BOOL, .value = {1}), DG__IN("Quality", INT, .value = {3}),
                            DG__IN("UV Smooth", MENU, .value = {DG__UV_KEEP_BOUNDARIES}),
                            DG__IN("Boundary Smooth", MENU, .value = {1}), DG__OUT("Mesh", GEOMETRY)),
     .kernel = subdivide_surface,
     .menus = DG__MENUS(DG__OPTIONS("None", "Keep Corners", "Keep Corners, Junctions",
                                    "Keep Corners, Junctions, Concave", "Keep Boundaries", "All"),
                        DG__OPTIONS("Keep Corners", "All")),
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = NULL},
};
